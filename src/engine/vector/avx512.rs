//! Kernels for 512-bit vectors, each of which is one chunk. Each has a twin of the same name in `plain`.

use std::arch::x86_64::*;
use std::mem::transmute;

pub use super::avx2::pick;
use super::shorts::{self, Shorts, operations};
use super::{Bits, CHUNK, Generator, Operand};
use crate::dice::{Arith, SMALL_TABLE, SmallTable};

pub fn is_available() -> bool {
    super::avx2::is_available()
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vl")
}

/// Early AVX-512 processors can neither compress nor expand 16-bit lanes.
pub fn moves_short_lanes() -> bool {
    is_x86_feature_detected!("avx512vbmi2")
}

#[target_feature(enable = "avx512bw,avx512vl,popcnt")]
pub fn run<R>(work: impl FnOnce() -> R) -> R {
    work()
}

// SAFETY: any bytes are a valid one.
unsafe impl Shorts for __m512i {
    operations! {
        all(lane: i16) = _mm512_set1_epi16(lane);
        plus(self, other: Self) = _mm512_add_epi16(self, other);
        minus(self, other: Self) = _mm512_sub_epi16(self, other);
        saturating_plus(self, other: Self) = _mm512_adds_epi16(self, other);
        saturating_minus(self, other: Self) = _mm512_subs_epi16(self, other);
        min(self, other: Self) = _mm512_min_epi16(self, other);
        max(self, other: Self) = _mm512_max_epi16(self, other);
        equals(self, other: Self) = _mm512_movm_epi16(_mm512_cmpeq_epi16_mask(self, other));
        exceeds(self, other: Self) = _mm512_movm_epi16(_mm512_cmpgt_epi16_mask(self, other));
        and(self, other: Self) = _mm512_and_si512(self, other);
        or(self, other: Self) = _mm512_or_si512(self, other);
        xor(self, other: Self) = _mm512_xor_si512(self, other);
        shift_right<BITS>(self) = _mm512_srl_epi16(self, _mm_cvtsi32_si128(BITS));
        any_negative(self) -> bool = _mm512_movepi16_mask(self) != 0;
        indices(self, other: Self) = _mm512_adds_epu8(_mm512_packs_epi16(self, other), _mm512_set1_epi8(0x70));
        pick_bytes(self, indices: Self) = _mm512_shuffle_epi8(self, indices);
        sum_of_bytes(self) -> u32 = _mm512_reduce_add_epi64(_mm512_sad_epu8(self, Self::all(0))) as u32;
    }
}

shorts::kernels!(
    #[target_feature(enable = "avx512bw,avx512vl")]
    __m512i
);

#[inline(always)]
fn vector(chunk: [i16; CHUNK]) -> __m512i {
    // SAFETY: both are 64 bytes, any of which are valid.
    unsafe { transmute(chunk) }
}

#[inline(always)]
fn lanes(vector: __m512i) -> [i16; CHUNK] {
    // SAFETY: both are 64 bytes, any of which are valid.
    unsafe { transmute(vector) }
}

#[target_feature(enable = "avx512bw")]
pub fn fill(generator: &mut Generator, chunks: &mut [Bits]) {
    // SAFETY: both are 256 bytes, any of which are valid.
    let [mut a, mut b, mut c, mut d]: [__m512i; 4] = unsafe { transmute(generator.state) };
    for chunk in chunks {
        let words = _mm512_add_epi64(_mm512_rol_epi64::<23>(_mm512_add_epi64(a, d)), a);
        // SAFETY: both are 64 bytes, any of which are valid.
        chunk.0 = unsafe { transmute::<__m512i, [u64; 8]>(words) };
        (c, d) = (_mm512_xor_si512(c, a), _mm512_xor_si512(d, b));
        let shifted = _mm512_slli_epi64::<17>(b);
        (a, b) = (_mm512_xor_si512(a, d), _mm512_xor_si512(b, c));
        (c, d) = (_mm512_xor_si512(c, shifted), _mm512_rol_epi64::<45>(d));
    }
    // SAFETY: both are 256 bytes, any of which are valid.
    generator.state = unsafe { transmute::<[__m512i; 4], [[u64; 8]; 4]>([a, b, c, d]) };
}

#[target_feature(enable = "avx512bw")]
pub fn masks(truths: &[i16], masks: &mut [u32]) {
    for (mask, &truths) in masks.iter_mut().zip(truths.as_chunks().0) {
        *mask = _mm512_test_epi16_mask(vector(truths), vector(truths));
    }
}

#[target_feature(enable = "avx512bw,popcnt")]
pub fn compress(values: &[i16], masks: &[u32], out: &mut [i16]) {
    if moves_short_lanes() {
        // SAFETY: the one further feature that it needs was just found.
        unsafe { compress_whole_chunks(values, masks, out) }
    } else {
        super::simd128::compress(values, masks, out)
    }
}

#[target_feature(enable = "avx512bw,avx512vbmi2,popcnt")]
fn compress_whole_chunks(values: &[i16], masks: &[u32], out: &mut [i16]) {
    let mut kept = 0;
    for (&values, &mask) in values.as_chunks().0.iter().zip(masks) {
        // Compressing straight to memory is very slow on some processors.
        out[kept..kept + CHUNK].copy_from_slice(&lanes(_mm512_maskz_compress_epi16(mask, vector(values))));
        kept += mask.count_ones() as usize;
    }
}

#[target_feature(enable = "avx512bw,popcnt")]
pub fn expand(values: &[i16], masks: &[u32], out: &mut [i16]) {
    if moves_short_lanes() {
        // SAFETY: as above.
        unsafe { expand_whole_chunks(values, masks, out) }
    } else {
        super::simd128::expand(values, masks, out)
    }
}

#[target_feature(enable = "avx512bw,avx512vbmi2,popcnt")]
fn expand_whole_chunks(values: &[i16], masks: &[u32], out: &mut [i16]) {
    let mut used = 0;
    for (out, &mask) in out.as_chunks_mut().0.iter_mut().zip(masks) {
        let next = values[used..].first_chunk().expect("there is a chunk to spare");
        *out = lanes(_mm512_mask_expand_epi16(vector(*out), mask, vector(*next)));
        used += mask.count_ones() as usize;
    }
}

/// The entry that the low six bits of each lane pick.
#[target_feature(enable = "avx512bw")]
#[inline]
fn look_up(table: &[i16; SMALL_TABLE], indices: __m512i) -> __m512i {
    let halves = table.as_chunks().0;
    _mm512_permutex2var_epi16(vector(halves[0]), indices, vector(halves[1]))
}

#[target_feature(enable = "avx512bw")]
pub fn draw(table: &SmallTable, query: usize, bits: &[Bits], out: &mut [i16], escapes: &mut [u32]) {
    let (thresholds, aliases, values) = (table.thresholds, table.aliases, table.values[query]);
    let low_bits = _mm512_set1_epi16(table.columns as i16 - 1);
    for ((bits, out), escapes) in bits.iter().zip(out.as_chunks_mut().0).zip(escapes) {
        let bits = vector(bits.lanes());
        let columns = _mm512_and_si512(bits, low_bits);
        let own = _mm512_cmplt_epu16_mask(bits, look_up(&thresholds, columns));
        let entries = _mm512_mask_blend_epi16(own, look_up(&aliases, columns), columns);
        *out = lanes(look_up(&values, entries));
        *escapes = _mm512_testn_epi16_mask(entries, entries);
    }
}
