//! Finds the node for a row. Rows in the same situation share one, and the first stands for them all.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::graph::Game;
use super::menus::Menus;
use crate::dice::Rows;
use crate::dice::odds::{Budget, ROW_STEPS, TooLarge};
use crate::engine::exact::states::intern;
use crate::engine::exact::store::each_row;
use crate::engine::machine::Machine;
use crate::engine::plan::{Id, Op, Plan};
use crate::limits::{EXACT_EDGES, EXACT_ROWS};

/// Rows that each begin with a tag.
#[derive(Default)]
pub struct Queue {
    words: Vec<i32>,
    ends: Vec<usize>,
}

impl Queue {
    #[inline]
    pub fn push(&mut self, tag: u32, head: &[i32], tail: &[i32]) {
        self.words.push(tag as i32);
        self.words.extend_from_slice(head);
        self.words.extend_from_slice(tail);
        self.ends.push(self.words.len());
    }

    pub fn iter(&self) -> impl Iterator<Item = &[i32]> {
        self.ends.iter().scan(0, |start, &end| Some(&self.words[std::mem::replace(start, end)..end]))
    }
}

/// Rows, each with its node.
#[derive(Default)]
pub struct Known {
    pub rows: Rows,
    pub nodes: Vec<u32>,
}

#[derive(Default)]
pub struct Choices {
    pub situations: Known,
    /// For each situation, the index of its list of options.
    pub lists: Vec<u32>,
    pub menus: Menus,
}

#[derive(Default)]
pub struct Nodes {
    pub game: Game,
    /// For each site.
    pub choices: Vec<Choices>,
    /// For each step that rolls, or that begins a loop.
    others: FxHashMap<usize, Known>,
    /// For each step, its nodes that have no edges yet. A choice's row is its list of options, and then what
    /// is read after it.
    pub unexplored: BTreeMap<usize, Queue>,
    words: usize,
}

impl Nodes {
    /// Sets the target of each lane's tag to the node at this step for what it holds in these registers.
    pub fn reach(
        &mut self,
        (plan, index): (&Plan, usize),
        (machine, held): (&Machine<i32>, &[Id]),
        lanes: &[(usize, u32)],
        targets: &mut [u32],
        budget: &mut Budget,
    ) -> Result<(), TooLarge> {
        if lanes.is_empty() {
            return Ok(());
        }
        let (step, mut after) = (&plan.steps[index], Vec::new());
        let (known, mut choice, registers) = match step.op {
            Op::Choose(site) => {
                let Choices { situations, lists, menus } = &mut self.choices[site];
                (situations, Some((plan.sites[site].menu, lists, menus)), &step.ins[2..])
            }
            _ => (self.others.entry(index).or_default(), None, held),
        };
        let queue = self.unexplored.entry(index).or_default();
        each_row(
            machine,
            registers,
            lanes.iter().map(|&(lane, tag)| (lane, (lane, tag))),
            |row, (lane, tag)| {
                // Rows that are known were mostly met a moment ago, so they cost less than in a table at large.
                budget.spend(ROW_STEPS + row.len() as u64)?;
                let found = known
                    .rows
                    .find(row)
                    .map_or_else(|| intern(&mut known.rows, row, budget), |it| Ok(it as u32))?
                    as usize;
                if found == known.nodes.len() {
                    let node = self.game.add_node(index);
                    known.nodes.push(node);
                    after.clear();
                    if let Some((menu, lists, menus)) = &mut choice {
                        lists.push(menus.of(*menu, machine.pools(step.ins[1]).at(lane), budget)?);
                        machine.write_row(&plan.live[index].after, lane, &mut after);
                        queue.push(node, &[lists[found] as i32], &after);
                    } else {
                        queue.push(node, row, &[]);
                    }
                    self.words += row.len() + after.len();
                }
                targets[tag as usize] = known.nodes[found];
                Ok(())
            },
        )?;
        self.check_size()
    }

    pub fn check_size(&self) -> Result<(), TooLarge> {
        let Game { nodes, targets, .. } = &self.game;
        let fits = nodes.len() <= 2 * EXACT_ROWS
            && 2 * targets.len() <= EXACT_EDGES
            && self.words <= 24 * EXACT_ROWS;
        if fits { Ok(()) } else { Err(TooLarge::Rows) }
    }
}
