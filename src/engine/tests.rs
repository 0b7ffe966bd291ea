//! The corners of planning, each with an answer worked out on paper.

use super::*;
use crate::error::Error;
use crate::files::Memory;
use crate::lang::Rule;
use crate::lang::{CheckedMeasure, load};
use crate::limits::{AUTO_STEPS, EXACT_STEPS};
use crate::source::Span;

const TRIALS: u64 = 20_000;

fn rule(source: &str) -> Rule {
    load(&Memory::default(), &Span::typed("rule", source)).unwrap()
}

fn engines() -> [Engine; 2] {
    [Engine::new(Arc::default()), Engine::new(Arc::default()).without_tables()]
}

fn ask<R>(source: &str, question: impl FnOnce(Job, Stream) -> R) -> R {
    let rule = rule(source);
    let settings = rule.defaults();
    let job = Job::new(&rule, &settings);
    question(job, Stream::new(1, "", job))
}

fn solved(engine: &Engine, job: Job) -> Outcome {
    match engine.exact(job, EXACT_STEPS).unwrap() {
        Solution::Solved(outcome) => outcome,
        Solution::TooLarge(why) => panic!("{}", why.render(false)),
    }
}

fn moment(outcome: &Outcome, power: i32) -> f64 {
    let output = &outcome.outputs[0];
    output.entries.iter().map(|&(code, weight)| f64::from(code).powi(power) * weight).sum::<f64>()
        / output.total()
}

#[test]
fn means_worked_out_on_paper() {
    let cases = [
        // Numbers that outgrow 16 bits, at once or only now and then.
        ("d6 * 100000", 350_000.0),
        ("let x = 1; while d2 == 1 and x < 65536 { x = x * 2 }; output x", 9.0),
        ("sum(d[30000, 32000] for i in 1..3)", 93_000.0),
        // Faults in trials that never get there.
        ("let a = d6 - 1; output x = if a == 0 { 0 } else { 60 / a }", 137.0 / 6.0),
        ("let a = d2; output x = if a == 1 { a * 2000000000 } else { 0 }", 1e9),
        ("let p = (d2 - 1)d6; output x = if count(p) > 0 { max(p) } else { 0 }", 1.75),
        ("let p = (d2 - 1)d6; output x = count(f == max(p) for f in p)", 0.5),
        (
            "let a = d[2, 50000]; let p = 3d6; if a < 10 { output x = sum(f + min(a * a, 10) for f in p) }",
            22.5,
        ),
        ("let p = 2d[2000000000, 1]; let n = 0; while max(p) < 5 and n < 1 { n = sum(p) }; output n", 0.5),
        ("let p = 2d[2000000000, 1]; for i in 1..2 { p = 2d6 }; output x = sum(p)", 7.0),
        // Variables that swap values, and ones that wait while others loop.
        ("let a = d4; let b = 10; for i in 1..d2 { let c = a; a = b; b = c }; output a", 6.25),
        ("let a = d6; let n = 0; while n < a { n += 1 }; output x = n * a", 91.0 / 6.0),
        ("let p = 2d2; let n = 0; for i in 1..max(p) { for f in p { n += f } }; output n", 5.5),
        // Leaving early.
        ("let n = 0; for i in 1..3 { if d2 == 1 { break }; n += 1 }; output n", 0.875),
        (
            "fn f() { for i in 1..2 { for j in 1..2 { if d2 == 1 { return i } } }; return 0 }; output x = f()",
            1.125,
        ),
        ("let r = d6; let t = 0; while r == 6 { t += r; r = d6 }; output x = t + r", 4.2),
        // Counters: tested in several ways, left with before or after they move, read, copied, and falling.
        ("let n = 0; let t = 0; while n < 4 { n += 1; if n == 2 or n >= 4 { t += d2 } }; output t", 3.0),
        ("let n = 0; while n < 3 and d2 == 1 { n += 1 }; output n", 0.875),
        ("let n = 0; while true { if d2 == 1 { break }; n += 1 }; output n", 1.0),
        ("let n = 0; let t = 0; while n < 3 { n += 1; t += n * d2 }; output t", 9.0),
        ("let n = 0; let was = 0; while n < 3 and d2 == 1 { was = n; n += 1 }; output was", 0.375),
        ("let n = 9; let x = 0; while n > 3 and x != 1 { n -= 2; x = d2 }; output n", 5.5),
        ("let n = 0; let t = 0; while n < 2 { n += 1; while d2 == 1 { t += 1 } }; output x = t + n", 4.0),
        // What a condition settles, and what nothing changes.
        ("let on = true; let n = 0; while on { n += on; on = d4 > 1 }; output n", 4.0),
        ("let done = d2 == 1; let n = 0; while not done { n += 1 + done; done = d2 == 1 }; output n", 1.0),
        ("let k = d2; while k == 2 { k = k + d3 - 2 }; output k", 1.5),
        ("let k = d6; while d2 == 1 { if false { k = 0 } }; output k", 3.5),
        // Constants that are moved past a comparison, a limit or a tally.
        ("let a = d6 + 10; output x = (a > 12) + (14 >= a) + (a == 11) + (16 != a)", 7.0 / 3.0),
        ("let a = d6 - 3; output x = max(a, 1) + min(2, a) + 40000", 40_001.0 + 5.0 / 6.0),
        ("let a = d6 - 2147483647; output x = (a < 5) + (a > -2147483644)", 1.5),
        // Pools that are built, carried and read with something rolled later.
        ("let p = []; for i in 1..2 { p = [p, d2] }; output x = count(sets(p))", 1.5),
        ("let p = 2d4; let t = d4; output x = count(f >= t for f in p)", 1.25),
        ("let t = d4; output x = count(f >= t + 1 for f in (t)d4)", 0.625),
        ("let n = d4 - 1; output x = if n > 0 { d(n) + (n)d6! } else { 0 }", 7.425),
        ("nth([d2 * 2 for i in 1..3 if i != 2], 2)", 2.5),
        ("sum(match f { 1 => 5, 2 => 1 } for f in 4d2)", 12.0),
        ("let deck = [1..4]; let a = deal(2, deck); output x = max(without(deck, a))", 20.0 / 6.0),
        ("count(f in [1, d4] for f in [1, 2])", 1.25),
    ];
    for ((source, mean), engine) in itertools::iproduct!(cases, &engines()) {
        ask(source, |job, stream| {
            let exact = solved(engine, job);
            assert!((moment(&exact, 1) - mean).abs() <= 1e-10 * mean, "{source}: {exact:?}");
            let error = ((moment(&exact, 2) - mean * mean) / TRIALS as f64).sqrt();
            let simulated = moment(&engine.simulate(job, stream, 0..TRIALS).unwrap(), 1);
            assert!((simulated - mean).abs() <= 4.5 * error, "{source}: {simulated}");
        });
    }
}

#[test]
fn faults_name_their_line() {
    let cases = [
        ("let a = d6\nlet b = a * 1000000000\noutput a", Fault::Overflow),
        ("let a = d6\noutput x = 6 % (a - 1)", Fault::DivisionByZero),
        ("let a = d6\noutput x = sum(6 / (f - 1) for f in 3d6)", Fault::DivisionByZero),
        (
            "let a = d3 - 1; let c = d6\nlet b = 2000000000 % a\noutput x = sum(1..b) + c",
            Fault::DivisionByZero,
        ),
        ("let a = d6\noutput x = d(a - 1)", Fault::NoSides),
        ("let a = d6\noutput x = count([1..a * 2000])", Fault::TooManyFaces),
        ("let a = 0; let n = 2147483640\nwhile a < 2 { n += 1; a = d[0: 9, 2] }\noutput a", Fault::Overflow),
        ("let a = d20\nwhile a == 1 { a = d1 }\noutput a", Fault::EndlessLoop),
        ("let a = 0\nwhile a < 1 {\nfor f in 2d2 { a -= 1 }\n}\noutput a", Fault::EndlessLoop),
    ];
    for ((source, fault), engine) in itertools::iproduct!(cases, &engines()) {
        ask(source, |job, stream| {
            let mut errors = vec![engine.simulate(job, stream, 0..TRIALS).unwrap_err()];
            errors.extend(
                engine
                    .exact(job, AUTO_STEPS)
                    .map(|found| assert!(matches!(found, Solution::TooLarge(_))))
                    .err(),
            );
            for Error { diagnostics, .. } in errors {
                assert_eq!(diagnostics[0].message, fault.diagnostic().message, "{source}");
                assert_eq!(diagnostics[0].span.as_ref().unwrap().line(), 2, "{source}");
            }
        });
    }
}

#[test]
fn a_million_passes_are_allowed_and_one_more_is_not() {
    let plays = |passes: u32| {
        let source = format!("let n = 0; for i in 1..{passes} {{ n += 1 }}; output n");
        ask(&source, |job, stream| engines()[0].simulate(job, stream, 0..1).is_ok())
    };
    assert!(plays(1_000_000) && !plays(1_000_001));
}

#[test]
fn a_measure_changes_no_count_even_if_it_needs_32_bits() {
    let rule = rule("duel");
    let measure =
        CheckedMeasure::parse(&rule, &[], &Span::typed("measure", "mean(wounds * 100000)")).unwrap();
    let [plain, measured] = [&[][..], &measure.hidden].map(|hidden| {
        let job = Job { rule: &rule, settings: &rule.defaults(), inputs: &[], hidden, policy: None };
        engines()[0].simulate(job, Stream::new(1, "", job), 0..5_000).unwrap()
    });
    assert_eq!(plain.outputs, measured.outputs);
}

#[test]
fn later_blocks_carry_on_where_earlier_ones_stopped() {
    ask("(d3)d6!", |job, stream| {
        let play = |trials| engines()[0].simulate(job, stream, trials).unwrap();
        let mut in_parts = play(0..BLOCK);
        in_parts.merge(&play(BLOCK..2 * BLOCK + 77));
        assert_eq!(in_parts, play(0..2 * BLOCK + 77));
    });
}

#[test]
fn the_remainder_is_what_the_odds_lack() {
    ask("let n = 1; while d6! > 2 { n += 1 }; output n", |job, _| {
        let outcome = solved(&engines()[0], job);
        let Basis::Exact { remainder } = outcome.basis else { panic!("{outcome:?}") };
        assert!(remainder > 0.0 && remainder < 2e-13);
        assert!((outcome.outputs[0].weight(3) - 4.0 / 27.0).abs() < 1e-13);
        assert!((outcome.outputs[0].total() + remainder - 1.0).abs() < 1e-15);
    });
}

#[test]
fn a_figure_that_rests_on_rare_runs_is_followed_further() {
    // Past any point, a run of coin flips goes on for one more on average, with a variance of 2.
    let seldom = "let n = 0; while d2 == 1 { n += 1 }; if n >= 42 { output n }";
    let outcome = ask(seldom, |job, _| solved(&engines()[0], job));
    assert!((moment(&outcome, 1) - 43.0).abs() < 1e-8 && (moment(&outcome, 2) - 1851.0).abs() < 1e-6);

    let growing = "let x = 1; while d6 == 6 { x = min(x * 3, 700000000) }; output x";
    let squares = (0..99).map(|n| 3_f64.powi(n).min(7e8).powi(2) * 5.0 / 6_f64.powi(n + 1));
    let outcome = ask(growing, |job, _| solved(&engines()[0], job));
    assert!((moment(&outcome, 2) / squares.sum::<f64>() - 1.0).abs() < 1e-8);
}

#[test]
fn a_capped_loop_is_played_to_its_cap() {
    for source in [
        "let n = 0; while n < 30 and d100 == 1 { n += 1 }; output n",
        "let n = 0; for i in 1..30 { if d100 > 1 { break }; n += 1 }; output n",
    ] {
        let outcome = ask(source, |job, _| solved(&engines()[0], job));
        assert_eq!(outcome.basis, Basis::Exact { remainder: 0.0 });
        assert!((outcome.outputs[0].weight(30) / 1e-60 - 1.0).abs() < 1e-12);
    }
}

#[test]
fn what_is_too_large_names_its_line_and_advises_simulating() {
    ask("let a = d10000\nlet b = d100000\noutput x = (a * b) % 7", |job, _| {
        let Ok(Solution::TooLarge(why)) = engines()[0].exact(job, EXACT_STEPS) else {
            panic!("it was solved")
        };
        assert_eq!(why.span.unwrap().line(), 2);
        assert!(why.hints[0].to_string().contains("--engine simulate"));
    });
}

#[test]
fn only_a_loop_that_no_roll_can_end_in_time_is_proved_endless() {
    let cases = [
        ("while n < 9 { n -= d6 }", true),
        ("while n < 9 { n = d8 }", true),
        ("while n < 9 { n = d9 }", false),
        ("while n < 9 { n += d6 - 5 }", false),
        ("while n < 9 { if d1000 == 1 { break } }", false),
        ("let on = false; while n < 9 { on = not on; if on { n += 1 } }", false),
        ("let m = 0; while n < 9 { n = m; m += 1 }", false),
        ("while n < 9 { for f in 2d6 { n += f } }", false),
        ("if d2 == 1 { while n < 9 { n = d8 } }", false),
        ("for i in 1..1000000 { n = d6 }", false),
        ("for i in 1..1000001 { n = d6 }", true),
        ("for i in 1..1000 { for j in 1..999 { n = d6 } }", false),
        ("for i in 1..1000 { for j in 1..1000 { n = d6 } }", true),
    ];
    for (text, endless) in cases {
        let proved = ask(&format!("let n = 0; {text}; output n"), |job, _| {
            plan::Plan::new(job, plan::Purpose::Simulate, true).unwrap().endless_loop().is_some()
        });
        assert_eq!(proved, endless, "{text}");
    }
}

#[test]
fn symbol_dice_are_one_draw_of_the_fields_that_are_read() {
    use super::plan::{Op, Plan, Purpose};

    let source = "let shot = 6d[{}: 2, {hit: 1, noise: 1}, {hit: 2, aim: 1}, {aim: 1}]\n\
        output hits = shot.hit\noutput aim = shot.aim";
    ask(source, |job, _| {
        let plan = Plan::new(job, Purpose::Simulate, true).unwrap();
        let ops: Vec<_> = plan.steps.iter().map(|step| &step.op).collect();
        let [Op::Roll(spec), Op::Tally(_), Op::Tally(_)] = ops[..] else { panic!("{ops:?}") };
        assert!(spec.queries.len() == 2 && spec.queries.iter().all(|query| query.total.is_some()));
    });
}

#[test]
fn a_dice_parameter_makes_the_plan_of_the_same_dice_written_out() {
    use super::plan::{Plan, Purpose};

    let attack = |head: &str, hit: &str| {
        format!("{head}\nlet die = d20\noutput dealt = if die > 1 and die + 5 >= 15 {{ {hit} }} else {{ 0 }}")
    };
    let steps = |source: &str, purpose| {
        ask(source, |job, _| {
            let plan = Plan::new(job, purpose, true).unwrap();
            // An argument is worked out before its call, so the order may differ.
            itertools::sorted(plan.steps.iter().map(|step| format!("{:?}", step.op))).collect::<Vec<_>>()
        })
    };
    for (dice, faces) in [("1d8 + 3", "1d8"), ("4d6kh3 - 1", "4d6kh3"), ("2d6! + d4", "[2d6!, d4]")] {
        let passed = attack(
            &format!(
                "param two = false; param damage = {dice}\n\
                 fn hit(w, critical) = roll(w) + if critical {{ sum(faces(w)) }} else {{ 0 }}"
            ),
            "hit(if two { dice(2d12) } else { damage }, die == 20)",
        );
        let written = attack("", &format!("({dice}) + if die == 20 {{ sum({faces}) }} else {{ 0 }}"));
        for purpose in [Purpose::Simulate, Purpose::Exact] {
            assert_eq!(steps(&passed, purpose), steps(&written, purpose), "{dice}");
        }
        let [passed, written] = [passed, written].map(|source| {
            let outcome = ask(&source, |job, stream| engines()[0].simulate(job, stream, 0..2_000).unwrap());
            outcome.outputs[0].entries.clone()
        });
        assert_eq!(passed, written, "{dice}");
    }
}

/// What the one loop of a rule carries from pass to pass, and how many steps a pass takes.
fn only_loop(source: &str) -> (usize, usize) {
    ask(source, |job, _| {
        let plan = plan::Plan::new(job, plan::Purpose::Simulate, true).unwrap();
        let edges = plan.steps.iter().filter_map(|step| match step.op {
            plan::Op::Loop(edge) if edge.begins => Some(edge),
            _ => None,
        });
        let edge = itertools::Itertools::exactly_one(edges).expect("there is one loop");
        assert!(!plan.registers.iter().any(plan::Register::is_pool), "{source}");
        (edge.carried, (edge.begin + 1..edge.end).filter(|&step| !plan.only_for_checks[step]).count())
    })
}

#[test]
fn a_loop_carries_only_the_fields_that_it_changes() {
    for blow in [
        "if d20 >= side[foe].ac { side[foe].hp -= 1 }",
        "side[foe] = struck(side[foe])",
        "let f = struck(side[foe]); side[foe] = {ac: f.ac, hp: f.hp}",
        "side = list(struck(f) for f in side)",
        "for i in 1..3 { side[i] = struck(side[i]) }",
    ] {
        let source = format!(
            "fn struck(f) {{ if d20 >= f.ac {{ f.hp -= 1 }}; return f }}
            let side = list({{hp: 5, ac: 10 + i}} for i in 1..3)
            while sum(f.hp for f in side) > 0 {{ let foe = d3; {blow} }}
            output x = side[1].hp + side[d3].ac"
        );
        assert_eq!(only_loop(&source).0, 3, "{blow}");
    }
}

/// For each attacker a target is tested, counted, found, matched with the index, read and set.
#[test]
fn a_fight_takes_six_steps_for_each_attacker_and_target() {
    let steps = |foes: usize| {
        let source = format!(
            "fn standing(side) = count(f.hp > 0 for f in side)
            let band = list({{hp: 7, ac: 15}} for i in 1..{foes})
            while d20 > 1 {{
                if standing(band) > 0 {{
                    let foe = first(i for i in 1..count(band) if band[i].hp > 0)
                    if d20 >= band[foe].ac {{ band[foe].hp -= d8 }}
                }}
            }}
            output x = standing(band)"
        );
        only_loop(&source).1
    };
    assert_eq!(steps(9) - steps(8), 6);
}

/// A walk that starts at `a` and ends at 0 or `n` takes `a * (n - a)` steps on average.
#[test]
fn a_loop_whose_states_come_back_is_worked_out_once() {
    let walk = "let x = 10; let steps = 0; while x > 0 and x < 30 { x += d[-1, 1]; steps += 1 }";
    let outcome = ask(&format!("{walk}; output steps"), |job, _| solved(&engines()[0], job));
    assert!((moment(&outcome, 1) - 200.0).abs() < 1e-8);

    // Thousands of passes over a few dozen states fit in the work that `auto` allows, with 10,000 rolls to a pass.
    let heavy = "let x = 10; while x > 0 and x < 30 { let a = d100; let b = d100; x += clamp(a - b, -1, 1) }";
    ask(&format!("{heavy}; output won = x == 30"), |job, _| {
        let Ok(Solution::Solved(outcome)) = engines()[0].exact(job, AUTO_STEPS) else { panic!("too large") };
        assert!((moment(&outcome, 1) - 1.0 / 3.0).abs() < 1e-11);
    });
}

#[test]
fn states_that_are_forgotten_lose_no_weight() {
    // 300 passes of up to 1,500 states each, from which weight leaves all along.
    let counted = "let n = 0; let x = 0; while n < 300 and d100 > 1 { n += 1; x += d6 }; output x";
    let outcome = ask(counted, |job, _| solved(&engines()[0], job));
    let passes: f64 = (1..=300).map(|pass| 0.99_f64.powi(pass)).sum();
    assert!((moment(&outcome, 1) - 3.5 * passes).abs() < 1e-9);
}

#[test]
fn what_a_loop_does_not_read_comes_through_it() {
    let source = "let a = d4; let p = 2d2; let n = 0
        for i in 1..2 { let b = d2; let m = 0; while d2 == 1 and m < a { m += 1 }; n += m * b }
        output x = n * a + max(p)";
    // The inner loop makes 1 - 2^-a passes on average.
    let mean: f64 = (1..=4).map(|a| 2.0 * 1.5 * (1.0 - 0.5_f64.powi(a)) * f64::from(a) / 4.0).sum();
    for engine in &engines() {
        assert!((moment(&ask(source, |job, _| solved(engine, job)), 1) - mean - 1.75).abs() < 1e-12);
    }
}

/// It would overflow after 20 passes, which no visit comes near.
#[test]
fn visits_to_an_inner_loop_do_not_add_up_to_a_longer_one() {
    let source =
        "let n = 0; for i in 1..30 { let x = 1; while d1000 == 1 { x = x * 3 }; n += x > 1 }; output n";
    let outcome = ask(source, |job, _| solved(&engines()[0], job));
    assert!((moment(&outcome, 1) - 0.03).abs() < 1e-12);
}
