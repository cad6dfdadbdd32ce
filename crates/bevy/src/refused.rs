use bevy_ecs::prelude::*;
use std::fmt::Display;
use std::sync::Once;

/// Sent each time that an entity is left out, or a change to it is ignored, because its place, shape, weight or order is
/// impossible. The others go on as usual. The first is also logged.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refused {
    /// The entity.
    pub entity: Entity,
    /// What is wrong with it.
    pub reason: String,
}

impl Refused {
    pub(crate) fn new(entity: Entity, reason: impl Display) -> Self {
        static FIRST: Once = Once::new();
        FIRST.call_once(|| {
            log::warn!("Clawfin left out {entity}: {reason}. `Refused` messages list any more.")
        });
        Self { entity, reason: reason.to_string() }
    }
}
