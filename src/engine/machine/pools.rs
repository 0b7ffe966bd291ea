//! Steps on pools, which are worked a trial at a time.

use smallvec::SmallVec;

use super::{Machine, Stop, fit};
use crate::dice::{Query, Words, pool};
use crate::engine::Fault;
use crate::engine::plan::{Id, PoolOp, Step};
use crate::engine::policy::Table;
use crate::engine::vector::Lane;

impl<T: Lane> Machine<'_, T> {
    /// For each trial, whether it reaches a step. If all have the same operands, the first stands for all.
    fn reaching(&self, step: &Step) -> impl ExactSizeIterator<Item = (usize, bool)> {
        let guard = self.numbers(step.ins[0]);
        let once = self.are_same(&step.ins[1..]).then(|| self.any(step.ins[0]));
        let lanes = if once.is_some() { 1 } else { self.lanes };
        (0..lanes).map(move |lane| (lane, once.unwrap_or_else(|| guard.read().holds(lane))))
    }

    pub(super) fn make_pools(&self, op: PoolOp, step: &Step) {
        let (a, b) = (step.ins[1], step.ins[step.ins.len() - 1]);
        let (numbers, pools) = ([a, b].map(|id| self.numbers(id)), [a, b].map(|id| self.pools(id)));
        let number = |operand: usize, lane| numbers[operand].read().at(lane);
        let mut out = self.pools_mut(step.outs[0]);
        out.clear();
        for (lane, reaches) in self.reaching(step) {
            out.push_with(|faces| match op {
                _ if !reaches => {}
                PoolOp::One => faces.push(number(0, lane)),
                PoolOp::Range => faces.extend((number(0, lane)..=number(1, lane)).rev()),
                PoolOp::Join => pool::join(pools[0].at(lane), pools[1].at(lane), faces),
                PoolOp::Without => pool::without(pools[0].at(lane), pools[1].at(lane), faces),
            });
        }
    }

    /// Looks up each trial's situation, and takes the option that is best there.
    pub(super) fn follow(&self, table: &Table, step: &Step) -> Result<(), Stop> {
        let (guard, pools, mut situation) = (self.numbers(step.ins[0]), self.pools(step.ins[1]), Vec::new());
        for lane in 0..self.lanes {
            let mut option = Words(&[0]);
            if guard.read().holds(lane) {
                situation.clear();
                self.write_row(&step.ins[2..], lane, &mut situation);
                option = table.option(&situation, pools.at(lane)).ok_or(Fault::Unforeseen)?;
            }
            self.read_row(&step.outs, &mut option, lane, 1)?;
        }
        Ok(())
    }

    pub(super) fn select_pools(&self, ins: &[Id], out: Id) {
        let (when, a, b) = (self.numbers(ins[0]), self.pools(ins[1]), self.pools(ins[2]));
        let mut out = self.pools_mut(out);
        out.clear();
        for lane in 0..if self.are_same(ins) { 1 } else { self.lanes } {
            out.push(if when.read().holds(lane) { a.at(lane) } else { b.at(lane) }, 1);
        }
    }

    pub(super) fn read_pools(&self, query: &Query, step: &Step) -> Result<(), Stop> {
        let source = self.pools(step.ins[1]);
        let columns: SmallVec<[_; 4]> = step.ins[2..].iter().map(|&id| self.numbers(id)).collect();
        let (mut numbers, mut pools) = (self.numbers_mut(step.outs[0]), self.pools_mut(step.outs[0]));
        let columns: SmallVec<[_; 4]> = columns.iter().map(|column| column.read()).collect();
        let (mut scratch, mut arguments) = (Vec::new(), vec![0; columns.len()]);
        pools.clear();
        let lanes = self.reaching(step);
        let once = lanes.len() == 1;
        for (lane, reaches) in lanes {
            arguments.iter_mut().zip(&columns).for_each(|(argument, column)| *argument = column.at(lane));
            match query.total {
                None => pools.push(
                    if reaches { query.reshape(source.at(lane), &arguments, &mut scratch) } else { &[] },
                    1,
                ),
                Some(_) => {
                    let total = fit(if reaches {
                        query.total_of(source.at(lane), &arguments, &mut scratch)
                    } else {
                        0
                    })?;
                    if once { numbers.same = Some(total) } else { numbers.write()[lane] = total }
                }
            }
        }
        Ok(())
    }
}
