//! The pass against a plain reading of its rule, which tries every pair.

use super::xy;
use clawfin::Random;
use clawfin::physics::PushApart;
use clawfin::spatial::{Backend, Index, Shape};
use glam::Vec2;

#[derive(Clone, Copy, PartialEq)]
struct Agent {
    at: Vec2,
    stride: Vec2,
    radius: f32,
    weight: f32,
    layers: u32,
}

impl Agent {
    fn heading(&self) -> Vec2 {
        self.stride.normalize_or_zero()
    }

    fn meets(&self, other: &Self) -> bool {
        self != other && self.layers & other.layers != 0
    }

    /// The share of its stride that it takes, and its push.
    fn pushed(&self, all: &[Self]) -> (f32, Vec2) {
        let (mut push, mut shares, mut count) = (Vec2::ZERO, 0.0, 0.0_f32);
        let (mut side, mut blocked) = (0.0_f32, 0.0_f32);
        for other in all.iter().filter(|other| self.meets(other)) {
            let (way, radii) = ((other.at - self.at).normalize(), self.radius + other.radius);
            let depth = radii - self.at.distance(other.at);
            if depth <= 0.0 {
                continue;
            }
            let share = other.weight / (self.weight + other.weight);
            let (ahead, alike) = (self.heading().dot(way), self.heading().dot(other.heading()));
            push -= way * (0.5 * depth).min(2.0 * self.radius);
            (shares, count) = (shares + share, count + 1.0);
            let lighter = if other.stride == Vec2::ZERO { 0.15 } else { 0.6 };
            let counts =
                ahead * (2.0 * share + lighter).min(1.0) / (1.0 + 60.0 * (-alike).max(0.0));
            blocked = blocked.max(depth / radii * counts);
            if ahead > 0.7 && alike <= 0.0 {
                side += if self.heading().perp_dot(way) > 0.0 { -share } else { share };
            }
        }
        let count = count.max(1.0);
        let push = push * (2.0 * shares / count) / count.min(1.67).max(0.7 * shares);
        let aside = 0.25 * (2.0 * side).clamp(-1.0, 1.0) * self.stride.length().min(self.radius);
        let push = (push + self.heading().perp() * aside).clamp_length_max(2.0 * self.radius);
        (((0.073 - blocked) / 0.015).clamp(0.0, 1.0), push)
    }

    /// The share of its stride that there is room for, given the share that each of the others takes.
    fn room(&self, all: &[Self], shares: &[f32]) -> f32 {
        let others = all.iter().zip(shares).filter(|(other, _)| self.meets(other));
        let each = others.map(|(other, share)| {
            let way = (other.at - self.at).normalize();
            let gap = (self.at.distance(other.at) - self.radius - other.radius).max(0.0);
            let room = gap + 0.35 * self.radius + (other.stride.dot(way) * share).max(0.0);
            let oncoming = (-self.heading().dot(other.heading())).max(0.0);
            room * (1.0 + 2.0 * oncoming) / self.stride.dot(way).max(1e-9)
        });
        if self.stride.length() > 8.0 * self.radius { 1.0 } else { each.fold(1.0, f32::min) }
    }
}

#[test]
fn the_pass_follows_its_plain_rule_on_every_backend() {
    let mut random = Random::seeded(1);
    let mut agent = |nth: u32| Agent {
        at: xy(random.between(-15.0, 15.0), random.between(-15.0, 15.0)),
        stride: xy(random.between(-1.0, 1.0), random.between(-1.0, 1.0))
            * [0.0, 0.1, 0.8, 3.0][nth as usize % 4],
        radius: random.between(0.2, 0.8),
        weight: random.between(0.1, 10.0),
        layers: 1 + nth % 3,
    };
    let all: Vec<Agent> = (0..601).map(&mut agent).collect();
    let (shares, pushes): (Vec<f32>, Vec<Vec2>) = all.iter().map(|one| one.pushed(&all)).unzip();
    let ends = Backend::ALL.iter().map(|&backend| {
        let mut crowd = Index::new(backend);
        for (key, one) in (0..).zip(&all) {
            crowd.insert_in(key, Shape::circle(-one.at, 1.0), one.layers).unwrap();
            crowd.update(key, Shape::circle(one.at, one.radius)).unwrap();
        }
        let (mut xs, mut ys): (Vec<f32>, Vec<f32>) =
            all.iter().map(|one| <(f32, f32)>::from(one.at + one.stride)).unzip();
        let weights: Vec<f32> = all.iter().map(|one| one.weight).collect();
        PushApart::default()
            .run(&crowd, &Index::default(), Some(&weights), &mut xs, &mut ys)
            .unwrap();
        for (row, one) in all.iter().enumerate() {
            let end = one.at + one.stride * shares[row].min(one.room(&all, &shares)) + pushes[row];
            assert!(end.distance(xy(xs[row], ys[row])) < 1e-3, "row {row} on {backend}");
        }
        (xs, ys)
    });
    assert!(ends.collect::<Vec<_>>().windows(2).all(|two| two[0] == two[1]));
}
