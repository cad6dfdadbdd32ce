//! Why a fish does what it does. The tick's own kernels answer, for one fish.

use super::SOUND;
use super::prey::Appeal;
use super::risk::Guards;
use super::senses::{Batch, Eight, Senses, Surroundings};
use super::steer::Helm;
use crate::{Error, Fish, Ocean};
use clawfin_core::math;
use clawfin_simd::*;
use clawfin_spatial::{Candidates, Shape};

/// What a fish is up to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Intent {
    /// It runs from larger fish.
    Flee,
    /// It goes for its target.
    Chase,
    /// It has nothing to run from or to go for.
    Wander,
    /// It is a player's, and follows their input.
    Obey,
    /// Its species does not move.
    Rest,
}

impl Intent {
    /// Its name, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Flee => "flee",
            Self::Chase => "chase",
            Self::Wander => "wander",
            Self::Obey => "obey",
            Self::Rest => "rest",
        }
    }
}

/// What a fish has decided for one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// What it is up to.
    pub intent: Intent,
    /// The id of the fish that it chases.
    pub target: Option<u64>,
    /// The way that it swims, with its share of full speed for a length.
    pub heading: [f32; 2],
}

/// A [`Decision`], and all that went into it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// What the fish does. Its heading is the one after any steering of the game's.
    pub decision: Decision,
    /// How far from its centre it sees the centre of a small fish.
    pub sight: f32,
    /// The share of its speed that the players around it add to a chase.
    pub aggression: f32,
    /// The fish that push it, by id.
    pub threats: Vec<Threat>,
    /// The fish that it could chase, whether or not it does: best first, then by id.
    pub prey: Vec<Prey>,
}

/// A larger fish within the range of flight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Threat {
    /// Its id.
    pub id: u64,
    /// Between the centres, less what rim sight does not count.
    pub distance: f32,
    /// Away from it, with a length from 0 at the range of flight to 1 at no distance.
    pub push: [f32; 2],
}

/// A smaller fish in sight, and the terms of its score.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prey {
    /// Its id.
    pub id: u64,
    /// The hunter's radius less its own, times its food value and the hunter's weight for gain.
    pub gain: f32,
    /// Between the centres, less what rim sight does not count.
    pub distance: f32,
    /// The gain, discounted for distance.
    pub appeal: f32,
    /// From the larger fish that the hunter sees.
    pub risk: f32,
    /// What the risk takes off.
    pub penalty: f32,
    /// The appeal less the penalty.
    pub score: f32,
}

impl Ocean {
    /// What a fish decides from the present state, and why. It is exactly what the next
    /// [`step`](Self::step) does, so to learn why a fish did something, ask before that step, or
    /// [restore](Self::restore) the ocean to then.
    pub fn explain(&self, id: u64) -> Result<Explanation, Error> {
        let (state, simd) = (&self.state, Fallback::new());
        let row = state.shoal.row_of(id).ok_or(Error::UnknownId(id))?;
        let (fish, senses) = (state.shoal.fish(row), self.mind.senses(state, &self.behaviour));
        let nature = senses.nature(row);
        let mut why = Explanation {
            decision: Decision { intent: Intent::Rest, target: None, heading: [0.0; 2] },
            sight: nature.outlook(fish.radius),
            aggression: self.aggression_at(&fish),
            threats: Vec::new(),
            prey: Vec::new(),
        };
        if let Some(player) = self.player_of(id) {
            (why.decision.intent, why.decision.heading) = (Intent::Obey, player.input);
        } else if nature.moves {
            // A little wide, as the kernels round in their own way.
            let mut around =
                Gathered::of(self.others_within(&fish, nature.reach(fish.radius) * 1.001), &senses);
            let eight = Eight::new(simd, &senses, row);
            eight.pushes(1, &mut around, |row, threat| {
                why.threats.push(Threat { id: state.shoal.ids()[row as usize], ..threat })
            });
            why.threats.sort_unstable_by_key(|threat| threat.id);
            why.prey = eight.scored_prey(&mut around);

            let aims = eight.aim(1, &mut around);
            let heading = Helm::new(state).steer(row, &aims, splat(simd, why.aggression));
            why.decision = senses.decision(&aims, &heading.to_arrays(), 0);
            let mut seen: Vec<Fish> =
                self.others_within(&fish, why.sight).map(|row| state.shoal.fish(row)).collect();
            why.decision.heading = self.behaviour.steer(&fish, &mut seen, &why.decision);
        }
        Ok(why)
    }

    /// The rows of the other fish whose rims are within `reach` of this one's centre.
    fn others_within(&self, fish: &Fish, reach: f32) -> impl Iterator<Item = usize> {
        let mut rows = Vec::new();
        self.index.touching(Shape::circle(fish.position, reach)).expect(SOUND).for_each(|other| {
            let row =
                if self.edited { self.fish().row_of(other.key()) } else { Some(other.slot()) };
            rows.extend(row.filter(|_| other.key() != fish.id));
        });
        rows.into_iter()
    }

    fn aggression_at(&self, fish: &Fish) -> f32 {
        let (rules, place) = (&self.settings().rules, Shape::point(fish.position));
        let near = self.state.players.living().filter(|player| {
            rules.difficulty.enabled && player.surroundings(rules).touches(&place)
        });
        near.map(|player| player.aggression(rules)).fold(0.0, math::max)
    }
}

impl Eight<'_, Fallback> {
    /// Those of the first lane, best first.
    fn scored_prey(&self, around: &mut Gathered) -> Vec<Prey> {
        let (Senses { rules, shoal, .. }, mut guards, mut all) =
            (self.senses, Guards::default(), Vec::new());
        let at_hunter = self.find_guards(1, [self.x, self.y], around, &mut guards);
        let differs = rules.risk_at_prey && guards.are_listed();
        self.each_prey(
            1,
            around,
            &mut (),
            |(), other, Appeal { is_prey, gain, distance, appeal }| {
                let at_prey = [other.x, other.y].map(|part| splat(self.simd, part));
                let risk = if differs { self.risk_at(at_prey, &guards) } else { at_hunter };
                let [gain, distance, appeal, risk, penalty] =
                    [gain, distance, appeal, risk, self.penalty(risk)].map(|term| term[0]);
                let prey = Prey {
                    id: shoal.ids()[other.row as usize],
                    gain,
                    distance,
                    appeal,
                    risk,
                    penalty,
                    score: appeal - penalty,
                };
                all.extend((is_prey.to_bitmask() & 1 == 1).then_some(prey));
            },
        );
        // One penalty for all can round different appeals to one score.
        let rank = |prey: &Prey| if differs { prey.score } else { prey.appeal };
        all.sort_unstable_by(|a, b| rank(b).total_cmp(&rank(a)).then(a.id.cmp(&b.id)));
        all
    }
}

/// The surroundings of one fish.
struct Gathered {
    columns: [Vec<f32>; 3],
    rows: Vec<u32>,
}

impl Gathered {
    fn of(rows: impl Iterator<Item = usize>, Senses { shoal, .. }: &Senses<'_>) -> Self {
        let rows: Vec<u32> = rows.map(|row| row as u32).collect();
        let padded = |column: &[f32]| {
            rows.iter().map(|&row| column[row as usize]).chain([0.0; LANES]).collect()
        };
        Self { columns: [shoal.xs(), shoal.ys(), shoal.radii()].map(padded), rows }
    }
}

impl Surroundings for Gathered {
    fn batches(&mut self, mut visit: impl FnMut(Batch<'_>)) {
        for (first, rows) in (0..).step_by(Candidates::MAX).zip(self.rows.chunks(Candidates::MAX)) {
            let [xs, ys, radii] = self.columns.each_ref().map(|column| &column[first..]);
            visit(Batch { xs, ys, radii, rows });
        }
    }
}
