//! Weighted rows that merge when they are equal.

use std::hash::Hasher;
use std::ops::Range;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;

/// Reads a row, in which a number is one word and a pool is its size and then its faces.
#[derive(Clone, Copy)]
pub struct Words<'a>(pub &'a [i32]);

impl<'a> Words<'a> {
    pub fn number(&mut self) -> i32 {
        self.take(1)[0]
    }

    pub fn pool(&mut self) -> &'a [i32] {
        let size = self.number();
        self.take(size as usize)
    }

    pub fn take(&mut self, count: usize) -> &'a [i32] {
        self.0.split_off(..count).expect("a row is read as it was written")
    }

    pub fn write_pool(faces: &[i32], row: &mut Vec<i32>) {
        row.push(faces.len() as i32);
        row.extend_from_slice(faces);
    }
}

#[derive(Clone, Copy, Debug)]
struct StoredRow {
    start: u32,
    end: u32,
    weight: f64,
}

impl StoredRow {
    fn of(self, words: &[i32]) -> &[i32] {
        &words[self.start as usize..self.end as usize]
    }

    /// Rows are short: comparing them word by word beats a call to `memcmp`.
    #[inline]
    fn is(self, row: &[i32], words: &[i32]) -> bool {
        let stored = self.of(words);
        stored.len() == row.len() && stored.iter().zip(row).all(|(a, b)| a == b)
    }
}

/// Rows keep the order in which they first came, so sums over them are the same on every machine.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    words: Vec<i32>,
    rows: Vec<StoredRow>,
    /// Each row's index and hash. The table can then grow without reading the rows.
    lookup: HashTable<(u32, u32)>,
}

impl Rows {
    /// No rows, and room for about as many as the other has.
    pub fn sized_like(other: &Self) -> Self {
        let rows = 32 + other.len().min(1 << 16);
        Self {
            words: Vec::with_capacity(4 * rows),
            rows: Vec::with_capacity(rows),
            lookup: HashTable::with_capacity(rows),
        }
    }

    /// One row that is certain.
    pub fn certain(row: &[i32]) -> Self {
        let mut rows = Self::default();
        rows.add(row, 1.0);
        rows
    }

    /// Adds weight to a row. A weight too small for an `f64` is dropped.
    #[inline]
    pub fn add(&mut self, row: &[i32], weight: f64) {
        if weight != 0.0 {
            let index = self.index_of(row);
            self.rows[index].weight += weight;
        }
    }

    /// A new row is added, with no weight.
    #[inline]
    pub fn index_of(&mut self, row: &[i32]) -> usize {
        if self.rows.capacity() == 0 {
            *self = Self::sized_like(self);
        }
        let Self { words, rows, lookup } = self;
        let hash = hash(row);
        let same = |&(index, _): &(u32, u32)| rows[index as usize].is(row, words);
        match lookup.entry(widened(hash), same, |&(_, hash)| widened(hash)) {
            Entry::Occupied(entry) => entry.get().0 as usize,
            Entry::Vacant(entry) => {
                entry.insert((rows.len() as u32, hash));
                let start = words.len() as u32;
                words.extend_from_slice(row);
                let end = words.len() as u32;
                rows.push(StoredRow { start, end, weight: 0.0 });
                rows.len() - 1
            }
        }
    }

    #[inline]
    pub fn find(&self, row: &[i32]) -> Option<usize> {
        let same = |&(index, _): &(u32, u32)| self.rows[index as usize].is(row, &self.words);
        self.lookup.find(widened(hash(row)), same).map(|&(index, _)| index as usize)
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// The words in all the rows together.
    pub fn size(&self) -> usize {
        self.words.len()
    }

    /// Roughly the words of memory that they take.
    pub fn footprint(&self) -> usize {
        self.size() + 6 * self.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> (&[i32], f64) {
        let row = self.rows[index];
        (row.of(&self.words), row.weight)
    }

    /// The words of some rows, one after another, and the weight of each. There must be at least one.
    pub fn words_of(&self, indices: Range<usize>) -> (&[i32], impl Iterator<Item = f64>) {
        let rows = &self.rows[indices];
        let words = rows[0].start as usize..rows[rows.len() - 1].end as usize;
        (&self.words[words], rows.iter().map(|row| row.weight))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&[i32], f64)> {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.rows.clear();
        self.lookup.clear();
    }
}

#[inline]
fn hash(row: &[i32]) -> u32 {
    let mut hasher = FxHasher::default();
    row.iter().for_each(|&word| hasher.write_i32(word));
    hasher.finish() as u32
}

/// The table reads both ends of a hash.
#[inline]
fn widened(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15) & !0xFFFF_FFFF | u64::from(hash)
}
