//! Finds each `@odds{...}`, `@table{...}` and `@chart{...}` in Markdown, outside its code.

use std::sync::Arc;

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::error::{Diagnostic, Result, nearest};
use crate::mistakes::Mistakes;
use crate::source::{Source, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Odds,
    Table,
    Chart,
}

const KINDS: [(&str, Kind); 3] = [("odds", Kind::Odds), ("table", Kind::Table), ("chart", Kind::Chart)];

pub struct Reference {
    pub kind: Kind,
    /// From its `@` to its last brace.
    pub span: Span,
    /// What is between the braces, split as a shell would.
    pub words: Vec<String>,
}

impl Reference {
    /// The start of its line.
    pub fn before(&self) -> &str {
        self.span.source.text[..self.span.range.start].rsplit('\n').next().unwrap_or_default()
    }
}

/// Whether this is no more than a line's indent, within any quotations.
pub fn is_margin(text: &str) -> bool {
    text.chars().all(|mark| mark == '>' || mark.is_whitespace())
}

pub fn find(source: &Arc<Source>, mistakes: &mut Mistakes) -> Result<Vec<Reference>> {
    let text = source.text.as_str();
    let events = Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES).into_offset_iter();
    let code = events.filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))));
    let code: Vec<_> = code.map(|(_, range)| range).collect();
    let (mut found, mut done) = (Vec::new(), 0);
    for (at, _) in text.match_indices('@') {
        let in_code =
            code.get(code.partition_point(|range| range.end <= at)).is_some_and(|range| range.start <= at);
        let is_escaped = text[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
        if at < done || in_code || is_escaped {
            continue;
        }
        let rest = text[at + 1..].trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
        let head = Span::new(source, at..text.len() - rest.len());
        let word = &head.text()[1..];
        if let Some(&(_, kind)) = KINDS.iter().find(|(name, _)| *name == word && rest.starts_with('{')) {
            let reference = mistakes.take(read(kind, &head))?;
            done = reference.as_ref().map_or(done, |reference| reference.span.range.end);
            found.extend(reference);
        } else if let Some(meant) = nearest(word, KINDS.map(|(name, _)| name))
            && (rest.starts_with('{')
                || meant == word && rest.trim_start_matches(' ').starts_with(['{', '(', '[']))
        {
            let doubt = Diagnostic::warning("this looks like a reference, but is copied as it is");
            mistakes.add(
                doubt.at(&head).hint(format!("write `@{meant}{{...}}`, or put a `\\` before the `@`")),
            )?;
        }
    }
    Ok(found)
}

/// `head` is the `@` and the word, which a brace follows.
fn read(kind: Kind, head: &Span) -> Result<Reference, Diagnostic> {
    let (text, open) = (&head.source.text, head.range.end);
    let refuse = |why: &str, hint: &str| Diagnostic::error(why).at(head).hint(hint);
    // It may run on over lines, but not where the next one's `>` could be read as a comparison.
    let runs_on = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('>');
    let (mut depth, mut letters) =
        (0, text[open..].split_inclusive('\n').take_while(runs_on).flat_map(str::bytes));
    let length = letters.position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    });
    let close =
        open + length.ok_or_else(|| refuse("this reference has no end", "close it with `}` on this line"))?;
    // Editors curl quotes, and break lines.
    let typed = text[open + 1..close].replace(['“', '”'], "\"").replace(char::is_whitespace, " ");
    let words = shlex::split(&typed).ok_or_else(|| {
        refuse(
            "a quote in this reference is never closed",
            "close it; a word with an apostrophe goes in double quotes",
        )
    })?;
    let reference = Reference { kind, span: Span::new(&head.source, head.range.start..close + 1), words };
    let after = text[close + 1..].lines().next().unwrap_or_default();
    if kind == Kind::Table && !(is_margin(reference.before()) && after.trim().is_empty()) {
        return Err(refuse(
            "a table needs a line to itself",
            "move the words before and after it to other lines",
        ));
    }
    Ok(reference)
}
