//! What the page builds its controls from: a rule's parameters, outputs and functions.

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::{Value, json};

use super::charting::has_cases;
use super::files::Root;
use super::own;
use super::picking::{has_extends, house_of, picked, typed};
use super::problem::problems;
use super::salvage::points_into;
use super::sheets::matching;
use super::view::{View, with_unsaved};
use crate::error::{Error, Result};
use crate::lang::{
    Allowed, Arithmetic, BUILTINS, CheckedMeasure, Kind, Param, Rule, Signature, Statistic, Value as Setting,
    split_name,
};
use crate::report::figures::words;
use crate::scenario::{Cases, Draft, OptionsDraft};

/// Limits further apart than this would leave a slider too fine to set by hand.
const WIDEST_SLIDER: i64 = 40;
const BY_CASES: &str = "Set by the cases";

fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Truth => "truth",
        Kind::Label | Kind::Labels => "label",
        Kind::Dice => "dice",
        _ => "number",
    }
}

pub fn controls(root: &Root, view: &View) -> Result<Value> {
    let original = picked(root, &view.source)?;
    // A mistake in text that the page can edit is part of the answer.
    let unsound = |error: Error, draft: &Draft| match own::text(&original).and(view.more.text.as_ref()) {
        None => Err(error),
        Some(_) => Ok(json!({
            "sound": false,
            "problems": problems(&error.diagnostics, view),
            "files": root.stamps(draft.paths()),
        })),
    };
    let draft = match view.edited(root) {
        Ok(draft) => draft,
        Err(error) => return unsound(error, &original),
    };
    let house_file = view.house_file(root, &draft);
    let mut extended = Vec::new();
    // The editor's own `extends` lines, if it has any, say what its overrides replace.
    let parents = view.house_text().filter(|_| view.house.lines().any(has_extends)).and_then(|text| {
        let lines = text.lines().filter(|line| has_extends(line));
        let lines = lines.filter_map(|line| line.split(';').next()).join("\n");
        let edited = with_unsaved(draft.clone(), &house_file, lines);
        let mut loader = edited.loader();
        let parents = loader.load(&typed(&house_file)).ok();
        // The first is the editor's own.
        extended.extend(loader.tried.into_iter().skip(1));
        parents
    });
    // Stamped before they are read for the controls, so that a change in between shows as a change.
    let files = root.stamps(draft.paths().into_iter().chain(extended));
    // Mechanics on further lines.
    let others = draft.variants.iter().filter(|_| own::is_typed(&draft.rule) && view.more.text.is_some());
    let others = others.filter_map(|variant| Some(draft.loader().load(variant.rule.as_ref()?)));
    let (others, mut mistakes): (Vec<_>, Vec<_>) = others.partition_result();
    let rules = view.rules(root, &draft).map_err(|error| mistakes.insert(0, error));
    let (Ok((base, house)), true) = (rules, mistakes.is_empty()) else {
        return unsound(
            Error::input(mistakes.into_iter().flat_map(|error| error.diagnostics).collect()),
            &draft,
        );
    };
    let of_house = match &house {
        Some(Ok(house)) => &house.warnings[..],
        Some(Err(error)) => &error.diagnostics,
        None => &[],
    };
    let of_text = [&base].into_iter().chain(&others).flat_map(|rule| &rule.warnings).filter(|warning| {
        warning.span.as_ref().is_some_and(|span| view.more.text.as_ref() == Some(&span.source.text))
    });
    let found = problems(of_text.chain(of_house), view).into_iter().unique().collect_vec();
    let sound = house.as_ref().and_then(|house| house.as_ref().ok());
    let rules = || [&base].into_iter().chain(sound).chain(&others);

    let params = rules().flat_map(|rule| &rule.params).unique_by(|param| &param.name);
    let (mut ruled, sheet) = (ruled(&draft), matching(&draft));
    for param in params.clone().filter(|param| sheet.as_ref().is_some_and(|sheet| sheet.sets(param))) {
        ruled.entry(param.name.clone()).or_insert(BY_CASES.into());
    }
    let own = draft.measures.iter().map(|measure| listed(measure.text().trim(), rules()));
    let mut offered = own.chain(rules().flat_map(measures)).unique_by(|it| it["label"].clone()).collect_vec();
    let shown = view.measure.trim();
    if !shown.is_empty() && !offered.iter().any(|choice| choice["value"] == shown) {
        offered.push(listed(shown, rules()));
    }
    let variables =
        base.trial.variables.iter().map(|variable| &variable.name).filter(|name| !name.is_empty());
    let outputs = rules().flat_map(|rule| &rule.outputs).unique_by(|output| &output.name);
    let outputs = outputs.map(|output| {
        choice(&output.name, words::capital(&words::name(&output.name)), output.kind, Some(&output.name))
    });
    let functions = parents.as_ref().unwrap_or(&base).overridable.iter().map(|function| {
        json!({ "name": function.name, "signature": function.to_string(), "comment": function.comment, "text": unchanged(function) })
    });
    Ok(json!({
        "title": draft.title.as_ref().or(base.title.as_ref()).unwrap_or(&base.name),
        "params": params.map(|param| control(param, sound, ruled.get(&param.name))).collect_vec(),
        "outputs": outputs.collect_vec(),
        "measures": offered,
        // The mistakes in each of those that has any.
        "faulty": faulty(root, view),
        "functions": functions.collect_vec(),
        // The original's text, with all that it extends.
        "sources": base.sources.iter().rev().map(|source| &source.text).collect_vec(),
        "source_names": base.sources.iter().rev().map(|source| source.file_name()).collect_vec(),
        // Whether the scenario's cases are one more axis, whether its variants are of equal standing, and whether it has any.
        "cases": has_cases(&draft),
        "variants": draft.base.rule.is_some() && !draft.variants.is_empty(),
        "compared": house.is_some() || draft.variants.len() > usize::from(house_of(root, &draft).is_some()),
        "sheet": sheet,
        // Whether the rule is one that a house rule can extend.
        "extendable": !own::is_typed(&draft.rule),
        // For the editor to complete.
        "builtins": BUILTINS.iter().map(|builtin| builtin.name).collect_vec(),
        "variables": variables.unique().collect_vec(),
        // Whether the editor holds a house rule, and whether it is sound.
        "house": house.is_some(),
        "sound": !matches!(house, Some(Err(_))),
        "problems": found,
        // Every file that the view reads.
        "files": files,
    }))
}

fn faulty(root: &Root, view: &View) -> Value {
    let Ok(draft) = view.played(root) else { return json!({}) };
    let mistakes = draft.check(&OptionsDraft::default()).err().map_or(Vec::new(), |error| error.diagnostics);
    let each = draft.measures.iter().filter_map(|measure| {
        let own = mistakes.iter().filter(|mistake| mistake.is_error() && points_into(mistake, measure));
        let own = problems(own, view);
        (!own.is_empty()).then(|| (measure.text().trim(), own))
    });
    each.collect()
}

/// `ruled` says why it cannot be set here.
fn control(param: &Param, house: Option<&Rule>, ruled: Option<&String>) -> Value {
    let mut in_house = house.iter().flat_map(|house| &house.params);
    let differing = in_house.find(|own| own.name == param.name && own.default != param.default);
    let (limits, choices) = match &param.allowed {
        Allowed::Any => (None, None),
        Allowed::Range(range) => (Some([range.start(), range.end()]), None),
        Allowed::List(values) => (None, Some(values.iter().map(ToString::to_string).collect_vec())),
    };
    json!({
        "name": param.name,
        "description": param.description,
        "kind": kind_name(param.kind),
        "default": param.default.to_string(),
        "house_default": differing.map(|own| own.default.to_string()),
        "limits": limits,
        "slider": slider(param),
        "choices": choices,
        "ruled": ruled,
    })
}

/// The usual values: all that a narrow range allows, or else more of them the wider it is.
fn slider(param: &Param) -> Option<[i64; 2]> {
    let Setting::Number(usual) = param.default else { return None };
    let (usual, mut reach) = (i64::from(usual), (2 * i64::from(usual).abs()).max(10));
    let [least, most] = match &param.allowed {
        Allowed::Range(range) => [*range.start(), *range.end()].map(i64::from),
        _ => return Some([usual - reach, usual + reach]),
    };
    if most - least <= WIDEST_SLIDER {
        return Some([least, most]);
    }
    reach = reach.max((most - least).isqrt().min(100) / 10 * 10);
    Some([least.max(usual - reach), most.min(usual + reach)])
}

/// `output` is the one that it reads, if it reads just one.
fn choice(value: &str, label: String, kind: Kind, output: Option<&str>) -> Value {
    json!({ "value": value, "label": label, "kind": kind_name(kind), "output": output })
}

/// One of the scenario's own measures.
fn listed<'r>(text: &str, mut rules: impl Iterator<Item = &'r Rule>) -> Value {
    let (formula, name) = split_name(&typed(text));
    let checked = rules.find_map(|rule| CheckedMeasure::parse(rule, &[], &formula).ok());
    let term = checked.as_ref().filter(|it| it.arithmetic == Arithmetic::Term(0)).map(|it| &it.terms[0]);
    let name = name.map(|name| name.text().to_owned());
    let label = name.clone().or(term.map(words::term)).unwrap_or(text.into());
    let is_chance = term.is_some_and(|term| term.statistic == Statistic::Chance);
    let kind = if is_chance { Kind::Truth } else { Kind::Number };
    let mut choice = choice(text, label, kind, term.and_then(|term| term.output()));
    (choice["formula"], choice["name"]) = (formula.text().into(), name.into());
    choice
}

/// A definition that, as an override, changes nothing.
/// In a copy of a function's body, `base` would be that very function, and its change would apply twice.
fn unchanged(function: &Signature) -> String {
    let text = function.span.text();
    match text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == "base") {
        true => format!("fn {function} = base({})", function.arguments.join(", ")),
        false => text.into(),
    }
}

fn measures(rule: &Rule) -> impl Iterator<Item = Value> {
    rule.outputs.iter().enumerate().flat_map(|(index, output)| {
        let usual = CheckedMeasure::usual(rule, index).into_iter();
        usual.map(|measure| {
            choice(&measure.text, words::term(&measure.terms[0]), output.kind, Some(&output.name))
        })
    })
}

/// The parameters that a scenario's formulas and listed cases decide, each with the reason.
fn ruled(draft: &Draft) -> IndexMap<String, String> {
    let mut ruled = IndexMap::new();
    if let Cases::Listed(cases) = &draft.cases {
        let set = cases.iter().flat_map(|case| &case.set);
        ruled.extend(set.map(|setting| (setting.name.text().to_owned(), BY_CASES.to_owned())));
    }
    let by_base = format!("Set by the variant {}", draft.base.name.text());
    ruled.extend(draft.base.set.iter().map(|setting| (setting.name.text().into(), by_base.clone())));
    for derived in &draft.derive {
        let formula = derived.values.iter().map(|formula| formula.text()).join(", ");
        ruled.insert(derived.name.text().into(), format!("Follows {formula}"));
    }
    ruled
}
