import socket

import clawfin.ray
import ray
from clawfin import Evolution


def test_ray_breeds_the_same_winner_as_this_process(monkeypatch):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run this through .ci/python"
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    settings = {"population": 6, "generations": 3, "oceans": 2, "arena": {"count": 30, "ticks": 300}}
    local, spread = Evolution(**settings), Evolution(**settings)
    while local.advance():
        pass
    ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=10**8, _node_ip_address="127.0.0.1")
    try:
        generations = list(iter(lambda: clawfin.ray.advance(spread), None))
    finally:
        ray.shutdown()
    assert (len(generations), generations) == (3, local.generations())
    assert (spread.winner(), spread.to_toml(), spread.to_bytes()) == (local.winner(), local.to_toml(), local.to_bytes())
