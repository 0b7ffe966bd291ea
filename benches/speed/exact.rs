//! `exact` beside icepool. Each answer is timed inside a fresh process, so every cache is cold.

use sortilege::{Engine, Options, Scenario};

use crate::timing::{Timed, best_of_each, in_python, print_heading, print_row, this_program};

/// Each job's name, its rule, its settings, and the measure whose sum over the cells is compared.
const JOBS: [(&str, &str, &[&str], &str); 5] = [
    ("keep", "10d10!!kh5", &[], "mean(value)"),
    ("best", "20d10kh2", &[], "mean(value)"),
    ("sets", "max(sets(10d10))", &[], "mean(value)"),
    ("grid", "shaping", &["pool=4..20", "cost=5..40"], "mean(turns)"),
    ("shared", "shaping", &["pool=4..20", "cost=5..40"], "mean(turns)"),
];

/// From the rule's text to its figures, on one thread.
pub fn time_here(job: &str) -> Timed {
    let (_, rule, settings, measure) = JOBS.into_iter().find(|(name, ..)| *name == job).expect("a known job");
    let options = Options::default().engine(Engine::Exact).threads(1);
    // A coin flip loads the code and starts the thread, as icepool's import does. No odds are kept from it.
    Scenario::from_rule("d2").run(&options).unwrap();
    Timed::of(|| {
        let scenario = settings
            .iter()
            .fold(Scenario::from_rule(rule), |scenario, setting| scenario.set(setting).unwrap());
        let results = scenario.run(&options).unwrap();
        results.cells().map(|cell| cell.estimate(measure).unwrap().value().unwrap()).sum()
    })
}

pub fn compare() {
    print_heading("Milliseconds to the exact odds", &["Job", "Sortilege", "icepool", "Times as fast"]);
    for (job, rule, settings, _) in JOBS {
        let best =
            best_of_each(&[&|| Some(Timed::printed_by(this_program().args(["time-exact", job]))), &|| {
                in_python("with_icepool.py", job)
            }]);
        let ours = best[0].expect("it always runs");
        let theirs = best[1].map_or([String::new(), String::new()], |theirs| {
            assert!((theirs.figure / ours.figure - 1.0).abs() < 1e-9, "icepool disagrees on {rule}");
            [format!("{:.2}", theirs.seconds * 1e3), format!("{:.1}×", theirs.seconds / ours.seconds)]
        });
        let name = format!("{job}: `{}`", [&[rule], settings].concat().join(" "));
        print_row([name, format!("{:.2}", ours.seconds * 1e3)].into_iter().chain(theirs));
    }
}
