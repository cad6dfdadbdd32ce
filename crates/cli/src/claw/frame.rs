//! Moments of a try, kept to be drawn.

use clawfin::claw::classic::Play;
use clawfin::claw::{Doll, Dolls, Event, Machine, Phase};
use clawfin::spatial::{Rect, Shape};
use clawfin_learn::AnyPolicy;

/// The width of machine that a frame shows at most.
const WIDEST: f32 = 420.0;

#[derive(Clone)]
pub(super) struct Frame {
    pub(super) view: Rect,
    pub(super) dolls: Vec<Doll>,
    pub(super) target: Option<u64>,
    pub(super) walls: Vec<Shape>,
    pub(super) chutes: Vec<Rect>,
    /// From each carriage to its claw.
    pub(super) cables: Vec<[[f32; 2]; 2]>,
    pub(super) claw_parts: Vec<Shape>,
}

impl Frame {
    fn of(machine: &Machine, target: Option<u64>) -> Self {
        let (settings, world, claws) = (machine.settings(), machine.world(), machine.claws());
        let (mut view, middle) = (settings.cabinet(), claws[0].cable()[0][0]);
        if view.size()[0] > WIDEST {
            view.min[0] = view.min[0].max(middle - WIDEST / 2.0).min(view.max[0] - WIDEST);
            view.max[0] = view.min[0] + WIDEST;
        }
        let chute = |nth: usize| {
            let bin = settings.bin_at(nth);
            let left = nth
                .checked_sub(1)
                .map_or(settings.cabinet().min[0], |last| settings.bin_at(last).max[0]);
            Rect::new([left, bin.min[1]], [bin.min[0], bin.max[1] + 5.0])
        };
        Self {
            view: Rect::new(view.min.map(|edge| edge - 4.0), view.max.map(|edge| edge + 4.0)),
            dolls: visible(machine.dolls(), &view),
            target,
            walls: world
                .walls()
                .map(|wall| wall.shape)
                .filter(|wall| wall.bounds().touches(&padded(&view)))
                .collect(),
            chutes: (0..settings.bins).map(chute).filter(|chute| chute.touches(&view)).collect(),
            cables: claws.iter().map(|claw| claw.cable()).collect(),
            claw_parts: claws
                .iter()
                .flat_map(|claw| claw.bodies())
                .flat_map(|id| world.shapes(id))
                .collect(),
        }
    }

    /// The four stages of a classic play.
    pub(super) fn of_play(play: &Play, dolls: &Dolls) -> Vec<Self> {
        let arms = play.claws.iter().flat_map(|claw| claw.arms());
        let action = arms.fold(Rect::EMPTY, |bounds, arm| bounds.union(&arm.bounds()));
        let view = Rect::around(action.centre(), [action.size()[0].max(action.size()[1]) * 0.6; 2]);
        let frame = |claw: clawfin::claw::classic::Claw| Self {
            view,
            dolls: visible(dolls, &view),
            target: Some(play.target.doll),
            walls: Vec::new(),
            chutes: Vec::new(),
            cables: vec![[[claw.pivot[0], view.min[1] + 4.0], claw.pivot]],
            claw_parts: claw
                .arms()
                .into_iter()
                .chain([Shape::capsule(claw.pivot, claw.pivot, 2.0)])
                .collect(),
        };
        play.claws.map(frame).into()
    }
}

fn padded(view: &Rect) -> Rect {
    Rect::new(view.min.map(|edge| edge - 5.0), view.max.map(|edge| edge + 5.0))
}

fn visible(dolls: &Dolls, view: &Rect) -> Vec<Doll> {
    dolls
        .iter()
        .filter(|doll| Rect::around(doll.position, [doll.radius; 2]).touches(&padded(view)))
        .collect()
}

/// Films the first claw's tries, and keeps the first that wins, or else the first.
#[derive(Default)]
pub(super) struct Film {
    kept: Vec<Frame>,
    has_won: bool,
    rolling: Vec<Frame>,
    /// The phase, and the ticks since it began.
    since: Option<(Phase, u32)>,
}

impl Film {
    pub(super) fn watch(&mut self, machine: &Machine, player: &AnyPolicy) {
        if self.has_won {
            return;
        }
        let phase = machine.claws()[0].phase();
        let ticks = self.since.filter(|since| since.0 == phase).map_or(0, |since| since.1 + 1);
        self.since = Some((phase, ticks));
        if matches!(
            (phase, ticks),
            (Phase::Drop, 0 | 35)
                | (Phase::Close | Phase::Lift, 0)
                | (Phase::Lift, 45)
                | (Phase::Carry, 40)
                | (Phase::Release, 0 | 55)
        ) {
            self.rolling.push(Frame::of(machine, player.target(0)));
        }
        for event in machine.events() {
            if let Event::Finished { claw: 0, prizes, .. } = *event {
                let frames = std::mem::take(&mut self.rolling);
                self.has_won = prizes > 0;
                if self.has_won || self.kept.is_empty() {
                    self.kept = frames;
                }
            }
        }
    }

    pub(super) fn frames(self) -> Vec<Frame> {
        if self.kept.is_empty() { self.rolling } else { self.kept }
    }
}
