//! Bars cut into an output's labels, in the rule's order: upright over numbers, and lying beside names.

use itertools::izip;

use super::legend;
use super::panels::{Heights, Panels, Plot};
use super::row_labels::RowLabels;
use super::scale::Scale;
use super::sheet::{MIDDLE, Room, Sheet, names, value};
use super::x_axis::XAxis;
use crate::report::chart::drawing::Pen;
use crate::report::chart::{Area, Panel};
use crate::report::figures::Rounding;

pub fn draw(sheet: &mut Sheet, mut room: Room) -> f64 {
    let chart = sheet.chart;
    let count = chart.series.values.len();
    sheet.scale_label(&mut room);
    let swatch = |sheet: &mut Sheet, part, area| {
        sheet.fill(area, sheet.palette.part(part, count, chart.series.in_order))
    };
    legend::draw(sheet, &mut room, &chart.series.label, &names(&chart.series), sheet.label().size, swatch);
    let scale = Scale::of(chart, 5);
    match chart.x.numbers() {
        Some(numbers) if numbers.len() > 1 => upright(sheet, room, &scale),
        _ => lying(sheet, room, &scale),
    }
}

fn upright(sheet: &mut Sheet, room: Room, scale: &Scale) -> f64 {
    let chart = sheet.chart;
    let panels = Panels::new(sheet, room, scale.gutter(sheet), 0.0);
    let axis = XAxis::banded(sheet, &chart.x, panels.width);
    let heights = Heights {
        above: sheet.label().size * 0.6,
        preferred: panels.upright(sheet),
        least: sheet.size * 4.0,
        below: axis.depth,
    };
    let (plots, end) = panels.lay_out(sheet, room, heights, &chart.x.label);
    let half = (axis.pitch * 0.45).min(sheet.size * 4.0);
    for (panel, Plot { area: plot, first }) in chart.panels.iter().zip(plots) {
        scale.grid(sheet, plot, true);
        let segment = |index: usize, from, to| {
            let (x, y) = (plot.left + axis.positions[index], |figure| scale.y(plot, scale.clamp(figure)));
            Area::between((x - half, y(from)), (x + half, y(to)))
        };
        parts(sheet, panel, scale, plot, segment, true);
        if first {
            scale.label(sheet, plot, true);
        }
        axis.draw(sheet, plot, false);
    }
    end
}

fn lying(sheet: &mut Sheet, mut room: Room, scale: &Scale) -> f64 {
    let chart = sheet.chart;
    sheet.paragraph(&chart.x.label, sheet.body(), &mut room);
    let held = chart.held_across();
    let labels = RowLabels::new(sheet, &chart.x, &held, room.width());
    let overhang = scale.label_width(sheet) / 2.0;
    let gutter = labels.gutter.max(overhang / 2.0);
    let panels = Panels::ragged(sheet, room, &held, &chart.x, gutter, overhang)
        .unwrap_or_else(|| Panels::new(sheet, room, gutter, overhang));
    let heights = Heights {
        above: 2.0,
        preferred: labels.height(sheet.size * if chart.x.values.len() > 12 { 1.5 } else { 2.6 }),
        least: labels.least_height(sheet),
        below: Scale::depth(sheet),
    };
    let (plots, end) = panels.lay_out(sheet, room, heights, "");
    let thickest = sheet.size * 2.0;
    for (panel, Plot { area: plot, first }, held) in izip!(&chart.panels, plots, &held) {
        let labels = labels.only(held);
        scale.grid(sheet, plot, false);
        let segment = |index: usize, from, to| {
            let band = labels.band(plot, held.partition_point(|&other| other < index), false);
            let (y, half) = (band.middle().1, (band.height() * 0.4).min(thickest));
            let x = |figure| scale.x(plot, scale.clamp(figure));
            Area::between((x(from), y - half), (x(to), y + half))
        };
        parts(sheet, panel, scale, plot, segment, false);
        if first {
            labels.draw(sheet, plot, false);
        }
        scale.label(sheet, plot, false);
    }
    end
}

/// `segment` gives the box of a bar, by its index, from one running total to the next.
fn parts(
    sheet: &mut Sheet,
    panel: &Panel,
    scale: &Scale,
    plot: Area,
    segment: impl Fn(usize, f64, f64) -> Area,
    upright: bool,
) {
    let (chart, palette, count) = (sheet.chart, sheet.palette, panel.rows.len());
    let rounding = Rounding { decimals: 0, ..chart.rounding };
    // All the figures have a percent sign, or none has.
    let thickness = segment(0, 0.0, 1.0).width();
    let roomy = |style| sheet.width("00%", style) + 3.0 <= thickness;
    let style = if roomy(sheet.label()) { sheet.label() } else { sheet.small() };
    let (signs, any) = (roomy(style), sheet.width("00", style) + 1.0 <= thickness);
    let mut figures = Vec::new();
    for index in 0..chart.x.values.len() {
        let mut total = 0.0;
        for (part, row) in panel.rows.iter().enumerate() {
            let (Some(datum), Some(figure @ 1e-12..)) = (row[index], value(&row[index])) else { continue };
            let (area, fill) =
                (segment(index, total, total + figure), palette.part(part, count, chart.series.in_order));
            sheet.fill(area, fill);
            // A hairline of paper parts like shades, where the part can spare it.
            if total > 0.0 && area.width().min(area.height()) > 1.5 {
                let end = if upright { (area.right, area.bottom) } else { (area.left, area.top) };
                sheet.rule((area.left, area.bottom), end, Pen::solid(palette.paper, 0.4));
            }
            total += figure;
            sheet.spot(panel, part, index, area);
            let text = if signs { rounding.show(&datum.estimate) } else { rounding.bare(&datum.estimate) };
            let spare = if upright { 1.0 } else { 3.0 };
            if any && sheet.width(&text, style) + spare <= area.width() && style.size + 0.5 <= area.height() {
                figures.push((text, area, fill));
            }
        }
    }
    scale.reference_line(sheet, plot, upright);
    for (text, area, fill) in figures {
        let taken = sheet.put(&text, style.coloured(palette.on(fill)), area.middle(), MIDDLE);
        if chart.reference.is_some() {
            sheet.fill(taken, fill);
        }
    }
}
