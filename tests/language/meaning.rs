//! What each construct means, against values and odds worked out by hand.

use crate::support::{Folder, assert_figure, estimate, exact, run};

fn assert_values(cases: &[(&str, i32)]) {
    for &(expression, expected) in cases {
        assert_figure(expression, "mean(value)", expected.into());
    }
}

fn assert_means(cases: &[(&str, f64)]) {
    for &(rule, expected) in cases {
        assert_figure(rule, "mean(value)", expected);
    }
}

fn labels(rule: &str, output: &str) -> Vec<String> {
    let results = run(rule, "", &[], &exact()).unwrap();
    let distribution = results.cells().next().unwrap().distribution(output).unwrap();
    distribution.into_iter().map(|(label, _)| label).collect()
}

#[test]
fn arithmetic() {
    assert_values(&[
        ("2 + 3 * 4 - 1_000", -986),
        ("10 - 3 - 2", 5),
        ("-7 / 2", -4),
        ("7 / -2", -4),
        ("-7 % 3", 2),
        ("7 % -3", -2),
        ("div_up(7, 2)", 4),
        ("div_up(-7, 2)", -3),
        ("abs(-3) + min(4, 2, 9) + max(1, 5)", 10),
        ("clamp(9, 1, 5)", 5),
        ("-2147483648 + 2147483647", -1),
        ("true + true + (1 > 2)", 2),
        ("not 1 > 2 and 1 == 1 or false", 1),
        ("false and 1 / 0 == 1", 0),
        ("true or 1 / 0 == 1", 1),
        ("if false { 1 / 0 } else if true { 2 } else { max([]) }", 2),
        ("3 in 1 + 1..2 * 2", 1),
        ("match 5 { 1 => 10, 2..4 => 20, [5, 7] => 30, 5 => 40 }", 30),
        ("match 1 > 2 {\n true => 1\n false => 2\n}", 2),
    ]);
}

#[test]
fn pools() {
    assert_values(&[
        ("[1, 2, 2]", 5),
        ("[]", 0),
        ("count([[1, 2], 3..5, 9])", 6),
        ("count(5..4)", 0),
        ("count([sum([1, 2]), sum([3])])", 2),
        ("max([[], 0])", 0),
        ("nth([3, 9, 5], 2)", 5),
        ("highest([3, 9, 5], 2)", 14),
        ("lowest([3, 9, 5], 2)", 8),
        ("highest([3, 9, 5], 7) + lowest([3, 9], -1)", 17),
        ("[f * f for f in 1..4 if f != 2]", 26),
        ("count([[f, f] for f in 1..3])", 3),
        ("count(f >= 2 for f in 1..5 if f < 5)", 3),
        ("min(f % 3 for f in [4, 5]) + max(-f for f in [4, 5])", -3),
        ("[10 * size for size in sets([4, 4, 4, 2, 2, 7]) if size > 1]", 50),
        ("without([6, 6, 5, 1], [6, 1, 1, 3])", 11),
        ("without([6, 6], 6)", 6),
        ("deal(9, [1, 2, 3]) + deal(-1, [4])", 6),
        ("2 in [1, 3]", 0),
    ]);
}

#[test]
fn dice() {
    assert_means(&[
        ("D6", 3.5),
        ("d%", 50.5),
        ("4dF == 4", 1.0 / 81.0),
        ("(1 + 1)d(2 * 2)", 5.0),
        ("(-3)d6", 0.0),
        ("3d[0, 0, 1, 2]", 2.25),
        ("d6-d6", 0.0),
        ("4d6kh3", 15869.0 / 1296.0),
        ("4d6dl", 15869.0 / 1296.0),
        ("2d20kl1", 7.175),
        ("2d20dh(2 - 1)", 7.175),
        ("2d6kh9", 7.0),
        ("d6!=3", 5.0 / 6.0),
        ("count(5d6!)", 6.0),
        ("count(5d6!!)", 5.0),
        ("d6!!", 4.2),
        ("max(d6!)", 3.5),
        ("d6!! == 6", 0.0),
        ("count(explode(4d10, 9..10))", 5.0),
        ("compound(d4, [1])", 2.5 * 4.0 / 3.0),
        ("reroll(10d10, 1)", 60.0),
        ("reroll_once(d6, 1) == 1", 1.0 / 36.0),
        ("reroll(d6, 1)!", 4.0 * 5.0 / 4.0),
        ("1 in explode(reroll(2d3, 1), 3)", 0.0),
        ("max(2d6, 2d6) == 2", 1.0 / 1296.0),
        ("deal(2, [1, 1, 2, 2]) == 2", 1.0 / 6.0),
    ]);
}

#[test]
fn what_is_rolled_once_and_what_afresh() {
    assert_means(&[
        ("let a = d6; output value = a == a", 1.0),
        ("fn f() = d6; output value = f() == f()", 1.0 / 6.0),
        ("fn same(a) = a == a; output value = same(d6)", 1.0),
        ("match d2 { 1 => 10, 2 => 20 }", 15.0),
        ("let value = 0; for i in 1..d4 { value += 1 }; output value", 2.5),
        ("let value = 0; while d2 == 1 { value += 1 }; output value", 1.0),
        ("max(sets([d2 for i in 1..2]))", 1.5),
    ]);
}

#[test]
fn statements() {
    assert_values(&[
        ("let value = 0; for f in [1, 3, 2] { value = value * 10 + f }; output value", 321),
        ("fn few() = 1..3; let value = 0; for f in few() { value = value * 10 + f }; output value", 321),
        ("let value = 0; for f in 1..3 { value = value * 10 + f }; output value", 123),
        (
            "let value = 0; for i in 1..3 { for j in 1..3 { if j > i { break }; value += 1 } }; output value",
            6,
        ),
        ("let value = 3d1; value += 2d1; value -= 1; output value", 4),
        ("let value = false; if not value > 0 { value = 5 }; output value", 5),
        ("let p = []; for i in 1..3 { p = [p, i] }; output value = max(p)", 3),
        (
            "output value = first(7)\nfn first(n) { for i in 2..n { if n % i == 0 { return i } }; return 0 }",
            7,
        ),
        ("fn f() { while true { return 4 } }; output value = f()", 4),
        ("fn twice(x) { x += x; return x }; output value = twice([1, 2]) + twice(true)", 8),
        ("fn max(a, b) = a + b; output value = max(2, 3)", 5),
        ("fn f() = 1; let f = 2; output value = f + f()", 3),
        ("let d = 2; let d10s = 3; let título = 4; output value = d * d10s + título", 10),
        (
            "let value = 1 +\n 2 # three\nlet more = [1,\n2\n]\nif false { }\nelse { value += more }\noutput value",
            6,
        ),
        (
            "let a = \"x\"; let b = \"x\"; let value = 0; for i in 1..3 { if a == \"y\" { value += 1 }; a = b; b = \"y\" }; output value",
            1,
        ),
        ("fn f(m) = match m { \"a\" => 1, \"b\" => 2 }; output value = f(\"a\") + f(\"b\")", 3),
    ]);
}

#[test]
fn house_rules_reach_inside_what_they_extend() {
    let folder = Folder::new();
    folder.write("lib/core.rules", "param edge = 1 in 0..5\nfn bonus(level) = max(level, edge)\nlet total = 10 + bonus(0)\noutput value = total");
    folder.write("lib/double.rules", "extends \"core.rules\"\noverride fn bonus(level) = base(level) * 2");
    folder.write(
        "lib/extra.rules",
        "extends \"../lib/core.rules\"\noverride fn bonus(level) = 7\noverride param edge = 3",
    );
    for (house_rule, expected) in [
        ("extends \"lib/double.rules\"", 12.0),
        ("extends \"lib/double.rules\"\noverride fn bonus(level) = base(level) + 1", 13.0),
        ("extends \"lib/double.rules\"\noverride param edge = 4", 18.0),
        ("extends \"lib/core.rules\"\nextends \"lib/double.rules\"\nextends \"lib/core.rules\"", 12.0),
        ("extends \"lib/double.rules\"\nextends \"lib/extra.rules\"\noverride fn bonus(level) = edge", 13.0),
        ("extends \"lib/core.rules\"\noverride output value = total * 2", 22.0),
        ("extends \"lib/core.rules\"\nparam level = 9\noutput other = level", 11.0),
        ("extends \"lib/core.rules\"\nfn max(a, b) = 99\noutput other = max(1, 2)", 11.0),
    ] {
        assert_figure(&folder.write("house.rules", house_rule), "mean(value)", expected);
    }
}

#[test]
fn house_rules_on_the_bundled_rules() {
    let ritual = |lines: &str| format!("extends \"ritual\"\n{lines}");
    assert_figure(
        &ritual("override fn is_catastrophe(roll) = roll <= 3"),
        "chance(result == \"catastrophe\")",
        0.03,
    );
    assert_figure(
        &ritual("override fn is_catastrophe(roll) = false"),
        "chance(result == \"catastrophe\")",
        0.0,
    );
    assert_figure(&ritual("override fn sorcerer_roll() = d20 + 1"), "mean(margin)", -1.5);
    assert_figure(&ritual("override param training = \"none\" in [\"none\"]"), "mean(margin)", -3.0);
    assert_figure(
        "extends \"working\"\noverride fn goal_for(circle, ambition) = base(circle, ambition) * 100",
        "success",
        0.0,
    );
    assert_figure(
        "extends \"talisman\"\nextends \"rules/house/capped.rules\"\noverride param components = 10",
        "mean(margin)",
        0.0,
    );
    assert_figure("rules/house/wild-fortune.rules", "mean(outcome)", 2.0 + 4.2);
    // One die gathers a mote four times in ten, whether or not its 1 cancels anything.
    assert_figure(
        "extends \"rules/house/ones-cancel.rules\"\noverride param pool = 1\noverride param cost = 1",
        "chance(turns == 1)",
        0.4,
    );
    // Of two dice, a 1 beside a 7, 8 or 9 now gathers nothing.
    assert_figure(
        "extends \"rules/house/ones-cancel.rules\"\noverride param pool = 2\noverride param cost = 1",
        "chance(turns == 1)",
        0.64 - 0.06,
    );
    // A lone 1 is still a botch when it takes the total below none.
    assert_figure(
        "extends \"occult\"\noverride param pool = 1\noverride fn total_successes(dice) = base(dice) - count(face == 1 for face in dice)",
        "chance(result == \"botch\")",
        0.1,
    );
}

#[test]
fn labels_keep_their_order() {
    let coin = "let side = if d2 == 1 { \"tails\" } else { \"heads\" }\n";
    assert_eq!(labels(&format!("{coin}output side"), "side"), ["tails", "heads"]);
    assert_eq!(labels(&format!("{coin}output side in [\"heads\", \"tails\"]"), "side"), ["heads", "tails"]);
    let triumph =
        "extends \"ritual\"\noverride output result = if margin > 9 { \"triumph\" } else { result }";
    assert_eq!(labels(triumph, "result"), ["catastrophe", "unbound", "bound", "triumph"]);
}

#[test]
fn measures_of_outputs_that_are_not_always_recorded() {
    let rule = "param bar = 5; let roll = d6; output roll; output hit = roll >= 4; if roll >= 4 { output high = roll; output six = roll == 6 }";
    for (measure, figure, share) in [
        ("high", 5.0, 0.5),
        ("six", 1.0 / 6.0, 1.0),
        ("chance(high >= bar)", 2.0 / 6.0, 1.0),
        ("chance(high != 6)", 2.0 / 6.0, 1.0),
        ("chance(not high == 6)", 5.0 / 6.0, 1.0),
        ("chance(high in [4, 6] or roll == 1)", 0.5, 1.0),
        ("chance(12 / high == 2)", 2.0 / 6.0, 1.0),
        ("chance(six given hit)", 1.0 / 3.0, 0.5),
        ("mean(roll given not hit)", 2.0, 0.5),
        ("mean(roll given high < 6)", 4.5, 2.0 / 6.0),
        ("mean(roll + high)", 10.0, 0.5),
        ("mean(high == 6)", 1.0 / 3.0, 0.5),
        ("mean(if hit { high } else { 0 })", 2.5, 1.0),
        ("mean(match roll { 1 => 0, else => high })", 15.0 / 4.0, 4.0 / 6.0),
        ("median(high)", 5.0, 0.5),
        ("percentile(roll, 90)", 6.0, 1.0),
        ("percentile(roll given hit, 10)", 4.0, 0.5),
        ("sd(roll)", (35.0_f64 / 12.0).sqrt(), 1.0),
    ] {
        let found = estimate(&run(rule, "", &[measure], &exact()).unwrap(), measure);
        assert!(
            (found.value().unwrap() - figure).abs() < 1e-9 && (found.share() - share).abs() < 1e-9,
            "{measure}: {found:?}"
        );
    }
}
