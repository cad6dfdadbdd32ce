//! The contacts of one body with walls and compounds, which have seams.

use super::links::{Link, Links, Watch};
use super::owner::{Owner, Scene};
use super::pairs::Pair;
use super::proxy::Proxy;
use super::strips::Slot;
use crate::world::geometry::seams::{Seam, is_behind};
use crate::world::geometry::{Feature, Hull, Manifold};
use crate::world::state::Contact;
use crate::world::tolerances::{SLOP, sinking_depth};
use clawfin_core::math;
use glam::Vec2;
use std::ops::Range;

/// The numbers of two parts, their manifold, and its scale.
type Found = ([u16; 2], Manifold, f32);

/// Two things keep at most this many of their deepest contacts, or fewer inside a crush.
const MAX_CONTACTS: usize = 512;
const MAX_CONTACTS_IN_CRUSH: usize = 2;

/// Memory for the things around one body.
#[derive(Debug, Default)]
pub(super) struct Narrowphase {
    others: Vec<Other>,
    /// Their parts, where they stand.
    pieces: Vec<Hull>,
    /// Those near the body that cannot be pushed, and so make one wall, each with whether it is one-way.
    fixed: Vec<(usize, bool)>,
    /// For each of the body's circles that is inside a wall: the piece, the part, and the way out.
    escapes: Vec<(usize, u16, Manifold)>,
    /// The contacts with one other thing.
    found: Vec<Found>,
    /// Pieces that cannot be pushed, and have no contact.
    unheld: Vec<(usize, Watch)>,
}

#[derive(Debug)]
struct Other {
    proxy: Proxy,
    slot: Slot,
    pieces: Range<usize>,
}

impl Narrowphase {
    /// Adds the owner's contacts with the others of its `pairs`, in their order.
    pub(super) fn run(&mut self, owner: &mut Owner<'_>, pairs: &[Pair]) {
        let Scene { state, strips, .. } = *owner.scene;
        let has_one_part = owner.parts.len() == 1;
        // Two dynamic bodies with one part each have no seams.
        let seamless = |pair: &Pair| {
            let slot = strips.slot(state, pair.other);
            let is_dynamic = slot != Slot::GROUND && strips.proxy(slot).role.is_dynamic();
            (has_one_part && is_dynamic && strips.hulls(slot).len() <= 1).then_some(slot)
        };
        let start = owner.links.contacts.len();
        let mut surveyed = 0;
        for pair in pairs {
            if let Some(slot) = seamless(pair) {
                owner.collide(slot);
                continue;
            }
            if surveyed == 0 {
                self.survey(owner, pairs.iter().filter(|pair| seamless(pair).is_none()));
            }
            self.collide(owner, surveyed);
            surveyed += 1;
        }
        self.watch_unheld(owner, start);
    }

    /// Places the parts of the other things, and looks for walls that the owner is inside.
    fn survey<'a>(&mut self, owner: &Owner<'_>, pairs: impl Iterator<Item = &'a Pair>) {
        let Scene { state, strips, .. } = *owner.scene;
        self.others.clear();
        self.pieces.clear();
        self.fixed.clear();
        for pair in pairs {
            let slot = strips.slot(state, pair.other);
            let proxy = if slot == Slot::GROUND {
                Proxy::of(state, pair.other)
            } else {
                *strips.proxy(slot)
            };
            let start = self.pieces.len();
            if slot == Slot::GROUND || proxy.role.is_disc {
                proxy.place_parts(state, &mut self.pieces);
            } else {
                self.pieces.extend_from_slice(strips.hulls(slot));
            }
            let pieces = start..self.pieces.len();
            if !proxy.role.is_dynamic() {
                let reach = owner.proxy.radius + 2.0 * owner.proxy.reach(&proxy);
                let is_near = |piece: &Hull| {
                    piece.centre.distance(owner.proxy.position) <= piece.outer + reach
                };
                let near =
                    pieces.clone().filter(|&nth| pieces.len() == 1 || is_near(&self.pieces[nth]));
                self.fixed.extend(near.map(|nth| (nth, proxy.role.is_one_way)));
            }
            self.others.push(Other { proxy, slot, pieces });
        }
        self.find_escapes(owner);
    }

    /// Gives each part whose middle is inside a wall one contact, which leads out. A capsule has one at each end.
    fn find_escapes(&mut self, owner: &Owner<'_>) {
        self.escapes.clear();
        let walls = self
            .others
            .iter()
            .filter(|other| other.proxy.thing.is_wall() && !other.proxy.role.is_one_way);
        let pieces = walls.flat_map(|wall| wall.pieces.clone());
        for (nth, part) in (0..).zip(owner.parts) {
            for end in 0..if part.len() == 2 { 2 } else { 1 } {
                let middle = if part.is_polygon() { part.centre } else { part.corner(end) };
                let gaps = pieces
                    .clone()
                    .map(|piece| (piece, Manifold::with_circle(&self.pieces[piece], middle, 0.0)));
                let deepest = gaps.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
                if let Some((piece, gap)) = deepest.filter(|(_, gap)| gap.distance <= 0.0) {
                    let (normal, length) = owner
                        .way_out(middle, gap.normal, part.inner)
                        .unwrap_or((gap.normal, -gap.distance));
                    let extent = if part.is_polygon() {
                        part.height_over(middle, -normal)
                    } else {
                        part.radius
                    };
                    let manifold = Manifold::at(
                        normal,
                        -(length + extent),
                        middle - normal * extent,
                        Feature::Corners,
                    );
                    self.escapes.push((piece, 2 * nth + end as u16, manifold));
                }
            }
        }
        self.escapes.sort_by_key(|&(piece, part, _)| (piece, part));
    }

    /// Adds the contacts with one of the things that were surveyed.
    #[inline(never)]
    fn collide(&mut self, owner: &mut Owner<'_>, nth: usize) {
        let Other { ref proxy, slot, ref pieces } = self.others[nth];
        if proxy.thing.is_wall() && !self.escapes.is_empty() {
            for &(piece, part, ref manifold) in
                self.escapes.iter().filter(|escape| pieces.contains(&escape.0))
            {
                let scale = owner.parts[usize::from(part / 2)].inner;
                owner.add(proxy, slot, [(piece - pieces.start) as u16, part], manifold, scale);
            }
            return owner.watches.push(owner.watch(proxy, slot, Vec2::ZERO, -1.0));
        }

        let is_fixed = !proxy.role.is_dynamic();
        // A crush only has to come apart, so its contacts need no finesse.
        let is_crushed =
            !is_fixed && owner.scene.crush.contains_both([proxy.thing, owner.proxy.thing]);
        // A sleeper that was not woken, or a wall that a kinematic body is near, is left to the sweep.
        let can_hold = owner.proxy.role.is_dynamic() && (is_fixed || slot != Slot::GROUND);
        let reach = owner.proxy.reach(proxy);
        let mut far = f32::INFINITY;
        let mut deepest_ghost = None::<Found>;
        self.found.clear();
        for (number, nth) in (0..).zip(pieces.clone()) {
            let piece = &self.pieces[nth];
            for (own, part) in (0..).zip(owner.parts) {
                let scale = proxy.scale(piece, part);
                let apart = piece.centre.distance(part.centre) - (piece.outer + part.outer);
                if apart > reach {
                    far = math::min(far, apart);
                    continue;
                }
                let whole = Manifold::between(piece, part, reach, SLOP * scale);
                let manifold = match whole.points().is_empty() || is_crushed {
                    true => whole,
                    false => self.without_ghosts(
                        owner,
                        &self.others[self.other_of(nth)],
                        nth,
                        usize::from(own),
                        whole,
                        reach,
                    ),
                };
                let is_deepest =
                    whole.distance < deepest_ghost.map_or(0.0, |ghost| ghost.1.distance);
                if can_hold
                    && !is_fixed
                    && is_deepest
                    && (manifold.normal != whole.normal
                        || manifold.points().len() < whole.points().len())
                {
                    deepest_ghost = Some(([number, 2 * own], whole, scale));
                }
                let is_held = can_hold
                    && !manifold.points().is_empty()
                    && (is_crushed || !owner.leaves_to_sweep(proxy, piece, part, &manifold, scale));
                if proxy.role.is_one_way && is_fixed && !owner.is_stopped_by(proxy, &whole, scale) {
                    far = math::min(far, math::max(whole.distance, 0.0));
                } else if is_held {
                    self.found.push(([number, 2 * own], manifold, scale));
                    if is_fixed {
                        let room = manifold.distance + sinking_depth(manifold.distance, scale);
                        owner.watches.push(owner.watch(proxy, slot, manifold.normal, room));
                    }
                } else if is_fixed {
                    let room = owner.room(proxy, piece, part, whole.distance, scale);
                    self.unheld.push((nth, owner.watch(proxy, slot, whole.normal, room)));
                } else if whole.distance > 2.0 * reach {
                    far = math::min(far, whole.distance);
                } else if !is_crushed {
                    let room = owner.room(proxy, piece, part, whole.distance, scale);
                    owner.watches.push(owner.watch(proxy, slot, whole.normal, room));
                }
            }
        }
        if let Some(ghost) = deepest_ghost {
            keep_if_real(&mut self.found, ghost);
        }
        if far < f32::INFINITY && !is_crushed {
            owner.watches.push(owner.watch(proxy, slot, Vec2::ZERO, far));
        }

        let limit = if is_crushed { MAX_CONTACTS_IN_CRUSH } else { MAX_CONTACTS };
        if self.found.len() > limit {
            self.found.sort_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
            self.found.truncate(limit);
            self.found.sort_by_key(|found| found.0);
        }
        for (parts, manifold, scale) in &self.found {
            owner.add(proxy, slot, *parts, manifold, *scale);
        }
    }

    fn other_of(&self, piece: usize) -> usize {
        self.others.partition_point(|other| other.pieces.end <= piece)
    }

    /// Drops what is on a seam: between pieces that cannot be pushed, or between the parts of either body.
    fn without_ghosts(
        &self,
        owner: &Owner<'_>,
        other: &Other,
        nth: usize,
        own: usize,
        whole: Manifold,
        reach: f32,
    ) -> Manifold {
        let (piece, part) = (&self.pieces[nth], &owner.parts[own]);
        let scale = other.proxy.scale(piece, part);
        let is_fixed = !other.proxy.role.is_dynamic();
        let wall = self
            .fixed
            .iter()
            .filter(|&&(_, is_one_way)| is_fixed && (other.proxy.role.is_one_way || !is_one_way));
        let siblings = other.pieces.clone().filter(|_| !is_fixed);
        let others = wall.map(|&(piece, _)| piece).chain(siblings).filter(|&piece| piece != nth);
        let seam = Seam::new(piece, part, others.map(|piece| &self.pieces[piece]), scale);
        let mut manifold = seam.correct(whole, reach);
        seam.drop_joins(&mut manifold, SLOP * scale);

        // Only a corner or a curve can catch on the owner's own seams.
        if owner.parts.len() > 1 && !matches!(manifold.feature, Feature::FirstFace(_)) {
            let siblings = owner.parts[..own].iter().chain(&owner.parts[own + 1..]);
            manifold = Seam::new(part, piece, siblings, scale)
                .correct(manifold.flipped(), reach)
                .flipped();
        }
        manifold
    }

    /// Watches the fixed pieces that have no contact, such as a ramp that rises from the floor ahead. One that is all
    /// behind a wall which the solver holds the body off is no danger. The owner's contacts are those from `start` on.
    fn watch_unheld(&mut self, owner: &mut Owner<'_>, start: usize) {
        let Links { page, contacts, .. } = &*owner.links;
        let own = page.contacts[start..].iter().zip(&contacts[start..]);
        let held = own.filter(|(_, link)| link.other.is_wall() && owner.parts.len() == 1);
        for (piece, watch) in self.unheld.drain(..) {
            let hides = |(contact, link): (&Contact, &Link)| {
                let on_wall =
                    owner.proxy.position + contact.anchors[0] - contact.normal * contact.gaps[0];
                is_behind(&self.pieces[piece], on_wall, contact.normal, link.slop / SLOP)
            };
            if !(watch.other.is_wall() && held.clone().any(hides)) {
                owner.watches.push(watch);
            }
        }
    }
}

/// A ghost is never deeper than the real contact beside it. One that is has sunk to where parts hide each other.
fn keep_if_real(found: &mut Vec<Found>, ghost: Found) {
    let (parts, manifold, scale) = ghost;
    let points = found.iter().flat_map(|kept| kept.1.points());
    let deepest = points.fold(0.0, |deepest, point| math::min(deepest, point.distance));
    if manifold.distance < deepest - 4.0 * SLOP * scale {
        match found.binary_search_by_key(&parts, |kept| kept.0) {
            Ok(nth) => found[nth] = ghost,
            Err(nth) => found.insert(nth, ghost),
        }
    }
}
