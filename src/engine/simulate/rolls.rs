//! Rolls and deals: drawn from a table for the whole batch where possible, and else a trial at a time.

use std::sync::Arc;

use rand_xoshiro::Xoshiro256PlusPlus;
use smallvec::SmallVec;

use super::lookup::{ByNumber, Lookup, Used};
use super::tables::Table;
use super::{BATCH, Shared};
use crate::dice::{Recipe, Sampler, Throw, Words, pool};
use crate::engine::machine::{Machine, Stop, fit};
use crate::engine::plan::Step;
use crate::engine::vector::{Bits, CHUNK, Generator, Lane};

#[derive(Clone)]
pub struct Roller<'s> {
    shared: &'s Shared<'s>,
    generator: Generator,
    /// For all that is not drawn by the batch.
    rng: Xoshiro256PlusPlus,
    bits: Vec<Bits>,
    escapes: Vec<u32>,
    /// For each step.
    used: Vec<Used>,
    faces: Vec<i32>,
    scratch: Vec<i32>,
    row: Vec<i32>,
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
            used: shared.plan.steps.iter().map(|step| Used::new(&shared.plan, step)).collect(),
            faces: Vec::new(),
            scratch: Vec::new(),
            row: Vec::new(),
        }
    }

    /// Forgets earlier blocks, so that a block's dice do not depend on which thread plays it.
    pub fn start_block(&mut self, block: u64) {
        self.rng = self.shared.stream.block(block);
        self.generator = Generator::new(&mut self.rng);
        self.used.iter_mut().for_each(Used::clear);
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
        machine.vector.fill(&mut self.generator, &mut self.bits[..machine.padded() / CHUNK]);

        let mut used = std::mem::take(&mut self.used[place]);
        let tables = &mut Lookup { used: &mut used, shared: self.shared, machine, recipe, step };
        if let Some(table) = tables.fixed() {
            self.roll_alike(machine, step, table)?;
        } else if machine.are_same(&step.ins[1..]) {
            self.roll_alike(machine, step, tables.of(0)?)?;
        } else if let Some(by_number) = tables.by_number()? {
            self.draw_by_number(machine, step, &by_number)?;
        } else {
            let guard = machine.numbers(step.ins[0]);
            for lane in 0..machine.lanes {
                match guard.read().holds(lane) {
                    true => self.roll_one(machine, step, tables.of(lane)?, lane)?,
                    false => machine.skip(&step.outs, lane, 1),
                }
            }
        }
        self.used[place] = used;
        Ok(())
    }

    /// Every trial rolls the same dice.
    fn roll_alike<T: Lane>(&mut self, machine: &Machine<T>, step: &Step, table: &Table) -> Result<(), Stop> {
        if let Some(sampler) = &table.sampler {
            return self.draw(machine, step, sampler, &table.throw);
        }
        let guard = machine.numbers(step.ins[0]);
        for lane in 0..machine.lanes {
            match guard.read().holds(lane) {
                true => self.roll_one(machine, step, table, lane)?,
                false => machine.skip(&step.outs, lane, 1),
            }
        }
        Ok(())
    }

    /// Draws for each trial from the table for its number.
    fn draw_by_number<T: Lane>(
        &mut self,
        machine: &Machine<T>,
        step: &Step,
        by: &ByNumber,
    ) -> Result<(), Stop> {
        machine.skip(&step.outs, 0, machine.lanes);
        let (guard, numbers) = (machine.numbers(step.ins[0]), machine.numbers(by.register));
        let (guard, numbers) = (guard.read(), numbers.read());
        let mut held: SmallVec<[_; 4]> = step.outs.iter().map(|&out| machine.numbers_mut(out)).collect();
        let mut outs: SmallVec<[_; 4]> = held.iter_mut().map(|out| out.write()).collect();
        for lane in (0..machine.lanes).filter(|&lane| guard.holds(lane)) {
            let (sampler, throw) = by.table(numbers.at(lane));
            let entry = sampler.pick(self.bits[lane / CHUNK].of(lane % CHUNK));
            if entry == 0 {
                sampler.read(entry, throw, &mut self.rng, &mut self.row)?;
            }
            for (reading, (out, values)) in outs.iter_mut().zip(&sampler.values).enumerate() {
                out[lane] = fit(if entry == 0 { self.row[reading] } else { values[usize::from(entry)] })?;
            }
        }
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
        let chunks = if step.outs.is_empty() { 0 } else { machine.padded() / CHUNK };
        let (bits, escapes) = (&self.bits[..chunks], &mut self.escapes[..chunks]);
        for (reading, &out) in step.outs.iter().enumerate() {
            machine.vector.draw(sampler, reading, bits, machine.numbers_mut(out).write(), escapes);
        }
        if escapes.iter().fold(0, |any, mask| any | mask) == 0 {
            return Ok(());
        }
        let guard = machine.numbers(step.ins[0]);
        for lane in set_lanes(escapes).filter(|&lane| lane < machine.lanes && guard.read().holds(lane)) {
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
            let count = if guard.read().holds(lane) { count.read().at(lane) } else { 0 };
            hands.push_with(|hand| pool::deal(count, decks.at(lane), &mut self.rng, hand));
        }
    }
}

/// The lanes whose bits are set.
fn set_lanes(masks: &[u32]) -> impl Iterator<Item = usize> {
    let set = masks.iter().enumerate().filter(|&(_, &mask)| mask != 0);
    set.flat_map(|(chunk, &mask)| {
        let rest =
            std::iter::successors(Some(mask), |mask| Some(mask & (mask - 1)).filter(|&rest| rest != 0));
        rest.map(move |mask| chunk * CHUNK + mask.trailing_zeros() as usize)
    })
}
