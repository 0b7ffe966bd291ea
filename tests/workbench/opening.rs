//! What the page shows first, and the words of its advice.

use serde_json::{Value, json};

use crate::server::Server;

#[test]
fn every_bundled_rule_and_example_opens_on_something_that_varies() {
    let server = Server::with(&[]);
    let catalog = server.ask("catalog", json!({})).answer();
    let groups = catalog["groups"].as_array().unwrap().iter().map(|group| &group["items"]);
    for item in groups.chain([&catalog["examples"]]).flat_map(|items| items.as_array().unwrap()) {
        let mut view =
            server.view(item["source"].as_str().unwrap(), json!({ "engine": "simulate", "trials": "500" }));
        view["text"] = view["more"]["text"].clone();
        let suggested = server.ask("suggest", json!({ "view": view })).answer();
        (view["measure"], view["output"]) = (suggested["measure"].clone(), suggested["output"].clone());
        let results = server.ask("results", json!({ "view": view })).answer();
        assert!(results["figures"][0]["spots"].as_array().unwrap().len() > 1, "{item}");
        let figure = results["headline"][0]["figure"].as_str().unwrap();
        assert!(!["0%", "100%"].contains(&figure), "{item}: {figure}");
        assert_eq!(results["problems"], json!([]), "{item}");
    }
}

#[test]
fn advice_speaks_of_the_page() {
    let server = Server::with(&[
        ("game/twice.csv", "name,presence\nAda,1\nAda,2\n"),
        ("game/words.csv", "name,presence\nAda,high\nBo,low\n"),
        ("game/slip.csv", "name,presense\nAda,1\n"),
        ("game/unread.csv", "name,presence,price\nAda,1,2\nBo,,3\nTotal,3,5\n"),
    ]);
    let sheets =
        ["twice", "words", "slip", "unread"].map(|it| json!({ "sheet": { "file": format!("{it}.csv") } }));
    let others = [
        json!({ "sheet": { "file": "unread.csv" }, "measure": "mean(margin) / cost" }),
        json!({ "measure": "mean(margin) / presense" }),
        json!({ "trials": "1e30" }),
        json!({ "sweep": { "presence": [""] } }),
        json!({ "set": { "aspect": "1..3" } }),
        json!({ "style": { "colors": ["red"] } }),
        json!({ "kind": "saved", "sweep": { "presence": ["1,2"], "aspect": ["1,2"], "components": ["1,9"], "training": ["0,1"] } }),
    ];
    for changes in sheets.into_iter().chain(others) {
        let mut view = server.ritual(json!({ "sweep": {}, "kind": "distribution", "output": "success" }));
        view.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let reply: Value =
            serde_json::from_str(&server.ask("results", json!({ "view": view })).body).unwrap();
        let said = reply["problems"].to_string();
        assert_ne!(said, "[]", "{changes}");
        let foreign = ["`--", "`[", "sortilege ", "command line", "game/"];
        assert!(foreign.iter().all(|foreign| !said.contains(foreign)), "{said}");
    }
}
