//! Grows a game from its start, breadth first, by giving each new node its edges.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::graph::Turn;
use super::nodes::{Choices, Known, Nodes, Queue};
use super::router::{Place, Router};
use crate::engine::exact::Halt;
use crate::engine::exact::leg::Leg;
use crate::engine::exact::states::{States, intern};
use crate::engine::exact::stops::merging_rolls;
use crate::engine::exact::walk::Walker;
use crate::engine::plan::Op;

pub const START: usize = 1;
/// Rolls that are played together, and rows that are routed together.
const ROLLS_AT_ONCE: usize = 2_048;
const TICKETS_AT_ONCE: usize = 40_000;
/// Words of a leg's transitions past which they are forgotten: if they took few steps for their size, and
/// in any case.
const KEPT: (usize, usize) = (100_000, 8_000_000);
const FEW_STEPS_A_WORD: u64 = 8;
/// Fewer landings than this are not worth a node of their own.
const MANY_EXITS: usize = 8;
/// Marks a target that is a node already, among those that are still tickets.
const ROUTED: u32 = 1 << 31;

/// The steps from a roll to the next stop.
struct Stretch {
    leg: Leg,
    places: [Place; 2],
    /// Few states differ in what they take out of a loop. So for each key and its passengers, one node stands
    /// for all the landings that leave.
    exits: Known,
    /// On the transitions that it holds.
    spent: u64,
}

pub struct Explorer<'p> {
    pub walker: Walker<'p>,
    pub nodes: Nodes,
    router: Router,
    /// The nodes whose edges still lead to tickets.
    unrouted: Vec<u32>,
    merging_rolls: Vec<bool>,
    stretches: FxHashMap<usize, Stretch>,
    /// The step whose nodes are next in turn.
    turn: usize,
}

impl<'p> Explorer<'p> {
    pub fn new(walker: Walker<'p>) -> Self {
        let mut nodes = Nodes::default();
        nodes.choices.resize_with(walker.plan.sites.len(), Choices::default);
        let (router, unrouted, stretches) = Default::default();
        Self {
            merging_rolls: merging_rolls(walker.plan),
            walker,
            nodes,
            router,
            unrouted,
            stretches,
            turn: 0,
        }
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
            let Some((&index, _)) = unexplored.range(self.turn..).next().or(unexplored.first_key_value())
            else {
                return Ok(true);
            };
            let queue = unexplored.remove(&index).expect("it was just found");
            (self.turn, self.walker.blamed) = (index + 1, index);
            match self.walker.plan.steps[index].op {
                Op::Choose(site) => queue.iter().try_for_each(|row| self.choose(index, site, row))?,
                Op::Loop(_) => queue
                    .iter()
                    .try_for_each(|row| self.pass_on(row[0] as u32, Place::after(index), &row[1..]))?,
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
        let mut stretch = self.stretches.remove(&index).unwrap_or_else(|| self.stretch(index));
        let (mut states, mut landed) = (States::default(), Vec::new());
        for rows in queue.iter().collect_vec().chunks(ROLLS_AT_ONCE) {
            rows.iter().try_for_each(|row| states.add(&row[1..], 1.0, &mut self.walker.budget))?;
            let before = self.walker.budget.steps;
            stretch.leg.meet(&states, &mut self.walker)?;
            stretch.spent += before - self.walker.budget.steps;
            for (state, row) in rows.iter().enumerate() {
                let exit = self.exit(index, &mut stretch, state, &mut landed)?;
                let first_edge = self.nodes.game.targets.len();
                self.land(&stretch, state, 0, &mut landed)?;
                match exit {
                    Some(exit) => {
                        self.nodes.game.add_edge(ROUTED | exit, stretch.leg.chances(state, 1).iter().sum())
                    }
                    None => self.land(&stretch, state, 1, &mut landed)?,
                }
                self.finish(row[0] as u32, Turn::Chance, first_edge, stretch.leg.gain(state))?;
            }
            states.rows.clear();
            states.waiting.clear();
            let is_cheap = stretch.spent < FEW_STEPS_A_WORD * stretch.leg.size() as u64;
            let is_full =
                stretch.leg.size() > if is_cheap { KEPT.0 } else { KEPT.1 / (1 + self.stretches.len() / 8) };
            stretch.leg.forget(is_full);
            if is_full {
                (stretch.exits, stretch.spent) = Default::default();
            }
        }
        self.stretches.insert(index, stretch);
        Ok(())
    }

    /// Adds an edge for each landing that a state has by one way.
    fn land(&mut self, stretch: &Stretch, state: usize, way: usize, row: &mut Vec<i32>) -> Result<(), Halt> {
        for (index, &chance) in stretch.leg.chances(state, way).iter().enumerate() {
            let parts = [stretch.leg.next(state, way, index, row), &[]];
            self.nodes
                .game
                .add_edge(self.router.ticket(stretch.places[way], parts, &mut self.walker.budget)?, chance);
        }
        Ok(())
    }

    fn exit(
        &mut self,
        roll: usize,
        stretch: &mut Stretch,
        state: usize,
        row: &mut Vec<i32>,
    ) -> Result<Option<u32>, Halt> {
        if stretch.leg.chances(state, 1).len() < MANY_EXITS {
            return Ok(None);
        }
        let (key, passengers) = stretch.leg.parts(state, 1);
        let found =
            intern(&mut stretch.exits.rows, &[&[key as i32], passengers].concat(), &mut self.walker.budget)?;
        if found as usize == stretch.exits.nodes.len() {
            let (node, first_edge) = (self.nodes.game.add_node(roll), self.nodes.game.targets.len());
            stretch.exits.nodes.push(node);
            self.land(stretch, state, 1, row)?;
            self.finish(node, Turn::Chance, first_edge, 0.0)?;
        }
        Ok(Some(stretch.exits.nodes[found as usize]))
    }

    fn stretch(&self, roll: usize) -> Stretch {
        let plan = self.walker.plan;
        let stops = |&index: &usize| {
            self.merging_rolls[index] || matches!(plan.steps[index].op, Op::Loop(_) | Op::Choose(_))
        };
        let end = (roll + 1..plan.steps.len()).find(stops).unwrap_or(plan.steps.len());
        let ([first, second], held) = (Place::ways(plan, end), Place::before(roll).registers(plan));
        let leg = Leg::new(plan, roll..end, &held, &[], [&first.1, &second.1]);
        Stretch { leg, places: [first.0, second.0], exits: Known::default(), spent: 0 }
    }

    fn finish(&mut self, node: u32, turn: Turn, first_edge: usize, mut gain: f64) -> Result<(), Halt> {
        if turn == Turn::Chance {
            // What explosions leave out would otherwise leak from a cycle, and pass for its end.
            let chances = &mut self.nodes.game.weights[first_edge..];
            let whole: f64 = chances.iter().sum();
            chances.iter_mut().chain([&mut gain]).for_each(|part| *part /= whole);
        }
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
                if game.targets[edge] >= ROUTED {
                    game.targets[edge] -= ROUTED;
                    continue;
                }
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
