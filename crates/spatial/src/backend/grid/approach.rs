//! Closes in on the items nearest to a point, row by row outward from its own.

use super::hierarchy::{Hierarchy, Piece};
use super::level::Level;
use crate::broadphase::{Ball, Strip};
use std::ops::Range;

/// A longer stretch of a row is halved, so that the ball can shrink before its far half.
const STRETCH: usize = 24;

impl Hierarchy {
    /// Guesses the radius around `point` that holds `count` items, from the cells near it.
    pub(super) fn radius_holding(&self, point: [f32; 2], count: usize) -> Option<f32> {
        let mut level = self.levels.first()?;
        if !level.cells.is_near(point) {
            return None;
        }
        let mut guess = None;
        loop {
            let Some(([column, row], [columns, rows])) = level.cells.patch_around(point) else {
                return guess;
            };
            let items: usize =
                rows.clone().map(|row| self.slots(level, row, columns.clone()).len()).sum();
            if items == 0 {
                return guess;
            }
            guess =
                Some(level.cells.radius_holding(
                    [columns.len(), rows.len()],
                    count as f32 / (items as f32 + 0.5),
                ));
            match self.finer(level, self.slots(level, row, column..column + 1)) {
                Some(finer) if finer.cells.is_near(point) => level = finer,
                _ => return guess,
            }
        }
    }

    pub(super) fn approach(&self, ball: &mut Ball<'_>) {
        self.chains.loose().for_each(|slot| ball.push(slot..slot + 1));
        if let Some(outermost) = self.levels.first() {
            self.approach_level(outermost, ball);
        }
    }

    fn approach_level(&self, level: &Level, ball: &mut Ball<'_>) {
        if ball.gap_to(&level.cells.bounds().widened(level.margin)).is_some() {
            let foot =
                |strip: Strip| strip.foot_of(ball.centre().map(f64::from)).map(|at| at as f32);
            let [column, row] =
                level.cells.nearest_to(level.cells.strip().map_or(ball.centre(), foot));
            let mut sweep =
                |row| self.approach_row(level, [column, row], 0..level.cells.columns(), ball);
            let (mut above, mut below) = (Some((0..row).rev()), Some(row..level.cells.rows()));
            while above.is_some() || below.is_some() {
                below.take_if(|rows| !rows.next().is_some_and(&mut sweep));
                above.take_if(|rows| !rows.next().is_some_and(&mut sweep));
            }
        }
        if let Some(coarser) = level.coarser {
            self.approach_level(&self.levels[coarser], ball);
        }
    }

    /// Returns whether the ball may reach this row, and so those beyond it.
    fn approach_row(
        &self,
        level: &Level,
        [nearest, row]: [usize; 2],
        columns: Range<usize>,
        ball: &mut Ball<'_>,
    ) -> bool {
        let Some(reached) = columns_reached(level, row, ball) else { return false };
        let columns = columns.start.max(reached.start)..columns.end.min(reached.end);
        if columns.len() > 1 && self.slots(level, row, columns.clone()).len() > STRETCH {
            let middle = columns.start.midpoint(columns.end);
            let (low, high) = (columns.start..middle, middle..columns.end);
            for half in if nearest < middle { [low, high] } else { [high, low] } {
                self.approach_row(level, [nearest, row], half, ball);
            }
        } else if !columns.is_empty() {
            self.pieces(level, row, columns, |piece| match piece {
                Piece::Slots(slots) => ball.push(slots),
                Piece::Finer(finer) => self.approach_level(finer, ball),
            });
        }
        true
    }
}

/// The columns of `row` that the ball may reach, or `None` if it ends before that row.
#[inline(always)]
fn columns_reached(level: &Level, row: usize, ball: &Ball<'_>) -> Option<Range<usize>> {
    if let Some(strip) = level.cells.strip() {
        let part = ball.part_in(strip.widened(level.margin.into()))?;
        let [columns, rows] = level.cells.under(&part.widened(level.margin))?;
        return rows.contains(&row).then_some(columns);
    }
    let chord = ball.chord(level.cells.row_span(row, level.margin))?;
    Some(level.cells.under(&chord.widened(level.margin)).map_or(0..0, |[columns, _]| columns))
}
