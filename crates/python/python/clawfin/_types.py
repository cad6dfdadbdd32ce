"""What the native module returns and raises."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Kind = Literal["bad_argument", "unknown_id", "no_room", "bad_file"]


class ClawfinError(ValueError):
    """A call was refused, and changed nothing. If `kind` is "no_room", `needed` is the `limit` that would do."""

    __module__ = "clawfin"

    def __init__(self, message: str, kind: Kind = "bad_argument", needed: int | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.needed = needed


@dataclass(frozen=True)
class Fitness:
    """What a fish eats in its life, for the species on trial and for the default one in the same ocean."""

    own: float
    default: float


@dataclass(frozen=True, eq=False)
class Lists:
    """One list for each query, end to end. `lists[n]` is `keys[starts[n] : starts[n + 1]]`."""

    starts: NDArray[np.int64]
    keys: NDArray[np.int64]

    @property
    def lengths(self) -> NDArray[np.int64]:
        """The length of each list."""
        return np.diff(self.starts)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, nth: int) -> NDArray[np.int64]:
        nth = operator.index(nth)
        return self.keys[self.starts[:-1][nth] : self.starts[1:][nth]]

    def __iter__(self) -> Iterator[NDArray[np.int64]]:
        return map(self.__getitem__, range(len(self)))


@dataclass(frozen=True, eq=False)
class NearestLists(Lists):
    """Lists with a distance for each key."""

    distances: NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class HitLists(NearestLists):
    """Lists with, for each key, the point where the ray met it and its normal there.

    The points are `float64` if the index has an origin of its own, as for a map, and else `float32`.
    """

    points: NDArray[np.floating[Any]]
    normals: NDArray[np.float32]


def placed_map(kind: Any, tiles: tuple[Any, ...], place: tuple[Any, ...]) -> Any:
    """Makes a `TileMap` of its pickle."""
    return kind(*tiles).placed(*place)
