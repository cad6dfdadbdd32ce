//! Sorts many short lists, sixteen at a time: each has a lane, and one network of comparisons sorts them all.

use clawfin_simd::*;
use std::sync::LazyLock;

/// The lists that one network sorts.
pub(crate) const LISTS: usize = 16;
/// A longer list is sorted alone.
pub(crate) const LONGEST: usize = 128;

/// For each length, the places to compare.
static NETWORKS: LazyLock<Vec<Vec<[u8; 2]>>> =
    LazyLock::new(|| (0..=LONGEST).map(network).collect());

/// Sorts each of the lists that lie end to end in `entries`.
pub(crate) fn sort_each(mut entries: &mut [u32], lens: impl IntoIterator<Item = usize>) {
    let mut lanes = Group::default();
    let (mut group, mut count): ([&mut [u32]; LISTS], _) = Default::default();
    for len in lens {
        let list = entries.split_off_mut(..len).expect("the lengths fit the entries");
        if len > LONGEST {
            list.sort_unstable();
            continue;
        }
        group[count] = list;
        count += usize::from(len > 1);
        if count == LISTS {
            sort_group(&mut group, &mut lanes);
            count = 0;
        }
    }
    group[..count].iter_mut().for_each(|list| list.sort_unstable());
}

fn sort_group(lists: &mut [&mut [u32]; LISTS], group: &mut Group) {
    for (lane, list) in lists.iter().enumerate() {
        group.0.iter_mut().zip(list.iter()).for_each(|(row, &entry)| row[lane] = entry);
    }
    group.sort(lists.each_ref().map(|list| list.len() as u32));
    for (lane, list) in lists.iter_mut().enumerate() {
        list.iter_mut().zip(group.list(lane)).for_each(|(place, entry)| *place = entry);
    }
}

/// Lists side by side. There is a row for every `u8`, so that nothing needs a bounds check. One more keeps groups that
/// follow each other out of the same sets of the cache.
#[repr(align(64))]
pub(crate) struct Group([[u32; LISTS]; 257]);

impl Default for Group {
    fn default() -> Self {
        Self([[0; _]; _])
    }
}

impl Group {
    #[inline]
    pub(crate) fn set(&mut self, lane: usize, place: u8, entry: u32) {
        self.0[usize::from(place)][lane] = entry;
    }

    /// Sorts lists of these lengths, none of which is over [`LONGEST`].
    pub(crate) fn sort(&mut self, lens: [u32; LISTS]) {
        let (rows, longest) = (&mut self.0, lens.into_iter().max().unwrap_or(0) as usize);
        let network = &NETWORKS[longest];
        dispatch!(simd => {
            let (lens, last) = (u32x16::from_slice(simd, &lens), u32x16::splat(simd, u32::MAX));
            for (place, row) in (0..).zip(&mut rows[..longest]) {
                *row = lens.simd_gt(u32x16::splat(simd, place)).select(u32x16::from_slice(simd, row), last).to_array();
            }
            for &places in network {
                let [low, high] = places.map(usize::from);
                let (a, b) = (u32x16::from_slice(simd, &rows[low]), u32x16::from_slice(simd, &rows[high]));
                (rows[low], rows[high]) = (a.min(b).to_array(), a.max(b).to_array());
            }
        });
    }

    /// One list, and then padding.
    #[inline]
    pub(crate) fn list(&self, lane: usize) -> impl Iterator<Item = u32> {
        self.0.iter().map(move |row| row[lane % LISTS])
    }
}

/// Batcher's odd-even merge sort. Comparisons past the end are left out, as those places count as infinite.
fn network(len: usize) -> Vec<[u8; 2]> {
    let mut network = Vec::new();
    for run in (0..LONGEST.ilog2()).map(|power| 1 << power).take_while(|&run| run < len) {
        for gap in (0..=usize::ilog2(run)).rev().map(|power| 1 << power) {
            let is_compared = |&low: &usize| {
                (low / gap % 2 == 0) == (gap == run) && low / (2 * run) == (low + gap) / (2 * run)
            };
            network.extend(
                (0..len - gap).filter(is_compared).map(|low| [low as u8, (low + gap) as u8]),
            );
        }
    }
    network
}

#[cfg(test)]
mod tests {
    use super::*;
    use clawfin::Random;

    #[test]
    fn lists_of_every_length_come_out_sorted() {
        let mut random = Random::seeded(1);
        let lens: Vec<_> =
            (0..LONGEST + 9).flat_map(|len| [len; 40]).chain([3, 90, 0, 1, 200, 7]).collect();
        let list =
            |&len: &usize| (0..len).map(|_| u32::MAX - random.below(3 * len) as u32).collect();
        let mut lists: Vec<Vec<_>> = lens.iter().map(list).collect();
        let mut entries = lists.concat();
        sort_each(&mut entries, lens);
        lists.iter_mut().for_each(|list| list.sort_unstable());
        assert!(entries == lists.concat());
    }
}
