use itertools::Itertools;

use super::checked;

/// A chart's name, then its `x`, `y`, `series` and `facet`, the axes it is split by, and its cells.
#[track_caller]
fn layout(keys: &str) -> String {
    let scenario = checked(&format!(
        "rule = 'ritual'
        variants.open.set.naturals = true
        sweep = {{ presence = '4..7', edge = [-1, 0, 1], training = ['none', 'specialty'] }}
        derive.aspect = 'presence + edge'
        charts = [{{ {keys} }}]"
    ));
    let chart = &scenario.charts[0];
    let name = |key: &usize| scenario.keys[*key].name.as_str();
    let shown = [chart.x, chart.y, chart.series, chart.facet].map(|key| key.as_ref().map_or("-", name));
    let split = chart.split.iter().map(name).join(" ");
    format!("{}: {} [{split}] {}", chart.name, shown.join(" "), chart.cells.len())
}

#[test]
fn an_axis_that_is_not_shown_splits_the_chart() {
    assert_eq!(
        layout("x = 'edge', y = 'presence'"),
        "success-heatmap: edge presence - - [variant training] 48"
    );
    assert_eq!(
        layout("output = 'margin', series = 'edge', facet = 'training'"),
        "margin-distribution: - - edge training [variant presence] 48"
    );
}

#[test]
fn an_axis_that_is_pinned_or_follows_from_those_shown_does_not() {
    let base = r#"where = 'variant == "base" and training == "none"'"#;
    assert_eq!(
        layout(&format!("x = 'aspect', y = 'presence', {base}")),
        "success-heatmap: aspect presence - - [] 12"
    );
    assert_eq!(layout(&format!("x = 'aspect', {base}")), "success-line: aspect - - - [presence] 12");
}

#[test]
fn keys_left_out_are_filled_in_from_the_axes() {
    assert_eq!(layout("kind = 'line'"), "success-line: presence - - - [variant edge training] 48");
    assert_eq!(
        layout("kind = 'heatmap', facet = 'training'"),
        "success-heatmap: edge presence - training [variant] 48"
    );
    assert_eq!(layout("kind = 'stacked'"), "result-stacked: training - - - [variant presence edge] 48");
}

#[test]
fn a_difference_leaves_out_base() {
    assert_eq!(
        layout("kind = 'difference', facet = 'training'"),
        "success-difference: edge presence - training [] 24"
    );
}

#[test]
fn unnamed_charts_take_no_name_that_is_in_use() {
    let scenario = checked(
        "rule = 'd6'\ncharts = [{ output = 'value' }, { output = 'value', name = 'value-distribution' }]",
    );
    assert_eq!(
        scenario.charts.iter().map(|chart| &chart.name).join(" "),
        "value-distribution-2 value-distribution"
    );
}

#[test]
fn a_chart_has_its_own_style_on_top_of_the_scenarios() {
    let scenario = checked(
        "rule = 'd6'\nstyle = { width = '2in', dpi = 600 }\ncharts = [{ output = 'value', width = '240pt' }]",
    );
    let style = &scenario.charts[0].style;
    assert_eq!((scenario.style.width, style.width, style.dpi), (144.0, 240.0, 600));
}
