//! Contacts, islands and overlaps in a file.
//!
//! Any contact is harmless: one that the next step does not find again is dropped, and motion stops at the limits
//! whatever its impulses.

use crate::world::state::{Contact, DiscContact, Home, Page, State};
use clawfin_store::file::{BadFile, Reader, Stored, Writer, require};
use glam::Vec2;
use std::collections::BTreeMap;

/// `rows` are by id.
pub(super) fn write(file: &mut Writer, state: &State, rows: &[usize]) {
    let mut all = Page::default();
    // Islands go by their first member.
    let mut order = BTreeMap::new();
    let mut islands: Vec<(bool, Vec<u64>)> = Vec::new();
    for &row in rows {
        let (discs, contacts) = state.contacts_of(row);
        all.discs.extend(discs);
        all.contacts.extend(contacts);
        let page = state.dynamics.home[row].page;
        if let Some(&(_, is_disturbed)) = state.pages.island(page) {
            let nth = *order.entry(page).or_insert(islands.len());
            islands.resize(islands.len().max(nth + 1), (is_disturbed, Vec::new()));
            islands[nth].1.push(state.bodies.ids()[row]);
        }
    }
    file.list(all.discs, Writer::put).list(all.contacts, Writer::put);
    file.list(islands, |file, (is_disturbed, members)| {
        file.put(is_disturbed).list(members, Writer::put)
    });
    for mut pairs in
        [state.overlaps.awake.clone(), state.overlaps.resting().collect(), state.parting.clone()]
    {
        pairs.sort_unstable();
        file.list(pairs, Writer::put);
    }
}

pub(super) fn read(file: &mut Reader<'_>, state: &mut State) -> Result<(), BadFile> {
    let page = Page { discs: file.list(Reader::get)?, contacts: file.list(Reader::get)? };
    let is_sorted = page.discs.is_sorted_by(|a, b| a.ids < b.ids)
        && page.contacts.is_sorted_by(|a, b| (a.ids, a.parts) < (b.ids, b.parts));
    require(is_sorted, "its contacts are out of order")?;
    adopt(state, page);

    for _ in 0..file.count()? {
        let is_disturbed: bool = file.get()?;
        let members: Vec<u64> = file.list(Reader::get)?;
        let can_join = |&row: &usize| {
            !state.dynamics.home[row].is_in_island()
                && (is_disturbed || state.dynamics.sleep[row].asleep)
        };
        let rows: Option<Vec<usize>> =
            members.iter().map(|&id| state.bodies.row_of(id).filter(can_join)).collect();
        let rows = rows.filter(|rows| rows.is_sorted_by(|a, b| a < b));
        let rows = rows
            .ok_or_else(|| BadFile::damaged("an island has something that does not sleep in it"))?;
        let page = state.make_island(rows.into_iter(), |_| true);
        if is_disturbed {
            state.pages.disturb(page);
        }
    }
    let mut bodies = state.dynamics.sleep.iter().zip(&state.dynamics.home);
    require(
        bodies.all(|(sleep, home)| !sleep.asleep || home.is_in_island()),
        "a sleeper is in no island",
    )?;

    state.overlaps.awake = read_pairs(file)?;
    read_pairs(file)?.into_iter().for_each(|ids| state.overlaps.add_resting(ids));
    state.parting = read_pairs(file)?;
    Ok(())
}

/// Gives the contacts of a sorted page to their owners, whose rows are by id.
pub(super) fn adopt(state: &mut State, page: Page) {
    state.pages.strips[0] = page;
    state
        .dynamics
        .home
        .iter_mut()
        .enumerate()
        .for_each(|(row, home)| *home = Home::in_strip(0, row));
}

fn read_pairs(file: &mut Reader<'_>) -> Result<Vec<[u64; 2]>, BadFile> {
    let pairs: Vec<[u64; 2]> = file.list(Reader::get)?;
    require(pairs.iter().all(|[a, b]| a < b), "a pair's ids are out of order").map(|()| pairs)
}

impl Stored for DiscContact {
    fn write(self, file: &mut Writer) {
        file.put(self.ids).put(self.impulses).put(self.touching);
    }

    fn read(file: &mut Reader<'_>) -> Result<Self, BadFile> {
        Ok(Self {
            ids: file.get()?,
            impulses: file.get()?,
            touching: file.get()?,
            has_changed: false,
        })
    }
}

impl Stored for Contact {
    fn write(self, file: &mut Writer) {
        file.put(self.ids).put(self.parts).put(self.normal.to_array());
        file.put(self.anchors.map(|anchor| anchor.to_array())).put(self.has_two_points);
        file.put(self.impulses).put(self.total_impulses).put(self.gaps).put(self.touching);
    }

    fn read(file: &mut Reader<'_>) -> Result<Self, BadFile> {
        Ok(Self {
            ids: file.get()?,
            parts: file.get()?,
            normal: Vec2::from_array(file.get()?),
            anchors: file.get::<[[f32; 2]; 2]>()?.map(Vec2::from),
            has_two_points: file.get()?,
            impulses: file.get()?,
            total_impulses: file.get()?,
            gaps: file.get()?,
            touching: file.get()?,
        })
    }
}
