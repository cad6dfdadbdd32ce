//! Files that are cut short, damaged, forged, older or newer.

use crate::games::{self, formats};
use clawfin::fish::{Error, Ocean, Replay, Snapshot};
use clawfin::spatial::Shape;
use clawfin::{claw, physics};

/// Makes the length and the checksum fit the contents again.
fn sealed(mut file: Vec<u8>) -> Vec<u8> {
    let end = file.len() - 4;
    file[16..24].copy_from_slice(&(end as u64 - 24).to_le_bytes());
    let checksum = crc32fast::hash(&file[..end]);
    file[end..].copy_from_slice(&checksum.to_le_bytes());
    file
}

fn find(file: &[u8], bytes: &[u8]) -> usize {
    file.windows(bytes.len()).position(|window| window == bytes).unwrap()
}

#[test]
fn a_file_that_is_cut_or_changed_anywhere_is_refused_by_name() {
    for (name, file, open) in formats() {
        for at in 0..file.len() {
            assert!(open(&file[..at], 0).unwrap_err().contains("truncated"), "{name} cut at {at}");
            let mut changed = file.clone();
            changed[at] ^= 1 << (at % 8);
            let message = open(&changed, 0).unwrap_err();
            assert!(
                at < 24 || message.contains("damaged: its checksum"),
                "{name} at {at}: {message}"
            );
        }
        assert!(open(&[&file[..], b"\n"].concat(), 0).unwrap_err().contains("bytes after its end"));
        assert!(open(b"x,y,radius\n", 0).unwrap_err().contains("not a Clawfin file"));
        let mut newer = file.clone();
        newer[12] += 1;
        let cause = format!("from a newer release: this one cannot read version {}", newer[12]);
        assert!(open(&sealed(newer), 0).unwrap_err().contains(&cause));
    }
    let message = Snapshot::from_bytes(&games::replay().0.to_bytes()).unwrap_err().to_string();
    assert_eq!(message, "the file is a replay, not a snapshot of an ocean");
}

#[test]
fn no_forged_file_makes_anything_panic() {
    for (name, file, open) in formats() {
        let mut opened = 0;
        for at in 24..file.len() - 8 {
            let patches =
                [&[file[at] ^ 1][..], &[0xff], &[0x7f], &[0; 4], &[0xff; 4]].map(<[u8]>::to_vec);
            for patch in patches {
                let mut forged = file.clone();
                forged[at..at + patch.len()].copy_from_slice(&patch);
                if name == "machine" {
                    let start = 8 + find(&file[8..], b"\x89CLAWFIN");
                    let end = start
                        + u64::from_le_bytes(*file[start - 8..].first_chunk().unwrap()) as usize;
                    forged.splice(start..end, sealed(forged[start..end].to_vec()));
                }
                opened += usize::from(open(&sealed(forged), 3).is_ok());
            }
        }
        assert!(opened > file.len() / 2, "{name}: only {opened} got past the checks");
    }
}

#[test]
fn a_world_that_has_run_out_of_ids_takes_no_more_bodies_and_its_machine_plays_on() {
    let dolls = [([50.0, 90.0], 5.0, 1.0)];
    let machine = claw::Machine::with_dolls(claw::Settings::default(), dolls).unwrap();
    let mut inner = machine.world().snapshot().to_bytes();
    let mut file = machine.snapshot().to_bytes();
    let start = find(&file, &inner);
    // The number of walls comes next, and tells the id from any other number.
    let marker = [machine.world().bodies().next_id(), machine.world().walls().len() as u64];
    let at = find(&inner, marker.map(u64::to_le_bytes).as_flattened());
    inner[at..at + 8].copy_from_slice(&((1_u64 << 62) - 1).to_le_bytes());
    let inner = sealed(inner);
    file[start..start + inner.len()].copy_from_slice(&inner);

    let mut world = physics::World::from(physics::Snapshot::from_bytes(&inner).unwrap());
    let arm = physics::Blueprint::arm([Shape::capsule([0.0; 2], [1.0; 2], 0.1)]);
    assert!(world.spawn(arm).unwrap_err().to_string().contains("`id`"));
    assert_eq!(world.snapshot().to_bytes(), inner);

    let mut machine = claw::Machine::from(claw::Snapshot::from_bytes(&sealed(file)).unwrap());
    (0..200).for_each(|_| machine.step());
    assert_eq!(machine.dolls().len(), 1);
}

#[test]
fn a_setting_that_a_file_lacks_is_off_and_one_that_we_lack_is_refused() {
    let file = games::ocean().snapshot().to_bytes();
    let (at, table) = (find(&file, b"rim_sight"), find(&file, b"rules") + 6);
    let mut older = [&file[..at - 8], &file[at + 11..]].concat();
    older[table] -= 1;
    let mut expected = games::ocean().settings().clone();
    expected.rules.rim_sight = false;
    assert_eq!(Snapshot::from_bytes(&sealed(older)).unwrap().settings(), &expected);

    for (at, cause) in [(at, "no setting `rules.sim_sight`"), (24, "version 2 of the rules")] {
        let mut newer = file.clone();
        newer[at] += 1;
        let message = Snapshot::from_bytes(&sealed(newer)).unwrap_err().to_string();
        assert!(message.contains("from a newer release") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_replay_that_differs_names_its_first_bad_checkpoint() {
    let mut file = games::replay().0.to_bytes();
    let steer = [[9].as_slice(), &3_u64.to_le_bytes(), &0_f32.to_le_bytes()].concat();
    // The player's third input, at tick 130, now points the other way.
    let sign = find(&file, &steer) + 16;
    file[sign] ^= 0x80;
    let replay = Replay::from_bytes(&sealed(file)).unwrap();
    let (mut ocean, mut playback) = (Ocean::from(replay.start().clone()), replay.playback());
    let error =
        std::iter::repeat_with(|| playback.step(&mut ocean)).take(1000).find_map(Result::err);
    assert!(
        matches!(error, Some(Error::Diverged { tick: 180, agreed: Some(120), .. })),
        "{error:?}"
    );
}
