//! Binary files, with lengths and checksums that are made to fit.

use crate::games::{check_ocean, play_on, swim_on};
use crate::reopen::Origin;
use clawfin::claw::{self, Machine, Policy};
use clawfin::file::{HEADER, MAGIC, Reader, Writer, declared_size, split_parts};
use clawfin::fish::{self, Ocean, Replay};
use clawfin::physics::{self, World};
use clawfin::{Recording, Table, columns, plain};
use clawfin_learn::{Dqn, Evolution, Weights};

plain! {
    #[derive(Clone, Copy, Default)]
    enum Order {
        #[default]
        Hold,
        Move { to: [f32; 2] },
        Attack { target: u64 },
    }

    #[derive(Clone, Copy)]
    struct Command { unit: u64, order: Order }
}

columns! {
    #[derive(Clone, Copy, Default)]
    struct Unit { x: f32, health: i16, is_elite: bool, leader: Option<u64>, order: Order }
}

/// Opens a snapshot or a checkpoint of any kind, and goes on from it.
pub fn snapshot(bytes: &[u8]) -> bool {
    let file = sealed(bytes);
    if let Ok(snapshot) = fish::Snapshot::from_bytes(&file) {
        return swim_on(|| Some(snapshot.clone().into()), snapshot.settings(), Origin::Forged);
    }
    if let Ok(snapshot) = physics::Snapshot::from_bytes(&file) {
        let mut world = World::from(snapshot);
        (0..4).for_each(|_| world.step());
        crate::world::check(&world, Origin::Forged);
        return true;
    }
    if let Ok(mut crowd) = clawfin::crowd::Crowd::from_bytes(&file) {
        (0..4).for_each(|_| crate::crowd::step(&mut crowd));
        crate::crowd::check(&crowd, Origin::Forged);
        return true;
    }
    if let Ok(snapshot) = claw::Snapshot::from_bytes(&file) {
        let mut policy = snapshot.policy().cloned().unwrap_or_else(Policy::random);
        play_on(&mut snapshot.into(), &mut policy, 8, Origin::Forged);
        return true;
    }
    if let Ok(mut evolution) = Evolution::from_bytes(&file) {
        let settings = evolution.settings();
        let sizes = [settings.population, settings.oceans, settings.arena.count];
        let work = sizes
            .map(|size| size as u64)
            .into_iter()
            .fold(settings.arena.ticks, u64::saturating_mul);
        return work <= 2000 && evolution.advance().is_ok();
    }
    if let Ok(table) = Table::<Unit>::from_bytes(&file) {
        return Table::<Unit>::from_bytes(&table.to_bytes()).unwrap().hash() == table.hash();
    }
    if let Ok(recording) = Recording::<Command>::from_bytes(&file) {
        return recording.to_bytes() == file;
    }
    #[cfg(feature = "train")]
    if let Ok(training) = clawfin_learn::Training::from_bytes(&file) {
        return clawfin_learn::Training::from_bytes(&training.to_bytes())
            .unwrap()
            .weights()
            .is_ok();
    }
    Dqn::from_bytes(&file).is_ok_and(decides)
}

/// Plays a replay, on past any checkpoint that differs.
pub fn replay(bytes: &[u8]) -> bool {
    let Ok(replay) =
        Replay::from_bytes(&sealed_stream(bytes)).or_else(|_| Replay::from_bytes(&sealed(bytes)))
    else {
        return false;
    };
    // Any of its snapshots may ask for millions of fish, which is valid but slow.
    let is_many = |entry: &[u8]| entry.starts_with(b"countw") && entry[7..] != [0; 7];
    if bytes.windows(14).any(is_many) {
        return false;
    }
    let (mut ocean, mut playback) = (Ocean::from(replay.start().clone()), replay.playback());
    for _ in 0..30 {
        if playback.step(&mut ocean) == Ok(false) {
            break;
        }
    }
    check_ocean(&ocean, Origin::Forged);
    true
}

/// Opens a network's weights, and plays with them.
pub fn weights(bytes: &[u8]) -> bool {
    let Ok(weights) = Weights::from_bytes(bytes) else { return false };
    assert_eq!(Weights::from_bytes(&weights.to_bytes()).as_ref(), Ok(&weights));
    decides(Dqn::new(weights))
}

fn decides(mut player: Dqn) -> bool {
    let dolls = [20.0, 30.0, 70.0].map(|x| ([x, 95.0], 5.0, 2.0));
    let mut machine = Machine::with_dolls(claw::Settings::new(3, 1), dolls).unwrap();
    for _ in 0..10 {
        player.drive(&mut machine);
        machine.step();
    }
    true
}

/// The file with the right length and checksum, and likewise any file within it.
fn sealed(bytes: &[u8]) -> Vec<u8> {
    let mut file = bytes.to_vec();
    for start in (1..file.len()).rev().filter(|&at| bytes[at..].starts_with(MAGIC)) {
        let size = declared_size(&file[start..]).and_then(|size| usize::try_from(size).ok());
        size.and_then(|size| file[start..].get_mut(..size)).into_iter().for_each(seal);
    }
    seal(&mut file);
    file
}

/// The file with the right checksums in its envelope and in each whole part after that.
fn sealed_stream(bytes: &[u8]) -> Vec<u8> {
    let (envelope, parts) = split_parts(bytes);
    let mut rest = parts.rest();
    let mut file = Writer::from(sealed(envelope));
    while let Ok(length) = Reader::new(rest).count()
        && let Some(part) = rest.split_off(..length + 16)
    {
        file.part(|body| _ = body.raw(&part[12..][..length]));
    }
    [file.as_bytes(), rest].concat()
}

fn seal(file: &mut [u8]) {
    if let Some((covered, checksum)) =
        file.split_last_chunk_mut().filter(|parts| parts.0.len() >= HEADER)
    {
        let length = (covered.len() - HEADER) as u64;
        covered[HEADER - 8..HEADER].copy_from_slice(&length.to_le_bytes());
        *checksum = crc32fast::hash(covered).to_le_bytes();
    }
}
