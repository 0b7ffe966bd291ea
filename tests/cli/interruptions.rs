//! Ctrl-C, a kill and a full disk leave earlier results as they were; `--watch` keeps going.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use crate::batches::QUICK;
use crate::support::{Ran, Scratch, number};

/// Only a hang takes this long, on any machine.
const PATIENCE: Duration = Duration::from_secs(60);

/// A command that is still running, and is killed if the test fails.
struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Running {
    fn start(folder: &Scratch, arguments: &str) -> Self {
        let (reader, writer) = io::pipe().unwrap();
        let child =
            folder.command(arguments).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    /// All that it prints, up to a line with these words.
    #[track_caller]
    fn until(&self, words: &str) -> String {
        let mut printed = String::new();
        while !printed.contains(words) {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => printed += &(line + "\n"),
                Err(_) => panic!("`{words}` never came, after:\n{printed}"),
            }
        }
        printed
    }

    /// Presses Ctrl-C, and gives the exit status.
    fn interrupt(&mut self) -> Option<i32> {
        let signal = format!("kill -INT {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
        wait_for(|| self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[track_caller]
fn wait_for(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(1));
    }
}

fn contents(folder: &Scratch, under: &str) -> BTreeMap<String, Vec<u8>> {
    let files = folder.files().into_iter().filter(|file| file.starts_with(under));
    files.map(|file| (file.clone(), fs::read(folder.path(file)).unwrap())).collect()
}

/// A scenario that has been run once, with a file of the user's among its results.
fn with_results() -> Scratch {
    let folder = Scratch::with(&[("study.toml", &format!("rule = \"2d6\"\n{QUICK}"))]);
    folder.run("run study.toml").ok();
    folder.write("reports/study/notes.txt", "mine");
    folder
}

#[test]
fn ctrl_c_stops_endless_work_and_keeps_earlier_results() {
    let folder = with_results();
    let before = contents(&folder, "reports/");
    // The warning shows that the work is about to start.
    folder
        .write("study.toml", "rule = \"2d6\"\nmeasures = [\"mean(value / 2)\"]\ntrials = 1_000_000_000_000");
    let mut running = Running::start(&folder, "run study.toml");
    running.until("warning");
    assert_eq!(running.interrupt(), Some(3));
    running.until("stopped before the end");
    assert!(contents(&folder, "reports/") == before);
}

#[test]
fn ctrl_c_ends_an_idle_watch_without_a_word() {
    let folder = with_results();
    let mut running = Running::start(&folder, "run study.toml --watch");
    running.until("Watching");
    assert_eq!(running.interrupt(), Some(0));
    assert_eq!(running.lines.iter().collect::<String>(), "");
}

#[test]
fn a_kill_in_mid_write_keeps_earlier_results() {
    let folder = with_results();
    let before = contents(&folder, "reports/study/");
    folder.write("slow/study.toml", "rule = \"d20000\"\nengine = \"exact\"");
    let running = Running::start(&folder, "run slow");
    let is_staged = |file: &String| file.starts_with("reports/.") && file.ends_with(".csv");
    wait_for(|| folder.files().iter().any(is_staged));
    drop(running);
    assert!(folder.files().iter().any(is_staged), "the kill came too late to show anything");
    assert!(contents(&folder, "reports/study/") == before);

    folder.run("run study.toml").ok();
    assert!(contents(&folder, "reports/").keys().eq(before.keys()), "the next run clears up");
}

#[test]
fn a_full_disk_keeps_earlier_results() {
    let folder = with_results();
    let before = contents(&folder, "reports/");
    // A cap on the size of files makes writing fail part of the way, as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" run study.toml --seed 2";
    let mut capped = Command::new("sh");
    capped.args(["-c", script, env!("CARGO_BIN_EXE_sortilege")]).current_dir(folder.path(""));
    Ran::of(&mut capped).exits(3).says(&["could not write", "free some space"]);
    assert!(contents(&folder, "reports/") == before);
}

#[test]
fn a_rerun_removes_its_own_stale_files_and_no_other() {
    let folder = with_results();
    folder.write("reports/study/charts/sketch.svg", "mine too");
    let old_charts = contents(&folder, "reports/study/charts/").len();
    assert!(old_charts > 1);
    folder.write(
        "study.toml",
        format!(
            "rule = \"2d6\"\n{QUICK}[[charts]]\nname = \"fresh\"\nkind = \"at-least\"\noutput = \"value\""
        ),
    );
    folder.run("run study.toml").ok();
    let charts: Vec<_> = contents(&folder, "reports/study/charts/").into_keys().collect();
    assert_eq!(charts, ["reports/study/charts/fresh.svg", "reports/study/charts/sketch.svg"]);
    assert_eq!(folder.read("reports/study/notes.txt"), "mine");
}

#[test]
fn watch_follows_a_scenario_its_rules_and_its_cases_through_mistakes() {
    let scenario = format!("rule = \"top.rules\"\ncases = \"cast.csv\"\nmeasures = [\"total\"]\n{QUICK}");
    let folder = Scratch::with(&[
        ("live.toml", &scenario),
        ("other.toml", &format!("title = \"Untouched\"\nrule = \"d4\"\n{QUICK}")),
        ("top.rules", "extends \"under.rules\""),
        ("under.rules", "param bonus = 0\noutput total = bonus"),
        ("cast.csv", "name,bonus\nAda,1\n"),
    ]);
    let mut running = Running::start(&folder, "run live.toml other.toml --watch");
    running.until("Watching");
    let save = |file: &str, text: &str| {
        folder.write(file, text);
        let printed = running.until("Watching");
        assert!(!printed.contains("Untouched"), "{printed}");
        (printed.contains("error"), number(&folder.rows("reports/live/summary.csv")[0], "estimate"))
    };
    assert_eq!(save("cast.csv", "name,bonus\nAda,20\n"), (false, 20.0));
    assert_eq!(save("under.rules", "param bonus = 0\noutput total = bonsu + 1"), (true, 20.0));
    assert_eq!(save("under.rules", "param bonus = 0\noutput total = bonus + 300"), (false, 320.0));
    assert_eq!(save("live.toml", "rule = "), (true, 320.0));
    assert_eq!(save("live.toml", &scenario.replace("[\"total\"]", "[\"mean(total * 2)\"]")), (false, 640.0));
    assert_eq!(running.interrupt(), Some(0));
}

#[test]
fn a_watched_chapter_follows_its_text_and_its_rules_through_mistakes() {
    let folder = Scratch::with(&[("a.md", "@odds{top.rules}"), ("top.rules", "extends \"under.rules\"")]);
    let mut running = Running::start(&folder, "book a.md --watch");
    assert!(running.until("Watching").contains("error"));
    let save = |file: &str, text: &str| {
        folder.write(file, text);
        (running.until("Watching").contains("error"), folder.read("book/a.md"))
    };
    assert_eq!(save("under.rules", "output hit = d4 > 3"), (false, "25.00%".into()));
    assert_eq!(save("a.md", "Only @odds{top.rules}"), (false, "Only 25.00%".into()));
    assert_eq!(save("under.rules", "output hit = d10 > 3"), (false, "Only 70.00%".into()));
    assert_eq!(save("a.md", "Only @odds{top.rules"), (true, "Only 70.00%".into()));
    assert_eq!(save("a.md", "@odds{top.rules}!"), (false, "70.00%!".into()));
    assert_eq!(running.interrupt(), Some(0));
}
