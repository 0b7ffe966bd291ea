//! How long a heatmap takes on one thread, from a run's results to the bytes of its files.

use std::error::Error;
use std::time::Instant;

use sortilege::{Options, Scenario};

const RUNS: usize = 15;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("heatmap.toml");
    println!("| Heatmap | Formats | First, ms | Median of {RUNS}, ms | Size, kB |");
    println!("|---|---|--:|--:|--:|");
    // All three formats come first, so that their first run also pays for loading the fonts.
    let cases: [(usize, &[&str]); 5] =
        [(20, &["pdf", "svg", "png"]), (20, &["pdf"]), (20, &["svg"]), (20, &["png"]), (10, &["svg"])];
    for (side, formats) in cases {
        let scenario = format!(
            "rule = 'ritual'\n[sweep]\npresence = '1..{side}'\naspect = '1..{side}'\n\
             [[charts]]\nkind = 'heatmap'\nmeasure = 'success'\nformats = {formats:?}"
        );
        std::fs::write(&path, scenario)?;
        let results = Scenario::open(&path)?.run(&Options::default())?;
        let (mut times, mut bytes) = (Vec::new(), 0);
        for _ in 0..RUNS {
            let start = Instant::now();
            bytes = results.draw_charts()?;
            times.push(start.elapsed().as_secs_f64() * 1000.0);
        }
        let first = times[0];
        times.sort_by(f64::total_cmp);
        let (formats, median, size) = (formats.join(", "), times[RUNS / 2], bytes / 1000);
        println!("| {side} by {side} | {formats} | {first:.1} | {median:.1} | {size} |");
    }
    Ok(())
}
