//! A trial as a game: nodes at which the dice fall or a side chooses, with gains toward the aim on the way.

use std::ops::Range;

use crate::lang::tree::Side;

/// The node at which a trial is over.
pub const END: u32 = 0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    Chance,
    Choice(Side),
    /// It has no edges yet.
    Unexplored,
}

#[derive(Clone, Copy)]
pub struct Node {
    pub turn: Turn,
    /// The index of its step in the plan.
    pub step: u32,
    pub first_edge: u32,
    pub edge_count: u32,
    /// For chance, what is gained on average before the next node.
    pub gain: f64,
}

pub struct Game {
    pub nodes: Vec<Node>,
    pub targets: Vec<u32>,
    /// For an edge of chance, its chance. For an option, what it gains.
    pub weights: Vec<f64>,
}

impl Default for Game {
    fn default() -> Self {
        let end = Node { turn: Turn::Chance, step: 0, first_edge: 0, edge_count: 0, gain: 0.0 };
        Self { nodes: vec![end], targets: Vec::new(), weights: Vec::new() }
    }
}

impl Game {
    pub fn add_node(&mut self, step: usize) -> u32 {
        self.nodes.push(Node { turn: Turn::Unexplored, step: step as u32, ..self.nodes[END as usize] });
        self.nodes.len() as u32 - 1
    }

    pub fn add_edge(&mut self, target: u32, weight: f64) {
        self.targets.push(target);
        self.weights.push(weight);
    }

    /// Gives a node the edges from this one on.
    pub fn explore(&mut self, node: u32, turn: Turn, first_edge: usize, gain: f64) {
        let (node, edge_count) = (&mut self.nodes[node as usize], (self.targets.len() - first_edge) as u32);
        *node = Node { turn, first_edge: first_edge as u32, edge_count, gain, ..*node };
    }

    #[inline]
    pub fn edges(&self, node: usize) -> Range<usize> {
        let Node { first_edge, edge_count, .. } = self.nodes[node];
        first_edge as usize..(first_edge + edge_count) as usize
    }

    #[inline]
    pub fn target(&self, edge: usize) -> usize {
        self.targets[edge] as usize
    }

    /// What an option is worth, given what every node is. NaN stands for a trial that may never end.
    #[inline]
    pub fn option(&self, edge: usize, values: &[f64]) -> f64 {
        self.weights[edge] + values[self.target(edge)]
    }

    /// The same for a node. A side passes over the options that are NaN.
    #[inline]
    pub fn worth(&self, node: usize, values: &[f64]) -> f64 {
        let (Node { turn, gain, .. }, edges) = (self.nodes[node], self.edges(node));
        let next = self.targets[edges.clone()].iter().map(|&target| values[target as usize]);
        let pairs = self.weights[edges].iter().zip(next);
        match turn {
            Turn::Chance => pairs.fold(gain, |sum, (chance, value)| sum + chance * value),
            Turn::Choice(Side::Player) => pairs.fold(f64::NAN, |best, (gain, value)| best.max(gain + value)),
            Turn::Choice(Side::Opponent) => {
                pairs.fold(f64::NAN, |best, (gain, value)| best.min(gain + value))
            }
            Turn::Unexplored => values[node],
        }
    }

    /// Steps charged for working out every node once.
    pub fn sweep_steps(&self) -> u64 {
        2 + (self.nodes.len() + self.targets.len() / 2) as u64 / 2
    }
}
