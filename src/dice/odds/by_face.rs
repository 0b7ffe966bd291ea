//! Kept dice, sets and whole pools, worked out a face value at a time: for each value in turn,
//! how many of the dice still unassigned show it. The method is from Liu, "Icepool", AIIDE 2022.

use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Budget, ROW_STEPS, TooLarge, binomial, word};
use crate::dice::{Query, Roll, Rows, Score, Stage, Total, Words, pool};

/// Steps charged for setting up a [`Split`].
const SPLIT_STEPS: u64 = 50;

/// A query, split into what can be done as the faces come and what must wait for them all.
struct Reader<'a> {
    /// For each number of added dice, the indices of the dice that it keeps, in the order that faces come.
    windows: Vec<Range<usize>>,
    sets: bool,
    scores: Vec<(&'a Score, &'a [i32])>,
    /// Stages that need the whole pool. With any of these, or no total, the state is a pool; otherwise it
    /// is the total so far.
    later: Vec<(&'a Stage, &'a [i32])>,
    total: Option<Total>,
}

/// What the kept dice of one face come to.
#[derive(Clone, Copy)]
enum Group {
    /// Their part of a running total.
    Total(Total, i64),
    /// A value, and how many of it.
    Faces(i32, usize),
}

impl<'a> Reader<'a> {
    fn new(query: &'a Query, arguments: &'a [i32], sizes: Range<usize>) -> Self {
        let mut reader = Self {
            windows: sizes.map(|size| 0..size).collect(),
            sets: false,
            scores: Vec::new(),
            later: Vec::new(),
            total: query.total,
        };
        for (stage, arguments) in query.stages_with(arguments) {
            let in_order = !reader.sets && reader.scores.is_empty();
            match stage {
                _ if !reader.later.is_empty() => reader.later.push((stage, arguments)),
                Stage::Keep(keep) if in_order => {
                    for window in &mut reader.windows {
                        *window = pool::kept(window.clone(), *keep, arguments[0]);
                    }
                }
                Stage::Sets if in_order => reader.sets = true,
                Stage::Score(score) => reader.scores.push((score, arguments)),
                _ => reader.later.push((stage, arguments)),
            }
        }
        reader
    }

    fn running_total(&self) -> Option<Total> {
        self.total.filter(|_| self.later.is_empty())
    }

    fn group(&self, face: i32, count: usize) -> Group {
        let (value, count) = if self.sets { (count as i32, count.min(1)) } else { (face, count) };
        let scored =
            (self.scores.iter()).try_fold(value, |value, (score, arguments)| score.of(value, arguments));
        let (value, count) = scored.map_or((0, 0), |value| (value, count));
        match self.running_total() {
            Some(total) => Group::Total(total, total.of_group(value, count)),
            None => Group::Faces(value, count),
        }
    }

    #[inline]
    fn advance(&self, state: &mut Words, group: Group, row: &mut Vec<i32>) -> Result<(), TooLarge> {
        match group {
            Group::Total(total, part) => row.push(word(total.join(state.number().into(), part))?),
            Group::Faces(value, count) => insert(state.pool(), value, count, row),
        }
        Ok(())
    }

    fn finish(&self, state: &mut Words, row: &mut Vec<i32>) -> Result<(), TooLarge> {
        if self.running_total().is_some() {
            row.push(state.number());
            return Ok(());
        }
        let mut faces = state.pool().to_vec();
        for (stage, arguments) in &self.later {
            stage.apply(&mut faces, arguments);
        }
        match self.total {
            Some(total) => row.push(word(total.of(&faces))?),
            None => Words::write_pool(&faces, row),
        }
        Ok(())
    }
}

/// Writes a pool with some more faces of one value in their place.
fn insert(faces: &[i32], value: i32, count: usize, row: &mut Vec<i32>) {
    let (above, below) = faces.split_at(faces.partition_point(|&face| face > value));
    row.push((faces.len() + count) as i32);
    row.extend_from_slice(above);
    row.extend(std::iter::repeat_n(value, count));
    row.extend_from_slice(below);
}

/// The pool holds one stopping face for each die, and exploding ones in a number whose chances
/// `added` gives.
pub fn odds(
    roll: &Roll,
    stopping: &[(i32, f64)],
    exploding: &[(i32, f64)],
    added: &[f64],
    budget: &mut Budget,
) -> Result<Rows, TooLarge> {
    let dice = roll.count;
    let sizes = dice..dice + added.len();
    let mut readers: Vec<_> =
        (roll.queries()).map(|(query, arguments)| Reader::new(query, arguments, sizes.clone())).collect();
    let rising = start_from_nearer_end(&mut readers, sizes);
    let faces = in_order([stopping, exploding], rising);
    // Once this many dice are assigned a face, the rest cannot matter.
    let needed: Vec<usize> = (0..added.len())
        .map(|extra| readers.iter().map(|reader| reader.windows[extra].end).max().unwrap_or(0))
        .collect();

    // A state is the number of added dice, the unassigned dice of each kind, then each reader's own.
    let (mut states, mut next, mut finished) = (Rows::default(), Rows::default(), Rows::default());
    let pools = readers.iter().filter(|reader| reader.running_total().is_none()).count();
    let mut row = Vec::new();
    for (extra, &chance) in added.iter().enumerate() {
        row.clear();
        row.extend([extra, dice, extra].map(|count| count as i32));
        row.extend((readers.iter()).map(|reader| reader.running_total().map_or(0, Total::of_none)));
        states.add(&row, chance);
    }
    for (index, face) in faces.iter().enumerate() {
        // Looking ahead reads every state, which is no use while the most that it could find would fit.
        let rows_each = ((1 + dice + added.len()) * (1 + faces.len())) as u64;
        if rows_each * (ROW_STEPS * states.len() as u64 + states.size() as u64) > budget.steps {
            budget.foresee(|| least_work(&states, &faces[index..], &needed, dice))?;
        }
        let mut splits = FxHashMap::default();
        for (state, weight) in states.iter() {
            let (head, own) = state.split_at(3);
            let (extra, unassigned) = (head[0] as usize, head[1 + face.kind] as usize);
            let assigned = dice + extra - (head[1] + head[2]) as usize;
            let wanted = needed[extra] - assigned;
            let split = match splits.entry((unassigned, assigned, extra)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    budget.spend(SPLIT_STEPS + 4 * unassigned as u64)?;
                    new.insert(face.split(&readers, unassigned, extra, assigned..assigned + wanted))
                }
            };
            let width = state.len() + pools * split.chances.len() / 2;
            budget.add_to(&next, split.chances.len(), width)?;
            budget.add_to(&finished, 0, 0)?;
            row.clear();
            row.extend([head[0], head[1], head[2]]);
            for (count, &chance) in split.chances.iter().enumerate() {
                if chance == 0.0 {
                    continue;
                }
                row.truncate(3);
                row[1 + face.kind] = (unassigned - count) as i32;
                let mut own = Words(own);
                for (reader, &group) in readers.iter().zip(&split.groups[count * readers.len()..]) {
                    reader.advance(&mut own, group, &mut row)?;
                }
                match count == wanted {
                    true => finished.add(&row[3..], weight * chance),
                    false => next.add(&row, weight * chance),
                }
            }
        }
        std::mem::swap(&mut states, &mut next);
        next.clear();
    }
    finish(&readers, finished, budget)
}

/// The least that these states will cost. Each comes to the next face too, if no die shows this one.
fn least_work(states: &Rows, faces: &[Face], needed: &[usize], dice: usize) -> u64 {
    let (kind, half) = (faces[0].kind, (faces[0].chance + faces[0].later) / 2.0);
    let ahead = faces.iter().take_while(|face| face.kind == kind && face.later >= half).count();
    let work = |(state, weight): (&[i32], f64)| {
        let (extra, unassigned) = (state[0] as usize, state[1 + kind]);
        let wanted = needed[extra] - (dice + extra - (state[1] + state[2]) as usize);
        // That holds while half of the die's chance is left, unless the state's weight underflows.
        let lasts = wanted > 0 && libm::scalbn(weight, -unassigned) > f64::MIN_POSITIVE;
        let rows = (1 + wanted.min(unassigned as usize)) * if lasts { 1 + ahead } else { 1 };
        rows as u64 * (ROW_STEPS + state.len() as u64)
    };
    states.iter().map(work).sum()
}

/// Takes the faces from the lowest up if the readers then finish sooner, and says whether it does.
fn start_from_nearer_end(readers: &mut [Reader], sizes: Range<usize>) -> bool {
    let last = || readers.iter().filter_map(|reader| reader.windows.last());
    let from_top = last().map(|window| window.end).max();
    let from_bottom = last().map(|window| sizes.end - 1 - window.start).max();
    let rising = from_bottom < from_top;
    for reader in readers.iter_mut().filter(|_| rising) {
        for (window, size) in reader.windows.iter_mut().zip(sizes.clone()) {
            *window = size - window.end..size - window.start;
        }
    }
    rising
}

struct Face {
    value: i32,
    /// 0 if it stops a die, 1 if it explodes.
    kind: usize,
    chance: f64,
    /// The chance of the faces of its kind that come after it.
    later: f64,
}

/// For each number of dice that may show a face: its chance, and what each reader makes of them.
struct Split {
    chances: Vec<f64>,
    groups: Vec<Group>,
}

impl Face {
    /// `open` is the indices of the dice that have no face yet and that some reader keeps.
    fn split(&self, readers: &[Reader], unassigned: usize, extra: usize, open: Range<usize>) -> Split {
        let mut chances = binomial::binomial(unassigned, self.chance, self.later);
        if chances.len() > open.len() {
            let enough = chances.drain(open.len()..).sum();
            chances.push(enough);
        }
        let mut groups = Vec::with_capacity(chances.len() * readers.len());
        for count in 0..chances.len() {
            groups.extend(readers.iter().map(|reader| {
                let window = &reader.windows[extra];
                let kept = window.start.max(open.start)..window.end.min(open.start + count);
                reader.group(self.value, kept.len())
            }));
        }
        Split { chances, groups }
    }
}

fn in_order(kinds: [&[(i32, f64)]; 2], rising: bool) -> Vec<Face> {
    let mut faces = Vec::new();
    for (kind, chances) in kinds.into_iter().enumerate() {
        faces.extend(chances.iter().map(|&(value, chance)| Face { value, kind, chance, later: 0.0 }));
    }
    faces.sort_unstable_by_key(|face| face.value);
    if !rising {
        faces.reverse();
    }
    let mut later = [0.0; 2];
    for face in faces.iter_mut().rev() {
        face.later = later[face.kind];
        later[face.kind] += face.chance;
    }
    faces
}

fn finish(readers: &[Reader], finished: Rows, budget: &mut Budget) -> Result<Rows, TooLarge> {
    if readers.iter().all(|reader| reader.later.is_empty()) {
        return Ok(finished);
    }
    let (mut rows, mut row) = (Rows::default(), Vec::new());
    for (state, weight) in finished.iter() {
        budget.add_to(&rows, 4, state.len())?;
        row.clear();
        let mut state = Words(state);
        for reader in readers {
            reader.finish(&mut state, &mut row)?;
        }
        rows.add(&row, weight);
    }
    Ok(rows)
}
