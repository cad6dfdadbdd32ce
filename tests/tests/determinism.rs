//! One hash on every backend, thread count and vector level.
//!
//! The vector level belongs to the whole process, so this binary has a single test.

use clawfin::fish::{Ocean, Settings};
use clawfin::spatial::{Backend, Index};
use clawfin_internal::simd::Level;
use clawfin_tests::on_threads;

/// An optimisation must not change this.
const PINNED: u64 = 0xaba9_b01a_34a0_cf76;

/// Enough fish that the work is shared between threads.
fn play(backend: Backend) -> u64 {
    let mut ocean = Ocean::new(Settings::classic(2500).with_crowding(10.0)).unwrap();
    ocean.set_index(Index::new(backend));
    let player = ocean.spawn_player([1000.0; 2], 45.0, 7).unwrap();
    for tick in 0..200 {
        if ocean.fish().get(player).is_some() {
            ocean.steer(player, [1.0, tick as f32 / 50.0 - 2.0], 0.8).unwrap();
        }
        ocean.step();
    }
    assert!(ocean.meals() > 1000);
    ocean.hash()
}

#[test]
fn every_way_of_running_gives_the_pinned_hash() {
    assert!(Level::available().len() > 1, "this processor has no vector level to compare");
    for (rank, level) in Level::available().iter().enumerate() {
        level.select();
        assert_eq!(Level::current().name(), level.name());
        for &backend in Backend::ALL {
            for &threads in if rank == 0 { &[1, 2, 7][..] } else { &[2] } {
                let hash = on_threads(threads, || play(backend));
                assert_eq!(
                    hash,
                    PINNED,
                    "{hash:#x} on {backend}, {threads} threads, {}",
                    level.name()
                );
            }
        }
    }
}
