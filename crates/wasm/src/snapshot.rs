//! Snapshots of oceans.

use crate::given::read;
use crate::ocean::Ocean;
use crate::thrown::Result;
use clawfin::fish;
use clawfin_host::argument::Bytes;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

/// The whole state of an ocean, settings included.
#[wasm_bindgen]
pub struct OceanSnapshot(fish::Snapshot);

#[wasm_bindgen]
impl OceanSnapshot {
    /// As a file, which every host reads.
    #[wasm_bindgen(js_name = toBytes)]
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    /// Reads such a file, of this release or an earlier one.
    #[wasm_bindgen(js_name = fromBytes)]
    pub fn from_bytes(bytes: &Uint8Array) -> Result<Self> {
        let Bytes(bytes) = read("bytes", bytes)?;
        Ok(Self(clawfin_host::saved::ocean(&bytes)?))
    }
}

#[wasm_bindgen]
impl Ocean {
    /// Copies the whole state. It is fast enough to do at every step; `free` it when done.
    pub fn snapshot(&self) -> OceanSnapshot {
        OceanSnapshot(self.0.borrow().snapshot())
    }

    /// Takes the state of `snapshot`, and goes on from it with the same bits. The backend stays.
    pub fn restore(&self, snapshot: &OceanSnapshot) {
        self.0.borrow_mut().restore(&snapshot.0);
    }

    /// A hash of the state, which is the same in every host.
    pub fn hash(&self) -> u64 {
        self.0.borrow().hash()
    }
}
