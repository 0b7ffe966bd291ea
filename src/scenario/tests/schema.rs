//! Holds the JSON Schema to the reader.

use itertools::Itertools;
use serde_json::Value;

use super::check_with;

const SCHEMA: &str = include_str!("../../../schema/scenario.schema.json");

/// Each table of fixed keys: where it is in the schema, and a scenario with `@` where a line of it goes.
const TABLES: [(&str, &str); 7] = [
    ("/properties", "@\nrule = 'ritual'"),
    ("/properties/style/properties", "rule = 'ritual'\n[style]\n@"),
    ("/properties/sheet/properties", "sheet.@\nrule = 'ritual'\ncases = 'cast.csv'"),
    ("/properties/variants/additionalProperties/properties", "rule = 'ritual'\n[variants.a]\n@"),
    ("/properties/targets/items/properties", "rule = 'ritual'\n[[targets]]\n@\ngoal = 'margin = 1'"),
    (
        "/properties/charts/items/properties",
        "rule = 'ritual'\nsweep = { aspect = '4..5', presence = '4..5' }\nvariants.a = {}\n[[charts]]\n@",
    ),
    (
        "/properties/tables/items/properties",
        "rule = 'ritual'\nsweep = { aspect = '4..5', presence = '4..5' }\nvariants.a = {}\n[[tables]]\n@",
    ),
];

/// The choices that the reader lists when it refuses a word.
fn offered(scenario: &str) -> Vec<String> {
    let error = check_with(scenario, &[]).unwrap_err();
    let mut hints = error.diagnostics[0].hints.iter().map(ToString::to_string);
    let listed = hints
        .find_map(|hint| hint.strip_prefix("choose from ").map(str::to_owned))
        .unwrap_or_else(|| panic!("{error}"));
    listed.split(", ").map(|word| word.trim_matches('`').into()).sorted().collect()
}

fn sorted_words(list: &Value) -> Vec<String> {
    list.as_array().unwrap().iter().filter_map(Value::as_str).map(String::from).sorted().collect()
}

#[test]
fn the_schema_has_just_the_keys_and_choices_that_the_reader_has() {
    let schema: Value = serde_json::from_str(SCHEMA).unwrap();
    for (pointer, scenario) in TABLES {
        let keys = schema.pointer(pointer).unwrap().as_object().unwrap();
        assert_eq!(
            keys.keys().sorted().cloned().collect_vec(),
            offered(&scenario.replace('@', "qqqqqqqq = 1"))
        );
        for (key, about) in keys.iter().filter(|(_, about)| about["enum"][0].is_string()) {
            let line = format!("{key} = 'qqqqqqqq'");
            assert_eq!(sorted_words(&about["enum"]), offered(&scenario.replace('@', &line)));
        }
    }
    let formats = offered("rule = 'ritual'\nstyle.formats = ['qqqqqqqq']");
    assert_eq!(sorted_words(&schema["definitions"]["file_format"]["enum"]), formats);
    let formats = offered("rule = 'ritual'\n[[tables]]\nformats = ['qqqqqqqq']");
    assert_eq!(sorted_words(&schema["definitions"]["table_format"]["enum"]), formats);
}

#[test]
fn the_reader_takes_each_value_that_the_schema_offers_and_keeps_its_bounds() {
    let schema: Value = serde_json::from_str(SCHEMA).unwrap();
    for (pointer, scenario) in TABLES {
        for (key, about) in schema.pointer(pointer).unwrap().as_object().unwrap() {
            let others = scenario.lines().filter(|line| {
                !line.starts_with(&format!("{key} =")) || key == "rule" && !scenario.starts_with('@')
            });
            let scenario = others.format("\n").to_string();
            let with = |value: &Value| check_with(&scenario.replace('@', &format!("{key} = {value}")), &[]);
            for value in ["examples", "enum"].iter().filter_map(|list| about[list].as_array()).flatten() {
                // A scatter chart is the one kind with a key that cannot be left out.
                let more = if value == "scatter" { "\nx = 'margin'" } else { "" };
                check_with(&scenario.replace('@', &format!("{key} = {value}{more}")), &[]).unwrap();
            }
            for (bound, past) in [("minimum", -1), ("maximum", 1)] {
                if let Some(bound) = about[bound].as_i64() {
                    with(&bound.into()).unwrap();
                    assert!(with(&(bound + past).into()).is_err(), "{key}");
                }
            }
        }
    }
}
