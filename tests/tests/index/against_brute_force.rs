//! Every query against a test of each item in turn, after random edits.

use clawfin::spatial::{Backend, Index, Item, Items, LANES, Neighbourhood, Ray, Shape};
use clawfin_tests::seeded;
use proptest::prelude::*;
use proptest::sample::Index as Pick;
use std::collections::BTreeMap;

/// What the index should hold: each key's shape and layers.
type Model = BTreeMap<u64, (Shape, u32)>;

/// Lattice points make exact touches and shared spots; the tight and the far ones make nested grids.
fn any_point() -> impl Strategy<Value = [f32; 2]> + Clone {
    let step = || (-8..8).prop_map(|step| step as f32 * 5.0);
    prop_oneof![
        6 => [-100.0_f32..100.0, -100.0_f32..100.0],
        4 => [step(), step()],
        6 => [7.0_f32..7.01, 3.0_f32..3.01],
        2 => [1e7_f32..1.000_01e7, -9.0_f32..9.0],
        1 => [-1e12_f32..1e12, -1e12_f32..1e12],
    ]
}

fn any_length() -> impl Strategy<Value = f32> + Clone {
    prop_oneof![8 => Just(0.0), 8 => Just(2.5), 16 => 0.0_f32..6.0, 2 => 6.0_f32..300.0, 1 => 1e6_f32..1e8]
}

fn any_circle() -> impl Strategy<Value = Shape> + Clone {
    (any_point(), any_length()).prop_map(|(centre, radius)| Shape::circle(centre, radius))
}

fn any_shape() -> impl Strategy<Value = Shape> + Clone {
    (any_point(), any_length(), any_length(), 0..5).prop_map(|([x, y], width, height, kind)| {
        match kind {
            0 => Shape::circle([x, y], width),
            1 => Shape::rect([x, y], [x + width, y + height]),
            2 => Shape::segment([x, y], [x + width, y + height]),
            3 => Shape::capsule([x, y], [x + width, y - height], height / 4.0),
            _ => Shape::segment([x, y], [x - width, y + height]),
        }
    })
}

#[derive(Clone, Debug)]
enum Edit {
    Insert(Shape, u32),
    Update(Pick, Shape),
    Remove(Pick),
}

#[derive(Clone, Debug)]
struct History {
    built: Vec<(Shape, u32)>,
    edits: Vec<Edit>,
}

fn any_history() -> impl Strategy<Value = History> {
    fn of(shape: impl Strategy<Value = Shape> + Clone) -> impl Strategy<Value = History> {
        let edit = prop_oneof![
            (shape.clone(), 0_u32..8).prop_map(|(shape, layers)| Edit::Insert(shape, layers)),
            (any::<Pick>(), shape.clone()).prop_map(|(pick, shape)| Edit::Update(pick, shape)),
            any::<Pick>().prop_map(Edit::Remove),
        ];
        let edits = prop_oneof![Just(0), 0_usize..30, 0_usize..800]
            .prop_flat_map(move |count| prop::collection::vec(edit.clone(), count));
        (prop::collection::vec((shape, 0_u32..8), 0..700), edits)
            .prop_map(|(built, edits)| History { built, edits })
    }
    prop_oneof![of(any_circle()), of(any_shape())]
}

impl History {
    fn replay(&self, backend: Backend) -> (Index, Model) {
        let (shapes, layers): (Vec<_>, Vec<_>) = self.built.iter().copied().unzip();
        let (mut index, mut model) =
            (Index::new(backend), (0..).zip(self.built.clone()).collect::<Model>());
        index.rebuild(Items::shapes(&shapes).layers(&layers)).unwrap();
        for (edit, new_key) in self.edits.iter().zip(shapes.len() as u64..) {
            let chosen = |pick: &Pick| model.keys().nth(pick.index(model.len().max(1))).copied();
            match edit {
                &Edit::Insert(shape, layers) => {
                    index.insert_in(new_key, shape, layers).unwrap();
                    model.insert(new_key, (shape, layers));
                }
                Edit::Update(pick, shape) => {
                    let Some(key) = chosen(pick) else { continue };
                    index.update(key, *shape).unwrap();
                    model.entry(key).and_modify(|item| item.0 = *shape);
                }
                Edit::Remove(pick) => {
                    let Some(key) = chosen(pick) else { continue };
                    assert_eq!(index.remove(key).ok(), model.remove(&key).map(|item| item.0));
                }
            }
        }
        assert_eq!(index.len(), model.len());
        (index, model)
    }

    fn on_each_backend(&self) -> (Vec<Index>, Model) {
        (
            Backend::ALL.iter().map(|&backend| self.replay(backend).0).collect(),
            self.replay(Backend::Brute).1,
        )
    }
}

fn keys_where(model: &Model, test: impl Fn(Shape, u32) -> bool) -> Vec<u64> {
    model.iter().filter(|(_, item)| test(item.0, item.1)).map(|(&key, _)| key).collect()
}

/// Every pair that touches, with its layers.
fn touching(first: &Model, second: &Model) -> Vec<([u64; 2], [u32; 2])> {
    let all = first.iter().flat_map(|a| second.iter().map(move |b| (a, b)));
    all.filter(|(a, b)| a.1.0.touches(&b.1.0))
        .map(|(a, b)| ([*a.0, *b.0], [a.1.1, b.1.1]))
        .collect()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn searches(history in any_history(), probes in prop::collection::vec((any_shape(), 0_u32..8), 30)) {
        let (indexes, model) = history.on_each_backend();
        for (probe, mask) in probes {
            for index in &indexes {
                prop_assert_eq!(index.touching(probe)?.keys(), keys_where(&model, |shape, _| probe.touches(&shape)));
                prop_assert_eq!(
                    index.centred_in(probe)?.layers(mask).keys(),
                    keys_where(&model, |shape, layers| layers & mask != 0 && probe.touches(&Shape::point(shape.centre())))
                );
            }
        }
    }

    #[test]
    fn pairs_within_one_index(history in any_history(), masks in [0_u32..8, 0_u32..8]) {
        let (indexes, model) = history.on_each_backend();
        let all = touching(&model, &model);
        let unordered: Vec<_> = all.iter().map(|pair| pair.0).filter(|[a, b]| a < b).collect();
        let fits = |a: u32, b: u32| a & masks[0] != 0 && b & masks[1] != 0;
        let layered = all.iter().filter(|([a, b], [la, lb])| fits(*la, *lb) && (a < b || (a > b && !fits(*lb, *la))));
        let layered: Vec<_> = layered.map(|pair| pair.0).collect();
        for index in &indexes {
            prop_assert!(index.pairs().keys() == unordered, "{}", index.backend_name());
            prop_assert!(index.pairs().keys_up_to(unordered.len()).as_ref() == Ok(&unordered));
            if let Some(limit) = unordered.len().checked_sub(1) {
                let message = index.pairs().keys_up_to(limit).unwrap_err().to_string();
                prop_assert_eq!(message, format!("there are {} pairs, but the limit is {limit}", unordered.len()));
            }
            prop_assert!(index.pairs().layers(masks[0], masks[1]).keys() == layered, "{}", index.backend_name());
        }
    }

    #[test]
    fn pairs_between_two(first in any_history(), second in any_history(), masks in [0_u32..8, 0_u32..8]) {
        let ((firsts, first), (seconds, second)) = (first.on_each_backend(), second.on_each_backend());
        let all = touching(&first, &second);
        let layered: Vec<_> = all.iter().filter(|(_, [a, b])| a & masks[0] != 0 && b & masks[1] != 0).map(|pair| pair.0).collect();
        for (first, second) in firsts.iter().zip(&seconds) {
            prop_assert!(first.pairs().among(second).keys().iter().eq(all.iter().map(|pair| &pair.0)));
            prop_assert!(first.pairs().among(second).layers(masks[0], masks[1]).keys() == layered);
        }
    }

    #[test]
    fn nearest(history in any_history(), probes in prop::collection::vec((any_point(), any_length(), 0_usize..70, 0_u32..8), 12)) {
        let (indexes, model) = history.on_each_backend();
        for (point, cap, count, mask) in probes {
            let ranked = |distance: &dyn Fn(Shape) -> f32, keep: &dyn Fn(u64, u32, f32) -> bool| {
                let all = model.iter().map(|(&key, &(shape, layers))| (distance(shape), key, layers));
                let mut kept: Vec<_> = all.filter(|&(distance, key, layers)| keep(key, layers, distance)).map(|(d, key, _)| (d, key)).collect();
                kept.sort_by(|a, b| a.partial_cmp(b).unwrap());
                kept
            };
            let to_edges = ranked(&|shape| shape.distance_to(point), &|key, _, _| key % 3 != 0);
            let to_centres = ranked(&|shape| Shape::point(shape.centre()).distance_to(point), &|_, layers, d| layers & mask != 0 && d <= cap * 9.0);
            for index in &indexes {
                let filtered = || index.nearest(point, f32::INFINITY).unwrap().filter(|item| item.key() % 3 != 0);
                prop_assert!(filtered().take(count).iter().map(|near| (near.distance, near.key)).eq(to_edges.iter().copied().take(count)));
                prop_assert_eq!(filtered().first().map(|near| (near.distance, near.key)), to_edges.first().copied());
                let capped = index.nearest(point, cap * 9.0)?.by_centres().layers(mask).take(count);
                prop_assert!(capped.iter().map(|near| (near.distance, near.key)).eq(to_centres.iter().copied().take(count)));
            }
        }
    }

    #[test]
    fn casts(history in any_history(), probes in prop::collection::vec((any_point(), any_point(), any_length(), any::<bool>(), 0_u32..8), 30)) {
        let (indexes, model) = history.on_each_backend();
        for (from, to, radius, endless, mask) in probes {
            let ray = if endless { Ray::new(from, to) } else { Ray::between(from, to) }.radius(radius);
            let wanted = model.iter().filter(|(key, item)| *key % 5 != 0 && item.1 & mask != 0);
            let mut expected: Vec<_> = wanted.filter_map(|(&key, item)| ray.hit(&item.0).unwrap().map(|hit| (hit.distance, key))).collect();
            expected.sort_by(|a, b| a.partial_cmp(b).unwrap());
            for index in &indexes {
                let cast = || index.cast(ray).unwrap().layers(mask).filter(|item| item.key() % 5 != 0);
                prop_assert_eq!(&cast().all().iter().map(|hit| (hit.distance, hit.key)).collect::<Vec<_>>(), &expected);
                prop_assert_eq!(cast().first().map(|hit| (hit.distance, hit.key)), expected.first().copied());
            }
        }
    }

    #[test]
    fn neighbour_lists(history in any_history(), others in any_history(), radii in prop::collection::vec(any_length(), 1500), mask in 0_u32..8) {
        let ((indexes, model), (other_indexes, others)) = (history.on_each_backend(), others.on_each_backend());
        let sorted = |_: Item<'_>, near: Neighbourhood<'_>| {
            let mut keys: Vec<u64> = near.map(Item::key).collect();
            keys.sort_unstable();
            keys
        };
        let within = |model: &Model, shape: &Shape, radius, mask: Option<u32>| {
            let sight = Shape::circle(shape.centre(), radius);
            keys_where(model, |other, layers| mask.is_none_or(|mask| layers & mask != 0) && sight.touches(&Shape::point(other.centre())))
        };
        let (mut own, mut across) = (vec![Vec::new(); 1500], vec![Vec::new(); 1500]);
        let mut touched = own.clone();
        for (&key, (shape, _)) in &model {
            touched[key as usize] = keys_where(&model, |other, _| shape.touches(&other));
            touched[key as usize].retain(|&other| other != key);
            own[key as usize] = within(&model, shape, radii[key as usize], None);
            own[key as usize].retain(|&other| other != key);
            across[key as usize] = within(&others, shape, radii[0] * 9.0, Some(mask));
        }
        for (index, other_index) in indexes.iter().zip(&other_indexes) {
            let mut found = vec![Vec::new(); 1500];
            index.neighbours_by_key(&radii)?.map(&mut found, sorted)?;
            prop_assert!(found == own, "{}", index.backend_name());
            index.neighbours(radii[0] * 9.0)?.among(other_index).layers(mask).map(&mut found, sorted)?;
            prop_assert!(found == across, "{}", index.backend_name());
            let mut keyed = vec![(7, vec![7]); 2000];
            index.neighbours_touching().map_with_keys(&mut keyed, sorted);
            keyed.sort();
            prop_assert!(keyed.into_iter().eq(model.keys().map(|&key| (key, touched[key as usize].clone()))));
            index.neighbours_touching().map(&mut found, sorted)?;
            prop_assert!(found == touched, "{}", index.backend_name());
            // Every third item sits out.
            let reach = |key: u64| [radii[key as usize], radii[key as usize], -1.0][key as usize % 3];
            let by_slot: Vec<f32> = index.keys().iter().map(|&key| reach(key)).collect();
            index.neighbours_touching_by_slot(&by_slot)?.map(&mut found, sorted)?;
            for item in index.iter() {
                let circle = Shape::circle(item.centre(), reach(item.key()));
                let reached = keys_where(&model, |other, _| reach(item.key()) >= 0.0 && circle.touches(&other));
                let others = reached.iter().filter(|&&key| key != item.key());
                prop_assert!(others.eq(&found[item.key() as usize]), "{}", index.backend_name());
            }
        }
    }

    /// The exact cast against the overlap tests, which share none of its arithmetic.
    #[test]
    fn a_swept_circle_stops_where_it_first_touches(
        shapes in prop::collection::vec(([-9.0_f32..9.0, -9.0_f32..9.0], [-9.0_f32..9.0, -9.0_f32..9.0]), 60),
        from in [-20.0_f32..20.0, -20.0_f32..20.0],
        radius in prop_oneof![Just(0.0), 0.0_f32..4.0],
    ) {
        let to = [-from[0], 3.0 - from[1]];
        let length = (to[0] - from[0]).hypot(to[1] - from[1]);
        let at = |distance: f32| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * distance / length);
        for (a, b) in shapes {
            for shape in [Shape::segment(a, b), Shape::segment(a, b).bounds().into(), Shape::circle(a, b[0].abs()), Shape::capsule(a, b, 1.5)] {
                let hit = Ray::between(from, to).radius(radius).hit(&shape)?;
                let swept = |margin: f32| shape.touches(&Shape::capsule(from, to, (radius + margin).max(0.0)));
                prop_assert_eq!(swept(hit.map_or(-1e-3, |_| 1e-3)), hit.is_some());
                let clear = hit.map_or(length, |hit| hit.distance);
                prop_assert!(clear < 0.01 || !shape.touches(&Shape::segment(from, at(clear - 0.01))));
                prop_assert!(clear == 0.0 || (0..50).all(|step| shape.distance_to(at(clear * step as f32 / 50.0)) > radius - 1e-3));
                if let Some(hit) = hit.filter(|hit| hit.distance > 0.0) {
                    prop_assert!((shape.distance_to(at(hit.distance)) - radius).abs() < 1e-3 && shape.distance_to(hit.point) < 1e-3);
                    let off = [0, 1].map(|axis| hit.point[axis] + hit.normal[axis]);
                    prop_assert!((shape.distance_to(off) - 1.0).abs() < 1e-3);
                    prop_assert!(hit.normal[0] * (to[0] - from[0]) + hit.normal[1] * (to[1] - from[1]) <= 0.0);
                }
            }
        }
    }

    #[test]
    fn blocks_see_each_neighbour_once(history in any_history(), radius in any_length()) {
        let (indexes, model) = history.on_each_backend();
        for index in &indexes {
            let mut seen = vec![Vec::new(); index.block_count()];
            index.neighbours(radius)?.map_blocks(&mut seen, |block| {
                let mut slots = Vec::new();
                block.scan(|near| slots.extend_from_slice(near.slots()));
                slots
            })?;
            for item in index.iter() {
                let sight = Shape::circle(item.centre(), radius);
                let centre_of = |slot: usize| Shape::point([index.xs()[slot], index.ys()[slot]]);
                let slots = seen[item.slot() / LANES].iter().map(|&slot| slot as usize);
                let mut found: Vec<_> = slots.filter(|&slot| sight.touches(&centre_of(slot))).map(|slot| index.keys()[slot]).collect();
                found.sort_unstable();
                prop_assert_eq!(found, keys_where(&model, |shape, _| sight.touches(&Shape::point(shape.centre()))));
            }
        }
    }
}
