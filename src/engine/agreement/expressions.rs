//! Writes random expressions of each kind. Every label, and every pool of them, can hold all three labels.

use itertools::Itertools;

use super::writer::Writer;
use crate::lang::Kind;

impl Writer<'_> {
    pub fn of_kind(&mut self, kind: Kind, depth: usize) -> String {
        let Some(inner) = depth.checked_sub(1) else { return self.leaf(kind) };
        if self.aggregates && self.one_in(3) {
            return self.member(kind, inner);
        }
        if self.chooses && self.rolls && self.one_in(6) {
            return self.choice(kind, inner);
        }
        match (self.below(12), kind) {
            (0, _) => self.leaf(kind),
            (1, _) => format!(
                "(if {} {{ {} }} else {{ {} }})",
                self.truth(inner),
                self.of_kind(kind, inner),
                self.branch(kind, inner)
            ),
            (2, _) => self.matching(kind, inner),
            (3 | 4, _) if self.functions.iter().any(|function| function.gives == kind) => {
                self.call(kind, inner)
            }
            (_, Kind::Record | Kind::List) => self.aggregate(kind, inner),
            (_, Kind::Number) => self.arithmetic(inner),
            (_, Kind::Truth) => self.test(inner),
            (_, Kind::Pool) => self.pool_operation(inner),
            (_, Kind::Dice) if self.takes_risk() => self.dice_value(|writer| writer.number(inner)),
            (_, Kind::Dice) => self.dice_value(|writer| writer.added(inner)),
            (_, Kind::Labels) => self.labels_operation(inner),
            (5..=7, Kind::Label) if self.rolls => self.lone_label(inner),
            (_, Kind::Label) => format!(
                "(if {} {{ {} }} else {{ {} }})",
                self.truth(inner),
                self.label_literal(),
                self.leaf(kind)
            ),
        }
    }

    fn choice(&mut self, kind: Kind, depth: usize) -> String {
        let word = self.pick(&["choose", "oppose"]);
        match (self.below(2), kind) {
            (1, Kind::Pool | Kind::Labels) => format!("{word}_some({})", self.of_kind(kind, depth)),
            (1, Kind::Number) => format!("{word}([{}, 0])", self.pool(depth)),
            _ => format!("{word}({}, {})", self.of_kind(kind, depth), self.branch(kind, depth)),
        }
    }

    pub fn number(&mut self, depth: usize) -> String {
        self.of_kind(Kind::Number, depth)
    }

    pub fn truth(&mut self, depth: usize) -> String {
        self.of_kind(Kind::Truth, depth)
    }

    fn pool(&mut self, depth: usize) -> String {
        self.of_kind(Kind::Pool, depth)
    }

    /// Dice that have faces and a bonus.
    fn added(&mut self, depth: usize) -> String {
        match self.below(5) {
            1 => format!("{} - {}", self.dice(depth), self.constant()),
            2 => format!("size + {} + {}", self.dice(0), self.dice(0)),
            3 => format!("roll(weapon) + {}", self.dice(0)),
            4 => self.constant().to_string(),
            _ => self.dice(depth),
        }
    }

    /// Anything that can be used as a number.
    pub fn operand(&mut self, depth: usize) -> String {
        let kind =
            self.pick(&[Kind::Number, Kind::Pool, Kind::Number, Kind::Pool, Kind::Number, Kind::Truth]);
        self.of_kind(kind, depth)
    }

    /// A later branch may be of any kind that joins into the first's.
    fn branch(&mut self, kind: Kind, depth: usize) -> String {
        match kind {
            Kind::Number => self.operand(depth),
            Kind::Labels if self.one_in(3) => self.pick(&["[]", "mode"]).into(),
            _ => self.of_kind(kind, depth),
        }
    }

    fn constant(&mut self) -> i32 {
        if self.takes_risk() && self.one_in(3) {
            return self.pick(&[i32::MAX, i32::MIN, 1 << 30, 50_000, -70_000]);
        }
        self.pick(&[1, 2, 3, 0, 4, 5, 6, -1, -2, 7, 10, 100, 300])
    }

    /// A count of dice or faces: mostly written out, and never large.
    pub fn few(&mut self, depth: usize) -> String {
        match self.below(7) {
            4 => "(size)".into(),
            5 | 6 => format!("(min({} + 0, 4))", self.operand(depth)),
            few => [1, 2, 3, 4][few].to_string(),
        }
    }

    fn leaf(&mut self, kind: Kind) -> String {
        let name = self.known(|name| name.kind == kind).map(|name| name.text);
        match (kind, self.below(4)) {
            (Kind::Number, 0) => self.constant().to_string(),
            (Kind::Number, 1) if self.rolls => format!("sum({})", self.dice(0)),
            (Kind::Truth, 1 | 2) => format!("({} > {})", self.leaf(Kind::Number), self.below(5)),
            (Kind::Dice, 1 | 2) => self.dice_value(|writer| writer.added(0)),
            (Kind::Pool, choice) if choice == 0 || name.is_none() => self.dice(0),
            (Kind::Labels, choice) if choice == 0 || name.is_none() => self.label_dice(0),
            (Kind::Record | Kind::List, _) if name.is_none() => self.aggregate(kind, 0),
            _ => name.expect("there is a parameter of every other kind"),
        }
    }

    fn call(&mut self, kind: Kind, depth: usize) -> String {
        let suitable = self.functions.iter().filter(|function| function.gives == kind);
        let suitable =
            suitable.map(|function| (function.name.clone(), function.arguments.clone())).collect_vec();
        let (name, arguments) = self.pick(&suitable);
        format!("{name}({})", arguments.into_iter().map(|kind| self.of_kind(kind, depth)).join(", "))
    }

    fn matching(&mut self, kind: Kind, depth: usize) -> String {
        let (subject, patterns) = match self.below(4) {
            0 => (self.of_kind(Kind::Label, depth), ["\"b\"".into(), "[\"a\", \"b\"]".into()]),
            1 => (self.pool(depth), ["1..3".into(), format!("[{}]", self.pool(0))]),
            _ => (self.number(depth), [self.constant().to_string(), "[2, 4..7]".into()]),
        };
        let [first, second] = patterns.map(|pattern| format!("{pattern} => {}", self.of_kind(kind, depth)));
        let otherwise =
            if self.takes_risk() { String::new() } else { format!(", else => {}", self.branch(kind, depth)) };
        format!("(match {subject} {{ {first}, {second}{otherwise} }})")
    }

    fn divisor(&mut self, depth: usize) -> String {
        match self.below(3) {
            _ if self.takes_risk() => self.operand(depth),
            0 => format!("(abs({}) + 1)", self.operand(depth)),
            _ => self.pick(&[2, 3, -2, 4, 1, -1, 20]).to_string(),
        }
    }

    /// A pool that has a highest and a lowest face.
    fn filled(&mut self, depth: usize) -> String {
        match self.below(2) {
            _ if self.takes_risk() => self.pool(depth),
            0 if self.rolls => format!("3{}", self.die(0)),
            _ => format!("[{}, 0]", self.pool(depth)),
        }
    }

    fn arithmetic(&mut self, depth: usize) -> String {
        let extreme = self.pick(&["max", "min"]);
        match self.below(21) {
            20 if self.rolls => self.symbols_read(depth),
            19 => format!("count({})", self.of_kind(Kind::Labels, depth + 1)),
            16 if self.rolls => format!("roll({})", self.dice_value(|writer| writer.number(depth))),
            17 | 18 if self.rolls => {
                format!("{}({})", self.pick(&["roll", "roll", "bonus"]), self.of_kind(Kind::Dice, depth))
            }
            0..=2 => {
                format!("({} {} {})", self.operand(depth), self.pick(&["+", "-", "*"]), self.operand(depth))
            }
            3 => format!("({} {} {})", self.operand(depth), self.pick(&["/", "%"]), self.divisor(depth)),
            4 => format!("div_up({}, {})", self.operand(depth), self.divisor(depth)),
            5 => format!("{}({})", self.pick(&["-", "abs"]), self.operand(depth)),
            6 => format!("{extreme}({}, {})", self.number(depth), self.number(depth)),
            7 if self.takes_risk() => {
                format!("clamp({}, {}, {})", self.operand(depth), self.operand(depth), self.operand(depth))
            }
            7 => format!("clamp({}, -1, 5)", self.operand(depth)),
            8 | 9 => format!("{}({})", self.pick(&["sum", "count"]), self.pool(depth + 1)),
            10 => format!("{extreme}({})", self.filled(depth)),
            11 if self.takes_risk() => format!("nth({}, {})", self.pool(depth), self.few(depth)),
            11 => format!("nth([{}, 0], {})", self.filled(depth), 1 + self.below(2)),
            12 => format!("sum({})", self.each(Kind::Number, depth)),
            13 if self.takes_risk() => format!("{extreme}({})", self.each(Kind::Number, depth)),
            _ => format!("count({})", self.each(Kind::Truth, depth)),
        }
    }

    fn test(&mut self, depth: usize) -> String {
        let equality = self.pick(&["==", "!="]);
        match self.below(11) {
            10 => format!("({} in {})", self.pick(&["\"b\"", "mode"]), self.of_kind(Kind::Labels, depth)),
            0..=2 => format!(
                "({} {} {})",
                self.operand(depth),
                self.pick(&["<", "<=", ">", ">="]),
                self.operand(depth)
            ),
            3 => format!("({} {equality} {})", self.operand(depth), self.number(depth)),
            4 | 5 => format!("({} {} {})", self.truth(depth), self.pick(&["and", "or"]), self.truth(depth)),
            6 => format!("(not {})", self.truth(depth)),
            7 => format!("({} in {})", self.number(depth), self.pool(depth)),
            8 => format!("({} {equality} {})", self.of_kind(Kind::Label, depth), self.label_literal()),
            _ => format!("({} in [\"c\", {}])", self.of_kind(Kind::Label, depth), self.leaf(Kind::Label)),
        }
    }

    /// What a loop or a comprehension walks, and the kind of its faces.
    pub fn walked(&mut self, depth: usize, is_short: bool) -> (String, Kind) {
        if self.aggregates && self.one_in(2) {
            return self.list_or_indices(depth.saturating_sub(1));
        }
        match self.one_in(4) {
            true => (self.of_kind(Kind::Labels, depth), Kind::Label),
            false => (if is_short { self.short_pool(depth) } else { self.pool(depth) }, Kind::Number),
        }
    }

    /// A pool that is seldom long.
    pub fn short_pool(&mut self, depth: usize) -> String {
        match self.below(3) {
            0 => format!("({}..{})", self.pick(&[1, 0, 2]), self.few(depth)),
            1 => format!("highest({}, 4)", self.pool(depth)),
            _ => self.pool(depth),
        }
    }

    pub fn each(&mut self, kind: Kind, depth: usize) -> String {
        let is_short = self.one_in(4);
        let (source, faces) = self.walked(depth, is_short);
        self.scoped(|writer| {
            let face = writer.declare(faces, false);
            // Most comprehensions only score each face, and those are the ones that are tabulated.
            let rolls = writer.rolls;
            writer.rolls &= writer.one_in(3);
            let value = writer.of_kind(kind, depth.max(1));
            let filter =
                if writer.one_in(3) { format!(" if {}", writer.truth(depth)) } else { String::new() };
            writer.rolls = rolls;
            format!("{value} for {face} in {source}{filter}")
        })
    }

    fn pool_operation(&mut self, depth: usize) -> String {
        match self.below(14) {
            13 => format!("sets({})", self.of_kind(Kind::Labels, depth)),
            12 if self.rolls => format!("faces({})", self.of_kind(Kind::Dice, depth)),
            4 => format!("[{}, {}]", self.pool(depth), self.number(depth)),
            5 => format!("[{}, {}]", self.pool(depth), self.pool(depth)),
            6 => format!("(clamp({}, -2, 3)..{})", self.operand(depth), self.few(depth)),
            7 => format!("[{}]", self.each(Kind::Number, depth)),
            8 => format!("{}({}, {})", self.pick(&["highest", "lowest"]), self.pool(depth), self.few(depth)),
            9 => format!("sets({})", self.pool(depth)),
            10 => format!("without({}, {})", self.pool(depth), self.pool(depth)),
            11 if self.rolls && self.loaded => format!("deal({}, [2, 2, 2])", self.few(depth)),
            11 if self.rolls => format!("deal({}, {})", self.few(depth), self.pool(depth)),
            _ => self.dice(depth),
        }
    }

    /// Plain dice notation, less its count. It has a face that is not 1, 2 or 4.
    fn die(&mut self, depth: usize) -> String {
        match self.below(10) {
            8 | 9 => self.weighted_die(depth),
            _ if self.loaded && self.takes_risk() => {
                format!("d(min({} + 0, 1))", self.operand(depth))
            }
            0..=3 if self.loaded => format!("d[{}]", self.pick(&["3", "5, 5", "-1", "0"])),
            _ if self.loaded => format!("d[3 * {}]", self.operand(depth)),
            4 if self.takes_risk() => format!("d(min({} + 0, 6))", self.operand(depth)),
            4 => format!("d(clamp({}, 3, 6))", self.operand(depth)),
            5 => format!("d[0, 3, {}]", self.pool(depth.saturating_sub(1))),
            _ => self
                .pick(&[
                    "d6",
                    "d4",
                    "d3",
                    "dF",
                    "d10",
                    "d[0, 0, 1, 3]",
                    "d[-3, 2, 2, 5]",
                    "d8",
                    "d20",
                    "d6",
                    "d%",
                ])
                .into(),
        }
    }

    fn faces(&mut self) -> String {
        if self.takes_risk() {
            return self.pick(&["-3..6", "[0, 3, size]", "1..3"]).into();
        }
        self.pick(&["1", "1..2", "[2, 4]", "[]", "4", "(if flag { [1] } else { [] })"]).into()
    }

    fn dice(&mut self, depth: usize) -> String {
        if !self.rolls {
            return self.pick(&["[1, 2, 2]", "[]", "(1..3)", "[5, 0, -1, 5]"]).into();
        }
        let count =
            if depth == 0 { self.pick(&["", "2", "3", "(size)", "4"]).into() } else { self.few(depth - 1) };
        let mut dice = format!(
            "{count}{}",
            if depth == 0 && self.one_in(2) { self.simple_die() } else { self.die(depth.saturating_sub(1)) }
        );
        let rerolls = self.one_in(5);
        if rerolls {
            dice = format!("{}({dice}, {})", self.pick(&["reroll", "reroll_once"]), self.faces());
        }
        match self.below(10) {
            7 | 8 if !self.loaded || self.takes_risk() => dice += self.pick(&["!", "!!"]),
            9 => dice = format!("{}({dice}, {})", self.pick(&["explode", "compound"]), self.faces()),
            _ => {}
        }
        if self.one_in(4) {
            dice = format!(
                "{dice}{}{}",
                self.pick(&["kh", "kl", "dh", "dl"]),
                self.pick(&["", "2", "(size)", "3"])
            );
        }
        dice
    }

    fn simple_die(&mut self) -> String {
        if self.loaded { "d[3]" } else { self.pick(&["d6", "d3", "d4"]) }.into()
    }
}
