//! Kernels in plain Rust, for any processor.

use super::random::GENERATORS;
use super::{Bits, Bytes, CHUNK, Generator, Lane, Operand};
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

#[inline(always)]
fn each<T: Lane>(a: Operand<T>, b: Operand<T>, out: &mut [T], op: impl Fn(T, T) -> (T, T)) -> bool {
    let mut flags = T::default();
    let mut set = |out: &mut T, (value, flag): (T, T)| (*out, flags) = (value, flags | flag);
    match (a, b) {
        (Operand::Lanes(a), Operand::Lanes(b)) => {
            for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
                set(out, op(a, b));
            }
        }
        (Operand::Lanes(a), Operand::Same(b)) => {
            for (out, &a) in out.iter_mut().zip(a) {
                set(out, op(a, b));
            }
        }
        (Operand::Same(a), Operand::Lanes(b)) => {
            for (out, &b) in out.iter_mut().zip(b) {
                set(out, op(a, b));
            }
        }
        (Operand::Same(_), Operand::Same(_)) => {
            unreachable!("two constants are worked without a column")
        }
    }
    flags < T::default()
}

#[inline(always)]
pub fn select<T: Lane>(when: &[T], a: Operand<T>, b: Operand<T>, out: &mut [T]) {
    let pick = |when: T, a: T, b: T| std::hint::select_unpredictable(when == T::default(), b, a);
    let lanes = out.iter_mut().zip(when);
    match (a, b) {
        (Operand::Lanes(a), Operand::Lanes(b)) => {
            for (((out, &when), &a), &b) in lanes.zip(a).zip(b) {
                *out = pick(when, a, b);
            }
        }
        (Operand::Lanes(a), Operand::Same(b)) => {
            for ((out, &when), &a) in lanes.zip(a) {
                *out = pick(when, a, b);
            }
        }
        (Operand::Same(a), Operand::Lanes(b)) => {
            for ((out, &when), &b) in lanes.zip(b) {
                *out = pick(when, a, b);
            }
        }
        (Operand::Same(a), Operand::Same(b)) => {
            for (out, &when) in lanes {
                *out = pick(when, a, b);
            }
        }
    }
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

/// How many of a batch's values equal one.
#[inline(always)]
pub fn count<T: Lane>(values: &[T], wanted: T) -> usize {
    let mut count = T::default();
    for &value in values {
        count = count.plus((value == wanted).into());
    }
    count.into() as usize
}

/// How many bytes equal one, in fewer than 256 rows.
#[inline(always)]
pub fn count_bytes(rows: &[Bytes], wanted: u8) -> usize {
    let mut counts = [0_u8; Bytes::ROW];
    for Bytes(row) in rows {
        for (count, &byte) in counts.iter_mut().zip(row) {
            *count += u8::from(byte == wanted);
        }
    }
    counts.iter().map(|&count| u32::from(count)).sum::<u32>() as usize
}

/// Writes how far each value is above the lowest.
#[inline(always)]
pub fn narrow<T: Lane>(values: &[T], lowest: T, rows: &mut [Bytes]) {
    let (whole, rest) = values.as_chunks::<{ Bytes::ROW }>();
    for (row, values) in rows.iter_mut().zip(whole) {
        *row = Bytes::above(values, lowest);
    }
    if !rest.is_empty() {
        rows[whole.len()] = Bytes::above(rest, lowest);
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
