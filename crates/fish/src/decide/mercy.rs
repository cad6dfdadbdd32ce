//! How the fish around a player go easy on one who is in grace, or who is still small.

use super::aim::Intents;
use super::decision::{Decision, Intent};
use super::headings::{Headings, set_heading};
use crate::players::Players;
use crate::state::State;
use crate::{Fish, Player, Rules};
use clawfin_core::lanes::LANES;
use clawfin_spatial::Index;
use glam::Vec2;

/// A player at no more than this share of their speed counts as idle, and no threat gives way to them.
const SWIMMING: f32 = 0.5;

/// Changes the decisions of the fish around each player, in order of the players' ids.
pub(super) fn show_mercy(
    State { settings, shoal, players, .. }: &State,
    index: &Index,
    intents: &mut [Intents],
    headings: &mut [Headings],
) {
    let rules = &settings.rules;
    for player in players.living().filter(|player| player.grace > 0 || player.help(rules) > 0.0) {
        let near = index.centred_in(player.surroundings(rules)).expect("fish are within limits");
        near.for_each(|fish| {
            let (row, block, lane) = (fish.slot(), fish.slot() / LANES, fish.slot() % LANES);
            if players.owner(fish.key()).is_some() {
                return;
            }
            let decided = intents[block].decision(lane, &headings[block], shoal);
            let decision = merciful(decided, &shoal.fish(row), player, players, rules);
            set_heading(headings, row, decision.heading);
            if decision.intent != decided.intent {
                intents[block].give_up_chase(lane);
            }
        });
    }
}

/// What a fish in a player's surroundings does in place of `decision`.
pub(super) fn merciful(
    mut decision: Decision,
    fish: &Fish,
    player: &Player,
    players: &Players,
    rules: &Rules,
) -> Decision {
    // Otherwise a small friend would shield a large player from every hunter.
    let hunted = decision.target.and_then(|target| players.of_fish(target));
    if hunted.is_some_and(|hunted| hunted.id != player.id) {
        return decision;
    }
    let offset = Vec2::from(fish.position) - Vec2::from(player.fish.position);
    let gap = player.gap_to(fish);
    let species = &rules.species[usize::from(fish.species)];
    let is_threat = species.eats && fish.radius > rules.eat_ratio * player.fish.radius;
    let head_start = &rules.head_start;

    let is_spared = player.grace > 0 && decision.target == Some(player.fish.id);
    let wary_gaps = player.eased(rules, rules.sight, head_start.chase_range)..rules.sight;
    let is_wary = is_threat
        && species.speed > 0.0
        && decision.intent != Intent::Flee
        && wary_gaps.contains(&gap)
        && Vec2::from(player.input).length() > SWIMMING;
    if is_spared || is_wary {
        // A hunter that only stopped would be waiting there when the grace ends.
        let share = if is_wary { 1.0 } else { rules.wander_share };
        let heading = (offset.normalize_or_zero() * share).into();
        decision = Decision { intent: Intent::Wander, target: None, heading };
    }

    let share = match () {
        () if is_threat && gap < rules.sight => head_start.threat_speed,
        () if player.outsizes(rules, fish.radius) && gap < rules.flee_range => {
            head_start.food_speed
        }
        () => return decision,
    };
    let speed = Vec2::from(decision.heading).length() * rules.speed_of(fish);
    let limit = share * rules.speed_of(&player.fish);
    if speed > limit {
        let factor = player.eased(rules, 1.0, limit / speed);
        decision.heading = decision.heading.map(|part| part * factor);
    }
    decision
}
