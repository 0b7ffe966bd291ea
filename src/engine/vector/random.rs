//! Eight xoshiro256++ generators side by side. Their number is the same on every processor, so
//! every processor draws the same dice.

use std::array;

use rand::Rng;

pub(super) const GENERATORS: usize = 8;

/// Sixteen random bits for each trial of a chunk, from the low end of each word.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Bits(pub [u64; GENERATORS]);

impl Bits {
    #[inline(always)]
    pub fn each(&self) -> [u16; 4 * GENERATORS] {
        array::from_fn(|lane| self.of(lane))
    }

    #[inline(always)]
    pub fn of(&self, lane: usize) -> u16 {
        (self.0[lane / 4] >> (16 * (lane % 4))) as u16
    }
}

#[derive(Clone)]
pub struct Generator {
    pub(super) state: [[u64; GENERATORS]; 4],
}

impl Generator {
    /// Each generator in turn takes four words as its state.
    pub fn new(seeds: &mut impl Rng) -> Self {
        let seeds: [[u64; 4]; GENERATORS] = array::from_fn(|_| array::from_fn(|_| seeds.next_u64()));
        Self { state: array::from_fn(|word| seeds.map(|seed| seed[word])) }
    }
}
