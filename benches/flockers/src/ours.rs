//! The model on Clawfin's public API.

use crate::model::*;
use clawfin::lanes::{Ints, Vectors, kernel};
use clawfin::spatial::{Error, Index, Items, Rect, Wrap};
use clawfin::{Dice, Table, columns};

/// Terms are added as whole numbers, with so many to 1. Like a `LaneSum` that has no order, and it is faster, as the
/// terms are known to be small.
const UNIT: f32 = (1 << 21) as f32;

columns! {
    #[derive(Clone, Copy, Default)]
    struct Bird { x: f32, y: f32, stride: [f32; 2], #[column(transient)] next_stride: [f32; 2] }
}

pub struct Flock {
    birds: Table<Bird>,
    /// By row, in whole units.
    strides: Vec<[i32; 2]>,
    index: Index,
    torus: Wrap,
    wander: f32,
    tick: u64,
}

impl Flock {
    pub fn new(wander: f32) -> Result<Self, Error> {
        let (mut index, torus) = (Index::default(), Wrap::new(Rect::new([0.0; 2], [SIDE; 2]))?);
        index.set_wrap(torus)?;
        let birds = places().map(|[x, y]| Bird { x, y, ..Bird::default() }).collect();
        Ok(Self { birds, strides: Vec::new(), index, torus, wander, tick: 0 })
    }

    pub fn step(&mut self) -> Result<(), Error> {
        let Self { birds, strides, index, wander, tick, .. } = self;
        index.sort_table(birds, |birds| Items::points(&birds.x, &birds.y))?;
        let (all, dice) = (birds.columns_mut(), Dice::new(1, *tick));
        strides.clear();
        strides.extend(all.stride.iter().map(|stride| stride.map(|part| (part * UNIT) as i32)));
        let fly = kernel!(|me| {
            let [mut pull_x, mut pull_y, mut others_x, mut others_y, mut count] =
                [me.splat(0_i32); 5];
            for other in me.neighbours().within(SIGHT) {
                let (square, [x, y]) = (other.distance_squared(), strides[other.row()]);
                let pull =
                    other.offset() * (UNIT * COHESION / AVOIDANCE - UNIT / (square * square + 1.0));
                let seen: Ints<_> = other.mask().select(-1, 0);
                (pull_x, pull_y) =
                    (pull_x + (pull.x.to_ints() & seen), pull_y + (pull.y.to_ints() & seen));
                (others_x, others_y, count) =
                    (others_x + (seen & x), others_y + (seen & y), count - seen);
            }
            let pull = Vectors::new(pull_x.to_floats(), pull_y.to_floats()) / UNIT;
            let others = Vectors::new(others_x.to_floats(), others_y.to_floats()) / UNIT;
            let share = 1.0 / count.to_floats().max(1.0);
            let urge = (pull * AVOIDANCE + others * (share * ALIGNMENT)) * share
                + dice.directions(me.simd(), me.keys()) * *wander
                + me.each(|row| all.stride[row]);
            let stride = urge.normalize_or_zero() * STRIDE;
            (me.position().x + stride.x, me.position().y + stride.y, stride)
        });
        index.neighbours(SIGHT)?.map_lanes((&mut all.x, &mut all.y, &mut all.next_stride), fly)?;
        std::mem::swap(&mut all.stride, &mut all.next_stride);
        *tick += 1;
        Ok(())
    }

    /// Each bird's place, by id.
    pub fn places(&self) -> Vec<[f32; 2]> {
        self.birds.by_id().map(|(_, bird)| self.torus.point([bird.x, bird.y])).collect()
    }
}
