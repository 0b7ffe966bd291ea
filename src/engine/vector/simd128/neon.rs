//! The operations of `sse`, on Arm.

use std::arch::aarch64::*;

use crate::engine::vector::shorts::{Shorts, operations};

pub type Bytes = uint8x16_t;

pub fn is_available() -> bool {
    true
}

/// An operation on bytes that are read as 16-bit lanes.
macro_rules! on_lanes {
    ($operation:ident($($bytes:expr),*)) => { $operation($(vreinterpretq_s16_u8($bytes)),*) };
}

// SAFETY: any bytes are a valid one.
unsafe impl Shorts for Bytes {
    operations! {
        all(lane: i16) = vreinterpretq_u8_s16(vdupq_n_s16(lane));
        plus(self, other: Self) = vreinterpretq_u8_s16(on_lanes!(vaddq_s16(self, other)));
        minus(self, other: Self) = vreinterpretq_u8_s16(on_lanes!(vsubq_s16(self, other)));
        saturating_plus(self, other: Self) = vreinterpretq_u8_s16(on_lanes!(vqaddq_s16(self, other)));
        saturating_minus(self, other: Self) = vreinterpretq_u8_s16(on_lanes!(vqsubq_s16(self, other)));
        min(self, other: Self) = vreinterpretq_u8_s16(on_lanes!(vminq_s16(self, other)));
        max(self, other: Self) = vreinterpretq_u8_s16(on_lanes!(vmaxq_s16(self, other)));
        equals(self, other: Self) = vreinterpretq_u8_u16(on_lanes!(vceqq_s16(self, other)));
        exceeds(self, other: Self) = vreinterpretq_u8_u16(on_lanes!(vcgtq_s16(self, other)));
        and(self, other: Self) = vandq_u8(self, other);
        or(self, other: Self) = vorrq_u8(self, other);
        xor(self, other: Self) = veorq_u8(self, other);
        shift_right<BITS>(self) = vreinterpretq_u8_u16(vshrq_n_u16::<BITS>(vreinterpretq_u16_u8(self)));
        any_negative(self) -> bool = on_lanes!(vminvq_s16(self)) < 0;
        indices(self, other: Self) =
            vreinterpretq_u8_s8(vcombine_s8(on_lanes!(vqmovn_s16(self)), on_lanes!(vqmovn_s16(other))));
        pick_bytes(self, indices: Self) = vqtbl1q_u8(self, indices);
        sum_of_bytes(self) -> u32 = vaddlvq_u8(self).into();
    }
}

#[target_feature(enable = "neon")]
#[inline]
pub fn blend(mask: Bytes, a: Bytes, b: Bytes) -> Bytes {
    vbslq_u8(mask, a, b)
}

#[target_feature(enable = "neon")]
#[inline]
pub fn add_words(a: Bytes, b: Bytes) -> Bytes {
    vreinterpretq_u8_u64(vaddq_u64(vreinterpretq_u64_u8(a), vreinterpretq_u64_u8(b)))
}

#[target_feature(enable = "neon")]
#[inline]
pub fn shift_words<const LEFT: i32>(a: Bytes) -> Bytes {
    vreinterpretq_u8_u64(vshlq_n_u64::<LEFT>(vreinterpretq_u64_u8(a)))
}

#[target_feature(enable = "neon")]
#[inline]
pub fn rotate_words<const LEFT: i32, const RIGHT: i32>(a: Bytes) -> Bytes {
    Bytes::xor(shift_words::<LEFT>(a), vreinterpretq_u8_u64(vshrq_n_u64::<RIGHT>(vreinterpretq_u64_u8(a))))
}

#[target_feature(enable = "neon")]
#[inline]
pub fn shuffle(entries: Bytes, indices: Bytes) -> Bytes {
    vqtbl1q_u8(entries, indices)
}

#[target_feature(enable = "neon")]
#[inline]
pub fn shuffle_or_zero(entries: Bytes, indices: Bytes) -> Bytes {
    shuffle(entries, indices)
}

#[target_feature(enable = "neon")]
#[inline]
pub fn shuffle_over(kept: Bytes, entries: Bytes, indices: Bytes) -> Bytes {
    vqtbx1q_u8(kept, entries, indices)
}

#[target_feature(enable = "neon")]
#[inline]
pub fn low_bytes(a: Bytes, b: Bytes) -> Bytes {
    vuzp1q_u8(a, b)
}

#[target_feature(enable = "neon")]
#[inline]
pub fn interleave(low: Bytes, high: Bytes) -> [Bytes; 2] {
    [vzip1q_u8(low, high), vzip2q_u8(low, high)]
}

#[target_feature(enable = "neon")]
#[inline]
pub fn reaches(lanes: [Bytes; 2], thresholds: [Bytes; 2]) -> Bytes {
    let half =
        |half: usize| vcgeq_u16(vreinterpretq_u16_u8(lanes[half]), vreinterpretq_u16_u8(thresholds[half]));
    low_bytes(vreinterpretq_u8_u16(half(0)), vreinterpretq_u8_u16(half(1)))
}

#[target_feature(enable = "neon")]
#[inline]
pub fn zeros(bytes: Bytes) -> u32 {
    let bits = Bytes::and(vceqzq_u8(bytes), vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201)));
    u32::from(vaddv_u8(vget_low_u8(bits))) | u32::from(vaddv_u8(vget_high_u8(bits))) << 8
}
