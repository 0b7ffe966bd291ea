//! A line for each series, named where it runs if that can be done clearly, and else in a legend.

use itertools::{Itertools, izip};

use super::frame::Frame;
use super::labels::{self, LEADER_LENGTH, Label};
use super::legend;
use super::panels::{Heights, Panels};
use super::scale::Scale;
use super::sheet::{MIDDLE, Room, Sheet, names, value};
use super::stroke::Stroke;
use super::x_axis::XAxis;
use crate::lang::Value;
use crate::report::chart::drawing::{Pen, Point};
use crate::report::chart::{Area, ChanceOf, Form, Panel};
use crate::report::figures::words;
use crate::report::font::tidy;

/// The room that the mark of a mean takes, and the most that stand under each other.
const MARK: f64 = 5.0;
const MOST_TIERS: usize = 10;

#[derive(Clone, Copy, PartialEq)]
enum Naming {
    Unnamed,
    /// At the ends, moved by no more than so many lines of text.
    Ends(f64),
    Peaks,
    Along,
    Legend,
}

pub fn draw(sheet: &mut Sheet, room: Room) -> f64 {
    let chart = sheet.chart;
    let namings: &[Naming] = match chart.form {
        _ if chart.series.is_absent() => &[Naming::Unnamed],
        _ if chart.series.values.len() > 40 || !chart.x.is_joined() => &[Naming::Legend],
        Form::Distribution(ChanceOf::Exactly) => &[Naming::Peaks, Naming::Along, Naming::Legend],
        _ => &[Naming::Ends(0.9), Naming::Along, Naming::Ends(2.5), Naming::Legend],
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
    let strokes: Vec<_> =
        (0..count).map(|series| Stroke::of(sheet, series, naming == Naming::Legend)).collect();
    let names = name_series(sheet, &mut room, naming, &strokes)?;

    let style = sheet.label().bold();
    let scale = Scale::of(chart, if chart.panels.len() > 1 { 5 } else { 7 });
    let beside = match naming {
        Naming::Ends(_) => sheet.widest(names.iter().flatten(), style) + LEADER_LENGTH - 4.0,
        _ => 0.0,
    };
    let panels = Panels::new(sheet, room, scale.gutter(sheet), beside);
    let mut axis = XAxis::measured(sheet, &chart.x, panels.width, false);
    let means = chart.panels.iter().map(|panel| mean_marks(panel, &axis, panels.width)).collect_vec();
    let lowered = means.iter().flatten().map(|&(_, (_, drop))| drop + MARK).fold(0.0, f64::max);
    axis.depth += lowered;
    let heights = Heights {
        above: style.size * 0.7,
        preferred: panels.upright(sheet),
        least: sheet.size * 4.0,
        below: axis.depth,
    };
    let (plots, end) = panels.lay_out(sheet, room, heights, &chart.x.label);

    let bands = scale.shows_errors(chart);
    for (panel, plot, means) in izip!(&chart.panels, plots, means) {
        let frame = Frame { plot: plot.area, scale: &scale, axis: &axis };
        let tracks: Vec<_> = panel.rows.iter().map(|row| frame.track(sheet, row)).collect();
        let paths: Vec<_> = tracks.iter().map(|track| frame.path(track)).collect();
        let reference = scale.reference(chart).map(|value| scale.y(plot.area, value));
        let rules = Vec::from_iter(reference.map(|y| vec![(plot.area.left, y), (plot.area.right, y)]));
        let labels = match naming {
            Naming::Unnamed | Naming::Legend => Vec::new(),
            Naming::Ends(slack) => labels::at_ends(&paths, &names, style, plot.area, slack * style.size)?,
            Naming::Peaks => labels::at_peaks(sheet, &paths, &names, style, plot.area)?,
            Naming::Along => labels::along(sheet, &paths, &rules, &names, style, plot.area)?,
        };

        for (track, stroke) in tracks.iter().zip(&strokes) {
            frame.band(sheet, track, stroke);
        }
        scale.grid(sheet, plot.area, true);
        scale.reference_line(sheet, plot.area, true);
        for series in 0..count {
            frame.line(sheet, &tracks[series], &paths[series], &strokes[series]);
            frame.points(sheet, panel, series, &strokes[series]);
        }
        for label in labels {
            set_label(sheet, &label, &names[label.series], &strokes[label.series], bands);
        }
        if plot.first {
            scale.label(sheet, plot.area, true);
        }
        for (series, (x, drop)) in means {
            strokes[series].point_at(sheet, (plot.area.left + x, plot.area.bottom + drop));
        }
        axis.draw(sheet, Area { bottom: plot.area.bottom + lowered, ..plot.area }, true);
    }
    Some(end)
}

/// Where each series' mean is marked, from the plot's lower left corner. Marks that would touch go under each other.
fn mean_marks(panel: &Panel, axis: &XAxis, width: f64) -> Vec<(usize, Point)> {
    let placed = |(series, mean)| Some((series, axis.position_of(value(mean)?)?.clamp(0.0, width)));
    let marks = panel.means.iter().enumerate().filter_map(placed).sorted_by(|a, b| a.1.total_cmp(&b.1));
    let mut ends = [f64::MIN; MOST_TIERS];
    let mark = |(series, x): (usize, f64)| {
        let tier = ends.iter().position(|&end| x - end >= MARK + 0.5).unwrap_or(series % MOST_TIERS);
        ends[tier] = x;
        (series, (x, tier as f64 * MARK))
    };
    marks.map(mark).collect()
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
        if chart.x.is_joined() {
            sheet.rule((area.left, y), (area.right, y), strokes[series].pen);
        }
        if strokes[series].is_marked() {
            strokes[series].mark(sheet, area.middle(), false);
        }
    };
    if matches!(naming, Naming::Unnamed | Naming::Legend) {
        sheet.scale_label(room);
        if naming == Naming::Legend {
            let patterned = strokes.iter().any(|stroke| stroke.pen.dash.is_some());
            legend::draw(sheet, room, &axis.label, &names, if patterned { 21.0 } else { 13.0 }, sample);
        }
        return Some(Vec::new());
    }
    let widest = room.width() * if chart.panels.len() > 1 { 0.14 } else { 0.27 };
    let named = |series: usize| words::capital(&words::setting(&axis.name, &axis.values[series]));
    match axis.values[0] {
        Value::Label(_) if axis.fractions.is_none() => sheet.scale_label(room),
        Value::Truth(_) if chart.panels.len() == 1 => {
            sheet.scale_label(room);
            names = (0..names.len()).map(named).collect();
        }
        _ => explain(sheet, room),
    }
    let whole_words = sheet.widest(names.iter().flat_map(|name| name.split(' ')), style) <= widest;
    let wrap = |name: &String| sheet.wrap(name, style, widest, 40);
    let wrapped: Vec<_> = whole_words.then(|| names.iter().map(wrap).collect())?;
    wrapped.iter().all(|lines| lines.len() <= 3).then_some(wrapped)
}

/// A bare number on a line needs saying what it is a number of. That goes at the far end of the
/// scale's label if there is room, and else under it.
fn explain(sheet: &mut Sheet, room: &mut Room) {
    let (chart, style) = (sheet.chart, sheet.body().coloured(sheet.palette.soft));
    let words = tidy(&format!("Lines: {}", chart.series.label));
    let both = sheet.width(&chart.scale_label, sheet.body()) + sheet.width(&words, style);
    if chart.scale_label.is_empty() || both + 12.0 > room.width() {
        sheet.scale_label(room);
        sheet.paragraph(&words, style, room);
        room.top += sheet.size * 0.35;
    } else {
        sheet.put(&words, style, (room.right, room.top), (1.0, 0.0));
        sheet.scale_label(room);
    }
}

/// Where lines have `bands`, a patch of paper behind a name would be a hole in one.
fn set_label(sheet: &mut Sheet, label: &Label, lines: &[String], stroke: &Stroke, bands: bool) {
    let style = sheet.label().bold().coloured(sheet.palette.legible(stroke.pen.colour));
    if let Some(end) = label.leader {
        let pen = Pen::solid(stroke.pen.colour, 0.4);
        sheet.rule((end.0 + 2.2, end.1), (label.at.0 - 1.0, label.at.1), pen);
    }
    let patch = sheet.measure(lines, style, label.at, label.anchor).grown(0.8, 0.0);
    match (bands, label.anchor) {
        (false, _) => sheet.clear(patch),
        (true, MIDDLE) => sheet.fill(patch, stroke.tint(sheet)),
        (true, _) => {}
    }
    sheet.block(lines, style, label.at, label.anchor);
}
