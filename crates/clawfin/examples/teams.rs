//! Two teams of fish compete for food pellets. Reds swim in schools, and blues go it alone.
//!
//!     cargo run --release --example teams

use clawfin::fish::{Decision, Error, Event, Fish, Intent, Ocean, Settings, Species};
use clawfin::spatial::{self, Shape};

const BLUE: u8 = 0;
const RED: u8 = 1;
const PELLET: u8 = 2;

fn ocean() -> Result<Ocean, Error> {
    let mut settings = Settings::new(500).with_crowding(1.5);
    let mut red = Species::default();
    red.count = 500;
    let mut pellet = Species::food(100, 2.0);
    pellet.food_value = 5.0;
    settings.rules.species.extend([red, pellet]);

    let mut ocean = Ocean::new(settings)?;
    ocean.set_eating_rule(|eater, prey| eater.species != prey.species);
    ocean.set_heading_rule(RED, school)?;
    Ok(ocean)
}

/// Unless it is fleeing, a fish mostly swims the way that its team does, at a comfortable distance from each.
/// Neighbours come by id, so these plain sums give the same bits everywhere.
fn school(fish: &Fish, neighbours: &[Fish], decision: &Decision) -> [f32; 2] {
    if decision.intent == Intent::Flee {
        return decision.heading;
    }
    let mut heading = decision.heading;
    for mate in neighbours.iter().filter(|other| other.species == fish.species) {
        let [dx, dy] = [0, 1].map(|axis| mate.position[axis] - fish.position[axis]);
        let distance = (dx * dx + dy * dy).sqrt().max(1.0);
        let pull = (distance - 2.0 * (fish.radius + mate.radius)) / distance / 400.0;
        heading = [
            heading[0] + 0.5 * mate.heading[0] + pull * dx,
            heading[1] + 0.5 * mate.heading[1] + pull * dy,
        ];
    }
    heading
}

/// The mean number of teammates within 80 of a team's fish.
fn company(ocean: &Ocean, team: u8) -> Result<f32, spatial::Error> {
    let (mut members, mut mates) = (0, 0);
    for fish in ocean.fish().iter().filter(|fish| fish.species == team) {
        members += 1;
        ocean.index().centred_in(Shape::circle(fish.position, 80.0))?.for_each(|other| {
            let is_mate = |other: Fish| other.species == team && other.id != fish.id;
            mates += u32::from(ocean.fish().get(other.key()).is_some_and(is_mate));
        });
    }
    Ok(mates as f32 / members as f32)
}

/// For each team, the number of each species that it has eaten.
fn play(ocean: &mut Ocean, ticks: u32) -> [[u32; 3]; 2] {
    let mut eaten = [[0; 3]; 2];
    for _ in 0..ticks {
        ocean.step();
        for event in ocean.events() {
            // An eater that was itself eaten in this tick is gone, and its meal goes uncounted.
            if let Event::Ate { eater, prey, .. } = event
                && let Some(eater) = ocean.fish().get(*eater)
            {
                eaten[usize::from(eater.species)][usize::from(prey.species)] += 1;
            }
        }
    }
    eaten
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut ocean = ocean()?;
    let eaten = play(&mut ocean, 1800);
    for (name, team, rival) in [("blue", BLUE, RED), ("red", RED, BLUE)] {
        let [pellets, rivals] =
            [PELLET, rival].map(|food| eaten[usize::from(team)][usize::from(food)]);
        println!(
            "{name:4} ate {pellets} pellets and {rivals} rivals; each swims with {:.1} mates",
            company(&ocean, team)?
        );
    }
    println!("hash {:016x}", ocean.hash());
    Ok(())
}

#[test]
fn reds_school_and_nobody_eats_a_teammate() {
    let mut ocean = ocean().unwrap();
    let [blue, red] = play(&mut ocean, 1800);
    assert!(
        blue[0] == 0
            && red[1] == 0
            && [blue[1], blue[2], red[0], red[2]].iter().all(|&count| count > 10)
    );
    assert!(company(&ocean, RED).unwrap() > 1.5 * company(&ocean, BLUE).unwrap());
}
