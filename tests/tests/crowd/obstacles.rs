//! A crowd among the bodies of a physics world, and its drawing.

use clawfin::crowd::{Agent, Crowd, Order, Projectile, Settings, Tile, TileMap};
use clawfin::physics::{Blueprint, World};
use clawfin::spatial::{Backend, Mark, Rect, Shape};
use clawfin_tests::assert_near;
use clawfin_tests::piles::upright_world;

/// So many agents that walk east along a corridor 4 wide and 40 long, with one thing in their way. Its id is 1.
fn corridor(count: usize, thing: Blueprint) -> (Crowd, World) {
    let map = TileMap::new(40, 4).unwrap();
    let mut world = upright_world(|settings| settings.gravity = [0.0; 2]);
    world.spawn(thing).unwrap();
    map.sync_walls(&mut world, |wall| Blueprint::wall(wall).friction(0.0)).unwrap();
    let starts = map.scatter(count, 0.4, 1, |[x, _]| x < 14.0).unwrap();
    let mut crowd = Crowd::new(map, Settings::default()).unwrap();
    let ids: Vec<u64> = starts.into_iter().map(|at| crowd.spawn(Agent::new(at)).unwrap()).collect();
    let exit = crowd.add_field(Shape::rect([39.0, 0.0], [40.0, 4.0])).unwrap();
    crowd.order(&ids, Order::Follow(exit)).unwrap();
    (crowd, world)
}

fn plug() -> Blueprint {
    Blueprint::rect([15.0, 0.05], [17.0, 3.95])
}

/// Returns the deepest that any agent was in the thing.
fn play(crowd: &mut Crowd, world: &mut World, ticks: usize) -> f32 {
    let mut deepest = 0.0_f32;
    for _ in 0..ticks {
        crowd.step_among(world).unwrap();
        world.step();
        let circles = || crowd.agents().iter().map(|(_, agent)| (agent.position(), agent.radius));
        for part in world.parts(1) {
            deepest = part
                .contacts(circles())
                .fold(deepest, |deepest, contact| deepest.max(contact.depth));
        }
    }
    deepest
}

fn x_of(world: &World) -> f32 {
    world.bodies().get(1).unwrap().position[0]
}

#[test]
fn a_crowd_pushes_a_crate_to_the_end_and_is_then_blocked_by_it() {
    for mass in [0.05, 8.0] {
        let (mut crowd, mut world) = corridor(30, plug().mass(mass).damping(3.0, 3.0));
        let deepest = play(&mut crowd, &mut world, 900);
        assert_near(x_of(&world), 39.0, 0.05);
        assert!(deepest < 0.15 && crowd.agents().x.iter().all(|&x| x < 37.7), "{mass}: {deepest}");
    }
}

#[test]
fn many_push_a_heavy_crate_farther_than_one_and_none_faster_than_they_walk() {
    let [one, many] = [1, 30].map(|count| {
        let (mut crowd, mut world) = corridor(count, plug().mass(100.0).damping(3.0, 3.0));
        play(&mut crowd, &mut world, 600);
        x_of(&world) - 16.0
    });
    assert!(one > 0.5 && many > 3.0 * one, "{one} and {many}");
    let (mut crowd, mut world) = corridor(30, plug().mass(0.05));
    play(&mut crowd, &mut world, 90);
    assert!((4.0..7.0).contains(&world.motion(1).unwrap().velocity[0]), "{:?}", world.motion(1));
}

#[test]
fn what_cannot_move_blocks_and_what_is_not_met_does_not() {
    let line = Blueprint::wall(Shape::segment([16.0, -1.0], [16.0, 5.0]));
    for (thing, blocks) in [
        (line.clone(), true),
        (plug().kinematic(), true),
        (line.sensor(), false),
        (plug().kinematic().layers(2), false),
    ] {
        let (mut crowd, mut world) = corridor(30, thing);
        play(&mut crowd, &mut world, 120);
        let first = crowd.agents().ids()[0];
        crowd.knock_back(first, [900.0, 0.0]).unwrap();
        play(&mut crowd, &mut world, 300);
        assert!(crowd.agents().x.iter().all(|&x| (x < 15.7) == blocks));
    }
}

#[test]
fn a_kinematic_plough_drives_a_crowd_back() {
    let (mut crowd, mut world) = corridor(10, plug().kinematic().velocity([-2.0, 0.0]));
    assert!(play(&mut crowd, &mut world, 240) < 0.05);
    assert!(crowd.agents().x.iter().all(|&x| x < 6.7));
}

#[test]
fn backends_agree_and_a_world_that_is_not_in_the_way_changes_nothing() {
    let hashes = Backend::ALL.iter().map(|&backend| {
        let (mut crowd, mut world) =
            corridor(30, Blueprint::rect([15.0, 1.0], [16.0, 2.5]).angle(0.3));
        crowd.set_backend(backend);
        play(&mut crowd, &mut world, 200);
        (crowd.hash(), world.hash())
    });
    assert!(hashes.collect::<Vec<_>>().windows(2).all(|two| two[0] == two[1]));

    let (mut crowd, mut world) = corridor(30, plug().moved([0.0, 50.0]));
    let mut alone = crowd.clone();
    play(&mut crowd, &mut world, 100);
    (0..100).for_each(|_| alone.step().unwrap());
    assert_eq!(crowd.hash(), alone.hash());
}

#[test]
fn a_drawing_has_walls_agents_and_projectiles() {
    let mut map = TileMap::new(5, 3).unwrap();
    map.set([2, 1], Tile::WALL).unwrap();
    let mut crowd = Crowd::new(map, Settings::default()).unwrap();
    crowd
        .spawn(Agent::new([0.5, 0.5]))
        .and(crowd.spawn(Agent::new([4.5, 2.5]).velocity([1.0, 0.0])))
        .unwrap();
    crowd.fire(Projectile::new([0.5, 2.5], [1.0, 0.0])).unwrap();
    let drawing = crowd.debug_draw(Rect::ALL).unwrap();
    assert_eq!(drawing.lines.iter().filter(|line| line.mark == Mark::Wall).count(), 16 + 4);
    assert_eq!(
        drawing.circles.iter().map(|circle| circle.mark).collect::<Vec<_>>(),
        [Mark::Asleep, Mark::Awake, Mark::Projectile]
    );
    let corner = crowd.debug_draw(Rect::new([0.1; 2], [0.9; 2])).unwrap();
    assert_eq!((corner.lines.len(), corner.circles.len()), (3, 1));
    assert!(crowd.debug_draw(Rect::new([1.0; 2], [0.0; 2])).is_err());
}
