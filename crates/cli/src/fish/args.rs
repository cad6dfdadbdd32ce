//! The flags of `clawfin fish`, and the ocean that they describe.

use crate::engine::Engine;
use crate::flags;
use crate::scene::Scene;
use anyhow::{Context, Result};
use clawfin::fish::{MAX_FISH, Ocean, Rules, Settings};
use clawfin::spatial::{Backend, Index, Rect};
use std::path::PathBuf;

const PLAYER_RADIUS: f32 = 10.0;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Args {
    /// Fish in the ocean
    #[arg(long, value_name = "N", default_value = "100000", value_parser = flags::whole(0..=MAX_FISH as u64))]
    count: u64,

    /// Ticks to run, 60 to a second
    #[arg(long, value_name = "N", default_value = "600", value_parser = flags::whole(0..=1_000_000_000))]
    pub(super) ticks: u64,

    /// Decides everything that is random
    #[arg(long, value_name = "N", default_value = "1", value_parser = flags::whole(0..=u64::MAX))]
    seed: u64,

    /// Multiplies the density of 15 fish in 800x600
    #[arg(long, value_name = "X", default_value = "1", value_parser = flags::number(1e-6..=1e9), conflicts_with = "size")]
    crowding: f32,

    /// The ocean's width and height [default: from the count and crowding, or around the scene]
    #[arg(long, value_name = "WxH", value_parser = flags::size, allow_hyphen_values = true)]
    size: Option<[f32; 2]>,

    /// The rules to play by
    #[arg(long, value_enum, default_value = "classic")]
    rules: Preset,

    /// Start from a CSV with the columns x, y and radius
    #[arg(long, value_name = "FILE", conflicts_with_all = ["count", "crowding"])]
    scene: Option<PathBuf>,

    /// Add an idle player of radius 10 in the middle
    #[arg(long)]
    player: bool,

    /// Print the player's radius and the population at each tick
    #[arg(long)]
    pub(super) trace: bool,

    /// Write the final fish as CSV
    #[arg(long, value_name = "FILE")]
    pub(super) dump: Option<PathBuf>,

    /// Draw the final fish
    #[arg(long, value_name = "FILE")]
    pub(super) png: Option<PathBuf>,

    /// Report as one JSON object
    #[arg(long)]
    pub(super) json: bool,

    /// The spatial index to use
    #[arg(long, default_value = "grid", value_parser = flags::backend())]
    backend: Backend,

    #[command(flatten)]
    pub(super) engine: Engine,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Preset {
    Classic,
}

impl Args {
    /// The ocean before its first tick, and the id of its player.
    pub(super) fn ocean(&self) -> Result<(Ocean, Option<u64>)> {
        let scene = self.scene.as_deref().map(Scene::read).transpose()?;
        let settings = self.settings(scene.as_ref())?;
        let middle = settings.bounds.centre();
        let mut ocean = Ocean::with_fish(settings, scene.iter().flat_map(Scene::circles))?;
        drop(scene);
        ocean.set_index(Index::new(self.backend));
        let player =
            self.player.then(|| ocean.spawn_player(middle, PLAYER_RADIUS, 0)).transpose()?;
        ocean.refill();
        Ok((ocean, player))
    }

    fn settings(&self, scene: Option<&Scene>) -> Result<Settings> {
        let population = scene.map_or(self.count as usize, |scene| scene.circles().len());
        let mut settings = Settings::classic(population).with_crowding(self.crowding);
        settings.seed = self.seed;
        settings.rules = match self.rules {
            Preset::Classic => Rules::classic(),
        };
        if let Some(size) = self.size {
            settings.bounds = Rect::new([0.0; 2], size);
        } else if let Some((scene, path)) = scene.zip(self.scene.as_ref()) {
            let no_rows = || {
                format!("{}: expected at least one row under the header, or --size", path.display())
            };
            settings.bounds = scene.bounds().with_context(no_rows)?;
        }
        Ok(settings)
    }
}
