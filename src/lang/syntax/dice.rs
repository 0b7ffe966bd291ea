//! Dice notation. It may span several tokens, as in `(n)d(sides)!kh(k)`, but holds no space.

use super::ast::{Expr, Faces, Form, Infix};
use super::cursor::{Parsed, Parser, whole_number};
use super::lexer::Token;
use crate::error::{Diagnostic, brief};
use crate::lang::tree::Keep;

/// The parts of a word such as `4d6kh3`. Any of them may be empty.
struct Notation<'a> {
    count: &'a str,
    sides: &'a str,
    rest: &'a str,
}

fn split_digits(text: &str) -> (&str, &str) {
    if text.starts_with('_') {
        return ("", text);
    }
    text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '_').unwrap_or(text.len()))
}

fn notation(word: &str) -> Option<Notation<'_>> {
    let (count, rest) = split_digits(word);
    let rest = rest.strip_prefix(['d', 'D'])?;
    // A lone `df` is left free to be a name.
    let lettered = rest.starts_with(['%', 'F']) || (rest.starts_with('f') && !count.is_empty());
    let (sides, rest) = if lettered { rest.split_at(1) } else { split_digits(rest) };
    (!sides.ends_with('_')).then_some(Notation { count, sides, rest })
}

/// Reads `kh3` or `dl`.
fn keep(text: &str) -> Option<(Keep, &str)> {
    let which = match text.get(..2)?.to_ascii_lowercase().as_str() {
        "kh" => Keep::Highest,
        "kl" => Keep::Lowest,
        "dh" => Keep::DropHighest,
        "dl" => Keep::DropLowest,
        _ => return None,
    };
    let (digits, rest) = split_digits(&text[2..]);
    rest.is_empty().then_some((which, digits))
}

/// Whether a word is a whole piece of dice notation, and so not a name.
pub fn is_dice(word: &str) -> bool {
    notation(word)
        .is_some_and(|parts| !parts.sides.is_empty() && (parts.rest.is_empty() || keep(parts.rest).is_some()))
}

impl<'a> Parser<'a> {
    pub fn sees_dice(&self) -> bool {
        let sides_follow = || {
            notation(self.text(0)).is_some_and(|parts| parts.sides.is_empty() && parts.rest.is_empty())
                && self.touches(1)
                && ["(", "["].contains(&self.text(1))
        };
        *self.token(0) == Token::Word && (is_dice(self.text(0)) || sides_follow())
    }

    /// The error for a word that starts with a digit and is neither a number nor dice.
    pub fn not_dice(&self) -> Diagnostic {
        let word = self.text(0);
        let hint = match notation(word) {
            None => "to multiply, write `2 * x`; numbers are plain digits, as in `1_000`",
            Some(parts) if parts.sides.is_empty() => {
                "give the sides as in `2d6`, `2d(sides)` or `2d[0, 0, 1]`"
            }
            Some(parts) if parts.rest.starts_with('r') => {
                "to reroll, write `reroll(4d6, 1)` or `reroll_once(4d6, 1)`"
            }
            Some(parts) if parts.rest.starts_with(['e', 'x']) => {
                "to explode, write `5d6!` or `explode(5d10, 9..10)`"
            }
            Some(_) => {
                "dice take one keep or drop: `kh3` keeps the highest three, and `kl`, `dh` and `dl` are alike"
            }
        };
        Diagnostic::error(format!("`{}` is not a number or dice notation", brief(word)))
            .at(&self.span(0))
            .hint(hint)
    }

    /// Takes dice notation, after its count if that stood in brackets.
    pub fn dice(&mut self, count: Option<Expr>) -> Parsed<Expr> {
        let word = self.span(0);
        let parts = notation(self.text(0)).ok_or_else(|| self.not_dice())?;
        let number = |number| Expr::number(number, &word);
        let count = match count {
            Some(_) if !parts.count.is_empty() => {
                return Err(self.unexpected("one count of dice", ""));
            }
            Some(count) => count,
            None if parts.count.is_empty() => number(1),
            None => number(whole_number(parts.count, &word)?),
        };
        self.advance();
        let faces = match parts.sides {
            "%" => Faces::Sides(Box::new(number(100))),
            "F" | "f" => Faces::Listed(Box::new(Expr::infix(Infix::Range, number(-1), number(1)))),
            "" if self.sees("(") => Faces::Sides(Box::new(self.bracketed()?)),
            "" => Faces::Listed(Box::new(self.list()?)),
            digits => Faces::Sides(Box::new(number(whole_number(digits, &word)?))),
        };
        let span = self.since(&count.span);
        self.dice_endings(Expr { form: Form::Dice(Box::new(count), faces), span }, parts.rest)
    }

    fn eat_touching(&mut self, symbol: &str) -> bool {
        self.touches(0) && self.eat(symbol)
    }

    /// Takes any `!` or `!!`, then any keep or drop. `ending` is one that was part of the dice's word.
    pub fn dice_endings(&mut self, mut dice: Expr, mut ending: &'a str) -> Parsed<Expr> {
        if ending.is_empty() && self.eat_touching("!") {
            let compound = self.eat_touching("!");
            if self.touches(0) && (*self.token(0) == Token::Number || self.sees("!=")) {
                return Err(Diagnostic::error(
                    "`!` and `!!` explode on the highest face, and take no number",
                )
                .at(&self.span(0))
                .hint("to choose the faces, write `explode(5d6, 5..6)`; to compare, leave a space"));
            }
            let span = self.since(&dice.span);
            dice = Expr { form: Form::Explode { dice: Box::new(dice), compound }, span };
        }
        if ending.is_empty() && self.touches(0) && keep(self.text(0)).is_some() {
            ending = self.text(0);
            self.advance();
        }
        if let Some((which, digits)) = keep(ending) {
            let word = self.span(-1);
            let number = match digits {
                "" if self.touches(0) && self.sees("(") => self.bracketed()?,
                "" => Expr::number(1, &word),
                digits => Expr::number(whole_number(digits, &word)?, &word),
            };
            let span = self.since(&dice.span);
            dice = Expr { form: Form::Keep(which, Box::new(dice), Box::new(number)), span };
        }
        self.refuse_touching(&dice)?;
        Ok(dice)
    }

    fn refuse_touching(&self, dice: &Expr) -> Parsed<()> {
        let symbol = self.text(0);
        if !self.touches(0) || !["<", "<=", ">", ">=", "!"].contains(&symbol) {
            return Ok(());
        }
        let refused = |message: String| Diagnostic::error(message).at(&self.span(0));
        if symbol == "!" {
            return Err(refused("this `!` is out of place".into())
                .hint("`!` or `!!` comes once, before any keep or drop: `6d10!!kh3`"));
        }
        let (dice, bound) = (brief(dice.span.text()), brief(self.text(1)));
        let mut touching = refused(format!(
            "`{symbol}` touches dice notation, which means different things in different tools"
        ));
        if dice.ends_with('!') {
            touching = touching.hint("to explode on other faces, write `explode(d6, 5..6)`");
        }
        Err(touching
            .hint(format!("to count dice, write `count(face {symbol} {bound} for face in {dice})`"))
            .hint(format!("to compare their sum, leave a space: `{dice} {symbol} {bound}`")))
    }
}
