//! Worlds that wrap, against a plain world that is tiled with copies. On a lattice, both are exact.

use clawfin::ai::{Detour, Flight, Hunt, Risk, Senses};
use clawfin::lanes::kernel;
use clawfin::physics::PushApart;
use clawfin::spatial::{Backend, Error, Flaw, Index, Item, Items, Polygon, Ray, Rect, Shape, Wrap};
use clawfin::{Random, Table, columns};
use std::collections::BTreeMap;

const SIZE: [f32; 2] = [64.0, 40.0];

fn torus(backend: Backend, size: [f32; 2]) -> Index {
    let mut index = Index::new(backend);
    index.set_wrap(Wrap::new(Rect::new([0.0; 2], size)).unwrap()).unwrap();
    index
}

fn place(random: &mut Random) -> [f32; 2] {
    SIZE.map(|side| random.below(side as usize * 4) as f32 / 4.0)
}

fn shape(random: &mut Random, kinds: usize) -> Shape {
    let ([x, y], [dx, dy]) = (place(random), place(random).map(|at| (at / 4.0).floor()));
    [
        Shape::circle([x, y], dy / 4.0),
        Shape::segment([x, y], [x + dx, y - dy]),
        Shape::rect([x, y], [x + dy, y + 1.0]),
    ][random.below(kinds)]
}

/// The keys of `found`, each with its least distance, by that and then by key.
fn once_each(found: impl Iterator<Item = (f32, u64)>, count: u64) -> Vec<(f32, u64)> {
    let mut least = BTreeMap::new();
    found.for_each(|(distance, key)| _ = least.entry(key % count).or_insert(distance));
    let mut found = Vec::from_iter(least.into_iter().map(|(key, distance)| (distance, key)));
    found.sort_by(|a, b| a.partial_cmp(b).unwrap());
    found
}

#[test]
fn every_query_sees_what_it_would_among_copies() {
    let mut random = Random::seeded(5);
    for (&backend, kinds) in Backend::ALL.iter().flat_map(|backend| [(backend, 1), (backend, 3)]) {
        let shapes = Vec::from_iter((0..200).map(|_| shape(&mut random, kinds)));
        let tiles = (-2..=2_i8).flat_map(|x| {
            (-2..=2_i8).map(move |y| [f32::from(x) * SIZE[0], f32::from(y) * SIZE[1]])
        });
        let copies =
            Vec::from_iter(tiles.flat_map(|by| shapes.iter().map(move |shape| shape.moved(by))));
        let (mut wrapped, mut tiled) = (torus(backend, SIZE), Index::default());
        // Any image will do as the one that is given.
        wrapped
            .rebuild(Items::shapes(&Vec::from_iter(
                (0..200).map(|row| copies[row + 200 * (row % 25)]),
            )))
            .unwrap();
        tiled.rebuild(Items::shapes(&copies)).unwrap();
        let distinct = |keys: Vec<u64>| {
            Vec::from_iter(
                once_each(keys.into_iter().map(|key| (0.0, key)), 200).iter().map(|hit| hit.1),
            )
        };

        let touching = |row: usize| distinct(tiled.touching(shapes[row]).unwrap().keys());
        let pairs = (0..200).flat_map(|a| {
            touching(a).into_iter().filter(move |&b| b > a as u64).map(move |b| [a as u64, b])
        });
        assert_eq!(wrapped.pairs().keys(), Vec::from_iter(pairs));
        for radius in [0.0, 3.0, 12.0, 30.0, 70.0] {
            let (at, far) = (place(&mut random), [-3.0 * SIZE[0], 1000.0 * SIZE[1]]);
            for probe in [
                Shape::circle(at, radius),
                shape(&mut random, 3),
                Rect::around(at, [radius, 2.0]).into(),
            ] {
                assert_eq!(
                    wrapped.touching(probe.moved(far)).unwrap().keys(),
                    distinct(tiled.touching(probe).unwrap().keys())
                );
                assert_eq!(
                    wrapped.centred_in(probe).unwrap().keys(),
                    distinct(tiled.centred_in(probe).unwrap().keys())
                );
            }
            let ramp =
                Polygon::new(&[[0.0; 2], [radius + 1.0, 0.0], [0.0, 9.0]]).unwrap().moved(at);
            assert_eq!(
                wrapped.touching_polygon(&ramp).unwrap().keys(),
                distinct(tiled.touching_polygon(&ramp).unwrap().keys())
            );

            let nearest = |index: &Index| {
                index
                    .nearest(at, radius)
                    .unwrap()
                    .take(5000)
                    .into_iter()
                    .map(|near| (near.distance, near.key))
            };
            assert_eq!(Vec::from_iter(nearest(&wrapped)), once_each(nearest(&tiled), 200));
            let ray = Ray::new(at, place(&mut random).map(|part| part - 20.0))
                .max_distance(radius)
                .radius(0.5);
            let hits = |index: &Index| {
                index.cast(ray).unwrap().all().into_iter().map(|hit| (hit.distance, hit.key))
            };
            assert_eq!(Vec::from_iter(hits(&wrapped)), once_each(hits(&tiled), 200));

            let (pass, mut lists, mut sums) =
                (wrapped.neighbours(radius).unwrap(), vec![Vec::new(); 200], vec![(0, 0.0); 200]);
            pass.map(&mut lists, |_, near| near.map(Item::key).collect()).unwrap();
            pass.map(&mut sums, |own, near| {
                (near.len() as i32, near.map(|other| own.offset_to(other)[0]).sum())
            })
            .unwrap();
            let (mut counts, mut offsets) = (vec![0; 200], vec![0.0; 200]);
            let sum = kernel!(|me| {
                let mut sum = me.sum();
                for other in me.neighbours() {
                    sum.add(other.mask(), other.offset().x);
                }
                (me.neighbours().count(), sum.value())
            });
            pass.map_lanes((&mut counts, &mut offsets), sum).unwrap();
            for (row, by_kernel) in counts.into_iter().zip(offsets).enumerate() {
                assert_eq!(by_kernel, sums[row], "{backend}: {radius} from {:?}", shapes[row]);
            }
            for (row, mut list) in lists.into_iter().enumerate() {
                list.push(row as u64);
                assert_eq!(list.len(), distinct(list.clone()).len());
                assert_eq!(
                    distinct(list),
                    distinct(
                        tiled
                            .centred_in(Shape::circle(shapes[row].centre(), radius))
                            .unwrap()
                            .keys()
                    )
                );
            }
        }
    }
}

#[test]
fn a_line_of_sight_takes_the_short_way_and_a_ray_goes_round() {
    let mut index = torus(Backend::Grid, SIZE);
    index.insert(0, Shape::segment([32.0, 0.0], [32.0, 40.0])).unwrap();
    assert!(!index.cast(Ray::between([60.0, 5.0], [3.0, 38.0])).unwrap().any());
    let hit = index.cast(Ray::new([60.0, 5.0], [1.0, 0.0])).unwrap().first().unwrap();
    assert_eq!((hit.distance, hit.point, hit.offset), (36.0, [32.0, 5.0], [36.0, 0.0]));
    assert_eq!(index.cast(Ray::new([60.0, 5.0], [1.0, 0.1])).unwrap().all().len(), 1);
    assert_eq!(index.cast(Ray::new([60.0, 5.0], [0.0, 1.0])).unwrap().first(), None);
}

#[test]
fn one_axis_may_wrap_alone_and_items_may_come_first() {
    let mut index = Index::default();
    index
        .rebuild(Items::circles(&[-49.0, 149.0, 0.0, 0.0], &[0.0, 0.0, -49.0, 49.0], &[1.0; 4]))
        .unwrap();
    index
        .insert_compound(9, &[Shape::point([249.0, 7.0]), Shape::point([252.0, 7.0])], &[], 1)
        .unwrap();
    index.set_wrap(Wrap::x(-50.0, 50.0).unwrap()).unwrap();
    assert_eq!((index.pairs().keys(), index.get(1).unwrap().centre()), (vec![[0, 1]], [49.0, 0.0]));
    assert_eq!(
        [49.0, -48.0, -49.5].map(|x| index.touching(Shape::point([x, 7.0])).unwrap().any()),
        [true, true, false]
    );
    index.clear_wrap();
    assert!(index.pairs().keys().is_empty());
}

#[test]
fn behaviours_do_not_notice_the_seam() {
    columns! {
        #[derive(Clone, Copy, Default)]
        struct Fish { x: f32, y: f32, radius: f32, heading: [f32; 2] }
    }
    let (flight, hunt, risk) = (
        Flight::new(3.0, 1.5).unwrap(),
        Hunt::new(7.0, 0.95, 2.0).unwrap(),
        Risk::new(7.0, 1.0, 0.5).unwrap(),
    );
    let headings = |backend, shift: f32| {
        let (mut random, mut index) = (Random::seeded(6), torus(backend, SIZE));
        let fish = (0..300).map(|nth| (place(&mut random), 1.0 + (nth % 9) as f32));
        let mut fish: Table<Fish> = fish
            .map(|([x, y], radius)| Fish { x: x + shift, y: y - shift, radius, heading: [0.0; 2] })
            .collect();
        index.sort_table(&mut fish, |all| Items::circles(&all.x, &all.y, &all.radius)).unwrap();
        let decide = kernel!(|me| {
            let senses = Senses::new(me);
            let chase = hunt.in_lanes(&me).choose_with_risk(&senses, Some(&risk.in_lanes(&me)));
            flight.in_lanes(&me).direction(&senses) + chase.offset()
        });
        index.neighbours(7.0).unwrap().map_lanes(&mut fish.columns_mut().heading, decide).unwrap();
        Vec::from_iter(fish.by_id().map(|(_, fish)| fish.heading))
    };
    assert_eq!(headings(Backend::Grid, 0.0), headings(Backend::Grid, 17.25));
    assert_eq!(headings(Backend::Grid, 0.0), headings(Backend::Brute, -200.5));
}

#[test]
fn what_cannot_wrap_is_refused() {
    for [min, max] in
        [[0.0, 0.0], [1.0, 0.0], [0.0, f32::NAN], [0.0, f32::INFINITY], [1e9, 1e9 + 64.0]]
    {
        assert!(Wrap::y(min, max).unwrap_err().to_string().contains("wrap.y"));
    }
    let (mut index, long) = (torus(Backend::Grid, SIZE), Shape::segment([0.0; 2], [1.0, 81.0]));
    assert!(matches!(index.insert(1, long), Err(Error::BadItem { flaw: Flaw::TooLarge, .. })));
    assert_eq!(index.touching(long).err(), Some(Error::BadQuery(Flaw::TooLarge)));

    let mut plain = Index::default();
    plain.insert(1, long).unwrap();
    assert!(
        plain.set_wrap(index.wrap().unwrap()).is_err()
            && plain.wrap().is_none()
            && plain.len() == 1
    );
    let pushed =
        PushApart::default().run(&index, &plain, None, &mut [], &mut []).unwrap_err().to_string();
    let led = Detour::new(9.0).unwrap().run(&index, &plain, &[], &mut []).unwrap_err().to_string();
    assert!(pushed.contains("does not wrap") && led.contains("does not wrap"));
}

#[test]
fn a_cast_that_the_world_is_too_small_for_is_refused() {
    let mut index = Index::default();
    index.set_wrap(Wrap::new(Rect::new([0.0; 2], [10.0; 2])).unwrap()).unwrap();
    let ray = Ray::new([1.0, 1.0], [3.0, 4.0]);
    let refusal = |ray: Ray| index.cast(ray).err().map(|error| error.to_string());
    assert_eq!([refusal(ray), refusal(ray.max_distance(800.0))], [None, None]);
    assert!(refusal(ray.max_distance(801.0)).unwrap().contains("more than 64 times"));
    assert!(
        refusal(ray.sweep_box([11.0, 1.0], 0.0)).unwrap().contains("more than twice the world")
    );
}
