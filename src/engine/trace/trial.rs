//! One trial: its statements, calls and loops.

use rand_xoshiro::Xoshiro256PlusPlus;

use super::choices::Pauses;
use super::story::Narrator;
use super::val::Val;
use crate::engine::{Fault, Job, Policy, Progress};
use crate::error::Error;
use crate::lang::held::Held;
use crate::lang::tree::{Action, Expr, Function, Op, Stmt, VarId, Variable};
use crate::lang::{DiceSource, Rule, Value};
use crate::limits::LOOP_PASSES;
use crate::source::Span;

/// Why a trial stopped short.
pub enum Halt<'a> {
    Fault(Fault, &'a Span),
    Cancelled,
}

impl Halt<'_> {
    pub fn into_error(self, job: Job) -> Error {
        match self {
            Self::Fault(fault, span) => fault.at(span, job),
            Self::Cancelled => Error::cancelled(),
        }
    }
}

pub type Played<'a, T> = Result<T, Halt<'a>>;

/// How a block ended.
pub enum Exit {
    End,
    Break,
    Return(Val),
}

/// What code can read besides its own variables.
#[derive(Clone, Copy, Default)]
pub struct Globals<'a> {
    pub functions: &'a [Function],
    pub labels: &'a [String],
    pub dice: &'a [DiceSource],
    pub settings: &'a [Value],
    pub inputs: &'a [Value],
    pub pauses: &'a [Vec<Held>],
    pub policy: Option<&'a Policy>,
}

impl<'a> From<Job<'a>> for Globals<'a> {
    fn from(Job { rule, settings, inputs, policy, .. }: Job<'a>) -> Self {
        let Rule { functions, labels, dice, pauses, .. } = rule;
        Self { functions, labels, dice, settings, inputs, pauses, policy }
    }
}

pub struct Trial<'a, 'r> {
    pub globals: Globals<'a>,
    pub rng: &'r mut Xoshiro256PlusPlus,
    progress: &'r Progress,
    /// The variables of the function being run.
    pub declared: &'a [Variable],
    pub variables: Vec<Val>,
    pub outputs: Vec<Option<i32>>,
    pub passes: u32,
    /// The loops and comprehensions under way, each with its own passes.
    loops: Vec<(u32, &'a Span)>,
    pub pauses: Pauses,
    pub narrator: Option<Narrator<'a>>,
}

impl<'a, 'r> Trial<'a, 'r> {
    pub fn new(globals: Globals<'a>, rng: &'r mut Xoshiro256PlusPlus, progress: &'r Progress) -> Self {
        Self {
            globals,
            rng,
            progress,
            declared: &[],
            variables: Vec::new(),
            outputs: Vec::new(),
            passes: 0,
            loops: Vec::new(),
            pauses: Pauses::default(),
            narrator: None,
        }
    }

    /// What each output recorded, then what each hidden output saw.
    pub fn play(&mut self, job: Job<'a>) -> Played<'a, Vec<Option<i32>>> {
        self.outputs = vec![None; job.rule.outputs.len()];
        self.progress.check().map_err(|_| Halt::Cancelled)?;
        self.run(&job.rule.trial, Vec::new())?;
        for hidden in job.hidden {
            let covers = self.run(&hidden.covers, Vec::new())?.code() != 0;
            let value = if covers { Some(self.run(&hidden.value, Vec::new())?.code()) } else { None };
            self.outputs.push(value);
        }
        Ok(self.outputs.clone())
    }

    pub fn run(&mut self, function: &'a Function, mut variables: Vec<Val>) -> Played<'a, Val> {
        variables.resize(function.variables.len(), Val::Code(0));
        let caller = (
            std::mem::replace(&mut self.declared, &function.variables),
            std::mem::replace(&mut self.variables, variables),
        );
        let exit = self.block(&function.body)?;
        (self.declared, self.variables) = caller;
        Ok(if let Exit::Return(value) = exit { value } else { Val::Code(0) })
    }

    pub fn looping<T>(
        &mut self,
        span: &'a Span,
        passes: impl FnOnce(&mut Self) -> Played<'a, T>,
    ) -> Played<'a, T> {
        self.loops.push((0, span));
        let result = passes(self);
        self.loops.pop();
        result
    }

    /// Counts one pass of the innermost loop. The one to blame for too many has gone round most.
    pub fn pass(&mut self) -> Played<'a, ()> {
        self.passes += 1;
        self.loops.last_mut().expect("a pass is of a loop").0 += 1;
        if self.passes > LOOP_PASSES
            && let Some((_, span)) = self.loops.iter().max_by_key(|(passes, _)| passes)
        {
            return Err(Halt::Fault(Fault::EndlessLoop, span));
        }
        self.progress.check().map_err(|_| Halt::Cancelled)
    }

    /// Plays a body for as long as `goes_on` says.
    fn repeat(
        &mut self,
        span: &'a Span,
        body: &'a [Stmt],
        mut goes_on: impl FnMut(&mut Self) -> Played<'a, bool>,
    ) -> Played<'a, Exit> {
        self.looping(span, |trial| {
            while goes_on(trial)? {
                trial.pass()?;
                match trial.inner_block(body)? {
                    Exit::End => {}
                    Exit::Break => break,
                    exit => return Ok(exit),
                }
            }
            Ok(Exit::End)
        })
    }

    pub fn tell(&mut self, tell: impl FnOnce(&mut Narrator<'a>)) {
        if let Some(narrator) = &mut self.narrator {
            tell(narrator);
        }
    }

    pub fn block(&mut self, body: &'a [Stmt]) -> Played<'a, Exit> {
        for statement in body {
            match self.statement(statement)? {
                Exit::End => {}
                exit => return Ok(exit),
            }
        }
        Ok(Exit::End)
    }

    fn inner_block(&mut self, body: &'a [Stmt]) -> Played<'a, Exit> {
        self.tell(Narrator::indent);
        let exit = self.block(body)?;
        self.tell(Narrator::outdent);
        Ok(exit)
    }

    fn statement(&mut self, statement: &'a Stmt) -> Played<'a, Exit> {
        let span = &statement.span;
        match &statement.action {
            Action::Assign(variable, value) => {
                let value = self.value(value)?;
                self.assign(*variable, value);
            }
            Action::Change(change) => self.change(change)?,
            Action::If(condition, then, otherwise) => {
                return if self.test(condition, span)? {
                    self.inner_block(then)
                } else {
                    self.block(otherwise)
                };
            }
            Action::While(condition, body) => {
                return self.repeat(span, body, |trial| trial.test(condition, span));
            }
            Action::For(variable, source, body) => {
                let mut items = self.walk(source)?;
                return self.repeat(span, body, |trial| {
                    Ok(items.next().map(|item| trial.assign(*variable, item)).is_some())
                });
            }
            Action::Break => {
                self.tell(Narrator::broke);
                return Ok(Exit::Break);
            }
            Action::Return(value) => return Ok(Exit::Return(self.value(value)?)),
            Action::Record(output, value) => {
                let code = self.code(value)?;
                self.outputs[*output] = Some(code);
                self.tell(|narrator| narrator.recorded(*output, code));
            }
        }
        Ok(Exit::End)
    }

    /// What a `for` takes, in order.
    pub fn walk(&mut self, source: &'a Expr) -> Played<'a, Box<dyn Iterator<Item = Val>>> {
        Ok(match &source.op {
            Op::Range(low, high) => Box::new((self.code(low)?..=self.code(high)?).map(Val::Code)),
            _ => Box::new(self.value(source)?.items().into_iter()),
        })
    }

    fn test(&mut self, condition: &'a Expr, head: &Span) -> Played<'a, bool> {
        let holds = self.truth(condition)?;
        self.tell(|narrator| narrator.tested(holds, head));
        Ok(holds)
    }

    fn assign(&mut self, variable: VarId, value: Val) {
        let declared = &self.declared[variable];
        self.tell(|narrator| narrator.assigned(declared, &[], &value));
        self.variables[variable] = value;
    }
}
