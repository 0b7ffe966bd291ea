//! The outer form of a measure: `percentile(turns given success, 90)`.

use super::ast::{Expr, Measure};
use super::cursor::{Parsed, Parser};
use super::lexer::Token;
use crate::error::Diagnostic;
use crate::lang::Statistic;
use crate::lang::mistakes::Mistakes;
use crate::source::Span;

pub fn parse_measure(text: &Span, mistakes: &mut Mistakes) -> Parsed<Measure> {
    Parser::new(text, mistakes).measure()
}

impl Parser<'_> {
    fn measure(&mut self) -> Parsed<Measure> {
        let called = if self.text(1) == "(" { self.text(0).to_lowercase() } else { String::new() };
        let mut statistic = match called.as_str() {
            "chance" => Some(Statistic::Chance),
            "mean" => Some(Statistic::Mean),
            "sd" => Some(Statistic::Sd),
            "median" | "percentile" => Some(Statistic::Percentile(50.0)),
            _ => None,
        };
        let opening = statistic.map(|_| self.name("").map(|_| self.advance())).transpose()?;
        let subject = self.expression()?;
        let mut given = self.given()?;
        if called == "percentile" {
            self.expect(",", "say which one, as in `percentile(turns, 90)`")?;
            statistic = Some(Statistic::Percentile(self.percent()?));
            if given.is_none() {
                given = self.given()?;
            }
        }
        if let Some(opening) = opening {
            self.close(&opening, ")")?;
        }
        if !self.at_end() {
            let hint = "a measure is one figure; any arithmetic goes inside it, as in `mean(margin + 2)`";
            return Err(self.unexpected("the end of the measure", hint));
        }
        Ok(Measure { statistic, subject, given })
    }

    fn given(&mut self) -> Parsed<Option<Expr>> {
        self.eat("given").then(|| self.expression()).transpose()
    }

    fn percent(&mut self) -> Parsed<f64> {
        let is_figure = matches!(self.token(0), Token::Number | Token::Decimal);
        let percent = self.text(0).parse().ok().filter(|percent| is_figure && *percent <= 100.0);
        let span = self.advance();
        self.eat("%");
        percent.ok_or_else(|| {
            Diagnostic::error("a percentile is a figure from 0 to 100")
                .at(&span)
                .hint("write it as in `percentile(turns, 90)`")
        })
    }
}
