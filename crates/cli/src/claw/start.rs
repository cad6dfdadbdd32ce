//! The machine and the player that the flags and files describe.

use super::args::{Args, PolicyName};
use super::scene::Scene;
use crate::config::{self, Config, Preset};
use crate::input;
use crate::scene::{Origin, origin_for_walls};
use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use clawfin::claw::{Error, MAX_DOLLS, Machine, Policy, Rules, Scoring, Settings, Snapshot};
use clawfin::file::{Reader, Writer};
use clawfin::settings::{Field, Setting};
use clawfin::spatial::Rect;
use clawfin_host::settings::usual_dolls;
use clawfin_learn::{AnyPolicy, Dqn, Weights};

/// The keys of a settings file, under either preset. The classic game has no use for some.
pub(super) const KEYS: &[&str] =
    &["preset", "dolls", "claws", "bins", "bin", "seed", "rules", "scoring"];

const MAX_WEIGHTS_BYTES: u64 = 256 << 20;

/// Up to here, the claw wins as often as near zero. Farther out, `f32` rounds its slow moves away.
pub(super) const FARTHEST: f64 = 65_536.0;
/// The name under which a snapshot keeps the origin of its scene.
const ORIGIN: &str = "clawfin.origin";

pub(super) struct Start {
    pub(super) settings: Settings,
    pub(super) player: AnyPolicy,
    origin: Origin,
    scoring: Scoring,
    dolls: Source,
}

enum Source {
    Random,
    Scene(Scene),
    Saved(Box<Snapshot>),
}

impl Start {
    pub(super) fn new(args: &Args, config: &Config) -> Result<Self> {
        config.allow(KEYS)?;
        let mut scoring = config.get("scoring", Scoring::default(), ())?.unwrap_or_default();
        let player = player(args, scoring)?;
        if let Some(path) = &args.files.load {
            let saved = input::saved(path, Snapshot::from_bytes)?;
            let goes_on = |own: &AnyPolicy| {
                args.weights.is_none()
                    && args.policy.is_none_or(|name| {
                        name.to_possible_value().is_some_and(|name| name.get_name() == own.name())
                    })
            };
            let own = AnyPolicy::from_snapshot(&saved)
                .with_context(|| format!("cannot load the player of {}", input::name(path)))?;
            let player = own.filter(goes_on).unwrap_or(player);
            scoring = player.scoring().unwrap_or(scoring);
            let origin = saved.attachment(ORIGIN).and_then(|bytes| Reader::new(bytes).get().ok());
            return Ok(Self {
                origin: Origin(origin.unwrap_or_default()),
                settings: saved.settings().clone(),
                player,
                scoring,
                dolls: Source::Saved(saved.into()),
            });
        }
        let scene = args
            .scene
            .as_deref()
            .map(|path| Scene::read(path, MAX_DOLLS, FARTHEST, false))
            .transpose()?;
        let mut settings = settings(args, config, scene.as_ref())?;
        let origin = match &scene {
            Some(scene) => scene.origin,
            None => place_bin(&mut settings, config),
        };
        let no_dolls: [([f32; 2], f32, f32); 0] = [];
        if let Err(error) = Machine::with_dolls(settings.clone(), no_dolls) {
            let name =
                if let Error::Value(value) = &error { value.name.clone() } else { String::new() };
            let axis = match name.as_str() {
                "bin.width" if settings.bin.size()[0] > settings.rules.claw_spacing => Some(0),
                "bin.depth" => Some(1),
                _ => None,
            };
            let cause = scene.as_ref().zip(axis).and_then(|(scene, axis)| scene.blame(axis));
            if let Some((path, cause)) = args.scene.as_deref().zip(cause) {
                bail!("{}: {cause} ({error})", input::name(path));
            }
            let error = Err(config.locate(&name, error));
            return if scene.is_some() {
                error.context("cannot build a machine around the scene")
            } else {
                error
            };
        }
        Ok(Self {
            settings,
            player,
            origin,
            scoring,
            dolls: scene.map_or(Source::Random, Source::Scene),
        })
    }

    /// A snapshot of this machine that says where it lies on the user's map.
    pub(super) fn placed(&self, snapshot: Snapshot) -> Snapshot {
        if self.origin.is_zero() {
            return snapshot;
        }
        let mut origin = Writer::default();
        origin.put(self.origin.0);
        snapshot.with_attachment(ORIGIN, origin.into_bytes())
    }

    pub(super) fn machine(&self) -> Result<Machine> {
        Ok(match &self.dolls {
            Source::Random => Machine::new(self.settings.clone())?,
            Source::Scene(scene) => Machine::with_dolls(self.settings.clone(), scene.dolls())?,
            Source::Saved(saved) => Machine::from(Snapshot::clone(saved)),
        })
    }
}

/// Measures the file's `bin` from an origin in the row of bins, if it needs one.
fn place_bin(settings: &mut Settings, config: &Config) -> Origin {
    let corners @ [min, [right, floor]] = config.corners("bin", settings.bin);
    let pitch = right - min[0] + f64::from(settings.rules.chute_width);
    let row = [min, [right + (settings.bins - 1) as f64 * pitch, floor]];
    let origin = origin_for_walls(row, settings.rules.doll_radii[0], FARTHEST);
    if !origin.is_zero() {
        settings.bin = origin.local_rect(corners);
    }
    origin
}

fn player(args: &Args, scoring: Scoring) -> Result<AnyPolicy> {
    Ok(match (args.policy, &args.weights) {
        (Some(PolicyName::Dqn), None) => Dqn::default().into(),
        (Some(PolicyName::Dqn), Some(path)) => {
            Dqn::new(input::whole(path, MAX_WEIGHTS_BYTES, Weights::from_bytes)?).into()
        }
        (_, Some(_)) => bail!("--weights needs --policy dqn"),
        (Some(PolicyName::Random), _) => Policy::random().into(),
        (Some(PolicyName::Greedy) | None, _) => Policy::greedy().with_scoring(scoring)?.into(),
    })
}

pub(super) fn print_config(args: &Args, config: &Config) -> Result<()> {
    let Start { settings, origin, scoring, .. } = Start::new(args, config)?;
    // What follows from the other settings is left out, so that it still does when they change.
    let usual = Settings::new(settings.dolls, settings.claws);
    let follows = |name: &str| match name {
        "dolls" => settings.dolls == usual_dolls(settings.claws) && args.dolls.is_none(),
        "bins" | "bin" => {
            origin.is_zero() && (settings.bins, settings.bin) == (usual.bins, usual.bin)
        }
        _ => false,
    };
    let mut fields = vec![Preset::Default.field()];
    fields.extend(settings.value().into_fields().map(|mut field| {
        if field.name == "bin" {
            field = config::in_user_coordinates(field, settings.bin, origin);
        }
        config::optional(follows(&field.name), field)
    }));
    fields.push(scoring_field(scoring));
    Ok(config::print("claw", &fields)?)
}

pub(super) fn scoring_field(scoring: Scoring) -> Field {
    Field {
        help: "What greedy takes off a doll's score.",
        ..Field::new("scoring", scoring.value())
    }
}

fn settings(args: &Args, config: &Config, scene: Option<&Scene>) -> Result<Settings> {
    if let Some(dolls) = args.dolls.filter(|&dolls| dolls > MAX_DOLLS as u64) {
        bail!("--dolls is {dolls}, but may be at most {MAX_DOLLS} unless the rules are classic");
    }
    let mut config = config.clone();
    config.remove("scoring");
    for (key, flag) in [("claws", args.claws), ("dolls", args.dolls), ("seed", args.seed)] {
        config.overrule(key, flag.map(|whole| whole.value()));
    }
    let mut settings = config.read(clawfin_host::settings::machine)?;
    settings.rules.box_share = args.boxes.unwrap_or(settings.rules.box_share);
    if let Some(grip) = args.grip {
        settings.rules.grip_torque = grip * Rules::default().grip_torque;
    }
    if let Some(scene) = scene {
        let boxes = scene.dolls().map(|(centre, radius, _)| Rect::around(centre, [radius; 2]));
        let usual = Settings::default().bin;
        let around = boxes.reduce(|a, b| a.union(&b)).unwrap_or(usual);
        let [width, depth] = [0, 1].map(|axis| around.size()[axis].max(usual.size()[axis]));
        let ([middle, _], floor) = (around.centre(), around.max[1]);
        settings.bin =
            Rect::new([middle - width / 2.0, floor - depth], [middle + width / 2.0, floor]);
        (settings.dolls, settings.bins) = (scene.dolls().len(), 1);
    }
    Ok(settings)
}
