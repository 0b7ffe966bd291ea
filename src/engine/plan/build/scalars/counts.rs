//! A large pool of few different faces, as how many it has of each.

use std::collections::BTreeMap;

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

    /// Of a query that [`reads_counts`].
    pub(super) fn total_of_counts(&mut self, counts: &Counts, query: &Query, mut arguments: &[Id]) -> Id {
        let from_highest = counts.iter().rev();
        let mut groups: Vec<Group> =
            from_highest.map(|(&face, &count)| Group { face: self.constant(face), count }).collect();
        let mut stages = &query.stages[..];
        while let [Stage::Keep(keep), later @ ..] = stages {
            let (mut left, last) = (self.unchecked(Arith::Max, arguments[0], FALSE), groups.len() - 1);
            for index in 0..=last {
                let group = &mut groups
                    [if matches!(keep, Keep::Lowest | Keep::DropLowest) { last - index } else { index }];
                let named = self.unchecked(Arith::Min, group.count, left);
                left = self.unchecked(Arith::Subtract, left, named);
                group.count = match keep {
                    Keep::Highest | Keep::Lowest => named,
                    Keep::DropHighest | Keep::DropLowest => {
                        self.unchecked(Arith::Subtract, group.count, named)
                    }
                };
            }
            (stages, arguments) = (later, &arguments[1..]);
        }
        if let [Stage::Sets, later @ ..] = stages {
            groups
                .iter_mut()
                .for_each(|it| *it = Group { face: it.count, count: self.less(FALSE, it.count) });
            stages = later;
        }
        self.total_of_groups(groups, (stages, arguments), query.total.expect("it ends in a total"))
    }
}
