//! Why a fish does what it does. The tick's own kernels answer, for one fish.

use super::aim::{Aimer, Instincts};
use super::decider::CHECKED;
use super::decision::{Decision, Intent};
use super::mercy::merciful;
use super::steering::Steering;
use crate::error::Error;
use crate::fish::Fish;
use crate::ocean::Ocean;
use crate::player::Player;
use crate::shoal::Shoal;
use clawfin_ai::{Appeal, Risk};
use clawfin_core::lanes::{Floats, Simd, Vectors, portable};
use clawfin_core::{math, threads};
use clawfin_spatial::{Agents, Backend, Batch, Index, Shape};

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
        let fish = self.fish().get(id).ok_or(Error::UnknownId(id))?;
        let species = &self.decider.species[usize::from(fish.species)];
        let mut why = Explanation {
            decision: Decision { intent: Intent::Rest, target: None, heading: [0.0; 2] },
            sight: species.outlook(fish.radius),
            aggression: self.aggression_at(&fish),
            threats: Vec::new(),
            prey: Vec::new(),
        };
        if let Some(player) = self.player_of(id) {
            (why.decision.intent, why.decision.heading) = (Intent::Obey, player.input);
        } else if species.moves {
            threads::alone(|| self.decide_alone(&fish, species.reach(fish.radius), &mut why));
            for player in self.players_around(&fish) {
                let (players, rules) = (&self.state.players, &self.settings().rules);
                why.decision = merciful(why.decision, &fish, player, players, rules);
            }
            let mut seen = self.others_within(&fish, why.sight);
            why.decision.heading = self.behaviour.steer(&fish, &mut seen, &why.decision);
        }
        Ok(why)
    }

    /// Runs the tick's kernels on a small ocean of just `fish`, in its first row, and those that it may heed.
    fn decide_alone(&self, fish: &Fish, reach: f32, why: &mut Explanation) {
        // A little wide, as the kernels round in their own way.
        let others = self.others_within(fish, reach * 1.001);
        let mut shoal = Shoal::of([*fish].into_iter().chain(others));
        // Brute force leaves the rows as they are.
        let mut index = Index::new(Backend::Brute);
        shoal.sort_into(&mut index);
        let mut reaches = vec![f32::NAN; shoal.len()];
        reaches[0] = reach;

        let aimer =
            Aimer::new(&self.settings().rules, &self.decider.species, &shoal, &self.behaviour);
        let steering = Steering::new(self.settings(), &shoal, self.state.next_dice());
        let aggression = Floats::splat(portable(), why.aggression);
        let look = |batch: &Batch<'_>, results: &mut [Option<_>]| {
            let Some(block) = batch.iter().find(|block| block.first_slot() == 0) else { return };
            let (fish, mut aims) = (block.agents(portable()), [None; Batch::MAX]);
            aimer.aim::<_, false>(portable(), batch, &aimer, &mut aims);
            results[0] = aims[0].map(|aims| {
                let headings = steering.steer(0, &aims, aggression).to_parts();
                (
                    aims.intents().decision(0, &headings, &shoal),
                    threats(&aimer, fish),
                    prey(&aimer, fish),
                )
            });
        };
        let mut results = vec![None; index.block_count()];
        let pass = index.neighbours_touching_by_slot(&reaches);
        pass.and_then(|pass| pass.map_batches(&mut results[..], look)).expect(CHECKED);
        (why.decision, why.threats, why.prey) =
            results.swap_remove(0).expect("the fish is in the first block");
    }

    /// The other fish whose edges are within `reach` of this one's centre.
    fn others_within(&self, fish: &Fish, reach: f32) -> Vec<Fish> {
        let (shoal, mut others) = (self.fish(), Vec::new());
        self.index.touching(Shape::circle(fish.position, reach)).expect(CHECKED).for_each(
            |other| {
                let found =
                    if self.edited { shoal.get(other.key()) } else { shoal.at(other.slot()) };
                others.extend(found.filter(|other| other.id != fish.id));
            },
        );
        others
    }

    /// The living players in whose surroundings a fish is.
    fn players_around(&self, fish: &Fish) -> impl Iterator<Item = &Player> {
        let (rules, place) = (&self.settings().rules, Shape::point(fish.position));
        self.state.players.living().filter(move |player| player.surroundings(rules).touches(&place))
    }

    fn aggression_at(&self, fish: &Fish) -> f32 {
        let rules = &self.settings().rules;
        let near = self.players_around(fish).filter(|_| rules.difficulty.enabled);
        near.map(|player| player.aggression(rules)).fold(0.0, math::max)
    }
}

/// Those of the fish in the first lane, by id.
fn threats<'a, S: Simd>(aimer: &'a Aimer<'a>, fish: Agents<'a, S>) -> Vec<Threat> {
    let Instincts { senses, flight, .. } = aimer.instincts(fish, aimer);
    let mut threats = Vec::new();
    for other in flight.threats(&senses) {
        let push = flight.push(&senses, other);
        if push.lanes.to_array()[0] {
            let distance = push.distance.to_array()[0];
            threats.push(Threat { id: other.key(), distance, push: push.vector.to_array()[0] });
        }
    }
    threats.sort_unstable_by_key(|threat| threat.id);
    threats
}

/// That of the fish in the first lane, best first.
fn prey<'a, S: Simd>(aimer: &'a Aimer<'a>, fish: Agents<'a, S>) -> Vec<Prey> {
    let Instincts { senses, hunt, risk: caution, .. } = aimer.instincts(fish, aimer);
    let has_few_guards = caution.guard_count(&senses).to_array()[0] as usize <= Risk::MAX_GUARDS;
    let risk_differs = aimer.rules.risk_at_prey && has_few_guards;
    let risk_at_hunter = caution.at(&senses, fish.position());

    let mut all = Vec::new();
    for other in hunt.prey(&senses) {
        let Appeal { prey, gain, appeal, .. } = hunt.appeal(&senses, other);
        let place = Vectors::splat(fish.simd(), prey.position());
        let risk = if risk_differs { caution.at(&senses, place) } else { risk_at_hunter };
        let terms = [gain, prey.distance(), appeal, risk, caution.penalty(risk, fish.radius())];
        let [gain, distance, appeal, risk, penalty] = terms.map(|term| term.to_array()[0]);
        if prey.mask().to_array()[0] {
            all.push(Prey {
                id: prey.key(),
                gain,
                distance,
                appeal,
                risk,
                penalty,
                score: appeal - penalty,
            });
        }
    }
    // One penalty for all can round different appeals to one score.
    let rank = |prey: &Prey| if risk_differs { prey.score } else { prey.appeal };
    all.sort_unstable_by(|a, b| rank(b).total_cmp(&rank(a)).then(a.id.cmp(&b.id)));
    all
}
