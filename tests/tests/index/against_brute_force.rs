//! Every query against a test of each item in turn, after random edits.

use clawfin::spatial::{Backend, Index, Items, LANES, Shape};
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
    (any_point(), any_length(), any_length(), 0..4).prop_map(|([x, y], width, height, kind)| {
        match kind {
            0 => Shape::circle([x, y], width),
            1 => Shape::rect([x, y], [x + width, y + height]),
            2 => Shape::segment([x, y], [x + width, y + height]),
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
            prop_assert!(index.pairs().layers(masks[0], masks[1]).keys() == layered, "{}", index.backend_name());
        }
    }

    #[test]
    fn pairs_between_two(first in any_history(), second in any_history(), masks in [0_u32..8, 0_u32..8]) {
        let ((firsts, first), (seconds, second)) = (first.on_each_backend(), second.on_each_backend());
        let all = touching(&first, &second);
        let layered: Vec<_> = all.iter().filter(|(_, [a, b])| a & masks[0] != 0 && b & masks[1] != 0).map(|pair| pair.0).collect();
        for (first, second) in firsts.iter().zip(&seconds) {
            prop_assert!(first.pairs_with(second).keys().iter().eq(all.iter().map(|pair| &pair.0)));
            prop_assert!(first.pairs_with(second).layers(masks[0], masks[1]).keys() == layered);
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
