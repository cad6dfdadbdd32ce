//! A strip's broadphase.
//!
//! Its index also has *guests*, the bodies of other strips that reach into it. A pair that several strips see is taken
//! by the first of them, which sends it to the strip of its owner.

use super::crush::{CAP, Crush};
use super::pairs::{Pair, Pairs};
use super::proxy::{Filter, Proxy};
use super::strips::{Slot, Strips};
use super::waking::Alarm;
use crate::world::state::{Response, Resting, State, Thing};
use clawfin_spatial::{Index, Items, Shape};

const BUFFER: usize = 256;
const WITHIN_LIMITS: &str = "motion stops at the limits";

/// Its bodies are the strip's own, and then its guests. Their places in that order are the keys of its index.
#[derive(Debug, Default)]
pub(super) struct Broadphase {
    index: Index,
    strip: usize,
    own: usize,
    guests: Vec<Slot>,
    circles: [Vec<f32>; 3],
    filters: Vec<Filter>,
    /// For each, how many solid ones its proxy meets.
    degrees: Vec<u32>,
    /// Whether the last search kept all its pairs.
    pub(super) is_whole: bool,
    /// The place of each of its own that is near a wall or a sleeper, with that thing.
    near_resting: Vec<(u32, Thing)>,
    pub(super) alarm: Alarm,
}

/// The solid pairs so far.
struct Tally<'a> {
    /// How many more there can be without a crush.
    budget: i64,
    /// How many each body is in, not counting the simple ones.
    degrees: &'a mut [u32],
}

impl Broadphase {
    pub(super) fn on(index: Index) -> Self {
        Self { index, ..Self::default() }
    }

    pub(super) fn load(&mut self, strips: &Strips, strip: usize) {
        let own = &strips.all()[strip];
        (self.strip, self.own) = (strip, own.proxies.len());
        self.circles.clone_from(&own.circles);
        self.filters.clone_from(&own.filters);
        self.guests.clear();
        for (home, other) in strips.all().iter().enumerate() {
            for (nth, reached) in
                other.straddlers.iter().filter(|(_, reached)| reached.contains(&strip))
            {
                let (nth, is_shared) = (*nth as usize, *reached.start() < strip);
                if home != strip {
                    self.guests.push(Slot::new(home, nth));
                    self.circles
                        .iter_mut()
                        .zip(&other.circles)
                        .for_each(|(own, theirs)| own.push(theirs[nth]));
                    self.filters.push(Filter { is_shared, ..Filter::default() });
                } else if is_shared {
                    self.filters[nth] = Filter { is_shared, ..Filter::default() };
                }
            }
        }
        let [xs, ys, radii] = &self.circles;
        self.index.rebuild(Items::circles(xs, ys, radii)).expect(WITHIN_LIMITS);
    }

    #[inline(always)]
    fn slot(&self, place: usize) -> Slot {
        place.checked_sub(self.own).map_or(Slot::new(self.strip, place), |guest| self.guests[guest])
    }

    /// Finds the walls and the sleepers near the strip's own bodies, and sets the alarm for those that must wake.
    pub(super) fn find_resting(&mut self, state: &State, resting: &Resting, own: &[Proxy]) {
        let Self { index, near_resting, alarm, .. } = self;
        near_resting.clear();
        for_each_pair(index, own.len(), resting.sleepers.index(), |nth, id| {
            if let Some(sleeper) = state.bodies.row_of(id).map(Thing::body) {
                alarm.meet(state, &own[nth], sleeper);
                near_resting.push((nth as u32, sleeper));
            }
        });
        if !resting.sleepers.index().is_empty() {
            own.iter().for_each(|body| alarm.pull(state, body));
        }
        for_each_pair(index, own.len(), resting.walls.index(), |nth, id| {
            near_resting
                .extend(state.walls.place_of(id).map(|place| (nth as u32, Thing::wall(place))));
        });
    }

    /// Until the `crush` is known, it stops keeping solid pairs where only a crush makes so many.
    pub(super) fn find_pairs(
        &mut self,
        state: &State,
        strips: &Strips,
        crush: Option<&Crush>,
        pairs: &mut Pairs,
    ) {
        pairs.clear();
        let mut degrees = std::mem::take(&mut self.degrees);
        degrees.clear();
        degrees.resize(self.filters.len(), 0);
        let own = &strips.all()[self.strip].proxies;
        if let Some(crush) = crush {
            let crowded =
                self.filters.iter_mut().zip(own).filter(|(_, proxy)| crush.contains(proxy.thing));
            crowded.for_each(|(filter, _)| filter.layers = 0);
        }

        let budget = if crush.is_none() { (CAP * degrees.len()) as i64 } else { i64::MAX };
        let mut tally = Tally { budget, degrees: &mut degrees };
        // The search fills a short buffer, and a loop of its own then sorts that out.
        let mut buffer = [[0; 2]; BUFFER];
        let mut len = 0;
        let mut sort_out =
            |found: &mut [[u32; 2]]| self.sort_out(state, strips, crush, found, &mut tally, pairs);
        self.index.pairs().for_each(|a, b| {
            buffer[len % BUFFER] = [a.key() as u32, b.key() as u32];
            len += 1;
            if len % BUFFER == 0 {
                sort_out(&mut buffer);
            }
        });
        sort_out(&mut buffer[..len % BUFFER]);
        self.is_whole = tally.budget >= 0;
        pairs.sort_simple(&mut degrees[..self.own]);
        self.degrees = degrees;

        for &(nth, thing) in &self.near_resting {
            pairs.add_resting(
                state,
                Slot::new(self.strip, nth as usize),
                &own[nth as usize],
                thing,
            );
        }
    }

    /// Adds some pairs of places to their lists.
    #[inline(never)]
    fn sort_out(
        &self,
        state: &State,
        strips: &Strips,
        crush: Option<&Crush>,
        found: &mut [[u32; 2]],
        Tally { budget, degrees }: &mut Tally<'_>,
        pairs: &mut Pairs,
    ) {
        let mut kinds = [[[0; 2]; BUFFER]; 2];
        let [mut others, mut discs, mut complex] = [0; 3];
        for nth in 0..found.len() {
            let [a, b] = found[nth];
            let (first, second) = (&self.filters[a as usize], &self.filters[b as usize]);
            let is_simple = (first.layers & second.meets != 0) & (second.layers & first.meets != 0);
            let are_discs = first.is_plain_disc & second.is_plain_disc;
            let pair = [a.max(b), a.min(b)];
            (kinds[0][others % BUFFER], kinds[1][discs % BUFFER], found[complex]) =
                (pair, pair, pair);
            others += usize::from(is_simple & !are_discs);
            discs += usize::from(is_simple & are_discs);
            complex += usize::from(!is_simple);
        }
        *budget -= (others + discs) as i64;
        if *budget >= 0 {
            pairs.simple[0].extend_from_slice(&kinds[0][..others]);
            pairs.simple[1].extend_from_slice(&kinds[1][..discs]);
        }
        for &[a, b] in &found[..complex] {
            if self.add_complex(state, strips, [a as usize, b as usize], crush, *budget > 0, pairs)
            {
                *budget -= 1;
                degrees[a as usize] += 1;
                degrees[b as usize] += 1;
            }
        }
    }

    /// Returns whether the two are solid to each other.
    #[inline(always)]
    fn add_complex(
        &self,
        state: &State,
        strips: &Strips,
        places: [usize; 2],
        crush: Option<&Crush>,
        has_room: bool,
        pairs: &mut Pairs,
    ) -> bool {
        let (first, second) = (self.slot(places[0]), self.slot(places[1]));
        let (a, b) = (strips.proxy(first), strips.proxy(second));
        let is_taken = self.filters[places[0]].is_shared & self.filters[places[1]].is_shared;
        let response = state.response(&a.role, &b.role);
        match response {
            _ if is_taken => {}
            Response::Ignore => {}
            Response::Sense => pairs.passing.push([a.thing, b.thing]),
            _ if !has_room || crush.is_some_and(|crush| crush.drops(state, [a.thing, b.thing])) => {
            }
            Response::Pass => pairs.passing.push([a.thing, b.thing]),
            Response::Collide => {
                let (owner, other) = if a.role.owns(&b.role) { (first, b) } else { (second, a) };
                let lists =
                    if owner.strip() == self.strip { &mut pairs.complex } else { &mut pairs.sent };
                let pair = Pair { owner, other: other.thing, other_id: other.role.id };
                lists[usize::from(a.role.is_plain_disc & b.role.is_plain_disc)].push(pair);
            }
        }
        matches!(response, Response::Pass | Response::Collide)
    }

    /// The bodies here that meet so many that they may be in a crush.
    pub(super) fn busiest(&self, strips: &Strips) -> impl Iterator<Item = Thing> + Clone {
        let busy = self
            .degrees
            .iter()
            .enumerate()
            .filter(|&(_, &degree)| degree as usize > CAP || !self.is_whole);
        busy.map(|(place, _)| strips.proxy(self.slot(place)).thing)
    }

    /// Visits the bodies whose proxies touch `shape`. Unless this `is_first` of the strips to be searched, it leaves out
    /// those that an earlier one has.
    #[inline]
    pub(super) fn for_each_near(
        &self,
        strips: &Strips,
        shape: Shape,
        is_first: bool,
        visit: &mut impl FnMut(Thing),
    ) {
        self.index.touching(shape).expect(WITHIN_LIMITS).for_each(|body| {
            if is_first || !self.filters[body.row()].is_shared {
                visit(strips.proxy(self.slot(body.row())).thing);
            }
        });
    }
}

/// Visits the place of each of the first `own` bodies with the id of each resting thing that it touches. If those are
/// few, they search for the bodies.
fn for_each_pair(bodies: &Index, own: usize, resting: &Index, mut visit: impl FnMut(usize, u64)) {
    let mut visit = |body: usize, id: u64| {
        if body < own {
            visit(body, id);
        }
    };
    if resting.len() <= own / 4 {
        for thing in resting.iter() {
            bodies
                .touching(thing.shape())
                .expect(WITHIN_LIMITS)
                .for_each(|body| visit(body.row(), thing.key()));
        }
    } else {
        bodies.pairs().among(resting).for_each(|body, thing| visit(body.row(), thing.key()));
    }
}
