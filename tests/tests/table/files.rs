//! Tables as bytes: whole, older, of another game, and damaged.

use crate::{Order, Unit, army, unit};
use clawfin::file::Format;
use clawfin::{Table, columns, plain};

fn refusal<R: clawfin::table::Row>(bytes: &[u8]) -> String {
    Table::<R>::from_bytes(bytes).unwrap_err().to_string()
}

#[test]
fn a_table_opens_whole_and_its_bytes_ignore_the_order_of_rows() {
    let mut table = army();
    let bytes = table.to_bytes();
    let opened = Table::<Unit>::from_bytes(&bytes).unwrap();
    assert!(opened.iter().eq(table.by_id()) && opened.next_id() == 41);
    table.sort_by_id();
    assert!(table.to_bytes() == bytes && table.hash() == opened.hash());
    assert!(Table::<Unit>::from_bytes(&Table::<Unit>::new().to_bytes()).unwrap().is_empty());
}

/// Never regenerate the file: every later release must open it, to this hash.
#[test]
fn the_kept_table_opens() {
    let kept = Table::<Unit>::from_bytes(include_bytes!("../../data/table-1.clawfin")).unwrap();
    assert!(kept.by_id().eq(army().by_id()));
    assert_eq!(kept.hash(), 0xa7ce_36fb_1a37_642e);
}

#[test]
fn a_game_can_add_columns_and_variants_and_move_them() {
    plain! {
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        enum NewOrder {
            Attack { target: u64 },
            #[default]
            Flee,
            Move { to: [f32; 2] },
            Hold,
        }
    }
    columns! {
        #[derive(Clone, Copy)]
        struct NewUnit { mana: u8, order: NewOrder, leader: Option<u64>, is_elite: bool, health: i16, x: f32 }
    }
    impl Default for NewUnit {
        fn default() -> Self {
            Self {
                mana: 30,
                order: NewOrder::Flee,
                leader: None,
                is_elite: false,
                health: 0,
                x: 0.0,
            }
        }
    }
    let opened = Table::<NewUnit>::from_bytes(&army().to_bytes()).unwrap();
    let [hold, attack] = [1, 6].map(|id| opened.get(id).unwrap());
    assert_eq!((hold.order, attack.order), (NewOrder::Hold, NewOrder::Attack { target: 5 }));
    assert_eq!((attack.x, attack.health, &*opened.mana), (1.25, 45, &[30; 37][..]));
}

#[test]
fn a_file_of_other_rows_names_the_column() {
    plain! {
        #[derive(Clone, Copy, Default)]
        enum Retyped {
            #[default]
            Hold,
            Move { to: [u32; 2] },
            Attack { target: u64 },
        }
    }
    columns! {
        #[derive(Clone, Copy, Default)]
        struct Lacks { x: f32, is_elite: bool }
        #[derive(Clone, Copy, Default)]
        struct Whole { x: u32 }
        #[derive(Clone, Copy, Default)]
        struct Forgets { #[column(transient)] x: f32 }
        #[derive(Clone, Copy, Default)]
        struct Orders { x: f32, health: i16, is_elite: bool, leader: Option<u64>, order: Retyped }
    }
    let bytes = army().to_bytes();
    let start = "the file is for another table: its column";
    assert_eq!(refusal::<Lacks>(&bytes), format!("{start} `health` is not one of the table's"));
    assert_eq!(
        refusal::<Whole>(&bytes),
        format!("{start} `x` has another type than the table's u32")
    );
    assert_eq!(refusal::<Forgets>(&bytes), format!("{start} `x` is transient in the table"));
    assert!(refusal::<Orders>(&bytes).ends_with(
        "a variant that `Retyped` lacks, or has with other fields, in the column `order`"
    ));

    let old = Table::<Unit>::from_bytes(&bytes).unwrap();
    let new = old.map(|unit| Lacks { x: unit.x, is_elite: unit.order == Order::Hold });
    assert_eq!((new.ids(), new.next_id(), new.get(5).unwrap().x), (old.ids(), 41, unit(4).x));
}

/// The column that each byte of a file belongs to, from the end of its name to the end of its values.
fn owners(bytes: &[u8]) -> Vec<Option<String>> {
    let number = |at: usize| u64::from_le_bytes(*bytes[at..].first_chunk().unwrap()) as usize;
    let mut owners = vec![None; 24];
    while owners.len() < bytes.len() - 4 {
        let (name, part) = (owners.len() + 8, owners.len() + 8 + number(owners.len()));
        owners.resize(part, None);
        owners.resize(
            part + 16 + number(part),
            Some(String::from_utf8(bytes[name..part].into()).unwrap()),
        );
    }
    owners.resize(bytes.len(), None);
    // The first length and its checksum are what tell a table from other bytes.
    owners[37..49].fill(None);
    owners
}

#[test]
fn damage_anywhere_is_refused_and_within_a_column_names_it() {
    let bytes = army().to_bytes();
    let owners = owners(&bytes);
    assert!(owners.contains(&Some("health".into())));
    for (at, owner) in owners.into_iter().enumerate() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 0x10;
        for (message, cause) in
            [(refusal::<Unit>(&flipped), "damaged"), (refusal::<Unit>(&bytes[..at]), "truncated")]
        {
            if let Some(name) = &owner {
                assert!(
                    message.contains(cause)
                        && message.ends_with(&format!("in the column `{name}`")),
                    "{at}: {message}"
                );
            }
        }
    }
}

#[test]
fn damage_to_a_table_inside_a_games_own_file_names_the_column() {
    const SAVE: Format = Format::new(*b"MYGM", "a saved game", 1);
    let table = army().to_bytes();
    let mut save = SAVE.write(|file| _ = file.put(600_u64).bytes(&table).bytes(&table));
    let in_health =
        owners(&table).iter().rposition(|owner| owner.as_deref() == Some("health")).unwrap();
    let second = save.len() - 4 - table.len();
    let refusal = |bytes: &[u8]| SAVE.read(bytes, |_| Ok(())).unwrap_err().to_string();
    assert!(refusal(&save[..second + in_health]).ends_with("bytes, in the column `health`"));
    save[second + in_health] ^= 1;
    assert_eq!(
        refusal(&save),
        "the file is damaged: its checksum does not match, in the column `health`"
    );
}

#[test]
fn unnamed_fields_discriminants_and_the_highest_ids_are_saved() {
    plain! {
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        enum Kind { #[default] Foot = 1, Horse = 7 }
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        enum Task { #[default] Idle, Follow(u64), Become(Kind) }
    }
    columns! {
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        struct Worker { task: Task }
    }
    let mut table = Table::<Worker>::new();
    table.skip_to((1 << 62) - 1).unwrap();
    table.extend(
        [Task::Idle, Task::Follow(3), Task::Become(Kind::Horse)].map(|task| Worker { task }),
    );
    assert!(Table::<Worker>::from_bytes(&table.to_bytes()).unwrap().iter().eq(table.iter()));
    let hash = table.hash();
    table.task[1] = Task::Follow(4);
    assert_ne!(table.hash(), hash);
}

#[test]
fn other_kinds_and_newer_versions_are_refused_as_that() {
    let mut newer = army().to_bytes();
    newer[12] = 2;
    assert!(refusal::<Unit>(&newer).contains("cannot read version 2 of the format TABL"));
    assert!(
        refusal::<Unit>(include_bytes!("../../data/ocean-2.clawfin"))
            .contains("OCEN, and not that of a table")
    );
    assert!(refusal::<Unit>(b"x,y\n1,2\n").contains("not a Clawfin file"));
}
