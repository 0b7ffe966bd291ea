//! The edges of a loop's graph: from the states at one stop to those at the next.
//!
//! At a leg's first roll, a state has two parts. Its *key* is what the rest of the leg reads, and the
//! others are *passengers*, which ride along unchanged. Each key is played once, which gives the chance of
//! each *landing*: what the leg leaves in the other registers. A landing and the passengers make the next
//! state. So an attack is worked out once for each wound, whatever else a fight keeps count of.

use std::ops::Range;

use itertools::Itertools;

use super::Halt;
use super::states::{States, Weights, intern};
use super::stops::{Columns, touched_by};
use super::store::each_row;
use super::transitions::Transitions;
use super::walk::{Route, Walker};
use crate::dice::Rows;
use crate::dice::odds::{Budget, TooLarge};
use crate::engine::plan::{Id, Op, Plan};
use crate::limits::EXACT_EDGES;

/// Steps charged for sending weight on from a state, besides one for every two of its edges.
const VISIT_STEPS: u64 = 2;
const NONE: u32 = u32::MAX;

pub struct Leg {
    /// The steps before its first roll, which each state takes for itself.
    approach: Route,
    /// The rest, which each key takes.
    route: Route,
    /// At an end of a loop, what picks the first way on and not the second.
    truth: Option<Id>,
    ways: [Way; 2],
    transitions: Transitions,
    /// For each state, once it is met.
    key_of: Vec<u32>,
    /// For each state, the index of its first edge. The edges are the states that it leads to by the first
    /// way, in the order of its key's landings.
    first_edges: Vec<u32>,
    edges: Vec<u32>,
    /// For each landing, its state in the group that is being linked.
    linked: Vec<u32>,
    /// The landings that have one.
    met: Vec<u32>,
    by_key: Weights,
    by_landing: Weights,
}

struct Way {
    passengers: Vec<Id>,
    landing_registers: Vec<Id>,
    /// From passengers followed by a landing, to the row that goes on.
    columns: Columns,
    /// States with the same passengers make a group.
    groups: Rows,
    /// For each state, once it is met.
    group_of: Vec<u32>,
}

impl Way {
    /// These states, each between its group and its weight, in the order of their groups.
    fn grouped(&self, states: impl Iterator<Item = (u32, f64)>) -> Vec<(u32, u32, f64)> {
        let mut grouped = Vec::with_capacity(states.size_hint().1.unwrap_or(0));
        grouped.extend(states.map(|(state, weight)| (self.group_of[state as usize], state, weight)));
        grouped.sort_unstable_by_key(|&(group, state, _)| (group, state));
        grouped
    }
}

impl Leg {
    /// Its states hold the `held` registers, and each way on takes some registers with it.
    pub fn new(plan: &Plan, steps: Range<usize>, held: &[Id], absent: &[Id], taken: [&[Id]; 2]) -> Self {
        let last = plan.steps.get(steps.end);
        let truth = last.filter(|last| matches!(last.op, Op::Loop(_))).map(|last| last.ins[0]);
        let roll = steps.clone().find(|&index| plan.steps[index].forks());
        let mut live = match roll {
            Some(roll) => plan.live[roll].all().collect_vec(),
            None => taken.into_iter().flatten().copied().chain(truth).unique().collect(),
        };
        live.retain(|id| !absent.contains(id) && !plan.registers[*id].is_constant());
        let rest = roll.unwrap_or(steps.end)..steps.end;
        let touched = touched_by(&plan.steps[rest.clone()]);
        let (key, passengers): (Vec<Id>, Vec<Id>) =
            live.iter().partition(|&id| touched.contains(id) || Some(*id) == truth);
        let way = |taken: &[Id]| {
            let (passengers, landing_registers): (Vec<Id>, Vec<Id>) =
                taken.iter().unique().partition(|id| passengers.contains(id));
            let columns = Columns::new(plan, &[&passengers[..], &landing_registers].concat(), taken);
            Way { passengers, landing_registers, columns, groups: Rows::default(), group_of: Vec::new() }
        };
        Self {
            approach: Route { steps: steps.start..rest.start, registers: held.to_vec(), absent: Vec::new() },
            truth,
            ways: taken.map(way),
            route: Route {
                steps: rest,
                registers: [&[plan.spare()], &key[..]].concat(),
                absent: [absent, &passengers].concat(),
            },
            transitions: Transitions::default(),
            key_of: Vec::new(),
            first_edges: Vec::new(),
            edges: Vec::new(),
            linked: Vec::new(),
            met: Vec::new(),
            by_key: Weights::default(),
            by_landing: Weights::default(),
        }
    }

    /// Roughly the words of memory that it holds.
    pub fn size(&self) -> usize {
        let groups: usize = self.ways.iter().map(|way| way.groups.footprint()).sum();
        self.transitions.size() + groups + 4 * self.key_of.len() + self.edges.len()
    }

    /// Forgets every state, and with `keys_too` all that it has worked out.
    pub fn forget(&mut self, keys_too: bool) {
        for way in &mut self.ways {
            way.groups.clear();
            way.group_of.clear();
        }
        [&mut self.key_of, &mut self.first_edges, &mut self.edges].into_iter().for_each(Vec::clear);
        if keys_too {
            self.transitions = Transitions::default();
        }
    }

    /// Gets ready to send on the weight that waits at its first stop, less what explosions leave out.
    pub fn meet(&mut self, states: &States, walker: &mut Walker) -> Result<(), Halt> {
        // A state that no weight has reached lies past the cut, and is left alone.
        let [first, second] = &mut self.ways;
        for indices in [&mut self.key_of, &mut self.first_edges, &mut first.group_of, &mut second.group_of] {
            indices.resize(states.rows.len(), NONE);
        }
        let mut new = Vec::with_capacity(states.waiting.iter().len());
        new.extend(
            states
                .waiting
                .iter()
                .map(|(state, _)| state as usize)
                .filter(|&state| self.key_of[state] == NONE),
        );
        let (rows, mut rest) = (new.iter().map(|&state| states.rows.get(state)), &new[..]);
        let Route { steps, registers, .. } = &self.approach;
        walker.run(steps.clone(), registers, rows, &mut |Walker { machine, budget, .. }| {
            let batch = rest.split_off(..machine.lanes).expect("each lane has a state");
            let mut split = |registers: &[Id], parts: &mut Rows, indices: &mut Vec<u32>| {
                let mut last = None;
                each_row(machine, registers, batch.iter().copied().enumerate(), |row, state| {
                    // Neighbours often agree, as on a counter.
                    let same = last.filter(|&last| parts.get(last as usize).0.iter().eq(row));
                    indices[state] = same.map_or_else(|| intern(parts, row, budget), Ok)?;
                    last = Some(indices[state]);
                    Ok(())
                })?;
                budget.spend((machine.lanes * registers.len()) as u64)
            };
            split(&self.route.registers[1..], &mut self.transitions.keys, &mut self.key_of)?;
            self.ways
                .iter_mut()
                .try_for_each(|way| split(&way.passengers, &mut way.groups, &mut way.group_of))
        })?;
        let landing_registers = self.ways.each_ref().map(|way| &way.landing_registers[..]);
        self.transitions.catch_up(&self.route, self.truth, landing_registers, walker)?;
        let tail = |state: u32| self.transitions.tails[self.key_of[state as usize] as usize];
        walker.remainder += states.waiting.iter().map(|(state, weight)| weight * tail(state)).sum::<f64>();
        Ok(())
    }

    /// What settles where a state goes by one way: its key, and its passengers.
    pub fn parts(&self, state: usize, way: usize) -> (u32, &[i32]) {
        (self.key_of[state], self.ways[way].groups.get(self.ways[way].group_of[state] as usize).0)
    }

    pub fn gain(&self, state: usize) -> f64 {
        self.transitions.gains[self.key_of[state] as usize]
    }

    /// The chance of each landing that a state has by one way.
    pub fn chances(&self, state: usize, way: usize) -> &[f64] {
        self.transitions.ways[way].of(self.key_of[state]).1
    }

    /// The row that goes on from the landing at this index among those.
    #[inline]
    pub fn next<'r>(&self, state: usize, way: usize, index: usize, row: &'r mut Vec<i32>) -> &'r [i32] {
        let ((key, passengers), all) = (self.parts(state, way), &self.transitions.ways[way]);
        self.ways[way].columns.pick(passengers, all.rows.get(all.of(key).0[index] as usize).0, row)
    }

    /// Whether any of this weight would take the second way.
    pub fn any_past(&self, weights: &Weights) -> bool {
        weights
            .iter()
            .any(|(state, _)| !self.transitions.ways[1].of(self.key_of[state as usize]).0.is_empty())
    }

    /// Sends weight along the edges of the first way, to the next stop.
    pub fn send(
        &mut self,
        weights: &Weights,
        next: &mut States,
        budget: &mut Budget,
    ) -> Result<(), TooLarge> {
        self.link(weights, next, budget)?;
        let mut taken = 0;
        for (state, weight) in weights.iter() {
            let (_, chances) = self.transitions.ways[0].of(self.key_of[state as usize]);
            let edges = &self.edges[self.first_edges[state as usize] as usize..];
            next.waiting.spread(weight, edges, chances);
            taken += 2 * VISIT_STEPS + chances.len() as u64;
        }
        budget.spend(taken / 2)
    }

    /// Gives the new states their edges. Within a group, each landing's state is looked up only once.
    fn link(&mut self, weights: &Weights, next: &mut States, budget: &mut Budget) -> Result<(), TooLarge> {
        let (way, all) = (&self.ways[0], &self.transitions.ways[0]);
        let new = way.grouped(weights.iter().filter(|&(state, _)| self.first_edges[state as usize] == NONE));
        self.linked.resize(all.rows.len(), NONE);
        let (met, mut row) = (&mut self.met, Vec::with_capacity(32));
        for group in new.chunk_by(|a, b| a.0 == b.0) {
            let passengers = way.groups.get(group[0].0 as usize).0;
            for &(_, state, _) in group {
                let (landings, _) = all.of(self.key_of[state as usize]);
                self.first_edges[state as usize] = self.edges.len() as u32;
                for &landing in landings {
                    if self.linked[landing as usize] == NONE {
                        let row = way.columns.pick(passengers, all.rows.get(landing as usize).0, &mut row);
                        self.linked[landing as usize] = next.index_of(row, budget)?;
                        met.push(landing);
                    }
                }
                self.edges.extend(landings.iter().map(|&landing| self.linked[landing as usize]));
                budget.spend(VISIT_STEPS + landings.len() as u64)?;
                if self.edges.len() > EXACT_EDGES {
                    return Err(TooLarge::Rows);
                }
            }
            met.drain(..).for_each(|landing| self.linked[landing as usize] = NONE);
        }
        Ok(())
    }

    /// Sends weight on as rows, and keeps no edges.
    pub fn pour(
        &mut self,
        way: usize,
        weights: &Weights,
        budget: &mut Budget,
        mut take: impl FnMut(&[i32], f64, &mut Budget) -> Result<(), TooLarge>,
    ) -> Result<(), TooLarge> {
        let (way, all) = (&self.ways[way], &self.transitions.ways[way]);
        self.by_key.make_room(self.transitions.keys.len());
        self.by_landing.make_room(all.rows.len());
        let takes_it = |&(state, _): &(u32, f64)| !all.of(self.key_of[state as usize]).0.is_empty();
        let mut row = Vec::new();
        for group in way.grouped(weights.iter().filter(takes_it)).chunk_by(|a, b| a.0 == b.0) {
            group.iter().for_each(|&(_, state, weight)| self.by_key.add(self.key_of[state as usize], weight));
            budget.spend(2 * VISIT_STEPS * group.len() as u64)?;
            for (key, weight) in self.by_key.iter() {
                let (landings, chances) = all.of(key);
                self.by_landing.spread(weight, landings, chances);
                budget.spend(landings.len() as u64 / 2)?;
            }
            let passengers = way.groups.get(group[0].0 as usize).0;
            for (landing, weight) in self.by_landing.iter() {
                take(
                    way.columns.pick(passengers, all.rows.get(landing as usize).0, &mut row),
                    weight,
                    budget,
                )?;
            }
            self.by_key.clear();
            self.by_landing.clear();
        }
        Ok(())
    }
}
