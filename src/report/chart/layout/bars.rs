//! Bars that run across the page, each with its name before it and its figure at its end.

use itertools::{Itertools, izip};

use super::legend;
use super::panels::{Heights, Panels};
use super::row_labels::RowLabels;
use super::scale::Scale;
use super::sheet::{Anchor, LEFT, RIGHT, Room, Sheet, names};
use crate::report::chart::drawing::{Pen, Point, TextStyle};
use crate::report::chart::{Area, Chart, Colour, Datum, Panel};

pub fn draw(sheet: &mut Sheet, mut room: Room) -> f64 {
    let (chart, style) = (sheet.chart, sheet.label());
    head(sheet, &mut room);

    let held = chart.held_across();
    let labels = RowLabels::new(sheet, &chart.x, &held, room.width());
    let scale =
        Scale::of(chart, if room.width() - labels.gutter > 250.0 && chart.panels.len() == 1 { 7 } else { 4 });
    let figures = chart.data().map(|datum| chart.rounding.show(&datum.estimate));
    let beyond = (sheet.widest(figures, style) + 4.0).max(scale.label_width(sheet) / 2.0);
    let before = if scale.low < 0.0 { beyond } else { 0.0 };
    let panels = Panels::ragged(sheet, room, &held, &chart.x, labels.gutter, before + beyond)
        .unwrap_or_else(|| Panels::new(sheet, room, labels.gutter, before + beyond));
    let groups = chart.panels.iter().cartesian_product(0..chart.x.values.len());
    let count = groups.map(|(panel, index)| panel.at(index).count()).fold(1, usize::max);
    let row = if count > 1 { count as f64 * (style.size + 1.5) + 5.0 } else { sheet.size * 1.8 };
    let heights = Heights {
        above: 2.0,
        preferred: labels.height(row),
        least: labels.least_height(sheet),
        below: Scale::depth(sheet),
    };
    let (plots, end) = panels.lay_out(sheet, room, heights, &chart.scale_label);

    for (panel, plot, held) in izip!(&chart.panels, plots, &held) {
        let labels = labels.only(held);
        if plot.first {
            labels.draw(sheet, plot.area, false);
        }
        let plot = Area { left: plot.area.left + before, right: plot.area.right + before, ..plot.area };
        let mut bars = Bars::start(sheet, &scale, plot);
        // Bars that start far from their names, or come in groups, need rules to lead the eye.
        for index in (1..held.len()).filter(|_| count > 1 || before > 0.0) {
            let (y, pen) = (labels.band(plot, index, false).top, Pen::solid(sheet.palette.faint, 0.3));
            sheet.rule((plot.left - before, y), (plot.right + beyond, y), pen);
        }
        for (row, &index) in held.iter().enumerate() {
            let own = panel.at(index).count();
            for (nth, (series, _)) in panel.at(index).enumerate() {
                let band = labels.band(plot, row, false);
                let spare = if count > 1 { (band.height() * 0.2).min(5.0) } else { 0.0 };
                let pitch = ((band.height() - spare) / count as f64).min(sheet.size * 2.4);
                let y = band.middle().1 + (nth as f64 - (own - 1) as f64 / 2.0) * pitch;
                let half = pitch * if count > 1 { 0.45 } else { 0.34 };
                let lane = Area { top: y - half, bottom: y + half, ..plot };
                bars.add(sheet, (panel, series, index), lane, pitch >= style.size);
            }
        }
        bars.finish(sheet, style);
        scale.label(sheet, plot, false);
    }
    end
}

/// The legend, if there are several series, and what the bars' names are values of.
pub fn head(sheet: &mut Sheet, room: &mut Room) {
    let Chart { x, series: axis, .. } = sheet.chart;
    if axis.values.len() > 1 {
        let swatch = |sheet: &mut Sheet, series, area| {
            sheet.fill(area, sheet.palette.group(series, axis.values.len(), axis.in_order));
        };
        legend::draw(sheet, room, &axis.label, &names(axis), sheet.label().size, swatch);
    }
    sheet.paragraph(&x.label, sheet.body(), room);
    room.top += if x.label.is_empty() { 0.0 } else { 2.0 };
}

/// The bars of one plot.
pub struct Bars<'a> {
    scale: &'a Scale,
    plot: Area,
    whiskers: bool,
    /// The figures, which wait for the rules to be drawn.
    ends: Vec<(Datum, Point, Anchor)>,
}

impl<'a> Bars<'a> {
    pub fn start(sheet: &mut Sheet, scale: &'a Scale, plot: Area) -> Self {
        scale.grid(sheet, plot, false);
        Self { scale, plot, whiskers: scale.shows_errors(sheet.chart), ends: Vec::new() }
    }

    /// A panel's figure of a series at an index of `x`, if it has one, as thick as its lane.
    pub fn add(
        &mut self,
        sheet: &mut Sheet,
        (panel, series, index): (&Panel, usize, usize),
        lane: Area,
        figured: bool,
    ) {
        let Some(datum) = panel.rows[series][index] else { return };
        let (x, y) = (|figure: f64| self.scale.x(lane, self.scale.clamp(figure)), lane.middle().1);
        let figure = datum.estimate.value.unwrap_or(0.0);
        sheet
            .fill(Area::between((x(0.0), lane.top), (x(figure), lane.bottom)), colour(sheet, &datum, series));
        sheet.spot(panel, series, index, lane);
        let (low, high) = datum.estimate.interval.filter(|_| self.whiskers).unwrap_or((figure, figure));
        whisker(sheet, (x(low), y), (x(high), y));
        if figured {
            self.ends.push(match figure < 0.0 && self.scale.low < 0.0 {
                true => (datum, (x(low) - 3.0, y), RIGHT),
                false => (datum, (x(high) + 3.0, y), LEFT),
            });
        }
    }

    pub fn finish(self, sheet: &mut Sheet, style: TextStyle) {
        self.scale.zero(sheet, self.plot, false);
        self.scale.reference_line(sheet, self.plot, false);
        for (datum, at, anchor) in self.ends {
            let style = if datum.noise { style.coloured(sheet.palette.muted()) } else { style };
            sheet.put_clear(&sheet.chart.rounding.show(&datum.estimate), style, at, anchor);
        }
    }
}

fn colour(sheet: &Sheet, datum: &Datum, series: usize) -> Colour {
    let (palette, count) = (sheet.palette, sheet.chart.series.values.len());
    let falls = sheet.chart.rounding.signed && datum.estimate.value.is_some_and(|value| value < 0.0);
    let own = match count {
        2.. => palette.group(series, count, sheet.chart.series.in_order),
        _ if falls => palette.contrary,
        _ => palette.bar(),
    };
    if datum.noise { own.towards(palette.paper, 0.75) } else { own }
}

/// An interval, as a thin line through the end of a bar.
pub fn whisker(sheet: &mut Sheet, from: Point, to: Point) {
    if from != to {
        sheet.rule(from, to, Pen::solid(sheet.palette.ink, 0.7));
    }
}
