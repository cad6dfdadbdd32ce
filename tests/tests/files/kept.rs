//! Files that earlier releases wrote. Never regenerate one: every later release must open it. An ocean goes on
//! to the same hash. Worlds, machines and crowds go on under the present rules, so a fix there renews theirs.

use crate::games::formats;
use clawfin::physics::{self, BodyType, Event, World};
use std::path::Path;

/// Each format, its version, and the hash 1,000 ticks on.
const KEPT: [(&str, u32, u64); 10] = [
    ("ocean", 1, 0x01e9_dc1c_2ba5_ebd8),
    ("ocean", 2, 0x01e9_dc1c_2ba5_ebd8),
    ("replay", 1, 0xe712_0ef3_0476_1ae6),
    ("replay", 2, 0xcd9e_a6b2_e823_43be),
    ("world", 1, 0x7605_9a04_2b11_979f),
    ("world", 2, 0xc46d_ff35_a61f_ffab),
    ("machine", 1, 0xdf77_89fd_c6b8_4173),
    ("crowd", 1, 0x8b6b_7dfc_a554_49ff),
    ("dqn", 1, 0x2644_2785_7d44_59b9),
    ("evolution", 1, 0xad85_8ae3_8396_68f9),
];

#[test]
fn every_kept_file_opens_and_plays_on_to_its_hash() {
    let formats = formats();
    let found = KEPT.map(|(name, version, _)| {
        let path =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("data/{name}-{version}.clawfin"));
        let (_, _, open) = formats.iter().find(|format| format.0 == name).unwrap();
        (name, version, open(&std::fs::read(path).unwrap(), 1000).unwrap().0)
    });
    assert!(found == KEPT, "{found:x?}");
}

#[test]
fn the_kept_files_of_present_versions_open_whole() {
    let files = [
        ("world", &include_bytes!("../../data/world-2.clawfin")[..]),
        ("crowd", include_bytes!("../../data/crowd-1.clawfin")),
    ];
    for (name, _, open) in formats() {
        for (_, file) in files.iter().filter(|file| file.0 == name) {
            assert!(open(file, 0).unwrap().1 == *file, "{name}");
        }
    }
}

/// The values are those of `games::world` in the release that wrote the file.
#[test]
fn the_world_of_the_first_version_opens_whole() {
    let file = include_bytes!("../../data/world-1.clawfin");
    let world = World::from(physics::Snapshot::from_bytes(file).unwrap());
    assert_eq!((world.steps(), world.bodies().len(), world.walls().count()), (70, 9, 4));
    assert!(world.walls().all(|wall| wall.tag == 9));
    let [paddle, disc, ghost] = [5, 7, 16].map(|id| world.properties(id).unwrap());
    assert_eq!((paddle.mass, world.parts(5).count(), disc.restitution), (1.0, 1, 0.2));
    assert_eq!(
        (ghost.body_type, ghost.sensor, ghost.damping),
        (BodyType::Kinematic, true, [0.1, 0.2])
    );
    assert_eq!(world.motion(16).unwrap().velocity, [2.0, 0.0]);
    assert_eq!(world.cable_length(15), Ok(3.0));
    assert!(world.hinge_angle(6).unwrap() > 0.1);
}

#[test]
fn older_worlds_and_machines_lose_nothing_by_being_saved_again() {
    let files = [
        &include_bytes!("../../data/world-1.clawfin")[..],
        include_bytes!("../../data/machine-1.clawfin"),
    ];
    for (file, (name, _, open)) in files.into_iter().zip(&formats()[2..]) {
        let (hash, saved) = open(file, 100).unwrap();
        assert!(open(&saved, 100).unwrap() == (hash, saved), "{name}");
    }
}

#[test]
fn the_kept_world_goes_on_with_the_contacts_that_it_had() {
    let file = include_bytes!("../../data/world-1.clawfin");
    let mut world = World::from(physics::Snapshot::from_bytes(file).unwrap());
    let before: Vec<_> = world.touching_pairs().collect();
    world.step();
    let after: Vec<_> = world.touching_pairs().collect();
    assert!(before.iter().any(|ids| after.contains(ids)));
    for event in world.events() {
        let is_new = matches!(event, Event::Began { .. });
        assert_eq!(
            [before.contains(&event.ids()), after.contains(&event.ids())],
            [!is_new, is_new]
        );
    }
}

#[test]
fn a_file_of_each_present_version_is_kept() {
    for (name, file, _) in formats() {
        let version = u32::from_le_bytes(*file[12..].first_chunk().unwrap());
        assert!(KEPT.iter().any(|kept| (kept.0, kept.1) == (name, version)), "{name} {version}");
    }
}

#[test]
fn the_kept_oceans_have_their_origin_and_say_whether_they_had_behaviour() {
    let notes = |file: &[u8]| {
        let snapshot = clawfin::fish::Snapshot::from_bytes(file).unwrap();
        (snapshot.has_own_behaviour(), clawfin::fish::Ocean::from(snapshot).origin())
    };
    assert_eq!(notes(include_bytes!("../../data/ocean-1.clawfin")), (false, [0.0; 2]));
    assert_eq!(
        notes(include_bytes!("../../data/ocean-2.clawfin")),
        (true, [-8_238_000.25, 4_970_000.0])
    );
}

/// A player's grace is in a file only if its rules have one, so this is a layout of its own.
#[test]
fn the_kept_ocean_with_a_grace_goes_on_to_its_hash() {
    use clawfin::fish::{Ocean, Snapshot};
    let file =
        std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("data/ocean-2-grace.clawfin"));
    let mut ocean = Ocean::from(Snapshot::from_bytes(&file.unwrap()).unwrap());
    assert_eq!(ocean.players()[0].grace, 550);
    (0..1000).for_each(|_| ocean.step());
    assert_eq!(ocean.hash(), 0xc8af_0bc3_833f_200f);
}
