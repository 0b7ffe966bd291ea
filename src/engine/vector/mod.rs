//! The loops that work a whole column of trials, compiled once for each vector width.
//!
//! Each is a loop in [`plain`], which the compiler may vectorise. Those that most trials spend their time in are
//! also written out with each processor's vectors, and tested against their plain twins. This is the only module
//! with `unsafe` code.
#![allow(unsafe_code, clippy::needless_range_loop)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod lane;
mod plain;
mod random;
#[cfg_attr(
    not(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128")),
    allow(unused)
)]
mod shorts;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
mod simd128;

use std::sync::LazyLock;

pub use lane::{Aligned, CHUNK, Lane, Operand};
pub use random::{Bits, Generator};

use crate::dice::{Arith, SMALL_TABLE, Sampler};

/// The most that [`Vector::few_values`] gives.
pub const FEW_VALUES: usize = 112;

/// A vector width that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vector(Width);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Width {
    Plain,
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
    Simd128,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// Calls the kernel for a width, if there is one, or else works out the last expression.
macro_rules! kernel {
    ($vector:expr, $name:ident($($argument:expr),*), $otherwise:expr) => {
        match $vector.0 {
            Width::Plain => $otherwise,
            // SAFETY: `available` makes this width only on a processor that has its features.
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
            #[allow(unused_unsafe, reason = "WebAssembly's are always safe")]
            Width::Simd128 => unsafe { simd128::$name($($argument),*) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Width::Avx2 => unsafe { avx2::$name($($argument),*) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Width::Avx512 => unsafe { avx512::$name($($argument),*) },
        }
    };
}

impl Vector {
    /// Each width that this processor has, with its name, from the narrowest.
    pub fn available() -> Vec<(&'static str, Self)> {
        let widths = [
            Some(("plain", Width::Plain)),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
            simd128::is_available().then_some(("simd128", Width::Simd128)),
            #[cfg(target_arch = "x86_64")]
            avx2::is_available().then_some(("avx2", Width::Avx2)),
            #[cfg(target_arch = "x86_64")]
            avx512::is_available().then_some(("avx512", Width::Avx512)),
        ];
        widths.into_iter().flatten().map(|(name, width)| (name, Self(width))).collect()
    }

    /// The fastest, unless `SORTILEGE_VECTOR` names another.
    pub fn chosen() -> Self {
        static CHOSEN: LazyLock<Vector> = LazyLock::new(|| {
            #[cfg(not(target_family = "wasm"))]
            let asked = std::env::var("SORTILEGE_VECTOR").unwrap_or_default();
            #[cfg(target_family = "wasm")]
            let asked = crate::host::vector();
            let widths = Vector::available();
            let named = widths.iter().find(|(name, _)| *name == asked);
            named.or(widths.iter().rfind(|(_, width)| width.pays())).expect("plain loops always do").1
        });
        *CHOSEN
    }

    /// Whether it beats the narrower ones. The first processors with AVX-512 are quicker without it.
    fn pays(self) -> bool {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Width::Avx512 => avx512::moves_short_lanes(),
            _ => true,
        }
    }

    /// Runs plain loops compiled for this width. Only what is inlined into `work` gains.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        match self.0 {
            // SAFETY: `available` makes this width only on a processor that has its features.
            #[cfg(target_arch = "x86_64")]
            Width::Avx2 => unsafe { avx2::run(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Width::Avx512 => unsafe { avx512::run(work) },
            // The compiler uses 128-bit vectors unasked.
            _ => work(),
        }
    }

    /// Works an operation in each lane of `out`, which is whole chunks. Says whether it overflowed in any.
    #[inline(always)]
    pub fn arith<T: Lane>(self, op: Arith, a: Operand<T>, b: Operand<T>, out: &mut [T]) -> bool {
        if let (Some(a), Some(b), Some(out)) = (a.as_short(), b.as_short(), T::as_short_mut(out))
            && let Some(overflows) = kernel!(self, arith(op, a, b, out), None)
        {
            return overflows;
        }
        self.run(
            #[inline(always)]
            || plain::arith(op, a, b, out),
        )
    }

    #[inline(always)]
    pub fn select<T: Lane>(self, when: &[T], a: Operand<T>, b: Operand<T>, out: &mut [T]) {
        match (T::as_short(when), a.as_short(), b.as_short(), T::as_short_mut(out)) {
            (Some(when), Some(a), Some(b), Some(out)) => {
                kernel!(self, select(when, a, b, out), plain::select(when, a, b, out))
            }
            _ => self.run(
                #[inline(always)]
                || plain::select(when, a, b, out),
            ),
        }
    }

    #[inline]
    pub fn min_max<T: Lane>(self, values: &[T]) -> (i32, i32) {
        let Some(short) = T::as_short(values) else {
            let (low, high) = self.run(
                #[inline(always)]
                || plain::min_max(values),
            );
            return (low.into(), high.into());
        };
        let (low, high) = kernel!(self, min_max(short), plain::min_max(short));
        (low.into(), high.into())
    }

    /// Adds to the counts of `lowest` and the values above it. No value lies outside them.
    pub fn count<T: Lane>(self, values: &[T], lowest: T, counts: &mut [u32]) {
        let Some(values) = T::as_short(values).filter(|_| self.has_kernels::<T>()) else {
            return self.run(
                #[inline(always)]
                || plain::count(values, lowest, counts),
            );
        };
        let (whole, rest) = values.split_at(values.len() / CHUNK * CHUNK);
        let lowest = lowest.into() as i16;
        kernel!(self, count(whole, lowest, counts), plain::count(whole, lowest, counts));
        rest.iter().for_each(|&value| counts[usize::from(value.abs_diff(lowest))] += 1);
    }

    /// Up to this many different values, [`Self::count`] is quicker than a visit to each trial.
    pub fn few_values<T: Lane>(self) -> usize {
        match self.0 {
            _ if !self.has_kernels::<T>() => 8,
            #[cfg(target_arch = "x86_64")]
            Width::Avx2 | Width::Avx512 => FEW_VALUES,
            _ => FEW_VALUES / 2,
        }
    }

    /// Whether these lanes are worked by more than plain loops.
    #[inline]
    pub fn has_kernels<T: Lane>(self) -> bool {
        T::IS_SHORT && self.0 != Width::Plain
    }

    /// Gives each chunk the next word of each generator.
    pub fn fill(self, generator: &mut Generator, chunks: &mut [Bits]) {
        kernel!(self, fill(generator, chunks), plain::fill(generator, chunks))
    }

    /// Sets a bit for each truth that holds.
    pub fn masks<T: Lane>(self, truths: &[T], masks: &mut [u32]) {
        match T::as_short(truths) {
            Some(short) => kernel!(self, masks(short, masks), plain::masks(truths, masks)),
            None => plain::masks(truths, masks),
        }
    }

    /// Copies the values whose bits are set to the start of `out`, which needs a chunk to spare.
    pub fn compress<T: Lane>(self, values: &[T], masks: &[u32], out: &mut [T]) {
        match (T::as_short(values), T::as_short_mut(out)) {
            (Some(values), Some(out)) => {
                kernel!(self, compress(values, masks, out), plain::compress(values, masks, out))
            }
            _ => plain::compress(values, masks, out),
        }
    }

    /// Copies `values`, which needs a chunk to spare, in order to the lanes whose bits are set.
    pub fn expand<T: Lane>(self, values: &[T], masks: &[u32], out: &mut [T]) {
        match (T::as_short(values), T::as_short_mut(out)) {
            (Some(values), Some(out)) => {
                kernel!(self, expand(values, masks, out), plain::expand(values, masks, out))
            }
            _ => plain::expand(values, masks, out),
        }
    }

    /// Gives each index its entry, where the entries stand for `first` and up. Any other index gets any entry.
    pub fn look_up<T: Lane>(self, first: i32, entries: &[i32], indices: &[T], out: &mut [T]) {
        let last = entries.len().checked_sub(1).expect("there is an entry");
        match (T::as_short(indices), T::as_short_mut(out)) {
            (Some(indices), Some(out)) if last < SMALL_TABLE => {
                // Neighbouring indices differ in their low bits, so those alone pick from a table that is turned.
                let turned =
                    |low: usize| entries[(low.wrapping_sub(first as usize) % SMALL_TABLE).min(last)] as i16;
                let entries = &std::array::from_fn(turned);
                kernel!(self, pick(entries, indices, out), plain::pick(entries, indices, out))
            }
            _ => {
                let entry = |index: T| entries[(index.into().wrapping_sub(first) as u32 as usize).min(last)];
                out.iter_mut().zip(indices).for_each(|(out, &index)| *out = T::wrap(entry(index)));
            }
        }
    }

    /// Draws one query's value for each sixteen bits, and sets a bit for each draw that escapes.
    pub fn draw<T: Lane>(
        self,
        sampler: &Sampler,
        query: usize,
        bits: &[Bits],
        out: &mut [T],
        escapes: &mut [u32],
    ) {
        match (&sampler.small, T::as_short_mut(out)) {
            (Some(table), Some(out)) => {
                kernel!(
                    self,
                    draw(table, query, bits, out, escapes),
                    plain::draw(sampler, query, bits, out, escapes)
                )
            }
            _ => plain::draw(sampler, query, bits, out, escapes),
        }
    }
}

#[cfg(test)]
mod tests;
