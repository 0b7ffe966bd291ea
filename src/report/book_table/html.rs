//! A table as a piece of HTML, which takes its look from the page that it is put in.

use itertools::Itertools;

use crate::report::font::tidy;
use crate::report::{Listing, emphasis};

const RIGHT: &str = " style=\"text-align: right\"";
const LEFT: &str = " style=\"text-align: left\"";

pub fn table(listing: &Listing) -> String {
    let (labels, all) = (listing.labels, listing.header.len());
    let mut lines = vec!["<table class=\"odds\">".to_owned()];
    if !listing.title.is_empty() {
        lines.push(format!("  <caption>{}</caption>", escape(&listing.title)));
    }
    lines.push("  <thead>".into());
    if let Some(over) = &listing.over {
        let (span, over) = (all - labels, escape(over));
        lines.push(format!("    <tr><td colspan=\"{labels}\"></td><th colspan=\"{span}\">{over}</th></tr>"));
    }
    let row = |texts: &[String], scope: &str| {
        let cell = |(text, &is_figure): (&String, &bool)| match (escape(text), is_figure) {
            (text, true) if scope == "row" => format!("<td{RIGHT}>{text}</td>"),
            (text, _) => format!("<th scope=\"{scope}\"{}>{text}</th>", if is_figure { RIGHT } else { LEFT }),
        };
        format!("    <tr>{}</tr>", texts.iter().zip(&listing.figures).map(cell).join(""))
    };
    lines.extend([row(&listing.header, "col"), "  </thead>".into(), "  <tbody>".into()]);
    lines.extend(listing.rows.iter().map(|texts| row(texts, "row")));
    lines.push("  </tbody>".into());
    if !listing.note.is_empty() {
        let note = listing.emphasised_note().marked(escape, emphasis::HTML);
        lines.push(format!("  <tfoot><tr><td colspan=\"{all}\"><small>{note}</small></td></tr></tfoot>"));
    }
    lines.join("\n") + "\n</table>\n"
}

/// In ASCII, since a piece of a page cannot name its encoding.
fn escape(text: &str) -> String {
    let spelt =
        |letter: char| if letter.is_ascii() { letter.into() } else { format!("&#{};", u32::from(letter)) };
    html_escape::encode_text(&tidy(text)).chars().map(spelt).collect()
}
