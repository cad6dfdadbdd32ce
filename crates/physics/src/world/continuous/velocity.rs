//! How fast things move, and where they are pushed, at the time of an impact.

use super::paths::Paths;
use super::scene::Scene;
use crate::world::gap::Gap;
use crate::world::solver::{BodyVector, Outcome};
use glam::Vec2;

impl Paths {
    /// From each thing's centre to the point of contact, in rims.
    pub(super) fn levers(
        &self,
        scene: &Scene<'_>,
        things: [u32; 2],
        time: f64,
        gap: &Gap,
    ) -> [Vec2; 2] {
        [(things[0], gap.normal), (things[1], -gap.normal)].map(|(thing, outward)| {
            match scene.state.dynamics.properties.get(thing as usize) {
                Some(properties) if properties.is_arm => {
                    (gap.on_second() - self.leg(scene, thing).position_at(time).as_vec2())
                        / properties.rim
                }
                _ => outward,
            }
        })
    }

    /// A thing's velocity within the step. A bounce from the one at the end would gain or lose energy
    /// under gravity.
    pub(super) fn velocity_at(&self, scene: &Scene<'_>, thing: u32, time: f64) -> BodyVector {
        let state = scene.state;
        let row = thing as usize;
        let Some(properties) = state.dynamics.properties.get(row) else { return [0.0; 4] };
        let Outcome { velocity: solved, spin, .. } = scene.outcome(row);
        let (velocity, spin) =
            self.mover(thing).map_or((solved, spin), |mover| (mover.velocity, mover.spin));
        // What forces added in the step, less what a support took back.
        let increment = (solved - Vec2::from(state.dynamics.velocity[row]))
            .clamp_length_max(scene.solver.bodies().free_speed_change(state, row));
        // The solver's last velocity is that of the middle of the last substep.
        let to_come = (1.0 - time) as f32 - 0.5 / state.settings.substeps as f32;
        let velocity = velocity - increment * to_come;
        [velocity.x, velocity.y, spin * properties.rim, properties.inverse_mass]
    }
}
