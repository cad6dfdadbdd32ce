//! One number for the whole plugin.

use crate::crowd::Crowd;
#[cfg(feature = "fish")]
use crate::ocean::{Ocean, Pace};
use crate::{Physics, Spatial};
use bevy_ecs::prelude::*;
use clawfin::hash::{of_words, pack};
use clawfin::spatial::Item;

/// A hash of [`Physics`], the [`Crowd`], the `Ocean`, and the bounds and layers of each item of [`Spatial`]. It is
/// the same on every peer, whatever numbers their entities have.
pub fn hash(world: &World) -> u64 {
    let parts = [
        world.get_resource::<Physics>().map(|physics| physics.hash()),
        world.get_resource::<Crowd>().map(|crowd| crowd.hash()),
        world
            .get_resource::<Spatial>()
            .map(|spatial| spatial.iter().map(of_item).fold(0, u64::wrapping_add)),
        of_ocean(world),
    ];
    of_words(parts.map(Option::unwrap_or_default))
}

fn of_item(item: Item<'_>) -> u64 {
    let bounds = item.shape().bounds();
    // Adding zero turns −0 into 0, on which processors may differ.
    let corners = [bounds.min, bounds.max].map(|corner| pack(corner.map(|part| part + 0.0)));
    of_words([item.key(), item.layers().into()].into_iter().chain(corners))
}

/// A game that leaves the feature out has the same hash as one with no ocean.
#[cfg(not(feature = "fish"))]
fn of_ocean(_: &World) -> Option<u64> {
    None
}

#[cfg(feature = "fish")]
fn of_ocean(world: &World) -> Option<u64> {
    let (ocean, pace) = (world.get_resource::<Ocean>()?, world.get_resource::<Pace>()?);
    Some(of_words([ocean.hash(), pace.0.blend().to_bits().into()]))
}
