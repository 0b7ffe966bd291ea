//! What the charts and the report of a run show.

use crate::support::Scratch;

fn scenario(lines: &str) -> Scratch {
    Scratch::with(&[("s.toml", &format!("style.formats = ['svg']\n{lines}"))])
}

/// The text of the file whose name ends like this.
fn written(folder: &Scratch, ending: &str) -> String {
    let files = folder.files();
    folder.read(files.iter().find(|file| file.ends_with(ending)).unwrap_or_else(|| panic!("{files:?}")))
}

#[test]
fn a_running_total_has_no_hole_at_a_value_that_cannot_be_rolled() {
    let charts = "[[charts]]\nname = 'up'\nkind = 'at-least'\n[[charts]]\nname = 'down'\nkind = 'at-most'";
    let folder = scenario(&format!("rule = 'd6!'\nengine = 'exact'\n{charts}"));
    folder.run("run s.toml").ok();
    for (file, truth) in [("up.md", "16.67%"), ("down.md", "83.33%")] {
        let table = written(&folder, file);
        let six = table.lines().find(|line| line.replace(' ', "").starts_with("|6|"));
        assert!(six.is_some_and(|row| row.contains(truth)), "{table}");
    }
}

#[test]
fn what_lies_outside_the_range_is_cut_off_and_a_lost_reference_is_reported() {
    // The figure leaps from far below the range to far above it, so its band crosses only the middle.
    let chart = "[[charts]]\nname = 'cut'\nmeasure = 'value'\nx = 'n'\ny_range = '95..105'\nreference = 60";
    let folder = scenario(&format!("rule = 'r.rules'\ntrials = 100\nsweep.n = '0,100'\n{chart}"));
    folder.write("r.rules", "param n = 0\noutput value = n + d100");
    folder.run("run s.toml").ok().says(&["`reference` lies outside `y_range`"]);
    let svg = written(&folder, "cut.svg");
    let band = svg.lines().find(|line| line.starts_with("<polygon")).expect("a band");
    let points = band.split("points=\"").nth(1).unwrap().split('"').next().unwrap();
    let mut across = points.split_whitespace().map(|point| point.split(',').next().unwrap().parse::<f64>());
    // The sheet is 9,638 wide.
    assert!(across.all(|x| (2400.0..7200.0).contains(&x.unwrap())), "{band}");
}

#[test]
fn a_goal_that_reads_a_column_shows_its_bound() {
    let goals = "[[targets]]\ngoal = 'median(value) = tier'\n[[targets]]\ngoal = 'chance(value > 2) >= aim'";
    let folder = scenario(&format!("rule = 'd5'\nengine = 'exact'\ncases = 'c.csv'\n{goals}"));
    folder.write("c.csv", "name,tier,aim\nSpark,3,50%\nStorm,4,75%\n");
    let ran = folder.run("run s.toml").exits(1);
    ran.prints(&[
        "case=Storm missed 3 too low; wanted 4",
        "case=Storm missed 60.00% too low; wanted at least 75%",
    ]);
    let report = lopdf::Document::load(folder.path("reports/s/report.pdf")).unwrap();
    let text = report.extract_text(&Vec::from_iter(report.get_pages().into_keys())).unwrap();
    let text: String = text.split_whitespace().collect();
    for part in ["Wanted", "atleast75%", "CasetieraimSpark350%Storm475%"] {
        assert!(text.contains(part), "`{part}` is not in {text}");
    }
}
