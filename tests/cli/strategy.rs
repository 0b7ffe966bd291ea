//! `strategy`, and the other commands on a rule with choices.

use itertools::Itertools;

use crate::support::Scratch;

const REROLLS: &str = include_str!("../../rules/examples/keep-or-reroll.rules");

fn folder() -> Scratch {
    Scratch::with(&[("die.rules", REROLLS)])
}

#[test]
fn neighbours_share_a_row_and_the_loss_is_that_of_the_next_best() {
    let rows = folder().run("strategy die.rules --format csv").ok().rows();
    // A last roll is worth 3.5, and one with another to follow 4.25.
    let expected = [
        ("1 1..3 reroll", [0.5, 2.5]),
        ("1 4..6 keep", [0.5, 2.5]),
        ("2 1..4 reroll", [0.25, 3.25]),
        ("2 5..6 keep", [0.75, 1.75]),
    ];
    assert_eq!(rows.len(), expected.len());
    for (row, (advice, losses)) in rows.iter().zip(expected) {
        assert_eq!(["left", "face", "best"].map(|name| &row[name]).iter().join(" "), advice);
        for (name, loss) in ["loss_low", "loss_high"].into_iter().zip(losses) {
            assert!((row[name].parse::<f64>().unwrap() - loss).abs() < 1e-12, "{row:?}");
        }
    }
}

#[test]
fn only_what_the_best_option_depends_on_is_shown() {
    let rule = "let side = list({hp: d2, luck: d3}, {hp: d4, luck: 1})
        let x = side[1].hp * side[1].luck * side[2].hp * if oppose(true, false) { 2 * side[2].hp - 5 } else { 0 }
        maximize x; output x";
    let rows = Scratch::with(&[("a.rules", rule)]).run("strategy a.rules --format csv").ok().rows();
    let told =
        rows.iter().map(|row| ["side[2].hp", "side", "best"].map(|name| row[name].as_str())).collect_vec();
    assert_eq!(told, [["1..2", "opponent", "true"], ["3..4", "opponent", "false"]]);
    assert!(!rows[0].contains_key("side[1].hp") && !rows[0].contains_key("side[1].luck"));
}

#[test]
fn a_strategy_needs_a_choice_and_one_cell() {
    folder().run("strategy 2d6").refused(&["this rule has no choices"]);
    folder().run("strategy die.rules rerolls=1..2").refused(&["`rerolls` has several values"]);
    folder().run("strategy die.rules rerolls=0").ok().prints(&["No choice with two options arises"]);
}

#[test]
fn every_question_can_be_asked_of_a_rule_with_choices() {
    let folder = folder();
    folder.run("odds die.rules rerolls=0..2 --measure face").ok().prints(&[
        "assume best play",
        "3.50",
        "4.25",
        "4.67",
    ]);
    folder.run("compare die.rules --to rerolls=1 --measure face").ok().prints(&["−0.42"]);
    folder.run("worth die.rules --measure face").ok().prints(&["+0.28"]);
    folder.run("verify die.rules --trials 20000").ok().prints(&["agrees"]);
    folder.run("roll die.rules").ok().prints(&["choose(\"keep\", \"reroll\") takes"]);
    folder.run("tune die.rules --vary rerolls=0..9 --goal 'face >= 5'").ok().prints(&["5.13"]);
    folder.run("strategy die.rules --out out").ok();
    assert_eq!(folder.rows("out/die-strategy/strategy.csv").len(), 4);
}
