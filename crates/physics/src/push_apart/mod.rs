//! Keeps a crowd of circles from overlapping, with no velocities and no solver.

mod kernel;

use crate::Error;
use crate::slide::Slide;
use clawfin_internal::dispatch;
use clawfin_internal::parallel::{STREAM_GRAIN, Threads, gather};
use clawfin_internal::value::{all, check, check_vector, refuse};
use clawfin_internal::vector::{Vec2, least, most};
use clawfin_spatial::{Index, Item, MAX_COORDINATE};
use kernel::{Circle, Pusher, RADIUS, SHARD, SHARE, Sum};
use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

/// Finite weights count as this at most, and must be at least one over it.
const HEAVIEST: f32 = 1e9;
const LIGHTEST: f32 = 1.0 / HEAVIEST;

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
    /// By slot. A vacant one has the row 0, and is immovable.
    rows: Vec<u32>,
    weights: Vec<f32>,
    circles: Vec<Circle>,
    /// Zero between calls.
    sums: Vec<Mutex<[Sum; SHARD]>>,
    /// By slot: the x and y to add.
    pushes: Vec<[f32; 2]>,
    /// The slots of the circles that could reach a wall, and where each ends.
    sliders: Vec<(u32, Vec2)>,
}

impl PushApart {
    /// What a weight may be.
    pub const WEIGHTS: RangeInclusive<f32> = LIGHTEST..=f32::INFINITY;

    /// Moves each circle of `crowd` from where that index has it to `xs[key]` and `ys[key]`, plus
    /// the pushes of the circles that it overlaps in the index. It slides along the shapes in `walls`,
    /// and never passes one. Where it ends is written back.
    ///
    /// So build the index, add the game's own motion to `xs` and `ys`, and then call this.
    ///
    /// Things meet if they share a layer. Of two circles, the lighter gives way more. `weights` are
    /// by key, and all 1 if not given. A circle of infinite weight is immovable: this leaves its `xs`
    /// and `ys` alone. Two circles part in one call, and a packed crowd over several. No call
    /// pushes a circle by more than its diameter.
    pub fn run(
        &mut self,
        crowd: &Index,
        walls: &Index,
        weights: Option<&[f32]>,
        xs: &mut [f32],
        ys: &mut [f32],
    ) -> Result<(), Error> {
        self.load(crowd, weights, xs, ys)?;
        self.sums.resize_with(self.rows.len().div_ceil(SHARD), || Mutex::new([[0; 4]; SHARD]));
        Pusher { crowd, circles: &self.circles, sums: &self.sums }.run();
        self.take_sums();
        let [travel_x, travel_y] = self.add_pushes(crowd, xs, ys);
        if !walls.is_empty() {
            self.find_sliders(crowd, walls, [xs, ys], travel_x + travel_y);
            self.slide(crowd, walls, xs, ys);
        }
        Ok(())
    }

    /// Checks the caller's columns, and puts the weights in the order of the slots.
    fn load(
        &mut self,
        crowd: &Index,
        weights: Option<&[f32]>,
        xs: &[f32],
        ys: &[f32],
    ) -> Result<(), Error> {
        if !crowd.has_only_circles() {
            return Err(refuse("crowd", crowd, "an index of circles alone").into());
        }
        let row =
            |(&key, x): (&u64, &f32)| if x.is_nan() { 0 } else { key.min(u32::MAX.into()) as u32 };
        self.rows.clear();
        let highest = dispatch!(_ => {
            self.rows.extend(crowd.keys().iter().zip(crowd.xs()).map(row));
            self.rows.iter().copied().max().filter(|_| !crowd.is_empty())
        });
        for (name, column) in [("xs", Some(xs)), ("ys", Some(ys)), ("weights", weights)] {
            if let Some((column, key)) =
                column.zip(highest).filter(|&(column, key)| column.len() <= key as usize)
            {
                let expected = format!("longer than {key}, as it is indexed by key");
                return Err(refuse(name, format_args!("{} long", column.len()), expected).into());
            }
        }
        let is_place = |value: f32| value.abs() <= MAX_COORDINATE;
        if !dispatch!(_ => all(xs, is_place) & all(ys, is_place) & all(weights.unwrap_or_default(), |weight| weight >= LIGHTEST))
        {
            xs.iter().zip(ys).try_for_each(|(&x, &y)| {
                check_vector("xs and ys", [x, y], MAX_COORDINATE).map(drop)
            })?;
            weights
                .into_iter()
                .flatten()
                .try_for_each(|&weight| check("weights", weight, Self::WEIGHTS).map(drop))?;
        }

        self.weights.resize(self.rows.len(), 1.0);
        match weights.filter(|_| !crowd.is_empty()) {
            Some(weights) => gather(&mut self.weights, weights, &self.rows),
            None => self.weights.fill(1.0),
        }
        self.circles.resize(self.rows.len(), [0.0; 4]);
        let slots = (0..self.rows.len(), (&mut self.circles[..], &self.weights[..]));
        Threads::for_bodies(crowd.len()).for_each(slots, STREAM_GRAIN, |(slots, (circles, weights))| {
            let [xs, ys, radii] = [crowd.xs(), crowd.ys(), crowd.radii()].map(|column| &column[slots.clone()]);
            let places = xs.iter().zip(ys).zip(radii);
            dispatch!(_ => for ((circle, &weight), ((&x, &y), &radius)) in circles.iter_mut().zip(weights).zip(places) {
                let is_fixed = x.is_nan() | (weight == f32::INFINITY);
                *circle = [x, y, radius, if is_fixed { 0.0 } else { 1.0 / least(weight, HEAVIEST) }];
            });
        });
        Ok(())
    }

    /// Turns the sums into pushes, and clears them. An immovable circle's push is NaN.
    fn take_sums(&mut self) {
        let sums = &self.sums;
        self.pushes.resize(self.rows.len(), [0.0; 2]);
        let slots = (0..self.rows.len(), (&mut self.pushes[..], &self.circles[..]));
        Threads::for_bodies(self.rows.len()).for_each(
            slots,
            SHARD,
            |(slots, (pushes, circles))| {
                let shards = pushes
                    .chunks_mut(SHARD)
                    .zip(circles.chunks(SHARD))
                    .zip(&sums[slots.start / SHARD..]);
                for ((pushes, circles), sums) in shards {
                    let mut sums = sums.lock().unwrap_or_else(PoisonError::into_inner);
                    for ((push, &[.., radius, mobility]), sum) in
                        pushes.iter_mut().zip(circles).zip(sums.iter_mut())
                    {
                        let [x, y, shares, _] = std::mem::take(sum).map(|part| part as f32);
                        // Pushes from several sides would overshoot if each were taken in full.
                        let scale = radius * (SHARE / RADIUS) / most(shares, SHARE);
                        *push = if mobility > 0.0 { [x * scale, y * scale] } else { [f32::NAN; 2] };
                    }
                }
            },
        );
    }

    /// Returns the longest move along each axis, from the index to the caller's columns.
    fn add_pushes(&self, crowd: &Index, xs: &mut [f32], ys: &mut [f32]) -> [f32; 2] {
        let along = |axis: usize, column: &mut [f32], starts: &[f32]| {
            let (slots, mut longest) = (self.rows.iter().zip(&self.pushes).zip(starts), 0);
            for ((&row, push), start) in slots.filter(|((_, push), _)| !push[axis].is_nan()) {
                let end = &mut column[row as usize];
                *end += push[axis];
                // The bits of a length are in its order, and compare faster.
                longest = (*end - start).abs().to_bits().max(longest);
            }
            f32::from_bits(longest)
        };
        Threads::for_bodies(crowd.len())
            .join(|| along(0, xs, crowd.xs()), || along(1, ys, crowd.ys()))
            .into()
    }

    /// Lists at least every circle that could reach a wall. None moves farther than `longest`.
    fn find_sliders(&mut self, crowd: &Index, walls: &Index, [xs, ys]: [&[f32]; 2], longest: f32) {
        self.sliders.clear();
        let mut note = |circle: Item<'_>| {
            if self.circles[circle.slot()][3] > 0.0 {
                self.sliders.push((circle.slot() as u32, Vec2::ZERO));
            }
        };
        // One long leap must not widen the search around every wall.
        let widest =
            |(radius, x): (&f32, &f32)| if x.is_nan() { 0 } else { radius.abs().to_bits() };
        let usual = 4.0
            * f32::from_bits(
                dispatch!(_ => crowd.radii().iter().zip(crowd.xs()).map(widest).fold(0, u32::max)),
            );
        if longest > usual {
            let leaps = |circle: &Item<'_>| {
                let ([x, y], key) = (circle.centre(), circle.key() as usize);
                (xs[key] - x).abs() + (ys[key] - y).abs() > usual
            };
            crowd.iter().filter(leaps).for_each(&mut note);
        }
        for wall in walls.iter() {
            if let Ok(near) = crowd.touching(wall.shape().widened(least(longest, usual))) {
                near.layers(wall.layers()).for_each(&mut note);
            }
        }
        self.sliders.sort_unstable_by_key(|&(slot, _)| slot);
        self.sliders.dedup_by_key(|&mut (slot, _)| slot);
    }

    fn slide(&mut self, crowd: &Index, walls: &Index, xs: &mut [f32], ys: &mut [f32]) {
        const GRAIN: usize = 64;
        // A slide costs about as much as pushing this many circles.
        let threads = Threads::for_bodies(self.sliders.len() * 16);
        threads.for_each(&mut self.sliders[..], GRAIN, |sliders| {
            for (circle, end) in
                sliders.iter_mut().filter_map(|(slot, end)| Some((crowd.at(*slot as usize)?, end)))
            {
                let (key, from) = (circle.key() as usize, Vec2::from(circle.centre()));
                let meets = |wall: Item<'_>| wall.layers() & circle.layers() != 0;
                *end = Slide { walls, meets, radius: circle.radius() }
                    .run(from, Vec2::new(xs[key], ys[key]) - from);
            }
        });
        for &(slot, end) in &self.sliders {
            let key = self.rows[slot as usize] as usize;
            [xs[key], ys[key]] = end.into();
        }
    }
}
