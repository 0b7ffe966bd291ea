//! One series on a plot: its band, its line and its points.

use itertools::Itertools;

use super::labels::{Path, between};
use super::scale::Scale;
use super::sheet::{Sheet, value};
use super::stroke::Stroke;
use super::x_axis::XAxis;
use crate::report::chart::drawing::{Point, Shape};
use crate::report::chart::{Area, ChanceOf, Datum, Form, Panel};

/// A series as unbroken runs of figures, each figure with its x position.
pub type Track = Vec<Vec<(f64, Datum)>>;

/// One plot and its axes.
pub struct Frame<'a> {
    pub plot: Area,
    pub scale: &'a Scale,
    pub axis: &'a XAxis,
}

impl Frame<'_> {
    fn point(&self, x: f64, datum: &Datum) -> Point {
        (x, self.scale.y(self.plot, datum.estimate.value.unwrap_or(0.0)))
    }

    pub fn track(&self, sheet: &Sheet, row: &[Option<Datum>]) -> Track {
        let positions = self.axis.positions.iter().map(|x| self.plot.left + x);
        let figures: Vec<_> = positions
            .zip(row)
            .map(|(x, datum)| Some((x, datum.filter(|_| value(datum).is_some())?)))
            .collect();
        let runs = figures.split(Option::is_none).filter(|run| !run.is_empty());
        let runs = runs.flat_map(|run| run.chunks(if sheet.chart.x.is_joined() { run.len() } else { 1 }));
        let runs = runs.map(|run| run.iter().flatten().copied().collect());
        match sheet.chart.form {
            Form::Distribution(tally) => runs.map(|run| self.bridged(run, tally)).collect(),
            _ => runs.collect(),
        }
    }

    /// A straight line over values that never come up would give them chances that they do not have.
    fn bridged(&self, run: Vec<(f64, Datum)>, tally: ChanceOf) -> Vec<(f64, Datum)> {
        let one = self.axis.position_of(1.0).zip(self.axis.position_of(0.0)).map_or(0.0, |(a, b)| a - b);
        let step = if tally == ChanceOf::Exactly { self.axis.pitch } else { one };
        let mut bridged = run[..1].to_vec();
        for (&(from, before), &(to, after)) in run.iter().tuple_windows() {
            if to - from > step * 1.5 {
                let mut never = before;
                (never.estimate.value, never.estimate.interval) = (Some(0.0), None);
                match tally {
                    ChanceOf::Exactly => bridged.extend([(from + step, never), (to - step, never)]),
                    ChanceOf::AtLeast => bridged.push((from + step, after)),
                    ChanceOf::AtMost => bridged.push((to - step, before)),
                }
            }
            bridged.push((to, after));
        }
        bridged
    }

    fn holds(&self, point: Point) -> bool {
        (self.plot.top - 0.01..=self.plot.bottom + 0.01).contains(&point.1)
    }

    /// The part of a segment that is on the plot.
    fn clip(&self, from: Point, to: Point) -> Option<(Point, Point)> {
        let (top, bottom) = (self.plot.top, self.plot.bottom);
        let inside = |end: Point| match self.holds(end) {
            true => Some(end),
            false => {
                let part = (end.1.clamp(top, bottom) - from.1) / (to.1 - from.1);
                (0.0..=1.0).contains(&part).then(|| between(from, to, part))
            }
        };
        inside(from).zip(inside(to))
    }

    pub fn path(&self, track: &Track) -> Path {
        let mut path: Path = Vec::new();
        for run in track {
            let points = run.iter().map(|(x, datum)| self.point(*x, datum));
            if run.len() == 1 {
                path.extend(points.clone().filter(|&point| self.holds(point)).map(|point| vec![point]));
            }
            for (from, to) in points.tuple_windows().filter_map(|(from, to)| self.clip(from, to)) {
                match path.last_mut().filter(|part| part.last() == Some(&from)) {
                    Some(part) => part.push(to),
                    None => path.push(vec![from, to]),
                }
            }
        }
        path
    }

    /// A band's lower and upper edges, cut off where they leave the plot.
    fn edges(&self, run: &[(f64, Datum)]) -> Vec<[Point; 2]> {
        let (top, bottom) = (self.plot.top, self.plot.bottom);
        let ends = |&(x, datum): &(f64, Datum)| {
            let (low, high) = datum.extent().minmax().into_option().unwrap_or_default();
            [low, high].map(|figure| (x, self.scale.y(self.plot, figure)))
        };
        let mut edges = Vec::from_iter(run.first().map(ends));
        for (from, to) in run.iter().map(ends).tuple_windows() {
            let crossings = (0..2).cartesian_product([top, bottom]);
            let parts = crossings.map(|(edge, y)| (y - from[edge].1) / (to[edge].1 - from[edge].1));
            let parts = parts.filter(|&part| 0.0 < part && part < 1.0).sorted_by(f64::total_cmp);
            edges.extend(parts.map(|part| [0, 1].map(|edge| between(from[edge], to[edge], part))));
            edges.push(to);
        }
        edges.iter().map(|ends| ends.map(|(x, y)| (x, y.clamp(top, bottom)))).collect()
    }

    pub fn band(&self, sheet: &mut Sheet, track: &Track, stroke: &Stroke) {
        let tint = stroke.tint(sheet);
        let depth = |[low, high]: &[Point; 2]| low.1 - high.1;
        for run in track {
            for part in self.edges(run).chunk_by(|a, b| depth(a).max(depth(b)) > 1e-6) {
                // A band that the line would hide is left out, for a cleaner file.
                if part.iter().all(|ends| depth(ends) <= stroke.pen.width) {
                    continue;
                }
                let (lows, highs) = (part.iter().map(|ends| ends[0]), part.iter().map(|ends| ends[1]));
                sheet.shapes.push(match part {
                    &[[low, high]] => Shape::Block(Area::between(low, high).grown(3.0, 0.0), tint),
                    _ => Shape::Polygon(highs.chain(lows.rev()).collect(), tint),
                });
            }
        }
    }

    pub fn line(&self, sheet: &mut Sheet, track: &Track, path: &Path, stroke: &Stroke) {
        let noisy = track.iter().flatten().any(|(_, datum)| datum.noise);
        let pen = if noisy { stroke.muted(sheet) } else { stroke.pen };
        let parts = path.iter().filter(|part| part.len() > 1);
        sheet.shapes.extend(parts.map(|part| Shape::Line(part.clone(), pen)));
        if noisy {
            // Over the muted line goes each run that leads to or from a real change.
            let real = |run: &Vec<(f64, Datum)>| {
                let parts = run.chunk_by(|a, b| !(a.1.noise && b.1.noise));
                parts.filter(|part| part.len() > 1).map(<[_]>::to_vec).collect::<Track>()
            };
            let real = self.path(&track.iter().flat_map(real).collect());
            sheet.shapes.extend(real.into_iter().map(|part| Shape::Line(part, stroke.pen)));
        }
    }

    pub fn points(&self, sheet: &mut Sheet, panel: &Panel, series: usize, stroke: &Stroke) {
        let (row, count) = (&panel.rows[series], panel.rows.len());
        let dotted = self.axis.pitch >= 9.0 && count <= 6;
        let every = (if count > 6 { 22.0 } else { 14.0 } / self.axis.pitch).ceil() as usize;
        for (index, datum) in row.iter().enumerate() {
            let Some(datum) = datum.filter(|_| value(datum).is_some()) else { continue };
            let point = self.point(self.plot.left + self.axis.positions[index], &datum);
            if !self.holds(point) {
                continue;
            }
            let sides = [index.wrapping_sub(1), index + 1];
            let alone = !sheet.chart.x.is_joined()
                || sides.iter().all(|&side| row.get(side).and_then(value).is_none());
            let due = if stroke.is_marked() { (index + series).is_multiple_of(every) } else { dotted };
            if alone || due || (datum.noise && self.axis.pitch >= 4.0) {
                stroke.mark(sheet, point, datum.noise);
            }
            let half = (self.axis.pitch / 2.0).clamp(1.0, 6.0);
            sheet.spot(panel, series, index, Area::between(point, point).grown(half, 4.0));
        }
    }
}
