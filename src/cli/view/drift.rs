//! What moved between two stored runs.

use itertools::Itertools;

use super::changes::before_and_after;
use super::figure::{Engines, share_note};
use super::measures::footnote;
use super::verdicts::coloured;
use crate::balance::{Drift, Keys};
use crate::cli::columns::Columns;
use crate::cli::terminal::Terminal;
use crate::cli::text::{Text, counted, faint, strong};
use crate::lang::Statistic;
use crate::limits::grouped;

/// Rows shown of each list. `--format csv` has every figure that moved.
const MOST: usize = 15;

pub fn drift(terminal: &Terminal, drift: &Drift, names: [&str; 2], engines: Engines) {
    terminal.say(strong(drift.summary()));
    // Points of chance and, say, turns are no measure of each other.
    let (chances, others): (Vec<_>, Vec<_>) =
        drift.moved.iter().partition(|(row, _)| row.statistic == Statistic::Chance);
    for (title, moved) in [("Chances", chances), ("Other figures", others)] {
        let mut table = Columns::default().left("").right("first").right("second").right("change").left("");
        let shown = &moved[..moved.len().min(MOST)];
        // What all the rows share is said once, in the title.
        let mut shared = shown.first().map_or(Keys::new(), |(row, _)| row.keys.clone());
        shared.retain(|key| shown.iter().all(|(row, _)| row.keys.contains(key)));
        for (row, change) in shown {
            let own = row.keys.iter().filter(|key| !shared.contains(key)).cloned().collect();
            let figures = before_and_after(change, row.statistic, engines);
            table.push([named(&own, &row.measure)].into_iter().chain(figures));
        }
        let at = if shared.is_empty() { "" } else { " at " };
        section(
            terminal,
            &format!("{title}{at}{}, largest change first", place(&shared)),
            &table,
            moved.len(),
        );
        footnote(terminal, share_note(shown.iter().flat_map(|(_, change)| [&change.before, &change.after])));
    }

    let mut table = Columns::default().left("").left("first").left("second");
    for (was, is) in &drift.flipped {
        table.push([named(&is.keys, &is.goal), coloured(was.verdict), coloured(is.verdict)]);
    }
    section(terminal, "Verdicts that flipped", &table, 0);

    for (name, rows) in names.iter().zip(&drift.unmatched) {
        let mut table = Columns::default().left("").left("");
        let by_cell = rows.iter().into_group_map_by(|(keys, _)| *keys);
        let cells = rows.iter().map(|(keys, _)| *keys).unique().collect_vec();
        for keys in cells.iter().take(MOST) {
            let what = match by_cell[keys].as_slice() {
                few @ ([_] | [_, _]) => few.iter().map(|(_, text)| text).join(", "),
                many => counted(many.len(), "row"),
            };
            table.push([Text::from(place(keys)), faint(what)]);
        }
        section(terminal, &format!("Only in {name}"), &table, cells.len());
    }
}

fn section(terminal: &Terminal, title: &str, table: &Columns, rows: usize) {
    if !table.is_empty() {
        terminal.gap();
        terminal.say(strong(title));
        terminal.table(table, 1);
    }
    if rows > MOST {
        terminal.say_under(faint(format!("and {} more", grouped(rows - MOST))));
    }
}

fn place(keys: &Keys) -> String {
    keys.iter().map(|(name, value)| format!("{name}={value}")).join(" ")
}

fn named(keys: &Keys, text: &str) -> Text {
    Text::from(text).then(" ").then(faint(place(keys))).trimmed()
}
