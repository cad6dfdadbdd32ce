//! How fast things move, and where they are pushed, at the time of an impact.

use super::paths::Paths;
use super::scene::Scene;
use super::toi::Gap;
use crate::world::solver::{BodyVector, Outcome};
use crate::world::state::Thing;
use glam::Vec2;

impl Paths {
    /// From each thing's centre to the point of contact, in rims.
    pub(super) fn levers(
        &self,
        scene: &Scene<'_>,
        things: [Thing; 2],
        time: f64,
        gap: &Gap,
    ) -> [Vec2; 2] {
        [(things[0], gap.normal), (things[1], -gap.normal)].map(|(thing, outward)| {
            match thing.row().map(|row| &scene.state.dynamics.build[row]) {
                Some(build) if build.fixed_rotation || !build.is_disc => {
                    (gap.point - self.leg(scene, thing).position_at(time).as_vec2())
                        * build.inverse_rim()
                }
                _ => outward,
            }
        })
    }

    /// A thing's velocity within the step. A bounce from the one at the end would gain or lose energy
    /// under gravity.
    pub(super) fn velocity_at(&self, scene: &Scene<'_>, thing: Thing, time: f64) -> BodyVector {
        let state = scene.state;
        let Some(row) = thing.row() else { return [0.0; 4] };
        let Outcome { velocity: solved, spin, .. } = scene.outcome(thing);
        let (velocity, spin) =
            self.mover(thing).map_or((solved, spin), |mover| (mover.velocity, mover.spin));
        // What forces added in the step, less what a support took back.
        let substeps = state.settings.substeps as f32;
        let slot = scene.slot(thing);
        let free =
            scene.solver.bodies(slot).map_or(0.0, |bodies| bodies.free_speed_change(slot.nth()));
        let increment =
            (solved - Vec2::from(state.dynamics.velocity[row])).clamp_length_max(free * substeps);
        // The solver's last velocity is that of the middle of the last substep.
        let velocity = velocity - increment * ((1.0 - time) as f32 - 0.5 / substeps);
        let build = &state.dynamics.build[row];
        [velocity.x, velocity.y, spin * build.rim, build.inverse_mass()]
    }
}
