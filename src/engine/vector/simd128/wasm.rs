//! The operations of `sse`, in WebAssembly.

use std::arch::wasm32::*;

use crate::engine::vector::shorts::{Shorts, operations};

pub type Bytes = v128;

pub fn is_available() -> bool {
    cfg!(target_feature = "simd128")
}

// SAFETY: any bytes are a valid one.
unsafe impl Shorts for Bytes {
    operations! {
        all(lane: i16) = i16x8_splat(lane);
        plus(self, other: Self) = i16x8_add(self, other);
        minus(self, other: Self) = i16x8_sub(self, other);
        saturating_plus(self, other: Self) = i16x8_add_sat(self, other);
        saturating_minus(self, other: Self) = i16x8_sub_sat(self, other);
        min(self, other: Self) = i16x8_min(self, other);
        max(self, other: Self) = i16x8_max(self, other);
        equals(self, other: Self) = i16x8_eq(self, other);
        exceeds(self, other: Self) = i16x8_gt(self, other);
        and(self, other: Self) = v128_and(self, other);
        or(self, other: Self) = v128_or(self, other);
        xor(self, other: Self) = v128_xor(self, other);
        shift_right<BITS>(self) = u16x8_shr(self, BITS as u32);
        any_negative(self) -> bool = i16x8_bitmask(self) != 0;
        indices(self, other: Self) = i8x16_narrow_i16x8(self, other);
        pick_bytes(self, indices: Self) = u8x16_swizzle(self, indices);
        sum_of_bytes(self) -> u32 = {
            let sums = u32x4_extadd_pairwise_u16x8(u16x8_extadd_pairwise_u8x16(self));
            let halves = u64x2_extract_lane::<0>(sums) + u64x2_extract_lane::<1>(sums);
            (halves + (halves >> 32)) as u32
        };
    }
}

#[inline]
pub fn blend(mask: Bytes, a: Bytes, b: Bytes) -> Bytes {
    v128_bitselect(a, b, mask)
}

#[inline]
pub fn add_words(a: Bytes, b: Bytes) -> Bytes {
    u64x2_add(a, b)
}

#[inline]
pub fn shift_words<const LEFT: i32>(a: Bytes) -> Bytes {
    u64x2_shl(a, LEFT as u32)
}

#[inline]
pub fn rotate_words<const LEFT: i32, const RIGHT: i32>(a: Bytes) -> Bytes {
    Bytes::xor(shift_words::<LEFT>(a), u64x2_shr(a, RIGHT as u32))
}

#[inline]
pub fn shuffle(entries: Bytes, indices: Bytes) -> Bytes {
    u8x16_swizzle(entries, indices)
}

#[inline]
pub fn shuffle_or_zero(entries: Bytes, indices: Bytes) -> Bytes {
    shuffle(entries, indices)
}

#[inline]
pub fn shuffle_over(kept: Bytes, entries: Bytes, indices: Bytes) -> Bytes {
    blend(u8x16_eq(indices, u8x16_splat(255)), kept, shuffle(entries, indices))
}

#[inline]
pub fn low_bytes(a: Bytes, b: Bytes) -> Bytes {
    u8x16_narrow_i16x8(Bytes::and(a, u16x8_splat(0xFF)), Bytes::and(b, u16x8_splat(0xFF)))
}

#[inline]
pub fn interleave(low: Bytes, high: Bytes) -> [Bytes; 2] {
    [
        u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(low, high),
        u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(low, high),
    ]
}

#[inline]
pub fn reaches(lanes: [Bytes; 2], thresholds: [Bytes; 2]) -> Bytes {
    i8x16_narrow_i16x8(u16x8_ge(lanes[0], thresholds[0]), u16x8_ge(lanes[1], thresholds[1]))
}

#[inline]
pub fn zeros(bytes: Bytes) -> u32 {
    u8x16_bitmask(u8x16_eq(bytes, u8x16_splat(0))).into()
}
