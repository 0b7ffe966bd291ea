//! The tables of rolls, built once and shared by every cell and thread.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::dice::odds::Budget;
use crate::dice::{Roll, RollSpec, Sampler};
use crate::engine::Fault;

/// Steps that one table may take to build. Past that, its dice are rolled one by one.
const TABLE_STEPS: u64 = 3_000_000;
/// The share of rolls, those that explode most, which a table leaves to the dice.
const CUT: f64 = 1e-5;
/// The share of draws past which a table's escape makes it slow.
const ESCAPES: f64 = 0.1;
/// Bytes held, past which all the tables are dropped and built again as needed.
const BYTES: usize = 64 << 20;

/// A roll that is ready to be made.
pub struct RollTable {
    pub roll: Roll,
    pub sampler: Option<Sampler>,
    /// The work of building it, which is the same whether or not another cell had done it.
    pub steps: u64,
}

impl RollTable {
    pub fn die_by_die(spec: &Arc<RollSpec>, arguments: &[i32]) -> Result<Self, Fault> {
        Ok(Self { roll: Roll::new(spec, arguments)?, sampler: None, steps: 0 })
    }

    fn new(spec: &Arc<RollSpec>, arguments: &[i32]) -> Result<Self, Fault> {
        let mut table = Self::die_by_die(spec, arguments)?;
        if table.roll.can_tabulate() {
            let mut budget = Budget { steps: TABLE_STEPS };
            table.sampler = table.roll.odds(CUT, &mut budget).ok().map(|odds| Sampler::new(&odds));
            table.steps = TABLE_STEPS - budget.steps;
        }
        Ok(table)
    }
}

#[derive(Default)]
pub struct TableCache(Mutex<Cached>);

#[derive(Default)]
struct Cached {
    tables: FxHashMap<(Arc<RollSpec>, Vec<i32>), Arc<RollTable>>,
    bytes: usize,
}

impl TableCache {
    /// A faulty roll is left as it is, so that it is reported as it is written.
    pub fn draws_quickly(&self, spec: &Arc<RollSpec>, arguments: &[i32]) -> bool {
        let is_quick =
            |table: Arc<RollTable>| table.sampler.as_ref().is_some_and(|it| it.escapes() < ESCAPES);
        self.get(spec, arguments).map_or(true, is_quick)
    }

    pub fn get(&self, spec: &Arc<RollSpec>, arguments: &[i32]) -> Result<Arc<RollTable>, Fault> {
        let cached = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (Arc::clone(spec), arguments.to_vec());
        if let Some(table) = cached().tables.get(&key) {
            return Ok(Arc::clone(table));
        }
        let table = Arc::new(RollTable::new(spec, arguments)?);
        let mut cached = cached();
        if cached.bytes > BYTES {
            *cached = Cached::default();
        }
        cached.bytes +=
            size_of::<RollTable>() + 8 * arguments.len() + table.sampler.as_ref().map_or(0, Sampler::size);
        cached.tables.insert(key, Arc::clone(&table));
        Ok(table)
    }
}
