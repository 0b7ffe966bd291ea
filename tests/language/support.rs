//! Short ways to run a rule.

use sortilege::{Engine, Error, Options, Results, Scenario};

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
