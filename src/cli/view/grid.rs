//! Cells laid out by their keys.

use itertools::Itertools;

use crate::cli::columns::Columns;
use crate::cli::terminal::Terminal;
use crate::cli::text::{Text, faint};
use crate::lang::Kind;
use crate::report::Pivot;
use crate::report::figures::words;
use crate::scenario::{KeyId, Scenario};

/// The keys that tell these cells apart.
pub fn telling(scenario: &Scenario, cells: &[usize]) -> Vec<KeyId> {
    let differs = |&key: &KeyId| !cells.iter().map(|&cell| scenario.cells[cell].indices[key]).all_equal();
    (0..scenario.keys.len()).filter(differs).collect()
}

pub fn telling_axes(scenario: &Scenario, cells: &[usize]) -> Vec<KeyId> {
    let mut keys = telling(scenario, cells);
    keys.retain(|&key| scenario.keys[key].is_axis());
    keys
}

/// A table whose first columns are these keys.
pub fn keyed(scenario: &Scenario, keys: &[KeyId]) -> Columns {
    let keys = keys.iter().map(|&key| &scenario.keys[key]);
    keys.fold(Columns::default(), |table, key| table.column(&key.name, key.kind == Kind::Number))
}

pub fn key_values(scenario: &Scenario, keys: &[KeyId], cell: usize) -> Vec<Text> {
    keys.iter().map(|&key| words::value(scenario.value(cell, key)).into()).collect()
}

/// One entry for each cell: the last of at least two axes runs across, and the others down.
pub fn grid(terminal: &Terminal, scenario: &Scenario, cells: &[usize], entry: impl Fn(usize) -> Text) {
    let Pivot { down, across, rows } = Pivot::of(scenario, cells.iter().copied());
    let across = across.expect("there are two axes");
    let heads = rows[0].iter().map(|&cell| words::value(scenario.value(cell, across)));
    let mut table = heads.fold(keyed(scenario, &down), Columns::right);
    let mut side = keyed(scenario, &down);
    for row in &rows {
        let keys = key_values(scenario, &down, row[0]);
        table.push(keys.iter().cloned().chain(row.iter().map(|&cell| entry(cell))));
        side.push(keys);
    }
    let over = faint(format!("{} →", scenario.keys[across].name));
    terminal.say_indented((2 + side.width()).min(terminal.width / 2), over);
    terminal.table(&table, down.len());
}
