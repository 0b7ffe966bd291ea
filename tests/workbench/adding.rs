//! Spreadsheets, fonts and styles, which are held to the same guards as rules.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::server::{JSON, Reply, Server};

const SHEET: &str = "name,presence\nsecret_word,9\n";
const FONT: &[u8] = include_bytes!("../../assets/fonts/SourceSerifPro-Regular.ttf");

fn add(server: &Server, name: &str, bytes: impl AsRef<[u8]>) -> Reply {
    server.ask("add", json!({ "name": name, "base64": BASE64_STANDARD.encode(bytes) }))
}

fn count(server: &Server, folder: &str) -> usize {
    std::fs::read_dir(server.folder.path(folder)).unwrap().count()
}

#[test]
fn an_added_file_replaces_none() {
    let server = Server::with(&[("game/cases.csv", "name,aspect\nOld,1\n")]);
    for _ in 0..2 {
        assert_eq!(add(&server, "cases.csv", SHEET).answer()["name"], "cases-2.csv");
    }
    assert_eq!(server.folder.read("game/cases.csv"), "name,aspect\nOld,1\n");
    assert_eq!(server.folder.read("game/cases-2.csv"), SHEET);
    assert_eq!(add(&server, "My Type (2).TTF", FONT).answer()["name"], "My Type (2).ttf");
    let catalog = server.ask("catalog", json!({})).answer();
    assert_eq!(
        json!([catalog["sheets"], catalog["fonts"]]),
        json!([["cases-2.csv", "cases.csv"], ["My Type (2).ttf"]])
    );
}

#[test]
fn only_a_sound_sheet_font_or_rule_is_added_and_only_to_the_folder() {
    let server = Server::with(&[]);
    let absolute = server.folder.path("cases.csv").display().to_string();
    for name in
        ["../cases.csv", "inner/cases.csv", "..\\cases.csv", &absolute, ".csv", "run.sh", "Cargo.toml", ""]
    {
        assert_eq!(add(&server, name, SHEET).status, 422, "{name}");
    }
    for name in ["book.xlsx", "book.ods", "type.ttf", "type.otf", "mine.rules"] {
        assert_eq!(add(&server, name, b"\xff\x00 neither").status, 422, "{name}");
    }
    let huge = "A".repeat(25 << 20);
    assert_eq!(server.send("POST /api/add", &[&server.host(), JSON], &huge).status, 413);
    let body = json!({ "name": "cases.csv", "base64": BASE64_STANDARD.encode(SHEET) }).to_string();
    assert_eq!(server.send("POST /api/add", &[&server.host(), JSON, "Origin: null"], &body).status, 403);
    assert_eq!(
        server.send("POST /api/add", &[&server.host(), "Content-Type: text/plain"], &body).status,
        415
    );
    assert_eq!((count(&server, "game"), count(&server, "")), (0, 1));
}

#[cfg(unix)]
#[test]
fn no_sheet_style_or_font_is_read_from_outside_or_written_through_a_link() {
    let server = Server::with(&[
        ("secret.csv", SHEET),
        ("secret.toml", "theme = 'secret_word'"),
        ("game/diary.txt", SHEET),
        ("game/leads-out.toml", "font = '../secret.ttf'"),
    ]);
    std::fs::write(server.folder.path("secret.ttf"), FONT).unwrap();
    for (target, link) in [
        ("../secret.csv", "link.csv"),
        ("../secret.toml", "link.toml"),
        ("../secret.ttf", "link.ttf"),
        ("diary.txt", "diary.csv"),
        ("../new.csv", "dangling.csv"),
    ] {
        std::os::unix::fs::symlink(target, server.folder.path("game").join(link)).unwrap();
    }
    let sheets = ["../secret.csv", "link.csv", "diary.txt", "diary.csv"]
        .map(|file| json!({ "sheet": { "file": file } }));
    let styles = ["../secret.toml", "link.toml"].map(|file| json!({ "style": { "from": [file] } }));
    let texts = [json!({ "source": "new", "text": "extends \"../secret.rules\"" })];
    for changes in sheets.into_iter().chain(styles).chain(texts) {
        let asked = json!({ "view": server.ritual(changes) });
        assert!(!server.ask("controls", asked.clone()).body.contains("secret_word"), "{asked}");
        server.ask("results", asked).refused("");
    }
    let drawn =
        |style| server.ask("results", json!({ "view": server.ritual(json!({ "style": style })) })).answer();
    let plain = drawn(json!({}));
    for style in [
        json!({ "font": ["../secret.ttf"] }),
        json!({ "heading_font": ["link.ttf"] }),
        json!({ "from": ["leads-out.toml"] }),
    ] {
        let results = drawn(style);
        assert!(results["problems"][0]["message"].as_str().unwrap().contains("bundled type"));
        assert_eq!(results["figures"], plain["figures"]);
    }
    assert!(!server.ask("catalog", json!({})).body.contains("link."));
    assert_eq!(add(&server, "dangling.csv", SHEET).answer()["name"], "dangling-2.csv");
    assert!(!server.folder.path("new.csv").exists());
}

#[test]
fn a_rules_own_text_is_not_saved_outside_the_folder() {
    let server =
        Server::with(&[("secret.rules", "output x = d6"), ("game/out.toml", "rule = '../secret.rules'")]);
    for (source, name) in [("out.toml", "out"), ("new", "../secret")] {
        let view = json!({ "source": source, "name": name, "text": "output x = d8" });
        server.ask("save", json!({ "view": view, "overwrite": true, "rule_only": true }));
        assert_eq!(server.folder.read("secret.rules"), "output x = d6");
    }
}
