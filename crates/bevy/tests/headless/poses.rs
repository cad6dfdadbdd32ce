//! Things are where their entities' transforms put them.

use crate::*;
use clawfin::Random;
use clawfin::physics::Part;
use std::f32::consts::FRAC_PI_2;

const SHAPES: [fn() -> Shape; 4] = [
    || Shape::rect([-4.0, -1.0], [6.0, 0.5]),
    || Shape::segment([-4.0, 0.5], [6.0, 0.5]),
    || Shape::capsule([-4.0, -0.5], [6.0, -0.5], 1.0),
    || Shape::circle([0.0, -2.5], 3.0),
];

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
        let parents =
            [(2.0, Some([1.0; 3])), (2.0, Some([-2.0, 2.0, 1.0])), (0.0, Some([3.0, -3.0, 1.0]))];
        for (spin, scale) in [(0.0, None), (2.0, None)].into_iter().chain(parents) {
            let has_parent = scale.is_some();
            let mut app = weightless(app());
            let above = turned(5.0, 1.0, -2.0).with_scale(scale.unwrap_or([1.0; 3]).into());
            let parent = app.world_mut().spawn(above).id();
            let start = turned(1.0, 2.0, 0.7);
            let mut body = app.world_mut().spawn((start, RigidBody(blueprint.clone().spin(spin))));
            let body = if has_parent { body.insert(ChildOf(parent)).id() } else { body.id() };
            for _ in 0..30 {
                app.update();
                let own = *app.world().get::<Transform>(body).unwrap();
                let drawn = own * Vec3::new(4.0, 0.0, 0.0);
                let drawn = if has_parent { above * drawn } else { drawn };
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

const TRIANGLE: [[f32; 2]; 3] = [[-4.0, -3.0], [6.0, -1.0], [1.0, 0.5]];

/// The oracle is Bevy's own product of the transforms, on the corners.
#[test]
fn a_collider_and_a_wall_cover_what_their_transforms_say() -> Result {
    for nth in 0..240 {
        let mut random = Random::new(1, 0, nth);
        let mut any = |kind: u64| {
            let angle = [0.0, FRAC_PI_2, random.between(-3.0, 3.0)][kind as usize % 3];
            let (x, y) = (random.between(0.5, 2.0), random.between(0.5, 2.0));
            let scale = [[1.0; 3], [x; 3], [x, y, 1.0], [-x, y, 1.0]][kind as usize / 3 % 4];
            turned(random.between(-3.0, 3.0), 1.0, angle).with_scale(scale.into())
        };
        let own = any(nth / 5);
        let above =
            if nth < 60 { Transform::IDENTITY } else { any([1, 5, 11][nth as usize / 60 - 1]) };
        let mut app = app();
        let parent = app.world_mut().spawn(Transform::IDENTITY).id();
        let mut wall = app.world_mut().spawn(own);
        let part = match SHAPES.get(nth as usize % 5).map(|shape| shape()) {
            Some(shape) => {
                wall.insert((RigidBody(Blueprint::wall(shape)), Collider::new(shape)));
                Part::from(shape)
            }
            None => {
                let solid = RigidBody(Blueprint::polygon(&TRIANGLE).into_wall());
                wall.insert((solid, PolygonCollider(Polygon::new(&TRIANGLE)?)));
                Part::polygon(&TRIANGLE)
            }
        };
        let wall = if nth < 60 { wall.id() } else { wall.insert(ChildOf(parent)).id() };
        app.update();
        *app.world_mut().get_mut::<Transform>(parent).unwrap() = above;
        assert_eq!(run::<Refused>(&mut app, 1), []);

        let to = above.compute_affine() * own.compute_affine();
        let moved = |&at: &[f32; 2]| to.transform_point3(Vec2::from(at).extend(0.0)).truncate();
        let corners: Vec<[f32; 2]> = part.corners().iter().map(|at| moved(at).into()).collect();
        let radius = part.radius() * to.x_axis.length().max(to.y_axis.length());
        let (spatial, physics) =
            (app.world().resource::<Spatial>(), app.world().resource::<Physics>());
        let mut inside = 0;
        for _ in 0..200 {
            let point = moved(&[random.between(-6.0, 8.0), random.between(-6.0, 2.0)]);
            let gap = match Polygon::new(&corners) {
                Ok(polygon) => polygon.distance_to(point),
                _ => Shape::capsule(corners[0], corners[corners.len() - 1], radius)
                    .distance_to(point),
            };
            let hits = [&**spatial, physics.index()]
                .map(|index| index.nearest(point, 99.0).unwrap().first().unwrap());
            assert_eq!((hits[0].entity(spatial), physics.entity(hits[1].key)), (wall, Some(wall)));
            assert!(
                hits.iter().all(|hit| (hit.distance - gap).abs() < 1e-4),
                "{nth}: {gap} {hits:?}"
            );
            inside += u32::from(gap == 0.0);
        }
        assert!(inside > 5 || (corners.len(), radius) == (2, 0.0), "{nth}");
    }
    Ok(())
}

#[test]
fn a_circle_takes_the_greater_scale_in_the_index_and_in_a_crowd() {
    let mut app = app();
    let spawn = |x| {
        let scaled = turned(x, 0.0, 1.0).with_scale([-3.0, 2.0, 9.0].into());
        app.world_mut().spawn((scaled, Collider::circle(0.5), Crowd::default())).id()
    };
    let [left, right] = [-1.0, 1.0].map(spawn);
    app.update();
    assert_eq!(item(&app, left).radius(), 1.5);
    assert_near(place(&app, right), [1.5, 0.0]);
}

#[test]
fn a_polygon_that_is_scaled_flat_is_a_line_and_one_that_is_nowhere_is_refused() -> Result {
    let mut app = app();
    app.update();
    let triangle = PolygonCollider(Polygon::new(&TRIANGLE)?);
    let flat = turned(0.0, 0.0, FRAC_PI_2).with_scale([1.0, 0.0, 1.0].into());
    let flat = app.world_mut().spawn((flat, triangle)).id();
    let lost = app.world_mut().spawn((turned(0.0, 0.0, f32::NAN), triangle)).id();
    let ring = app.world_mut().spawn((triangle, Interpolated::default(), ball([0.0; 2]))).id();
    let child = app.world_mut().spawn((Transform::IDENTITY, ChildOf(ring))).id();
    app.world_mut().entity_mut(ring).insert(ChildOf(child));
    let refused = run::<Refused>(&mut app, 1);
    assert_eq!(refused.iter().map(|one| one.entity).collect::<Vec<_>>(), [ring, ring, lost]);
    let spatial = app.world().resource::<Spatial>();
    assert_eq!(everyone(spatial), [flat]);
    assert!((spatial.nearest([2.0, 5.0], 9.0)?.first().unwrap().distance - 2.0).abs() < 1e-5);
    Ok(())
}

#[test]
fn a_body_grows_about_its_entity_and_keeps_its_id_its_motion_and_its_joint() -> Result {
    let mut app = weightless(app());
    let post = RigidBody(Blueprint::wall(Shape::point([0.0, 50.0])));
    let plank = RigidBody(Blueprint::rect([0.0, -0.5], [2.0, 0.5]).velocity([0.0, 6.0]));
    let post = app.world_mut().spawn(post).id();
    let plank = app.world_mut().spawn((at(5.0, 0.0).with_scale(Vec3::splat(2.0)), plank)).id();
    let [post, id] = [post, plank].map(|entity| physics(&mut app).id(entity).unwrap());
    let cable =
        physics(&mut app).spawn_joint(post, id, Joint::cable([0.0, 50.0], [7.0, 0.0], 99.0))?;
    assert_eq!(physics(&mut app).properties(id)?.mass, 8.0);
    (0..10).for_each(|_| app.update());

    app.world_mut().get_mut::<Transform>(plank).unwrap().scale = [-3.0, 1.0, 1.0].into();
    assert_eq!(run::<Refused>(&mut app, 10), []);
    assert_near(place(&app, plank), [5.0, 2.0]);
    let Rect { min, max } = physics(&mut app).parts(id).next().unwrap().bounds();
    assert_near([min[0], min[1], 0.0], [-1.0, 1.5]);
    assert_near([max[0], max[1], 0.0], [5.0, 2.5]);
    assert_eq!(physics(&mut app).properties(id)?.mass, 6.0);
    assert_eq!(physics(&mut app).cable_length(cable), Ok(99.0));

    app.world_mut().get_mut::<Transform>(plank).unwrap().scale = Vec3::ZERO;
    assert_eq!(run::<Refused>(&mut app, 10).len(), 1);
    assert_eq!(physics(&mut app).id(plank), None);
    app.world_mut().get_mut::<Transform>(plank).unwrap().scale = Vec3::ONE;
    assert_eq!(run::<Refused>(&mut app, 10), []);
    assert_near(place(&app, plank), [5.0, 3.0]);
    Ok(())
}

#[test]
fn a_body_adds_its_blueprints_angle_to_its_entitys_once() {
    let mut app = weightless(app());
    let body = RigidBody(Blueprint::rect([-1.0; 2], [1.0; 2]).angle(0.25));
    let body = app.world_mut().spawn((turned(3.0, 0.0, 0.5), body)).id();
    let id = physics(&mut app).id(body).unwrap();
    for angle in [0.75, 1.0] {
        app.update();
        assert!((physics(&mut app).motion(id).unwrap().angle - angle).abs() < 1e-5);
        app.world_mut().entity_mut(body).insert(turned(3.0, 0.0, 1.0));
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

fn edit(app: &mut App, entity: Entity, change: impl FnOnce(&mut Transform)) {
    change(&mut app.world_mut().get_mut::<Transform>(entity).unwrap());
}

#[test]
fn a_body_takes_what_the_game_changes_in_its_transform_and_no_more() -> Result {
    for has_parent in [false, true] {
        let mut app = weightless(app());
        let parent = app.world_mut().spawn(Transform::IDENTITY).id();
        let mut body = app.world_mut().spawn(ball([6.0, 0.0]));
        let body = if has_parent { body.insert(ChildOf(parent)).id() } else { body.id() };
        let id = physics(&mut app).id(body).unwrap();
        (0..10).for_each(|_| app.update());

        edit(&mut app, body, |own| own.translation.y += 5.0);
        (0..10).for_each(|_| app.update());
        assert_near(place(&app, body), [2.0, 5.0]);

        edit(&mut app, body, |own| {
            (own.rotation, own.translation.z) = (Quat::from_rotation_z(1.0), 3.0)
        });
        physics(&mut app).set_position(id, [-9.0, 0.0])?;
        edit(&mut app, parent, |own| own.translation.x = 100.0);
        (0..10).for_each(|_| app.update());
        assert_near(place(&app, body), [if has_parent { -108.0 } else { -8.0 }, 0.0]);
        assert!((physics(&mut app).motion(id)?.angle - 1.0).abs() < 1e-5);

        edit(&mut app, body, |own| own.translation.x = f32::NAN);
        assert_eq!(run::<Refused>(&mut app, 5).len(), 1);
        edit(&mut app, body, |own| own.translation.x = 0.0);
        (0..10).for_each(|_| app.update());
        assert_near(place(&app, body), [1.0, 0.0]);
    }
    Ok(())
}

#[test]
fn a_transform_is_no_edit_after_a_restore_whether_or_not_the_game_puts_it_back() {
    let mut app = app();
    let plank = Blueprint::rect([0.3, 0.1], [2.0, 0.7]).spin(3.0);
    let plank = app.world_mut().spawn((turned(7.1, 3.3, 0.4), RigidBody(plank))).id();
    (0..7).for_each(|_| app.update());
    let (mut snapshot, then) = (physics(&mut app).snapshot(), *app.world().get(plank).unwrap());
    (0..9).for_each(|_| app.update());
    let hash = physics(&mut app).hash();
    let ways: [fn(&mut App, Entity, Transform); 3] = [
        |_, _, _| {},
        |app, entity, then| edit(app, entity, |own| *own = then),
        |app, entity, then| _ = app.world_mut().entity_mut(entity).insert(then),
    ];
    for put_back in ways {
        // Each rollback is to a snapshot that was taken just after the last one.
        for _ in 0..3 {
            physics(&mut app).restore(&snapshot);
            put_back(&mut app, plank, then);
            snapshot = physics(&mut app).snapshot();
            (0..9).for_each(|_| app.update());
            assert_eq!(physics(&mut app).hash(), hash);
        }
    }
}

#[test]
fn a_body_that_has_not_stepped_follows_its_parent_after_a_restore() {
    let mut app = weightless(app());
    let parent = app.world_mut().spawn(at(1.0, 0.0)).id();
    let disc = RigidBody(Blueprint::disc([0.0; 2], 0.5));
    let child = app.world_mut().spawn((at(2.0, 0.0), ChildOf(parent), disc)).id();
    let snapshot = physics(&mut app).snapshot();
    physics(&mut app).restore(&snapshot);
    edit(&mut app, parent, |own| own.translation.y = 5.0);
    app.update();
    assert_near(place(&app, child), [2.0, 0.0]);
    let id = physics(&mut app).id(child).unwrap();
    assert_eq!(physics(&mut app).bodies().get(id).unwrap().position, [3.0, 5.0]);
}

#[test]
fn a_wall_takes_its_joints_along() -> Result {
    let joints =
        [Joint::weld(), Joint::limited_hinge([2.0, 0.0], 0.0, 0.0), Joint::slider([0.0, 1.0])];
    for (nth, joint) in joints.into_iter().flat_map(|joint| [joint; 4]).enumerate() {
        let (is_wall_first, is_disabled) = (nth & 1 == 0, nth & 2 == 0);
        let mut app = weightless(app());
        let post = RigidBody(Blueprint::wall(Shape::point([0.0; 2])));
        let post = app.world_mut().spawn((at(1.0, 0.0), post)).id();
        let sign = app
            .world_mut()
            .spawn((at(3.0, 0.0), RigidBody(Blueprint::rect([-0.5; 2], [0.5; 2]))))
            .id();
        let [wall, body] = [post, sign].map(|entity| physics(&mut app).id(entity).unwrap());
        let [first, second] = if is_wall_first { [wall, body] } else { [body, wall] };
        physics(&mut app).spawn_joint(first, second, joint)?;
        app.update();

        if is_disabled {
            app.world_mut().entity_mut(sign).insert(bevy_ecs::entity_disabling::Disabled);
        }
        for own in
            [at(f32::NAN, 0.0), at(5.0, 5.0).with_scale(Vec3::ZERO), turned(1.0, 4.0, FRAC_PI_2)]
        {
            edit(&mut app, post, |old| *old = own);
            app.update();
        }
        app.world_mut().entity_mut(sign).remove::<bevy_ecs::entity_disabling::Disabled>();
        (0..240).for_each(|_| app.update());
        // A slider now runs along x.
        let [x, y, z] = place(&app, sign);
        assert_near([if nth < 8 { x } else { 1.0 }, y, z], [1.0, 6.0]);
        assert!((physics(&mut app).motion(body)?.angle - FRAC_PI_2).abs() < 0.02, "case {nth}");
    }
    Ok(())
}
