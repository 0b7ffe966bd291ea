//! Exact odds worked out from the games' rules by plain counting, with none of the product's code.

use itertools::iproduct;

/// The chance of binding with this net bonus: snake eyes always fail, and so does a tie.
pub fn binding(bonus: i32) -> f64 {
    let rolls = iproduct!(1..=10, 1..=10, 1..=10, 1..=10);
    let wins = rolls.filter(|(a, b, c, d)| a + b > 2 && a + b + bonus > c + d);
    wins.count() as f64 / 10_000.0
}

/// The chance that one open-ended d6 less another is at least this.
pub fn open_roll(at_least: i32) -> f64 {
    let totals = || iproduct!(0..20, 1..=5).map(|(sixes, last)| (6 * sixes + last, 6_f64.powi(-sixes - 1)));
    let pairs = totals().flat_map(|plus| totals().map(move |minus| (plus, minus)));
    pairs.filter(|(plus, minus)| plus.0 - minus.0 >= at_least).map(|(plus, minus)| plus.1 * minus.1).sum()
}

/// The chance of at least `wanted` successes on d10s that score from 7, and twice from `double_from`.
pub fn successes(dice: usize, double_from: usize, wanted: usize) -> f64 {
    let mut chances = vec![1.0];
    for _ in 0..dice {
        let mut next = vec![0.0; chances.len() + 2];
        for ((so_far, chance), face) in iproduct!(chances.iter().enumerate(), 1..=10) {
            next[so_far + usize::from(face >= 7) + usize::from(face >= double_from)] += chance / 10.0;
        }
        chances = next;
    }
    chances.iter().skip(wanted).sum()
}

#[test]
fn it_gives_known_figures() {
    assert_eq!(binding(-2), 0.3372);
    // Jack Gulick's table of the open roll.
    assert!((open_roll(0) - 0.571429).abs() < 1e-6 && (open_roll(5) - 0.114286).abs() < 1e-6);
    assert!((successes(2, 10, 4) - 0.01).abs() < 1e-12);
}
