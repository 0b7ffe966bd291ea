//! The operations of the 128-bit kernels, on x86.

use std::arch::x86_64::*;

pub type Bytes = __m128i;

pub fn is_available() -> bool {
    is_x86_feature_detected!("sse4.1") && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "sse4.1")]
#[inline]
pub fn and(a: Bytes, b: Bytes) -> Bytes {
    _mm_and_si128(a, b)
}

#[target_feature(enable = "sse4.1")]
#[inline]
pub fn xor(a: Bytes, b: Bytes) -> Bytes {
    _mm_xor_si128(a, b)
}

/// Each byte of the mask is all ones, for the first, or all zeros.
#[target_feature(enable = "sse4.1")]
#[inline]
pub fn select(mask: Bytes, a: Bytes, b: Bytes) -> Bytes {
    _mm_blendv_epi8(b, a, mask)
}

/// A word is 64 bits.
#[target_feature(enable = "sse4.1")]
#[inline]
pub fn add_words(a: Bytes, b: Bytes) -> Bytes {
    _mm_add_epi64(a, b)
}

#[target_feature(enable = "sse4.1")]
#[inline]
pub fn shift_words<const LEFT: i32>(a: Bytes) -> Bytes {
    _mm_slli_epi64::<LEFT>(a)
}

/// The two distances add up to 64.
#[target_feature(enable = "sse4.1")]
#[inline]
pub fn rotate_words<const LEFT: i32, const RIGHT: i32>(a: Bytes) -> Bytes {
    xor(shift_words::<LEFT>(a), _mm_srli_epi64::<RIGHT>(a))
}

/// Each index is under 16.
#[target_feature(enable = "sse4.1")]
#[inline]
pub fn shuffle(entries: Bytes, indices: Bytes) -> Bytes {
    _mm_shuffle_epi8(entries, indices)
}

/// An index from 16 to 127 gives zero.
#[target_feature(enable = "sse4.1")]
#[inline]
pub fn shuffle_or_zero(entries: Bytes, indices: Bytes) -> Bytes {
    shuffle(entries, _mm_add_epi8(indices, _mm_set1_epi8(0x70)))
}

/// Of sixteen 16-bit lanes.
#[target_feature(enable = "sse4.1")]
#[inline]
pub fn low_bytes(a: Bytes, b: Bytes) -> Bytes {
    _mm_packus_epi16(and(a, _mm_set1_epi16(0xFF)), and(b, _mm_set1_epi16(0xFF)))
}

/// Sixteen 16-bit lanes, from their low and high bytes.
#[target_feature(enable = "sse4.1")]
#[inline]
pub fn interleave(low: Bytes, high: Bytes) -> [Bytes; 2] {
    [_mm_unpacklo_epi8(low, high), _mm_unpackhi_epi8(low, high)]
}

/// A mask of the sixteen unsigned 16-bit lanes that are at least their thresholds.
#[target_feature(enable = "sse4.1")]
#[inline]
pub fn reaches(lanes: [Bytes; 2], thresholds: [Bytes; 2]) -> Bytes {
    let half = |half: usize| _mm_cmpeq_epi16(_mm_max_epu16(lanes[half], thresholds[half]), lanes[half]);
    _mm_packs_epi16(half(0), half(1))
}

/// A bit for each byte that is zero.
#[target_feature(enable = "sse4.1")]
#[inline]
pub fn zeros(bytes: Bytes) -> u32 {
    _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_setzero_si128())) as u32
}
