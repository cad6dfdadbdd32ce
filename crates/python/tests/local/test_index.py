import pickle
from functools import partial

import numpy as np
import pytest
from clawfin import ClawfinError, Index, Ocean

RANDOM = np.random.default_rng(1)
# Whole numbers keep squared distances exact. There are enough for threads.
POINTS = RANDOM.integers(0, 400, (2500, 2))
RADII = RANDOM.integers(0, 6, len(POINTS))
LAYERS = RANDOM.integers(1, 4, len(POINTS))
SQUARES = ((POINTS[:, None] - POINTS) ** 2).sum(axis=2)
TOUCHES = (RADII[:, None] + RADII) ** 2 >= SQUARES


def assert_lists(lists, matrix):
    assert lists.lengths.tolist() == matrix.sum(axis=1).tolist()
    assert lists.keys.tolist() == matrix.nonzero()[1].tolist()


@pytest.mark.parametrize("backend", ["grid", "rtree", "brute"])
def test_queries_agree_with_numpy(backend):
    index = pickle.loads(pickle.dumps(Index(POINTS, RADII, layers=LAYERS, backend=backend)))
    others = ~np.eye(len(POINTS), dtype=bool)
    assert index.pairs().tolist() == np.argwhere(np.triu(TOUCHES, 1)).tolist()
    across = TOUCHES & (LAYERS[:, None] & 1 > 0) & (LAYERS & 2 > 0)
    assert index.pairs(among=index, first_layers=1, second_layers=2).tolist() == np.argwhere(across).tolist()
    assert_lists(index.neighbours(20), (SQUARES <= 400) & others)
    assert_lists(Index(POINTS[:9]).neighbours(20, among=index, layers=~1), (SQUARES[:9] <= 400) & (LAYERS > 1))
    assert_lists(index.touching(POINTS, RADII), TOUCHES)
    assert_lists(index.centred_in([[0, 0, 50, 50]]), (POINTS <= 50).all(axis=1)[None])
    nearest = Index(POINTS, backend=backend).nearest(POINTS[:50], count=3)
    assert nearest.keys.reshape(-1, 3).tolist() == SQUARES[:50].argsort(kind="stable")[:, :3].tolist()
    assert nearest.distances == pytest.approx(np.sqrt(np.sort(SQUARES[:50])[:, :3]).ravel())


@pytest.mark.parametrize("radius", [1, 10, 30, 70])
def test_pairs_and_neighbours_are_sorted_at_any_density(radius):
    index, near = Index(POINTS, radius / 2), (radius**2 >= SQUARES) & ~np.eye(len(POINTS), dtype=bool)
    expected = np.argwhere(np.triu(near)).tolist()
    assert index.pairs().tolist() == expected == sorted(index.pairs(sort=False).tolist())
    assert_lists(index.neighbours(radius), near)


def test_ids_with_gaps_are_sorted_too():
    ocean = Ocean(count=3000, crowding=300)
    for fish in ocean.ids[::3]:
        ocean.despawn(fish)
    ids, own, plain = ocean.ids, ocean.index(), Index(ocean.positions, ocean.radii)
    assert len(own.pairs()) > 2 * len(ids)
    assert own.pairs().tolist() == ids[plain.pairs()].tolist() == sorted(own.pairs(sort=False).tolist())
    assert own.neighbours(50).keys.tolist() == ids[plain.neighbours(50).keys].tolist()


def test_rays_hit_boxes():
    index = pickle.loads(pickle.dumps(Index([[5, -1, 6, 1], [8, -1, 9, 1]])))
    hits = index.cast([[0, 0], [0, 0], [0, 2]], [[1, 0]] * 3, count=2, max_distance=[10, 6, 10])
    assert [keys.tolist() for keys in hits] == [[0, 1], [0], []]
    assert (hits[-2].tolist(), hits.distances.tolist()) == ([0], [5, 8, 5])
    assert (hits.points[1].tolist(), hits.normals[1].tolist()) == ([8, 0], [-1, 0])


def test_any_layout_of_an_array_reads_the_same():
    expected = Index(POINTS, 3).pairs().tolist()
    wide = np.hstack([POINTS, POINTS]).astype(np.float32)
    unaligned = np.frombuffer(b"." + wide[:, :2].tobytes(), np.float32, offset=1).reshape(-1, 2)
    for points in POINTS.tolist(), wide[:, 2:], np.asfortranarray(wide[:, :2]), POINTS.astype(">f4"), unaligned:
        assert Index(points, np.float32(3)).pairs().tolist() == expected
    for nothing in Index(), Index([]), Index(np.empty((0, 2))):
        assert (nothing.pairs().shape, len(nothing.neighbours(1)), len(nothing.nearest([]))) == ((0, 2), 0, 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([np.zeros((3, 3))], "`shapes` is of shape (3, 3), but must be of shape (n, 2) or (n, 4)"),
        ([[[0, 0], [1]]], "`shapes` is ragged"),
        ([[["0", "1"]]], "`shapes` is an array of <U1, but must be an array of numbers"),
        ([np.zeros((1, 2), complex)], "complex128"),
        ([None], "`shapes` is of type NoneType"),
        ([np.ma.masked_equal([[0, 1]], 1)], "`shapes` is a masked array"),
        ([[[0, 0], [np.nan, 0]]], "item 1"),
        ([[[0, 0]], -1], "radius"),
        ([[[0, 0]], [1, 2]], "`radii` is of shape (2,), but must be of shape (1,) or ()"),
        ([[[0, 0, 1, 1]], 1], "left out for boxes"),
        ([[[0, 0]], 1, [1.5]], "an array of integers"),
        ([[[0, 0]], 1, np.array([2**64 - 1], np.uint64)], "`layers[0]` is 18446744073709551615"),
        ([np.broadcast_to(np.zeros(2), (10**12, 2))], "`len(shapes)` is 1000000000000"),
    ],
)
def test_a_bad_array_is_named_and_changes_nothing(arguments, cause):
    index = Index([[0, 0], [1, 0]], 1)
    with pytest.raises(ClawfinError) as raised:
        index.rebuild(*arguments[:2], layers=arguments[2] if arguments[2:] else None)
    assert cause in str(raised.value)
    assert index.pairs().tolist() == [[0, 1]]


def test_a_result_past_its_limit_says_what_it_needs():
    index = Index(np.zeros((100, 2)))
    for query, needed in [
        (index.pairs, 4950),
        (partial(index.pairs, sort=False), 4950),
        (lambda limit: index.neighbours(1, limit=limit).keys, 9900),
    ]:
        with pytest.raises(ClawfinError) as raised:
            query(limit=needed - 1)
        error = pickle.loads(pickle.dumps(raised.value))
        assert (error.kind, error.needed, len(query(limit=needed))) == ("no_room", needed, needed)
