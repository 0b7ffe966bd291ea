//! Scores and totals of a pool that is held as numbers: each of its faces, and how many there are of it.

use super::Builder;
use crate::dice::{Arith, Score, Stage, Total};
use crate::engine::plan::step::{FALSE, Id};

#[derive(Clone, Copy)]
pub struct Group {
    /// It means nothing where the count is zero.
    pub face: Id,
    pub count: Id,
}

impl Builder<'_> {
    pub(super) fn scored(&mut self, groups: &[Group], score: &Score, arguments: &[Id]) -> Vec<Group> {
        let scored = groups.iter().map(|&Group { face, count }| {
            let ops = self.replay(score, face, arguments);
            let count = score.filter.map_or(count, |filter| self.select(ops[filter], count, FALSE));
            Group { face: ops[score.value], count }
        });
        scored.filter(|group| group.count != FALSE).collect()
    }

    /// A total after stages that are all scores. The caller knows that it cannot overflow.
    pub(super) fn total_of_groups(
        &mut self,
        mut groups: Vec<Group>,
        (stages, mut arguments): (&[Stage], &[Id]),
        total: Total,
    ) -> Id {
        for stage in stages {
            let Stage::Score(score) = stage else { unreachable!("only scores are read a face at a time") };
            groups = self.scored(&groups, score, arguments);
            arguments = &arguments[score.arguments..];
        }
        let (none, mut so_far) = (self.constant(total.of_none()), None);
        for Group { face, count } in groups {
            let part = match total {
                Total::Sum => self.unchecked(Arith::Multiply, face, count),
                Total::Count => count,
                Total::Max(_) | Total::Min(_) => {
                    let shows = self.less(FALSE, count);
                    self.select(shows, face, none)
                }
            };
            so_far = Some(so_far.map_or(part, |so_far| self.combine(total, so_far, part)));
        }
        so_far.unwrap_or(none)
    }
}
