//! The text that "Change a function" puts in the editor.

use serde_json::{Value, json};

use crate::questions::LEAP;
use crate::server::Server;

fn texts(server: &Server, view: &Value) -> Vec<String> {
    let controls = server.ask("controls", json!({ "view": view })).answer();
    let functions = controls["functions"].as_array().unwrap().iter();
    functions.map(|function| format!("override {}", function["text"].as_str().unwrap())).collect()
}

#[test]
fn an_unedited_override_changes_nothing_for_any_function_of_any_bundled_rule() {
    let server = Server::with(&[]);
    let catalog = server.ask("catalog", json!({})).answer();
    let groups = catalog["groups"].as_array().unwrap().iter();
    let mut tried = Vec::new();
    for item in groups.flat_map(|group| group["items"].as_array().unwrap()) {
        let rule = item["source"].as_str().unwrap();
        // Best play in a whole duel takes too long to find for each function.
        let short = if rule == "snapshot-duel" { " wound_limit=1" } else { "" };
        let command = format!("odds house.rules{short} --engine simulate --trials 200 --format csv");
        // One seed rolls the same dice for both, so any change in the play shows in the counts.
        let odds = |text: &str| {
            server.folder.write("house.rules", format!("extends \"{rule}\"\n{text}\n"));
            server.folder.run(&command).ok().rows()
        };
        let original = odds("");
        assert!(!original.is_empty(), "{rule}");
        for text in texts(&server, &server.view(rule, json!({}))) {
            assert_eq!(odds(&text), original, "{rule}: {text}");
            // A body that calls `base` may hide its doubled change at the default settings.
            let (head, body) = text.split_once(')').unwrap();
            let arguments = head.split_once('(').unwrap().1;
            assert!(!body.contains("base(") || body == format!(" = base({arguments})"), "{rule}: {text}");
            tried.push(format!("{rule}: {head}"));
        }
    }
    for known in ["talisman: override fn verdict(", "distortion: override fn dice_rolled("] {
        assert!(tried.iter().any(|tried| tried.starts_with(known)), "{known}");
    }
}

#[test]
fn an_override_starts_from_the_rule_that_the_editor_extends() {
    let bigger = "extends \"leap.rules\"\noverride fn roll() = d8";
    let server = Server::with(&[("game/leap.rules", LEAP), ("game/bigger.rules", bigger)]);
    let view = server.view("leap.rules", json!({ "house": "extends \"bigger.rules\"\n" }));
    assert_eq!(texts(&server, &view), ["override fn roll() = d8"]);
}
