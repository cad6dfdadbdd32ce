//! Picks the fish that one player's frame has room for.

use crate::frame::{FISH_BYTES, Frame, HEADER_BYTES, grace_bytes, name_bytes};
use clawfin::fish::{Ocean, Player, PlayerId};
use clawfin::spatial::Shape;
use std::collections::HashMap;

/// Twenty of these a second and the leaderboard stay under 30 kB.
const FRAME_BYTES: usize = 1360;
const NAMES_A_FRAME: usize = 6;

/// Keeps its memory from one frame to the next.
#[derive(Default)]
pub(super) struct Viewer {
    /// The gap to the rim of each fish in a view, and its row.
    seen: Vec<(f32, u32)>,
    rows: Vec<u32>,
}

impl Viewer {
    /// What a player sees, from where they are or where they died. Someone who has not joined sees the middle.
    pub(super) fn frame(
        &mut self,
        ocean: &Ocean,
        player: Option<&Player>,
        names: &HashMap<PlayerId, String>,
    ) -> Vec<u8> {
        let subject = player.filter(|player| player.alive).map(|player| player.fish);
        let (centre, radius) = match player {
            Some(player) => (player.fish.position, player.fish.radius),
            None => (ocean.settings().bounds.centre(), ocean.settings().rules.reference_radius),
        };
        let mut reach = 480.0 + 9.0 * radius;
        self.seen.clear();
        // Just after a step, the index's slots are the fish's rows.
        if let Ok(view) = ocean.index().touching(Shape::circle(centre, reach)) {
            view.for_each(|fish| {
                let [dx, dy] = [0, 1].map(|axis| fish.centre()[axis] - centre[axis]);
                if subject.is_none_or(|own| own.id != fish.key()) {
                    self.seen
                        .push(((dx * dx + dy * dy).sqrt() - fish.radius(), fish.slot() as u32));
                }
            });
        }
        let (in_view, nearer) =
            (self.seen.len(), |a: &(f32, u32), b: &(f32, u32)| a.0.total_cmp(&b.0));
        let room = |bytes: usize| (FRAME_BYTES - HEADER_BYTES - bytes) / FISH_BYTES - 1;
        if in_view > room(0) {
            self.seen.select_nth_unstable_by(room(0), nearer);
            self.seen.truncate(room(0) + 1);
        }
        self.seen.sort_unstable_by(nearer);

        let places = (u8::from(subject.is_some())..).zip(&self.seen);
        let others = places.filter_map(|(place, &(_, row))| {
            Some((place, ocean.player_of(ocean.fish().ids()[row as usize])?))
        });
        let others = others.take(NAMES_A_FRAME);
        let named = |(place, other): (u8, &Player)| Some((place, names.get(&other.id)?.as_str()));
        let mut names: Vec<(u8, &str)> = others.clone().filter_map(named).collect();
        let graces = player.map(|own| (0, own)).into_iter().chain(others);
        let mut graces: Vec<(u8, u32)> = graces
            .map(|(place, player)| (place, player.grace))
            .filter(|&(_, ticks)| ticks > 0)
            .collect();
        let room = room(name_bytes(&names) + grace_bytes(graces.len()));
        if let Some(&(first_left_out, _)) = self.seen.get(room) {
            reach = first_left_out.max(radius);
            names.retain(|&(place, _)| usize::from(place) < room);
            graces.retain(|&(place, _)| usize::from(place) < room);
        }
        self.rows.clear();
        self.rows.extend(self.seen.iter().take(room).map(|&(_, row)| row));
        let score = player.map_or(0.0, |player| player.score as f32);
        Frame {
            centre,
            reach,
            subject,
            rows: &self.rows,
            in_view,
            score,
            names: &names,
            graces: &graces,
        }
        .encode(ocean)
    }
}
