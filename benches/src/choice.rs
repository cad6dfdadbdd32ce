//! Choosing a doll, and weighing every fish's risk: through the index, and by testing every pair.

use clawfin::ai::Risk;
use clawfin::claw::classic::{Game, Rules};
use clawfin::spatial::{Best, Index, Sum};
use clawfin_tests::scenes::Scene;

/// The sizes to time.
pub const COUNTS: [usize; 6] = [1_000, 3_000, 10_000, 30_000, 100_000, 1_000_000];
/// The O(n²) forms stop here.
pub const PLAIN_UP_TO: usize = 30_000;

/// Returns a number that stands for its answer.
pub type Chooser = Box<dyn FnMut() -> u64 + Send>;

/// The id of the best of `count` dolls, index build included; and the same in O(n²).
pub fn target(count: usize) -> [Chooser; 2] {
    let mut game = Game::new(Rules::default(), count, 1).expect("the count is valid");
    let dolls = game.dolls().clone();
    let plain = move || {
        let mut best = Best::default();
        for doll in dolls.iter() {
            let (mut crowding, range) = (Sum::default(), 4.0 * doll.radius);
            for ((&x, &y), &id) in dolls.xs().iter().zip(dolls.ys()).zip(dolls.ids()) {
                let squared = distance_squared([x, y], doll.position);
                if squared < range * range && id != doll.id {
                    crowding += 1.0 / (squared.sqrt() + 1.0);
                }
            }
            let distance = distance_squared(doll.position, [50.0, 20.0]).sqrt();
            best.offer(-0.5 * distance - 2.0 * doll.weight - 10.0 * crowding.value(), doll.id, ());
        }
        best.key().unwrap_or(0)
    };
    [Box::new(move || game.choose().map_or(0, |score| score.doll)), Box::new(plain)]
}

/// A checksum of the risk to each of `count` fish, index build included; and the same in O(n²).
pub fn risk(count: usize) -> [Chooser; 2] {
    let (scene, mut index) = (Scene::named("open", count), Index::default());
    let (copy, risk) = (scene.clone(), Risk::new(200.0, 30.0, 0.5).expect("the weights are valid"));
    let indexed = move || {
        index.rebuild(copy.items()).expect("the scene is valid");
        let risks = index.iter().map(|fish| risk.at(&index, fish.centre(), fish.radius()));
        risks.map(|risk| u64::from(risk.expect("the fish is valid").to_bits())).sum()
    };
    let plain = move || {
        let risk_to = |(centre, radius): ([f32; 2], f32)| {
            let mut risk = Sum::default();
            for (other, size) in scene.circles() {
                let squared = distance_squared(other, centre);
                if squared < 200.0 * 200.0 && size > radius {
                    risk += (size - radius) / (squared.sqrt() * (1.0 / 30.0) + 1.0);
                }
            }
            u64::from(risk.value().to_bits())
        };
        scene.circles().map(risk_to).sum()
    };
    [Box::new(indexed), Box::new(plain)]
}

#[inline]
fn distance_squared(a: [f32; 2], b: [f32; 2]) -> f32 {
    (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])
}
