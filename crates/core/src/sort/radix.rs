//! A radix sort for ids, which differ in few of their bits. It makes one counting sort for each digit, lowest first.

use super::counting::CountingSort;
use crate::threads::Threads;

/// The bits in a digit.
const DIGIT: u32 = 10;
/// For fewer items or more digits than these, comparing is faster.
const MIN_ITEMS: usize = 128;
const MAX_DIGITS: u32 = 4;

/// Sorts `items` by `key`, through `spare`. Items with equal keys may come in any order.
pub fn sort_by_key<T: Copy + Default + Send + Sync>(
    items: &mut Vec<T>,
    spare: &mut Vec<T>,
    key: impl Fn(&T) -> u64 + Sync,
) {
    let [min, max] =
        items.iter().map(&key).fold([u64::MAX, 0], |[min, max], key| [min.min(key), max.max(key)]);
    let bits = u64::BITS - max.saturating_sub(min).leading_zeros();
    if !(MIN_ITEMS..=u32::MAX as usize).contains(&items.len()) || bits > MAX_DIGITS * DIGIT {
        return items.sort_unstable_by_key(key);
    }
    let mut counters = [0; 1 << DIGIT];
    for shift in (0..bits).step_by(DIGIT as usize) {
        let digit = |item: &T| ((key(item) - min) >> shift) as u32 % (1 << DIGIT);
        CountingSort::count(items, digit, &mut counters, Threads::ONE)
            .write_items(spare)
            .expect("every digit has a counter");
        std::mem::swap(items, spare);
    }
}

#[test]
fn it_agrees_with_a_plain_sort() {
    for (len, bits) in
        [(0, 9), (100, 20), (2000, 1), (2000, 10), (2000, 11), (2000, 40), (2000, 63)]
    {
        let mut items: Vec<u64> =
            (0..len).map(|nth| 77 + (crate::hash::mix(nth) >> (64 - bits))).collect();
        let mut expected = items.clone();
        expected.sort_unstable();
        sort_by_key(&mut items, &mut Vec::new(), |&item| item);
        assert_eq!(items, expected);
    }
}
