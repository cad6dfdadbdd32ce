//! A crowd keeps its volume, and still flows.

use super::{Crowd, angles, block, xy};
use clawfin::Random;
use clawfin::spatial::Shape;
use glam::Vec2;

/// Rallies on the origin. Each agent's deepest overlap, as a share of the two radii, must then be small.
fn assert_rally_holds(mut crowd: Crowd, speed: f32, ticks: usize) {
    (0..ticks).for_each(|_| crowd.tick(|_, at| (-at).clamp_length_max(speed)));
    crowd.reindex();
    let mut deepest = vec![0.0_f32; crowd.xs.len()];
    crowd.index.pairs().for_each(|a, b| {
        let overlap =
            1.0 - Vec2::from(a.centre()).distance(b.centre().into()) / (a.radius() + b.radius());
        for row in [a.key() as usize, b.key() as usize] {
            deepest[row] = deepest[row].max(overlap);
        }
    });
    deepest.sort_by(f32::total_cmp);
    let [median, high] = [50, 99].map(|percent| deepest[deepest.len() * percent / 100]);
    assert!(median > 0.0 && median <= 0.16 && high <= 0.30, "{median} and {high} at {speed}");
}

fn scattered(radius: f32) -> Crowd {
    Crowd::new(block(xy(-98.0, -78.0) * radius, [50, 40], 4.0 * radius), radius, &[])
}

#[test]
fn a_rally_keeps_its_volume_at_any_size_and_speed() {
    for (radius, speed, ticks) in [
        (0.5, 0.15, 1200),
        (0.5, 0.05, 1500),
        (0.5, 0.3, 500),
        (16.0, 20.0, 400),
        (0.01, 0.003, 600),
    ] {
        assert_rally_holds(scattered(radius), speed, ticks);
    }
}

#[test]
fn a_rally_of_unequal_agents_keeps_its_volume() {
    let (mut sized, mut weighted, mut random) = (scattered(0.5), scattered(0.5), Random::seeded(1));
    sized.radii.fill_with(|| random.between(0.3, 0.9));
    weighted.weights = [1.0, 3.0, 100.0].into_iter().cycle().take(2000).collect();
    assert_rally_holds(sized, 0.15, 800);
    assert_rally_holds(weighted, 0.15, 800);
}

#[test]
fn a_rally_against_walls_or_round_an_immovable_agent_keeps_its_volume() {
    let corner = [[200.0, 0.0], [0.0, 200.0]].map(|end| Shape::segment([0.0; 2], end));
    let (mut cornered, mut ringed) = (scattered(0.5), scattered(0.5));
    cornered.xs.iter_mut().chain(&mut cornered.ys).for_each(|at| *at += 50.0);
    cornered.set_walls(&corner);
    ringed.add(Vec2::ZERO, 0.4, f32::INFINITY);
    assert_rally_holds(cornered, 0.15, 1200);
    assert_rally_holds(ringed, 0.15, 600);
}

#[test]
fn a_thousand_pass_a_door_within_four_thousand_ticks() {
    let walls = [Shape::rect([0.0, 2.0], [1.0, 200.0]), Shape::rect([0.0, -200.0], [1.0, -2.0])];
    let mut crowd = Crowd::new(block(xy(-32.0, -23.4), [25, 40], 1.2), 0.5, &walls);
    assert!((0..4000).any(|_| {
        crowd
            .tick(|_, at| 0.1 * if at.x < 0.5 { (xy(5.0, 0.0) - at).normalize() } else { Vec2::X });
        crowd.xs.iter().all(|&x| x > 1.0)
    }));
}

#[test]
fn two_blocks_cross_within_one_and_a_half_times_the_free_time() {
    let blocks = [-65.0, 6.5].into_iter().flat_map(|x| block(xy(x, 0.0), [40, 50], 1.5));
    let (mut crowd, way) =
        (Crowd::new(blocks, 0.5, &[]), |row| if row < 2000 { 1.0 } else { -1.0 });
    assert!((0..650 * 3 / 2).any(|_| {
        crowd.tick(|row, _| xy(0.1 * way(row), 0.0));
        crowd.xs.iter().enumerate().all(|(row, x)| x * way(row) > 0.0)
    }));
}

#[test]
fn a_block_that_marches_in_step_is_not_slowed() {
    for speed in [0.125, 0.5, 2.0, 64.0] {
        let start = block(Vec2::ZERO, [10, 10], 1.0);
        let mut crowd = Crowd::new(start.clone(), 0.5, &[]);
        (0..8).for_each(|_| crowd.tick(|_, _| xy(speed, 0.0)));
        assert!(start.map(|at| at + xy(8.0 * speed, 0.0)).eq(crowd.places()), "{speed}");
    }
}

#[test]
fn agents_that_meet_exactly_head_on_pass_each_other() {
    let others = [
        (1.0, 1.0, 0.5),
        (0.3, 20.0, 2.0),
        (0.0, 1.0, 0.5),
        (0.0, f32::INFINITY, 1.0),
        (1.0, f32::INFINITY, 0.5),
    ];
    for way in angles() {
        for speed in [0.01, 0.1, 0.5] {
            for (pace, weight, radius) in others {
                let mut crowd = Crowd::new([-4.0 * way], 0.5, &[]);
                crowd.add(4.0 * way, radius, weight);
                for _ in 0..(20.0 / speed) as usize {
                    crowd.tick(|row, at| match row {
                        0 => (40.0 * way - at).clamp_length_max(speed),
                        _ => (-40.0 * way - at).clamp_length_max(pace * speed),
                    });
                }
                let lead = (crowd.at(0) - crowd.at(1)).dot(way);
                assert!(
                    lead > 3.0,
                    "{lead} along {way} at {speed}, with {pace}, {weight}, {radius}"
                );
            }
        }
    }
}

#[test]
fn a_heavy_agent_ploughs_through_a_light_crowd() {
    let mut crowd = Crowd::new(block(xy(4.0, -10.0), [20, 20], 1.1), 0.5, &[]);
    crowd.add(Vec2::ZERO, 2.0, 1000.0);
    (0..400).for_each(|_| crowd.tick(|row, _| xy(if row == 400 { 0.1 } else { 0.0 }, 0.0)));
    assert!(crowd.xs[400] > 30.0 && crowd.ys[400].abs() < 0.5, "{}", crowd.at(400));
}
