//! The tables about pushing apart, choices and the claw machine.

use crate::table::{Table, figure};
use crate::{BODIES, medians};
use clawfin::claw::Policy;
use clawfin::spatial::Index;
use clawfin_benches::choice::{self, COUNTS, PLAIN_UP_TO};
use clawfin_benches::physics;
use clawfin_cli::compare::jobs;
use clawfin_tests::on_threads;
use clawfin_tests::scenes::Scene;
use clawfin_tests::tries::{
    attempts, fresh_wins, longest_drought, on_one_pile, prizes_a_minute, share_won,
};
use std::hint::black_box;

pub(crate) fn push_apart() -> Table {
    let (scene, mut table) = (
        Scene::named("packed", BODIES),
        Table::new(["threads", "push apart", "find pairs", "ratio"]),
    );
    for threads in [1, 2] {
        let (mut push, mut index) = (physics::push_apart(&scene), Index::default());
        let times = on_threads(threads, || {
            let mut jobs: [&mut dyn FnMut(); _] =
                [&mut push, &mut || _ = black_box(jobs::pairs(&mut index, scene.items()))];
            medians(51, &mut jobs)
        });
        table.row([
            threads.to_string(),
            figure(times[0]),
            figure(times[1]),
            format!("**{:.2}**", times[0] / times[1]),
        ]);
    }
    table
}

pub(crate) fn choices() -> Table {
    let mut table = Table::new(["count", "target", "target, O(n²)", "risk", "risk, O(n²)"]);
    for count in COUNTS {
        let times = [choice::target(count), choice::risk(count)].map(|mut forms| {
            let (expected, wanted) = (forms[0](), if count <= PLAIN_UP_TO { 2 } else { 1 });
            let checked =
                forms.iter_mut().take(wanted).map(|run| move || assert_eq!(run(), expected));
            let mut checked: Vec<_> = checked.collect();
            let times = on_threads(1, || medians(5, &mut checked));
            [times[0], times.get(1).copied().unwrap_or(f64::NAN)]
                .map(|ms| figure(ms * 1e6 / count as f64))
        });
        table.row([count.to_string()].into_iter().chain(times.into_iter().flatten()));
    }
    table
}

pub(crate) fn claw() -> Table {
    const TRIES: u64 = 2000;
    let mut table = Table::new(["player", "won"]);
    let mut row =
        |player: &str, share: f64| table.row([player.to_owned(), format!("{:.1}%", share * 100.0)]);
    for opening in [0.45, 0.55, 0.65] {
        let opened = |policy: Policy| policy.with_opening(opening).expect("the opening is valid");
        row(
            &format!("greedy, opening {opening}"),
            fresh_wins(TRIES, 1.0, opened(Policy::greedy())),
        );
        row(
            &format!("random, opening {opening}"),
            fresh_wins(TRIES, 1.0, opened(Policy::random())),
        );
    }
    for grip in [0.0, 0.5, 2.0] {
        row(&format!("greedy, grip {grip}"), fresh_wins(TRIES, grip, Policy::greedy()));
    }
    let attempts = attempts(TRIES);
    row(
        "a chosen doll on top, lighter than 1.75",
        share_won(&attempts, |one| !one.is_buried && one.weight < 1.75),
    );
    row(
        "a chosen doll on top, heavier",
        share_won(&attempts, |one| !one.is_buried && one.weight >= 1.75),
    );
    row("a chosen doll under another", share_won(&attempts, |one| one.is_buried));
    let wins = on_one_pile(1, TRIES);
    row(
        "greedy, on one continuing pile",
        wins.iter().filter(|&&won| won).count() as f64 / TRIES as f64,
    );
    table.row(["its longest run of losses there".to_owned(), longest_drought(&wins).to_string()]);
    for claws in [1, 3] {
        let rate = format!("{:.2} prizes a minute", prizes_a_minute(claws, 60));
        table.row([format!("an hour in three bins; claws: {claws}"), rate]);
    }
    table
}
