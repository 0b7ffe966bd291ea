//! A grid of coloured cells, each with its figure where that fits.

use itertools::{Itertools, izip};

use super::number_format::NumberFormat;
use super::panels::{Heights, PAGE, Panels};
use super::row_labels::RowLabels;
use super::scale::Scale;
use super::sheet::{LEFT, MIDDLE, Room, Sheet, TOP_LEFT, depth, value};
use super::x_axis::XAxis;
use crate::report::chart::drawing::{Pen, Shape};
use crate::report::chart::{Area, Colour, Datum, Panel};
use crate::report::figures::MISSING;
use crate::report::font::tidy;

pub fn draw(sheet: &mut Sheet, mut room: Room) -> f64 {
    let chart = sheet.chart;
    let scale = Scale::of(chart, 8);
    legend(sheet, &mut room, &scale);

    let (held_rows, held_columns) = (chart.held_series(), chart.held_across());
    let labels = RowLabels::new(sheet, &chart.series, &held_rows, room.width());
    let formats = NumberFormat::all(sheet);
    // The name of the rows stands beside them where they are tall enough, and else above them.
    let name = tidy(&chart.series.label);
    let (mut panels, mut preferred) = arrange(sheet, room, &labels, &formats, sheet.size + 6.0);
    let tall = room.bottom.map_or(preferred * panels.full_rows() + 10.0, |bottom| bottom - room.top - 70.0);
    let beside = !name.is_empty() && sheet.width(&name, sheet.body()) <= tall;
    if !beside {
        sheet.paragraph(&name, sheet.body(), &mut room);
        room.top += 2.0;
        (panels, preferred) = arrange(sheet, room, &labels, &formats, 0.0);
    }

    let pitch = panels.width / most(&held_columns);
    let banded = |held: &Vec<usize>| XAxis::banded(sheet, &chart.x.only(held), pitch * held.len() as f64);
    let axes = held_columns.iter().map(banded).collect_vec();
    let below = axes.iter().map(|axis| axis.depth).fold(0.0, f64::max);
    let heights = Heights { above: 1.0, preferred, least: labels.least_height(sheet), below };
    let (plots, end) = panels.lay_out(sheet, room, heights, &chart.x.label);
    let upwards = chart.series.numbers().is_some();
    let cell = (pitch, plots[0].area.height() / held_rows[0].len() as f64);
    let format = formats.iter().find(|format| format.width <= cell.0 && format.style.size + 0.5 <= cell.1);
    for (panel, plot, axis, rows, columns) in izip!(&chart.panels, &plots, axes, &held_rows, &held_columns) {
        let labels = labels.only(rows);
        let tiles = Tiles { panel, rows, columns };
        let area = |row: usize, column: usize| {
            let band = labels.band(plot.area, row, upwards);
            let left = band.left + column as f64 * cell.0;
            Area { left, right: left + cell.0, ..band }
        };
        cells(sheet, &tiles, &scale, format, area);
        contour(sheet, &tiles, area);
        axis.draw(sheet, plot.area, false);
        if plot.first {
            labels.draw(sheet, plot.area, upwards);
        }
    }
    if beside {
        let y = (plots[0].area.top + plots[plots.len() - 1].area.bottom) / 2.0;
        let y = y.max(room.top + sheet.width(&name, sheet.body()) / 2.0);
        sheet.put_rotated(&name, sheet.body(), (room.left, y), LEFT);
    }
    end
}

/// A panel's cells as they are drawn: just the rows and columns that it holds.
struct Tiles<'a> {
    panel: &'a Panel,
    rows: &'a [usize],
    columns: &'a [usize],
}

impl Tiles<'_> {
    fn at(&self, (row, column): (usize, usize)) -> Option<Datum> {
        self.panel.rows[*self.rows.get(row)?][*self.columns.get(column)?]
    }

    fn all(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        (0..self.rows.len()).cartesian_product(0..self.columns.len())
    }
}

fn most(held: &[Vec<usize>]) -> f64 {
    held.iter().map(Vec::len).fold(1, usize::max) as f64
}

/// The columns of panels that read best, and the height that suits each plot then. Fuller figures
/// are worth some height, but not more than a page.
fn arrange(
    sheet: &Sheet,
    room: Room,
    labels: &RowLabels,
    formats: &[NumberFormat],
    margin: f64,
) -> (Panels, f64) {
    let chart = sheet.chart;
    let (across, rows) = (most(&chart.held_across()), chart.series.values.len() as f64);
    let (gutter, extras) = (labels.gutter + margin, sheet.size * 4.0);
    let free = room.bottom.map_or(PAGE, |bottom| bottom - room.top);
    let ragged = Panels::ragged(sheet, room, &chart.held_series(), &chart.series, gutter, 0.0);
    let in_columns = |columns: usize| {
        let mut panels =
            ragged.clone().unwrap_or_else(|| Panels::in_columns(sheet, room, columns, gutter, 0.0));
        panels.width = panels.width.min(across * sheet.size * 10.0);
        let cell = panels.width / across;
        let format = formats.iter().find(|format| format.width <= cell);
        let each = (free - extras * panels.rows as f64) / panels.full_rows();
        let row = (cell * 0.62).min(sheet.size * 2.6).min(each / rows);
        let height = match format.is_some() || chart.series.numbers().is_none() {
            true => labels.height(row.max(sheet.size * 1.25)),
            false => (rows * cell.min(sheet.size * 2.0)).min(each).max(labels.least_height(sheet)),
        };
        let total = height * panels.full_rows() + extras * panels.rows as f64;
        let empty = panels.rows * panels.columns - chart.panels.len();
        let cost = format.map_or(10.0, |format| format.loss)
            + 3.5 * total / room.width()
            + 25.0 * (total / free - 1.0).max(0.0)
            + 0.7 * empty as f64;
        (cost, panels, height)
    };
    let most = (((room.width() - gutter) / (sheet.size * 8.0)) as usize).clamp(1, chart.panels.len());
    let best = (1..=most).map(in_columns).min_by(|a, b| a.0.total_cmp(&b.0));
    let (_, panels, height) = best.expect("one column is always tried");
    (panels, height)
}

fn colour(sheet: &Sheet, scale: &Scale, figure: f64) -> Colour {
    match sheet.chart.rounding.signed {
        true => sheet.palette.diverging(0.5 + scale.clamp(figure) / scale.high.max(-scale.low) / 2.0),
        false => sheet.palette.heat(scale.level(figure)),
    }
}

fn cells(
    sheet: &mut Sheet,
    tiles: &Tiles,
    scale: &Scale,
    format: Option<&NumberFormat>,
    area: impl Fn(usize, usize) -> Area,
) {
    let palette = sheet.palette;
    let parting = (sheet.chart.style.min_line / 2.0).max(0.25);
    for (row, column) in tiles.all() {
        let datum = &tiles.at((row, column));
        let filled = |tile| value(&tiles.at(tile)).is_some();
        let next = [(row + 1, column + 1), (row + 1, column), (row, column + 1)];
        let under = next.into_iter().all(filled).then(|| area(row + 1, column + 1));
        let area = area(row, column);
        sheet.spot(tiles.panel, tiles.rows[row], tiles.columns[column], area);
        let (Some(datum), Some(figure)) = (datum, value(datum)) else {
            if let Some(format) = format {
                sheet.put(MISSING, format.style.coloured(palette.soft), area.middle(), MIDDLE);
            }
            continue;
        };
        // Large cells are parted by a hairline of paper. A small one runs on under those that are
        // drawn after it, or seams would show.
        let large = area.width().min(area.height()) >= 20.0 * parting.min(0.45);
        let edge = if large { -parting } else { 0.1 };
        let tile = area.grown(edge, edge);
        let fill = colour(sheet, scale, if datum.noise { 0.0 } else { figure });
        sheet.fill(under.filter(|_| !large).map_or(tile, |under| tile.joined(&under)), fill);
        let signed = sheet.chart.rounding.signed;
        if palette.colourless && signed && figure < 0.0 && !datum.noise {
            let cut = (area.width().min(area.height()) * 0.45).min(4.0);
            let corner =
                vec![(tile.left, tile.top), (tile.left + cut, tile.top), (tile.left, tile.top + cut)];
            sheet.shapes.push(Shape::Polygon(corner, palette.on(fill)));
        }
        if let Some(format) = format {
            let text = format.write(datum);
            let ink = match datum.noise || (signed && figure == 0.0) {
                true => palette.quiet_on(palette.muted(), fill),
                // Chances near zero are muted.
                false if text.starts_with('<') && scale.level(figure) < 0.02 => {
                    palette.quiet_on(palette.soft, fill)
                }
                false => palette.on(fill),
            };
            sheet.put(&text, format.style.coloured(ink), area.middle(), MIDDLE);
        }
    }
}

/// A line between the cells that reach the reference and those that do not.
fn contour(sheet: &mut Sheet, tiles: &Tiles, area: impl Fn(usize, usize) -> Area) {
    let Some(reference) = sheet.chart.reference else { return };
    let reaches = |row: usize, column: usize| {
        let figure = value(&tiles.at((row, column)))?;
        Some(figure >= reference - 1e-12)
    };
    let half = (sheet.chart.style.min_line / 2.0).max(0.6);
    for (row, column) in tiles.all() {
        for next in [(row + 1, column), (row, column + 1)] {
            if reaches(row, column).zip(reaches(next.0, next.1)).is_some_and(|(a, b)| a != b) {
                let (a, b) = (area(row, column), area(next.0, next.1));
                let edge = Area::between(
                    (a.left.max(b.left), a.top.max(b.top)),
                    (a.right.min(b.right), a.bottom.min(b.bottom)),
                );
                sheet.fill(edge.grown(half, half), sheet.palette.ink);
            }
        }
    }
}

/// What the figures are, and a strip of the colours: side by side where there is room.
fn legend(sheet: &mut Sheet, room: &mut Room, scale: &Scale) {
    const STEPS: usize = 40;
    let (label, body) = (&sheet.chart.scale_label, sheet.body());
    let overhang = scale.label_width(sheet) / 2.0;
    let length = (sheet.size * 16.0).min(room.width() - 2.0 * overhang).max(8.0);
    let beside = room.width() - length - 2.0 * overhang - sheet.size * 2.0;
    let left = if !label.is_empty() && sheet.width(label, body) <= beside {
        let lines = sheet.wrap(label, body, beside, 2);
        sheet.block(&lines, body, (room.left, room.top), TOP_LEFT);
        room.right - overhang - length
    } else {
        sheet.scale_label(room);
        room.left + overhang
    };
    let strip = Area::between((left, room.top + 1.0), (left + length, room.top + sheet.size * 0.8));
    for step in 0..STEPS {
        let (from, middle) = (step as f64 / STEPS as f64, (step as f64 + 0.5) / STEPS as f64);
        let figure = scale.low + middle * (scale.high - scale.low);
        let left = strip.left + from * length;
        let right = (left + 1.5 * length / STEPS as f64).min(strip.right);
        sheet.fill(Area { left, right, ..strip }, colour(sheet, scale, figure));
    }
    let ticks = Area { top: strip.bottom, bottom: strip.bottom + 2.0, ..strip };
    for &tick in &scale.ticks {
        scale.rule(sheet, ticks, false, tick, Pen::solid(sheet.palette.soft, 0.5));
    }
    if let Some(reference) = scale.reference(sheet.chart) {
        scale.rule(sheet, strip.grown(0.0, 2.0), false, reference, Pen::solid(sheet.palette.ink, 1.2));
    }
    scale.label(sheet, strip, false);
    room.top = strip.bottom + Scale::depth(sheet) + depth(1, body) * 0.7;
}
