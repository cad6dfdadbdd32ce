//! The native part of the Python package. Its doc comments are what `help` shows, and `_native.pyi` has its types.

mod arrays;
mod calls;
mod environments;
mod error;
mod evolution;
mod given;
mod index;
mod lists;
mod machine;
mod ocean;
mod outputs;
mod pickle;
mod policy;
mod threads;
mod values;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        calls::{Crowd, CrowdSnapshot, FlowField, TileMap, World, WorldSnapshot},
        environments::Environments,
        evolution::{Evolution, fitness},
        index::Index,
        machine::Machine,
        ocean::Ocean,
        policy::Policy,
        threads::set_threads,
    };

    #[pymodule_export]
    const _VERSION: &str = env!("CARGO_PKG_VERSION");
}
