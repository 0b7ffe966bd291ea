//! Tables as Markdown.

use unicode_width::UnicodeWidthStr;

use super::emphasis::Emphasised;

/// Text that no Markdown reader takes for markup, on one line.
pub fn escape(text: &str) -> String {
    let letters: Vec<char> = text.chars().collect();
    let mut escaped = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let before = index.checked_sub(1).map(|index| letters[index]);
        let after = letters.get(index + 1).copied();
        // These two are left alone where they are harmless, so that `at_least` and `turns <= 3` stay readable.
        let in_word = [before, after].iter().all(|side| side.is_some_and(char::is_alphanumeric));
        let before_sum =
            after.is_none_or(|after| after == ' ') || letters[index..].starts_with(&['<', '=', ' ']);
        match letter {
            '_' if in_word => escaped.push(letter),
            '<' if before_sum => escaped.push(letter),
            '<' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '~' | '#' | '$' => escaped.extend(['\\', letter]),
            _ if letter.is_control() => escaped.push(' '),
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// A pipe table whose source lines up too. `right` says which columns are set to the right.
pub fn table(header: &[String], right: &[bool], rows: &[Vec<String>]) -> String {
    let lines = std::iter::once(header).chain(rows.iter().map(Vec::as_slice));
    let mut lines: Vec<Vec<_>> = lines.map(|row| row.iter().map(|text| escape(text)).collect()).collect();
    let widths: Vec<_> = (0..header.len())
        .map(|column| lines.iter().map(|row| row[column].width()).fold(3, usize::max))
        .collect();
    let rule = |(&width, &right): (&usize, &bool)| "-".repeat(width - 1) + if right { ":" } else { "-" };
    lines.insert(1, widths.iter().zip(right).map(rule).collect());

    let mut table = String::new();
    for line in &lines {
        for ((text, width), right) in line.iter().zip(&widths).zip(right) {
            let gap = " ".repeat(width - text.width());
            let (before, after) = if *right { (&*gap, "") } else { ("", &*gap) };
            table.extend(["| ", before, text, after, " "]);
        }
        table.push_str("|\n");
    }
    table
}

/// Text on a line of its own, whose start could otherwise begin a list or a quotation.
pub fn paragraph(text: &Emphasised) -> String {
    let mut line = text.marked(escape, [("*", "*"), ("**", "**")]).trim().to_owned();
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let marks: &[char] = if digits > 0 { &['.', ')'] } else { &['-', '+', '>', '='] };
    if line[digits..].starts_with(marks) {
        line.insert(digits, '\\');
    }
    line + "\n"
}
