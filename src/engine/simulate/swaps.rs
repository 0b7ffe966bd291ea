//! The fewest swaps that compact a batch. A *hole* is a lane at the front whose trial leaves the loop, and
//! a *filler* one at the back whose trial stays. They are paired in order.

use std::sync::LazyLock;

use super::LARGE_BATCH;
use super::split::set_bits;
use crate::engine::vector::{Aligned, CHUNK, Lane, Vector};

/// Each lane's number.
static LANES: LazyLock<Vec<i16>> = LazyLock::new(|| (0..LARGE_BATCH as i16).collect());

/// The holes, or the fillers.
#[derive(Clone)]
struct Side<T> {
    /// The lane at which the masks start.
    start: usize,
    masks: Vec<u32>,
    lanes: Vec<i16>,
    /// What these lanes held, on its way to the other side.
    taken: Aligned<T>,
}

impl<T: Lane> Side<T> {
    fn new(batch: usize) -> Self {
        let most = batch / 2 + CHUNK;
        Self { start: 0, masks: Vec::new(), lanes: vec![0; most], taken: Aligned::new(most) }
    }

    fn take(&mut self, vector: Vector, from: &[T]) {
        vector.compress(&from[self.start..], &self.masks, &mut self.taken);
    }

    fn put(&self, vector: Vector, other: &Self, to: &mut [T]) {
        vector.expand(&other.taken, &self.masks, &mut to[self.start..]);
    }
}

#[derive(Clone)]
pub struct Swaps<T> {
    vector: Vector,
    holes: Side<T>,
    fillers: Side<T>,
    count: usize,
    /// Numbers are moved a chunk at a time, and no lanes are listed. The result is the same.
    by_chunk: bool,
}

impl<T: Lane> Swaps<T> {
    pub fn new(batch: usize, vector: Vector) -> Self {
        Self { vector, holes: Side::new(batch), fillers: Side::new(batch), count: 0, by_chunk: false }
    }

    pub fn clear(&mut self) {
        (self.count, self.by_chunk) = (0, false);
    }

    /// `staying` bits are set, which are some but not all. Pools need the lanes listed.
    pub fn find(&mut self, masks: &[u32], staying: usize, moves_pools: bool) {
        let (edge, behind) = (staying / CHUNK, u32::MAX << (staying % CHUNK));
        self.holes.masks.clear();
        self.holes.masks.extend(masks[..=edge].iter().map(|mask| !mask));
        self.holes.masks[edge] &= !behind;
        self.fillers.start = edge * CHUNK;
        masks[edge..].clone_into(&mut self.fillers.masks);
        self.fillers.masks[0] &= behind;

        self.count = set_bits(self.vector, &self.fillers.masks);
        self.by_chunk = !moves_pools && self.vector.has_kernels::<T>() && self.count > 16 + 2 * masks.len();
        if !self.by_chunk {
            for side in [&mut self.holes, &mut self.fillers] {
                self.vector.compress(&LANES[side.start..], &side.masks, &mut side.lanes);
            }
        }
    }

    /// Each hole, with its filler.
    #[inline(always)]
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        assert!(!self.by_chunk, "no lanes are listed");
        let (holes, fillers) = (&self.holes.lanes[..self.count], &self.fillers.lanes[..self.count]);
        (0..self.count).map(|pair| (holes[pair] as usize, fillers[pair] as usize))
    }

    /// Gives each hole what its filler holds.
    pub fn bring_forward(&mut self, lanes: &mut [T]) {
        if self.by_chunk {
            self.fillers.take(self.vector, lanes);
            return self.holes.put(self.vector, &self.fillers, lanes);
        }
        for (hole, filler) in self.pairs() {
            lanes[hole] = lanes[filler];
        }
    }

    /// Gives each filler in one column what its hole holds in another.
    pub fn send_back(&mut self, from: &[T], to: &mut [T]) {
        if self.by_chunk {
            self.holes.take(self.vector, from);
            return self.fillers.put(self.vector, &self.holes, to);
        }
        for (hole, filler) in self.pairs() {
            to[filler] = from[hole];
        }
    }

    /// Makes the swaps within a column.
    pub fn exchange(&mut self, lanes: &mut [T]) {
        if self.by_chunk {
            self.holes.take(self.vector, lanes);
            self.fillers.take(self.vector, lanes);
            self.holes.put(self.vector, &self.fillers, lanes);
            return self.fillers.put(self.vector, &self.holes, lanes);
        }
        for (hole, filler) in self.pairs() {
            lanes.swap(hole, filler);
        }
    }
}
