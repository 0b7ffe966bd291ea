//! Runs a plan's steps over a batch of trials, a column at a time. Rolls, loops and tallies are left to
//! the engine that drives it.

mod column;
mod passes;
mod pools;

use std::cell::{Ref, RefCell, RefMut};

pub use column::{Numbers, Pools};
pub use passes::Passes;

use super::Fault;
use super::plan::{Id, Op, Plan, Register, Step};
use super::vector::{CHUNK, Lane, Operand, Vector};
use crate::dice::{Arith, Words};

/// Why a step could not be finished.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    Fault(Fault),
    /// A number outgrew 16 bits.
    TooShort,
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

/// A number in a lane, if it fits.
#[inline]
pub fn fit<T: Lane>(number: impl Into<i64>) -> Result<T, Stop> {
    T::try_from(number.into())
        .map_err(|_| if T::IS_SHORT { Stop::TooShort } else { Stop::Fault(Fault::Overflow) })
}

#[derive(Clone)]
pub struct Machine<'p, T> {
    pub vector: Vector,
    /// How many trials are being worked.
    pub lanes: usize,
    registers: &'p [Register],
    numbers: Vec<RefCell<Numbers<T>>>,
    pools: Vec<RefCell<Pools>>,
}

impl<'p, T: Lane> Machine<'p, T> {
    /// `None` if a constant does not fit a lane.
    pub fn new(plan: &'p Plan, batch: usize, vector: Vector) -> Option<Self> {
        let numbers = plan.registers.iter().map(|register| match register {
            Register::Number => Some(Numbers::new(batch)),
            Register::Constant(number) => fit(*number).ok().map(Numbers::constant),
            _ => Some(Numbers::default()),
        });
        let pools = plan.registers.iter().map(|register| match register {
            Register::ConstantPool(faces) => Pools::constant(faces),
            _ => Pools::default(),
        });
        Some(Self {
            vector,
            lanes: 0,
            registers: &plan.registers,
            numbers: numbers.map(|numbers| numbers.map(RefCell::new)).collect::<Option<_>>()?,
            pools: pools.map(RefCell::new).collect(),
        })
    }

    #[inline(always)]
    pub fn numbers(&self, register: Id) -> Ref<'_, Numbers<T>> {
        self.numbers[register].borrow()
    }

    #[inline(always)]
    pub fn numbers_mut(&self, register: Id) -> RefMut<'_, Numbers<T>> {
        self.numbers[register].borrow_mut()
    }

    pub fn pools(&self, register: Id) -> Ref<'_, Pools> {
        self.pools[register].borrow()
    }

    pub fn pools_mut(&self, register: Id) -> RefMut<'_, Pools> {
        self.pools[register].borrow_mut()
    }

    #[inline(always)]
    pub fn is_pool(&self, register: Id) -> bool {
        self.registers[register].is_pool()
    }

    /// Whether every trial holds the same in these registers.
    pub fn are_same(&self, registers: &[Id]) -> bool {
        registers.iter().all(|&id| {
            if self.is_pool(id) { self.pools(id).is_same() } else { self.numbers(id).same.is_some() }
        })
    }

    /// The trials being worked, rounded up to whole chunks.
    #[inline(always)]
    pub fn padded(&self) -> usize {
        self.lanes.next_multiple_of(CHUNK)
    }

    /// Appends what one trial holds in some registers to a row.
    #[inline]
    pub fn write_row(&self, registers: &[Id], lane: usize, row: &mut Vec<i32>) {
        for &register in registers {
            match self.is_pool(register) {
                true => Words::write_pool(self.pools(register).at(lane), row),
                false => row.push(self.numbers(register).read().at(lane)),
            }
        }
    }

    /// Gives the next `trials` trials, from `lane` on, what a row holds for some registers.
    #[inline]
    pub fn read_row(
        &self,
        registers: &[Id],
        row: &mut Words,
        lane: usize,
        trials: usize,
    ) -> Result<(), Stop> {
        for &register in registers {
            if self.is_pool(register) {
                let mut pools = self.pools_mut(register);
                if lane == 0 {
                    pools.clear();
                }
                pools.push(row.pool(), trials);
            } else {
                self.numbers_mut(register).write()[lane..lane + trials].fill(fit(row.number())?);
            }
        }
        Ok(())
    }

    /// Gives the next trials, which do not reach a step, something for each of its outputs.
    pub fn skip(&self, outs: &[Id], lane: usize, trials: usize) {
        for out in outs.chunks(1) {
            // Zero is both a number and an empty pool.
            self.read_row(out, &mut Words(&[0]), lane, trials).expect("zero fits any lane");
        }
    }

    /// Whether a truth holds in any trial.
    pub fn any(&self, truth: Id) -> bool {
        match self.numbers(truth).read() {
            Operand::Same(truth) => truth != T::default(),
            // Mostly one of the first does.
            Operand::Lanes(truths) => {
                truths[..self.lanes].chunks(8 * CHUNK).any(|truths| self.vector.min_max(truths).1 > 0)
            }
        }
    }

    /// Works a step that does not fork or tally.
    #[inline]
    pub fn work(&self, step: &Step) -> Result<(), Stop> {
        match &step.op {
            Op::Arith(op) => self.arith(*op, &step.ins, step.outs[0])?,
            Op::Select if self.is_pool(step.outs[0]) => self.select_pools(&step.ins, step.outs[0]),
            Op::Select => self.select(&step.ins, step.outs[0]),
            Op::LookUp { first, entries } => self.look_up(*first, entries, step)?,
            Op::Fail(fault) if self.any(step.ins[0]) => return Err(Stop::Fault(*fault)),
            Op::Fail(_) => {}
            Op::Pool(op) => self.make_pools(*op, step),
            Op::Read { query, .. } => self.read_pools(query, step)?,
            Op::Follow(table) => self.follow(table, step)?,
            Op::Tally(_) | Op::Roll(_) | Op::Deal | Op::Loop(_) | Op::Choose(_) | Op::Gain => {
                unreachable!("the engine takes these steps")
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn arith(&self, op: Arith, ins: &[Id], out: Id) -> Result<(), Stop> {
        let (a, b, mut out) = (self.numbers(ins[1]), self.numbers(ins[2]), self.numbers_mut(out));
        let (a, b) = (a.read(), b.read());
        if let (Operand::Same(_), Operand::Same(_)) = (a, b) {
            out.same = Some(Self::fit_or_saturate(op.apply(a.at(0), b.at(0)), || self.any(ins[0]))?);
            return Ok(());
        }
        let out = &mut out.write()[..self.padded()];
        if self.vector.arith(op, a, b, out) { self.recheck(op, ins, out) } else { Ok(()) }
    }

    /// Works a step again a trial at a time, since an overflow may be only in the padding.
    #[cold]
    fn recheck(&self, op: Arith, ins: &[Id], out: &mut [T]) -> Result<(), Stop> {
        let [checked, a, b] = [ins[0], ins[1], ins[2]].map(|id| self.numbers(id));
        for (lane, out) in out[..self.lanes].iter_mut().enumerate() {
            let result = op.apply(a.read().at(lane), b.read().at(lane));
            *out = Self::fit_or_saturate(result, || checked.read().holds(lane))?;
        }
        Ok(())
    }

    /// Overflow is a fault only in a trial that reaches the step. Elsewhere the result saturates, and so
    /// keeps to its bounds. 16-bit lanes skip the guards, and give up on any overflow.
    #[inline]
    fn fit_or_saturate(result: i64, is_reached: impl FnOnce() -> bool) -> Result<T, Stop> {
        match fit(result) {
            Err(_) if !T::IS_SHORT && !is_reached() => fit(result.clamp(i32::MIN.into(), i32::MAX.into())),
            fitted => fitted,
        }
    }

    fn look_up(&self, first: i32, entries: &[i32], step: &Step) -> Result<(), Stop> {
        entries.iter().try_for_each(|&entry| fit::<T>(entry).map(drop))?;
        let mut out = self.numbers_mut(step.outs[0]);
        match self.numbers(step.ins[0]).read() {
            Operand::Same(index) => {
                out.same =
                    Some(T::wrap(*entries.get(index.into().abs_diff(first) as usize).unwrap_or(&entries[0])))
            }
            Operand::Lanes(indices) => {
                self.vector.look_up(first, entries, &indices[..self.padded()], out.write())
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn select(&self, ins: &[Id], out: Id) {
        let (when, a, b) = (self.numbers(ins[0]), self.numbers(ins[1]), self.numbers(ins[2]));
        let (a, b, mut out) = (a.read(), b.read(), self.numbers_mut(out));
        match (when.read(), a, b) {
            (Operand::Same(when), ..) => out.copy(if when == T::default() { b } else { a }, self.padded()),
            (_, Operand::Same(a), Operand::Same(b)) if a == b => out.same = Some(a),
            (Operand::Lanes(when), ..) => self.vector.select(when, a, b, &mut out.write()[..self.padded()]),
        }
    }
}
