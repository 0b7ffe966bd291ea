//! `simulate` on each vector width, beside Rust loops, NumPy and Numba, on one thread each.

use sortilege::{Options, Scenario};

use crate::by_hand;
use crate::dice::{Dice, DieByDie, FromTables};
use crate::timing::{Timed, best_of_each, in_python, print_heading, print_row, this_program};

/// Each rule, with the trials that a baseline plays. Sortilege plays ten times as many.
const RULES: [(&str, u64); 6] = [
    ("ritual", 20_000_000),
    ("spell", 20_000_000),
    ("shaping", 4_000_000),
    ("counterspell", 1_000_000),
    ("duel", 1_000_000),
    ("skirmish", 1_000_000),
];

fn scenario(rule: &str) -> Scenario {
    match rule {
        "skirmish" => {
            let fight = Scenario::from_rule(include_str!("../../rules/examples/skirmish.rules"));
            ["heroes=4", "foes=8"].into_iter().try_fold(fight, Scenario::set).unwrap()
        }
        _ => Scenario::from_rule(rule),
    }
}

/// From the rule's text to its tallies, through the public library.
pub fn time_here(rule: &str) -> Timed {
    let trials = 10 * RULES.iter().find(|(name, _)| *name == rule).expect("a known rule").1;
    let timed = Timed::of(|| {
        let results = scenario(rule).run(&Options::default().trials(trials).threads(1)).unwrap();
        results.cells().next().unwrap().estimate("chance(success)").unwrap().value().unwrap()
    });
    timed.per(trials)
}

fn has_width(width: &str) -> bool {
    match width {
        #[cfg(target_arch = "x86_64")]
        "avx512" => is_x86_feature_detected!("avx512bw"),
        #[cfg(target_arch = "x86_64")]
        "avx2" => is_x86_feature_detected!("avx2"),
        _ => ["simd128", "plain"].contains(&width),
    }
}

fn on_width(width: &str, rule: &str) -> Option<Timed> {
    has_width(width).then(|| {
        Timed::printed_by(this_program().args(["time-simulate", rule]).env("SORTILEGE_VECTOR", width))
    })
}

fn in_rust(rule: &str, trials: u64, mut dice: impl Dice) -> Option<Timed> {
    Some(Timed::of(|| by_hand::play(rule, trials, &mut dice)).per(trials))
}

pub fn compare() {
    let columns = [
        "Rule",
        "AVX-512",
        "AVX2",
        "128 bits",
        "Plain path",
        "Rust loop",
        "Rust loop, alias tables",
        "NumPy",
        "Numba",
    ];
    print_heading("Nanoseconds a trial, on one thread", &columns);
    let mut rows = Vec::new();
    for (rule, trials) in RULES {
        let python = |script| {
            if trials > 1_000_000 { in_python(script, rule) } else { None }
        };
        let best = best_of_each(&[
            &|| on_width("avx512", rule),
            &|| on_width("avx2", rule),
            &|| on_width("simd128", rule),
            &|| on_width("plain", rule),
            &|| in_rust(rule, trials, DieByDie::new()),
            &|| in_rust(rule, trials, FromTables::new()),
            &|| python("with_numpy.py"),
            &|| python("with_numba.py"),
        ]);
        // Five standard errors at the fewest trials that any contender plays.
        let chance = best[3].expect("every processor has the plain path").figure;
        assert!(
            best.iter().flatten().all(|timed| (timed.figure - chance).abs() < 0.0025),
            "a baseline of {rule} disagrees"
        );
        let cell =
            |timed: &Option<Timed>| timed.map_or("".into(), |timed| format!("{:.2}", timed.seconds * 1e9));
        print_row([format!("`{rule}`")].into_iter().chain(best.iter().map(cell)));
        rows.push((rule, best));
    }

    for width in (0..2).filter(|&width| rows[0].1[width].is_some()) {
        print_heading(
            &format!("Times as fast, with {}", columns[1 + width]),
            &[&columns[..1], &columns[5..]].concat(),
        );
        for (rule, best) in &rows {
            let ratio = |theirs: &Option<Timed>| {
                theirs
                    .zip(best[width])
                    .map_or("".into(), |(theirs, ours)| format!("{:.1}×", theirs.seconds / ours.seconds))
            };
            print_row([format!("`{rule}`")].into_iter().chain(best[4..].iter().map(ratio)));
        }
    }
}
