//! The numbers of krABMaga's flockers example.

use clawfin::Random;

pub const BIRDS: usize = 128_000;
pub const SIDE: f32 = 1131.0;
pub const SIGHT: f32 = 10.0;
/// The length of every move.
pub const STRIDE: f32 = 0.7;

// The weights of a bird's urges. Its last move has a weight of 1.
pub const AVOIDANCE: f32 = 400.0;
pub const COHESION: f32 = 0.08;
pub const ALIGNMENT: f32 = 0.7;
pub const WANDER: f32 = 0.055;

/// Where each bird starts.
pub fn places() -> impl Iterator<Item = [f32; 2]> {
    let mut random = Random::seeded(1);
    (0..BIRDS).map(move |_| [(); 2].map(|()| random.between(0.0, SIDE)))
}
