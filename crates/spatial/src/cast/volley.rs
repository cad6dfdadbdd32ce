//! The rays that go through the grid together.

use clawfin_simd::LANES;

/// How many there are at most.
pub(super) const RAYS: usize = 256;
pub(super) const IN_ORDER: [u32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];

/// Each ray as two records, to gather into lanes.
pub(super) struct Volley {
    /// Its origin and its unit direction.
    pub(super) lines: [[f32; 4]; RAYS],
    /// Its width, how far it is still wanted, its radius, and how far it goes if it has no end.
    pub(super) limits: [[f32; 4]; RAYS],
}

impl Volley {
    #[inline(always)]
    pub(super) fn wanted(&mut self, nth: u32) -> &mut f32 {
        &mut self.limits[nth as usize % RAYS][1]
    }
}

/// A number for each of some rays, with room for a vector past the last.
pub(super) struct List {
    pub(super) nths: [u32; RAYS + LANES],
    pub(super) len: usize,
}

impl List {
    pub(super) const EMPTY: Self = Self { nths: [0; _], len: 0 };

    #[inline(always)]
    pub(super) fn push_if(&mut self, nth: u32, is_kept: bool) {
        self.nths[self.len % RAYS] = nth;
        self.len += usize::from(is_kept);
    }
}
