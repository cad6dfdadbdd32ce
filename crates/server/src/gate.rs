//! Counts who is inside something, and turns away the rest.

use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone)]
pub(crate) struct Gate {
    inside: Arc<Mutex<Vec<IpAddr>>>,
    most: usize,
    most_an_address: usize,
}

/// A place inside, until it is dropped.
pub(crate) struct Pass {
    gate: Gate,
    pub(crate) address: IpAddr,
}

impl Gate {
    pub(crate) fn new([most, most_an_address]: [usize; 2]) -> Self {
        Self { inside: Arc::default(), most, most_an_address }
    }

    pub(crate) fn admit(&self, address: IpAddr) -> Option<Pass> {
        let address = match address.to_canonical() {
            // One household has a whole /64.
            IpAddr::V6(six) if !six.is_loopback() => IpAddr::V6((six.to_bits() >> 64 << 64).into()),
            other => other,
        };
        let mut inside = self.inside.lock().unwrap_or_else(PoisonError::into_inner);
        let alike = inside.iter().filter(|&&other| other == address).count();
        let has_room =
            inside.len() < self.most && (address.is_loopback() || alike < self.most_an_address);
        has_room.then(|| {
            inside.push(address);
            Pass { gate: self.clone(), address }
        })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.inside.lock().unwrap_or_else(PoisonError::into_inner).is_empty()
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let mut inside = self.gate.inside.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(nth) = inside.iter().position(|&other| other == self.address) {
            inside.swap_remove(nth);
        }
    }
}

#[test]
fn one_address_cannot_take_every_place() {
    let gate = Gate::new([4, 2]);
    let admit = |address: &str| gate.admit(address.parse().unwrap());
    let mut passes = vec![admit("2001:db8::1"), admit("2001:db8::2")];
    assert!(admit("2001:db8::3").is_none());
    passes.extend([admit("192.0.2.1"), admit("::ffff:127.0.0.1")]);
    assert!(passes.iter().all(Option::is_some) && admit("127.0.0.1").is_none());
    passes.clear();
    assert!(gate.is_empty());
}
