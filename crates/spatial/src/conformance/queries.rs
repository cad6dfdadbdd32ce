//! Checks the queries about one place, and casts.

use super::failure::{Failure, same};
use super::model::{Model, ranked};
use super::scenes::{Scene, plank, within};
use crate::cone::Cone;
use crate::convex::Convex;
use crate::{Index, Ray, RayHit, Shape};
use clawfin_core::Random;

/// How far each round looks, and in which layers.
const ROUNDS: [(f32, Option<u32>); 6] =
    [(0.0, None), (5.0, None), (5.0, Some(2)), (40.0, None), (40.0, Some(4)), (1e15, None)];

pub(super) fn compare(
    index: &Index,
    model: &Model,
    scene: Scene,
    random: &mut Random,
) -> Result<(), Failure> {
    let mut rays = Vec::new();
    for (reach, layers) in ROUNDS {
        let [from, to] = [(); 2].map(|()| scene(random).shape().centre());
        let (direction, sight) =
            (within(random, 1.5).map(f32::round), Shape::circle(from, reach).into());
        let ends = model.wrap.map_or([from, to], |wrap| [wrap.point(from), wrap.point(to)]);
        let line = Shape::segment(ends[0], ends[1]);
        for probe in [sight, line.into(), Shape::from(line.bounds()).into(), plank(from, random)] {
            compare_search(index, model, &probe, layers)?;
        }
        compare_cone(index, model, from, reach, (direction, random.between(0.0, 7.0)))?;
        compare_nearest(index, model, from, layers)?;

        let limit = model.wrap.map_or(f32::INFINITY, |wrap| wrap.period[0].min(100.0));
        let some = [
            Ray::between(from, to).radius(reach.min(7.0)),
            Ray::new([from[0] - 0.5, from[1]], direction),
            Ray::new([to[0] + 9.0, to[1]], within(random, 1.0))
                .sweep_box([3.0, 1.0], reach.min(1.0) * 0.4),
        ];
        for ray in some.map(|ray| ray.max_distance(limit)) {
            compare_cast(index, model, ray, layers)?;
            rays.push(ray);
        }
    }
    [None, Some(2), Some(4)].into_iter().try_for_each(|layers| compare_batch(index, &rays, layers))
}

fn compare_search(
    index: &Index,
    model: &Model,
    probe: &Convex,
    layers: Option<u32>,
) -> Result<(), Failure> {
    let searches = match probe {
        Convex::Shape(shape) => [index.touching(*shape)?, index.centred_in(*shape)?],
        Convex::Polygon(polygon) => {
            [index.touching_polygon(polygon)?, index.centred_in_polygon(polygon)?]
        }
    };
    let inside = model.brought(probe);
    for (search, by_centre) in searches.into_iter().zip([false, true]) {
        let tested = |piece: &Convex| {
            if by_centre { Shape::point(piece.shape().centre()).into() } else { *piece }
        };
        let hits =
            model.in_layers(layers).filter(|(_, piece)| model.touch(&tested(piece), &inside));
        let found = layers.map_or(search, |layers| search.layers(layers)).keys();
        same("a search", &(probe, layers), &found, &Vec::from_iter(hits.map(|(key, _)| key)))?;
    }
    Ok(())
}

fn compare_cone(
    index: &Index,
    model: &Model,
    apex: [f32; 2],
    radius: f32,
    (heading, angle): ([f32; 2], f32),
) -> Result<(), Failure> {
    let (cone, sight) = (Cone::unchecked(heading, angle), Shape::circle(apex, radius));
    let hits = model.in_layers(None).filter(|(_, piece)| {
        model.touch(piece, &model.brought(&sight.into()))
            && cone.holds(model.offset(apex, piece.shape().centre()))
    });
    let found = index.touching(sight)?.cone(heading, angle)?.keys();
    same("a cone", &(sight, heading, angle), &found, &Vec::from_iter(hits.map(|(key, _)| key)))
}

fn compare_nearest(
    index: &Index,
    model: &Model,
    point: [f32; 2],
    layers: Option<u32>,
) -> Result<(), Failure> {
    let expected =
        ranked(model.in_layers(layers).map(|(key, piece)| (model.distance(point, piece), key)));
    let nearest = index.nearest(point, f32::INFINITY)?;
    let found = layers.map_or(nearest, |layers| nearest.layers(layers)).take(7);
    let found = Vec::from_iter(found.iter().map(|near| (near.distance, near.key)));
    same("the nearest", &(point, layers), &found, &expected[..expected.len().min(7)])
}

fn compare_cast(
    index: &Index,
    model: &Model,
    ray: Ray,
    layers: Option<u32>,
) -> Result<(), Failure> {
    let expected = ranked(
        model.in_layers(layers).filter_map(|(key, piece)| Some((model.cast(ray, piece)?, key))),
    );
    let cast = index.cast(ray)?;
    let cast = layers.map_or(cast, |layers| cast.layers(layers));
    let ranks = |hits: Vec<RayHit>| Vec::from_iter(hits.iter().map(|hit| (hit.distance, hit.key)));
    same("the hits", &(ray, layers), &ranks(cast.all()), &expected)?;
    same(
        "the first hit",
        &(ray, layers),
        &ranks(Vec::from_iter(cast.first())),
        &expected[..expected.len().min(1)],
    )?;
    same("whether there is a hit", &(ray, layers), &[cast.any()], &[!expected.is_empty()])
}

/// Single casts have been checked, so they serve as the model.
fn compare_batch(index: &Index, rays: &[Ray], layers: Option<u32>) -> Result<(), Failure> {
    let (mut firsts, mut anys, mut expected) =
        (vec![None; rays.len()], vec![false; rays.len()], Vec::new());
    for (nth, &ray) in rays.iter().enumerate() {
        let cast = index.cast(ray)?;
        let cast = layers.map_or(cast, |layers| cast.layers(layers));
        expected.push(cast.filter(|item| item.key() != nth as u64).first());
    }
    let casts = index.casts(rays);
    let casts = layers.map_or(casts, |layers| casts.layers(layers));
    casts.filter(|nth, item| item.key() != nth as u64).first(&mut firsts)?;
    casts.filter(|nth, item| item.key() != nth as u64).any(&mut anys)?;
    same("the first hits of a batch", &layers, &firsts, &expected)?;
    same(
        "whether a batch has hits",
        &layers,
        &anys,
        &Vec::from_iter(expected.iter().map(Option::is_some)),
    )
}
