//! Edits and queries on each backend, against a test of every item in turn.

use crate::draw::Draw;
use clawfin::Random;
use clawfin::spatial::{Backend, Index, Item, Items, Ray, Shape};
use std::collections::BTreeMap;

const MOST_ITEMS: usize = 300;

/// An index on each backend, and what they should hold: each key's shape and layers.
struct Twins {
    indexes: Vec<Index>,
    model: BTreeMap<u64, (Shape, u32)>,
}

/// Edits and queries an index.
pub fn index(bytes: &[u8]) -> bool {
    let indexes = Backend::ALL.iter().copied().map(Index::new).collect();
    let (mut twins, mut draw) = (Twins { indexes, model: BTreeMap::new() }, Draw(bytes));
    for _ in 0..48 {
        let Some(call) = draw.call() else { break };
        match call % 12 {
            0 => twins.add_crowd(&mut draw),
            1..=5 => twins.edit(call % 12, &mut draw),
            6 => twins.indexes.iter_mut().for_each(Index::tidy),
            7 => twins.search(draw.shape(), draw.byte().into()),
            8 => twins.nearest(draw.point(), draw.number(), draw.byte().into()),
            9 => twins.cast(&mut draw),
            10 => twins.pairs(),
            _ => twins.neighbours(draw.number()),
        }
        assert!(twins.indexes.iter().all(|index| index.len() == twins.model.len()));
    }
    !twins.model.is_empty()
}

impl Twins {
    /// Rebuilds with many more copies of one shape, as a grid needs a crowd to have cells.
    fn add_crowd(&mut self, draw: &mut Draw<'_>) {
        let (shape, spread, mut model) = (draw.shape(), draw.point(), self.model.clone());
        let first = model.keys().last().map_or(0, |last| last + 1);
        for key in (first..).take(MOST_ITEMS.saturating_sub(model.len()).min(draw.byte().into())) {
            let mut random = Random::new(1, 0, key);
            let by = spread.map(|spread| spread * random.below(64) as f32 / 16.0);
            model.insert(key, (shape.moved(by), 1 + key as u32 % 3));
        }
        let keys: Vec<u64> = model.keys().copied().collect();
        let (shapes, layers): (Vec<_>, Vec<_>) = model.values().copied().unzip();
        let is_sound = shapes.iter().all(|shape| shape.check().is_ok());
        for index in &mut self.indexes {
            let built = index.rebuild(Items::shapes(&shapes).keys(&keys).layers(&layers));
            assert_eq!(built.is_ok(), is_sound);
        }
        if is_sound {
            self.model = model;
        }
    }

    fn edit(&mut self, call: u8, draw: &mut Draw<'_>) {
        let (key, shape, layers) = (draw.byte().into(), draw.shape(), draw.below(8) as u32);
        let (old, is_sound) = (self.model.get(&key).copied(), shape.check().is_ok());
        // What the key then has, unless the call must be refused.
        let outcome = match (call, old) {
            (1 | 2, None) => is_sound.then_some(Some((shape, layers))),
            (3, Some((_, layers))) => is_sound.then_some(Some((shape, layers))),
            (4, Some((shape, _))) => Some(Some((shape, layers))),
            (5, Some(_)) => Some(None),
            _ => None,
        };
        for index in &mut self.indexes {
            let made = match call {
                1 | 2 => index.insert_in(key, shape, layers),
                3 => index.update(key, shape),
                4 => index.set_layers(key, layers),
                _ => index.remove(key).map(drop),
            };
            assert_eq!(made.is_ok(), outcome.is_some());
            let now = index.get(key).map(|item| (item.shape(), item.layers()));
            assert_eq!(now, outcome.unwrap_or(old));
        }
        self.model.remove(&key);
        self.model.extend(outcome.unwrap_or(old).map(|item| (key, item)));
    }

    fn keys_where(&self, test: impl Fn(u64, Shape, u32) -> bool) -> Vec<u64> {
        let passing = self.model.iter().filter(|(key, item)| test(**key, item.0, item.1));
        passing.map(|(&key, _)| key).collect()
    }

    /// Each item's distance, if it has one, by that and then by key.
    fn ranked(&self, distance: impl Fn(Shape) -> Option<f32>) -> Vec<(f32, u64)> {
        let found = self.model.iter().filter_map(|(&key, item)| Some((distance(item.0)?, key)));
        let mut found: Vec<_> = found.collect();
        found.sort_by(|a, b| a.partial_cmp(b).unwrap());
        found
    }

    fn search(&self, probe: Shape, mask: u32) {
        for index in &self.indexes {
            let (Ok(touching), Ok(centred)) = (index.touching(probe), index.centred_in(probe))
            else {
                return assert!(probe.check().is_err());
            };
            let holds = |shape: Shape| probe.touches(&Shape::point(shape.centre()));
            assert_eq!(touching.keys(), self.keys_where(|_, shape, _| probe.touches(&shape)));
            let expected = self.keys_where(|_, shape, layers| layers & mask != 0 && holds(shape));
            assert_eq!(centred.layers(mask).keys(), expected);
        }
    }

    fn nearest(&self, point: [f32; 2], within: f32, count: usize) {
        let mut expected =
            self.ranked(|shape| Some(shape.distance_to(point)).filter(|&gap| gap <= within));
        expected.truncate(count);
        for nearest in self.indexes.iter().filter_map(|index| index.nearest(point, within).ok()) {
            let found = nearest.take(count).into_iter().map(|near| (near.distance, near.key));
            assert_eq!(found.collect::<Vec<_>>(), expected);
        }
    }

    fn cast(&self, draw: &mut Draw<'_>) {
        let (from, to) = (draw.point(), draw.point());
        let ray = if draw.flag() { Ray::new(from, to) } else { Ray::between(from, to) };
        let ray = ray.radius(draw.number());
        let expected = self.ranked(|shape| Some(ray.hit(&shape).ok()??.distance));
        for index in &self.indexes {
            let (Ok(all), Ok(first)) = (index.cast(ray), index.cast(ray)) else { return };
            let all: Vec<_> = all.all().iter().map(|hit| (hit.distance, hit.key)).collect();
            assert_eq!(all, expected, "{ray:?} on {index:?}");
            assert_eq!(first.first().map(|hit| (hit.distance, hit.key)), all.first().copied());
        }
    }

    fn pairs(&self) {
        let partners = |(&first, &(own, _)): (&u64, &(Shape, u32))| {
            let later = self.keys_where(|key, shape, _| key > first && own.touches(&shape));
            later.into_iter().map(move |second| [first, second])
        };
        let expected: Vec<_> = self.model.iter().flat_map(partners).collect();
        for index in &self.indexes {
            assert_eq!(index.pairs().keys(), expected, "{index:?}");
        }
    }

    fn neighbours(&self, radius: f32) {
        let around = |(&own, (shape, _)): (&u64, &(Shape, u32))| {
            let sight = Shape::circle(shape.centre(), radius);
            let sees = |other: Shape| sight.touches(&Shape::point(other.centre()));
            (own, self.keys_where(|key, other, _| key != own && sees(other)))
        };
        let (expected, mut found): (Vec<_>, _) =
            (self.model.iter().map(around).collect(), Vec::new());
        for pass in self.indexes.iter().filter_map(|index| index.neighbours(radius).ok()) {
            pass.map_with_keys(&mut found, |_, near| near.map(Item::key).collect::<Vec<_>>());
            found.iter_mut().for_each(|(_, keys)| keys.sort_unstable());
            found.sort_unstable();
            assert_eq!(found, expected);
        }
    }
}
