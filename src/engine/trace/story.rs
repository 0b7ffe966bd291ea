//! One trial, told line by line in the rule's own names.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::val::Val;
use crate::error::{Error, brief};
use crate::lang::layout::Layout;
use crate::lang::tree::{Expr, Function, Part, Variable};
use crate::lang::{DiceValue, Kind, Rule, Value};
use crate::source::Span;

/// More lines than anyone reads, and more text than a line of every face of the largest pool.
const LINES: usize = 2_000;
const LINE_BYTES: usize = 100_000;
/// Past this, dice are told without their list of faces.
const LISTED_BYTES: usize = 60;
/// Past this, the rest of a record or a list is left off its line.
const AGGREGATE_BYTES: usize = 1_000;

#[derive(Debug)]
pub struct Story {
    pub lines: Vec<Line>,
    /// Lines left off the end of a very long trial.
    pub omitted: u64,
    /// What each of the rule's outputs recorded.
    pub outputs: Vec<Option<Value>>,
    /// What stopped the trial after the last line, if anything did.
    pub error: Option<Error>,
}

#[derive(Debug, serde::Serialize)]
pub struct Line {
    /// How far to indent it: one for each call, branch and loop pass that it is inside.
    pub depth: usize,
    pub event: Event,
    /// Ready to print: `2d10 rolls 7, 3`, `margin = -2`.
    pub text: String,
}

/// What a line tells, for choosing its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    Roll,
    /// A variable set, or a function's answer.
    Value,
    /// A branch taken, a loop pass or a call.
    Flow,
    Output,
}

/// What follows a face, to tell what became of it.
pub const STANDS: &str = ", ";
pub const REROLLED: &str = "→";
pub const EXPLODES: &str = "!, ";
pub const COMPOUNDS: &str = "+";

/// A face of a symbol die, without the symbols that it lacks.
pub fn symbols(names: &[String], face: impl Iterator<Item = i32>) -> String {
    let shown = names.iter().zip(face).filter(|&(_, count)| count != 0);
    format!("{{{}}}", shown.map(|(name, count)| format!("{name}: {count}")).join(", "))
}

pub struct Narrator<'a> {
    rule: &'a Rule,
    settings: &'a [Value],
    pub lines: Vec<Line>,
    pub omitted: u64,
    depth: usize,
    /// The faces of the roll being made.
    faces: Vec<(i32, &'static str)>,
    /// For each call under way, how many lines there were once it had been announced.
    calls: Vec<usize>,
    /// The calls told so far, with their arguments.
    explained: FxHashSet<String>,
}

impl<'a> Narrator<'a> {
    pub fn new(rule: &'a Rule, settings: &'a [Value]) -> Self {
        let (lines, faces, calls, explained) = Default::default();
        Self { rule, settings, lines, omitted: 0, depth: 0, faces, calls, explained }
    }

    fn say(&mut self, event: Event, text: impl FnOnce(&Self) -> String) {
        if self.lines.len() < LINES {
            self.lines.push(Line { depth: self.depth, event, text: text(self) });
        } else {
            self.omitted += 1;
        }
    }

    fn show(&self, kind: Kind, value: &Val) -> String {
        match (value, kind) {
            (Val::Pool(faces), Kind::Labels) => {
                format!("[{}]", faces.iter().rev().map(|&face| self.face(kind, face)).join(", "))
            }
            (Val::Pool(faces), _) if faces.len() == 1 => faces[0].to_string(),
            (Val::Pool(faces), _) => format!("[{}]", faces.iter().join(", ")),
            (Val::Code(code), Kind::Label) => format!("\"{}\"", self.rule.decode(kind, *code)),
            (Val::Code(code), Kind::Dice) => {
                brief(self.rule.dice[*code as usize].value(self.settings).text())
            }
            (Val::Code(code), _) => self.rule.decode(kind, *code).to_string(),
            (Val::Aggregate(_), _) => unreachable!("an aggregate is shown by its layout"),
        }
    }

    /// A face of a pool of this kind.
    pub fn face(&self, pool: Kind, face: i32) -> String {
        self.show(if pool == Kind::Labels { Kind::Label } else { Kind::Number }, &Val::Code(face))
    }

    /// A value of any kind, as a rule would write it.
    fn show_any(&self, layout: &Layout, value: &Val) -> String {
        let (mut text, closing) = match layout {
            Layout::Plain(kind) => return self.show(*kind, value),
            Layout::Record(_) => ("{".to_owned(), "}"),
            Layout::List(_) => ("list(".to_owned(), ")"),
        };
        for (index, member) in value.members().iter().enumerate() {
            text += if index > 0 { ", " } else { "" };
            if text.len() > AGGREGATE_BYTES {
                text += "…";
                break;
            }
            if let Layout::Record(fields) = layout {
                text += &format!("{}: ", fields[index].0);
            }
            text += &self.show_any(layout.member(index), member);
        }
        text + closing
    }

    pub fn indent(&mut self) {
        self.depth += 1;
    }

    pub fn outdent(&mut self) {
        self.depth -= 1;
    }

    pub fn cast(&mut self, face: i32, fate: &'static str) {
        if self.lines.len() < LINES && self.faces.len() < LINE_BYTES {
            self.faces.push((face, fate));
        }
    }

    /// Dice whose count or sides are worked out are told as they came out, such as `3d6`.
    pub fn rolled(
        &mut self,
        count: usize,
        sides: Option<i32>,
        dice: &Span,
        show: impl Fn(&Self, i32) -> String,
    ) {
        let mut faces = String::new();
        for (face, fate) in std::mem::take(&mut self.faces) {
            if faces.len() >= LINE_BYTES {
                break;
            }
            faces += &show(self, face);
            faces += fate;
        }
        let more = if faces.len() < LINE_BYTES { "" } else { "…" };
        let faces = if faces.is_empty() { "nothing" } else { faces.trim_end_matches(STANDS) };
        self.say(Event::Roll, |_| match sides {
            Some(sides) if dice.text().contains('(') => {
                format!("{count}d{sides} rolls {faces}{more}")
            }
            None if dice.text().len() > LISTED_BYTES => format!("{count}d[…] rolls {faces}{more}"),
            _ => format!("{} rolls {faces}{more}", brief(dice.text())),
        });
    }

    pub fn picked(&mut self, verb: &str, faces: &[i32], pool: &Expr) {
        self.say(Event::Roll, |narrator| {
            let mut shown = faces.iter().map(|&face| narrator.face(pool.kind, face));
            let faces = if faces.is_empty() { "nothing".into() } else { shown.join(", ") };
            format!("{} {verb} {faces}", brief(pool.span.text()))
        });
    }

    /// A record or a list is told as its option is written.
    pub fn chose(&mut self, choice: &Expr, option: &Expr, value: &Val) {
        self.say(Event::Roll, |narrator| {
            let taken = match value {
                Val::Aggregate(_) => brief(option.span.text()),
                _ => narrator.show(choice.kind, value),
            };
            format!("{} takes {taken}", brief(choice.span.text()))
        });
    }

    /// Tells of the member at the end of a path, or with none of the whole variable.
    pub fn assigned(&mut self, variable: &Variable, path: &[usize], value: &Val) {
        if variable.name.is_empty() {
            return;
        }
        let (mut name, mut layout) = (variable.name.clone(), &variable.layout);
        for &index in path {
            name += &layout.selector(index);
            layout = layout.member(index);
        }
        match layout {
            Layout::List(item) if item.kind().is_aggregate() && !value.members().is_empty() => {
                for (index, item) in value.members().iter().enumerate() {
                    self.assigned(variable, &[path, &[index]].concat(), item);
                }
            }
            _ => self.say(Event::Value, |narrator| format!("{name} = {}", narrator.show_any(layout, value))),
        }
    }

    pub fn tested(&mut self, holds: bool, head: &Span) {
        self.say(Event::Flow, |_| format!("{}: {}", brief(head.text()), if holds { "yes" } else { "no" }));
    }

    pub fn broke(&mut self) {
        self.say(Event::Flow, |_| "break".into());
    }

    pub fn recorded(&mut self, output: usize, code: i32) {
        let output = &self.rule.outputs[output];
        self.say(Event::Output, |narrator| {
            format!("output {} = {}", output.name, narrator.show(output.kind, &Val::Code(code)))
        });
    }

    /// A record or a list is told as it is written in the call, since it would fill the line.
    pub fn called(&mut self, function: &Function, written: &[Expr], arguments: &[Val]) {
        self.open(|narrator| {
            let named = function.variables.iter().zip(written).zip(arguments);
            let mut arguments = named.map(|((variable, written), value)| match variable.layout {
                Layout::Plain(kind) => narrator.show(kind, value),
                _ => brief(written.span.text()),
            });
            format!("{}({})", function.name, arguments.join(", "))
        });
    }

    /// `roll`, `faces` and `bonus` are told as calls.
    pub fn took(&mut self, part: Part, dice: &DiceValue) {
        self.open(|_| format!("{}({})", part.function(), brief(dice.text())));
    }

    fn open(&mut self, call: impl FnOnce(&Self) -> String) {
        self.say(Event::Flow, call);
        self.calls.push(self.lines.len());
        self.indent();
    }

    /// A call takes one line if it has nothing else to tell, or only the same working as before.
    pub fn returned(&mut self, answer: &Val, layout: &Layout) {
        let gives = |narrator: &Self| format!("gives {}", narrator.show_any(layout, answer));
        let start = self.calls.pop().filter(|_| self.omitted == 0);
        let is_old = start.is_some_and(|start| {
            let rolls = self.lines[start..].iter().any(|line| line.event == Event::Roll);
            let is_new = self.explained.insert(self.lines[start - 1].text.clone());
            start == self.lines.len() || !(rolls || is_new)
        });
        match start {
            Some(start) if is_old => {
                let gives = gives(self);
                self.lines.truncate(start);
                let line = &mut self.lines[start - 1];
                (line.event, line.text) = (Event::Value, format!("{} {gives}", line.text));
            }
            _ => self.say(Event::Value, gives),
        }
        self.outdent();
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::engine::{Job, Progress, Stream, trace::tell};
    use crate::files::Memory;
    use crate::lang;

    fn told(source: &str, seed: u64) -> Story {
        let rule = lang::load(&Memory::default(), &Span::typed("rule", source)).unwrap();
        let settings = rule.defaults();
        let job = Job::new(&rule, &settings);
        tell(job, Stream::new(seed, "", job), &Progress::default())
    }

    #[test]
    fn a_trial_is_told_in_the_rules_own_names() {
        let source = "fn hits(dice) = count(dice)\nfn roll() = 3d[4]kh2\nlet total = 0\n\
            while total < 2 { total += hits(roll()) }\noutput result = if total == 2 { \"even\" } else { \"odd\" }";
        let lines = told(source, 1).lines.into_iter().map(|line| "  ".repeat(line.depth) + &line.text);
        let expected = [
            "total = 0",
            "while total < 2: yes",
            "  roll()",
            "    3d[4] rolls 4, 4, 4",
            "    3d[4]kh2 keeps 4, 4",
            "    gives [4, 4]",
            "  hits([4, 4]) gives 2",
            "  total = 2",
            "while total < 2: no",
            "output result = \"even\"",
        ];
        assert_eq!(lines.collect_vec(), expected);
    }

    #[test]
    fn dice_values_are_told_as_dice() {
        let source = "param damage = 2D1 + 3\nlet weapon = damage\noutput x = roll(weapon) + bonus(weapon)";
        let lines = told(source, 1).lines.into_iter().map(|line| line.text);
        let expected = [
            "weapon = 2d1+3",
            "roll(2d1+3)",
            "2D1 rolls 1, 1",
            "gives 5",
            "bonus(2d1+3) gives 3",
            "output x = 8",
        ];
        assert_eq!(lines.collect_vec(), expected);
    }

    #[test]
    fn labels_are_told_by_name() {
        let source = "let hand = reroll(2d[\"dud\": 2_000_000_000, \"hit\"], \"dud\")\n\
            for face in [deal(1, hand), \"crit\"] { }\noutput x = count(hand)";
        let lines = told(source, 1).lines.into_iter().map(|line| line.text);
        let expected = [
            r#"reroll(2d["dud": 2_000_000_000, "hit"], "dud") rolls "dud"→"hit", "dud"→"hit""#,
            r#"hand = ["hit", "hit"]"#,
            r#"deal(1, hand) draws "hit""#,
            r#"face = "hit""#,
            r#"face = "crit""#,
            "output x = 2",
        ];
        assert_eq!(lines.collect_vec(), expected);
    }

    #[test]
    fn records_and_lists_are_told_by_name() {
        let source = "fn last(all) = all[count(all)]\n\
            let side = list({hp: 3, kin: \"elf\", arm: dice(d4)}, {hp: 2, kin: \"orc\", arm: dice(0)})\n\
            let up = list(f.hp > 2 for f in side)\nside[1 + 1].hp -= 1\noutput x = last(side).hp";
        let lines = told(source, 1).lines.into_iter().map(|line| line.text);
        let expected = [
            "side[1] = {hp: 3, kin: \"elf\", arm: d4}",
            "side[2] = {hp: 2, kin: \"orc\", arm: 0}",
            "up = list(true, false)",
            "side[2].hp = 1",
            "last(side) gives {hp: 1, kin: \"orc\", arm: 0}",
            "output x = 1",
        ];
        assert_eq!(lines.collect_vec(), expected);
    }

    #[test]
    fn a_symbol_die_is_told_by_the_face_that_it_shows() {
        let source = "let shot = 2d[{aim: 1}: 1 - 1, {hit: 2}]\noutput x = shot.hit + shot.aim";
        let lines = told(source, 1).lines.into_iter().map(|line| line.text);
        let expected = [
            "2d[{aim: 1}: 1 - 1, {hit: 2}] rolls {hit: 2}, {hit: 2}",
            "shot = {aim: 0, hit: 4}",
            "output x = 4",
        ];
        assert_eq!(lines.collect_vec(), expected);
    }

    #[test]
    fn the_same_working_is_told_once() {
        let source = "fn one() = 1\nfn size() = one() + 1\noutput x = (size())d1 + size()";
        let lines = told(source, 1).lines.into_iter().map(|line| line.text);
        let expected =
            ["size()", "one() gives 1", "gives 2", "2d1 rolls 1, 1", "size() gives 2", "output x = 4"];
        assert_eq!(lines.collect_vec(), expected);
    }

    #[test]
    fn the_faces_told_add_up_to_the_output() {
        for (dice, marks) in [("reroll(40d3, 1)!", ["1→", "3!, "]), ("reroll_once(40d3, 1)!!", ["1→1", "3+"])]
        {
            let story = told(dice, 1);
            let (_, faces) = story.lines[0].text.split_once(" rolls ").unwrap();
            let standing =
                faces.split([',', '+']).map(|face| face.rsplit('→').next().unwrap().trim_matches([' ', '!']));
            let total = standing.map(|face| face.parse::<i32>().unwrap()).sum();
            assert_eq!(story.outputs, [Some(Value::Number(total))], "{faces}");
            assert!(marks.iter().all(|mark| faces.contains(mark)), "{faces}");
        }
    }

    #[test]
    fn a_long_story_is_cut_short_and_an_endless_one_ends_with_its_error() {
        let long = told("let n = 0\nwhile n < 5000 { n += 1 }\noutput n", 1);
        assert_eq!((long.lines.len(), long.outputs), (LINES, vec![Some(Value::Number(5000))]));
        assert!(long.omitted >= 3_000);

        let endless = told("while true { }\noutput x = 1", 1);
        assert_eq!(endless.outputs, [None]);
        assert!(endless.lines.len() < LINES && endless.error.unwrap().to_string().contains("did not end"));
    }
}
