//! Dial's queue: a ring of buckets of nodes, by their rough distance.

/// A tile of cost 1 spans two to the power of this many buckets. With fewer, the order would bend the slopes.
const FINENESS: u32 = 3;
/// In a maze, a bucket has too few nodes to be worth a turn. Up to this many are then taken together, until there are enough.
const MERGED: usize = 4;
const ENOUGH: usize = 24;

#[derive(Default)]
pub(super) struct Queue {
    /// A power of two of them, and at least 64.
    buckets: Vec<Vec<u32>>,
    /// A bit for each that is not empty.
    occupied: Vec<u64>,
    shift: u32,
    /// The number of the last bucket that was taken, counted without wrapping.
    now: u32,
}

impl Queue {
    /// For steps of this `unit`, of which no node is more than `dearest` tiles after the one that queues it.
    pub(super) fn new(unit: u32, dearest: u32) -> Self {
        let len = ((dearest + 4) << FINENESS).next_power_of_two().max(64) as usize;
        let (buckets, occupied) = (vec![Vec::new(); len], vec![0; len / 64]);
        Self { buckets, occupied, shift: unit.ilog2().saturating_sub(FINENESS), now: 0 }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, node: u32, steps: u32) {
        let nth = (steps >> self.shift).max(self.now) as usize & (self.buckets.len() - 1);
        self.buckets[nth].push(node);
        self.occupied[nth / 64] |= 1 << (nth % 64);
    }

    /// Replaces `front` with the nearest bucket, and returns its steps. Once there is none, distances start from zero again.
    #[inline(always)]
    pub(super) fn take(&mut self, front: &mut Vec<u32>) -> Option<u32> {
        let mask = self.buckets.len() - 1;
        front.clear();
        for _ in 0..=self.occupied.len() {
            let nth = self.now as usize & mask;
            let skipped = (self.occupied[nth / 64] >> (nth % 64)).trailing_zeros();
            if skipped == 64 {
                self.now = self.now.wrapping_add(64 - nth as u32 % 64);
                continue;
            }
            self.now += skipped;
            for nth in (nth + skipped as usize..).take(MERGED).map(|nth| nth & mask) {
                match front.len() {
                    0 => std::mem::swap(front, &mut self.buckets[nth]),
                    ENOUGH.. => break,
                    _ if self.buckets[nth].is_empty() => {}
                    _ => front.append(&mut self.buckets[nth]),
                }
                self.occupied[nth / 64] &= !(1 << (nth % 64));
            }
            return Some(self.now << self.shift);
        }
        self.now = 0;
        None
    }
}
