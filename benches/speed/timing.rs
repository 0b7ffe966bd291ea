//! Timing work here and in other processes.

use std::ops::RangeInclusive;
use std::process::Command;
use std::time::{Duration, Instant};

/// Each figure is the best of some rounds, taken in turns so that a busy moment hurts all alike.
const ROUNDS: RangeInclusive<usize> = 5..=40;
/// Quick work gets more rounds, until this much time is spent.
const ENOUGH: Duration = Duration::from_secs(10);

/// How long some work took, and one figure that it found, which shows that it did the same job.
#[derive(Clone, Copy)]
pub struct Timed {
    pub seconds: f64,
    pub figure: f64,
}

impl Timed {
    pub fn of(work: impl FnOnce() -> f64) -> Self {
        let start = Instant::now();
        let figure = work();
        Self { seconds: start.elapsed().as_secs_f64(), figure }
    }

    pub fn per(self, trials: u64) -> Self {
        Self { seconds: self.seconds / trials as f64, ..self }
    }

    pub fn print(self) {
        println!("{:e} {:e}", self.seconds, self.figure);
    }

    /// What a process that times itself prints.
    pub fn printed_by(command: &mut Command) -> Self {
        let output = command.output().expect("the baseline starts");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let text = String::from_utf8_lossy(&output.stdout);
        let numbers: Vec<f64> = text.split_whitespace().map(|word| word.parse().expect("a number")).collect();
        Self { seconds: numbers[0], figure: numbers[1] }
    }
}

/// The best time of each contender. One that cannot run gives `None`.
pub fn best_of_each(contenders: &[&dyn Fn() -> Option<Timed>]) -> Vec<Option<Timed>> {
    let mut best: Vec<Option<Timed>> = vec![None; contenders.len()];
    let start = Instant::now();
    for _ in (0..*ROUNDS.end()).take_while(|round| round < ROUNDS.start() || start.elapsed() < ENOUGH) {
        for (best, contender) in best.iter_mut().zip(contenders) {
            *best = best.iter().copied().chain(contender()).min_by(|a, b| a.seconds.total_cmp(&b.seconds));
        }
    }
    best
}

pub fn this_program() -> Command {
    Command::new(std::env::current_exe().expect("the benchmark knows its own path"))
}

pub fn in_python(script: &str, job: &str) -> Option<Timed> {
    let mut python = Command::new(std::env::var_os("BENCH_PYTHON")?);
    python.arg("-B").arg(format!("{}/benches/speed/{script}", env!("CARGO_MANIFEST_DIR"))).arg(job);
    Some(Timed::printed_by(&mut python))
}

pub fn print_row<S: AsRef<str>>(cells: impl IntoIterator<Item = S>) {
    cells.into_iter().for_each(|cell| print!("| {} ", cell.as_ref()));
    println!("|");
}

pub fn print_heading(title: &str, columns: &[&str]) {
    println!("\n{title}\n");
    print_row(columns);
    println!("|---{}|", "|--:".repeat(columns.len() - 1));
}
