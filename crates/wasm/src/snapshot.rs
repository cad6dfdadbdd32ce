//! Snapshots of oceans and worlds.

use crate::ocean::Ocean;
use crate::thrown::Result;
use crate::values::mistyped;
use crate::world::World;
use clawfin::{fish, physics};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

macro_rules! snapshots {
    ($owner:ident, $name:ident, $inner:ty, $read:path) => {
        /// A whole state, settings included.
        #[wasm_bindgen]
        pub struct $name($inner);

        #[wasm_bindgen]
        impl $name {
            /// As a file, which every host reads.
            #[wasm_bindgen(js_name = toBytes)]
            pub fn to_bytes(&self) -> Vec<u8> {
                self.0.to_bytes()
            }

            /// Reads such a file, of this release or an earlier one.
            #[wasm_bindgen(js_name = fromBytes)]
            pub fn from_bytes(bytes: &Uint8Array) -> Result<$name> {
                if !bytes.is_instance_of::<Uint8Array>() {
                    return Err(mistyped("bytes", bytes, "a Uint8Array"));
                }
                let bytes = if bytes.length() > 0 { bytes.to_vec() } else { Vec::new() };
                Ok(Self($read(&bytes)?))
            }
        }

        #[wasm_bindgen]
        impl $owner {
            /// Copies the whole state. It is fast enough to do at every step; `free` it when done.
            pub fn snapshot(&self) -> $name {
                $name(self.0.borrow().snapshot())
            }

            /// Takes the state of `snapshot`, and goes on from it with the same bits. The backend stays.
            pub fn restore(&self, snapshot: &$name) {
                self.0.borrow_mut().restore(&snapshot.0);
            }

            /// A hash of the state, which is the same in every host.
            pub fn hash(&self) -> u64 {
                self.0.borrow().hash()
            }
        }
    };
}

snapshots!(Ocean, OceanSnapshot, fish::Snapshot, clawfin_host::saved::ocean);
snapshots!(World, WorldSnapshot, physics::Snapshot, physics::Snapshot::from_bytes);
