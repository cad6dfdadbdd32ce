//! Birds that keep apart, fly the way their neighbours do, and stay together.
//!
//!     cargo run --release --example flock

use clawfin::lanes::kernel;
use clawfin::spatial::{Backend, Error, Index, Items};
use clawfin::{Dice, Table, columns};

columns! {
    #[derive(Clone, Copy, Default)]
    struct Bird { x: f32, y: f32, heading: [f32; 2] }
}

fn fly(count: u64, ticks: u32, backend: Backend) -> Result<Table<Bird>, Error> {
    let (dice, reach) = (Dice::new(1, 0), 2.0 * (count as f32).sqrt());
    let (mut birds, mut index) = (Table::<Bird>::new(), Index::new(backend));
    for nth in 0..count {
        let [x, y] = [nth, !nth].map(|draw| dice.random(draw).between(-reach, reach));
        birds.spawn(Bird { x, y, heading: dice.direction(nth) });
    }
    for _ in 0..ticks {
        index.sort_table(&mut birds, |birds| Items::points(&birds.x, &birds.y))?;
        let headings = birds.heading.to_vec();
        let steer = kernel!(|me| {
            let (own, mut turn) = (me.each(|row| headings[row]), me.sum());
            for other in me.neighbours() {
                let pull = 0.02 - 2.0 / (other.distance_squared() + 0.1);
                turn.add(other.mask(), other.offset() * pull + headings[other.row()]);
            }
            let share = 0.2 / me.neighbours().count().to_floats().max(1.0);
            let heading = (own + turn.value() * share).normalize_or(own);
            (me.position().x + heading.x, me.position().y + heading.y, heading)
        });
        let all = birds.columns_mut();
        index.neighbours(8.0)?.map_lanes((&mut all.x, &mut all.y, &mut all.heading), steer)?;
    }
    Ok(birds)
}

/// From −1 to 1. On the grid, birds in neighbouring rows are neighbours.
fn agreement(birds: &Table<Bird>) -> f32 {
    let cosines = birds.heading.windows(2).map(|two| two[0][0] * two[1][0] + two[0][1] * two[1][1]);
    cosines.sum::<f32>() / birds.len() as f32
}

fn main() -> Result<(), Error> {
    let birds = fly(100_000, 300, Backend::Grid)?;
    println!("neighbours agree to {:.2}; hash {:016x}", agreement(&birds), birds.hash());
    Ok(())
}

#[test]
fn birds_line_up_with_one_hash_on_every_backend_and_thread_count() {
    assert!(agreement(&fly(2_500, 60, Backend::Grid).unwrap()) > 0.7);
    for (backend, threads) in Backend::ALL.iter().flat_map(|&one| [(one, 1), (one, 3)]) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!(pool.install(|| fly(2_500, 60, backend)).unwrap().hash(), 0x793f_1b26_ebf5_5c46);
    }
}
