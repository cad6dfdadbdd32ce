//! Flow fields.
//!
//! A *plan* says what to work out: a map, a goal, a size of agent and a window. A *flow* is its result, and depends on
//! nothing else. A *job* is a plan on its way to being a flow, and a `FlowField` is a few flows with their jobs.

mod build;
mod file;
mod flow;
mod flow_field;
mod goal;
mod islands;
mod job;
mod lay;
mod node;
mod plan;
mod queue;
mod sight;
mod wave;

pub(crate) use file::{read_goal, read_job, write_goal, write_job};
pub(crate) use flow::{Flow, View, Way};
pub use flow_field::FlowField;
pub use goal::Goal;
pub(crate) use goal::innermost;
pub(crate) use job::{Job, share};
pub(crate) use node::{Kind, Node};
pub(crate) use plan::{Plan, Window, size_of_agent};
