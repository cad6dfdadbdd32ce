//! Decides who sleeps.
//!
//! Bodies in contact or joined form an island, which sleeps only if all of it has rested long enough.
//! So to wake a pile, it is enough to reset the rest of one body in it.

use super::detect::Contacts;
use super::joint::JointKind;
use super::state::State;

#[derive(Debug, Default)]
pub(super) struct Islands {
    /// A forest of rows, whose roots stand for the islands.
    parents: Vec<u32>,
    /// For each root.
    is_awake: Vec<bool>,
}

impl Islands {
    /// Marks each body as asleep or not, and returns whether any is awake.
    pub(super) fn wake(&mut self, state: &mut State, contacts: &Contacts) -> bool {
        let rows = state.bodies.len();
        let settings = state.settings;
        if !settings.sleep
            || state.dynamics.sleep.iter().all(|sleep| sleep.seconds < settings.sleep_seconds)
        {
            state.dynamics.sleep.iter_mut().for_each(|sleep| sleep.asleep = false);
            return true;
        }
        self.parents.clear();
        self.parents.extend(0..rows as u32);
        self.is_awake.clear();
        self.is_awake.extend(
            state.dynamics.sleep.iter().map(|sleep| sleep.seconds < settings.sleep_seconds),
        );

        for &rows in contacts.pairs.rows() {
            self.connect(state, rows);
        }
        for (point, contact) in contacts.points.all().iter().zip(&state.points) {
            self.connect(state, point.rows);
            // A wall that is new to a sleeper.
            if point.gap.distance < 0.0 && !contact.touching && point.rows[0] as usize == rows {
                self.keep_awake(point.rows[1]);
            }
        }
        for joint in &state.joints {
            let ends = joint.ends.map(|id| state.sorted_row(id).unwrap_or(rows) as u32);
            self.connect(state, ends);
            // However slowly it runs. A motor that has stalled may sleep, but a winch never stalls.
            let [first, second] =
                ends.map(|row| state.dynamics.spin.get(row as usize).copied().unwrap_or(0.0));
            let is_running = match joint.kind {
                JointKind::Hinge { speed, max_torque, .. } => {
                    max_torque > 0.0 && speed != 0.0 && (second - first) / speed > 0.25
                }
                JointKind::Cable { speed, .. } => speed != 0.0,
            };
            if is_running {
                ends.into_iter().for_each(|row| self.keep_awake(row));
            }
        }

        let columns = state.dynamics.columns_mut();
        let motions = columns.velocity.iter_mut().zip(&mut columns.spin);
        for (row, (sleep, (velocity, spin))) in columns.sleep.iter_mut().zip(motions).enumerate() {
            let root = self.root(row as u32);
            sleep.asleep = !self.is_awake[root];
            if sleep.asleep {
                *velocity = [0.0; 2];
                *spin = 0.0;
            }
        }
        columns.sleep.iter().any(|sleep| !sleep.asleep)
    }

    /// Walls and kinematic bodies belong to no island, but a moving one keeps its neighbours awake.
    #[inline]
    fn connect(&mut self, state: &State, [a, b]: [u32; 2]) {
        let is_dynamic = |row: u32| {
            state.dynamics.properties.get(row as usize).is_some_and(|b| b.inverse_mass > 0.0)
        };
        let moves = |row: u32| {
            state.dynamics.sleep.get(row as usize).is_some_and(|sleep| sleep.seconds == 0.0)
        };
        match [is_dynamic(a), is_dynamic(b)] {
            [true, true] => {
                let (a, b) = (self.root(a), self.root(b));
                self.parents[a.max(b)] = a.min(b) as u32;
                self.is_awake[a.min(b)] |= self.is_awake[a.max(b)];
            }
            [true, false] if moves(b) => self.keep_awake(a),
            [false, true] if moves(a) => self.keep_awake(b),
            _ => {}
        }
    }

    fn keep_awake(&mut self, row: u32) {
        if (row as usize) < self.parents.len() {
            let root = self.root(row);
            self.is_awake[root] = true;
        }
    }

    #[inline]
    fn root(&mut self, row: u32) -> usize {
        let mut row = row as usize;
        while self.parents[row] as usize != row {
            self.parents[row] = self.parents[self.parents[row] as usize];
            row = self.parents[row] as usize;
        }
        row
    }
}
