//! Any settings and calls for the two games.

use crate::draw::Draw;
use crate::reopen::{Origin, assert_reopens};
use clawfin::claw::{self, Machine, Policy};
use clawfin::fish::{self, Ocean, PlayerId, Replay};
use clawfin::spatial::Index;

/// Records a game, which must then play the same from its file, on any backend.
pub fn ocean(bytes: &[u8]) -> bool {
    let mut draw = Draw(bytes);
    let preset = if draw.flag() { fish::Settings::classic } else { fish::Settings::new };
    let mut settings = preset(draw.below(60)).with_crowding(1.0 + f32::from(draw.byte()));
    draw.vary(&mut settings);
    draw.vary(&mut settings.rules);
    let Ok(mut ocean) = Ocean::new(settings) else { return false };
    let mut saved = ocean.snapshot();
    ocean.start_recording().unwrap();
    for _ in 0..40 {
        let Some(call) = draw.call() else { break };
        let (before, id) = (ocean.hash(), draw.below(100) as u64);
        let player = PlayerId(id % 4);
        let outcome = match call % 16 {
            0 => ocean.spawn(draw.point(), draw.number(), id).map(drop),
            1 => ocean.despawn(id).map(drop),
            2 => ocean.set_position(id, draw.point()),
            3 => ocean.set_radius(id, draw.number()),
            4 => ocean.set_species(id, draw.below(3) as u8),
            5 => ocean.join(id).map(drop),
            6 => ocean.join_at(draw.point(), draw.number(), id).map(drop),
            7 => ocean.steer(player, draw.point(), draw.number()),
            8 => ocean.respawn(player).map(drop),
            9 => ocean.leave(player),
            10 => ocean.explain(id).map(drop),
            other => {
                match other {
                    11 => saved = ocean.snapshot(),
                    12 => ocean.restore(&saved),
                    13 => ocean.refill(),
                    _ => (0..=id % 4).for_each(|_| ocean.step()),
                }
                Ok(())
            }
        };
        assert!(outcome.is_ok() || ocean.hash() == before, "{outcome:?} changed the ocean");
    }
    check_ocean(&ocean, Origin::Built);
    let replay = Replay::from_bytes(&ocean.stop_recording().unwrap().to_bytes()).unwrap();
    let (mut again, mut playback) = (Ocean::from(replay.start().clone()), replay.playback());
    again.set_index(Index::new(draw.backend()));
    while playback.step(&mut again).unwrap() {}
    assert_eq!(again.hash(), ocean.hash());
    ocean.ticks() > 0
}

/// Panics unless the ocean can be saved and opened, which checks every number in it.
pub(crate) fn check_ocean(ocean: &Ocean, origin: Origin) {
    let opened = fish::Snapshot::from_bytes(&ocean.snapshot().to_bytes());
    assert_reopens(opened.map(|opened| Ocean::from(opened).hash()), ocean.hash(), origin);
}

/// Plays a few ticks, unless there are so many fish that they would be slow.
pub(crate) fn swim_on(
    ocean: impl FnOnce() -> Option<Ocean>,
    settings: &fish::Settings,
    origin: Origin,
) -> bool {
    let Some(mut ocean) = is_small(settings).then(ocean).flatten() else { return false };
    (0..3).for_each(|_| ocean.step());
    check_ocean(&ocean, origin);
    true
}

fn is_small(settings: &fish::Settings) -> bool {
    let more = settings.rules.species.iter().map(|species| species.count);
    more.fold(settings.count, usize::saturating_add) < 500
}

/// Plays a machine by hand and by policy.
pub fn machine(bytes: &[u8]) -> bool {
    let mut draw = Draw(bytes);
    let mut settings = claw::Settings::new(draw.below(8), 1 + draw.below(2));
    draw.vary(&mut settings);
    draw.vary(&mut settings.rules);
    let dolls: Vec<_> =
        (0..draw.below(6)).map(|_| (draw.point(), draw.number(), draw.number())).collect();
    let made = if dolls.is_empty() {
        Machine::new(settings)
    } else {
        Machine::with_dolls(settings, dolls)
    };
    let Ok(mut machine) = made else { return false };
    let mut policy = if draw.flag() { Policy::greedy() } else { Policy::random() };
    for _ in 0..12 {
        let Some(call) = draw.call() else { break };
        let (before, claw) = (machine.hash(), draw.below(3));
        let outcome = match call % 5 {
            0 => machine.aim(claw, draw.number()),
            1 => machine.drop(claw, draw.number()),
            2 => machine.close(claw),
            _ => {
                play_on(&mut machine, &mut policy, draw.below(100), Origin::Built);
                Ok(())
            }
        };
        assert!(outcome.is_ok() || machine.hash() == before, "{outcome:?} changed the machine");
    }
    machine.ticks() > 0
}

/// Plays some ticks, and panics unless the machine can then be saved and opened.
pub(crate) fn play_on(machine: &mut Machine, policy: &mut Policy, ticks: usize, origin: Origin) {
    for _ in 0..ticks {
        policy.drive(machine);
        machine.step();
    }
    let opened = claw::Snapshot::from_bytes(&machine.snapshot().with_policy(policy).to_bytes());
    assert_reopens(opened.map(|opened| Machine::from(opened).hash()), machine.hash(), origin);
}
