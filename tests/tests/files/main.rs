//! Snapshots and replays, in memory and as files.

mod damage;
mod games;
mod kept;
mod resume;
mod rollback;
mod streams;
