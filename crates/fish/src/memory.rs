//! Refuses a large ocean that the system has no room for. An allocation that failed later would end the process.

use crate::Error;
use crate::limits::FISH_BYTES;

/// About the most bytes that a fish takes, with its share of the index and of a tick.
const IN_ALL: u64 = 160;
/// Those of them that it has before its first tick.
const AT_REST: u64 = 100;

/// For so many more fish.
pub(crate) fn check_memory(fish: usize) -> Result<(), Error> {
    check(fish, IN_ALL, 0)
}

/// For an ocean of so many to go on beside a snapshot of itself.
pub(crate) fn check_memory_to_record(fish: usize) -> Result<(), Error> {
    check(fish, IN_ALL + FISH_BYTES as u64, AT_REST)
}

fn check(fish: usize, needed_each: u64, taken_each: u64) -> Result<(), Error> {
    let lacking = usize::try_from(fish as u64 * (needed_each - taken_each)).unwrap_or(usize::MAX);
    let mut trial = Vec::<u8>::new();
    let has_room = fish < 1 << 20 || trial.try_reserve_exact(lacking).is_ok();
    // Or the compiler would leave the trial out.
    std::hint::black_box(&trial);
    if has_room { Ok(()) } else { Err(Error::NoMemory { bytes: fish as u64 * needed_each }) }
}
