//! Which pools can be replaced. Those that are made from one another stand or fall together.

use super::COLUMNS;
use super::decks::is_deck;
use super::rolls::{can_roll_apart, sum_fits};
use crate::engine::plan::build::Value;
use crate::engine::plan::build::pools::face_bounds;
use crate::engine::plan::step::{Id, Op, PoolOp, Step};

/// Roughly the steps that may be added to one plan.
const STEPS: usize = 30_000;

/// For each value, whether it is such a pool.
pub fn pools(steps: &[Step], values: &[Value]) -> Vec<bool> {
    let varies = |id: &Id| values[*id].pool.is_some() && !values[*id].constant;
    let is_small = |&id: &Id| values[id].most_faces() as i64 <= COLUMNS;
    let mut decks: Vec<bool> = values.iter().map(is_deck).collect();
    // Each pool that must stay, and each pair that stand or fall together.
    let (mut staying, mut pairs, mut added) = (Vec::new(), Vec::new(), 0);
    for Step { op, ins, outs, .. } in steps {
        let pools = || ins.iter().chain(outs).copied().filter(varies);
        let are_small = ins.iter().chain(outs).all(is_small);
        let can = match op {
            Op::Loop(_) => {
                for pair in ins[1..].iter().zip(outs).map(|(&from, &to)| [from, to]) {
                    pairs.extend(pair.iter().all(varies).then_some(pair));
                    staying.extend(pair.into_iter().filter(|id| varies(id) && !pair.iter().all(is_small)));
                }
                continue;
            }
            _ if pools().next().is_none() => continue,
            Op::Roll(spec) => {
                let faces = face_bounds(spec, values[ins[2]].bounds);
                !ins.iter().any(varies)
                    && can_roll_apart(spec, values[ins[1]].bounds)
                    && spec.queries.iter().all(|query| sum_fits(query, faces, COLUMNS))
            }
            Op::Read { query, .. } => are_small && sum_fits(query, values[ins[1]].bounds, COLUMNS),
            Op::Select | Op::Pool(PoolOp::One | PoolOp::Join) => are_small,
            Op::Pool(PoolOp::Without) => {
                decks[outs[0]] = decks[ins[1]];
                is_small(&ins[2]) && (decks[ins[1]] || are_small)
            }
            Op::Deal => are_small || decks[ins[2]] && is_small(&outs[0]),
            _ => false,
        };
        let widest = pools().map(|id| values[id].most_faces()).max().unwrap_or(0).min(COLUMNS as usize);
        added += if can { 3 * widest * widest } else { 0 };
        if can && added <= STEPS {
            pairs.extend(pools().zip(pools().skip(1)).map(|(a, b)| [a, b]));
        } else {
            staying.extend(pools());
        }
    }

    let mut is_replaced: Vec<bool> = (0..values.len()).map(|id| varies(&id)).collect();
    let mut links: Vec<[Id; 2]> = pairs.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]).collect();
    links.sort_unstable();
    while let Some(id) = staying.pop() {
        if std::mem::take(&mut is_replaced[id]) {
            let from = &links[links.partition_point(|link| link[0] < id)..];
            staying.extend(from.iter().take_while(|link| link[0] == id).map(|link| link[1]));
        }
    }
    is_replaced
}
