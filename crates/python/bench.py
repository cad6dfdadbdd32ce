"""Prints the tables of docs/performance.md for Python. It needs SciPy, cargo and a release build of the package."""

import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import clawfin
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

Points = NDArray[np.float64]
POINTS = 100_000
ROUNDS = 7


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def medians(jobs: list[Callable[[], object]]) -> list[float]:
    """In ms. The jobs take turns, so that a slow spell falls on all alike."""
    rounds = [[seconds(job) for job in jobs] for _ in range(ROUNDS)]
    return [1e3 * statistics.median(times) for times in zip(*rounds, strict=True)]


def scenes() -> Iterator[tuple[str, Points, float]]:
    """On a lattice of 1/64, so that 32 bits hold what 64 do, and no distance is at the radius."""
    random = np.random.default_rng(1)
    even = random.uniform(0, POINTS**0.5, (POINTS, 2))
    schools = even[:100].repeat(POINTS // 100, axis=0) + random.normal(0, 6, (POINTS, 2))
    for name, points, radius in ("sparse", even, 0.6), ("even", even, 1.8), ("dense", even, 4), ("schools", schools, 1):
        yield name, random.permutation(np.round(points * 64) / 64), radius + 1e-3


def tree(points: Points) -> cKDTree:
    return cKDTree(points, balanced_tree=False, compact_nodes=False)  # the fastest to build


def pairs(points: Points, radius: float, _threads: int, sort: bool = False) -> list[Callable[[], object]]:
    def ours() -> int:
        return len(clawfin.Index(points, radius / 2).pairs(sort=sort))

    def theirs(build: Callable[[Points], cKDTree]) -> int:
        return len(build(points).query_pairs(radius, output_type="ndarray"))

    assert ours() == theirs(tree)
    return [ours, partial(theirs, tree), partial(theirs, cKDTree)]


def neighbours(points: Points, radius: float, threads: int) -> list[Callable[[], object]]:
    def ours() -> int:
        return len(clawfin.Index(points).neighbours(radius).keys)

    def as_matrix() -> int:
        own = tree(points)
        return len(own.sparse_distance_matrix(own, radius, output_type="ndarray")) - len(points)

    assert ours() == as_matrix()
    return [ours, as_matrix, lambda: tree(points).query_ball_point(points, radius, workers=threads)]


def steps_a_second(environments: clawfin.ClawVectorEnv | clawfin.FishVectorEnv, steps: int) -> tuple[float, float]:
    """The same episodes as `benches/benches/environments.rs`, and what they earn."""
    environments.reset(seed=0)
    count, earned = int(environments.action_space.nvec[0]), 0.0  # type: ignore[attr-defined]
    rows, start = np.arange(environments.num_envs), time.perf_counter()
    for step in range(steps):
        earned += environments.step((rows * 7 + step // 8) % count)[1].sum()
    return steps * environments.num_envs / (time.perf_counter() - start), earned


def main() -> None:
    print("| job | scene | for each point | threads | Clawfin | cKDTree | ratio |")
    for job_name, job in ("pairs", pairs), ("sorted pairs", partial(pairs, sort=True)), ("neighbours", neighbours):
        for name, points, radius in scenes():
            near = len(clawfin.Index(points).neighbours(radius).keys) / POINTS
            for threads in 1, 2:
                clawfin.set_threads(threads)
                ours, *theirs = medians(job(points, radius, threads))
                figures = f"{ours:.1f} | {min(theirs):.0f} | **{min(theirs) / ours:.1f}×**"
                print(f"| {job_name} | {name} | {near:.0f} | {threads} | {figures} |")

    print("\n| environments | Rust | Python | ratio |")
    clawfin.set_threads(0)
    command = ["cargo", "bench", "--quiet", "--bench", "environments"]
    games: dict[str, list[tuple[float, float]]] = {}
    for _ in range(ROUNDS):
        for line in subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True).splitlines()[1:]:
            game, count, steps, native, earned = line.split()
            kind = clawfin.ClawVectorEnv if game == "claw" else clawfin.FishVectorEnv
            own, own_earned = steps_a_second(kind(int(count)), int(steps))
            assert abs(own_earned - float(earned)) < 1e-3
            games.setdefault(f"{count} of the {game}", []).append((float(native), own))
    for name, rates in games.items():
        rust, python = (statistics.median(column) for column in zip(*rates, strict=True))
        print(f"| {name} | {rust:,.0f} | {python:,.0f} | **{python / rust:.0%}** |")


if __name__ == "__main__":
    main()
