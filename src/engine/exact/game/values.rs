//! What each node of a game is worth under best play, worked out backward.
//!
//! Nodes that can lead to one another make a *cycle*, found after Tarjan. Each is solved once all that it
//! leads to has been.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::cycle::{Cycle, Unsolved, Work};
use super::graph::{END, Game, Turn};

pub struct Values {
    /// NaN where a trial may never end, however the sides play.
    pub of: Vec<f64>,
    /// For a choice, the place of the option taken among its edges.
    pub picks: Vec<u32>,
    /// The steps of the first cycle that holds a trial for ever, and of the first that a side would stay in.
    pub trap: Option<RangeInclusive<u32>>,
    pub stall: Option<RangeInclusive<u32>>,
}

/// With the steps of the cycle at fault.
pub type Failure = (Unsolved, RangeInclusive<u32>);

const UNSEEN: u32 = 0;
const SOLVED: u32 = u32::MAX;

/// Each node that is unexplored is taken to be worth `beyond`.
pub fn solve(game: &Game, beyond: f64, work: &mut Work) -> Result<Values, Failure> {
    let count = game.nodes.len();
    let mut values = Values { of: vec![beyond; count], picks: vec![0; count], trap: None, stall: None };
    // For a node on the stack, one more than its index there.
    let (mut places, mut stack) = (vec![UNSEEN; count], Vec::new());
    for root in 0..count {
        // Each open node, with its next edge and the lowest place that it is known to lead to.
        let mut path: Vec<(u32, u32, u32)> = Vec::new();
        let mut next = Some(root).filter(|&root| places[root] == UNSEEN);
        loop {
            if let Some(node) = next.take() {
                stack.push(node as u32);
                places[node] = stack.len() as u32;
                path.push((node as u32, game.nodes[node].first_edge, places[node]));
            }
            let Some((node, edge, lowest)) = path.last_mut() else { break };
            let (node, lowest_yet) = (*node as usize, *lowest);
            if game.edges(node).contains(&(*edge as usize)) {
                let target = game.target(*edge as usize);
                *edge += 1;
                match places[target] {
                    UNSEEN => next = Some(target),
                    place => *lowest = lowest_yet.min(place),
                }
                continue;
            }
            path.pop();
            if lowest_yet == places[node] {
                let members = &stack[lowest_yet as usize - 1..];
                values.settle(game, members, &places, work)?;
                stack.drain(lowest_yet as usize - 1..).for_each(|member| places[member as usize] = SOLVED);
            } else if let Some((_, _, lowest)) = path.last_mut() {
                *lowest = lowest_yet.min(*lowest);
            }
        }
    }
    Ok(values)
}

impl Values {
    fn settle(
        &mut self,
        game: &Game,
        members: &[u32],
        places: &[u32],
        work: &mut Work,
    ) -> Result<(), Failure> {
        if let &[node] = members
            && game.edges(node as usize).all(|edge| game.targets[edge] != node)
        {
            let node = node as usize;
            self.of[node] = game.worth(node, &self.of);
            self.picks[node] = work.best_options(game, node, &self.of).next().unwrap_or(0) as u32;
            return Ok(());
        }
        let steps = || {
            let steps = members.iter().map(|&node| game.nodes[node as usize].step).minmax().into_option();
            steps.map_or(0..=0, |(first, last)| first..=last)
        };
        let part = self.part(game, members, places);
        let solved = Cycle::solve(&part, work).map_err(|why| (why, steps()))?;
        for (index, &node) in members.iter().rev().enumerate() {
            (self.of[node as usize], self.picks[node as usize]) =
                (solved.values[index + 1], solved.picks[index + 1]);
        }
        if self.trap.is_none() && solved.values.iter().any(|value| value.is_nan()) {
            self.trap = Some(steps());
        }
        if self.stall.is_none() && solved.stalls {
            self.stall = Some(steps());
        }
        Ok(())
    }

    /// A cycle as a game of its own, which ends on leaving it. Later nodes come first, so that a sweep
    /// mostly reads values that it has just worked out.
    fn part(&self, game: &Game, members: &[u32], places: &[u32]) -> Game {
        let (mut part, top) = (Game::default(), places[members[members.len() - 1] as usize]);
        for &node in members.iter().rev() {
            let (own, first_edge) = (game.nodes[node as usize], part.targets.len());
            let (mut gain, mut leaves) = (own.gain, None);
            for edge in game.edges(node as usize) {
                let (weight, target) = (game.weights[edge], game.target(edge));
                match (places[target], own.turn) {
                    (SOLVED, Turn::Chance) => {
                        (gain, leaves) = (gain + weight * self.of[target], Some(weight))
                    }
                    (SOLVED, _) => part.add_edge(END, weight + self.of[target]),
                    (place, _) => part.add_edge(top + 1 - place, weight),
                }
            }
            leaves.into_iter().for_each(|chance| part.add_edge(END, chance));
            let node = part.add_node(0);
            part.explore(node, own.turn, first_edge, gain);
        }
        part
    }

    /// How much worse the next best option serves whoever chooses. NaN if there is no other.
    pub fn loss(&self, game: &Game, node: usize, work: &Work) -> f64 {
        let others = game.edges(node).enumerate().filter(|&(place, _)| place != self.picks[node] as usize);
        let loss = others
            .map(|(_, edge)| (game.option(edge, &self.of) - self.of[node]).abs())
            .fold(f64::NAN, f64::min);
        if work.is_tie(loss, self.of[node]) { 0.0 } else { loss }
    }
}
