//! Writes the methods that every host shares.

fn main() {
    // That one returns a class of Python's own.
    clawfin_bind::build(clawfin_bind::python, &["index::nearest_neighbours"]);
}
