//! Takes an index through each scene, and each way to change it.

use super::failure::Failure;
use super::model::Model;
use super::scenes::{SCENES, Scene, layers};
use super::{passes, queries};
use crate::convex::Convex;
use crate::{Index, Items, Rect, Shape, Wrap};
use clawfin_core::Random;

type Stage = fn(&mut Trial, usize) -> Result<(), Failure>;

/// Checks the indexes that `new_index` makes, such as `|| Index::with_broadphase(Mine::new())`.
pub fn check(new_index: impl Fn() -> Index) -> Result<(), Failure> {
    // One index serves every scene, to show that a build forgets the last.
    let mut trial = Trial {
        index: new_index(),
        model: Model::default(),
        random: Random::seeded(1),
        scene: SCENES[0].1,
    };
    trial.index.clear_wrap();
    trial.compare().map_err(|Failure(what)| Failure(format!("in a new index, {what}")))?;
    let worlds: [(_, &[usize]); _] = [
        (None, &[1, 9, 400]),
        (Some(Wrap::new(Rect::new([-100.0, -60.0], [150.3, 90.0]))?), &[150]),
        // This one is narrower than many searches.
        (Some(Wrap::x(0.0, 16.0)?), &[70]),
    ];
    let stages: [(&str, Stage); _] = [
        ("a build", Trial::build),
        ("a nudge", Trial::nudge),
        ("edits", Trial::edit),
        ("edits far away", Trial::add_far_away),
        ("removals", Trial::empty),
    ];
    for (wrap, counts) in worlds {
        wrap.map_or(Ok(()), |wrap| trial.index.set_wrap(wrap))?;
        trial.model.wrap = wrap;
        let world = wrap
            .map_or(String::new(), |wrap| format!(" in a world that wraps at {:?}", wrap.bounds()));
        for ((name, scene), &count) in
            SCENES.into_iter().flat_map(|scene| counts.iter().map(move |count| (scene, count)))
        {
            trial.scene = scene;
            for (stage, change) in stages {
                let place = |Failure(what)| {
                    Failure(format!("with {count} items {name}{world}, after {stage}, {what}"))
                };
                change(&mut trial, count).and_then(|()| trial.compare()).map_err(place)?;
            }
        }
    }
    Ok(())
}

struct Trial {
    index: Index,
    model: Model,
    random: Random,
    scene: Scene,
}

impl Trial {
    fn build(&mut self, count: usize) -> Result<(), Failure> {
        let (mut pieces, is_parted) = (
            Vec::from_iter((0..count).map(|_| (self.scene)(&mut self.random))),
            self.random.below(2) == 0,
        );
        pieces.sort_by_key(|piece| piece.polygon().is_some());
        let layers =
            Vec::from_iter(pieces.iter().map(|piece| layers(piece, is_parted, &mut self.random)));
        let polygons = Vec::from_iter(pieces.iter().filter_map(Convex::polygon).copied());
        let shapes = Vec::from_iter(pieces[..count - polygons.len()].iter().map(Convex::shape));
        self.index.rebuild(Items::shapes(&shapes).and_polygons(&polygons).layers(&layers))?;
        self.model.items =
            (0..).zip(pieces.iter().map(|piece| self.model.brought(piece)).zip(layers)).collect();
        if self.index.known < count {
            return Err(Failure("`order` was not left as a permutation".to_owned()));
        }
        Ok(())
    }

    fn nudge(&mut self, _: usize) -> Result<(), Failure> {
        if self.index.has_only_circles() {
            let mut shifted = |column: &[f32]| {
                Vec::from_iter(column.iter().map(|at| at + self.random.below(3) as f32))
            };
            let (xs, ys) = (shifted(self.index.xs()), shifted(self.index.ys()));
            self.index.nudge_slots(&xs, &ys)?;
            for (item, (x, y)) in self.index.iter().zip(xs.into_iter().zip(ys)) {
                let piece = self.model.brought(&Shape::circle([x, y], item.radius()).into());
                self.model.items.insert(item.key(), (piece, item.layers()));
            }
        }
        Ok(())
    }

    fn edit(&mut self, count: usize) -> Result<(), Failure> {
        for _ in 0..count / 3 + 2 {
            let (key, piece) =
                (self.random.below(count * 3 / 2 + 1) as u64, (self.scene)(&mut self.random));
            if key % 3 == 0 && self.model.items.remove(&key).is_some() {
                self.index.remove(key)?;
            } else {
                self.put(key, &piece)?;
            }
        }
        Ok(())
    }

    /// A grid has no cells for these, and neither has a backend that takes no inserts.
    fn add_far_away(&mut self, count: usize) -> Result<(), Failure> {
        for _ in 0..count / 3 {
            let (key, piece) =
                (2 * count + self.random.below(count / 4), (self.scene)(&mut self.random));
            self.put(key as u64, &piece.shifted([0.0, 1000.0]))?;
        }
        self.compare_clone()
    }

    /// Inserts an item, or else moves it and changes its layers.
    fn put(&mut self, key: u64, piece: &Convex) -> Result<(), Failure> {
        let layers = layers(piece, false, &mut self.random);
        let is_new = self.model.items.insert(key, (self.model.brought(piece), layers)).is_none();
        match (piece, is_new) {
            (Convex::Shape(shape), true) => self.index.insert_in(key, *shape, layers)?,
            (Convex::Polygon(polygon), true) => self.index.insert_polygon(key, polygon, layers)?,
            (Convex::Shape(shape), false) => self.index.update(key, *shape)?,
            (Convex::Polygon(polygon), false) => self.index.update_polygon(key, polygon)?,
        }
        Ok(if is_new { Ok(()) } else { self.index.set_layers(key, layers) }?)
    }

    fn empty(&mut self, _: usize) -> Result<(), Failure> {
        Ok(std::mem::take(&mut self.model.items)
            .into_keys()
            .try_for_each(|key| self.index.remove(key).map(drop))?)
    }

    fn compare(&mut self) -> Result<(), Failure> {
        passes::compare(&self.index, &self.model, &mut self.random)?;
        queries::compare(&self.index, &self.model, self.scene, &mut self.random)
    }

    fn compare_clone(&mut self) -> Result<(), Failure> {
        let compared =
            queries::compare(&self.index.clone(), &self.model, self.scene, &mut self.random);
        compared.map_err(|Failure(what)| Failure(format!("in a clone, {what}")))
    }
}
