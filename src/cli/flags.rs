//! The flags and arguments that several commands share.

use std::path::{self, Component, Path, PathBuf};
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use itertools::Itertools;

use crate::disk::Disk;
use crate::error::{Diagnostic, Result, brief};
use crate::files::{Files, has_extension};
use crate::lang::{self, Loader, Rule, bundled};
use crate::scenario::{self, Draft, EngineChoice, OptionsDraft, Setting};
use crate::source::Span;
use crate::study::Runner;
use crate::threads;

/// What messages call the source of a word that was typed.
pub const COMMAND_LINE: &str = "command line";

/// How many trials to play, and with what.
#[derive(Args)]
#[command(next_help_heading = "Trials")]
pub struct Effort {
    /// Trials for each cell, such as 50000, 1e6 or 10M [default: 1M]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| scenario::parse_trials(text).map_err(complaint))]
    trials: Option<u64>,

    /// Play enough trials to know every chance this closely, such as 0.05%
    #[arg(long, value_name = "P", conflicts_with = "trials", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| scenario::parse_precision(text).map_err(complaint))]
    precision: Option<f64>,

    /// Roll other dice; the same seed always gives the same figures
    #[arg(long, value_name = "N", value_parser = seed, allow_negative_numbers = true)]
    seed: Option<u64>,

    /// Threads to work on [default: one for each processor]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    /// Play trials, work out exact odds, or be exact where that is quick
    #[arg(long, ignore_case = true, value_parser = engine())]
    engine: Option<EngineChoice>,
}

impl Effort {
    /// For a command that simulates unless told otherwise.
    pub fn simulating(&self) -> OptionsDraft {
        OptionsDraft {
            trials: self.trials,
            precision: self.precision,
            seed: self.seed,
            engine: self.engine,
            prefer_auto: false,
        }
    }

    /// For a command that is exact where it can be.
    pub fn automatic(&self) -> OptionsDraft {
        OptionsDraft { prefer_auto: true, ..self.simulating() }
    }

    /// Starts the threads, so a command asks for it once.
    pub fn runner(&self) -> Result<Runner> {
        threads::start(self.threads).map(|()| Runner::default())
    }
}

pub fn seed(text: &str) -> Result<u64, String> {
    let wanted = |_| "a seed is a whole number, 0 or more, such as 7".into();
    text.replace('_', "").parse().map_err(wanted)
}

fn engine() -> impl TypedValueParser<Value = EngineChoice> {
    let choices = [EngineChoice::Simulate, EngineChoice::Exact, EngineChoice::Auto];
    PossibleValuesParser::new(choices.map(EngineChoice::name))
        .try_map(|name| name.to_lowercase().parse().map_err(complaint))
}

/// A diagnostic in the form that clap adds to its own message.
fn complaint(diagnostic: Diagnostic) -> String {
    let hints = diagnostic.hints.iter().map(|hint| format!("\n  help: {hint}"));
    diagnostic.message.clone() + &hints.collect::<String>()
}

/// The formats that are for programs.
#[derive(Clone, Copy, ValueEnum)]
pub enum Data {
    Csv,
    Json,
    Markdown,
}

#[derive(Args)]
pub struct Printing {
    /// Print for reading, or as data at full precision
    #[arg(long, ignore_case = true, default_value = "table")]
    #[arg(value_parser = ["table", "csv", "json", "markdown"])]
    format: String,
}

impl Printing {
    /// `None` asks for a table to read.
    pub fn data(&self) -> Option<Data> {
        Data::from_str(&self.format, true).ok()
    }
}

/// Where the answer to a single question goes.
#[derive(Args)]
pub struct Answering {
    /// Also write tables, charts and a report, to a folder inside DIR
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,

    #[command(flatten)]
    pub printing: Printing,

    #[command(flatten)]
    pub effort: Effort,
}

pub fn typed(text: &str) -> Span {
    Span::typed(COMMAND_LINE, text)
}

pub fn all_typed(texts: &[String]) -> Vec<Span> {
    texts.iter().map(|text| typed(text)).collect()
}

pub fn settings(texts: &[String]) -> Result<Vec<Setting>> {
    all_typed(texts).iter().map(Setting::parse).collect()
}

pub fn is_bundled(word: &str) -> bool {
    bundled::rules().iter().any(|rule| rule.name == word)
}

/// A rule or a scenario file, with settings on top.
pub fn draft(rule: &str, settings: &[String]) -> Result<Draft> {
    draft_in(Disk::whole(), Path::new(""), rule, settings)
}

/// The same with paths that start from a folder.
pub fn draft_in(files: Arc<dyn Files>, folder: &Path, rule: &str, settings: &[String]) -> Result<Draft> {
    // A shell splits `2d6 + 3` into three words.
    if settings.first().is_some_and(|word| is_operator(word)) {
        let rest = settings.iter().take_while(|word| !word.contains('=') || word.len() <= 2);
        let whole = rest.fold(rule.to_owned(), |whole, word| format!("{whole} {word}"));
        let message = format!("`{}` is not a setting", brief(&settings[0]));
        let hint = format!("put a rule with spaces in quotes: \"{}\"", brief(&whole));
        return Err(Diagnostic::error(message).hint(hint).into());
    }
    let mut draft = if has_extension(rule, "toml") {
        Draft::read(files, &folder.join(rule))?
    } else {
        let mut draft = Draft::new(files, typed(rule));
        draft.folder = folder.into();
        draft
    };
    draft.apply(&all_typed(settings))?;
    Ok(draft)
}

/// The same for a command that takes `--measure`, which is easily left out.
pub fn draft_to_measure(rule: &str, settings: &[String]) -> Result<Draft> {
    let Some(word) = settings.iter().find(|word| !is_setting(word)).filter(|word| is_measure(rule, word))
    else {
        return draft(rule, settings);
    };
    let quote = match word.contains('"') {
        true => "'",
        false if word.contains(|letter: char| !letter.is_alphanumeric() && letter != '_') => "\"",
        false => "",
    };
    let word = brief(word);
    let mistake = Diagnostic::error(format!("`{word}` is a measure, not a setting"));
    Err(mistake.hint(format!("write `--measure {quote}{word}{quote}`")).into())
}

/// The same where more rules may stand among the settings. It gives those too, after any in `others`.
pub fn draft_and_rules(first: &str, others: &[String], words: &[String]) -> Result<(Draft, Vec<Span>)> {
    let (mut rules, mut settings) = (others.to_vec(), Vec::new());
    for (index, word) in words.iter().enumerate() {
        if is_rule_beside(first, word) {
            rules.push(word.clone());
            continue;
        }
        if settings.is_empty() && is_operator(word) {
            draft(rules.last().map_or(first, String::as_str), &words[index..])?;
        }
        settings.push(word.clone());
    }
    let draft = draft_to_measure(first, &settings)?;
    let rules = rules.iter().map(|rule| typed(&seen_from(&draft.folder, rule))).collect();
    Ok((draft, rules))
}

/// A word that is no sound rule counts as one with a mistake, unless it looks more like a setting or a measure.
fn is_rule_beside(first: &str, word: &str) -> bool {
    if has_extension(word, "rules") {
        return !is_setting(word) || Path::new(word).is_file();
    }
    if is_setting(word) || is_operator(word) {
        return false;
    }
    let is_known = |name: &str| {
        let rule = draft(first, &[]).and_then(|draft| draft.loader().load(&draft.rule));
        rule.is_ok_and(|rule| rule.find_param(name).is_ok())
    };
    let start = word.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or(word);
    lang::load(&*Disk::whole(), &typed(word)).is_ok() || !is_known(start) && !is_measure(first, word)
}

fn is_operator(word: &str) -> bool {
    word.starts_with(['+', '-', '*', '/', '<', '>', '='])
}

fn is_measure(rule: &str, word: &str) -> bool {
    draft(rule, &[]).is_ok_and(|mut draft| {
        draft.ask_for(&[typed(word)]);
        draft.check(&OptionsDraft::default()).is_ok()
    })
}

/// A rule to read or build on, which may be a part of other rules.
pub fn rule_or_part(rule: &str) -> Result<Rule> {
    Loader::new(&*Disk::whole(), Path::new("")).allowing_parts().load(&typed(rule))
}

/// Whether a word starts with `name=`, as no rule does.
pub fn is_setting(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, value)| {
        let in_name = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
        name.trim().chars().all(in_name) && !value.starts_with('=')
    })
}

/// A rule named on the command line, as a file in `folder` must name it, with forward slashes.
pub fn seen_from(folder: &Path, rule: &str) -> String {
    let file = Path::new(rule);
    let Some(name) = file.file_name().filter(|_| has_extension(rule, "rules")) else {
        return rule.into();
    };
    // A folder may not be there yet: links are followed as far as it goes.
    let real = |path: &Path| {
        let whole = path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.into());
        let resolved =
            |part: &Path| Some(dunce::canonicalize(part).ok()?.join(whole.strip_prefix(part).ok()?));
        whole.ancestors().find_map(resolved).unwrap_or(whole.clone())
    };
    let (folder, file) = (real(folder), real(file.parent().unwrap_or(file)).join(name));
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts = up.chain(file.components().skip(shared));
    parts.map(|part| part.as_os_str().to_string_lossy()).join("/")
}
