//! A roll of several dice, with every query that the rule makes of it.

use std::sync::Arc;

use rand::{Rng, RngExt};

use super::die::Die;
use super::{Query, Total, Words, pool};
use crate::fault::Fault;
use crate::limits::POOL_FACES;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Explosion {
    pub compound: bool,
    /// Whether an argument lists the faces. If not, the highest explodes.
    pub listed: bool,
}

/// A roll as the rule writes it, before its numbers are known. Its arguments are the count, the sides or
/// listed faces, each weight and the faces that have it, any rerolled faces, any exploding faces, and then
/// those of each query.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RollSpec {
    pub listed: bool,
    /// How many weights the listed faces are shared among, or 0.
    pub weights: usize,
    /// With a reroll, whether it is made only once.
    pub reroll: Option<bool>,
    pub explosion: Option<Explosion>,
    pub queries: Vec<Query>,
}

/// A spec with its arguments filled in.
pub struct Roll {
    pub(super) die: Die,
    pub(super) count: usize,
    spec: Arc<RollSpec>,
    arguments: Vec<i32>,
}

impl Roll {
    pub fn new(spec: &Arc<RollSpec>, arguments: &[i32]) -> Result<Self, Fault> {
        let mut words = Words(arguments);
        let count = words.number().max(0) as usize;
        let listed = spec.listed.then(|| words.pool().to_vec());
        let sides = listed.as_ref().map_or_else(|| words.number().max(0) as usize, Vec::len);
        let weighted: Vec<_> = (0..spec.weights).map(|_| (words.number(), words.pool())).collect();
        let mut die = Die {
            sides,
            listed,
            weights: None,
            rerolled: spec.reroll.map_or(Vec::new(), |_| words.pool().to_vec()),
            reroll_once: spec.reroll == Some(true),
            exploding: Vec::new(),
            compound: spec.explosion.is_some_and(|explosion| explosion.compound),
        };
        match spec.explosion {
            Some(explosion) if explosion.listed => die.exploding.extend(words.pool()),
            Some(_) if die.sides > 0 => die.exploding.push(die.face(0)),
            _ => {}
        }
        if !weighted.is_empty() {
            die.weigh(&weighted)?;
        }
        die.check()?;
        if count > POOL_FACES {
            return Err(Fault::TooManyFaces);
        }
        Ok(Self { die, count, spec: Arc::clone(spec), arguments: words.0.to_vec() })
    }

    /// Each face that can stand, from the highest.
    pub fn faces(&self) -> Vec<i32> {
        self.die.chances().into_iter().map(|(face, _)| face).collect()
    }

    /// Each query with its arguments.
    pub(super) fn queries(&self) -> impl Iterator<Item = (&Query, &[i32])> {
        let mut words = Words(&self.arguments);
        (self.spec.queries.iter()).map(move |query| (query, words.take(query.arguments())))
    }

    /// Rolls die by die into `faces`, for [`Self::read`].
    pub fn roll_dice(&self, rng: &mut impl Rng, faces: &mut Vec<i32>) -> Result<(), Fault> {
        faces.clear();
        if self.die.exploding.is_empty() {
            faces.extend((0..self.count).map(|_| self.die.roll(rng)));
        } else {
            for _ in 0..self.count {
                self.roll_chain(0, rng, faces)?;
            }
        }
        // Sorting takes longer than rolling.
        let is_plain_sum = |query: &Query| query.stages.is_empty() && query.total == Some(Total::Sum);
        if !self.spec.queries.iter().all(is_plain_sum) {
            pool::sort(faces);
        }
        Ok(())
    }

    /// Samples the tail that a table leaves out: a roll in which some die explodes at least `depth` times.
    /// `chance` is the chance of that for one die.
    pub(super) fn roll_tail(
        &self,
        depth: usize,
        chance: f64,
        rng: &mut impl Rng,
        faces: &mut Vec<i32>,
    ) -> Result<(), Fault> {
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
    fn roll_chain(&self, forced: usize, rng: &mut impl Rng, faces: &mut Vec<i32>) -> Result<usize, Fault> {
        let start = faces.len();
        loop {
            let face = self.die.roll(rng);
            let explodes = self.die.explodes(face);
            if explodes || faces.len() - start >= forced {
                faces.push(face);
                if faces.len() - if self.die.compound { start } else { 0 } > POOL_FACES {
                    return Err(Fault::TooManyFaces);
                }
                if !explodes {
                    break;
                }
            }
        }
        let explosions = faces.len() - start - 1;
        if self.die.compound {
            let sum: i64 = faces.drain(start..).map(i64::from).sum();
            faces.push(sum.try_into().map_err(|_| Fault::Overflow)?);
        }
        Ok(explosions)
    }

    /// Writes each query's value for the rolled faces to `row`.
    pub fn read(&self, faces: &[i32], scratch: &mut Vec<i32>, row: &mut Vec<i32>) -> Result<(), Fault> {
        row.clear();
        for (query, arguments) in self.queries() {
            match query.total {
                Some(_) => row
                    .push(query.total_of(faces, arguments, scratch).try_into().map_err(|_| Fault::Overflow)?),
                None => Words::write_pool(query.reshape(faces, arguments, scratch), row),
            }
        }
        Ok(())
    }
}
