//! Rules as a newcomer would write them, each beside a Rust loop written for it.

use std::array::from_fn;

use sortilege::{Options, Scenario};

use crate::dice::{Dice, DieByDie};
use crate::timing::{Timed, best_of_each, print_heading, print_row};

/// A name, a rule that outputs `x`, the thousands of trials that the loop plays, and the loop.
type Cliff = (&'static str, &'static str, u64, fn(u64) -> Tally);

/// How often each value came up.
struct Tally(Vec<u64>);

impl Tally {
    fn of(trials: u64, mut trial: impl FnMut(&mut DieByDie) -> i32) -> Self {
        let (mut dice, mut counts) = (DieByDie::new(), vec![0; 1 << 14]);
        (0..trials).for_each(|_| counts[trial(&mut dice) as usize] += 1);
        Self(counts)
    }

    fn mean_of_power(&self, power: i32) -> f64 {
        let sum: f64 =
            (0..).zip(&self.0).map(|(value, &count)| f64::from(value).powi(power) * count as f64).sum();
        sum / self.0.iter().sum::<u64>() as f64
    }
}

fn falling<const N: usize>(mut faces: [i32; N]) -> [i32; N] {
    faces.sort_unstable_by(|a, b| b.cmp(a));
    faces
}

fn wins(a: &[i32], b: &[i32]) -> i32 {
    i32::from(a[0] > b[0]) + i32::from(a[1] > b[1])
}

fn best_three([a, b, c]: [i32; 3], face: i32) -> [i32; 3] {
    [a.max(face), b.max(a.min(face)), c.max(b.min(face))]
}

/// Each six is set aside.
fn rolls_until_none_is_left(mut left: usize, dice: &mut DieByDie) -> i32 {
    let mut rolls = 0;
    while left > 0 {
        (left, rolls) = ((0..left).filter(|_| dice.d::<6>() < 6).count(), rolls + 1);
    }
    rolls
}

fn drawing_until<const CARDS: usize>(enough: i32, mut deck: [i32; CARDS], trials: u64) -> Tally {
    Tally::of(trials, |dice| {
        let (mut total, mut drawn) = (0, 0);
        while total < enough {
            deck.swap(drawn, drawn + dice.below((CARDS - drawn) as u32));
            (total, drawn) = (total + deck[drawn], drawn + 1);
        }
        total
    })
}

const CLIFFS: [Cliff; 17] = [
    ("a count in a `for` over `10d10`", "let x = 0; for f in 10d10 { if f >= 7 { x += 1 } }; output x", 2_000, |n| {
        Tally::of(n, |dice| (0..10).map(|_| i32::from(dice.d::<10>() >= 7)).sum())
    }),
    ("`2000d6`", "output x = sum(2000d6)", 50, |n| Tally::of(n, |dice| (0..2000).map(|_| dice.d::<6>()).sum())),
    ("the best 3 of `[d6 for i in 1..20]`", "output x = sum(highest([d6 for i in 1..20], 3))", 1_000, |n| {
        Tally::of(n, |dice| {
            (0..20).map(|_| dice.d::<6>()).fold([0; 3], best_three).iter().sum()
        })
    }),
    (
        "`3d6` against `2d6`, by `nth` in a loop",
        "let a = 3d6; let b = 2d6; let x = 0; for i in 1..2 { if nth(a, i) > nth(b, i) { x += 1 } }; output x",
        2_000,
        |n| Tally::of(n, |dice| wins(&falling::<3>(from_fn(|_| dice.d::<6>())), &falling::<2>(from_fn(|_| dice.d::<6>())))),
    ),
    (
        "`[2d6, d8]` against `[d6, d8]`, by `nth`",
        "let a = [2d6, d8]; let b = [d6, d8]; output x = (nth(a, 1) > nth(b, 1)) + (nth(a, 2) > nth(b, 2))",
        2_000,
        |n| {
            Tally::of(n, |dice| {
                let a = falling([dice.d::<6>(), dice.d::<6>(), dice.d::<8>()]);
                wins(&a, &falling([dice.d::<6>(), dice.d::<8>()]))
            })
        },
    ),
    ("`100d6dl1`", "output x = sum(100d6dl1)", 500, |n| {
        Tally::of(n, |dice| {
            let (sum, low) = (0..100).map(|_| dice.d::<6>()).fold((0, 6), |(sum, low), f| (sum + f, f.min(low)));
            sum - low
        })
    }),
    (
        "two hands of 5 from 52 cards",
        "let deck = [1..13, 1..13, 1..13, 1..13]; let a = deal(5, deck); let b = deal(5, without(deck, a))
        output x = 0 + (sum(a) > sum(b))",
        1_000,
        |n| {
            let mut deck: [i32; 52] = from_fn(|card| card as i32 % 13 + 1);
            Tally::of(n, |dice| {
                (0..10).for_each(|card| deck.swap(card, card + dice.below(52 - card as u32)));
                i32::from(deck[..5].iter().sum::<i32>() > deck[5..10].iter().sum())
            })
        },
    ),
    (
        "`5d6`, twice rerolling what is under 5, for sets",
        "let hand = 5d6
        for i in 1..2 { let kept = [f for f in hand if f >= 5]; hand = [kept, (5 - count(kept))d6] }
        output x = max(sets(hand))",
        1_000,
        |n| {
            Tally::of(n, |dice| {
                let mut counts = [0; 7];
                for _ in 0..5 {
                    let face = (0..2).fold(dice.d::<6>(), |face, _| if face >= 5 { face } else { dice.d::<6>() });
                    counts[face as usize] += 1;
                }
                counts.into_iter().max().unwrap()
            })
        },
    ),
    (
        "pairing off `8d10` from the highest",
        "let x = 0; let held = 0
        for f in 8d10 { if held + f >= 10 { x += 1; held = 0 } else { held += f } }; output x",
        1_000,
        |n| {
            Tally::of(n, |dice| {
                let step = |(x, held), f| if held + f >= 10 { (x + 1, 0) } else { (x, held + f) };
                falling::<8>(from_fn(|_| dice.d::<10>())).into_iter().fold((0, 0), step).0
            })
        },
    ),
    (
        "successes less ones in a `for` over `40d6`",
        "let hits = 0; let ones = 0
        for f in 40d6 { if f >= 5 { hits += 1 } else if f == 1 { ones += 1 } }; output x = max(hits - ones, 0)",
        500,
        |n| {
            let score = |f| i32::from(f >= 5) - i32::from(f == 1);
            Tally::of(n, |dice| (0..40).map(|_| score(dice.d::<6>())).sum::<i32>().max(0))
        },
    ),
    ("`20d20kh10`", "output x = sum(20d20kh10)", 500, |n| {
        Tally::of(n, |dice| falling::<20>(from_fn(|_| dice.d::<20>()))[..10].iter().sum())
    }),
    ("a table read by `nth`", "output x = nth([50, 20, 20, 9, 9, 9, 5, 5, 2, 1, 0, 0], d12)", 5_000, |n| {
        Tally::of(n, |dice| [50, 20, 20, 9, 9, 9, 5, 5, 2, 1, 0, 0][dice.d::<12>() as usize - 1])
    }),
    (
        "`5d6`, keeping sixes until all are",
        "let hand = 5d6; let x = 1
        while min(hand) < 6 { let kept = [f for f in hand if f == 6]; hand = [kept, (5 - count(kept))d6]; x += 1 }
        output x",
        200,
        |n| Tally::of(n, |dice| rolls_until_none_is_left(5, dice)),
    ),
    (
        "`8d6`, dropping sixes until none is left",
        "let left = 8d6; let x = 0
        while count(left) > 0 { left = [f for f in (count(left))d6 if f < 6]; x += 1 }; output x",
        200,
        |n| Tally::of(n, |dice| rolls_until_none_is_left(8, dice)),
    ),
    (
        "drawing from a bag of 7 until they total 6",
        "let bag = [1, 1, 1, 1, 2, 2, 3]; let x = 0
        while x < 6 { let drawn = deal(1, bag); bag = without(bag, drawn); x += sum(drawn) }; output x",
        500,
        |n| drawing_until(6, [1, 1, 1, 1, 2, 2, 3], n),
    ),
    (
        "drawing from 52 cards until they total 17",
        "let deck = [1..13, 1..13, 1..13, 1..13]; let x = 0
        while x < 17 { let drawn = deal(1, deck); deck = without(deck, drawn); x += sum(drawn) }; output x",
        100,
        |n| drawing_until::<52>(17, from_fn(|card| card as i32 % 13 + 1), n),
    ),
    ("the best 3 of `[4d6!, d8]`", "output x = sum(highest([4d6!, d8], 3))", 100, |n| {
        Tally::of(n, |dice| {
            let (mut best, mut left) = ([dice.d::<8>(), 0, 0], 4);
            while left > 0 {
                let face = dice.d::<6>();
                (best, left) = (best_three(best, face), left - i32::from(face < 6));
            }
            best.iter().sum()
        })
    }),
];

pub fn compare() {
    print_heading(
        "Rules as a newcomer writes them",
        &["Rule", "Sortilege, ns", "Rust loop, ns", "Times as fast"],
    );
    let mut product = 1.0;
    for (name, rule, thousands, by_hand) in CLIFFS {
        let (trials, more) = (1_000 * thousands, 10_000 * thousands);
        let ours = || {
            let results = Scenario::from_rule(rule).run(&Options::default().trials(more).threads(1)).unwrap();
            results.cells().next().unwrap().estimate("mean(x)").unwrap().value().unwrap()
        };
        let best = best_of_each(&[&|| Some(Timed::of(ours).per(more)), &|| {
            Some(Timed::of(|| by_hand(trials).mean_of_power(1)).per(trials))
        }]);
        let [ours, theirs] = [0, 1].map(|index| best[index].expect("both always run"));
        let variance = by_hand(trials).mean_of_power(2) - theirs.figure.powi(2);
        assert!(
            (ours.figure - theirs.figure).abs() < 5.0 * (variance / trials as f64).sqrt(),
            "{name} disagrees"
        );
        let ratio = theirs.seconds / ours.seconds;
        product *= ratio;
        let nanoseconds = |timed: Timed| format!("{:.1}", timed.seconds * 1e9);
        print_row([name.into(), nanoseconds(ours), nanoseconds(theirs), format!("{ratio:.1}×")]);
    }
    print_row(["geometric mean", "", "", &format!("{:.1}×", product.powf(1.0 / CLIFFS.len() as f64))]);
}
