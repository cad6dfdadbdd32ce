//! Phase 4: newcomers bring the ocean back to its population.

use crate::{Rules, Settings};
use clawfin_internal::random::{Dice, Stream};
use clawfin_physics::{Bodies, Body};
use clawfin_spatial::MAX_COORDINATE;

pub(crate) fn refill(
    fish: &mut Bodies,
    settings: &Settings,
    reference_radius: f32,
    dice: Dice,
    mut appeared: impl FnMut(Body),
) {
    let Settings { population, bounds, rules, .. } = settings;
    for row in fish.len()..*population {
        let mut random = dice.stream(fish.next_id());
        let radius = reference_radius * size_factor(rules, &mut random);
        let radius = if radius > rules.min_newcomer_radius {
            radius.min(MAX_COORDINATE)
        } else {
            rules.min_newcomer_radius
        };
        let position = [0, 1].map(|axis| {
            let (low, high) = (bounds.min[axis] + radius, bounds.max[axis] - radius);
            let place = random.between(low, high);
            if low > high {
                bounds.centre()[axis]
            } else if place > high {
                high
            } else {
                place
            }
        });
        if let Some(newcomer) = fish.spawn(position, radius, 0).ok().and_then(|_| fish.at(row)) {
            appeared(newcomer);
        }
    }
}

fn size_factor(rules: &Rules, random: &mut Stream) -> f32 {
    let mut pick = random.unit() * rules.newcomers.iter().map(|band| band.share).sum::<f32>();
    let mut bounds = (0.0, 0.0);
    for band in rules.newcomers.iter().filter(|band| band.share > 0.0) {
        bounds = (band.from, band.to);
        pick -= band.share;
        if pick < 0.0 {
            break;
        }
    }
    random.between(bounds.0, bounds.1)
}
