//! Finds a spreadsheet's row of totals by its numbers, as its label may be in any language.

/// A sum that was taken in `f32` is off by about this share, however many digits are printed.
const ARITHMETIC: f64 = 1e-6;
/// A point is unlikely to come this close to a sum by chance, as a share of the scene's width.
const SHARP: f64 = 1e-3;

/// These decide only where the numbers cannot, as when the total of a single row is a copy of it.
const WORDS: [&str; 10] = [
    "total",
    "totals",
    "subtotal",
    "grand total",
    "sum",
    "somme",
    "summe",
    "gesamt",
    "suma",
    "totale",
];

/// What a row holds outside the columns that are read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Label {
    /// Numbers, or there are no such columns.
    None,
    /// Some text, or a blank where other rows have something.
    Text,
    /// A word for a total.
    Total,
}

impl Label {
    pub(super) fn of(field: &str, column_is_used: bool) -> Self {
        let word = field.trim_end_matches([':', ' ']);
        if WORDS.iter().any(|total| word.eq_ignore_ascii_case(total)) {
            Self::Total
        } else if !column_is_used || field.replace(',', ".").parse::<f64>().is_ok() {
            Self::None
        } else {
            Self::Text
        }
    }
}

/// A number as a file shows it.
#[derive(Clone, Copy, Default)]
pub(super) struct Printed {
    pub(super) value: f64,
    /// Half its last digit.
    rounding: f64,
}

impl Printed {
    pub(super) fn new(value: f64, text: &str) -> Self {
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let decimals = digits.split_once(['.', ',']).map_or(0, |parts| parts.1.len() as i32);
        let last_digit = exponent.parse().unwrap_or(0_i32).saturating_sub(decimals);
        Self { value, rounding: 0.5 * 10_f64.powi(last_digit.min(15)) }
    }
}

/// A row's x, y and radius. Other columns are no guide, as a row of totals may hold their means.
pub(super) type Circle = [Printed; 3];

/// One column, over some rows.
#[derive(Clone, Copy)]
struct Sum {
    value: f64,
    rounding: f64,
    magnitude: f64,
    min: f64,
    max: f64,
}

impl Sum {
    /// How far a total may be from this sum, as a sheet adds its numbers before it rounds them.
    fn slack(&self, total: Printed) -> f64 {
        // Just short of the limit, which small whole numbers reach far more often than rounding does.
        (0.999 * (self.rounding + total.rounding)).max(ARITHMETIC * self.magnitude)
    }

    fn is_near(&self, total: Printed) -> bool {
        (total.value - self.value).abs() <= self.slack(total)
    }

    fn is_exactly(&self, total: Printed) -> bool {
        (total.value - self.value).abs() <= total.rounding.max(ARITHMETIC * self.magnitude)
    }

    /// Whether a total lies well outside the rows' range.
    fn is_cleared_by(&self, total: Printed) -> bool {
        (total.value - self.max).max(self.min - total.value) > self.slack(total)
    }

    /// Whether an ordinary row would seldom be so near to this sum.
    fn singles_out(&self, total: Printed) -> bool {
        self.is_cleared_by(total) || self.slack(total) < SHARP * (self.max - self.min)
    }
}

/// The sums of some rows.
pub(super) struct Sums {
    rows: usize,
    /// Rows at (0, 0), which add nothing to the place.
    rows_at_zero: usize,
    columns: [Sum; 3],
}

impl Sums {
    pub(super) fn new() -> Self {
        let empty = Sum { value: 0.0, rounding: 0.0, magnitude: 0.0, min: f64::MAX, max: f64::MIN };
        Self { rows: 0, rows_at_zero: 0, columns: [empty; 3] }
    }

    pub(super) fn add(&mut self, row: Circle) {
        self.rows += 1;
        self.rows_at_zero += usize::from(is_at_zero(row));
        for (sum, Printed { value, rounding }) in self.columns.iter_mut().zip(row) {
            sum.value += value;
            sum.rounding += rounding;
            sum.magnitude += value.abs();
            (sum.min, sum.max) = (sum.min.min(value), sum.max.max(value));
        }
    }

    /// Whether `row` holds these sums, and not by a likely chance.
    pub(super) fn are_in(&self, row: Circle, label: impl FnOnce() -> Label) -> bool {
        let all = |holds: fn(&Sum, Printed) -> bool| {
            self.columns.iter().zip(row).all(|(sum, total)| holds(sum, total))
        };
        if self.rows == 0 || !all(Sum::is_near) {
            return false;
        }
        let ([xs, ys, radii], [x, y, radius]) = (&self.columns, row);
        let (label, is_exact) = (label(), all(Sum::is_exactly));
        let place_tells = xs.singles_out(x) && ys.singles_out(y);
        if label == Label::Total && (is_exact || place_tells) {
            true
        } else if is_at_zero(row) {
            // The places of any symmetric scene add up to its middle.
            false
        } else if radius.value > radii.max {
            let fewest_rows = if label == Label::None { 3 } else { 2 };
            self.rows >= fewest_rows && (is_exact || place_tells || radii.is_cleared_by(radius))
        } else {
            // Points have no radius to add up, and one corner of a square is the sum of the others.
            self.rows - self.rows_at_zero >= 3 && place_tells
        }
    }
}

fn is_at_zero([x, y, _]: Circle) -> bool {
    x.value == 0.0 && y.value == 0.0
}
