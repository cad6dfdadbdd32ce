"""The Python part of `run`. It takes the number of threads and a saved crowd."""

import statistics
import sys
import timeit
from pathlib import Path

import clawfin

clawfin.set_threads(int(sys.argv[1]))
crowd = clawfin.Crowd.from_bytes(Path(sys.argv[2]).read_bytes())


def tick() -> object:
    crowd.step()
    return crowd.positions


print(f"{1e3 * statistics.median(timeit.repeat(tick, number=1, repeat=120)):.3f} {crowd.hash():016x}")
