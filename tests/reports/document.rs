//! `report.pdf`.

use lopdf::{Document, Object};

use crate::support::Scratch;
use crate::{AWKWARD, QUICK, awkward, leap, solved};

fn report(folder: &Scratch) -> Document {
    Document::load(folder.path("reports/leap/report.pdf")).unwrap()
}

/// Each page's text, with no spaces, which a PDF need not store.
fn pages(report: &Document) -> Vec<String> {
    let text = |page| tight(&report.extract_text(&[page]).unwrap());
    report.get_pages().into_keys().map(text).collect()
}

fn tight(text: &str) -> String {
    text.split_whitespace().collect()
}

#[test]
fn it_tells_all_that_a_reader_needs() {
    let folder = solved(&format!(
        "title = 'Who gets across?'\nnotes = 'For the playtesters.'\nmeasures = ['success']\n[sweep]\nbonus = '0..3'\n\
         [variants.easy]\nset = {{ goal = 4 }}\n[[targets]]\ngoal = 'success >= 10%'\n{QUICK}"
    ));
    let report = report(&folder);
    let pages = pages(&report);
    for wanted in [
        "Who gets across?",
        "For the playtesters.",
        "Exact odds",
        "easy raises success in every cell",
        "success >= 10% 8 0 0",
        "bonus 0 to 3",
        "Bonus to the roll",
        "sortilege run leap.toml",
        "let total = d6 + bonus",
    ] {
        assert!(pages.concat().contains(&tight(wanted)), "{wanted} is not in {pages:#?}");
    }
    for (index, page) in pages.iter().enumerate() {
        assert!(page.ends_with(&format!("Page{}of{}", index + 1, pages.len())), "{page}");
    }
    let contents = report.get_toc().unwrap().toc;
    let sections: Vec<_> =
        contents.iter().filter(|entry| entry.level == 1).map(|entry| &*entry.title).collect();
    let wanted = "Results, Findings, Targets, More charts, Tables, Appendix: the rule and its settings, \
        Appendix: how to repeat this run, Appendix: the rule as written";
    assert_eq!(sections.join(", "), wanted);
    for entry in contents.iter().filter(|entry| entry.level == 1) {
        assert!(pages[entry.page - 1].contains(&tight(&entry.title)), "{}", entry.title);
    }
}

#[track_caller]
fn in_order(mut text: &str, parts: &[&str]) {
    for part in parts {
        text = text.split_once(&tight(part)).unwrap_or_else(|| panic!("{part} is not in {text}")).1;
    }
}

#[test]
fn it_and_the_terminal_open_with_each_measure_then_findings_and_verdicts() {
    let folder = leap(&format!(
        "engine = 'exact'\nmeasures = ['success', 'mean(spare)']\nsweep.bonus = [0, 1]\nvariants.easy.set.goal = 4\n\
         targets = [{{ goal = 'success in 40%..60%' }}]\n\
         charts = [{{ title = 'First', measure = 'success', x = 'bonus', series = 'variant' }},\n\
         {{ title = 'Second', kind = 'difference', measure = 'success', x = 'bonus' }}]\n{QUICK}"
    ));
    let finding = "easy raises success in every cell. The largest rise is at bonus=0: \
        from 33.33% to 50.00% (+16.67 points). One other cell rises as far.";
    let told = folder.run("run leap.toml").exits(1).out;
    let grid = "success bonus → variant 0 1 base 33.33% 50.00% easy 50.00% 66.67%";
    let verdicts = ["missed 33.33% too low", "missed 66.67% too high"];
    in_order(&tight(&told), &[grid, "mean(spare)", finding, verdicts[0], verdicts[1]]);

    let pages = pages(&report(&folder));
    // What is spare runs evenly from 0 up to what a 6 leaves.
    let grid = "Mean spare, by variant and bonus Bonus Variant 0 1 base 0.50 (33%) 1.00 (50%)";
    in_order(&pages[0], &["First", grid]);
    let verdicts = ["33.33% missed: too low", "66.67% missed: too high"];
    in_order(&pages.concat(), &[grid, finding, verdicts[0], verdicts[1], "Second", "Appendix"]);
    assert_eq!(folder.rows("reports/leap/targets.csv")[0]["verdict"], "missed");
}

#[test]
fn too_many_cells_to_list_are_told_by_their_extent() {
    let folder = leap(&format!(
        "engine = 'exact'\nmeasures = ['success']\nsweep = {{ bonus = '0..25', goal = '5..25' }}\n\
         charts = [{{ output = 'result', where = 'bonus == 0 and goal == 5' }}]\n{QUICK}"
    ));
    folder.run("run leap.toml").ok().prints(&["success from 0% to 100%", "too many cells"]);
    in_order(&pages(&report(&folder))[0], &["Chance of success from 0% to 100%", "summary.csv"]);
}

#[test]
fn the_appendix_can_be_left_out_but_the_method_stays() {
    let text = pages(&report(&solved(&format!("{QUICK}appendix = false\nsmall_print = false")))).concat();
    in_order(&text, &["Exact odds", "Chance of success 33.33%", "All figures are exact"]);
    for record in ["Appendix", "Bonus to the roll", "sortilege run", "let total"] {
        assert!(!text.contains(&tight(record)), "{record}");
    }
}

#[test]
fn best_play_is_owned_to_under_the_title_and_in_the_small_print_and_its_strategy_follows_the_answer() {
    let folder = leap(
        "engine = 'exact'\nvariants.timid.rule = 'output reach = d6'\n\
         tables = [{ name = 'both', measure = 'reach' }, { name = 'timid', measure = 'reach', where = 'variant == \"timid\"' }]\n\
         charts = [{ name = 'chart', kind = 'bars', measure = 'reach', x = 'variant', formats = 'pdf' }]\n",
    );
    // A second try is worth 3.5, so the first is kept from 4 up: (4 + 5 + 6) / 6 + 3.5 / 2.
    let rule = "let reach = d6\nif choose(\"keep\", \"again\") == \"again\" { reach = d6 }\nmaximize reach\noutput reach";
    folder.write("leap.rules", rule);
    folder.run("run leap.toml").ok();
    let assumed = "assume best play, for the highest mean of reach.";
    let parts =
        ["Exact odds", assumed, "Results", "4.25", "Findings", "Best play at", "1..3 again", "4..6 keep"];
    in_order(&pages(&report(&folder)).concat(), &parts);
    for (file, says) in [("charts/chart", true), ("tables/both", true), ("tables/timid", false)] {
        let pdf = Document::load(folder.path(format!("reports/leap/{file}.pdf"))).unwrap();
        assert_eq!(pages(&pdf)[0].contains(&tight(assumed)), says, "{file}");
    }
}

#[test]
fn notes_set_their_emphasis_in_it_and_in_the_index() {
    let folder = leap(&format!("notes = 'A **long <b>** leap, _2*3_ yards.'\nengine = 'exact'\n{QUICK}"));
    folder.write("again.toml", folder.read("leap.toml"));
    folder.run("run .").ok();
    in_order(&pages(&report(&folder))[0], &["A long <b> leap, 2*3 yards."]);
    assert!(
        folder
            .read("reports/index.html")
            .contains("A <strong>long &lt;b&gt;</strong> leap, <em>2*3</em> yards.")
    );
}

#[test]
fn a_table_keeps_its_header_and_every_row_across_pages_and_parts() {
    let folder = solved(&format!(
        "[sweep]\nbonus = '0..60'\ngoal = '40..59'\n\
         [[charts]]\nname = 'odds'\nkind = 'heatmap'\ntitle = 'Wide'\nmeasure = 'success'\nx = 'goal'\ny = 'bonus'\n{QUICK}paper = 'a5'"
    ));
    let pages = pages(&report(&folder));
    let continued: Vec<_> = pages.iter().filter(|page| page.starts_with("Wide(continued)")).collect();
    assert!(continued.len() >= 2, "{pages:#?}");
    assert!(continued.iter().all(|page| page.starts_with("Wide(continued)GoalBonus")), "{continued:#?}");
    // Each goal is reached on exactly half the faces by one bonus.
    let tables = pages.concat();
    assert_eq!(tables[tables.find("Wide,part1of").unwrap()..].matches("50.00%").count(), 20);
}

#[test]
fn its_paper_is_as_asked_and_its_fonts_are_inside_it() {
    let folder = solved(&format!("{}paper = '6x9in'\ntheme = 'parchment'", awkward()));
    let report = report(&folder);
    assert!(pages(&report)[0].starts_with(&tight(AWKWARD)));
    assert!(pages(&report).concat().contains(&tight(&format!("Case bonus {AWKWARD} 1 plain 2"))));
    for page in report.get_pages().into_values() {
        let size = report.get_dictionary(page).unwrap().get(b"MediaBox").unwrap().as_array().unwrap();
        assert_eq!(
            size.iter().map(|edge| edge.as_float().unwrap()).collect::<Vec<_>>(),
            [0.0, 0.0, 432.0, 648.0]
        );
    }
    let dictionaries = report.objects.values().filter_map(|object: &Object| object.as_dict().ok());
    let fonts: Vec<_> = dictionaries.filter(|entry| entry.has_type(b"FontDescriptor")).collect();
    assert!(fonts.len() >= 3);
    assert!(fonts.iter().all(|font| font.has(b"FontFile2") || font.has(b"FontFile3")));
}

#[test]
fn a_letter_that_no_font_has_draws_a_warning() {
    let folder = leap(&format!("notes = '呪文'\ntrials = 100\n{QUICK}"));
    folder.run("run leap.toml").ok().says(&["the font lacks", "呪"]);
}

#[test]
fn a_label_is_shown_as_it_is() {
    let rule = r#"output weapon = match d3 { 1 => "6\" blade", 2 => "axe\\", else => "'Ard \\\"club\"" }"#;
    let folder = Scratch::with(&[("r.rules", rule), ("leap.toml", &format!("rule = 'r.rules'\n{QUICK}"))]);
    folder.run("run leap.toml --engine exact").ok();
    let text = pages(&report(&folder)).concat();
    for label in [r#"6" blade"#, r"axe\", r#"'Ard \"club""#] {
        assert!(text.contains(&tight(&format!("Chance that weapon is “{label}” 33.33%"))), "{label}: {text}");
    }
}

#[test]
fn a_variants_own_parameter_is_among_the_settings() {
    let folder = leap(&format!(
        "cases.calm.wind = 0\ncases.gale.wind = 3\nvariants.windy.rule = 'windy.rules'\n{QUICK}"
    ));
    folder.write("windy.rules", "extends \"leap.rules\"\nparam wind = 1 \"Headwind\"\nparam rope = 7 \"Length\"\noutput drift = wind + rope");
    folder.run("run leap.toml --engine exact").ok();
    let text = pages(&report(&folder)).concat();
    for wanted in ["wind 0, 3 1 Headwind windy", "rope 7 Length windy", "Case wind calm 0 gale 3"] {
        assert!(text.contains(&tight(wanted)), "{wanted} is not in {text}");
    }
    let heading = "leap (rope=9) against windy";
    folder.run("compare leap.rules windy.rules rope=9").ok().prints(&[heading]);
}
