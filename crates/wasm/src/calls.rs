//! The classes and methods that `clawfin_host::calls` describes.
#![allow(
    clippy::needless_question_mark,
    clippy::unit_arg,
    reason = "one template serves every call"
)]

use crate::columns::{self, Catalogue};
use crate::given::{changes, optional, read};
use crate::index::Index;
use crate::outputs::deliver;
use crate::thrown::Result;
use clawfin_host::Alone;
use clawfin_host::calls::{self, types};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

include!(concat!(env!("OUT_DIR"), "/calls.rs"));
