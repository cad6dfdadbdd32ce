"""Evolution with its oceans played by Ray tasks. It needs the extra `ray`."""

from typing import TYPE_CHECKING

from ._native import Evolution, fitness, set_threads
from ._types import Fitness

if TYPE_CHECKING:
    from ._native import _Generation, _Trial

try:
    import ray
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("clawfin.ray needs Ray: install the package with its extra, `[ray]`") from error


def _play(trials: "list[_Trial]") -> list[Fitness]:
    # Ray counts a task as one core.
    set_threads(1)
    return [fitness(**trial) for trial in trials]


_task = ray.remote(_play)


def advance(evolution: Evolution) -> "_Generation | None":
    """Does what `evolution.advance()` does, to the same bits, with a task for each genome.

    It uses the cluster that `ray.init` connected to. Every node must have this package.
    """
    trials, oceans = evolution.trials(), evolution.settings()["oceans"]
    if not trials:
        return None
    tasks = [_task.remote(trials[first : first + oceans]) for first in range(0, len(trials), oceans)]
    return evolution.advance_with([result for results in ray.get(tasks) for result in results])
