//! A line for each series, named where it runs if that can be done clearly, and else in a key.

use itertools::Itertools;

use super::across::Across;
use super::key;
use super::labels::{self, Course, Label, REACH, between};
use super::panels::{Heights, Panels};
use super::scale::Scale;
use super::sheet::{MIDDLE, Room, Sheet, names, value};
use super::stroke::{Stroke, pointer};
use crate::lang::Value;
use crate::report::chart::drawing::{Pen, Point, Shape};
use crate::report::chart::{Area, Datum, Form, Panel, Tally};
use crate::report::figures::words;

#[derive(Clone, Copy, PartialEq)]
enum Naming {
    Unnamed,
    /// At the ends, moved by no more than so many lines of text.
    Ends(f64),
    Peaks,
    Along,
    Key,
}

pub fn draw(sheet: &mut Sheet, room: Room) -> f64 {
    let chart = sheet.chart;
    let namings: &[Naming] = match chart.form {
        _ if chart.series.is_absent() => &[Naming::Unnamed],
        _ if chart.series.values.len() > 40 => &[Naming::Key],
        Form::Spread(Tally::Exactly) => &[Naming::Peaks, Naming::Along, Naming::Key],
        _ => &[
            Naming::Ends(0.6),
            Naming::Along,
            Naming::Ends(2.5),
            Naming::Key,
        ],
    };
    let attempt = |&naming: &Naming| {
        let mut trial = sheet.clone();
        let end = attempt(&mut trial, room, naming)?;
        Some((trial, end))
    };
    let (drawn, end) = namings.iter().find_map(attempt).expect("a key always fits");
    *sheet = drawn;
    end
}

/// `None` if the names do not fit this way.
fn attempt(sheet: &mut Sheet, mut room: Room, naming: Naming) -> Option<f64> {
    let chart = sheet.chart;
    let count = chart.series.values.len();
    let strokes: Vec<_> = (0..count)
        .map(|series| Stroke::of(sheet, series, naming == Naming::Key))
        .collect();
    sheet.scale_label(&mut room);
    let names = name_series(sheet, &mut room, naming, &strokes)?;

    let style = sheet.label().bold();
    let scale = Scale::of(chart, if chart.panels.len() > 1 { 5 } else { 7 });
    let beside = match naming {
        Naming::Ends(_) => sheet.widest(names.iter().flatten(), style) + REACH - 4.0,
        _ => 0.0,
    };
    let panels = Panels::new(sheet, room, scale.gutter(sheet), beside);
    let mut foot = Across::measured(sheet, &chart.x, panels.width, false);
    let means = chart.panels.iter().any(|panel| !panel.means.is_empty());
    let lowered = if means { 5.0 } else { 0.0 };
    foot.depth += lowered;
    let heights = Heights {
        above: style.size * 0.7,
        wished: panels.upright(sheet),
        least: sheet.size * 4.0,
        below: foot.depth,
    };
    let (plots, end) = panels.place(sheet, room, heights, &chart.x.label);

    for (panel, plot) in chart.panels.iter().zip(plots) {
        let frame = Frame {
            plot: plot.area,
            scale: &scale,
            foot: &foot,
        };
        let tracks: Vec<_> = panel
            .rows
            .iter()
            .map(|row| frame.track(sheet, row))
            .collect();
        let courses: Vec<_> = tracks.iter().map(|track| frame.course(track)).collect();
        let reference = scale
            .reference(chart)
            .map(|value| scale.y(plot.area, value));
        let rules =
            Vec::from_iter(reference.map(|y| vec![(plot.area.left, y), (plot.area.right, y)]));
        let labels = match naming {
            Naming::Unnamed | Naming::Key => Vec::new(),
            Naming::Ends(slack) => {
                labels::at_ends(&courses, &names, style, plot.area, slack * style.size)?
            }
            Naming::Peaks => labels::at_peaks(sheet, &courses, &names, style, plot.area)?,
            Naming::Along => labels::along(sheet, &courses, &rules, &names, style, plot.area)?,
        };

        for (track, stroke) in tracks.iter().zip(&strokes) {
            frame.band(sheet, track, stroke);
        }
        scale.grid(sheet, plot.area, true);
        scale.reference_line(sheet, plot.area, true);
        for series in 0..count {
            frame.line(sheet, &tracks[series], &courses[series], &strokes[series]);
            frame.points(sheet, panel, series, &strokes[series]);
        }
        for label in labels {
            set_label(sheet, &label, &names[label.series], &strokes[label.series]);
        }
        if plot.first {
            scale.label(sheet, plot.area, true);
        }
        for (mean, stroke) in panel.means.iter().zip(&strokes) {
            if let Some(x) = value(mean).and_then(|mean| foot.place_of(mean)) {
                let x = (plot.area.left + x).clamp(plot.area.left, plot.area.right);
                sheet
                    .shapes
                    .push(pointer((x, plot.area.bottom + 0.5), stroke.pen.colour));
            }
        }
        foot.draw(
            sheet,
            Area {
                bottom: plot.area.bottom + lowered,
                ..plot.area
            },
            true,
        );
    }
    Some(end)
}

/// Each series' name in lines, with whatever must stand above the plots to explain them.
fn name_series(
    sheet: &mut Sheet,
    room: &mut Room,
    naming: Naming,
    strokes: &[Stroke],
) -> Option<Vec<Vec<String>>> {
    let (chart, style) = (sheet.chart, sheet.label().bold());
    let (axis, mut names) = (&chart.series, names(&chart.series));
    let sample = |sheet: &mut Sheet, series: usize, area: Area| {
        let y = area.middle().1;
        sheet.rule((area.left, y), (area.right, y), strokes[series].pen);
        if strokes[series].is_marked() {
            strokes[series].mark(sheet, area.middle(), false);
        }
    };
    match naming {
        Naming::Unnamed => return Some(Vec::new()),
        Naming::Key => {
            let patterned = strokes.iter().any(|stroke| stroke.pen.dash.is_some());
            key::draw(
                sheet,
                room,
                &axis.label,
                &names,
                if patterned { 21.0 } else { 13.0 },
                sample,
            );
            return Some(Vec::new());
        }
        _ => {}
    }
    let widest = room.width() * if chart.panels.len() > 1 { 0.14 } else { 0.27 };
    let named = |series: usize| words::capital(&words::setting(&axis.name, &axis.values[series]));
    match axis.values[0] {
        Value::Label(_) => {}
        Value::Truth(_) if chart.panels.len() == 1 => names = (0..names.len()).map(named).collect(),
        // A bare number needs saying what it is a number of.
        _ => {
            let length = sheet.width(&names[0], style) + 18.0;
            key::draw(
                sheet,
                room,
                "",
                std::slice::from_ref(&axis.label),
                length,
                |sheet, _, area| {
                    let (pen, y) = (strokes[0].pen, area.middle().1);
                    sheet.rule((area.left, y), (area.right, y), pen);
                    let ink = sheet.palette.legible(pen.colour);
                    sheet.put_clear(&names[0], style.coloured(ink), area.middle(), MIDDLE);
                },
            );
        }
    }
    let whole_words = sheet.widest(names.iter().flat_map(|name| name.split(' ')), style) <= widest;
    let wrap = |name: &String| sheet.wrap(name, style, widest, 40);
    let wrapped: Vec<_> = whole_words.then(|| names.iter().map(wrap).collect())?;
    wrapped
        .iter()
        .all(|lines| lines.len() <= 3)
        .then_some(wrapped)
}

fn set_label(sheet: &mut Sheet, label: &Label, lines: &[String], stroke: &Stroke) {
    let style = sheet
        .label()
        .bold()
        .coloured(sheet.palette.legible(stroke.pen.colour));
    if let Some(end) = label.leader {
        let pen = Pen::solid(stroke.pen.colour, 0.4);
        sheet.rule((end.0 + 2.2, end.1), (label.at.0 - 1.0, label.at.1), pen);
    }
    let area = sheet.measure(lines, style, label.at, label.anchor);
    sheet.fill(area.grown(0.8, 0.0), sheet.palette.paper);
    sheet.block(lines, style, label.at, label.anchor);
}

/// A series as unbroken stretches of figures, each figure with its place across the sheet.
type Track = Vec<Vec<(f64, Datum)>>;

struct Frame<'a> {
    plot: Area,
    scale: &'a Scale,
    foot: &'a Across,
}

impl Frame<'_> {
    fn point(&self, x: f64, datum: &Datum) -> Point {
        (
            x,
            self.scale.y(self.plot, datum.estimate.value.unwrap_or(0.0)),
        )
    }

    fn track(&self, sheet: &Sheet, row: &[Option<Datum>]) -> Track {
        let places = self.foot.places.iter().map(|place| self.plot.left + place);
        let figures: Vec<_> = places
            .zip(row)
            .map(|(x, datum)| Some((x, datum.filter(|_| value(datum).is_some())?)))
            .collect();
        let stretches = figures
            .split(Option::is_none)
            .filter(|stretch| !stretch.is_empty());
        let stretches = stretches.map(|stretch| stretch.iter().flatten().copied().collect());
        match sheet.chart.form {
            Form::Spread(tally) => stretches
                .map(|stretch| self.bridged(stretch, tally))
                .collect(),
            _ => stretches.collect(),
        }
    }

    /// A straight line over values that never come up would give them chances that they do not have.
    fn bridged(&self, stretch: Vec<(f64, Datum)>, tally: Tally) -> Vec<(f64, Datum)> {
        let one = self
            .foot
            .place_of(1.0)
            .zip(self.foot.place_of(0.0))
            .map_or(0.0, |(a, b)| a - b);
        let step = if tally == Tally::Exactly {
            self.foot.pitch
        } else {
            one
        };
        let mut bridged = stretch[..1].to_vec();
        for (&(from, before), &(to, after)) in stretch.iter().tuple_windows() {
            if to - from > step * 1.5 {
                let mut never = before;
                (never.estimate.value, never.estimate.interval) = (Some(0.0), None);
                match tally {
                    Tally::Exactly => bridged.extend([(from + step, never), (to - step, never)]),
                    Tally::AtLeast => bridged.push((from + step, after)),
                    Tally::AtMost => bridged.push((to - step, before)),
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

    fn course(&self, track: &Track) -> Course {
        let mut course: Course = Vec::new();
        for stretch in track {
            let points = stretch.iter().map(|(x, datum)| self.point(*x, datum));
            if stretch.len() == 1 {
                course.extend(
                    points
                        .clone()
                        .filter(|&point| self.holds(point))
                        .map(|point| vec![point]),
                );
            }
            for (from, to) in points
                .tuple_windows()
                .filter_map(|(from, to)| self.clip(from, to))
            {
                match course.last_mut().filter(|part| part.last() == Some(&from)) {
                    Some(part) => part.push(to),
                    None => course.push(vec![from, to]),
                }
            }
        }
        course
    }

    fn band(&self, sheet: &mut Sheet, track: &Track, stroke: &Stroke) {
        let tint = stroke.pen.colour.towards(sheet.palette.paper, 0.8);
        for stretch in track {
            let ends = |&(x, datum): &(f64, Datum)| {
                let y = |figure: f64| self.scale.y(self.plot, self.scale.held(figure));
                let (low, high) = datum.extent().minmax().into_option().unwrap_or_default();
                ((x, y(low)), (x, y(high)))
            };
            let (lows, highs): (Vec<_>, Vec<_>) = stretch.iter().map(ends).unzip();
            // A band that the line would hide is left out, for a cleaner file.
            if lows
                .iter()
                .zip(&highs)
                .all(|(low, high)| low.1 - high.1 <= stroke.pen.width)
            {
                continue;
            }
            sheet.shapes.push(match stretch.len() {
                1 => Shape::Block(Area::between(lows[0], highs[0]).grown(3.0, 0.0), tint),
                _ => Shape::Polygon(
                    highs.into_iter().chain(lows.into_iter().rev()).collect(),
                    tint,
                ),
            });
        }
    }

    fn line(&self, sheet: &mut Sheet, track: &Track, course: &Course, stroke: &Stroke) {
        let noisy = track.iter().flatten().any(|(_, datum)| datum.noise);
        let pen = if noisy {
            stroke.muted(sheet)
        } else {
            stroke.pen
        };
        let parts = course.iter().filter(|part| part.len() > 1);
        sheet
            .shapes
            .extend(parts.map(|part| Shape::Line(part.clone(), pen)));
        if noisy {
            // Over the muted line goes each stretch that leads to or from a real change.
            let real = |stretch: &Vec<(f64, Datum)>| {
                let parts = stretch.chunk_by(|a, b| !(a.1.noise && b.1.noise));
                parts
                    .filter(|part| part.len() > 1)
                    .map(<[_]>::to_vec)
                    .collect::<Track>()
            };
            let real = self.course(&track.iter().flat_map(real).collect());
            sheet
                .shapes
                .extend(real.into_iter().map(|part| Shape::Line(part, stroke.pen)));
        }
    }

    fn points(&self, sheet: &mut Sheet, panel: &Panel, series: usize, stroke: &Stroke) {
        let (row, count) = (&panel.rows[series], panel.rows.len());
        let dotted = self.foot.pitch >= 9.0 && count <= 6;
        let every = (if count > 6 { 22.0 } else { 14.0 } / self.foot.pitch).ceil() as usize;
        for (place, datum) in row.iter().enumerate() {
            let Some(datum) = datum.filter(|_| value(datum).is_some()) else {
                continue;
            };
            let point = self.point(self.plot.left + self.foot.places[place], &datum);
            if !self.holds(point) {
                continue;
            }
            let sides = [place.wrapping_sub(1), place + 1];
            let alone = sides
                .iter()
                .all(|&side| row.get(side).and_then(value).is_none());
            let due = if stroke.is_marked() {
                (place + series) % every == 0
            } else {
                dotted
            };
            if alone || due || (datum.noise && self.foot.pitch >= 4.0) {
                stroke.mark(sheet, point, datum.noise);
            }
            let half = (self.foot.pitch / 2.0).clamp(1.0, 6.0);
            sheet.spot(
                panel,
                series,
                place,
                Area::between(point, point).grown(half, 4.0),
            );
        }
    }
}
