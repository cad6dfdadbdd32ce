//! Puts bodies to sleep, and wakes them.
//!
//! Dynamic bodies that are in contact or joined form an *island*, which sleeps only once all of it has rested. Its
//! contacts then move to a page of their own. No step visits it until something disturbs one of its bodies.

use super::contacts::Page;
use super::data::State;
use super::dynamics::{BodyType, Sleep};
use super::pages::{Home, Island};
use crate::world::geometry::rotation;
use crate::world::joint::{JointKind, JointState};
use glam::Vec2;

/// Finds islands among the awake bodies, by union-find.
#[derive(Debug, Default)]
pub(crate) struct Islands {
    /// A forest of rows, whose roots stand for the islands. Only the awake rows mean anything.
    parents: Vec<u32>,
    /// For each root.
    is_restless: Vec<bool>,
    /// The id of the root, the id and the row of each body that falls asleep.
    sleepers: Vec<(u64, u64, u32)>,
}

impl Islands {
    /// Puts to sleep each island among the awake bodies whose bodies have all rested. Returns their ids.
    pub(crate) fn fall_asleep(&mut self, state: &mut State) -> impl Iterator<Item = u64> + Clone {
        let rows = state.awake.rows();
        if rows.iter().any(|&row| state.has_rested(row as usize)) {
            self.parents.resize(state.bodies.len(), 0);
            self.is_restless.resize(state.bodies.len(), false);
            for &row in rows {
                self.parents[row as usize] = row;
                self.is_restless[row as usize] = !state.has_rested(row as usize);
            }
            self.connect_all(state);
            self.put_away(state);
        }
        self.sleepers.iter().map(|&(_, id, _)| id)
    }

    /// For the start of a step. Those that fell asleep in the last one moved in it, and no step will visit them again.
    pub(crate) fn settle_sleepers(&mut self, state: &mut State) {
        for (_, id, _) in self.sleepers.drain(..) {
            if let Some(row) = state.bodies.row_of(id) {
                state.reset_previous_pose(row);
            }
        }
    }

    fn connect_all(&mut self, state: &State) {
        for page in &state.pages.strips {
            page.discs.iter().for_each(|contact| self.connect(state, contact.ids));
            page.contacts.iter().for_each(|contact| self.connect(state, contact.ids));
        }
        for joint in state.joints.awake.iter().filter_map(|&id| state.joints.all.with_id(id)) {
            self.connect(state, joint.ends);
            if is_running(state, joint) {
                for row in joint.ends.into_iter().filter_map(|id| awake_row(state, id)) {
                    self.keep_awake(row);
                }
            }
        }
    }

    /// A kinematic body is an island by itself, but one that moves keeps its neighbours awake.
    #[inline(always)]
    fn connect(&mut self, state: &State, ids: [u64; 2]) {
        let [Some(a), Some(b)] = ids.map(|id| awake_row(state, id)) else { return };
        match [a, b].map(|row| state.dynamics.build[row].is_dynamic()) {
            [true, true] => {
                let (a, b) = (self.root(a), self.root(b));
                self.parents[a.max(b)] = a.min(b) as u32;
                self.is_restless[a.min(b)] |= self.is_restless[a.max(b)];
            }
            [true, false] if state.has_just_moved(b) => self.keep_awake(a),
            [false, true] if state.has_just_moved(a) => self.keep_awake(b),
            _ => {}
        }
    }

    fn keep_awake(&mut self, row: usize) {
        let root = self.root(row);
        self.is_restless[root] = true;
    }

    #[inline]
    fn root(&mut self, mut row: usize) -> usize {
        while self.parents[row] as usize != row {
            self.parents[row] = self.parents[self.parents[row] as usize];
            row = self.parents[row] as usize;
        }
        row
    }

    fn put_away(&mut self, state: &mut State) {
        for &row in state.awake.rows() {
            let root = self.root(row as usize);
            if !self.is_restless[root] {
                self.sleepers.push((
                    state.bodies.ids()[root],
                    state.bodies.ids()[row as usize],
                    row,
                ));
            }
        }
        if self.sleepers.is_empty() {
            return;
        }
        state.awake.invalidate();
        self.sleepers.sort_unstable();
        for island in self.sleepers.chunk_by(|a, b| a.0 == b.0) {
            let rows = island.iter().map(|&(.., row)| row as usize);
            state.make_island(rows.clone(), |touching| touching);
            for row in rows {
                state.dynamics.sleep[row].asleep = true;
                state.dynamics.velocity[row] = [0.0; 2];
                state.dynamics.spin[row] = 0.0;
            }
        }
        let mut overlaps = std::mem::take(&mut state.overlaps);
        overlaps.rest(|id| state.thing(id).is_some_and(|thing| state.is_at_rest(thing)));
        state.overlaps = overlaps;
    }
}

#[inline(always)]
fn awake_row(state: &State, id: u64) -> Option<usize> {
    state.bodies.row_of(id).filter(|&row| !state.dynamics.home[row].is_in_island())
}

/// However slowly. A motor that has stalled may sleep, but a winch never stalls.
fn is_running(state: &State, joint: &JointState) -> bool {
    let [first, second] = joint.ends.map(|id| state.thing(id).unwrap_or_default());
    let (drive, speed) = match joint.kind {
        JointKind::Cable { speed, .. } => return speed != 0.0,
        JointKind::Weld { .. } | JointKind::Spring { .. } => return false,
        JointKind::Hinge { drive, .. } => {
            let spins =
                [first, second].map(|end| end.row().map_or(0.0, |row| state.dynamics.spin[row]));
            (drive, spins[1] - spins[0])
        }
        JointKind::Slider { drive, axis, .. } => {
            let (position, angle) = state.pose(second);
            let at: Vec2 = position + rotation(angle).rotate(joint.anchors[1]);
            let velocity = state.velocity_at(second, at) - state.velocity_at(first, at);
            (drive, velocity.dot(rotation(state.pose(first).1).rotate(axis)))
        }
    };
    drive.max_force > 0.0 && drive.speed != 0.0 && speed / drive.speed > 0.25
}

impl State {
    /// Whether a body has rested for long enough to sleep.
    #[inline]
    fn has_rested(&self, row: usize) -> bool {
        let seconds = self.dynamics.sleep[row].seconds;
        match self.dynamics.build[row].body_type {
            BodyType::Static => seconds > 0.0,
            _ => self.settings.sleep && seconds >= self.settings.sleep_seconds,
        }
    }

    /// Whether it moved in the last step, or has been changed since.
    #[inline]
    pub(crate) fn has_just_moved(&self, row: usize) -> bool {
        self.dynamics.sleep[row].seconds == 0.0
    }

    /// Gives some bodies, by id, a page of their own. It has those of their contacts that `keep` takes, by whether they touch.
    pub(crate) fn make_island(
        &mut self,
        rows: impl Iterator<Item = usize> + Clone,
        keep: impl Fn(bool) -> bool,
    ) -> u32 {
        let mut page = Page::default();
        for (discs, contacts) in rows.clone().map(|row| self.contacts_of(row)) {
            page.discs.extend(discs.iter().filter(|contact| keep(contact.touching)));
            page.contacts.extend(contacts.iter().filter(|contact| keep(contact.touching)));
        }
        page.discs.shrink_to_fit();
        page.contacts.shrink_to_fit();
        let members = rows.clone().map(|row| self.bodies.ids()[row]).collect();
        let page = self.pages.add_island(Island { members, page });
        (0..).zip(rows).for_each(|(nth, row)| self.dynamics.home[row] = Home { page, nth });
        page
    }

    /// Wakes the bodies of one disturbed island, and adds their rows to `woken`. They keep their page for now.
    pub(crate) fn wake_island(&mut self, page: u32, woken: &mut Vec<u32>) {
        let Some((island, _)) = self.pages.island(page) else { return };
        for &id in &island.members {
            let Some(row) =
                self.bodies.row_of(id).filter(|&row| self.dynamics.home[row].page == page)
            else {
                continue;
            };
            self.dynamics.sleep[row] = Sleep::default();
            self.awake.add(id);
            self.overlaps.wake(id);
            if self.dynamics.build[row].attachment().is_some() {
                self.joints.wake_those_of(id);
            }
            woken.push(row as u32);
        }
    }

    /// For once the disturbed islands have been woken.
    pub(crate) fn list_awake(&mut self) {
        self.awake.tidy(&self.bodies, &self.dynamics.sleep);
    }
}
