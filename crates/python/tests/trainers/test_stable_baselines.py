"""It needs PyTorch, so only `.ci/python --trainers` runs it."""

import gymnasium
import pytest
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv

both = pytest.mark.parametrize("name", ["clawfin:clawfin/Claw-v0", "clawfin:clawfin/Fish-v0"])


@both
def test_its_checker_passes_and_a_dqn_trains_from_the_name(name):
    check_env(gymnasium.make(name, render_mode="rgb_array"), skip_render_check=False)
    assert DQN("MlpPolicy", name, learning_starts=8, buffer_size=64, seed=1).learn(32).num_timesteps == 32


@both
@pytest.mark.parametrize("kind", [DummyVecEnv, SubprocVecEnv])
def test_ppo_trains_on_several_with_a_time_limit(name, kind):
    envs = make_vec_env(name, 2, seed=1, env_kwargs={"max_episode_steps": 4}, vec_env_cls=kind)
    model = PPO("MlpPolicy", envs, n_steps=8, batch_size=16, seed=1).learn(16)
    assert [episode["l"] for episode in model.ep_info_buffer] == [4] * 4
    assert envs.render().ndim == 3
    envs.close()
