//! Blueprints that are turned, scaled and mirrored, and things that take a new shape.

use crate::{crate_at, place, run, velocity, weightless, with_floor};
use clawfin::physics::{Blueprint, Error, Joint, Snapshot};
use clawfin::spatial::{Rect, Shape};

#[test]
fn a_transformed_blueprint_has_the_mapped_shape_and_its_mass() -> Result<(), Error> {
    let mut world = weightless();
    let wedge = Blueprint::polygon(&[[0.0, 0.0], [2.0, 0.0], [0.0, 1.0]]).moved([1.0, 0.0]);
    let id = world.spawn(wedge.clone().transformed([[-3.0, 0.0], [0.0, 3.0]]))?;
    assert_eq!((place(&world, id), world.properties(id)?.mass), ([-5.0, 1.0], 9.0));
    let wall = world.spawn(wedge.clone().into_wall().transformed([[0.0, 1.0], [-2.0, 0.0]]))?;
    assert_eq!(world.wall(wall).unwrap().shape.bounds(), Rect::new([-2.0, 1.0], [0.0, 3.0]));
    let disc =
        world.spawn(Blueprint::disc([1.0, 1.0], 0.5).transformed([[2.0, 0.0], [0.0, 4.0]]))?;
    assert_eq!(world.shapes(disc).next(), Some(Shape::circle([2.0, 4.0], 2.0)));
    for bad in [0.0, f32::NAN, f32::INFINITY] {
        assert!(world.spawn(wedge.clone().transformed([[bad, 0.0], [0.0, 1.0]])).is_err());
    }
    Ok(())
}

#[test]
fn a_one_way_platform_keeps_its_solid_side_in_a_mirror() -> Result<(), Error> {
    for (axes, stops) in [([[-2.0, 0.0], [0.0, 1.0]], true), ([[2.0, 0.0], [0.0, -1.0]], false)] {
        let mut world = with_floor();
        let ledge = Blueprint::wall(Shape::segment([-1.0, 0.0], [1.0, 0.0])).one_way([0.0, 1.0]);
        world.spawn(ledge.transformed(axes).moved([0.0, 3.0]))?;
        let id = world.spawn(crate_at([0.0, 5.0]))?;
        run(&mut world, 120);
        assert_eq!(place(&world, id)[1] > 3.0, stops);
    }
    Ok(())
}

#[test]
fn a_new_shape_keeps_the_rest_and_wakes_what_stood_on_it() -> Result<(), Error> {
    let mut world = with_floor();
    let below = world.spawn(
        Blueprint::compound([
            Shape::rect([-1.0, 0.0], [0.0, 1.0]),
            Shape::rect([0.0; 2], [1.0; 2]),
        ])
        .friction(0.25),
    )?;
    let above = world.spawn(crate_at([0.0, 1.5]))?;
    let cable = world.spawn_joint(1, below, Joint::cable([0.0; 2], [0.0, 0.5], 50.0))?;
    run(&mut world, 120);
    let hash = world.hash();
    assert!(world.set_shape(1, crate_at([0.0; 2])).is_err());
    assert!(world.set_shape(below, crate_at([0.0; 2]).into_wall()).is_err());
    assert!(world.set_shape(below, Blueprint::disc([0.0; 2], -1.0)).is_err());
    assert!(world.set_shape(cable, crate_at([0.0; 2])).is_err());
    assert_eq!(world.hash(), hash);

    world.set_velocity(below, [0.0, -1.0])?;
    world.set_shape(below, Blueprint::disc([9.0, 0.25], 0.25).mass(3.0))?;
    let properties = world.properties(below)?;
    assert_eq!(
        (properties.mass, properties.friction, velocity(&world, below)),
        (3.0, 0.25, [0.0, -1.0])
    );
    assert!(Snapshot::from_bytes(&world.snapshot().to_bytes()).is_ok());
    run(&mut world, 120);
    assert!((place(&world, above)[1] - 0.5).abs() < 0.02 && world.cable_length(cable) == Ok(50.0));

    world.set_shape(
        1,
        Blueprint::polygon(&[[-20.0, -2.0], [20.0, -2.0], [0.0, -9.0]]).into_wall(),
    )?;
    run(&mut world, 120);
    assert!(
        (place(&world, above)[1] + 1.5).abs() < 0.02
            && (place(&world, below)[1] + 1.75).abs() < 0.02
    );
    Ok(())
}
