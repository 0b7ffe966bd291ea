//! Best play: for each place where a player chooses, what to do in each situation.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::dice::{Rows, Words};
use crate::error::Diagnostic;
use crate::lang::Kind;
use crate::lang::tree::{Menu, Side};
use crate::source::Span;

/// Tells sites apart: for each open call and then the choice, its pause and the sizes of its aggregates.
pub type SiteKey = Vec<usize>;

/// A choice, as it is reached through one chain of calls.
#[derive(Clone, Debug)]
pub struct Site {
    pub span: Span,
    /// Outermost first.
    pub calls: Vec<Span>,
    pub side: Side,
    pub menu: Menu,
    /// What it gives.
    pub kind: Kind,
    /// As they are written. A listed option is known by its place among them, counted from 1.
    pub options: Vec<Span>,
    /// What a situation is made of.
    pub factors: Vec<Factor>,
}

/// A variable, or a member of one, that the aim may depend on and that is no constant.
#[derive(Clone, Debug)]
pub struct Factor {
    /// Its index among the leaves that are held.
    pub leaf: usize,
    pub name: String,
    /// Empty at the top level.
    pub function: String,
    /// If not, its name is the text whose value it holds.
    pub is_variable: bool,
    pub kind: Kind,
}

#[derive(Debug, Default)]
pub struct Policy {
    pub tables: IndexMap<SiteKey, Arc<Table>>,
    /// The mean of the aim, unless no trial comes to a choice.
    pub value: Option<f64>,
    /// A loop that a player would do better never to leave, if that were allowed.
    pub stalled: Option<Span>,
    /// The work that it took to find.
    pub steps: u64,
}

#[derive(Debug)]
pub struct Table {
    pub site: Site,
    /// Each holds the site's factors.
    pub situations: Rows,
    /// One for each situation.
    pub decisions: Vec<Decision>,
    /// Each is a face, or a pool.
    pub options: Rows,
    /// Whether it leaves out situations that are too rare to move any figure.
    pub is_partial: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Decision {
    /// An index in [`Table::options`].
    pub option: u32,
    /// Whether a side that plays its best can meet it, however the other side plays.
    pub arises: bool,
    /// How much worse the next best option serves the chooser. NaN if there is no other.
    pub loss: f64,
}

impl Policy {
    pub fn warning(&self) -> Option<Diagnostic> {
        let stalls = Diagnostic::warning(
            "a player could stay in this loop for ever at no cost, and the figures assume that none does",
        );
        let hint = "if stalling is a real tactic in your game, give the loop a cap, as in `and turns < 100`";
        self.stalled.as_ref().map(|span| stalls.at(span).hint(hint))
    }
}

impl Table {
    /// The option to take from this pool, as words of a row. `None` if the situation was not foreseen.
    pub fn option<'t>(&'t self, situation: &[i32], pool: &'t [i32]) -> Option<Words<'t>> {
        let first = || match self.site.menu {
            Menu::Part => &[0],
            Menu::Listed | Menu::Face => &pool[pool.len() - 1..],
        };
        let best = |index: usize| self.options.get(self.decisions[index].option as usize).0;
        self.situations.find(situation).map(best).or_else(|| self.is_partial.then(first)).map(Words)
    }
}
