//! Best play, against answers worked out on paper or by a separate program.

use crate::support::{Folder, assert_figure, estimate, exact, refusal, run, simulated};

const THREES: &str = "let left = 5
let total = 0
while left > 0 {
    let rolled = (left)d[1, 2, 0, 4, 5, 6]
    let first = choose(rolled)
    let more = choose_some(without(rolled, first))
    total += first + sum(more)
    left -= 1 + count(more)
}
minimize total
output total";

fn assert_means(cases: &[(&str, f64)]) {
    cases.iter().for_each(|&(rule, expected)| assert_figure(rule, "mean(x)", expected));
}

#[test]
fn known_games_are_solved_and_then_played_with_real_dice() {
    // With the spread of each measure, or more. The examples at their defaults are in `questions.csv`.
    let games = [
        (THREES, "", "mean(total)", 6.2539785259, 4.0),
        ("rules/examples/pig.rules", "goal=30", "chance(success)", 0.5679147445, 0.5),
        ("rules/examples/pig.rules", "goal=100", "chance(success)", 0.5305927253, 0.5),
    ];
    for (rule, settings, measure, expected, spread) in games {
        let figure =
            |options| estimate(&run(rule, settings, &[], &options).unwrap(), measure).value().unwrap();
        let (solved, played) = std::thread::scope(|scope| {
            let played = scope.spawn(|| figure(simulated(90_000)));
            (figure(exact()), played.join().unwrap())
        });
        assert!((solved - expected).abs() < 1e-9, "{rule} {settings} is {solved}");
        assert!(
            (played - expected).abs() < 5.0 * spread / 300.0,
            "{rule} {settings} is simulated as {played}"
        );
    }
}

#[test]
fn a_chooser_sees_earlier_rolls_and_no_later_one() {
    assert_means(&[
        ("let die = d6; let guess = choose(1..6); maximize guess == die; output x = 0 + (guess == die)", 1.0),
        (
            "let guess = choose(1..6); let die = d6; maximize guess == die; output x = 0 + (guess == die)",
            1.0 / 6.0,
        ),
        ("let x = 0 + (d6 == choose(1..6)); maximize x; output x", 1.0),
        ("let x = 0 + (choose(1..6) == d6); maximize x; output x", 1.0 / 6.0),
        // A query of a roll may be merged into that roll, but a roll may not move.
        ("let n = choose(1..6); let x = count(f == n for f in 3d6); maximize x; output x", 0.5),
        (
            "let p = 3d6; let n = choose(1..6); let x = count(f == n for f in p); maximize x; output x",
            53.0 / 36.0,
        ),
        (
            "fn hit(n) = n == d4; let x = 0; for i in 1..2 { x += hit(choose(1..4)) }; maximize x; output x",
            0.5,
        ),
        ("let guess = oppose(1..6); let x = 0 + (guess != d6); maximize x; output x", 5.0 / 6.0),
    ]);
}

#[test]
fn of_equal_options_the_first_is_taken() {
    assert_means(&[
        ("let x = choose(3, 1, 2); maximize d6; output x", 3.0),
        ("let x = oppose([3, 1, 2]); maximize d6; output x", 1.0),
        ("let x = count(choose_some(3d6)); maximize d6; output x", 0.0),
        (
            "let p = choose_some([1, 2, 5, 6]); maximize sum(p) >= 7; output x = 10 * max([p, 0]) + min([p, 9])",
            61.0,
        ),
        // In floating point, these two means differ in their last digit.
        ("let x = choose(1, 2); maximize if x == 1 { d5 + d3 } else { d9 }; output x", 1.0),
    ]);
}

#[test]
fn best_play_always_ends() {
    assert_means(&[
        ("let x = 0; while choose(true, false) { x += 1 }; maximize d6; output x", 0.0),
        ("let x = sum(d6); while choose(true, false) { x = d6 }; maximize x; output x", 6.0),
        ("let x = sum(d6); while choose(true, false) { x = d6 }; minimize x; output x", 1.0),
        ("let x = sum(d6); while oppose(true, false) { x = d6 }; maximize x; output x", 1.0),
        ("let x = sum(d6); while choose(true, false) { x = d6 }; maximize x >= 5; output x", 5.5),
        ("let x = choose(2, 1); while x == 2 { }; maximize x; output x", 1.0),
    ]);
}

#[test]
fn loops_that_return_to_a_situation_are_solved() {
    assert_means(&[
        // Each reroll costs 1, so a 3 is as good as another go, which is worth 4 - 1.
        ("let x = 0; let f = sum(d6); while choose(false, true) { x -= 1; f = d6 }; x += f; maximize x; output x", 4.0),
        // A 6 comes in 6 rolls of a d6, and in 36/5 of 2d6.
        ("let x = 1; while (if choose(true, false) { sum(2d6) } else { d6 }) != 6 { x += 1 }; minimize x; output x", 6.0),
        ("let x = 1; while (if choose(true, false) { sum(2d6) } else { d6 }) != 6 { x += 1 }; maximize x; output x", 7.2),
        // At bad odds it is best to bet all: 3 must become 6, and then 8, at once or by way of 4.
        (
            "let c = 3; while c in 1..7 { let b = choose(1..min(c, 8 - c)); c += if d5 <= 2 { b } else { -b } }
            maximize c == 8; output x = 0 + (c == 8)",
            0.256,
        ),
    ]);
}

#[test]
fn a_game_with_no_last_situation_is_solved_if_the_rest_cannot_matter() {
    // One roll of d6! is worth 4.2, so only a first roll of 1 to 4 is rolled again.
    assert_means(&[(
        "let x = sum(d6!); if choose(false, true) { x = d6! }; maximize x; output x",
        4.2 + 6.8 / 6.0,
    )]);
    let pig = include_str!("../../rules/examples/pig.rules").replace(" or has_won", "");
    assert_figure(&pig, "chance(success)", 0.6155585498);
}

#[test]
fn a_rule_too_large_to_solve_is_refused_with_a_remedy() {
    let told = refusal("let x = sum(choose_some(1..40)); maximize x; output x");
    assert!(told.contains("too many situations") && told.contains("as an `if`"), "{told}");
}

#[test]
fn options_may_be_of_any_kind() {
    assert_means(&[
        ("let x = roll(choose(dice(d12), dice(2d6))); maximize x; output x", 7.0),
        ("let x = roll(choose(dice(2d6), dice(d12))); maximize x >= 11; output x", 6.5),
        (
            "let w = choose({hit: 3, hurt: 4}, {hit: 5, hurt: 2}); let x = (d6 <= w.hit) * w.hurt; maximize x; output x",
            2.0,
        ),
        ("let x = 0 + (choose(2d[\"a\", \"b\"]) == \"b\"); maximize x; output x", 0.75),
        ("let hp = list(1, 5); hp[choose(1..2)] -= 2; let x = hp[1] * hp[2]; minimize x; output x", -5.0),
        (
            "let x = 0; for f in [\"a\", \"b\"] { if choose(true, false) { x += if f == \"a\" { -1 } else { 2 } } }; maximize x; output x",
            2.0,
        ),
    ]);
}

#[test]
fn a_house_rule_may_change_the_aim_or_give_a_rule_of_thumb() {
    let folder = Folder::new();
    let rule =
        "fn again(f) = choose(false, true)\nlet x = sum(d6)\nif again(x) { x = d6 }\nmaximize x\noutput x";
    folder.write("base.rules", rule);
    for (change, expected) in
        [("", 4.25), ("override minimize x", 2.75), ("override fn again(f) = f == 1", 47.0 / 12.0)]
    {
        let house = folder.write("house.rules", format!("extends \"base.rules\"\n{change}"));
        assert_figure(&house, "mean(x)", expected);
        assert_eq!(run(&house, "", &[], &exact()).unwrap().warnings(), [""; 0]);
    }
}

#[test]
fn the_words_of_choosing_are_still_names() {
    assert_means(&[
        (
            "let maximize = 1; maximize += 2; let minimize = list(1); minimize[1] = 4; output x = maximize + minimize[1]",
            7.0,
        ),
        (
            "fn choose(a, b) = a; fn oppose_some(a) = 2; let oppose = 1; output x = choose(1, 9) + oppose_some(0) + oppose",
            4.0,
        ),
    ]);
}
