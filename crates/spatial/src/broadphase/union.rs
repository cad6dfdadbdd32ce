//! The slots that are in any of several answers.

use super::runs::Run;

const ROOM: usize = 128;

/// Runs that may overlap. It has a fixed size, so with too many it also covers some of the slots between them.
pub(crate) struct Union {
    runs: [Run; ROOM],
    len: usize,
}

impl Union {
    #[inline]
    pub(crate) fn new() -> Self {
        Self { runs: [Run::default(); ROOM], len: 0 }
    }

    pub(crate) fn extend(&mut self, runs: &[Run]) {
        for &run in runs {
            let mut gap = 0;
            while self.len == ROOM || (gap > 0 && self.len > ROOM / 2) {
                self.join_within(gap);
                gap = 4 * gap + 8;
            }
            self.runs[self.len] = run;
            self.len += 1;
        }
    }

    /// Runs that have each slot once.
    pub(crate) fn disjoint(&mut self) -> &[Run] {
        self.join_within(0);
        &self.runs[..self.len]
    }

    /// Joins the runs that have at most `gap` slots between them.
    fn join_within(&mut self, gap: u32) {
        self.runs[..self.len].sort_unstable_by_key(|run| run.start);
        let mut len = self.len.min(1);
        for nth in 1..self.len {
            let (run, last) = (self.runs[nth], &mut self.runs[len - 1]);
            if run.start <= last.end + gap {
                last.end = last.end.max(run.end);
            } else {
                self.runs[len] = run;
                len += 1;
            }
        }
        self.len = len;
    }
}
