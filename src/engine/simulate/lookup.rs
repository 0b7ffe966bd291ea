//! Finds the table for each trial's dice.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Shared;
use super::tables::RollTable;
use crate::dice::{Roll, RollSpec, Sampler};
use crate::engine::Fault;
use crate::engine::machine::Machine;
use crate::engine::plan::{Id, Plan, Step};
use crate::engine::vector::{Lane, Operand};

/// What one block may spend on the tables of a roll whose dice differ from trial to trial.
const BLOCK_STEPS: u64 = 10_000_000;
const BLOCK_TABLES: usize = 512;

/// The tables that one step has used in this block.
#[derive(Clone, Default)]
pub struct StepTables {
    indices: FxHashMap<Vec<i32>, usize>,
    /// Past the limit, the last entry is reused.
    tables: Vec<Arc<RollTable>>,
    steps: u64,
    arguments: Vec<i32>,
    /// Its arguments are all constants, so it only ever uses one.
    is_fixed: bool,
}

impl StepTables {
    pub fn new(plan: &Plan, step: &Step) -> Self {
        let is_fixed = step.ins.iter().skip(1).all(|&id| plan.registers[id].is_constant());
        Self { is_fixed, ..Self::default() }
    }

    pub fn clear(&mut self) {
        self.indices.clear();
        self.tables.clear();
        self.steps = 0;
    }
}

pub struct Lookup<'a, T> {
    pub used: &'a mut StepTables,
    pub shared: &'a Shared<'a>,
    pub machine: &'a Machine<'a, T>,
    pub spec: &'a Arc<RollSpec>,
    pub step: &'a Step<'a>,
}

/// The tables of a roll that differs only in one small number, which is mostly how many dice.
pub struct ByNumber {
    pub register: Id,
    lowest: i32,
    tables: Vec<Option<Arc<RollTable>>>,
}

impl ByNumber {
    /// The table of every trial, if their numbers turn out to be the same.
    pub fn only(&self) -> Option<&RollTable> {
        if let [only] = &self.tables[..] { only.as_deref() } else { None }
    }

    #[inline(always)]
    pub fn index(&self, number: impl Into<i32>) -> usize {
        (number.into() - self.lowest) as usize
    }

    /// One for each index. Where no trial rolls, any will do.
    pub fn samplers(&self) -> Vec<&Sampler> {
        let own = || self.tables.iter().map(|table| table.as_ref()?.sampler.as_ref());
        let any = own().flatten().next().expect("some trial rolls");
        own().map(|sampler| sampler.unwrap_or(any)).collect()
    }

    pub fn roll(&self, index: usize) -> &Roll {
        &self.tables[index].as_ref().expect("each trial that rolls has a table").roll
    }
}

impl<T: Lane> Lookup<'_, T> {
    #[inline]
    pub fn of(&mut self, lane: usize) -> Result<&Arc<RollTable>, Fault> {
        let used = &mut *self.used;
        used.arguments.clear();
        self.machine.write_row(&self.step.ins[1..], lane, &mut used.arguments);
        if let Some(&index) = used.indices.get(&used.arguments) {
            return Ok(&used.tables[index]);
        }
        let index = used.indices.len();
        let table = match self.shared.tables {
            Some(tables) if index < BLOCK_TABLES && used.steps < BLOCK_STEPS => {
                tables.get(self.spec, &used.arguments)?
            }
            _ => Arc::new(RollTable::die_by_die(self.spec, &used.arguments)?),
        };
        used.steps += table.steps;
        used.tables.truncate(index);
        used.tables.push(table);
        if index < BLOCK_TABLES {
            used.indices.insert(used.arguments.clone(), index);
        }
        Ok(&used.tables[index])
    }

    /// The table of a roll whose dice never differ, once it has been found.
    #[inline]
    pub fn fixed(&self) -> Option<&Arc<RollTable>> {
        self.used.tables.first().filter(|_| self.used.is_fixed)
    }

    /// `None` if the dice differ in other ways, or some have no table.
    pub fn by_number(&mut self) -> Result<Option<ByNumber>, Fault> {
        let (machine, ins) = (self.machine, &self.step.ins);
        let varying = ins[1..].iter().copied().filter(|&id| !machine.are_same(&[id]));
        let Some(register) = varying.dedup().exactly_one().ok().filter(|&id| !machine.is_pool(id)) else {
            return Ok(None);
        };
        let (guard, numbers) = (machine.numbers(ins[0]), machine.numbers(register));
        let (guard, Operand::Lanes(numbers)) = (guard.read(), numbers.read()) else { return Ok(None) };
        let numbers = &numbers[..machine.lanes];
        let (lowest, highest) = machine.vector.min_max(numbers);
        let width = highest.abs_diff(lowest) as usize;
        if width >= BLOCK_TABLES {
            return Ok(None);
        }
        let mut tables = vec![None; width + 1];
        for (lane, &number) in numbers.iter().enumerate() {
            let table = &mut tables[(number.into() - lowest) as usize];
            if table.is_none()
                && guard.holds(lane)
                && table.insert(Arc::clone(self.of(lane)?)).sampler.is_none()
            {
                return Ok(None);
            }
        }
        Ok(Some(ByNumber { register, lowest, tables }))
    }
}
