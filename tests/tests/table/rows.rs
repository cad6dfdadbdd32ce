//! Spawning, removing, sorting, hashing and rolling back.

use crate::{Order, Unit, army, unit};
use clawfin::spatial::{Index, Items};
use clawfin::table::Snapshot;
use clawfin::{Random, Table, columns};
use clawfin_tests::{on_threads, seeded};
use proptest::prelude::*;
use std::collections::BTreeMap;

fn shuffle(table: &mut Table<Unit>, seed: u64) {
    let (mut order, mut random): (Vec<u32>, _) =
        ((0..table.len() as u32).collect(), Random::seeded(seed));
    (1..order.len()).for_each(|last| order.swap(last, random.below(last + 1)));
    table.reorder(&order).unwrap();
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_calls_do_what_they_do_to_a_map(calls in prop::collection::vec((0..12, 0_u64..400), 0..300)) {
        let (mut table, mut model) = (Table::<Unit>::new(), BTreeMap::new());
        let (mut saved, mut saved_model) = (Snapshot::default(), model.clone());
        for (call, number) in calls {
            let id = number % table.next_id();
            match call {
                // Many are alike, so that a column can stay one value throughout.
                0..=2 => _ = model.insert(table.spawn(unit(number % 4 / 3)), unit(number % 4 / 3)),
                3 => prop_assert_eq!(table.despawn(id), model.remove(&id)),
                4 => {
                    let marked: Vec<bool> = table.ids().iter().map(|id| id % 11 == number % 11).collect();
                    table.despawn_marked(&marked)?;
                    model.retain(|id, _| id % 11 != number % 11);
                }
                5 => shuffle(&mut table, number),
                6 => {
                    table.update(id, |thing| *thing = unit(number));
                    model.entry(id).and_modify(|thing| *thing = unit(number));
                }
                7 => if let Some(row) = table.row_of(id) {
                    table.health[row] = 7;
                    model.get_mut(&id).unwrap().health = 7;
                },
                8 => {
                    table.snapshot_into(&mut saved);
                    saved_model.clone_from(&model);
                }
                9 if number < 100 => {
                    table.restore(&saved);
                    model.clone_from(&saved_model);
                }
                // Ids that share their low bits, and ids too high for a small entry.
                10 => table.skip_to(table.next_id() + [63, 1 << 45][usize::from(number < 20)])?,
                _ => {
                    let is_free = id > 0 && !model.contains_key(&id);
                    prop_assert_eq!(table.insert(id, unit(number)).is_ok(), is_free);
                    model.extend(is_free.then_some((id, unit(number))));
                }
            }
            prop_assert!(table.by_id().eq(model.clone()));
            for id in model.keys().flat_map(|&id| [id, id + 1, id + 64]) {
                prop_assert_eq!(table.get(id), model.get(&id).copied());
            }
        }
    }
}

#[test]
fn the_hash_ignores_order_and_threads_and_notices_all_else() {
    let mut table: Table<Unit> = (0..30_000).map(unit).collect();
    let hash = on_threads(1, || table.hash());
    shuffle(&mut table, 1);
    table.glow.fill(0.5);
    assert_eq!(on_threads(3, || table.hash()), hash);

    let changes: [fn(&mut Table<Unit>); 8] = [
        |table| table.x[9] = table.x[9].next_up(),
        |table| table.x.swap(0, 1),
        |table| table.is_elite[5] ^= true,
        |table| _ = table.update(2, |unit| unit.leader = Some(0)),
        |table| _ = table.update(3, |unit| unit.order = Order::Attack { target: 3 }),
        |table| _ = table.update(1, |unit| unit.x = -0.0),
        |table| _ = table.take_id(),
        |table| _ = table.despawn(77),
    ];
    for (nth, change) in changes.into_iter().enumerate() {
        let mut changed = table.clone();
        change(&mut changed);
        assert_ne!(changed.hash(), hash, "change {nth}");
    }
}

#[test]
fn the_hash_ignores_the_order_of_fields_and_the_bits_of_a_nan() {
    columns! {
        #[derive(Clone, Copy, Default)]
        struct One { x: f32, y: f32 }
        #[derive(Clone, Copy, Default)]
        struct Other { y: f32, x: f32 }
    }
    let one = |x, y| Table::from_iter([One { x, y }]).hash();
    assert_eq!(one(1.0, f32::NAN), Table::from_iter([Other { x: 1.0, y: -f32::NAN }]).hash());
    assert_ne!(one(1.0, 2.0), one(2.0, 1.0));
}

#[test]
fn a_zero_of_the_other_sign_moves_with_its_row() {
    let mut table = Table::from_iter([0.0, -0.0].map(|x| Unit { x, ..Unit::default() }));
    table.reorder(&[1, 0]).unwrap();
    assert!(table.get(2).unwrap().x.is_sign_negative());
}

#[test]
fn transient_columns_follow_their_rows_and_are_reset_by_a_restore() {
    let mut table = army();
    table.update(5, |unit| unit.glow = 1.0);
    shuffle(&mut table, 2);
    table.retain(|unit| !unit.is_elite);
    assert_eq!(table.clone().get(5).unwrap().glow, 1.0);

    let saved = table.snapshot();
    assert!(saved.glow.is_empty() && saved.get(5) == Some(unit(4)));
    table.restore(&saved);
    for table in [Table::clone(&saved), saved.into(), Snapshot::from(table.clone()).into(), table] {
        assert_eq!(*table.glow, vec![0.0; table.len()]);
    }
}

#[test]
fn a_refused_call_names_its_cause_and_changes_nothing() {
    let mut table = Table::from_iter([1, 2, 3].map(unit));
    let refusals = [
        (table.reorder(&[0, 1]), "`order.len()` is 2, but must be 3"),
        (table.reorder(&[0, 2, 2]), "`order` is without row 1, but must be each row once"),
        (table.reorder(&[9, 2, 1]), "`order` is without row 0, but must be each row once"),
        (table.despawn_marked(&[true; 4]), "`marked.len()` is 4, but must be 3"),
        (table.insert(2, unit(0)), "`id` is 2, but must be one that no row has"),
        (table.insert(u64::MAX, unit(0)), "`id` is 18446744073709551615"),
        (table.skip_to(3), "`id` is 3, but must be from 4"),
    ];
    for (outcome, cause) in refusals {
        assert!(outcome.clone().unwrap_err().to_string().starts_with(cause), "{outcome:?}");
    }
    assert_eq!((table.despawn(0), table.despawn_row(3)), (None, None));
    assert!(table.iter().eq([1, 2, 3].map(|id| (id, unit(id)))) && table.next_id() == 4);
}

#[test]
fn a_column_from_another_table_is_refused_by_name() {
    let (mut table, mut other) = (army(), Table::from_iter([unit(1)]));
    std::mem::swap(&mut table.health, &mut other.health);
    let refusal =
        Index::default().sort_table(&mut table, |all| Items::points(&all.x, &all.x)).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "`health` is 1 long, as if from another table, but must be 37 long"
    );
    assert!(
        table.despawn(9).is_some() && table.hash() != other.hash() && !table.to_bytes().is_empty()
    );
}
