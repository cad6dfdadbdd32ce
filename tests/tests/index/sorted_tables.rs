//! After `sort_table`, passes work on a table's own columns, and give the bits that they give by key.

use clawfin::ai::{Crowding, Detour};
use clawfin::physics::PushApart;
use clawfin::spatial::broadphase::{Boxes, Broadphase, Query, Runs};
use clawfin::spatial::{Backend, Error, Flaw, Index, Item, Items, Neighbourhood, Overlaps, Shape};
use clawfin::threads::Rows;
use clawfin::{Random, Table, columns};
use clawfin_tests::on_threads;

columns! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    struct Unit {
        x: f32,
        y: f32,
        radius: f32,
        layers: u32,
        weight: f32,
        sight: f32,
        goal: [f32; 2],
        heading: [f32; 2],
        crowding: f32,
        score: u64,
    }
}

fn circles(units: &Table<Unit>) -> Items<'_> {
    Items::circles(&units.x, &units.y, &units.radius).layers(&units.layers)
}

/// A foreign backend that stores the rows backwards, or else returns an order that loses them.
struct Backwards {
    loses_rows: bool,
}

impl Broadphase for Backwards {
    fn build(&mut self, _: Boxes<'_>, order: &mut [u32]) {
        if self.loses_rows { order.fill(0) } else { order.reverse() }
    }

    fn candidates(&self, _: &Query, runs: &mut Runs<'_>) {
        runs.push(0..u32::MAX);
    }
}

fn indexes() -> impl Iterator<Item = Index> {
    let foreign = [false, true].map(|loses_rows| Index::with_broadphase(Backwards { loses_rows }));
    Backend::ALL.iter().map(|&backend| Index::new(backend)).chain(foreign)
}

/// A unit in a square of this side around the origin. One in twenty is immovable.
fn any_unit(random: &mut Random, side: f32) -> Unit {
    let mut place = || [(); 2].map(|()| random.between(-side / 2.0, side / 2.0));
    let ([x, y], goal) = (place(), place());
    Unit {
        x,
        y,
        goal,
        radius: random.between(0.3, 0.8),
        layers: [1, 1, 2, 3][random.below(4)],
        weight: if random.below(20) == 0 { f32::INFINITY } else { random.between(0.5, 4.0) },
        sight: random.between(0.0, 4.0),
        ..Unit::default()
    }
}

/// A crowd with the ids 1 to `count`.
fn crowd(count: usize) -> Table<Unit> {
    let mut random = Random::seeded(count as u64);
    (0..count).map(|_| any_unit(&mut random, 1.5 * (count as f32).sqrt())).collect()
}

/// Every index with each of some crowds, whole and after despawns. The largest is shared among threads.
fn for_each_case(check: impl Fn(Table<Unit>, Index) + Sync) {
    for count in [0, 1, 9, 300, 3500] {
        let whole = crowd(count);
        let mut thinned = whole.clone();
        (1..=count as u64).step_by(3).for_each(|id| _ = thinned.despawn(id).unwrap());
        for units in [whole, thinned] {
            on_threads(2, || indexes().for_each(|index| check(units.clone(), index)));
        }
    }
}

/// A column with each unit's value at its id.
fn by_key<T: Copy + Default>(units: &Table<Unit>, column: &[T]) -> Vec<T> {
    let mut values = vec![column.first().copied().unwrap_or_default(); units.next_id() as usize];
    units.ids().iter().zip(column).for_each(|(&id, &value)| values[id as usize] = value);
    values
}

/// The values of a column by key, in the order of the table's rows.
fn by_row<T: Copy>(units: &Table<Unit>, by_key: &[T]) -> Vec<T> {
    units.ids().iter().map(|&id| by_key[id as usize]).collect()
}

fn keyed_index(units: &Table<Unit>) -> Index {
    let mut index = Index::default();
    index.rebuild(circles(units).keys(units.ids())).unwrap();
    index
}

fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}

#[track_caller]
fn assert_rows_are_slots(units: &Table<Unit>, index: &Index) {
    assert!(index.rows_are_slots());
    assert_eq!(index.keys(), units.ids());
    assert_eq!([index.xs(), index.ys(), index.radii()], [&*units.x, &*units.y, &*units.radius]);
    assert_eq!(index.layers(), Some(&*units.layers));
    for (row, &id) in units.ids().iter().enumerate() {
        let item = index.get(id).unwrap();
        assert_eq!((item.slot(), item.row(), units.row_of(id)), (row, row, Some(row)));
    }
}

#[test]
fn rows_become_slots_and_each_id_keeps_its_unit() {
    for_each_case(|mut units, mut index| {
        let before = units.clone();
        for _ in 0..2 {
            index.sort_table(&mut units, circles).unwrap();
            assert_rows_are_slots(&units, &index);
            assert!(units.by_id().eq(before.by_id()));
            assert_eq!(index.pairs().keys(), keyed_index(&before).pairs().keys());
        }
    });
}

#[test]
fn neighbours_fill_the_tables_own_columns() {
    for_each_case(|mut units, mut index| {
        index.sort_table(&mut units, circles).unwrap();
        let keyed = keyed_index(&units);
        let sights = by_key(&units, &units.sight);
        let score = |sights: &[f32], own: Item<'_>, near: Neighbourhood<'_>| {
            let term = |other: Item<'_>| other.key() * u64::from(sights[other.row()].to_bits());
            own.key() + near.map(term).sum::<u64>()
        };
        let own_sights = units.sight.to_vec();
        let passes = [
            (index.neighbours(2.5), keyed.neighbours(2.5)),
            (index.neighbours_by_key(&own_sights), keyed.neighbours_by_key(&sights)),
        ];
        for (sorted, plain) in passes {
            let mut expected = vec![0; sights.len()];
            plain.unwrap().map(&mut expected, |own, near| score(&sights, own, near)).unwrap();
            let sorted = sorted.unwrap();
            sorted.map(&mut units.score, |own, near| score(&own_sights, own, near)).unwrap();
            assert_eq!(*units.score, by_row(&units, &expected));
        }

        let crowding = Crowding::new(4.0, 1.0).unwrap();
        let mut expected = vec![0.0; sights.len()];
        crowding.of_all(&keyed, &mut expected).unwrap();
        crowding.of_all(&index, &mut units.crowding).unwrap();
        assert_eq!(bits(&units.crowding), bits(&by_row(&units, &expected)));
        assert!(units.len() < 100 || expected.iter().any(|&crowding| crowding > 1.0));
    });
}

#[test]
fn columns_move_between_rows_and_slots() {
    for_each_case(|mut units, mut index| {
        index.sort_table(&mut units, circles).unwrap();
        let mut by_slot = Vec::new();
        index.to_slots(&units.sight, &mut by_slot).unwrap();
        assert_eq!(by_slot, *units.sight);
        // The results of blocks run on past the last slot.
        by_slot.push(-1.0);
        index.to_keys(&by_slot, &mut units.crowding).unwrap();
        assert_eq!(*units.crowding, *units.sight);

        index.use_keys_as_rows();
        assert!(!index.rows_are_slots());
        assert!(index.iter().all(|item| item.row() as u64 == item.key()));
        index.to_slots(&by_key(&units, &units.weight), &mut by_slot).unwrap();
        assert_eq!(by_slot, *units.weight);
        let mut weights = vec![0.0; units.next_id() as usize];
        index.to_keys(&by_slot, &mut weights).unwrap();
        assert_eq!(by_row(&units, &weights), *units.weight);
    });
}

/// A corner, a pillar, and a bar that jumps over several units each tick.
fn walls_at(tick: u8) -> Index {
    let bar = 2.5 * f32::from(tick) - 10.0;
    let shapes = [
        Shape::segment([-8.0, 3.0], [4.0, 3.0]),
        Shape::segment([4.0, 3.0], [4.0, 9.0]),
        Shape::circle([-5.0, 8.0], 2.0),
        Shape::capsule([bar, -11.0], [bar, -1.0], 0.2),
    ];
    let mut walls = Index::default();
    walls.rebuild(Items::shapes(&shapes).layers(&[3, 3, 1, 3])).unwrap();
    walls
}

#[test]
fn a_crowd_walks_as_it_does_by_key() {
    for_each_case(|mut units, mut index| {
        let (mut push, mut detour) = (PushApart::default(), Detour::new(6.0).unwrap());
        let (mut keyed_push, mut keyed_detour) = (push.clone(), detour.clone());
        let mut random = Random::seeded(1);
        let mut carried = 0;
        for tick in 0..6 {
            let walls = walls_at(tick);
            let keyed = keyed_index(&units);
            index.sort_table(&mut units, circles).unwrap();

            let goals = by_key(&units, &units.goal);
            let mut headings = vec![[0.0; 2]; goals.len()];
            keyed_detour.run(&keyed, &walls, &goals, &mut headings).unwrap();
            let own = units.columns_mut();
            detour.run(&index, &walls, &own.goal, &mut own.heading).unwrap();
            let expected = by_row(&units, &headings);
            assert_eq!(bits(units.heading.as_flattened()), bits(expected.as_flattened()));

            // Some stand still, so that there are immovable units of both kinds.
            let (ids, own) = units.ids_and_columns_mut();
            for row in (0..ids.len()).filter(|&row| ids[row] % 4 != 0) {
                own.x[row] += 0.2 * own.heading[row][0];
                own.y[row] += 0.2 * own.heading[row][1];
            }
            let [mut xs, mut ys, weights] =
                [&units.x, &units.y, &units.weight].map(|column| by_key(&units, column));
            let is_weighted = tick != 3 && !units.is_empty();
            let weights = is_weighted.then_some(&weights[..]);
            keyed_push.run(&keyed, &walls, weights, &mut xs, &mut ys).unwrap();
            let own = units.columns_mut();
            let weights = is_weighted.then_some(&own.weight[..]);
            push.run(&index, &walls, weights, &mut own.x, &mut own.y).unwrap();
            assert_eq!(bits(&units.x), bits(&by_row(&units, &xs)), "tick {tick}");
            assert_eq!(bits(&units.y), bits(&by_row(&units, &ys)), "tick {tick}");
            carried += units.x.iter().zip(index.xs()).filter(|&(to, from)| to - from > 2.0).count();

            units.retain(|unit| unit.sight > 0.1 * f32::from(tick));
            units.spawn(any_unit(&mut random, 20.0));
        }
        assert!(units.len() < 100 || carried > 0, "the bar took nobody along");
    });
}

#[test]
fn a_refused_sort_changes_neither_table_nor_index() {
    type Pick = fn(&Table<Unit>) -> Items<'_>;
    let short: [(Pick, &str); 3] = [
        (|units| Items::points(&units.x[1..], &units.y[1..]), "items"),
        (|units| Items::points(&units.x, &units.y[1..]), "ys"),
        (|units| circles(units).layers(&units.layers[1..]), "layers"),
    ];
    for mut index in indexes() {
        let mut units = crowd(100);
        index.sort_table(&mut units, circles).unwrap();
        let sorted = units.clone();
        let pairs = index.pairs().keys();
        // A sort that went through would now move the rows.
        units.x.reverse();
        let refuse = |index: &mut Index, units: &mut Table<Unit>, items: Pick| {
            let (ids, hash) = (units.ids().to_vec(), units.hash());
            let error = index.sort_table(units, items).unwrap_err();
            assert_eq!((units.ids(), units.hash()), (&ids[..], hash));
            assert_rows_are_slots(&sorted, index);
            assert_eq!(index.pairs().keys(), pairs);
            error
        };
        for (items, name) in short {
            let error = refuse(&mut index, &mut units, items);
            assert_eq!(error.to_string(), format!("`{name}` has 99 values, but should have 100"));
        }
        units.update(42, |unit| unit.radius = -1.0);
        let error = refuse(&mut index, &mut units, circles);
        assert!(matches!(error, Error::BadItem { key: 42, flaw: Flaw::Radius(_), .. }), "{error}");
        units.update(42, |unit| (unit.radius, unit.y) = (1.0, f32::NAN));
        let error = refuse(&mut index, &mut units, circles);
        assert!(matches!(error, Error::BadItem { key: 42, flaw: Flaw::Coordinate(_), .. }));
    }
}

/// What each pass says to one column of length `len`, when its other columns have length `others`.
/// Each refusal comes with the name of that argument, where the message is to have it.
fn refusals(index: &Index, len: usize, others: usize) -> Vec<(&'static str, String)> {
    fn refusal<T, E: ToString>(result: Result<T, E>) -> String {
        result.map_or_else(|error| error.to_string(), |_| "accepted".to_owned())
    }
    let walls = Index::default();
    let mut column = vec![1.0; len];
    let [mut xs, mut ys] = [(); 2].map(|()| vec![1.0; others]);
    let (mut pairs, mut other_pairs) = (vec![[1.0; 2]; len], vec![[1.0; 2]; others]);
    let (mut push, mut detour) = (PushApart::default(), Detour::new(6.0).unwrap());
    let refusals = vec![
        ("results", refusal(index.neighbours(2.0).unwrap().map(&mut column, |_, _| 0.0))),
        ("results", refusal(Crowding::new(4.0, 1.0).unwrap().of_all(index, &mut column))),
        ("radii", refusal(index.neighbours_by_key(&column))),
        ("by_key", refusal(index.to_slots(&column, &mut Vec::new()))),
        ("by_key", refusal(index.to_keys(&vec![0.0; index.keys().len()], &mut column))),
        ("xs", refusal(push.run(index, &walls, None, &mut column, &mut ys))),
        ("ys", refusal(push.run(index, &walls, None, &mut xs, &mut column))),
        ("weights", refusal(push.run(index, &walls, Some(&column), &mut xs, &mut ys))),
        ("", refusal(detour.run(index, &walls, &pairs, &mut other_pairs))),
        ("", refusal(detour.run(index, &walls, &other_pairs, &mut pairs))),
    ];
    let columns = [&column[..], &xs, &ys, pairs.as_flattened(), other_pairs.as_flattened()];
    assert!(columns.concat().iter().all(|&value| value == 1.0), "a pass wrote: {refusals:?}");
    refusals
}

#[test]
fn a_column_of_another_length_is_refused() {
    for mut index in indexes() {
        let mut units = crowd(50);
        index.sort_table(&mut units, circles).unwrap();
        for len in [0, 49, 51] {
            for (name, message) in refusals(&index, len, 50) {
                assert!(message.contains(name), "{message}");
                assert!(message.ends_with(&format!("has {len} values, but should have 50")));
            }
        }
    }
}

fn assert_stale(index: &mut Index) {
    let (mut other, mut column) = (Index::default(), [0.0; 50]);
    other.rebuild(Items::points(&column, &column)).unwrap();
    let (pass, among) = (index.neighbours_touching(), other.neighbours_touching().among(index));
    let outcomes = [
        pass.map_lanes(&mut column, |_, _| unreachable!()),
        pass.map_batches(0..index.block_count(), |_, _| unreachable!()),
        among.map(&mut column, |_, _| unreachable!()),
        among.map_lanes(&mut column, |_, _| unreachable!()),
        index.neighbours_touching_by_slot(&column).map(drop),
        Overlaps::default().resolve(index, Rows::of(&mut column), |_, _, _| unreachable!()),
        index.nudge_slots(&column, &column).map(drop),
    ];
    assert!(outcomes.iter().all(|outcome| matches!(outcome, Err(Error::StaleRows { .. }))));
    assert!(refusals(index, 50, 50).iter().all(|(_, message)| message.ends_with("sort again")));
}

#[test]
fn no_call_takes_columns_once_the_table_has_changed_its_rows() {
    let changes: [fn(&mut Table<Unit>); 5] = [
        |units| _ = units.despawn(1).map(|unit| units.spawn(unit)),
        |units| units.restore(&units.snapshot()),
        |units| units.sort_by_id(),
        |units| _ = Index::new(Backend::RTree).sort_table(units, circles).unwrap(),
        |units| *units = Table::from_bytes(&units.to_bytes()).unwrap(),
    ];
    for change in changes {
        let (mut units, mut index) = (crowd(50), Index::default());
        index.sort_table(&mut units, circles).unwrap();
        change(&mut units);
        assert_stale(&mut index);

        index.sort_table(&mut units, circles).unwrap();
        index.neighbours_touching().map(&mut units.weight, |own, _| own.radius()).unwrap();
        assert_eq!(units.weight[..], units.radius[..]);
    }
}

#[test]
fn a_bad_radius_is_reported_by_id() {
    let (mut units, mut index) = (crowd(50), Index::default());
    index.sort_table(&mut units, circles).unwrap();
    units.update(7, |unit| unit.sight = f32::NAN);
    let error = index.neighbours_by_key(&units.sight).unwrap_err();
    assert!(matches!(error, Error::BadItem { key: 7, flaw: Flaw::Distance(_), .. }), "{error}");
}

#[test]
fn once_an_edit_moves_slots_the_tables_columns_are_refused() {
    let edits: [fn(&mut Index); 5] = [
        |index| index.insert(0, Shape::point([0.0; 2])).unwrap(),
        |index| index.update(3, Shape::point([0.0; 2])).unwrap(),
        |index| _ = index.remove(3).unwrap(),
        // Every key that is left is then a row of the table, but the wrong one.
        |index| _ = index.remove(50).unwrap(),
        |index| {
            let (xs, ys) = (index.ys().to_vec(), index.xs().to_vec());
            index.nudge_slots(&xs, &ys).unwrap();
            index.tidy();
        },
    ];
    for edit in edits {
        for mut index in indexes() {
            let mut units = crowd(50);
            index.sort_table(&mut units, circles).unwrap();
            edit(&mut index);
            assert_stale(&mut index);
            for len in [49, 50, 51] {
                for (_, message) in refusals(&index, len, len) {
                    assert!(message.contains("changed since `sort_table`"), "{message}");
                }
            }

            index.use_keys_as_rows();
            let mut keys = [u64::MAX; 51];
            index.neighbours(1.0).unwrap().map(&mut keys, |own, _| own.key()).unwrap();
            assert!(index.iter().all(|item| keys[item.key() as usize] == item.key()));

            index.sort_table(&mut units, circles).unwrap();
            assert_rows_are_slots(&units, &index);
        }
    }
}

#[test]
fn edits_that_keep_the_slots_keep_the_rows() {
    for mut index in indexes() {
        let mut units = crowd(50);
        index.sort_table(&mut units, circles).unwrap();
        index.tidy();
        assert!(index.remove(99).is_err() && index.insert(3, Shape::point([0.0; 2])).is_err());
        index.set_layers(3, 8).unwrap();
        units.update(3, |unit| unit.layers = 8);
        units.x.iter_mut().for_each(|x| *x *= 0.9);
        index.nudge_slots(&units.x, &units.y).unwrap();
        assert_rows_are_slots(&units, &index);

        let crowding = Crowding::new(4.0, 1.0).unwrap();
        crowding.of_all(&index, &mut units.crowding).unwrap();
        let keyed = keyed_index(&units);
        assert!(units.iter().all(|(id, unit)| unit.crowding == crowding.of(&keyed, id).unwrap()));
    }
}

#[test]
fn a_rebuild_takes_columns_by_key_again() {
    for mut index in indexes() {
        index.sort_table(&mut crowd(50), circles).unwrap();
        index.rebuild(Items::points(&[9.0, 0.0, 1.0], &[0.0; 3])).unwrap();
        assert!(!index.rows_are_slots());
        let mut counts = [9; 4];
        index.neighbours(2.0).unwrap().map(&mut counts, |_, near| near.len()).unwrap();
        assert_eq!(counts, [0, 1, 1, 9]);
    }
}
