//! Checks the passes over all items.

use super::failure::{Failure, same};
use super::model::{Model, ranked};
use super::scenes::within;
use crate::cone::Cone;
use crate::distance::length;
use crate::{Index, Item, Selection};
use clawfin_core::Random;

/// What one pass asks for.
#[derive(Clone, Copy, Debug)]
struct Pass {
    radius: f32,
    layers: Option<u32>,
    nearest: Option<usize>,
    /// Whether each item seeks the common layer that it is not in.
    seeks_enemies: bool,
    cone: Option<f32>,
}

const PLAIN: Pass =
    Pass { radius: 10.0, layers: None, nearest: None, seeks_enemies: false, cone: None };
const ENDLESS: Pass = Pass { radius: f32::INFINITY, ..PLAIN };
const PASSES: [Pass; 8] = [
    PLAIN,
    Pass { radius: 30.0, layers: Some(4), ..PLAIN },
    Pass { radius: 20.0, seeks_enemies: true, cone: Some(2.0), ..PLAIN },
    Pass { nearest: Some(1), ..ENDLESS },
    Pass { nearest: Some(5), radius: 15.0, ..PLAIN },
    Pass { nearest: Some(1), seeks_enemies: true, ..ENDLESS },
    Pass { nearest: Some(3), layers: Some(4), ..ENDLESS },
    Pass { nearest: Some(2), cone: Some(1.0), ..ENDLESS },
];

pub(super) fn compare(index: &Index, model: &Model, random: &mut Random) -> Result<(), Failure> {
    compare_pairs(index, model)?;
    let rows = model.items.keys().last().map_or(0, |&key| key as usize + 1);
    let headings: Vec<_> = (0..rows).map(|_| within(random, 1.5).map(f32::round)).collect();
    let enemies = |key| model.items.get(&key).map_or(0, |&(_, layers)| !layers & 3);
    let masks: Vec<u32> = (0..rows as u64).map(enemies).collect();
    // A sample of the items keeps the model's side of this linear.
    let sampled = 1 + model.items.len() / 40;
    for pass in PASSES {
        let mut found = vec![Vec::new(); rows];
        pass.on(index, &masks, &headings)?
            .map(&mut found, |_, near| near.map(Item::key).collect())?;
        for &key in model.items.keys().skip(random.below(sampled)).step_by(sampled) {
            let row = key as usize;
            if pass.nearest.is_none() {
                found[row].sort_unstable();
            }
            let expected = pass.expected(model, key, masks[row], headings[row]);
            same("the neighbours", &(key, pass), &found[row], &expected)?;
        }
    }
    Ok(())
}

fn compare_pairs(index: &Index, model: &Model) -> Result<(), Failure> {
    let mut all = Vec::new();
    for (&a, (piece, _)) in &model.items {
        let later = model.items.range(a + 1..).filter(|(_, (other, _))| model.touch(piece, other));
        all.extend(later.map(|(&b, _)| [a, b]));
    }
    same("the pairs", &format_args!("the whole index"), &index.pairs().keys(), &all)?;
    for [first, second] in [[3, 4], [1, 2]] {
        let fits =
            |&[a, b]: &[u64; 2]| model.items[&a].1 & first != 0 && model.items[&b].1 & second != 0;
        let mut expected = Vec::from_iter(
            all.iter().filter_map(|&[a, b]| [[a, b], [b, a]].into_iter().find(fits)),
        );
        expected.sort_unstable();
        same(
            "the pairs of layers",
            &[first, second],
            &index.pairs().layers(first, second).keys(),
            &expected,
        )?;
    }
    Ok(())
}

impl Pass {
    fn on<'a>(
        self,
        index: &'a Index,
        masks: &'a [u32],
        headings: &'a [[f32; 2]],
    ) -> Result<Selection<'a>, Failure> {
        let all = index.neighbours(self.radius)?;
        let mut pass = self.layers.map_or(all, |layers| all.layers(layers)).all();
        if self.seeks_enemies {
            pass = pass.seeking(masks)?;
        }
        if let Some(angle) = self.cone {
            pass = pass.cones(headings, angle)?;
        }
        Ok(self.nearest.map_or(pass, |count| pass.nearest(count)))
    }

    fn expected(self, model: &Model, own: u64, mask: u32, heading: [f32; 2]) -> Vec<u64> {
        let (centre, cone) = (
            model.items[&own].0.shape().centre(),
            self.cone.map(|angle| Cone::unchecked(heading, angle)),
        );
        let near = model.in_layers(self.layers).filter_map(|(key, piece)| {
            let [dx, dy] = model.offset(centre, piece.shape().centre());
            let is_neighbour = key != own
                && dx * dx + dy * dy <= self.radius * self.radius
                && (!self.seeks_enemies || model.items[&key].1 & mask != 0)
                && cone.is_none_or(|cone| cone.holds([dx, dy]));
            is_neighbour.then(|| (if self.nearest.is_some() { length([dx, dy]) } else { 0.0 }, key))
        });
        ranked(near)
            .into_iter()
            .take(self.nearest.unwrap_or(usize::MAX))
            .map(|(_, key)| key)
            .collect()
    }
}
