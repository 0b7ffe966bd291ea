//! Parts a batch by a truth.

use std::sync::LazyLock;

use super::BATCH;
use crate::engine::machine::Machine;
use crate::engine::vector::{Aligned, CHUNK, Lane, Operand, Vector};

/// Each lane's number.
static LANES: LazyLock<Vec<i16>> = LazyLock::new(|| (0..BATCH as i16).collect());

#[derive(Clone)]
pub struct Split<T> {
    /// A bit for each trial in which the truth holds.
    masks: Vec<u32>,
    values: Aligned<T>,
    holes: Vec<i16>,
    fillers: Vec<i16>,
    swaps: usize,
}

impl<T: Lane> Split<T> {
    pub fn new() -> Self {
        Self {
            masks: Vec::with_capacity(BATCH / CHUNK),
            values: Aligned::new(BATCH + CHUNK),
            holes: vec![0; BATCH / 2 + CHUNK],
            fillers: vec![0; BATCH / 2 + CHUNK],
            swaps: 0,
        }
    }

    /// Counts the trials in which a truth holds. If that is some but not all, it notes which.
    pub fn count(&mut self, machine: &Machine<T>, truth: Operand<T>) -> usize {
        self.swaps = 0;
        let Operand::Lanes(truths) = truth else {
            return if truth.holds(0) { machine.lanes } else { 0 };
        };
        let chunks = machine.padded() / CHUNK;
        self.masks.resize(chunks, 0);
        machine.vector.masks(truths, &mut self.masks);
        self.masks[chunks - 1] &= u32::MAX >> (machine.padded() - machine.lanes);
        set_bits(machine.vector, &self.masks)
    }

    /// The values of the trials counted, and then anything.
    pub fn kept(&mut self, vector: Vector, values: &[T]) -> &[T] {
        vector.compress(values, &self.masks, &mut self.values);
        &self.values
    }

    /// Finds the fewest swaps that bring the trials counted, which are not all, to the front.
    pub fn find_swaps(&mut self, vector: Vector, count: usize) {
        let (edge, front) = (count / CHUNK, !(u32::MAX << (count % CHUNK)));
        let straddling = self.masks[edge];
        self.masks[edge] = straddling & !front;
        self.swaps = set_bits(vector, &self.masks[edge..]);
        vector.compress(&LANES[edge * CHUNK..], &self.masks[edge..], &mut self.fillers);
        self.masks[edge] = straddling | !front;
        self.masks[..=edge].iter_mut().for_each(|mask| *mask = !*mask);
        vector.compress(&LANES, &self.masks[..=edge], &mut self.holes);
    }

    /// Each hole in the front, with the trial from behind that fills it.
    #[inline(always)]
    pub fn swaps(&self) -> impl Iterator<Item = (usize, usize)> {
        let pairs = self.holes[..self.swaps].iter().zip(&self.fillers);
        pairs.map(|(&hole, &filler)| (hole as usize % BATCH, filler as usize % BATCH))
    }
}

fn set_bits(vector: Vector, masks: &[u32]) -> usize {
    vector.run(
        #[inline(always)]
        || masks.iter().map(|mask| mask.count_ones()).sum::<u32>() as usize,
    )
}

/// A column as an array, which the lanes of a swap index with no check.
pub fn whole<T>(lanes: &[T]) -> &[T; BATCH] {
    lanes.first_chunk().expect("a column holds a batch")
}

pub fn whole_mut<T>(lanes: &mut [T]) -> &mut [T; BATCH] {
    lanes.first_chunk_mut().expect("a column holds a batch")
}
