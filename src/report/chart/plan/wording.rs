//! A chart's title, and the words for what it shows.

use itertools::Itertools;

use super::{File, Request, outputs};
use crate::lang::{Arithmetic, Kind, Measured, Statistic, Term, Value};
use crate::report::chart::Axis;
use crate::report::figures::words;
use crate::scenario::{Across, BASE, ChartKind, Key, KeyId, Role, Scenario};

/// Measures whose names come to more letters than this are not listed in a title.
const LONGEST_LIST: usize = 80;
/// More labels than this are too many to tell apart as steps from one colour to another.
const MOST_STEPS: usize = 6;

/// The words for a change, with its unit where that is not the measure's own.
pub fn in_points(subject: String, statistic: Statistic) -> String {
    match statistic {
        Statistic::Chance | Statistic::SumOfChances => subject + ", in percentage points",
        _ => subject,
    }
}

/// A scatter chart's bottom scale: its name for the middle of a sentence, and its label.
pub fn across(scenario: &Scenario, across: Across) -> (String, String) {
    match across {
        Across::Key(key) => (words::name(&scenario.key_at(key).name), words::axis(scenario.key_at(key))),
        Across::Measure(id) => (in_sentence(&words::measure(scenario, id)), words::measure(scenario, id)),
    }
}

/// A name such as `DPR` keeps its capitals.
fn in_sentence(name: &str) -> String {
    if name.chars().nth(1).is_some_and(char::is_uppercase) { name.into() } else { words::uncapital(name) }
}

pub struct Wording<'a> {
    pub scenario: &'a Scenario,
    pub request: &'a Request,
}

impl Wording<'_> {
    fn is_change(&self) -> bool {
        self.request.asked.kind == ChartKind::Difference
    }

    /// What its figures are written like.
    pub fn statistic(&self) -> Statistic {
        let each = || self.request.asked.measures().map(|id| self.scenario.measures[id].statistic);
        match each().next() {
            None => Statistic::Chance,
            Some(first) if each().all_equal() => first,
            Some(first) if first.is_percent() => Statistic::SumOfChances,
            Some(_) => Statistic::Mean,
        }
    }

    /// Its measures or outputs, by name.
    pub fn subject_axis(&self) -> Axis {
        let asked = &self.request.asked;
        match asked.kind.shows_output() {
            true => Axis::of_names(
                "output",
                self.request.output_names().map(|name| words::capital(&words::name(name))),
            ),
            false => Axis::of_names("measure", asked.measures().map(|id| words::measure(self.scenario, id))),
        }
    }

    /// The values of its outputs.
    pub fn output_axis(&self, values: Vec<Value>) -> Axis {
        let (name, label) = match self.request.output_names().exactly_one() {
            Ok(name) => (words::name(name), self.output_label(name)),
            Err(_) if self.shows_numbers() => ("value".into(), "Value".into()),
            Err(_) => ("outcome".into(), "Outcome".into()),
        };
        let in_order = self.shows_numbers() || values.len() <= MOST_STEPS;
        Axis { name, label, values, fractions: None, in_order }
    }

    /// Its description, unless the rules that are drawn describe it differently, or else its name.
    fn output_label(&self, name: &str) -> String {
        let (scenario, asked) = (self.scenario, &self.request.asked);
        let drawn = asked.cells.iter().map(|&cell| scenario.cells[cell].variant).dedup();
        let variants = drawn.chain(self.is_change().then_some(0)).map(|variant| &scenario.variants[variant]);
        let outputs =
            variants.filter_map(|variant| variant.rule.outputs.iter().find(|output| output.name == name));
        words::label(
            name,
            outputs.map(|output| output.description.as_deref()).all_equal_value().ok().flatten(),
        )
    }

    /// Its one measure in the words that describe the output: `Mean wounds dealt`, `Chance that the blade lands`.
    pub fn described(&self) -> Option<String> {
        let measure = &self.scenario.measures[self.request.asked.measures().exactly_one().ok()?];
        let (Arithmetic::Term(_), [term @ Term { of: Measured::Output(name), .. }]) =
            (&measure.arithmetic, &measure.terms[..])
        else {
            return None;
        };
        let label = in_sentence(&self.output_label(name));
        if measure.text != measure.formula || label == words::name(name) {
            return None;
        }
        let (first, rest) = label.split_once(' ').unwrap_or_default();
        let has_article = ["the", "a", "an"].contains(&first);
        let given = term.given.iter().map(|given| format!(", given {}", words::formula(given))).join("");
        // What stands before an output's name, such as `Mean `.
        let lead = words::term(&Term {
            statistic: term.statistic,
            of: Measured::Output(String::new()),
            given: None,
        });
        let words = match term.statistic {
            Statistic::Chance if has_article && rest.contains(' ') => format!("Chance that {label}"),
            Statistic::Chance if has_article => format!("{lead}{label}"),
            Statistic::Chance => format!("Chance: {label}"),
            _ if ["how", "what", "which"].contains(&first) => {
                format!("{}: {label}", lead.trim_end_matches("of ").trim_end())
            }
            _ => format!("{lead}{}", if has_article { rest } else { &label }),
        };
        Some(self.changed(words + &given))
    }

    fn changed(&self, subject: String) -> String {
        if self.is_change() { format!("Change in the {}", in_sentence(&subject)) } else { subject }
    }

    fn shows_numbers(&self) -> bool {
        let mut all = self.request.output_names().flat_map(|name| outputs(self.scenario, name));
        all.all(|output| output.kind == Kind::Number)
    }

    /// What the figures are, and the same with their unit.
    pub fn subject(&self) -> (String, String) {
        let plain = match (self.request.asked.kind, self.shows_numbers()) {
            (kind, _) if !kind.shows_output() => self.measures(),
            (ChartKind::AtLeast, true) => "Chance of this value or more".into(),
            (ChartKind::AtLeast, false) => "Chance of this outcome or a later one".into(),
            (ChartKind::AtMost, true) => "Chance of this value or less".into(),
            (ChartKind::AtMost, false) => "Chance of this outcome or an earlier one".into(),
            (_, true) => "Chance of each value".into(),
            (_, false) => "Chance of each outcome".into(),
        };
        let plain = self.changed(plain);
        (plain.clone(), if self.is_change() { in_points(plain, self.statistic()) } else { plain })
    }

    /// `Chance of success and chance of a botch`, or just `Chances` for a long list.
    fn measures(&self) -> String {
        let name = |(index, id)| match (index, words::measure(self.scenario, id)) {
            (0, first) => first,
            (_, later) => in_sentence(&later),
        };
        let names = self.request.asked.measures().enumerate().map(name).collect_vec();
        match words::list(&names) {
            list if names.len() == 1 || list.chars().count() <= LONGEST_LIST => list,
            _ if self.statistic().is_percent() => "Chances".into(),
            _ => "Measures".into(),
        }
    }

    /// `Chance of success, by aspect and presence`.
    pub fn title(&self, subject: String) -> String {
        let (asked, rule) = (&self.request.asked, self.scenario.rule());
        let names =
            self.request.output_names().map(|name| in_sentence(&self.output_label(name))).collect_vec();
        let lead = match asked.across {
            Some(bottom) => format!("{subject} against {}", across(self.scenario, bottom).0),
            None if names.is_empty() => subject,
            None if names == ["value"]
                && self.scenario.variants.iter().any(|other| other.rule.name != rule.name) =>
            {
                subject
            }
            // A bare roll such as 3d6 is a better name than that of its one output.
            None if names == ["value"] && rule.params.is_empty() && rule.name.len() <= 40 => {
                format!("{}: {}", rule.title.as_ref().unwrap_or(&rule.name), words::uncapital(&subject))
            }
            None => format!("{}: {}", words::capital(&words::list(&names)), words::uncapital(&subject)),
        };
        let keys = asked.shown().filter(|&key| asked.across.is_none() || Some(key) != asked.x);
        let names: Vec<_> = keys.map(|key| words::name(&self.scenario.key_at(key).name)).collect();
        if names.is_empty() { lead } else { format!("{lead}, by {}", words::list(&names)) }
    }

    pub fn subtitle(&self, file: &File) -> String {
        let (scenario, request) = (self.scenario, self.request);
        let change = self.is_change();
        let part = |(id, key): (KeyId, &Key)| {
            let value = file.cells.iter().map(|&cell| scenario.value(cell, id)).all_equal_value().ok();
            match (key.role, value.filter(|_| !request.shows(id))) {
                (Role::Variant, Some(variant)) if change => {
                    Some(format!("{variant}, compared with {}", scenario.base()))
                }
                (Role::Variant, None) if change => Some(format!("compared with {}", scenario.base())),
                // A base with no name of its own needs none, unless its variants have files too.
                (Role::Variant, Some(name))
                    if name.to_string() == BASE && !request.asked.split.contains(&id) =>
                {
                    None
                }
                (Role::Variant | Role::Case, Some(name)) => Some(name.to_string()),
                (_, Some(value)) if request.asked.split.contains(&id) => {
                    Some(words::setting(&key.name, value))
                }
                _ => None,
            }
        };
        let run_on = file.part.map(|(part, parts)| format!("part {part} of {parts}"));
        let parts = scenario.keys.iter().chain(&scenario.column_keys).enumerate().filter_map(part);
        words::capital(&parts.chain(run_on).join("; "))
    }
}
