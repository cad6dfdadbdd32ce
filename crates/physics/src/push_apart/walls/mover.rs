//! What `escape` and `slide` both work on.

use super::obstacles::{Obstacle, Obstacles};

/// One circle among obstacles.
pub(super) struct Mover<'a> {
    pub(super) obstacles: Obstacles<'a>,
    pub(super) radius: f64,
    pub(super) skin: f64,
    /// The obstacles that were last asked for.
    pub(super) near: &'a mut Vec<Obstacle>,
}
