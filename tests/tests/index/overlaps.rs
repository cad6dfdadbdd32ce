//! Overlaps that are resolved on all threads, against the same rule on one.

use clawfin::hash;
use clawfin::spatial::{Backend, Index, Item, Overlaps};
use clawfin::threads::Rows;
use clawfin_tests::on_threads;
use clawfin_tests::scenes::Scene;

/// Scenes of several bands, from few pairs to more than the lists hold, and then a crush.
fn indexes() -> impl Iterator<Item = Index> {
    let scenes = [
        ("open", 1.0),
        ("dense", 2.0),
        ("giants", 3.0),
        ("packed", 1.0),
        ("diagonal", 1.0),
        ("dense", 9.0),
    ];
    let crush = ("dense", 60.0, 900);
    scenes.map(|(name, scale)| (name, scale, 14_000)).into_iter().chain([crush]).flat_map(
        |(name, scale, count)| {
            let mut scene = Scene::named(name, count);
            scene.radii.iter_mut().for_each(|radius| *radius *= scale);
            [Backend::Grid, Backend::RTree].map(|backend| {
                let mut index = Index::new(backend);
                index.rebuild(scene.items()).unwrap();
                index.use_slots_as_rows();
                index
            })
        },
    )
}

/// Each slot's word after every pair that `counts` has mixed its two, by rising keys. Any other order changes them.
fn mixed(index: &Index, counts: impl Fn(usize, usize) -> bool) -> Vec<u64> {
    let mut words = index.keys().to_vec();
    for keys in index.pairs().keys() {
        let [a, b] = keys.map(|key| index.get(key).unwrap().slot());
        if counts(a, b) {
            [words[a], words[b]] = mix(words[a], words[b]);
        }
    }
    words
}

fn mix(a: u64, b: u64) -> [u64; 2] {
    [hash::of_words([a, b]), hash::of_words([b, a])]
}

#[test]
fn resolving_on_any_threads_gives_what_the_order_of_keys_does() {
    let mut kept = Overlaps::default();
    for index in indexes() {
        let expected = mixed(&index, |_, _| true);
        assert!(expected != index.keys());
        for threads in [1, 3] {
            let mut words = index.keys().to_vec();
            let outcome = on_threads(threads, || {
                kept.resolve(&index, Rows::of(&mut words), |words, a, partners| {
                    partners.by_key().for_each(|b| [words[a], words[b]] = mix(words[a], words[b]));
                })
            });
            assert!(outcome.is_ok() && words == expected, "{index:?}, {threads} threads");
        }
    }
}

#[test]
fn the_pairs_of_active_circles_are_resolved_and_no_others() {
    let acts = |a: Item<'_>, b: Item<'_>| a.key().is_multiple_of(7) && b.key() % 3 == 1;
    let mut kept = Overlaps::default();
    for index in indexes() {
        let mut is_active = vec![false; index.len()];
        index.pairs().for_each(|a, b| {
            if acts(a, b) || acts(b, a) {
                (is_active[a.slot()], is_active[b.slot()]) = (true, true);
            }
        });
        let counts = |a: usize, b: usize| is_active[a] || is_active[b];
        let mut words = index.keys().to_vec();
        let outcome = on_threads(3, || {
            kept.resolve_active(&index, acts, Rows::of(&mut words), |words, a, partners| {
                partners.by_key().for_each(|b| [words[a], words[b]] = mix(words[a], words[b]));
            })
        });
        assert!(
            outcome.is_ok() && words != index.keys() && words == mixed(&index, counts),
            "{index:?}"
        );
    }
}

#[test]
fn only_circles_with_partners_are_visited() {
    for index in indexes() {
        let mut owners: Vec<u64> = index.pairs().keys().into_iter().map(|[low, _]| low).collect();
        owners.dedup();
        let mut visited = Vec::new();
        Overlaps::default().for_each(&index, |slot, _| visited.push(index.keys()[slot]));
        assert!(visited == owners, "{index:?}");
    }
}

#[test]
fn state_of_another_length_is_refused() {
    let index = indexes().next().unwrap();
    let outcome =
        Overlaps::default().resolve(&index, Rows::of(&mut [0; 3]), |_, _, _| unreachable!());
    assert!(outcome.unwrap_err().to_string().contains("state"));
    let (mut whole, mut short) = (vec![0; index.len()], [0; 3]);
    let state = (Rows::of(&mut whole), Rows::of(&mut short));
    assert!(Overlaps::default().resolve(&index, state, |_, _, _| unreachable!()).is_err());
}

#[test]
fn state_by_key_is_refused() {
    let mut index = indexes().next().unwrap();
    index.use_keys_as_rows();
    let mut state = vec![0; index.len()];
    let outcome =
        Overlaps::default().resolve(&index, Rows::of(&mut state), |_, _, _| unreachable!());
    assert!(outcome.unwrap_err().to_string().contains("`sort_table`"));
}
