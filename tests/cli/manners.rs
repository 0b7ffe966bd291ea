//! How the command behaves towards pipes and terminals.

use std::io;

use unicode_width::UnicodeWidthStr;

use crate::batches::QUICK;
use crate::support::{Ran, Scratch, run};

const ESCAPE: char = '\u{1b}';
const COMMANDS: [&str; 14] = [
    "run",
    "odds",
    "roll",
    "rules",
    "new",
    "examples",
    "check",
    "verify",
    "compare",
    "tune",
    "worth",
    "book",
    "serve",
    "completions",
];

#[test]
fn a_closed_pipe_ends_quietly_and_the_files_are_still_written() {
    let folder = Scratch::with(&[("one.toml", &format!("rule = \"d6\"\n{QUICK}"))]);
    for arguments in [
        "odds 2d6",
        "odds d1000 --format csv",
        "odds d1000 --format json",
        "rules ritual --source",
        "completions bash",
        "--help",
        "run one.toml",
    ] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        assert_eq!(Ran::of(folder.command(arguments).stdout(writer)).ok().err, "", "{arguments}");
    }
    assert!(folder.path("reports/one/summary.csv").is_file());
}

#[cfg(target_os = "linux")]
#[test]
fn results_that_cannot_be_delivered_are_an_error() {
    for arguments in ["odds 2d6", "odds 2d6 --format csv"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        Ran::of(Scratch::default().command(arguments).stdout(full)).exits(3).says(&["standard output"]);
    }
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    for arguments in ["odds 2d6", "odds ritaul", "--help"] {
        let is_coloured = |settings: &[&str]| {
            let ran =
                Ran::of(Scratch::default().command(arguments).envs(settings.iter().map(|name| (name, "1"))));
            (ran.out + &ran.err).contains(ESCAPE)
        };
        assert!(!is_coloured(&[]), "{arguments}");
        assert!(is_coloured(&["CLICOLOR_FORCE"]), "{arguments}");
        assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]), "{arguments}");
    }
}

#[test]
fn a_title_cannot_steer_the_terminal() {
    let folder = Scratch::with(&[("one.toml", "title = \"a\\u001b[2Jb\"\nrule = \"d2\"")]);
    let ran = Ran::of(folder.command("odds one.toml").env("CLICOLOR_FORCE", "1"));
    assert!(ran.ok().out.contains("a\u{fffd}[2Jb"));
}

#[test]
fn quiet_keeps_results_and_errors_and_drops_warnings() {
    let command = "odds 2d6 --measure 'mean(value / 2)'";
    let (loud, quiet) = (run(command).ok().says(&["warning"]), run(&format!("{command} --quiet")).ok());
    assert_eq!((quiet.out, &*quiet.err), (loud.out, ""));
    run("--quiet odds ritaul").refused(&["did you mean `ritual`"]);
}

#[test]
fn everything_fits_eighty_columns() {
    let helps = COMMANDS.map(|command| format!("{command} --help"));
    let answers = [
        "--help",
        "rules",
        "rules spell",
        "roll duel",
        "odds shaping",
        "odds talisman presence=4..6",
        "odds spell av=8,9 difficulty=1..30 --measure success --measure effect --trials 100",
        "compare ritual training=none,specialty --to naturals=true --trials 1000",
        "tune ritual training=none,specialty --vary components=0..9 --goal 'success >= 20%' --goal 'margin <= 3'",
        "worth spell --measure success --unit av --trials 1000",
    ];
    for arguments in helps.iter().map(String::as_str).chain(answers) {
        for line in run(arguments).ok().out.lines() {
            assert!(line.width() <= 80, "`{arguments}` prints\n{line}");
        }
    }
}

#[test]
fn a_grid_too_wide_for_the_page_is_cut_into_parts_that_keep_their_keys() {
    let ran = run("odds ritual presence=4,5 aspect=1..20 --measure margin --measure success").ok();
    let (_, grid) = ran.out.split_once("success").unwrap();
    assert_eq!(grid.matches('%').count(), 40);
    assert!(grid.lines().filter(|line| line.starts_with("  presence")).count() > 1);
}

#[test]
fn help_has_examples_and_completions_know_every_command() {
    for command in COMMANDS {
        run(&format!("{command} --help")).ok().prints(&["Examples:", &format!("sortilege {command}")]);
    }
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        run(&format!("completions {shell}")).ok().prints(&COMMANDS).prints(&["precision"]);
    }
    run("").refused(&["Usage"]);
    run("--version").ok().prints(&[env!("CARGO_PKG_VERSION")]);
}
