//! Best play: a trial is explored as a game, and solved backward.
//!
//! A game may have no last situation, as when a pot can grow without end. So a part of it is tried now and
//! then, with the rest taken to be as good as it could be, and as bad. If best play is the same either way,
//! the rest cannot matter.

mod cycle;
mod explore;
mod graph;
mod menus;
mod nodes;
mod router;
mod values;

use std::ops::RangeInclusive;
use std::sync::Arc;

use self::cycle::{Unsolved, Work};
use self::explore::{Explorer, START};
use self::graph::{Game, Turn};
use self::nodes::Choices;
use self::values::{Failure, Values};
use super::walk::Walker;
use super::{Halt, passing};
use crate::dice::odds::{Budget, TooLarge};
use crate::engine::plan::{Op, Plan, Purpose};
use crate::engine::policy::{Decision, Table};
use crate::engine::{Fault, Job, Policy, Progress};
use crate::error::{Diagnostic, Result};
use crate::fault::WRITE_THE_TACTIC;
use crate::lang::Aim;
use crate::lang::tree::Side;
use crate::source::Span;

/// An exploding roll may leave out a tenth of this.
const CUT: f64 = 1e-15;
/// The numbers of nodes at which a part of the game is tried.
const PARTS: [usize; 5] = [1 << 12, 1 << 14, 1 << 16, 1 << 18, 1 << 20];
/// Sweeps that one such try may take.
const SWEEPS_FOR_A_PART: u64 = 1_000;
/// The chance of coming to a doubtful node below which a part will do.
const NEGLIGIBLE: f64 = 1e-24;

pub fn best_play(job: Job, steps: u64, progress: &Progress) -> Result<Policy> {
    let plan = Plan::new(Job { hidden: &[], ..job }, Purpose::Solve, true)?;
    let Some(choice) = plan.steps.iter().find(|step| matches!(step.op, Op::Choose(_))) else {
        return Ok(Policy::default());
    };
    let aim = job.rule.aim.as_ref().expect("a rule with a choice has an aim");
    let mut explorer = Explorer::new(Walker::new(job, &plan, progress, Budget { steps }, CUT));
    let mut work =
        Work { budget: Budget { steps: 0 }, progress, floor: if aim.is_chance { 1e-30 } else { 1.0 } };
    let too_large = |limit| {
        let why = format!(
            "this has too many situations to find its best play: it would {}, the limit",
            passing(limit, steps)
        );
        let fewer = "or make it smaller: use smaller numbers, and cap whatever can grow without end, as in `min(pot, 100)`";
        let large =
            job.naming_cell(Diagnostic::error(why).at(choice.span).hint(WRITE_THE_TACTIC).hint(fewer));
        plan.endless_loop().map_or(large.into(), |span| Fault::EndlessLoop.at(span, job))
    };
    let solved = match search(&mut explorer, aim, &mut work) {
        Ok(solved) => solved,
        Err(Halt::Error(error)) => return Err(error),
        Err(Halt::TooLarge(limit)) => return Err(too_large(limit)),
    };
    progress.check()?;
    let (message, hint, cycle) = match solved {
        Ok((values, _)) if values.of[START].is_nan() => {
            return Err(Fault::EndlessLoop.at(loop_around(&plan, &values.trap.unwrap_or(0..=0)), job));
        }
        Ok((values, doubtful)) => {
            let spent = steps - explorer.walker.budget.steps;
            return Ok(Policy { steps: spent, ..policy(explorer, aim, &values, doubtful, &work) });
        }
        Err((Unsolved::Stopped, _)) => return Err(too_large(TooLarge::Steps)),
        Err((Unsolved::NoBound, cycle)) => (
            "the aim has no bound: each further pass of this loop serves it better, so best play would never end",
            "give the loop a cap, as in `and turns < 100`, or make going on cost more than it gains",
            cycle,
        ),
        Err((Unsolved::Standoff, cycle)) => (
            "the aim is best served by never ending: each side would rather wait in this loop than end it",
            "give the loop a cap, as in `and turns < 100`, and say who wins when it is reached",
            cycle,
        ),
    };
    Err(job.naming_cell(Diagnostic::error(message).at(loop_around(&plan, &cycle)).hint(hint)).into())
}

/// With which nodes are doubtful, if only a part was solved.
type Found = Result<(Values, Option<Vec<bool>>), Failure>;

fn search(explorer: &mut Explorer, aim: &Aim, work: &mut Work) -> Result<Found, Halt> {
    // What is left to gain is a truth, or else the difference of two numbers.
    let ends = match (aim.is_chance, aim.is_highest) {
        (true, true) => [0.0, 1.0],
        (true, false) => [-1.0, 0.0],
        (false, _) => [-5e9, 5e9],
    };
    for nodes in PARTS {
        if explorer.explore(nodes)? {
            break;
        }
        let game = &explorer.nodes.game;
        work.budget.steps = (SWEEPS_FOR_A_PART * game.sweep_steps()).min(explorer.walker.budget.steps / 4);
        let unexplored: Vec<bool> = game.nodes.iter().map(|node| node.turn == Turn::Unexplored).collect();
        if !is_out_of_reach(game, None, &unexplored, work) {
            continue;
        }
        match ends.map(|beyond| values::solve(game, beyond, work)) {
            [Ok(low), Ok(high)] => {
                let doubtful = doubtful(game, [&low, &high], work);
                if low.of[START].is_nan() || is_out_of_reach(game, Some(&low.picks), &doubtful, work) {
                    return Ok(Ok((low, Some(doubtful))));
                }
            }
            [Err(low), Err(high)] if low.0 == high.0 && low.0 != Unsolved::Stopped => return Ok(Err(low)),
            _ => {}
        }
    }
    explorer.explore(usize::MAX)?;
    work.budget = explorer.walker.budget;
    let values = values::solve(&explorer.nodes.game, 0.0, work);
    explorer.walker.budget = work.budget;
    Ok(values.map(|values| (values, None)))
}

/// For each node, whether what is decided there depends on the part that is unexplored.
fn doubtful(game: &Game, [low, high]: [&Values; 2], work: &Work) -> Vec<bool> {
    let is_doubtful = |node: usize| match game.nodes[node].turn {
        Turn::Chance => false,
        Turn::Unexplored => true,
        Turn::Choice(_) => {
            let [a, b] = [low, high].map(|values| values.loss(game, node, work));
            low.picks[node] != high.picks[node] || (a - b).abs() > 1e-9 * (a + work.floor)
        }
    };
    (0..game.nodes.len()).map(is_doubtful).collect()
}

/// Whether these picks, or else the safest, have next to no chance of coming to a doubtful node.
fn is_out_of_reach(game: &Game, picks: Option<&[u32]>, doubtful: &[bool], work: &mut Work) -> bool {
    let mut chances: Vec<f64> = doubtful.iter().map(|&doubtful| f64::from(doubtful)).collect();
    while chances[START] < NEGLIGIBLE && work.budget.spend(game.sweep_steps()).is_ok() {
        let mut grows = false;
        for node in (START..chances.len()).rev().filter(|&node| !doubtful[node]) {
            let (edges, next) = (game.edges(node), |edge| chances[game.target(edge)]);
            let chance = match (game.nodes[node].turn, picks) {
                (Turn::Chance, _) => edges.map(|edge| game.weights[edge] * next(edge)).sum(),
                (_, Some(picks)) => next(edges.start + picks[node] as usize),
                (_, None) => edges.map(next).fold(1.0, f64::min),
            };
            grows |= chance > 1.001 * chances[node];
            chances[node] = chance;
        }
        if !grows {
            return chances[START] < NEGLIGIBLE;
        }
    }
    false
}

fn policy(
    explorer: Explorer,
    aim: &Aim,
    values: &Values,
    doubtful: Option<Vec<bool>>,
    work: &Work,
) -> Policy {
    let (Explorer { walker, nodes, .. }, is_part) = (explorer, doubtful.is_some());
    let (game, is_partial) = (&nodes.game, is_part || walker.remainder > 0.0);
    let met = [Side::Player, Side::Opponent].map(|side| met_by(side, game, values, doubtful.as_deref()));
    let mut policy = Policy {
        value: Some(if aim.is_highest { values.of[START] } else { -values.of[START] }),
        stalled: values.stall.as_ref().map(|steps| loop_around(walker.plan, steps).clone()),
        ..Policy::default()
    };
    for ((key, site), Choices { situations, lists, menus }) in walker.plan.sites.iter().zip(nodes.choices) {
        let decide = |(&node, list): (&u32, u32)| {
            let (node, options) = (node as usize, &menus.lists[list as usize]);
            let option = options.get(values.picks[node] as usize).copied().unwrap_or(0);
            Decision { option, arises: met[site.side as usize][node], loss: values.loss(game, node, work) }
        };
        let decisions = situations.nodes.iter().zip(lists).map(decide).collect();
        let (site, situations, options) = (site.clone(), situations.rows, menus.options);
        policy
            .tables
            .insert(key.clone(), Arc::new(Table { site, situations, decisions, options, is_partial }));
    }
    policy
}

/// For each node, whether a side that plays its best can come to it, whatever the other does.
fn met_by(side: Side, game: &Game, values: &Values, doubtful: Option<&[bool]>) -> Vec<bool> {
    let (mut met, mut pending) = (vec![false; game.nodes.len()], vec![START]);
    while let Some(node) = pending.pop() {
        let own = game.nodes[node].turn == Turn::Choice(side);
        for (place, next) in game.edges(node).map(|edge| game.target(edge)).enumerate() {
            let is_sure = !values.of[next].is_nan() && doubtful.is_none_or(|doubtful| !doubtful[next]);
            if is_sure
                && (!own || place == values.picks[node] as usize)
                && !std::mem::replace(&mut met[next], true)
            {
                pending.push(next);
            }
        }
    }
    met
}

/// The innermost loop that holds all of these steps.
fn loop_around<'a>(plan: &Plan<'a>, steps: &RangeInclusive<u32>) -> &'a Span {
    let (first, last) = (*steps.start() as usize, *steps.end() as usize);
    let holds = |op: &Op| matches!(op, Op::Loop(edge) if edge.begins && edge.end >= last);
    plan.steps[..=first].iter().rfind(|step| holds(&step.op)).unwrap_or(&plan.steps[first]).span
}
