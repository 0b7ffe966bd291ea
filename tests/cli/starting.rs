//! `rules`, `roll`, `new` and `examples`: a newcomer's first commands.

use crate::jobs::assert_close;
use crate::oracle::binding;
use crate::support::{Scratch, run};

#[test]
fn rules_lists_and_describes() {
    assert_eq!(run("rules --format csv").ok().rows().len(), 14);
    run("rules ritual").ok().prints(&[
        "presence 8",
        "none, interest, specialty",
        "preparation(productive)",
        "catastrophe, unbound, bound",
    ]);
    run("rules ritaul").refused(&["did you mean `ritual`"]);
}

#[test]
fn a_rules_source_can_be_saved_and_run() {
    let folder = Scratch::default();
    folder.write("copy.rules", folder.run("rules shaping --source").ok().out);
    folder.run("compare shaping copy.rules").ok().prints(&["no change in any measure"]);
}

#[test]
fn roll_shows_the_faces_that_make_the_result() {
    let numbers =
        |line: &str| -> Vec<i32> { line.split([' ', ',']).filter_map(|word| word.parse().ok()).collect() };
    let told = run("roll 5d20 --seed 3").ok().out;
    let line_with = |word: &str| told.lines().find(|line| line.contains(word)).unwrap();
    let faces = numbers(line_with("rolls"));
    assert_eq!(faces[..5].iter().sum::<i32>(), numbers(line_with("value"))[0], "{told}");
    assert_eq!(run("roll 5d20 --seed 3").out, told);
    assert!(!run("roll 5d20 --seed 4").out.contains(line_with("rolls")));

    run("roll ritual presence=4..8").refused(&["one trial", "presence=4"]);
    run("roll 'd6 / (d1 - 1)'").refused(&["divides by zero"]).prints(&["d6 rolls"]);
}

#[test]
fn a_new_house_rule_starts_as_the_original_and_each_line_of_it_works() {
    let folder = Scratch::default();
    for rule in run("rules --format csv").rows() {
        let name = &rule["rule"];
        folder.run(&format!("new my-{name} --from {name}")).ok();
        let switched_on = folder.read(&format!("my-{name}.rules")).replace("# override", "override");
        folder.write(&format!("on-{name}.rules"), switched_on);
    }
    assert_eq!(folder.run("check .").ok().err, "");
    folder.run("compare my-ritual.toml").ok().prints(&["no change in any measure"]);

    folder.write(
        "my-ritual.rules",
        folder.read("on-ritual.rules").replace("base(productive)", "base(productive) + 1"),
    );
    let rows = folder.run("compare ritual my-ritual.rules --measure success --format csv").ok().rows();
    assert_close(&rows[0], "estimate", binding(-1));
}

#[test]
fn new_starts_from_dice_or_from_a_file_in_another_folder() {
    let folder = Scratch::with(&[("règles/first.rules", "param n = 2 in 1..9\noutput total = (n)d6")]);
    folder.run("new stats --from 4d6kh3").ok();
    folder.run("new 'drafts/mon idée' --from règles/first.rules").ok();
    folder.run("check stats.toml drafts").ok();
    folder.run("new other --from ritaul").refused(&["did you mean `ritual`"]);
    folder.run("new '\"' --from ritual").refused(&["cannot name a house rule"]);
}

#[test]
fn new_and_examples_overwrite_nothing() {
    for taken in ["mine.rules", "mine.toml"] {
        let folder = Scratch::with(&[(taken, "precious")]);
        folder.run("new mine --from ritual").refused(&[taken, "already there"]);
        assert_eq!((folder.files(), folder.read(taken)), (vec![taken.into()], "precious".into()));
    }
    let edited = "kit/scenarios/balancing/spells.csv";
    let folder = Scratch::with(&[(edited, "precious")]);
    folder.run("examples kit").ok().says(&[edited, "is kept"]).prints(&["kept 1"]);
    assert_eq!(folder.read(edited), "precious");
    folder.run("examples kit").ok().prints(&["Wrote 0 files"]);
}

#[test]
fn the_examples_have_no_mistake_and_draw_no_warning() {
    let folder = Scratch::default();
    folder.run("examples").ok();
    let remarks = folder.run("check scenarios rules --format csv").ok().rows();
    // The armoury is untidy on purpose, and is told what was passed over.
    assert!(remarks.iter().all(|row| row["severity"] == "note"), "{remarks:?}");
}
