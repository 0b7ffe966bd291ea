//! Best play, found and then followed by the exact engine on one thread.

use sortilege::{Engine, Options, Scenario};

use crate::timing::{Timed, print_heading, print_row, this_program};

/// Each has its known answer, if it is one question.
const JOBS: [(&str, &str, Option<f64>); 5] = [
    ("rules/examples/straight.rules", "", Some(0.2610950167)),
    ("rules/examples/pig.rules", "goal=100", Some(0.5305927253)),
    ("snapshot-duel", "", None),
    ("scenarios/willpower.toml", "", None),
    ("scenarios/snapshots.toml", "", None),
];
const ROUNDS: usize = 3;

/// Its figure is the most memory that this process has held, in megabytes, where Linux tells that.
pub fn time_here(job: &str) -> Timed {
    let (name, setting, answer) = JOBS[job.parse::<usize>().unwrap()];
    Timed::of(|| {
        let scenario =
            if name.ends_with(".toml") { Scenario::open(name).unwrap() } else { Scenario::from_rule(name) };
        let scenario = setting.split_whitespace().try_fold(scenario, Scenario::set).unwrap();
        let results = scenario.run(&Options::default().engine(Engine::Exact).threads(1)).unwrap();
        let found = results.cells().next().unwrap().estimate("chance(success)").unwrap().value().unwrap();
        assert!(answer.is_none_or(|answer| (found - answer).abs() < 1e-9), "{name} gives {found}");
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let peak = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok());
        peak.unwrap_or(f64::NAN) / 1e3
    })
}

pub fn compare() {
    print_heading("Best play", &["Job", "Seconds", "Peak MB"]);
    for (job, (name, setting, _)) in JOBS.iter().enumerate() {
        let rounds =
            (0..ROUNDS).map(|_| Timed::printed_by(this_program().args(["time-choices", &job.to_string()])));
        let best = rounds.min_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap();
        print_row([
            format!("`{}`", [*name, setting].join(" ").trim()),
            format!("{:.3}", best.seconds),
            format!("{:.0}", best.figure),
        ]);
    }
}
