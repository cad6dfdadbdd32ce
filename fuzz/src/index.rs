//! Edits and queries on each backend. All must agree, each batch with its single queries, and in a plain world with a
//! test of every item in turn.

use crate::draw::Draw;
use clawfin::Random;
use clawfin::spatial::broadphase::{Boxes, Broadphase, Query, Runs};
use clawfin::spatial::{
    Backend, Error, Index, Item, Items, Polygon, Ray, RayHit, Rect, Shape, Wrap,
};
use std::collections::BTreeMap;
use std::fmt::Debug;

const MOST_ITEMS: usize = 300;

/// An index on each backend, and what they should hold: each key's figure and layers.
struct Twins {
    indexes: Vec<Index>,
    model: BTreeMap<u64, (Figure, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Figure {
    Shape(Shape),
    Polygon(Polygon),
}

/// A backend with only the two methods that all must have.
#[derive(Default)]
struct List(Vec<Rect>);

impl Broadphase for List {
    fn build(&mut self, boxes: Boxes<'_>, order: &mut [u32]) {
        order.reverse();
        self.0 = order.iter().map(|&row| boxes.get(row)).collect();
    }

    fn candidates(&self, query: &Query, runs: &mut Runs<'_>) {
        let hits = (0..).zip(&self.0).filter(|(_, bounds)| bounds.touches(&query.area));
        hits.for_each(|(slot, _)| runs.push(slot..slot + 1));
    }
}

/// Edits and queries an index.
pub fn index(bytes: &[u8]) -> bool {
    let indexes = Backend::ALL
        .iter()
        .copied()
        .map(Index::new)
        .chain([Index::with_broadphase(List::default())]);
    let (mut twins, mut draw) =
        (Twins { indexes: indexes.collect(), model: BTreeMap::new() }, Draw(bytes));
    for _ in 0..48 {
        let Some(call) = draw.call() else { break };
        match call % 16 {
            0 | 12 => twins.add_crowd(&mut draw),
            1..=5 => twins.edit(call % 16, &mut draw),
            6 if call < 128 => twins.indexes.iter_mut().for_each(Index::tidy),
            6 => twins.indexes[..3].iter_mut().for_each(|index| *index = index.clone()),
            7 => twins.search(figure(&mut draw), draw.byte().into(), (draw.point(), draw.number())),
            8 => twins.nearest(draw.point(), draw.number(), draw.below(20), draw.below(8) as u32),
            9 | 13 => twins.cast(&mut draw),
            10 => twins.pairs([draw.below(8) as u32, draw.below(8) as u32]),
            11 | 14 => twins.neighbours(&mut draw),
            _ => twins.wrap(&mut draw),
        }
        assert!(twins.indexes.iter().all(|index| index.len() == twins.model.len()));
    }
    !twins.model.is_empty()
}

fn figure(draw: &mut Draw<'_>) -> Figure {
    let polygon = match draw.below(8) {
        0 => Polygon::rotated_box(draw.point(), draw.point(), draw.number()),
        1 => Polygon::new(&Vec::from_iter((0..3 + draw.below(8) / 6).map(|_| draw.point()))),
        _ => return Figure::Shape(draw.shape()),
    };
    polygon.map_or_else(|_| Figure::Shape(draw.shape()), Figure::Polygon)
}

impl Figure {
    fn of(item: Item<'_>) -> Self {
        item.polygon().map_or(Self::Shape(item.shape()), |&polygon| Self::Polygon(polygon))
    }

    fn centre(self) -> [f32; 2] {
        match self {
            Self::Shape(shape) => shape.centre(),
            Self::Polygon(polygon) => polygon.bounds().centre(),
        }
    }

    fn touches(self, other: Self) -> bool {
        match (self, other) {
            (Self::Shape(a), Self::Shape(b)) => a.touches(&b),
            (Self::Polygon(a), Self::Polygon(b)) => a.touches_polygon(&b),
            (Self::Polygon(polygon), Self::Shape(shape))
            | (Self::Shape(shape), Self::Polygon(polygon)) => polygon.touches(&shape),
        }
    }

    fn distance_to(self, point: [f32; 2]) -> f32 {
        match self {
            Self::Shape(shape) => shape.distance_to(point),
            Self::Polygon(polygon) => polygon.distance_to(point),
        }
    }

    fn hit_by(self, ray: Ray) -> Option<RayHit> {
        match self {
            Self::Shape(shape) => ray.hit(&shape).ok()?,
            Self::Polygon(polygon) => ray.hit_polygon(&polygon).ok()?,
        }
    }
}

impl Twins {
    fn is_plain(&self) -> bool {
        self.indexes[0].wrap().is_none()
    }

    /// What every index answers, unless all refuse.
    fn agreed<T: PartialEq + Debug>(&self, ask: impl Fn(&Index) -> Result<T, Error>) -> Option<T> {
        let answer = ask(&self.indexes[0]).ok();
        self.indexes[1..].iter().for_each(|index| assert_eq!(ask(index).ok(), answer, "{index:?}"));
        answer
    }

    /// Whether every index takes a change. A world that wraps moves what it is given, so the model then follows it.
    fn change(&mut self, change: impl Fn(&mut Index) -> Result<(), Error>) -> bool {
        let taken: Vec<bool> = self.indexes.iter_mut().map(|index| change(index).is_ok()).collect();
        assert!(taken.iter().all(|&one| one == taken[0]));
        let held = self.agreed(|index| {
            Ok(index.iter().map(|item| (item.key(), (Figure::of(item), item.layers()))).collect())
        });
        let held: BTreeMap<_, _> = held.unwrap_or_default();
        assert!(taken[0] || held == self.model, "a refused call changed the index");
        self.model = held;
        taken[0]
    }

    fn wrap(&mut self, draw: &mut Draw<'_>) {
        let (min, size) = (draw.point(), draw.point());
        let wrap = match draw.below(5) {
            0 => return self.indexes.iter_mut().for_each(Index::clear_wrap),
            1 => Wrap::x(min[0], min[0] + size[0]),
            2 => Wrap::y(min[1], min[1] + size[1]),
            _ => Wrap::new(Rect::new(min, [min[0] + size[0], min[1] + size[1]])),
        };
        self.change(|index| index.set_wrap(wrap.clone()?));
    }

    /// Adds many copies of one figure, as a grid needs a crowd to have cells: by a rebuild, or one at a time.
    fn add_crowd(&mut self, draw: &mut Draw<'_>) {
        let (figure, spread, mut model) = (figure(draw), draw.point(), self.model.clone());
        let first = model.keys().last().map_or(0, |last| last + 1);
        for key in (first..).take(MOST_ITEMS.saturating_sub(model.len()).min(draw.byte().into())) {
            let mut random = Random::new(1, 0, key);
            let by = spread.map(|spread| spread * random.below(64) as f32 / 16.0);
            let moved = match figure {
                Figure::Shape(shape) => Figure::Shape(shape.moved(by)),
                Figure::Polygon(polygon) => Figure::Polygon(polygon.moved(by)),
            };
            model.insert(key, (moved, if key % 29 == 0 { 4 } else { 1 + key as u32 % 3 }));
        }
        if draw.flag() {
            let add = |index: &mut Index| {
                model
                    .range(first..)
                    .for_each(|(&key, &(figure, layers))| _ = insert(index, key, figure, layers))
            };
            self.change(|index| {
                add(index);
                Ok(())
            });
            return;
        }
        let mut rows = Vec::from_iter(&model);
        rows.sort_by_key(|(_, (figure, _))| matches!(figure, Figure::Polygon(_)));
        let (mut shapes, mut polygons) = (Vec::new(), Vec::new());
        rows.iter().for_each(|(_, (figure, _))| match *figure {
            Figure::Shape(shape) => shapes.push(shape),
            Figure::Polygon(polygon) => polygons.push(polygon),
        });
        let (keys, layers): (Vec<u64>, Vec<u32>) =
            rows.iter().map(|&(key, (_, layers))| (key, layers)).unzip();
        let items = Items::shapes(&shapes).and_polygons(&polygons).keys(&keys).layers(&layers);
        if self.change(|index| index.rebuild(items).map(drop)) && self.is_plain() {
            assert_eq!(self.model, model);
        }
    }

    fn edit(&mut self, call: u8, draw: &mut Draw<'_>) {
        let (key, figure, layers) = (draw.byte().into(), figure(draw), draw.below(8) as u32);
        let (old, is_sound) = (
            self.model.get(&key).copied(),
            !matches!(figure, Figure::Shape(shape) if shape.check().is_err()),
        );
        // What the key then has, unless the call must be refused.
        let outcome = match (call, old) {
            (1 | 2, None) => is_sound.then_some(Some((figure, layers))),
            (3, Some((_, layers))) => is_sound.then_some(Some((figure, layers))),
            (4, Some((figure, _))) => Some(Some((figure, layers))),
            (5, Some(_)) => Some(None),
            _ => None,
        };
        let is_taken = self.change(|index| match (call, figure) {
            (1 | 2, _) => insert(index, key, figure, layers),
            (3, Figure::Shape(shape)) => index.update(key, shape),
            (3, Figure::Polygon(polygon)) => index.update_polygon(key, &polygon),
            (4, _) => index.set_layers(key, layers),
            _ => index.remove(key).map(drop),
        });
        let now =
            self.agreed(|index| Ok(index.get(key).map(|item| (Figure::of(item), item.layers()))));
        assert_eq!(now, Some(self.model.get(&key).copied()));
        if self.is_plain() {
            assert_eq!((is_taken, now), (outcome.is_some(), Some(outcome.unwrap_or(old))));
        }
    }

    fn keys_where(&self, test: impl Fn(u64, Figure, u32) -> bool) -> Vec<u64> {
        let passing = self.model.iter().filter(|(key, item)| test(**key, item.0, item.1));
        passing.map(|(&key, _)| key).collect()
    }

    /// The distance of each item in `mask` that has one, by that and then by key.
    fn ranked(&self, mask: u32, distance: impl Fn(Figure) -> Option<f32>) -> Vec<(f32, u64)> {
        let items = self.model.iter().filter(|(_, item)| item.1 & mask != 0);
        let mut found =
            Vec::from_iter(items.filter_map(|(&key, item)| Some((distance(item.0)?, key))));
        found.sort_by(|a, b| a.partial_cmp(b).unwrap());
        found
    }

    fn search(&self, probe: Figure, mask: u32, (heading, angle): ([f32; 2], f32)) {
        let found = self.agreed(|index| {
            let [touching, centred] = match &probe {
                Figure::Shape(shape) => [index.touching(*shape)?, index.centred_in(*shape)?],
                Figure::Polygon(polygon) => {
                    [index.touching_polygon(polygon)?, index.centred_in_polygon(polygon)?]
                }
            };
            Ok((
                touching.keys(),
                centred.layers(mask).keys(),
                touching.cone(heading, angle).ok().map(|seen| seen.keys()),
            ))
        });
        if let Some((touching, centred, _)) = found.filter(|_| self.is_plain()) {
            let holds =
                |figure: Figure| probe.touches(Figure::Shape(Shape::point(figure.centre())));
            assert_eq!(touching, self.keys_where(|_, figure, _| probe.touches(figure)));
            assert_eq!(
                centred,
                self.keys_where(|_, figure, layers| layers & mask != 0 && holds(figure))
            );
        }
    }

    fn nearest(&self, point: [f32; 2], within: f32, count: usize, mask: u32) {
        let found = self.agreed(|index| Ok(index.nearest(point, within)?.layers(mask).take(count)));
        if let Some(found) = found.filter(|_| self.is_plain()) {
            let expected = self.ranked(mask, |figure| {
                Some(figure.distance_to(point)).filter(|&gap| gap <= within)
            });
            let found = Vec::from_iter(found.iter().map(|near| (near.distance, near.key)));
            assert_eq!(found, expected[..expected.len().min(count)]);
        }
    }

    fn cast(&self, draw: &mut Draw<'_>) {
        let (from, to, mask) = (draw.point(), draw.point(), draw.byte().into());
        let (is_endless, radius, half) = (draw.flag(), draw.number(), draw.point());
        let (kind, angle) = (draw.below(4), draw.number());
        // A batch of fewer would not go in lanes.
        let rays = Vec::from_iter((0..8_u8).map(|nth| {
            let from = [from[0] + f32::from(nth), from[1]];
            let ray = if is_endless { Ray::new(from, to) } else { Ray::between(from, to) };
            [ray, ray, ray.radius(radius), ray.sweep_box(half, angle)][kind]
        }));
        let found = self.agreed(|index| {
            let (mut firsts, mut anys) = ([None; 8], [false; 8]);
            index.casts(&rays).layers(mask).first(&mut firsts)?;
            index.casts(&rays).layers(mask).any(&mut anys)?;
            for ((&ray, first), any) in rays.iter().zip(firsts).zip(anys) {
                assert_eq!(
                    (index.cast(ray)?.layers(mask).first(), any),
                    (first, first.is_some()),
                    "{ray:?} on {index:?}"
                );
            }
            let all = index.cast(rays[0])?.layers(mask).all();
            assert_eq!(all.first(), firsts[0].as_ref());
            Ok((all, firsts))
        });
        if let Some((all, _)) = found.filter(|_| self.is_plain()) {
            let expected = self.ranked(mask, |figure| Some(figure.hit_by(rays[0])?.distance));
            assert_eq!(
                Vec::from_iter(all.iter().map(|hit| (hit.distance, hit.key))),
                expected,
                "{:?}",
                rays[0]
            );
        }
    }

    fn pairs(&self, [first, second]: [u32; 2]) {
        let found = self
            .agreed(|index| Ok((index.pairs().keys(), index.pairs().layers(first, second).keys())));
        let partners = |(&first, &(own, _)): (&u64, &(Figure, u32))| {
            let later = self.keys_where(|key, figure, _| key > first && own.touches(figure));
            later.into_iter().map(move |second| [first, second])
        };
        if let Some((all, _)) = found.filter(|_| self.is_plain()) {
            assert_eq!(all, Vec::from_iter(self.model.iter().flat_map(partners)));
        }
    }

    /// Each item's neighbours must be what a single query from its centre finds.
    fn neighbours(&self, draw: &mut Draw<'_>) {
        let (radius, count, angle) = (draw.number(), draw.below(24).checked_sub(4), draw.number());
        let (rows, seed, has_cones) = (
            self.model.keys().last().map_or(0, |&key| key + 1),
            draw.byte().into(),
            draw.below(3) == 0,
        );
        let masks =
            Vec::from_iter((0..rows).map(|key| 1 + Random::new(seed, 0, key % 3).below(7) as u32));
        let headings =
            Vec::from_iter((0..rows).map(|key| [key % 3, key % 5].map(|part| part as f32 - 1.0)));
        self.agreed(|index| {
            let (mut pass, mut found) = (index.neighbours(radius)?.seeking(&masks)?, Vec::new());
            if has_cones {
                pass = pass.cones(&headings, angle)?;
            }
            let pass = count.map_or(pass, |count| pass.nearest(count));
            pass.map_with_keys(&mut found, |_, near| Vec::from_iter(near.map(Item::key)));
            found.sort_unstable();
            for (key, keys) in &mut found {
                let (row, own) = (*key as usize, index.get(*key).unwrap());
                let sight =
                    index.centred_in(Shape::circle(own.centre(), radius))?.layers(masks[row]);
                let mut expected =
                    if has_cones { sight.cone(headings[row], angle)? } else { sight }.keys();
                expected.retain(|other| other != key);
                match count {
                    Some(_) => expected.sort_by_cached_key(|&key| {
                        own.distance_to(index.get(key).unwrap()).to_bits()
                    }),
                    None => keys.sort_unstable(),
                }
                expected.truncate(count.unwrap_or(usize::MAX));
                assert_eq!(
                    *keys,
                    expected,
                    "{own:?} in {index:?}: {:?}",
                    (index.wrap(), radius, count, has_cones.then_some(angle))
                );
            }
            Ok(found)
        });
    }
}

fn insert(index: &mut Index, key: u64, figure: Figure, layers: u32) -> Result<(), Error> {
    match figure {
        Figure::Shape(shape) => index.insert_in(key, shape, layers),
        Figure::Polygon(polygon) => index.insert_polygon(key, &polygon, layers),
    }
}
