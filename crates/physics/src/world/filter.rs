//! Says what happens when two things meet.
//!
//! During a step, a *thing* is a number: a body's row, or the number of bodies plus a wall's place in
//! its list.

use super::joint::JointKind;
use super::state::State;
use super::surface::Surface;

/// What two things do where they overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Response {
    /// Their layers or a joint keep them from meeting.
    Ignore,
    /// One is a sensor, so they only raise events.
    Sense,
    /// Both are solid but neither can be pushed, so they too only raise events.
    Pass,
    Collide,
}

#[derive(Debug, Default)]
pub(super) struct Filter {
    roles: Vec<Role>,
    /// The things that a joint keeps from colliding, lower first and sorted.
    exempt: Vec<[u32; 2]>,
}

/// The little of a thing that every candidate pair asks for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Role {
    pub(super) layers: u32,
    pub(super) meets: u32,
    pub(super) is_sensor: bool,
    pub(super) is_dynamic: bool,
    pub(super) is_arm: bool,
    pub(super) attachment: Attachment,
}

impl Role {
    /// Whether a hinge adds to its mass, in a way that only the solver knows.
    pub(super) fn is_hinged(&self) -> bool {
        self.is_dynamic && self.attachment == Attachment::Hinge
    }
}

/// The tightest joint on a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Attachment {
    None,
    Cable,
    Hinge,
}

impl Filter {
    pub(super) fn load(&mut self, state: &State) {
        let role = |surface: &Surface, is_dynamic, is_arm| Role {
            layers: surface.layers,
            meets: surface.meets,
            is_sensor: surface.sensor,
            is_dynamic,
            is_arm,
            attachment: Attachment::None,
        };
        let properties = state.dynamics.properties.iter();
        self.roles.clear();
        self.roles.extend(properties.map(|properties| {
            role(&properties.surface, properties.inverse_mass > 0.0, properties.is_arm)
        }));
        self.roles.extend(state.walls.iter().map(|wall| role(&wall.surface, false, false)));

        self.exempt.clear();
        for joint in &state.joints {
            let [Some(a), Some(b)] = joint.ends.map(|id| state.thing(id)) else { continue };
            self.exempt.extend((!joint.collides).then(|| [a.min(b), a.max(b)]));
            let attachment = if matches!(joint.kind, JointKind::Hinge { .. }) {
                Attachment::Hinge
            } else {
                Attachment::Cable
            };
            for end in [a, b] {
                let role = &mut self.roles[end as usize];
                role.attachment = role.attachment.max(attachment);
            }
        }
        self.exempt.sort_unstable();
    }

    #[inline(always)]
    pub(super) fn role(&self, thing: u32) -> Role {
        self.roles[thing as usize]
    }

    #[inline(always)]
    pub(super) fn response(&self, a: u32, b: u32) -> Response {
        let (first, second) = (self.role(a), self.role(b));
        let meet = (first.layers & second.meets != 0) & (second.layers & first.meets != 0);
        let is_jointed =
            (first.attachment != Attachment::None) & (second.attachment != Attachment::None);
        if !meet || (is_jointed && self.exempt.binary_search(&[a.min(b), a.max(b)]).is_ok()) {
            Response::Ignore
        } else if first.is_sensor | second.is_sensor {
            Response::Sense
        } else if first.is_dynamic | second.is_dynamic {
            Response::Collide
        } else {
            Response::Pass
        }
    }
}

/// Things, while the rows are by id.
impl State {
    fn thing(&self, id: u64) -> Option<u32> {
        let wall = || self.wall(id).map(|nth| self.bodies.len() + nth);
        self.sorted_row(id).or_else(wall).map(|thing| thing as u32)
    }

    /// The wall that a thing is, if it is no body.
    #[inline]
    pub(super) fn as_wall(&self, thing: u32) -> Option<&super::state::WallState> {
        self.walls.get((thing as usize).checked_sub(self.bodies.len())?)
    }

    /// The ids of two things, lower first.
    #[inline]
    pub(super) fn ids_of(&self, things: [u32; 2]) -> [u64; 2] {
        let id = |thing| {
            self.as_wall(thing).map_or_else(|| self.bodies.ids()[thing as usize], |wall| wall.id)
        };
        let [a, b] = things.map(id);
        [a.min(b), a.max(b)]
    }

    /// The friction, rolling resistance and restitution between two things.
    #[inline]
    pub(super) fn material(&self, things: [u32; 2]) -> [f32; 3] {
        let surface = |thing| {
            self.as_wall(thing).map_or_else(
                || &self.dynamics.properties[thing as usize].surface,
                |wall| &wall.surface,
            )
        };
        surface(things[0]).mixed(surface(things[1]))
    }
}
