//! The people in an ocean, whose fish follow input instead of deciding.

use crate::{Error, Event, Fish, Player, PlayerId, Rules, Shoal};
use clawfin_core::{BadValue, hash};
use clawfin_spatial::{Index, Shape};
use rustc_hash::FxHashMap;
use std::f64::consts::PI;
use std::ops::ControlFlow;

#[derive(Clone, Debug)]
pub(crate) struct Players {
    /// By id.
    pub(crate) all: Vec<Player>,
    /// The living players, by the ids of their fish. Every meal and bounce asks, and nearly all miss.
    by_fish: FxHashMap<u64, PlayerId>,
    pub(crate) last_id: u64,
    /// The latest radius of the first living player, which classic newcomers are sized against.
    pub(crate) reference_radius: f32,
}

impl Players {
    pub(crate) fn new(all: Vec<Player>, last_id: u64, reference_radius: f32) -> Self {
        let mut players = Self { all, by_fish: FxHashMap::default(), last_id, reference_radius };
        players.by_fish = players.living().map(|player| (player.fish.id, player.id)).collect();
        players
    }

    pub(crate) fn living(&self) -> impl Iterator<Item = &Player> + Clone {
        self.all.iter().filter(|player| player.alive)
    }

    pub(crate) fn find(&self, id: PlayerId) -> Result<usize, Error> {
        self.all.binary_search_by_key(&id, |player| player.id).map_err(|_| Error::UnknownPlayer(id))
    }

    /// The place in `all` of the living player whose fish this is.
    #[inline]
    pub(crate) fn owner(&self, fish: u64) -> Option<usize> {
        self.find(*self.by_fish.get(&fish)?).ok()
    }

    /// The living player whose fish this is.
    #[inline]
    pub(crate) fn of_fish(&self, fish: u64) -> Option<&Player> {
        self.owner(fish).map(|nth| &self.all[nth])
    }

    pub(crate) fn join(&mut self, fish: Fish, grace: u32) -> PlayerId {
        self.last_id += 1;
        let id = PlayerId(self.last_id);
        self.all.push(Player {
            id,
            alive: false,
            fish,
            score: 0.0,
            input: [0.0; 2],
            grace,
            keeps_truce: false,
        });
        self.revive(self.all.len() - 1, fish, grace);
        id
    }

    /// Gives a player the newest fish.
    pub(crate) fn revive(&mut self, nth: usize, fish: Fish, grace: u32) {
        self.all[nth] =
            Player { alive: true, fish, score: 0.0, grace, keeps_truce: false, ..self.all[nth] };
        self.by_fish.insert(fish.id, self.all[nth].id);
        self.update_reference();
    }

    /// Takes note of a change to a fish, if it is a player's.
    pub(crate) fn follow_one(&mut self, fish: Fish) {
        if let Some(nth) = self.owner(fish.id) {
            self.all[nth].fish = fish;
            self.update_reference();
        }
    }

    /// Takes note that a fish is gone, and returns whose it was.
    pub(crate) fn lose(&mut self, fish: Fish) -> Option<PlayerId> {
        let nth = self.owner(fish.id)?;
        self.follow_one(fish);
        (self.all[nth].alive, self.all[nth].grace) = (false, 0);
        self.by_fish.remove(&fish.id);
        self.update_reference();
        Some(self.all[nth].id)
    }

    /// Sets `rows` to the slot of each living player's fish. A search by place beats one by id, for
    /// which the index would build a map of every fish.
    pub(crate) fn find_rows(&self, index: &Index, rows: &mut [usize]) {
        for (row, &Player { fish, .. }) in rows.iter_mut().zip(self.living()) {
            let here =
                index.centred_in(Shape::point(fish.position)).expect("fish are within limits");
            let found = here.try_for_each(|item| match item.key() == fish.id {
                true => ControlFlow::Break(item.slot()),
                false => ControlFlow::Continue(()),
            });
            *row = found.break_value().expect("the index holds every fish");
        }
    }

    /// Copies each living player's fish from its row.
    pub(crate) fn follow(&mut self, shoal: &Shoal, rows: &[usize]) {
        for (player, &row) in self.all.iter_mut().filter(|player| player.alive).zip(rows) {
            player.fish = shoal.fish(row);
        }
        self.update_reference();
    }

    /// Scores a tick's meals, and adds the deaths among them.
    pub(crate) fn tally(&mut self, events: &mut Vec<Event>) {
        if self.by_fish.is_empty() {
            return;
        }
        for nth in 0..events.len() {
            let Event::Ate { eater, prey } = events[nth] else { continue };
            if let Some(owner) = self.owner(eater) {
                self.all[owner].score += PI * f64::from(prey.radius) * f64::from(prey.radius);
            }
            events.extend(self.lose(prey).map(|player| Event::Died { player, eater }));
        }
    }

    /// Takes a tick off each player's grace. Without the truce, one could grow in safety and then wait on top of another.
    pub(crate) fn spend_grace(&mut self, rules: &Rules) {
        for nth in 0..self.all.len() {
            let player = &self.all[nth];
            let keeps_truce = player.alive
                && (player.grace == 1 || player.keeps_truce)
                && self.living().any(|other| player.looms_over(rules, other));
            self.all[nth] =
                Player { grace: player.grace.saturating_sub(1), keeps_truce, ..*player };
        }
    }

    fn update_reference(&mut self) {
        let first = self.living().next().map(|first| first.fish.radius);
        self.reference_radius = first.unwrap_or(self.reference_radius);
    }

    pub(crate) fn hash(&self) -> u64 {
        let players = self.all.iter().flat_map(
            |Player { id, alive, fish, score, input, grace, keeps_truce }| {
                // With no grace, this is the word that older replays were checked with.
                let life =
                    u64::from(*alive) | u64::from(*grace) << 1 | u64::from(*keeps_truce) << 33;
                [id.0, life, fish.hash(), score.to_bits(), hash::pack(*input)]
            },
        );
        hash::of_words(players.chain([self.last_id, self.reference_radius.to_bits().into()]))
    }
}

/// A player's input as a heading.
pub(crate) fn heading(direction: [f32; 2], share: f32) -> Result<[f32; 2], Error> {
    if !direction.iter().all(|part| part.is_finite()) {
        return Err(BadValue::new("direction", direction, "finite").into());
    }
    if share.is_nan() || share < 0.0 {
        return Err(BadValue::new("share", share, "0 or more").into());
    }
    // In f64, no finite direction overflows or vanishes when squared.
    let [x, y] = direction.map(f64::from);
    let length = (x * x + y * y).sqrt();
    if length == 0.0 || share == 0.0 {
        return Ok([0.0; 2]);
    }
    Ok([x, y].map(|part| (part / length * f64::from(share.min(1.0))) as f32))
}
