//! Finds a spreadsheet's row of totals by its numbers, as its label may be in any language.

/// How far a total may be from its sum, as a share of the numbers in that. A sheet adds them before it rounds them.
const SLACK_IF_LABELLED: f64 = 1e-2;
const SLACK: f64 = 1e-4;

/// The total of a single row is a copy of it, which only a label tells from a second circle on the same spot.
const WORDS: [&str; 9] =
    ["total", "totals", "subtotal", "grand total", "sum", "somme", "summe", "suma", "totale"];

/// What a row holds outside the columns that are read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Label {
    /// Numbers, or there are no such columns.
    None,
    /// Some text, or a blank.
    Text,
    /// A word for a total.
    Total,
}

impl Label {
    pub(super) fn of(field: &str) -> Self {
        let word = field.trim_end_matches([':', ' ']);
        if WORDS.iter().any(|total| word.eq_ignore_ascii_case(total)) {
            Self::Total
        } else if field.parse::<f64>().is_ok() {
            Self::None
        } else {
            Self::Text
        }
    }
}

/// The sum of each column, over some rows.
pub(super) struct Sums<const N: usize> {
    rows: usize,
    sums: [f64; N],
    magnitudes: [f64; N],
}

impl<const N: usize> Sums<N> {
    pub(super) fn new() -> Self {
        Self { rows: 0, sums: [0.0; N], magnitudes: [0.0; N] }
    }

    pub(super) fn add(&mut self, row: [f64; N]) {
        self.rows += 1;
        for (nth, value) in row.into_iter().enumerate() {
            self.sums[nth] += value;
            self.magnitudes[nth] += value.abs();
        }
    }

    /// Whether `row` holds these sums, and not by a likely chance. Its first two numbers are a place, and the
    /// third is a radius.
    pub(super) fn are_in(&self, row: [f64; N], label: impl FnOnce() -> Label) -> bool {
        let agree = |slack: f64| {
            (0..N).all(|nth| (row[nth] - self.sums[nth]).abs() <= slack * self.magnitudes[nth])
        };
        agree(SLACK_IF_LABELLED)
            && match label() {
                Label::Total => self.rows >= 1,
                // Points have no radius to add up, so one of a lattice often is the sum of others.
                Label::Text => self.rows >= 2 && row[2] > 0.0,
                // So is the middle of a ring about zero.
                Label::None => {
                    self.rows >= 3 && row[2] > 0.0 && row[..2] != [0.0; 2] && agree(SLACK)
                }
            }
    }
}
