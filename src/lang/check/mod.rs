//! From what was written to the checked tree: names resolved, kinds inferred, slips refused.
//!
//! A body is checked again whenever one of its variables turns out to hold more than was first
//! thought, and only the last pass counts. A function is checked once for each way it is called.

mod builtins;
mod calls;
mod choices;
mod comparisons;
mod declarations;
mod dice;
mod expressions;
mod frame;
mod habits;
mod kinds;
mod labels;
mod layouts;
mod lists;
mod modifiers;
mod names;
mod outputs;
mod params;
mod pools;
mod records;
mod stages;
mod standalone;
mod statements;
mod symbols;
mod unrolled;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

pub use builtins::BUILTINS;
pub use declarations::Unit;
pub use stages::check_rule;
pub use standalone::{Checked, Standalone};
pub use unrolled::check_written_out;

use self::calls::{CallKey, Instance};
use self::comparisons::LabelTest;
use self::declarations::Declarations;
use self::frame::{Frame, Inferred};
use self::names::Global;
use self::records::FieldUses;
use self::unrolled::Unrolled;
use super::rule::{Aim, Output};
use super::syntax::ast;
use crate::error::{Diagnostic, Severity};
use crate::limits::{INSTRUCTIONS, NESTING, grouped};
use crate::mistakes::Mistakes;
use crate::source::Span;

/// Steps of checking for one rule, all its passes and files together.
const EFFORT: usize = 12 * INSTRUCTIONS;
/// Nesting as counted through calls. It leaves room to call a function that is at the limit itself.
const DEPTH: usize = 2 * NESTING;

struct Checker<'a> {
    declared: &'a Declarations<'a>,
    /// Set in a measure or a formula, which has no dice and no functions of its own.
    standalone: Option<Standalone>,
    globals: IndexMap<&'a str, Global>,
    /// Each label, by its code, with its first mention.
    labels: IndexMap<String, Option<Span>>,
    label_tests: Vec<LabelTest>,
    field_uses: FieldUses<'a>,
    /// The parameters that are dice. They have the first codes, and each `dice(...)` one after those.
    dice_params: Vec<usize>,
    written_dice: IndexMap<*const ast::Expr, Unrolled>,
    /// Names already reported as unknown: their later uses are not mistakes of their own.
    unknown: IndexSet<String>,
    outputs: IndexMap<usize, Output>,
    aim: Option<Aim>,
    instances: IndexMap<CallKey, Instance>,
    inferred: FxHashMap<CallKey, Inferred>,
    frame: Frame<'a>,
    /// The functions whose bodies are being checked, outermost first.
    calling: Vec<usize>,
    /// Set for the functions that nothing calls, whose arguments are unknown by no mistake.
    is_uncalled: bool,
    depth: usize,
    effort: usize,
    /// The limit that was passed, after which nothing more is checked.
    refusal: Option<Diagnostic>,
    mistakes: Mistakes,
}

impl<'a> Checker<'a> {
    fn new(declared: &'a Declarations<'a>, mistakes: Mistakes) -> Self {
        Self {
            declared,
            standalone: None,
            globals: IndexMap::new(),
            labels: IndexMap::new(),
            label_tests: Vec::new(),
            field_uses: FieldUses::default(),
            dice_params: Vec::new(),
            written_dice: IndexMap::new(),
            unknown: IndexSet::new(),
            outputs: IndexMap::new(),
            aim: None,
            instances: IndexMap::new(),
            inferred: FxHashMap::default(),
            frame: Frame::default(),
            calling: Vec::new(),
            is_uncalled: false,
            depth: 0,
            effort: 0,
            refusal: None,
            mistakes,
        }
    }

    fn note(&mut self, mut mistake: Diagnostic) {
        // A mistake is charged as work, since its message can take a search of the names or a count of the
        // lines.
        self.effort += EFFORT / 2_000;
        if mistake.severity == Severity::Error && self.frame.unit != self.declared.own {
            let own = &self.declared.units[self.declared.own].text.source.name;
            mistake = mistake
                .hint(format!("this line is inherited: check what `{own}` overrides, or passes to it"));
        }
        self.mistakes.note(mistake);
    }

    /// Counts instructions towards the limit. Gives whether checking may go on.
    fn spend(&mut self, instructions: usize, span: &Span) -> bool {
        self.frame.size += instructions;
        self.effort += 1;
        if self.refusal.is_none() && self.frame.size > INSTRUCTIONS {
            let large = format!("this rule grows past {} instructions, the limit", grouped(INSTRUCTIONS));
            let hint = "each call counts as all of the function that it calls; use a loop in place of repeated lines or calls";
            self.refusal = Some(Diagnostic::error(large).at(span).hint(hint));
        }
        if self.refusal.is_none() && self.effort > EFFORT {
            let tangled = format!("checking this rule takes more than {} steps, the limit", grouped(EFFORT));
            let hint = "start each variable with the kind of value that it ends up holding, and use fewer files and labels";
            self.refusal = Some(Diagnostic::error(tangled).at(span).hint(hint));
        }
        self.refusal.is_none()
    }

    /// Notes that the code here goes this much deeper. Gives whether checking may go on.
    fn reach(&mut self, levels: usize, span: &Span) -> bool {
        self.frame.deepest = self.frame.deepest.max(self.depth + levels);
        if self.refusal.is_none() && self.frame.deepest > DEPTH {
            let deep = format!("this is nested or chained more than {NESTING} deep, the limit");
            let hint =
                "the functions that lead here count too; work out a part first with `let`, or use a loop";
            self.refusal = Some(Diagnostic::error(deep).at(span).hint(hint));
        }
        self.refusal.is_none()
    }

    fn deeper<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let checked = check(self);
        self.depth -= 1;
        checked
    }

    fn into_mistakes(mut self) -> Mistakes {
        match self.refusal.take() {
            Some(refusal) => self.mistakes.note(refusal),
            None => {
                self.judge_label_tests();
                self.judge_fields_sought();
            }
        }
        self.mistakes
    }
}
