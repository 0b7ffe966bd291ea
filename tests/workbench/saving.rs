//! Saving a view as a scenario.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::questions::LEAP;
use crate::server::Server;
use crate::support::{Ran, number};

const HOUSE: &str = "param cap = 1\noverride fn preparation(productive) = min(base(productive), cap)\n";

#[test]
fn run_gives_the_figures_that_the_page_showed_and_the_scenario_opens_as_it_was() {
    let server = Server::with(&[]);
    let set = json!({ "components": "9", "cap": "2", "training": "specialty" });
    let view = server.ritual(
        json!({ "name": "capped", "house": HOUSE, "set": set, "engine": "simulate", "trials": "5000" }),
    );
    let saved = server.ask("save", json!({ "view": view })).answer();
    assert_eq!(saved, json!({ "written": ["capped.rules", "capped.toml"] }));
    assert_eq!(server.folder.read("game/capped.rules"), format!("extends \"ritual\"\n{HOUSE}"));

    server.folder.run("run game/capped.toml").ok();
    let reopened = server.view("capped.toml", json!({}));
    assert_eq!(json!([reopened["house"], reopened["set"]]), json!([HOUSE, set]));
    for (group, chart) in ["odds", "difference"].into_iter().enumerate() {
        for view in [&view, &reopened] {
            let file =
                server.ask("download", json!({ "view": view, "format": "csv", "group": group })).answer();
            let shown =
                String::from_utf8(BASE64_STANDARD.decode(file["base64"].as_str().unwrap()).unwrap()).unwrap();
            assert_eq!(shown, server.folder.read(&format!("reports/capped/tables/{chart}.csv")));
        }
    }
}

#[test]
fn dice_are_saved_as_dice_and_open_as_they_were() {
    let rule = "param weapon = 1d8\nparam extra = dice(0)\noutput dealt = roll(weapon) + roll(extra)";
    let server = Server::with(&[("game/hit.rules", rule)]);
    let (set, sweep) = (json!({ "extra": "d[0,2]" }), json!({ "weapon": ["2d6,d[1,2],1d4+1"] }));
    let view = server.view(
        "hit.rules",
        json!({ "name": "arms", "kind": "line", "measure": "dealt", "set": set, "sweep": sweep }),
    );
    server.ask("save", json!({ "view": view })).answer();
    let reopened = server.view("arms.toml", json!({}));
    assert_eq!(json!([reopened["set"], reopened["sweep"]]), json!([set, sweep]));
    let rows = server.folder.run("odds game/arms.toml --measure dealt --format csv").ok().rows();
    let means = rows.iter().map(|row| format!("{} {:.3}", row["weapon"], number(row, "estimate")));
    assert_eq!(means.collect::<Vec<_>>(), ["2d6 8.000", "d[1,2] 2.500", "1d4+1 4.500"]);
}

#[test]
fn it_asks_before_overwriting() {
    let server = Server::with(&[("game/mine.rules", "# the old one")]);
    let view = server.ritual(json!({ "name": "mine", "house": HOUSE }));
    assert_eq!(server.ask("save", json!({ "view": view })).answer(), json!({ "exists": ["mine.rules"] }));
    assert_eq!(server.folder.files(), ["game/mine.rules"]);
    assert_eq!(server.folder.read("game/mine.rules"), "# the old one");
    server.ask("save", json!({ "view": view, "overwrite": true })).answer();
    assert_eq!(server.folder.files(), ["game/mine.rules", "game/mine.toml"]);
    assert!(server.folder.read("game/mine.rules").ends_with(HOUSE));
}

#[test]
fn it_writes_nothing_but_a_sound_rule_and_scenario_inside_the_folder() {
    let files = [("game/Cargo.toml", "[package]"), ("game/leap.rules", LEAP)];
    let server = Server::with(&files);
    let save = |view| server.ask("save", json!({ "view": view, "overwrite": true }));
    let outside = server.folder.path("outside").display().to_string();
    for name in ["../outside", "a/b", "a\\b", &outside, ".hidden", ""] {
        save(server.ritual(json!({ "name": name }))).refused("cannot name a file");
    }
    save(server.ritual(json!({ "name": "Cargo" }))).refused("no rule or scenario file");
    save(server.ritual(json!({ "house": "override fn nothing() = 1" }))).refused("nothing");
    save(server.ritual(json!({ "set": { "aspect": "-1" } }))).refused("cannot be");
    assert_eq!(server.folder.files(), files.map(|(name, _)| name));
    assert!(files.iter().all(|(name, text)| server.folder.read(name) == *text));
}

#[test]
fn a_workbook_is_read_and_watched_and_its_sheet_table_is_saved() {
    let sheet =
        "[sheet]\nname = 'Cast' # the second tab\nwhere = 'bonus < 9'\ncolumns = { bonus = 'Agility' }\n";
    let scenario = format!("rule = 'leap.rules'\ncases = 'cast.xlsx'\n{sheet}");
    let server = Server::with(&[("game/leap.rules", LEAP), ("game/gaps.toml", &scenario)]);
    let write = |agility: i32| {
        let mut book = rust_xlsxwriter::Workbook::new();
        book.add_worksheet();
        let tab = book.add_worksheet().set_name("Cast").unwrap();
        tab.write_column(0, 0, ["Name", "Ada"])
            .unwrap()
            .write(0, 1, "Agility")
            .unwrap()
            .write(1, 1, agility)
            .unwrap();
        book.save(server.folder.path("game/cast.xlsx")).unwrap();
        server.ask("controls", json!({ "view": { "source": "gaps.toml", "name": "gaps" } })).answer()["files"]
            .clone()
    };
    assert_ne!(write(1), write(2));
    let view = server.view("gaps.toml", json!({ "name": "copy", "set": { "goal": "6" } }));
    server.ask("save", json!({ "view": view })).answer();
    assert!(server.folder.read("game/copy.toml").contains(sheet));
}

#[test]
fn a_scenario_is_saved_beside_itself_with_all_that_the_page_does_not_show() {
    let scenario = "title = 'Gaps'\nrule = '../leap.rules'\nseed = 4\nprecision = '2%'\ncases = 'cast.csv'\n\
        [sweep]\nedge = [0, 1]\n[derive]\ngoal = '5 - edge'\n[[targets]]\ngoal = 'success >= 10%'\n[style]\nformats = ['svg']";
    let server = Server::with(&[
        ("game/leap.rules", LEAP),
        ("game/sub/gaps.toml", scenario),
        ("game/sub/cast.csv", "name,bonus\nAda,1\nBo,2"),
    ]);
    let view = server.view("sub/gaps.toml", json!({ "name": "copy" }));
    let params = &server.ask("controls", json!({ "view": view })).answer()["params"];
    assert_eq!(
        json!([params[0]["ruled"], params[1]["ruled"]]),
        json!(["Set by the cases", "Follows 5 - edge"])
    );
    assert_eq!(server.ask("save", json!({ "view": view })).answer()["written"], json!(["sub/copy.toml"]));
    server.folder.run("run game/sub").ok();
    for file in ["summary.csv", "targets.csv"] {
        assert_eq!(
            server.folder.read(&format!("reports/copy/{file}")),
            server.folder.read(&format!("reports/gaps/{file}"))
        );
    }
}

#[test]
fn the_house_rule_that_new_writes_opens_in_the_editor_even_with_a_mistake() {
    let server = Server::with(&[]);
    let mut new = server.folder.command("new capped --from ritual");
    Ran::of(new.current_dir(server.folder.path("game"))).ok();
    let written = server.folder.read("game/capped.rules");
    server.folder.write("game/capped.rules", format!("{written}\noutput more = nothing"));
    let mut view = server.view("capped.toml", json!({ "trials": "100" }));
    assert!(view["house"].as_str().unwrap().ends_with("output more = nothing"));

    view["house"] = HOUSE.into();
    let saved = server.ask("save", json!({ "view": view, "overwrite": true })).answer();
    assert_eq!(saved["written"], json!(["capped.rules", "capped.toml"]));
    let scenario = server.folder.read("game/capped.toml");
    assert!(scenario.contains("[variants.capped]") && !scenario.contains("variants.house"), "{scenario}");
}

#[test]
fn a_house_rule_never_replaces_another_variants_file() {
    let scenario = "rule = 'ritual'\n[variants.other]\nrule = 'pair.rules'\nset = { aspect = 3 }";
    let server = Server::with(&[("game/pair.toml", scenario), ("game/pair.rules", "extends \"ritual\"")]);
    let view = server.view("pair.toml", json!({ "house": HOUSE, "trials": "100" }));
    server.ask("results", json!({ "view": view })).answer();
    let saved = server.ask("save", json!({ "view": view, "overwrite": true })).answer();
    assert_eq!(saved["written"], json!(["pair-house.rules", "pair.toml"]));
    assert_eq!(server.folder.read("game/pair.rules"), "extends \"ritual\"");
}

const NOTED: &str = "# Why.\nrule = 'ritual' # which\n\n[set]\naspect = 9 # strong\n\n[sweep]\npresence = '7..8'\n\n\
    [[charts]]\nname = 'odds'\nkind = 'line'\nx = 'presence'\n";

/// Saves as the page does, over the files as they were when the view was opened.
fn save_seen(server: &Server, view: &Value) -> Value {
    server.ask("save", json!({ "view": view, "seen": view["files"] })).answer()
}

#[test]
fn a_scenario_that_ships_is_saved_unchanged_to_the_byte() {
    let server = Server::with(&[]);
    server.folder.run("examples game").ok();
    let files = server.folder.files();
    let scenarios: Vec<_> = files.iter().filter(|file| file.ends_with(".toml")).collect();
    assert!(!scenarios.is_empty());
    for file in scenarios {
        let source = file.strip_prefix("game/").unwrap();
        let saved = save_seen(&server, &server.view(source, json!({ "name": "copy", "house": "" })));
        let copy = format!("game/{}", saved["written"][0].as_str().unwrap());
        assert_eq!(server.folder.read(&copy), server.folder.read(file), "{file}");
        std::fs::remove_file(server.folder.path(copy)).unwrap();
    }
}

#[test]
fn a_file_keeps_its_line_ends_and_byte_order_mark() {
    let windows = format!("\u{feff}{}", NOTED.replace('\n', "\r\n"));
    let server = Server::with(&[("game/noted.toml", &windows)]);
    save_seen(&server, &server.view("noted.toml", json!({ "set": { "aspect": "12" } })));
    assert_eq!(server.folder.read("game/noted.toml"), windows.replace("= 9", "= 12"));
}

#[test]
fn a_chart_on_show_is_added_once_and_changes_none_of_the_scenarios_own() {
    let server = Server::with(&[("game/noted.toml", NOTED)]);
    let added = "\n[[charts]]\nname = \"odds-2\"\nkind = \"line\"\nmeasure = \"margin\"\nx = \"presence\"\n";
    for _ in 0..2 {
        save_seen(&server, &server.view("noted.toml", json!({ "kind": "line", "measure": "margin" })));
        assert_eq!(server.folder.read("game/noted.toml"), format!("{NOTED}{added}"));
    }
}

#[test]
fn it_asks_before_a_chart_is_lost() {
    let server = Server::with(&[("game/noted.toml", NOTED)]);
    let view = server.view("noted.toml", json!({ "sweep": {}, "kind": "distribution", "output": "margin" }));
    let asked = save_seen(&server, &view);
    assert_eq!(json!([asked["exists"], asked["lost_charts"]]), json!([["noted.toml"], ["odds"]]));
    assert_eq!(server.folder.read("game/noted.toml"), NOTED);
}

#[test]
fn a_file_that_has_changed_since_it_was_read_is_neither_replaced_nor_played() {
    let server = Server::with(&[("game/noted.toml", NOTED)]);
    let view = server.view("noted.toml", json!({ "house": HOUSE }));
    let edited = NOTED.replace("= 9", "= 10");
    server.folder.write("game/noted.toml", &edited);
    let asked = json!({ "view": view, "seen": view["files"], "overwrite": true });
    assert_eq!(server.ask("save", asked).answer()["conflicts"][0]["on_disk"], edited);
    assert_eq!(server.folder.files(), ["game/noted.toml"]);
    assert_eq!(server.folder.read("game/noted.toml"), edited);
    let asked = json!({ "view": view, "format": "csv", "basis": { "files": view["files"] } });
    assert_eq!(server.ask("download", asked).status, 412);
}

#[test]
fn a_read_only_scenario_is_left_alone_and_so_is_its_house_rule() {
    let server = Server::with(&[("game/noted.toml", NOTED)]);
    let path = server.folder.path("game/noted.toml");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(path, permissions).unwrap();
    let view = server.view("noted.toml", json!({ "house": HOUSE }));
    assert!(server.ask("save", json!({ "view": view, "overwrite": true })).body.contains("read-only"));
    assert_eq!(server.folder.files(), ["game/noted.toml"]);
}

#[test]
fn a_house_rule_starts_from_the_settings_of_a_base_that_is_listed_as_a_variant() {
    let rule = "param n = 1\nfn throw() = (n)d6\noutput total = throw()";
    let scenario = "engine = 'exact'\n\n[variants.Printed]\nrule = 'r.rules'\nset = { n = 2 }\n";
    let server = Server::with(&[("game/r.rules", rule), ("game/s.toml", scenario)]);
    let house = "override fn throw() = sum(base()) + 1\n";
    server
        .ask("save", json!({ "view": server.view("s.toml", json!({ "house": house })), "overwrite": true }))
        .answer();
    assert!(server.folder.read("game/s.toml").starts_with(scenario));
    assert_eq!(server.view("s.toml", json!({}))["house"], house);
    server.folder.run("compare game/s.toml").ok().prints(&["Printed (n=2) against house", "from 7 to 8"]);
}

#[test]
fn a_rule_in_utf_16_is_saved_as_utf_8_that_windows_knows_for_such() {
    let server = Server::with(&[]);
    let wide = "\u{feff}# Épée\r\noutput hit = d6 > 4\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    server.folder.write("game/hit.rules", wide.collect::<Vec<u8>>());
    let view = server.view("hit.rules", json!({ "text": "# Épée\noutput hit = d8 > 4\n" }));
    server.ask("save", json!({ "view": view, "rule_only": true, "overwrite": true })).answer();
    assert_eq!(server.folder.read("game/hit.rules"), "\u{feff}# Épée\r\noutput hit = d8 > 4\r\n");
}

#[test]
fn what_is_shared_stands_by_itself_and_has_no_title_of_other_settings() {
    let server = Server::with(&[
        ("game/parts/die.rules", "param bonus = 0\nfn roll() = d6\noutput hit = roll() + bonus > 4"),
        ("game/hit.rules", "extends \"parts/die.rules\""),
        ("game/other.rules", "output secret = 1"),
        ("game/studies/hit.toml", "title = \"With no bonus\"\nrule = \"../hit.rules\"\nengine = \"exact\""),
    ]);
    let view = json!({ "set": { "bonus": "1" }, "house": "override fn roll() = d10" });
    let shared = server.ask("share", json!({ "view": server.view("studies/hit.toml", view) })).answer();
    assert!(!shared.to_string().contains("secret") && !shared.to_string().contains("no bonus"), "{shared}");
    for (name, text) in shared["files"].as_object().unwrap() {
        server.folder.write(&format!("reader/{name}"), text.as_str().unwrap());
    }
    let odds = server.folder.run(&format!("odds reader/{}", shared["open"].as_str().unwrap())).ok().out;
    assert!(odds.contains("50.00%") && odds.contains("70.00%"), "{odds}");
}
