//! Puts into variables all that an evaluator would otherwise hold by itself across a choice: the dice that
//! an unfinished expression has rolled, and what a loop has left to walk.

use smallvec::SmallVec;

use super::is_choice;
use super::property::Property;
use crate::error::{Diagnostic, brief};
use crate::lang::Kind;
use crate::lang::layout::Layout;
use crate::lang::tree::{Action, Each, Expr, Fold, Function, Op, Selector, Stmt, VarId, Variable};
use crate::source::Span;

pub struct Spilled {
    pub choosing: Property,
    /// For each function and then the trial, what to call each variable.
    pub names: Vec<Vec<String>>,
    /// For each [`Op::Pause`], the index of its function.
    pub pauses: Vec<usize>,
}

struct Spiller<'a> {
    done: &'a mut Spilled,
    /// Whether code rolls or chooses, so that its value cannot be worked out again later.
    unsettled: &'a Property,
    gives: &'a [Layout],
    variables: &'a mut Vec<Variable>,
    names: Vec<String>,
}

type Refused<T = ()> = Result<T, Diagnostic>;

pub fn spill(functions: &mut [Function], trial: &mut Function) -> Refused<Spilled> {
    let unsettled = &Property::of(functions, Op::is_unsettled);
    let gives: Vec<Layout> = functions.iter().map(|function| function.gives.clone()).collect();
    let mut done =
        Spilled { choosing: Property::of(functions, is_choice), names: Vec::new(), pauses: Vec::new() };
    for Function { variables, body, .. } in functions.iter_mut().chain([trial]) {
        let names = variables.iter().map(|variable| variable.name.clone()).collect();
        let mut spiller = Spiller { done: &mut done, unsettled, gives: &gives, variables, names };
        spiller.block(body)?;
        let names = spiller.names;
        done.names.push(names);
    }
    Ok(done)
}

fn expr(op: Op, kind: Kind, span: &Span) -> Expr {
    Expr { op, kind, span: span.clone() }
}

fn statement(action: Action, span: &Span) -> Stmt {
    Stmt { action, span: span.clone() }
}

/// Leaves another op in an expression's place.
fn swap(place: &mut Expr, op: Op) -> Expr {
    expr(std::mem::replace(&mut place.op, op), place.kind, &place.span)
}

/// The operands that are all worked out before an op is. It looks through those that only gather others.
fn operands_first<'e>(op: &'e mut Op, found: &mut SmallVec<[&'e mut Expr; 4]>) {
    let walks = matches!(op, Op::Each(_) | Op::ListOf(_) | Op::First(_));
    let places = matches!(op, Op::Symbols(_));
    for operand in op.operands_mut().into_iter().take(if walks { 1 } else { usize::MAX }) {
        match operand.op {
            Op::Range(..) | Op::List(_) | Op::Aggregate(_) | Op::Convert(..) | Op::ByField(..) => {
                operands_first(&mut operand.op, found)
            }
            Op::Roll(_) if places => operands_first(&mut operand.op, found),
            _ => found.push(operand),
        }
    }
}

fn reads_variables(expr: &Expr) -> bool {
    matches!(expr.op, Op::Var(_)) || expr.op.operands().into_iter().any(reads_variables)
}

impl Spiller<'_> {
    fn chooses(&self, expr: &Expr) -> bool {
        self.done.choosing.holds(expr)
    }

    fn variable(&mut self, name: String, layout: Layout) -> VarId {
        self.variables.push(Variable { name: String::new(), layout });
        self.names.push(name);
        self.variables.len() - 1
    }

    /// Moves an expression into a new statement, and reads its value from a variable.
    fn lift(&mut self, value: &mut Expr, before: &mut Vec<Stmt>) -> Refused<VarId> {
        let layout = match &value.op {
            Op::Call(function, _) => self.gives[*function].clone(),
            Op::Symbols(symbols) => {
                Layout::Record(symbols.names.iter().map(|name| (name.clone(), Layout::default())).collect())
            }
            _ => Layout::Plain(value.kind),
        };
        self.expression(value)?;
        let variable = self.variable(brief(value.span.text()), layout);
        before.push(statement(Action::Assign(variable, swap(value, Op::Var(variable))), &value.span));
        Ok(variable)
    }

    fn lift_unsettled(&mut self, value: &mut Expr, before: &mut Vec<Stmt>) -> Refused {
        if self.unsettled.holds(value) { self.lift(value, before).map(drop) } else { Ok(()) }
    }

    fn block(&mut self, body: &mut Vec<Stmt>) -> Refused {
        for mut next in std::mem::take(body) {
            match &mut next.action {
                Action::Assign(_, value) | Action::Return(value) | Action::Record(_, value) => {
                    self.expression(value)?
                }
                Action::Change(change) if change.operands().any(|part| self.chooses(part)) => {
                    for selector in &mut change.path {
                        if let Selector::Item(index) = selector {
                            self.lift_unsettled(index, body)?;
                        }
                    }
                    self.expression(&mut change.value)?;
                }
                Action::If(condition, then, otherwise) => {
                    self.expression(condition)?;
                    self.block(then)?;
                    self.block(otherwise)?;
                }
                Action::While(condition, pass) => {
                    self.expression(condition)?;
                    self.block(pass)?;
                }
                Action::For(name, source, pass) => self.walk(name, source, pass, body)?,
                Action::Change(_) | Action::Break => {}
            }
            body.push(next);
        }
        Ok(())
    }

    /// After this, a pass's name and the source itself tell what is left of a walk that chooses.
    fn walk(
        &mut self,
        name: &mut VarId,
        source: &mut Expr,
        pass: &mut Vec<Stmt>,
        before: &mut Vec<Stmt>,
    ) -> Refused {
        let (chooses, span) = (self.done.choosing.holds_in(pass), &source.span.clone());
        if !chooses && !self.chooses(source) {
            return Ok(());
        }
        self.block(pass)?;
        if let Op::Range(low, high) = &mut source.op {
            self.lift_unsettled(low, before)?;
            if reads_variables(high) || self.unsettled.holds(high) {
                self.lift(high, before)?;
            }
            return Ok(());
        }
        let (held, item) = (self.lift(source, before)?, self.variables[*name].layout.clone());
        let read = |variable, kind| Box::new(expr(Op::Var(variable), kind, span));
        let first = if source.kind == Kind::List {
            self.variables[held].layout = Layout::List(item.clone().into());
            let place = self.variable(format!("place in {}", self.names[held]), Layout::default());
            let count = Op::Fold(Fold::Count, read(held, Kind::List));
            let [low, high] = [Op::Const(1), count].map(|op| Box::new(expr(op, Kind::Number, span)));
            *source = expr(Op::Range(low, high), Kind::Pool, span);
            let member = Op::Member(read(held, Kind::List), Selector::Item(read(place, Kind::Number)));
            Action::Assign(std::mem::replace(name, place), expr(member, item.kind(), span))
        } else {
            self.names[held].insert_str(0, "rest of ");
            let face = expr(Op::List(vec![*read(*name, item.kind())]), source.kind, span);
            Action::Assign(held, expr(Op::Without(read(held, source.kind), face.into()), source.kind, span))
        };
        pass.insert(0, statement(first, span));
        Ok(())
    }

    fn expression(&mut self, whole: &mut Expr) -> Refused {
        if !self.chooses(whole) {
            return Ok(());
        }
        let in_passes = |each: &Each| each.filter.iter().chain([&each.value]).any(|part| self.chooses(part));
        match &whole.op {
            // Where these have got to says all that they have worked out.
            Op::And(..) | Op::Or(..) | Op::Choose(..) | Op::Bind(..) => {
                whole.op.operands_mut().into_iter().try_for_each(|operand| self.expression(operand))
            }
            Op::Each(each) if in_passes(each) => self.comprehension(whole),
            Op::ListOf(each) | Op::First(each) if in_passes(each) => {
                let message = "a choice cannot be made for each item of a `list(...)` or a `first(...)`";
                Err(Diagnostic::error(message)
                    .at(&whole.span)
                    .hint("use a loop, as in `for i in 1..count(side) { side[i].guard = choose(0..2) }`"))
            }
            _ => self.operation(whole),
        }
    }

    fn operation(&mut self, whole: &mut Expr) -> Refused {
        let is_own = is_choice(&whole.op);
        let pauses =
            is_own || matches!(whole.op, Op::Call(callee, _) if self.done.choosing.of_function(callee));
        let (mut operands, mut before) = (SmallVec::new(), Vec::new());
        operands_first(&mut whole.op, &mut operands);
        // A call's later arguments are held by the function that it calls.
        if !is_own {
            operands
                .truncate(operands.iter().rposition(|part| self.chooses(part)).map_or(0, |last| last + 1));
        }
        operands.into_iter().try_for_each(|operand| self.lift_unsettled(operand, &mut before))?;
        if pauses {
            whole.op = Op::Pause(self.done.pauses.len(), swap(whole, Op::Const(0)).into());
            self.done.pauses.push(self.done.names.len());
        }
        if !before.is_empty() {
            whole.op = Op::Block(before, swap(whole, Op::Const(0)).into());
        }
        Ok(())
    }

    /// Writes `[e for x in xs if c]` out as a `for`.
    fn comprehension(&mut self, whole: &mut Expr) -> Refused {
        let Expr { op: Op::Each(each), kind, span } = &swap(whole, Op::Const(0)) else {
            unreachable!("this is a comprehension");
        };
        let (Each { source, face, filter, value }, kind) = ((**each).clone(), *kind);
        let so_far = self.variable(format!("{} so far", brief(value.span.text())), Layout::Plain(kind));
        let read = || expr(Op::Var(so_far), kind, span);
        let set = |faces| statement(Action::Assign(so_far, expr(Op::List(faces), kind, span)), span);
        let mut pass = set(vec![read(), value]);
        if let Some(filter) = filter {
            let head = filter.span.clone();
            pass = statement(Action::If(filter, vec![pass], Vec::new()), &head);
        }
        let mut body = vec![set(Vec::new()), statement(Action::For(face, source, vec![pass]), span)];
        self.block(&mut body)?;
        whole.op = Op::Block(body, read().into());
        Ok(())
    }
}
