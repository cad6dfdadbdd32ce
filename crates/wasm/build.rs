//! Writes the methods that every host shares.

/// These take objects, or a buffer, that only JavaScript has.
const BY_HAND: &[&str] = &[
    "world::new",
    "world::spawn_hinge",
    "world::spawn_slider",
    "world::spawn_weld",
    "world::spawn_cable",
    "world::spawn_spring",
    "world::touching_pairs",
];

fn main() {
    clawfin_bind::build(clawfin_bind::javascript, BY_HAND);
}
