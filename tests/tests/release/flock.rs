//! Birds that keep apart, fly the way their neighbours do, and stay together.

use clawfin::Random;
use clawfin::physics::Bodies;
use clawfin::spatial::{Backend, Index, Items, Sum};
use glam::Vec2;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Returns the birds, and how well each is lined up with its neighbours on average, from −1 to 1.
fn fly(count: u64, ticks: u32, backend: Backend) -> Result<(Bodies, f32)> {
    let (mut birds, mut headings, reach) = (Bodies::default(), vec![], 2.0 * (count as f32).sqrt());
    for nth in 0..count {
        let mut random = Random::new(1, 0, nth);
        let mut point = || Vec2::from([reach; 2].map(|reach| random.between(-reach, reach)));
        birds.spawn(point(), 0.0, 0)?;
        headings.push(point().normalize_or(Vec2::X));
    }
    let (mut index, mut turns) = (Index::new(backend), vec![(Vec2::ZERO, 0.0); headings.len()]);
    for _ in 0..ticks {
        index.rebuild(Items::points(birds.xs(), birds.ys()))?;
        index.neighbours(8.0)?.map(&mut turns, |bird, near| {
            let (place, own) = (Vec2::from(bird.centre()), headings[bird.key() as usize]);
            let share = 1.0 / near.len().max(1) as f32;
            // Neighbours come in any order, which a `Sum` does not mind.
            let [x, y, agreement] = Sum::of(near.map(|other| {
                let (offset, theirs) =
                    (Vec2::from(other.centre()) - place, headings[other.key() as usize]);
                let pull = 0.02 * offset - 2.0 * offset / (offset.length_squared() + 0.1);
                (theirs + pull).extend(theirs.dot(own)) * share
            }));
            ((own + 0.2 * Vec2::new(x, y)).normalize_or(own), agreement)
        })?;
        let [xs, ys, _] = birds.columns_mut();
        for (row, &(heading, _)) in turns.iter().enumerate() {
            (xs[row], ys[row], headings[row]) = (xs[row] + heading.x, ys[row] + heading.y, heading);
        }
    }
    Ok((birds, turns.iter().map(|turn| turn.1).sum::<f32>() / count as f32))
}

#[test]
fn birds_line_up_with_one_hash_on_every_backend_and_thread_count() {
    for (backend, threads) in Backend::ALL.iter().flat_map(|&backend| [(backend, 1), (backend, 3)])
    {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let (birds, agreement) = pool.install(|| fly(2_500, 60, backend)).unwrap();
        assert!(agreement > 0.8, "{agreement}");
        assert_eq!(birds.hash(), 0xb918_182b_3003_6e49, "{backend}, {threads} threads");
    }
}
