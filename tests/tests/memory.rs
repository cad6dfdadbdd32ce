//! Allocations, seen through a counting allocator.

use clawfin::fish::{Ocean, Settings};
use clawfin::physics::{Blueprint, World};
use clawfin::spatial::{Backend, Index, Items, Ray, Shape};
use clawfin_tests::crowds;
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
    let cases = [(1, 1.0), (1, 10.0), (2, 1.0), (2, 10.0)];
    for (preset, (threads, crowding)) in [Settings::classic, Settings::new]
        .into_iter()
        .flat_map(|preset| cases.map(|case| (preset, case)))
    {
        Meter::on_threads(threads, |meter| {
            let mut ocean = Ocean::new(preset(10_000).with_crowding(crowding)).unwrap();
            for nth in 0..40 {
                ocean.join_at([100.0 * nth as f32, 0.0], 10.0, 0).unwrap();
            }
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
            let mut ocean = Ocean::new(Settings::new(200_000)).unwrap();
            (0..3).for_each(|_| ocean.step());
        });
        assert!((28 * 200_000..200 * 200_000).contains(&bytes), "{bytes}");
    });
}

#[test]
fn a_snapshot_takes_at_most_48_bytes_a_fish() {
    Meter::on_threads(1, |meter| {
        let mut ocean = Ocean::new(Settings::new(20_000)).unwrap();
        ocean.join(7).unwrap();
        (0..3).for_each(|_| ocean.step());
        let bytes = meter.peak_bytes_in(|| drop(ocean.snapshot()));
        assert!((40 * 20_000..=48 * 20_000).contains(&bytes), "{bytes}");
    });
}

#[test]
fn memory_stays_flat_over_a_long_game() {
    Meter::on_threads(1, |meter| {
        let mut ocean = Ocean::new(Settings::new(300).with_crowding(10.0)).unwrap();
        let mut play = |ticks| meter.peak_bytes_in(|| (0..ticks).for_each(|_| ocean.step()));
        let (warming, rest) = (play(1000), play(35_000));
        assert!(rest < warming / 4, "{warming} bytes, and then {rest} more");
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

#[test]
fn an_index_takes_memory_for_its_items_alone() {
    Meter::on_threads(1, |meter| {
        for &backend in Backend::ALL {
            let bytes = meter.peak_bytes_in(|| {
                let mut index = Index::new(backend);
                let far: Vec<f32> = (0..40)
                    .map(|i| if i < 38 { i as f32 } else { (i - 38) as f32 * 2e12 - 1e12 })
                    .collect();
                index.rebuild(Items::points(&far, &far)).unwrap();
                index.insert(4_000_000_000, Shape::point([0.0; 2])).unwrap();
                for step in 0..1_000_000 {
                    index.update(4_000_000_000, Shape::point([step as f32, 0.0])).unwrap();
                }
                assert_eq!(
                    index.touching(Shape::point([999_999.0, 0.0])).unwrap().keys(),
                    [4_000_000_000]
                );
            });
            assert!(bytes < 40_000, "{backend}: {bytes}");
        }
    });
}

#[test]
fn arms_on_one_spot_take_linear_memory() {
    Meter::on_threads(1, |meter| {
        let [few, many] = [200, 800].map(|count| {
            meter.peak_bytes_in(|| {
                let mut world = World::default();
                let arm = [-1.0, 0.0, 1.0].map(|x| Shape::capsule([0.0; 2], [x, 1.0], 0.2));
                (0..count).for_each(|_| _ = world.spawn(Blueprint::arm(arm)).unwrap());
                (0..2).for_each(|_| world.step());
            })
        });
        assert!(many < 5 * few && many < 800 * 100_000, "{few} and {many}");
    });
}

#[test]
fn visitors_allocate_nothing() {
    Meter::on_threads(1, |meter| {
        let scene = Scene::named("schools", 5000);
        for &backend in Backend::ALL {
            let (mut index, mut hits) = (Index::new(backend), 0);
            index.rebuild(scene.items()).unwrap();
            let at = [scene.xs[0], scene.ys[0]];
            let allocations = meter.allocations_in(|| {
                index.touching(Shape::circle(at, 900.0)).unwrap().for_each(|_| hits += 1);
                index.pairs().for_each(|_, _| hits += 1);
                assert!(index.nearest(at, f32::INFINITY).unwrap().first().is_some());
                assert!(index.cast(Ray::new(at, [1.0, 2.0])).unwrap().first().is_some());
            });
            assert!(allocations == 0 && hits > 1000, "{backend}: {allocations}");
        }
    });
}

#[test]
fn a_crowd_takes_at_most_200_bytes_an_agent() {
    Meter::on_threads(2, |meter| {
        let peak = |count| {
            meter.peak_bytes_in(|| {
                let mut crowd = crowds::to_one_goal(crowds::map("rooms", 512), count);
                (0..20).for_each(|_| crowd.step().unwrap());
            })
        };
        // The difference leaves out the map and its field.
        let bytes = (peak(100_000) - peak(20_000)) / 80_000;
        assert!((100..=200).contains(&bytes), "{bytes}");
    });
}
