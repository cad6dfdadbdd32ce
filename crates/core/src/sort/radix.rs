//! A radix sort for ids, which differ in few of their bits.

const DIGIT: u32 = 10;
/// For fewer items or more digits than these, comparing is faster.
const FEW: usize = 512;
const MOST_DIGITS: u32 = 4;

/// Sorts `items` by `key`, through `spare`.
pub fn sort_by_key<T: Copy + Default>(
    items: &mut Vec<T>,
    spare: &mut Vec<T>,
    key: impl Fn(&T) -> u64,
) {
    let [least, most] = items
        .iter()
        .map(&key)
        .fold([u64::MAX, 0], |[least, most], key| [least.min(key), most.max(key)]);
    let bits = u64::BITS - most.saturating_sub(least).leading_zeros();
    if items.len() < FEW || bits > MOST_DIGITS * DIGIT {
        return items.sort_unstable_by_key(key);
    }
    spare.resize(items.len(), T::default());
    for shift in (0..bits).step_by(DIGIT as usize) {
        let digit = |item: &T| ((key(item) - least) >> shift) as usize % (1 << DIGIT);
        let mut starts = [0_u32; 1 << DIGIT];
        items.iter().for_each(|item| starts[digit(item)] += 1);
        starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for item in &*items {
            let next = &mut starts[digit(item)];
            spare[*next as usize] = *item;
            *next += 1;
        }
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
