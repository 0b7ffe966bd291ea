//! Whole commands beside those of an earlier build, which `BENCH_EARLIER` names.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use crate::timing::{Timed, best_of_each, print_heading, print_row};

const COMMANDS: [&str; 6] = [
    "odds ritual --engine simulate --threads 1 --trials 3e8",
    "odds spell --engine simulate --threads 1 --trials 2e8",
    "odds shaping --engine simulate --threads 1 --trials 1e8",
    "odds counterspell --engine simulate --threads 1 --trials 1e7",
    "odds duel --engine simulate --threads 1 --trials 5e6",
    "run scenarios",
];

fn run(program: &OsStr, command: &str, folder: &Path) -> f64 {
    let output = Command::new(program).args(command.split(' ')).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "`{command}` failed: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout.len() as f64
}

pub fn compare() {
    let Some(earlier) = std::env::var_os("BENCH_EARLIER") else { return };
    let earlier = std::path::absolute(earlier).unwrap();
    // Each has a folder of the earlier build's scenarios.
    let builds = [earlier.as_os_str(), env!("CARGO_BIN_EXE_sortilege").as_ref()].map(|program| {
        let folder = tempfile::tempdir().unwrap();
        run(earlier.as_os_str(), "examples .", folder.path());
        (program, folder)
    });
    print_heading("Seconds, beside an earlier build", &["Command", "Earlier", "This", "Times as fast"]);
    for command in COMMANDS {
        let time = |build: usize| Some(Timed::of(|| run(builds[build].0, command, builds[build].1.path())));
        let best = best_of_each(&[&|| time(0), &|| time(1)]);
        let [earlier, this] = [0, 1].map(|build| best[build].expect("both always run").seconds);
        print_row([
            format!("`{command}`"),
            format!("{earlier:.3}"),
            format!("{this:.3}"),
            format!("{:.2}×", earlier / this),
        ]);
    }
}
