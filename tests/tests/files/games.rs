//! Small games that use every part of each format.

use clawfin::claw::{self, Machine, Policy};
use clawfin::crowd::{self, Agent, Blast, Crowd, Goal, Order, Projectile, Tile, TileMap};
use clawfin::fish::{Ocean, Replay, Settings, Species};
use clawfin::physics::{self, Blueprint, Joint, World};
use clawfin::spatial::Shape;
use clawfin_learn::{Dqn, Evolution, EvolutionSettings, Weights};
use clawfin_tests::tries;
use safetensors::{Dtype, tensor::TensorView};

pub(crate) fn ocean() -> Ocean {
    let mut settings = Settings::new(20).with_crowding(3.0);
    settings.rules.species.push(Species::food(6, 2.0));
    settings.rules.grace_ticks = 2;
    let mut ocean = Ocean::new(settings).unwrap();
    let (big, doomed) = (
        ocean.join_at([250.0, 200.0], 28.0, 5).unwrap(),
        ocean.join_at([250.0, 200.0], 5.0, 6).unwrap(),
    );
    ocean.steer(big, [1.0, 0.5], 0.7).unwrap();
    (0..5).for_each(|_| ocean.step());
    // The other player keeps a truce with this one.
    ocean.despawn(ocean.player(doomed).unwrap().fish.id).unwrap();
    (0..45).for_each(|_| ocean.step());
    assert!(!ocean.player(doomed).unwrap().alive);
    ocean
}

/// It holds every kind of call. The ocean is as the replay ends.
pub(crate) fn replay() -> (Replay, Ocean) {
    let mut ocean = ocean();
    ocean.start_recording().unwrap();
    let [big, doomed] = [0, 1].map(|nth| ocean.players()[nth].id);
    let (id, newcomer) = (ocean.spawn([50.0; 2], 9.0, 3).unwrap(), ocean.join(8).unwrap());
    ocean
        .set_position(id, [90.0; 2])
        .and(ocean.set_radius(id, 12.0))
        .and(ocean.set_species(id, 1))
        .unwrap();
    ocean.respawn(doomed).unwrap();
    let before = ocean.snapshot();
    (0..15).for_each(|_| ocean.step());
    ocean.restore(&before);
    ocean.despawn(*ocean.fish().ids().iter().min().unwrap()).and(ocean.leave(big)).unwrap();
    ocean.refill();
    for tick in 0..200 {
        ocean.steer(newcomer, [(tick / 40) as f32 - 2.0, 1.0], 1.0).unwrap();
        ocean.step();
    }
    (ocean.stop_recording().unwrap(), ocean)
}

/// A field and a search are under way, on an older state of its map.
fn crowd() -> Crowd {
    let mut settings = crowd::Settings::default();
    settings.tiles_per_tick = 256;
    let mut crowd =
        Crowd::new(TileMap::new(24, 12).unwrap().placed([-2.0, 0.0], 1.5).unwrap(), settings)
            .unwrap();
    crowd.fill_tiles([9, 0], [9, 8], Tile::WALL).unwrap();
    let field = crowd
        .add_field(Goal::nearest_of([
            Shape::point([30.0, 2.0]),
            Shape::rect([25.0, 14.0], [28.0, 17.0]),
        ]))
        .unwrap();
    for (nth, order) in
        (0..).zip([Order::ChaseOrFollow(field), Order::GoTo([20.0, 3.0]), Order::Flee])
    {
        let id = crowd
            .spawn(
                Agent::new([2.0, 2.0 + 4.0 * f32::from(nth)]).team(nth).range(f32::from(nth) * 3.0),
            )
            .unwrap();
        crowd.order(&[id], order).unwrap();
    }
    crowd.fire(Projectile::new([0.0, 6.0], [3.0, 0.0]).knock_back(5.0)).unwrap();
    for tick in 0..16 {
        crowd.set_tile([3, 11], Tile::with_cost(tick)).and(crowd.step()).unwrap();
    }
    crowd
        .set_tile([4, 11], Tile::WALL)
        .and(crowd.blast(Blast::new([3.0; 2], 4.0).knock_back(6.0)))
        .unwrap();
    crowd
}

pub(crate) fn world() -> World {
    let mut world = World::new(physics::Settings::default()).unwrap();
    let walls = [
        Shape::rect([-4.0, 3.0], [4.0, 4.0]),
        Shape::segment([-4.0, -5.0], [-4.0, 3.0]),
        Shape::capsule([4.0, -5.0], [4.0, 3.0], 0.1),
        Shape::circle([0.0, 1.5], 0.1),
    ];
    let [.., post, axle] = walls.map(|shape| world.spawn(Blueprint::wall(shape).tag(9)).unwrap());
    let paddle =
        world.spawn(Blueprint::arm([Shape::capsule([-1.0, 1.5], [1.0, 1.5], 0.1)])).unwrap();
    let hinge =
        world.spawn_joint(axle, paddle, Joint::limited_hinge([0.0, 1.5], -2.0, 2.0)).unwrap();
    world.set_motor(hinge, 1.0, 50.0).unwrap();
    let discs: Vec<u64> = (0..8)
        .map(|nth| {
            world
                .spawn(
                    Blueprint::disc([2.0 + nth as f32 / 9.0, 2.4 - nth as f32], 0.5)
                        .restitution(0.2),
                )
                .unwrap()
        })
        .collect();
    world.spawn_joint(post, discs[7], Joint::cable([4.0, -5.0], [2.8, -4.6], 3.0)).unwrap();
    world
        .spawn(
            Blueprint::disc([-3.0, 2.0], 0.6)
                .kinematic()
                .sensor()
                .velocity([2.0, 0.0])
                .damping(0.1, 0.2),
        )
        .unwrap();
    add_boxes(&mut world);
    (0..70).for_each(|_| world.step());
    world.despawn(discs[1]).and(world.apply_force(discs[0], [30.0, 0.0])).unwrap();
    world
}

/// A stack that falls asleep on a one-way platform, in a sensor, and a chain of the other joints.
fn add_boxes(world: &mut World) {
    let mut spawn = |thing| world.spawn(thing).unwrap();
    let block = |x, y| Blueprint::rect([-0.4; 2], [0.4; 2]).rounded(0.1).moved([x, y]);
    spawn(
        Blueprint::polygon(&[[8.0, 0.0], [12.0, 0.0], [10.0, 1.0]])
            .into_wall()
            .one_way([0.0, -1.0]),
    );
    spawn(Blueprint::wall(Shape::circle([10.0, -1.0], 0.3)).sensor());
    spawn(block(10.0, -0.5).fixed_rotation());
    spawn(block(10.0, -1.5).gravity_scale(2.0));
    let post = spawn(block(14.0, 0.0).body_type(physics::BodyType::Static));
    let [a, b, c] = [16.0, 18.0, 20.0].map(|x| spawn(block(x, 0.0)));
    world.spawn_joint(post, a, Joint::limited_slider([1.0, 1.0], -1.0, 1.0)).unwrap();
    world.spawn_joint(a, b, Joint::weld()).unwrap();
    world.spawn_joint(b, c, Joint::spring([18.0, 0.0], [20.0, 0.0], 2.0, 1.0, 0.1)).unwrap();
}

#[test]
fn a_machine_that_has_not_stepped_opens_with_its_hash() {
    let machine = Machine::with_dolls(claw::Settings::default(), [([-0.0; 2], 5.0, 1.0)]).unwrap();
    let opened = claw::Snapshot::from_bytes(&machine.snapshot().to_bytes()).unwrap();
    assert_eq!(Machine::from(opened).hash(), machine.hash());
}

/// In the middle of its second try.
pub(crate) fn machine() -> (Machine, Policy) {
    let (mut machine, mut policy) =
        (Machine::new(claw::Settings::new(8, 1)).unwrap(), Policy::greedy());
    while machine.tries() == 0 || machine.claws()[0].phase() != claw::Phase::Lift {
        tries::tick(&mut machine, &mut policy);
    }
    (machine, policy)
}

/// In the middle of its second try, with a network of one hidden unit.
fn dqn() -> Dqn {
    let shapes = [
        ("0.weight", vec![1, 254]),
        ("0.bias", vec![1]),
        ("1.weight", vec![14, 1]),
        ("1.bias", vec![14]),
    ];
    let floats: Vec<_> =
        (0..254_u16).flat_map(|nth| (f32::from(nth % 7) - 2.5).to_le_bytes()).collect();
    let tensors = shapes.map(|(name, shape)| {
        let bytes = &floats[..4 * shape.iter().product::<usize>()];
        (format!("layers.{name}"), TensorView::new(Dtype::F32, shape, bytes).unwrap())
    });
    let file = safetensors::serialize(
        tensors,
        Some([("format".into(), "clawfin-claw-dqn-1".into())].into()),
    );
    let mut dqn = Dqn::new(Weights::from_bytes(&file.unwrap()).unwrap());
    played(&mut dqn, 900);
    dqn
}

fn played(dqn: &mut Dqn, ticks: usize) -> u64 {
    let mut machine = Machine::with_dolls(
        claw::Settings::new(3, 1),
        [20.0, 30.0, 70.0].map(|x| ([x, 95.0], 5.0, 2.0)),
    )
    .unwrap();
    for _ in 0..ticks {
        dqn.drive(&mut machine);
        machine.step();
    }
    machine.hash()
}

/// After the first of its three generations.
fn evolution() -> Evolution {
    let mut settings = EvolutionSettings::default();
    (settings.population, settings.generations, settings.oceans) = (5, 3, 1);
    (settings.arena.count, settings.arena.crowding, settings.arena.ticks) = (10, 10.0, 20);
    let mut evolution = Evolution::new(settings).unwrap();
    evolution.advance().unwrap();
    evolution
}

/// Opens a file, and plays on from it. Returns the hash at the end, and the file as this release would write it.
pub(crate) type Open = fn(&[u8], usize) -> Result<(u64, Vec<u8>), String>;

/// The name of each format, a file of it from this release, and how to open one.
pub(crate) fn formats() -> [(&'static str, Vec<u8>, Open); 7] {
    let (machine, policy) = machine();
    [
        ("ocean", ocean().snapshot().to_bytes(), |bytes, ticks| {
            let snapshot =
                clawfin::fish::Snapshot::from_bytes(bytes).map_err(|error| error.to_string())?;
            let mut ocean = Ocean::from(snapshot.clone());
            (0..ticks).take_while(|_| is_small(&snapshot)).for_each(|_| ocean.step());
            Ok((ocean.hash(), snapshot.to_bytes()))
        }),
        ("replay", replay().0.to_bytes(), |bytes, ticks| {
            let replay = Replay::from_bytes(bytes).map_err(|error| error.to_string())?;
            let (mut ocean, mut playback) =
                (Ocean::from(replay.start().clone()), replay.playback());
            for _ in (0..ticks).take_while(|_| is_small(replay.start())) {
                playback.step(&mut ocean).map_err(|error| error.to_string())?;
            }
            Ok((ocean.hash(), replay.to_bytes()))
        }),
        ("world", world().snapshot().to_bytes(), |bytes, ticks| {
            let snapshot =
                physics::Snapshot::from_bytes(bytes).map_err(|error| error.to_string())?;
            let mut world = World::from(snapshot.clone());
            (0..ticks).for_each(|_| world.step());
            assert!(world.index().len() >= world.bodies().len());
            Ok((world.hash(), snapshot.to_bytes()))
        }),
        ("machine", machine.snapshot().with_policy(&policy).to_bytes(), |bytes, ticks| {
            let snapshot = claw::Snapshot::from_bytes(bytes).map_err(|error| error.to_string())?;
            let (mut machine, mut policy) = (
                Machine::from(snapshot.clone()),
                snapshot.policy().cloned().unwrap_or_else(Policy::random),
            );
            (0..ticks).for_each(|_| tries::tick(&mut machine, &mut policy));
            Ok((machine.hash(), snapshot.to_bytes()))
        }),
        ("crowd", crowd().to_bytes(), |bytes, ticks| {
            let mut crowd = <Crowd>::from_bytes(bytes).map_err(|error| error.to_string())?;
            let file = crowd.to_bytes();
            (0..ticks).for_each(|_| crowd.step().unwrap());
            Ok((crowd.hash(), file))
        }),
        ("dqn", dqn().to_bytes(), |bytes, ticks| {
            let saved = Dqn::from_bytes(bytes).map_err(|error| error.to_string())?;
            Ok((played(&mut saved.clone(), ticks), saved.to_bytes()))
        }),
        ("evolution", evolution().to_bytes(), |bytes, _| {
            let saved = Evolution::from_bytes(bytes).map_err(|error| error.to_string())?;
            let (mut evolution, settings) = (saved.clone(), saved.settings());
            if settings.arena.count * settings.arena.ticks as usize * settings.oceans <= 1000 {
                evolution.advance().unwrap();
            }
            let trials = evolution.trials().into_iter().take(100);
            let words = trials.flat_map(|trial| {
                [trial.seed, trial.genes.gain.to_bits().into(), trial.genes.flight.to_bits().into()]
            });
            Ok((clawfin::hash::of_words(words), saved.to_bytes()))
        }),
    ]
}

/// A changed count can ask for millions of fish, which is valid but slow.
fn is_small(snapshot: &clawfin::fish::Snapshot) -> bool {
    snapshot.settings().rules.species.iter().map(|species| species.count).sum::<usize>()
        + snapshot.settings().count
        < 1000
}
