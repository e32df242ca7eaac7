"""Sweeps in a real kernel."""

import psutil
import pytest
from jupyter_client.manager import start_new_kernel

from tests.lab import wait_until

pytestmark = pytest.mark.slow

CELL = """
class Ant(Sprite):
    def walk(self):
        self.move(({speed}, 0))
        return RUNNING

class Twice(Decorator):
    def tick(self, run):
        return [super(Twice, self).tick(run) for _ in range(2)][-1]

tree = Twice(Sequence(Condition(lambda ant: ant.position.x < {limit}), Action(Ant.walk)))
"""
TRIAL = """
def trial(seed, tree):
    world = World()
    world.add(Ant((20, 20)), tree)
    return record(world, ticks=30)[-1].values["position"][0]
"""
ENDLESS = """
from unittest.mock import patch

def endless(seed):
    while seed >= 3:
        pathlib.Path(f"stuck-{{seed}}").touch()
    return seed

with joblib.parallel_config(n_jobs={n_jobs}), patch("btlab.experiments.progress.INTERVAL", 0):
    kept = sweep(endless, 40)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("kernel")


@pytest.fixture(scope="module")
def kernel(folder):
    manager, client = start_new_kernel(cwd=folder)
    run(client, "import joblib, os, pathlib\nfrom btlab import *")
    yield manager, client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def run(client, cell, hook=lambda content: None):
    """Return the contents of a cell's messages."""
    messages = []

    def keep(message):
        messages.append(message["content"])
        hook(message["content"])

    reply = client.execute_interactive(cell, output_hook=keep, timeout=120)
    assert reply["content"]["status"] == "ok", reply["content"]
    return messages


def printed(client, cell):
    return "".join(content.get("text", "") for content in run(client, cell))


def test_it_uses_every_core_unless_it_is_told_otherwise(kernel):
    run(kernel[1], "sweep(lambda seed: seed, 2)")
    workers = printed(kernel[1], "import multiprocessing as m; print(len(m.active_children()))")
    cores = int(printed(kernel[1], "print(joblib.cpu_count())"))
    assert int(workers) == (cores if cores > 1 else 0)


def test_a_cell_that_is_edited_and_run_again_reaches_the_workers(kernel):
    client = kernel[1]
    run(client, TRIAL)
    for speed, limit, end in (1, 99, 50), (2, 99, 80), (2, 30, 30):
        run(client, CELL.format(speed=speed, limit=limit))
        sweeping = "print({row['result'] for row in sweep(trial, 4, tree=tree)})"
        assert printed(client, sweeping) == f"{{{end}.0}}\n"


CACHES = """
import functools

@functools.cache
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)

class Sums:
    @functools.cached_property
    def first(self):
        return fib(60)

    @functools.lru_cache(maxsize=2)
    def second(self):
        return 1

print([row["result"] for row in sweep(lambda seed: Sums().first + Sums().second(), 2)])
"""


def test_a_notebooks_cached_functions_work(kernel):
    assert printed(kernel[1], CACHES) == f"{[1_548_008_755_921] * 2}\n"


def test_the_progress_bar_is_one_output_that_ends_empty(kernel):
    shown = [it for it in run(kernel[1], "sweep(lambda seed: seed, 5);") if "data" in it]
    assert len({each["transient"]["display_id"] for each in shown}) == 1
    assert "<progress" in shown[1]["data"]["text/html"]
    assert shown[0]["data"] == shown[-1]["data"] == {}


def is_busy(process):
    try:
        return process.status() == psutil.STATUS_RUNNING
    except psutil.NoSuchProcess:  # An interrupt also ends the idle workers of earlier sweeps.
        return False


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_an_interrupt_keeps_the_rows_and_leaves_no_worker_running(kernel, folder, n_jobs):
    manager, client = kernel
    for mark in folder.glob("stuck-*"):
        mark.unlink()

    def interrupt_after_three(message):
        if message.get("data", {}).get("text/plain") == "3 of 40 trials":
            wait_until(lambda: len(list(folder.glob("stuck-*"))) == n_jobs, "all are stuck", 60)
            manager.interrupt_kernel()

    run(client, ENDLESS.format(n_jobs=n_jobs), interrupt_after_three)
    assert printed(client, "print([row['seed'] for row in kept])") == "[0, 1, 2]\n"
    assert "The sweep was interrupted." in printed(client, "print(kept)")
    family = psutil.Process(manager.provisioner.pid).children(recursive=True)
    wait_until(lambda: not any(map(is_busy, family)), "all rest")
    assert printed(client, "print(len(sweep(endless, 3)))") == "3\n"
