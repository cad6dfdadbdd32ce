//! A crowd's orders, as C has them.

use crate::convert::ToC;
use clawfin::BadValue;
use clawfin::crowd::Order;
use clawfin_host::Result;

/// An order: stand, and face the target.
pub const CLAWFIN_ORDER_HOLD: u32 = 0;
/// An order: walk to `point`, round any walls.
pub const CLAWFIN_ORDER_GO_TO: u32 = 1;
/// An order: walk to the goal of `field`.
pub const CLAWFIN_ORDER_FOLLOW: u32 = 2;
/// An order: walk straight at the target, and stand while there is none.
pub const CLAWFIN_ORDER_CHASE: u32 = 3;
/// An order: chase the target, and follow `field` while there is none.
pub const CLAWFIN_ORDER_CHASE_OR_FOLLOW: u32 = 4;
/// An order: walk straight away from the target, and stand while there is none.
pub const CLAWFIN_ORDER_FLEE: u32 = 5;

/// What an agent does. Its kind says which other field counts.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ClawfinOrder {
    pub kind: u32,
    pub point: [f32; 2],
    pub field: u64,
}

impl ClawfinOrder {
    pub(crate) fn read(self) -> Result<Order> {
        Ok(match self.kind {
            CLAWFIN_ORDER_HOLD => Order::Hold,
            CLAWFIN_ORDER_GO_TO => Order::GoTo(self.point),
            CLAWFIN_ORDER_FOLLOW => Order::Follow(self.field),
            CLAWFIN_ORDER_CHASE => Order::Chase,
            CLAWFIN_ORDER_CHASE_OR_FOLLOW => Order::ChaseOrFollow(self.field),
            CLAWFIN_ORDER_FLEE => Order::Flee,
            kind => {
                return Err(BadValue::new("order.kind", kind, "a CLAWFIN_ORDER_ constant").into());
            }
        })
    }
}

impl ToC for Order {
    type C = ClawfinOrder;

    fn to_c(self) -> ClawfinOrder {
        let of = |kind| ClawfinOrder { kind, ..ClawfinOrder::default() };
        match self {
            Self::GoTo(point) => ClawfinOrder { point, ..of(CLAWFIN_ORDER_GO_TO) },
            Self::Follow(field) => ClawfinOrder { field, ..of(CLAWFIN_ORDER_FOLLOW) },
            Self::ChaseOrFollow(field) => {
                ClawfinOrder { field, ..of(CLAWFIN_ORDER_CHASE_OR_FOLLOW) }
            }
            Self::Chase => of(CLAWFIN_ORDER_CHASE),
            Self::Flee => of(CLAWFIN_ORDER_FLEE),
            _ => of(CLAWFIN_ORDER_HOLD),
        }
    }
}
