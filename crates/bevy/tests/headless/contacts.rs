//! What touches what, as a message and as a component.

use crate::*;

#[test]
fn a_landing_says_where_and_how_fast_and_stays_in_the_contacts_until_it_ends() {
    let mut app = weightless(app());
    let world = app.world_mut();
    let floor = RigidBody(Blueprint::wall(Shape::rect([-9.0, -1.0], [9.0, 0.0])));
    let floor = world.spawn((floor, Contacts::default())).id();
    let zone = world
        .spawn((at(3.0, -0.9), RigidBody(Blueprint::wall(Shape::circle([0.0; 2], 0.95)).sensor())))
        .id();
    let chest = RigidBody(Blueprint::rect([-0.5; 2], [0.5; 2]).velocity([0.0, -4.0]));
    let chest = world.spawn((at(3.0, 2.0), chest, Contacts::default())).id();
    let events = run::<PhysicsEvent>(&mut app, 24);
    let landing = events.iter().find(|event| event.entities() == [floor, chest]);
    let Some(&PhysicsEvent::Began { point, normal, approach_speed, impulse, .. }) = landing else {
        panic!("{events:?}")
    };
    assert_near(point.extend(0.0).into(), [3.0, 0.0]);
    assert_near([approach_speed, impulse, 0.0], [4.0, 4.0]);
    assert_eq!(normal, Vec2::Y);

    let mut settings = *physics(&mut app).settings();
    settings.gravity = [0.0, -10.0];
    physics(&mut app).set_settings(settings).unwrap();
    (0..120).for_each(|_| app.update());
    let contacts = |app: &App, entity| app.world().get::<Contacts>(entity).unwrap().clone();
    assert_eq!(contacts(&app, floor).entities(), [chest]);
    let own = contacts(&app, chest);
    assert_eq!((own.entities(), own.points().len()), (&[floor, zone][..], 2));
    for point in own.points() {
        assert_eq!(
            (physics(&mut app).entity(point.other), point.normal),
            (Some(floor), [0.0, 1.0])
        );
    }

    app.world_mut().entity_mut(chest).insert(at(0.0, 50.0));
    app.update();
    assert_eq!(
        [floor, chest].map(|entity| contacts(&app, entity)),
        [Contacts::default(), Contacts::default()]
    );
}
