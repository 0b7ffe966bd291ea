//! Kernels for 128-bit vectors, written once over a few operations that each processor spells in its own way.
//! Each has a twin of the same name in `plain`.

#[cfg_attr(target_arch = "x86_64", path = "sse.rs")]
#[cfg_attr(target_arch = "aarch64", path = "neon.rs")]
#[cfg_attr(target_arch = "wasm32", path = "wasm.rs")]
mod native;

use std::mem::transmute;

pub use self::native::is_available;
use self::native::*;
use super::random::GENERATORS;
use super::{Bits, CHUNK, Generator};
use crate::dice::{SMALL_TABLE, SmallTable};

#[inline(always)]
fn vectors(chunk: [i16; CHUNK]) -> [Bytes; 4] {
    // SAFETY: both are 64 bytes, any of which are valid.
    unsafe { transmute(chunk) }
}

#[inline(always)]
fn lanes(vectors: [Bytes; 4]) -> [i16; CHUNK] {
    // SAFETY: both are 64 bytes, any of which are valid.
    unsafe { transmute(vectors) }
}

#[inline(always)]
fn of_words(words: [u64; 2]) -> Bytes {
    // SAFETY: both are 16 bytes, any of which are valid.
    unsafe { transmute(words) }
}

#[inline(always)]
fn words(vector: Bytes) -> [u64; 2] {
    // SAFETY: both are 16 bytes, any of which are valid.
    unsafe { transmute(vector) }
}

#[inline(always)]
fn all(byte: u8) -> Bytes {
    of_words([u64::from_ne_bytes([byte; 8]); 2])
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "sse4.1,popcnt"))]
#[cfg_attr(target_arch = "aarch64", target_feature(enable = "neon"))]
pub fn fill(generator: &mut Generator, chunks: &mut [Bits]) {
    // Four generators at a time, whose state fits the registers.
    for half in (0..GENERATORS).step_by(4) {
        let pair = |first: usize| generator.state.map(|words| of_words([words[first], words[first + 1]]));
        let mut pairs = [pair(half), pair(half + 2)];
        for Bits(chunk) in chunks.iter_mut() {
            for (state, out) in pairs.iter_mut().zip(chunk[half..half + 4].as_chunks_mut().0) {
                let [a, b, c, d] = *state;
                *out = words(add_words(rotate_words::<23, 41>(add_words(a, d)), a));
                let (c, d) = (xor(c, a), xor(d, b));
                *state = [xor(a, d), xor(b, c), xor(c, shift_words::<17>(b)), rotate_words::<45, 19>(d)];
            }
        }
        for (word, state) in generator.state.iter_mut().enumerate() {
            state[half..half + 4].copy_from_slice(pairs.map(|pair| words(pair[word])).as_flattened());
        }
    }
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "sse4.1,popcnt"))]
#[cfg_attr(target_arch = "aarch64", target_feature(enable = "neon"))]
pub fn masks(truths: &[i16], masks: &mut [u32]) {
    for (mask, &truths) in masks.iter_mut().zip(truths.as_chunks().0) {
        let [a, b, c, d] = vectors(truths);
        *mask = !(zeros(low_bytes(a, b)) | zeros(low_bytes(c, d)) << 16);
    }
}

/// For each eight bits, the byte shuffle that brings the lanes with a bit set to the front.
static GATHERING: [Bytes; 256] = {
    let mut shuffles = [[0_u16; 8]; 256];
    let mut mask = 0;
    while mask < 256 {
        let (mut lane, mut kept) = (0, 0);
        while lane < 8 {
            shuffles[mask][kept] = 0x0100 + 0x0202 * lane;
            kept += mask >> lane & 1;
            lane += 1;
        }
        mask += 1;
    }
    // SAFETY: each is 16 bytes, any of which are valid.
    unsafe { transmute(shuffles) }
};

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "sse4.1,popcnt"))]
#[cfg_attr(target_arch = "aarch64", target_feature(enable = "neon"))]
pub fn compress(values: &[i16], masks: &[u32], out: &mut [i16]) {
    let mut kept = 0;
    for (&values, mask) in values.as_chunks::<CHUNK>().0.iter().zip(masks) {
        let (room, mut used) = (out[kept..kept + CHUNK].as_mut_ptr(), 0);
        for (values, mask) in vectors(values).into_iter().zip(mask.to_le_bytes()) {
            let gathered = shuffle(values, GATHERING[usize::from(mask)]);
            // SAFETY: at most 24 of the room's 32 lanes are used, and this writes 8.
            unsafe { room.add(used).cast::<Bytes>().write_unaligned(gathered) };
            used += mask.count_ones() as usize;
        }
        kept += used;
    }
}

/// A byte shuffle reads 16 entries, so a table is held as groups of 16: their low bytes, or their high.
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "sse4.1,popcnt"))]
#[cfg_attr(target_arch = "aarch64", target_feature(enable = "neon"))]
fn table<const GROUPS: usize>(entries: [i16; SMALL_TABLE], shift: u32) -> [Bytes; GROUPS] {
    // SAFETY: both are 64 bytes, any of which are valid.
    let groups: [Bytes; 4] = unsafe { transmute(entries.map(|entry| (entry >> shift) as u8)) };
    std::array::from_fn(|group| groups[group])
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "sse4.1,popcnt"))]
#[cfg_attr(target_arch = "aarch64", target_feature(enable = "neon"))]
#[inline]
fn look_up<const GROUPS: usize>(groups: &[Bytes; GROUPS], indices: Bytes) -> Bytes {
    if GROUPS == 1 {
        return shuffle(groups[0], indices);
    }
    let mut found = all(0);
    for (group, &entries) in groups.iter().enumerate() {
        found = xor(found, shuffle_or_zero(entries, xor(indices, all(16 * group as u8))));
    }
    found
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "sse4.1,popcnt"))]
#[cfg_attr(target_arch = "aarch64", target_feature(enable = "neon"))]
pub fn pick(entries: &[i16; SMALL_TABLE], indices: &[i16], out: &mut [i16]) {
    let [low, high] = [table::<4>(*entries, 0), table(*entries, 8)];
    for (&indices, out) in indices.as_chunks().0.iter().zip(out.as_chunks_mut().0) {
        let mut picked = vectors(indices);
        for pair in picked.as_chunks_mut::<2>().0 {
            let indices = and(low_bytes(pair[0], pair[1]), all(SMALL_TABLE as u8 - 1));
            *pair = interleave(look_up(&low, indices), look_up(&high, indices));
        }
        *out = lanes(picked);
    }
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "sse4.1,popcnt"))]
#[cfg_attr(target_arch = "aarch64", target_feature(enable = "neon"))]
pub fn draw(table: &SmallTable, query: usize, bits: &[Bits], out: &mut [i16], escapes: &mut [u32]) {
    match table.columns {
        16 => draw_from::<1>(table, query, bits, out, escapes),
        32 => draw_from::<2>(table, query, bits, out, escapes),
        _ => draw_from::<4>(table, query, bits, out, escapes),
    }
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "sse4.1,popcnt"))]
#[cfg_attr(target_arch = "aarch64", target_feature(enable = "neon"))]
fn draw_from<const GROUPS: usize>(
    small: &SmallTable,
    query: usize,
    bits: &[Bits],
    out: &mut [i16],
    escapes: &mut [u32],
) {
    let thresholds = [table::<GROUPS>(small.thresholds, 0), table(small.thresholds, 8)];
    let values = [table::<GROUPS>(small.values[query], 0), table(small.values[query], 8)];
    let aliases = table::<GROUPS>(small.aliases, 0);
    for ((bits, out), escapes) in bits.iter().zip(out.as_chunks_mut().0).zip(escapes) {
        let mut drawn = vectors(bits.lanes());
        *escapes = 0;
        for (half, pair) in drawn.as_chunks_mut().0.iter_mut().enumerate() {
            let [a, b] = *pair;
            let columns = and(low_bytes(a, b), all(16 * GROUPS as u8 - 1));
            let [for_a, for_b] =
                interleave(look_up(&thresholds[0], columns), look_up(&thresholds[1], columns));
            let entries = select(reaches([a, b], [for_a, for_b]), look_up(&aliases, columns), columns);
            *pair = interleave(look_up(&values[0], entries), look_up(&values[1], entries));
            *escapes |= zeros(entries) << (16 * half);
        }
        *out = lanes(drawn);
    }
}

impl Bits {
    #[inline(always)]
    pub(super) fn lanes(self) -> [i16; CHUNK] {
        // SAFETY: both are 64 bytes, any of which are valid. These processors store low bits first.
        unsafe { transmute(self.0) }
    }
}
