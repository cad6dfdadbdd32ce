//! The calls of a crowd that lend memory, or fill structs of C's own.

use crate::call::{ClawfinStatus, call};
use crate::calls::ClawfinAgent;
use crate::convert::ToC;
use crate::pointers::{buffer, column, copy_out, fill, given, initialise, put};
use crate::{ClawfinCrowd, ClawfinIndex};
use clawfin::crowd::{Error, Event};
use clawfin_host::calls;
use std::mem::MaybeUninit;

/// Every agent, as columns of `len` rows. Any tick may reorder them.
#[repr(C)]
pub struct ClawfinAgents {
    pub len: usize,
    pub ids: *const u64,
    pub tags: *const u64,
    pub xs: *const f32,
    pub ys: *const f32,
    /// From before the last tick, to draw between ticks.
    pub previous_positions: *const [f32; 2],
    pub radii: *const f32,
    pub velocities: *const [f32; 2],
    /// The unit direction that each faces.
    pub headings: *const [f32; 2],
    pub teams: *const u8,
    /// The id of the nearest enemy that each saw at the start of the last tick, or else 0.
    pub targets: *const u64,
    /// CLAWFIN_STATUS_ constants.
    pub statuses: *const u8,
    /// The length of all the moves of each, to animate its walk.
    pub walked: *const f32,
}

/// Every projectile in flight, as columns of `len` rows.
#[repr(C)]
pub struct ClawfinProjectiles {
    pub len: usize,
    pub ids: *const u64,
    pub tags: *const u64,
    pub positions: *const [f32; 2],
    pub previous_positions: *const [f32; 2],
    pub velocities: *const [f32; 2],
}

/// A crowd's event: `agent` has another `target`, which is 0 for none.
pub const CLAWFIN_EVENT_TARGET_CHANGED: u32 = 6;
/// A crowd's event: a blast with `tag` reached `agent`, with a `strength` from 1 at its centre to 0 at its rim.
pub const CLAWFIN_EVENT_BLASTED: u32 = 7;
/// A crowd's event: `agent` has reached its goal, or the group that stands around that.
pub const CLAWFIN_EVENT_ARRIVED: u32 = 8;
/// A crowd's event: `agent` has no way to its goal.
pub const CLAWFIN_EVENT_UNREACHABLE: u32 = 9;
/// A crowd's event: `projectile`, with `tag`, hit `agent` at `position`.
pub const CLAWFIN_EVENT_HIT: u32 = 10;
/// A crowd's event: `projectile`, with `tag`, ended at `position`. `wall` is the tile that stopped it, or -1 twice.
pub const CLAWFIN_EVENT_SPENT: u32 = 11;

/// Something that happened in a tick. Its kind says which other fields count, and the rest are 0.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ClawfinCrowdEvent {
    pub kind: u32,
    pub strength: f32,
    pub agent: u64,
    pub target: u64,
    pub projectile: u64,
    pub tag: u64,
    pub position: [f32; 2],
    pub wall: [i32; 2],
}

impl ClawfinCrowdEvent {
    fn of(event: &Event) -> Option<Self> {
        let of = |kind| Self { kind, ..Self::default() };
        Some(match *event {
            Event::TargetChanged { agent, target, .. } => {
                Self { agent, target: target.to_c(), ..of(CLAWFIN_EVENT_TARGET_CHANGED) }
            }
            Event::Blasted { agent, tag, strength, .. } => {
                Self { agent, tag, strength, ..of(CLAWFIN_EVENT_BLASTED) }
            }
            Event::Arrived { agent, .. } => Self { agent, ..of(CLAWFIN_EVENT_ARRIVED) },
            Event::Unreachable { agent, .. } => Self { agent, ..of(CLAWFIN_EVENT_UNREACHABLE) },
            Event::Hit { agent, projectile, tag, position, .. } => {
                Self { agent, projectile, tag, position, ..of(CLAWFIN_EVENT_HIT) }
            }
            Event::Spent { projectile, tag, position, wall, .. } => {
                Self { projectile, tag, position, wall: wall.to_c(), ..of(CLAWFIN_EVENT_SPENT) }
            }
            _ => return None,
        })
    }
}

/// Adds such an agent at each of `len` positions, which are two numbers each. `ids` has room for `len`. A null `agent`
/// has the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_crowd_spawn_many(
    crowd: Option<&mut ClawfinCrowd>,
    positions: *const f32,
    len: usize,
    agent: *const ClawfinAgent,
    ids: *mut u64,
) -> ClawfinStatus {
    call(|| unsafe {
        let (positions, ids) =
            (column("positions", positions.cast(), len)?, buffer("ids", ids, len)?);
        let agent = ClawfinAgent::changes("agent", agent)?;
        fill(ids, calls::crowd::spawn_many(given("crowd", crowd)?, positions.to_vec(), agent)?);
        Ok(())
    })
}

/// Fills `agent` from the one with this id, for you to change and give to `clawfin_crowd_update`. Pass `sizeof` the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_crowd_agent(
    crowd: Option<&ClawfinCrowd>,
    id: u64,
    agent: *mut ClawfinAgent,
    size: usize,
) -> ClawfinStatus {
    call(|| {
        let (found, ()) = given("crowd", crowd)?.get(id).ok_or(Error::UnknownAgent(id))?;
        unsafe { initialise("agent", agent, size, found.to_c()) }
    })
}

/// Lends the columns of the agents.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_crowd_agents(
    crowd: Option<&ClawfinCrowd>,
    agents: Option<&mut MaybeUninit<ClawfinAgents>>,
) -> ClawfinStatus {
    let lend = |crowd: &ClawfinCrowd| {
        let all = crowd.agents();
        ClawfinAgents {
            len: all.len(),
            ids: all.ids().as_ptr(),
            tags: all.tag.as_ptr(),
            xs: all.x.as_ptr(),
            ys: all.y.as_ptr(),
            previous_positions: all.previous.as_ptr(),
            radii: all.radius.as_ptr(),
            velocities: all.velocity.as_ptr(),
            headings: all.heading.as_ptr(),
            teams: all.team.as_ptr(),
            targets: all.target.as_ptr(),
            statuses: all.status.as_ptr().cast(),
            walked: all.walked.as_ptr(),
        }
    };
    call(|| put("agents", agents, || given("crowd", crowd).map(lend)))
}

/// Lends the columns of the projectiles.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_crowd_projectiles(
    crowd: Option<&ClawfinCrowd>,
    projectiles: Option<&mut MaybeUninit<ClawfinProjectiles>>,
) -> ClawfinStatus {
    let lend = |crowd: &ClawfinCrowd| {
        let all = crowd.projectiles();
        ClawfinProjectiles {
            len: all.len(),
            ids: all.ids().as_ptr(),
            tags: all.tag.as_ptr(),
            positions: all.position.as_ptr(),
            previous_positions: all.previous.as_ptr(),
            velocities: all.velocity.as_ptr(),
        }
    };
    call(|| put("projectiles", projectiles, || given("crowd", crowd).map(lend)))
}

/// What happened in the last tick, in an order that is the same everywhere. `count` gets the number of events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_crowd_events(
    crowd: Option<&ClawfinCrowd>,
    events: *mut ClawfinCrowdEvent,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ClawfinStatus {
    call(|| {
        let all: Vec<_> =
            given("crowd", crowd)?.events().iter().filter_map(ClawfinCrowdEvent::of).collect();
        unsafe { copy_out("events", &all, events, capacity, count) }
    })
}

/// Lends the agents as an index to query, whose keys are their ids. Team `n` is the layer `1 << n`.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_crowd_index(
    crowd: Option<&ClawfinCrowd>,
    index: Option<&mut MaybeUninit<*const ClawfinIndex>>,
) -> ClawfinStatus {
    call(|| put("index", index, || Ok(std::ptr::from_ref(given("crowd", crowd)?.index()))))
}
