//! Sortilege beside other ways to get the same numbers, all in one run.
//!
//! `cargo bench --bench speed -- simulate` runs one part. The Python baselines run only when
//! `BENCH_PYTHON` names an interpreter that has them; `benches/run` sees to that.

mod by_hand;
mod choices;
mod cliffs;
mod dice;
mod earlier;
mod exact;
mod fights;
mod material;
mod scaling;
mod simulate;
mod timing;

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    match words[..] {
        ["time-simulate", rule] => return simulate::time_here(rule).print(),
        ["time-exact", job] => return exact::time_here(job).print(),
        ["time-choices", job] => return choices::time_here(job).print(),
        _ => {}
    }
    let parts: [(&str, fn()); 8] = [
        ("simulate", simulate::compare),
        ("earlier", earlier::compare),
        ("cliffs", cliffs::compare),
        ("exact", exact::compare),
        ("fights", fights::compare),
        ("choices", choices::compare),
        ("scaling", scaling::compare),
        ("material", material::compare),
    ];
    for (name, part) in parts {
        if words.is_empty() || words.contains(&name) {
            part();
        }
    }
}
