//! Every example in the README and the manual, run as a reader would run it.
//!
//! Each page gets a fresh folder, after `sortilege examples .`, and its fenced blocks in turn:
//!
//! - `rules` and `toml` must pass `sortilege check`. With `file=NAME` a block of any kind is also
//!   saved, for the blocks after it.
//! - In `console`, each `$ sortilege ...` is run, and the lines under it must be in its output, in
//!   order. Spacing is free and `...` skips. A command may go on after `\`, and end in `> FILE`.
//! - `status=N` gives the exit status where that is not 0.
//!
//! `PAGE=tutorial cargo test --test cli docs` runs the pages with that word in their path.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use itertools::Itertools;
use rayon::prelude::*;

use crate::support::Scratch;

#[test]
fn every_example_in_the_manual_holds() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pages = pages_in(&root.join("docs"));
    pages.push(root.join("README.md"));
    let wanted = env::var("PAGE").unwrap_or_default();
    pages.retain(|page| {
        page.is_file() && page.strip_prefix(root).unwrap().to_string_lossy().contains(&wanted)
    });
    assert!(!pages.is_empty(), "no page has `{wanted}` in its path");

    let of_page = |page: &PathBuf| {
        let name = page.strip_prefix(root).unwrap().display().to_string();
        let failures = failures(&fs::read_to_string(page).unwrap());
        failures.into_iter().map(move |failure| format!("{name}:{failure}"))
    };
    let failures: Vec<_> = pages.par_iter().flat_map_iter(of_page).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
}

#[test]
fn a_wrong_example_is_caught() {
    let console = |lines: &str| format!("```console\n$ sortilege odds d4\n{lines}\n```");
    assert_eq!(failures(&console("1 25.00% ...\n...\nmean 2.50, ...")), [""; 0]);
    for wrong in [
        console("1 25.0"),
        console("mean 2.50, ...\n1 25.00%"),
        console("$ sortilege odds d4 --nonsense"),
        console("$ ls"),
        "```rules\noutput x = y\n```".into(),
        "```toml status=2\nrule = \"d6\"\n```".into(),
    ] {
        assert_eq!(failures(&wrong).len(), 1, "{wrong}");
    }
}

fn pages_in(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let inside = |path: PathBuf| {
        if path.is_dir() { pages_in(&path) } else { vec![path] }
    };
    paths.flat_map(inside).filter(|path| path.extension().is_some_and(|kind| kind == "md")).sorted().collect()
}

struct Block<'a> {
    line: usize,
    info: Vec<&'a str>,
    body: Vec<&'a str>,
}

impl Block<'_> {
    fn option(&self, name: &str) -> Option<&str> {
        self.info.iter().find_map(|word| word.strip_prefix(name)?.strip_prefix('='))
    }
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let (mut lines, mut blocks) = (page.lines().enumerate(), Vec::new());
    while let Some((number, line)) = lines.next() {
        if let Some((indent, info)) = line.split_once("```").filter(|(indent, _)| indent.trim().is_empty()) {
            let body = lines.by_ref().map(|(_, line)| line.strip_prefix(indent).unwrap_or(line));
            blocks.push(Block {
                line: number + 1,
                info: info.split_whitespace().collect(),
                body: body.take_while(|line| !line.starts_with("```")).collect(),
            });
        }
    }
    blocks
}

fn failures(page: &str) -> Vec<String> {
    let folder = Scratch::default();
    folder.run("examples .").ok();
    let failure = |block: &Block| Some(format!("{}: {}", block.line, follow(&folder, block).err()?));
    blocks(page).iter().filter_map(failure).collect()
}

fn follow(folder: &Scratch, block: &Block) -> Result<(), String> {
    let status = block.option("status").map_or(0, |status| status.parse().unwrap());
    let text = block.body.join("\n") + "\n";
    if let Some(name) = block.option("file") {
        folder.write(name, &text);
    }
    match block.info.first().copied() {
        Some(kind @ ("rules" | "toml")) => {
            let unnamed = format!("example.{kind}");
            let name = block.option("file").unwrap_or(&unnamed);
            folder.write(name, &text);
            run(folder, &format!("check {name}"), status).map(drop)
        }
        Some("console") => {
            let joined = format!("\n{}", text.replace("\\\n", " "));
            joined.split("\n$ ").skip(1).try_for_each(|exchange| converse(folder, exchange, status))
        }
        _ => Ok(()),
    }
}

/// One command, and the lines under it.
fn converse(folder: &Scratch, exchange: &str, status: i32) -> Result<(), String> {
    let (command, expected) = exchange.split_once('\n').unwrap_or((exchange, ""));
    let arguments = command
        .strip_prefix("sortilege ")
        .ok_or(format!("`{command}` is not ours to run: use an `sh` block"))?;
    let is_file = |(_, name): &(&str, &str)| !name.contains([' ', '"', '\'']);
    if let Some((arguments, file)) = arguments.rsplit_once(" > ").filter(is_file) {
        folder.write(file, folder.run(arguments).exits(status).out);
        return Ok(());
    }
    let output = run(folder, arguments, status)?;
    let mut rest = &spaced(&output)[..];
    for line in expected.lines().filter(|line| !line.trim().is_empty()) {
        for part in spaced(line).split("...") {
            let Some(start) = rest.find(part) else {
                return Err(format!(
                    "`{command}` does not print `{}` there. It prints:\n{output}",
                    line.trim()
                ));
            };
            rest = &rest[start + part.trim_end().len()..];
        }
    }
    Ok(())
}

/// With one space round each word or field of a CSV row, so that `16.6` cannot pass for `16.67`.
fn spaced(text: &str) -> String {
    format!(" {} ", text.replace(',', " , ").split_whitespace().join(" "))
}

/// Both streams, as a terminal would mix them.
fn run(folder: &Scratch, arguments: &str, status: i32) -> Result<String, String> {
    let (mut reader, writer) = io::pipe().unwrap();
    let child = folder.command(arguments).stdout(writer.try_clone().unwrap()).stderr(writer).spawn();
    let mut output = String::new();
    reader.read_to_string(&mut output).unwrap();
    match child.unwrap().wait().unwrap() {
        ended if ended.code() == Some(status) => Ok(output),
        ended => Err(format!("`sortilege {arguments}` should exit {status}, and gave {ended}:\n{output}")),
    }
}
