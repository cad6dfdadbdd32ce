//! The jobs that the benchmarks time.

#[cfg(feature = "peers")]
pub mod peer_tick;
