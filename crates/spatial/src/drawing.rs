//! Debug drawing: what an index, a world or a crowd holds, as lines and circles that any renderer can show.

use crate::{Error, Index, Rect, Shape};
use clawfin_core::math;
use std::f32::consts::PI;

/// A half circle is drawn as this many lines.
const ARC_LINES: f32 = 8.0;

/// Outlines to draw, in the units of the game. Their order is not promised.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Drawing {
    /// The lines.
    pub lines: Vec<DrawnLine>,
    /// The circles.
    pub circles: Vec<DrawnCircle>,
}

/// A line of a [`Drawing`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawnLine {
    /// One end.
    pub from: [f32; 2],
    /// The other.
    pub to: [f32; 2],
    /// What it shows.
    pub mark: Mark,
}

/// A circle of a [`Drawing`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawnCircle {
    /// Its middle.
    pub centre: [f32; 2],
    /// Its radius, which is 0 for a point.
    pub radius: f32,
    /// What it shows.
    pub mark: Mark,
}

/// What a line or a circle shows. Use it to pick a colour, or to leave things out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mark {
    /// An item of an index.
    Item,
    /// A cell or a node of an index's backend.
    Region,
    /// A wall, or a static body.
    Wall,
    /// A dynamic body that is awake, or an agent on its way.
    Awake,
    /// A dynamic body that is asleep, or an agent that stands.
    Asleep,
    /// A kinematic body.
    Kinematic,
    /// A sensor.
    Sensor,
    /// A point of contact, or its normal.
    Contact,
    /// A joint.
    Joint,
    /// The way that an agent is heading.
    Heading,
    /// A crowd's projectile.
    Projectile,
}

impl Mark {
    /// A colour that shows on a dark ground, as red, green and blue.
    pub fn colour(self) -> [u8; 3] {
        match self {
            Self::Item => [230, 230, 230],
            Self::Region => [70, 80, 100],
            Self::Wall => [120, 200, 130],
            Self::Awake => [250, 170, 120],
            Self::Asleep => [140, 145, 160],
            Self::Kinematic => [100, 150, 250],
            Self::Sensor => [240, 220, 100],
            Self::Contact => [250, 70, 70],
            Self::Joint => [90, 220, 230],
            Self::Heading => [200, 140, 250],
            Self::Projectile => [250, 110, 190],
        }
    }
}

impl Drawing {
    /// Adds a line.
    pub fn line(&mut self, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>, mark: Mark) {
        self.lines.push(DrawnLine { from: from.into(), to: to.into(), mark });
    }

    /// Adds a circle.
    pub fn circle(&mut self, centre: impl Into<[f32; 2]>, radius: f32, mark: Mark) {
        self.circles.push(DrawnCircle { centre: centre.into(), radius, mark });
    }

    /// Adds the outline of a shape.
    pub fn shape(&mut self, shape: &Shape, mark: Mark) {
        match *shape {
            Shape::Circle { centre, radius } => self.circle(centre, radius, mark),
            Shape::Segment { from, to } => self.line(from, to, mark),
            Shape::Capsule { from, to, radius } => self.outline(&[from, to], radius, mark),
            Shape::Rect(Rect { min, max }) => {
                self.outline(&[min, [max[0], min[1]], max, [min[0], max[1]]], 0.0, mark);
            }
        }
    }

    /// Adds the outline of all that is within `radius` of a convex polygon, whose `corners` turn from x toward y. One
    /// corner makes a circle, and two a capsule.
    pub fn outline(&mut self, corners: &[[f32; 2]], radius: f32, mark: Mark) {
        if let &[centre] = corners {
            return self.circle(centre, radius, mark);
        }
        let corner = |nth: usize| corners[nth % corners.len()];
        let outward = |side: usize| {
            let [from, to] = [corner(side), corner(side + 1)];
            math::atan2(from[0] - to[0], to[1] - from[1])
        };
        let beside = |[x, y]: [f32; 2], angle: f32| {
            let [cos, sin] = math::unit_vector(angle);
            [x + radius * cos, y + radius * sin]
        };
        for side in 0..corners.len() {
            let (angle, end) = (outward(side), corner(side + 1));
            self.line(beside(corner(side), angle), beside(end, angle), mark);
            if radius > 0.0 {
                let turn = math::wrap_angle(outward(side + 1) - angle).abs();
                let count = (turn / PI * ARC_LINES).ceil();
                let at = |nth: u8| beside(end, angle + turn * f32::from(nth) / count);
                (0..count as u8).for_each(|nth| self.line(at(nth), at(nth + 1), mark));
            }
        }
    }
}

impl Index {
    /// The items that touch `area`, and the backend's [regions](Self::regions) there. [`Rect::ALL`] shows everything.
    pub fn debug_draw(&self, area: Rect) -> Result<Drawing, Error> {
        let mut drawing = Drawing::default();
        let items = self.touching(area.into())?;
        self.regions(area, |region, _| {
            drawing.shape(&region.into(), Mark::Region);
            true
        });
        items.for_each(|item| item.parts().for_each(|part| drawing.shape(&part, Mark::Item)));
        Ok(drawing)
    }
}
