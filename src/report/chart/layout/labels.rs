//! Finds each line's name a place by the line itself, so that the reader needs no key.

use itertools::Itertools;

use super::sheet::{Anchor, BOTTOM, LEFT, MIDDLE, Sheet, depth};
use crate::report::chart::Area;
use crate::report::chart::drawing::{Point, Type};

/// From a line's end to its name, with room for a leader.
pub const REACH: f64 = 7.0;

/// The parts of a series' line that are on the plot, each from left to right.
pub type Course = Vec<Vec<Point>>;

pub struct Label {
    pub series: usize,
    pub at: Point,
    pub anchor: Anchor,
    /// The end of its line, if it had to move away from that.
    pub leader: Option<Point>,
}

fn drawn(courses: &[Course]) -> impl Iterator<Item = (usize, &Course)> {
    courses
        .iter()
        .enumerate()
        .filter(|(_, course)| !course.is_empty())
}

/// At the right-hand ends, none moved by more than `slack` to make room for the others.
pub fn at_ends(
    courses: &[Course],
    names: &[Vec<String>],
    style: Type,
    plot: Area,
    slack: f64,
) -> Option<Vec<Label>> {
    // Lines that end together are named in the order in which they mostly lie.
    let lie = |course: &Course| {
        let points = || course.iter().flatten();
        points().map(|point| point.1).sum::<f64>() / points().count() as f64
    };
    let ends: Vec<(usize, Point)> = drawn(courses)
        .filter_map(|(series, course)| Some((series, *course.last()?.last()?)))
        .sorted_by(|a, b| {
            let order = |&(series, end): &(usize, Point)| end.1 + lie(&courses[series]) / 200.0;
            order(a).total_cmp(&order(b))
        })
        .collect();
    let right = ends.iter().map(|end| end.1.0).fold(plot.left, f64::max);
    let heights: Vec<_> = ends
        .iter()
        .map(|end| depth(names[end.0].len().max(1), style) + 0.6)
        .collect();
    let wishes: Vec<_> = ends.iter().map(|end| end.1.1).collect();
    let places = spread(
        &wishes,
        &heights,
        plot.top - style.size / 2.0,
        plot.bottom + 3.0,
    )?;
    let label = |(&(series, end), y): (&(usize, Point), f64)| {
        let moved = (y - end.1).abs();
        (moved <= slack && right - end.0 < 1.0).then_some(Label {
            series,
            at: (right + REACH, y),
            anchor: LEFT,
            leader: (moved > 2.5).then_some(end),
        })
    };
    ends.iter().zip(places).map(label).collect()
}

/// The middles of boxes of these heights, in order and apart, as near as can be to their wishes.
fn spread(wishes: &[f64], heights: &[f64], top: f64, bottom: f64) -> Option<Vec<f64>> {
    let total: f64 = heights.iter().sum();
    if total > bottom - top {
        return None;
    }
    // With the heights above each box taken out, the wishes need only be put in rising order,
    // which pooling neighbours that are out of order does with the least movement.
    let mut above = 0.0;
    let offsets: Vec<f64> = (heights.iter())
        .map(|height| {
            above += height;
            above - height / 2.0
        })
        .collect();
    let mut pools: Vec<(f64, usize)> = Vec::new();
    for (wish, offset) in wishes.iter().zip(&offsets) {
        let (mut sum, mut count) = (wish - offset, 1);
        while let Some((other, others)) =
            pools.pop_if(|pool| pool.0 / pool.1 as f64 > sum / count as f64)
        {
            (sum, count) = (sum + other, count + others);
        }
        pools.push((sum, count));
    }
    let start = |&(sum, count): &(f64, usize)| {
        std::iter::repeat_n((sum / count as f64).min(bottom - total).max(top), count)
    };
    Some(
        pools
            .iter()
            .flat_map(start)
            .zip(offsets)
            .map(|(start, offset)| start + offset)
            .collect(),
    )
}

/// Over each line's highest point.
pub fn at_peaks(
    sheet: &Sheet,
    courses: &[Course],
    names: &[Vec<String>],
    style: Type,
    plot: Area,
) -> Option<Vec<Label>> {
    let bounds = Area {
        top: plot.top - style.size / 2.0,
        ..plot
    };
    let mut taken: Vec<Area> = Vec::new();
    let label = |(series, course): (usize, &Course)| {
        let peak = course.iter().flatten().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let at = (peak.0, peak.1 - 3.0);
        let area = sheet.measure(&names[series], style, at, BOTTOM);
        let crossed = courses.iter().any(|other| clearance(other, area) < 1.0);
        let free = bounds.holds(&area) && !crossed && !taken.iter().any(|other| other.meets(&area));
        taken.push(area.grown(2.0, 0.0));
        free.then_some(Label {
            series,
            at,
            anchor: BOTTOM,
            leader: None,
        })
    };
    drawn(courses).map(label).collect()
}

/// Wherever each line is furthest from the rest: a short name on the line, like a contour's
/// height on a map, and a longer one beside it. `rules` are other lines to keep off.
pub fn along(
    sheet: &Sheet,
    courses: &[Course],
    rules: &Course,
    names: &[Vec<String>],
    style: Type,
    plot: Area,
) -> Option<Vec<Label>> {
    let on_line = sheet.widest(names.iter().flatten(), style) < style.size * 2.2;
    let sides: &[Anchor] = match on_line {
        true => &[MIDDLE],
        false => &[(0.0, 1.0), (1.0, 1.0), (0.0, 0.0), (1.0, 0.0)],
    };
    let mut taken: Vec<Area> = Vec::new();
    let label = |(series, course): (usize, &Course)| {
        let size = sheet.measure(&names[series], style, (0.0, 0.0), (0.0, 0.0));
        let choice = |(point, &anchor): (Point, &Anchor)| {
            let at = (
                point.0 + (0.5 - anchor.0) * 3.0,
                point.1 + (0.5 - anchor.1) * 4.0,
            );
            let corner = (
                at.0 - anchor.0 * size.width(),
                at.1 - anchor.1 * size.height(),
            );
            let area = Area::between(corner, (corner.0 + size.width(), corner.1 + size.height()));
            let blocked = !plot.holds(&area.grown(1.0, 1.0))
                || taken.iter().any(|other| other.meets(&area))
                || clearance(rules, area) < 0.5
                || (!on_line && clearance(course, area) < 1.0);
            if blocked {
                return None;
            }
            let others = courses.iter().enumerate().filter(|other| other.0 != series);
            let clear = others
                .map(|other| clearance(other.1, area.grown(0.8, 0.0)))
                .fold(f64::MAX, f64::min);
            // Names that stand in a row or a column are easier to read as a sequence.
            let (x, y) = area.middle();
            let (x0, y0) = taken.last().unwrap_or(&plot).middle();
            let stray = (x - x0).abs().min((y - y0).abs()) + 0.05 * (x - x0).hypot(y - y0);
            let enough = if on_line { 0.3 } else { 5.0 };
            let merit = clear.min(enough + 5.0) - stray * 0.25;
            (clear >= enough).then_some((
                merit,
                area,
                Label {
                    series,
                    at,
                    anchor,
                    leader: None,
                },
            ))
        };
        let choices = stops(course).cartesian_product(sides).filter_map(choice);
        let (_, area, label) = choices.max_by(|a, b| a.0.total_cmp(&b.0))?;
        taken.push(area.grown(2.0, 1.0));
        Some(label)
    };
    drawn(courses).map(label).collect()
}

/// Places along a line, a point or two apart.
fn stops(course: &Course) -> impl Iterator<Item = Point> + Clone {
    let points: usize = course.iter().map(Vec::len).sum();
    let segments = course
        .iter()
        .flat_map(|part| part.windows(2))
        .step_by(points / 400 + 1);
    segments.flat_map(|ends| {
        let (from, to) = (ends[0], ends[1]);
        let count = ((to.0 - from.0).hypot(to.1 - from.1) / 1.5).ceil();
        (0..count as usize).map(move |stop| between(from, to, stop as f64 / count))
    })
}

pub fn between(from: Point, to: Point, part: f64) -> Point {
    (
        from.0 + (to.0 - from.0) * part,
        from.1 + (to.1 - from.1) * part,
    )
}

/// How far a line passes above or below a box: zero or less if it runs through it.
fn clearance(course: &Course, area: Area) -> f64 {
    let of_part = |part: &Vec<Point>| {
        let start = part
            .partition_point(|point| point.0 < area.left)
            .saturating_sub(1);
        let near = part[start..]
            .windows(2)
            .take_while(|ends| ends[0].0 <= area.right);
        let height = |ends: &[Point], x: f64| {
            let share = (x - ends[0].0) / (ends[1].0 - ends[0].0).max(1e-9);
            between(ends[0], ends[1], share.clamp(0.0, 1.0)).1
        };
        let heights = near.flat_map(|ends| [height(ends, area.left), height(ends, area.right)]);
        let range = heights.minmax().into_option();
        range.map_or(f64::MAX, |(top, bottom)| {
            (area.top - bottom).max(top - area.bottom)
        })
    };
    course.iter().map(of_part).fold(f64::MAX, f64::min)
}
