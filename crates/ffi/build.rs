//! Writes the functions that every host shares.

/// These take or fill structs and buffers of C's own.
const BY_HAND: &[&str] = &[
    "index::nearest_neighbours",
    "world::new",
    "world::settings",
    "world::set_settings",
    "world::events",
    "crowd::spawn_many",
    "crowd::events",
];

fn main() {
    clawfin_bind::build(clawfin_bind::c, BY_HAND);
}
