//! Players whose links have dropped. Their fish stay in the ocean, idle and edible, so dropping is no escape.

use crate::limits::{ABSENCE_TICKS, ABSENTEES};
use clawfin::fish::{Ocean, PlayerId};
use std::collections::VecDeque;

/// In the order that they dropped.
#[derive(Default)]
pub(super) struct Absentees(VecDeque<Absentee>);

struct Absentee {
    ticket: String,
    player: PlayerId,
    since: u64,
}

impl Absentees {
    pub(super) fn add(&mut self, ticket: String, player: PlayerId, tick: u64) {
        self.0.push_back(Absentee { ticket, player, since: tick });
    }

    pub(super) fn claim(&mut self, ticket: &str) -> Option<PlayerId> {
        let nth = self.0.iter().position(|absentee| absentee.ticket == ticket)?;
        self.0.remove(nth).map(|absentee| absentee.player)
    }

    /// Removes one who has been away too long. If there are too many, it removes the one with the least to lose, so
    /// that a flood of new players cannot push out the rest.
    pub(super) fn pop_overdue(&mut self, ocean: &Ocean) -> Option<PlayerId> {
        let score =
            |nth: &usize| ocean.player(self.0[*nth].player).map_or(0, |player| player.score as u64);
        let nth = match ocean.ticks() >= self.0.front()?.since + ABSENCE_TICKS {
            true => 0,
            false if self.0.len() > ABSENTEES => (0..self.0.len()).rev().min_by_key(score)?,
            false => return None,
        };
        self.0.remove(nth).map(|absentee| absentee.player)
    }
}
