//! Rolls and deals: drawn from a table for the whole batch where possible, and else a trial at a time.

use std::sync::Arc;

use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

use super::tables::Table;
use super::{BATCH, Shared};
use crate::dice::{Flaw, Recipe, Sampler, Throw, Words, pool};
use crate::engine::machine::{Machine, Stop, fit};
use crate::engine::plan::Step;
use crate::engine::vector::{Bits, CHUNK, Generator, Lane};

/// What one block may spend on the tables of a roll whose dice differ from trial to trial.
const BLOCK_STEPS: u64 = 10_000_000;
const BLOCK_TABLES: usize = 512;

#[derive(Clone)]
pub struct Roller<'s> {
    shared: &'s Shared<'s>,
    generator: Generator,
    /// For all that is not drawn by the batch.
    rng: Xoshiro256PlusPlus,
    bits: Vec<Bits>,
    escapes: Vec<u32>,
    /// For each step, the tables that it has used in this block.
    used: Vec<Used>,
    arguments: Vec<i32>,
    faces: Vec<i32>,
    scratch: Vec<i32>,
    row: Vec<i32>,
}

#[derive(Clone, Default)]
struct Used {
    tables: FxHashMap<Vec<i32>, Arc<Table>>,
    steps: u64,
}

impl Used {
    /// Calls `roll` with the table for these arguments.
    #[inline]
    fn with<R>(
        &mut self,
        shared: &Shared,
        recipe: &Arc<Recipe>,
        arguments: &[i32],
        roll: impl FnOnce(&Table) -> R,
    ) -> Result<R, Flaw> {
        if let Some(table) = self.tables.get(arguments) {
            return Ok(roll(table));
        }
        let has_room = self.tables.len() < BLOCK_TABLES;
        let table = match shared.tables {
            Some(tables) if has_room && self.steps < BLOCK_STEPS => {
                tables.get(recipe, arguments)?
            }
            _ => Arc::new(Table::die_by_die(recipe, arguments)?),
        };
        self.steps += table.steps;
        let rolled = roll(&table);
        if has_room {
            self.tables.insert(arguments.to_vec(), table);
        }
        Ok(rolled)
    }
}

impl<'s> Roller<'s> {
    pub fn new(shared: &'s Shared<'s>) -> Self {
        let mut rng = shared.stream.block(0);
        Self {
            shared,
            generator: Generator::new(&mut rng),
            rng,
            bits: vec![Bits::default(); BATCH / CHUNK],
            escapes: vec![0; BATCH / CHUNK],
            used: vec![Used::default(); shared.plan.steps.len()],
            arguments: Vec::new(),
            faces: Vec::new(),
            scratch: Vec::new(),
            row: Vec::new(),
        }
    }

    /// Forgets earlier blocks, so that a block's dice do not depend on which thread plays it.
    pub fn start_block(&mut self, block: u64) {
        self.rng = self.shared.stream.block(block);
        self.generator = Generator::new(&mut self.rng);
        for used in &mut self.used {
            used.tables.clear();
            used.steps = 0;
        }
    }

    pub fn roll<T: Lane>(
        &mut self,
        machine: &Machine<T>,
        place: usize,
        recipe: &Arc<Recipe>,
        step: &Step,
    ) -> Result<(), Stop> {
        if !machine.any(step.ins[0]) {
            machine.skip(&step.outs, 0, machine.lanes);
            return Ok(());
        }
        let bits = &mut self.bits[..machine.padded() / CHUNK];
        machine.vector.fill(&mut self.generator, bits);

        let (mut used, mut arguments) = (
            std::mem::take(&mut self.used[place]),
            std::mem::take(&mut self.arguments),
        );
        let (shared, guard) = (self.shared, machine.numbers(step.ins[0]));
        let mut with_table = |lane: usize, roll: &mut dyn FnMut(&Table) -> Result<(), Stop>| {
            arguments.clear();
            machine.write_row(&step.ins[1..], lane, &mut arguments);
            used.with(shared, recipe, &arguments, roll)?
        };
        if machine.are_same(&step.ins[1..]) {
            with_table(0, &mut |table| match &table.sampler {
                Some(sampler) => self.draw(machine, step, sampler, &table.throw),
                None => (0..machine.lanes).try_for_each(|lane| match guard.read().holds(lane) {
                    true => self.roll_one(machine, step, table, lane),
                    false => Ok(machine.skip(&step.outs, lane, 1)),
                }),
            })?;
        } else {
            for lane in 0..machine.lanes {
                match guard.read().holds(lane) {
                    true => {
                        with_table(lane, &mut |table| self.roll_one(machine, step, table, lane))?
                    }
                    false => machine.skip(&step.outs, lane, 1),
                }
            }
        }
        (self.used[place], self.arguments) = (used, arguments);
        Ok(())
    }

    /// Draws for every trial from one table.
    fn draw<T: Lane>(
        &mut self,
        machine: &Machine<T>,
        step: &Step,
        sampler: &Sampler,
        throw: &Throw,
    ) -> Result<(), Stop> {
        if T::IS_SHORT && !sampler.is_short {
            return Err(Stop::TooShort);
        }
        let chunks = if step.outs.is_empty() {
            0
        } else {
            machine.padded() / CHUNK
        };
        let (bits, escapes) = (&self.bits[..chunks], &mut self.escapes[..chunks]);
        for (reading, &out) in step.outs.iter().enumerate() {
            machine.vector.draw(
                sampler,
                reading,
                bits,
                machine.numbers_mut(out).write(),
                escapes,
            );
        }
        if escapes.iter().fold(0, |any, mask| any | mask) == 0 {
            return Ok(());
        }
        let guard = machine.numbers(step.ins[0]);
        for lane in
            set_lanes(escapes).filter(|&lane| lane < machine.lanes && guard.read().holds(lane))
        {
            sampler.read(0, throw, &mut self.rng, &mut self.row)?;
            for (&out, &value) in step.outs.iter().zip(&self.row) {
                machine.numbers_mut(out).write()[lane] = fit(value)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn roll_one<T: Lane>(
        &mut self,
        machine: &Machine<T>,
        step: &Step,
        table: &Table,
        lane: usize,
    ) -> Result<(), Stop> {
        let throw = &table.throw;
        if let Some(sampler) = &table.sampler {
            let entry = sampler.pick(self.bits[lane / CHUNK].of(lane % CHUNK));
            sampler.read(entry, throw, &mut self.rng, &mut self.row)?;
        } else {
            throw.roll(&mut self.rng, &mut self.faces)?;
            throw.read(&self.faces, &mut self.scratch, &mut self.row)?;
        }
        machine.read_row(&step.outs, &mut Words(&self.row), lane, 1)
    }

    pub fn deal<T: Lane>(&mut self, machine: &Machine<T>, step: &Step) {
        let (guard, count) = (machine.numbers(step.ins[0]), machine.numbers(step.ins[1]));
        let (decks, mut hands) = (machine.pools(step.ins[2]), machine.pools_mut(step.outs[0]));
        hands.clear();
        for lane in 0..machine.lanes {
            let count = if guard.read().holds(lane) {
                count.read().at(lane)
            } else {
                0
            };
            hands.push_with(|hand| pool::deal(count, decks.at(lane), &mut self.rng, hand));
        }
    }
}

/// The lanes whose bits are set.
fn set_lanes(masks: &[u32]) -> impl Iterator<Item = usize> {
    let set = masks.iter().enumerate().filter(|&(_, &mask)| mask != 0);
    set.flat_map(|(chunk, &mask)| {
        let rest = std::iter::successors(Some(mask), |mask| {
            Some(mask & (mask - 1)).filter(|&rest| rest != 0)
        });
        rest.map(move |mask| chunk * CHUNK + mask.trailing_zeros() as usize)
    })
}
