//! A crowd that can be searched while it is shared.

use clawfin::crowd::Crowd;
use clawfin::spatial::{Index, Items};
use clawfin::threads::alone;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

/// The crowd's own index sorts its rows, which would spoil the columns that a host has lent. So this keeps another,
/// which is built when it is first asked for after a change.
#[derive(Debug)]
pub struct IndexedCrowd {
    crowd: Crowd,
    index: OnceLock<Index>,
}

impl IndexedCrowd {
    /// The agents, whose keys are their ids. Team `n` is the layer `1 << n`.
    pub fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let (all, mut index) = (self.crowd.agents(), Index::default());
            let layers: Vec<_> = all.team.iter().map(|team| 1 << team).collect();
            let items = Items::circles(&all.x, &all.y, &all.radius).keys(all.ids()).layers(&layers);
            alone(|| index.rebuild(items).map(drop))
                .expect("a crowd's limits are within an index's");
            index
        })
    }
}

impl From<Crowd> for IndexedCrowd {
    fn from(crowd: Crowd) -> Self {
        Self { crowd, index: OnceLock::new() }
    }
}

impl Deref for IndexedCrowd {
    type Target = Crowd;

    fn deref(&self) -> &Crowd {
        &self.crowd
    }
}

impl DerefMut for IndexedCrowd {
    fn deref_mut(&mut self) -> &mut Crowd {
        self.index.take();
        &mut self.crowd
    }
}
