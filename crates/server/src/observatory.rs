//! The clients that watch the ocean from outside.

use crate::frame::{Frame, hello};
use crate::json::{edges, short};
use crate::link::Seat;
use clawfin::fish::{Fish, Ocean, Phase};
use clawfin::hash::mix;
use clawfin::spatial::{Backend, Index, MAX_COORDINATE, Rect, Shape};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::sync::mpsc::Receiver;
use std::time::Instant;

const TICKS_A_FRAME: u64 = 6;
const TICKS_A_REPORT: u64 = 30;
/// A wider view is thinned to about this many.
const MOST_FISH: usize = 30_000;
const MOST_REGIONS: usize = 2500;
/// Of the threats and of the prey of a picked fish.
const MOST_LISTED: usize = 24;
const SWUM_SINCE: f32 = 300.0;
/// Brute force would stall a larger ocean.
const MOST_FOR_BRUTE: usize = 5000;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(crate) enum Request {
    View {
        area: [f64; 4],
        #[serde(default)]
        index: bool,
    },
    Pick {
        x: f64,
        y: f64,
        max_distance: f64,
        id: Option<u16>,
    },
    Backend {
        name: String,
        token: String,
    },
    Watch,
}

pub(crate) struct Observatory {
    arrivals: Receiver<Seat<Request>>,
    observers: Vec<Observer>,
    token: String,
    /// In ms, since the last report.
    phase_totals: [f64; Phase::ALL.len()],
    ticks_timed: u32,
    rows: Vec<u32>,
}

struct Observer {
    seat: Seat<Request>,
    area: Option<Rect>,
    shows_index: bool,
    /// What it last asked to pick: a place, how far from there, and perhaps a short id.
    picking: Option<([f32; 2], f32, Option<u16>)>,
    picked: Option<u64>,
    /// The tick of its next frame.
    due: u64,
}

impl Observatory {
    pub(crate) fn new(arrivals: Receiver<Seat<Request>>, token: String) -> Self {
        Self {
            arrivals,
            observers: Vec::new(),
            token,
            phase_totals: [0.0; _],
            ticks_timed: 0,
            rows: Vec::new(),
        }
    }

    pub(crate) fn listen(&mut self, ocean: &mut Ocean) {
        for mut seat in self.arrivals.try_iter() {
            seat.say(&hello(ocean));
            self.observers.push(Observer {
                seat,
                area: None,
                shows_index: false,
                picking: None,
                picked: None,
                due: 0,
            });
        }
        let (mut backend, legal) =
            (None, |number: f64| (number as f32).clamp(-MAX_COORDINATE, MAX_COORDINATE));
        for observer in &mut self.observers {
            while let Some(request) = observer.seat.next() {
                match request {
                    Request::View { area, index } => {
                        let corner = |at: usize| {
                            Rect::around([legal(area[at]), legal(area[at + 1])], [0.0; 2])
                        };
                        (observer.area, observer.shows_index) =
                            (Some(corner(0).union(&corner(2))), index);
                    }
                    Request::Pick { x, y, max_distance, id } => {
                        observer.picking = Some(([legal(x), legal(y)], legal(max_distance), id))
                    }
                    Request::Watch => {}
                    Request::Backend { name, token } => {
                        match permitted_backend(&name, is_same(&token, &self.token), ocean) {
                            Ok(chosen) => backend = Some(chosen),
                            Err(why) => observer.seat.refuse(&why),
                        }
                    }
                }
            }
        }
        self.observers.retain(|observer| !observer.seat.is_gone());
        if let Some(backend) = backend {
            ocean.set_index(Index::new(backend));
        }
    }

    /// Steps the ocean, and times its phases.
    pub(crate) fn time_step(&mut self, ocean: &mut Ocean) {
        let (mut start, mut totals) = (Instant::now(), self.phase_totals.iter_mut());
        ocean.step_observed(|_| {
            let took = std::mem::replace(&mut start, Instant::now()).elapsed().as_secs_f64() * 1e3;
            totals.next().into_iter().for_each(|total| *total += took);
        });
        self.ticks_timed += 1;
    }

    pub(crate) fn tell(&mut self, ocean: &Ocean) {
        if ocean.ticks().is_multiple_of(TICKS_A_REPORT) {
            let report = self.report(ocean);
            for observer in self.observers.iter_mut().filter(|observer| observer.seat.keeps_up()) {
                observer.seat.say(&report);
                if let Some(area) = observer.area.filter(|_| observer.shows_index) {
                    observer.seat.say(&regions(ocean.index(), area));
                }
            }
        }
        // One a tick, and a costly view less often, so that watching cannot slow the game.
        let waiting = self
            .observers
            .iter_mut()
            .filter(|observer| observer.due <= ocean.ticks() && observer.seat.keeps_up());
        if let Some(observer) = waiting.min_by_key(|observer| observer.due) {
            let start = Instant::now();
            observer.show(ocean, &mut self.rows);
            observer.due =
                ocean.ticks() + TICKS_A_FRAME.max(start.elapsed().as_millis() as u64 * 2);
        }
    }

    fn report(&mut self, ocean: &Ocean) -> Value {
        let (totals, ticks) =
            (std::mem::take(&mut self.phase_totals), std::mem::take(&mut self.ticks_timed));
        let mean = |(phase, total): (&Phase, f64)| {
            (phase.name().into(), ((total / f64::from(ticks) * 1e3).round() / 1e3).into())
        };
        json!({
            "type": "report",
            "tick": ocean.ticks(),
            "fish": ocean.fish().len(),
            "players": ocean.players().len(),
            "meals": ocean.meals(),
            "backend": ocean.index().backend_name(),
            "phase_ms": Phase::ALL.iter().zip(totals).map(mean).collect::<Map<_, _>>(),
        })
    }
}

impl Observer {
    fn show(&mut self, ocean: &Ocean, rows: &mut Vec<u32>) {
        let was_picked = self.picked.is_some() || self.picking.is_some();
        if let Some((place, max_distance, id)) = self.picking.take() {
            // A client's picture is a little old, so a fish that it names may have swum on.
            let near =
                ocean.index().nearest(place, max_distance + id.map_or(0.0, |_| SWUM_SINCE)).ok();
            self.picked = near
                .and_then(|near| {
                    near.filter(|fish| id.is_none_or(|id| fish.key() as u16 == id)).first()
                })
                .map(|near| near.key);
        }
        let subject = self.picked.and_then(|id| ocean.fish().get(id));
        let lost = self.picked.filter(|_| subject.is_none());
        self.picked = subject.map(|fish| fish.id);
        if was_picked {
            self.seat.say(
                &json!({ "type": "picked", "fish": subject.and_then(|fish| why(ocean, fish)), "lost": lost }),
            );
        }
        let Some((area, view)) = self
            .area
            .and_then(|area| Some((area, ocean.index().touching(Shape::Rect(area)).ok()?)))
        else {
            return;
        };
        rows.clear();
        view.for_each(|fish| {
            rows.extend((Some(fish.key()) != self.picked).then_some(fish.slot() as u32))
        });
        // By id, so that the same fish stay from frame to frame.
        let (in_view, share) = (rows.len(), MOST_FISH as f64 / rows.len().max(1) as f64);
        if in_view > MOST_FISH {
            let kept_below = (share * u64::MAX as f64) as u64;
            rows.retain(|&row| mix(ocean.fish().ids()[row as usize]) < kept_below);
            rows.truncate(2 * MOST_FISH);
        }
        let reach = area.size()[0].hypot(area.size()[1]) / 2.0;
        self.seat.send(
            Frame {
                centre: area.centre(),
                reach,
                subject,
                rows,
                in_view,
                score: 0.0,
                names: &[],
                graces: &[],
            }
            .encode(ocean),
        );
    }
}

fn permitted_backend(name: &str, is_operator: bool, ocean: &Ocean) -> Result<Backend, String> {
    if !is_operator {
        return Err("only the operator can do that, with the token that the server printed".into());
    }
    match name.parse::<Backend>().map_err(|error| error.to_string())? {
        Backend::Brute if ocean.fish().len() > MOST_FOR_BRUTE => {
            Err(format!("brute force is for at most {MOST_FOR_BRUTE} fish"))
        }
        backend => Ok(backend),
    }
}

/// It takes as long wherever they differ, so its time gives nothing away.
fn is_same(given: &str, token: &str) -> bool {
    given.len() == token.len()
        && given.bytes().zip(token.bytes()).fold(0, |differ, (a, b)| differ | (a ^ b)) == 0
}

/// The backend's boxes in `area`, as deep as they are few enough.
fn regions(index: &Index, area: Rect) -> Value {
    let (mut shown, mut is_whole) = (Vec::new(), false);
    for deepest in 0.. {
        let mut found = Vec::new();
        index.regions(area, |region, depth| {
            found.extend((found.len() <= MOST_REGIONS).then_some((edges(region), depth)));
            depth < deepest && found.len() <= MOST_REGIONS
        });
        is_whole = found.len() == shown.len();
        if is_whole || found.len() > MOST_REGIONS {
            break;
        }
        shown = found;
    }
    json!({ "type": "index", "whole": is_whole, "regions": shown })
}

fn why(ocean: &Ocean, fish: Fish) -> Option<Value> {
    let why = ocean.explain(fish.id).ok()?;
    // The fish are near, and a search by place spares the ocean a map of every id.
    let (mut near, reach) = (
        Vec::new(),
        why.sight + why.threats.iter().map(|threat| threat.distance).fold(0.0, f32::max),
    );
    ocean
        .index()
        .touching(Shape::circle(fish.position, reach))
        .ok()?
        .for_each(|other| near.push((other.key(), other.centre())));
    let at = |id: u64| near.iter().find(|other| other.0 == id).map(|other| other.1.map(short));
    let threats = why.threats.iter().take(MOST_LISTED).map(|threat| {
        json!({ "id": threat.id, "position": at(threat.id), "distance": short(threat.distance), "push": threat.push.map(short) })
    });
    let prey = why.prey.iter().take(MOST_LISTED).map(|prey| {
        let [gain, distance, appeal, risk, penalty, score] = [prey.gain, prey.distance, prey.appeal, prey.risk, prey.penalty, prey.score].map(short);
        json!({ "id": prey.id, "position": at(prey.id), "gain": gain, "distance": distance, "appeal": appeal, "risk": risk, "penalty": penalty, "score": score })
    });
    Some(json!({
        "id": fish.id,
        "radius": short(fish.radius),
        "species_name": ocean.settings().rules.species[usize::from(fish.species)].name,
        "stamina": short(fish.stamina),
        "sight": short(why.sight),
        "intent": why.decision.intent.name(),
        "target": why.decision.target,
        "threats": Value::from_iter(threats),
        "prey": Value::from_iter(prey),
    }))
}
