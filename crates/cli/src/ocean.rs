//! The flags that describe an ocean, for `clawfin fish` and `clawfin serve`.

use crate::config::{self, Config, Files, Preset};
use crate::engine::Engine;
use crate::scene::{FARTHEST, Origin, Scene, origin_for_walls};
use crate::{flags, input};
use anyhow::{Context, Result, bail};
use clawfin::fish::{Error, MAX_FISH, Ocean, Rules, Settings};
use clawfin::settings::{Field, Setting, Value};
use clawfin::spatial::{Backend, Index, Rect};
use clawfin_host::saved;
use clawfin_host::settings::{self, CROWDING};
use std::path::PathBuf;

const COUNT: usize = 100_000;
const PLAYER_RADIUS: f32 = 10.0;

#[derive(clap::Args)]
pub(crate) struct OceanArgs {
    /// Fish in the ocean [default: 100000]
    #[arg(long, value_name = "N", value_parser = flags::whole(0..=MAX_FISH as u64), conflicts_with = "load")]
    count: Option<u64>,

    /// Decides everything that is random [default: 1]
    #[arg(long, value_name = "N", value_parser = flags::whole(0..=u64::MAX))]
    seed: Option<u64>,

    /// Multiplies the density of 15 fish in 800x600 [default: 1]
    #[arg(long, value_name = "X", value_parser = flags::number(CROWDING), conflicts_with_all = ["size", "load"])]
    crowding: Option<f32>,

    /// The ocean's width and height [default: from the count and crowding, or around the scene]
    #[arg(long, value_name = "WxH", value_parser = flags::size, allow_hyphen_values = true, conflicts_with = "load")]
    size: Option<[f32; 2]>,

    /// The rules to play by [default: default]
    #[arg(long, visible_alias = "preset", value_enum)]
    rules: Option<Preset>,

    /// Start from a CSV with the columns x, y and radius
    #[arg(long, value_name = "FILE", conflicts_with_all = ["count", "crowding"])]
    pub(crate) scene: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) files: Files,

    /// Write a replay of the run, for `clawfin replay`
    #[arg(long, value_name = "FILE")]
    pub(crate) record: Option<PathBuf>,

    /// The spatial index to use
    #[arg(long, default_value = "grid", value_parser = flags::backend())]
    backend: Backend,

    #[command(flatten)]
    pub(crate) engine: Engine,
}

/// An ocean that has yet to be filled, and how it came about.
struct Start {
    ocean: Ocean,
    preset: Preset,
    /// If that is what sized it.
    crowding: Option<f32>,
}

impl OceanArgs {
    /// The ocean before the run's first tick.
    pub(crate) fn ocean(&self, wants_player: bool) -> Result<Ocean> {
        let mut ocean = self.start()?.ocean;
        ocean.set_index(Index::new(self.backend));
        if wants_player && ocean.players().is_empty() {
            ocean.join_at(ocean.settings().bounds.centre(), PLAYER_RADIUS, 0)?;
        }
        if self.files.load.is_none() {
            ocean.refill();
        }
        Ok(ocean)
    }

    pub(crate) fn print_config(&self) -> Result<()> {
        let Start { ocean, preset, crowding } = self.start()?;
        let mut fields = vec![preset.field()];
        fields.extend(ocean.settings().value().into_fields().map(|field| match crowding {
            Some(crowding) if field.name == "bounds" => Field {
                help: "Multiplies the density of 15 fish in 800 × 600. For walls of your own, replace it with `bounds = { min = [0, 0], max = [800, 600] }`.",
                ..Field::new("crowding", Value::Number(crowding))
            },
            None if field.name == "bounds" => {
                config::in_user_coordinates(field, ocean.settings().bounds, Origin(ocean.origin()))
            }
            _ => field,
        }));
        Ok(config::print("fish", &fields)?)
    }

    fn start(&self) -> Result<Start> {
        if let Some(path) = &self.files.load {
            let ocean = Ocean::from(input::saved(path, |bytes| {
                saved::ocean(bytes).map_err(|error| anyhow::anyhow!(error.message))
            })?);
            let preset = if ocean.settings().rules == Rules::classic() {
                Preset::Classic
            } else {
                Preset::Default
            };
            return Ok(Start { ocean, preset, crowding: None });
        }
        let mut config = self.files.config()?;
        let (preset, scene) =
            (config.preset(self.rules)?, self.scene.as_deref().map(Scene::read).transpose()?);
        let rows = scene.as_ref().map(|scene| scene.circles().len().value());
        config.overrule("count", rows.or(self.count.map(|count| count.value())));
        config.overrule("seed", self.seed.map(|seed| seed.value()));
        let has_walls = self.size.is_some() || config.has("bounds");
        self.size(&mut config, scene.as_ref())?;
        let mut settings =
            config.read(|table| settings::ocean(Settings::new(COUNT), 1.0, table))?;
        let mut origin = scene.as_ref().map(|scene| scene.origin).unwrap_or_default();
        if has_walls {
            (origin, settings.bounds) = self.walls_on_map(scene.as_ref(), &settings, &config)?;
        }
        let crowding =
            config.get("crowding", 1.0, CROWDING)?.or((!config.has("bounds")).then_some(1.0));
        let mut ocean =
            Ocean::with_fish(settings, scene.iter().flat_map(Scene::circles)).map_err(|error| {
                match &error {
                    Error::Value(value) => config.locate(&value.name, error.clone()),
                    _ => error.into(),
                }
            })?;
        ocean.set_origin(origin.0)?;
        Ok(Start { ocean, preset, crowding })
    }

    /// The origin of the scene, or else of the user's walls, and those walls as measured from it.
    fn walls_on_map(
        &self,
        scene: Option<&Scene>,
        settings: &Settings,
        config: &Config,
    ) -> Result<(Origin, Rect)> {
        let corners @ [min, max] = config.corners("bounds", settings.bounds);
        let own = origin_for_walls(corners, settings.rules.reference_radius, FARTHEST);
        let scene = scene.and_then(|scene| Some((scene.origin, scene.bounds()?)));
        let origin = scene.map_or(own, |(origin, _)| origin);
        let walls = if origin.is_zero() { settings.bounds } else { origin.local_rect(corners) };
        if let Some((_, around)) = scene
            && !(origin.is_zero() && own.is_zero())
            && !around.touches(&walls)
        {
            let source = if self.size.is_some() { "--size" } else { "`bounds`" };
            bail!(
                "the scene lies around {:?}, wholly outside the walls from {min:?} to {max:?}; leave out {source}, or give `bounds` in the scene's coordinates",
                origin.user(around.centre()).map(f64::round)
            );
        }
        Ok((origin, walls))
    }

    /// Lets a flag size the ocean, or else the file's `bounds`, or else the scene.
    fn size(&self, config: &mut Config, scene: Option<&Scene>) -> Result<()> {
        let mut bounds = self.size.map(|size| Rect::new([0.0; 2], size));
        if let Some((scene, path)) = scene.zip(self.scene.as_deref())
            && bounds.is_none()
            && !config.has("bounds")
        {
            let why = || {
                format!(
                    "{}: expected at least one row under the header, or --size",
                    input::name(path)
                )
            };
            bounds = Some(scene.bounds().with_context(why)?);
        }
        if bounds.is_some() || self.crowding.is_some() {
            config.remove("bounds");
            config.remove("crowding");
        }
        config.overrule("bounds", bounds.map(|bounds| bounds.value()));
        config.overrule("crowding", self.crowding.map(Value::Number));
        Ok(())
    }
}
