/// What an agent does, until it gets another order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Order {
    /// Stands, and faces its target. Others can push it, unless its weight is infinite.
    #[default]
    Hold,
    /// Walks to the goal of the [field](crate::Crowd::add_field) with this id.
    Follow(u64),
    /// Walks to a point, round any walls. Along a clear straight line it starts at once, and a short search takes a tick.
    GoTo([f32; 2]),
    /// Walks straight at its target until they touch, and stands while it has none.
    Chase,
    /// Chases its target if it can walk straight to it, and otherwise follows the field with this id.
    ChaseOrFollow(u64),
    /// Walks straight away from its target, which it keeps facing, and stands while it has none.
    Flee,
}
