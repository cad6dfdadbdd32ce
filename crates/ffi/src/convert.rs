//! Results, as C has them.

use clawfin_host::Named;
use clawfin_host::calls::types::{BodyType, Cell, Hash, Mark, Mask, Status, Vector};
use clawfin_host::output::signed;

/// A value that has a form in C.
pub trait ToC {
    type C;

    fn to_c(self) -> Self::C;
}

macro_rules! to_c {
    ($($($type:ty),* => $c:ty, $convert:expr;)*) => {$($(
        impl ToC for $type {
            type C = $c;

            fn to_c(self) -> $c {
                let convert: fn(Self) -> $c = $convert;
                convert(self)
            }
        }
    )*)*};
}

to_c! {
    bool, u8, u32, u64, usize, f32, Vector, Cell => Self, |same| same;
    BodyType, Status, Mark => u32, |variant| variant.code().into();
    Hash => u64, |hash| hash.0;
    Mask => u32, |mask| mask.0;
    Option<u64> => u64, |id| id.unwrap_or(0);
    Option<Cell> => [i32; 2], signed;
}
