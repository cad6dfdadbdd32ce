//! Snapshots of oceans.

use crate::call::{ClawfinStatus, call};
use crate::pointers::{column, copy_out, given, put_new};
use crate::threads::spread;
use crate::{ClawfinOcean, ClawfinOceanSnapshot};
use std::mem::MaybeUninit;

/// Copies the whole state, settings included. It is fast enough to do at every step.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_snapshot(
    ocean: Option<&ClawfinOcean>,
    snapshot: Option<&mut MaybeUninit<*mut ClawfinOceanSnapshot>>,
) -> ClawfinStatus {
    call(|| put_new("snapshot", snapshot, || Ok(given("ocean", ocean)?.snapshot())))
}

/// Becomes the ocean of `snapshot`, which then goes on with the same bits. The backend stays.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_restore(
    ocean: Option<&mut ClawfinOcean>,
    snapshot: Option<&ClawfinOceanSnapshot>,
) -> ClawfinStatus {
    call(|| {
        let (ocean, snapshot) = (given("ocean", ocean)?, given("snapshot", snapshot)?);
        spread(ocean.fish().len(), || ocean.restore(snapshot));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_snapshot_free(snapshot: Option<Box<ClawfinOceanSnapshot>>) {
    drop(snapshot);
}

/// Writes the snapshot as a file, which every host reads. `count` gets the number of its bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_ocean_snapshot_to_bytes(
    snapshot: Option<&ClawfinOceanSnapshot>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ClawfinStatus {
    call(|| unsafe {
        copy_out("bytes", &given("snapshot", snapshot)?.to_bytes(), bytes, capacity, count)
    })
}

/// Reads such a file, of this release or an earlier one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_ocean_snapshot_from_bytes(
    bytes: *const u8,
    len: usize,
    snapshot: Option<&mut MaybeUninit<*mut ClawfinOceanSnapshot>>,
) -> ClawfinStatus {
    let read = || clawfin_host::saved::ocean(unsafe { column("bytes", bytes, len)? });
    call(|| put_new("snapshot", snapshot, read))
}
