//! Allocations, seen through a counting allocator.

use clawfin::fish::{Ocean, Settings};
use clawfin_tests::scenes::Scene;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

#[derive(Default)]
struct Meter {
    allocations: AtomicIsize,
    live_bytes: AtomicIsize,
    peak_bytes: AtomicIsize,
}

thread_local! {
    /// Each test has its own pool and meter, so tests can run side by side.
    static METER: Cell<Option<&'static Meter>> = const { Cell::new(None) };
}

struct Counting;

// SAFETY: every call goes to the system allocator unchanged.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if let Some(meter) = METER.get() {
            let size = layout.size() as isize;
            meter.allocations.fetch_add(1, Relaxed);
            meter.peak_bytes.fetch_max(meter.live_bytes.fetch_add(size, Relaxed) + size, Relaxed);
        }
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        if let Some(meter) = METER.get() {
            meter.live_bytes.fetch_sub(layout.size() as isize, Relaxed);
        }
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

impl Meter {
    fn on_threads(threads: usize, test: impl FnOnce(&Self) + Send) {
        let meter: &'static Self = Box::leak(Box::default());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.broadcast(|_| METER.set(Some(meter)));
        pool.install(|| test(meter));
    }

    fn allocations_in(&self, job: impl FnOnce()) -> isize {
        let before = self.allocations.load(Relaxed);
        job();
        self.allocations.load(Relaxed) - before
    }

    fn peak_bytes_in(&self, job: impl FnOnce()) -> isize {
        let before = self.live_bytes.load(Relaxed);
        self.peak_bytes.store(before, Relaxed);
        job();
        self.peak_bytes.load(Relaxed) - before
    }
}

#[test]
fn a_steady_tick_allocates_nothing() {
    for (threads, crowding) in [(1, 1.0), (1, 10.0), (2, 1.0), (2, 10.0)] {
        Meter::on_threads(threads, |meter| {
            let mut ocean = Ocean::new(Settings::classic(10_000).with_crowding(crowding)).unwrap();
            ocean.spawn_player([0.0; 2], 10.0, 0).unwrap();
            assert!(
                meter.allocations_in(|| (0..50).for_each(|_| ocean.step())) > 0,
                "the meter works"
            );
            let meals = ocean.meals();
            let allocations = meter.allocations_in(|| (0..200).for_each(|_| ocean.step()));
            assert_eq!(allocations, 0, "{threads} threads, crowding {crowding}");
            assert!(ocean.meals() > meals);
        });
    }
}

#[test]
fn an_ocean_takes_under_200_bytes_a_fish() {
    Meter::on_threads(2, |meter| {
        let bytes = meter.peak_bytes_in(|| {
            let mut ocean = Ocean::new(Settings::classic(200_000)).unwrap();
            (0..3).for_each(|_| ocean.step());
        });
        assert!((28 * 200_000..200 * 200_000).contains(&bytes), "{bytes}");
    });
}

#[test]
fn eating_on_one_spot_takes_linear_memory() {
    Meter::on_threads(2, |meter| {
        let mut scene = Scene::named("open", 20_000);
        let settings = scene.settings();
        scene.xs.fill(400.0);
        scene.ys.fill(300.0);
        let mut ocean = scene.ocean(settings);
        let bytes = meter.peak_bytes_in(|| ocean.step());
        assert!(ocean.meals() > 19_000);
        assert!(bytes < 400 * 20_000, "{bytes}");
    });
}
