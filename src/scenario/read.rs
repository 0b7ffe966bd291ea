//! A scenario file's layout: which keys stand where.

use std::path::Path;
use std::sync::Arc;

use super::draft::{CaseDraft, Cases, Draft, Setting, TableDraft, TargetDraft, VariantDraft};
use super::options::{both_trials_and_precision, parse_precision, parse_trials};
use super::spelling::{PLAIN_KEYS, misplaced, unknown};
use super::syntax::{self, Node, TomlTable};
use super::{chart_keys, stem_of, style, style_file, table_keys};
use crate::error::{Diagnostic, Result, brief};
use crate::files::{Files, has_extension};
use crate::hint::Hint;
use crate::limits::{FILE_BYTES, grouped};
use crate::mistakes::Mistakes;
use crate::source::{Source, Span};

pub(super) const HEADINGS: [&str; 10] =
    ["set", "sweep", "derive", "cases", "sheet", "variants", "targets", "charts", "tables", "style"];

impl Draft {
    /// Reads a scenario file.
    pub fn read(files: Arc<dyn Files>, path: &Path) -> Result<Self> {
        if has_extension(path, "rules") {
            let name = path.display();
            return Err(Diagnostic::error(format!("`{name}` is a rule, not a scenario"))
                .hint(format!("try `sortilege odds {name}`, or name it after `rule =` in a `.toml` file"))
                .into());
        }
        let source = files.text(path)?;
        let mut draft = Self::parse(files, &source, path.parent().unwrap_or(Path::new("")))?;
        draft.stem = Some(stem_of(path));
        draft.path = Some(path.into());
        Ok(draft)
    }

    /// Reads a scenario's text, whose paths are relative to `folder`.
    pub fn parse(files: Arc<dyn Files>, source: &Arc<Source>, folder: &Path) -> Result<Self> {
        if source.text.len() as u64 > FILE_BYTES {
            let message = format!("this scenario is larger than {} bytes, the limit", grouped(FILE_BYTES));
            return Err(Diagnostic::error(message).hint("split it up").into());
        }
        let mut reader =
            Reader { draft: Self::new(files, Span::new(source, 0..0)), mistakes: Mistakes::default() };
        let table = syntax::parse(source)?;
        if style_file::is_style(&table) {
            let mistake = Diagnostic::error("this is a style, not a scenario: it names no rule");
            let hint = format!("a scenario uses it with `from = \"{}\"` under `[style]`", source.file_name());
            return Err(mistake.at(&table[0].0).hint(hint).hint(Hint::NameRule).into());
        }
        for (key, node) in &table {
            let read = reader.top(key, node);
            reader.mistakes.take(read)?;
        }
        let Reader { mut draft, mut mistakes } = reader;
        let has = |wanted: &str| table.iter().any(|(key, _)| key.text() == wanted);
        if !has("rule") {
            mistakes.need(draft.take_base_from_variants(has("base")))?;
        } else if draft.rule.range == (0..0) {
            return Err(mistakes.all());
        }
        draft.folder = folder.into();
        draft.mistakes = mistakes;
        Ok(draft)
    }

    /// With no rule of its own, a scenario starts from its first variant, or from the one that `base` names.
    fn take_base_from_variants(&mut self, is_named: bool) -> Result<(), Diagnostic> {
        let no_rule = Diagnostic::error("this scenario names no rule").at(&self.rule).hint(Hint::NameRule);
        if self.variants.is_empty() {
            return Err(no_rule);
        }
        let (wanted, names) = (&self.base.name, self.variants.iter().map(|variant| variant.name.text()));
        let index = names.clone().position(|name| !is_named || name == wanted.text()).ok_or_else(|| {
            let message = "with no `rule` above the first heading, `base` must be one of the variants";
            Diagnostic::error(message).at(wanted).suggest(wanted.text(), names)
        })?;
        self.base = self.variants.remove(index);
        let name = brief(self.base.name.text());
        let rule = self.base.rule.clone().filter(|_| self.base.with.is_none());
        self.rule = rule.ok_or_else(|| {
            no_rule.hint(format!("or start from the variant `{name}`: it then needs a `rule`, and no `with`"))
        })?;
        Ok(())
    }
}

struct Reader {
    draft: Draft,
    mistakes: Mistakes,
}

impl Reader {
    fn top(&mut self, key: &Span, node: &Node) -> Result<()> {
        let value = || text(key, node);
        let options = &mut self.draft.options;
        match key.text() {
            "format" => format(value()?)?,
            "title" => self.draft.title = Some(value()?.text().into()),
            "notes" => self.draft.notes = Some(value()?.text().trim().replace("\r\n", "\n")),
            "rule" => self.draft.rule = value()?.clone(),
            "base" => self.draft.base.name = value()?.clone(),
            "trials" | "precision" if options.trials.is_some() || options.precision.is_some() => {
                return Err(both_trials_and_precision().at(key).into());
            }
            "trials" => options.trials = Some(parsed(value()?, parse_trials)?),
            "precision" => options.precision = Some(parsed(value()?, parse_precision)?),
            "seed" => options.seed = Some(parsed(value()?, seed)?),
            "engine" => options.engine = Some(parsed(value()?, str::parse)?),
            "measures" => self.draft.measures = setting(key, node)?.values,
            "set" => self.draft.set = self.settings(table(key, node, "[set]")?)?,
            "sweep" => self.draft.sweep = self.settings(table(key, node, "[sweep]")?)?,
            "derive" => self.draft.derive = self.settings(table(key, node, "[derive]")?)?,
            "style" => self.draft.style = self.settings(table(key, node, "[style]")?)?,
            "cases" => self.draft.cases = self.cases(key, node)?,
            "sheet" => self.sheet(key, node)?,
            "variants" => self.variants(key, node)?,
            "targets" => self.targets(key, node)?,
            "charts" => {
                for chart in tables(key, node)? {
                    let chart = self.settings(chart)?;
                    self.draft.charts.push(chart);
                }
            }
            "tables" => self.tables(key, node)?,
            name => {
                let mistake = unknown(key, "a key of a scenario", PLAIN_KEYS.iter().chain(&HEADINGS));
                return Err(match node {
                    _ if style::KEYS.contains(&name) => mistake.hint("it belongs under `[style]`"),
                    _ if chart_keys::KEYS.contains(&name) => mistake.hint("it belongs under `[[charts]]`"),
                    _ if table_keys::KEYS.contains(&name) => mistake.hint("it belongs under `[[tables]]`"),
                    Node::Text(_) => mistake.hint("a parameter goes under `[set]` or `[sweep]`"),
                    _ => mistake,
                }
                .into());
            }
        }
        Ok(())
    }

    fn settings(&mut self, table: &TomlTable) -> Result<Vec<Setting>> {
        let mut settings = Vec::new();
        for (key, node) in table {
            settings.extend(self.mistakes.take(setting(key, node))?);
        }
        Ok(settings)
    }

    fn cases(&mut self, key: &Span, node: &Node) -> Result<Cases> {
        if let Node::Text(path) = node {
            return Ok(Cases::File(path.clone()));
        }
        let mut cases = Vec::new();
        for (name, case) in table(key, node, "[cases.NAME]")? {
            if let Some(set) = self.mistakes.take(table(name, case, "[cases.NAME]"))? {
                cases.push(CaseDraft { name: name.clone(), set: self.settings(set)? });
            }
        }
        Ok(Cases::Listed(cases))
    }

    fn sheet(&mut self, heading: &Span, node: &Node) -> Result<()> {
        let keys = table(heading, node, "[sheet]").map_err(|mistake| match node {
            Node::Text(_) => mistake.hint("the tab is its `name`, and the file is the scenario's `cases`"),
            _ => mistake,
        })?;
        self.draft.sheet.heading = Some(heading.clone());
        for (key, node) in keys {
            let read = self.sheet_key(key, node);
            self.mistakes.take(read)?;
        }
        Ok(())
    }

    fn sheet_key(&mut self, key: &Span, node: &Node) -> Result<()> {
        match key.text() {
            "name" => self.draft.sheet.name = Some(text(key, node)?.clone()),
            "names" => self.draft.sheet.names = setting(key, node)?.values,
            "where" => self.draft.sheet.condition = Some(text(key, node)?.clone()),
            "columns" => {
                self.draft.sheet.columns =
                    self.settings(table(key, node, "columns = { ac = \"Armour Class\" }")?)?;
            }
            _ => {
                let mistake = unknown(key, "a key of `[sheet]`", ["name", "names", "where", "columns"]);
                return Err(misplaced(mistake, key).into());
            }
        }
        Ok(())
    }

    fn variants(&mut self, key: &Span, node: &Node) -> Result<()> {
        for (name, node) in table(key, node, "[variants.NAME]")? {
            let mut variant = VariantDraft::named(name.clone());
            let keys = self.mistakes.take(table(name, node, "[variants.NAME]"))?;
            for (key, node) in keys.into_iter().flatten() {
                match key.text() {
                    "rule" => variant.rule = self.mistakes.take(text(key, node))?.cloned(),
                    "with" => variant.with = self.mistakes.take(text(key, node))?.cloned(),
                    "set" => {
                        if let Some(set) = self.mistakes.take(table(key, node, "set = { name = 1 }"))? {
                            variant.set = self.settings(set)?;
                        }
                    }
                    other => self.mistakes.add(
                        unknown(key, "a key of a variant", ["rule", "with", "set"])
                            .hint(format!("a parameter goes in `set = {{ {} = ... }}`", brief(other))),
                    )?,
                }
            }
            self.draft.variants.push(variant);
        }
        Ok(())
    }

    fn tables(&mut self, heading: &Span, node: &Node) -> Result<()> {
        for entries in tables(heading, node)? {
            let mut draft = TableDraft::default();
            for (key, node) in entries {
                if key.text() != "labels" {
                    draft.keys.extend(self.mistakes.take(setting(key, node))?);
                } else if let Some(labels) =
                    self.mistakes.take(table(key, node, "labels = { ac = \"Armour\" }"))?
                {
                    draft.labels = self.settings(labels)?;
                }
            }
            self.draft.tables.push(draft);
        }
        Ok(())
    }

    fn targets(&mut self, heading: &Span, node: &Node) -> Result<()> {
        for target in tables(heading, node)? {
            let (mut goal, mut condition) = (None, None);
            for (key, node) in target {
                match key.text() {
                    "goal" => goal = Some(self.mistakes.take(text(key, node))?),
                    "where" => condition = self.mistakes.take(text(key, node))?.cloned(),
                    _ => self
                        .mistakes
                        .add(misplaced(unknown(key, "a key of a target", ["goal", "where"]), key))?,
                }
            }
            match goal {
                Some(Some(goal)) => self.draft.targets.push(TargetDraft { goal: goal.clone(), condition }),
                Some(None) => {}
                None => self.mistakes.add(
                    Diagnostic::error("this target has no goal")
                        .at(target.first().map_or(heading, |(key, _)| key))
                        .hint("add a line such as `goal = \"success >= 50%\"`"),
                )?,
            }
        }
        Ok(())
    }
}

fn parsed<T>(typed: &Span, parse: impl Fn(&str) -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
    parse(typed.text()).map_err(|mistake| mistake.at(typed))
}

fn seed(text: &str) -> Result<u64, Diagnostic> {
    text.replace('_', "").parse().map_err(|_| {
        Diagnostic::error(format!("`{}` is not a seed", brief(text)))
            .hint("write any whole number from 0 up, of at most 19 digits")
    })
}

fn format(typed: &Span) -> Result<(), Diagnostic> {
    if typed.text() == "1" {
        return Ok(());
    }
    Err(Diagnostic::error(format!("this version reads only `format = 1`, not `{}`", brief(typed.text())))
        .at(typed)
        .hint(
            "`format` is the version of the file's layout; charts' file types are `formats` under `[style]`",
        ))
}

fn wrong_shape(key: &Span, wanted: &str) -> Diagnostic {
    Diagnostic::error(format!("`{}` takes {wanted}", brief(key.text()))).at(key)
}

fn text<'n>(key: &Span, node: &'n Node) -> Result<&'n Span, Diagnostic> {
    match node {
        Node::Text(text) => Ok(text),
        _ => Err(wrong_shape(key, "one value").hint(format!("write `{} = \"...\"`", brief(key.text())))),
    }
}

pub(super) fn setting(key: &Span, node: &Node) -> Result<Setting, Diagnostic> {
    let items = match node {
        Node::List(items) => items.as_slice(),
        single => std::slice::from_ref(single),
    };
    let values: Option<_> = items.iter().map(|item| text(key, item).ok().cloned()).collect();
    let values = values.ok_or_else(|| {
        wrong_shape(key, "a value or a plain list")
            .hint("write it like `8`, `true`, `\"4..8\"` or `[1, 3, 5]`")
    })?;
    Ok(Setting { name: key.clone(), values })
}

fn table<'n>(key: &Span, node: &'n Node, form: &str) -> Result<&'n TomlTable, Diagnostic> {
    match node {
        Node::Table(table) => Ok(table),
        _ => Err(wrong_shape(key, "names with their values").hint(format!("the form is `{form}`"))),
    }
}

fn tables<'n>(key: &Span, node: &'n Node) -> Result<Vec<&'n TomlTable>, Diagnostic> {
    let form = format!("[[{}]]", key.text());
    match node {
        Node::List(items) => items.iter().map(|item| table(key, item, &form)).collect(),
        _ => Err(wrong_shape(key, "double brackets").hint(format!("write `{form}` above each one"))),
    }
}
