//! Each lane does what one plain number does.

use crate::{bits, on_every_level};
use clawfin::lanes::{Floats, LANES, LaneSum, Mask, Vectors, dispatch};
use clawfin::spatial::Sum;
use clawfin::{Dice, Random, hash};
use clawfin_tests::seeded;
use proptest::prelude::*;
use rand::RngExt;
use rand::seq::SliceRandom;

fn any_number() -> impl Strategy<Value = f32> {
    let special = vec![0.0, -0.0, 0.5, 2.0, -2.5, 3e9, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
    prop_oneof![4 => -5.0_f32..5.0, 2 => any::<f32>(), 3 => prop::sample::select(special)]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn operators_give_the_bits_of_plain_ones(a in prop::array::uniform8(any_number()), b in prop::array::uniform8(any_number())) {
        on_every_level(|| {
            let (floats, masks, ints) = dispatch!(simd => {
                let (a, b) = (Floats::new(simd, a), Floats::new(simd, b));
                let floats = [a * b + a, 1.0 - a / b, (-a).sqrt(), a.abs(), a.max(b), a.min(b), a.at_least(b), a.at_most(b), a.floor(), a.ceil(), a.round_ties_even(), a.lt(b).select(a, 7.0)];
                let masks = [a.le(b), a.gt(b) | a.eq(b), a.ge(b) ^ a.ne(b), !a.is_nan() & true];
                let ints = [a.to_ints(), a.to_ints() * b.to_ints() + 1, (a.to_ints() ^ 5).max(b.to_ints())];
                (floats.map(Floats::to_array), masks.map(Mask::to_array), ints.map(|ints| ints.to_array()))
            });
            for (lane, (a, b)) in a.into_iter().zip(b).enumerate() {
                let (max, min) = (if b > a { b } else { a }, if b < a { b } else { a });
                let plain = [a * b + a, 1.0 - a / b, (-a).sqrt(), a.abs(), max + 0.0, min + 0.0, max, min, a.floor(), a.ceil(), a.round_ties_even(), if a < b { a } else { 7.0 }];
                assert_eq!(floats.map(|lanes| bits(lanes[lane])), plain.map(bits), "{a}, {b}");
                assert_eq!(masks.map(|lanes| lanes[lane]), [a <= b, a >= b, (a >= b) ^ (a != b), !a.is_nan()]);
                let (a, b) = (a as i32, b as i32);
                assert_eq!(ints.map(|lanes| lanes[lane]), [a, a.wrapping_mul(b).wrapping_add(1), (a ^ 5).max(b)]);
            }
        });
    }

    #[test]
    fn a_sum_in_lanes_is_a_plain_sum_whatever_its_terms(
        count in prop_oneof![0_usize..40, 2000_usize..9000],
        scale in prop::sample::select(vec![1e-6_f32, 1.999, 2.5, 3e3, 3e6, 2e9, 1e12, 1e30]),
        low in prop::sample::select(vec![-1.0_f32, 0.9]),
        odd in any_number(),
        seed: u64,
    ) {
        let mut random = Random::seeded(seed);
        let mut terms: Vec<([f32; LANES], u8)> =
            (0..count).map(|_| (std::array::from_fn(|_| scale * random.between(low, 1.0)), random.below(256) as u8)).collect();
        if let Some((term, _)) = terms.get_mut(random.below(2 * count)) {
            term[3] = odd;
        }
        on_every_level(|| {
            let found = dispatch!(simd => {
                let mut sum = LaneSum::new(simd);
                for &(term, lanes) in &terms {
                    let term = Floats::new(simd, term);
                    sum.add(Mask::from_bits(simd, lanes), (Vectors::new(term, term * -0.001), term * 3.0));
                }
                let (vector, number) = sum.value();
                [vector.x, vector.y, number].map(Floats::to_array)
            });
            for lane in 0..LANES {
                let own = terms.iter().filter(|(_, lanes)| lanes >> lane & 1 == 1).map(|(term, _)| term[lane]);
                let expected = Sum::of(own.map(|term| [term, term * -0.001, term * 3.0]));
                assert_eq!(found.map(|part| bits(part[lane])), expected.map(bits));
            }
        });
    }
}

#[test]
fn sines_and_angles_are_close_and_have_one_hash() {
    let mut random = Random::seeded(1);
    let scales = [1e-3, 4.0, 100.0, 8000.0, 1e9];
    let mut angles: Vec<f32> = scales
        .iter()
        .flat_map(|&scale| [scale; 4000])
        .map(|scale| random.between(-scale, scale))
        .collect();
    angles.extend([0.0, std::f32::consts::FRAC_PI_2, std::f32::consts::PI]);
    on_every_level(|| {
        let mut words = Vec::new();
        for eight in angles.chunks(LANES) {
            let (vectors, back) = dispatch!(simd => {
                let vectors = Vectors::from_angle(Floats::load(simd, eight));
                (vectors.to_array(), (vectors * 37.0).to_angle().to_array())
            });
            for ((&angle, [x, y]), back) in eight.iter().zip(vectors).zip(back) {
                let (sin, cos) = f64::from(angle).sin_cos();
                assert!(
                    (f64::from(x) - cos).abs().max((f64::from(y) - sin).abs()) < 2e-7,
                    "{angle}"
                );
                assert!(
                    (f64::from(back) - f64::from(y * 37.0).atan2(f64::from(x * 37.0))).abs() < 5e-7,
                    "{angle}"
                );
                words.extend([hash::pack([x, y]), back.to_bits().into()]);
            }
        }
        assert_eq!(hash::of_words(words), 0x6ef6_1abd_3073_ef6e);
    });
}

#[test]
fn angles_of_odd_vectors_are_those_of_atan2() {
    let infinity = f32::INFINITY;
    let odd = [
        [0.0, 0.0],
        [-3.0, 0.0],
        [1e-30, 1e-30],
        [infinity, 1.0],
        [-infinity, infinity],
        [1.0, f32::NAN],
        [0.0, -2.0],
    ];
    on_every_level(|| {
        let angles = dispatch!(simd => Vectors::load(simd, &odd).to_angle().to_array());
        assert_eq!(
            angles.map(bits)[..odd.len()],
            odd.map(|[x, y]| bits(clawfin::math::atan2(y, x)))
        );
    });
}

#[test]
fn random_lanes_are_even_and_depend_only_on_the_id_and_the_draw() {
    let (dice, ids): (_, Vec<u64>) = (Dice::new(1, 2), (0..80_000).collect());
    on_every_level(|| {
        let units = |ids: &[u64], draw| dispatch!(simd => dice.units(simd, ids, draw).to_array());
        let mut squares = [0; 16];
        for eight in ids.chunks(LANES) {
            for (x, y) in units(eight, 0).into_iter().zip(units(eight, 1)) {
                squares[(x * 4.0) as usize + 4 * (y * 4.0) as usize] += 1;
            }
        }
        assert!(squares.iter().all(|count| (4_700..5_300).contains(count)), "{squares:?}");
        assert_eq!(units(&ids[5..], 0)[0], units(&ids, 0)[5]);
    });
}

#[test]
fn random_is_a_generator_of_rand() {
    let deal = |id| {
        let (mut random, mut cards) = (Random::new(1, 600, id), [1, 2, 3, 4, 5, 6, 7, 8]);
        cards.shuffle(&mut random);
        (cards, random.random_range(0..1000))
    };
    assert!(deal(1) == deal(1) && deal(1) != deal(2));
}
