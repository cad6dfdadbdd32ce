//! What happened in all the ticks of one call to `step`.

use crate::{Error, Kind, Result};

/// A long run that nobody asks about must not fill the memory.
const MOST_KEPT: usize = 1 << 22;

/// The events of some ticks, in order.
#[derive(Debug)]
pub struct Events<E> {
    kept: Vec<E>,
    count: u64,
}

impl<E> Default for Events<E> {
    fn default() -> Self {
        Self { kept: Vec::new(), count: 0 }
    }
}

impl<E: Clone> Events<E> {
    /// Adds one tick's. The first tick's always fit.
    pub fn add(&mut self, events: &[E]) {
        let is_first = self.count == 0;
        self.count += events.len() as u64;
        if is_first || self.count <= MOST_KEPT as u64 {
            self.kept.extend_from_slice(events);
        } else if !events.is_empty() {
            self.kept = Vec::new();
        }
    }

    /// All of them, or an error if they were too many to keep.
    pub fn all(&self) -> Result<&[E]> {
        if self.kept.len() as u64 == self.count {
            return Ok(&self.kept);
        }
        let message = format!(
            "the last step had {} events, but keeps at most {MOST_KEPT}; take fewer ticks at once",
            self.count
        );
        Err(Error::new(Kind::NoRoom, message))
    }
}

#[test]
fn too_many_are_refused_and_never_cut() {
    let (mut events, tick) = (Events::default(), vec![7_u8; MOST_KEPT + 1]);
    events.add(&tick);
    events.add(&[]);
    assert!(events.all().unwrap() == tick);
    events.add(&[7]);
    assert_eq!((events.all().unwrap_err().kind, events.kept.capacity()), (Kind::NoRoom, 0));
}
