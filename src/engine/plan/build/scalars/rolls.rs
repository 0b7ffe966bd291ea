//! Rolls that no one table fits. A few dice are rolled apart. Many are rolled in lots, or as how many show
//! each face.

use std::sync::Arc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::columns::Columns;
use super::counts::{Counts, has_few_faces, reads_counts};
use super::{COLUMNS, HasTable};
use crate::dice::{Arith, Query, Roll, RollSpec, Score, ScoreOp, Stage, Total, Words};
use crate::engine::plan::build::groups::Group;
use crate::engine::plan::build::pools::face_bounds;
use crate::engine::plan::build::{Bounds, Builder, Value};
use crate::engine::plan::step::{Id, Op, Step, TRUE};
use crate::limits::POOL_FACES;

const LOTS: i32 = 256;
/// Past this many dice, the tables for each number of them that may be left take too long to build.
const COUNTED_DICE: i32 = 500;

/// Dice that a trial does not get are rolled too, so they must be unable to fault where the others do not.
pub fn can_roll_apart(spec: &RollSpec, dice: Bounds) -> bool {
    let is_one_face_each = spec.explosion.is_none_or(|explosion| explosion.compound && dice.low == dice.high);
    (1..=COLUMNS).contains(&dice.high) && is_one_face_each
}

/// Whether a query of at most this many faces can be added up in any order without overflow.
pub fn sum_fits(query: &Query, faces: Bounds, most: i64) -> bool {
    let last = query.stages.iter().fold(faces, |faces, stage| match stage {
        Stage::Keep(_) => faces,
        Stage::Sets => Bounds::new(1, most),
        Stage::Score(score) => Bounds::new(score.bounds.0.into(), score.bounds.1.into()),
    });
    query.total != Some(Total::Sum) || last.clamped(Bounds::ANY).times(Bounds::only(most)).fits()
}

/// A roll's inputs as its guard and the arguments of its dice, and then each query with its own.
pub fn parts<'r>(
    spec: &'r RollSpec,
    ins: &'r [Id],
) -> (&'r [Id], impl Iterator<Item = (&'r Query, &'r [Id])>) {
    let (of_dice, mut rest) =
        ins.split_at(ins.len() - spec.queries.iter().map(Query::arguments).sum::<usize>());
    let with_own =
        move |query: &'r Query| (query, rest.split_off(..query.arguments()).expect("they were counted"));
    (of_dice, spec.queries.iter().map(with_own))
}

/// Whether a roll gives only totals, of one kind of die, and yet would be slow to draw.
pub fn lacks_table(spec: &Arc<RollSpec>, ins: &[Id], values: &[Value], has_table: HasTable) -> bool {
    let (dice, faces) = (values[ins[1]].bounds, face_bounds(spec, values[ins[2]].bounds));
    let is_total = |query: &Query| query.total.is_some() && sum_fits(query, faces, dice.high);
    (2..=POOL_FACES as i64).contains(&dice.high)
        && parts(spec, ins).0[2..].iter().all(|&id| values[id].constant)
        && spec.queries.iter().all(is_total)
        && (varies_twice(ins, values) || !has_table(spec, &largest(ins, values)))
}

/// A table can be looked up by one number that varies, but is slow to find by more.
fn varies_twice(ins: &[Id], values: &[Value]) -> bool {
    !ins[1..].iter().filter(|&&id| !values[id].constant).all_equal()
}

/// A roll's arguments as a row, with each number as large as it can be.
fn largest(ins: &[Id], values: &[Value]) -> Vec<i32> {
    let mut row = Vec::new();
    for value in ins[1..].iter().map(|&id| &values[id]) {
        match value.known_faces() {
            Some(faces) => Words::write_pool(faces, &mut row),
            None => row.push(value.bounds.high as i32),
        }
    }
    row
}

fn sum_of(stages: Vec<Stage>) -> Query {
    Query { stages, total: Some(Total::Sum) }
}

fn count_showing(face: i32) -> Query {
    sum_of(vec![Stage::Score(Score::equal_to(ScoreOp::Const(face)))])
}

/// The most of a roll's dice that a table takes at once.
fn lot_size(spec: &Arc<RollSpec>, mut arguments: Vec<i32>, has_table: HasTable) -> Option<i32> {
    let dice = arguments[0];
    (0..=LOTS.ilog2()).map(|halvings| (dice - 1) / (1 << halvings) + 1).find(|&lot| {
        arguments[0] = lot;
        has_table(spec, &arguments)
    })
}

/// The same dice, read as a count of each face, and their lot size, if that answers every query quickly.
pub fn by_face(
    spec: &RollSpec,
    ins: &[Id],
    values: &[Value],
    has_table: HasTable,
) -> Option<(Arc<RollSpec>, i32)> {
    let (of_dice, faces) = (parts(spec, ins).0, face_bounds(spec, values[ins[2]].bounds));
    let is_answered = |query: &Query| match query.total {
        Some(_) => reads_counts(query) && sum_fits(query, faces, POOL_FACES as i64),
        None => query.stages.iter().all(|stage| matches!(stage, Stage::Keep(_))),
    };
    let is_known = of_dice[1..].iter().all(|&id| values[id].constant) && values[ins[1]].bounds.low > 0;
    if !is_known || !has_few_faces(faces) || !spec.queries.iter().all(is_answered) {
        return None;
    }
    let queries = (faces.low as i32..=faces.high as i32).map(count_showing).collect();
    let spec = Arc::new(RollSpec { queries, ..spec.clone() });
    lot_size(&spec, largest(of_dice, values), has_table).map(|lot| (spec, lot))
}

impl Builder<'_> {
    /// `ins` are a guard, a count, and the arguments of the die.
    pub(super) fn die_by_die(&mut self, spec: &RollSpec, ins: &[Id]) -> Columns {
        let (dice, one) = (ins[1], [&[ins[0], TRUE], &ins[2..]].concat());
        let (faces, spec) = (
            face_bounds(spec, self.bounds(ins[2])),
            RollSpec { queries: vec![sum_of(Vec::new())], ..spec.clone() },
        );
        let (op, most) = (Op::Roll(Arc::new(spec)), self.bounds(dice).high as usize);
        let die = |index| Group {
            face: self.emit(op.clone(), &one, Value::number(faces)),
            count: self.exceeds(dice, index),
        };
        Columns::loose((0..most).map(die).collect())
    }

    /// The totals of a large roll, if there is a quicker way to them than die by die.
    pub(super) fn many_dice(
        &mut self,
        spec: &Arc<RollSpec>,
        step: &Step,
        has_table: HasTable,
    ) -> Option<Vec<Id>> {
        let (ins, arguments) = (&step.ins[..], largest(&step.ins, &self.values));
        let dice = self.known_number(ins[1]).filter(|_| spec.explosion.is_none_or(|it| it.compound))?;
        let roll = Roll::new(spec, &arguments).ok()?;
        if roll.adds_up_by_die() && !varies_twice(ins, &self.values) {
            return Some(self.in_lots(spec, ins, lot_size(spec, arguments, has_table)?));
        }
        let faces = roll.faces();
        let pays = dice <= COUNTED_DICE && 3 * faces.len() <= dice as usize;
        if !pays
            || spec.explosion.is_some()
            || spec.reroll == Some(true)
            || !spec.queries.iter().all(reads_counts)
        {
            return None;
        }
        let (of_dice, queries) = parts(spec, ins);
        let counts = self.counts_of_faces(spec, of_dice, &faces);
        Some(queries.map(|(query, own)| self.total_of_counts(counts.clone(), query, own)).collect())
    }

    /// The totals of a roll of a known number of dice.
    pub(super) fn in_lots(&mut self, spec: &Arc<RollSpec>, ins: &[Id], lot: i32) -> Vec<Id> {
        let (dice, mut totals) = (self.bounds(ins[1]).high as i32, Vec::new());
        for rolled in (0..dice).step_by(lot as usize) {
            let (op, mut ins) = (Op::Roll(Arc::clone(spec)), SmallVec::from(ins));
            ins[1] = self.constant(lot.min(dice - rolled));
            // The bounds of the whole need not hold for a lot.
            let outs: Vec<Id> = spec.queries.iter().map(|_| self.fresh(Value::number(Bounds::ANY))).collect();
            self.steps.push(Step { op, ins, outs: outs[..].into(), span: self.span });
            let kinds = spec.queries.iter().filter_map(|query| query.total);
            let joined = kinds.zip(&totals).zip(&outs).map(|((total, &a), &b)| self.combine(total, a, b));
            totals = if rolled == 0 { outs } else { joined.collect() };
        }
        totals
    }

    /// From the highest face down: how many of the dice that are left show it, given that none is higher.
    fn counts_of_faces(&mut self, spec: &RollSpec, ins: &[Id], faces: &[i32]) -> Counts {
        let (mut ins, mut counts) = (ins.to_vec(), Counts::new());
        let rerolled = spec.reroll.and_then(|_| self.values[ins.pop()?].known_faces());
        let (mut gone, most) = (rerolled.unwrap_or_default().to_vec(), self.bounds(ins[1]).high);
        for (index, &face) in faces.iter().enumerate() {
            let mut count = ins[1];
            if index + 1 < faces.len() {
                let queries = vec![count_showing(face)];
                let spec = RollSpec { reroll: Some(false), queries, ..spec.clone() };
                let arguments = [&ins[..], &[self.constant_pool(gone.clone())]].concat();
                count = self.emit(Op::Roll(Arc::new(spec)), &arguments, Value::number(Bounds::new(0, most)));
                ins[1] = self.unchecked(Arith::Subtract, ins[1], count);
                gone.push(face);
            }
            counts.insert(face, count);
        }
        counts
    }
}
