"""Coordinates far from zero. The oracle is NumPy in float64."""

import pickle

import numpy as np
import pytest
from clawfin import ClawfinError, Index, Ocean

MERCATOR = np.array([-8_238_000, 4_970_000])
# Each is an origin and a step. No distance between points of the lattice is close to 2.5 steps.
MAPS = [(MERCATOR, 0.01), ((3, 5e6), 0.01), ((-74.006, 40.713), 1e-7), ((1e12, -1e12), 1), ((70_000, 70_000), 0.01)]


def lattice(origin, step, seed=1, count=500):
    return origin + step * np.random.default_rng(seed).integers(0, 80, (count, 2))


def distances(first, second):
    return np.linalg.norm(first[:, None] - second, axis=2)


def as_lists(matrix):
    return [row.nonzero()[0].tolist() for row in matrix]


def listed(lists):
    return [keys.tolist() for keys in lists]


@pytest.mark.parametrize(("origin", "step"), MAPS)
def test_every_query_works_from_an_origin(origin, step):
    points, others = lattice(origin, step), lattice(origin, step, seed=2, count=50)
    circles, plain = pickle.loads(pickle.dumps(Index(points, 1.25 * step))), Index(points)
    near, across = distances(points, points) < 2.5 * step, distances(others, points)
    assert circles.pairs().tolist() == np.argwhere(np.triu(near, 1)).tolist()
    assert listed(plain.neighbours(2.5 * step)) == as_lists(near & ~np.eye(len(points), dtype=bool))
    for found in (
        circles.touching(others, 1.25 * step),
        circles.centred_in(others, 2.5 * step),
        Index(others).neighbours(2.5 * step, among=plain),
    ):
        assert listed(found) == as_lists(across < 2.5 * step)
    assert Index(others, 1.25 * step).pairs(among=circles).tolist() == np.argwhere(across < 2.5 * step).tolist()
    assert plain.nearest(others).distances == pytest.approx(across.min(axis=1), abs=step / 1000)

    boxes = Index(np.hstack([points - 1.25 * step, points + 1.25 * step]))
    in_box = np.abs(others[:, None] - points).max(axis=2) < 1.25 * step
    assert listed(boxes.touching(others)) == as_lists(in_box)
    start = [points[:, 0].min() - 9 * step, points[points[:, 0].argmin(), 1]]
    hits = boxes.cast([start], [[1, 0]])
    assert hits.points[0] - start == pytest.approx([7.75 * step, 0], abs=step / 1000)


def test_whole_numbers_and_strays_and_other_frames_are_served():
    grid = lattice(MERCATOR, 1)
    assert Index(grid).nearest([grid[0] + 0.1]).distances == pytest.approx([0.1 * 2**0.5], abs=1e-4)
    points = lattice(MERCATOR, 0.01)
    expected = Index(points, 0.0125).pairs().tolist()
    assert Index([*points, [0.1, 0.1], [1e9 + 0.1, 0]], 0.0125).pairs().tolist() == expected
    single, within = Index(np.float32([MERCATOR])), np.flatnonzero(np.linalg.norm(points - MERCATOR, axis=1) < 0.205)
    assert single.neighbours(0.205, among=Index(points))[0].tolist() == within.tolist()
    assert np.flatnonzero(Index(points).neighbours(0.205, among=single).lengths).tolist() == within.tolist()


def test_what_no_origin_serves_is_refused():
    points = np.vstack([lattice(MERCATOR, 0.01), lattice(-MERCATOR, 0.01)])
    circles, ocean = pickle.loads(pickle.dumps(Index(points, 0.0125))), Ocean(count=0)
    for call in (
        circles.pairs,
        lambda: circles.touching(points),
        lambda: circles.cast(points, np.ones_like(points)),
        lambda: Index(points).pairs(),
        lambda: Index(points).neighbours(0.025),
        lambda: Index(points).nearest(points),
        lambda: Index(np.float32(points), 0.0125).touching(points),
        lambda: ocean.spawn(MERCATOR + 0.1, 0.0125),
        lambda: ocean.join_at(MERCATOR + 0.1, 0.0125),
    ):
        with pytest.raises(ClawfinError, match=r"coordinates near .* rounded by up to 0\.\d"):
            call()
    assert set(circles.neighbours(1000).lengths) == {499}


def test_two_towns_that_would_lose_pairs_are_refused():
    points = np.vstack([lattice(MERCATOR, 0.01), lattice(MERCATOR + np.array([100_000, 0]), 0.01)])
    calls = [
        (Index(points, 0.1003).pairs, "too far apart for one origin"),
        (lambda: Index(points).neighbours(0.2006), "too coarse for a length of 0.2; give each region an index"),
    ]
    for call, cause in calls:
        with pytest.raises(ClawfinError, match=cause):
            call()


@pytest.mark.parametrize(("low", "high"), [(0, 1), (-1000, 1000), (1000, 1100), (0, 65_000)])
@pytest.mark.parametrize("radius", [0, 1.5])
def test_a_scene_that_float32_holds_keeps_its_bits(low, high, radius):
    def answers(points):
        index, queries = Index(points[:2000], radius), points[2000:]
        near, hits = index.nearest(queries, count=3), index.cast(queries, queries[::-1], radii=0.5)
        found = index.pairs(), index.neighbours(1e-6).keys, near.keys, near.distances, hits.distances, hits.points
        return [column.tobytes() for column in found]

    points = np.random.default_rng(1).uniform(low, high, (2100, 2))
    assert answers(points) == answers(np.float32(points))
