//! Strong liveness: which variables, and which of their fields, can still change the aim or whether the
//! trial ends. A count that only an output reads is not among them.
//!
//! Code is walked backward, once for each round, until no loop or function needs anything new.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::is_choice;
use super::property::Property;
use super::spill::Spilled;
use crate::error::Diagnostic;
use crate::lang::Kind;
use crate::lang::held::{Held, Need};
use crate::lang::tree::{self, Action, Change, Each, Expr, Fold, Function, Menu, Op, Selector, Stmt, VarId};

/// Expressions and variables looked at, past which a rule is refused.
const EFFORT: usize = 20_000_000;

#[derive(Clone, Default)]
struct Live(BTreeMap<VarId, Need>);

impl Live {
    /// Gives whether that is news.
    fn add(&mut self, variable: VarId, need: &Need) -> bool {
        need.any() && self.0.entry(variable).or_default().add(need)
    }

    fn join(&mut self, other: &Self) -> bool {
        other.0.iter().fold(false, |news, (&variable, need)| self.add(variable, need) | news)
    }

    fn take(&mut self, variable: VarId) -> Need {
        self.0.remove(&variable).unwrap_or_default()
    }
}

struct Analysis<'a> {
    choosing: &'a Property,
    /// What matters even if its value does not: a choice, a gain, or a loop that may not end.
    acting: Property,
    /// For each function, what is needed of its answer and of its arguments.
    answers: Vec<Need>,
    arguments: Vec<Live>,
    function: usize,
    /// For each loop, what is live as a pass begins, and whether the loop matters.
    heads: FxHashMap<*const Stmt, (Live, bool)>,
    /// For each open loop, what is live after it, and whether it matters.
    open: Vec<(Live, bool)>,
    pauses: Vec<Live>,
    has_news: bool,
    effort: usize,
}

/// For each [`Op::Pause`], what its function holds.
pub fn at_pauses(
    functions: &[Function],
    trial: &Function,
    spilled: &Spilled,
) -> Result<Vec<Vec<Held>>, Diagnostic> {
    let acts = |op: &Op| is_choice(op) || matches!(op, Op::Gain(..));
    let loops = |function: &Function| tree::actions(&function.body).any(|it| matches!(it, Action::While(..)));
    let all: Vec<&Function> = functions.iter().chain([trial]).collect();
    let mut analysis = Analysis {
        choosing: &spilled.choosing,
        acting: Property::or_where(functions, acts, loops),
        answers: vec![Need::Nothing; all.len()],
        arguments: vec![Live::default(); all.len()],
        function: 0,
        heads: FxHashMap::default(),
        open: Vec::new(),
        pauses: vec![Live::default(); spilled.pauses.len()],
        has_news: true,
        effort: 0,
    };
    while std::mem::take(&mut analysis.has_news) {
        for (index, function) in all.iter().enumerate() {
            let mut live = Live::default();
            analysis.function = index;
            analysis.block(&function.body, &mut live);
            analysis.has_news |= analysis.arguments[index].join(&live);
        }
        if analysis.effort > EFFORT {
            let tangled = Diagnostic::error("this rule has too many variables to find its best play");
            return Err(tangled.at(&trial.body[0].span).hint(crate::fault::WRITE_THE_TACTIC));
        }
    }
    let held = |(Live(live), &function): (Live, &usize)| {
        let held = |(variable, need): (VarId, Need)| Held {
            variable,
            need,
            name: spilled.names[function][variable].clone(),
            layout: all[function].variables[variable].layout.clone(),
        };
        live.into_iter().map(held).collect()
    };
    Ok(analysis.pauses.into_iter().zip(&spilled.pauses).map(held).collect())
}

/// Each method turns what is live after some code into what is live before it, and gives whether that code
/// matters.
impl Analysis<'_> {
    fn copy(&mut self, live: &Live) -> Live {
        self.effort += live.0.len();
        live.clone()
    }

    fn block(&mut self, body: &[Stmt], live: &mut Live) -> bool {
        body.iter().rfold(false, |matters, statement| {
            (self.effort <= EFFORT && self.statement(statement, live)) | matters
        })
    }

    fn statement(&mut self, statement: &Stmt, live: &mut Live) -> bool {
        match &statement.action {
            Action::Assign(variable, value) => {
                let need = live.take(*variable);
                self.expression(value, &need, live) | need.any()
            }
            Action::Change(change) => self.change(change, live),
            Action::If(condition, then, otherwise) => {
                let mut other = self.copy(live);
                let matters = self.block(then, live) | self.block(otherwise, &mut other);
                live.join(&other);
                self.expression(condition, &Need::all_if(matters), live) | matters
            }
            Action::While(condition, body) => self.repeat(statement, live, |this, live, after| {
                this.block(body, live);
                live.join(after);
                this.expression(condition, &Need::All, live);
                true
            }),
            Action::For(name, source, body) => {
                let mut item = Need::Nothing;
                let matters = self.repeat(statement, live, |this, live, after| {
                    live.join(after);
                    if this.choosing.holds_in(body) {
                        let left = if let Op::Range(_, high) = &source.op { high } else { source };
                        live.add(*name, &Need::all_if(matches!(source.op, Op::Range(..))));
                        this.expression(left, &Need::All, live);
                    }
                    let matters = this.block(body, live);
                    item = live.take(*name);
                    live.join(after);
                    matters
                });
                self.source(source, item, matters, live) | matters
            }
            Action::Break => {
                let (after, matters) = self.open.last().expect("only a loop is left");
                live.clone_from(after);
                *matters
            }
            Action::Return(value) => {
                let need = self.answers[self.function].clone();
                *live = Live::default();
                self.expression(value, &need, live) | need.any() | self.acting.of_function(self.function)
            }
            Action::Record(_, value) => self.expression(value, &Need::Nothing, live),
        }
    }

    /// `pass` goes back from the end of a pass to the loop's head.
    fn repeat(
        &mut self,
        statement: &Stmt,
        live: &mut Live,
        pass: impl FnOnce(&mut Self, &mut Live, &Live) -> bool,
    ) -> bool {
        let (mut head, mattered) = self.heads.remove(&std::ptr::from_ref(statement)).unwrap_or_default();
        let after = std::mem::replace(live, self.copy(&head));
        self.open.push((after.clone(), mattered));
        let matters = pass(self, live, &after);
        self.open.pop();
        self.has_news |= head.join(live) | (matters != mattered);
        self.heads.insert(statement, (head, matters));
        matters
    }

    /// A list's length is fixed, so only what is read of its items is needed.
    fn source(&mut self, source: &Expr, item: Need, matters: bool, live: &mut Live) -> bool {
        self.expression(source, &if source.kind == Kind::List { item } else { Need::all_if(matters) }, live)
    }

    fn change(&mut self, change: &Change, live: &mut Live) -> bool {
        let fields = || {
            change
                .path
                .iter()
                .filter_map(|step| if let Selector::Field(field) = step { Some(*field) } else { None })
        };
        let whole = live.0.get(&change.variable).unwrap_or(&Need::Nothing);
        let need = fields().fold(whole, Need::field).clone();
        let mut matters = need.any();
        // The value may choose, and the indices still say where it goes.
        for index in change.path.iter().filter_map(Selector::index) {
            matters |= self.expression(index, &Need::all_if(need.any()), live);
        }
        matters |= self.expression(&change.value, &need, live);
        let old = fields().rfold(live.take(change.old), Need::inside);
        live.add(change.variable, &old);
        matters
    }

    fn expression(&mut self, expr: &Expr, need: &Need, live: &mut Live) -> bool {
        self.effort += 1;
        let whole = &Need::all_if(need.any());
        match &expr.op {
            Op::Var(variable) => {
                live.add(*variable, need);
                false
            }
            Op::Pause(pause, inner) => {
                // Options are part of the situation. Arguments belong to the function that is called.
                let after = self.copy(live);
                self.expression(inner, need, live);
                self.pauses[*pause] = if is_choice(&inner.op) { live.clone() } else { after };
                true
            }
            Op::Choice(choice) => {
                self.operands(expr, if choice.menu == Menu::Listed { need } else { &Need::All }, live);
                true
            }
            Op::Gain(..) => self.operands(expr, &Need::All, live) | true,
            Op::Call(function, arguments) => {
                let acts = self.acting.of_function(*function);
                self.has_news |= self.answers[*function].add(need);
                arguments.iter().enumerate().fold(acts, |matters, (index, argument)| {
                    let read = self.arguments[*function].0.get(&index).filter(|_| acts || need.any());
                    self.expression(argument, &read.cloned().unwrap_or_default(), live) | matters
                })
            }
            Op::Block(body, value) => self.expression(value, need, live) | self.block(body, live),
            Op::Bind(variable, subject, rest) => {
                let matters = self.expression(rest, need, live);
                self.expression(subject, &live.take(*variable), live) | matters
            }
            Op::And(a, b) | Op::Or(a, b) => {
                let matters = self.expression(b, whole, live);
                self.expression(a, &Need::all_if(matters || need.any()), live) | matters
            }
            Op::Choose(arms, otherwise) => {
                let after = self.copy(live);
                arms.iter().rfold(self.expression(otherwise, need, live), |later, (test, value)| {
                    let mut taken = self.copy(&after);
                    let matters = self.expression(value, need, &mut taken) | later;
                    live.join(&taken);
                    self.expression(test, &Need::all_if(matters || need.any()), live) | matters
                })
            }
            Op::Each(each) => self.each(each, whole, live),
            Op::ListOf(each) | Op::First(each) => self.each(each, need, live),
            Op::Aggregate(fields) if expr.kind == Kind::Record => (fields.iter().enumerate())
                .fold(false, |matters, (index, field)| {
                    self.expression(field, need.field(index), live) | matters
                }),
            Op::Aggregate(_) | Op::ByField(..) => self.operands(expr, need, live),
            Op::List(_) if *need == Need::Sum => self.operands(expr, need, live),
            Op::Member(record, Selector::Field(field)) => {
                self.expression(record, &need.clone().inside(*field), live)
            }
            Op::Member(list, Selector::Item(index)) => {
                self.expression(index, whole, live) | self.expression(list, need, live)
            }
            Op::Convert(from, conversion) => self.expression(from, &need.before(conversion), live),
            Op::Fold(Fold::Count, list) if list.kind == Kind::List => {
                self.operands(expr, &Need::Nothing, live)
            }
            Op::Fold(Fold::Sum, pool) if pool.kind == Kind::Pool && need.any() => {
                self.operands(expr, &Need::Sum, live)
            }
            _ => self.operands(expr, whole, live),
        }
    }

    fn operands(&mut self, expr: &Expr, need: &Need, live: &mut Live) -> bool {
        (expr.op.operands().into_iter())
            .rfold(false, |matters, part| self.expression(part, need, live) | matters)
    }

    fn each(&mut self, each: &Each, need: &Need, live: &mut Live) -> bool {
        let mut acts = self.expression(&each.value, need, live);
        if let Some(filter) = &each.filter {
            acts |= self.expression(filter, &Need::all_if(acts || need.any()), live);
        }
        self.source(&each.source, live.take(each.face), acts || need.any(), live) | acts
    }
}
