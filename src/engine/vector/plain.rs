//! Kernels in plain Rust, for any processor.

use super::random::GENERATORS;
use super::{Bits, CHUNK, Generator, Lane, Operand};
use crate::dice::{Arith, SMALL_TABLE, Sampler};

/// Works an operation in each lane of `out`, and says whether it overflowed in any.
#[inline(always)]
pub fn arith<T: Lane>(op: Arith, a: Operand<T>, b: Operand<T>, out: &mut [T]) -> bool {
    // Each kernel gives its result and a flag, which is negative on overflow.
    let fits = T::default();
    let flag = |overflows: bool| fits.minus(overflows.into());
    macro_rules! inlined {
        (|$a:ident, $b:ident| $body:expr) => {
            each(
                a,
                b,
                out,
                #[inline(always)]
                |$a, $b| $body,
            )
        };
    }
    match op {
        Arith::Add => inlined!(|a, b| (a.plus(b), a.plus(b) ^ a.saturating_plus(b))),
        Arith::Subtract => inlined!(|a, b| (a.minus(b), a.minus(b) ^ a.saturating_minus(b))),
        Arith::Multiply => inlined!(|a, b| (a.times(b).0, flag(a.times(b).1))),
        // Only the lowest number over -1 overflows, and only then are all three negative.
        Arith::Divide => inlined!(|a, b| (divide(a, b, f64::floor), a & b & divide(a, b, f64::floor))),
        Arith::DivideUp => inlined!(|a, b| (divide(a, b, f64::ceil), a & b & divide(a, b, f64::ceil))),
        Arith::Remainder => {
            inlined!(|a, b| (unless_zero(b, a.minus(b.times(divide(a, b, f64::floor)).0)), fits))
        }
        Arith::ShiftRight => each(a, b, out, |a, b| (a.shift_right(b), fits)),
        Arith::Min => each(a, b, out, |a, b| (a.min(b), fits)),
        Arith::Max => each(a, b, out, |a, b| (a.max(b), fits)),
        Arith::Equal => each(a, b, out, |a, b| ((a == b).into(), fits)),
        Arith::NotEqual => each(a, b, out, |a, b| ((a != b).into(), fits)),
        Arith::Less => each(a, b, out, |a, b| ((a < b).into(), fits)),
        Arith::AtMost => each(a, b, out, |a, b| ((a <= b).into(), fits)),
        Arith::And => each(a, b, out, |a, b| (a & b, fits)),
        Arith::Or => each(a, b, out, |a, b| (a | b, fits)),
        Arith::AndNot => each(a, b, out, |a, b| (a & !b, fits)),
    }
}

/// No processor divides whole numbers by the vector. A double has digits enough that its quotient
/// of two 32-bit numbers is never on the wrong side of a whole one.
#[inline(always)]
fn divide<T: Lane>(a: T, b: T, round: impl Fn(f64) -> f64) -> T {
    // Adding this leaves a whole number in a double's low bits.
    const SHIFT: f64 = (3_u64 << 51) as f64;
    let quotient = round(f64::from(a.into()) / f64::from(b.into()));
    unless_zero(b, T::wrap((quotient + SHIFT).to_bits() as i32))
}

/// A zero divisor gives zero, which is within the bounds that the planner counts on.
#[inline(always)]
fn unless_zero<T: Lane>(divisor: T, result: T) -> T {
    if divisor == T::default() { divisor } else { result }
}

/// Sets each lane of `out` from what two operands hold there.
#[inline(always)]
fn fill_from<T: Lane>(a: Operand<T>, b: Operand<T>, out: &mut [T], mut work: impl FnMut(usize, T, T) -> T) {
    let lanes = out.len();
    macro_rules! each_lane {
        ($lane:ident, $a:expr, $b:expr) => {
            for $lane in 0..lanes {
                out[$lane] = work($lane, $a, $b);
            }
        };
    }
    match (a.first(lanes), b.first(lanes)) {
        (Operand::Lanes(a), Operand::Lanes(b)) => each_lane!(lane, a[lane], b[lane]),
        (Operand::Lanes(a), Operand::Same(b)) => each_lane!(lane, a[lane], b),
        (Operand::Same(a), Operand::Lanes(b)) => each_lane!(lane, a, b[lane]),
        (Operand::Same(a), Operand::Same(b)) => each_lane!(lane, a, b),
    }
}

#[inline(always)]
fn each<T: Lane>(a: Operand<T>, b: Operand<T>, out: &mut [T], op: impl Fn(T, T) -> (T, T)) -> bool {
    let mut flags = T::default();
    fill_from(
        a,
        b,
        out,
        #[inline(always)]
        |_, a, b| {
            let (value, flag) = op(a, b);
            flags = flags | flag;
            value
        },
    );
    flags < T::default()
}

#[inline(always)]
pub fn select<T: Lane>(when: &[T], a: Operand<T>, b: Operand<T>, out: &mut [T]) {
    let when = &when[..out.len()];
    fill_from(a, b, out, |lane, a, b| std::hint::select_unpredictable(when[lane] == T::default(), b, a));
}

/// The lowest and highest of some values.
#[inline(always)]
pub fn min_max<T: Lane>(values: &[T]) -> (T, T) {
    let (mut low, mut high) = (values[0], values[0]);
    for &value in values {
        (low, high) = (low.min(value), high.max(value));
    }
    (low, high)
}

/// Makes a pass over a batch for each value but the last, which gets the trials that are left.
#[inline(always)]
pub fn count<T: Lane>(values: &[T], lowest: T, counts: &mut [u32]) {
    let (last, others) = counts.split_last_mut().expect("there is a count for every value");
    *last += values.len() as u32;
    for above in 0..others.len() {
        let (wanted, mut count) = (lowest.plus(T::wrap(above as i32)), T::default());
        for &value in values {
            count = count.plus((value == wanted).into());
        }
        others[above] += count.into() as u32;
        *last -= count.into() as u32;
    }
}

pub fn fill(generator: &mut Generator, chunks: &mut [Bits]) {
    for index in 0..GENERATORS {
        let [mut a, mut b, mut c, mut d] = generator.state.map(|words| words[index]);
        for Bits(words) in chunks.iter_mut() {
            words[index] = a.wrapping_add(d).rotate_left(23).wrapping_add(a);
            (c, d) = (c ^ a, d ^ b);
            (a, b, c, d) = (a ^ d, b ^ c, c ^ b << 17, d.rotate_left(45));
        }
        for (words, word) in generator.state.iter_mut().zip([a, b, c, d]) {
            words[index] = word;
        }
    }
}

pub fn masks<T: Lane>(truths: &[T], masks: &mut [u32]) {
    for (mask, truths) in masks.iter_mut().zip(truths.as_chunks::<CHUNK>().0) {
        *mask = truths.iter().rev().fold(0, |mask, &truth| mask << 1 | u32::from(truth != T::default()));
    }
}

pub fn compress<T: Lane>(values: &[T], masks: &[u32], out: &mut [T]) {
    let mut kept = 0;
    for (values, mask) in values.as_chunks::<CHUNK>().0.iter().zip(masks) {
        for (lane, &value) in values.iter().enumerate() {
            out[kept] = value;
            kept += (mask >> lane & 1) as usize;
        }
    }
}

pub fn expand<T: Lane>(values: &[T], masks: &[u32], out: &mut [T]) {
    let set = (0..masks.len() * CHUNK).filter(|lane| masks[lane / CHUNK] >> (lane % CHUNK) & 1 == 1);
    set.zip(values).for_each(|(lane, &value)| out[lane] = value);
}

pub fn pick(entries: &[i16; SMALL_TABLE], indices: &[i16], out: &mut [i16]) {
    out.iter_mut().zip(indices).for_each(|(out, &index)| *out = entries[index as usize % SMALL_TABLE]);
}

pub fn draw<T: Lane>(sampler: &Sampler, query: usize, bits: &[Bits], out: &mut [T], escapes: &mut [u32]) {
    let values = &sampler.values[query];
    for ((bits, out), escapes) in bits.iter().zip(out.as_chunks_mut::<CHUNK>().0).zip(escapes) {
        *escapes = 0;
        for (lane, out) in out.iter_mut().enumerate() {
            let entry = sampler.pick(bits.of(lane));
            *out = T::wrap(values[usize::from(entry)]);
            if entry == 0 {
                *escapes |= 1 << lane;
            }
        }
    }
}
