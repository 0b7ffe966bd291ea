//! Rolls and deals: drawn from a table for the whole batch where possible, and else a trial at a time.

use std::sync::Arc;

use itertools::Itertools;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Shared;
use super::lookup::{ByNumber, Lookup, StepTables};
use super::tables::RollTable;
use crate::dice::{Roll, RollSpec, Sampler, Words, pool};
use crate::engine::machine::{Machine, Stop, fit};
use crate::engine::plan::Step;
use crate::engine::vector::{Bits, CHUNK, Generator, Lane, Operand};

#[derive(Clone)]
pub struct Roller<'s> {
    shared: &'s Shared<'s>,
    generator: Generator,
    /// For all that is not drawn by the batch.
    rng: Xoshiro256PlusPlus,
    bits: Vec<Bits>,
    escapes: Vec<u32>,
    entries: Vec<u16>,
    /// For each step.
    used: Vec<StepTables>,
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
            bits: vec![Bits::default(); shared.batch.div_ceil(CHUNK)],
            escapes: vec![0; shared.batch.div_ceil(CHUNK)],
            entries: Vec::new(),
            used: shared.plan.steps.iter().map(|step| StepTables::new(&shared.plan, step)).collect(),
            faces: Vec::new(),
            scratch: Vec::new(),
            row: Vec::new(),
        }
    }

    /// Forgets earlier blocks, so that a block's dice do not depend on which thread plays it.
    pub fn start_block(&mut self, block: u64) {
        self.rng = self.shared.stream.block(block);
        self.generator = Generator::new(&mut self.rng);
        self.used.iter_mut().for_each(StepTables::clear);
    }

    pub fn roll<T: Lane>(
        &mut self,
        machine: &Machine<T>,
        index: usize,
        spec: &Arc<RollSpec>,
        step: &Step,
    ) -> Result<(), Stop> {
        if !machine.any(step.ins[0]) {
            machine.skip(&step.outs, 0, machine.lanes);
            return Ok(());
        }
        machine.vector.fill(&mut self.generator, &mut self.bits[..machine.padded() / CHUNK]);

        let mut used = std::mem::take(&mut self.used[index]);
        let tables = &mut Lookup { used: &mut used, shared: self.shared, machine, spec, step };
        if let Some(table) = tables.fixed() {
            self.roll_alike(machine, step, table)?;
        } else if machine.are_same(&step.ins[1..]) {
            self.roll_alike(machine, step, tables.of(0)?)?;
        } else if let Some(by_number) = tables.by_number()? {
            match by_number.only() {
                Some(table) => self.roll_alike(machine, step, table)?,
                None => self.draw_by_number(machine, step, &by_number)?,
            }
        } else {
            let guard = machine.numbers(step.ins[0]);
            for lane in 0..machine.lanes {
                match guard.read().holds(lane) {
                    true => self.roll_one(machine, step, tables.of(lane)?, lane)?,
                    false => machine.skip(&step.outs, lane, 1),
                }
            }
        }
        self.used[index] = used;
        Ok(())
    }

    /// Every trial rolls the same dice.
    fn roll_alike<T: Lane>(
        &mut self,
        machine: &Machine<T>,
        step: &Step,
        table: &RollTable,
    ) -> Result<(), Stop> {
        if let Some(sampler) = &table.sampler {
            return self.draw(machine, step, sampler, &table.roll);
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
        let samplers = by.samplers();
        if T::IS_SHORT && !samplers.iter().all(|sampler| sampler.is_short) {
            return Err(Stop::TooShort);
        }
        let (guard, numbers) = (machine.numbers(step.ins[0]), machine.numbers(by.register));
        let (guard, Operand::Lanes(numbers)) = (guard.read(), numbers.read()) else {
            unreachable!("they differ")
        };
        let numbers = &numbers[..machine.lanes];
        self.entries.resize(numbers.len(), 0);
        for ((entries, numbers), bits) in
            self.entries.chunks_mut(CHUNK).zip(numbers.chunks(CHUNK)).zip(&self.bits)
        {
            for ((entry, &number), bits) in entries.iter_mut().zip(numbers).zip(bits.each()) {
                *entry = samplers[by.index(number)].pick(bits);
            }
        }
        for (query, &out) in step.outs.iter().enumerate() {
            let values: Vec<&[i32]> = samplers.iter().map(|sampler| &sampler.values[query][..]).collect();
            for ((out, &number), &entry) in
                machine.numbers_mut(out).write().iter_mut().zip(numbers).zip(&self.entries)
            {
                *out = T::wrap(values[by.index(number)][usize::from(entry)]);
            }
        }
        for lane in self.entries.iter().positions(|&entry| entry == 0).filter(|&lane| guard.holds(lane)) {
            let index = by.index(numbers[lane]);
            samplers[index].read(0, by.roll(index), &mut self.rng, &mut self.row)?;
            machine.read_row(&step.outs, &mut Words(&self.row), lane, 1)?;
        }
        Ok(())
    }

    /// Draws for every trial from one table.
    fn draw<T: Lane>(
        &mut self,
        machine: &Machine<T>,
        step: &Step,
        sampler: &Sampler,
        roll: &Roll,
    ) -> Result<(), Stop> {
        if T::IS_SHORT && !sampler.is_short {
            return Err(Stop::TooShort);
        }
        let chunks = if step.outs.is_empty() { 0 } else { machine.padded() / CHUNK };
        let (bits, escapes) = (&self.bits[..chunks], &mut self.escapes[..chunks]);
        for (query, &out) in step.outs.iter().enumerate() {
            machine.vector.draw(sampler, query, bits, machine.numbers_mut(out).write(), escapes);
        }
        let (guard, mut chunk) = (machine.numbers(step.ins[0]), 0);
        while let Some(lane) = take_first(escapes, &mut chunk) {
            if lane >= machine.lanes || !guard.read().holds(lane) {
                continue;
            }
            sampler.read(0, roll, &mut self.rng, &mut self.row)?;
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
        table: &RollTable,
        lane: usize,
    ) -> Result<(), Stop> {
        let roll = &table.roll;
        if let Some(sampler) = &table.sampler {
            let entry = sampler.pick(self.bits[lane / CHUNK].of(lane % CHUNK));
            sampler.read(entry, roll, &mut self.rng, &mut self.row)?;
        } else {
            roll.roll_dice(&mut self.rng, &mut self.faces)?;
            roll.read(&self.faces, &mut self.scratch, &mut self.row)?;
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

/// Clears the first bit that is set from a chunk on, and gives its lane. Few are, so it looks at many at once.
#[inline]
fn take_first(masks: &mut [u32], chunk: &mut usize) -> Option<usize> {
    while masks[*chunk..].first_chunk() == Some(&[0; 8]) {
        *chunk += 8;
    }
    while *masks.get(*chunk)? == 0 {
        *chunk += 1;
    }
    let bit = masks[*chunk].trailing_zeros();
    masks[*chunk] ^= 1 << bit;
    Some(*chunk * CHUNK + bit as usize)
}
