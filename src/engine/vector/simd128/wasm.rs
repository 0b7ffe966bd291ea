//! The operations of `sse`, in WebAssembly.

use std::arch::wasm32::*;

pub type Bytes = v128;

pub fn is_available() -> bool {
    cfg!(target_feature = "simd128")
}

#[inline]
pub fn and(a: Bytes, b: Bytes) -> Bytes {
    v128_and(a, b)
}

#[inline]
pub fn xor(a: Bytes, b: Bytes) -> Bytes {
    v128_xor(a, b)
}

#[inline]
pub fn select(mask: Bytes, a: Bytes, b: Bytes) -> Bytes {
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
    xor(shift_words::<LEFT>(a), u64x2_shr(a, RIGHT as u32))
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
pub fn low_bytes(a: Bytes, b: Bytes) -> Bytes {
    u8x16_narrow_i16x8(and(a, u16x8_splat(0xFF)), and(b, u16x8_splat(0xFF)))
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
