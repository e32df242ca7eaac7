"""The watchdog stops what is stuck, and nothing else."""

import multiprocessing
import os
import time
from contextlib import suppress

import pytest

from btlab import RUNNING, Action, Blackboard, Condition, Stub, TreeError, debug
from btlab.trees import watchdog


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(watchdog, "LIMIT", 0.05)


def spin(agent):
    while True:
        with suppress(Exception):
            agent.n = 0


def doze(agent):
    while True:
        time.sleep(0.01)


def swallow(agent):
    with suppress(BaseException):
        spin(agent)
    return RUNNING


@pytest.mark.parametrize("leaf", [doze, swallow])
def test_a_tick_that_is_stuck_gives_no_frame(leaf):
    view = debug(Action(leaf))
    with pytest.raises(TreeError, match="limit for one tick"):
        view.step()
    assert view.recording.ticks == 0


@pytest.mark.parametrize(
    "act", [lambda view: view.step(), lambda view: view.set("n", 1)], ids=["step", "set"]
)
def test_an_endless_script_is_stopped(act):
    view = debug(Stub("a"), Blackboard(n=0), script={0: spin})
    with pytest.raises(TreeError, match=r"Stopped after 0\.05 s.* loop"):
        act(view)


def test_so_is_a_leaf_that_is_endless_only_in_a_fork():
    view = debug(Condition(lambda a: a.n == 0 or spin(a)), Blackboard(n=0), ticks=3)
    view.seek(1)
    view.set("n", 1)
    with pytest.raises(TreeError, match="limit for one tick"):
        view.step()


def test_a_leaf_that_waits_in_a_debugger_is_left_alone():
    def interaction(agent):  # This is the function in which pdb waits for a command.
        time.sleep(0.7)
        return RUNNING

    assert debug(Action(interaction), ticks=1).recording[-1].status is RUNNING


@pytest.mark.parametrize(("used", "counted"), [(0.2, 0.2), (0.05, 0.05), (0.001, 0.2), (0.8, 0.2)])
def test_time_that_the_machine_gives_to_others_does_not_count(used, counted):
    assert watchdog._counted(used) == counted


def stop_in_a_worker():
    os._exit("limit for one tick" not in repr(debug(Action(spin), ticks=1)))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Only a forked process inherits the watchdog.")
@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_a_forked_worker_has_a_watchdog_too():
    debug(Stub("a"), ticks=1)
    worker = multiprocessing.get_context("fork").Process(target=stop_in_a_worker)
    worker.start()
    worker.join(30)
    worker.kill()
    assert worker.exitcode == 0
