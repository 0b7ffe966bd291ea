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
use super::shorts::{self, Shorts, unrolled};
use super::{Bits, CHUNK, Generator, Operand};
use crate::dice::{Arith, SMALL_TABLE, SmallTable};

shorts::kernels!(
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "sse4.1,popcnt"))]
    #[cfg_attr(target_arch = "aarch64", target_feature(enable = "neon"))]
    Bytes
);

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
        let mut pairs = [[all(0); 4]; 2];
        unrolled!(4, |word| {
            let words = &generator.state[word][half..half + 4];
            (pairs[0][word], pairs[1][word]) =
                (of_words([words[0], words[1]]), of_words([words[2], words[3]]));
        });
        for Bits(chunk) in chunks.iter_mut() {
            unrolled!(2, |pair| {
                let (state, first) = (&mut pairs[pair], half + 2 * pair);
                let [a, b, c, d] = *state;
                [chunk[first], chunk[first + 1]] =
                    words(add_words(rotate_words::<23, 41>(add_words(a, d)), a));
                let (c, d) = (Bytes::xor(c, a), Bytes::xor(d, b));
                *state = [
                    Bytes::xor(a, d),
                    Bytes::xor(b, c),
                    Bytes::xor(c, shift_words::<17>(b)),
                    rotate_words::<45, 19>(d),
                ];
            });
        }
        unrolled!(4, |word| {
            let state = [words(pairs[0][word]), words(pairs[1][word])];
            generator.state[word][half..half + 4].copy_from_slice(state.as_flattened());
        });
    }
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "sse4.1,popcnt"))]
#[cfg_attr(target_arch = "aarch64", target_feature(enable = "neon"))]
pub fn masks(truths: &[i16], masks: &mut [u32]) {
    let truths = &truths.as_chunks().0[..masks.len()];
    for chunk in 0..masks.len() {
        let [a, b, c, d] = vectors(truths[chunk]);
        masks[chunk] = !(zeros(low_bytes(a, b)) | zeros(low_bytes(c, d)) << 16);
    }
}

/// For each eight bits, the byte shuffle that brings the lanes with a bit set to the front, and the one that
/// takes them back.
static SHUFFLES: [[Bytes; 256]; 2] = {
    let (mut gathering, mut spreading) = ([[0_u16; 8]; 256], [[u16::MAX; 8]; 256]);
    let mut mask = 0;
    while mask < 256 {
        let (mut lane, mut kept) = (0, 0);
        while lane < 8 {
            if mask >> lane & 1 == 1 {
                gathering[mask][kept] = 0x0100 + 0x0202 * lane as u16;
                spreading[mask][lane] = 0x0100 + 0x0202 * kept as u16;
                kept += 1;
            }
            lane += 1;
        }
        mask += 1;
    }
    // SAFETY: each is 16 bytes, any of which are valid.
    unsafe { transmute([gathering, spreading]) }
};

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "sse4.1,popcnt"))]
#[cfg_attr(target_arch = "aarch64", target_feature(enable = "neon"))]
pub fn compress(values: &[i16], masks: &[u32], out: &mut [i16]) {
    let (values, mut kept) = (&values.as_chunks::<CHUNK>().0[..masks.len()], 0);
    for chunk in 0..masks.len() {
        let (values, room, mut used) = (vectors(values[chunk]), out[kept..kept + CHUNK].as_mut_ptr(), 0);
        unrolled!(4, |part| {
            let mask = (masks[chunk] >> (8 * part)) as u8;
            let gathered = shuffle(values[part], SHUFFLES[0][usize::from(mask)]);
            // SAFETY: at most 24 of the room's 32 lanes are used, and this writes 8.
            unsafe { room.add(used).cast::<Bytes>().write_unaligned(gathered) };
            used += mask.count_ones() as usize;
        });
        kept += used;
    }
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "sse4.1,popcnt"))]
#[cfg_attr(target_arch = "aarch64", target_feature(enable = "neon"))]
pub fn expand(values: &[i16], masks: &[u32], out: &mut [i16]) {
    let (out, mut taken) = (&mut out.as_chunks_mut::<CHUNK>().0[..masks.len()], 0);
    for chunk in 0..masks.len() {
        let (mut spread, next, mut used) = (vectors(out[chunk]), values[taken..taken + CHUNK].as_ptr(), 0);
        unrolled!(4, |part| {
            let mask = (masks[chunk] >> (8 * part)) as u8;
            // SAFETY: at most 24 of the next 32 values are used, and this reads 8.
            let values = unsafe { next.add(used).cast::<Bytes>().read_unaligned() };
            spread[part] = shuffle_over(spread[part], values, SHUFFLES[1][usize::from(mask)]);
            used += mask.count_ones() as usize;
        });
        out[chunk] = lanes(spread);
        taken += used;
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
#[cfg_attr(target_arch = "wasm32", inline(always))]
fn look_up<const GROUPS: usize>(groups: &[Bytes; GROUPS], indices: Bytes) -> Bytes {
    if GROUPS == 1 {
        return shuffle(groups[0], indices);
    }
    let mut found = all(0);
    unrolled!(GROUPS, |group| {
        found = Bytes::xor(found, shuffle_or_zero(groups[group], Bytes::xor(indices, all(16 * group as u8))));
    });
    found
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "sse4.1,popcnt"))]
#[cfg_attr(target_arch = "aarch64", target_feature(enable = "neon"))]
pub fn pick(entries: &[i16; SMALL_TABLE], indices: &[i16], out: &mut [i16]) {
    let [low, high] = [table::<4>(*entries, 0), table(*entries, 8)];
    for (&indices, out) in indices.as_chunks().0.iter().zip(out.as_chunks_mut().0) {
        let mut picked = vectors(indices);
        unrolled!(2, |half| {
            let indices =
                Bytes::and(low_bytes(picked[2 * half], picked[2 * half + 1]), all(SMALL_TABLE as u8 - 1));
            [picked[2 * half], picked[2 * half + 1]] =
                interleave(look_up(&low, indices), look_up(&high, indices));
        });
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
    let (out, escapes) = (&mut out.as_chunks_mut().0[..bits.len()], &mut escapes[..bits.len()]);
    let are_bytes = small.are_bytes[query];
    for chunk in 0..bits.len() {
        let (mut drawn, mut escaped) = (vectors(bits[chunk].lanes()), 0);
        unrolled!(2, |half| {
            let (a, b) = (drawn[2 * half], drawn[2 * half + 1]);
            let columns = Bytes::and(low_bytes(a, b), all(16 * GROUPS as u8 - 1));
            let [for_a, for_b] =
                interleave(look_up(&thresholds[0], columns), look_up(&thresholds[1], columns));
            let entries = blend(reaches([a, b], [for_a, for_b]), look_up(&aliases, columns), columns);
            let high = if are_bytes { all(0) } else { look_up(&values[1], entries) };
            [drawn[2 * half], drawn[2 * half + 1]] = interleave(look_up(&values[0], entries), high);
            escaped |= zeros(entries) << (16 * half);
        });
        (out[chunk], escapes[chunk]) = (lanes(drawn), escaped);
    }
}

impl Bits {
    #[inline(always)]
    pub(super) fn lanes(self) -> [i16; CHUNK] {
        // SAFETY: both are 64 bytes, any of which are valid. These processors store low bits first.
        unsafe { transmute(self.0) }
    }
}
