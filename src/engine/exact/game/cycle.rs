//! Solves a game whose nodes can come back, by value iteration. Only play that ends counts.

use super::graph::{END, Game, Turn};
use crate::dice::odds::Budget;
use crate::engine::Progress;
use crate::lang::tree::Side;

/// Values have settled when a sweep moves none by more than the first share of itself. Within the second,
/// they have once the moves stop shrinking, since those are only rounding.
const SETTLED: (f64, f64) = (1e-15, 1e-13);
/// Options that differ by less than this share are equally good.
const TIE: f64 = 1e-12;
/// Sweeps after which values are damped, so that they cannot swing for ever, and are tested for a drift.
const PATIENCE: u64 = 256;
/// How far values are moved against a side that would stall, in turn, until it sees no more use in that.
const SHIFTS: [f64; 4] = [1.0, 1e3, 1e6, 1e10];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsolved {
    /// A side can gain more with every lap.
    NoBound,
    /// Each side would rather wait for the other.
    Standoff,
    /// The steps ran out, or the work was cancelled.
    Stopped,
}

pub struct Work<'p> {
    pub budget: Budget,
    pub progress: &'p Progress,
    /// The size below which a value is as good as zero. A chance keeps its digits far further down than a mean.
    pub floor: f64,
}

impl Work<'_> {
    pub fn is_tie(&self, difference: f64, value: f64) -> bool {
        difference.abs() <= TIE * (value.abs() + self.floor)
    }

    /// The place of each option that is as good as any.
    pub fn best_options(&self, game: &Game, node: usize, values: &[f64]) -> impl Iterator<Item = usize> {
        let is_choice = matches!(game.nodes[node].turn, Turn::Choice(_));
        let (edges, best) =
            if is_choice { (game.edges(node), game.worth(node, values)) } else { (0..0, 0.0) };
        let first = edges.start;
        edges
            .filter(move |&edge| self.is_tie(game.option(edge, values) - best, best))
            .map(move |edge| edge - first)
    }

    fn pay_for_sweep(&mut self, game: &Game) -> Result<(), Unsolved> {
        let goes_on = self.budget.spend(game.sweep_steps()).is_ok() && self.progress.check().is_ok();
        if goes_on { Ok(()) } else { Err(Unsolved::Stopped) }
    }
}

pub struct Solved {
    pub values: Vec<f64>,
    pub picks: Vec<u32>,
    /// Whether a side would do better never to leave, if the aim then stayed as it was.
    pub stalls: bool,
}

pub struct Cycle<'c, 'p> {
    game: &'c Game,
    work: &'c mut Work<'p>,
}

/// Says whether a node is to be marked, given the marks so far.
type Test<'t> = &'t dyn Fn(&Work, usize, &[bool]) -> bool;

impl<'c, 'p> Cycle<'c, 'p> {
    pub fn solve(game: &'c Game, work: &'c mut Work<'p>) -> Result<Solved, Unsolved> {
        let mut cycle = Self { game, work };
        let mut values = cycle.without_traps()?;
        cycle.settle(&mut values)?;
        let stallers = cycle.stallers(&values)?;
        let mut solved =
            cycle.picks(&values)?.map(|picks| Solved { values: values.clone(), picks, stalls: false });
        let is_sure = solved.is_some() && stallers.len() < 2;
        // Values that only hold each other up settle lower, once they are made to start from below.
        for side in stallers.into_iter().filter(|_| !is_sure) {
            let Some(other) = cycle.against(side, &values)? else { continue };
            let agree = |(a, b): (&f64, &f64)| a.is_nan() || (a - b).abs() <= 1e-9 * (a.abs() + 1.0);
            if !solved.as_ref().is_none_or(|solved| solved.values.iter().zip(&other.values).all(agree)) {
                return Err(Unsolved::Standoff);
            }
            solved.get_or_insert(other);
        }
        solved.ok_or(Unsolved::Standoff)
    }

    /// The solution in which it is for this side to see that the trial ends, if there is one.
    fn against(&mut self, side: Side, values: &[f64]) -> Result<Option<Solved>, Unsolved> {
        for shift in SHIFTS {
            let mut values: Vec<f64> = values.iter().map(|value| value - sign(side) * shift).collect();
            values[END as usize] = 0.0;
            self.settle(&mut values)?;
            if let Some(picks) = self.picks(&values)? {
                return Ok(Some(Solved { values, picks, stalls: true }));
            }
        }
        Ok(None)
    }

    /// Zero for each node, but NaN for one from which no play is sure to end.
    fn without_traps(&mut self) -> Result<Vec<f64>, Unsolved> {
        let (game, mut values) = (self.game, vec![0.0; self.game.nodes.len()]);
        loop {
            let mut ends = out_of_play(&values);
            self.mark(&mut ends, &|_, node, ends| {
                !game.worth(node, &values).is_nan()
                    && open_edges(game, node, &values).any(|edge| ends[game.target(edge)])
            })?;
            if !ends.contains(&false) {
                return Ok(values);
            }
            values.iter_mut().zip(ends).filter(|(_, ends)| !ends).for_each(|(value, _)| *value = f64::NAN);
        }
    }

    fn settle(&mut self, values: &mut [f64]) -> Result<(), Unsolved> {
        let (mut sweeps, mut least) = (0_u64, (f64::INFINITY, 0));
        loop {
            let moved = self.sweep(values, sweeps >= PATIENCE)?;
            sweeps += 1;
            if moved < least.0 {
                least = (moved, sweeps);
            }
            if moved <= SETTLED.0 || (moved <= SETTLED.1 && sweeps > least.1 + PATIENCE) {
                return Ok(());
            }
            if sweeps >= PATIENCE
                && sweeps.is_power_of_two()
                && (self.drifts(Side::Player, values, sweeps)?
                    || self.drifts(Side::Opponent, values, sweeps)?)
            {
                return Err(Unsolved::NoBound);
            }
        }
    }

    /// Gives the largest share by which a value moved.
    fn sweep(&mut self, values: &mut [f64], is_damped: bool) -> Result<f64, Unsolved> {
        self.work.pay_for_sweep(self.game)?;
        let mut moved = 0.0;
        for node in 1..values.len() {
            let old = values[node];
            if !old.is_nan() {
                let new = self.game.worth(node, values);
                values[node] = if is_damped { new + (old - new) / 8.0 } else { new };
                let (step, size) = ((new - old).abs(), new.abs() + self.work.floor);
                if step > moved * size {
                    moved = step / size;
                }
            }
        }
        Ok(moved)
    }

    /// Whether a side can keep play among nodes whose values all move its way. They would do so for ever.
    fn drifts(&mut self, side: Side, values: &[f64], sweeps: u64) -> Result<bool, Unsolved> {
        let (game, mut leaves) = (self.game, out_of_play(values));
        loop {
            self.mark(&mut leaves, &|_, node, leaves| {
                let mut next = open_edges(game, node, values).map(|edge| leaves[game.target(edge)]);
                if game.nodes[node].turn == Turn::Choice(side) {
                    next.all(|it| it)
                } else {
                    next.any(|it| it)
                }
            })?;
            if !leaves.contains(&false) {
                return Ok(false);
            }
            let mut later: Vec<f64> =
                values.iter().zip(&leaves).map(|(&it, &left)| if left { f64::NAN } else { it }).collect();
            (0..sweeps).try_for_each(|_| self.sweep(&mut later, true).map(drop))?;
            let mut all_move = true;
            for ((leaves, now), later) in leaves.iter_mut().zip(values).zip(later) {
                if sign(side) * (later - now) <= 1e-9 * (now.abs() + 1.0) {
                    (*leaves, all_move) = (true, false);
                }
            }
            if all_move {
                return Ok(true);
            }
        }
    }

    /// The sides that choose where best options could keep a trial going for ever.
    fn stallers(&mut self, values: &[f64]) -> Result<Vec<Side>, Unsolved> {
        let (game, mut leaves) = (self.game, out_of_play(values));
        self.mark(&mut leaves, &|work, node, leaves| {
            let leads_out = |edge| leaves[game.target(edge)];
            match game.nodes[node].turn {
                Turn::Chance => game.edges(node).any(leads_out),
                _ => work
                    .best_options(game, node, values)
                    .all(|place| leads_out(game.edges(node).start + place)),
            }
        })?;
        let chooses = |side| {
            game.nodes.iter().zip(&leaves).any(|(node, left)| !left && node.turn == Turn::Choice(side))
        };
        Ok([Side::Player, Side::Opponent].into_iter().filter(|&side| chooses(side)).collect())
    }

    /// The first of the best options, but a later one wherever the first would keep a trial from ending.
    /// `None` if none will do.
    fn picks(&mut self, values: &[f64]) -> Result<Option<Vec<u32>>, Unsolved> {
        let (game, mut ends) = (self.game, out_of_play(values));
        let first = |node| self.work.best_options(game, node, values).next().unwrap_or(0) as u32;
        let mut picks: Vec<u32> = (0..values.len()).map(first).collect();
        let next = |node: usize, place: usize| game.target(game.edges(node).start + place);
        loop {
            self.mark(&mut ends, &|_, node, ends| match game.nodes[node].turn {
                Turn::Chance => game.edges(node).any(|edge| ends[game.target(edge)]),
                _ => ends[next(node, picks[node] as usize)],
            })?;
            let mut has_changed = false;
            for node in (0..values.len()).filter(|&node| !ends[node]) {
                if let Some(place) =
                    self.work.best_options(game, node, values).find(|&place| ends[next(node, place)])
                {
                    (picks[node], has_changed) = (place as u32, true);
                }
            }
            if !has_changed {
                return Ok((!ends.contains(&false)).then_some(picks));
            }
        }
    }

    /// Marks nodes until no more pass the test. It goes to and fro, so that a chain takes few sweeps.
    fn mark(&mut self, marks: &mut [bool], test: Test) -> Result<(), Unsolved> {
        let mut unmarked: Vec<usize> = (0..marks.len()).filter(|&node| !marks[node]).collect();
        loop {
            self.work.pay_for_sweep(self.game)?;
            let before = unmarked.len();
            unmarked.retain(|&node| {
                marks[node] = test(self.work, node, marks);
                !marks[node]
            });
            if unmarked.is_empty() || unmarked.len() == before {
                return Ok(());
            }
            unmarked.reverse();
        }
    }
}

/// Which way a side wants values to go.
fn sign(side: Side) -> f64 {
    if side == Side::Player { 1.0 } else { -1.0 }
}

/// For each node, whether it is the end or a trap.
fn out_of_play(values: &[f64]) -> Vec<bool> {
    values.iter().enumerate().map(|(node, value)| node == END as usize || value.is_nan()).collect()
}

/// Those that lead into no trap.
fn open_edges(game: &Game, node: usize, values: &[f64]) -> impl Iterator<Item = usize> {
    game.edges(node).filter(move |&edge| !game.option(edge, values).is_nan())
}
