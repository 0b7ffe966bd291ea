//! Statements. One that cannot be read is noted and skipped, so that the rest are still checked.

use super::advice;
use super::ast::{Action, Aim, Expr, File, Infix, Output, Stmt, Word};
use super::cursor::{Parsed, Parser};
use super::dice::is_dice;
use super::lexer::{KEYWORDS, Token};
use crate::error::{Diagnostic, nearest};
use crate::lang::tree::Binary;
use crate::mistakes::Mistakes;
use crate::source::Span;

pub const AIMS: [&str; 4] = ["maximize", "minimize", "maximise", "minimise"];

/// What a statement stands inside.
#[derive(Clone, Copy, Default, PartialEq)]
struct Nesting {
    branch: bool,
    looping: bool,
    function: bool,
}

pub fn parse_file(text: &Span, mistakes: &mut Mistakes) -> File {
    let mut parser = Parser::new(text, mistakes);
    let mut file = File::default();
    let lone = parser.lone_expression();
    // Read as statements, the branches of a faulty bare `if` would each be a mistake of their own.
    if let Err(mistake) = &lone
        && parser.is_bare_if()
    {
        parser.mistakes.note(mistake.clone());
        return file;
    }
    if let Ok(value) = lone {
        let span = value.span.clone();
        let name = Word { text: "value".into(), span: span.clone() };
        file.outputs.push(Output { name, overrides: false, value, labels: None, description: None });
        file.body.push(Stmt { action: Action::Output(0), span });
        file.is_lone_expression = true;
        return file;
    }
    (parser.at, parser.depth) = (0, 0);
    file.body = parser.statements(&mut file, Nesting::default());
    file
}

impl Parser<'_> {
    /// Up to the `}` of a block, or the end of the file.
    fn statements(&mut self, file: &mut File, nesting: Nesting) -> Vec<Stmt> {
        let mut body = Vec::new();
        loop {
            while self.eat_line_end() || self.eat(";") {}
            if self.at_end() || self.mistakes.is_full() || (self.sees("}") && nesting != Nesting::default()) {
                return body;
            }
            let (start, depth) = (self.at, self.depth);
            match self.statement(file, nesting).and_then(|statement| self.end().map(|()| statement)) {
                Ok(statement) => body.extend(statement),
                Err(mistake) => {
                    self.mistakes.note(mistake);
                    (self.at, self.depth) = (start, depth);
                    self.skip_statement(file);
                }
            }
        }
    }

    pub fn at_statement_end(&self) -> bool {
        matches!(self.token(0), Token::End | Token::LineEnd | Token::Symbol(";" | "}"))
    }

    pub fn end(&self) -> Parsed<()> {
        if self.at_statement_end() {
            return Ok(());
        }
        Err(self.unexpected("the end of the statement", "check for a missing operator, or start a new line"))
    }

    fn skip_statement(&mut self, file: &mut File) {
        let mut braces = 0_usize;
        file.skipped += 1;
        loop {
            match self.token(0) {
                Token::Symbol("{") => braces += 1,
                Token::Symbol("}") => braces = braces.saturating_sub(1),
                Token::Word | Token::Symbol("extends") => {
                    file.doubtful.insert(self.text(0).to_lowercase());
                }
                _ => {}
            }
            self.advance();
            if self.at_end() || (braces == 0 && self.at_statement_end()) {
                return;
            }
        }
    }

    fn block(&mut self, file: &mut File, nesting: Nesting) -> Parsed<Vec<Stmt>> {
        let opening = self.open_brace("a block goes in braces, as in `if x > 3 { ... }`")?;
        let body = self.nested(|parser| Ok(parser.statements(file, nesting)))?;
        self.close(&opening, "}")?;
        Ok(body)
    }

    pub fn function_block(&mut self, file: &mut File) -> Parsed<Vec<Stmt>> {
        self.block(file, Nesting { function: true, ..Nesting::default() })
    }

    /// Declarations go into the file, and give no statement.
    fn statement(&mut self, file: &mut File, nesting: Nesting) -> Parsed<Option<Stmt>> {
        let start = self.span(0);
        let misplaced = |message: &str, hint: &str| Err(Diagnostic::error(message).at(&start).hint(hint));
        if let Some(action) = self.change()? {
            return Ok(Some(Stmt { action, span: self.since(&start) }));
        }
        let overrides = self.eat("override");
        let word = self.text(0).to_lowercase();
        // These words are not reserved, so a variable may have the name.
        let assigns = ["=", "+=", "-="].contains(&self.text(1));
        let (is_title, is_aim) = (word == "title" && !assigns, AIMS.contains(&&*word) && !assigns);
        if (is_title || is_aim || ["extends", "param", "fn"].contains(&&*word))
            && nesting != Nesting::default()
        {
            return misplaced(
                &format!("`{word}` cannot stand inside a block"),
                "move it out, or check for a missing `}` above",
            );
        }
        let action = match word.as_str() {
            "param" => {
                return self.param(overrides).map(|param| file.params.push(param)).map(|()| None);
            }
            "fn" => return self.function(file, overrides).map(|()| None),
            "output" if nesting.looping || nesting.function => {
                return misplaced(
                    "an output cannot stand inside a loop or a function",
                    "keep the value in a variable, or return it, and put the `output` afterwards",
                );
            }
            "output" => {
                file.outputs.push(self.output(overrides)?);
                Action::Output(file.outputs.len() - 1)
            }
            _ if is_aim => {
                let (is_highest, span) = (word.starts_with("max"), self.advance());
                if self.at_statement_end() {
                    return misplaced("this aim names nothing", &format!("write it as in `{word} damage`"));
                }
                let (word, value) = (Word { text: word, span }, self.expression()?);
                Action::Aim(Aim { word, is_highest, overrides, value })
            }
            _ if overrides => {
                return Err(self.unexpected(
                    "`fn`, `param` or `output`",
                    "say what is replaced, as in `override param pool = 12`",
                ));
            }
            "extends" => return self.extends(file).map(|()| None),
            "title" if is_title => return self.title(file).map(|()| None),
            "if" | "while" | "for" => return self.control(file, nesting).map(Some),
            "let" => {
                let example = "write it as in `let total = 2d6`";
                self.advance();
                let name = self.name(example)?;
                self.expect("=", example)?;
                Action::Let(name, self.expression()?)
            }
            "break" if !nesting.looping => {
                return misplaced(
                    "`break` is not inside a loop",
                    "it leaves a `while` or a `for`; to skip statements, put them in an `if`",
                );
            }
            "break" => {
                self.advance();
                Action::Break
            }
            "return" if !nesting.function => {
                return misplaced(
                    "`return` is not inside a function",
                    "record a value with `output name = ...`",
                );
            }
            "return" => {
                self.advance();
                Action::Return(self.expression()?)
            }
            "}" => {
                return misplaced("this `}` closes nothing", "remove it, or check for a missing `{` above");
            }
            "else" => {
                return misplaced(
                    "this `else` follows no `if`",
                    "it comes straight after the `}` of an `if`",
                );
            }
            _ if assigns => self.assignment()?,
            _ => return Err(self.not_a_statement(nesting)),
        };
        Ok(Some(Stmt { action, span: self.since(&start) }))
    }

    fn assignment(&mut self) -> Parsed<Action> {
        if self.sees_dice() {
            self.dice(None)?;
            return Err(self.unexpected("an operator", ""));
        }
        let name = self.name("write it as in `total += d6`")?;
        let operator = self.advance();
        let value = self.expression()?;
        let value = match operator.text() {
            "+=" => Expr::infix(Infix::Binary(Binary::Add), Expr::name(&name), value),
            "-=" => Expr::infix(Infix::Binary(Binary::Subtract), Expr::name(&name), value),
            _ => value,
        };
        Ok(Action::Assign(name, value))
    }

    fn not_a_statement(&mut self, nesting: Nesting) -> Diagnostic {
        let (word, start) = (self.text(0), self.span(0));
        let unknown = || Diagnostic::about(&start, "does not start a statement");
        if let Some(hint) = advice::for_statement(word) {
            return unknown().hint(hint);
        }
        let could_follow_keyword = match self.token(1) {
            // In `n d6`, the slip is the space.
            Token::Word => word.len() > 3 || !(is_dice(self.text(1)) || self.text(1) == "d"),
            Token::Text(_) | Token::Number | Token::Symbol("fn" | "param" | "output" | "not" | "{") => true,
            _ => false,
        };
        if *self.token(0) == Token::Word
            && could_follow_keyword
            && let Some(keyword) = nearest(word, KEYWORDS.into_iter().chain(["title"]).chain(AIMS))
        {
            return unknown().hint(format!("did you mean `{keyword}`?"));
        }
        if self.at > 0 && ["+", "-", "*", "/", "and", "or"].contains(&word) {
            return unknown().hint("to carry on from the line above, end that line with the operator");
        }
        if let Err(mistake) = self.expression().and_then(|_| self.end()) {
            return mistake;
        }
        let unused = Diagnostic::error("nothing is done with this value").at(&self.since(&start));
        unused.hint(if nesting.function {
            "give it back with `return`, or keep it with `let`"
        } else {
            "record it with `output name = ...`, or keep it with `let`; only a rule that is one expression needs neither"
        })
    }

    fn control(&mut self, file: &mut File, nesting: Nesting) -> Parsed<Stmt> {
        let (is_if, is_for) = (self.sees("if"), self.sees("for"));
        let start = self.advance();
        let example = "write it as in `for i in 1..3 { ... }`";
        let name = is_for.then(|| self.name(example)).transpose()?;
        if is_for {
            self.expect("in", example)?;
        }
        let head = self.expression()?;
        let span = self.since(&start);
        let inner =
            Nesting { branch: nesting.branch || is_if, looping: nesting.looping || !is_if, ..nesting };
        let body = self.block(file, inner)?;
        let action = match name {
            Some(name) => Action::For(name, head, body),
            None if !is_if => Action::While(head, body),
            None if !self.eat("else") => Action::If(head, body, Vec::new()),
            None if self.sees("if") => {
                Action::If(head, body, vec![self.nested(|parser| parser.control(file, inner))?])
            }
            None => Action::If(head, body, self.block(file, inner)?),
        };
        Ok(Stmt { action, span })
    }
}
