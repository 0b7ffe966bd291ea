//! What moved between two stored runs.

use itertools::Itertools;

use super::changes::before_and_after;
use super::measures::footnote;
use super::verdicts::coloured;
use super::{Engines, share_note};
use crate::balance::{Drift, Keys};
use crate::cli::columns::Columns;
use crate::cli::terminal::Terminal;
use crate::cli::text::{Text, counted, faint, strong};
use crate::limits::grouped;

/// Rows shown of each list. `--format csv` has every figure that moved.
const MOST: usize = 15;

pub fn drift(terminal: &Terminal, drift: &Drift, names: [&str; 2], engines: Engines) {
    terminal.say(strong(drift.summary()));
    // Changes in chances and in other figures cannot be ranked together.
    let groups = drift.moved.iter().into_group_map_by(|(row, _)| {
        let scenario = row.keys.first().filter(|(name, _)| name == "scenario");
        (scenario, !row.statistic.is_percent())
    });
    for ((_, are_others), moved) in groups.into_iter().sorted_by_key(|&(group, _)| group) {
        let mut table = Columns::default().left("").right("first").right("second").right("change").left("");
        // What all the rows share, shown or not, is said once, in the title.
        let mut shared = moved[0].0.keys.clone();
        shared.retain(|key| moved.iter().all(|(row, _)| row.keys.contains(key)));
        let shown = &moved[..moved.len().min(MOST)];
        for (row, change) in shown {
            let own = row.keys.iter().filter(|key| !shared.contains(key)).cloned().collect();
            let figures = before_and_after(change, row.statistic, engines);
            table.push([named(&own, &row.measure)].into_iter().chain(figures));
        }
        let what = if are_others { "Other figures" } else { "Chances" };
        let at = if shared.is_empty() { "" } else { " at " };
        let title =
            format!("{what}{at}{}, largest change first ({} moved)", describe(&shared), grouped(moved.len()));
        section(terminal, &title, &table, moved.len() - shown.len());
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
            table.push([Text::from(describe(keys)), faint(what)]);
        }
        let left_out = cells.iter().skip(MOST).map(|keys| by_cell[keys].len()).sum();
        section(terminal, &format!("Only in {name}"), &table, left_out);
    }
}

fn section(terminal: &Terminal, title: &str, table: &Columns, left_out: usize) {
    if !table.is_empty() {
        terminal.gap();
        terminal.say(strong(title));
        terminal.table(table, 1);
    }
    if left_out > 0 {
        terminal.say_under(faint(format!("and {}", counted(left_out, "more row"))));
    }
}

fn describe(keys: &Keys) -> String {
    keys.iter().map(|(name, value)| format!("{name}={value}")).join(" ")
}

fn named(keys: &Keys, text: &str) -> Text {
    Text::from(text).then(" ").then(faint(describe(keys))).trimmed()
}
