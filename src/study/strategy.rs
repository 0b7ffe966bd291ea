//! Best play as a player would learn it: only what matters, and neighbours merged into ranges.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::dice::{Rows, Words};
use crate::engine::policy::{Decision, Factor, Site, Table};
use crate::engine::{Job, Policy, Progress};
use crate::error::{Result, brief};
use crate::lang::Kind;
use crate::lang::tree::Menu;

#[derive(Debug, Default)]
pub struct Strategy {
    /// One for each choice that arises with more than one option.
    pub tactics: Vec<Tactic>,
}

#[derive(Debug)]
pub struct Tactic {
    pub site: Site,
    /// The name of each factor that the best option depends on.
    pub factors: Vec<String>,
    pub advice: Vec<Advice>,
}

#[derive(Debug, PartialEq)]
pub struct Advice {
    /// For each factor, a value, a range such as `1..4`, several labels, or `any`.
    pub situation: Vec<String>,
    pub best: String,
    /// The least and the most that the next best option loses, over those situations.
    pub loss: (f64, f64),
}

/// Situations with one best option. For each factor it has a range of ranks among the values that arise.
struct Region {
    ranges: Vec<(u32, u32)>,
    option: u32,
    loss: (f64, f64),
}

/// The values that a factor takes, in order, and the rank of each situation's.
struct Column<'t> {
    factor: &'t Factor,
    values: Vec<&'t [i32]>,
    ranks: Vec<u32>,
}

fn is_told(decision: &Decision) -> bool {
    decision.arises && !decision.loss.is_nan()
}

impl Strategy {
    /// How many situations it would be drawn from.
    pub fn situations(policy: &Policy) -> usize {
        policy.tables.values().flat_map(|table| &table.decisions).filter(|it| is_told(it)).count()
    }

    pub fn of(policy: &Policy, job: Job, progress: &Progress) -> Result<Self> {
        let tables = policy.tables.values().filter(|table| table.decisions.iter().any(is_told));
        Ok(Self { tactics: tables.map(|table| Tactic::of(table, job, progress)).collect::<Result<_>>()? })
    }

    pub fn rows(&self) -> usize {
        self.tactics.iter().map(|tactic| tactic.advice.len()).sum()
    }
}

impl Tactic {
    fn of(table: &Table, job: Job, progress: &Progress) -> Result<Self> {
        let all = table.situations.iter().zip(&table.decisions).filter(|(_, decision)| is_told(decision));
        let (mut rows, decisions): (Vec<_>, Vec<_>) = all.map(|((row, _), it)| (Words(row), *it)).unzip();
        let mut columns =
            table.site.factors.iter().map(|factor| Column::take(factor, &mut rows)).collect_vec();
        // Of two that tell the same, a variable is kept over a value in hand, and then the earlier.
        for leaf in
            table.site.factors.iter().sorted_by_key(|it| (it.is_variable, Reverse(it.leaf))).map(|it| it.leaf)
        {
            progress.check()?;
            if settle(&columns.iter().filter(|column| column.factor.leaf != leaf).collect_vec(), &decisions) {
                columns.retain(|column| column.factor.leaf != leaf);
            }
        }
        // The finest goes last, so that rows which differ only in it stand together.
        if let Some(finest) = columns.iter().position_max_by_key(|column| column.values.len()) {
            columns[finest..].rotate_left(1);
        }
        let advise = |Region { ranges, option, loss }| {
            let mut option = Words(table.options.get(option as usize).0);
            let best = match table.site.menu {
                Menu::Listed => {
                    brief(table.site.options[option.number() as usize - 1].text().trim_matches('"'))
                }
                Menu::Face => show(job, table.site.kind, option.0),
                Menu::Part => show(job, table.site.kind, option.pool()),
            };
            let told = |(column, (low, high)): (&Column<'_>, (u32, u32))| {
                let (kind, values) = (column.factor.kind, &column.values[low as usize..=high as usize]);
                match values {
                    [first, .., last] if kind == Kind::Number => format!("{}..{}", first[0], last[0]),
                    _ if values.len() == column.values.len() => "any".into(),
                    _ => values.iter().map(|value| show(job, kind, value)).join(", "),
                }
            };
            Advice { situation: columns.iter().zip(ranges).map(told).collect(), best, loss }
        };
        let name = |column: &Column| {
            let Factor { name, function, .. } = column.factor;
            let is_shared = columns.iter().filter(|other| other.factor.name == *name).count() > 1;
            if is_shared && !function.is_empty() { format!("{name} in {function}") } else { name.clone() }
        };
        let advice = regions(&columns, &decisions).into_iter().map(advise).collect();
        Ok(Self { site: table.site.clone(), factors: columns.iter().map(name).collect(), advice })
    }
}

impl<'t> Column<'t> {
    /// Reads the next factor of each row.
    fn take(factor: &'t Factor, rows: &mut [Words<'t>]) -> Self {
        let read = |row: &mut Words<'t>| if factor.kind.is_pool() { row.pool() } else { row.take(1) };
        let held = rows.iter_mut().map(read).collect_vec();
        let values = held.iter().copied().unique().sorted_unstable().collect_vec();
        let ranks = held.iter().map(|value| values.partition_point(|other| other < value) as u32).collect();
        Self { factor, values, ranks }
    }
}

/// Whether these columns are enough to tell the best option.
fn settle(columns: &[&Column], decisions: &[Decision]) -> bool {
    let (mut seen, mut options, mut row) = (Rows::default(), Vec::new(), Vec::new());
    decisions.iter().enumerate().all(|(situation, decision)| {
        row.clear();
        row.extend(columns.iter().map(|column| column.ranks[situation] as i32));
        let index = seen.index_of(&row);
        options.resize(seen.len(), decision.option);
        options[index] == decision.option
    })
}

/// Merges along one column at a time. Regions join only where they are alike in all the rest, so none overlap.
fn regions(columns: &[Column], decisions: &[Decision]) -> Vec<Region> {
    let point = |(situation, decision): (usize, &Decision)| Region {
        ranges: columns.iter().map(|column| (column.ranks[situation], column.ranks[situation])).collect(),
        option: decision.option,
        loss: (decision.loss, decision.loss),
    };
    let mut regions = decisions.iter().enumerate().map(point).collect_vec();
    let ordered = (0..columns.len()).filter(|&index| !columns[index].factor.kind.is_pool());
    let finest_first = ordered.sorted_by_key(|&index| Reverse((columns[index].values.len(), index)));
    // The passes along no column join equal regions, and leave them in order.
    for along in [None].into_iter().chain(finest_first.map(Some)).chain([None]) {
        let (before, after) = along.map_or((columns.len(), columns.len()), |along| (along, along + 1));
        let rest = |a: &Region, b: &Region| {
            a.ranges[..before]
                .cmp(&b.ranges[..before])
                .then_with(|| a.ranges[after..].cmp(&b.ranges[after..]))
        };
        regions.sort_unstable_by(|a, b| rest(a, b).then_with(|| a.ranges.cmp(&b.ranges)));
        regions.dedup_by(|next, last| {
            let touches = along.is_none_or(|along| last.ranges[along].1 + 1 == next.ranges[along].0);
            let joins = touches && next.option == last.option && rest(last, next).is_eq();
            if joins {
                along.into_iter().for_each(|along| last.ranges[along].1 = next.ranges[along].1);
                last.loss = (last.loss.0.min(next.loss.0), last.loss.1.max(next.loss.1));
            }
            joins
        });
    }
    regions
}

/// A pool's faces, or else one code.
fn show(job: Job, kind: Kind, words: &[i32]) -> String {
    match kind {
        Kind::Pool => format!("[{}]", words.iter().join(", ")),
        Kind::Labels => {
            format!("[{}]", words.iter().rev().map(|&code| job.rule.decode(Kind::Label, code)).join(", "))
        }
        Kind::Dice => brief(job.rule.dice[words[0] as usize].value(job.settings).text()),
        _ => job.rule.decode(kind, words[0]).to_string(),
    }
}
