//! Hints in the words of the page's controls.

use crate::hint::{Hint, Key};

pub const LESS_WORK: &str = "sweep fewer values, or choose fewer trials under Options";

fn control(key: Key) -> &'static str {
    match key {
        Key::Sweep => "press Sweep beside it to make it an axis, even with one value",
        Key::List => "type the values as `4..12`, `5..40:5` or `1,3,5`",
        Key::Derive => "work it out in the rule, as an output of its own",
        Key::Variants => "to compare several dice, press Sweep beside it",
        Key::Charts => "choose a kind under Chart to see them all",
        Key::Font => "choose another font on the Style tab",
        Key::SheetColumns => "on the Cases tab, choose what each column sets, or what a measure calls it",
        Key::SheetNames => "on the Cases tab, tick the columns that together name a case",
        Key::SheetTab => "the Cases tab lists the spreadsheet's other sheets",
        Key::SheetWhere => {
            "to leave rows out, fill in Only rows where on the Cases tab, as in `case != \"Net\"`"
        }
    }
}

pub fn worded(hint: &Hint) -> Option<&str> {
    Some(match hint {
        Hint::Text(text) => text,
        Hint::Write(key, _) => control(*key),
        Hint::Simulate => {
            "under Options, set Engine to Simulate, which gives each figure with its margin of error"
        }
        Hint::Solve => "the exact engine needs no trials",
        Hint::FewerTrials => "a million trials give a chance to 0.1 of a point; the exact engine needs none",
        Hint::CoarserPrecision => "ask for `0.0001%` or coarser",
        Hint::Sweep | Hint::SweepBothSides => "press Sweep beside a parameter to give it several values",
        Hint::RunScenario => "that is a scenario, not a rule",
        Hint::RunWith => "a part cannot be played by itself: extend a rule that has outputs",
        Hint::NameRule => "add a line such as `rule = \"ritual\"` above the first heading",
        Hint::NameGoal => "type one such as `success >= 60%`, or choose a best value",
        // The page's questions cannot go wrong in these ways.
        Hint::OneValue(..) | Hint::NameSecondSide | Hint::NameMeasure | Hint::FewerPanels => return None,
    })
}
