//! Drawing from a roll's odds with sixteen random bits, and no bias.
//!
//! Each entry gets the whole 65,536ths of its chance in an alias table. What is left of every
//! chance belongs to entry 0, the escape, which is settled with a full random number.

use rand::{Rng, RngExt};

use super::Roll;
use super::odds::{Odds, Tail};
use crate::fault::Fault;

const SHARES: usize = 1 << 16;
/// The columns of a table that fits in vector registers.
pub const SMALL_TABLE: usize = 64;
const SMALLEST_TABLE: usize = 16;
const LARGE_TABLE: usize = 4096;

/// The share of draws that may go to the escape before a table is doubled. Outgrowing the
/// registers costs far more than any other doubling.
fn escapes_allowed(columns: usize) -> f64 {
    if columns == SMALL_TABLE { 0.01 } else { 0.000_5 }
}

/// A table as vector kernels read it, with unused columns at the end.
pub struct SmallTable {
    pub columns: usize,
    pub thresholds: [i16; SMALL_TABLE],
    pub aliases: [i16; SMALL_TABLE],
    pub values: Vec<[i16; SMALL_TABLE]>,
    /// For each query, whether its values all lie from 0 to 255, so that their high bytes need no table.
    pub are_bytes: Vec<bool>,
}

pub struct Sampler {
    /// The low bits of a draw pick a column. A draw under its threshold gives the column's own
    /// entry, and any other its alias.
    pub thresholds: Vec<u16>,
    pub aliases: Vec<u16>,
    /// For each query, the value of each entry. There is at least one for each column.
    pub values: Vec<Vec<i32>>,
    /// Whether the values of the columns' entries all fit 16 bits.
    pub is_short: bool,
    pub small: Option<SmallTable>,
    /// Running sums of what the table leaves of each entry's chance. Here entry 0 is the tail.
    leftovers: Vec<f64>,
    tail: Tail,
}

impl Sampler {
    pub fn new(odds: &Odds) -> Self {
        let mut entries: Vec<_> = odds.rows.iter().collect();
        entries.sort_by(|a, b| b.1.total_cmp(&a.1));
        let missed = |columns: usize| entries.iter().skip(columns - 1).map(|entry| entry.1).sum::<f64>();
        let mut columns = SMALLEST_TABLE;
        while columns < LARGE_TABLE && missed(columns) > escapes_allowed(columns) {
            columns *= 2;
        }

        let mut shares = vec![0; columns];
        let mut leftovers = vec![odds.tail.chance * SHARES as f64];
        for (entry, &(_, chance)) in (1..).zip(&entries) {
            let mut left = chance * SHARES as f64;
            if let Some(share) = shares.get_mut(entry) {
                *share = left as usize;
                left -= *share as f64;
            }
            leftovers.push(leftovers[entry - 1] + left);
        }
        shares[0] = SHARES - shares.iter().sum::<usize>();
        let (thresholds, aliases) = alias_table(shares);

        let column = |query: usize| -> Vec<i32> {
            let value = |entry: usize| entries[entry.clamp(1, entries.len()) - 1].0[query];
            (0..columns.max(leftovers.len())).map(value).collect()
        };
        let values: Vec<_> = (0..entries[0].0.len()).map(column).collect();
        let is_short =
            values.iter().flat_map(|values| &values[..columns]).all(|&value| i16::try_from(value).is_ok());
        let small = (is_short && columns <= SMALL_TABLE).then(|| SmallTable {
            columns,
            thresholds: std::array::from_fn(|column| thresholds[column % columns] as i16),
            aliases: std::array::from_fn(|column| aliases[column % columns] as i16),
            values: values
                .iter()
                .map(|values| std::array::from_fn(|entry| values[entry % columns] as i16))
                .collect(),
            are_bytes: (values.iter())
                .map(|values| values[..columns].iter().all(|value| (0..256).contains(value)))
                .collect(),
        });
        Self { thresholds, aliases, is_short, small, values, leftovers, tail: odds.tail }
    }

    /// The entry that sixteen random bits give.
    #[inline(always)]
    pub fn pick(&self, bits: u16) -> u16 {
        let column = usize::from(bits) & (self.thresholds.len() - 1);
        let alias = self.aliases[column];
        std::hint::select_unpredictable(bits < self.thresholds[column], column as u16, alias)
    }

    /// Writes the values of a picked entry to `row`, settling it first if it is the escape.
    pub fn read(&self, entry: u16, roll: &Roll, rng: &mut impl Rng, row: &mut Vec<i32>) -> Result<(), Fault> {
        let mut entry = usize::from(entry);
        if entry == 0 {
            let (all, below) = self.leftovers.split_last().expect("the tail is always there");
            let point = rng.random::<f64>() * all;
            entry = below.partition_point(|&sum| sum <= point);
        }
        if entry == 0 {
            let mut faces = Vec::new();
            roll.roll_tail(self.tail.depth, self.tail.chance_each, rng, &mut faces)?;
            return roll.read(&faces, &mut Vec::new(), row);
        }
        row.clear();
        row.extend(self.values.iter().map(|values| values[entry]));
        Ok(())
    }

    /// The share of draws that go to the escape.
    pub fn escapes(&self) -> f64 {
        self.leftovers[self.leftovers.len() - 1] / SHARES as f64
    }

    /// Roughly the bytes that it holds.
    pub fn size(&self) -> usize {
        (self.thresholds.len() + self.leftovers.len()) * (8 + 4 * self.values.len())
    }
}

/// Walker's table in whole numbers, so that each entry gets exactly its shares.
fn alias_table(mut shares: Vec<usize>) -> (Vec<u16>, Vec<u16>) {
    let columns = shares.len();
    let full = SHARES / columns;
    let mut thresholds = vec![0; columns];
    let mut aliases: Vec<u16> = (0..columns as u16).collect();
    let (mut short, mut tall): (Vec<usize>, Vec<usize>) =
        (0..columns).partition(|&entry| shares[entry] < full);
    while let (Some(entry), Some(&donor)) = (short.pop(), tall.last()) {
        thresholds[entry] = (shares[entry] * columns) as u16;
        aliases[entry] = donor as u16;
        shares[donor] -= full - shares[entry];
        if shares[donor] < full {
            short.extend(tall.pop());
        }
    }
    (thresholds, aliases)
}
