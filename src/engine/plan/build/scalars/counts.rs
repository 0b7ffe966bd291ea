//! A large pool of few different faces, as how many it has of each.

use std::collections::BTreeMap;

use super::COLUMNS;
use super::columns::Columns;
use crate::dice::{Arith, Query, Stage};
use crate::engine::plan::build::groups::Group;
use crate::engine::plan::build::{Bounds, Builder};
use crate::engine::plan::step::{FALSE, Id};
use crate::lang::tree::Keep;

/// From each face to its count.
pub type Counts = BTreeMap<i32, Id>;

/// Whether it keeps, then perhaps takes sets, and then only scores: none of which needs the faces sorted again.
pub fn reads_counts(query: &Query) -> bool {
    let mut stages = query.stages.iter().skip_while(|stage| matches!(stage, Stage::Keep(_))).peekable();
    stages.next_if_eq(&&Stage::Sets);
    query.total.is_some() && stages.all(|stage| matches!(stage, Stage::Score(_)))
}

pub fn has_few_faces(faces: Bounds) -> bool {
    faces.high - faces.low < COLUMNS
}

/// A count for each face within the bounds.
pub fn each_face(faces: Bounds, mut count: impl FnMut(i32) -> Id) -> Counts {
    (faces.low as i32..=faces.high as i32).map(|face| (face, count(face))).collect()
}

impl Builder<'_> {
    pub(super) fn count_in_columns(&mut self, pool: &Columns, face: i32) -> Id {
        let wanted = self.constant(face);
        self.groups(pool).into_iter().fold(FALSE, |so_far, Group { face, count }| {
            let is_same = self.unchecked(Arith::Equal, face, wanted);
            let more = self.and(count, is_same);
            self.unchecked(Arith::Add, so_far, more)
        })
    }

    pub(super) fn count_without(&mut self, from: Id, removed: Id) -> Id {
        let left = self.unchecked(Arith::Subtract, from, removed);
        self.unchecked(Arith::Max, left, FALSE)
    }

    /// A card's face rises by one for each running total that its place is past.
    pub(super) fn deal_from_counts(&mut self, guard: Id, asked: Id, cards: &Counts, most: i64) -> Columns {
        let mut totals = vec![FALSE];
        for &count in cards.values() {
            totals.push(self.unchecked(Arith::Add, totals[totals.len() - 1], count));
        }
        let (all, most) = (totals.pop().expect("it began with one"), self.constant(most as i32));
        let left = self.unchecked(Arith::Min, all, most);
        let lowest = self.constant(*cards.keys().next().expect("bounds hold a face"));
        self.deal_places([guard, asked, left], Vec::new(), &|this, place| {
            totals[1..].iter().fold(lowest, |face, &total| {
                let is_past = this.less(total, place);
                this.unchecked(Arith::Add, face, is_past)
            })
        })
    }

    /// What is left after the keeps that the stages begin with, and the stages and arguments that follow those.
    pub(super) fn kept_counts<'q>(
        &mut self,
        mut counts: Counts,
        (mut stages, mut arguments): (&'q [Stage], &'q [Id]),
    ) -> (Counts, (&'q [Stage], &'q [Id])) {
        while let [Stage::Keep(keep), later @ ..] = stages {
            let mut left = self.unchecked(Arith::Max, arguments[0], FALSE);
            let mut in_order: Vec<&mut Id> = counts.values_mut().collect();
            if matches!(keep, Keep::Highest | Keep::DropHighest) {
                in_order.reverse();
            }
            for count in in_order {
                let named = self.unchecked(Arith::Min, *count, left);
                left = self.unchecked(Arith::Subtract, left, named);
                *count = match keep {
                    Keep::Highest | Keep::Lowest => named,
                    Keep::DropHighest | Keep::DropLowest => self.unchecked(Arith::Subtract, *count, named),
                };
            }
            (stages, arguments) = (later, &arguments[1..]);
        }
        (counts, (stages, arguments))
    }

    /// Of a query that [`reads_counts`].
    pub(super) fn total_of_counts(&mut self, counts: Counts, query: &Query, arguments: &[Id]) -> Id {
        let (counts, (mut stages, arguments)) = self.kept_counts(counts, (&query.stages, arguments));
        let from_highest = counts.into_iter().rev();
        let mut groups: Vec<Group> =
            from_highest.map(|(face, count)| Group { face: self.constant(face), count }).collect();
        if let [Stage::Sets, later @ ..] = stages {
            groups
                .iter_mut()
                .for_each(|it| *it = Group { face: it.count, count: self.less(FALSE, it.count) });
            stages = later;
        }
        self.total_of_groups(groups, (stages, arguments), query.total.expect("it ends in a total"))
    }
}
