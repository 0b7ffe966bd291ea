//! Choices. Each becomes a step that reads the whole situation: what every open call holds for later.

use itertools::Itertools;

use super::Lowering;
use crate::dice::Total;
use crate::engine::plan::build::{Aggregate, Value};
use crate::engine::plan::step::{FALSE, Id, Op, Step};
use crate::engine::policy::{Factor, Site, SiteKey};
use crate::error::Result;
use crate::fault::Fault;
use crate::lang::Kind;
use crate::lang::held::Held;
use crate::lang::tree::{Choice, Expr, Function, Menu};
use crate::source::Span;

/// A choice's step reads a guard and a pool, and then the situation.
const FIRST_LEAF: usize = 2;

/// What is held by the pauses that are open.
#[derive(Default)]
pub struct Pauses<'a> {
    key: SiteKey,
    spans: Vec<&'a Span>,
    leaves: Vec<Leaf<'a>>,
}

struct Leaf<'a> {
    value: Id,
    held: &'a Held,
    path: Vec<usize>,
    function: &'a Function,
    is_summed: bool,
}

impl<'a> Lowering<'a> {
    pub(super) fn pause(&mut self, pause: usize, inner: &'a Expr) -> Result<Id> {
        let (key, leaves) = (self.pauses.key.len(), self.pauses.leaves.len());
        self.pauses.key.push(pause);
        self.pauses.spans.push(&inner.span);
        for held in &self.job.rule.pauses[pause] {
            let (build, function) = (&self.build, self.frame.function);
            let Pauses { key, leaves, .. } = &mut self.pauses;
            held.each_leaf(
                &self.frame.variables[held.variable],
                &|&id| build.members(id),
                key,
                &mut |leaf| {
                    let (path, is_summed) = (leaf.path.to_vec(), leaf.is_summed && build.is_pool(leaf.value));
                    leaves.push(Leaf { value: leaf.value, held, path, function, is_summed });
                },
            );
        }
        for leaf in &mut self.pauses.leaves[leaves..] {
            leaf.value = match self.build.aggregate(leaf.value) {
                Some(Aggregate::Uneven) => return Err(Fault::UnevenList.at(&inner.span, self.job)),
                Some(_) => FALSE,
                None if leaf.is_summed => self.build.total(leaf.value, Total::Sum),
                None => leaf.value,
            };
        }
        self.spend(self.pauses.leaves.len(), &inner.span)?;
        let value = self.expression(inner)?;
        self.pauses.key.truncate(key);
        self.pauses.leaves.truncate(leaves);
        self.pauses.spans.pop();
        Ok(value)
    }

    pub(super) fn choice(&mut self, choice: &Choice, options: &[Id], expr: &Expr) -> Id {
        let build = &mut self.build;
        let pool = match choice.menu {
            Menu::Listed => build.constant_pool((1..=options.len() as i32).collect()),
            Menu::Face | Menu::Part => options[0],
        };
        if choice.menu == Menu::Face {
            let count = build.total(pool, Total::Count);
            let is_empty = build.is_zero(count);
            build.fail(is_empty, Fault::NoOption);
        }
        let key = [&self.pauses.key[..], &[self.pauses.leaves.len()]].concat();
        let site = self.sites.get_index_of(&key).unwrap_or_else(|| {
            let site = self.site(choice, expr);
            self.sites.insert_full(key, site).0
        });
        let situation = self.pauses.leaves.iter().map(|leaf| leaf.value).collect_vec();
        let chosen = self.build.choose(site, pool, choice.menu == Menu::Part, &situation);
        match choice.menu {
            Menu::Listed => self.build.pick(options, chosen).expect("every place is an option's"),
            Menu::Face | Menu::Part => chosen,
        }
    }

    fn site(&self, choice: &Choice, expr: &Expr) -> Site {
        let factor = |(index, leaf): (usize, &Leaf)| {
            let (name, kind) = leaf.held.describe(&leaf.path);
            let is_top = std::ptr::eq(leaf.function, &self.job.rule.trial);
            let plain = if self.build.is_pool(leaf.value) { Kind::Pool } else { Kind::Number };
            Factor {
                leaf: index,
                name,
                function: if is_top { String::new() } else { leaf.function.name.clone() },
                is_variable: !leaf.function.variables[leaf.held.variable].name.is_empty(),
                kind: kind.filter(|kind| !leaf.is_summed && !kind.is_aggregate()).unwrap_or(plain),
            }
        };
        let (_, calls) = self.pauses.spans.split_last().expect("a choice is paused for");
        Site {
            span: expr.span.clone(),
            calls: calls.iter().copied().cloned().collect(),
            side: choice.side,
            menu: choice.menu,
            kind: expr.kind,
            options: choice.options.iter().map(|option| option.span.clone()).collect(),
            factors: self.pauses.leaves.iter().enumerate().map(factor).collect(),
        }
    }
}

/// Takes out of a site's situation whatever is the same constant wherever the site is written out.
pub fn drop_constants<'s>(sites: impl Iterator<Item = &'s mut Site>, steps: &mut [Step], values: &[Value]) {
    let site_of = |step: &Step| if let Op::Choose(site) = step.op { Some(site) } else { None };
    let mut copies = steps.iter_mut().filter_map(|step| Some((site_of(step)?, step))).into_group_map();
    for (index, site) in sites.enumerate() {
        let copies = copies.remove(&index).unwrap_or_default();
        site.factors.retain(|factor| {
            let held = || copies.iter().map(|step| &values[step.ins[FIRST_LEAF + factor.leaf]]);
            !(held().all(|value| value.constant)
                && held().map(|it| (it.bounds, it.known_faces())).all_equal())
        });
        for step in copies {
            let kept = site.factors.iter().map(|factor| step.ins[FIRST_LEAF + factor.leaf]);
            step.ins = step.ins[..FIRST_LEAF].iter().copied().chain(kept).collect();
        }
    }
}
