//! What a client sees of the ocean, in eight bytes a fish. `docs/protocol.md` has the layout.

use crate::json::edges;
use crate::link::{MORE_REQUESTS, PROTOCOL};
use clawfin::fish::{Fish, Ocean};
use serde_json::{Value, json};
use std::f32::consts::TAU;

pub(crate) const HEADER_BYTES: usize = 32;
pub(crate) const FISH_BYTES: usize = 8;

/// Tells a client what does not change.
pub(crate) fn hello(ocean: &Ocean) -> Value {
    let settings = ocean.settings();
    let zones = settings.rules.zones.iter().map(|zone| json!({ "name": zone.name, "area": edges(zone.within(settings.bounds)), "cap": zone.cap }));
    json!({ "type": "hello", "protocol": PROTOCOL, "more_requests": MORE_REQUESTS, "origin": ocean.origin(), "bounds": edges(settings.bounds), "zones": zones.collect::<Vec<_>>() })
}

pub(crate) struct Frame<'a> {
    pub(crate) centre: [f32; 2],
    pub(crate) reach: f32,
    /// The client's own fish or the one that it picked, which comes first. The others' kinds are as it sees them.
    pub(crate) subject: Option<Fish>,
    /// The others.
    pub(crate) rows: &'a [u32],
    /// How many others there were before they were thinned.
    pub(crate) in_view: usize,
    pub(crate) score: f32,
    /// Each with the place of its fish in the frame.
    pub(crate) names: &'a [(u8, &'a str)],
    /// The ticks of grace that the subject and the named have left, if any, each with the place of its fish.
    pub(crate) graces: &'a [(u8, u32)],
}

impl Frame<'_> {
    pub(crate) fn encode(&self, ocean: &Ocean) -> Vec<u8> {
        let (rules, own) = (&ocean.settings().rules, usize::from(self.subject.is_some()));
        let all = || {
            self.subject
                .into_iter()
                .chain(self.rows.iter().filter_map(|&row| ocean.fish().at(row as usize)))
        };
        let offset = |fish: &Fish| [0, 1].map(|axis| fish.position[axis] - self.centre[axis]);
        let unit = all().flat_map(|fish| offset(&fish)).fold(1.0, |far, part| part.abs().max(far))
            / f32::from(i16::MAX);
        let radius = self.subject.map_or(rules.reference_radius, |fish| fish.radius);

        let mut bytes = Vec::with_capacity(
            HEADER_BYTES
                + FISH_BYTES * (own + self.rows.len())
                + name_bytes(self.names)
                + grace_bytes(self.graces.len()),
        );
        bytes.extend([own as u8, self.names.len() as u8]);
        bytes.extend(((own + self.rows.len()) as u16).to_le_bytes());
        bytes.extend(
            [ocean.ticks() as u32, (own + self.in_view) as u32]
                .map(u32::to_le_bytes)
                .as_flattened(),
        );
        bytes.extend(
            [self.centre[0], self.centre[1], unit, self.reach, self.score]
                .map(f32::to_le_bytes)
                .as_flattened(),
        );
        let has_grace =
            |place: usize| self.graces.iter().any(|&(graced, _)| usize::from(graced) == place);
        for (place, fish) in all().enumerate() {
            let species = &rules.species[usize::from(fish.species)];
            let kind = match () {
                () if species.speed == 0.0 && !species.eats => 3,
                () if species.eats && fish.radius > rules.eat_ratio * radius => 2,
                () if has_grace(place)
                    || (own == 1 && has_grace(0) && ocean.player_of(fish.id).is_some()) =>
                {
                    0
                }
                () => u8::from(radius > rules.eat_ratio * fish.radius),
            };
            bytes.extend((fish.id as u16).to_le_bytes());
            bytes.extend(
                offset(&fish)
                    .map(|part| ((part / unit).round() as i16).to_le_bytes())
                    .as_flattened(),
            );
            bytes.extend([
                ((fish.radius.log2() + 2.0) * 20.0).round() as u8,
                facing(fish.heading) << 2 | kind,
            ]);
        }
        for &(place, name) in self.names {
            bytes.extend([place, name.len() as u8].iter().chain(name.as_bytes()));
        }
        bytes.push(self.graces.len() as u8);
        for &(place, ticks) in self.graces {
            bytes.push(place);
            bytes.extend(u16::try_from(ticks).unwrap_or(u16::MAX).to_le_bytes());
        }
        bytes
    }
}

pub(crate) fn name_bytes(names: &[(u8, &str)]) -> usize {
    names.iter().map(|(_, name)| 2 + name.len()).sum()
}

pub(crate) fn grace_bytes(graces: usize) -> usize {
    1 + 3 * graces
}

/// From 1 to 63 for the sixty-thirds of a turn, or 0 for no direction.
pub(crate) fn facing([x, y]: [f32; 2]) -> u8 {
    if [x, y] == [0.0; 2] {
        0
    } else {
        1 + ((y.atan2(x) / TAU * 63.0).round() as i32).rem_euclid(63) as u8
    }
}
