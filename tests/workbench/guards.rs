//! Who may ask, how much, and about which files.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::server::{JSON, Reply, Server};

const SECRET_RULE: &str = "param secret_word = 1\noutput value = d6 + secret_word";

#[cfg(all(target_os = "linux", target_endian = "little"))]
#[test]
fn it_listens_on_loopback_only() {
    let server = Server::with(&[]);
    let sockets = ["tcp", "tcp6"]
        .map(|table| std::fs::read_to_string(format!("/proc/net/{table}")).unwrap_or_default());
    let fields = sockets
        .iter()
        .flat_map(|table| table.lines())
        .map(|line| line.split_whitespace().collect::<Vec<_>>());
    let port = format!(":{:04X}", server.port);
    let listening: Vec<_> =
        fields.filter(|row| row[1].ends_with(&port) && row[3] == "0A").map(|row| row[1]).collect();
    assert_eq!(listening, [format!("0100007F{port}")]);
}

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let server = Server::with(&[]);
    let (host, port) = (server.host(), server.port);
    let status = |headers: &[&str]| {
        let statuses = ["GET /", "POST /api/catalog"]
            .map(|request| server.send(request, &[headers, &[JSON]].concat(), "{}").status);
        assert_eq!(statuses[0], statuses[1]);
        statuses[0]
    };
    assert_eq!(status(&[&host]), 200);
    assert_eq!(
        status(&[&format!("Host: localhost:{port}"), &format!("Origin: http://localhost:{port}")]),
        200
    );
    assert_eq!(status(&[]), 403);
    for foreign in [format!("other.test:{port}"), format!("127.0.0.1.other.test:{port}"), "127.0.0.1".into()]
    {
        assert_eq!(status(&[&format!("Host: {foreign}")]), 403);
        assert_eq!(status(&[&format!("Host: {foreign}"), &format!("Origin: http://{foreign}")]), 403);
        assert_eq!(status(&[&host, &format!("Origin: http://{foreign}")]), 403);
    }
    assert_eq!(status(&[&host, "Origin: null"]), 403);
}

#[test]
fn no_link_or_form_can_ask_a_question() {
    let server = Server::with(&[]);
    assert_eq!(server.send("GET /api/catalog", &[&server.host()], "").status, 405);
    assert_eq!(
        server.send("POST /api/catalog", &[&server.host(), "Content-Type: text/plain"], "{}").status,
        415
    );
}

#[test]
fn only_the_page_is_served_and_it_may_load_nothing_else() {
    let server = Server::with(&[("game/mine.rules", SECRET_RULE)]);
    let get = |path: &str| server.send(&format!("GET {path}"), &[&server.host()], "");
    let page = get("/");
    assert!(page.head.contains("default-src 'self'") && page.head.contains("frame-ancestors 'none'"));
    let linked = ["href=\"", "src=\""].iter().flat_map(|start| page.body.split(start).skip(1));
    for file in linked.filter_map(|rest| rest.split('"').next()).filter(|file| !file.starts_with('#')) {
        assert_eq!(get(&format!("/{file}")).status, 200, "{file}");
    }
    for path in ["/mine.rules", "/../Cargo.toml", "/game/mine.rules"] {
        assert_eq!(get(path).status, 404);
    }
}

#[test]
fn too_much_text_or_work_is_refused() {
    let server = Server::with(&[]);
    let results = |changes| server.ask("results", json!({ "view": server.ritual(changes) }));
    assert_eq!(results(json!({ "house": "#".repeat((2 << 20) + 1) })).status, 413);
    results(json!({ "house": format!("output more = 1\n#{}", "x".repeat(1 << 20)) })).refused("1 MiB");
    results(json!({ "sweep": { "presence": ["0..100"], "aspect": ["0..100"] } })).refused("10,201 cells");
    results(json!({ "trials": "1e11" })).refused("200,000,000,000 trials in all");
    let goal = json!({ "view": server.ritual(json!({ "trials": "1e9" })), "goal": ">= 50%", "vary": "aspect", "values": ["0..20"] });
    server.ask("goal", goal).refused("trials in all");
}

#[test]
fn nothing_outside_the_folder_is_read() {
    let server = Server::with(&[
        ("secret.rules", SECRET_RULE),
        ("secret.csv", "name,secret_word\nsecret_word,1"),
        ("secret.toml", "rule = 'd6'\ntitle = 'secret_word'"),
        ("game/extends.rules", "extends \"../secret.rules\""),
        ("game/rule.toml", "rule = '../secret.rules'"),
        ("game/variant.toml", "rule = 'd6'\n[variants.other]\nrule = '../secret.rules'"),
        ("game/cases.toml", "rule = 'd6'\ncases = '../secret.csv'"),
    ]);
    let absolute = server.folder.path("secret.rules").display().to_string().replace('\\', "/");
    for source in [
        "../secret.rules",
        "../secret.toml",
        &absolute,
        "extends.rules",
        "rule.toml",
        "variant.toml",
        "cases.toml",
    ] {
        for question in ["results", "goal", "roll", "save"] {
            let view = json!({ "source": source, "name": "mine", "kind": "saved" });
            server
                .ask(question, json!({ "view": view, "seed": 1, "goal": ">= 1", "vary": "", "values": [] }))
                .refused("outside");
        }
    }
    for path in ["../secret.rules", &absolute] {
        for changes in [
            json!({ "house": format!("extends \"{path}\"") }),
            json!({ "house": "output more = 1", "base": path }),
        ] {
            server.ask("results", json!({ "view": server.ritual(changes) })).refused("outside");
        }
    }
}

#[test]
fn no_other_kind_of_file_is_read() {
    let server = Server::with(&[
        ("game/diary.txt", "name,secret_word\nsecret_word,1"),
        ("game/settings.toml", "secret_word = 1"),
        ("game/cases.toml", "rule = 'd6'\ncases = 'diary.txt'"),
        ("game/font.toml", "rule = 'd6'\ntrials = 10\n[style]\nfont = 'diary.txt'"),
    ]);
    let open = |source| server.ask("open", json!({ "view": { "source": source } }));
    open("diary.txt").refused("not a rule or a scenario");
    open("settings.toml").refused("not a scenario");
    open("cases.toml").refused("only from a .csv");
    let results = server.ask("results", json!({ "view": server.view("font.toml", json!({})) })).answer();
    assert!(results["problems"][0]["message"].as_str().unwrap().contains("bundled type"));
    assert!(!server.ask("catalog", json!({})).body.contains("settings.toml"));
}

#[cfg(unix)]
#[test]
fn no_link_leads_out_of_the_folder() {
    let server = Server::with(&[
        ("outside/secret.rules", SECRET_RULE),
        ("outside/secret.toml", "rule = 'd6'"),
        ("game/diary.txt", SECRET_RULE),
        ("game/extends.rules", "extends \"link.rules\""),
    ]);
    for (target, link) in [
        ("../outside/secret.rules", "link.rules"),
        ("../outside", "door"),
        ("diary.txt", "diary.rules"),
        ("../outside/new.toml", "dangling.toml"),
    ] {
        std::os::unix::fs::symlink(target, server.folder.path("game").join(link)).unwrap();
    }
    let open = |source| server.ask("controls", json!({ "view": { "source": source } }));
    for source in ["link.rules", "extends.rules", "door/secret.rules", "door/secret.toml"] {
        open(source).refused("outside");
    }
    open("diary.rules").refused("link to another type");
    let catalog = server.ask("catalog", json!({})).body;
    assert!(
        catalog.contains("extends.rules") && !catalog.contains("link.rules") && !catalog.contains("secret")
    );

    for name in ["link", "dangling"] {
        let view = server.ritual(json!({ "name": name, "house": "output more = 1" }));
        server.ask("save", json!({ "view": view, "overwrite": true })).refused("in the way");
    }
    assert_eq!(server.folder.read("outside/secret.rules"), SECRET_RULE);
    assert!(!server.folder.path("outside/new.toml").exists());
}

#[test]
fn a_newer_request_stops_the_older_and_so_does_hanging_up() {
    let server = Server::with(&[]);
    let heavy = json!({ "view": server.view("duel", json!({ "engine": "simulate", "trials": "1e10", "output": "result" })) });
    let progress_until = |wanted: fn(Option<f64>) -> bool| {
        let start = Instant::now();
        while !wanted(server.ask("progress", json!({ "job": "tab" })).answer()["done"].as_f64()) {
            assert!(start.elapsed() < Duration::from_secs(60));
            std::thread::sleep(Duration::from_millis(10));
        }
    };
    let under_way = |done: Option<f64>| done.is_some_and(|done| done > 0.0);

    let older = server.start_asking("results?job=tab", &heavy);
    progress_until(under_way);
    // The editor is still answered while the threads are busy.
    server.ask("controls", json!({ "view": server.ritual(json!({})) })).answer();
    server.ask("results?job=tab", json!({ "view": server.ritual(json!({})) })).answer();
    assert_eq!(Reply::read(older).status, 409);

    let abandoned = server.start_asking("results?job=tab", &heavy);
    progress_until(under_way);
    drop(abandoned);
    progress_until(|done| done.is_none());
}

#[test]
fn a_bad_folder_or_a_taken_port_is_refused() {
    let server = Server::with(&[]);
    server.folder.run("serve nowhere").refused(&["`nowhere` is not a folder"]);
    server.folder.run(&format!("serve --port {}", server.port)).refused(&["cannot use port", "--port"]);
}
