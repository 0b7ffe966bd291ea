use std::sync::Arc;

use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::dice::odds::Budget;
use crate::dice::{Arith, Query, Roll, RollSpec, Total};

fn rng() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(1)
}

#[test]
fn each_generator_is_xoshiro() {
    for (name, vector) in Vector::available() {
        let mut generator = Generator::new(&mut rng());
        let mut chunks = [Bits::default(); 50];
        for part in chunks.chunks_mut(7) {
            vector.fill(&mut generator, part);
        }
        let mut seeds = rng();
        for index in 0..8 {
            let mut alone = Xoshiro256PlusPlus::from_rng(&mut seeds);
            assert!(chunks.iter().all(|chunk| chunk.0[index] == alone.next_u64()), "{name}");
        }
    }
}

#[test]
fn masks_and_compress_keep_the_lanes_that_a_filter_would() {
    let mut rng = rng();
    for (name, vector) in Vector::available() {
        for share in [0.0, 0.03, 0.5, 0.97, 1.0] {
            let truths: Vec<i16> = (0..40 * CHUNK).map(|_| rng.random_bool(share).into()).collect();
            let values: Vec<i16> = truths.iter().map(|_| rng.random()).collect();
            let (mut masks, mut out) = ([0; 40], vec![0; 41 * CHUNK]);
            vector.masks(&truths, &mut masks);
            vector.compress(&values, &masks, &mut out);
            let kept: Vec<i16> =
                values.iter().zip(&truths).filter(|(_, truth)| **truth == 1).map(|(v, _)| *v).collect();
            assert_eq!(
                masks.iter().map(|mask| mask.count_ones() as usize).sum::<usize>(),
                kept.len(),
                "{name}"
            );
            assert_eq!(out[..kept.len()], kept, "{name}");
        }
    }
}

#[test]
fn expand_writes_only_the_lanes_that_are_set() {
    let mut rng = rng();
    let masks: Vec<u32> = (0..20).map(|_| rng.random()).chain([0, u32::MAX, 1 << 31]).collect();
    let values: Vec<i16> = (0..24 * CHUNK as i16).collect();
    let mut next = 0..;
    let expected: Vec<i16> = itertools::iproduct!(&masks, 0..CHUNK)
        .map(|(mask, lane)| if mask >> lane & 1 == 1 { next.next().unwrap() } else { -1 })
        .collect();
    for (name, vector) in Vector::available() {
        let mut out = vec![-1; expected.len()];
        vector.expand(&values, &masks, &mut out);
        assert_eq!(out, expected, "{name}");
    }
}

#[test]
fn every_sixteen_bits_draw_the_same_on_each_width() {
    let word = |first: u64| (0..4).fold(0, |word, lane| word | (first + lane) << (16 * lane));
    let bits: Vec<_> =
        (0..2048).map(|chunk| Bits(std::array::from_fn(|i| word(32 * chunk + 4 * i as u64)))).collect();
    let queries = vec![Query { stages: Vec::new(), total: Some(Total::Sum) }];
    let spec = Arc::new(RollSpec { listed: true, weights: 0, reroll: None, explosion: None, queries });
    let (wide, bytes) = ([3000, 1, 0, -3000], [36, 1, 0, 0]);
    for (dice, faces, columns) in
        [(2, wide, 16), (4, wide, 32), (7, wide, 64), (5, bytes, 32), (7, bytes, 64)]
    {
        let roll = Roll::new(&spec, &[&[dice, 4], &faces[..]].concat()).unwrap();
        let sampler = Sampler::new(&roll.odds(0.0, &mut Budget { steps: 1 << 30 }).unwrap());
        assert_eq!(sampler.small.as_ref().map(|table| table.columns), Some(columns));
        let (mut expected, mut escapes) = (vec![0_i16; 1 << 16], [0; 2048]);
        plain::draw(&sampler, 0, &bits, &mut expected, &mut escapes);
        for (name, vector) in Vector::available() {
            let (mut drawn, mut escaped) = (vec![0_i16; 1 << 16], [0; 2048]);
            vector.draw(&sampler, 0, &bits, &mut drawn, &mut escaped);
            assert!(drawn == expected && escaped == escapes, "{name}, {columns} columns");
        }
    }
}

#[test]
fn each_index_gets_its_entry() {
    for ((name, vector), (first, count)) in
        itertools::iproduct!(Vector::available(), [(-40, 64), (250, 13), (1, 65)])
    {
        let entry = |index: i32| 77 * index - 3_000;
        let entries: Vec<i32> = (first..first + count).map(entry).collect();
        let indices: Vec<i16> = (0..4 * CHUNK as i32).map(|lane| (first + 7 * lane % count) as i16).collect();
        let mut out = vec![0; indices.len()];
        vector.look_up(first, &entries, &indices, &mut out);
        assert!(out.iter().zip(indices).all(|(&out, index)| i32::from(out) == entry(index.into())), "{name}");
    }
}

fn both_ways<T: Lane>(lanes: &[T]) -> [Operand<'_, T>; 2] {
    [Operand::Lanes(lanes), Operand::Same(lanes[0])]
}

#[test]
fn each_lane_is_worked_from_its_own_operands() {
    let mut rng = rng();
    let mut column = |values| -> [i16; 3 * CHUNK] { std::array::from_fn(|_| rng.random_range(0..values)) };
    let (when, truths, a, b) = (column(2), column(2), column(9_000), column(9_000));
    for (name, vector) in Vector::available() {
        let mut out = [0; 3 * CHUNK];
        for (a, b) in itertools::iproduct!(both_ways(&a), both_ways(&b)) {
            vector.select(&when, a, b, &mut out);
            let chosen = |lane: usize| if when[lane] == 1 { a.at(lane) } else { b.at(lane) };
            assert_eq!(out.map(i32::from), std::array::from_fn(chosen), "{name}");
        }
        for op in [Arith::And, Arith::Or, Arith::AndNot] {
            assert!(!vector.arith(op, Operand::Lanes(&when), Operand::Lanes(&truths), &mut out));
            let worked = |lane: usize| op.apply(when[lane].into(), truths[lane].into());
            assert_eq!(out.map(i64::from), std::array::from_fn(worked), "{name}: {op:?}");
        }
        for lane in 0..a.len() {
            let mut one_high = a;
            one_high[lane] = i16::MAX;
            assert!(
                vector.arith(Arith::Add, Operand::Lanes(&one_high), Operand::Same(1), &mut out),
                "{name}"
            );
            let lowest = (*one_high[..=lane].iter().min().unwrap()).into();
            assert_eq!(vector.min_max(&one_high[..=lane]), (lowest, i16::MAX.into()), "{name}");
        }
    }
}

#[test]
fn a_value_that_nearly_every_trial_has_overflows_no_count() {
    for ((name, vector), (values, common)) in
        itertools::iproduct!(Vector::available(), [(2, 1), (4, 0), (4, 3), (8, 5), (20, 15), (20, 16)])
    {
        let mut trials = vec![-300 + common as i16; 10_000];
        trials[9_999] = -300;
        let (mut counts, mut expected) = (vec![0; values], vec![0; values]);
        expected[common] += 9_999;
        expected[0] += 1;
        vector.count(&trials, -300, &mut counts);
        assert_eq!(counts, expected, "{name}");
    }
}

fn check_arithmetic<T: Lane>(most: i32) {
    use Arith::*;
    let edges =
        [-most - 1, -most, -most / 2, -182, -7, -2, -1, 0, 1, 2, 3, 181, most / 2 + 1, most - 1, most];
    for (name, vector) in Vector::available() {
        for op in [
            Add, Subtract, Multiply, Divide, DivideUp, Remainder, ShiftRight, Min, Max, Equal, NotEqual,
            Less, AtMost,
        ] {
            for (a, b) in itertools::iproduct!(edges, edges) {
                let undefined = op == ShiftRight && !(0..31).contains(&b);
                let (left, right, mut out) = ([T::wrap(a); 128], [T::wrap(b); 128], [T::default(); 128]);
                let expected = T::try_from(op.apply(a, b)).ok();
                for (left, right) in itertools::iproduct!(both_ways(&left), both_ways(&right)) {
                    let overflows = vector.arith(op, left, right, &mut out);
                    assert!(
                        undefined || expected == (!overflows).then_some(out[77]),
                        "{name}: {op:?} of {a} and {b}"
                    );
                }
            }
        }
    }
}

#[test]
fn arithmetic_matches_64_bits_or_reports_overflow() {
    check_arithmetic::<i16>(i16::MAX.into());
    check_arithmetic::<i32>(i32::MAX);
}
