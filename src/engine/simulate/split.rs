//! Partitions a batch by a truth.

use crate::engine::machine::Machine;
use crate::engine::vector::{Aligned, CHUNK, Lane, Operand, Vector};

#[derive(Clone)]
pub struct Split<T> {
    /// A bit for each trial in which the truth holds.
    pub masks: Vec<u32>,
    values: Aligned<T>,
}

impl<T: Lane> Split<T> {
    pub fn new(batch: usize) -> Self {
        Self { masks: Vec::new(), values: Aligned::new(batch + CHUNK) }
    }

    /// Counts the trials in which a truth holds. If that is some but not all, it notes which.
    pub fn count(&mut self, machine: &Machine<T>, truth: Operand<T>) -> usize {
        let Operand::Lanes(truths) = truth else { return if truth.holds(0) { machine.lanes } else { 0 } };
        let chunks = machine.padded() / CHUNK;
        self.masks.resize(chunks, 0);
        machine.vector.masks(truths, &mut self.masks);
        self.masks[chunks - 1] &= u32::MAX >> (machine.padded() - machine.lanes);
        set_bits(machine.vector, &self.masks)
    }

    /// The values of the trials counted, followed by padding.
    pub fn kept(&mut self, vector: Vector, values: &[T]) -> &[T] {
        vector.compress(values, &self.masks, &mut self.values);
        &self.values
    }
}

pub fn set_bits(vector: Vector, masks: &[u32]) -> usize {
    vector.run(
        #[inline(always)]
        || {
            let mut set = 0;
            for mask in masks {
                set += mask.count_ones();
            }
            set as usize
        },
    )
}
