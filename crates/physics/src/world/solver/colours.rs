//! Packs constraints into lanes.
//!
//! They are coloured so that no two of one colour share a moving body, and the colours are solved in turn. Within one
//! the order cannot matter, so neither can the width of the machine's vectors, nor what else is in the world.

use super::bodies::SolverBodies;
use crate::world::detect::Slot;
use clawfin_simd::LANES;

/// A constraint that finds all of these taken gets eight lanes to itself.
const COLOURS: usize = u32::BITS as usize;

/// The constraints in eight lanes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pack {
    /// Of their first bodies, and of their second. An empty lane joins the ground to itself.
    pub(super) rows: [[u32; LANES]; 2],
    /// Their places in the list. That of an empty lane is past its end.
    pub(super) places: [u32; LANES],
}

#[derive(Debug, Default)]
pub(super) struct Colours {
    pub(super) packs: Vec<Pack>,
    /// The places of those with a body in another strip.
    pub(super) crossing: Vec<u32>,
    /// For each body: the colours that it has, one bit each, and all ones unless nothing can move it.
    taken: Vec<[u32; 2]>,
    /// For each colour: the two rows and the place of each of its constraints.
    colours: Vec<Vec<[u32; 3]>>,
}

impl Colours {
    /// Gives each constraint the first colour that neither body has. One with no ends is left out.
    #[inline(always)]
    pub(super) fn pack(
        &mut self,
        bodies: &SolverBodies,
        ends: impl ExactSizeIterator<Item = Option<[Slot; 2]>>,
    ) {
        let Self { packs, crossing, taken, colours } = self;
        packs.clear();
        crossing.clear();
        if ends.len() == 0 {
            return;
        }
        taken.clear();
        taken.extend(
            bodies
                .velocities
                .iter()
                .map(|velocity| [0, if velocity[3] > 0.0 { u32::MAX } else { 0 }]),
        );
        colours.resize_with(COLOURS + 1, Vec::new);
        let (taken, colours) = (&mut taken[..], &mut colours[..=COLOURS]);
        for (ends, place) in ends.zip(0..) {
            let Some([a, b]) = ends.and_then(|ends| bodies.rows(ends)) else {
                crossing.extend(ends.map(|_| place));
                continue;
            };
            let ([of_a, a_moves], [of_b, b_moves]) = (taken[a as usize], taken[b as usize]);
            let both = of_a | of_b;
            let first_free = !both & both.wrapping_add(1);
            taken[a as usize][0] = of_a | (first_free & a_moves);
            taken[b as usize][0] = of_b | (first_free & b_moves);
            colours[both.trailing_ones() as usize].push([a, b, place]);
        }

        let empty = [bodies.ground(), bodies.ground(), u32::MAX];
        for colour in &mut colours[..COLOURS] {
            colour.resize(colour.len().next_multiple_of(LANES), empty);
            packs.extend(colour.as_chunks().0.iter().map(Pack::of));
            colour.clear();
        }
        packs.extend(
            colours[COLOURS]
                .drain(..)
                .map(|only| Pack::of(&[only, empty, empty, empty, empty, empty, empty, empty])),
        );
    }
}

impl Pack {
    #[inline(always)]
    fn of(lanes: &[[u32; 3]; LANES]) -> Self {
        let field = |nth: usize| std::array::from_fn(|lane| lanes[lane][nth]);
        Self { rows: [field(0), field(1)], places: field(2) }
    }

    /// The item of each lane, or `empty`.
    #[inline(always)]
    pub(super) fn items<'a, T>(&self, list: &'a [T], empty: &'a T) -> [&'a T; LANES] {
        std::array::from_fn(|lane| list.get(self.places[lane] as usize).unwrap_or(empty))
    }
}
