//! Short ways to run a rule.

use include_dir::{Dir, include_dir};
use sortilege::{Engine, Error, Options, Results, Scenario};

pub static RULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/rules");

/// `settings` is as on the command line: `av=15 difficulty=20`.
pub fn run(rule: &str, settings: &str, measures: &[&str], options: &Options) -> Result<Results, Error> {
    let scenario = settings.split_whitespace().try_fold(Scenario::from_rule(rule), Scenario::set)?;
    measures.iter().fold(scenario, |scenario, measure| scenario.measure(measure)).run(options)
}

pub fn exact() -> Options {
    Options::default().engine(Engine::Exact).threads(1)
}

pub fn simulated(trials: u64) -> Options {
    Options::default().engine(Engine::Simulate).trials(trials).threads(1)
}

pub fn estimate(results: &Results, measure: &str) -> sortilege::Estimate {
    let cell = results.cells().next().unwrap();
    cell.estimate(measure).unwrap_or_else(|| panic!("no figure for {measure}"))
}

/// Holds a measure's exact figure to one worked out by hand.
#[track_caller]
pub fn assert_figure(rule: &str, measure: &str, expected: f64) {
    let results = run(rule, "", &[measure], &exact()).unwrap_or_else(|error| panic!("{rule}\n{error}"));
    let found = estimate(&results, measure).value().unwrap();
    assert!((found - expected).abs() < 1e-9, "{rule}\n{measure} is {found}, not {expected}");
}

#[track_caller]
pub fn refusal(rule: &str) -> String {
    run(rule, "", &[], &simulated(1)).expect_err("it should be refused").to_string()
}

/// A scratch folder of rule files.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    /// Gives the file's path.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self.path(name)
    }
}
