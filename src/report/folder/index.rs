//! `index.html`: one page that shows every run in a folder, and needs no network.

use std::fs;
use std::path::{Path, PathBuf};

use html_escape::encode_double_quoted_attribute as escape;
use itertools::Itertools;

use crate::error::Result;
use crate::report::emphasis::{self, Emphasised};
use crate::report::record::Digest;
use crate::report::{Listing, Ranking};
use crate::scenario::TableFormat;

const NAME: &str = "index.html";
/// By this a page of ours is told from one of the user's.
const MARK: &str = r#"<meta name="generator" content="Sortilege">"#;
const STYLE: &str = include_str!("index.css");

const DOWNLOADS: [(&str, &str); 7] = [
    ("report.pdf", "Report"),
    ("tables.xlsx", "Workbook"),
    ("cases.xlsx", "Cases"),
    ("summary.csv", "Summary"),
    ("distributions.csv", "Distributions"),
    ("differences.csv", "Differences"),
    ("targets.csv", "Targets"),
];

pub struct Index {
    folder: PathBuf,
}

impl Index {
    /// The index that a run into this folder must write, if any: one for several scenarios, or one
    /// that is there already and would otherwise show old figures.
    pub fn check(folder: &Path, several: bool) -> Result<Option<Self>> {
        let path = folder.join(NAME);
        let ours = path.is_file() && fs::read_to_string(&path).is_ok_and(|page| page.contains(MARK));
        if several && !ours && fs::symlink_metadata(&path).is_ok() {
            return Err(super::in_the_way(&path));
        }
        super::check_writable(folder)?;
        Ok((several || ours).then(|| Self { folder: folder.into() }))
    }

    /// Writes the page, and gives its path. `failed` holds the stems of the scenarios that did not run.
    pub fn write(&self, failed: &[String]) -> Result<PathBuf> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let stems = entries.filter_map(|entry| entry.file_name().into_string().ok()).sorted();
        let runs: Vec<_> = stems
            .filter_map(|stem| Some((super::stored::digest(&self.folder.join(&stem)).ok()?, stem)))
            .collect();
        let path = self.folder.join(NAME);
        super::replace_file(&path, self.page(&runs, failed).as_bytes())
            .map_err(|error| super::failed(&path, &error))?;
        Ok(path)
    }

    fn page(&self, runs: &[(Digest, String)], failed: &[String]) -> String {
        let fresh = runs.iter().filter(|(_, stem)| !failed.contains(stem));
        let rankings = Ranking::all(fresh.map(|(run, stem)| (stem.as_str(), &run.house_rules[..])));
        // No stem starts with a dot.
        let rankings = rankings.iter().zip(1..).map(|(ranking, number)| (ranking, format!(".with-{number}")));
        let contents = (rankings.clone().map(|(ranking, id)| (&ranking.title, id)))
            .chain(runs.iter().map(|(run, stem)| (&run.title, stem.clone())))
            .map(|(title, id)| format!("<li><a href=\"#{}\">{}</a>", address(&id), escape(title)))
            .join("\n");
        let sections = (rankings.map(|(ranking, id)| summary(ranking, &id)))
            .chain(runs.iter().map(|(run, stem)| self.section(run, stem, failed.contains(stem))))
            .join("\n");
        let failures = match failed {
            [] => String::new(),
            _ => format!(
                "<p class=\"alarm\">Did not run: {}. The terminal says why.</p>",
                escape(&failed.join(", "))
            ),
        };
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n{MARK}\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>Sortilege results</title>\n<style>\n{STYLE}</style>\n\
             <nav aria-label=\"Scenarios\">\n<h1>Results</h1>\n<ol>\n{contents}\n</ol>\n</nav>\n\
             <main>\n{failures}\n{sections}</main>\n</html>\n"
        )
    }

    fn section(&self, run: &Digest, stem: &str, failed: bool) -> String {
        // The address of a file of this run, if it is there.
        let find = |file: &str| {
            let there = self.folder.join(stem).join(file).is_file();
            there.then(|| format!("./{}/{}", address(stem), file.split('/').map(address).join("/")))
        };
        let links = |files: &mut dyn Iterator<Item = (String, &str)>| {
            files
                .filter_map(|(file, label)| Some(format!("<a href=\"{}\">{label}</a>", find(&file)?)))
                .join(" ")
        };

        let mut lines = vec![
            format!("<section id=\"{}\">\n<h2>{}</h2>", escape(stem), escape(&run.title)),
            format!("<p class=\"method\"><code>{}</code> {}</p>", escape(stem), escape(&run.method)),
        ];
        if failed {
            lines.push(
                "<p class=\"alarm\">Its last run failed. These results are from an earlier one.</p>".into(),
            );
        }
        let paragraphs = run.notes.iter().flat_map(|notes| crate::report::paragraphs(notes));
        lines.extend(paragraphs.map(|paragraph| format!("<p>{}</p>", emphasised(&paragraph))));
        if !run.findings.is_empty() {
            lines.push(format!(
                "<ul>\n{}</ul>",
                run.findings.iter().map(|finding| format!("<li>{}\n", escape(finding))).join("")
            ));
        }
        if !run.verdicts.is_empty() {
            let badge =
                |(verdict, count): (&String, _)| format!("<b class=\"{0}\">{count} {0}</b>", escape(verdict));
            lines.push(format!(
                "<p class=\"verdicts\">Targets: {}</p>",
                run.verdicts.iter().map(badge).join(" ")
            ));
        }
        let downloads = links(&mut DOWNLOADS.into_iter().map(|(file, label)| (file.into(), label)));
        lines.push(format!("<p class=\"files\">{downloads}</p>"));
        for table in &run.tables {
            let file = |ending| (format!("tables/{}.{ending}", table.name), ending);
            let files = links(&mut TableFormat::ALL.map(TableFormat::extension).into_iter().map(file));
            lines.push(format!("<p>{}: {files}</p>", escape(&table.title)));
        }
        lines.push("<div class=\"charts\">".into());
        for chart in &run.charts {
            let (name, title) = (&chart.name, escape(&chart.title));
            let picture = find(&format!("charts/{name}.svg")).or_else(|| find(&format!("charts/{name}.png")));
            let picture = picture.map_or_else(
                || format!("<p>{title}</p>"),
                |file| {
                    format!("<a href=\"{file}\"><img src=\"{file}\" alt=\"{title}\" loading=\"lazy\"></a>")
                },
            );
            let formats = [
                ("charts", "pdf", "PDF"),
                ("charts", "svg", "SVG"),
                ("charts", "png", "PNG"),
                ("tables", "csv", "CSV"),
                ("tables", "md", "Markdown"),
            ];
            let files = links(
                &mut formats
                    .into_iter()
                    .map(|(folder, end, label)| (format!("{folder}/{name}.{end}"), label)),
            );
            lines.push(format!(
                "<figure>{picture}<figcaption><code>{}</code> {files}</figcaption></figure>",
                escape(name)
            ));
        }
        lines.push("</div>\n</section>\n".into());
        lines.join("\n")
    }
}

fn emphasised(text: &str) -> String {
    Emphasised::read(text).marked(|words| escape(words).to_string(), emphasis::HTML)
}

fn summary(ranking: &Ranking, id: &str) -> String {
    let sentences =
        ranking.sentences.iter().map(|sentence| format!("<p>{}</p>\n", escape(sentence))).join("");
    let tables = ranking.listings.iter().map(table).join("");
    format!("<section id=\"{id}\">\n<h2>{}</h2>\n{sentences}{tables}</section>\n", escape(&ranking.title))
}

fn table(listing: &Listing) -> String {
    let row = |tag: &str, row: &[String]| {
        format!("<tr>{}\n", row.iter().map(|text| format!("<{tag}>{}</{tag}>", escape(text))).join(""))
    };
    let rows = row("th", &listing.header) + &listing.rows.iter().map(|texts| row("td", texts)).join("");
    let (title, note) = (escape(&listing.title), escape(&listing.note));
    format!("<table>\n<caption>{title}</caption>\n{rows}</table>\n<p class=\"method\">{note}</p>\n")
}

/// One part of a path, as it stands in an address.
fn address(name: &str) -> String {
    percent_encoding::utf8_percent_encode(name, KEPT).to_string()
}

const KEPT: &percent_encoding::AsciiSet =
    &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
