/// Something that happened in a tick.
///
/// Events come in this order: changes of target, by agent; blasts, in the order that they were set off and then by agent;
/// arrivals and unreachable goals, by agent; and then each projectile's events, by its id and then by time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// An agent has another target, or none.
    #[non_exhaustive]
    TargetChanged {
        /// Its id.
        agent: u64,
        /// The id of its target.
        target: Option<u64>,
    },
    /// A [`Blast`](crate::Blast) reached an agent.
    #[non_exhaustive]
    Blasted {
        /// Its id.
        agent: u64,
        /// The blast's tag.
        tag: u64,
        /// From 1 at the blast's centre to 0 at its rim.
        strength: f32,
    },
    /// An agent has reached its goal, or the group that has settled around that.
    #[non_exhaustive]
    Arrived {
        /// Its id.
        agent: u64,
    },
    /// An agent has no way to its goal. It goes as near as it can, and goes on if a way opens.
    #[non_exhaustive]
    Unreachable {
        /// Its id.
        agent: u64,
    },
    /// A projectile hit an agent.
    #[non_exhaustive]
    Hit {
        /// The agent's id.
        agent: u64,
        /// The projectile's id.
        projectile: u64,
        /// The projectile's tag.
        tag: u64,
        /// Where the projectile was.
        position: [f32; 2],
    },
    /// A projectile is gone: it hit its last agent or a wall, or its time ran out.
    #[non_exhaustive]
    Spent {
        /// Its id.
        projectile: u64,
        /// Its tag.
        tag: u64,
        /// Where it ended.
        position: [f32; 2],
        /// The column and row of the wall that stopped it. There is none for the map's edge.
        wall: Option<[u32; 2]>,
    },
}
