const MAX_SAMPLE: usize = 128;

/// A few values from all over a column.
pub(super) struct Sample {
    values: [f32; MAX_SAMPLE],
    len: usize,
}

impl Sample {
    /// `rows` must not be 0.
    pub(super) fn of(rows: usize, value: impl Fn(usize) -> f32) -> Self {
        let mut sample = Self { values: [0.0; MAX_SAMPLE], len: (rows / 8).clamp(8, MAX_SAMPLE) };
        // Golden-ratio steps: a fixed stride could fall in step with the rows of sorted input.
        for (nth, slot) in (1_u32..).zip(&mut sample.values[..sample.len]) {
            *slot =
                value(((u64::from(nth.wrapping_mul(0x9e37_79b9)) * rows as u64) >> 32) as usize);
        }
        sample
    }

    pub(super) fn quantile(&mut self, share: f32) -> f32 {
        let rank = (self.len as f32 * share) as usize;
        *self.values[..self.len].select_nth_unstable_by(rank, f32::total_cmp).1
    }
}

/// The part of `whole` where nearly all of `values` lie, so that strays cannot stretch the cells.
pub(super) fn trimmed_span(values: &[f32], whole: [f32; 2]) -> [f32; 2] {
    let mut sample = Sample::of(values.len(), |row| values[row]);
    let (low, high) = (sample.quantile(0.05), sample.quantile(0.95));
    let allowance = (high - low) * 0.3;
    if allowance > 0.0 {
        [whole[0].max(low - allowance), whole[1].min(high + allowance)]
    } else {
        whole
    }
}
