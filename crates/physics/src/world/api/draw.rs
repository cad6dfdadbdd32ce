//! A world as lines and circles.

use super::simulation::World;
use crate::Error;
use crate::world::geometry::{Part, rotation};
use crate::world::joint::{JointKind, JointState};
use crate::world::state::{BodyType, State, Thing};
use clawfin_spatial::{Drawing, Mark, Rect};
use glam::Vec2;
use std::collections::BTreeSet;

/// The size of a normal, and of the dot on a point, as shares of the thickness of a body there.
const NORMAL: f32 = 0.6;
const DOT: f32 = 0.12;

impl World {
    /// The outlines of the things that touch `area`, marked by their kind and by whether they sleep, with their contacts
    /// and their joints. [`Rect::ALL`] shows everything.
    ///
    /// ```
    /// use clawfin_physics::{Blueprint, Settings, World};
    /// use clawfin_spatial::Rect;
    ///
    /// let mut world = World::new(Settings::default())?;
    /// world.spawn(Blueprint::rect([0.0; 2], [2.0, 1.0]))?;
    /// let drawing = world.debug_draw(Rect::ALL)?; // or only what the camera sees
    /// for line in &drawing.lines {
    ///     println!("{:?} to {:?} in {:?}", line.from, line.to, line.mark.colour());
    /// }
    /// assert_eq!((drawing.lines.len(), drawing.circles.len()), (4, 0));
    /// # Ok::<(), clawfin_physics::Error>(())
    /// ```
    pub fn debug_draw(&self, area: Rect) -> Result<Drawing, Error> {
        let state = &self.state;
        let mut drawing = Drawing::default();
        let mut joints = BTreeSet::new();
        for id in self.index().touching(area.into())?.keys() {
            let Some(thing) = state.thing(id) else { continue };
            draw_thing(state, thing, &mut drawing);
            joints.extend(state.joints.of(id).map(|joint| joint.id));
            let Some(row) = thing.row() else { continue };
            let size = state.dynamics.build[row].thickness;
            for [lower, higher] in state.touching_pairs_of(row) {
                state.for_each_point(
                    [id, if lower == id { higher } else { lower }],
                    |point, normal, _, _| {
                        drawing.circle(point, DOT * size, Mark::Contact);
                        drawing.line(point, point + normal * (NORMAL * size), Mark::Contact);
                    },
                );
            }
        }
        for joint in joints.into_iter().filter_map(|id| state.joints.all.with_id(id)) {
            draw_joint(state, joint, &mut drawing);
        }
        Ok(drawing)
    }
}

fn draw_thing(state: &State, thing: Thing, drawing: &mut Drawing) {
    let role = state.role(thing);
    let mark = match role.body_type {
        _ if role.is_sensor => Mark::Sensor,
        BodyType::Static => Mark::Wall,
        BodyType::Kinematic => Mark::Kinematic,
        BodyType::Dynamic if state.is_at_rest(thing) => Mark::Asleep,
        BodyType::Dynamic => Mark::Awake,
    };
    for part in state.placed_parts(thing).map(|hull| Part::of(&hull)) {
        drawing.outline(part.corners(), part.radius(), mark);
    }
    // A spoke shows how a disc has turned.
    if role.is_disc {
        let (centre, angle) = state.pose(thing);
        drawing.line(centre, centre + rotation(angle) * state.bodies.radii()[thing.place()], mark);
    }
}

/// A cable or a spring is a line between its anchors. A rigid joint also has a line from the centre of each body.
fn draw_joint(state: &State, joint: &JointState, drawing: &mut Drawing) {
    let anchors = state.anchors(joint).map(|(anchor, _)| anchor);
    let rows = joint.ends.map(|id| state.bodies.row_of(id));
    let size =
        rows.into_iter().flatten().map(|row| state.dynamics.build[row].thickness).reduce(f32::min);
    drawing.line(anchors[0], anchors[1], Mark::Joint);
    for (anchor, row) in anchors.into_iter().zip(rows) {
        drawing.circle(anchor, 2.0 * DOT * size.unwrap_or(0.0), Mark::Joint);
        let is_rigid = !matches!(joint.kind, JointKind::Cable { .. } | JointKind::Spring { .. });
        if let Some(centre) =
            row.map(|row| state.position(row)).filter(|&centre: &Vec2| is_rigid && centre != anchor)
        {
            drawing.line(centre, anchor, Mark::Joint);
        }
    }
}
