//! How a figure is displayed, wherever that is: rounded to what its error supports, and never
//! 0% or 100% unless it is impossible or certain, nor zero if it is known not to be.

mod numeral;
#[cfg(test)]
mod tests;
pub mod words;

use numeral::rounded;
pub use numeral::{Numeral, number, short};

use crate::error::Diagnostic;
use crate::lang::Statistic;
use crate::limits::grouped;
use crate::stats::Estimate;

/// What stands for a measure that covers no trial.
pub const MISSING: &str = "–";
/// What follows a difference between chances.
pub const POINTS: &str = " points";
/// No figure is shown to more decimals than this.
const MOST_DECIMALS: usize = crate::limits::DECIMALS;
/// An exact figure smaller than this is rounding error, and counts as zero.
const TOLERANCE: f64 = 1e-12;
/// One smaller than this may be no more than the remainder that an exact run drops.
const REMAINDER: f64 = 1e-10;

/// One figure: `61.3%`, `>99.99%`, `−2.41`.
pub fn figure(estimate: &Estimate, statistic: Statistic) -> String {
    Rounding::of(statistic, [estimate]).show(estimate)
}

/// One difference, with its sign: `+3.2 points` for a chance, else `−0.41`.
pub fn change(difference: &Estimate, statistic: Statistic) -> String {
    let unit = difference.value.map_or("", |_| points(statistic));
    Rounding::of_changes(statistic, [difference]).show(difference) + unit
}

/// The same with any error: `+3.2 ± 0.1 points`.
pub fn change_with_error(difference: &Estimate, statistic: Statistic) -> String {
    let size = Rounding::of_changes(statistic, [difference]).show(difference);
    let with_error = margin(difference, statistic).map(|(error, unit)| format!("{size} ± {error}{unit}"));
    with_error.unwrap_or_else(|| change(difference, statistic))
}

/// A simulated figure's error at 95%: `±0.1 points` for a chance, else `±0.004`.
pub fn error(estimate: &Estimate, statistic: Statistic) -> Option<String> {
    margin(estimate, statistic).map(|(size, unit)| format!("±{size}{unit}"))
}

/// The size and the unit of that error.
pub fn margin(estimate: &Estimate, statistic: Statistic) -> Option<(String, &'static str)> {
    let size = estimate.error().filter(|_| !estimate.is_exact())? * scale(statistic.is_percent());
    // One digit is enough, but that would make too much of the step from 1 to 2.
    let size = short(size, decimals_for(size / 3.0, 1).min(MOST_DECIMALS + 2));
    let unit = if statistic.is_percent() && size == "1" { " point" } else { points(statistic) };
    Some((size, unit))
}

/// A simulated figure's 95% interval: `61.2% to 61.4%`.
pub fn interval(estimate: &Estimate, rounding: Rounding) -> Option<String> {
    let (low, high) = estimate.interval.filter(|_| !estimate.is_exact())?;
    let decimals = rounding.decimals_of(estimate);
    // Rounded outwards, so that it never claims more than is known.
    let steps = scale(rounding.chance) * 10_f64.powi(decimals as i32);
    let end = |steps_up: f64| rounding.digits(Some(steps_up / steps), decimals);
    let (low, high) = ((low * steps + 1e-9).floor(), (high * steps - 1e-9).ceil());
    Some(format!("{} to {}", end(low), end(high)))
}

/// A chance of 5% or less as `1 in 1,300`, if it is known well enough to say.
pub fn one_in(chance: &Estimate) -> Option<String> {
    let value = chance.value.filter(|&value| value > REMAINDER && value <= 0.05)?;
    let odds = 1.0 / value;
    let whole = chance.is_exact() && odds < 1e7 && (odds - odds.round()).abs() < odds * 1e-11;
    let digits = match chance.error()? / value {
        _ if whole => 8,
        ..0.003 => 3,
        ..0.1 => 2,
        ..1.0 => 1,
        _ => return None,
    };
    let step = 10_f64.powi((odds.log10().floor() as i32 + 1 - digits).max(0));
    Some(format!("1 in {}", grouped(((odds / step).round() * step) as u64)))
}

/// The same for a measure, if it is a chance.
pub fn rarity(estimate: &Estimate, statistic: Statistic) -> Option<String> {
    one_in(estimate).filter(|_| statistic == Statistic::Chance)
}

/// The part of the trials that a measure covers, as `57%`, unless that is all of them.
pub fn share(share: f64) -> Option<String> {
    (share < 1.0).then(|| Numeral::of_share(share).short())
}

/// The same for the end of a figure that has a value: ` (57%)`, or else nothing.
pub fn bracketed_share(estimate: &Estimate) -> String {
    estimate.value.and(share(estimate.share)).map_or(String::new(), |share| format!(" ({share})"))
}

/// `1 trial`, `5,000 trials` or `5,000 to 8,000 trials`.
pub fn trials(fewest: u64, most: u64) -> String {
    match (fewest, most) {
        (1, 1) => "1 trial".into(),
        _ if fewest == most => format!("{} trials", grouped(most)),
        _ => format!("{} to {} trials", grouped(fewest), grouped(most)),
    }
}

/// A warning if some of these figures are asked for to more decimals than their error supports.
pub fn too_fine<'e>(
    decimals: usize,
    statistic: Statistic,
    figures: impl IntoIterator<Item = &'e Estimate>,
) -> Option<Diagnostic> {
    let figures = figures.into_iter().filter(|figure| figure.value.is_some() && !figure.is_exact());
    let (most, worst) = figures
        .map(|figure| {
            (figure.error().map_or(0, |_| supported(figure, statistic.is_percent(), false)), figure)
        })
        .min_by_key(|(most, _)| *most)
        .filter(|(most, _)| *most < decimals)?;
    let error =
        error(worst, statistic).map_or("an unknown error".into(), |size| format!("an error of {size}"));
    let warning = Diagnostic::warning(format!("this asks for more decimals than {error} supports"));
    Some(warning.hint(format!(
        "the last digits are noise: ask for {most}, play more trials, or use the exact engine"
    )))
}

/// How the figures of one column, grid or chart are written, so that they line up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rounding {
    /// Whether they are chances, or differences between chances: fractions that are shown times 100.
    pub chance: bool,
    /// Whether they lie from 0% to 100%, where the ends mean never and always.
    pub bounded: bool,
    /// Whether they are differences.
    pub signed: bool,
    /// Digits after the point, as shown. A figure whose own error is larger shows fewer.
    pub decimals: usize,
    /// Whether a small figure must make do with those, where it could take more to keep two digits.
    pub terse: bool,
}

impl Rounding {
    pub fn of<'e>(statistic: Statistic, figures: impl IntoIterator<Item = &'e Estimate>) -> Self {
        Self::choose(statistic, false, figures)
    }

    /// For differences. Those between chances are in points, which [`show`](Self::show) leaves
    /// to a heading to say.
    pub fn of_changes<'e>(statistic: Statistic, differences: impl IntoIterator<Item = &'e Estimate>) -> Self {
        Self::choose(statistic, true, differences)
    }

    fn choose<'e>(
        statistic: Statistic,
        signed: bool,
        figures: impl IntoIterator<Item = &'e Estimate>,
    ) -> Self {
        let (chance, bounded) = (statistic.is_percent(), statistic == Statistic::Chance && !signed);
        let figures: Vec<_> = figures.into_iter().filter(|e| e.value.is_some()).collect();
        let values = || figures.iter().filter_map(|estimate| estimate.value);
        let size = |value: f64| if bounded { value.min(1.0 - value) } else { value.abs() };
        let largest = values().map(size).fold(0.0, f64::max);
        let exact = figures.iter().all(|estimate| estimate.error() == Some(0.0));
        let whole = exact && !chance && values().all(|value| (value - value.round()).abs() < TOLERANCE);
        let usual = if chance || exact { 2 } else { 3 };
        let wanted = match statistic {
            Statistic::Percentile(_) => 0,
            _ if whole => 0,
            // Decimals that would still show nothing are no use.
            _ if largest * scale(chance) < 10_f64.powi(-(MOST_DECIMALS as i32)) && exact => usual,
            _ => decimals_for(largest * scale(chance), 2).clamp(usual, MOST_DECIMALS),
        };
        // A few figures that rest on a handful of trials do not cost the others their decimals.
        let widest = figures.iter().map(|e| e.share).fold(0.0, f64::max);
        let typical = figures.iter().filter(|e| e.share >= widest / 4.0);
        let decimals = typical.map(|e| supported(e, chance, signed)).fold(wanted, usize::min);
        Self { chance, bounded, signed, decimals, terse: bounded || signed }
    }

    /// The decimals that this figure is shown to.
    pub fn decimals_of(&self, estimate: &Estimate) -> usize {
        let supported = supported(estimate, self.chance, self.signed);
        let usual = self.decimals.min(supported);
        let size = estimate.value.unwrap_or_default().abs() * scale(self.chance);
        if self.terse || size >= 1.0 {
            return usual;
        }
        let most = decimals_for(size, 2).min(supported).min(MOST_DECIMALS).max(usual);
        (usual..most).find(|&decimals| rounded(size, decimals) == rounded(size, most)).unwrap_or(most)
    }

    /// `61.3%`, `<0.1%`, `2.41`, or for a difference `+3.2`.
    pub fn show(&self, estimate: &Estimate) -> String {
        self.numeral(estimate).to_string()
    }

    /// The same with no percent sign.
    pub fn bare(&self, estimate: &Estimate) -> String {
        Numeral { unit: "", ..self.numeral(estimate) }.to_string()
    }

    pub fn numeral(&self, estimate: &Estimate) -> Numeral {
        self.numeral_to(estimate, self.decimals_of(estimate))
    }

    /// The same to the decimals that a user asked for, whatever its error.
    pub fn numeral_to(&self, estimate: &Estimate, decimals: usize) -> Numeral {
        let value = match estimate.value {
            Some(value) if self.signed && estimate.is_exact() && value.abs() < TOLERANCE => {
                return self.digits(Some(0.0), 0);
            }
            Some(value) if self.bounded => value,
            Some(value) if is_not_zero(estimate) && self.digits(Some(value), decimals).is_zero() => {
                let step = 10_f64.powi(-(decimals as i32)).copysign(value) / scale(self.chance);
                let bound = if value > 0.0 { "<" } else { ">" };
                return Numeral { bound, ..self.digits(Some(step), decimals) };
            }
            value => return self.digits(value, decimals),
        };
        // What would round to never or always is given as the bound that the trials support.
        let steps = 100.0 * 10_f64.powi(decimals as i32);
        let (low, high) = estimate.interval.unwrap_or((value, value));
        let bound = |gap: f64| (gap * steps).ceil().max(1.0) / steps;
        let edge = 0.5 + 1e-9;
        if estimate.settled {
            self.digits(Some(value), 0)
        } else if value * steps < edge {
            Numeral { bound: "<", ..self.digits(Some(bound(high)), decimals) }
        } else if (1.0 - value) * steps < edge {
            Numeral { bound: ">", ..self.digits(Some(1.0 - bound(1.0 - low)), decimals) }
        } else {
            self.digits(Some(value), decimals)
        }
    }

    /// A number that is given and not measured, such as a tick or a goal, in the same manner.
    pub fn given(&self, value: f64) -> String {
        self.digits(Some(value), MOST_DECIMALS + 3).short()
    }

    fn digits(&self, value: Option<f64>, decimals: usize) -> Numeral {
        let unit = if self.chance && !self.signed { "%" } else { "" };
        let value = value.map(|value| value * scale(self.chance));
        Numeral { bound: "", value, decimals, signed: self.signed, unit }
    }
}

fn is_not_zero(estimate: &Estimate) -> bool {
    estimate.interval.is_some_and(|(low, high)| low > REMAINDER || high < -REMAINDER)
}

fn scale(chance: bool) -> f64 {
    if chance { 100.0 } else { 1.0 }
}

fn points(statistic: Statistic) -> &'static str {
    if statistic.is_percent() { POINTS } else { "" }
}

/// The decimals that show a number of this size to so many significant digits.
pub fn decimals_for(size: f64, digits: i32) -> usize {
    (f64::from(digits - 1) - size.log10().floor()).clamp(0.0, 15.0) as usize
}

/// The last digit worth showing is at the power of ten nearest to the error. A difference is often little
/// more than its error, so it goes as far as the error's first digit.
fn supported(estimate: &Estimate, chance: bool, signed: bool) -> usize {
    let Some(error) = estimate.error() else {
        return 1;
    };
    let decimals = -(error * scale(chance)).log10();
    (if signed { decimals.ceil() } else { decimals.round() }).clamp(0.0, 15.0) as usize
}
