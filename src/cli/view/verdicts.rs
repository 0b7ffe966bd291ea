//! Goals and their verdicts.

use itertools::Itertools;

use super::measures::footnote;
use super::{Engines, remarks};
use crate::balance::{Check, Verdict};
use crate::cli::columns::Columns;
use crate::cli::terminal::Terminal;
use crate::cli::text::{BAD, DOUBTFUL, GOOD, Text, counted, faint, strong};
use crate::report::figures::Rounding;
use crate::report::{Listing, wanted};
use crate::study::Study;

/// Cells shown for a target that is not met. `targets.csv` has them all.
const MOST: usize = 8;

pub fn coloured(verdict: Verdict) -> Text {
    let style = match verdict {
        Verdict::Met | Verdict::Best => GOOD,
        Verdict::Unsure | Verdict::Nearest => DOUBTFUL,
        Verdict::Missed => BAD,
    };
    Text::styled(style, verdict.name())
}

/// Each target's verdict, with the cells that stand in its way.
pub fn verdicts(terminal: &Terminal, study: &Study, checks: &[Check]) {
    let (scenario, engines) = (&*study.scenario, Engines::of(study));
    for checks in checks.chunk_by(|a, b| a.target == b.target) {
        let target = &scenario.targets[checks[0].target];
        let statistic = scenario.measures[target.measure].statistic;
        let worst = checks.iter().map(|check| check.verdict).max().unwrap_or(Verdict::Met);
        let extent = match checks.iter().filter(|check| check.verdict == worst).count() {
            _ if checks.len() == 1 => String::new(),
            all if all == checks.len() => format!(" in all {}", counted(all, "cell")),
            some => format!(" in {some} of {}", counted(checks.len(), "cell")),
        };
        let condition = target.condition.iter().map(|condition| format!(" where {condition}"));
        let goal = strong(&target.text).then(faint(condition.collect::<String>()));
        terminal.say_under(Text::from("Target ").then(goal).then(": ").then(coloured(worst)).then(extent));

        let shown = checks.iter().filter(|check| check.verdict != Verdict::Met || checks.len() == 1);
        let shown = shown.sorted_by_key(|check| std::cmp::Reverse(check.verdict)).collect_vec();
        let mut table = Columns::default().left("").left("").right("").left("");
        for check in shown.iter().take(MOST) {
            let rounding = Rounding::of(statistic, [&check.estimate]);
            let bound = wanted(scenario, check).map(|bound| format!("wanted {bound}"));
            let about = check.way_missed().map(String::from).into_iter().chain(bound);
            let about = about.chain([remarks(&check.estimate, statistic)]);
            table.push([
                scenario.describe(check.cell).into(),
                coloured(check.verdict),
                engines.figure(&check.estimate, rounding).into(),
                faint(about.filter(|part| !part.is_empty()).join("; ")),
            ]);
        }
        if !table.is_empty() {
            let lines = table.lines(terminal.width - 2, 1);
            terminal.lines(lines.into_iter().map(|line| Text::from("  ").then(line)));
        }
        if shown.len() > MOST {
            terminal.say_indented(4, faint(format!("and {} more in targets.csv", shown.len() - MOST)));
        }
    }
}

/// A table that also goes into the report. Its verdicts are coloured.
pub fn listing(terminal: &Terminal, listing: &Listing) {
    let columns = listing.header.iter().zip(&listing.figures);
    let mut table = columns.fold(Columns::default(), |table, (head, &figures)| table.column(head, figures));
    for (index, row) in listing.rows.iter().enumerate() {
        let verdict = listing.verdicts.get(index).copied().map(coloured);
        table.push(row[..row.len() - usize::from(verdict.is_some())].iter().map(Text::from).chain(verdict));
    }
    terminal.gap();
    terminal.say(strong(&listing.title));
    terminal.table(&table, listing.labels);
    footnote(terminal, [listing.note.clone()]);
}
