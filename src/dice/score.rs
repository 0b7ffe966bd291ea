//! The body of a comprehension that rolls no dice: what one face counts for.

use smallvec::SmallVec;

use super::Arith;

/// One value on the way to a score. Operands are the indices of earlier ops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScoreOp {
    Face,
    /// A number from outside the comprehension, by its index among the arguments.
    Argument(usize),
    Const(i32),
    Arith(Arith, usize, usize),
    Select(usize, usize, usize),
    /// The rule is at fault if this truth holds.
    Fail(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Score {
    pub ops: Vec<ScoreOp>,
    pub arguments: usize,
    /// The op that says whether the face counts at all.
    pub filter: Option<usize>,
    pub value: usize,
    /// The lowest and highest that it can give.
    pub bounds: (i32, i32),
}

impl Score {
    /// 1 for a face that equals a constant or the score's one argument, and 0 for any other.
    pub fn equal_to(wanted: ScoreOp) -> Self {
        let arguments = usize::from(matches!(wanted, ScoreOp::Argument(_)));
        let ops = vec![ScoreOp::Face, wanted, ScoreOp::Arith(Arith::Equal, 0, 1)];
        Self { ops, arguments, filter: None, value: 2, bounds: (0, 1) }
    }

    /// What a face counts for, or `None` if it is filtered out.
    pub fn of(&self, face: i32, arguments: &[i32]) -> Option<i32> {
        let mut values = SmallVec::new();
        self.work_out(face, arguments, &mut values);
        let counts = self.filter.is_none_or(|filter| values[filter] != 0);
        counts.then(|| values[self.value])
    }

    /// Whether a score with no arguments is free of faults and overflow for this face.
    pub fn is_sound(&self, face: i32) -> bool {
        self.work_out(face, &[], &mut SmallVec::new())
    }

    fn work_out(&self, face: i32, arguments: &[i32], values: &mut SmallVec<[i32; 32]>) -> bool {
        let mut sound = true;
        for &score_op in &self.ops {
            let value = match score_op {
                ScoreOp::Face => face,
                ScoreOp::Argument(index) => arguments[index],
                ScoreOp::Const(value) => value,
                ScoreOp::Arith(op, a, b) => {
                    let result = op.apply(values[a], values[b]);
                    sound &= i32::try_from(result).is_ok();
                    result as i32
                }
                ScoreOp::Select(when, a, b) => values[if values[when] != 0 { a } else { b }],
                ScoreOp::Fail(when) => {
                    sound &= values[when] == 0;
                    0
                }
            };
            values.push(value);
        }
        sound
    }
}
