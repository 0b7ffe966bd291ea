//! How often each value came up in a block.

use std::ops::IndexMut;

use rustc_hash::FxHashMap;

use crate::engine::Distribution;
use crate::engine::vector::{Lane, Vector, plain};

/// Up to this many different values, a vector pass for each beats visiting the trials one by one.
const FEW: i64 = 12;
/// The values that all of a plan's tallies together may count in arrays.
const WINDOWS: usize = 1 << 18;
const BYTE: usize = 256;
/// Neighbouring trials count in different copies, so that none waits for the one before.
const COPIES: usize = 4;

#[derive(Clone, Default)]
pub struct Counts {
    /// The value that the window starts at.
    first: i64,
    window: Vec<[u32; COPIES]>,
    widest: i64,
    outside: FxHashMap<i32, u32>,
}

impl Counts {
    pub fn for_each_of(tallies: usize) -> Vec<Self> {
        let widest = (WINDOWS / tallies.max(4)).max(2 * BYTE) as i64;
        vec![Self { widest, ..Self::default() }; tallies]
    }

    pub fn add(&mut self, value: i32, count: usize) {
        match self.cover(value.into(), value.into()) {
            true => self.window[(i64::from(value) - self.first) as usize][0] += count as u32,
            false => *self.outside.entry(value).or_default() += count as u32,
        }
    }

    pub fn add_all<T: Lane>(&mut self, values: &[T], vector: Vector) {
        let (low, high) = vector.run(
            #[inline(always)]
            || plain::ends(values),
        );
        let (low, high): (i32, i32) = (low.into(), high.into());
        if i64::from(high) - i64::from(low) < FEW {
            let mut left = values.len();
            for value in low..high {
                let count = vector.run(
                    #[inline(always)]
                    || plain::count(values, T::wrap(value)),
                );
                self.add(value, count);
                left -= count;
            }
            self.add(high, left);
        } else if self.cover(low.into(), i64::from(high).max(i64::from(low) + BYTE as i64)) {
            let window = &mut self.window[(i64::from(low) - self.first) as usize..];
            match window.first_chunk_mut::<BYTE>() {
                // A byte indexes this with no check.
                Some(window) if high - low < BYTE as i32 => {
                    count_each(values, window, |value| usize::from(value.wrapping_sub(low) as u8))
                }
                _ => count_each(values, window, |value| (value - low) as usize),
            }
        } else {
            values.iter().for_each(|&value| self.add(value.into(), 1));
        }
    }

    /// Widens the window to hold these values, unless that would make it too wide.
    #[inline]
    fn cover(&mut self, low: i64, high: i64) -> bool {
        if self.window.is_empty() {
            self.first = low;
        }
        let (first, end) = (self.first.min(low), (self.first + self.window.len() as i64).max(high + 1));
        if end - first > self.widest {
            return false;
        }
        if (end - first) as usize > self.window.len() {
            self.window.splice(..0, std::iter::repeat_n([0; COPIES], (self.first - first) as usize));
            self.window.resize((end - first) as usize, [0; COPIES]);
            self.first = first;
        }
        true
    }

    /// The counts so far, after which it starts again.
    pub fn take(&mut self) -> Distribution {
        let inside = (self.first..)
            .zip(self.window.drain(..))
            .map(|(value, copies)| (value as i32, copies.iter().sum()));
        let counted = inside.chain(self.outside.drain()).filter(|&(_, count)| count > 0);
        let mut entries: Vec<(i32, f64)> = counted.map(|(value, count)| (value, count.into())).collect();
        entries.sort_unstable_by_key(|&(value, _)| value);
        Distribution { entries }
    }
}

#[inline(never)]
fn count_each<T: Lane, W>(values: &[T], window: &mut W, place: impl Fn(i32) -> usize)
where
    W: IndexMut<usize, Output = [u32; COPIES]> + ?Sized,
{
    let (groups, rest) = values.as_chunks::<{ 2 * COPIES }>();
    for group in groups {
        for (lane, &value) in group.iter().enumerate() {
            window[place(value.into())][lane % COPIES] += 1;
        }
    }
    rest.iter().for_each(|&value| window[place(value.into())][0] += 1);
}
