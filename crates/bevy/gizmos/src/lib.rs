//! Draws what `clawfin-bevy` simulates, with Bevy's gizmos. Add [`ClawfinGizmosPlugin`] beside `ClawfinPlugin`.

use bevy_app::prelude::*;
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_math::{Rect, Vec2};
use bevy_reflect::Reflect;
use clawfin_bevy::clawfin::spatial::{self, Drawing, Mark};
use clawfin_bevy::crowd::Crowd;
use clawfin_bevy::{Physics, Spatial};

/// Draws the [`ClawfinGizmos`] in each frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct ClawfinGizmosPlugin;

/// What is drawn, as the last tick left it. Change it through Bevy's `GizmoConfigStore`.
#[derive(GizmoConfigGroup, Reflect, Clone, Debug)]
#[non_exhaustive]
pub struct ClawfinGizmos {
    /// The shapes, contacts and joints of [`Physics`].
    pub physics: bool,
    /// The walls, agents and projectiles of the [`Crowd`].
    pub crowd: bool,
    /// The colliders in [`Spatial`].
    pub colliders: bool,
    /// The cells or nodes of its backend. Only this is off by default.
    pub regions: bool,
    /// Only what touches this is drawn: everything, unless set. In a large world, keep it to what the camera sees.
    pub area: Rect,
}

impl Default for ClawfinGizmos {
    fn default() -> Self {
        let spatial::Rect { min, max } = spatial::Rect::ALL;
        let area = Rect { min: min.into(), max: max.into() };
        Self { physics: true, crowd: true, colliders: true, regions: false, area }
    }
}

impl Plugin for ClawfinGizmosPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<ClawfinGizmos>().add_systems(PostUpdate, draw);
    }
}

fn draw(
    mut gizmos: Gizmos<ClawfinGizmos>,
    spatial: Option<Res<Spatial>>,
    crowd: Option<Res<Crowd>>,
    physics: Option<Res<Physics>>,
) {
    let ClawfinGizmos { colliders, regions, area, .. } = *gizmos.config_ext;
    let (wanted, area) = (gizmos.config_ext, spatial::Rect::new(area.min, area.max));
    if !gizmos.config.enabled {
        return;
    }
    // Only an impossible area is refused, and nothing touches one.
    let drawings = [
        spatial.filter(|_| colliders || regions).and_then(|spatial| spatial.debug_draw(area).ok()),
        crowd
            .filter(|crowd| wanted.crowd && crowd.has_map())
            .and_then(|crowd| crowd.debug_draw(area).ok()),
        physics.filter(|_| wanted.physics).and_then(|physics| physics.debug_draw(area).ok()),
    ];
    let is_shown = |mark| (mark != Mark::Item || colliders) && (mark != Mark::Region || regions);
    let colour = |mark: Mark| {
        let [red, green, blue] = mark.colour();
        Color::srgb_u8(red, green, blue)
    };
    for Drawing { lines, circles, .. } in drawings.into_iter().flatten() {
        for line in lines.iter().filter(|line| is_shown(line.mark)) {
            gizmos.line_2d(line.from.into(), line.to.into(), colour(line.mark));
        }
        for circle in circles.iter().filter(|circle| is_shown(circle.mark)) {
            gizmos.circle_2d(Vec2::from(circle.centre), circle.radius, colour(circle.mark));
        }
    }
}
