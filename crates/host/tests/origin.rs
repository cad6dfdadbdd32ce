//! What rounding to `f32` is accepted, and what is refused.

use clawfin::Random;
use clawfin::spatial::Index;
use clawfin_host::Result;
use clawfin_host::origin::{Editing, Frame, Geometry, Precise, Scene};

type Columns = [Vec<f64>; 2];

/// In a square of this side, with more digits than `f32` has.
fn scattered(count: u64, side: f64) -> Columns {
    [0, 1].map(|axis| {
        let place = |nth| {
            let mut random = Random::new(1, axis, nth);
            let [high, low] = [(); 2].map(|()| f64::from(random.between(0.0, 1.0)));
            side * (high + 1e-6 * low)
        };
        (0..count).map(place).collect()
    })
}

/// Two of them on a map, in steps of 0.01.
fn towns(apart: f64) -> Columns {
    let [xs, ys] = scattered(600, 400.0);
    let x = |(nth, x): (usize, f64)| -8_238_000.0 + apart * (nth % 2) as f64 + 0.01 * x.round();
    let y = |y: f64| 4_970_000.0 + 0.01 * y.round();
    [xs.into_iter().enumerate().map(x).collect(), ys.into_iter().map(y).collect()]
}

fn circles(places: &Columns, radius: f32) -> Geometry {
    Geometry::Doubles(places.clone(), Some(vec![radius; places[0].len()]))
}

fn with<T>(items: &Geometry, read: impl FnOnce(Scene<'_>) -> Result<T>) -> Result<T> {
    let mut index = Index::default();
    let frame = items.put_in(&mut index, None, None)?;
    read(Scene { index: &index, frame })
}

fn pairs(scene: Scene<'_>) -> Result<Vec<[u64; 2]>> {
    scene.among(&scene, None, |index, _| index.pairs().keys())
}

/// Each kind of query on these places, as circles of this radius and as points.
fn queries(places: &Columns, radius: f32) -> [Result; 6] {
    let (discs, points) = (circles(places, radius), circles(places, 0.0));
    let (from, ones) = (places.each_ref().map(Vec::as_slice), vec![1.0; places[0].len()]);
    let radii = vec![0.0; ones.len()];
    [
        with(&discs, pairs).map(drop),
        with(&discs, |scene| scene.shapes(&points)).map(drop),
        with(&discs, |scene| scene.points(from)).map(drop),
        with(&discs, |scene| scene.rays(from, [&ones, &ones, &ones, &radii])).map(drop),
        with(&points, |scene| scene.shapes(&discs)).map(drop),
        with(&points, |scene| scene.among(&scene, Some(radius), |_, _| ())),
    ]
}

#[test]
fn towns_that_no_origin_serves_are_refused() {
    for apart in [10_000.0, 100_000.0, 1e7] {
        for (nth, outcome) in queries(&towns(apart), 0.1003).into_iter().enumerate() {
            let message = outcome.expect_err(&format!("{apart}, {nth}")).message;
            assert!(message.contains("32-bit floats") && message.contains("region"), "{message}");
        }
    }
}

#[test]
fn towns_that_an_origin_serves_lose_no_pair() -> Result {
    for apart in [0.0, 100.0, 1000.0] {
        let places @ [xs, ys] = &towns(apart);
        let all = (0..xs.len()).flat_map(|a| (a + 1..xs.len()).map(move |b| [a, b]));
        let near = all.filter(|&[a, b]| (xs[a] - xs[b]).hypot(ys[a] - ys[b]) <= 0.2006);
        let mut found = with(&circles(places, 0.1003), pairs)?;
        found.sort_unstable();
        assert_eq!(found, near.map(|pair| pair.map(|row| row as u64)).collect::<Vec<_>>());
        queries(places, 0.1003).into_iter().collect::<Result>()?;
    }
    Ok(())
}

#[test]
fn an_ordinary_scene_is_accepted_and_keeps_its_bits() -> Result {
    let places = scattered(100_000, 20_000.0);
    let singles = places.each_ref().map(|column| column.iter().map(|&at| at as f32).collect());
    let singles = Geometry::Singles(singles, Some(vec![1.0; 100_000]));
    let shapes = |scene: Scene<'_>| Ok(scene.index.iter().map(|item| item.shape()).collect());
    let [found, wanted]: [Result<Vec<_>>; 2] =
        [circles(&places, 1.0), singles].map(|items| with(&items, shapes));
    assert!(found? == wanted?);
    queries(&places, 1.0).into_iter().collect::<Result>()?;
    // This only asks what coincides.
    with(&circles(&places, 0.0), |scene| scene.shapes(&circles(&places, 1e-6))).map(drop)
}

#[test]
fn items_inserted_one_by_one_get_an_origin_before_they_would_be_refused() -> Result {
    for start in [10_000.0, 32_000.0, 40_000.0, 65_000.0, 70_000.0] {
        let (mut index, mut frame) = (Index::default(), Frame::default());
        for key in 0..20 {
            let disc = Precise::circle([start + 0.31 * key as f64, 0.0], 0.9);
            Editing { index: &mut index, frame: Some(&mut frame) }
                .with_shape(disc, |index, shape| index.insert(key, shape))?;
        }
        assert_eq!(pairs(Scene { index: &index, frame })?.len(), 85);
    }
    Ok(())
}

#[test]
fn a_game_can_be_searched_wherever_it_takes_a_body() -> Result {
    let (place, mut index) = ([100_000.01, 0.0], Index::default());
    index.insert(0, Precise::circle(place, 0.5).rounded()?)?;
    Scene::of_game(&index).points([&place[..1], &place[1..]])?;
    assert!(Precise::place(place, 0.1).is_err());
    Ok(())
}
