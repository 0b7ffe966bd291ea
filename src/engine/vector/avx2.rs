//! Kernels for 256-bit vectors. Each has a twin of the same name in `plain`.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::shorts::{self, Shorts, operations};
pub use super::simd128::{compress, expand, pick};
use super::{Bits, CHUNK, Generator, Operand};
use crate::dice::{Arith, SMALL_TABLE, SmallTable};

pub fn is_available() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx2,popcnt")]
pub fn run<R>(work: impl FnOnce() -> R) -> R {
    work()
}

// SAFETY: any bytes are a valid one.
unsafe impl Shorts for __m256i {
    operations! {
        all(lane: i16) = _mm256_set1_epi16(lane);
        plus(self, other: Self) = _mm256_add_epi16(self, other);
        minus(self, other: Self) = _mm256_sub_epi16(self, other);
        saturating_plus(self, other: Self) = _mm256_adds_epi16(self, other);
        saturating_minus(self, other: Self) = _mm256_subs_epi16(self, other);
        min(self, other: Self) = _mm256_min_epi16(self, other);
        max(self, other: Self) = _mm256_max_epi16(self, other);
        equals(self, other: Self) = _mm256_cmpeq_epi16(self, other);
        exceeds(self, other: Self) = _mm256_cmpgt_epi16(self, other);
        and(self, other: Self) = _mm256_and_si256(self, other);
        or(self, other: Self) = _mm256_or_si256(self, other);
        xor(self, other: Self) = _mm256_xor_si256(self, other);
        shift_right<BITS>(self) = _mm256_srli_epi16::<BITS>(self);
        any_negative(self) -> bool = _mm256_movemask_epi8(self) as u32 & 0xAAAA_AAAA != 0;
        indices(self, other: Self) = _mm256_adds_epu8(_mm256_packs_epi16(self, other), _mm256_set1_epi8(0x70));
        pick_bytes(self, indices: Self) = _mm256_shuffle_epi8(self, indices);
        sum_of_bytes(self) -> u32 = {
            let sums: [u64; 4] = transmute(_mm256_sad_epu8(self, Self::all(0)));
            (sums[0] + sums[1] + sums[2] + sums[3]) as u32
        };
    }
}

shorts::kernels!(
    #[target_feature(enable = "avx2")]
    __m256i
);

#[inline(always)]
fn vectors(chunk: [i16; CHUNK]) -> [__m256i; 2] {
    // SAFETY: both are 64 bytes, any of which are valid.
    unsafe { transmute(chunk) }
}

#[inline(always)]
fn lanes(vectors: [__m256i; 2]) -> [i16; CHUNK] {
    // SAFETY: both are 64 bytes, any of which are valid.
    unsafe { transmute(vectors) }
}

#[target_feature(enable = "avx2")]
pub fn fill(generator: &mut Generator, chunks: &mut [Bits]) {
    // SAFETY: both are 256 bytes, any of which are valid.
    let mut state: [[__m256i; 2]; 4] = unsafe { transmute(generator.state) };
    for chunk in chunks {
        let mut words = [_mm256_setzero_si256(); 2];
        for half in 0..2 {
            let (a, b, c, d) = (state[0][half], state[1][half], state[2][half], state[3][half]);
            let sum = _mm256_add_epi64(a, d);
            let turned = _mm256_or_si256(_mm256_slli_epi64::<23>(sum), _mm256_srli_epi64::<41>(sum));
            words[half] = _mm256_add_epi64(turned, a);
            let (c, d) = (_mm256_xor_si256(c, a), _mm256_xor_si256(d, b));
            state[0][half] = _mm256_xor_si256(a, d);
            state[1][half] = _mm256_xor_si256(b, c);
            state[2][half] = _mm256_xor_si256(c, _mm256_slli_epi64::<17>(b));
            state[3][half] = _mm256_or_si256(_mm256_slli_epi64::<45>(d), _mm256_srli_epi64::<19>(d));
        }
        // SAFETY: both are 64 bytes, any of which are valid.
        chunk.0 = unsafe { transmute::<[__m256i; 2], [u64; 8]>(words) };
    }
    // SAFETY: both are 256 bytes, any of which are valid.
    generator.state = unsafe { transmute::<[[__m256i; 2]; 4], [[u64; 8]; 4]>(state) };
}

/// A bit for each of the bytes that packing two vectors gives, back in the order of their lanes.
#[target_feature(enable = "avx2")]
#[inline]
fn bits_of(packed: __m256i) -> u32 {
    _mm256_movemask_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(packed)) as u32
}

#[target_feature(enable = "avx2")]
pub fn masks(truths: &[i16], masks: &mut [u32]) {
    let truths = &truths.as_chunks().0[..masks.len()];
    for chunk in 0..masks.len() {
        let [a, b] = vectors(truths[chunk]);
        masks[chunk] = !bits_of(_mm256_cmpeq_epi8(_mm256_packs_epi16(a, b), _mm256_setzero_si256()));
    }
}

/// A byte shuffle reads 16 entries, so a table is held as groups of 16: low bytes, then high.
type ByteTable<const GROUPS: usize> = [[__m256i; GROUPS]; 2];

#[target_feature(enable = "avx2")]
#[inline]
fn table<const GROUPS: usize>(entries: [i16; SMALL_TABLE]) -> ByteTable<GROUPS> {
    // SAFETY: both are 128 bytes, any of which are valid.
    let entries: [__m256i; 4] = unsafe { transmute(entries) };
    let apart =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15));
    let mut table = [[_mm256_setzero_si256(); GROUPS]; 2];
    for (group, &entries) in entries[..GROUPS].iter().enumerate() {
        let bytes = _mm256_shuffle_epi8(entries, apart);
        table[0][group] = _mm256_permute4x64_epi64::<0b10_00_10_00>(bytes);
        table[1][group] = _mm256_permute4x64_epi64::<0b11_01_11_01>(bytes);
    }
    table
}

#[target_feature(enable = "avx2")]
#[inline]
fn look_up<const GROUPS: usize>(groups: &[__m256i; GROUPS], indices: __m256i) -> __m256i {
    // A blend goes by each byte's top bit.
    let (odd, upper) = (_mm256_slli_epi16::<3>(indices), _mm256_slli_epi16::<2>(indices));
    let one = |group: usize| _mm256_shuffle_epi8(groups[group], indices);
    let two = |group: usize| _mm256_blendv_epi8(one(group), one(group + 1), odd);
    match GROUPS {
        1 => one(0),
        2 => two(0),
        _ => _mm256_blendv_epi8(two(0), two(2), upper),
    }
}

/// Unpacking puts the lanes back in the order that they had before they were packed.
#[target_feature(enable = "avx2")]
#[inline]
fn interleave(low: __m256i, high: __m256i) -> [__m256i; 2] {
    [_mm256_unpacklo_epi8(low, high), _mm256_unpackhi_epi8(low, high)]
}

#[target_feature(enable = "avx2")]
pub fn draw(table: &SmallTable, query: usize, bits: &[Bits], out: &mut [i16], escapes: &mut [u32]) {
    match (table.columns, table.are_bytes[query]) {
        (16, _) => draw_from::<1, false>(table, query, bits, out, escapes),
        (32, true) => draw_from::<2, true>(table, query, bits, out, escapes),
        (32, false) => draw_from::<2, false>(table, query, bits, out, escapes),
        (_, true) => draw_from::<4, true>(table, query, bits, out, escapes),
        (_, false) => draw_from::<4, false>(table, query, bits, out, escapes),
    }
}

#[target_feature(enable = "avx2")]
fn draw_from<const GROUPS: usize, const BYTES: bool>(
    small: &SmallTable,
    query: usize,
    bits: &[Bits],
    out: &mut [i16],
    escapes: &mut [u32],
) {
    let thresholds = table::<GROUPS>(small.thresholds);
    let [aliases, _] = table::<GROUPS>(small.aliases);
    let values = table::<GROUPS>(small.values[query]);
    let low_bits = _mm256_set1_epi16(16 * GROUPS as i16 - 1);
    let (out, escapes) = (&mut out.as_chunks_mut().0[..bits.len()], &mut escapes[..bits.len()]);
    let zero = _mm256_setzero_si256();
    for chunk in 0..bits.len() {
        let [a, b] = vectors(bits[chunk].lanes());
        let columns = _mm256_packus_epi16(_mm256_and_si256(a, low_bits), _mm256_and_si256(b, low_bits));
        let [threshold_a, threshold_b] =
            interleave(look_up(&thresholds[0], columns), look_up(&thresholds[1], columns));
        let short_by =
            _mm256_packs_epi16(_mm256_subs_epu16(threshold_a, a), _mm256_subs_epu16(threshold_b, b));
        let entries =
            _mm256_blendv_epi8(columns, look_up(&aliases, columns), _mm256_cmpeq_epi8(short_by, zero));
        let (low, high) =
            (look_up(&values[0], entries), if BYTES { zero } else { look_up(&values[1], entries) });
        out[chunk] = lanes(interleave(low, high));
        escapes[chunk] = bits_of(_mm256_cmpeq_epi8(entries, zero));
    }
}
