//! What is one step of each parameter worth?

use crate::balance;
use crate::error::{Diagnostic, Result, Severity};
use crate::hint::{self, Hint};
use crate::lang::{Kind, Param, Rule};
use crate::limits::{PANELS, grouped};
use crate::scenario::{Draft, OptionsDraft, Scenario};
use crate::source::Span;
use crate::study::{Runner, Study};

pub struct Worth {
    pub draft: Draft,
    /// The figure to judge by, or else the draft's first.
    pub measure: Option<Span>,
    /// A parameter to count each step in.
    pub unit: Option<Span>,
    /// Whether each starting cell is to have a chart.
    pub charted: bool,
}

impl Worth {
    pub fn scenario(&self, options: &OptionsDraft) -> Result<Scenario> {
        let mut draft = self.draft.clone();
        let measure = self.measure.as_ref().or(self.draft.measures.first());
        let measure = measure
            .ok_or_else(|| Diagnostic::error("`worth` needs a figure to judge by").hint(Hint::NameMeasure))?;
        (draft.charts, draft.tables, draft.targets) = Default::default();
        draft.ask_for(std::slice::from_ref(measure));
        let mut scenario = draft.check(options)?;
        if scenario.rule().params.is_empty() && scenario.variants.len() == 1 {
            return Err(Diagnostic::error("this rule has no parameter to take a step in")
                .hint("declare one with a line such as `param skill = 3`")
                .into());
        }
        let set = draft.variants.iter().flat_map(|variant| &variant.set);
        let is_stepless = |param: &&Param| {
            param.kind == Kind::Dice && !set.clone().any(|setting| setting.name.text() == param.name)
        };
        let params = &scenario.rule().params;
        let stepless: Vec<_> = params.iter().filter(is_stepless).map(|param| no_step(&param.name)).collect();
        if stepless.len() == params.len() && scenario.variants.len() == 1 {
            return Err(Diagnostic { severity: Severity::Error, ..stepless[0].clone() }.into());
        }
        scenario.warnings.extend(stepless);
        let starts = scenario.cells.len() / scenario.variants.len();
        if self.charted && starts > PANELS {
            let message =
                format!("this would draw {} panels, and the limit is {}", grouped(starts), grouped(PANELS));
            return Err(Diagnostic::error(message).hint(Hint::FewerPanels).into());
        }
        self.unit(scenario.rule())?;
        scenario.stem += "-worth";
        Ok(scenario)
    }

    /// The steps from each starting cell.
    pub fn answer(&self, study: &Study, runner: &Runner) -> Result<Vec<balance::Worth>> {
        // The named measure comes first.
        balance::worth(study, 0, self.unit(study.scenario.rule())?, runner)
    }

    fn unit(&self, rule: &Rule) -> Result<Option<usize>> {
        let Some(name) = &self.unit else { return Ok(None) };
        let unit = rule.find_param(name.text()).map_err(|unknown| unknown.at(name))?;
        let kind = rule.params[unit].kind;
        if kind == Kind::Number {
            return Ok(Some(unit));
        }
        let numbers = rule.params.iter().filter(|param| param.kind == Kind::Number).map(|param| &param.name);
        let message = format!("a unit must be a number, and `{}` is {}", name.text(), kind.described());
        Err(Diagnostic::error(message).at(name).suggest("", numbers).into())
    }
}

fn no_step(name: &str) -> Diagnostic {
    Diagnostic::warning(format!("`{name}` takes no step, since dice have no next value")).hint(
        hint::Key::Variants
            .hint(format!("make each step a variant of a scenario, with `set = {{ {name} = \"2d6\" }}`")),
    )
}
