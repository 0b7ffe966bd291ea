//! Which random numbers a cell gets. They follow from what is asked, never from a thread.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Job;

/// Trials that share one seeding, and so one thread.
pub const BLOCK: u64 = 65_536;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stream(u64);

impl Stream {
    /// The stream of a cell. Defaults are left out, so a new parameter moves no old number.
    pub fn new(seed: u64, variant: &str, job: Job) -> Self {
        let start = Self(0).mix(seed).fork(variant);
        (job.changed_settings().iter()).fold(start, |stream, setting| stream.fork(setting))
    }

    /// An independent stream, for a purpose of this name.
    pub fn fork(self, name: &str) -> Self {
        let sized = self.mix(name.len() as u64);
        name.bytes().fold(sized, |stream, byte| stream.mix(byte.into()))
    }

    /// The generator for one block of trials.
    pub fn block(self, block: u64) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(self.mix(block).0)
    }

    /// SplitMix64's finaliser. The standard library's hashers may change between releases.
    fn mix(self, word: u64) -> Self {
        let mut z = (self.0 ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(z ^ (z >> 31))
    }
}
