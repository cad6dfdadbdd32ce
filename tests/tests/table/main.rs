//! A table of a game's own things, its files and its recordings.

mod files;
mod recordings;
mod rows;

use clawfin::{Table, columns, plain};

plain! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    enum Order {
        #[default]
        Hold,
        Move { to: [f32; 2] },
        Attack { target: u64 },
    }
}

columns! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    struct Unit {
        x: f32,
        health: i16,
        is_elite: bool,
        leader: Option<u64>,
        order: Order,
        #[column(transient)]
        glow: f32,
    }
}

fn unit(nth: u64) -> Unit {
    let order =
        [Order::Hold, Order::Move { to: [nth as f32, -1.5] }, Order::Attack { target: nth }];
    Unit {
        x: nth as f32 * 0.25,
        health: 50 - (nth % 100) as i16,
        is_elite: nth.is_multiple_of(7),
        leader: nth.is_multiple_of(2).then_some(nth / 2),
        order: order[nth as usize % 3],
        glow: 0.0,
    }
}

/// Its rows are out of order, and its ids have gaps.
fn army() -> Table<Unit> {
    let mut army: Table<Unit> = (0..40).map(unit).collect();
    [3, 17, 40].into_iter().for_each(|id| _ = army.despawn(id).unwrap());
    army
}
