import multiprocessing
import signal
import sys
import threading
from functools import partial

import clawfin
import pytest


def stepper(env, action):
    """Only `step` is called later, so it alone can be what releases the lock."""
    env.reset(seed=1)
    return partial(env.step, action)


@pytest.mark.parametrize(
    "make",
    [
        lambda: clawfin.Ocean(count=20_000).step,
        lambda: partial(clawfin.Machine(dolls=360).step, 20),
        lambda: stepper(clawfin.ClawVectorEnv(1), [5]),
        lambda: stepper(clawfin.FishVectorEnv(64), [0] * 64),
    ],
)
def test_another_thread_runs_during_a_step(make):
    """With so long an interval, only a call that releases the lock lets the other thread go on."""
    step, gate, has_run, usual = make(), threading.Lock(), [], sys.getswitchinterval()
    step()
    gate.acquire()
    other = threading.Thread(target=lambda: has_run.append(gate.acquire()))
    sys.setswitchinterval(1000)
    try:
        other.start()
        gate.release()
        for _ in range(200):
            if not has_run:
                step()
        has_run_during_a_step = bool(has_run)
    finally:
        sys.setswitchinterval(usual)
        other.join()
    assert has_run_during_a_step


def played(threads=None):
    if threads:
        clawfin.set_threads(threads)
    ocean = clawfin.Ocean(count=5000)
    ocean.step(3)
    return ocean.hash(), clawfin.FishVectorEnv(4).reset(seed=1)[0].tolist()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_and_forks_change_nothing():
    expected = played(1)
    assert played(3) == expected
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(played).get(timeout=120) == expected
    # The fork comes right after the threads start, and the child may want others.
    for threads in None, 1, 2:
        clawfin.set_threads(4)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.apply_async(played, [threads]).get(timeout=120) == expected


@pytest.mark.parametrize(
    "call",
    [
        lambda: clawfin.Ocean().step(10**12),
        lambda: clawfin.Evolution(arena={"ticks": 10**7}).advance(),
        lambda: clawfin.fitness({}, 1, {"ticks": 10**7}),
    ],
)
def test_a_signal_ends_a_long_call(call):
    usual = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.3)
    with pytest.raises(KeyboardInterrupt):
        call()
    signal.signal(signal.SIGALRM, usual)
