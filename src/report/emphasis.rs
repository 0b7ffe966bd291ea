//! A user's words with Markdown's `*emphasis*` and `**strong emphasis**`.
//!
//! Unlike in Markdown, a mark inside a word is only a character, so that `2*3*4` never prints as `234`.

use itertools::Itertools;

use super::font::Weight;

pub type Marks = [(&'static str, &'static str); 2];

pub const HTML: Marks = [("<em>", "</em>"), ("<strong>", "</strong>")];

#[derive(Clone, Debug, Default)]
pub struct Emphasised {
    /// The words without their marks.
    pub plain: String,
    /// Of each character but the spaces, which wrapping may drop.
    weights: Vec<Weight>,
}

impl Emphasised {
    /// Words that are to be set just as they are.
    pub fn none(text: impl Into<String>) -> Self {
        Self { plain: text.into(), weights: Vec::new() }
    }

    pub fn read(text: &str) -> Self {
        let letters = text.chars().collect_vec();
        // One for italic and two for bold, or `None` for a character that only marks others.
        let mut levels = vec![Some(0); letters.len()];
        // For each mark and length of run, where one stands that is yet to be closed.
        let mut open = [[None; 3]; 2];
        let mut at = 0;
        while at < letters.len() {
            let mark = letters[at];
            let mut end = at + letters[at..].iter().take_while(|&&letter| letter == mark).count();
            let (before, after) = (at.checked_sub(1).map(|at| letters[at]), letters.get(end).copied());
            if mark == '\\' && matches!(after, Some('*' | '_')) {
                levels[end - 1] = None;
                end += 1;
            } else if matches!(mark, '*' | '_') && end - at <= 3 {
                let is_edge = |inside: Option<char>, outside: Option<char>| {
                    inside.is_some_and(|letter| !letter.is_whitespace())
                        && !outside.is_some_and(char::is_alphanumeric)
                };
                let (length, opened) = (end - at, &mut open[usize::from(mark == '_')][end - at - 1]);
                if let Some(start) = opened.take_if(|_| is_edge(before, after)) {
                    levels[start..end].iter_mut().flatten().for_each(|level| *level |= length);
                    levels[start..start + length].fill(None);
                    levels[at..end].fill(None);
                } else if is_edge(after, before) {
                    *opened = Some(at);
                }
            }
            at = end;
        }
        let kept = letters.into_iter().zip(levels).filter_map(|(letter, level)| Some((letter, level?)));
        let weight =
            |level: usize| [Weight::Regular, Weight::Italic, Weight::Bold, Weight::BoldItalic][level];
        Self {
            plain: kept.clone().map(|(letter, _)| letter).collect(),
            weights: kept.filter(|(letter, _)| is_drawn(*letter)).map(|(_, level)| weight(level)).collect(),
        }
    }

    /// Its emphasis on a text that starts with its words.
    pub fn opening(&self, text: &str) -> Self {
        Self { plain: text.into(), weights: self.weights.clone() }
    }

    /// In a language of markup, which has these marks before and after italic words, and before and after bold.
    pub fn marked(&self, escape: impl Fn(&str) -> String, [italic, bold]: Marks) -> String {
        let piece = |(words, weight): &(String, Weight)| {
            let marks = match weight {
                Weight::Regular => vec![],
                Weight::Italic => vec![italic],
                Weight::Bold | Weight::Heading => vec![bold],
                Weight::BoldItalic => vec![italic, bold],
            };
            // Markdown allows no space before a closing mark.
            let (words, space) = words.split_at(words.trim_end().len());
            let wrap = |inner, (before, after)| format!("{before}{inner}{after}");
            marks.into_iter().fold(escape(words), wrap) + &escape(space)
        };
        self.pieces(std::slice::from_ref(&self.plain)).iter().flatten().map(piece).collect()
    }

    /// The weight in which to wrap it, so that every line fits.
    pub fn widest(&self) -> Weight {
        let is_bold = |weight: &Weight| matches!(weight, Weight::Bold | Weight::BoldItalic);
        if self.weights.iter().any(is_bold) { Weight::Bold } else { Weight::Regular }
    }

    /// The lines of `plain`, once wrapped, each cut where the weight changes. Any words after it are regular.
    pub fn pieces(&self, lines: &[String]) -> Vec<Vec<(String, Weight)>> {
        let mut weights = self.weights.iter().copied();
        let cut = |line: &String| {
            let mut pieces: Vec<(String, Weight)> = Vec::new();
            for letter in line.chars() {
                let weight = is_drawn(letter).then(|| weights.next().unwrap_or(Weight::Regular));
                match pieces.last_mut().filter(|last| weight.is_none_or(|weight| weight == last.1)) {
                    Some(last) => last.0.push(letter),
                    None => pieces.push((letter.into(), weight.unwrap_or(Weight::Regular))),
                }
            }
            pieces
        };
        lines.iter().map(cut).collect()
    }
}

fn is_drawn(letter: char) -> bool {
    !letter.is_whitespace() && !letter.is_control()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str) -> String {
        let read = Emphasised::read(text);
        let tagged = |(words, weight): (String, Weight)| match weight {
            Weight::Regular => words,
            _ => format!("<{weight:?} {words}>"),
        };
        read.pieces(std::slice::from_ref(&read.plain)).concat().into_iter().map(tagged).join("")
    }

    #[test]
    fn marks_round_words_are_emphasis_and_all_others_stay() {
        assert_eq!(shown("A **big one**, _é_."), "A <Bold big one>, <Italic é>.");
        assert_eq!(shown("***All*** **a *b* c**"), "<BoldItalic All ><Bold a ><BoldItalic b ><Bold c>");
        assert_eq!(shown(r"\*not\* so"), "*not* so");
        for text in ["2*3*4", "2 * 3 * 4", "snake_case_name", "*a footnote", "Elf*, Orc*", "****", r"a\b"] {
            assert_eq!(shown(text), text);
        }
    }
}
