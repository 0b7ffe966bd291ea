//! Merges into a roll all that is read from it, so that its dice need not be rolled one by one.

use std::sync::Arc;

use smallvec::SmallVec;

use super::build::Value;
use super::hoist::{Reach, hoist};
use super::step::{Id, Op, Step};

/// Past this many readings, their joint odds are no smaller than the pool's.
const READINGS: usize = 32;

pub fn tabulate(steps: &mut Vec<Step>, values: &[Value]) {
    // A reading's arguments must be known when the dice are rolled.
    let varies = |step: &Step| {
        matches!(step.op, Op::Read { .. }) && step.ins[2..].iter().any(|&id| !values[id].constant)
    };
    if steps.iter().any(varies) {
        hoist(steps, values.len(), Reach::UpToLoops);
    }

    let mut made_at = vec![0; values.len()];
    let mut turns = Vec::new();
    let mut uses: Vec<(Id, usize)> = Vec::new();
    for (place, step) in steps.iter().enumerate() {
        let pools = step.ins.iter().filter(|&&id| values[id].pool.is_some());
        uses.extend(pools.map(|&id| (id, place)));
        turns.extend(matches!(step.op, Op::Turn(_)).then_some(place));
        let new = match step.op {
            Op::Turn(turn) if !turn.begins => &step.outs[turn.carried..],
            _ => &step.outs[..],
        };
        new.iter().for_each(|&id| made_at[id] = place + 1);
    }
    uses.sort_unstable();

    let mut same_as: Vec<Id> = (0..values.len()).collect();
    let mut merged = vec![false; steps.len()];
    for place in 0..steps.len() {
        let Op::Roll(_) = steps[place].op else {
            continue;
        };
        let (guard, pool) = (steps[place].ins[0], steps[place].outs[0]);
        let uses = &uses[uses.partition_point(|&(id, _)| id < pool)..];
        let uses = &uses[..uses.partition_point(|&(id, _)| id == pool)];
        let next_turn = turns.get(turns.partition_point(|&turn| turn < place)).unwrap_or(&usize::MAX);
        let mergeable = |&(_, user): &(Id, usize)| {
            let Step { op, ins, .. } = &steps[user];
            // An overflow is a fault only in the trials that ask for the sum.
            matches!(op, Op::Read { risky, .. } if !risky || ins[0] == guard && user < *next_turn)
                && ins[2..].iter().all(|&id| made_at[id] <= place)
        };
        if uses.len() <= READINGS && uses.iter().all(mergeable) {
            let (before, after) = steps.split_at_mut(place + 1);
            merge(&mut before[place], uses.iter().map(|&(_, user)| &after[user - place - 1]), &mut same_as);
            uses.iter().for_each(|&(_, user)| merged[user] = true);
        }
    }

    let mut merged = merged.into_iter();
    steps.retain_mut(|step| {
        step.ins.iter_mut().for_each(|id| *id = same_as[*id]);
        merged.next() == Some(false)
    });
}

fn merge<'a>(roll: &mut Step, reads: impl Iterator<Item = &'a Step<'a>>, same_as: &mut [Id]) {
    let Op::Roll(recipe) = &mut roll.op else { unreachable!("only rolls take in readings") };
    let readings = &mut Arc::make_mut(recipe).readings;
    readings.clear();
    roll.outs.clear();
    let mut arguments: SmallVec<[&[Id]; 4]> = SmallVec::new();
    for read in reads {
        let Op::Read { reading, .. } = &read.op else { unreachable!("only readings are merged") };
        let twin = (0..readings.len()).find(|&i| readings[i] == **reading && *arguments[i] == read.ins[2..]);
        if let Some(twin) = twin {
            same_as[read.outs[0]] = roll.outs[twin];
        } else {
            readings.push((**reading).clone());
            arguments.push(&read.ins[2..]);
            roll.ins.extend_from_slice(&read.ins[2..]);
            roll.outs.push(read.outs[0]);
        }
    }
}
