//! Scalar replacement of pools, for the simulator. A step on pools is worked a trial at a time, while one on
//! numbers is a vector loop, so a pool is turned into numbers wherever all that touches it can be.

mod columns;
mod counts;
mod decks;
mod replaceable;
mod rolls;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use self::columns::Columns;
use self::counts::{Counts, each_face};
use self::decks::{Deck, is_deck};
use self::rolls::{by_face, can_roll_apart, lacks_table, parts};
use super::groups::Group;
use super::pools::face_bounds;
use super::{Bounds, Builder, Scope, Value};
use crate::dice::{Arith, Query, RollSpec};
use crate::engine::plan::step::{FALSE, Id, LoopEdge, Op, PoolOp, Step, TRUE};

/// Says whether a roll with these arguments is drawn quickly from a table.
pub type HasTable<'t> = &'t dyn Fn(&Arc<RollSpec>, &[i32]) -> bool;

/// The most columns that hold a pool: one for each of its faces, or for the count of each that it may have.
const COLUMNS: i64 = 32;

struct Replacer<'a, 't> {
    build: Builder<'a>,
    has_table: HasTable<'t>,
    /// For each value of the old steps: whether it is a pool to be replaced, whether by counts, and the number
    /// that stands for it.
    is_replaced: Vec<bool>,
    is_counted: Vec<bool>,
    same_as: Vec<Id>,
    columns: FxHashMap<Id, Columns>,
    counts: FxHashMap<Id, Counts>,
    decks: FxHashMap<Id, Deck>,
    loops: Vec<Scope>,
}

/// Whether there may be anything to replace.
pub fn has_slow_steps(steps: &[Step], values: &[Value], has_table: HasTable) -> bool {
    steps.iter().any(|step| match &step.op {
        _ if step.outs.iter().any(|&id| values[id].pool.is_some()) => true,
        Op::Roll(spec) => lacks_table(spec, &step.ins, values, has_table),
        op => matches!(op, Op::Read { .. }),
    })
}

pub fn replace_pools<'a>(steps: &mut Vec<Step<'a>>, values: &mut Vec<Value>, has_table: HasTable) {
    let Some(first) = steps.first() else { return };
    let ((is_replaced, is_counted), same_as) =
        (replaceable::pools(steps, values, has_table), (0..values.len()).collect());
    let (build, (columns, counts, decks, loops)) =
        (Builder::resume(std::mem::take(values), first.span), Default::default());
    let mut replacer =
        Replacer { build, has_table, is_replaced, is_counted, same_as, columns, counts, decks, loops };
    for mut step in steps.drain(..) {
        step.ins.iter_mut().for_each(|id| *id = replacer.same_as[*id]);
        replacer.build.span = step.span;
        if !replacer.replace(&mut step) {
            replacer.build.steps.push(step);
        }
    }
    (*steps, *values) = (replacer.build.steps, replacer.build.values);
}

impl Replacer<'_, '_> {
    /// Adds other steps in its place, unless it is to stay.
    fn replace(&mut self, step: &mut Step) -> bool {
        let is_replaced = |id: &Id| self.is_replaced.get(*id) == Some(&true);
        let (ins, outs) = (&step.ins, &step.outs);
        let columns = match &step.op {
            &Op::Loop(edge) => {
                self.cross_edge(step, edge);
                return false;
            }
            Op::Roll(spec) if outs.iter().any(|id| is_replaced(id) && self.is_counted[*id]) => {
                self.roll_as_counts(spec, step);
                return true;
            }
            Op::Roll(spec) => {
                let has_pools = outs.iter().any(is_replaced);
                return (has_pools || lacks_table(spec, ins, &self.build.values, self.has_table))
                    && self.roll(spec, step);
            }
            Op::Read { query, may_overflow: false }
                if query.total.is_some() && self.build.values[ins[1]].constant =>
            {
                let found = self.build.looked_up(ins[1], query, &ins[2..]);
                return self.stand_for(outs, found.map(|found| vec![found]));
            }
            _ if !ins.iter().chain(outs).any(is_replaced) => return false,
            _ if self.is_counted[outs[0]] => {
                let counts = self.counts_made_by(step);
                self.counts.insert(outs[0], counts);
                return true;
            }
            Op::Read { query, .. } if self.is_counted[ins[1]] || self.build.size(ins[1]).high > COLUMNS => {
                let counts = each_face(self.build.bounds(ins[1]), |face| self.count_of(face, ins[1]));
                self.same_as[outs[0]] = self.build.total_of_counts(counts, query, &ins[2..]);
                return true;
            }
            Op::Read { query, .. } => {
                let source = self.columns_of(ins[1]);
                self.read(source, query, &ins[2..], outs[0]);
                return true;
            }
            Op::Select => {
                let [a, b] = [ins[1], ins[2]].map(|id| self.columns_of(id));
                self.build.select_columns(ins[0], &a, &b)
            }
            Op::Pool(PoolOp::One) => Columns::loose(vec![Group { face: ins[1], count: TRUE }]),
            Op::Pool(PoolOp::Join) => {
                let [a, b] = [ins[1], ins[2]].map(|id| self.columns_of(id));
                let (joined, most) = (self.build.join_columns(a, &b), self.build.size(outs[0]).high as usize);
                self.build.within(joined, most)
            }
            Op::Pool(PoolOp::Without) => {
                let removed = self.columns_of(ins[2]);
                if let Some(deck) = self.deck_of(ins[1]) {
                    let removed = self.build.join_columns(deck.removed, &removed);
                    self.decks.insert(outs[0], Deck { removed, ..deck });
                }
                if self.build.size(outs[0]).high > COLUMNS {
                    return true;
                }
                let from = self.columns_of(ins[1]);
                self.build.columns_without(&from, &removed)
            }
            Op::Deal if self.is_counted[ins[2]] => {
                let most = self.build.size(ins[2]).high;
                self.build.deal_from_counts(ins[0], ins[1], &self.counts[&ins[2]], most)
            }
            Op::Deal => match self.deck_of(ins[2]) {
                Some(deck) => self.build.deal_from(ins[0], ins[1], &deck),
                None => {
                    let cards = self.columns_of(ins[2]);
                    self.build.deal_from_columns(ins[0], ins[1], &cards)
                }
            },
            _ => unreachable!("the pools of other steps are not replaced"),
        };
        self.hold(outs[0], columns);
        true
    }

    fn stand_for(&mut self, outs: &[Id], numbers: Option<Vec<Id>>) -> bool {
        outs.iter().zip(numbers.iter().flatten()).for_each(|(&out, &number)| self.same_as[out] = number);
        numbers.is_some()
    }

    fn roll(&mut self, spec: &Arc<RollSpec>, step: &Step) -> bool {
        if !can_roll_apart(spec, self.build.bounds(step.ins[1])) {
            let totals = self.build.many_dice(spec, step, self.has_table);
            return self.stand_for(&step.outs, totals);
        }
        let (of_dice, queries) = parts(spec, &step.ins);
        let pool = self.build.die_by_die(spec, of_dice);
        queries.zip(&step.outs).for_each(|((query, own), &out)| self.read(pool.clone(), query, own, out));
        true
    }

    fn roll_as_counts(&mut self, spec: &RollSpec, Step { ins, outs, .. }: &Step) {
        let (counting, lot) =
            by_face(spec, ins, &self.build.values, self.has_table).expect("its pools were found replaceable");
        let (of_dice, queries) = parts(spec, ins);
        let mut totals = self.build.in_lots(&counting, of_dice, lot).into_iter();
        let counts = each_face(face_bounds(spec, self.build.bounds(ins[2])), |_| {
            totals.next().expect("each face was counted")
        });
        if spec.explosion.is_some() && i64::from(lot) < self.build.bounds(ins[1]).high {
            // Each lot may keep to the limit though the whole does not.
            let faces =
                counts.values().fold(FALSE, |sum, &count| self.build.unchecked(Arith::Add, sum, count));
            let rolled = self.build.select(ins[0], faces, FALSE);
            self.build.limit_faces(rolled);
        }
        for ((query, own), &out) in queries.zip(outs) {
            if query.total.is_some() {
                self.same_as[out] = self.build.total_of_counts(counts.clone(), query, own);
            } else {
                self.counts.insert(out, self.build.kept_counts(counts.clone(), (&query.stages, own)).0);
            }
        }
    }

    fn read(&mut self, source: Columns, query: &Query, arguments: &[Id], out: Id) {
        let reshaped = self.build.reshape_columns(source, &query.stages, arguments);
        match query.total {
            Some(total) => self.same_as[out] = self.build.total_of_columns(reshaped, total),
            None => self.hold(out, reshaped),
        }
    }

    fn hold(&mut self, pool: Id, columns: Columns) {
        // If a later loop needs them sorted, it finds that done. If nothing does, these steps are pruned.
        self.build.sort(&columns);
        self.columns.insert(pool, columns);
    }

    fn columns_of(&mut self, pool: Id) -> Columns {
        let Some(faces) = self.build.values[pool].known_faces() else { return self.columns[&pool].clone() };
        let (faces, build) = (faces.to_vec(), &mut self.build);
        Columns::sorted(
            faces.iter().map(|&face| build.constant(face)).collect(),
            build.constant(faces.len() as i32),
        )
    }

    fn counts_made_by(&mut self, Step { op, ins, outs, .. }: &Step) -> Counts {
        each_face(self.build.bounds(outs[0]), |face| {
            let [a, b] = [ins[1], ins[2]].map(|pool| self.count_of(face, pool));
            match op {
                Op::Select => self.build.select(ins[0], a, b),
                Op::Pool(PoolOp::Join) => self.build.unchecked(Arith::Add, a, b),
                Op::Pool(PoolOp::Without) => self.build.count_without(a, b),
                _ => unreachable!("no other step makes counts"),
            }
        })
    }

    /// How many of this face a pool has, however it is held.
    fn count_of(&mut self, face: i32, pool: Id) -> Id {
        if let Some(faces) = self.build.values[pool].known_faces() {
            self.build.constant(faces.iter().filter(|&&each| each == face).count() as i32)
        } else if let Some(counts) = self.counts.get(&pool) {
            *counts.get(&face).unwrap_or(&FALSE)
        } else if let Some(Deck { cards, removed }) = self.deck_of(pool) {
            let (whole, removed) = (self.count_of(face, cards), self.build.count_in_columns(&removed, face));
            self.build.count_without(whole, removed)
        } else {
            self.build.count_in_columns(&self.columns[&pool], face)
        }
    }

    fn deck_of(&self, pool: Id) -> Option<Deck> {
        let whole = || Deck { cards: pool, removed: Columns::loose(Vec::new()) };
        is_deck(&self.build.values[pool]).then(whole).or_else(|| self.decks.get(&pool).cloned())
    }

    /// A pool goes round a loop, or leaves it, as its counts, or as its sorted faces and how many they are.
    fn cross_edge(&mut self, step: &mut Step, edge: LoopEdge) {
        let (mut ins, mut outs, mut carried): (SmallVec<_>, SmallVec<_>, _) =
            (smallvec![step.ins[0]], smallvec![], 0);
        for (index, (&from, &to)) in step.ins[1..].iter().zip(&step.outs).enumerate() {
            if self.is_replaced[to] && self.is_counted[to] {
                let (faces, any_count) = (self.build.bounds(to), Bounds::new(0, self.build.size(to).high));
                if edge.begins {
                    self.counts.insert(to, each_face(faces, |_| self.build.fresh(Value::number(any_count))));
                }
                ins.extend(each_face(faces, |face| self.count_of(face, from)).into_values());
                outs.extend(self.counts[&to].values().copied());
            } else if self.is_replaced[to] {
                let (faces, size) = (self.build.bounds(to), self.build.size(to));
                if edge.begins {
                    let columns = self.build.any_columns(faces, size);
                    self.columns.insert(to, columns);
                }
                let (from, lowest) = (self.columns_of(from), self.build.constant(faces.low as i32));
                let (from, to) = (self.build.sort(&from), &self.columns[&to]);
                ins.extend((0..to.sorted.len()).map(|column| *from.sorted.get(column).unwrap_or(&lowest)));
                outs.extend_from_slice(&to.sorted);
                if size.low < size.high {
                    ins.push(from.count);
                    outs.push(to.count);
                }
            } else {
                ins.push(from);
                outs.push(to);
            }
            if index < edge.carried {
                carried = outs.len();
            }
        }
        (step.op, step.ins, step.outs) = (Op::Loop(LoopEdge { carried, ..edge }), ins, outs);
        match edge.begins {
            true => self.loops.push(self.build.open_scope()),
            false => self.build.close_scope(&self.loops.pop().expect("a loop begins before it ends")),
        }
    }
}

impl Builder<'_> {
    fn any_columns(&mut self, faces: Bounds, size: Bounds) -> Columns {
        let count = if size.low < size.high {
            self.fresh(Value::number(size))
        } else {
            self.constant(size.low as i32)
        };
        Columns::sorted((0..size.high).map(|_| self.fresh(Value::number(faces))).collect(), count)
    }
}
