//! `choose`, `oppose`, their `_some` forms, and the aim that they serve.

use itertools::Itertools;

use super::Checker;
use super::kinds::{Ty, Typed};
use crate::error::{Diagnostic, brief};
use crate::lang::syntax::ast::{self, Word};
use crate::lang::tree::{Action, Choice, Expr, Menu, Op, Side};
use crate::lang::{Aim, Kind, Rule, choices};
use crate::mistakes::Mistakes;
use crate::source::Span;

fn has_dice(expr: &Expr) -> bool {
    expr.any_part(&|part| part.op.is_chance())
}

impl<'a> Checker<'a> {
    /// A `_some` form has exactly one argument, and the others at least one.
    pub fn choice(&mut self, name: &Word, arguments: &'a [ast::Expr], span: &Span) -> Typed {
        if let Some(standalone) = self.standalone {
            let misplaced = Diagnostic::error(format!("{} cannot choose", standalone.noun())).at(span);
            self.note(misplaced.hint("do that in the rule, and record what comes of it with `output`"));
        } else if self.frame.outer.is_some() {
            self.note(choices::in_dice(span));
        }
        let side = if name.text.starts_with("choose") { Side::Player } else { Side::Opponent };
        let (menu, options, ty) = match arguments {
            [pool] if name.text.ends_with("_some") => {
                let pool = self.pool(pool);
                let ty = pool.ty.clone();
                (Menu::Part, vec![pool.expr()], ty)
            }
            [pool] => {
                let pool = self.pool(pool);
                let ty = pool.ty.face();
                (Menu::Face, vec![pool.expr()], ty)
            }
            _ => {
                let values = arguments.iter().map(|option| self.expression(option)).collect_vec();
                let words = ["this option is", "the first is"];
                let ty = self.join_values(
                    &values.iter().collect_vec(),
                    words,
                    "make every option a label, or none",
                );
                let options = values.into_iter().map(|value| value.converted(&ty)).collect_vec();
                self.warn_of_seen_dice(name, &options);
                (Menu::Listed, options, ty)
            }
        };
        Typed::new(Op::Choice(Box::new(Choice { side, menu, options })), ty, span)
    }

    /// `choose(d12, 2d6)` reads as a choice of which dice to roll.
    fn warn_of_seen_dice(&mut self, name: &Word, options: &[Expr]) {
        let Some(rolled) = options.iter().find(|option| has_dice(option)) else { return };
        if self.declared.units[self.frame.unit].bundled {
            return;
        }
        let seen =
            format!("`{}` is rolled before the choice, so the chooser sees it", brief(rolled.span.text()));
        let (name, text) = (&name.text, |option: &Expr| brief(option.span.text()));
        let unseen = match options {
            [a, b] => format!("if {name}(true, false) {{ {} }} else {{ {} }}", text(a), text(b)),
            _ => {
                format!("roll({name}({}))", options.iter().map(|it| format!("dice({})", text(it))).join(", "))
            }
        };
        self.note(
            (Diagnostic::warning(seen).at(&rolled.span))
                .hint(format!("to choose first and roll afterwards, write `{unseen}`"))
                .hint("if you do mean to roll first, keep the roll with `let`, and choose by its name"),
        );
    }

    /// Nothing, if another aim overrides this one.
    pub fn aim(&mut self, written: &'a ast::Aim) -> Option<Action> {
        if !std::ptr::eq(self.declared.aim?.1, written) {
            return None;
        }
        let value = self.expression(&written.value);
        let is_chance = value.ty == Ty::Truth;
        if value.ty.kind() == Kind::Label {
            let hint =
                format!("aim for one of them, as in `{} {} == \"...\"`", written.word.text, value.text());
            self.unfit(&value, "a number, or true or false", hint);
            return None;
        }
        let variable = self.variable("", &Ty::Number);
        let (is_highest, span) = (written.is_highest, written.value.span.clone());
        self.aim = Some(Aim { is_highest, is_chance, span, variable });
        Some(Action::Assign(variable, self.as_number(value)))
    }
}

/// Holds a rule's choices and its aim to each other, and readies it for best play.
pub fn settle(rule: &mut Rule, has_own_aim: bool, mistakes: &mut Mistakes) {
    let refusal = match (choices::first_choice(rule), &rule.aim) {
        _ if rule.outputs.is_empty() => None,
        (Some(choice), None) => {
            Some((Diagnostic::error("this choice has no aim to serve").at(choice)).hint(
                "say what the player wants, with a line such as `maximize success` or `minimize turns`",
            ))
        }
        (Some(_), Some(_)) => choices::prepare(rule).err(),
        // A house rule may well put a rule of thumb in place of the only choice.
        (None, Some(aim)) => has_own_aim.then(|| {
            (Diagnostic::warning("nothing is chosen, so this aim changes nothing").at(&aim.span))
                .hint("give the player a choice, as in `if choose(true, false) { ... }`, or remove the line")
        }),
        (None, None) => None,
    };
    refusal.into_iter().chain(choices::refuse_in_dice(rule).err()).for_each(|it| mistakes.note(it));
}
