//! Choices, which are made by looking up the situation in the table of best play.

use super::trial::{Halt, Played, Trial};
use super::val::Val;
use crate::dice::Words;
use crate::engine::Fault;
use crate::engine::policy::SiteKey;
use crate::lang::tree::{Choice, Expr, Menu};

/// What is held by the pauses that are open.
#[derive(Default)]
pub struct Pauses {
    key: SiteKey,
    leaves: Vec<Val>,
}

impl<'a> Trial<'a, '_> {
    pub fn pause(&mut self, pause: usize, inner: &'a Expr) -> Played<'a, Val> {
        let Pauses { key, leaves } = &mut self.pauses;
        let before = (key.len(), leaves.len());
        let members =
            |value: &Val| if let Val::Aggregate(members) = value { Some(members.clone()) } else { None };
        key.push(pause);
        for held in &self.globals.pauses[pause] {
            held.each_leaf(&self.variables[held.variable], &members, key, &mut |leaf| {
                leaves.push(match leaf.value {
                    Val::Pool(faces) if leaf.is_summed => {
                        Val::Code(faces.into_iter().fold(0, i32::wrapping_add))
                    }
                    value => value,
                });
            });
        }
        let value = self.value(inner)?;
        self.pauses.key.truncate(before.0);
        self.pauses.leaves.truncate(before.1);
        Ok(value)
    }

    pub fn choice(&mut self, choice: &'a Choice, expr: &'a Expr) -> Played<'a, Val> {
        let fault = |fault| Halt::Fault(fault, &expr.span);
        let mut options =
            choice.options.iter().map(|option| self.value(option)).collect::<Played<Vec<_>>>()?;
        let pool = match choice.menu {
            Menu::Listed => (1..=options.len() as i32).rev().collect(),
            Menu::Face | Menu::Part => options.remove(0).faces(),
        };
        if pool.is_empty() && choice.menu == Menu::Face {
            return Err(fault(Fault::NoOption));
        }
        let Pauses { key, leaves } = &self.pauses;
        let policy = self.globals.policy.expect("best play is found before a trial");
        let table =
            policy.tables.get(&[&key[..], &[leaves.len()]].concat()).ok_or(fault(Fault::Unforeseen))?;
        let mut situation = Vec::new();
        for factor in &table.site.factors {
            match &leaves[factor.leaf] {
                Val::Pool(faces) => Words::write_pool(faces, &mut situation),
                code => situation.push(code.clone().code()),
            }
        }
        let mut option = table.option(&situation, &pool).ok_or(fault(Fault::Unforeseen))?;
        let (value, written) = match choice.menu {
            Menu::Listed => {
                let index = option.number() as usize - 1;
                (options.swap_remove(index), &choice.options[index])
            }
            Menu::Face => (Val::Code(option.number()), expr),
            Menu::Part => (Val::Pool(option.pool().to_vec()), expr),
        };
        self.tell(|narrator| narrator.chose(expr, written, &value));
        Ok(value)
    }
}
