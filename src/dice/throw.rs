//! A roll of several dice, together with all that the rule reads from it.

use std::sync::Arc;

use rand::{Rng, RngExt};

use super::die::{Die, Faces, Flaw};
use super::{Reading, Total, Words, pool};
use crate::limits::POOL_FACES;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Explosion {
    pub compound: bool,
    /// Whether an argument lists the faces. If not, the highest explodes.
    pub listed: bool,
}

/// The form of a roll. Its arguments are the count, the sides or listed faces, any rerolled
/// faces, any exploding faces, and then those of each reading.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Recipe {
    pub listed: bool,
    /// With a reroll, whether it is made only once.
    pub reroll: Option<bool>,
    pub explosion: Option<Explosion>,
    pub readings: Vec<Reading>,
}

/// A recipe with its arguments filled in.
pub struct Throw {
    pub(super) die: Die,
    pub(super) count: usize,
    recipe: Arc<Recipe>,
    arguments: Vec<i32>,
}

impl Throw {
    pub fn new(recipe: &Arc<Recipe>, arguments: &[i32]) -> Result<Self, Flaw> {
        let mut words = Words(arguments);
        let count = words.number().max(0) as usize;
        let faces = match recipe.listed {
            true => Faces::Listed(words.pool().to_vec()),
            false => Faces::Sides(words.number()),
        };
        let rerolled = recipe.reroll.map_or(Vec::new(), |_| words.pool().to_vec());
        let exploding = match recipe.explosion {
            Some(explosion) if explosion.listed => words.pool().to_vec(),
            Some(_) if faces.len() > 0 => vec![faces.at(0)],
            _ => Vec::new(),
        };
        let die = Die {
            faces,
            rerolled,
            reroll_once: recipe.reroll == Some(true),
            exploding,
            compound: recipe.explosion.is_some_and(|explosion| explosion.compound),
        };
        die.check()?;
        if count > POOL_FACES {
            return Err(Flaw::TooManyFaces);
        }
        Ok(Self { die, count, recipe: Arc::clone(recipe), arguments: words.0.to_vec() })
    }

    /// Each reading with its arguments.
    pub(super) fn readings(&self) -> impl Iterator<Item = (&Reading, &[i32])> {
        let mut words = Words(&self.arguments);
        (self.recipe.readings.iter()).map(move |reading| (reading, words.take(reading.arguments())))
    }

    /// Rolls die by die into `faces`, for [`Self::read`].
    pub fn roll(&self, rng: &mut impl Rng, faces: &mut Vec<i32>) -> Result<(), Flaw> {
        faces.clear();
        if self.die.exploding.is_empty() {
            faces.extend((0..self.count).map(|_| self.die.roll(rng)));
        } else {
            for _ in 0..self.count {
                self.roll_chain(0, rng, faces)?;
            }
        }
        // Sorting takes longer than rolling.
        let is_plain_sum = |reading: &Reading| reading.stages.is_empty() && reading.total == Some(Total::Sum);
        if !self.recipe.readings.iter().all(is_plain_sum) {
            pool::sort(faces);
        }
        Ok(())
    }

    /// Rolls, given that some die explodes at least `depth` times, as each does with this `chance`.
    /// These are the rolls that a table leaves out.
    pub(super) fn roll_deep(
        &self,
        depth: usize,
        chance: f64,
        rng: &mut impl Rng,
        faces: &mut Vec<i32>,
    ) -> Result<(), Flaw> {
        let first_deep = loop {
            let die = rng.random_range(0..self.count as u32);
            if rng.random_bool(libm::pow(1.0 - chance, die.into())) {
                break die as usize;
            }
        };
        faces.clear();
        for die in 0..self.count {
            let start = faces.len();
            let forced = if die == first_deep { depth } else { 0 };
            while self.roll_chain(forced, rng, faces)? >= depth && die < first_deep {
                faces.truncate(start);
            }
        }
        pool::sort(faces);
        Ok(())
    }

    /// Rolls one die until it stops, given that its first `forced` rolls explode.
    /// Returns how often it exploded.
    fn roll_chain(&self, forced: usize, rng: &mut impl Rng, faces: &mut Vec<i32>) -> Result<usize, Flaw> {
        let start = faces.len();
        loop {
            let face = self.die.roll(rng);
            let explodes = self.die.explodes(face);
            if explodes || faces.len() - start >= forced {
                faces.push(face);
                if faces.len() - if self.die.compound { start } else { 0 } > POOL_FACES {
                    return Err(Flaw::TooManyFaces);
                }
                if !explodes {
                    break;
                }
            }
        }
        let explosions = faces.len() - start - 1;
        if self.die.compound {
            let sum: i64 = faces.drain(start..).map(i64::from).sum();
            faces.push(sum.try_into().map_err(|_| Flaw::Overflow)?);
        }
        Ok(explosions)
    }

    /// Writes each reading of the rolled faces to `row`.
    pub fn read(&self, faces: &[i32], scratch: &mut Vec<i32>, row: &mut Vec<i32>) -> Result<(), Flaw> {
        row.clear();
        for (reading, arguments) in self.readings() {
            match reading.total {
                Some(_) => row.push(
                    reading.total_of(faces, arguments, scratch).try_into().map_err(|_| Flaw::Overflow)?,
                ),
                None => Words::write_pool(reading.reshape(faces, arguments, scratch), row),
            }
        }
        Ok(())
    }
}
