//! Kernels for 16-bit lanes, written once for any vector that has a few operations. Each has a twin of the same
//! name in `plain`, which the compiler does not vectorise when it builds for size.

use super::{CHUNK, Operand};
use crate::dice::Arith;

/// How many values a byte may be given before it could overflow.
const COUNTED_IN_A_BYTE: usize = 240;

/// A vector of 16-bit lanes. A comparison gives all ones or all zeros in each.
///
/// # Safety
/// Any bytes are a valid one. Its operations may be used only by kernels that `Vector` has found the features for.
pub unsafe trait Shorts: Copy {
    const LANES: usize = size_of::<Self>() / 2;

    fn all(lane: i16) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn saturating_plus(self, other: Self) -> Self;
    fn saturating_minus(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn equals(self, other: Self) -> Self;
    fn exceeds(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn shift_right<const BITS: i32>(self) -> Self;
    fn any_negative(self) -> bool;
    /// A byte for each lane of the two, in any order, for [`Self::pick_bytes`].
    fn indices(self, other: Self) -> Self;
    /// Each lane from 0 to 15 picks one of the first 16 bytes, which the rest repeat. Any other gives zero.
    fn pick_bytes(self, indices: Self) -> Self;
    fn sum_of_bytes(self) -> u32;
}

/// Implements operations of [`Shorts`], each as one expression of a processor's own.
macro_rules! operations {
    ($($name:ident $(<$bits:ident>)? ($($argument:tt)*) $(-> $gives:ty)? = $body:expr;)*) => {$(
        #[inline(always)]
        #[allow(unused_unsafe, reason = "WebAssembly's are always safe")]
        fn $name $(<const $bits: i32>)? ($($argument)*) -> operations!(@gives $($gives)?) {
            // SAFETY: the trait's callers have found the features.
            unsafe { $body }
        }
    )*};
    (@gives) => { Self };
    (@gives $gives:ty) => { $gives };
}
pub(super) use operations;

/// A loop of up to four passes, written out. A build for size would keep the loop, and so its arrays in memory.
macro_rules! unrolled {
    ($passes:expr, |$index:ident| $body:expr) => {{
        const { assert!($passes <= 4) };
        unrolled!(@ $passes, $index, $body, 0 1 2 3)
    }};
    (@ $passes:expr, $index:ident, $body:expr, $($each:literal)*) => {{
        $(if $each < $passes {
            let $index: usize = $each;
            $body
        })*
    }};
}
pub(super) use unrolled;

#[inline(always)]
fn load<V: Shorts>(lanes: &[i16], vector: usize) -> V {
    let lanes = &lanes[vector * V::LANES..][..V::LANES];
    // SAFETY: these are a vector's bytes, any of which are valid.
    unsafe { lanes.as_ptr().cast::<V>().read_unaligned() }
}

#[inline(always)]
fn store<V: Shorts>(lanes: &mut [i16], vector: usize, value: V) {
    let lanes = &mut lanes[vector * V::LANES..][..V::LANES];
    // SAFETY: as above.
    unsafe { lanes.as_mut_ptr().cast::<V>().write_unaligned(value) }
}

/// Works out each vector of `out` from those of some operands. There is a loop for each way that they could come.
macro_rules! each {
    ($out:ident, |$($operand:ident),*| $body:expr) => {{
        let out = $out.as_chunks_mut::<CHUNK>().0;
        each!(@ out, $body, [] $($operand)*)
    }};
    (@ $out:ident, $body:expr, [$($column:ident)*] $next:ident $($rest:ident)*) => {
        match $next {
            Operand::Lanes(lanes) => {
                let $next = &lanes.as_chunks::<CHUNK>().0[..$out.len()];
                each!(@ $out, $body, [$($column)* $next] $($rest)*)
            }
            Operand::Same(number) => {
                let $next = V::all(number);
                each!(@ $out, $body, [$($column)*] $($rest)*)
            }
        }
    };
    (@ $out:ident, $body:expr, [$($column:ident)*]) => {
        for chunk in 0..$out.len() {
            unrolled!(CHUNK / V::LANES, |vector| {
                $(let $column = load::<V>(&$column[chunk], vector);)*
                store::<V>(&mut $out[chunk], vector, $body);
            });
        }
    };
}

/// `None` for the operations that have no instruction.
#[inline(always)]
pub fn arith<V: Shorts>(op: Arith, a: Operand<i16>, b: Operand<i16>, out: &mut [i16]) -> Option<bool> {
    let (one, mut flags) = (V::all(1), V::all(0));
    macro_rules! checked {
        ($wrapping:ident, $saturating:ident) => {{
            each!(out, |a, b| {
                flags = flags.or(a.$wrapping(b).xor(a.$saturating(b)));
                a.$wrapping(b)
            });
            return Some(flags.any_negative());
        }};
    }
    match op {
        Arith::Add => checked!(plus, saturating_plus),
        Arith::Subtract => checked!(minus, saturating_minus),
        Arith::Min => each!(out, |a, b| a.min(b)),
        Arith::Max => each!(out, |a, b| a.max(b)),
        Arith::Equal => each!(out, |a, b| a.equals(b).and(one)),
        Arith::NotEqual => each!(out, |a, b| a.equals(b).plus(one)),
        Arith::Less => each!(out, |a, b| b.exceeds(a).and(one)),
        Arith::AtMost => each!(out, |a, b| a.exceeds(b).plus(one)),
        Arith::And => each!(out, |a, b| a.and(b)),
        Arith::Or => each!(out, |a, b| a.or(b)),
        Arith::AndNot => each!(out, |a, b| a.and(b).xor(a)),
        Arith::Multiply | Arith::Divide | Arith::DivideUp | Arith::Remainder | Arith::ShiftRight => {
            return None;
        }
    }
    Some(false)
}

#[inline(always)]
pub fn select<V: Shorts>(when: &[i16], a: Operand<i16>, b: Operand<i16>, out: &mut [i16]) {
    let (when, zero) = (Operand::Lanes(when), V::all(0));
    each!(out, |when, a, b| a.xor(a.xor(b).and(when.equals(zero))))
}

#[inline(always)]
pub fn min_max<V: Shorts>(values: &[i16]) -> (i16, i16) {
    let (chunks, rest) = values.as_chunks::<CHUNK>();
    let (mut low, mut high) = (V::all(values[0]), V::all(values[0]));
    for chunk in chunks {
        unrolled!(CHUNK / V::LANES, |vector| {
            (low, high) = (low.min(load(chunk, vector)), high.max(load(chunk, vector)));
        });
    }
    let mut ends = [values[0]; 3 * CHUNK];
    let ends = &mut ends[..2 * V::LANES + rest.len()];
    ends[2 * V::LANES..].copy_from_slice(rest);
    store(ends, 0, low);
    store(ends, 1, high);
    super::plain::min_max(ends)
}

/// The values are whole chunks.
#[inline(always)]
pub fn count<V: Shorts>(values: &[i16], lowest: i16, counts: &mut [u32]) {
    // A byte is given one value by each pair of vectors, or in `sum_above` by each chunk.
    for values in values.chunks(COUNTED_IN_A_BYTE * CHUNK.min(2 * V::LANES)) {
        if let [lower, higher] = counts {
            let above = sum_above::<V>(values, lowest);
            (*lower, *higher) = (*lower + values.len() as u32 - above, *higher + above);
            continue;
        }
        let mut first = lowest;
        for counts in counts.chunks_mut(16) {
            match counts.len() {
                ..=4 => count_sixteen::<V, 1>(values, first, counts),
                5..=8 => count_sixteen::<V, 2>(values, first, counts),
                _ => count_sixteen::<V, 4>(values, first, counts),
            }
            first = first.wrapping_add(16);
        }
    }
}

/// Each value is the lowest or the next, so no lane's sum outgrows its low byte.
#[inline(always)]
fn sum_above<V: Shorts>(values: &[i16], lowest: i16) -> u32 {
    let chunks = values.as_chunks::<CHUNK>().0;
    let mut sums = [V::all(lowest.wrapping_mul(-(chunks.len() as i16))); 4];
    for chunk in chunks {
        unrolled!(CHUNK / V::LANES, |vector| {
            sums[vector] = sums[vector].plus(load(chunk, vector));
        });
    }
    let mut all = 0;
    unrolled!(CHUNK / V::LANES, |vector| all += sums[vector].sum_of_bytes());
    all
}

/// Each table turns four values into a 1 in one of a byte's four 2-bit fields, so one addition counts them all.
static TABLES: [[i16; CHUNK]; 4] = {
    let mut tables = [[0; CHUNK]; 4];
    let mut each = 0;
    while each < 4 * (CHUNK / 8) {
        let (table, lane) = (each % 4, each / 4 * 8 + each % 4 * 2);
        (tables[table][lane], tables[table][lane + 1]) = (0x0401, 0x4010);
        each += 1;
    }
    tables
};

/// Counts in fields of 2 bits, which are widened to 4 and then to 8 before they can overflow.
#[inline(always)]
fn count_sixteen<V: Shorts, const USED: usize>(values: &[i16], first: i16, counts: &mut [u32]) {
    let (first, zero, nibbles) = (V::all(first), V::all(0), V::all(0x0F0F));
    let mut in_bytes = [[zero; 4]; USED];
    for values in values.chunks(5 * 6 * V::LANES) {
        let mut in_nibbles = [[zero; 2]; USED];
        let mut threes = values.chunks_exact(6 * V::LANES);
        for values in &mut threes {
            add_three(values, first, &mut in_nibbles);
        }
        if !threes.remainder().is_empty() {
            add_three(threes.remainder(), first, &mut in_nibbles);
        }
        unrolled!(USED, |used| {
            // The odd fields were added with the even ones still between them.
            let [even, shifted] = in_nibbles[used];
            let fields = [even, shifted.minus(even.and(V::all(!0xF)).shift_right::<2>())];
            unrolled!(2, |field| {
                let (sums, wide) = (fields[field], &mut in_bytes[used]);
                wide[field] = wide[field].plus(sums.and(nibbles));
                wide[field + 2] = wide[field + 2].plus(sums.shift_right::<4>().and(nibbles));
            });
        });
    }
    for (value, count) in counts.iter_mut().enumerate() {
        *count += in_bytes[value / 4][value % 4].sum_of_bytes();
    }
}

/// Counts up to three vectors of bytes, which is as many as 2 bits can.
#[inline(always)]
fn add_three<V: Shorts, const USED: usize>(values: &[i16], first: V, in_nibbles: &mut [[V; 2]; USED]) {
    let (none, pairs) = (V::all(-1), V::all(0x3333));
    let mut indices = [none; 3];
    unrolled!(3, |byte| {
        if values.len() > 2 * byte * V::LANES {
            let has_second = values.len() > (2 * byte + 1) * V::LANES;
            let second =
                if has_second { load::<V>(values, 2 * byte + 1).saturating_minus(first) } else { none };
            indices[byte] = load::<V>(values, 2 * byte).saturating_minus(first).indices(second);
        }
    });
    unrolled!(USED, |used| {
        let (table, [even, shifted]) = (load::<V>(&TABLES[used], 0), &mut in_nibbles[used]);
        let sums = table
            .pick_bytes(indices[0])
            .plus(table.pick_bytes(indices[1]))
            .plus(table.pick_bytes(indices[2]));
        (*even, *shifted) = (even.plus(sums.and(pairs)), shifted.plus(sums.shift_right::<2>()));
    });
}

/// Declares these kernels for one kind of vector, under the attributes that it needs.
macro_rules! kernels {
    ($(#[$features:meta])* $vector:ty) => {
        $(#[$features])*
        pub fn arith(op: Arith, a: Operand<i16>, b: Operand<i16>, out: &mut [i16]) -> Option<bool> {
            shorts::arith::<$vector>(op, a, b, out)
        }

        $(#[$features])*
        pub fn select(when: &[i16], a: Operand<i16>, b: Operand<i16>, out: &mut [i16]) {
            shorts::select::<$vector>(when, a, b, out)
        }

        $(#[$features])*
        pub fn min_max(values: &[i16]) -> (i16, i16) {
            shorts::min_max::<$vector>(values)
        }

        $(#[$features])*
        pub fn count(values: &[i16], lowest: i16, counts: &mut [u32]) {
            shorts::count::<$vector>(values, lowest, counts)
        }
    };
}
pub(super) use kernels;
