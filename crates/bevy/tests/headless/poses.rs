//! Things are where their entities' transforms put them.

use crate::*;
use clawfin::Random;
use std::f32::consts::FRAC_PI_2;

const SHAPES: [fn() -> Shape; 4] = [
    || Shape::rect([-4.0, -1.0], [6.0, 0.5]),
    || Shape::segment([-4.0, 0.5], [6.0, 0.5]),
    || Shape::capsule([-4.0, -0.5], [6.0, -0.5], 1.0),
    || Shape::circle([0.0, -2.5], 3.0),
];

fn turned(x: f32, y: f32, angle: f32) -> Transform {
    at(x, y).with_rotation(Quat::from_rotation_z(angle))
}

#[test]
fn a_transform_counts_whenever_it_comes_before_the_first_step() {
    let mut app = weightless(app());
    let world = app.world_mut();
    let inserted = world.commands().spawn(ball([0.0; 2])).insert(at(3.0, 4.0)).id();
    let wall = RigidBody(Blueprint::wall(Shape::point([1.0, 0.0])));
    let wall = world.commands().spawn(wall).insert(turned(9.0, 9.0, FRAC_PI_2)).id();
    world.flush();
    let changed = world.spawn(ball([0.0; 2])).id();
    world.get_mut::<Transform>(changed).unwrap().translation.x = -5.0;
    let [id, wall] = [inserted, wall].map(|entity| physics(&mut app).id(entity).unwrap());
    assert_eq!(physics(&mut app).bodies().get(id).unwrap().position, [3.0, 4.0]);
    assert_eq!(physics(&mut app).shapes(wall).next(), Some(Shape::point([9.0, 10.0])));
    app.update();
    assert_eq!(
        [inserted, changed].map(|one| place(&app, one)),
        [[3.0, 4.0, 7.0], [-5.0, 0.0, 0.0]]
    );

    app.world_mut().entity_mut(inserted).insert(at(f32::NAN, 0.0));
    assert_eq!(run::<Refused>(&mut app, 3).len(), 1);
    app.world_mut().entity_mut(inserted).insert(at(20.0, 0.0));
    app.update();
    assert_eq!(physics(&mut app).bodies().get(id).unwrap().position, [20.0, 0.0]);
}

#[test]
fn a_body_stays_where_its_entity_draws_it() {
    let tip = [4.0, 0.0];
    for blueprint in
        [Blueprint::arm([Shape::capsule([0.0; 2], tip, 0.2)]), Blueprint::disc(tip, 0.5)]
    {
        for (spin, has_parent) in [(0.0, false), (2.0, false), (2.0, true)] {
            let mut app = weightless(app());
            let above = turned(5.0, 1.0, -2.0);
            let parent = app.world_mut().spawn(above).id();
            let start = turned(1.0, 2.0, 0.7);
            let mut body = app.world_mut().spawn((start, RigidBody(blueprint.clone().spin(spin))));
            let body = if has_parent { body.insert(ChildOf(parent)).id() } else { body.id() };
            for _ in 0..30 {
                app.update();
                let own = *app.world().get::<Transform>(body).unwrap();
                let drawn = if has_parent { above * own } else { own } * Vec3::new(4.0, 0.0, 0.0);
                let id = physics(&mut app).id(body).unwrap();
                let (Some(Shape::Capsule { to, .. }) | Some(Shape::Circle { centre: to, .. })) =
                    physics(&mut app).shapes(id).next()
                else {
                    panic!("it has no shape")
                };
                assert_near(drawn.into(), to);
                assert!(spin != 0.0 || own.translation.distance(start.translation) < 1e-5);
            }
        }
    }
}

/// The oracle takes a point back into the shape's own coordinates.
#[test]
fn a_wall_of_any_shape_covers_what_its_transforms_say() -> Result {
    for nth in 0..96 {
        let mut random = Random::new(1, 0, nth);
        let mut any = |kind: u64| {
            let angle = [0.0, FRAC_PI_2, random.between(-3.0, 3.0)][kind as usize % 3];
            let (x, y) = (random.between(0.5, 2.0), random.between(0.5, 2.0));
            let scale = [[1.0; 3], [x; 3], [x, y, 1.0], [-x, y, 1.0]][kind as usize / 3 % 4];
            turned(random.between(-3.0, 3.0), 1.0, angle).with_scale(scale.into())
        };
        let (shape, own, above) = (SHAPES[nth as usize % 4](), any(nth / 4), any(nth / 48 * 11));
        let mut app = app();
        let parent = app.world_mut().spawn(Transform::IDENTITY).id();
        let parts = (RigidBody(Blueprint::wall(shape)), Collider::new(shape), own);
        let wall = app.world_mut().spawn(parts).insert(ChildOf(parent)).id();
        app.update();
        *app.world_mut().get_mut::<Transform>(parent).unwrap() = above;
        assert_eq!(run::<Refused>(&mut app, 1), []);

        let rigid = |one: Transform| one.with_scale(one.scale.signum()).compute_affine();
        let mut to = rigid(above) * rigid(own);
        to.translation = (above * own.translation).into();
        let (spatial, physics) =
            (app.world().resource::<Spatial>(), app.world().resource::<Physics>());
        let mut plain = clawfin::spatial::Index::default();
        plain.insert(0, shape)?;
        let mut inside = 0;
        for _ in 0..400 {
            let local = Vec2::new(random.between(-6.0, 8.0), random.between(-6.0, 2.0));
            let gap = plain.nearest(local, f32::INFINITY)?.first().unwrap().distance;
            let point = to.transform_point3(local.extend(0.0)).truncate();
            let hits = [&**spatial, physics.index()]
                .map(|index| index.nearest(point, 99.0).unwrap().first().unwrap());
            assert_eq!((hits[0].entity(), physics.entity(hits[1].key)), (wall, Some(wall)));
            inside += u32::from(gap == 0.0);
            for hit in hits {
                // The filling has small gaps along the edges.
                let most = if gap == 0.0 { 0.1 } else { gap + 1e-4 };
                assert!((gap - 1e-4..=most).contains(&hit.distance), "{nth}: {gap} {hit:?}");
            }
        }
        assert!(inside > 10 || matches!(shape, Shape::Segment { .. }));
        let on_surface = to.transform_point3(Vec3::new(0.0, 0.5, 0.0)).truncate();
        assert_eq!(spatial.touching(Shape::circle(on_surface, 0.03))?.entities(), [wall]);
        assert!(spatial.pairs().entities().is_empty());
        let middle = to.transform_point3(Vec2::from(shape.centre()).extend(0.0)).truncate();
        assert_eq!(spatial.touching(Shape::circle(middle, 1e-4))?.entities(), [wall]);
    }
    Ok(())
}

#[test]
fn no_shape_scales_and_only_walls_turn() {
    let bar = Shape::rect([-400.0, -5.0], [400.0, 5.0]);
    let mut app = weightless(app());
    let sprite = turned(0.0, 0.0, FRAC_PI_2).with_scale([800.0, 10.0, 1.0].into());
    let (world, collider) = (app.world_mut(), (sprite, Collider::new(bar)));
    let parent = world.spawn(Transform::IDENTITY).id();
    let walls = [
        world.spawn((collider, RigidBody(Blueprint::wall(bar)))).id(),
        world.spawn((collider, CrowdWall)).id(),
    ];
    let others = [
        world.spawn(collider).id(),
        world.spawn((collider, ChildOf(parent))).id(),
        world.spawn((collider, RigidBody(Blueprint::disc([0.0; 2], 0.5).sensor()))).id(),
    ];
    app.update();
    let id = physics(&mut app).id(walls[0]).unwrap();
    let shape = |entity: Entity| {
        let mut items = app.world().resource::<Spatial>().iter();
        items.find(|item| item.entity() == entity).unwrap().shape()
    };
    assert_eq!(others.map(shape), [bar; 3]);
    let solid = app.world().resource::<Physics>().shapes(id).next().unwrap();
    for wall in walls.map(shape).into_iter().chain([solid]) {
        assert_near(Vec2::from(wall.bounds().max).extend(0.0).into(), [5.0, 400.0]);
    }
}

#[test]
fn a_ball_rolls_down_a_rotated_wall_and_a_crowd_slides_along_one() {
    for shape in [
        Shape::rect([-12.0, -1.0], [18.0, 0.5]),
        Shape::segment([-12.0, 0.5], [18.0, 0.5]),
        Shape::capsule([-12.0, -0.5], [18.0, -0.5], 1.0),
    ] {
        let mut app = app();
        let slope = turned(0.0, 0.0, -0.4);
        let world = app.world_mut();
        let wall = world.spawn((slope, RigidBody(Blueprint::wall(shape)))).id();
        world.spawn((slope, CrowdWall, Collider::new(shape)));
        let rolling = world.spawn((at(0.0, 1.2), ball([0.0; 2]))).id();
        let walker = world.spawn((at(0.0, 1.2), Collider::circle(0.5), Crowd::default())).id();
        app.add_systems(PreUpdate, |mut all: Query<&mut Transform, With<Crowd>>| {
            all.iter_mut().for_each(|mut one| one.translation.y -= 0.1)
        });
        let events = run::<PhysicsEvent>(&mut app, 120);
        assert_eq!(
            events.iter().map(PhysicsEvent::entities).collect::<Vec<_>>(),
            [[wall, rolling]]
        );
        for entity in [rolling, walker] {
            let [x, y, _] = (slope.rotation.inverse() * Vec3::from(place(&app, entity))).into();
            assert!(x > 2.0 && (y - 1.0).abs() < 0.05, "{x} {y}");
        }
    }
}

#[test]
fn a_sleeper_falls_when_its_wall_moves_away() {
    let mut app = app();
    let floor = app.world_mut().spawn(RigidBody(Blueprint::wall(SHAPES[0]()))).id();
    let sleeper = app.world_mut().spawn((at(0.0, 1.0), ball([0.0; 2]))).id();
    (0..90).for_each(|_| app.update());
    app.world_mut().get_mut::<Transform>(floor).unwrap().translation.y = -2.0;
    (0..90).for_each(|_| app.update());
    assert_near(place(&app, sleeper), [0.0, -1.0]);
}

#[test]
fn a_crowd_wall_without_a_collider_is_named() {
    let mut app = app();
    let bare = app.world_mut().spawn((CrowdWall, at(0.0, 0.0))).id();
    let refused = run::<Refused>(&mut app, 1);
    assert!(refused[0].entity == bare && refused[0].reason.contains("`Collider`"));
}
