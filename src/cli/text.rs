//! Styled text that knows its width. Control characters in users' text never reach the terminal.

use std::borrow::Cow;
use std::fmt;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::limits::grouped;

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const ACCENT: Style = AnsiColor::Cyan.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// One line, or one cell of a table.
#[derive(Clone, Default)]
pub struct Text {
    parts: Vec<(Style, String)>,
}

impl Text {
    pub fn styled(style: Style, text: impl AsRef<str>) -> Self {
        let text = printable(text.as_ref()).replace(['\n', '\t'], " ");
        Self { parts: vec![(style, text)] }
    }

    pub fn then(mut self, more: impl Into<Self>) -> Self {
        self.parts.append(&mut more.into().parts);
        self
    }

    pub fn width(&self) -> usize {
        self.parts.iter().map(|(_, text)| text.width()).sum()
    }

    /// Broken between words into lines of at most this width. A longer word stays whole.
    pub fn wrapped(&self, width: usize) -> Vec<Self> {
        if self.width() <= width {
            return vec![self.clone()];
        }
        let (mut lines, mut line, mut used) = (Vec::new(), Self::default(), 0);
        for (style, text) in &self.parts {
            for word in text.split_inclusive(' ') {
                let starts_word = line.parts.last().is_some_and(|(_, last)| last.ends_with(' '));
                if starts_word && used + word.trim_end().width() > width {
                    lines.push(std::mem::take(&mut line).trimmed());
                    used = 0;
                }
                used += word.width();
                line.parts.push((*style, word.to_owned()));
            }
        }
        lines.push(line);
        lines
    }

    /// Without the spaces at its end.
    pub fn trimmed(mut self) -> Self {
        while let Some((_, last)) = self.parts.last_mut() {
            last.truncate(last.trim_end().len());
            if !last.is_empty() {
                break;
            }
            self.parts.pop();
        }
        self
    }
}

impl<S: AsRef<str>> From<S> for Text {
    fn from(text: S) -> Self {
        Self::styled(Style::new(), text)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.parts.iter()).try_for_each(|(style, text)| write!(f, "{style}{text}{style:#}"))
    }
}

pub fn strong(text: impl AsRef<str>) -> Text {
    Text::styled(STRONG, text)
}

pub fn faint(text: impl AsRef<str>) -> Text {
    Text::styled(FAINT, text)
}

pub fn accent(text: impl AsRef<str>) -> Text {
    Text::styled(ACCENT, text)
}

/// With a mark instead of each character that would steer a terminal. Line ends and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| c.is_control() && c != '\n' && c != '\t';
    if text.contains(steers) {
        text.replace("\r\n", "\n").replace(steers, "\u{fffd}").into()
    } else {
        text.into()
    }
}

/// `1 cell`, `1,200 cells`.
pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = grouped(count);
    let plural = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{plural}")
}

/// A word as it must be typed to reach a command whole.
pub fn quoted(word: &str) -> String {
    // PowerShell splits a bare word at its commas, and `cmd.exe` has no single quotes.
    let (plain, special) = if cfg!(windows) { (r"-_./=:%+\", "\"$`") } else { ("-_./=,:%+", "\"!$`\\") };
    let is_plain = |c: char| c.is_alphanumeric() || plain.contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else if word.contains(|c| special.contains(c)) {
        format!("'{}'", word.replace('\'', if cfg!(windows) { "''" } else { r"'\''" }))
    } else {
        format!("\"{word}\"")
    }
}
