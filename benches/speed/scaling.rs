//! How time and memory grow with threads, trials and cells, and what whole commands take.

use std::process::{Command, Stdio};
use std::time::Duration;

use sortilege::{Options, Scenario};

use crate::timing::{Timed, best_of_each, print_heading, print_row};

/// A rule, its settings, the trials a cell and the threads.
type Work<'a> = (&'a str, &'a [&'a str], u64, usize);

fn time((rule, settings, trials, threads): Work) -> Option<Timed> {
    let scenario =
        settings.iter().fold(Scenario::from_rule(rule), |scenario, setting| scenario.set(setting).unwrap());
    let options = Options::default().trials(trials).threads(threads);
    Some(Timed::of(|| scenario.run(&options).unwrap().cells().len() as f64))
}

/// Times a command of the real program. Its figure is the peak memory in MB, where Linux tells it.
fn command(arguments: &[&str]) -> Option<Timed> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sortilege"));
    command
        .args(arguments)
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    Some(Timed::of(|| {
        let (mut child, mut peak) = (command.spawn().unwrap(), f64::NAN);
        while child.try_wait().unwrap().is_none() {
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let kibibytes = status
                .split_once("VmHWM:")
                .and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
            peak = kibibytes.map_or(peak, |kibibytes: f64| kibibytes * 1024.0 / 1e6);
            std::thread::sleep(Duration::from_millis(1));
        }
        assert!(child.wait().unwrap().success(), "{arguments:?} failed");
        peak
    }))
}

pub fn compare() {
    const GRID: &[&str] = &["presence=1..20", "aspect=1..50"];
    const LARGE_GRID: &[&str] = &["presence=1..20", "aspect=1..50", "components=1..10"];
    const POOLS: &[&str] = &["pool=1..25", "cost=1..40", "ritual_motes=0..9"];
    let pairs: [(&str, Work, Work); 4] = [
        (
            "One cell of `ritual`: 2 threads, then 1",
            ("ritual", &[], 500_000_000, 2),
            ("ritual", &[], 500_000_000, 1),
        ),
        (
            "1,000 cells of `ritual`: 2 threads, then 1",
            ("ritual", GRID, 500_000, 2),
            ("ritual", GRID, 500_000, 1),
        ),
        (
            "`ritual`: 10^8 trials, then 10^9",
            ("ritual", &[], 100_000_000, 1),
            ("ritual", &[], 1_000_000_000, 1),
        ),
        (
            "`ritual`: 1,000 cells, then 10,000",
            ("ritual", GRID, 100_000, 1),
            ("ritual", LARGE_GRID, 100_000, 1),
        ),
    ];
    print_heading("Scaling", &["Work", "First, s", "Second, s", "Ratio"]);
    for (name, first, second) in pairs {
        let best: Vec<f64> = best_of_each(&[&|| time(first), &|| time(second)])
            .iter()
            .flatten()
            .map(|timed| timed.seconds)
            .collect();
        print_row([
            name.into(),
            format!("{:.3}", best[0]),
            format!("{:.3}", best[1]),
            format!("{:.2}", best[1] / best[0]),
        ]);
    }

    print_heading("A cell's fixed cost", &["Rule", "Fixed, µs", "10,000 trials, µs", "Fixed share"]);
    for (rule, grid) in [("ritual", LARGE_GRID), ("shaping", POOLS)] {
        let best = best_of_each(&[&|| time((rule, grid, 10_000, 1)), &|| time((rule, grid, 50_000, 1))]);
        let micros =
            |timed: Option<Timed>| timed.map(|it| 1e6 * it.seconds / it.figure).expect("it always runs");
        let (few, many) = (micros(best[0]), micros(best[1]));
        let trials = (many - few) / 4.0;
        let fixed = few - trials;
        print_row([
            format!("`{rule}`"),
            format!("{fixed:.1}"),
            format!("{trials:.1}"),
            format!("{:.0}%", 100.0 * fixed / few),
        ]);
    }

    let folder = tempfile::tempdir().unwrap();
    let commands: [&[&str]; 4] = [
        &["run", "scenarios", "--out", folder.path().to_str().unwrap()],
        &["odds", "2d6"],
        &["odds", "ritual", "--trials", "1e8"],
        &["odds", "ritual", "--trials", "1e9"],
    ];
    print_heading("Whole commands, on every core", &["Command", "Seconds", "Peak MB"]);
    for arguments in commands {
        let best = best_of_each(&[&|| command(arguments)])[0].expect("it always runs");
        let typed: Vec<_> = arguments.iter().copied().take_while(|&word| word != "--out").collect();
        print_row([
            format!("`{}`", typed.join(" ")),
            format!("{:.3}", best.seconds),
            format!("{:.0}", best.figure),
        ]);
    }
}
