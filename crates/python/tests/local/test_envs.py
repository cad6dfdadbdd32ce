import pickle

import gymnasium
import numpy as np
import pytest
from clawfin import ClawEnv, ClawfinError, ClawVectorEnv, FishEnv, FishVectorEnv, Machine
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence

both = pytest.mark.parametrize("name", ["clawfin/Claw-v0", "clawfin/Fish-v0"])


@both
def test_gymnasium_accepts_it(name):
    check_env(gymnasium.make(name).unwrapped)


@both
def test_a_batch_plays_as_gymnasium_plays_single_ones_and_then_starts_again(name):
    ours, theirs = gymnasium.make_vec(name, 3), gymnasium.make_vec(name, 3, "sync")
    assert isinstance(ours, ClawVectorEnv | FishVectorEnv)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert data_equivalence(ours.reset(seed=5), theirs.reset(seed=5), exact=True)
    ours.action_space.seed(1)
    ended = np.zeros(3, bool)
    while not ended.any():
        actions = ours.action_space.sample()
        step = ours.step(actions)
        assert data_equivalence(step, theirs.step(actions), exact=True)
        ended = step[2] | step[3]
    observations, *outcome, _ = ours.step(actions)
    assert observations in ours.observation_space
    assert not np.any([column[ended] for column in outcome])


@both
@pytest.mark.parametrize("make", [gymnasium.make, lambda name: gymnasium.make_vec(name, 2)])
def test_a_pickle_goes_on_from_the_middle_of_an_episode(name, make):
    env = pickle.loads(pickle.dumps(make(name)))
    env.reset(seed=3)
    env.step(env.action_space.sample())
    twin = pickle.loads(pickle.dumps(env))
    for _ in range(3):
        action = env.action_space.sample()
        assert data_equivalence(env.step(action), twin.step(action), exact=True)
    assert data_equivalence(env.reset(), twin.reset(), exact=True)


def test_a_seed_names_the_same_pile_as_a_machines():
    single, vector = ClawEnv(), ClawVectorEnv(2)
    single.reset(seed=8)
    vector.reset(seed=[None, 8])
    assert single.machine().hash() == vector.machine(1).hash() == Machine(seed=8).hash() != vector.machine(0).hash()


def test_misuse_is_named():
    single, vector = ClawEnv(), FishVectorEnv(2)
    with pytest.raises(ResetNeeded):
        single.step(0)
    single.reset(seed=1)
    vector.reset(seed=1)
    for call, cause in [
        (lambda: single.step(61), "`action` is 61, but must be"),
        (lambda: single.step(1.5), "`action` is 1.5"),
        (lambda: single.reset(seed=-1), "`seed` is -1"),
        (lambda: single.reset(options={"dolls": 3}), "`options` has dolls"),
        (lambda: vector.step([0, -1]), r"`actions\[1\]` is -1"),
        (lambda: vector.step([0.0, 1.0]), "array of integers"),
        (lambda: vector.step([0]), r"must be of shape \(2,\)"),
        (lambda: vector.reset(seed=[1]), r"`len\(seed\)` is 1"),
        (lambda: FishVectorEnv(10**9), "`num_envs`"),
        (lambda: FishEnv(render_mode="human"), "`render_mode`"),
    ]:
        with pytest.raises(ClawfinError, match=cause):
            call()
    assert vector.ocean(0).ticks == 0
    assert [single.step(np.int64(30))[2] for _ in range(4)] == [False, False, False, True]
    with pytest.raises(ResetNeeded):
        single.step(0)


@both
def test_a_batch_is_cut_short_and_partly_reset_as_gymnasium_does_it(name):
    ours = gymnasium.make_vec(name, 3, max_episode_steps=2)
    theirs = gymnasium.make_vec(name, 3, "sync", max_episode_steps=2)
    assert data_equivalence(ours.reset(seed=5), theirs.reset(seed=5), exact=True)
    assert data_equivalence(ours.step([1, 2, 3]), theirs.step([1, 2, 3]), exact=True)
    first, second = (
        env.reset(seed=9, options={"reset_mask": np.array([False, True, False])}) for env in (ours, theirs)
    )
    assert data_equivalence(first, second, exact=True)
    step = ours.step([1, 2, 3])
    assert data_equivalence(step, theirs.step([1, 2, 3]), exact=True)
    assert step[3].tolist() == [True, False, True]
    assert pickle.loads(pickle.dumps(ours)).step([1, 2, 3])[3].tolist() == [False, True, False]
    for mask in [True], [0, 1, 0]:
        with pytest.raises(ClawfinError, match="`reset_mask`"):
            ours.reset(options={"reset_mask": mask})


@both
def test_it_draws_what_happens(name):
    single, vector = gymnasium.make(name, render_mode="rgb_array"), gymnasium.make_vec(name, 2, render_mode="rgb_array")
    single.reset(seed=4)
    vector.reset(seed=3)
    before = single.render()
    assert (before.shape, before.dtype) == ((384, 512, 3), np.uint8)
    assert len(np.unique(np.nonzero(before != before[0, 0])[1])) > 100, "the game fills much of the width"
    assert [np.array_equal(frame, before) for frame in vector.render()] == [False, True]
    single.step(3)
    single.step(3)
    assert not np.array_equal(single.render(), before)
