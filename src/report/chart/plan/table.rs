//! Fills the tables that a scenario asks for. They choose and word their figures as charts do.

use std::cmp::Ordering;
use std::collections::HashSet;

use itertools::Itertools;

use super::output::OutputValues;
use super::wording::Wording;
use super::{File, Request, caption, grouped_by};
use crate::error::{Diagnostic, Result, brief};
use crate::lang::{Statistic, Value};
use crate::limits::{self, grouped};
use crate::report::book_table::{BookRow, BookTable};
use crate::report::chart::{Datum, Form};
use crate::report::emphasis::Emphasised;
use crate::report::figures::{MISSING, Rounding, too_fine, words};
use crate::report::font::Font;
use crate::report::grid::{Entry, entry};
use crate::scenario::{
    BASE, BLANK, ChartKind, KeyId, MeasureId, Role, Scenario, Sort, SortBy, Table, free_stem,
};
use crate::stats::Estimate;
use crate::study::Study;

/// Checks the limits and the fonts, before any trial.
pub fn check(scenario: &Scenario) -> Result<()> {
    let mut files = 0;
    for asked in &scenario.tables {
        Font::of(&asked.shows.style)?;
        let request = request(scenario, asked);
        files += request.files.len();
        if files > limits::TABLES {
            let (name, files, limit) = (&asked.shows.name, grouped(files), limits::TABLES);
            let many = format!("`{name}` brings the run to {files} tables, and the limit is {limit}");
            let hint =
                "an axis that is not shown gives a table for each value: add it to `rows`, or use `where`";
            return Err(asked.shows.mistake(many).hint(hint).into());
        }
        for file in &request.files {
            places(scenario, asked, file, asked.shows.subjects.len())?;
        }
    }
    Ok(())
}

impl BookTable {
    /// All that a study's scenario asks for, with no stem twice.
    pub fn all(study: &Study) -> Result<Vec<Self>> {
        let mut each: Vec<_> =
            study.scenario.tables.iter().map(|asked| Self::of(study, asked)).try_collect()?;
        // One that is a single table keeps the name that it was given.
        let mut taken = HashSet::new();
        for table in each.iter_mut().sorted_by_key(|tables| tables.len() > 1).flatten() {
            free_stem(&mut table.stem, &mut taken);
        }
        Ok(each.concat())
    }

    /// One of the scenario's `tables`: a table for each value of the axes that it does not show.
    pub fn of(study: &Study, asked: &Table) -> Result<Vec<Self>> {
        let (scenario, request) = (&*study.scenario, &request(&study.scenario, asked));
        let values = OutputValues::new(scenario, Some(study), request);
        let filler =
            Filler { study, scenario, asked, request, wording: Wording { scenario, request }, values };
        request.files.iter().map(|file| filler.table(file)).collect()
    }
}

fn request(scenario: &Scenario, asked: &Table) -> Request {
    let mut request = Request { asked: asked.shows.clone(), form: Form::Bars, files: Vec::new() };
    request.files =
        request.groups(scenario).iter().flat_map(|cells| request.files_of(scenario, cells)).collect();
    request
}

/// The cells of each value of `rows`, and of each value of `columns`. Each pair has a figure for each item.
fn places(scenario: &Scenario, asked: &Table, file: &File, items: usize) -> Result<[Vec<Vec<usize>>; 2]> {
    let places = [&asked.rows, asked.columns.as_slice()].map(|keys| grouped_by(scenario, &file.cells, keys));
    let figures = places[0].len() * places[1].len() * items;
    if figures <= limits::TABLE_FIGURES {
        return Ok(places);
    }
    let (figures, limit) = (grouped(figures), grouped(limits::TABLE_FIGURES));
    let long = format!("the table `{}` has {figures} figures, and the limit is {limit}", brief(&file.stem));
    let hint = "choose some cells with `where`; summary.csv and distributions.csv have every figure";
    Err(asked.shows.mistake(long).hint(hint).into())
}

struct Filler<'a> {
    study: &'a Study,
    scenario: &'a Scenario,
    asked: &'a Table,
    request: &'a Request,
    wording: Wording<'a>,
    /// Empty unless it shows a whole output.
    values: OutputValues,
}

/// The figures of one row and column of cells: one for each item, which is a measure or an output's value.
type Spot = Vec<Option<Estimate>>;

impl Filler<'_> {
    fn table(&self, file: &File) -> Result<BookTable> {
        let (asked, shows) = (self.asked, &self.asked.shows);
        let (items_head, items) = self.items();
        let [mut rows, columns] = places(self.scenario, asked, file, items.len())?;
        self.sort(&mut rows);
        let spots = rows.iter().map(|row| self.spots(row, &columns)).collect_vec();
        let subjects = self.by_subject(&spots);
        let roundings = subjects.iter().map(|(statistic, all)| Rounding::of(*statistic, all)).collect_vec();
        let entry = |spot: &Spot, item: usize| {
            let subject = item.min(roundings.len() - 1);
            shown(spot[item], roundings[subject], asked.decimals.get(subject).map(|(decimals, _)| *decimals))
        };

        let mut heads = asked.rows.iter().map(|&key| self.head(key)).collect_vec();
        let labels = |row: &[usize]| asked.rows.iter().map(|&key| self.value(row[0], key)).collect_vec();
        let (over, header, mut body);
        if asked.columns.is_none() && !asked.rows.is_empty() {
            (over, header) = (self.output().map(|_| items_head), items.clone());
            let row = |(row, spots): (&Vec<usize>, &Vec<Spot>)| BookRow {
                labels: labels(row),
                entries: (0..items.len()).map(|item| entry(&spots[0], item)).collect(),
            };
            body = rows.iter().zip(&spots).map(row).collect_vec();
        } else {
            // The items run down, and a lone measure needs no column for its name.
            let named = self.output().is_some() || items.len() > 1 || heads.is_empty();
            heads.extend(named.then_some(items_head));
            over = asked.columns.map(|key| self.head(key));
            let alone = Value::Label(if self.output().is_some() { "Chance" } else { "Value" }.into());
            let head =
                |cells: &Vec<usize>| asked.columns.map_or(alone.clone(), |key| self.value(cells[0], key));
            header = columns.iter().map(head).collect();
            let row = |((row, spots), item): ((&Vec<usize>, &Vec<Spot>), usize)| BookRow {
                labels: labels(row).into_iter().chain(named.then(|| items[item].clone())).collect(),
                entries: spots.iter().map(|spot| entry(spot, item)).collect(),
            };
            body = rows.iter().zip(&spots).cartesian_product(0..items.len()).map(row).collect_vec();
            // Then there is nothing but an output's values to sort.
            if asked.rows.is_empty() && self.output().is_some() && asked.sort.iter().any(|sort| sort.falling)
            {
                body.reverse();
            }
        }
        if body.is_empty() || header.is_empty() {
            let empty =
                format!("no trial records `{}`, so this table is empty", self.output().unwrap_or_default());
            return Err(shows.mistake(empty).hint("choose other settings, or another output").into());
        }

        let warn = |((statistic, all), (decimals, typed)): (&(Statistic, Vec<Estimate>), &(usize, _))| {
            Some(too_fine(*decimals, *statistic, all)?.at(typed))
        };
        let subject = self.wording.described().unwrap_or_else(|| self.wording.subject().0);
        let usual = self.wording.title(subject.clone());
        let with_settings = |title: &str| match (title.trim(), self.subtitle(file).as_str()) {
            (words, "") | ("", words) => words.to_owned(),
            (title, subtitle) => format!("{title} ({subtitle})"),
        };
        let own = shows.title.as_deref();
        // Under a title of the user's own, the figures may have no other name.
        let unnamed = own.is_some() && (self.output().is_some() || over.is_some() && items.len() == 1);
        Ok(BookTable {
            stem: file.stem.clone(),
            title: with_settings(own.unwrap_or(&usual)),
            name_in_report: with_settings(own.filter(|own| !own.trim().is_empty()).unwrap_or(&usual)),
            heads,
            over: over.filter(|over| !over.is_empty()),
            columns: header,
            rows: body,
            caption: Emphasised::read(shows.caption.as_deref().unwrap_or_default().trim()),
            method: (unnamed.then(|| format!("{subject}.")).into_iter().chain(self.method(file, &subjects)))
                .join(" "),
            formats: asked.formats.clone(),
            style: shows.style.clone(),
            warnings: subjects.iter().zip(&asked.decimals).filter_map(warn).collect::<Vec<Diagnostic>>(),
        })
    }

    fn output(&self) -> Option<&str> {
        self.request.output_names().next()
    }

    /// What the items are, and each one's heading.
    fn items(&self) -> (String, Vec<Value>) {
        let (asked, kind) = (self.asked, self.asked.shows.kind);
        let Some(output) = self.output() else {
            let name = |id: MeasureId| match asked.label(&self.scenario.measures[id].text) {
                Some(label) => Value::Label(label.into()),
                None => Value::Label(words::measure(self.scenario, id).into()),
            };
            return ("Measure".into(), asked.shows.measures().map(name).collect());
        };
        let heading = |value: &Value| {
            let words = words::value(&self.labelled(value));
            match (kind, value) {
                (ChartKind::AtLeast, Value::Number(_)) => Value::Label(format!("{words}+").into()),
                (ChartKind::AtMost, Value::Number(_)) => Value::Label(format!("≤{words}").into()),
                (ChartKind::AtLeast, _) => Value::Label(format!("{words} or later").into()),
                (ChartKind::AtMost, _) => Value::Label(format!("{words} or earlier").into()),
                _ => self.labelled(value),
            }
        };
        let head = asked.label(output).map_or_else(|| words::capital(&words::name(output)), Into::into);
        (head, self.values.values.iter().map(heading).collect())
    }

    fn head(&self, key: KeyId) -> String {
        let name = &self.scenario.key_at(key).name;
        self.asked.heading(name).map_or_else(|| words::capital(&words::name(name)), Into::into)
    }

    fn value(&self, cell: usize, key: KeyId) -> Value {
        match self.scenario.value(cell, key) {
            Value::Label(blank) if &**blank == BLANK => {
                Value::Label(self.asked.label(BLANK).unwrap_or(MISSING).into())
            }
            value => self.labelled(value),
        }
    }

    fn labelled(&self, value: &Value) -> Value {
        self.asked.label(&value.to_string()).map_or(value.clone(), |label| Value::Label(label.into()))
    }

    /// What tells it from the other tables of its request. With no title of its own, it names a lone case too.
    fn subtitle(&self, file: &File) -> String {
        let (scenario, shows, first) = (self.scenario, &self.asked.shows, file.cells[0]);
        let part = |key: KeyId| {
            let by_name = matches!(scenario.key_at(key).role, Role::Variant | Role::Case);
            let is_lone = || {
                !self.request.shows(key)
                    && scenario.value(first, key).to_string() != BASE
                    && file.cells.iter().map(|&cell| scenario.value(cell, key)).all_equal()
            };
            (shows.split.contains(&key) || by_name && shows.title.is_none() && is_lone()).then(|| {
                match (self.value(first, key), by_name) {
                    (value, true) => value.to_string(),
                    (value @ Value::Number(_), _) => format!("{} {}", self.head(key), words::value(&value)),
                    (value, _) => format!("{}: {}", self.head(key), words::value(&value)),
                }
            })
        };
        (0..scenario.axes().len()).filter_map(part).join("; ")
    }

    /// A row's figures under each column.
    fn spots(&self, row: &[usize], columns: &[Vec<usize>]) -> Vec<Spot> {
        let column_of = |cell: usize| self.asked.columns.map(|key| self.scenario.cells[cell].indices[key]);
        let own = row.iter().copied().into_group_map_by(|&cell| column_of(cell));
        let spot = |column: &Vec<usize>| {
            let cells = own.get(&column_of(column[0])).map_or(&[][..], Vec::as_slice);
            match self.output() {
                None => self.asked.shows.measures().map(|id| self.mean(cells, id)).collect(),
                Some(name) => {
                    let chances = self.values.averaged(self.study, cells, name);
                    chances.into_iter().map(|datum| Some(datum?.estimate)).collect()
                }
            }
        };
        columns.iter().map(spot).collect()
    }

    /// Several cells share a figure only where the table averages over an axis.
    fn mean(&self, cells: &[usize], id: MeasureId) -> Option<Estimate> {
        let figures = cells.iter().filter_map(|&cell| Some((cell, self.study.estimate(cell, id)?)));
        self.study.average(figures.filter(|(_, figure)| figure.value.is_some()))
    }

    /// The figures of each measure, or all those of its output: each set is rounded alike.
    fn by_subject(&self, spots: &[Vec<Spot>]) -> Vec<(Statistic, Vec<Estimate>)> {
        if self.output().is_some() {
            return vec![(Statistic::Chance, spots.iter().flatten().flatten().flatten().copied().collect())];
        }
        let of_measure = |(item, id): (usize, MeasureId)| {
            (
                self.scenario.measures[id].statistic,
                spots.iter().flatten().filter_map(|spot| spot[item]).collect(),
            )
        };
        self.asked.shows.measures().enumerate().map(of_measure).collect()
    }

    /// Rows that tie keep their order, and those with nothing to sort by go last.
    fn sort(&self, rows: &mut Vec<Vec<usize>>) {
        for &Sort { by, falling } in self.asked.sort.iter().rev() {
            let rank = |row: &[usize]| match by {
                // Exact figures that are equal may differ in their last bits.
                SortBy::Measure(id) => {
                    Some((Some((self.mean(row, id)?.value? * 1e10).round()), String::new()))
                }
                SortBy::Key(id) => {
                    let (key, index) = (self.scenario.key_at(id), self.scenario.cells[row[0]].indices[id]);
                    let words = self.value(row[0], id).to_string().to_lowercase();
                    (key.values[index].to_string() != BLANK).then(|| (key.number(index), words))
                }
            };
            let ranked =
                rows.drain(..).map(|row| (rank(&row), row)).sorted_by(|(a, _), (b, _)| match (a, b) {
                    (Some(a), Some(b)) if falling => b.partial_cmp(a).unwrap_or(Ordering::Equal),
                    (Some(a), Some(b)) => a.partial_cmp(b).unwrap_or(Ordering::Equal),
                    _ => a.is_none().cmp(&b.is_none()),
                });
            *rows = ranked.map(|(_, row)| row).collect();
        }
    }

    /// The sentences of its small print.
    fn method(&self, file: &File, subjects: &[(Statistic, Vec<Estimate>)]) -> Vec<String> {
        let (scenario, request, cells) = (self.scenario, self.request, &file.cells);
        let mut sentences =
            vec![caption::settings(scenario, request, cells), caption::averaged(scenario, request, cells)];
        let lacks = |&cell: &usize| request.asked.measures().any(|id| self.mean(&[cell], id).is_none());
        let unaveraged = !request.asked.average.is_empty() && cells.iter().any(lacks);
        sentences.push(unaveraged.then(|| "Those that have no figure are left out of it.".into()));

        // Chances and other figures have errors in different units.
        let of_sort = |chance: bool| {
            let alike = subjects.iter().filter(|(statistic, _)| statistic.is_percent() == chance);
            let statistic = if chance { Statistic::Chance } else { Statistic::Mean };
            caption::basis(alike.flat_map(|(_, all)| all), statistic, cells.len())
        };
        sentences.push(match (of_sort(true), of_sort(false)) {
            (Some(chances), Some(others)) if chances != others => Some(format!(
                "Chances: {} Other figures: {}",
                words::uncapital(&chances),
                words::uncapital(&others)
            )),
            (chances, others) => chances.or(others),
        });
        sentences.push(match self.output() {
            None => caption::covered(subjects.iter().flat_map(|(_, all)| all).map(|figure| figure.share)),
            Some(name) => {
                let shares =
                    cells.iter().filter_map(|&cell| Some(OutputValues::mean(self.study, cell, name)?.share));
                caption::recorded(Vec::from_iter(caption::shares(shares).map(|shares| (name, shares))))
            }
        });
        sentences.push(caption::trimmed(self.values.trimmed));
        sentences.into_iter().flatten().collect()
    }
}

fn shown(figure: Option<Estimate>, rounding: Rounding, decimals: Option<usize>) -> Entry {
    let usual = entry(&figure.map(Datum::from), rounding);
    match figure.zip(decimals) {
        Some((figure, decimals)) => Entry {
            text: rounding.numeral_to(&figure, decimals),
            rounding: Rounding { decimals, ..rounding },
            ..usual
        },
        None => usual,
    }
}
