//! Writes random statements and functions. Every loop ends.

use itertools::Itertools;

use super::writer::{Function, Name, Writer};
use crate::lang::Kind;

/// What a statement stands inside.
#[derive(Clone, Copy, Default)]
struct Nesting {
    depth: usize,
    looping: bool,
    /// In a function, what it gives.
    gives: Option<Kind>,
}

impl Writer<'_> {
    pub fn trial(&mut self) -> String {
        let mut lines = Vec::new();
        if self.aggregates {
            let list = self.of_kind(Kind::List, 1);
            lines.push(format!("let {} = {list}", self.declare(Kind::List, true)));
        }
        lines.extend((0..self.below(6)).map(|_| self.statement(Nesting::default())));
        if let Some(list) = self.known(|name| name.kind == Kind::List) {
            let all = "i * (r[i].n + r[i].t + r[i].p + r[i].s.a + r[i].xs[i] + (r[i].l == \"a\"))";
            lines.push(format!("let r = {}; output all = sum({all} for i in 1..3)", list.text));
        }
        lines.extend((0..=self.below(3)).map(|_| self.output()));
        lines.join("\n")
    }

    pub fn function(&mut self) -> String {
        let (name, gives) = (self.fresh("f"), self.kind());
        let arguments = (0..self.below(3)).map(|_| self.kind()).collect_vec();
        let text = self.scoped(|writer| {
            let names = arguments.iter().map(|&kind| writer.declare(kind, true)).join(", ");
            let nesting = Nesting { depth: 1, looping: false, gives: Some(gives) };
            let body: String = (0..writer.below(3)).map(|_| writer.statement(nesting) + "; ").collect();
            format!("fn {name}({names}) {{ {body}return {} }}", writer.of_kind(gives, 2))
        });
        self.functions.push(Function { name, arguments, gives });
        text
    }

    fn output(&mut self) -> String {
        let (text, kind) = (self.fresh("o"), self.kind());
        let kind = if kind == Kind::Labels { Kind::Label } else { kind };
        let kind = if kind.is_aggregate() { Kind::Number } else { kind };
        let depth = self.below(3);
        let value = self.of_kind(kind, depth);
        let line = format!("output {text} = {}({value})", if kind == Kind::Dice { "roll" } else { "" });
        let kind = if matches!(kind, Kind::Pool | Kind::Dice) { Kind::Number } else { kind };
        self.outputs.push(Name { text, kind, assignable: false });
        line
    }

    fn block(&mut self, nesting: Nesting) -> String {
        let nesting = Nesting { depth: nesting.depth + 1, ..nesting };
        self.scoped(|writer| (0..=writer.below(3)).map(|_| writer.statement(nesting)).join("; "))
    }

    fn statement(&mut self, nesting: Nesting) -> String {
        let looping = Nesting { looping: true, ..nesting };
        match (self.below(if nesting.depth < 3 { 12 } else { 6 }), nesting.gives) {
            (1..=3, _) => self.assignment(),
            (4, _) if nesting.looping => format!("if {} {{ break }}", self.truth(1)),
            (5, Some(gives)) => format!("if {} {{ return {} }}", self.truth(1), self.of_kind(gives, 1)),
            (4 | 5, None) if !nesting.looping => self.output(),
            (6, _) => format!("if {} {{ {} }}", self.truth(2), self.block(nesting)),
            (7, _) => {
                format!(
                    "if {} {{ {} }} else {{ {} }}",
                    self.truth(2),
                    self.block(nesting),
                    self.block(nesting)
                )
            }
            (8, _) => {
                let (source, faces) = self.walked(1, true);
                self.scoped(|writer| {
                    format!(
                        "for {} in {source} {{ {} }}",
                        writer.declare(faces, false),
                        writer.block(looping)
                    )
                })
            }
            (9, _) => {
                let (passes, most) = (self.declare(Kind::Number, false), 1 + self.below(4));
                let (test, body) = (self.truth(1), self.block(looping));
                format!("let {passes} = 0; while {passes} < {most} and {test} {{ {passes} += 1; {body} }}")
            }
            (11, _) if self.one_in(2) => {
                // A counter that the loop only tests, and a truth that its condition settles.
                let (passes, most, going) =
                    (self.fresh("c"), 2 + self.below(5), self.declare(Kind::Truth, true));
                let (turning, test, body) =
                    (self.below(5), self.pick(&["==", "<", ">="]), self.block(looping));
                let pass = format!("{passes} += 1; if {passes} {test} {turning} {{ {body} }}");
                let after = self.declare(Kind::Number, true);
                let lap = format!("while {going} and {passes} < {most} {{ {pass} }}");
                format!("let {going} = true; let {passes} = 0; {lap}; let {after} = {passes}")
            }
            (10, _) if !self.loaded => format!("while d4 == 1 {{ {} }}", self.block(looping)),
            _ => self.declaration(),
        }
    }

    fn declaration(&mut self) -> String {
        let kind = self.kind();
        let value = self.of_kind(kind, 2);
        if kind == Kind::Pool && self.one_in(5) {
            let total = self.declare(Kind::Number, true);
            return format!("let {total} = {value}; {total} += 1");
        }
        let name = self.declare(kind, true);
        match kind == Kind::Labels && self.one_in(3) {
            true => format!("let {name} = []; {name} = [{name}, {value}]"),
            false => format!("let {name} = {value}"),
        }
    }

    fn assignment(&mut self) -> String {
        match self.known(|name| name.assignable) {
            Some(Name { text, kind: Kind::Number, .. }) => {
                format!("{text} {} {}", self.pick(&["+=", "-=", "="]), self.operand(2))
            }
            Some(Name { text, kind, .. }) if kind.is_aggregate() && !self.one_in(5) => {
                self.change(&text, kind)
            }
            Some(Name { text, kind, .. }) => format!("{text} = {}", self.of_kind(kind, 2)),
            None => self.declaration(),
        }
    }
}
