//! Keeps a crowd of circles from overlapping, with no velocities and no solver.

use crate::Error;
use crate::slide::Slide;
use clawfin_internal::dispatch;
use clawfin_internal::hash;
use clawfin_internal::lane_sum::{LaneSum, STEP};
use clawfin_internal::parallel::{STREAM_GRAIN, Threads};
use clawfin_internal::random::Dice;
use clawfin_internal::simd::*;
use clawfin_internal::value::{check, check_vector, refuse};
use clawfin_internal::vector::{Vec2, most};
use clawfin_spatial::{Block, Index, Item, MAX_COORDINATE, Near, Rect, Shape};

/// Centres nearer than the root of this are on one spot.
const SAME_SPOT_SQUARED: f32 = 1e-30;
const LIGHTEST: f32 = 1e-9;

/// A pass that pushes overlapping circles apart, for hordes and crowds. Keep one between ticks: it
/// reuses its memory.
///
/// ```
/// use clawfin_physics::PushApart;
/// use clawfin_spatial::{Index, Items};
///
/// let (mut xs, mut ys, radii) = ([0.0, 1.0], [0.0, 0.0], [1.0, 1.0]);
/// let (mut crowd, walls) = (Index::default(), Index::default());
/// crowd.rebuild(Items::circles(&xs, &ys, &radii))?;
///
/// PushApart::default().run(&crowd, &walls, Some(&[f32::INFINITY, 1.0]), &mut xs, &mut ys)?;
/// assert_eq!(xs, [0.0, 2.0]);
/// # Ok::<(), clawfin_physics::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct PushApart {
    /// By slot, and padded: one over each weight.
    mobilities: Vec<f32>,
    /// By block: the x parts, then the y parts. First the pushes, and then the new centres.
    moves: Vec<[[f32; LANES]; 2]>,
    near_wall: Vec<bool>,
}

impl PushApart {
    /// Moves each circle of `crowd` from where that index has it to `xs[key]` and `ys[key]`, plus
    /// the pushes of the circles that it overlaps in the index. It slides along the shapes in `walls`,
    /// and never passes one. Where it ends is written back.
    ///
    /// So build the index, add the game's own motion to `xs` and `ys`, and then call this.
    ///
    /// Things meet if they share a layer. Of two circles, the lighter gives way more. `weights` are
    /// by key, and all 1 if not given. A circle of infinite weight is immovable: this leaves its `xs`
    /// and `ys` alone. Two circles part in one call, and a packed crowd over several.
    pub fn run(
        &mut self,
        crowd: &Index,
        walls: &Index,
        weights: Option<&[f32]>,
        xs: &mut [f32],
        ys: &mut [f32],
    ) -> Result<(), Error> {
        check_columns(crowd, weights, xs, ys)?;
        self.mobilities.clear();
        match weights {
            Some(weights) => crowd.to_slots(weights, &mut self.mobilities)?,
            None => self.mobilities.resize(crowd.keys().len(), 1.0),
        }
        self.mobilities.resize(crowd.block_count() * LANES, 1.0);
        self.mobilities.iter_mut().for_each(|weight| *weight = 1.0 / most(*weight, LIGHTEST));

        self.moves.resize(crowd.block_count(), [[0.0; LANES]; 2]);
        let pusher = Pusher::new(crowd, &self.mobilities);
        crowd.neighbours_touching().map_blocks(&mut self.moves, |block| pusher.pushes(block))?;
        for circle in crowd.iter().filter(|circle| self.mobilities[circle.slot()] > 0.0) {
            let (key, [pushes_x, pushes_y]) =
                (circle.key() as usize, &self.moves[circle.slot() / LANES]);
            xs[key] += pushes_x[circle.slot() % LANES];
            ys[key] += pushes_y[circle.slot() % LANES];
        }
        if !walls.is_empty() {
            self.mark_near_walls(crowd, walls, xs, ys);
            self.keep_inside(crowd, walls, xs, ys);
        }
        Ok(())
    }

    /// Marks at least every circle that could reach a wall.
    fn mark_near_walls(&mut self, crowd: &Index, walls: &Index, xs: &[f32], ys: &[f32]) {
        self.near_wall.clear();
        self.near_wall.resize(crowd.keys().len(), false);
        let mut margin = 0.0;
        for circle in crowd.iter() {
            let ([x, y], key) = (circle.centre(), circle.key() as usize);
            let travel = (xs[key] - x).abs() + (ys[key] - y).abs();
            // One long leap must not widen the search around every wall.
            let leaps = travel > 2.0 * circle.radius();
            self.near_wall[circle.slot()] = leaps;
            margin = most(margin, if leaps { 0.0 } else { travel });
        }
        for wall in walls.iter() {
            if let Ok(near) = crowd.touching(grown(wall.shape(), margin)) {
                near.layers(wall.layers()).for_each(|circle| self.near_wall[circle.slot()] = true);
            }
        }
    }

    fn keep_inside(&mut self, crowd: &Index, walls: &Index, xs: &mut [f32], ys: &mut [f32]) {
        let (near_wall, mobilities) = (&self.near_wall, &self.mobilities);
        let slides =
            |circle: &Item<'_>| near_wall[circle.slot()] && mobilities[circle.slot()] > 0.0;
        let blocks = (0..self.moves.len(), &mut self.moves[..]);
        Threads::for_bodies(crowd.len()).for_each(
            blocks,
            STREAM_GRAIN / LANES,
            |(blocks, ends)| {
                let first = blocks.start * LANES;
                for circle in
                    (first..blocks.end * LANES).filter_map(|slot| crowd.at(slot)).filter(slides)
                {
                    let (key, from) = (circle.key() as usize, Vec2::from(circle.centre()));
                    let meets = |wall: Item<'_>| wall.layers() & circle.layers() != 0;
                    let slide = Slide { walls, meets, radius: circle.radius() };
                    let end = slide.run(from, Vec2::new(xs[key], ys[key]) - from);
                    let [end_xs, end_ys] = &mut ends[(circle.slot() - first) / LANES];
                    [end_xs[circle.slot() % LANES], end_ys[circle.slot() % LANES]] = end.into();
                }
            },
        );
        for circle in crowd.iter().filter(slides) {
            let ends = &self.moves[circle.slot() / LANES];
            let key = circle.key() as usize;
            [xs[key], ys[key]] = [0, 1].map(|axis| ends[axis][circle.slot() % LANES]);
        }
    }
}

fn check_columns(
    crowd: &Index,
    weights: Option<&[f32]>,
    xs: &[f32],
    ys: &[f32],
) -> Result<(), Error> {
    if !crowd.has_only_circles() {
        return Err(refuse("crowd", crowd, "an index of circles alone").into());
    }
    let rows = crowd.iter().map(|circle| circle.key().saturating_add(1)).max().unwrap_or(0);
    for (name, column) in [("xs", Some(xs)), ("ys", Some(ys)), ("weights", weights)] {
        if let Some(column) = column.filter(|column| (column.len() as u64) < rows) {
            let expected = format!("at least {rows} long, as it is indexed by key");
            return Err(refuse(name, format_args!("{} long", column.len()), expected).into());
        }
    }
    for (&x, &y) in xs.iter().zip(ys) {
        check_vector("xs and ys", [x, y], MAX_COORDINATE)?;
    }
    for &weight in weights.unwrap_or_default() {
        check("weights", weight, LIGHTEST..=f32::INFINITY)?;
    }
    Ok(())
}

/// At least every point within `margin` of `shape`, with room for rounding.
fn grown(shape: Shape, margin: f32) -> Shape {
    let Rect { min, max } = shape.bounds();
    let extent = [min, max].as_flattened().iter().fold(0.0, |far, at| most(far, at.abs()));
    let margin = margin * 1.01 + extent * 1e-6;
    match shape {
        Shape::Segment(from, to) => Shape::capsule(from, to, margin.min(MAX_COORDINATE)),
        _ => Shape::rect(min.map(|at| at - margin), max.map(|at| at + margin)),
    }
}

/// The kernel.
struct Pusher<'a> {
    crowd: &'a Index,
    mobilities: &'a [f32],
    /// The largest radius. No depth is above twice that, which is what a [`LaneSum`] can add.
    unit: f32,
    /// Whether some circles share no layer.
    layered: bool,
}

impl<'a> Pusher<'a> {
    fn new(crowd: &'a Index, mobilities: &'a [f32]) -> Self {
        let (largest, shared) = crowd.iter().fold((1e-9, u32::MAX), |(largest, shared), circle| {
            (most(largest, circle.radius()), shared & circle.layers())
        });
        Self { crowd, mobilities, unit: largest * 1.01, layered: shared == 0 }
    }

    fn pushes(&self, block: &mut Block<'_>) -> [[f32; LANES]; 2] {
        let (circles, first) = ([block.xs(), block.ys(), block.radii()], block.slots().start);
        let mut sums = [LaneSum::default(); 3];
        block
            .scan(|near| dispatch!(simd => self.add_pushes(simd, circles, first, near, &mut sums)));
        // Pushes from several sides would overshoot if each were taken in full.
        let [xs, ys, shares] = sums.map(|sum| sum.values());
        [xs, ys].map(|sums| {
            std::array::from_fn(|lane| sums[lane] * self.unit / most(shares[lane], 1.0))
        })
    }

    #[inline(always)]
    fn add_pushes<S: Simd>(
        &self,
        simd: S,
        [xs, ys, radii]: [&[f32; LANES]; 3],
        first: usize,
        near: Near<'_>,
        sums: &mut [LaneSum; 3],
    ) {
        let (x, y, radius) = (load(simd, xs, 0), load(simd, ys, 0), load(simd, radii, 0));
        let (mobility, slots) = (load(simd, self.mobilities, first), counting_from(simd, first));
        let layers = u32x8::from_fn(simd, |lane| match self.layered {
            true => self.crowd.at(first + lane).map_or(0, Item::layers),
            false => 0,
        });
        let (zero, per_unit) = (splat(simd, 0.0), 1.0 / self.unit);
        let mut batches = [sums[0].begin(simd), sums[1].begin(simd), sums[2].begin(simd)];
        let others = near.xs().iter().zip(near.ys()).zip(near.radii()).zip(near.slots());
        for (((&other_x, &other_y), &other_radius), &slot) in others {
            let (mut dx, mut dy, reach) = (x - other_x, y - other_y, radius + other_radius);
            let squared = dx * dx + dy * dy;
            let mut pushed = squared.simd_lt(reach * reach)
                & mobility.simd_gt(zero)
                & !slots.simd_eq(i32x8::splat(simd, slot as i32));
            if self.layered {
                let other_layers = self.crowd.at(slot as usize).map_or(0, Item::layers);
                pushed &= !(layers & other_layers).simd_eq(u32x8::splat(simd, 0));
            }
            let distance = squared.sqrt();
            let mut length = distance;
            let stacked = pushed & squared.simd_le(splat(simd, SAME_SPOT_SQUARED));
            if stacked.any_true() {
                let [ways_x, ways_y] = self.ways_out(first, slot, stacked.to_bitmask());
                dx = stacked.select(load(simd, &ways_x, 0), dx);
                dy = stacked.select(load(simd, &ways_y, 0), dy);
                length = stacked.select(splat(simd, 1.0), length);
            }
            let share = mobility / (mobility + self.mobilities[slot as usize]) * (1.0 / STEP);
            let depth = (reach - distance) * per_unit * share;
            batches[0].add(pushed.select(dx / length * depth, zero));
            batches[1].add(pushed.select(dy / length * depth, zero));
            batches[2].add(pushed.select(share, zero));
        }
        sums.iter_mut().zip(batches).for_each(|(sum, batch)| sum.end(simd, batch));
    }

    /// For lanes on the very spot of another circle, a direction that is the opposite of its own.
    #[cold]
    fn ways_out(&self, first: usize, other: u32, lanes: u64) -> [[f32; LANES]; 2] {
        let (keys, mut ways) = (self.crowd.keys(), [[0.0; LANES]; 2]);
        for lane in set_bits(lanes) {
            let (own, other) = (keys[first + lane], keys[other as usize]);
            let way = Dice::new(0, 0).direction(hash::of_words([own.min(other), own.max(other)]));
            [ways[0][lane], ways[1][lane]] = way.map(|part| if own < other { part } else { -part });
        }
        ways
    }
}
