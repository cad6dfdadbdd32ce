//! What every unit of a strategy game asks on each tick. Every job builds its index from the unsorted scene.

use crate::{Runner, Tally};
use clawfin::lanes::kernel;
use clawfin::spatial::{Index, Item, Items, Neighbourhood, Ray, Rect, Selection, Shape, Wrap};
use clawfin::{Dice, Random};
use clawfin_tests::scenes::Scene;
use std::ops::Add;

pub(crate) const VALID: &str = "the workload is valid";

/// The box around the centres of `scene`.
pub fn bounds(scene: &Scene) -> Rect {
    scene.circles().fold(Rect::EMPTY, |bounds, (at, _)| bounds.union(&Rect::new(at, at)))
}

/// An empty index, on a torus that just holds `scene` if it `wraps`.
pub fn index_for(scene: &Scene, wraps: bool) -> Index {
    let (mut index, Rect { min, max }) = (Index::default(), bounds(scene));
    if wraps {
        index
            .set_wrap(Wrap::new(Rect::new(min, max.map(|edge| edge + 1.0))).expect(VALID))
            .expect(VALID);
    }
    index
}

#[inline(always)]
fn note_keys(tally: &mut Tally, _: Item<'_>, near: Neighbourhood<'_>) {
    *tally = *tally + near.map(|other| Tally { hits: 1, checksum: other.key() as u32 }).sum();
}

fn tally(pass: Selection<'_>) -> Tally {
    pass.fold(Tally::default, note_keys, Add::add)
}

/// Each body's nearest `count`, at any range.
pub fn nearest(scene: &Scene, count: usize, wraps: bool) -> Runner<'_> {
    let mut index = index_for(scene, wraps);
    Box::new(move || {
        index.rebuild(scene.items()).expect(VALID);
        tally(index.neighbours(f32::INFINITY).expect(VALID).nearest(count))
    })
}

/// Each body's nearest enemy, at any range. `place` gives a body's team, and where that moves it to.
pub fn enemies(scene: &Scene, place: impl Fn(usize, [f32; 2]) -> (bool, [f32; 2])) -> Runner<'_> {
    let placed = || scene.circles().enumerate().map(|(row, (at, _))| place(row, at));
    let (xs, ys): (Vec<f32>, Vec<f32>) = placed().map(|(_, [x, y])| (x, y)).unzip();
    let (layers, masks): (Vec<u32>, Vec<u32>) =
        placed().map(|(team, _)| if team { (1, 2) } else { (2, 1) }).unzip();
    let mut index = Index::default();
    Box::new(move || {
        index.rebuild(Items::circles(&xs, &ys, &scene.radii).layers(&layers)).expect(VALID);
        tally(
            index
                .neighbours(f32::INFINITY)
                .and_then(|all| all.seeking(&masks))
                .expect(VALID)
                .nearest(1),
        )
    })
}

/// A query that one body makes about a rare layer.
#[derive(Clone, Copy, Debug)]
pub enum Rare {
    /// The nearest item.
    Nearest,
    /// The items within a tenth of the scene's width.
    Radius,
    /// The first that an endless ray meets.
    Ray,
}

/// That query from every body, for 12 items. They are on a layer of the whole scene's index, or else `alone` in one.
/// The first rebuilds no index, but pays for finding its layer again.
pub fn rare(scene: &Scene, query: Rare, alone: bool) -> Runner<'_> {
    const FEW: usize = 12;
    let layers = Vec::from_iter((0..scene.xs.len()).map(|row| if row < FEW { 2 } else { 1 }));
    let few = Items::circles(&scene.xs[..FEW], &scene.ys[..FEW], &scene.radii[..FEW]);
    let (mut built, reach) = (Index::default(), bounds(scene).size()[0] / 10.0);
    built.rebuild(if alone { few } else { scene.items().layers(&layers) }).expect(VALID);
    Box::new(move || {
        // A clone knows nothing of the layers that were asked for.
        let (index, mut tally) = (built.clone(), Tally::default());
        for (row, (at, _)) in scene.circles().enumerate() {
            let key = match query {
                Rare::Nearest => {
                    let all = index.nearest(at, f32::INFINITY).expect(VALID);
                    if alone { all } else { all.layers(2) }.first().map(|near| near.key)
                }
                Rare::Radius => {
                    let all = index.centred_in(Shape::circle(at, reach)).expect(VALID);
                    if alone { all } else { all.layers(2) }
                        .for_each(|item| tally.note(item.key() as u32));
                    None
                }
                Rare::Ray => {
                    let all = index.cast(Ray::new(at, [row as f32 % 7.0 - 3.0, 1.0])).expect(VALID);
                    if alone { all } else { all.layers(2) }.first().map(|hit| hit.key)
                }
            };
            key.inspect(|&key| tally.note(key as u32));
        }
        tally
    })
}

/// A way to find what each body sees.
#[derive(Clone, Copy, Debug)]
pub enum Sight {
    /// A single query from each.
    Queries,
    /// A pass with a closure.
    Closure,
    /// A pass with a kernel, which sums a push from each neighbour.
    Kernel,
}

/// What each body sees in a cone of this angle about a random heading, or else all round.
pub fn sight(scene: &Scene, form: Sight, angle: Option<f32>, wraps: bool) -> Runner<'_> {
    let headings =
        Vec::from_iter((0..scene.xs.len()).map(|row| Dice::new(4, 0).direction(row as u64)));
    let (mut index, mut pushes) = (index_for(scene, wraps), vec![[0.0; 2]; headings.len()]);
    Box::new(move || {
        index.rebuild(scene.items()).expect(VALID);
        let (pass, mut found) = (index.neighbours(scene.sight).expect(VALID), Tally::default());
        match (form, angle) {
            (Sight::Queries, _) => {
                for ((at, _), &heading) in scene.circles().zip(&headings) {
                    let all = index.centred_in(Shape::circle(at, scene.sight));
                    let seen = angle.map_or(all.clone(), |angle| all?.cone(heading, angle));
                    seen.expect(VALID).for_each(|item| found.note(item.key() as u32));
                }
            }
            (Sight::Closure, None) => found = pass.fold(Tally::default, note_keys, Add::add),
            (Sight::Closure, Some(angle)) => {
                found = tally(pass.cones(&headings, angle).expect(VALID))
            }
            (Sight::Kernel, _) => {
                let push = kernel!(|me| {
                    let (heading, mut sum) = (me.each(|row| headings[row]), me.sum());
                    macro_rules! add {
                        ($near:expr) => {
                            for other in $near {
                                sum.add(other.mask(), other.offset() / (other.distance() + 1.0));
                            }
                        };
                    }
                    match angle {
                        Some(angle) => add!(me.neighbours().in_cone(heading, angle)),
                        None => add!(me.neighbours()),
                    }
                    sum.value() + heading
                });
                pass.map_lanes(&mut pushes, push).expect(VALID);
            }
        }
        found
    })
}

/// A frame in which few things move: 2,000 moves and 500 replacements, and 10,000 searches about those. They happen in
/// a copy of the scene that is `away` times its width to one side. A run is a rebuild and [`FRAMES`] frames.
pub fn frames(scene: &Scene, away: f32) -> Runner<'_> {
    const MOVERS: usize = 10_000;
    let (mut index, shift) = (Index::default(), away * bounds(scene).size()[0]);
    Box::new(move || {
        let (mut random, mut tally) = (Random::seeded(5), Tally::default());
        let mut somewhere = || {
            let row = random.below(scene.xs.len());
            [scene.xs[row] + shift, scene.ys[row]]
        };
        index.rebuild(scene.items()).expect(VALID);
        let mut movers = (0..MOVERS as u64).cycle();
        for _ in 0..FRAMES {
            for (nth, key) in (&mut movers).take(2_500).enumerate() {
                let shape = Shape::circle(somewhere(), 5.0);
                let edited = if nth < 2_000 {
                    index.update(key, shape)
                } else {
                    index.remove(key).and_then(|_| index.insert(key, shape))
                };
                edited.expect(VALID);
            }
            for _ in 0..MOVERS {
                let near = index.touching(Shape::circle(somewhere(), scene.sight)).expect(VALID);
                near.for_each(|item| tally.note(item.key() as u32));
            }
        }
        tally
    })
}

/// The frames in one run of [`frames`].
pub const FRAMES: u32 = 40;
