//! The ocean, as a game uses it.

mod answers;
mod behaviour;
mod embedding;
mod fairness;
mod features;
mod living;
mod plain_default_rules;
mod plain_rules;
mod players;
mod why;

use clawfin::fish::{Ocean, Settings};
use clawfin::spatial::{Backend, Index, Rect};

type Circle = ([f32; 2], f32);

/// Classic settings for an ocean of this size that never refills.
fn sea(size: [f32; 2]) -> Settings {
    let mut settings = Settings::classic(0);
    settings.bounds = Rect::new([0.0; 2], size);
    settings
}

/// An ocean of these fish on each backend.
fn on_each_backend(settings: &Settings, fish: &[Circle]) -> Vec<Ocean> {
    let ocean = |&backend| {
        let mut ocean = Ocean::with_fish(settings.clone(), fish.iter().copied()).unwrap();
        ocean.set_index(Index::new(backend));
        ocean
    };
    Backend::ALL.iter().map(ocean).collect()
}
