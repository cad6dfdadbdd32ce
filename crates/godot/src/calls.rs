//! The classes and methods that `clawfin_host::calls` describes.
#![allow(
    clippy::needless_question_mark,
    clippy::unit_arg,
    clippy::too_many_arguments,
    reason = "one template serves every call"
)]

use crate::given::{Optional, Options, optional, read};
use crate::index::{ClawfinIndex, Lender};
use crate::report;
use crate::threads::Shared;
use clawfin::spatial::Index;
use clawfin_host::calls::{self, types};
use clawfin_host::output::Output;
use godot::global::Error;
use godot::obj::GdRef;
use godot::prelude::*;

include!(concat!(env!("OUT_DIR"), "/calls.rs"));

#[godot_api(secondary)]
impl ClawfinWorld {
    /// The bodies and walls as an index to query, whose keys are their ids. It follows the world.
    #[func(gd_self)]
    fn index(world: Gd<Self>) -> Gd<ClawfinIndex> {
        ClawfinIndex::lent_by(world)
    }
}

#[godot_api(secondary)]
impl ClawfinCrowd {
    /// The agents as an index to query, whose keys are their ids. Team `n` is the layer `1 << n`. It follows the crowd.
    #[func(gd_self)]
    fn index(crowd: Gd<Self>) -> Gd<ClawfinIndex> {
        ClawfinIndex::lent_by(crowd)
    }
}

/// The index of an object that cannot change until this is dropped.
struct Borrowed<'a, T: GodotClass>(GdRef<'a, T>);

macro_rules! lenders {
    ($($class:ident),*) => {$(
        impl Lender for Gd<$class> {
            fn lend(&self) -> Box<dyn AsRef<Index> + '_> {
                Box::new(Borrowed(self.bind()))
            }
        }

        impl AsRef<Index> for Borrowed<'_, $class> {
            fn as_ref(&self) -> &Index {
                self.0.inner.index()
            }
        }
    )*};
}

lenders!(ClawfinWorld, ClawfinCrowd);
