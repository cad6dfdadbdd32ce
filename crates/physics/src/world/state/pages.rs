//! Where each body's contacts are kept: on the page of its strip if it is awake, or on that of its island.

use super::contacts::Page;
use clawfin_table::plain;
use std::sync::Arc;

/// A step cuts its bodies into at most this many strips.
pub(crate) const MAX_STRIPS: usize = 16;
/// Page 0 is empty, and the strips' come next.
const FIRST_ISLAND: usize = MAX_STRIPS + 1;

static EMPTY: Page = Page { discs: Vec::new(), contacts: Vec::new() };

plain! {
    /// A body's page, and its place by id among the bodies of that page. A new body has the empty page.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct Home {
        pub(crate) page: u32,
        pub(crate) nth: u32,
    }
}

impl Home {
    #[inline(always)]
    pub(crate) fn in_strip(strip: usize, nth: usize) -> Self {
        Self { page: strip as u32 + 1, nth: nth as u32 }
    }

    pub(crate) fn is_in_island(self) -> bool {
        self.page as usize >= FIRST_ISLAND
    }
}

/// Bodies that fell asleep together. It never changes, so snapshots share it.
#[derive(Debug)]
pub(crate) struct Island {
    /// By id. One that is despawned stays listed.
    pub(crate) members: Vec<u64>,
    pub(crate) page: Page,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pages {
    pub(crate) strips: [Page; MAX_STRIPS],
    /// Each with whether it is to wake. `None` is a place that is free.
    islands: Vec<Option<(Arc<Island>, bool)>>,
    free: Vec<u32>,
    /// The pages of those that are to wake.
    disturbed: Vec<u32>,
}

impl Pages {
    #[inline]
    pub(crate) fn page(&self, page: u32) -> &Page {
        match (page as usize).checked_sub(1).and_then(|strip| self.strips.get(strip)) {
            Some(page) => page,
            None => self.island(page).map_or(&EMPTY, |(island, _)| &island.page),
        }
    }

    /// The page of a body that is awake.
    pub(crate) fn page_mut(&mut self, page: u32) -> Option<&mut Page> {
        self.strips.get_mut((page as usize).checked_sub(1)?)
    }

    /// The island with this page, and whether it is to wake.
    pub(crate) fn island(&self, page: u32) -> Option<&(Arc<Island>, bool)> {
        self.islands.get((page as usize).checked_sub(FIRST_ISLAND)?)?.as_ref()
    }

    /// Returns its page.
    pub(crate) fn add_island(&mut self, island: Island) -> u32 {
        let place = self.free.pop().map_or(self.islands.len(), |place| place as usize);
        self.islands.resize(self.islands.len().max(place + 1), None);
        self.islands[place] = Some((island.into(), false));
        (FIRST_ISLAND + place) as u32
    }

    /// Has the next step wake this page's bodies, if they are an island.
    #[inline]
    pub(crate) fn disturb(&mut self, page: u32) {
        let place = (page as usize).checked_sub(FIRST_ISLAND);
        if let Some((_, is_disturbed)) = place.and_then(|place| self.islands[place].as_mut())
            && !std::mem::replace(is_disturbed, true)
        {
            self.disturbed.push(page);
        }
    }

    pub(crate) fn disturbed(&self) -> &[u32] {
        &self.disturbed
    }

    /// Forgets the islands that have woken, once their contacts have been read.
    pub(crate) fn drop_disturbed(&mut self) {
        for place in self.disturbed.drain(..).map(|page| page - FIRST_ISLAND as u32) {
            self.islands[place as usize] = None;
            self.free.push(place);
        }
    }
}
