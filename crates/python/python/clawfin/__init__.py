"""A fast, deterministic 2D simulation engine: a spatial index, two games, and Gymnasium environments."""

from ._native import _VERSION, Evolution, Index, Machine, Ocean, Policy, fitness, set_threads
from ._types import ClawfinError, Fitness, HitLists, Lists, NearestLists
from .envs import ClawEnv, ClawVectorEnv, FishEnv, FishVectorEnv

__version__ = _VERSION
__all__ = [
    "ClawEnv",
    "ClawVectorEnv",
    "ClawfinError",
    "Evolution",
    "FishEnv",
    "FishVectorEnv",
    "Fitness",
    "HitLists",
    "Index",
    "Lists",
    "Machine",
    "NearestLists",
    "Ocean",
    "Policy",
    "fitness",
    "set_threads",
]
