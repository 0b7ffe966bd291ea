//! The same inputs give the same bytes.

use crate::support::{Ran, Scratch};

/// More than two blocks of trials, the last of them short.
const FLAGS: &str = "--trials 140001 --format csv";

#[test]
fn threads_and_vector_width_change_no_byte() {
    let folder = Scratch::default();
    for cells in [
        "ritual presence=4,9",
        "spell fortune_dice=0,1",
        "shaping explode_tens=true",
        "'6d10!!kh3 + max(sets(5d6))'",
        "'sum(100d6dl1) + sum(deal(3, [1..13, 1..13])) + nth([2d6, d8], d3)'",
    ] {
        let csv = |threads: u32, width: &str| {
            let mut command = folder.command(&format!("odds {cells} {FLAGS} --threads {threads}"));
            Ran::of(command.env("SORTILEGE_VECTOR", width)).ok().out
        };
        let plain = csv(1, "plain");
        assert!(plain.contains("140001"));
        for (threads, width) in [(2, "plain"), (1, "simd128"), (1, "avx2"), (2, "avx512")] {
            assert!(csv(threads, width) == plain, "{cells} differs on {threads} threads with {width}");
        }
    }
}

#[test]
fn adding_a_cell_changes_no_other_and_a_seed_changes_all() {
    let folder = Scratch::default();
    let run = |values: &str, flags: &str| {
        let sweep = format!("[style]\nformats = [\"svg\"]\n[sweep]\npresence = {values}");
        folder.write("grid.toml", format!("rule = \"ritual\"\ntrials = 70_000\n{sweep}"));
        folder.run(&format!("run grid.toml {flags}")).ok();
        ["distributions", "summary"].map(|table| folder.read(&format!("reports/grid/{table}.csv")))
    };
    let few = run("[6, 10]", "--threads 1");
    for (few, more) in few.iter().zip(run("[4, 6, 10]", "--threads 2")) {
        let kept: String = more.split_inclusive('\n').filter(|line| !line.starts_with("4,")).collect();
        assert!(*few == kept && kept.len() < more.len());
    }
    assert!(run("[6, 10]", "--seed 2") != few);
}
