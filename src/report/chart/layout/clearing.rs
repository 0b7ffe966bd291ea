//! On a see-through page no patch of paper can hide a line, so the line is cut.

use itertools::Itertools;

use super::labels::between;
use crate::report::chart::Area;
use crate::report::chart::drawing::{Point, Shape};

/// Takes out what lies in this area, but for fills.
pub fn clear(shapes: &mut Vec<Shape>, area: Area) {
    for shape in std::mem::take(shapes) {
        match shape {
            Shape::Line(points, pen)
                if points.iter().tuple_windows().any(|(&a, &b)| inside(a, b, area).is_some()) =>
            {
                shapes.extend(outside(&points, area).into_iter().map(|part| Shape::Line(part, pen)));
            }
            Shape::Disc(at, ..) if area.holds(&Area::between(at, at)) => {}
            other => shapes.push(other),
        }
    }
}

fn outside(points: &[Point], area: Area) -> Vec<Vec<Point>> {
    let (mut parts, mut part) = (Vec::new(), points[..1].to_vec());
    for (&from, &to) in points.iter().tuple_windows() {
        let Some((enters, leaves)) = inside(from, to, area) else {
            part.push(to);
            continue;
        };
        part.extend((enters > 0.0).then(|| between(from, to, enters)));
        let next = [(leaves < 1.0).then(|| between(from, to, leaves)), Some(to)];
        parts.push(std::mem::replace(&mut part, next.into_iter().flatten().collect()));
    }
    parts.into_iter().chain([part]).filter(|part| part.len() > 1).collect()
}

/// How far along a segment it enters the area and leaves it, if it does.
fn inside(from: Point, to: Point, area: Area) -> Option<(f64, f64)> {
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for (from, to, low, high) in
        [(from.0, to.0, area.left, area.right), (from.1, to.1, area.top, area.bottom)]
    {
        if from.max(to) <= low || from.min(to) >= high {
            return None;
        }
        // Along a side these are infinite, and so change nothing.
        let (a, b) = ((low - from) / (to - from), (high - from) / (to - from));
        (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
    }
    (enters < leaves).then_some((enters, leaves))
}
