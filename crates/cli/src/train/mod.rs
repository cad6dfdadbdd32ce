//! `clawfin train`: runs either trainer, and keeps its checkpoint and its learning curve.

mod claw;
mod curve;
mod fish;
mod shared;
mod trainer;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Game {
    /// Train a DQN, for `clawfin claw --policy dqn --weights FILE`
    Claw(claw::Args),
    /// Evolve a species, for `clawfin fish --config FILE`
    Fish(fish::Args),
}

pub(crate) fn run(game: &Game) -> Result<()> {
    match game {
        Game::Claw(args) => claw::run(args),
        Game::Fish(args) => fish::run(args),
    }
}
