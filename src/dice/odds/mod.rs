//! The exact odds of what a rule reads from one roll or deal, without listing the rolls.

mod binomial;
mod budget;
mod by_die;
mod by_face;
mod deal;

use budget::word;
pub use budget::{Budget, ROW_STEPS, TooLarge};
pub use deal::of_deal;

use super::{Roll, Rows, Stage};
use crate::limits::POOL_FACES;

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
    /// Each row holds the value of every query.
    pub rows: Rows,
    pub tail: Tail,
}

impl Roll {
    /// Whether each query is a total to which every die adds on its own.
    pub fn adds_up_by_die(&self) -> bool {
        let scores = |stages: &[Stage]| stages.iter().all(|stage| matches!(stage, Stage::Score(_)));
        (self.queries()).all(|(query, _)| query.total.is_some() && scores(&query.stages))
    }

    /// Whether trials can draw from its odds: they are all numbers, and its tail can be rolled.
    pub fn can_tabulate(&self) -> bool {
        let fixed_size = self.die.exploding.is_empty() || self.die.compound;
        self.queries().all(|(query, _)| query.total.is_some()) && (fixed_size || self.adds_up_by_die())
    }

    /// Its odds, leaving out explosions whose chance is at most `cut` in all.
    pub fn odds(&self, cut: f64, budget: &mut Budget) -> Result<Odds, TooLarge> {
        budget.spend(ROW_STEPS * self.die.sides as u64)?;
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
            let (added, left) = binomial::added_dice(self.count, total_chance(&exploding), cut)?;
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

#[cfg(test)]
mod tests;
