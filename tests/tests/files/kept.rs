//! Files that earlier releases wrote. Never regenerate one: every later release must open it, and go on from it
//! to the same hash.

use crate::games::formats;
use std::path::Path;

/// Each format, its version, and the hash 1,000 ticks on.
const KEPT: [(&str, u32, u64); 8] = [
    ("ocean", 1, 0x01e9_dc1c_2ba5_ebd8),
    ("ocean", 2, 0x01e9_dc1c_2ba5_ebd8),
    ("replay", 1, 0xe712_0ef3_0476_1ae6),
    ("replay", 2, 0xcd9e_a6b2_e823_43be),
    ("world", 1, 0x5300_0554_22c9_5722),
    ("machine", 1, 0xba3e_14b0_3e2d_5c82),
    ("dqn", 1, 0xe3ff_82f0_d14d_bfd7),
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
