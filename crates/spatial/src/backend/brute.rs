use crate::Backend;
use crate::broadphase::{Boxes, Broadphase, Query, Runs};

/// Offers every item for every query.
pub(super) struct Brute;

impl Broadphase for Brute {
    fn build(&mut self, _: Boxes<'_>, _: &mut [u32]) {}

    fn candidates(&self, _: &Query, runs: &mut Runs<'_>) {
        runs.push(0..u32::MAX);
    }

    fn insert(&mut self, _: u32, _: Boxes<'_>) -> bool {
        true
    }

    fn radius_holding(&self, _: [f32; 2], _: usize) -> Option<f32> {
        Some(f32::INFINITY)
    }

    fn duplicate(&self) -> Option<Box<dyn Broadphase>> {
        Some(Box::new(Self))
    }

    fn name(&self) -> &str {
        Backend::Brute.name()
    }
}
