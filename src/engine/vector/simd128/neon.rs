//! The operations of `sse`, on Arm.

use std::arch::aarch64::*;

pub type Bytes = uint8x16_t;

pub fn is_available() -> bool {
    true
}

#[target_feature(enable = "neon")]
#[inline]
pub fn and(a: Bytes, b: Bytes) -> Bytes {
    vandq_u8(a, b)
}

#[target_feature(enable = "neon")]
#[inline]
pub fn xor(a: Bytes, b: Bytes) -> Bytes {
    veorq_u8(a, b)
}

#[target_feature(enable = "neon")]
#[inline]
pub fn select(mask: Bytes, a: Bytes, b: Bytes) -> Bytes {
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
    xor(shift_words::<LEFT>(a), vreinterpretq_u8_u64(vshrq_n_u64::<RIGHT>(vreinterpretq_u64_u8(a))))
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
    let bits = and(vceqzq_u8(bytes), vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201)));
    u32::from(vaddv_u8(vget_low_u8(bits))) | u32::from(vaddv_u8(vget_high_u8(bits))) << 8
}
