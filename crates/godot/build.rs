//! Writes the methods that every host shares.

fn main() {
    clawfin_bind::build(clawfin_bind::godot, &[]);
}
