//! The operations of the 128-bit kernels, on x86.

use std::arch::x86_64::*;
use std::mem::transmute;

use crate::engine::vector::shorts::{Shorts, operations};

pub type Bytes = __m128i;

pub fn is_available() -> bool {
    is_x86_feature_detected!("sse4.1") && is_x86_feature_detected!("popcnt")
}

// SAFETY: any bytes are a valid one.
unsafe impl Shorts for Bytes {
    operations! {
        all(lane: i16) = _mm_set1_epi16(lane);
        plus(self, other: Self) = _mm_add_epi16(self, other);
        minus(self, other: Self) = _mm_sub_epi16(self, other);
        saturating_plus(self, other: Self) = _mm_adds_epi16(self, other);
        saturating_minus(self, other: Self) = _mm_subs_epi16(self, other);
        min(self, other: Self) = _mm_min_epi16(self, other);
        max(self, other: Self) = _mm_max_epi16(self, other);
        equals(self, other: Self) = _mm_cmpeq_epi16(self, other);
        exceeds(self, other: Self) = _mm_cmpgt_epi16(self, other);
        and(self, other: Self) = _mm_and_si128(self, other);
        or(self, other: Self) = _mm_or_si128(self, other);
        xor(self, other: Self) = _mm_xor_si128(self, other);
        shift_right<BITS>(self) = _mm_srli_epi16::<BITS>(self);
        any_negative(self) -> bool = _mm_movemask_epi8(self) as u32 & 0xAAAA_AAAA != 0;
        indices(self, other: Self) = _mm_adds_epu8(_mm_packs_epi16(self, other), _mm_set1_epi8(0x70));
        pick_bytes(self, indices: Self) = _mm_shuffle_epi8(self, indices);
        sum_of_bytes(self) -> u32 = {
            let sums: [u64; 2] = transmute(_mm_sad_epu8(self, Self::all(0)));
            (sums[0] + sums[1]) as u32
        };
    }
}

/// Each byte of the mask is all ones, for the first, or all zeros.
#[target_feature(enable = "sse4.1")]
#[inline]
pub fn blend(mask: Bytes, a: Bytes, b: Bytes) -> Bytes {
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
    Bytes::xor(shift_words::<LEFT>(a), _mm_srli_epi64::<RIGHT>(a))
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

/// Each index is under 16, or else 255, which keeps a byte of `kept`.
#[target_feature(enable = "sse4.1")]
#[inline]
pub fn shuffle_over(kept: Bytes, entries: Bytes, indices: Bytes) -> Bytes {
    _mm_blendv_epi8(shuffle(entries, indices), kept, indices)
}

/// Of sixteen 16-bit lanes.
#[target_feature(enable = "sse4.1")]
#[inline]
pub fn low_bytes(a: Bytes, b: Bytes) -> Bytes {
    _mm_packus_epi16(Bytes::and(a, _mm_set1_epi16(0xFF)), Bytes::and(b, _mm_set1_epi16(0xFF)))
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
