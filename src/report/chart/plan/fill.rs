//! Fills a request's charts with a study's figures.

use std::collections::HashMap;

use itertools::Itertools;

use super::output::OutputValues;
use super::wording::Wording;
use super::{File, Request, caption, grouped_by, scatter};
use crate::balance::noise_of_differences;
use crate::lang::{Kind, Value};
use crate::report::chart::{Axis, ChanceOf, Chart, Cloud, Datum, Dot, Form, Panel};
use crate::report::emphasis::Emphasised;
use crate::report::figures::{Rounding, words};
use crate::scenario::{Across, ChartKind, KeyId, MeasureId, Role, Scenario, Subject};
use crate::stats::{self, Estimate, Noise};
use crate::study::Study;

/// One for each of its files. With no study, they have their axes but no figures.
pub fn charts(scenario: &Scenario, study: Option<&Study>, request: &Request) -> Vec<Chart> {
    let builder = ChartBuilder {
        scenario,
        study,
        request,
        wording: Wording { scenario, request },
        values: OutputValues::new(scenario, study, request),
        noise: (request.asked.kind == ChartKind::Difference).then(|| noise_of_differences(scenario)),
    };
    let mut charts: Vec<_> = request.files.iter().map(|file| builder.chart(file)).collect();

    let extents = charts.iter().flat_map(Chart::data).flat_map(Datum::extent);
    let reach = extents.minmax().into_option();
    for chart in &mut charts {
        chart.reach = reach;
    }
    if let Some(across) = request.asked.across {
        scatter::finish(&mut charts, scenario, &request.asked, across);
    }
    charts
}

struct ChartBuilder<'a> {
    scenario: &'a Scenario,
    study: Option<&'a Study>,
    request: &'a Request,
    wording: Wording<'a>,
    /// Empty unless it shows whole outputs.
    values: OutputValues,
    /// For a difference.
    noise: Option<Noise>,
}

/// The column of each value of `x`, and the row of each value of the series.
type Places<'a> = [HashMap<&'a Value, usize>; 2];

impl ChartBuilder<'_> {
    fn chart(&self, file: &File) -> Chart {
        let (scenario, asked, form) = (self.scenario, &self.request.asked, self.request.form);
        let (mut x, mut series) = (self.axis(asked.x, file), self.axis(self.request.rows(), file));
        if asked.kind.shows_output() {
            *(if form == Form::Stacked { &mut series } else { &mut x }) =
                self.wording.output_axis(self.values.values.clone());
        }
        let listed = self.wording.subject_axis();
        let places = [&x, &series].map(|axis| axis.values.iter().zip(0..).collect());
        let mut facet = asked.facet.map(|key| words::capital(&words::name(&scenario.key_at(key).name)));
        let groups = grouped_by(scenario, &file.cells, asked.facet.as_slice());
        let mut panels: Vec<_> = groups.iter().flat_map(|cells| self.panels(cells, &places)).collect();
        if asked.subjects_are_panels() {
            facet = Some(words::capital(&listed.name));
            for (panel, name) in panels.iter_mut().zip(listed.values) {
                panel.name = Some((name.clone(), name.to_string()));
            }
        } else if asked.subjects.len() > 1 && x.is_absent() && form == Form::Ranked {
            // With no axis, the measures themselves are the bars.
            x = listed;
            panels.iter_mut().for_each(|panel| panel.rows = vec![panel.rows.concat()]);
        } else if asked.subjects.len() > 1 {
            series = listed;
        }

        let estimates = || panels.iter().flat_map(Panel::data).map(|datum| &datum.estimate);
        let statistic = self.wording.statistic();
        let rounding = match self.noise {
            Some(_) => Rounding::of_changes(statistic, estimates()),
            None => Rounding::of(statistic, estimates()),
        };
        let note = Emphasised::read(asked.caption.as_deref().unwrap_or_default().trim());
        let sentences = [
            (!note.plain.is_empty()).then(|| caption::with_full_stop(note.plain.clone())),
            caption::settings(scenario, self.request, &file.cells),
            caption::averaged(scenario, self.request, &file.cells),
            self.unaveraged(file),
            caption::blanks(scenario, asked),
            caption::basis(estimates(), statistic, file.cells.len()),
            self.recorded(file).or_else(|| caption::covered(estimates().map(|estimate| estimate.share))),
            caption::trimmed(self.values.trimmed),
        ];

        let (plain, subject) = self.wording.subject();
        let own_title = asked.title.clone().filter(|title| !title.trim().is_empty());
        // The usual title has already said what the figures are, though not their unit, nor which way they run.
        let said = asked.title.is_none() && plain == subject && form != Form::Scatter;
        let chance_of_one = self.either_or(&series);
        let mut scale_label =
            if said { String::new() } else { chance_of_one.clone().unwrap_or_else(|| subject.clone()) };
        let title = |subject: String| own_title.clone().unwrap_or_else(|| self.wording.title(subject));
        let y_label = if form == Form::Heatmap { &mut series.label } else { &mut scale_label };
        y_label.clone_from(&asked.y_label.clone().unwrap_or_else(|| y_label.clone()));
        x.label = asked.x_label.clone().unwrap_or(x.label);
        Chart {
            stem: file.stem.clone(),
            titled: asked.title.is_none() || own_title.is_some(),
            title: title(self.wording.described().unwrap_or(plain)),
            either_or: chance_of_one.map(title),
            note,
            subtitle: self.wording.subtitle(file),
            caption: sentences.into_iter().flatten().join(" "),
            subject,
            scale_label,
            first_to_show: Vec::new(),
            // One point makes no line.
            form: if form == Form::Lines && x.values.len() == 1 { Form::Bars } else { form },
            x,
            series,
            bottom: None,
            facet,
            panels,
            rounding,
            range: asked.y_range,
            reach: None,
            reference: asked.reference,
            style: asked.style.clone(),
            span: asked.span.clone(),
        }
    }

    /// What one line would show, where each series is a chance of 0 and of 1, and so nothing but that line.
    fn either_or(&self, series: &Axis) -> Option<String> {
        let (study, asked) = (self.study?, &self.request.asked);
        let (Form::Distribution(chance_of), [Subject::Output(name)]) =
            (self.request.form, &asked.subjects[..])
        else {
            return None;
        };
        let is_whole =
            |&cell: &usize| OutputValues::mean(study, cell, name).is_some_and(|mean| mean.share > 1.0 - 1e-9);
        let is_binary =
            self.values.values == [0, 1].map(Value::Number) && self.values.trimmed == (None, None);
        (is_binary && series.values.len() > 1 && asked.cells.iter().all(is_whole))
            .then(|| format!("Chance of {}", u8::from(chance_of != ChanceOf::AtMost)))
    }

    /// What the caption says of outputs that some trials do not record.
    fn recorded(&self, file: &File) -> Option<String> {
        let study = self.study?;
        let each = self.request.output_names().filter_map(|name| {
            let shares =
                file.cells.iter().filter_map(|&cell| Some(OutputValues::mean(study, cell, name)?.share));
            Some((name, caption::shares(shares)?))
        });
        caption::recorded(each.collect())
    }

    /// What it says of cells that have nothing to put into an average.
    fn unaveraged(&self, file: &File) -> Option<String> {
        let (study, asked) = (self.study?, &self.request.asked);
        let lacks = |&cell: &usize| asked.measures().any(|id| self.figure(study, cell, id).is_none());
        (!asked.average.is_empty() && file.cells.iter().any(lacks))
            .then(|| "Those that have no figure are left out of it.".into())
    }

    /// A cell's figure, if it has one and so has any that it is compared or plotted with.
    fn figure(&self, study: &Study, cell: usize, id: MeasureId) -> Option<Estimate> {
        let valued = |cell, id| study.estimate(cell, id).filter(|estimate| estimate.value.is_some());
        if self.noise.is_some() {
            valued(self.scenario.along(cell, 0, 0), id)?;
        }
        if let Some(Across::Measure(across)) = self.request.asked.across {
            valued(cell, across)?;
        }
        valued(cell, id)
    }

    /// The values that a file's cells have: numbers rising, and the rest as written.
    fn axis(&self, key: Option<KeyId>, file: &File) -> Axis {
        let Some(id) = key else { return Axis::absent() };
        let key = self.scenario.key_at(id);
        let indices = file.cells.iter().map(|&cell| self.scenario.cells[cell].indices[id]);
        let mut indices = indices.unique().sorted().collect_vec();
        if key.kind == Kind::Number && key.role != Role::Column {
            indices.sort_by_key(|&index| &key.values[index]);
        }
        let fractions: Option<Vec<_>> = indices.iter().map(|&index| *key.numbers.get(index)?).collect();
        Axis {
            in_order: fractions.is_some()
                || indices.iter().all(|&index| key.values[index].kind() == Kind::Number),
            name: words::name(&key.name),
            label: match key.role {
                // Their own names say what they are.
                Role::Case | Role::Variant => String::new(),
                _ => words::axis(key),
            },
            values: indices.iter().map(|&index| key.values[index].clone()).collect(),
            fractions,
        }
    }

    /// The panels of one value of the facet: one with each subject as a series, or else one for each.
    fn panels(&self, cells: &[usize], places: &Places) -> Vec<Panel> {
        let asked = &self.request.asked;
        let each = asked.subjects.iter().map(|subject| self.panel(subject, cells, places));
        if asked.subjects_are_panels() {
            return each.collect();
        }
        let joined = each.reduce(|mut all, mut next| {
            let dots = next.clouds.iter_mut().flat_map(|cloud| &mut cloud.dots);
            dots.for_each(|dot| dot.series = all.rows.len());
            all.rows.append(&mut next.rows);
            all.means.append(&mut next.means);
            all.clouds.append(&mut next.clouds);
            all
        });
        Vec::from_iter(joined)
    }

    fn panel(&self, subject: &Subject, cells: &[usize], places: &Places) -> Panel {
        let (scenario, asked) = (self.scenario, &self.request.asked);
        let name = asked.facet.map(|key| {
            let value = scenario.value(cells[0], key);
            (value.clone(), words::heading(scenario.key_at(key), value))
        });
        let mut rows = vec![vec![None; places[0].len()]; places[1].len()];
        let has_means = self.request.form == Form::Distribution(ChanceOf::Exactly);
        let (mut means, mut dots) = (vec![None; if has_means { rows.len() } else { 0 }], Vec::new());
        let keys = [asked.x, self.request.rows()];
        // Several cells share a spot only where the chart averages over an axis.
        let spots = grouped_by(scenario, cells, &keys.into_iter().flatten().collect_vec());
        for (cells, study) in spots.iter().cartesian_product(self.study) {
            let [x, series] =
                [0, 1].map(|axis| keys[axis].map_or(0, |key| places[axis][scenario.value(cells[0], key)]));
            match subject {
                &Subject::Measure(id) => {
                    let cells = self.counted(study, cells, id);
                    rows[series][x] = self.measured(study, &cells, id);
                    let up = rows[series][x].and_then(|datum| datum.estimate.value);
                    if let Some((up, across)) = up.zip(self.across(study, &cells)) {
                        dots.push(Dot { series, index: x, across, up, above: 0.0, outlier: false });
                    }
                }
                Subject::Output(name) if self.request.form == Form::Stacked => {
                    for (row, chance) in rows.iter_mut().zip(self.values.averaged(study, cells, name)) {
                        row[x] = chance;
                    }
                }
                Subject::Output(name) => {
                    rows[series] = self.values.averaged(study, cells, name);
                    if has_means {
                        means[series] = mean_of(study, cells, |cell| OutputValues::mean(study, cell, name))
                            .map(Datum::from);
                    }
                }
            }
        }
        let clouds = Vec::from_iter(asked.across.map(|_| Cloud { dots, trend: None }));
        Panel { name, rows, means, clouds }
    }

    /// The cells of a spot that have a figure, or else the first, which says why there is none.
    fn counted(&self, study: &Study, cells: &[usize], id: MeasureId) -> Vec<usize> {
        let counted =
            cells.iter().copied().filter(|&cell| cells.len() == 1 || self.figure(study, cell, id).is_some());
        Some(counted.collect_vec())
            .filter(|counted| !counted.is_empty())
            .unwrap_or_else(|| cells[..1].to_vec())
    }

    fn measured(&self, study: &Study, cells: &[usize], id: MeasureId) -> Option<Datum> {
        let after = mean_of(study, cells, |cell| study.estimate(cell, id))?;
        let Some(noise) = self.noise else { return Some(after.into()) };
        let bases = cells.iter().map(|&cell| self.scenario.along(cell, 0, 0)).collect_vec();
        let before = mean_of(study, &bases, |cell| study.estimate(cell, id))?;
        let change = noise.compare(before, after, self.scenario.measures[id].statistic);
        Some(Datum { estimate: change.difference, noise: !change.real && !change.difference.is_exact() })
    }

    /// Where a scatter chart's point lies from left to right.
    fn across(&self, study: &Study, cells: &[usize]) -> Option<Estimate> {
        let across = self.request.asked.across?;
        let figure = |cell: usize| match across {
            Across::Measure(id) => study.estimate(cell, id),
            Across::Key(key) => {
                self.scenario.key_at(key).number(self.scenario.cells[cell].indices[key]).map(stats::given)
            }
        };
        mean_of(study, cells, figure).filter(|estimate| estimate.value.is_some())
    }
}

fn mean_of(study: &Study, cells: &[usize], figure: impl Fn(usize) -> Option<Estimate>) -> Option<Estimate> {
    study.average(cells.iter().filter_map(|&cell| Some((cell, figure(cell)?))))
}
