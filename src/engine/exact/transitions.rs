//! What some steps make of each set of values that they read, worked out once.

use std::ops::Range;

use super::Halt;
use super::states::intern;
use super::walk::{Route, Walker};
use crate::dice::Rows;
use crate::dice::odds::TooLarge;
use crate::engine::plan::Id;
use crate::limits::EXACT_EDGES;

/// Keys that are played together: enough to fill batches, and few enough to stay in the caches.
const KEYS_AT_ONCE: usize = 256;
/// Steps charged for playing some keys, however few.
const PLAY_STEPS: u64 = 100;

#[derive(Default)]
pub struct Transitions {
    pub keys: Rows,
    /// For each key that has been played, the chance that its explosions leave out.
    pub tails: Vec<f64>,
    /// For each of them, what it gains toward the aim on average.
    pub gains: Vec<f64>,
    /// Where the truth at the end of the steps holds, and where it does not.
    pub ways: [Landings; 2],
}

/// For each key in turn, its landings and their chances.
#[derive(Default)]
pub struct Landings {
    pub rows: Rows,
    starts: Vec<usize>,
    landings: Vec<u32>,
    chances: Vec<f64>,
    /// For each landing, one more than the index of its latest chance.
    latest: Vec<u32>,
}

impl Landings {
    #[inline]
    pub fn of(&self, key: u32) -> (&[u32], &[f64]) {
        let indices = self.starts[key as usize]..self.starts[key as usize + 1];
        (&self.landings[indices.clone()], &self.chances[indices])
    }

    /// Ends every key before this one, and gives the index of its first chance.
    #[inline]
    fn begin(&mut self, key: usize) -> usize {
        while self.starts.len() <= key {
            self.starts.push(self.landings.len());
        }
        self.starts[key]
    }

    #[inline]
    fn add(&mut self, key: usize, landing: u32, chance: f64) {
        let (start, latest) = (self.begin(key), self.latest[landing as usize] as usize);
        if latest > start {
            self.chances[latest - 1] += chance;
        } else if chance > 0.0 {
            self.landings.push(landing);
            self.chances.push(chance);
            self.latest[landing as usize] = self.landings.len() as u32;
        }
    }
}

impl Transitions {
    /// Roughly the words of memory that it holds.
    pub fn size(&self) -> usize {
        self.keys.footprint()
            + self.ways.iter().map(|way| way.rows.footprint() + 3 * way.landings.len()).sum::<usize>()
    }

    /// Plays the keys that are new. The route's rows hold a tag and then a key.
    pub fn catch_up(
        &mut self,
        route: &Route,
        truth: Option<Id>,
        landing_registers: [&[Id]; 2],
        walker: &mut Walker,
    ) -> Result<(), Halt> {
        while self.tails.len() < self.keys.len() {
            let keys = self.tails.len()..self.keys.len().min(self.tails.len() + KEYS_AT_ONCE);
            self.play(keys, route, truth, landing_registers, walker)?;
        }
        Ok(())
    }

    /// Rows reach the end in the order of their tags.
    fn play(
        &mut self,
        keys: Range<usize>,
        route: &Route,
        truth: Option<Id>,
        landing_registers: [&[Id]; 2],
        walker: &mut Walker,
    ) -> Result<(), Halt> {
        walker.budget.spend(PLAY_STEPS)?;
        let (mut rows, mut row, mut landed) = (Rows::default(), Vec::new(), Vec::new());
        for key in keys.clone() {
            row.clear();
            row.push(key as i32);
            row.extend_from_slice(self.keys.get(key).0);
            rows.add(&row, 1.0);
        }
        self.tails.resize(keys.end, 0.0);
        self.gains.resize(keys.end, 0.0);
        walker.gains = std::mem::take(&mut self.gains);
        let ways = &mut self.ways;
        walker.walk(
            route,
            rows,
            Some(&mut self.tails),
            &mut |Walker { machine, merger, weights, budget, .. }| {
                let (tags, truths) =
                    (machine.numbers(route.registers[0]), truth.map(|id| machine.numbers(id)));
                let (tags, truths) = (tags.read(), truths.as_ref().map(|truths| truths.read()));
                let is_one_key = tags.at(0) == tags.at(weights.len() - 1);
                let read = landing_registers.into_iter().flatten().copied().chain(truth);
                landed.clear();
                for &(lane, chance) in merger.merge(machine, read, weights) {
                    let index = usize::from(truths.is_some_and(|truths| !truths.holds(lane)));
                    row.clear();
                    machine.write_row(landing_registers[index], lane, &mut row);
                    let way = &mut ways[index];
                    let landing = intern(&mut way.rows, &row, budget)?;
                    way.latest.resize(way.rows.len(), 0);
                    landed.push((index, landing));
                    if is_one_key {
                        way.add(tags.at(0) as usize, landing, chance);
                    }
                }
                if !is_one_key {
                    budget.spend(2 * weights.len() as u64)?;
                    for (lane, (&set, &chance)) in merger.sets().iter().zip(&*weights).enumerate() {
                        let (way, landing) = landed[set as usize];
                        ways[way].add(tags.at(lane) as usize, landing, chance);
                    }
                }
                // A transition takes three times the room of an edge.
                let held: usize = ways.iter().map(|way| 3 * way.landings.len()).sum();
                if held > EXACT_EDGES { Err(TooLarge::Rows) } else { Ok(()) }
            },
        )?;
        self.gains = std::mem::take(&mut walker.gains);
        for way in ways {
            way.begin(keys.end);
        }
        Ok(())
    }
}
