//! The push-apart pass, and crowds that `Detour` steers.

mod detours;
mod flow;
mod moved_walls;
mod plain_rule;
mod walls;

use clawfin::physics::PushApart;
use clawfin::spatial::{Backend, Index, Items, Shape};
use clawfin::{Random, math};
use clawfin_tests::assert_near;
use clawfin_tests::piles::worst_overlap;
use glam::Vec2;

/// A game's columns, with what it keeps between ticks.
#[derive(Default)]
struct Crowd {
    xs: Vec<f32>,
    ys: Vec<f32>,
    radii: Vec<f32>,
    weights: Vec<f32>,
    index: Index,
    walls: Index,
    pass: PushApart,
}

impl Crowd {
    fn new(places: impl IntoIterator<Item = Vec2>, radius: f32, walls: &[Shape]) -> Self {
        let mut crowd = Self::default();
        places.into_iter().for_each(|place| crowd.add(place, radius, 1.0));
        crowd.set_walls(walls);
        crowd
    }

    fn add(&mut self, place: Vec2, radius: f32, weight: f32) {
        self.xs.push(place.x);
        self.ys.push(place.y);
        self.radii.push(radius);
        self.weights.push(weight);
    }

    fn set_walls(&mut self, walls: &[Shape]) {
        self.walls.rebuild(Items::shapes(walls)).unwrap();
    }

    fn at(&self, row: usize) -> Vec2 {
        Vec2::new(self.xs[row], self.ys[row])
    }

    fn places(&self) -> Vec<Vec2> {
        (0..self.xs.len()).map(|row| self.at(row)).collect()
    }

    fn reindex(&mut self) {
        self.index.rebuild(Items::circles(&self.xs, &self.ys, &self.radii)).unwrap();
    }

    /// `stride` takes a row and its place.
    fn tick(&mut self, stride: impl Fn(usize, Vec2) -> Vec2) {
        self.reindex();
        for row in 0..self.xs.len() {
            [self.xs[row], self.ys[row]] = (self.at(row) + stride(row, self.at(row))).into();
        }
        let Self { xs, ys, weights, index, walls, pass, .. } = self;
        pass.run(index, walls, Some(weights), xs, ys).unwrap();
    }

    fn wait(&mut self) {
        self.tick(|_, _| Vec2::ZERO);
    }

    /// The least distance from the centre of one agent to any wall.
    fn clearance(&self, row: usize) -> f32 {
        self.walls.nearest(self.at(row), f32::INFINITY).unwrap().first().unwrap().distance
    }
}

fn xy(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

/// Places in `columns` and `rows`, this far apart.
fn block(
    corner: Vec2,
    [columns, rows]: [u16; 2],
    apart: f32,
) -> impl Iterator<Item = Vec2> + Clone {
    (0..columns * rows)
        .map(move |nth| corner + xy((nth % columns).into(), (nth / columns).into()) * apart)
}

fn tiles(corner: Vec2, counts: [u16; 2], size: f32) -> Vec<Shape> {
    block(corner, counts, size).map(|min| Shape::rect(min, min + size)).collect()
}

/// A wall between two places in so many segments, or capsules if they have a radius.
fn pieces([from, to]: [Vec2; 2], count: u16, radius: f32) -> Vec<Shape> {
    let at = |nth: u16| from.lerp(to, f32::from(nth) / f32::from(count));
    let piece = |nth| match radius > 0.0 {
        true => Shape::capsule(at(nth), at(nth + 1), radius),
        false => Shape::segment(at(nth), at(nth + 1)),
    };
    (0..count).map(piece).collect()
}

/// Unit directions all round, the first of them +x.
fn angles() -> impl Iterator<Item = Vec2> {
    (0..9_u8).map(|nth| Vec2::from(math::unit_vector(0.7 * f32::from(nth))))
}

/// The x of discs of radius 1 along the x axis, after one pass.
fn parted<const N: usize>(mut xs: [f32; N], weights: [f32; N], layers: [u32; N]) -> [f32; N] {
    let (mut crowd, mut ys) = (Index::default(), [0.0; N]);
    crowd.rebuild(Items::circles(&xs, &ys, &[1.0; N]).layers(&layers)).unwrap();
    PushApart::default().run(&crowd, &Index::default(), Some(&weights), &mut xs, &mut ys).unwrap();
    xs.map(|x| (x * 1e4).round() / 1e4)
}

#[test]
fn the_lighter_gives_way_more_and_only_within_a_layer() {
    assert_eq!(parted([0.0, 1.0], [1.0, 1.0], [1, 1]), [-0.5, 1.5]);
    assert_eq!(parted([0.0, 1.0], [3.0, 1.0], [3, 6]), [-0.25, 1.75]);
    assert_eq!(parted([0.0, 1.0], [1.0, f32::INFINITY], [1, 1]), [-1.0, 1.0]);
    assert_eq!(parted([0.0, 1.0], [f32::INFINITY; 2], [1, 1]), [0.0, 1.0]);
    assert_eq!(parted([0.0, 1.0, 2.5], [1.0; 3], [1, 2, 2]), [0.0, 0.75, 2.75]);
}

#[test]
fn a_crowd_on_one_spot_spreads_out() {
    let (mut xs, mut ys, mut crowd, mut pass) =
        ([0.0; 50], [100.0; 50], Index::default(), PushApart::default());
    for _ in 0..200 {
        crowd.rebuild(Items::circles(&xs, &ys, &[0.5; 50])).unwrap();
        pass.run(&crowd, &Index::default(), None, &mut xs, &mut ys).unwrap();
    }
    assert!(worst_overlap(&xs, &ys) < 0.01);
}

#[test]
fn a_move_slides_along_a_wall_of_its_layer() {
    let (mut crowd, mut walls) = (Index::default(), Index::default());
    crowd.rebuild(Items::circles(&[0.0, 0.0], &[0.0, 50.0], &[1.0; 2]).layers(&[1, 2])).unwrap();
    walls.insert(0, Shape::segment([5.0, -99.0], [5.0, 99.0])).unwrap();
    let (mut xs, mut ys) = ([3000.0, 30.0], [6.0, 56.0]);
    PushApart::default().run(&crowd, &walls, None, &mut xs, &mut ys).unwrap();
    assert_near(xs[0], 4.0, 0.01);
    assert_near(ys[0], 6.0, 0.01);
    assert_eq!([xs[1], ys[1]], [30.0, 56.0]);
}

#[test]
fn a_horde_pressing_through_a_doorway_never_crosses_a_wall() {
    const COUNT: usize = 2100;
    let sides = [
        Shape::segment([0.0, 2.0], [-30.0, 60.0]),
        Shape::rect([0.0, -60.0], [0.2, -2.0]),
        Shape::circle([-6.0, 1.0], 1.5),
    ];
    let ends = Backend::ALL.iter().map(|&backend| {
        let (mut crowd, mut walls, mut random) =
            (Index::new(backend), Index::new(backend), Random::seeded(1));
        walls.rebuild(Items::shapes(&sides)).unwrap();
        let mut column =
            |low, high| (0..COUNT).map(|_| random.between(low, high)).collect::<Vec<f32>>();
        let (mut xs, mut ys, radii, weights) =
            (column(-60.0, -20.0), column(-25.0, 25.0), column(0.2, 0.6), column(0.1, 30.0));
        let mut pass = PushApart::default();
        for _ in 0..150 {
            crowd.rebuild(Items::circles(&xs, &ys, &radii)).unwrap();
            // Twice their own width a tick, for the smallest.
            for (x, y) in xs.iter_mut().zip(&mut ys) {
                let [dx, dy] = if *x < 1.0 { [9.0 - *x, -*y] } else { [1.0, 0.0] };
                (*x, *y) = (*x + 0.8 * dx / dx.hypot(dy), *y + 0.8 * dy / dx.hypot(dy));
            }
            pass.run(&crowd, &walls, Some(&weights), &mut xs, &mut ys).unwrap();
            for disc in crowd.iter() {
                let to = [xs[disc.key() as usize], ys[disc.key() as usize]];
                assert!(sides.iter().all(|side| side.distance_to(to) > 0.98 * disc.radius()));
                let passed = (disc.centre()[0] < 0.1) != (to[0] < 0.1);
                assert!(
                    !sides[0].touches(&Shape::segment(disc.centre(), to))
                        && (!passed || to[1] > -3.0)
                );
            }
        }
        let through = xs.iter().filter(|&&x| x > 1.0).count();
        assert!(through > 150, "{through}");
        (xs, ys)
    });
    assert!(ends.collect::<Vec<_>>().windows(2).all(|two| two[0] == two[1]));
}

#[test]
fn bad_columns_are_named_and_nothing_moves() {
    let (mut crowd, mut xs, mut ys) = (Index::default(), [0.0, 0.5], [0.0; 2]);
    crowd.rebuild(Items::circles(&xs, &ys, &[1.0; 2])).unwrap();
    for (weights, cause) in [
        (&[1.0][..], "`weights` is indexed by key and has 1 values"),
        (&[1.0, f32::NAN], "`weights` is NaN"),
        (&[0.0, 1.0], "is 0.0"),
    ] {
        let refusal =
            PushApart::default().run(&crowd, &Index::default(), Some(weights), &mut xs, &mut ys);
        assert!(refusal.unwrap_err().to_string().contains(cause));
    }
    assert_eq!(xs, [0.0, 0.5]);
}
