//! Plays a plan over batches of trials, block by block, on every core.

mod counts;
mod lookup;
mod loops;
mod player;
mod rolls;
mod split;
mod swaps;
mod tables;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

pub use tables::TableCache;

use self::player::{Halt, Player};
use super::plan::{Plan, Purpose};
use super::vector::{Lane, Vector};
use super::{BLOCK, Basis, Distribution, Engine, Fault, Job, Outcome, Progress, Stream};
use crate::error::{Error, Result};
use crate::limits::OUTPUT_VALUES;

/// Trials worked together. Changing either changes which dice a seed gives.
const BATCH: usize = 2048;
/// More spend less of their time in starting steps, if their columns still fit the caches.
const LARGE_BATCH: usize = 4096;

/// What all the threads that play one job share.
struct Shared<'a> {
    job: Job<'a>,
    plan: Plan<'a>,
    batch: usize,
    stream: Stream,
    tables: Option<&'a TableCache>,
    vector: Vector,
    progress: &'a Progress,
}

/// Hands out blocks in rising order, so every block below a failed one gets played.
struct Blocks {
    next: AtomicU64,
    end: AtomicU64,
    last_trial: u64,
    /// Set once a number has outgrown 16 bits. It only saves time: both widths give the same counts.
    needs_long: AtomicBool,
}

impl Engine {
    /// Plays these trials of a stream on the current rayon pool. They start at a multiple of [`BLOCK`].
    pub fn simulate(&self, job: Job, stream: Stream, trials: Range<u64>) -> Result<Outcome> {
        let (tables, progress) = (self.tables.as_ref(), &*self.progress);
        let plan = match tables {
            Some(tables) => Plan::for_speed(job, &|spec, arguments| tables.draws_quickly(spec, arguments))?,
            None => Plan::new(job, Purpose::Simulate, false)?,
        };
        let batch = plan.batch(if plan.is_small { LARGE_BATCH } else { BATCH });
        let shared = Shared { job, plan, batch, stream, tables, vector: Vector::chosen(), progress };
        let (first, end) = (trials.start / BLOCK, trials.end.div_ceil(BLOCK));
        let blocks =
            Blocks { next: first.into(), end: end.into(), last_trial: trials.end, needs_long: false.into() };

        let workers = (end - first).min(rayon::current_num_threads() as u64);
        let parts: Vec<_> = match workers {
            0 | 1 => vec![shared.play(&blocks)],
            _ => (0..workers).into_par_iter().map(|_| shared.play(&blocks)).collect(),
        };
        let (played, failed): (Vec<_>, Vec<_>) = itertools::Itertools::partition_result(parts.into_iter());
        if let Some((_, error)) = failed.into_iter().min_by_key(|&(block, _)| block) {
            return Err(error);
        }
        let mut played = played.into_iter();
        let mut tallies = played.next().expect("there is always a worker");
        played.try_for_each(|more| shared.add(&mut tallies, more))?;
        Ok(Outcome::of_tallies(Basis::Trials(trials.end - trials.start), &tallies, &shared.plan, job))
    }
}

impl Shared<'_> {
    /// Plays blocks until none is left. An error comes with its block.
    fn play(&self, blocks: &Blocks) -> Result<Vec<Distribution>, (u64, Error)> {
        let mut tallies = vec![Distribution::default(); self.plan.tally_count()];
        let (mut short, mut long) = (None, None);
        loop {
            let block = blocks.next.fetch_add(1, Relaxed);
            if block >= blocks.end.load(Relaxed) {
                return Ok(tallies);
            }
            let trials = (blocks.last_trial - block * BLOCK).min(BLOCK);
            let mut played = Err(Halt::TooShort);
            if !blocks.needs_long.load(Relaxed) {
                played = self.play_block::<i16>(&mut short, block, trials);
            }
            if let Err(Halt::TooShort) = played {
                blocks.needs_long.store(true, Relaxed);
                played = self.play_block::<i32>(&mut long, block, trials);
            }
            let added = match played {
                Ok(more) => self.add(&mut tallies, more),
                Err(Halt::Error(error)) => Err(error),
                Err(Halt::TooShort) => unreachable!("a number that outgrows 32 bits is a fault"),
            };
            if let Err(error) = added {
                blocks.end.fetch_min(block, Relaxed);
                return Err((block, error));
            }
            self.progress.add(trials);
        }
    }

    fn play_block<'s, T: Lane>(
        &'s self,
        player: &mut Option<Player<'s, T>>,
        block: u64,
        trials: u64,
    ) -> Result<Vec<Distribution>, Halt> {
        if player.is_none() {
            *player = Player::new(self);
        }
        player.as_mut().ok_or(Halt::TooShort)?.play_block(block, trials as usize)
    }

    fn add(&self, tallies: &mut [Distribution], more: Vec<Distribution>) -> Result<()> {
        for (index, (tally, more)) in tallies.iter_mut().zip(more).enumerate() {
            match tally.entries.is_empty() {
                true => *tally = more,
                false => tally.merge(&more),
            }
            if tally.entries.len() > OUTPUT_VALUES {
                return Err(Fault::TooManyValues.at(self.plan.tally_span(index), self.job));
            }
        }
        Ok(())
    }
}
