/// What an agent does, until it gets another order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Order {
    /// Stands, and faces its target. Others can push it, unless its weight is infinite.
    #[default]
    Hold,
    /// Walks to the goal of the [field](crate::Crowd::add_field) with this id.
    Follow(u64),
    /// Walks to a point, round any walls.
    GoTo([f32; 2]),
    /// Walks straight at its target until they touch, and stands while it has none.
    Chase,
    /// Chases its target, and follows the field with this id while it has none.
    ChaseOrFollow(u64),
    /// Walks straight away from its target, which it keeps facing, and stands while it has none.
    Flee,
}
