//! A flow that is paid for a little each tick.
//!
//! Only the plan and the payment are state: a flow is ready once its nodes are paid for, whatever work has been done. So clones
//! share the work, and a game that rolls back never does it twice.

use super::build::{Build, WORK_PER_NODE};
use super::flow::Flow;
use super::node::Node;
use super::plan::Plan;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

enum Work {
    /// With memory to use.
    Waiting(Vec<Node>),
    Running(Box<Build>),
    Done(Arc<Flow>),
}

#[derive(Clone)]
pub(crate) struct Job {
    pub(crate) plan: Plan,
    /// In nodes.
    pub(super) paid: u32,
    work: Arc<Mutex<Work>>,
}

impl Job {
    pub(crate) fn new(plan: Plan) -> Self {
        Self::replacing(plan, None)
    }

    /// Reuses the memory of an `old` flow, unless a snapshot still has that.
    pub(super) fn replacing(plan: Plan, old: Option<Arc<Flow>>) -> Self {
        let spare = old.and_then(Arc::into_inner).map(|flow| flow.nodes).unwrap_or_default();
        Self { plan, paid: 0, work: Arc::new(Mutex::new(Work::Waiting(spare))) }
    }

    pub(crate) fn owed(&self) -> u32 {
        (self.plan.window.nodes() + 1).saturating_sub(self.paid)
    }

    /// Does the work of so many more nodes. Returns the flow, once all are paid for.
    pub(crate) fn pay(&mut self, nodes: u32) -> Option<Arc<Flow>> {
        self.paid += nodes.min(self.owed());
        let mut work = self.work.lock().unwrap_or_else(PoisonError::into_inner);
        let mut build = match std::mem::replace(&mut *work, Work::Waiting(Vec::new())) {
            Work::Waiting(spare) => Box::new(Build::new(self.plan.clone(), spare)),
            Work::Running(build) => build,
            Work::Done(flow) => {
                *work = Work::Done(flow.clone());
                return (self.owed() == 0).then_some(flow);
            }
        };
        if self.owed() > 0 {
            build.advance(u64::from(self.paid) * WORK_PER_NODE);
            *work = Work::Running(build);
            return None;
        }
        build.advance(u64::MAX);
        let flow = Arc::new(build.flow);
        *work = Work::Done(flow.clone());
        Some(flow)
    }
}

impl fmt::Debug for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job").field("owed", &self.owed()).finish_non_exhaustive()
    }
}

/// Cuts each of `wants` to its share of `budget`. Shares are even, and what one does not need goes to the rest.
pub(crate) fn share(mut budget: u32, wants: &mut [u32]) {
    let mut order: Vec<usize> = (0..wants.len()).collect();
    order.sort_by_key(|&nth| wants[nth]);
    for (done, nth) in order.into_iter().enumerate() {
        wants[nth] = wants[nth].min(budget.div_ceil((wants.len() - done) as u32));
        budget -= wants[nth];
    }
}
