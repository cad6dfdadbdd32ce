//! Measures of how an ocean plays.

use clawfin::fish::{Intent, Ocean, Settings};
use clawfin::spatial::Shape;

/// What a long run came to.
#[derive(Debug)]
pub struct Life {
    /// The meals for each 1,000 fish, in each 1,000 ticks.
    pub meals: Vec<u64>,
    /// The most that any fish was over its zone's cap, at any tick.
    pub over_cap: f32,
    /// How much denser than the whole ocean its rim is, in the last 1,000 ticks: the worst of the bands 25, 50,
    /// 100 and 200 wide.
    pub wall_density: f32,
    /// The largest radius at the end.
    pub largest: f32,
}

/// Plays ten minutes.
pub fn live(settings: Settings) -> Life {
    const BANDS: [f32; 4] = [25.0, 50.0, 100.0, 200.0];
    let ([width, height], count) = (settings.bounds.size(), settings.count as u64);
    let mut ocean = Ocean::new(settings).expect("valid settings");
    let (mut meals, mut over_cap, mut in_bands) = (vec![0; 36], f32::MIN, [0.0; 4]);
    for tick in 0..36_000 {
        let before = ocean.meals();
        ocean.step();
        meals[tick / 1000] += ocean.meals() - before;
        for (row, &radius) in
            ocean.fish().radii().iter().enumerate().filter(|&(_, &radius)| radius > 20.0)
        {
            let zone = ocean.zone_at([ocean.fish().xs()[row], ocean.fish().ys()[row]]);
            over_cap = over_cap.max(radius - zone.map_or(f32::MAX, |zone| zone.cap));
        }
        for [x, y] in ocean.fish().iter().take_while(|_| tick >= 35_000).map(|fish| fish.position) {
            let to_wall = x.min(y).min(width - x).min(height - y);
            in_bands
                .iter_mut()
                .zip(BANDS)
                .for_each(|(count, band)| *count += f64::from(to_wall < band));
        }
    }
    let density = |(found, band): (f64, f32)| {
        let share = 1.0 - (1.0 - 2.0 * band / width) * (1.0 - 2.0 * band / height);
        found as f32 / (1000 * count) as f32 / share
    };
    Life {
        meals: meals.into_iter().map(|meals| meals * 1000 / count).collect(),
        over_cap,
        wall_density: in_bands.into_iter().zip(BANDS).map(density).fold(0.0, f32::max),
        largest: ocean.fish().radii().iter().copied().fold(0.0, f32::max),
    }
}

/// What a player meets within 400 of its rim, on average.
#[derive(Clone, Copy, Debug, Default)]
pub struct Company {
    /// Fish for each 500,000 square units of that water, which is about all of it for a small player.
    pub number: f32,
    /// Their mean radius.
    pub radius: f32,
    /// The share of full speed at which those that chase swim.
    pub chase: f32,
}

/// Scripted players of these radii swim circles for a minute, far apart in the open water of one ocean. Each
/// is kept at its radius, and cannot be eaten. This measures difficulty alone, so they have no grace and no head start.
pub fn company<const N: usize>(mut settings: Settings, radii: [f32; N]) -> [Company; N] {
    (settings.rules.grace_ticks, settings.rules.head_start.enabled) = (0, false);
    let ([width, height], mut ocean) =
        (settings.bounds.size(), Ocean::new(settings).expect("valid settings"));
    let home = |nth: usize| [width * (nth as f32 + 0.5) / N as f32, height / 2.0];
    let players: [_; N] =
        std::array::from_fn(|nth| ocean.join_at(home(nth), radii[nth], 1).expect("a valid player"));
    ocean.set_eating_rule(|_, prey| prey.tag == 0);
    // For each: samples, fish, their radii, chasers and their speeds.
    let mut sums = [[0.0; 5]; N];
    for tick in 0..3600 {
        for (player, radius) in players.into_iter().zip(radii) {
            let (turn, id) =
                (tick as f32 / 100.0, ocean.player(player).expect("nobody leaves").fish.id);
            ocean
                .set_radius(id, radius)
                .and(ocean.steer(player, [turn.cos(), turn.sin()], 1.0))
                .expect("valid calls");
        }
        for (player, sums) in
            ocean.players().iter().zip(&mut sums).filter(|_| tick >= 600 && tick % 20 == 0)
        {
            sums[0] += 1.0;
            let near = ocean
                .index()
                .centred_in(Shape::circle(player.fish.position, player.fish.radius + 400.0));
            for id in
                near.expect("a valid query").keys().into_iter().filter(|&id| id != player.fish.id)
            {
                let (fish, decision) = (
                    ocean.fish().get(id).expect("it is indexed"),
                    ocean.explain(id).expect("it lives").decision,
                );
                let chases = f32::from(decision.intent == Intent::Chase);
                let terms = [
                    0.0,
                    1.0,
                    fish.radius,
                    chases,
                    chases * decision.heading[0].hypot(decision.heading[1]),
                ];
                sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
            }
        }
        ocean.step();
    }
    std::array::from_fn(|nth| {
        let ([samples, fish, radius, chasers, speeds], own) = (sums[nth], radii[nth]);
        let water = std::f32::consts::PI * 400.0 * (400.0 + 2.0 * own);
        Company {
            number: fish / samples * 5e5 / water,
            radius: radius / fish,
            chase: speeds / chasers,
        }
    })
}
