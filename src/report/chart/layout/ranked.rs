//! Bars from the highest down, as a list that runs on in columns when it is long.

use itertools::Itertools;

use super::bars::{self, Bars};
use super::panels::PAGE;
use super::scale::Scale;
use super::sheet::{RIGHT, Room, Sheet, TOP, depth};
use crate::limits::grouped;
use crate::report::chart::drawing::TextStyle;
use crate::report::chart::{Area, Chart, Panel};
use crate::report::figures::words;
use crate::report::font::tidy;

/// A chart with more names or bars than this shows only the two ends of each panel's list.
const MOST_NAMES: usize = 400;
const MOST_BARS: usize = 900;
/// The bars at each end, in all the panels together.
const END: usize = 50;
/// Between two columns, and from a name to its bar.
const GAP: f64 = 12.0;
const LEAD: f64 = 4.0;

#[derive(Clone, Copy)]
enum Item {
    Heading,
    /// An index of `x`.
    Row(usize),
    /// So many rows that are not drawn.
    Skipped(usize),
}

/// An item of a panel, set for a column of some width.
#[derive(Clone)]
struct Line {
    panel: usize,
    item: Item,
    words: Vec<String>,
    /// The height that suits it, and the least that it can do with.
    heights: [f64; 2],
}

/// Each panel's heading, if it has one, and its rows.
fn items(chart: &Chart) -> Vec<(usize, Item)> {
    let ranked = chart.panels.iter().map(Panel::ranked).collect_vec();
    let (rows, bars) = (ranked.iter().map(Vec::len).sum::<usize>(), chart.data().count());
    let end = match rows > MOST_NAMES || bars > MOST_BARS {
        true => (END * rows / bars / ranked.len()).max(3),
        false => rows,
    };
    let of_panel = |(panel, rows): (usize, Vec<usize>)| {
        let mut items = rows.into_iter().map(Item::Row).collect_vec();
        if let Some(skipped) = items.len().checked_sub(2 * end).filter(|&skipped| skipped > 1) {
            items.splice(end..end + skipped, [Item::Skipped(skipped)]);
        }
        let heading = chart.panels[panel].name.as_ref().map(|_| Item::Heading);
        heading.into_iter().chain(items).map(move |item| (panel, item))
    };
    ranked.into_iter().enumerate().flat_map(of_panel).collect()
}

pub fn how_to_read(chart: &Chart) -> Vec<String> {
    let skipped = |(_, item)| if let Item::Skipped(count) = item { count } else { 0 };
    let skipped: usize = items(chart).into_iter().map(skipped).sum();
    let order = (!chart.series_are_groups()).then(|| "Sorted by the first bar of each group.".into());
    let ends = (skipped > 0).then(|| {
        format!(
            "Only the highest and the lowest are drawn; the chart's table also has the {} between.",
            grouped(skipped)
        )
    });
    order.into_iter().chain(ends).collect()
}

/// The list, set in some number of columns.
struct List {
    style: TextStyle,
    /// Of a column, and of the names in it.
    width: f64,
    gutter: f64,
    columns: Vec<Vec<Line>>,
}

impl List {
    fn new(sheet: &Sheet, items: &[(usize, Item)], room: Room, count: usize) -> Self {
        let (chart, style) = (sheet.chart, if count > 2 { sheet.small() } else { sheet.label() });
        let width = (room.width() - GAP * (count - 1) as f64) / count as f64;
        let name = |index: usize| tidy(&words::value(&chart.x.values[index]));
        let rows = items
            .iter()
            .filter_map(|(_, item)| if let Item::Row(index) = item { Some(*index) } else { None });
        // A few long names take two lines, rather than room from every bar.
        let widths =
            rows.map(|index| sheet.width(&name(index), style)).sorted_by(f64::total_cmp).collect_vec();
        let most = widths.get(widths.len() * 19 / 20).map_or(0.0, |usual| usual * 1.15);
        let for_names =
            widths.last().map_or(0.0, |widest| widest.min(most.max(width * 0.3))).min(width * 0.5);
        let pitch = if items.len() > 24 { style.size + 2.5 } else { sheet.size * 1.6 };
        let line = |&(panel, item): &(usize, Item)| {
            let (words, heights) = match item {
                Item::Heading => {
                    let title = chart.panels[panel].name.as_ref().map_or("", |(_, title)| title);
                    let words = sheet.wrap(title, sheet.label().bold(), width, 3);
                    let height = depth(words.len(), sheet.label()) + 7.0;
                    (words, [height, height])
                }
                Item::Skipped(count) => {
                    (vec![format!("{} more", grouped(count))], [style.size * 2.6, style.size * 2.0])
                }
                Item::Row(index) => {
                    let words = sheet.wrap(&name(index), style, for_names, 4);
                    let (least, bars) = (
                        depth(words.len().max(1), style) + 0.8,
                        chart.panels[panel].at(index).count() as f64,
                    );
                    let usual = if bars > 1.0 { bars * (style.size + 0.5) + 4.0 } else { pitch };
                    (words, [usual.max(least + 1.7), least.max(bars * 1.2 + 2.0)])
                }
            };
            Line { panel, item, words, heights }
        };
        let lines = items.iter().map(line).collect_vec();
        Self { style, width, gutter: for_names + LEAD, columns: balanced(&lines, count) }
    }

    /// Of its tallest column: as suits it for 0, and at the least for 1.
    fn height(&self, squeezed: usize) -> f64 {
        self.columns.iter().map(|column| height(column, squeezed)).fold(0.0, f64::max)
    }
}

fn height(lines: &[Line], squeezed: usize) -> f64 {
    lines.iter().map(|line| line.heights[squeezed]).sum()
}

/// Columns as even as they can be, broken between panels where that costs little.
fn balanced(lines: &[Line], count: usize) -> Vec<Vec<Line>> {
    let fill = |blocks: &[&[Line]], most: f64| {
        let (mut columns, mut used): (Vec<Vec<Line>>, f64) = (Vec::new(), f64::MAX);
        for block in blocks {
            if used + height(block, 0) > most {
                // A panel that runs on has its heading again.
                let heading = lines.iter().find(|line| line.panel == block[0].panel && is_heading(line));
                columns.push(Vec::from_iter(heading.filter(|_| !is_heading(&block[0])).cloned()));
                used = columns.last().map_or(0.0, |column| height(column, 0));
            }
            used += height(block, 0);
            columns.last_mut().into_iter().for_each(|column| column.extend_from_slice(block));
        }
        columns
    };
    let even = height(lines, 0) / count as f64;
    let within = |blocks: &[&[Line]], slack: f64| {
        let limits = (0..)
            .map(|step| even * (1.0 + f64::from(step) / 200.0) + 0.01)
            .take_while(|most| *most < even * slack + 1.0);
        let fits = |most: &f64| blocks.iter().all(|block| height(block, 0) <= *most);
        limits.take(1000).filter(fits).map(|most| fill(blocks, most)).find(|columns| columns.len() <= count)
    };
    let panels = lines.chunk_by(|a, b| a.panel == b.panel).collect_vec();
    let rows = lines.chunk_by(|a, _| is_heading(a)).collect_vec();
    within(&panels, 1.25).or_else(|| within(&rows, count as f64)).unwrap_or_else(|| vec![lines.to_vec()])
}

fn is_heading(line: &Line) -> bool {
    matches!(line.item, Item::Heading)
}

/// The items on this sheet's page, under their panel's heading.
fn on_page(sheet: &Sheet) -> Vec<(usize, Item)> {
    let all = items(sheet.chart);
    let blocks = all.chunk_by(|a, _| matches!(a.1, Item::Heading)).collect_vec();
    let edge = |page: usize| blocks.len() * page / sheet.page.count;
    let mut items = blocks[edge(sheet.page.index)..edge(sheet.page.index + 1)].concat();
    if let Some(&(panel, Item::Row(_) | Item::Skipped(_))) = items.first()
        && sheet.chart.panels[panel].name.is_some()
    {
        items.insert(0, (panel, Item::Heading));
    }
    items
}

pub fn draw(sheet: &mut Sheet, mut room: Room) -> f64 {
    let chart = sheet.chart;
    bars::head(sheet, &mut room);
    let under = sheet.wrap(&chart.scale_label, sheet.body(), room.width(), 3);
    let foot =
        Scale::depth(sheet) + if under.is_empty() { 0.0 } else { depth(under.len(), sheet.body()) + 4.0 };
    let spare = room.bottom.map_or(PAGE, |bottom| bottom - room.top - foot);

    // The fewest columns that fit, or else those that come nearest. A trial leaves no mark on the sheet.
    let (items, trial) = (on_page(sheet), sheet.clone());
    let most = (((room.width() + GAP) / (sheet.size * 15.0 + GAP)) as usize).max(1);
    let excess = |&count: &usize| (List::new(&trial, &items, room, count).height(0) - spare).max(0.0) as u64;
    let list = List::new(sheet, &items, room, (1..=most).min_by_key(excess).unwrap_or(1));
    let (usual, least) = (list.height(0), list.height(1));
    let tall = room.bottom.map_or(usual, |_| spare.max(least));
    let stretch = |column: &[Line]| {
        let (usual, least) = (height(column, 0), height(column, 1));
        ((tall - least) / (usual - least)).min(2.5)
    };
    let stretch = list.columns.iter().map(|column| stretch(column)).fold(f64::MAX, f64::min);

    let scale = Scale::of(chart, if list.width - list.gutter > 250.0 { 8 } else { 5 }).cropped(chart);
    let drawn = items.iter().filter_map(|&(panel, item)| match item {
        Item::Row(index) => Some(chart.panels[panel].at(index)),
        _ => None,
    });
    let figures = drawn.flatten().map(|(_, datum)| chart.rounding.show(&datum.estimate));
    let beyond = (sheet.widest(figures, list.style) + 3.0).max(scale.label_width(sheet) / 2.0);
    let before = if scale.low < 0.0 { beyond } else { 0.0 };
    let gutter = list.gutter.max(scale.label_width(sheet) / 2.0 - before);
    for (index, column) in list.columns.iter().enumerate() {
        let left = room.left + index as f64 * (list.width + GAP);
        let start = left + gutter + before;
        let (right, mut top) = ((left + list.width - beyond).max(start + 8.0), room.top);
        let mut placed = Vec::new();
        for line in column {
            let bottom = top + line.heights[1] + (line.heights[0] - line.heights[1]) * stretch;
            placed.push((line, Area { left: start, right, top, bottom }));
            top = bottom;
        }
        for run in placed.split(|(line, _)| !matches!(line.item, Item::Row(_))).filter(|run| !run.is_empty())
        {
            rows(sheet, run, &scale, list.style, left + gutter - LEAD);
        }
        for (line, band) in placed {
            match line.item {
                Item::Heading => {
                    sheet.block(&line.words, sheet.label().bold(), (left, band.bottom - 2.5), (0.0, 1.0))
                }
                Item::Skipped(_) => {
                    let (style, words) =
                        (list.style.coloured(sheet.palette.soft), format!("… {} …", line.words[0]));
                    sheet.put(&words, style, (left + list.width / 2.0, band.middle().1), (0.5, 0.5));
                }
                Item::Row(_) => {}
            }
        }
        scale.label(sheet, Area { left: start, right, top: room.top, bottom: top }, false);
    }
    let end = room.top + tall + foot;
    let middle = (room.left + room.right) / 2.0;
    sheet.block(&under, sheet.body(), (middle, end - depth(under.len(), sheet.body())), TOP);
    end
}

/// Rows that follow each other, each in its band, with their names ending at `margin`.
fn rows(sheet: &mut Sheet, run: &[(&Line, Area)], scale: &Scale, style: TextStyle, margin: f64) {
    let (chart, plot) = (sheet.chart, run[0].1.joined(&run[run.len() - 1].1));
    let mut bars = Bars::start(sheet, scale, plot);
    // A name of two lines makes its bars no thicker.
    let room = |&(line, band): &(&Line, Area)| {
        let Item::Row(index) = line.item else { return f64::MAX };
        let count = chart.panels[line.panel].at(index).count();
        (band.height() - if count > 1 { (band.height() * 0.2).min(4.0) } else { 0.0 }) / count as f64
    };
    let pitch = run.iter().map(room).fold(style.size * 2.2, f64::min);
    for &(line, band) in run {
        let (panel, Item::Row(index)) = (&chart.panels[line.panel], line.item) else { continue };
        sheet.block(&line.words, style, (margin, band.middle().1), RIGHT);
        let count = panel.at(index).count() as f64;
        for (nth, (series, _)) in panel.at(index).enumerate() {
            let y = band.middle().1 + (nth as f64 - (count - 1.0) / 2.0) * pitch;
            let half = pitch * if count > 1.0 { 0.45 } else { 0.36 };
            let lane = Area { top: y - half, bottom: y + half, ..plot };
            bars.add(sheet, (panel, series, index), lane, pitch >= style.size);
        }
    }
    bars.finish(sheet, style);
}
