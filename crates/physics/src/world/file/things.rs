//! Bodies and walls in a file.

use crate::world::geometry::{Hull, THICKNESS, check_shape};
use crate::world::settings::{MAX_FORCE, MAX_PARTS, MAX_PLACE, MAX_SPEED};
use crate::world::state::{
    BodyState, BodyType, Build, Dynamics, Material, Sleep, Surface, WallState,
};
use clawfin_core::{check, check_vector, math};
use clawfin_spatial::{MAX_CORNERS, Shape};
use clawfin_store::file::{BadFile, Reader, Writer, require};
use glam::Vec2;
use std::sync::Arc;

/// Of a body, or from one to its anchor: more than the diagonal of all the places there are.
pub(super) const MAX_SPAN: f32 = 4.0 * MAX_PLACE;

const BODY_TYPES: [BodyType; 3] = [BodyType::Dynamic, BodyType::Kinematic, BodyType::Static];
/// The code of a wall's shape that is made of parts.
const PARTS: u8 = 4;

pub(super) fn write_body<'a>(file: &'a mut Writer, body: &BodyState) -> &'a mut Writer {
    let Dynamics { velocity, angle, spin, load, is_sliding, sleep, build, .. } = body.dynamics;
    file.put(body.tag).put(body.position).put(body.radius);
    file.put(angle).put(velocity).put(spin).put(load).put(sleep.seconds).put(sleep.asleep);
    file.put(build.mass).put(build.rim).put(build.damping);
    write_surface(file, build.surface);
    let body_type = BODY_TYPES.iter().take_while(|&&kind| kind != build.body_type).count() as u8;
    file.put(body_type).put(build.gravity_scale).put(build.fixed_rotation).put(is_sliding);
    write_parts(file, body.parts.as_deref().unwrap_or_default())
}

pub(super) fn read_body(
    file: &mut Reader<'_>,
    is_first_version: bool,
) -> Result<BodyState, BadFile> {
    let tag = file.get()?;
    let position = check_vector("position", file.get()?, MAX_SPAN)?;
    let radius = check("radius", file.get()?, 1e-4..=MAX_SPAN)?;
    let angle = check("angle", file.get()?, -4.0..=4.0)?;
    let velocity = check_vector("velocity", file.get()?, MAX_SPEED)?;
    let spin = check("spin", file.get()?, -MAX_SPEED..=MAX_SPEED)?;
    let [force_x, force_y] = check_vector("force", file.get()?, MAX_FORCE)?;
    let load = [force_x, force_y, check("torque", file.get()?, -MAX_FORCE..=MAX_FORCE)?];
    let sleep = Sleep { seconds: check("rest", file.get()?, 0.0..=f32::MAX)?, asleep: file.get()? };
    let mut build = Build {
        mass: file.get()?,
        rim: check("rim", file.get()?, 1e-5..=2.0 * MAX_SPAN)?,
        damping: file.get()?,
        surface: read_surface(file, is_first_version)?,
        gravity_scale: 1.0,
        ..Build::default()
    };
    let mut is_sliding = false;
    let parts = if is_first_version {
        // It has the inverse mass there, and no mass for a kinematic body.
        (build.body_type, build.mass) = match check("inverse mass", build.mass, 0.0..=1.1e6)? {
            0.0 => (BodyType::Kinematic, 1.0),
            inverse => (BodyType::Dynamic, math::clamp(1.0 / inverse, 1e-6, 1e9)),
        };
        file.list(|file| {
            let [from, to] = [read_corner(file)?, read_corner(file)?];
            Ok(Hull::capsule(from, to, check("radius", file.get()?, THICKNESS)?))
        })?
    } else {
        let body_type = BODY_TYPES.get(usize::from(file.get::<u8>()?));
        build.body_type =
            *body_type.ok_or_else(|| BadFile::damaged("a body is of no known type"))?;
        (build.gravity_scale, build.fixed_rotation, is_sliding) =
            (file.get()?, file.get()?, file.get()?);
        read_parts(file)?
    };
    build.check()?;
    check("parts", parts.len(), 0..=MAX_PARTS)?;
    parts.iter().try_for_each(|part| check("thickness", part.inner, THICKNESS).map(drop))?;
    let is_still = velocity == [0.0; 2] || build.body_type != BodyType::Static;
    require(is_still && (spin == 0.0 || build.can_turn()), "a body moves in a way that it cannot")?;

    let dynamics =
        Dynamics { velocity, angle, spin, load, is_sliding, sleep, build, ..Dynamics::default() };
    Ok(BodyState::new(tag, position, radius, dynamics, (!parts.is_empty()).then(|| parts.into())))
}

pub(super) fn write_wall<'a>(file: &'a mut Writer, wall: &WallState) -> &'a mut Writer {
    let (code, ends, radius) = match wall.shape {
        Shape::Circle { centre, radius } => (0_u8, [centre; 2], radius),
        Shape::Segment { from, to } => (2, [from, to], 0.0),
        Shape::Capsule { from, to, radius } => (3, [from, to], radius),
        rect => (1, [rect.bounds().min, rect.bounds().max], 0.0),
    };
    file.put(wall.id).put(wall.tag);
    match &wall.parts {
        Some(parts) => write_parts(file.put(PARTS), parts),
        None => file.put(code).put(ends).put(radius),
    };
    write_surface(file, wall.surface)
}

pub(super) fn read_wall(
    file: &mut Reader<'_>,
    is_first_version: bool,
) -> Result<WallState, BadFile> {
    let [id, tag] = file.get()?;
    let code = file.get::<u8>()?;
    let wall = if code == PARTS {
        let parts: Arc<[Hull]> = read_parts(file)?.into();
        check("parts", parts.len(), 1..=MAX_PARTS)?;
        WallState::of_parts(id, parts, read_surface(file, is_first_version)?, tag)
    } else {
        let ([from, to], radius): ([[f32; 2]; 2], f32) = (file.get()?, file.get()?);
        let shape = match code {
            0 => Shape::circle(from, radius),
            1 => Shape::rect(from, to),
            2 => Shape::segment(from, to),
            3 => Shape::capsule(from, to, radius),
            _ => return Err(BadFile::damaged("a wall has no known shape")),
        };
        WallState { id, shape, parts: None, surface: read_surface(file, is_first_version)?, tag }
    };
    check_shape(&wall.shape).map_err(BadFile::damaged).map(|()| wall)
}

fn write_parts<'a>(file: &'a mut Writer, parts: &[Hull]) -> &'a mut Writer {
    file.list(parts, |file, part| {
        file.list(part.corners(), |file, corner| file.put(corner.to_array())).put(part.radius)
    })
}

fn read_parts(file: &mut Reader<'_>) -> Result<Vec<Hull>, BadFile> {
    file.list(|file| {
        let corners = file.list(read_corner)?;
        check("corners", corners.len(), 1..=MAX_CORNERS)?;
        Ok(Hull::new(corners.into_iter(), check("radius", file.get()?, 0.0..=MAX_SPAN)?))
    })
}

fn read_corner(file: &mut Reader<'_>) -> Result<Vec2, BadFile> {
    Ok(check_vector("corner", file.get()?, MAX_SPAN)?.into())
}

fn write_surface(
    file: &mut Writer,
    Surface { material, layers, meets, sensor, one_way }: Surface,
) -> &mut Writer {
    file.put([material.friction, material.rolling_resistance, material.restitution]);
    file.put([layers, meets]).put(sensor).put(one_way)
}

fn read_surface(file: &mut Reader<'_>, is_first_version: bool) -> Result<Surface, BadFile> {
    let [friction, rolling_resistance, restitution] = file.get()?;
    let material = Material { friction, rolling_resistance, restitution };
    material.check()?;
    let [layers, meets] = file.get()?;
    let sensor = file.get()?;
    let one_way =
        if is_first_version { [0.0; 2] } else { check_vector("one_way", file.get()?, 1.01)? };
    Ok(Surface { material, layers, meets, sensor, one_way })
}
