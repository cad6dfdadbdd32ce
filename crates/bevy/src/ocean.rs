use bevy_ecs::prelude::*;
use clawfin::fish;
use std::ops::{Deref, DerefMut};

/// Insert this, and the plugin steps it. Its fish are columns and not entities: draw them from `fish()`.
#[derive(Resource, Debug)]
pub struct Ocean(pub fish::Ocean);

impl Deref for Ocean {
    type Target = fish::Ocean;

    fn deref(&self) -> &fish::Ocean {
        &self.0
    }
}

impl DerefMut for Ocean {
    fn deref_mut(&mut self) -> &mut fish::Ocean {
        &mut self.0
    }
}

pub(crate) fn step(mut ocean: ResMut<Ocean>) {
    ocean.step();
}
