//! The tables of rolls, built once and shared by every cell and thread.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::dice::odds::Budget;
use crate::dice::{Flaw, Recipe, Sampler, Throw};

/// Steps that one table may take to build. Past that, its dice are rolled one by one.
const TABLE_STEPS: u64 = 3_000_000;
/// The share of rolls, those that explode most, which a table leaves to the dice.
const CUT: f64 = 1e-5;
/// Bytes held, past which all the tables are dropped and built again as needed.
const BYTES: usize = 64 << 20;

/// A roll that is ready to be made.
pub struct Table {
    pub throw: Throw,
    pub sampler: Option<Sampler>,
    /// The work of building it, which is the same whether or not another cell had done it.
    pub steps: u64,
}

impl Table {
    pub fn die_by_die(recipe: &Arc<Recipe>, arguments: &[i32]) -> Result<Self, Flaw> {
        Ok(Self { throw: Throw::new(recipe, arguments)?, sampler: None, steps: 0 })
    }

    fn new(recipe: &Arc<Recipe>, arguments: &[i32]) -> Result<Self, Flaw> {
        let mut table = Self::die_by_die(recipe, arguments)?;
        if table.throw.suits_a_table() {
            let mut budget = Budget { steps: TABLE_STEPS };
            table.sampler = table.throw.odds(CUT, &mut budget).ok().map(|odds| Sampler::new(&odds));
            table.steps = TABLE_STEPS - budget.steps;
        }
        Ok(table)
    }
}

#[derive(Default)]
pub struct Tables(Mutex<Shelf>);

#[derive(Default)]
struct Shelf {
    tables: FxHashMap<(Arc<Recipe>, Vec<i32>), Arc<Table>>,
    bytes: usize,
}

impl Tables {
    pub fn get(&self, recipe: &Arc<Recipe>, arguments: &[i32]) -> Result<Arc<Table>, Flaw> {
        let shelf = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (Arc::clone(recipe), arguments.to_vec());
        if let Some(table) = shelf().tables.get(&key) {
            return Ok(Arc::clone(table));
        }
        let table = Arc::new(Table::new(recipe, arguments)?);
        let mut shelf = shelf();
        if shelf.bytes > BYTES {
            *shelf = Shelf::default();
        }
        shelf.bytes +=
            size_of::<Table>() + 8 * arguments.len() + table.sampler.as_ref().map_or(0, Sampler::size);
        shelf.tables.insert(key, Arc::clone(&table));
        Ok(table)
    }
}
