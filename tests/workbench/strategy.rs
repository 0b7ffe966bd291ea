//! Rules in which a player chooses.

use serde_json::{Value, json};

use crate::server::Server;

/// A d6 is worth rolling again if it shows less than its mean, 3.5, less the price.
const REROLL: &str = "param price = 0 in 0..3
fn tries_again(face) = choose(\"keep\", \"reroll\") == \"reroll\"
let face = d6
if tries_again(face) { face = d6 - price }
maximize face
output low = d6 == 1
output face
";

fn reroll(changes: Value) -> (Server, Value) {
    let server = Server::with(&[("game/reroll.rules", REROLL)]);
    let line = json!({ "kind": "line", "measure": "mean(face)", "sweep": { "price": ["0..2"] } });
    let mut view = server.view("reroll.rules", line);
    view.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    (server, view)
}

#[test]
fn the_strategy_is_of_the_cell_that_is_picked_or_else_of_the_middle() {
    let (server, view) = reroll(json!({}));
    for (picked, price, rerolled) in [("0", "0", "1..3"), ("2", "2", "1"), ("gone", "1", "1..2")] {
        let answer = server.ask("strategy", json!({ "view": view, "at": { "price": picked } })).answer();
        assert_eq!(answer["menus"], json!([{ "axis": "price", "values": ["0", "1", "2"], "value": price }]));
        assert_eq!(answer["listings"][0]["rows"][0].as_array().unwrap()[..2], [rerolled, "reroll"]);
    }
}

#[test]
fn a_house_rule_has_the_strategy_only_if_it_has_choices() {
    for (house, variant) in
        [("override minimize face", "house"), ("override fn tries_again(face) = true", "base")]
    {
        let (server, view) = reroll(json!({ "house": house }));
        let answer = server.ask("strategy", json!({ "view": view })).answer();
        assert_eq!(answer["menus"][0]["value"], variant);
        assert_eq!(answer["lead"].as_str().unwrap().contains("lowest"), variant == "house");
    }
}

#[test]
fn it_opens_on_its_aim_and_every_answer_says_that_it_assumes_best_play() {
    let (server, view) = reroll(json!({}));
    let suggested = server.ask("suggest", json!({ "view": view })).answer();
    assert_eq!(suggested, json!({ "measure": "mean(face)", "output": "face" }));
    let goal = json!({ "view": view, "goal": ">= 4", "vary": "price", "values": ["0..3"] });
    let worth = json!({ "view": view, "worth": {} });
    for (question, body) in [("results", json!({ "view": view })), ("results", worth), ("goal", goal)] {
        assert!(server.ask(question, body).answer().to_string().contains("assume best play"), "{question}");
    }
    let plain = json!({ "view": server.ritual(json!({})) });
    assert!(!server.ask("results", plain.clone()).body.contains("best play"));
    assert_eq!(server.ask("strategy", plain).answer()["listings"], json!([]));
}
