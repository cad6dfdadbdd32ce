//! Scenes of rigid bodies, as data that any engine can be built from. y points up, and all friction is 0.6.
//!
//! The pyramid, the tumbler, smash and the joint grid have the dimensions of Box2D's own benchmark.

use crate::piles::{Pile, RADIUS, upright_world};
use clawfin::physics::{Blueprint, BodyType, Joint, World};
use clawfin::spatial::{Index, Items, Rect, Shape};

/// Bodies, walls and hinges.
#[derive(Clone, Debug, Default)]
pub struct Level {
    /// Downward.
    pub gravity: f32,
    /// Whether bodies may fall asleep.
    pub sleep: bool,
    /// Boxes and segments.
    pub walls: Vec<Shape>,
    /// The bodies.
    pub things: Vec<Thing>,
    /// Between the bodies.
    pub hinges: Vec<Hinge>,
}

/// One body.
#[derive(Clone, Debug)]
pub struct Thing {
    /// Its centre of mass.
    pub position: [f32; 2],
    /// One circle, or some boxes, around that centre.
    pub parts: Vec<Shape>,
    /// Its mass for each unit of area.
    pub density: f32,
    /// In units a second.
    pub velocity: [f32; 2],
    /// Whether it never moves.
    pub is_static: bool,
    /// Whether it collides with anything.
    pub is_solid: bool,
    /// Whether it starts asleep, in an engine that can do that.
    pub is_asleep: bool,
}

/// A hinge between two of a level's things.
#[derive(Clone, Copy, Debug)]
pub struct Hinge {
    /// Their places in the list.
    pub ends: [usize; 2],
    /// Where they are joined.
    pub at: [f32; 2],
    /// The speed and the torque of its motor.
    pub motor: Option<[f32; 2]>,
}

impl Thing {
    fn new(position: [f32; 2], part: Shape) -> Self {
        Self {
            position,
            parts: vec![part],
            density: 1.0,
            velocity: [0.0; 2],
            is_static: false,
            is_solid: true,
            is_asleep: false,
        }
    }

    fn disc(position: [f32; 2], radius: f32) -> Self {
        Self::new(position, Shape::circle([0.0; 2], radius))
    }

    fn square(position: [f32; 2], side: f32) -> Self {
        Self::new(position, Rect::around([0.0; 2], [side / 2.0; 2]).into())
    }
}

/// The column and the row of each cell, column by column.
fn cells(columns: u16, rows: u16) -> impl Iterator<Item = [f32; 2]> {
    (0..columns).flat_map(move |x| (0..rows).map(move |y| [x, y].map(f32::from)))
}

impl Level {
    /// Discs that fall into a bin.
    pub fn pile(count: usize, width: f32) -> Self {
        let Pile { centres, walls } = Pile::new(count, width);
        Self {
            gravity: 10.0,
            walls: walls.map(|[from, to]| Shape::segment(from, to)).into(),
            things: centres.into_iter().map(|centre| Thing::disc(centre, RADIUS)).collect(),
            ..Self::default()
        }
    }

    /// Unit boxes, with `base` of them in the lowest row. The last is the top one. Box2D's has a base of 100.
    pub fn pyramid(base: u16) -> Self {
        let row = |row: u16| {
            let left = f32::from(row + 1) / 2.0 - f32::from(base) / 2.0;
            let centre = move |nth| [left + f32::from(nth), f32::from(row) + 0.5];
            (0..base - row).map(move |nth| Thing::square(centre(nth), 1.0))
        };
        Self {
            gravity: 10.0,
            walls: vec![Shape::rect([-100.0, -2.0], [100.0, 0.0])],
            things: (0..base).flat_map(row).collect(),
            ..Self::default()
        }
    }

    /// A square drum that a motor turns, with `side` × `side` small boxes in it. Box2D's has 45.
    pub fn tumbler(side: u16) -> Self {
        let axle = [0.0, 10.0];
        let boards = [-10.0, 10.0].into_iter().flat_map(|at| {
            [Rect::around([at, 0.0], [0.5, 10.0]), Rect::around([0.0, at], [10.0, 0.5])]
        });
        let post = Thing { is_static: true, is_solid: false, ..Thing::disc(axle, 0.1) };
        let drum = Thing {
            parts: boards.map(Into::into).collect(),
            density: 50.0,
            ..Thing::disc(axle, 1.0)
        };
        let corner = -0.2 * f32::from(side);
        let boxes = cells(side, side)
            .map(|[y, x]| Thing::square([corner + 0.4 * x, 10.0 + corner + 0.4 * y], 0.25));
        Self {
            gravity: 10.0,
            sleep: true,
            things: [post, drum].into_iter().chain(boxes).collect(),
            hinges: vec![Hinge { ends: [0, 1], at: axle, motor: Some([25_f32.to_radians(), 1e8]) }],
            ..Self::default()
        }
    }

    /// A heavy box that flies into a block of small ones, with no gravity. Box2D's block is 120 × 80.
    pub fn smash(columns: u16, rows: u16) -> Self {
        let ram = Thing { density: 8.0, velocity: [40.0, 0.0], ..Thing::square([-20.0, 0.0], 8.0) };
        let block = cells(columns, rows).map(|[x, y]| Thing {
            is_asleep: true,
            ..Thing::square([30.0 + 0.4 * x, 0.4 * (y - f32::from(rows) / 2.0)], 0.4)
        });
        Self { sleep: true, things: [ram].into_iter().chain(block).collect(), ..Self::default() }
    }

    /// A net of `side` × `side` discs on hinges, which hangs from the middle seven of its top row. Box2D's has 100.
    pub fn joint_grid(side: u16) -> Self {
        let mut level = Self { gravity: 10.0, ..Self::default() };
        for (nth, [x, y]) in cells(side, side).enumerate() {
            let is_static = y == 0.0 && (x - f32::from(side / 2)).abs() <= 3.0;
            level.things.push(Thing { is_static, is_solid: false, ..Thing::disc([x, -y], 0.4) });
            let above = (y > 0.0).then(|| (nth - 1, [x, 0.5 - y]));
            let beside = (x > 0.0).then(|| (nth - usize::from(side), [x - 0.5, -y]));
            let hinge = |(other, at)| Hinge { ends: [other, nth], at, motor: None };
            level.hinges.extend(above.into_iter().chain(beside).map(hinge));
        }
        level
    }

    /// Discs that lie apart on shelves, 400 to each, and one more that falls for ever beside them.
    pub fn shelves(count: usize, sleep: bool) -> Self {
        let shelf = |nth: usize| 2.0 * nth as f32;
        let disc = |nth| Thing::disc([1.5 * (nth % 400) as f32, shelf(nth / 400) + RADIUS], RADIUS);
        let wall = |nth| Shape::segment([-1.0, shelf(nth)], [601.0, shelf(nth)]);
        Self {
            gravity: 10.0,
            sleep,
            walls: (0..count.div_ceil(400)).map(wall).collect(),
            things: (0..count).map(disc).chain([Thing::disc([-9.0, 0.0], RADIUS)]).collect(),
            ..Self::default()
        }
    }

    /// 100 discs that never sleep, on the top row of so many tiles. A row has 100.
    pub fn tiles(count: usize) -> Self {
        let tile = |nth: usize| {
            let [x, y] = [2.0 * (nth % 100) as f32, -3.0 * (nth / 100) as f32];
            Shape::rect([x - 1.0, y - 1.0], [x + 1.0, y])
        };
        Self {
            gravity: 10.0,
            walls: (0..count).map(tile).collect(),
            things: cells(100, 1).map(|[x, _]| Thing::disc([2.0 * x, RADIUS], RADIUS)).collect(),
            ..Self::default()
        }
    }

    /// The level in a world. The things have the ids from 1, and the walls the next.
    pub fn world(&self) -> World {
        const VALID: &str = "the level is valid";
        let mut world = upright_world(|settings| {
            settings.gravity = [0.0, -self.gravity];
            settings.sleep = self.sleep;
        });
        for thing in &self.things {
            let body = Blueprint::compound(thing.parts.iter().copied()).moved(thing.position);
            let body = body.density(thing.density).velocity(thing.velocity);
            let body = if thing.is_static { body.body_type(BodyType::Static) } else { body };
            world.spawn(body.layers(thing.is_solid.into())).expect(VALID);
        }
        for &wall in &self.walls {
            world.spawn(Blueprint::wall(wall)).expect(VALID);
        }
        for &Hinge { ends, at, motor } in &self.hinges {
            let [first, second] = ends.map(|nth| nth as u64 + 1);
            let hinge = world.spawn_joint(first, second, Joint::hinge(at)).expect(VALID);
            let [speed, torque] = motor.unwrap_or_default();
            world.set_motor(hinge, speed, torque).expect(VALID);
        }
        world
    }

    /// The deepest overlap of any solid thing with another or with a wall, when the things have these poses.
    pub fn worst_overlap(&self, poses: &[Pose]) -> f32 {
        let solid =
            self.things.iter().zip(poses).enumerate().filter(|(_, (thing, _))| thing.is_solid);
        let parts = solid.flat_map(|(nth, (thing, &pose))| {
            thing.parts.iter().map(move |part| (Some(nth), Outline::of(part, pose)))
        });
        let walls = self.walls.iter().map(|wall| (None, Outline::of(wall, [0.0; 3])));
        let all: Vec<_> = parts.chain(walls).collect();
        let boxes: Vec<Shape> = all.iter().map(|(_, outline)| outline.bounds().into()).collect();
        let mut index = Index::default();
        index.rebuild(Items::shapes(&boxes)).expect("the poses are finite");
        let mut worst = 0.0_f32;
        index.pairs().for_each(|a, b| {
            let [a, b] = [a, b].map(|item| &all[item.row()]);
            if a.0 != b.0 {
                worst = worst.max(a.1.depth(&b.1));
            }
        });
        worst
    }

    /// How far the two halves of any hinge are apart, when the things have these poses.
    pub fn worst_stretch(&self, poses: &[Pose]) -> f32 {
        let stretch = |&Hinge { ends, at, .. }: &Hinge| {
            let [a, b] = ends.map(|nth| {
                let [x, y] = self.things[nth].position;
                placed([at[0] - x, at[1] - y], poses[nth])
            });
            Shape::point(a).distance_to(b)
        };
        self.hinges.iter().map(stretch).fold(0.0, f32::max)
    }
}

/// The x, the y and the angle of a body.
pub type Pose = [f32; 3];

/// The pose of each body of a world in which none was despawned.
pub fn poses(world: &World) -> Vec<Pose> {
    let bodies = world.bodies().iter().zip(world.angles());
    bodies.map(|(body, &angle)| [body.position[0], body.position[1], angle]).collect()
}

fn placed([x, y]: [f32; 2], [at_x, at_y, angle]: Pose) -> [f32; 2] {
    let (sin, cos) = angle.sin_cos();
    [at_x + x * cos - y * sin, at_y + x * sin + y * cos]
}

/// A convex shape, for a measure of overlap that shares no code with the engine's.
#[derive(Clone, Debug)]
pub struct Outline {
    /// One for a circle, and two for a capsule.
    pub corners: Vec<[f32; 2]>,
    /// How far the shape reaches beyond them.
    pub radius: f32,
}

impl Outline {
    fn of(shape: &Shape, pose: Pose) -> Self {
        let (corners, radius) = match *shape {
            Shape::Circle { centre, radius } => (vec![centre], radius),
            Shape::Segment { from, to } => (vec![from, to], 0.0),
            _ => {
                let Rect { min, max } = shape.bounds();
                (vec![min, [max[0], min[1]], max, [min[0], max[1]]], 0.0)
            }
        };
        Self { corners: corners.into_iter().map(|corner| placed(corner, pose)).collect(), radius }
    }

    fn bounds(&self) -> Rect {
        let around = |&corner| Rect::around(corner, [self.radius; 2]);
        self.corners.iter().map(around).fold(Rect::EMPTY, |all, one| all.union(&one))
    }

    /// The shortest move that parts the two, or minus their distance. It tries every axis that could be the best.
    pub fn depth(&self, other: &Self) -> f32 {
        let corners = || self.corners.iter().chain(&other.corners).map(|at| at.map(f64::from));
        let lines = corners().flat_map(|a| corners().map(move |b| [b[0] - a[0], b[1] - a[1]]));
        let axes = lines.filter(|&line| line != [0.0; 2]).flat_map(|[x, y]| [[x, y], [-y, x]]);
        let depth_along = |[x, y]: [f64; 2]| {
            let height = |at: &[f32; 2]| (f64::from(at[0]) * x + f64::from(at[1]) * y) / x.hypot(y);
            self.corners.iter().map(height).fold(f64::MIN, f64::max)
                - other.corners.iter().map(height).fold(f64::MAX, f64::min)
        };
        axes.map(depth_along).reduce(f64::min).unwrap_or(0.0) as f32 + self.radius + other.radius
    }
}
