//! The index's batch queries and wrapping, on entities.

use crate::*;
use clawfin::spatial::Wrap;

#[test]
fn a_pass_takes_columns_by_key_and_a_batch_of_rays_finds_entities() -> Result {
    let mut app = app();
    let world = app.world_mut();
    let units = [(7.0, 1), (0.0, 1), (2.0, 1), (9.0, 2), (-4.0, 2)];
    let [gone, a, b, c, d] =
        units.map(|(x, team)| world.spawn((at(x, 0.0), Collider::circle(0.5).layers(team))).id());
    let roof = Polygon::new(&[[-1.0, 0.0], [1.0, 0.0], [0.0, 1.0]])?;
    let roof =
        world.spawn((at(2.0, 40.0), PolygonCollider(roof), Collider::default().layers(4))).id();
    app.update();
    app.world_mut().despawn(gone);

    let spatial = app.world().resource::<Spatial>();
    assert_eq!(spatial.entities(), [Entity::PLACEHOLDER, a, b, c, d, roof]);
    assert_eq!([0, 6, u64::MAX].map(|key| spatial.entity(key)), [None; 3]);
    let foes = |&entity| app.world().get::<Collider>(entity).map_or(0, |own| 3 & !own.layers);
    let masks: Vec<u32> = spatial.entities().iter().map(foes).collect();
    let mut targets = vec![None; masks.len()];
    let pass = spatial.neighbours(20.0)?;
    assert!(pass.seeking(&masks[..2]).is_err());
    pass.seeking(&masks)?
        .nearest(1)
        .map(&mut targets, |_, mut near| near.next().map(|foe| foe.entity(spatial)))?;
    assert_eq!(targets, [None, Some(d), Some(d), Some(b), Some(a), None]);

    let rays = [[0.0, -5.0], [2.0, 5.0], [7.0, -5.0]].map(|from| Ray::new(from, [0.0, 1.0]));
    let mut hits = [None; 3];
    spatial.casts(&rays).first(&mut hits)?;
    assert_eq!(hits.map(|hit| hit.map(|hit| hit.entity(spatial))), [Some(a), Some(roof), None]);
    let area = Polygon::rotated_box([1.0, 0.0], [2.0, 1.0], 0.1)?;
    assert_eq!(spatial.touching_polygon(&area)?.entities(spatial), [a, b]);

    app.update();
    let spatial = app.world().resource::<Spatial>();
    assert_eq!(
        (spatial.entities(), spatial.key(a), spatial.key(gone)),
        (&[a, b, c, d, roof][..], Some(0), None)
    );
    Ok(())
}

#[test]
fn a_world_wraps_and_refuses_only_what_is_too_large_for_it() -> Result {
    let mut app = app();
    app.update();
    let torus = Wrap::new(Rect::new([0.0; 2], [100.0; 2]))?;
    let world = app.world_mut();
    world.resource_mut::<Spatial>().set_wrap(torus)?;
    let [a, b] = [99.5, 200.5].map(|x| world.spawn((at(x, 50.0), Collider::circle(1.0))).id());
    let long = world.spawn(Collider::new(Shape::segment([0.0; 2], [900.0, 0.0]))).id();
    assert_eq!(
        run::<Refused>(&mut app, 1).iter().map(|one| one.entity).collect::<Vec<_>>(),
        [long]
    );
    let spatial = app.world().resource::<Spatial>();
    assert_eq!(spatial.pairs().entities(spatial), [[a, b]]);

    app.world_mut().resource_mut::<Spatial>().clear_wrap();
    assert_eq!(run::<Refused>(&mut app, 1), []);
    assert!(app.world().resource::<Spatial>().pairs().keys().is_empty());
    Ok(())
}

#[test]
fn colliders_that_are_older_than_the_resource_are_found() {
    let mut app = App::new();
    let early = app.world_mut().spawn(Collider::circle(1.0)).id();
    app.add_plugins(ClawfinPlugin::new(Update)).update();
    let late = app.world_mut().spawn(Collider::circle(1.0)).id();
    app.insert_resource(Spatial::new(Backend::RTree)).update();
    assert_eq!(everyone(app.world().resource()), sorted([early, late]));
}
