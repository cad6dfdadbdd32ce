//! A frame of 100,000 moving entities, beside the same work on a bare index. They take turns, and the
//! times are medians. Neither time includes the moving.
//!
//!     RAYON_NUM_THREADS=1 cargo bench -p clawfin-bevy

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use clawfin::Random;
use clawfin::spatial::{Index, Items};
use clawfin_bevy::{ClawfinPlugin, ClawfinSystems, Collider, Spatial};
use std::hint::black_box;
use std::time::Instant;

const COUNT: u64 = 100_000;

fn main() {
    println!("| a frame | bare index | in Bevy | ratio |\n| --- | ---: | ---: | ---: |");
    compare("rebuild", |index| index.len());
    compare("rebuild and contacts", |index| {
        index.pairs().fold(|| 0, |count, _, _| *count += 1, |a, b| a + b)
    });
    compare("rebuild and neighbours", |index| {
        let pass = index.neighbours(200.0).expect("the radius is valid");
        pass.fold(|| 0, |count, _, near| *count += near.len(), |a, b| a + b)
    });
}

#[derive(Resource, Default)]
struct Found(usize);

fn compare(name: &str, query: fn(&Index) -> usize) {
    let column = |nth, low, high| -> Vec<f32> {
        (0..COUNT).map(|id| Random::new(1, nth, id).between(low, high)).collect()
    };
    // The classic ocean's density and sizes.
    let (mut xs, ys, radii) =
        (column(0, 0.0, 65_000.0), column(1, 0.0, 49_000.0), column(2, 3.0, 20.0));
    let (mut bare, mut app) = (Index::default(), App::new());
    let ask = move |spatial: Res<Spatial>, mut found: ResMut<Found>| found.0 = query(&spatial);
    app.add_plugins(ClawfinPlugin::new(Update)).init_resource::<Found>();
    app.add_systems(Update, ask.after(ClawfinSystems::Index));
    let entity =
        |row: usize| (Transform::from_xyz(xs[row], ys[row], 0.0), Collider::circle(radii[row]));
    let entities: Vec<_> = app.world_mut().spawn_batch((0..xs.len()).map(entity)).collect();

    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..201 {
        xs.iter_mut().zip(&radii).for_each(|(x, radius)| *x += radius - 11.0);
        let start = Instant::now();
        bare.rebuild(Items::circles(&xs, &ys, &radii)).expect("the scene is valid");
        let found = black_box(query(&bare));
        times[0].push(start.elapsed());

        for (&entity, &x) in entities.iter().zip(&xs) {
            app.world_mut().get_mut::<Transform>(entity).expect("it has one").translation.x = x;
        }
        let start = Instant::now();
        app.update();
        times[1].push(start.elapsed());
        assert_eq!(app.world().resource::<Found>().0, found);
    }
    let [bare, bevy] = times.map(|mut times| times.select_nth_unstable(100).1.as_secs_f64() * 1e3);
    println!("| {name} | {bare:.1} | {bevy:.1} | **{:.2}×** |", bevy / bare);
}
