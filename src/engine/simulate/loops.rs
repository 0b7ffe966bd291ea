//! Keeps the trials that are still in a loop at the front of every column, so that each pass
//! works only on those. Trials that leave are put behind them, and stay there.

use std::ops::Range;

use crate::engine::machine::{Machine, Numbers, Pools};
use crate::engine::plan::{Id, Live, Step, Turn};
use crate::engine::vector::{Aligned, CHUNK, Lane, Operand};

#[derive(Clone)]
pub struct Loops<T> {
    batch: usize,
    /// For each open loop, how many trials were being worked before it.
    outer: Vec<usize>,
    /// A bit for each trial that stays, and for each that leaves.
    stay: Vec<u32>,
    leave: Vec<u32>,
    scratch: Aligned<T>,
    /// Carried values wait here until all are ready, since one may be read from another's register.
    spares: Vec<(Numbers<T>, Pools)>,
}

impl<T: Lane> Loops<T> {
    pub fn new(batch: usize) -> Self {
        let masks = Vec::with_capacity(batch / CHUNK);
        Self {
            batch,
            outer: Vec::new(),
            stay: masks.clone(),
            leave: masks,
            scratch: Aligned::new(batch + CHUNK),
            spares: Vec::new(),
        }
    }

    pub fn follow_one(&mut self) {
        self.outer.fill(1);
    }

    /// Counts the trials in which a truth holds. If that is some but not all, it notes which.
    pub fn split(&mut self, machine: &Machine<T>, stays: Operand<T>) -> usize {
        let Operand::Lanes(stays) = stays else {
            return if stays.holds(0) { machine.lanes } else { 0 };
        };
        let chunks = machine.padded() / CHUNK;
        self.stay.resize(chunks, 0);
        machine.vector.masks(stays, &mut self.stay);
        self.leave.clear();
        self.leave.extend(self.stay.iter().map(|mask| !mask));
        let real = u32::MAX >> (machine.padded() - machine.lanes);
        self.stay[chunks - 1] &= real;
        self.leave[chunks - 1] &= real;
        machine.vector.run(
            #[inline(always)]
            || self.stay.iter().map(|mask| mask.count_ones()).sum::<u32>() as usize,
        )
    }

    /// After a split, the values of the trials that stay, and then anything.
    pub fn staying(&mut self, machine: &Machine<T>, values: &[T]) -> &[T] {
        machine
            .vector
            .compress(values, &self.stay, &mut self.scratch);
        &self.scratch
    }

    /// Takes either end of a loop, and gives how many trials go round.
    pub fn turn(
        &mut self,
        machine: &mut Machine<T>,
        turn: &Turn,
        step: &Step,
        live: &Live,
    ) -> usize {
        if turn.begins {
            self.outer.push(machine.lanes);
        }
        let staying = self.split(machine, machine.numbers(step.ins[0]).read());
        let leaving = staying..machine.lanes;
        let (sources, (carried, results)) = (&step.ins[1..], step.outs.split_at(turn.carried));
        if !leaving.is_empty() {
            for (&from, &to) in sources[carried.len()..].iter().zip(results) {
                self.leave_behind(machine, from, to, leaving.clone());
            }
        }
        if staying == 0 {
            machine.lanes = self.outer.pop().expect("a loop is open");
            return 0;
        }

        if self.spares.len() < carried.len() {
            self.spares.resize_with(carried.len(), || {
                (Numbers::new(self.batch), Pools::default())
            });
        }
        for (spare, &from) in sources[..carried.len()].iter().enumerate() {
            self.carry(machine, from, spare, staying);
        }
        for (spare, &to) in self.spares.iter_mut().zip(carried) {
            match machine.is_pool(to) {
                true => std::mem::swap(&mut spare.1, &mut machine.pools_mut(to)),
                false => std::mem::swap(&mut spare.0, &mut machine.numbers_mut(to)),
            }
        }
        if !leaving.is_empty() {
            live.inside
                .iter()
                .for_each(|&register| self.reorder(machine, register, staying, staying));
            live.after
                .iter()
                .for_each(|&register| self.reorder(machine, register, staying, leaving.end));
        }
        machine.lanes = staying;
        staying
    }

    fn carry(&mut self, machine: &Machine<T>, from: Id, spare: usize, staying: usize) {
        let (numbers, pools) = &mut self.spares[spare];
        let all_stay = staying == machine.lanes;
        if !machine.is_pool(from) {
            return match machine.numbers(from).read() {
                Operand::Lanes(from) if !all_stay => {
                    machine.vector.compress(from, &self.stay, numbers.write())
                }
                from => numbers.copy(from, machine.padded()),
            };
        }
        let from = machine.pools(from);
        if all_stay || from.is_same() {
            return pools.clone_from(&from);
        }
        pools.clear();
        set_lanes(&self.stay).for_each(|lane| pools.push(from.at(lane), 1));
    }

    /// Puts what the leaving trials hold in one register at their new places in another.
    fn leave_behind(&mut self, machine: &Machine<T>, from: Id, to: Id, places: Range<usize>) {
        let left_before = places.end..self.outer[self.outer.len() - 1];
        if machine.is_pool(to) {
            let (from, mut to) = (machine.pools(from), machine.pools_mut(to));
            if left_before.is_empty() {
                to.clear();
                to.push(&[], places.end);
            }
            return match places.start {
                0 => places.for_each(|lane| to.set(lane, from.at(lane))),
                _ => set_lanes(&self.leave)
                    .zip(places)
                    .for_each(|(lane, place)| to.set(place, from.at(lane))),
            };
        }
        let (from, mut to) = (machine.numbers(from), machine.numbers_mut(to));
        if from.same.is_some() && (left_before.is_empty() || from.same == to.same) {
            to.same = from.same;
            return;
        }
        if let Some(same) = to.same {
            to.write()[left_before].fill(same);
        }
        let to = &mut to.write()[places.clone()];
        match from.read() {
            Operand::Same(same) => to.fill(same),
            Operand::Lanes(from) if places.start == 0 => to.copy_from_slice(&from[places]),
            Operand::Lanes(from) => {
                machine
                    .vector
                    .compress(from, &self.leave, &mut self.scratch);
                to.copy_from_slice(&self.scratch[..places.len()]);
            }
        }
    }

    /// Brings the staying trials to the front, and the leaving ones behind them if `wanted` has room.
    fn reorder(&mut self, machine: &Machine<T>, register: Id, staying: usize, wanted: usize) {
        if machine.is_pool(register) {
            let order: Vec<_> = set_lanes(&self.stay)
                .chain(set_lanes(&self.leave))
                .collect();
            return machine.pools_mut(register).reorder(&order);
        }
        let mut numbers = machine.numbers_mut(register);
        if numbers.same.is_none() {
            let lanes = numbers.write();
            machine
                .vector
                .compress(lanes, &self.stay, &mut self.scratch);
            if wanted > staying {
                machine
                    .vector
                    .compress(lanes, &self.leave, &mut self.scratch[staying..]);
            }
            lanes[..wanted].copy_from_slice(&self.scratch[..wanted]);
        }
    }
}

/// The lanes whose bits are set.
pub fn set_lanes(masks: &[u32]) -> impl Iterator<Item = usize> {
    masks.iter().enumerate().flat_map(|(chunk, &mask)| {
        let rest = std::iter::successors(Some(mask), |mask| Some(mask & mask.wrapping_sub(1)));
        rest.take_while(|&mask| mask != 0)
            .map(move |mask| chunk * CHUNK + mask.trailing_zeros() as usize)
    })
}
