//! Register allocation by linear scan. Registers are reused, so that a batch stays in the nearest cache.

use super::build::Value;
use super::step::{Id, Op, Step};
use crate::error::Result;
use crate::fault::too_long;

/// Registers looked at while listing what is alive, past which a rule is too long.
const LISTED: usize = 20_000_000;
const NONE: usize = usize::MAX;

#[derive(Clone, Debug)]
pub enum Register {
    Number,
    Pool,
    Constant(i32),
    ConstantPool(Vec<i32>),
}

impl Register {
    pub fn is_constant(&self) -> bool {
        matches!(self, Self::Constant(_) | Self::ConstantPool(_))
    }

    #[inline]
    pub fn is_pool(&self) -> bool {
        matches!(self, Self::Pool | Self::ConstantPool(_))
    }
}

/// Liveness at a roll or a loop: the registers, constants aside, that hold a value from before it.
#[derive(Clone, Debug, Default)]
pub struct Live {
    /// Those that it reads for the last time.
    pub inside: Vec<Id>,
    /// Those that are read after it.
    pub after: Vec<Id>,
}

impl Live {
    pub fn all(&self) -> impl Iterator<Item = Id> {
        self.inside.iter().chain(&self.after).copied()
    }
}

pub fn allocate(steps: &mut [Step], values: &[Value], exact: bool) -> Result<(Vec<Register>, Vec<Live>)> {
    pair_edges(steps);
    let live_ranges = live_ranges(steps, values.len());
    let mut file = RegisterFile { of: vec![NONE; values.len()], ..RegisterFile::default() };
    let mut releases: Vec<(usize, Id)> = Vec::with_capacity(steps.len());
    for step in steps.iter().filter(|step| !matches!(step.op, Op::Loop(edge) if !edge.begins)) {
        releases.extend(step.outs.iter().map(|&id| (live_ranges[id].released, id)));
    }
    releases.sort_unstable();
    let mut releases = releases.into_iter().peekable();

    let (mut live, mut listed) = (vec![Live::default(); steps.len()], 0);
    for (index, step) in steps.iter_mut().enumerate() {
        let end = match step.op {
            Op::Loop(edge) => edge.begins.then_some(edge.end),
            _ => (step.forks() && exact).then_some(index),
        };
        if let Some(end) = end {
            listed += file.holders.len();
            if listed > LISTED {
                return Err(too_long(step.span));
            }
            live[index] = file.live(&live_ranges, index, end);
        }
        for id in step.ins.iter_mut().chain(&mut step.outs) {
            *id = file.register_of(*id, &values[*id]);
        }
        while let Some((_, id)) = releases.next_if(|&(released, _)| released == index) {
            file.release(id);
        }
    }
    Ok((file.registers, live))
}

fn pair_edges(steps: &mut [Step]) {
    let mut open = Vec::new();
    for end in 0..steps.len() {
        match steps[end].op {
            Op::Loop(edge) if edge.begins => open.push(end),
            Op::Loop(_) => {
                let begin = open.pop().expect("a loop begins before it ends");
                for index in [begin, end] {
                    if let Op::Loop(edge) = &mut steps[index].op {
                        (edge.begin, edge.end) = (begin, end);
                    }
                }
            }
            _ => {}
        }
    }
}

/// The indices of the steps at which a value is made, is last read, and gives up its register.
#[derive(Clone, Copy, Default)]
struct LiveRange {
    made: usize,
    last_read: usize,
    released: usize,
}

fn live_ranges(steps: &[Step], values: usize) -> Vec<LiveRange> {
    let mut live_ranges = vec![LiveRange::default(); values];
    let mut open: Vec<(usize, usize)> = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        for &id in &step.ins {
            let life = &mut live_ranges[id];
            // A value from outside a loop is read again in each pass.
            let outermost = open.get(open.partition_point(|&(begin, _)| begin <= life.made));
            life.last_read = life.last_read.max(outermost.map_or(index, |&(_, end)| end));
            life.released = life.released.max(life.last_read);
        }
        match step.op {
            Op::Loop(edge) if edge.begins => {
                open.push((index, edge.end));
                for (out, &id) in step.outs.iter().enumerate() {
                    let made = if out < edge.carried { index } else { edge.end };
                    live_ranges[id] = LiveRange { made, last_read: made, released: edge.end };
                }
            }
            Op::Loop(_) => drop(open.pop()),
            _ => (step.outs.iter()).for_each(|&id| {
                live_ranges[id] = LiveRange { made: index, last_read: index, released: index }
            }),
        }
    }
    live_ranges
}

#[derive(Default)]
struct RegisterFile {
    registers: Vec<Register>,
    /// The value in each register, unless it is free or a constant.
    holders: Vec<Option<Id>>,
    of: Vec<usize>,
    /// Free registers for numbers, and for pools.
    free: [Vec<usize>; 2],
}

impl RegisterFile {
    fn register_of(&mut self, id: Id, value: &Value) -> usize {
        if self.of[id] == NONE {
            let is_pool = value.pool.is_some();
            let reused = if value.constant { None } else { self.free[usize::from(is_pool)].pop() };
            self.of[id] = reused.unwrap_or_else(|| {
                self.holders.push(None);
                self.registers.push(match value.known_faces() {
                    Some(faces) => Register::ConstantPool(faces.to_vec()),
                    None if value.constant => Register::Constant(value.bounds.low as i32),
                    None if is_pool => Register::Pool,
                    None => Register::Number,
                });
                self.registers.len() - 1
            });
            self.holders[self.of[id]] = (!value.constant).then_some(id);
        }
        self.of[id]
    }

    fn release(&mut self, id: Id) {
        let register = self.of[id];
        self.holders[register] = None;
        self.free[usize::from(self.registers[register].is_pool())].push(register);
    }

    /// What is alive across the steps from `begin` to `end`.
    fn live(&self, live_ranges: &[LiveRange], begin: usize, end: usize) -> Live {
        let mut live = Live::default();
        for (register, holder) in self.holders.iter().enumerate() {
            match holder.map(|id| live_ranges[id]).filter(|life| life.made < begin) {
                Some(life) if life.last_read > end => live.after.push(register),
                Some(life) if life.last_read == end => live.inside.push(register),
                _ => {}
            }
        }
        live
    }
}
