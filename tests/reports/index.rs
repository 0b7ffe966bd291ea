//! `index.html`.

use crate::{QUICK, awkward, leap};

fn addresses(page: &str) -> Vec<String> {
    let quoted = ["href=\"", "src=\""].iter().flat_map(|start| page.split(start).skip(1));
    let decoded = |rest: &str| {
        let address = rest.split('"').next().unwrap();
        percent_encoding::percent_decode_str(address).decode_utf8().unwrap().into_owned()
    };
    quoted.map(decoded).collect()
}

#[test]
fn it_shows_every_scenario_and_needs_nothing_from_outside() {
    let folder = leap(&(awkward() + "[[tables]]\nname = 't'\nformats = 'tex'"));
    folder.write("épée #2.toml", format!("title = 'Second'\nrule = '2d6'\n{QUICK}"));
    folder.run("run . --trials 100").ok();
    let page = folder.read("reports/index.html");
    assert!(page.contains("<h2>Second</h2>"));
    assert!(page.contains("<h2>=1+1 &lt;b&gt;&amp;amp; &quot;é&quot; | *x*</h2>"), "{page}");
    assert!(!page.contains("<b>&") && !page.contains("<script") && !page.contains("://"));

    let files: Vec<_> = addresses(&page).into_iter().filter(|address| !address.starts_with('#')).collect();
    for wanted in
        ["./leap/charts/odds.svg", "./leap/tables/t.tex", "./leap/report.pdf", "./épée #2/report.pdf"]
    {
        assert!(files.contains(&wanted.into()), "{files:?}");
    }
    assert!(files.iter().all(|file| folder.path("reports").join(file).is_file()), "{files:?}");
}

#[test]
fn one_scenario_makes_none_but_keeps_one_up_to_date() {
    let folder = leap(QUICK);
    folder.run("run leap.toml --trials 100").ok();
    assert!(!folder.path("reports/index.html").exists());
    folder.write("other.toml", format!("rule = 'd4'\n{QUICK}"));
    folder.run("run . --trials 100").ok();
    folder.run("run leap.toml --trials 250").ok();
    assert!(folder.read("reports/index.html").contains("250 trials"));

    folder.write("other.toml", "rule = 'd0'");
    folder.run("run . --trials 100").exits(2);
    assert!(folder.read("reports/index.html").contains("These results are from an earlier one"));
}

#[test]
fn the_users_own_page_is_never_replaced() {
    let folder = leap(QUICK);
    folder.write("other.toml", "rule = 'd4'");
    folder.write("reports/index.html", "mine");
    folder.run("run .").refused(&["index.html", "in the way"]);
    assert_eq!(folder.read("reports/index.html"), "mine");
}
