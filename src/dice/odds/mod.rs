//! The exact odds of what a rule reads from one roll or deal, without listing the rolls.

mod by_die;
mod by_face;
mod deal;
mod spread;

pub use deal::of_deal;

use super::{Rows, Stage, Throw, Total};
use crate::limits::{EXACT_ROWS, POOL_FACES};

/// Steps charged for merging one row, besides one for each of its words.
pub const ROW_STEPS: u64 = 6;
/// Words that one set of rows may hold, so that rows of large pools cannot fill the memory.
const WORDS: usize = 24 * EXACT_ROWS;

/// Which limit the work ran into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TooLarge {
    Steps,
    Rows,
}

/// Work that may still be done. It is counted, never timed, so every machine gives up at the same
/// point. A step is about as much work as handling one face.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub steps: u64,
}

impl Budget {
    pub fn spend(&mut self, steps: u64) -> Result<(), TooLarge> {
        self.steps = self.steps.checked_sub(steps).ok_or(TooLarge::Steps)?;
        Ok(())
    }

    /// Pays for adding `count` rows of `width` words to these, which must still fit.
    pub fn add_to(&mut self, rows: &Rows, count: usize, width: usize) -> Result<(), TooLarge> {
        if rows.len() > EXACT_ROWS || rows.size() > WORDS {
            return Err(TooLarge::Rows);
        }
        // Many rows no longer fit the processor's caches.
        let each = if rows.len() > 50_000 { 5 * ROW_STEPS } else { ROW_STEPS };
        self.spend(count as u64 * (each + width as u64))
    }
}

/// The rolls that a table leaves out, because some die exploded very often.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tail {
    pub chance: f64,
    /// They are those in which a die explodes at least this many times.
    pub depth: usize,
    /// The chance of that for one die.
    pub chance_each: f64,
}

pub struct Odds {
    /// Each row holds every reading.
    pub rows: Rows,
    pub tail: Tail,
}

impl Throw {
    /// Whether each reading is a total to which every die adds on its own.
    fn adds_up_by_die(&self) -> bool {
        let scores = |stages: &[Stage]| stages.iter().all(|stage| matches!(stage, Stage::Score(_)));
        (self.readings()).all(|(reading, _)| reading.total.is_some() && scores(&reading.stages))
    }

    /// Whether trials can draw from its odds: they are all numbers, and its tail can be rolled.
    pub fn suits_a_table(&self) -> bool {
        let fixed_size = self.die.exploding.is_empty() || self.die.compound;
        self.readings().all(|(reading, _)| reading.total.is_some()) && (fixed_size || self.adds_up_by_die())
    }

    /// Its odds, leaving out explosions whose chance is at most `cut` in all.
    pub fn odds(&self, cut: f64, budget: &mut Budget) -> Result<Odds, TooLarge> {
        budget.spend(ROW_STEPS * self.die.faces.len() as u64)?;
        let (mut exploding, mut stopping): (Vec<_>, Vec<_>) =
            (self.die.chances().into_iter()).partition(|&(face, _)| self.die.explodes(face));
        let mut tail = self.tail(total_chance(&exploding), cut)?;
        if self.die.compound {
            stopping = by_die::compounded(&stopping, &exploding, tail.depth, budget)?;
            exploding.clear();
        }
        let rows = if self.adds_up_by_die() {
            if !exploding.is_empty() && self.count * tail.depth > POOL_FACES {
                return Err(TooLarge::Rows);
            }
            by_die::odds(self, &stopping, &exploding, tail.depth, budget)?
        } else if exploding.is_empty() {
            by_face::odds(self, &stopping, &[], &[1.0 - tail.chance], budget)?
        } else {
            let (added, left) = spread::added_dice(self.count, total_chance(&exploding), cut)?;
            tail.chance = left;
            by_face::odds(self, &stopping, &exploding, &added, budget)?
        };
        Ok(Odds { rows, tail })
    }

    fn tail(&self, explodes: f64, cut: f64) -> Result<Tail, TooLarge> {
        let dice = self.count as f64;
        let (mut depth, mut chance_each) = (1, explodes);
        while dice * chance_each > cut {
            depth += 1;
            chance_each *= explodes;
            if depth > POOL_FACES {
                return Err(TooLarge::Rows);
            }
        }
        let chance = libm::expm1(dice * libm::log1p(-chance_each)).abs();
        Ok(Tail { chance, depth, chance_each })
    }
}

fn total_chance(faces: &[(i32, f64)]) -> f64 {
    faces.iter().fold(0.0, |sum, &(_, chance)| sum + chance)
}

/// A total as a word of a row. One that overflows is left for the dice to find.
fn word(total: i64) -> Result<i32, TooLarge> {
    total.try_into().map_err(|_| TooLarge::Rows)
}

/// A running total after `count` more equal faces.
fn add_group(total: Total, so_far: i32, face: i32, count: usize) -> Result<i32, TooLarge> {
    word(total.join(so_far.into(), total.of_group(face, count)))
}

#[cfg(test)]
mod tests;
