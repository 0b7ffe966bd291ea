use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::cli::Context;
use crate::cli::columns::Columns;
use crate::cli::creating::{create, is_taken};
use crate::cli::flags::{is_bundled, rule_or_part, seen_from};
use crate::cli::status::Status;
use crate::cli::text::{Text, accent, quoted, strong};
use crate::error::{Diagnostic, Result, brief};
use crate::files::has_extension;
use crate::lang::{Allowed, Kind, Param, Rule, Value};

/// Start a house rule, with a scenario that compares it with the original
#[derive(clap::Args)]
#[command(after_help = "\
Writes NAME.rules and NAME.toml, unless either is already there. A house rule
on a part, which several rules share, gets no scenario: try it with `run --with`.

Examples:
  sortilege new capped --from ritual
  sortilege new harsher --from capped.rules
  sortilege new swingy --from exalted-dice")]
pub struct New {
    /// What to call the house rule
    name: PathBuf,

    /// The rule to change: a bundled rule or part, a .rules file, or dice
    #[arg(long, value_name = "RULE")]
    from: String,
}

impl New {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let name = self.stem()?;
        let folder = self.name.parent().unwrap_or(Path::new(""));
        let rule = rule_or_part(&self.from)?;
        let paths = ["rules", "toml"].map(|kind| folder.join(format!("{name}.{kind}")));
        let is_part = rule.outputs.is_empty();
        if let Some(taken) = paths.iter().take(if is_part { 1 } else { 2 }).find(|path| is_taken(path)) {
            let message = format!("`{}` is already there", taken.display());
            let hint = "choose another name, or move that file: nothing is overwritten";
            return Err(Diagnostic::error(message).hint(hint).into());
        }

        let original = seen_from(folder, &self.from);
        let house_rule = if is_part || has_extension(&self.from, "rules") || is_bundled(&self.from) {
            extension(name, &original, &rule)
        } else {
            format!("# Change these dice, and compare the result with the original.\n{original}\n")
        };
        create(&paths[0], house_rule.as_bytes())?;
        let terminal = &context.terminal;
        if is_part {
            let rules = paths[0].display().to_string();
            terminal.say(
                strong(format!("Wrote {rules}."))
                    .then(" Make your change there, then try it on a folder of scenarios:"),
            );
            terminal.say_under(accent(format!("sortilege run scenarios --with {}", quoted(&rules))));
            return Ok(Status::Done);
        }
        create(&paths[1], scenario(name, &original, &rule).as_bytes())
            .inspect_err(|_| drop(fs::remove_file(&paths[0])))?;

        let [rules, toml] = paths.map(|path| path.display().to_string());
        terminal.say(
            strong(format!("Wrote {rules} and {toml}.")).then(format!(" Make your change in {rules}, then:")),
        );
        let mut next = Columns::default().left("").left("");
        let (from, rules, toml) = (quoted(&self.from), quoted(&rules), quoted(&toml));
        next.push([accent(format!("sortilege roll {rules}")), Text::from("watch one trial")]);
        next.push([accent(format!("sortilege compare {from} {rules}")), "see what it changes".into()]);
        next.push([accent(format!("sortilege run {toml}")), "make charts and a report".into()]);
        terminal.table(&next, 1);
        Ok(Status::Done)
    }

    fn stem(&self) -> Result<&str> {
        let name = self.name.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let stem = (name.strip_suffix(".rules").or(name.strip_suffix(".toml"))).unwrap_or(name);
        let fits = |c: char| c.is_alphanumeric() || "-_ '+".contains(c);
        if stem.starts_with(char::is_alphanumeric) && !stem.ends_with(' ') && stem.chars().all(fits) {
            return Ok(stem);
        }
        let message = format!("`{}` cannot name a house rule", brief(&self.name.to_string_lossy()));
        let hint = "use letters, digits and hyphens, as in `capped-ritual`";
        Err(Diagnostic::error(message).hint(hint).into())
    }
}

/// A house rule that changes nothing yet, with each thing that it could change as a comment.
fn extension(name: &str, original: &str, rule: &Rule) -> String {
    let mut text = format!(
        "# A house rule: all of the original, but for what you override here.\n\
         # To switch a line on, take away the `# ` before it, then change it.\n\
         extends \"{original}\"\n\
         title \"{name}\"\n"
    );
    if let Some(param) = rule.params.first() {
        text += "\n# Give a parameter another default.\n";
        text += &format!("# override param {} = {}\n", param.name, literal(&param.default));
    }
    if !rule.overridable.is_empty() {
        text += "\n# Replace a step of the rule. `base(...)` is what the original gives, so\n\
                 # `base(...) + 1` is one more, and `min(base(...), 2)` caps it at two.\n";
    }
    for function in &rule.overridable {
        text += "\n";
        for line in textwrap::wrap(function.comment.as_deref().unwrap_or_default(), 76) {
            text += &if line.is_empty() { String::new() } else { format!("# {line}\n") };
        }
        text += &format!("# override fn {function} = base({})\n", function.arguments.join(", "));
    }
    text
}

fn scenario(name: &str, original: &str, rule: &Rule) -> String {
    let string = |text: &str| toml::Value::from(text).to_string();
    let mut text = format!(
        "# Compares the house rule with the original, which the results call `base`.\n\
         title = {}\n\
         rule = {}\n",
        string(&format!("What does {name} change?")),
        string(original),
    );
    let shown = rule.outputs.iter().filter(|output| output.kind != Kind::Label);
    let measures = shown.map(|output| string(&output.name)).join(", ");
    if !measures.is_empty() {
        text += &format!("measures = [{measures}]\n");
    }
    let mut axes = rule.params.iter().filter_map(axis).take(2);
    if let Some(first) = axes.next() {
        text += &format!("\n# Every combination of these values is tried.\n[sweep]\n{first}\n");
        text.extend(axes.map(|second| format!("# {second}\n")));
    }
    let variant = if name == "base" { "house" } else { name };
    let is_bare = variant.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    let key = if is_bare { variant.into() } else { string(variant) };
    text + &format!("\n[variants.{key}]\nrule = {}\n", string(&format!("{name}.rules")))
}

/// A line that sweeps a number around its default, if it has limits to keep within.
fn axis(param: &Param) -> Option<String> {
    let (Value::Number(default), Allowed::Range(range)) = (&param.default, &param.allowed) else {
        return None;
    };
    let low = default.saturating_sub(3).max(*range.start());
    let high = default.saturating_add(3).min(*range.end());
    Some(format!("{} = \"{low}..{high}\"", param.name))
}

fn literal(value: &Value) -> String {
    match value {
        Value::Label(label) => crate::lang::label::quoted(label),
        Value::Dice(_) => format!("dice({value})"),
        _ => value.to_string(),
    }
}
