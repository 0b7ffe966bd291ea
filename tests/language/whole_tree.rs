//! Small random rules with choices, whose best play is also found by searching the whole tree.
//!
//! The rules are written here as trees of their own, so the search shares nothing with the product.

use std::fmt;

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::support::{estimate, exact, run};

/// Every function has these numbers, and a `pool`.
const PLACES: [&str; 4] = ["a", "b", "r.x", "r.y"];
/// A tree that takes more plays than this to search is passed over.
const PLAYS: usize = 6_000;

#[derive(Clone, Copy, PartialEq)]
enum Who {
    Dice,
    Player,
    Opponent,
}

enum Expr {
    Number(i32),
    Place(usize),
    Die(usize),
    Sum,
    Count,
    Pair(&'static str, Box<[Expr; 2]>),
    IfLess(Box<[Expr; 4]>),
    Listed(Who, Vec<Expr>),
    Face(Who),
    /// Its value is added up over the pool's faces, each times the face.
    Each(Box<Expr>),
    Call(usize, Box<[Expr; 2]>),
}

enum Stmt {
    Set(usize, Expr),
    Add(usize, Expr),
    IfLess([Expr; 2], Vec<Stmt>, Vec<Stmt>),
    /// Twice, or for each face. It adds its name to a place as each pass ends.
    For(bool, usize, Vec<Stmt>),
    /// At most twice.
    WhileLess(usize, [Expr; 2], Vec<Stmt>),
    /// Keeps some of the pool, and rolls it up to two dice.
    Reroll(Who),
    Break,
    Return(Expr),
}

impl fmt::Display for Who {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::Player { "choose" } else { "oppose" })
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "({number})"),
            Self::Place(place) => f.write_str(PLACES[*place]),
            Self::Die(sides) => write!(f, "sum(d{sides})"),
            Self::Sum => f.write_str("sum(pool)"),
            Self::Count => f.write_str("count(pool)"),
            Self::Pair(name @ ("min" | "max"), of) => write!(f, "{name}({}, {})", of[0], of[1]),
            Self::Pair(sign, of) => write!(f, "({} {sign} {})", of[0], of[1]),
            Self::IfLess(of) => write!(f, "(if {} < {} {{ {} }} else {{ {} }})", of[0], of[1], of[2], of[3]),
            Self::Listed(who, options) => write!(f, "{who}({})", options.iter().join(", ")),
            Self::Face(who) => write!(f, "{who}([pool, 0])"),
            Self::Each(value) => write!(f, "sum(face * {value} for face in pool)"),
            Self::Call(function, of) => write!(f, "f{function}({}, {})", of[0], of[1]),
        }
    }
}

/// Loops take their names from how deep they are.
fn written(body: &[Stmt], depth: usize) -> String {
    let inner = |body| written(body, depth + 1);
    let line = |statement| match statement {
        &Stmt::Set(place, ref value) => format!("{} = {value}", PLACES[place]),
        Stmt::Add(place, value) => format!("{} += {value}", PLACES[*place]),
        Stmt::IfLess([a, b], then, other) => {
            format!("if {a} < {b} {{\n{}}} else {{\n{}}}", inner(then), inner(other))
        }
        Stmt::For(is_pool, place, body) => {
            let source = if *is_pool { "pool" } else { "1..2" };
            format!("for i{depth} in {source} {{\n{}{} += i{depth}\n}}", inner(body), PLACES[*place])
        }
        Stmt::WhileLess(id, [a, b], body) => {
            format!("let n{id} = 0\nwhile n{id} < 2 and {a} < {b} {{\nn{id} += 1\n{}}}", inner(body))
        }
        Stmt::Reroll(who) => format!("pool = {who}_some(pool)\npool = [pool, (2 - count(pool))d2]"),
        Stmt::Break => "if a < b { break }".into(),
        Stmt::Return(value) => format!("if b < a {{ return {value} }}"),
    };
    body.iter().map(|statement| line(statement) + "\n").collect()
}

struct Writer {
    rng: Xoshiro256PlusPlus,
    functions: usize,
    loops: usize,
    is_in_each: bool,
}

impl Writer {
    fn below(&mut self, count: usize) -> usize {
        self.rng.random_range(0..count as u32) as usize
    }

    fn who(&mut self) -> Who {
        [Who::Player, Who::Player, Who::Opponent][self.below(3)]
    }

    fn several<const N: usize>(&mut self, depth: usize) -> [Expr; N] {
        [(); N].map(|()| self.expression(depth))
    }

    fn expression(&mut self, depth: usize) -> Expr {
        let inner = depth.saturating_sub(1);
        match self.below(if depth == 0 { 9 } else { 22 }) {
            0 | 1 => Expr::Number(self.below(5) as i32 - 1),
            2 => Expr::Die(2 + self.below(2)),
            3 => Expr::Sum,
            4 if self.below(3) == 0 => Expr::Count,
            9..=12 => Expr::Pair(["+", "-", "*", "min", "max"][self.below(5)], self.several(inner).into()),
            13 => Expr::IfLess(self.several(inner).into()),
            14..=16 => Expr::Listed(self.who(), self.several::<2>(inner).into()),
            17 => Expr::Face(self.who()),
            18 if !std::mem::replace(&mut self.is_in_each, true) => {
                let value = self.expression(inner);
                self.is_in_each = false;
                Expr::Each(value.into())
            }
            19..=21 if self.functions > 0 => {
                Expr::Call(self.below(self.functions), self.several(inner).into())
            }
            _ => Expr::Place(self.below(PLACES.len())),
        }
    }

    fn block(&mut self, depth: usize, may_break: bool, may_return: bool) -> Vec<Stmt> {
        let statement = |this: &mut Self| {
            let (place, inner) = (this.below(PLACES.len()), |this: &mut Self, may_break| {
                this.block(depth - 1, may_break, may_return)
            });
            match this.below(if depth == 0 { 8 } else { 13 }) {
                0 | 1 => Stmt::Set(place, this.expression(2)),
                5 => Stmt::Reroll(this.who()),
                6 if may_break => Stmt::Break,
                7 if may_return => Stmt::Return(this.expression(1)),
                8 | 9 => Stmt::IfLess(this.several(1), inner(this, may_break), inner(this, may_break)),
                10 | 11 => Stmt::For(this.below(2) == 0, place, inner(this, true)),
                12 => {
                    this.loops += 1;
                    Stmt::WhileLess(this.loops, this.several(1), inner(this, true))
                }
                _ => Stmt::Add(place, this.expression(1)),
            }
        };
        (0..1 + self.below(2) + depth / 2).map(|_| statement(self)).collect()
    }
}

/// A trial stops at the first fork that its script does not settle: whose it is, and how many ways it has.
type Played<T> = Result<T, (Who, usize)>;
type Function = (Vec<Stmt>, Expr);

struct Trial<'t> {
    functions: &'t [Function],
    script: std::slice::Iter<'t, usize>,
    numbers: [i32; 4],
    /// From the highest face.
    pool: Vec<i32>,
}

enum Exit {
    End,
    Break,
    Return(i32),
}

impl Trial<'_> {
    fn fork(&mut self, who: Who, ways: usize) -> Played<usize> {
        self.script.next().copied().ok_or((who, ways))
    }

    fn values(&mut self, all: &[Expr]) -> Played<Vec<i32>> {
        all.iter().map(|each| self.value(each)).collect()
    }

    fn is_less(&mut self, pair: &[Expr]) -> Played<bool> {
        Ok(self.value(&pair[0])? < self.value(&pair[1])?)
    }

    fn value(&mut self, expr: &Expr) -> Played<i32> {
        Ok(match expr {
            Expr::Number(number) => *number,
            Expr::Place(place) => self.numbers[*place],
            Expr::Die(sides) => 1 + self.fork(Who::Dice, *sides)? as i32,
            Expr::Sum => self.pool.iter().sum(),
            Expr::Count => self.pool.len() as i32,
            Expr::Pair(sign, of) => match (*sign, self.value(&of[0])?, self.value(&of[1])?) {
                ("+", a, b) => a + b,
                ("-", a, b) => a - b,
                ("*", a, b) => a * b,
                ("min", a, b) => a.min(b),
                (_, a, b) => a.max(b),
            },
            Expr::IfLess(of) if self.is_less(&of[..])? => self.value(&of[2])?,
            Expr::IfLess(of) => self.value(&of[3])?,
            Expr::Listed(who, options) => self.values(options)?[self.fork(*who, options.len())?],
            Expr::Face(who) => [&self.pool[..], &[0]].concat()[self.fork(*who, self.pool.len() + 1)?],
            Expr::Each(value) => {
                self.pool.clone().iter().map(|face| Ok(face * self.value(value)?)).sum::<Played<_>>()?
            }
            Expr::Call(function, of) => {
                let (arguments, functions) = (self.values(&of[..])?, self.functions);
                self.call(&functions[*function], arguments[0], arguments[1])?
            }
        })
    }

    fn call(&mut self, (body, last): &Function, a: i32, b: i32) -> Played<i32> {
        let numbers = std::mem::replace(&mut self.numbers, [a, b, 1, 0]);
        let pool = std::mem::replace(&mut self.pool, vec![2, 1]);
        let answer = if let Exit::Return(answer) = self.block(body)? { answer } else { self.value(last)? };
        (self.numbers, self.pool) = (numbers, pool);
        Ok(answer)
    }

    fn block(&mut self, body: &[Stmt]) -> Played<Exit> {
        for statement in body {
            match self.statement(statement)? {
                Exit::End => {}
                exit => return Ok(exit),
            }
        }
        Ok(Exit::End)
    }

    fn statement(&mut self, statement: &Stmt) -> Played<Exit> {
        let [a, b, ..] = self.numbers;
        match statement {
            Stmt::Set(place, value) => self.numbers[*place] = self.value(value)?,
            Stmt::Add(place, value) => self.numbers[*place] += self.value(value)?,
            Stmt::IfLess(pair, then, _) if self.is_less(pair)? => return self.block(then),
            Stmt::IfLess(.., otherwise) => return self.block(otherwise),
            Stmt::For(is_pool, place, body) => {
                for name in if *is_pool { self.pool.clone() } else { vec![1, 2] } {
                    match self.block(body)? {
                        Exit::End => self.numbers[*place] += name,
                        Exit::Break => break,
                        exit => return Ok(exit),
                    }
                }
            }
            Stmt::WhileLess(_, pair, body) => {
                for _ in 0..2 {
                    match if self.is_less(pair)? { self.block(body)? } else { Exit::Break } {
                        Exit::End => {}
                        Exit::Break => break,
                        exit => return Ok(exit),
                    }
                }
            }
            Stmt::Reroll(who) => {
                let kept = self.fork(*who, 4)?;
                for die in (0..2).filter(|die| kept >> die & 1 == 0) {
                    self.pool[die] = 1 + self.fork(Who::Dice, 2)? as i32;
                }
                self.pool.sort_by(|a, b| b.cmp(a));
            }
            Stmt::Break if a < b => return Ok(Exit::Break),
            Stmt::Return(value) if b < a => return Ok(Exit::Return(self.value(value)?)),
            Stmt::Break | Stmt::Return(_) => {}
        }
        Ok(Exit::End)
    }
}

struct Search<'s> {
    functions: &'s [Function],
    trial: &'s Function,
    /// 1 to maximize, and -1 to minimize.
    sign: f64,
    plays: usize,
    /// Whether some choice made a difference.
    matters: bool,
}

impl Search<'_> {
    /// The mean of the aim under best play, after the forks in a script.
    fn worth(&mut self, script: &[usize]) -> Option<f64> {
        self.plays = self.plays.checked_sub(1)?;
        let mut trial =
            Trial { functions: self.functions, script: script.iter(), numbers: [0; 4], pool: Vec::new() };
        let (who, ways) = match trial.call(self.trial, 0, 1) {
            Ok(aim) => return Some(aim.into()),
            Err(fork) => fork,
        };
        let worths: Vec<f64> =
            (0..ways).map(|way| self.worth(&[script, &[way]].concat())).collect::<Option<_>>()?;
        self.matters |= who != Who::Dice && !worths.iter().all_equal();
        let sign = if who == Who::Player { self.sign } else { -self.sign };
        Some(match who {
            Who::Dice => worths.iter().sum::<f64>() / ways as f64,
            _ => sign * worths.iter().fold(f64::NEG_INFINITY, |best, worth| best.max(sign * worth)),
        })
    }
}

#[test]
fn best_play_is_what_a_search_of_the_whole_tree_finds() {
    const START: &str = "let r = {x: 1, y: 0}; let pool = [2, 1]";
    let mut telling = 0;
    for seed in 0..1_500 {
        let mut writer = Writer {
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            functions: 0,
            loops: 0,
            is_in_each: false,
        };
        let (mut functions, mut rule) = (Vec::new(), String::new());
        for index in 0..writer.below(3) {
            let (body, last) = (writer.block(1, false, true), writer.expression(1));
            rule += &format!("fn f{index}(a, b) {{\n{START}\n{}return {last}\n}}\n", written(&body, 0));
            functions.push((body, last));
            writer.functions += 1;
        }
        let trial = (writer.block(2, false, false), writer.expression(2));
        let (word, sign) = [("maximize", 1.0), ("minimize", -1.0)][writer.below(2)];
        rule += &format!("let a = 0; let b = 1; {START}\n{}", written(&trial.0, 0));
        rule += &format!("let aim = {}\n{word} aim\noutput aim", trial.1);

        let mut search = Search { functions: &functions, trial: &trial, sign, plays: PLAYS, matters: false };
        let Some(expected) = search.worth(&[]) else { continue };
        let results = run(&rule, "", &[], &exact()).unwrap_or_else(|error| panic!("{rule}\n{error}"));
        let found = estimate(&results, "mean(aim)").value().unwrap();
        assert!((found - expected).abs() < 1e-9, "seed {seed} gives {found}, not {expected}:\n{rule}");
        telling += usize::from(search.matters);
    }
    assert!(telling >= 400, "a choice mattered in only {telling} rules");
}
