//! `sortilege book`.

use std::fs;
use std::path::Path;

use crate::support::Scratch;

/// One face of a d4 in four, or two with `edge`.
const RULE: &str = "param edge = 0 in 0..3\noutput hit = d4 + edge > 3";
const SCENARIO: &str = "rule = 'hit.rules'\nengine = 'exact'\nsweep.edge = [0, 1]
tables = [{ name = 't', title = '', measure = 'hit', decimals = 0 }]
charts = [{ name = 'c', title = 'Hits [*]', measure = 'hit', x = 'edge' }]
style = { small_print = false, formats = ['svg', 'pdf'] }";
const TABLE: [&str; 4] = [
    "| Edge | Chance of hit |",
    "| ---- | ------------: |",
    "| 0    |           25% |",
    "| 1    |           50% |",
];

fn manuscript(chapter: &str) -> Scratch {
    Scratch::with(&[("text/hit.rules", RULE), ("text/hit.toml", SCENARIO), ("text/a.md", chapter)])
}

fn copied(chapter: &str) -> String {
    let folder = manuscript(chapter);
    folder.run("book text/a.md").ok();
    assert_eq!(folder.read("text/a.md"), chapter);
    folder.read("book/a.md")
}

fn contents(folder: &Scratch) -> Vec<(Vec<u8>, String)> {
    folder.files().into_iter().map(|name| (fs::read(folder.path(&name)).unwrap(), name)).collect()
}

#[test]
fn a_figure_is_the_one_that_odds_shows() {
    let chapter = "@odds{hit.rules}, @odds{hit.rules edge=1 --measure hit --decimals 0}, @odds{hit.toml edge=2}, \
                   @odds{2d6 --measure “chance(value\n== 7)” --decimals=1}, @odds{'if d2 == 1 { 1 } else { 4 }'}\n\
                   @odds{'d1000 > 1' --decimals 0}";
    assert_eq!(copied(chapter), "25.00%, 50%, 75.00%, 16.7%, 2.50\n\\>99%");

    assert_eq!(copied("@odds{-d4}"), "−2.50");

    // The scenario's table has no cell with this setting, which is nothing to the figure.
    let folder = manuscript("@odds{hit.toml edge=3}");
    folder.write("text/hit.toml", SCENARIO.replace("decimals = 0", "where = 'edge == 0'"));
    assert_eq!([folder.run("book text/a.md").ok().err, folder.read("book/a.md")], ["", "100%"]);

    let simulated = "hit.rules --measure hit --engine simulate --trials 5000 --seed 3";
    let folder = manuscript(&format!("@odds{{{simulated}}} @odds{{{simulated} --decimals 3}}"));
    folder.run("book text/a.md").ok().says(&["more decimals than an error", "text/a.md:1:"]);
    let figure = folder.read("book/a.md").split(' ').next().unwrap().to_owned();
    folder.run(&format!("odds text/{simulated}")).prints(&[&format!("hit {figure} ±")]);
}

#[test]
fn all_else_is_copied_byte_for_byte() {
    let chapter = "\u{feff}# Caf\u{e9}  \n\n`@odds{x}` ``a ` @odds{x}`` \\@odds{x} me@example.org `a\n@odds{x}`\n\n\
                   ```\n@odds{x}\n```\n\n~~~~\n```\n@table{x}\n~~~~\n\n    @odds{x}\n\n\
                   - item\n\n    §\n\n      @odds{x}\n\n> ```\n> @odds{x}\n\n`§\t\n\n<td>§</td>\n\n\\\\§";
    for end in ["\n", "\r\n"] {
        let chapter = chapter.replace('\n', end);
        assert_eq!(copied(&chapter.replace('§', "@odds{hit.rules}")), chapter.replace('§', "25.00%"));
    }
}

#[test]
fn a_table_is_a_block_with_the_chapters_line_ends_and_margin() {
    assert_eq!(copied("a\r\n\r\n@table{hit.toml t}\r\n"), format!("a\r\n\r\n{}\r\n", TABLE.join("\r\n")));
    assert_eq!(
        copied("> a\n> @table{hit.toml t}\n> b"),
        format!("> a\n> \n> {}\n> \n> b", TABLE.join("\n> "))
    );
}

#[test]
fn a_chart_is_linked_and_its_files_are_those_of_a_run() {
    let folder = manuscript("");
    folder.write("text/my part.md", "See @chart{hit.toml c}.");
    folder.run("book 'text/my part.md' --out out").ok();
    assert_eq!(folder.read("out/my part.md"), r"See ![Hits \[\*\]](my%20part-hit-c.svg).");
    folder.run("run text/hit.toml").ok();
    assert_eq!(folder.read("out/my part-hit-c.svg"), folder.read("reports/hit/charts/c.svg"));

    fs::remove_file(folder.path("out/my part-hit-c.pdf")).unwrap();
    folder
        .run("book 'text/my part.md' --out out --check")
        .exits(1)
        .prints(&["my part-hit-c.pdf` is missing"]);
    folder.write("text/my part.md", "No chart.");
    folder.run("book 'text/my part.md' --out out").ok();
    assert!(!folder.path("out/my part-hit-c.svg").exists());
}

#[test]
fn each_mistake_names_its_line_and_a_remedy_and_nothing_is_written() {
    for (reference, remedy) in [
        ("@odds{hit.rules egde=1}", "did you mean `edge`?"),
        ("@odds{hit.rules --measure hti}", "did you mean `hit`?"),
        ("@odds{hit.rules hit}", "--measure success"),
        ("@odds{hit.rules edge=0..2}", "as in `edge=0`"),
        ("@odds{ritual}", "say which"),
        ("@odds{d6 --measure 'mean(value given value > 6)'}", "choose other settings"),
        ("@odds{d6 --format csv}", "write it as"),
        ("@odds{d6 --decimals 9}", "0..=6"),
        ("@odds{}", "write it as"),
        ("@odds{2d6 + 3}", "in quotes"),
        ("@odds{d6\n\n}", "close it"),
        ("@odds{\"d6}", "close it"),
        ("@odds{broken.rules}", "broken.rules:1"),
        ("@odds{gone.rules}", "help:"),
        ("@table{hit.toml u}", "`t`"),
        ("@table{hit.toml}", "@table{presence.toml odds}"),
        ("@table{gone.toml t}", "check its name"),
        ("See @table{hit.toml t}", "other lines"),
        ("@chart{hit.toml d}", "`c`"),
    ] {
        let folder = manuscript(&format!("@odds{{d6}}\n\n{reference}"));
        folder.write("text/broken.rules", "output x = y");
        folder.write("fine.md", "@odds{d6}");
        folder.run("book fine.md text/a.md").refused(&["text/a.md:3", remedy]);
        assert!(!folder.path("book").exists(), "{reference}");
    }
    let folder = manuscript("@Odds{d6} and @odds (d6), but @tables and @cite{x}");
    let ran = folder.run("book text/a.md").ok().says(&["write `@odds{...}`"]);
    assert_eq!(ran.err.matches("warning").count(), 2);
    folder.write("text/a.md", b"@\0o\0d\0d\0s\0");
    folder.run("book text/a.md").refused(&["not UTF-8"]);
}

#[test]
fn no_original_and_no_edit_is_ever_lost() {
    let folder = manuscript("@odds{d6}");
    folder.write("other/a.md", "Another original.");
    let mut outs = vec!["text", "./text/.", "new/../text"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("text", folder.path("link")).unwrap();
        outs.push("link");
    }
    let before = contents(&folder);
    for out in outs.drain(..) {
        folder.run(&format!("book text/a.md --out {out}")).refused(&["would land on an original", "--out"]);
    }
    folder.run("book text/a.md --out other").refused(&["in the way"]);
    folder.run("book text/a.md other/a.md").refused(&["would have one copy"]);
    assert!(contents(&folder) == before);

    folder.run("book text/a.md ./text/a.md").ok();
    folder.write("book/a.md", "An hour's work.");
    folder.run("book text/a.md").ok().says(&["kept as `edited-1-a.md`"]);
    assert_eq!([folder.read("book/a.md"), folder.read("book/edited-1-a.md")], ["3.50", "An hour's work."]);
}

#[test]
fn check_goes_by_the_figures_in_the_copy() {
    let folder = manuscript("One: @odds{d6}\nTwo: @odds{d8}\n");
    let check = || folder.run("book text/a.md --check");
    check().exits(1).prints(&["book/a.md does not exist"]);
    folder.run("book text/a.md").ok();
    check().ok().prints(&["up to date"]);

    folder.write("book/a.md", "One: 3.50\nTwo: 4.00\n");
    let ran = check().exits(1).prints(&["text/a.md:2 @odds{d8} the copy reads otherwise here; it is 4.50"]);
    assert!(!ran.out.contains("d6"));
    folder.write("book/a.md", "One: 3.50\nTwo: 4.50\n");
    folder.write("text/a.md", "First: @odds{d6}\nTwo: @odds{d8}\n");
    check().ok().prints(&["its words"]);
    folder.write("text/a.md", "One: @odds{d4}\nTwo: @odds{d8}\n");
    check().exits(1).prints(&["@odds{d4} is not in the copy yet; it is 2.50"]);
    fs::remove_file(folder.path("book/.sortilege-book.json")).unwrap();
    check().exits(1).prints(&["@odds{d4} the copy reads otherwise", "in 1 place."]);
}

#[test]
fn after_a_change_to_the_sample_chapters_house_rule_check_names_what_moved() {
    let (sample, folder) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/chapter"), Scratch::default());
    for inner in ["", "book/"] {
        for entry in sample.join(inner).read_dir().unwrap().flatten().filter(|entry| entry.path().is_file()) {
            folder.write(&format!("{inner}{}", entry.file_name().display()), fs::read(entry.path()).unwrap());
        }
    }
    folder.run("book diving.md --check").ok();

    // Without the second fathom for a 6, each die is a coin: 16 of 32 throws of five show three heads or more.
    folder.write("undertow.rules", folder.read("undertow.rules").replace("face == 6", "face == 7"));
    let before = contents(&folder);
    let ran = folder.run("book diving.md --check").exits(1).prints(&[
        "diving.md:10 @odds{undertow.rules breath=5 depth=3 --measure pearl --decimals 0} was 67%, is 50%",
        "--decimals 1} was 3.3, is 2.5",
        "diving.md:13 @table{dive.toml pearls}",
        "Breath 3, Fathoms 4: was 13%, is 0%",
        "diving.md:17 @chart{dive.toml depths}",
        "out of date in 4 places",
    ]);
    assert!(!ran.out.contains("dive.rules") && contents(&folder) == before);
    folder.run("book diving.md").ok();
    folder.run("book diving.md --check").ok().prints(&["up to date"]);
}
