//! Which pools can be replaced. Those that are made from one another stand or fall together.

use itertools::Itertools;

use super::counts::{has_few_faces, reads_counts};
use super::decks::is_deck;
use super::rolls::{by_face, can_roll_apart, sum_fits};
use super::{COLUMNS, HasTable};
use crate::engine::plan::build::Value;
use crate::engine::plan::build::pools::face_bounds;
use crate::engine::plan::step::{Id, Op, PoolOp, Step};

/// Roughly the steps that may be added to one plan.
const STEPS: usize = 30_000;

/// For each value, whether it is such a pool, and whether it would be held as counts.
pub fn pools(steps: &[Step], values: &[Value], has_table: HasTable) -> (Vec<bool>, Vec<bool>) {
    let varies = |id: &Id| values[*id].pool.is_some() && !values[*id].constant;
    let mut is_counted = vec![false; values.len()];
    let mut decks: Vec<bool> = values.iter().map(is_deck).collect();
    // Each pool that must stay, and each pair that stand or fall together.
    let (mut staying, mut pairs, mut added) = (Vec::new(), Vec::new(), 0);
    for Step { op, ins, outs, .. } in steps {
        let pools = || ins.iter().chain(outs).copied().filter(varies);
        let is_small = |&id: &Id| !is_counted[id] && values[id].most_faces() as i64 <= COLUMNS;
        let are_small = ins.iter().chain(outs).all(is_small);
        let can = match op {
            Op::Loop(edge) => {
                let moves = ins[1..].iter().zip(outs).map(|(&from, &to)| [from, to]);
                for (pair @ [_, to], are_small) in
                    moves.map(|pair| (pair, pair.iter().all(is_small))).collect_vec()
                {
                    is_counted[to] |= edge.begins && !are_small && has_few_faces(values[to].bounds);
                    pairs.extend(pair.iter().all(varies).then_some(pair));
                    staying.extend(pair.into_iter().filter(|id| varies(id) && !are_small && !is_counted[to]));
                }
                continue;
            }
            _ if pools().next().is_none() => continue,
            Op::Roll(_) if ins.iter().any(varies) => false,
            Op::Roll(spec) if can_roll_apart(spec, values[ins[1]].bounds) => {
                let faces = face_bounds(spec, values[ins[2]].bounds);
                spec.queries.iter().all(|query| sum_fits(query, faces, COLUMNS))
            }
            Op::Roll(spec) => {
                outs.iter().for_each(|id| is_counted[*id] = varies(id));
                by_face(spec, ins, values, has_table).is_some()
            }
            Op::Read { query, .. } if are_small => sum_fits(query, values[ins[1]].bounds, COLUMNS),
            Op::Read { query, .. } => {
                let pool = &values[ins[1]];
                has_few_faces(pool.bounds)
                    && reads_counts(query)
                    && sum_fits(query, pool.bounds, pool.most_faces() as i64)
            }
            Op::Pool(PoolOp::Without) if decks[ins[1]] && is_small(&ins[2]) => {
                decks[outs[0]] = true;
                true
            }
            Op::Select | Op::Pool(PoolOp::One | PoolOp::Join | PoolOp::Without) => {
                is_counted[outs[0]] = !are_small;
                are_small || has_few_faces(values[outs[0]].bounds)
            }
            Op::Deal => are_small || (decks[ins[2]] || is_counted[ins[2]]) && is_small(&outs[0]),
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
    (is_replaced, is_counted)
}
