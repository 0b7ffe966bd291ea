//! How often each value came up in a block.

use std::ops::IndexMut;

use rustc_hash::FxHashMap;

use crate::engine::Distribution;
use crate::engine::vector::{FEW_VALUES, Lane, Vector};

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

    /// All the values lie within any bounds that are given.
    pub fn add_all<T: Lane>(&mut self, values: &[T], bounds: Option<(i32, i32)>, vector: Vector) {
        // Values are counted four at a time, so bounds that are hardly wider than what was seen spare a pass.
        let seen = self.window.len().next_multiple_of(4).clamp(4, vector.few_values::<T>());
        let is_narrow =
            |&(low, high): &(i32, i32)| (high.abs_diff(low) as usize) < seen && T::wrap(low).into() == low;
        let (low, high) = bounds.filter(is_narrow).unwrap_or_else(|| vector.min_max(values));
        if low == high {
            self.add(low, values.len());
        } else if (high.abs_diff(low) as usize) < vector.few_values::<T>()
            && self.cover(low.into(), high.into())
        {
            let counts = &mut [0; FEW_VALUES][..=(high - low) as usize];
            vector.count(values, T::wrap(low), counts);
            let window = &mut self.window[(i64::from(low) - self.first) as usize..];
            (0..counts.len()).for_each(|above| window[above][0] += counts[above]);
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
        Distribution::new(entries)
    }
}

#[inline(never)]
fn count_each<T: Lane, W>(values: &[T], window: &mut W, index: impl Fn(i32) -> usize)
where
    W: IndexMut<usize, Output = [u32; COPIES]> + ?Sized,
{
    let (groups, rest) = values.as_chunks::<{ 2 * COPIES }>();
    for group in groups {
        for (lane, &value) in group.iter().enumerate() {
            window[index(value.into())][lane % COPIES] += 1;
        }
    }
    rest.iter().for_each(|&value| window[index(value.into())][0] += 1);
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use super::*;

    #[test]
    fn every_way_of_counting_agrees_with_sorting() {
        let spreads = [1, 2, 4, 5, 8, 9, 16, 17, 55, 56, 57, 111, 112, 113, 255, 256, 257, 3000];
        for ((name, vector), spread, trials) in
            iproduct!(Vector::available(), spreads, [1, 32, 95, 96, 97, 2048, 8191])
        {
            let mut counts = Counts::for_each_of(1).remove(0);
            let mut all = Vec::new();
            for lowest in [i16::MIN, -7, i16::MAX - (spread - 1)] {
                let values =
                    (0..trials).map(|trial| lowest + (trial * 7919 % spread as usize) as i16).collect_vec();
                let bounds = (lowest != -7).then_some((lowest.into(), (lowest + (spread - 1)).into()));
                counts.add_all(&values, bounds, vector);
                all.extend(values);
            }
            let sorted = all.into_iter().sorted().dedup_with_count();
            let expected = sorted.map(|(count, value)| (value.into(), count as f64)).collect_vec();
            assert_eq!(counts.take().entries, expected, "{name}, {spread} values in {trials} trials");
        }
    }
}
