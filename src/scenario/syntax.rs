//! TOML text to a tree whose every key and value has its span, with advice on typing slips.

use std::sync::Arc;

use itertools::Itertools;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::amount::mend_range;
use super::spelling::{CURLY_QUOTES, has_curly_quotes};
use super::style::PATH_KEYS;
use crate::error::{Diagnostic, Error, Result, brief};
use crate::files::has_extension;
use crate::source::{Source, Span};

/// After these, the parser is mostly reporting its own confusion.
const MOST_ERRORS: usize = 10;

const BACKSLASH: &str = "a backslash has a special meaning between double quotes";
const FORWARD_SLASH: &str = "in a path, write `/` in its place";

pub type TomlTable = Vec<(Span, Node)>;

pub enum Node {
    /// A string without its quotes, or any other single value as typed.
    Text(Span),
    List(Vec<Node>),
    Table(TomlTable),
}

pub fn parse(source: &Arc<Source>) -> Result<TomlTable> {
    let (table, errors) = DeTable::parse_recoverable(&source.text);
    if !errors.is_empty() {
        let explained = errors.iter().take(1000).map(|error| explain(source, error));
        let line = |mistake: &Diagnostic| mistake.span.as_ref().map(Span::line);
        let one_a_line = explained.unique_by(line).sorted_by_key(line);
        return Err(Error::input(one_a_line.take(MOST_ERRORS).collect()));
    }
    if let Some(path) = escaped_path(source, table.get_ref()) {
        return Err(Diagnostic::error(BACKSLASH).at(&path).hint(FORWARD_SLASH).into());
    }
    let mut unescaped = source.text.clone().into_bytes();
    table.get_ref().values().for_each(|value| unescape(value, &mut unescaped));
    let unescaped = Source::new(&source.name, String::from_utf8_lossy(&unescaped));
    Ok(Unescaper { typed: source, unescaped: &unescaped }.table(table.get_ref()))
}

/// A path such as `"rules\new.rules"`, whose backslash TOML has taken for an escape.
fn escaped_path(source: &Arc<Source>, table: &DeTable) -> Option<Span> {
    table.iter().find_map(|(key, value)| match value.get_ref() {
        DeValue::Table(table) => escaped_path(source, table),
        DeValue::String(text) => {
            let key: &str = key.get_ref();
            let is_path = match key {
                // A rule may also be written out, line ends and all.
                "rule" => has_extension(&**text, "rules") && !text.contains('#'),
                _ => key == "cases" || PATH_KEYS.contains(&key),
            };
            let typed = Span::new(source, value.span());
            (is_path && text.contains(char::is_control) && typed.text().contains('\\')).then_some(typed)
        }
        _ => None,
    })
}

/// A span's text is its value, so a string with escapes points into a copy of the file in which it stands
/// unescaped, at the same offset.
struct Unescaper<'s> {
    typed: &'s Arc<Source>,
    unescaped: &'s Arc<Source>,
}

impl Unescaper<'_> {
    fn table(&self, table: &DeTable) -> TomlTable {
        let entries =
            table.iter().map(|(key, value)| (self.string(key.span(), key.get_ref()), self.node(value)));
        entries.collect()
    }

    fn node(&self, value: &Spanned<DeValue>) -> Node {
        match value.get_ref() {
            DeValue::String(text) => Node::Text(self.string(value.span(), text)),
            DeValue::Array(items) => Node::List(items.iter().map(|item| self.node(item)).collect()),
            DeValue::Table(table) => Node::Table(self.table(table)),
            _ => Node::Text(Span::new(self.typed, value.span())),
        }
    }

    fn string(&self, range: std::ops::Range<usize>, value: &str) -> Span {
        let within = |source| {
            let quoted = Span::new(source, range.clone());
            let text = quoted.source.text.get(range.clone())?;
            // Past the opening quote, which a value that starts with one would match.
            let skip = usize::from(text.len() > value.len() && text.starts_with(['"', '\'']));
            let at = skip + text[skip..].find(value)?;
            Some(quoted.part(at..at + value.len()))
        };
        let found = within(self.typed).or_else(|| within(self.unescaped));
        found.unwrap_or_else(|| Span::typed(&self.typed.name, value))
    }
}

fn unescape(value: &Spanned<DeValue>, text: &mut [u8]) {
    match value.get_ref() {
        DeValue::Array(items) => items.iter().for_each(|item| unescape(item, text)),
        DeValue::Table(table) => table.values().for_each(|value| unescape(value, text)),
        DeValue::String(string) => {
            let (typed, quoted) = (&mut text[value.span()], format!("'{string}'"));
            // Only where no line would move.
            if quoted.len() < typed.len() && !typed.contains(&b'\n') && !quoted.contains('\n') {
                typed.fill(b' ');
                typed[..quoted.len()].copy_from_slice(quoted.as_bytes());
            }
        }
        _ => {}
    }
}

fn explain(source: &Arc<Source>, error: &toml::de::Error) -> Diagnostic {
    let text = &source.text;
    let range = error.span().unwrap_or(0..0);
    let start = text.floor_char_boundary(range.start);
    let span = Span::new(source, start..text.ceil_char_boundary(range.end).max(start));
    let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let line = text[line_start..].lines().next().unwrap_or_default().trim();
    let (message, hint) = slip(line, error.message()).unwrap_or_else(|| {
        let layout = "a scenario is TOML: lines such as `rule = \"ritual\"`, under headings such as `[set]`";
        (error.message().into(), layout.into())
    });
    Diagnostic::error(message).at(&span).hint(hint)
}

/// The cause of a syntax error on this line, and its remedy, where it is a familiar one.
fn slip(line: &str, complaint: &str) -> Option<(String, String)> {
    let said = |message: &str, hint: &str| Some((message.into(), hint.into()));
    if line.contains('\r') {
        return said(
            "this file's lines end in a bare carriage return",
            "save it again with Windows or Unix line ends",
        );
    }
    if complaint.contains("duplicate") {
        return match line {
            "[charts]" | "[tables]" | "[targets]" => {
                said("this heading is here twice", &format!("write `[{line}]` above each one"))
            }
            _ => said("this name is here twice", "give each name, and each heading, once"),
        };
    }
    let (key, value) = line.split_once('=').unwrap_or((line, ""));
    let (key, value) = (key.trim(), value.trim());
    let unquoted = !value.starts_with(['"', '\'']);
    if has_curly_quotes(if unquoted { line } else { &value[value.floor_char_boundary(value.len() - 1)..] }) {
        return said("this line has curly quotes", CURLY_QUOTES);
    }
    if line.contains('\u{a0}') {
        return said(
            "this line has a no-break space, as text pasted from a web page may",
            "type its spaces again",
        );
    }
    if line.starts_with("//") {
        return said("this is not how a comment is written", "start it with `#`");
    }
    if value.is_empty() {
        let (name, value) = line.split_once(':')?;
        return said(
            "this line has `:` in place of `=`",
            &format!("write `{} = {}`", brief(name), brief(value)),
        );
    }
    if value.starts_with('"') && complaint.contains("escape") {
        return said(BACKSLASH, FORWARD_SLASH);
    }
    if value.trim_start_matches(['[', ' ']).starts_with('"') && value.contains("== \"") {
        return said(
            "the inner double quotes end this text early",
            "put single quotes round the whole, as in 'chance(result == \"bound\")'",
        );
    }
    let first = value.trim_start_matches(['[', ' ']);
    let is_code = |rest: &str| rest.chars().take_while(char::is_ascii_hexdigit).count() == 6;
    if first.strip_prefix('#').is_some_and(is_code) || first.starts_with("cmyk(") {
        return said("a colour needs quotes", "write each like \"#8a1c1c\" or \"cmyk(0, 80, 80, 46)\"");
    }
    let bare = value.split('#').next().unwrap_or_default().trim();
    let (key, shown) = (brief(key), brief(bare));
    let listed = bare.strip_prefix('[').unwrap_or_default().trim_end_matches(']').split(',').map(str::trim);
    for item in listed.filter(|item| !item.contains(['"', '\''])) {
        if let Some(range) = mend_range(item).or_else(|| item.contains("..").then(|| brief(item))) {
            let hint = format!("a range has two dots, and goes in quotes: `\"{range}\"`");
            return said(&format!("`{}` is not how a range is written", brief(item)), &hint);
        }
    }
    if !unquoted || bare.is_empty() || bare.starts_with(['[', '{']) || key.contains([' ', '[']) {
        None
    } else if let Some(range) = mend_range(bare) {
        said(&format!("`{shown}` is not how a range is written"), &format!("write `{key} = \"{range}\"`"))
    } else if let Ok(truth) = bare.to_lowercase().parse::<bool>() {
        said(&format!("`{shown}` has a capital"), &format!("write `{key} = {truth}`"))
    } else if bare.contains('"') {
        said(&format!("`{shown}` needs quotes"), &format!("write `{key} = '{shown}'`"))
    } else {
        said(&format!("`{shown}` needs quotes"), &format!("write `{key} = \"{shown}\"`"))
    }
}
