//! A table as a piece of LaTeX, for `\input`. It needs no package.

use itertools::Itertools;

use crate::report::Listing;
use crate::report::font::tidy;

pub fn table(listing: &Listing) -> String {
    let (labels, all) = (listing.labels, listing.header.len());
    let bold = |text: &String| format!("\\textbf{{{}}}", escape(text));
    let mut lines = vec!["\\begin{center}".to_owned(), "\\renewcommand{\\arraystretch}{1.2}".into()];
    if !listing.title.is_empty() {
        lines.push(bold(&listing.title) + "\\par\\nopagebreak\\smallskip");
    }
    let sides: String = listing.figures.iter().map(|&is_figure| if is_figure { 'r' } else { 'l' }).collect();
    lines.extend([format!("\\begin{{tabular}}{{{sides}}}"), "\\hline".into()]);
    if let Some(over) = &listing.over {
        let (before, span) = ("& ".repeat(labels), all - labels);
        lines.push(format!("{before}\\multicolumn{{{span}}}{{c}}{{{}}} \\\\", bold(over)));
    }
    lines.extend([listing.header.iter().map(bold).join(" & ") + " \\\\", "\\hline".into()]);
    lines.extend(listing.rows.iter().map(|row| row.iter().map(|text| escape(text)).join(" & ") + " \\\\"));
    lines.extend(["\\hline".into(), "\\end{tabular}".into()]);
    if !listing.note.is_empty() {
        let note = listing.emphasised_note().marked(escape, [("\\emph{", "}"), ("\\textbf{", "}")]);
        lines.push(format!("\\par\\nopagebreak\\smallskip{{\\footnotesize {note}\\par}}"));
    }
    lines.join("\n") + "\n\\end{center}\n"
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for letter in tidy(text).chars() {
        // TeX would join such a pair into a dash or a quotation mark.
        if "-',".contains(letter) && escaped.ends_with(letter) {
            escaped += "{}";
        }
        match letter {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', letter]),
            // At the start of a row, these would belong to the line break before it.
            '[' | '*' => escaped.extend(['{', letter, '}']),
            '\\' => escaped += "\\textbackslash{}",
            '^' => escaped += "\\textasciicircum{}",
            '~' => escaped += "\\textasciitilde{}",
            '<' => escaped += "\\textless{}",
            '>' => escaped += "\\textgreater{}",
            '|' => escaped += "\\textbar{}",
            '`' => escaped += "\\textasciigrave{}",
            '"' => escaped += "\\symbol{34}",
            // The signs in our own words that pdfLaTeX does not know.
            '−' => escaped += "\\ensuremath{-}",
            '≤' => escaped += "\\ensuremath{\\leq}",
            '≥' => escaped += "\\ensuremath{\\geq}",
            '≠' => escaped += "\\ensuremath{\\neq}",
            _ => escaped.push(letter),
        }
    }
    escaped
}
