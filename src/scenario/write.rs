//! A draft back to the text of a scenario file.

use toml::{Table, Value};

use super::draft::{BASE, Cases, Draft, Setting, SheetDraft};
use crate::source::Span;

impl Draft {
    /// A scenario file that says the same.
    pub fn to_toml(&self) -> String {
        self.to_table().to_string()
    }

    pub(super) fn to_table(&self) -> Table {
        let mut file = Table::new();
        let mut put = |key: &str, value: Option<Value>| {
            let is_empty = |value: &Value| {
                value.as_table().is_some_and(Table::is_empty) || value.as_array().is_some_and(Vec::is_empty)
            };
            file.extend(value.filter(|value| !is_empty(value)).map(|value| (key.into(), value)));
        };
        let options = &self.options;
        put("title", self.title.clone().map(Value::from));
        put("notes", self.notes.clone().map(Value::from));
        if self.base.rule.is_none() {
            put("rule", Some(text(&self.rule)));
            put("base", (self.base.name.text() != BASE).then(|| text(&self.base.name)));
        }
        put("trials", options.trials.map(|trials| plain(&trials.to_string())));
        put("precision", options.precision.map(|precision| percentage(precision).into()));
        put("seed", options.seed.map(|seed| plain(&seed.to_string())));
        put("engine", options.engine.map(|engine| engine.name().into()));
        put("measures", Some(Value::Array(self.measures.iter().map(text).collect())));
        put("set", Some(table(&self.set)));
        put("sweep", Some(table(&self.sweep)));
        put("derive", Some(table(&self.derive)));
        put("cases", Some(self.cases_table()));
        put("sheet", Some(self.sheet_table()));
        put("variants", Some(self.variants_table()));
        put("targets", Some(self.targets_list()));
        put("charts", Some(Value::Array(self.charts.iter().map(table).collect())));
        put("tables", Some(self.tables_list()));
        put("style", Some(table(&self.style)));
        file
    }

    fn cases_table(&self) -> Value {
        match &self.cases {
            Cases::File(path) => text(path),
            Cases::Listed(cases) => {
                let each = cases.iter().map(|case| {
                    let kept =
                        |setting: &&Setting| !self.given.iter().any(|name| name == setting.name.text());
                    (case.name.text().into(), table(case.set.iter().filter(kept)))
                });
                Value::Table(each.collect())
            }
        }
    }

    fn sheet_table(&self) -> Value {
        let SheetDraft { name, names, condition, columns, .. } = &self.sheet;
        let keys = [
            ("name", name.as_ref().map(text)),
            ("names", (!names.is_empty()).then(|| Value::Array(names.iter().map(text).collect()))),
            ("where", condition.as_ref().map(text)),
            ("columns", (!columns.is_empty()).then(|| table(columns))),
        ];
        Value::Table(keys.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect())
    }

    fn variants_table(&self) -> Value {
        let each = self.sides().skip(self.base.rule.is_none().into()).map(|variant| {
            let rules = [("rule", &variant.rule), ("with", &variant.with)].into_iter();
            let rules = rules.filter_map(|(key, rule)| Some((key.into(), text(rule.as_ref()?))));
            let set = (!variant.set.is_empty()).then(|| ("set".into(), table(&variant.set)));
            (variant.name.text().into(), Value::Table(rules.chain(set).collect()))
        });
        Value::Table(each.collect())
    }

    fn tables_list(&self) -> Value {
        let each = self.tables.iter().map(|draft| {
            let mut keys = table(&draft.keys);
            if let Some(keys) = keys.as_table_mut().filter(|_| !draft.labels.is_empty()) {
                keys.insert("labels".into(), table(&draft.labels));
            }
            keys
        });
        Value::Array(each.collect())
    }

    fn targets_list(&self) -> Value {
        let each = self.targets.iter().map(|target| {
            let condition = target.condition.as_ref().map(|condition| ("where".into(), text(condition)));
            Value::Table([("goal".into(), text(&target.goal))].into_iter().chain(condition).collect())
        });
        Value::Array(each.collect())
    }
}

fn text(span: &Span) -> Value {
    span.text().into()
}

/// A number or truth bare, where that reads back as the same text, and anything else in quotes.
fn plain(text: &str) -> Value {
    let bare = text.parse().map(Value::Integer).or(text.parse().map(Value::Boolean));
    bare.ok().filter(|value| value.to_string() == text).unwrap_or_else(|| text.into())
}

/// Moves the decimal point in the text, so that the same number is read back.
fn percentage(fraction: f64) -> String {
    let digits = format!("{:0<4}", fraction.to_string());
    let (whole, decimals) = digits[2..].split_at(2);
    let number = format!("{}.{decimals}", whole.strip_prefix('0').unwrap_or(whole));
    format!("{}%", number.trim_end_matches('.'))
}

fn table<'s>(settings: impl IntoIterator<Item = &'s Setting>) -> Value {
    let each = settings.into_iter().map(|setting| {
        let value = match setting.values.as_slice() {
            [value] => plain(value.text()),
            values => Value::Array(values.iter().map(|value| plain(value.text())).collect()),
        };
        (setting.name.text().into(), value)
    });
    Value::Table(each.collect())
}
