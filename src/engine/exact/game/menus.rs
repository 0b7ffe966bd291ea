//! The options of a choice, in the order that settles ties.

use crate::dice::odds::{Budget, ROW_STEPS, TooLarge};
use crate::dice::{Rows, Words, pool};
use crate::engine::exact::states::intern;
use crate::lang::tree::Menu;
use crate::limits::EXACT_ROWS;

#[derive(Default)]
pub struct Menus {
    pools: Rows,
    /// For each pool, the indices of its options.
    pub lists: Vec<Vec<u32>>,
    pub options: Rows,
}

impl Menus {
    /// The index of a pool's list.
    pub fn of(&mut self, menu: Menu, faces: &[i32], budget: &mut Budget) -> Result<u32, TooLarge> {
        let index = intern(&mut self.pools, faces, budget)?;
        if index as usize == self.lists.len() {
            let options = match menu {
                Menu::Listed | Menu::Face => pool::groups(faces).map(|(face, _)| vec![face]).collect(),
                Menu::Part => parts(faces, budget)?,
            };
            let list = options.iter().rev().map(|option| intern(&mut self.options, option, budget));
            self.lists.push(list.collect::<Result<_, _>>()?);
        }
        Ok(index)
    }
}

/// Each different part of a pool, as words of a row. The last has the fewest faces, and then the lowest.
fn parts(faces: &[i32], budget: &mut Budget) -> Result<Vec<Vec<i32>>, TooLarge> {
    let count = pool::groups(faces).fold(1_usize, |parts, (_, alike)| parts.saturating_mul(alike + 1));
    if count.saturating_mul(1 + faces.len()) > 8 * EXACT_ROWS {
        return Err(TooLarge::Rows);
    }
    budget.spend(count as u64 * (8 * ROW_STEPS + faces.len() as u64))?;
    let mut parts = vec![Vec::new()];
    for (face, alike) in pool::groups(faces) {
        for shorter in 0..parts.len() * alike {
            parts.push([&parts[shorter][..], &[face]].concat());
        }
    }
    parts.sort_unstable_by(|a, b| b.len().cmp(&a.len()).then_with(|| b.iter().rev().cmp(a.iter().rev())));
    let as_words = |part: Vec<i32>| {
        let mut words = Vec::new();
        Words::write_pool(&part, &mut words);
        words
    };
    Ok(parts.into_iter().map(as_words).collect())
}
