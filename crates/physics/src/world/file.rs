//! A snapshot as a file. `docs/formats.md` describes it.

use super::arm::{Arm, Capsule};
use super::blueprint::{MAX_CAPSULES, check_radius, check_shape};
use super::contact::ContactPoint;
use super::dynamics::{Dynamics, Properties, Sleep};
use super::joint::{JointKind, JointState};
use super::settings::{MAX_FORCE, MAX_PLACE, MAX_SPEED};
use super::state::{MAX_SHAPES, State, WallState};
use super::surface::Surface;
use super::{Settings, Snapshot};
use crate::Error;
use crate::formats::WORLD;
use clawfin_core::{check, check_vector};
use clawfin_spatial::Shape;
use clawfin_store::file::{BadFile, Reader, Stored, Writer, require};

/// Of an arm, or from a body to its anchor: more than the diagonal of all the places there are.
const MAX_SPAN: f32 = 4.0 * MAX_PLACE;

/// The feature that marks an overlap among the contacts.
const OVERLAP: u32 = u32::MAX;

const TOO_MANY: &str = "it has more things than a world holds";

impl Snapshot {
    /// The snapshot as a file. One state gives the same bytes on every backend.
    pub fn to_bytes(&self) -> Vec<u8> {
        let state = &self.0;
        let mut rows: Vec<usize> = (0..state.bodies.len()).collect();
        rows.sort_by_key(|&row| state.bodies.ids()[row]);
        WORLD.write(|file| {
            file.settings(&state.settings).put(state.steps);
            file.list(rows, |file, row| state.write_body(file, row)).put(state.bodies.next_id());
            file.list(&state.walls, |file, &wall| file.put(wall));
            file.list(&state.joints, |file, &joint| file.put(joint));
            let overlap = |&ids| ContactPoint {
                ids,
                feature: OVERLAP,
                touching: true,
                ..ContactPoint::default()
            };
            let rest: Vec<ContactPoint> =
                state.points.iter().copied().chain(state.overlaps.iter().map(overlap)).collect();
            for contacts in [&state.pairs, &rest] {
                file.list(contacts, |file, &contact| file.put(contact));
            }
        })
    }

    /// Reads a file from [`to_bytes`](Self::to_bytes), of this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(WORLD.read(bytes, |file| {
            let settings = file.settings(Settings::default())?;
            let steps = file.counter()?;
            let mut state = State { settings, steps, ..State::default() };
            (0..file.count()?).try_for_each(|_| state.read_body(file))?;
            state.bodies.skip_to(file.get()?).map_err(BadFile::damaged)?;
            (state.walls, state.joints) = (file.list(Reader::get)?, file.list(Reader::get)?);
            (state.pairs, state.points) = (file.list(Reader::get)?, file.list(Reader::get)?);
            let overlaps = state.points.extract_if(.., |contact| contact.feature == OVERLAP);
            state.overlaps = overlaps.map(|contact| contact.ids).collect();
            state.check_ids().map(|()| Self(state))
        })?)
    }
}

impl State {
    fn write_body<'a>(&self, file: &'a mut Writer, row: usize) -> &'a mut Writer {
        let (body, dynamics) = self.body_at(row).expect("the row exists");
        let Dynamics { velocity, angle, spin, load, sleep, properties, .. } = dynamics;
        file.put(body.id).put(body.tag).put(body.position).put(body.radius);
        file.put(angle).put(velocity).put(spin).put(load);
        file.put(sleep.seconds).put(sleep.asleep);
        file.put(properties.inverse_mass).put(properties.rim).put(properties.damping);
        write_surface(file, properties.surface);
        let capsules = self.arm(body.id).map_or(&[][..], |arm| &self.arms[arm].capsules);
        file.list(capsules, |file, capsule| {
            file.put(capsule.ends.map(|end| end.to_array())).put(capsule.radius)
        })
    }

    fn read_body(&mut self, file: &mut Reader<'_>) -> Result<(), BadFile> {
        let [id, tag] = file.get()?;
        let position = check_vector("position", file.get()?, MAX_SPAN)?;
        let radius = check("radius", file.get()?, 1e-4..=MAX_SPAN)?;
        self.bodies.skip_to(id)?;
        let mut dynamics = read_dynamics(file)?;
        let capsules = file.list(read_capsule)?;
        check("capsules", capsules.len(), 0..=MAX_CAPSULES)?;
        require(self.shape_count() < MAX_SHAPES + MAX_CAPSULES, TOO_MANY)?;
        dynamics.properties.is_arm = !capsules.is_empty();
        self.spawn_body(position, radius, tag, dynamics)?;
        self.arms.extend((!capsules.is_empty()).then_some(Arm { id, capsules }));
        Ok(())
    }

    fn check_ids(&self) -> Result<(), BadFile> {
        require(self.shape_count() <= MAX_SHAPES + MAX_CAPSULES, TOO_MANY)?;
        let walls = self.walls.iter().map(|wall| wall.id);
        let joints = self.joints.iter().map(|joint| joint.id);
        require(
            walls.clone().is_sorted() && joints.clone().is_sorted(),
            "its ids are out of order",
        )?;
        let mut ids: Vec<u64> =
            self.bodies.ids().iter().copied().chain(walls).chain(joints).chain([0]).collect();
        ids.sort();
        ids.push(self.bodies.next_id());
        require(ids.is_sorted_by(|a, b| a < b), "an id is used twice, or was never handed out")?;
        let exists = |id: &u64| self.sorted_row(*id).or(self.wall(*id)).is_some();
        let holds_two =
            |joint: &JointState| joint.ends[0] != joint.ends[1] && joint.ends.iter().all(exists);
        require(self.joints.iter().all(holds_two), "a joint does not hold two things")
    }
}

fn read_capsule(file: &mut Reader<'_>) -> Result<Capsule, BadFile> {
    let ends = [
        check_vector("capsule", file.get()?, MAX_SPAN)?,
        check_vector("capsule", file.get()?, MAX_SPAN)?,
    ];
    Ok(Capsule { ends: ends.map(Into::into), radius: check_radius(file.get()?)? })
}

fn read_dynamics(file: &mut Reader<'_>) -> Result<Dynamics, BadFile> {
    let angle = check("angle", file.get()?, -4.0..=4.0)?;
    let velocity = check_vector("velocity", file.get()?, MAX_SPEED)?;
    let spin = check("spin", file.get()?, -MAX_SPEED..=MAX_SPEED)?;
    let [force_x, force_y] = check_vector("force", file.get()?, MAX_FORCE)?;
    let load = [force_x, force_y, check("torque", file.get()?, -MAX_FORCE..=MAX_FORCE)?];
    let sleep = Sleep { seconds: check("rest", file.get()?, 0.0..=f32::MAX)?, asleep: file.get()? };
    let properties = Properties {
        inverse_mass: check("inverse mass", file.get()?, 0.0..=1.1e6)?,
        rim: check("rim", file.get()?, 1e-5..=2.0 * MAX_SPAN)?,
        damping: [
            check("damping", file.get()?, 0.0..=1e6)?,
            check("damping", file.get()?, 0.0..=1e6)?,
        ],
        surface: read_surface(file)?,
        is_arm: false,
    };
    Ok(Dynamics { velocity, angle, spin, load, sleep, properties, ..Dynamics::default() })
}

fn write_surface(file: &mut Writer, surface: Surface) {
    file.put([surface.friction, surface.rolling_resistance, surface.restitution]);
    file.put([surface.layers, surface.meets]).put(surface.sensor);
}

fn read_surface(file: &mut Reader<'_>) -> Result<Surface, BadFile> {
    let [friction, rolling_resistance, restitution] = file.get()?;
    let [layers, meets] = file.get()?;
    let sensor = file.get()?;
    let surface = Surface { friction, rolling_resistance, restitution, layers, meets, sensor };
    surface.check()?;
    Ok(surface)
}

impl Stored for WallState {
    fn write(self, file: &mut Writer) {
        let (code, ends, radius) = match self.shape {
            Shape::Circle { centre, radius } => (0_u8, [centre; 2], radius),
            Shape::Segment { from, to } => (2, [from, to], 0.0),
            Shape::Capsule { from, to, radius } => (3, [from, to], radius),
            rect => (1, [rect.bounds().min, rect.bounds().max], 0.0),
        };
        file.put(self.id).put(self.tag).put(code).put(ends).put(radius);
        write_surface(file, self.surface);
    }

    fn read(file: &mut Reader<'_>) -> Result<Self, BadFile> {
        let id = file.get()?;
        let tag = file.get()?;
        let code = file.get::<u8>()?;
        let ([from, to], radius): ([[f32; 2]; 2], f32) = (file.get()?, file.get()?);
        let shape = match code {
            0 => Shape::circle(from, radius),
            1 => Shape::rect(from, to),
            2 => Shape::segment(from, to),
            3 => Shape::capsule(from, to, radius),
            _ => return Err(BadFile::damaged("a wall has no known shape")),
        };
        check_shape(&shape).map_err(BadFile::damaged)?;
        Ok(Self { id, shape, surface: read_surface(file)?, tag })
    }
}

impl Stored for JointState {
    fn write(self, file: &mut Writer) {
        file.put(self.id).put(self.ends).put(self.anchors.map(|anchor| anchor.to_array()));
        file.put(self.collides).put(self.impulses);
        match self.kind {
            JointKind::Hinge { start, limits, speed, max_torque } => {
                file.put(0_u8).put([speed, max_torque, start]).put(limits)
            }
            JointKind::Cable { length, speed } => file.put(1_u8).put([speed, length]),
        };
    }

    fn read(file: &mut Reader<'_>) -> Result<Self, BadFile> {
        let id = file.get()?;
        let ends = file.get()?;
        let anchors = [
            check_vector("anchor", file.get()?, MAX_SPAN)?,
            check_vector("anchor", file.get()?, MAX_SPAN)?,
        ];
        let collides = file.get()?;
        let impulses = file.get()?;
        let kind = match file.get::<u8>()? {
            0 => JointKind::Hinge {
                speed: file.get()?,
                max_torque: file.get()?,
                start: file.get()?,
                limits: file.get()?,
            },
            1 => JointKind::Cable { speed: file.get()?, length: file.get()? },
            _ => return Err(BadFile::damaged("a joint is of no known kind")),
        };
        kind.check()?;
        Ok(Self { id, ends, anchors: anchors.map(Into::into), kind, collides, impulses })
    }
}

/// Any contact is harmless: one that the next step does not find again is dropped, and motion stops at the
/// limits whatever its impulses.
impl Stored for ContactPoint {
    fn write(self, file: &mut Writer) {
        file.put(self.ids)
            .put(self.feature)
            .put(self.impulses)
            .put(self.total_impulse)
            .put(self.touching);
    }

    fn read(file: &mut Reader<'_>) -> Result<Self, BadFile> {
        Ok(Self {
            ids: file.get()?,
            feature: file.get()?,
            impulses: file.get()?,
            total_impulse: file.get()?,
            touching: file.get()?,
        })
    }
}
