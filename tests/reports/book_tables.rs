//! The tables that a scenario asks for. A d6 and a bonus must reach the goal, so each chance is in sixths.

use calamine::{Data, Reader, Xlsx, open_workbook};
use lopdf::Document;

use crate::support::Scratch;
use crate::{QUICK, leap, solved};

const SWEEP: &str = "[sweep]\nbonus = [-1, 1]\ngoal = [4, 7]\n";
/// Spares the tests the usual charts.
const CHART: &str = "[[charts]]\nname = 'chart'\noutput = 'result'\nformats = 'svg'\n";

fn tabled(start: &str, keys: &str) -> Scratch {
    solved(&format!("{start}{CHART}[[tables]]\nname = 't'\n{keys}\n"))
}

fn file(folder: &Scratch, name: &str) -> String {
    folder.read(&format!("reports/leap/tables/{name}"))
}

fn csv(start: &str, keys: &str) -> String {
    file(&tabled(start, &format!("formats = 'csv'\n{keys}")), "t.csv").replace('\u{feff}', "")
}

fn pdf(folder: &Scratch, name: &str) -> Document {
    Document::load(folder.path(format!("reports/leap/{name}"))).unwrap()
}

/// With no spaces, which a PDF need not store.
fn text(pdf: &Document) -> String {
    pdf.extract_text(&Vec::from_iter(pdf.get_pages().into_keys())).unwrap().split_whitespace().collect()
}

#[test]
fn a_table_has_the_same_figures_in_every_format() {
    let keys = "title = 'Leaps'\nmeasure = 'success'\nrows = 'bonus'\ncolumns = 'goal'\ndecimals = 0\n\
                labels = { goal = 'Gap' }\nsmall_print = false";
    let folder = tabled(SWEEP, keys);
    assert_eq!(file(&folder, "t.csv"), "Bonus / Gap,4,7\n-1,33%,0%\n1,67%,17%\n");
    let markdown = "\
**Leaps**

| Bonus / Gap |   4 |   7 |
| ----------- | --: | --: |
| −1          | 33% |  0% |
| 1           | 67% | 17% |
";
    assert_eq!(file(&folder, "t.md"), markdown);
    assert!(
        file(&folder, "t.tex").contains("\\ensuremath{-}1 & 33\\% & 0\\% \\\\\n1 & 67\\% & 17\\% \\\\\n")
    );
    assert_eq!(html_words(&file(&folder, "t.html")).join(" "), "Leaps Gap Bonus 4 7 −1 33% 0% 1 67% 17%");
    let whole = "LeapsGapBonus47−133%0%167%17%";
    assert_eq!(text(&pdf(&folder, "tables/t.pdf")), whole);
    // The report keeps the small print.
    assert!(
        text(&pdf(&folder, "report.pdf"))
            .contains(&format!("{whole}Chanceofsuccess.Leapthegap.Allfiguresareexact."))
    );

    let mut book: Xlsx<_> = open_workbook(folder.path("reports/leap/tables.xlsx")).unwrap();
    let sheet = book.worksheet_range("t").unwrap();
    assert_eq!(sheet.get_value((5, 0)), Some(&Data::Float(1.0)));
    assert!(
        matches!(sheet.get_value((5, 2)), Some(Data::Float(chance)) if (chance - 1.0 / 6.0).abs() < 1e-12)
    );
    assert!(folder.read("reports/leap/run.json").contains("goal = \\\"Gap\\\""));
}

fn html_words(html: &str) -> Vec<String> {
    let page = roxmltree::Document::parse(html).unwrap();
    let texts = page.descendants().filter(|node| node.is_text()).filter_map(|node| node.text());
    texts.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()).collect()
}

#[test]
fn measures_and_values_run_across_unless_an_axis_does() {
    let measures = "measures = ['success', 'mean(spare)']\ndecimals = [0, 1]\nlabels = { success = 'Hit', 'mean(spare)' = 'Spare' }";
    assert_eq!(
        csv(SWEEP, measures),
        "Bonus,Goal,Hit,Spare\n-1,4,33%,0.5\n-1,7,0%,\n1,4,67%,1.5\n1,7,17%,0.0\n"
    );
    assert_eq!(
        csv(SWEEP, &format!("{measures}\ncolumns = 'goal'\nwhere = 'bonus == 1'")),
        "Measure / Goal,4,7\nHit,67%,17%\nSpare,1.5,0.0\n"
    );
    let spare =
        |keys: &str| csv("[sweep]\nbonus = [0, 1]\n", &format!("output = 'spare'\ndecimals = 0\n{keys}"));
    assert_eq!(spare(""), "Bonus / Spare,0,1,2\n0,17%,17%,0%\n1,17%,17%,17%\n");
    assert_eq!(spare("view = 'at-least'"), "Bonus / Spare,0+,1+,2+\n0,33%,17%,0%\n1,50%,33%,17%\n");
    assert_eq!(
        spare("view = 'at-most'\ncolumns = 'bonus'\nsort = '-spare'"),
        "Spare / Bonus,0,1\n≤2,33%,50%\n≤1,33%,33%\n≤0,17%,17%\n"
    );
    assert_eq!(
        csv("", "output = 'result'\nlabels = { fall = 'Oops' }"),
        "Result,Chance\nOops,66.67%\nacross,33.33%\n"
    );
}

#[test]
fn an_axis_that_is_not_shown_gives_a_file_each_unless_it_is_averaged() {
    let keys = "title = 'Leaps'\nmeasure = 'success'\nrows = 'goal'\ndecimals = 0";
    let folder = tabled(SWEEP, keys);
    assert_eq!(file(&folder, "t-bonus-minus-1.csv"), "Goal,Chance of success\n4,33%\n7,0%\n");
    assert!(file(&folder, "t-bonus-1.md").starts_with("**Leaps (Bonus 1)**"));
    assert_eq!(csv(SWEEP, &format!("{keys}\naverage = 'bonus'")), "Goal,Chance of success\n4,50%\n7,8%\n");
}

#[test]
fn rows_come_from_a_sheet_in_the_order_asked_for() {
    let rows = |keys: &str| {
        let folder = leap(&format!(
            "cases = 'boots.csv'\n{CHART}[[tables]]\nname = 't'\ndecimals = 0\nformats = 'csv'\n{keys}"
        ));
        folder.write("boots.csv", "Name,Bonus,Price Paid\nclogs,0,10\nWings,3,\nBoots,1,9\nAir,1,1/2\n");
        folder.run("run leap.toml --engine exact").ok();
        file(&folder, "t.csv")
            .trim_start_matches('\u{feff}')
            .trim_start_matches("Case,Chance of success")
            .trim()
            .replace('\n', " ")
    };
    assert_eq!(rows("sort = '-success'"), "Wings,83% Boots,50% Air,50% clogs,33%");
    assert_eq!(rows("sort = ['success', 'case']"), "clogs,33% Air,50% Boots,50% Wings,83%");
    assert_eq!(rows("sort = '-Price Paid'"), "clogs,33% Boots,50% Air,50% Wings,83%");
    assert_eq!(
        rows("rows = ['Price Paid', 'case']"),
        "Price Paid,Case,Chance of success 1/2,Air,50% 9,Boots,50% 10,clogs,33% –,Wings,83%"
    );
    assert!(rows("rows = 'price_paid'\nlabels = { 'Price Paid' = 'Cost' }").starts_with("Cost,"));
}

#[test]
fn decimals_past_the_error_draw_a_warning_and_never_make_a_rare_thing_impossible() {
    let run = |trials: &str, decimals: usize| {
        leap(&format!("{trials}\n{CHART}[[tables]]\ndecimals = {decimals}\nformats = 'md'"))
            .run("run leap.toml")
            .ok()
    };
    // The error of a third in 1,000 trials is 3 points.
    run("trials = 1000", 1).says(&["more decimals than an error of ±3", "leap.toml:8", "ask for 0"]);
    assert_eq!(run("trials = 1000", 0).err + &run("engine = 'exact'", 6).err, "");

    let scenario = "rule = 'd1000'\nengine = 'exact'\n[[tables]]\nname = 't'\ndecimals = 0\n\
                    measures = ['chance(value == 1) as a', 'chance(value > 1) as b']\n";
    let folder = Scratch::with(&[("leap.toml", &format!("{scenario}{QUICK}"))]);
    folder.run("run leap.toml").ok();
    assert_eq!(file(&folder, "t.csv"), "Measure,Value\na,<1%\nb,>99%\n");
}

#[test]
fn a_users_words_stay_words() {
    let name = r"50% & <b>_x_|\input{y}";
    let cases =
        format!("[cases.'{name}']\nbonus = 1\n[cases.'[=a--b]']\nbonus = 2\n[cases.'=1+1']\nbonus = 3\n");
    let caption = name.replace('_', r"\_");
    let folder = tabled(
        &cases,
        &format!(
            "title = '{name}'\ncaption = '{caption}'\nlabels = {{ case = '{name}' }}\nsmall_print = false"
        ),
    );
    assert_eq!(file(&folder, "t.md").matches(r"50% &amp; &lt;b>\_x\_\|\\input{y}").count(), 4);
    assert_eq!(html_words(&file(&folder, "t.html")).iter().filter(|text| *text == name).count(), 4);
    let latex = file(&folder, "t.tex");
    let escaped = r"50\% \& \textless{}b\textgreater{}\_x\_\textbar{}\textbackslash{}input\{y\}";
    assert!(latex.matches(escaped).count() == 4 && latex.contains("\n{[}=a-{}-b] &"), "{latex}");
    let rows = folder.rows("reports/leap/tables/t.csv");
    assert_eq!([&rows[0][name], &rows[2][name]], [name, "'=1+1"]);
    assert_eq!(text(&pdf(&folder, "tables/t.pdf")).matches(&name.replace(' ', "")).count(), 4);
}

#[test]
fn a_title_takes_the_outputs_own_words() {
    let folder = leap(&format!(
        "engine = 'exact'\nsweep.bonus = [0, 1]\n{CHART}average = 'bonus'\n[[tables]]\nname = 't'\nmeasure = 'success'"
    ));
    let described = "output success = total >= goal \"The leaper lands\"";
    folder
        .write("leap.rules", folder.read("leap.rules").replace("output success = total >= goal", described));
    folder.run("run leap.toml").ok();
    assert!(file(&folder, "t.md").starts_with("**Chance that the leaper lands, by bonus**"));
}

#[test]
fn a_caption_keeps_its_emphasis_in_every_format() {
    let folder = tabled(SWEEP, "caption = '**Run** & *then leap*, at 2*3*4'");
    for (name, wanted) in [
        ("t.md", r"**Run** &amp; *then leap*, at 2\*3\*4. Leap the gap."),
        ("t.html", "<strong>Run</strong> &amp; <em>then leap</em>, at 2*3*4. Leap the gap."),
        ("t.tex", r"\textbf{Run} \& \emph{then leap}, at 2{*}3{*}4. Leap the gap."),
    ] {
        assert!(file(&folder, name).contains(wanted), "{}", file(&folder, name));
    }
    for name in ["tables/t.pdf", "report.pdf"] {
        assert!(text(&pdf(&folder, name)).contains("Run&thenleap,at2*3*4.Leapthegap."), "{name}");
    }
}

#[test]
fn the_pdf_has_the_styles_width_and_type_and_a_long_one_runs_on() {
    let set = |bonuses: &str| {
        let folder = leap(&format!(
            "engine = 'exact'\nsweep.bonus = '{bonuses}'\n{CHART}average = 'bonus'\n[[tables]]\nname = 't'\n\
             [style]\nwidth = '3in'\nheading_font = 'heads.ttf'\npaper = 'a5'"
        ));
        folder.write("heads.ttf", include_bytes!("../../assets/fonts/SourceSerifPro-Regular.ttf"));
        folder.run("run leap.toml").ok();
        pdf(&folder, "tables/t.pdf")
    };
    let short = set("0..2");
    let page = short.get_dictionary(short.page_iter().next().unwrap()).unwrap();
    let sides = page.get(b"MediaBox").unwrap().as_array().unwrap();
    let [width, height] = [2, 3].map(|side| sides[side].as_float().unwrap());
    assert!(width == 216.0 && (60.0..130.0).contains(&height), "{width} by {height}");
    let names = short.objects.values().filter_map(|object| object.as_dict().ok()?.get(b"FontName").ok());
    let mut names: Vec<_> =
        names.map(|name| String::from_utf8_lossy(&name.as_name().unwrap()[7..])).collect();
    names.sort();
    assert_eq!(names, ["SourceSansPro-Regular", "SourceSerifPro-Regular"]);

    let long = set("0..60");
    assert_eq!(long.get_pages().len(), 2);
    assert!(text(&long).matches("BonusChanceofsuccess").count() == 2 && text(&long).contains("60100%"));
}

#[test]
fn a_table_may_have_a_charts_name() {
    let folder = solved(&format!("{CHART}[[tables]]\nname = 'chart'\nmeasure = 'success'"));
    assert_eq!(file(&folder, "chart.csv"), "Measure,Value\nChance of success,33.33%\n");
}

#[test]
fn a_table_past_a_limit_is_refused_and_nothing_is_written() {
    for (keys, wanted) in [
        ("columns = 'bonus'", "12,200 figures"),
        ("rows = 'bonus'\n[[tables]]\nrows = 'bonus'\n[[tables]]\nrows = 'bonus'", "600 tables"),
    ] {
        let folder = leap(&format!("[sweep]\nbonus = '0..60'\ngoal = '1..200'\n[[tables]]\n{keys}"));
        folder.run("run leap.toml").refused(&[wanted, "leap.toml:"]);
        assert_eq!(folder.files(), ["leap.rules", "leap.toml"]);
    }
}
