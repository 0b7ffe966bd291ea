//! Random rules, on which `trace`, `simulate` with and without tables, and `exact` must agree.
//!
//! A rule is written from a tape of choices in which zero is always the simplest, so a rule that
//! shows a disagreement is made smaller by cutting and zeroing its tape.

mod aggregates;
mod expressions;
mod faces;
mod judge;
mod pools;
mod statements;
mod writer;

use std::collections::BTreeMap;
use std::time::{Duration, Instant, SystemTime};

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use self::judge::Agreement::{self, FaultUnconfirmed, Faulted, Solved};
use self::judge::judge;
use self::writer::{Case, Writer};

const TAPE: usize = 2_048;

fn check(seed: u64, loaded: bool, chooses: bool) -> Agreement {
    let mut tape = vec![0; TAPE];
    Xoshiro256PlusPlus::seed_from_u64(seed).fill_bytes(&mut tape);
    let case = |tape: &[u8]| Writer::new(tape, loaded, chooses).case();
    let verdict = |tape: &[u8]| judge(&case(tape));
    verdict(&tape).unwrap_or_else(|_| {
        let tape = shrink(tape, |tape| verdict(tape).is_err());
        panic!("seed {seed}: {}\n\n{}", verdict(&tape).unwrap_err(), case(&tape));
    })
}

fn shrink(mut tape: Vec<u8>, fails: impl Fn(&[u8]) -> bool) -> Vec<u8> {
    for width in [512, 128, 32, 8, 5, 4, 3, 2, 1, 3, 2, 1] {
        for start in (0..tape.len()).step_by(width).rev() {
            let range = start..tape.len().min(start + width);
            let (mut cut, mut zeroed) = (tape.clone(), tape.clone());
            cut.drain(range.clone());
            zeroed[range].fill(0);
            if fails(&cut) {
                tape = cut;
            } else if zeroed != tape && fails(&zeroed) {
                tape = zeroed;
            }
        }
    }
    tape
}

fn check_all(
    seeds: impl Iterator<Item = u64>,
    loaded: impl Fn(u64) -> bool,
    chooses: impl Fn(u64) -> bool,
) -> BTreeMap<Agreement, usize> {
    let mut found = BTreeMap::from([Solved, Faulted, FaultUnconfirmed].map(|agreement| (agreement, 0)));
    seeds.for_each(|seed| *found.entry(check(seed, loaded(seed), chooses(seed))).or_default() += 1);
    found
}

#[test]
fn random_rules_have_the_same_odds_on_every_evaluator() {
    let count = check_all(0..100, |_| false, |_| false);
    assert!(count[&Solved] >= 45 && count[&Faulted] >= 5, "{count:?}");
    assert!(count[&FaultUnconfirmed] <= 6, "{count:?}");
}

/// With dice that always show one face, every value must match exactly. So must a fault and its span,
/// except that the planner's reordering now and then brings a rule's second fault first.
#[test]
fn random_rules_with_loaded_dice_play_the_same_on_every_evaluator() {
    let count = check_all(0..700, |_| true, |_| false);
    assert!(count[&Solved] >= 350 && count[&Faulted] >= 40, "{count:?}");
    assert!(count[&FaultUnconfirmed] <= 3, "{count:?}");
}

#[test]
fn every_evaluator_follows_best_play_to_the_worth_that_was_found_for_it() {
    let count = check_all(0..400, |seed| seed % 4 != 0, |_| true);
    assert!(count[&Solved] >= 150, "{count:?}");
}

#[test]
fn the_limits_of_a_trial_are_the_same_on_every_evaluator() {
    let cases = [
        ("count(10000d1)", Solved),
        ("count(10001d1)", Faulted),
        ("count([10000d1, 1])", Faulted),
        ("count(1..10001)", Faulted),
        ("5 in 1..2_000_000_000", Solved),
        ("count(0d1000000)", Solved),
        ("count(0d1000001)", Faulted),
        ("count(10001d0)", Faulted),
        ("count(10001d1!)", Faulted),
        ("count(d[1..10000: 2147483647])", Solved),
        ("count(d[1..10000: 2, 0])", Faulted),
        ("reroll(2d[1: 2147483647, 1: 2147483647, 2], 1)", Solved),
        ("reroll(d[1: 5, 2: d1 - 1], 1)", Faulted),
        ("explode(d[1: 5, 2: d1 - 1], 1)", Faulted),
        ("d[1, 2: d1 - 1]!", Solved),
        ("(2d[{a: 2147483647, b: 1}]).b", Faulted),
        ("(10001d[{a: 1}]).a", Faulted),
        ("0d[1, []: -d1]", Faulted),
        ("0d[1: d1 - 1, []: 2]", Faulted),
        ("deal(1, without([\"a\"], d[\"a\"]))", Faulted),
        ("sum([2147483647, 1, -1])", Solved),
        ("2d[2147483647]", Faulted),
        ("-2147483648 / -d1", Faulted),
        ("-2147483648 % -d1", Solved),
        ("let n = 0; for i in 1..2_000_000_000 { n += d1; if n == 3 { break } }; output n", Solved),
        ("let n = 0; for i in 2147483646..2147483647 { n += d1 }; output n", Solved),
        ("let n = d1; while n > 0 { }; output n", Faulted),
    ];
    for (rule, expected) in cases {
        let case = Case { rule: rule.into(), measures: Vec::new(), loaded: true };
        assert_eq!(judge(&case), Ok(expected), "{rule}");
    }
}

/// Runs on fresh seeds for `FUZZ_SECONDS`, or ten minutes.
#[test]
#[ignore = "runs for minutes"]
fn random_rules_agree_at_length() {
    let seconds = std::env::var("FUZZ_SECONDS").map_or(600, |seconds| seconds.parse().unwrap());
    let end = Instant::now() + Duration::from_secs(seconds);
    let first = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_micros() as u64;
    let found =
        check_all((first..).take_while(|_| Instant::now() < end), |seed| seed % 4 != 0, |seed| seed % 3 == 0);
    println!("from seed {first}: {found:?}");
}
