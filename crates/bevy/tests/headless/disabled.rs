//! A disabled entity takes no part, and comes back as it was.

use crate::*;
use bevy_ecs::entity_disabling::Disabled;

#[derive(Component, Default)]
struct Hidden;

fn a_body_waits_under<D: Component + Default>(mut app: App) {
    let world = app.world_mut();
    let wall = Blueprint::wall(Shape::rect([-0.5, -5.0], [0.5, 5.0]));
    let slanted = at(5.0, 0.0).with_rotation(Quat::from_rotation_z(0.3));
    let wall = world.spawn((slanted, RigidBody(wall), D::default())).id();
    let waiting = world.spawn((at(2.0, 0.0), ball([0.0, 6.0]), D::default())).id();
    let passing = world.spawn(ball([10.0, 0.0])).id();
    assert_eq!(run::<PhysicsEvent>(&mut app, 60), []);
    assert_near(place(&app, passing), [10.0, 0.0]);
    assert_eq!((place(&app, waiting), physics(&mut app).index().len()), ([2.0, 0.0, 7.0], 1));

    let id = physics(&mut app).id(passing).unwrap();
    app.world_mut().entity_mut(passing).insert(D::default());
    for entity in [wall, waiting] {
        app.world_mut().entity_mut(entity).remove::<D>();
    }
    (0..60).for_each(|_| app.update());
    assert_near(place(&app, waiting), [2.0, 6.0]);
    assert_eq!(physics(&mut app).id(passing), None);

    app.world_mut().entity_mut(passing).insert(at(0.0, 0.0)).remove::<D>();
    assert_eq!(run::<PhysicsEvent>(&mut app, 40)[0].entities(), [wall, passing]);
    assert_eq!(physics(&mut app).id(passing), Some(id));
}

#[test]
fn bodies_and_walls_wait_under_any_disabling_component() {
    a_body_waits_under::<Disabled>(weightless(app()));
    let mut own = App::new();
    own.world_mut().register_disabling_component::<Hidden>();
    own.add_plugins(ClawfinPlugin::new(Update));
    a_body_waits_under::<Hidden>(weightless(own));
}

#[test]
fn a_joint_returns_with_both_its_ends() {
    let mut app = app();
    let post = app.world_mut().spawn(RigidBody(Blueprint::wall(Shape::point([0.0; 2])))).id();
    let arm = Blueprint::arm([Shape::capsule([0.0; 2], [0.0, -4.0], 0.2)]);
    let arm = app.world_mut().spawn(RigidBody(arm)).id();
    let [first, second] = [post, arm].map(|entity| physics(&mut app).id(entity).unwrap());
    let hinge = physics(&mut app).spawn_joint(first, second, Joint::hinge([0.0; 2])).unwrap();
    for order in [[post, arm], [arm, post]] {
        order.iter().for_each(|&entity| _ = app.world_mut().entity_mut(entity).insert(Disabled));
        (0..30).for_each(|_| app.update());
        assert!(physics(&mut app).hinge_angle(hinge).is_err());
        order
            .iter()
            .for_each(|&entity| _ = app.world_mut().entity_mut(entity).remove::<Disabled>());
        (0..30).for_each(|_| app.update());
        assert_near(place(&app, arm), [0.0, 0.0]);
    }
    app.world_mut().entity_mut(post).insert(Disabled);
    app.world_mut().despawn(post);
    (0..30).for_each(|_| app.update());
    assert!(place(&app, arm)[1] < -1.0 && physics(&mut app).walls().len() == 0);
    let bytes = clawfin::physics::World::snapshot(&physics(&mut app)).to_bytes();
    assert!(clawfin::physics::Snapshot::from_bytes(&bytes).is_ok());
}

#[test]
fn colliders_and_crowds_leave_at_once_and_return_where_they_are() {
    let mut app = app();
    let world = app.world_mut();
    let wall = Collider::new(Shape::rect([-1.0, -50.0], [1.0, 50.0]));
    let slanted = at(10.0, 0.0).with_rotation(Quat::from_rotation_z(0.3));
    let wall = world.spawn((CrowdWall, slanted, wall)).id();
    let child = world.spawn((at(0.0, 70.0), Collider::circle(1.0), ChildOf(wall))).id();
    let [pooled, walker] =
        [0.0, 5.0].map(|y| world.spawn((at(0.0, y), Collider::circle(1.0), Crowd::default())).id());
    app.update();
    for entity in [wall, pooled] {
        app.world_mut().entity_mut(entity).insert(Disabled);
    }
    assert_eq!(everyone(app.world().resource()), sorted([child, walker]));
    for x in [0.5, 0.5, 20.0] {
        app.world_mut().entity_mut(walker).insert(at(x, 0.0));
        assert_eq!(run::<Refused>(&mut app, 2), []);
        assert_near(place(&app, walker), [x, 0.0]);
    }
    app.world_mut().entity_mut(wall).remove::<Disabled>();
    app.world_mut().entity_mut(pooled).insert(at(30.0, 0.0)).remove::<Disabled>();
    app.update();
    assert_eq!(place(&app, pooled), [30.0, 0.0, 7.0]);
    assert_eq!(everyone(app.world().resource()), sorted([wall, child, pooled, walker]));
}
