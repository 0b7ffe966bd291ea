//! A small pool as a number for each face. It is sorted only when need be, by a network of `min` and `max`.

use crate::dice::{Arith, Stage, Total};
use crate::engine::plan::build::groups::Group;
use crate::engine::plan::build::{Bounds, Builder};
use crate::engine::plan::step::{FALSE, Id, TRUE};
use crate::lang::tree::Keep;

#[derive(Clone)]
pub struct Columns {
    /// From the highest. Those past the count mean nothing.
    pub sorted: Vec<Id>,
    pub count: Id,
    /// More faces, in any order. The count of each is a truth.
    pub loose: Vec<Group>,
}

impl Columns {
    pub fn sorted(sorted: Vec<Id>, count: Id) -> Self {
        Self { sorted, count, loose: Vec::new() }
    }

    pub fn loose(loose: Vec<Group>) -> Self {
        Self { sorted: Vec::new(), count: FALSE, loose }
    }
}

impl Builder<'_> {
    /// Whether there are more than this many.
    pub(super) fn exceeds(&mut self, count: Id, index: usize) -> Id {
        let index = self.constant(index as i32);
        self.less(index, count)
    }

    pub(super) fn groups(&mut self, pool: &Columns) -> Vec<Group> {
        let sorted = pool.sorted.iter().enumerate();
        let sorted = sorted.map(|(index, &face)| Group { face, count: self.exceeds(pool.count, index) });
        sorted.chain(pool.loose.iter().copied()).collect()
    }

    pub(super) fn sort(&mut self, pool: &Columns) -> Columns {
        if pool.loose.is_empty() {
            return pool.clone();
        }
        let groups = self.groups(pool);
        // A face that is not there sinks to the end.
        let lowest = groups.iter().map(|group| self.bounds(group.face).low).min().unwrap_or(0);
        let lowest = self.constant(lowest as i32);
        let mut sorted: Vec<Id> =
            groups.iter().map(|group| self.select(group.count, group.face, lowest)).collect();
        for face in sorted.split_off(pool.sorted.len()) {
            sorted = self.with_face(&sorted, face);
        }
        Columns::sorted(sorted, self.total_of_columns(pool.clone(), Total::Count))
    }

    /// Each place reads only its two neighbours, so the work on the end that a rule does not read is pruned.
    pub(super) fn with_face(&mut self, sorted: &[Id], face: Id) -> Vec<Id> {
        let place = |index: usize| {
            let capped =
                index.checked_sub(1).map_or(face, |above| self.unchecked(Arith::Min, sorted[above], face));
            sorted.get(index).map_or(capped, |&own| self.unchecked(Arith::Max, own, capped))
        };
        (0..=sorted.len()).map(place).collect()
    }

    pub(super) fn join_columns(&mut self, mut a: Columns, b: &Columns) -> Columns {
        a.loose.extend(self.groups(b));
        a
    }

    /// With no more columns than the faces that it is known to have at most.
    pub(super) fn within(&mut self, mut pool: Columns, most: usize) -> Columns {
        if pool.sorted.len() + pool.loose.len() > most {
            pool = self.sort(&pool);
            pool.sorted.truncate(most);
        }
        pool
    }

    pub(super) fn select_columns(&mut self, when: Id, a: &Columns, b: &Columns) -> Columns {
        let (a, b) = (self.sort(a), self.sort(b));
        let mut sorted = if a.sorted.len() > b.sorted.len() { a.sorted.clone() } else { b.sorted.clone() };
        for (face, (&a, &b)) in sorted.iter_mut().zip(a.sorted.iter().zip(&b.sorted)) {
            *face = self.select(when, a, b);
        }
        Columns::sorted(sorted, self.select(when, a.count, b.count))
    }

    pub(super) fn columns_without(&mut self, from: &Columns, removed: &Columns) -> Columns {
        let mut groups = self.groups(from);
        for Group { face, count: mut wanted } in self.groups(removed) {
            for group in &mut groups {
                let is_same = self.unchecked(Arith::Equal, group.face, face);
                let fits = self.and(group.count, is_same);
                let goes = self.and(wanted, fits);
                (group.count, wanted) = (self.and_not(group.count, goes), self.and_not(wanted, goes));
            }
        }
        Columns::loose(groups)
    }

    pub(super) fn reshape_columns(
        &mut self,
        mut pool: Columns,
        stages: &[Stage],
        mut arguments: &[Id],
    ) -> Columns {
        for stage in stages {
            pool = match stage {
                Stage::Keep(keep) => self.keep(&pool, *keep, arguments[0]),
                Stage::Sets => self.sets(&pool),
                Stage::Score(score) => {
                    let groups = self.groups(&pool);
                    Columns::loose(self.scored(&groups, score, arguments))
                }
            };
            arguments = &arguments[stage.arguments()..];
        }
        pool
    }

    pub(super) fn total_of_columns(&mut self, mut pool: Columns, total: Total) -> Id {
        if total == Total::Count {
            return pool.loose.iter().fold(pool.count, |count, more| self.combine(total, count, more.count));
        }
        if let Total::Max(_) = total {
            pool.sorted.truncate(1);
        }
        let groups = self.groups(&pool);
        self.total_of_groups(groups, (&[], &[]), total)
    }

    fn keep(&mut self, pool: &Columns, keep: Keep, asked: Id) -> Columns {
        let Columns { sorted, count, .. } = self.sort(pool);
        let asked = self.unchecked(Arith::Max, asked, FALSE);
        let (named, spare) =
            (self.unchecked(Arith::Min, asked, count), self.unchecked(Arith::Subtract, count, asked));
        let others = self.unchecked(Arith::Max, spare, FALSE);
        let (skipped, count) = match keep {
            Keep::Highest => (FALSE, named),
            Keep::Lowest => (others, named),
            Keep::DropHighest => (asked, others),
            Keep::DropLowest => (FALSE, others),
        };
        let mut sorted = self.skip(sorted, skipped);
        sorted.truncate(self.bounds(count).high.max(0) as usize);
        Columns::sorted(sorted, count)
    }

    /// A barrel shifter: the faces move up by each power of two in turn.
    fn skip(&mut self, mut faces: Vec<Id>, skipped: Id) -> Vec<Id> {
        let Bounds { low, high } = self.bounds(skipped).clamped(Bounds::new(0, faces.len() as i64));
        faces.drain(..low as usize);
        let certain = self.constant(low as i32);
        let mut left = self.unchecked(Arith::Subtract, skipped, certain);
        for distance in (0..u64::BITS - (high - low).leading_zeros()).rev().map(|bit| 1 << bit) {
            let moves = self.exceeds(left, distance - 1);
            for index in 0..faces.len().saturating_sub(distance) {
                faces[index] = self.select(moves, faces[index + distance], faces[index]);
            }
            let distance = self.constant(distance as i32);
            let moved = self.select(moves, distance, FALSE);
            left = self.unchecked(Arith::Subtract, left, moved);
        }
        faces
    }

    /// For each sorted face, whether it equals the one before, and how many equal ones there are so far.
    pub(super) fn runs(&mut self, sorted: &[Id]) -> Vec<(Id, Id)> {
        let mut runs = Vec::from_iter(sorted.first().map(|_| (FALSE, TRUE)));
        for pair in sorted.windows(2) {
            let repeats = self.unchecked(Arith::Equal, pair[0], pair[1]);
            let before = self.select(repeats, runs[runs.len() - 1].1, FALSE);
            runs.push((repeats, self.unchecked(Arith::Add, before, TRUE)));
        }
        runs
    }

    /// The last face of each run gives the size of its set.
    fn sets(&mut self, pool: &Columns) -> Columns {
        let pool = self.sort(pool);
        let (groups, runs) = (self.groups(&pool), self.runs(&pool.sorted));
        let set = |index: usize| {
            let goes_on = groups.get(index + 1).map_or(FALSE, |next| self.and(next.count, runs[index + 1].0));
            Group { face: runs[index].1, count: self.and_not(groups[index].count, goes_on) }
        };
        Columns::loose((0..groups.len()).map(set).collect())
    }
}
