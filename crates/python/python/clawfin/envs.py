"""The games as Gymnasium environments. The same seed and actions give the same episode everywhere."""

import operator
from collections.abc import Sequence
from numbers import Integral
from typing import Any, ClassVar, SupportsIndex, cast

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._native import Environments, Machine, Ocean
from ._render import Frame, machine_frame, ocean_frame
from ._types import ClawfinError

Observation = NDArray[np.float32]
_SIZES = {"claw": Environments.CLAW, "fish": Environments.FISH}


def _metadata(frames_a_second: int) -> dict[str, Any]:
    return {"render_modes": ["rgb_array"], "render_fps": frames_a_second}


def _spaces(game: str, render_mode: str | None) -> "tuple[Box[np.float32], Discrete[np.int64]]":
    if render_mode not in (None, "rgb_array"):
        raise ClawfinError(f"`render_mode` is {render_mode!r}, but must be None or 'rgb_array'")
    actions, length = _SIZES[game]
    return Box(-1, 1, (length,), np.float32), Discrete(actions)


def _seed(given: object, random: np.random.Generator) -> object:
    return random.integers(2**64, dtype=np.uint64) if given is None else given


def _refuse_options(options: dict[str, Any] | None, known: str | None = None) -> None:
    if unknown := [str(name) for name in options or {} if name != known]:
        raise ClawfinError(
            f"`options` has {', '.join(unknown)}, but must {f'have only {known}' if known else 'be empty'}"
        )


def _frame(batch: Environments, nth: int) -> Frame:
    game = batch.game(nth)
    return ocean_frame(game) if isinstance(game, Ocean) else machine_frame(game)


def _started(batch: Environments | None) -> Environments:
    if batch is None:
        raise ResetNeeded("call `reset` first")
    return batch


class _Single(gymnasium.Env[Observation, SupportsIndex]):
    _GAME: ClassVar[str]

    def __init__(self, render_mode: str | None = None) -> None:
        self.render_mode = render_mode
        self.observation_space, actions = _spaces(self._GAME, render_mode)
        self.action_space = cast("gymnasium.Space[SupportsIndex]", actions)
        self._batch: Environments | None = None
        self._has_ended = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts the episode that `seed` names, or else a random one."""
        _refuse_options(options)
        self._batch = Environments(self._GAME, [(_seed(seed, self.np_random), [])])
        self._has_ended = False
        super().reset(seed=None if seed is None else int(seed))
        return self._batch.observations()[0], {}

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Takes an action, and plays until the next is needed."""
        if self._has_ended:
            raise ResetNeeded("the episode has ended; call `reset`")
        observation, reward, terminated, truncated = _started(self._batch).step_one(action)
        self._has_ended = terminated or truncated
        return observation, reward, terminated, truncated, {}

    def render(self) -> Any:
        """A picture of the game, if `render_mode` is "rgb_array"."""
        return _frame(_started(self._batch), 0) if self.render_mode else None


class _Vector(VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    _GAME: ClassVar[str]

    def __init__(self, num_envs: int = 1, render_mode: str | None = None, max_episode_steps: int | None = None) -> None:
        if max_episode_steps is not None and (not isinstance(max_episode_steps, Integral) or max_episode_steps < 1):
            raise ClawfinError(f"`max_episode_steps` is {max_episode_steps!r}, but must be None or at least 1")
        if not isinstance(num_envs, Integral) or not 1 <= num_envs <= Environments.MOST:
            raise ClawfinError(f"`num_envs` is {num_envs!r}, but must be from 1 to {Environments.MOST}")
        self.num_envs = int(num_envs)
        self.render_mode = render_mode
        self._max_steps: int | None = max_episode_steps
        self.single_observation_space, self.single_action_space = _spaces(self._GAME, render_mode)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._batch: Environments | None = None

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts an episode in each. One `seed` names the first, and the others count up from it.

        With an array of bools as `options["reset_mask"]`, only those that it marks start again.
        """
        _refuse_options(options, "reset_mask")
        seeds: Sequence[int | None]
        if isinstance(seed, Sequence) or (isinstance(seed, np.ndarray) and seed.ndim > 0):
            seeds = seed
        else:
            seeds = [None if seed is None else operator.index(seed) + nth for nth in range(self.num_envs)]
        if len(seeds) != self.num_envs:
            raise ClawfinError(f"`len(seed)` is {len(seeds)}, but must be {self.num_envs}")
        if options:
            mask, batch = np.asarray(options["reset_mask"]), _started(self._batch)
            if mask.dtype != np.bool_ or mask.shape != (self.num_envs,):
                raise ClawfinError(f"`reset_mask` is {mask!r}, but must be {self.num_envs} bools")
            batch.reset([(nth, _seed(seeds[nth], self.np_random)) for nth in np.flatnonzero(mask).tolist()])
            return batch.observations(), {}
        self._batch = Environments(self._GAME, [(_seed(own, self.np_random), []) for own in seeds], self._max_steps)
        super().reset(seed=None if seeds[0] is None else int(seeds[0]))
        return self._batch.observations(), {}

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        """Takes an action in each. Where an episode has ended, it starts another instead, with no reward."""
        return *_started(self._batch).step(actions), {}

    def render(self) -> Any:
        """A picture of each game, if `render_mode` is "rgb_array"."""
        return tuple(_frame(_started(self._batch), nth) for nth in range(self.num_envs)) if self.render_mode else None


class ClawEnv(_Single):
    """One try at the default claw machine, on a fresh pile. It takes four steps, and earns 1 if it wins."""

    _GAME = "claw"
    metadata = _metadata(1)

    def machine(self) -> Machine:
        """A copy of the machine, to draw or to make an observation of your own."""
        return cast(Machine, _started(self._batch).game(0))


class FishEnv(_Single):
    """One fish in an ocean of 100, for a minute or until it is eaten."""

    _GAME = "fish"
    metadata = _metadata(15)

    def ocean(self) -> Ocean:
        """A copy of the ocean, whose one player is the learner."""
        return cast(Ocean, _started(self._batch).game(0))


class ClawVectorEnv(_Vector):
    """Many of `ClawEnv`, stepped on all cores."""

    _GAME = "claw"
    metadata = ClawEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def machine(self, nth: int) -> Machine:
        """A copy of one machine."""
        return cast(Machine, _started(self._batch).game(nth))


class FishVectorEnv(_Vector):
    """Many of `FishEnv`, stepped on all cores."""

    _GAME = "fish"
    metadata = FishEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def ocean(self, nth: int) -> Ocean:
        """A copy of one ocean."""
        return cast(Ocean, _started(self._batch).game(nth))


for _name in "Claw", "Fish":
    gymnasium.register(f"clawfin/{_name}-v0", f"clawfin:{_name}Env", vector_entry_point=f"clawfin:{_name}VectorEnv")
