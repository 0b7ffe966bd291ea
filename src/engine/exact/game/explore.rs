//! Grows a game from its start, breadth first, by giving each new node its edges.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::graph::Turn;
use super::nodes::{Choices, Nodes, Queue};
use super::router::{Place, Router};
use crate::engine::exact::Halt;
use crate::engine::exact::leg::Leg;
use crate::engine::exact::states::States;
use crate::engine::exact::stops::merging_rolls;
use crate::engine::exact::walk::Walker;
use crate::engine::plan::Op;

pub const START: usize = 1;
/// Rolls that are played together, and rows that are routed together.
const ROLLS_AT_ONCE: usize = 2_048;
const TICKETS_AT_ONCE: usize = 40_000;
/// Words of a leg's transitions past which they are forgotten.
const KEPT: usize = 4_000_000;

pub struct Explorer<'p> {
    pub walker: Walker<'p>,
    pub nodes: Nodes,
    router: Router,
    /// The nodes whose edges still lead to tickets.
    unrouted: Vec<u32>,
    merging_rolls: Vec<bool>,
    /// For each roll, its leg and the places that it leads to.
    legs: FxHashMap<usize, (Leg, [Place; 2])>,
    /// The step whose nodes are next in turn.
    turn: usize,
}

impl<'p> Explorer<'p> {
    pub fn new(walker: Walker<'p>) -> Self {
        let mut nodes = Nodes::default();
        nodes.choices.resize_with(walker.plan.sites.len(), Choices::default);
        let (router, unrouted, legs) = Default::default();
        Self { merging_rolls: merging_rolls(walker.plan), walker, nodes, router, unrouted, legs, turn: 0 }
    }

    /// Goes on until there are this many nodes. Gives whether that is the whole game.
    pub fn explore(&mut self, enough: usize) -> Result<bool, Halt> {
        if self.nodes.game.nodes.len() == START {
            let start = self.nodes.game.add_node(0);
            self.pass_on(start, Place::before(0), &[])?;
            self.route()?;
        }
        while self.nodes.game.nodes.len() < enough {
            let unexplored = &mut self.nodes.unexplored;
            let Some((&index, _)) = unexplored.range(self.turn..).next().or(unexplored.first_key_value()) else {
                return Ok(true);
            };
            let queue = unexplored.remove(&index).expect("it was just found");
            (self.turn, self.walker.blamed) = (index + 1, index);
            match self.walker.plan.steps[index].op {
                Op::Choose(site) => queue.iter().try_for_each(|row| self.choose(index, site, row))?,
                Op::Loop(_) => {
                    queue.iter().try_for_each(|row| self.pass_on(row[0] as u32, Place::after(index), &row[1..]))?
                }
                _ => self.roll(index, &queue)?,
            }
            self.route()?;
        }
        Ok(false)
    }

    fn pass_on(&mut self, node: u32, place: Place, row: &[i32]) -> Result<(), Halt> {
        let first_edge = self.nodes.game.targets.len();
        self.nodes.game.add_edge(self.router.ticket(place, [row, &[]], &mut self.walker.budget)?, 1.0);
        self.finish(node, Turn::Chance, first_edge, 0.0)
    }

    fn choose(&mut self, index: usize, site: usize, row: &[i32]) -> Result<(), Halt> {
        let (game, menus) = (&mut self.nodes.game, &self.nodes.choices[site].menus);
        let first_edge = game.targets.len();
        for &option in &menus.lists[row[1] as usize] {
            let parts = [&row[2..], menus.options.get(option as usize).0];
            game.add_edge(self.router.ticket(Place::after(index), parts, &mut self.walker.budget)?, 0.0);
        }
        self.finish(row[0] as u32, Turn::Choice(self.walker.plan.sites[site].side), first_edge, 0.0)
    }

    fn roll(&mut self, index: usize, queue: &Queue) -> Result<(), Halt> {
        let (mut leg, places) = self.legs.remove(&index).unwrap_or_else(|| self.leg(index));
        let (mut states, mut landed) = (States::default(), Vec::new());
        for rows in queue.iter().collect_vec().chunks(ROLLS_AT_ONCE) {
            rows.iter().try_for_each(|row| states.add(&row[1..], 1.0, &mut self.walker.budget))?;
            leg.meet(&states, &mut self.walker)?;
            for (state, row) in rows.iter().enumerate() {
                let (game, budget) = (&mut self.nodes.game, &mut self.walker.budget);
                let first_edge = game.targets.len();
                let gain = leg.each_landing(state, &mut landed, &mut |way, row, chance| {
                    game.add_edge(self.router.ticket(places[way], [row, &[]], budget)?, chance);
                    Ok(())
                })?;
                // What explosions leave out would otherwise leak from a cycle, and pass for its end.
                let whole: f64 = game.weights[first_edge..].iter().sum();
                game.weights[first_edge..].iter_mut().for_each(|chance| *chance /= whole);
                self.finish(row[0] as u32, Turn::Chance, first_edge, gain / whole)?;
            }
            states.rows.clear();
            states.waiting.clear();
            leg.forget(leg.size() > KEPT / (1 + self.legs.len() / 8));
        }
        self.legs.insert(index, (leg, places));
        Ok(())
    }

    fn leg(&self, roll: usize) -> (Leg, [Place; 2]) {
        let plan = self.walker.plan;
        let stops = |&index: &usize| {
            self.merging_rolls[index] || matches!(plan.steps[index].op, Op::Loop(_) | Op::Choose(_))
        };
        let end = (roll + 1..plan.steps.len()).find(stops).unwrap_or(plan.steps.len());
        let ([first, second], held) = (Place::ways(plan, end), Place::before(roll).registers(plan));
        (Leg::new(plan, roll..end, &held, &[], [&first.1, &second.1]), [first.0, second.0])
    }

    fn finish(&mut self, node: u32, turn: Turn, first_edge: usize, gain: f64) -> Result<(), Halt> {
        self.nodes.game.explore(node, turn, first_edge, gain);
        self.unrouted.push(node);
        self.nodes.check_size()?;
        if self.router.len() >= TICKETS_AT_ONCE { self.route() } else { Ok(()) }
    }

    fn route(&mut self) -> Result<(), Halt> {
        let (targets, gains) = self.router.route(&mut self.nodes, &mut self.walker)?;
        let game = &mut self.nodes.game;
        for node in self.unrouted.drain(..).map(|node| node as usize) {
            for edge in game.edges(node) {
                let ticket = game.target(edge);
                game.targets[edge] = targets[ticket];
                match game.nodes[node].turn {
                    Turn::Chance => game.nodes[node].gain += game.weights[edge] * gains[ticket],
                    _ => game.weights[edge] = gains[ticket],
                }
            }
        }
        Ok(())
    }
}
