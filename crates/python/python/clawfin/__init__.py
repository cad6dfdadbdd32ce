"""A fast, deterministic 2D simulation engine: a spatial index, crowds, physics, two games and their environments."""

from ._native import (
    _VERSION,
    Crowd,
    CrowdSnapshot,
    Evolution,
    FlowField,
    Index,
    Machine,
    Ocean,
    Policy,
    TileMap,
    World,
    WorldSnapshot,
    fitness,
    set_threads,
)
from ._types import ClawfinError, Fitness, HitLists, Lists, NearestLists
from .envs import ClawEnv, ClawVectorEnv, FishEnv, FishVectorEnv

__version__ = _VERSION
__all__ = [
    "ClawEnv",
    "ClawVectorEnv",
    "ClawfinError",
    "Crowd",
    "CrowdSnapshot",
    "Evolution",
    "FishEnv",
    "FishVectorEnv",
    "Fitness",
    "FlowField",
    "HitLists",
    "Index",
    "Lists",
    "Machine",
    "NearestLists",
    "Ocean",
    "Policy",
    "TileMap",
    "World",
    "WorldSnapshot",
    "fitness",
    "set_threads",
]
