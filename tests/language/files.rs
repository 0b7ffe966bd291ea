//! Rule files as people save them.

use crate::support::{Folder, assert_figure, estimate, exact, refusal, run};

const CLEAN: &str = "# A comment\ntitle \"Épée\"\nparam bonus = 2 in 0..9 \"Bonus\"\nlet total = d6 +\n    bonus\nif total > 4 {\n    total += 1\n}\nelse {\n    total -= 1\n}\noutput total \"Dégâts\"\n";

#[test]
fn every_way_of_saving_gives_the_same_odds() {
    let folder = Folder::new();
    for (name, text) in [
        ("clean.rules", CLEAN.into()),
        ("mark.rules", format!("\u{feff}{CLEAN}")),
        ("windows.rules", CLEAN.replace('\n', "\r\n")),
        ("old-mac.rules", CLEAN.replace('\n', "\r")),
        ("tabs.rules", CLEAN.replace("    ", "\t").replace(" = ", "\t=\t")),
        ("no-break-spaces.rules", CLEAN.replace(" = ", "\u{a0}=\u{a0}")),
        ("no-last-newline.rules", CLEAN.trim_end().into()),
        ("blank-lines.rules", CLEAN.replace('\n', "  \n\n")),
        ("spaced-range.rules", CLEAN.replace("0..9", "0 .. 9")),
        ("règles maison/épée.rules", CLEAN.into()),
        ("SHOUTED.RULES", CLEAN.into()),
        ("extending.rules", "\u{feff}extends \"règles maison/épée.rules\"\r\n".into()),
    ] {
        assert_figure(&folder.write(name, text), "mean(total)", 5.5 + (4.0 - 2.0) / 6.0);
    }
    // As Windows PowerShell's `>` and Notepad's two kinds of UTF-16 write it.
    let marked = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = marked.encode_utf16().flat_map(order).collect();
        assert_figure(&folder.write("wide.rules", bytes), "mean(total)", 5.5 + (4.0 - 2.0) / 6.0);
    }
}

#[test]
fn a_file_in_another_encoding_is_refused_by_name() {
    let folder = Folder::new();
    let latin: Vec<u8> = CLEAN.chars().map(|c| c as u8).collect();
    let cut_short = b"\xff\xfeo\0u\0t".to_vec();
    for bytes in [latin, cut_short] {
        let message = refusal(&folder.write("saved.rules", bytes));
        assert!(message.contains("saved.rules` is not UTF-8") && message.contains("Save As"), "{message}");
    }
}

#[test]
fn a_mistake_in_a_windows_file_is_on_its_own_line() {
    let text = CLEAN.replace("total -= 1", "totl -= 1").replace('\n', "\r\n");
    let message = refusal(&Folder::new().write("windows.rules", format!("\u{feff}{text}")));
    assert!(message.contains("windows.rules:10:5") && !message.contains('\r'), "{message}");
}

#[test]
fn what_is_not_a_rule_is_named() {
    let folder = Folder::new();
    folder.write("folder.rules/inside", "");
    for (reference, expected) in [
        ("ritaul", "did you mean `ritual`?"),
        ("Ritual", "did you mean `ritual`?"),
        ("house.txt", "a file's name ends in `.rules`"),
        ("study.toml", "that is a scenario"),
        ("exalted-dice", "a part of other rules"),
        ("", "this rule records nothing"),
        (&folder.path("missing.rules"), "does not exist"),
        (&folder.path("folder.rules"), "is not an ordinary file"),
    ] {
        let message = refusal(reference);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_file_cannot_steer_the_terminal() {
    for text in ["title \"\u{1b}[2J\"\noutput x = 1", "output x = \u{1b}[2J", "output x = \u{9b}2J"] {
        let message = refusal(text);
        assert!(!message.contains(['\u{1b}', '\u{9b}']), "{message:?}");
    }
}

/// `duel` has a `cover` and a `side` of its own, which its first release did not.
#[test]
fn a_house_rule_keeps_a_name_that_a_bundled_rule_has_since_gained() {
    let house = "extends \"duel\"\nparam cover = 2\nlet side = wounds + cover\noutput side";
    let short = "sequence_limit=1 wound_limit=8";
    let mean =
        |rule, measure| estimate(&run(rule, short, &[measure], &exact()).unwrap(), measure).value().unwrap();
    assert!((mean(house, "mean(side)") - mean("duel", "mean(wounds)") - 2.0).abs() < 1e-12);

    let warnings = run(house, short, &[], &exact()).unwrap().warnings().join("\n");
    assert!(warnings.contains("without its newer parameters") && warnings.contains("`cover`"), "{warnings}");
    assert!(refusal("extends \"duel\"\nparam av = 2").contains("`av` is already on"));
}
