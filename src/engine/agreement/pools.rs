//! Rules that the simulator's planner rewrites, held to `trace` and `exact`, which play them as they are written.

use super::judge::Agreement::{Faulted, Sampled, Solved};
use super::judge::judge;
use super::writer::Case;
use crate::engine::Job;
use crate::engine::plan::{Op, Plan, Register};
use crate::engine::simulate::TableCache;
use crate::files::Memory;
use crate::lang;
use crate::source::Span;

const REWRITTEN: [&str; 47] = [
    "let h = 0; for f in 40d10 { if f >= 7 { h += 1 }; if f == 10 { h += 1 } }; output h",
    "let b = false; let m = 3; let t = 9; for f in (30 + d9)d20 { if f == 1 { b = true }; m = min(m, f); t -= f / 19 }
    output b; output m; output t",
    "let x = 0; let held = 0; for f in 6d6 { if held + f >= 8 { x += 1; held = 0 } else { held += f } }; output x",
    "let x = 0; for f in (d4 - 1)d6 { if f < 3 { break }; x = 2 * x + f }; output x",
    "sum(highest([d6 for i in 1..20], 3))",
    "sum(lowest([d6 + i for i in 1..d5 if d3 > 1], 2))",
    "let a = 3d6; let b = 2d6; let w = 0; for i in 1..2 { if nth(a, i) > nth(b, i) { w += 1 } }; output w",
    "let a = [2d6, d8, 4]; output a2 = nth(a, d4); output s = sum(sets(a)) + 10 * max(sets(a))",
    "let a = [(d3)d4, d6]; output low = sum(lowest(a, d6 - 1)); output rest = sum(without(a, highest(a, d3)))",
    "let a = if d2 == 1 { [3d4, 2] } else { [d6] }; output x = sum(highest(a, 2)); output n = count(a)",
    "sum(highest(without([3d4, 2], [d4, d4]), 2))",
    "let h = 5d6; for i in 1..2 { let k = [f for f in h if f >= 5]; h = [k, (5 - count(k))d6] }; output x = max(sets(h))",
    "let deck = [1..4, 1..4, 9]; let a = deal(3, deck); let b = deal(3, without(deck, a))
    output x = sum(a) - sum(b); output y = max(sets([a, b]))",
    "let deck = [1..13, 1..13, 1..13]; let a = deal(2, deck); let b = deal(2, without(deck, a))
    output x = max(sets([a, b, deal(2, without(deck, [a, b]))]))",
    "let hand = deal(d8 - 2, without([1, 1, 2, 3, 3], [2d4, -1])); output n = count(hand); output x = sum(hand)",
    "let p = 3d3; let n = 1; while count(f == 3 for f in p) < 3 { let k = [f for f in p if f == 3]; p = [k, (3 - count(k))d3]; n += 1 }
    output n",
    "let p = 3d2; let n = 0; while n < 3 { let k = [f for f in p if f == 2]; p = [(2 - count(k))d2, k]; n += 1 }
    output x = 10 * count(p) + sum(p)",
    "let p = 3d3; let n = 0; while min(p) == 1 { p = [if f == 1 { d4 } else { f } for f in p]; n += 1 }; output n; output x = sum(p)",
    "let p = 4d3; let n = 0; while count(p) > 0 { p = [f for f in (count(p))d3 if f < 3]; n += 1 }; output n",
    "let p = []; let n = 0; while sum(p) < 9 { p = [highest(p, 2), d4]; n += 1 }; output n; output x = min(p)",
    "let bag = [1, 1, 1, 2, 2, 5]; let t = 0; while t < 6 { let c = deal(1, bag); bag = without(bag, c); t += sum(c) }
    output t; output left = count(bag)",
    "let hand = deal(d6 - 2, [(d3 - 1)d4, 2]); output n = count(hand); output x = sum(hand)",
    "let deck = [1..9, 1..9, 1..9, 1..9]; let t = 0; while t < 9 { let c = deal(1, deck); deck = without(deck, c); t += sum(c) }
    output t; output left = count(deck); output nines = count(f == 9 for f in deck)",
    "let deck = [1..9, 1..9, 1..9, 1..9]; let hand = []; while sum(hand) < 8 { hand = [hand, deal(1, without(deck, hand))] }
    output n = count(hand); output x = sum(highest(hand, 2)); output pairs = max(sets(hand))",
    "let bag = [1, 1, 2, 4]; let hand = []; while sum(hand) < 5 { hand = [hand, deal(2, without(bag, hand))] }
    output n = count(hand); output x = min(hand)",
    "let p = []; while count(f == 1 for f in p) < 2 { p = [p, d[-1, 1, 1]] }; output x = sum(lowest(p, 3))",
    "let deck = [1..9, 1..9, 1..9, 1..9]; let a = deal(1, deck); let left = if sum(a) > 4 { without(deck, a) } else { [deck, a] }
    output x = sum(deal(2, left)); output y = sum(left)",
    "let deck = [1..9, 1..9, 1..9, 1..9]; output x = sum(lowest(without(deck, 2d3), 6))",
    "let p = [20d2, 13d1]; output x = sum(highest(without(p, 2d2), 10))",
    "let p = []; while d3 > 1 { p = [p, d2] }; output x = sum(deal(d3 - 1, p))",
    "sum(highest([4d6!, d8], 3))",
    "if d2 == 1 { sum(highest([8d10!, d8], 3)) } else { 0 }",
    "let p = [40d3, d5]; output x = sum(lowest(p, 15)); output y = max(sets(p))",
    "let p = 3d4!; output x = sum(without(highest(p, 3), d4)); output n = min(count(p), 6)",
    "sum(deal(2, [-5000, 1, 1, 9000])) / 1000",
    "nth([50, 20, 20, 9, 5, 0, -3], d7)",
    "sum(2000d6) / 20",
    "let p = 3000d4; output x = count(f == 1 for f in p) / 8",
    "sum(100d6dl1)",
    "sum(120d8dh30) / 4",
    "sum(highest(lowest(reroll(150d6, 2), 100), 60)) / 2",
    "max(sets(90d[1, 1, 2, 3, 4, 5, 6, 7]))",
    "sum(20d20kh10) / 2",
    "sum(12d10!!kh7) / 2",
    "let p = 10d10; output x = nth(p, 2) * nth(p, 4) - nth(p, 6) * nth(p, 8) + nth(p, 9) * nth(p, 5) - nth(p, 3) * nth(p, 7)",
    "let n = sum(d6); let t = sum(d6); output x = count(f >= t for f in (n)d6)",
    "let n = sum(d4); let k = sum(d3); output x = sum(highest((n)d6, k))",
];

fn case(rule: &str, loaded: bool) -> Case {
    Case { rule: rule.into(), measures: Vec::new(), loaded }
}

#[test]
fn rewritten_pools_keep_their_odds() {
    for rule in REWRITTEN {
        let verdict = judge(&case(rule, false));
        assert!(matches!(verdict, Ok(Solved | Sampled)), "{rule}: {verdict:?}");
    }
}

#[test]
fn they_leave_no_step_that_is_worked_a_trial_at_a_time() {
    let tables = TableCache::default();
    for text in REWRITTEN {
        let rule = lang::load(&Memory::default(), &Span::typed("rule", text)).unwrap();
        let settings = rule.defaults();
        let has_table = |spec: &_, arguments: &_| tables.draws_quickly(spec, arguments);
        let plan = Plan::for_speed(Job::new(&rule, &settings), &has_table).unwrap();
        assert!(!plan.registers.iter().any(|register| matches!(register, Register::Pool)), "{text}");
        for step in &plan.steps {
            assert!(!matches!(step.op, Op::Read { .. }), "{text}");
            let Op::Roll(spec) = &step.op else { continue };
            let constant = |&id: &usize| match &plan.registers[id] {
                Register::Constant(number) => Some(vec![*number]),
                Register::ConstantPool(faces) => Some([&[faces.len() as i32], &faces[..]].concat()),
                _ => None,
            };
            match step.ins[1..].iter().map(constant).collect::<Option<Vec<_>>>() {
                Some(arguments) => assert!(has_table(spec, &arguments.concat()), "{text}"),
                None => {
                    assert_eq!(step.ins[1..].iter().filter(|id| constant(id).is_none()).count(), 1, "{text}")
                }
            }
        }
    }
}

#[test]
fn a_pool_that_keeps_outgrowing_its_bounds_loses_no_face() {
    for rule in [
        "let p = []; while count(p) < 40 { p = [p, d1] }; output x = sum(p) + max(p)",
        "let p = []; while count(p) < 40 { p = [p, d1 * max(count(p), 1)] }; output x = sum(p) + max(p)",
        "let p = [1]; while max(p) < 50 { p = [f + d1 for f in p] }; output x = sum(p)",
    ] {
        assert_eq!(judge(&case(rule, true)), Ok(Solved), "{rule}");
    }
}

#[test]
fn dice_that_explode_in_lots_keep_the_limit_on_faces() {
    let rule = "sum(lowest(without(6000d2!, d2), 3))";
    assert_eq!(judge(&case(rule, false)), Ok(Faulted));
}

#[test]
fn a_total_gathered_in_a_loop_overflows_where_the_loop_would() {
    let cases = [
        ("let x = 2147483640; for f in 7d1 { x += f }; output x", Solved),
        ("let x = 2147483640; for f in 8d1 { x += f }; output x", Faulted),
        ("let x = 2147483640; for f in [d[9], d[-9]] { x += f }; output x", Faulted),
        ("let x = 2147483640; for f in 2d1 { x += 9; x -= 9 }; output x", Faulted),
        ("let x = -2147483640; for f in 3d[1000000000] { x += f }; output x", Solved),
    ];
    for (rule, expected) in cases {
        assert_eq!(judge(&case(rule, true)), Ok(expected), "{rule}");
    }
}
