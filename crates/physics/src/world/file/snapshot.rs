//! The order of a file's parts, and the checks that span them.

use super::things::{read_body, read_wall, write_body, write_wall};
use super::{contacts, first_version};
use crate::Error;
use crate::formats::WORLD;
use crate::world::joint::JointState;
use crate::world::settings::Settings;
use crate::world::state::{Snapshot, State};
use clawfin_store::file::{BadFile, Reader, require, version};

const USED_TWICE: &str = "an id is used twice, or was never handed out";

impl Snapshot {
    /// The snapshot as a file. One state gives the same bytes on every backend.
    pub fn to_bytes(&self) -> Vec<u8> {
        let state = &self.0;
        let rows = state.rows_by_id();
        WORLD.write(|file| {
            file.settings(&state.settings).put(state.steps);
            file.list(&rows, |file, &row| {
                write_body(file.put(state.bodies.ids()[row]), &state.body_at(row))
            });
            file.put(state.bodies.next_id());
            file.list(state.walls.sorted(), write_wall);
            file.list(state.joints.all.sorted(), |file, &joint| file.put(joint));
            contacts::write(file, state, &rows);
        })
    }

    /// Reads a file from [`to_bytes`](Self::to_bytes), of this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(WORLD.read(bytes, |file| {
            let is_first_version = version(bytes) == 1;
            let mut state = State::default();
            state.settings = file.settings(Settings::default())?;
            state.steps = file.counter()?;
            read_things(file, &mut state, is_first_version)?;
            match is_first_version {
                true => first_version::read_contacts(file, &mut state)?,
                false => contacts::read(file, &mut state)?,
            }
            Ok(Self(state))
        })?)
    }
}

fn read_things(
    file: &mut Reader<'_>,
    state: &mut State,
    is_first_version: bool,
) -> Result<(), BadFile> {
    for _ in 0..file.count()? {
        state.bodies.skip_to(file.get()?)?;
        let body = read_body(file, is_first_version)?;
        state.check_room(body.parts.as_ref()).map_err(BadFile::damaged)?;
        state.spawn_body(body)?;
    }
    state.bodies.skip_to(file.get()?).map_err(BadFile::damaged)?;

    let is_free =
        |state: &State, id: u64| (1..state.bodies.next_id()).contains(&id) && !state.has(id);
    for _ in 0..file.count()? {
        let wall = read_wall(file, is_first_version)?;
        require(is_free(state, wall.id), USED_TWICE)?;
        state.check_room(wall.parts.as_ref()).map_err(BadFile::damaged)?;
        state.insert_wall(wall);
    }
    for _ in 0..file.count()? {
        let joint: JointState = file.get()?;
        require(is_free(state, joint.id), USED_TWICE)?;
        let holds_two = joint.ends[0] != joint.ends[1]
            && joint.ends.iter().all(|&id| state.thing(id).is_some());
        require(holds_two, "a joint does not hold two things")?;
        state.insert_joint(joint);
    }
    Ok(())
}
