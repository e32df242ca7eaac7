"""A sweep gives the same rows wherever it runs."""

import importlib
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial, wraps
from itertools import islice
from random import Random, choice, random, uniform

import joblib
import pytest
from dask.sizeof import sizeof

from btlab import Action, Condition, Selector, Sequence, Sprite, record, sweep
from btlab.worlds import Duck, Pond
from btlab.worlds.pond import SWIM, Fox

pytestmark = pytest.mark.slow
SEEN = []


class Greedy(Duck):
    hatched = 0

    def __init__(self, **fields):
        super().__init__(**fields)
        Greedy.hatched += 1
        SEEN.append(self)


@pytest.fixture(scope="module")
def cluster():
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    options["scheduler_kwargs"]["allowed_failures"] = 0  # Or it would kill four workers in turn.
    with (
        LocalCluster(n_workers=2, threads_per_worker=2, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(params=["one process", "two processes", "threads", "dask"])
def mode(request):
    options = {"n_jobs": 1 if request.param == "one process" else 2}
    if request.param == "threads":
        options["backend"] = "threading"
    if request.param == "dask":
        options |= {"backend": "dask", "client": request.getfixturevalue("cluster")}
        options["wait_for_workers_timeout"] = 120  # A busy machine is slow to replace dead ones.
    with joblib.parallel_config(**options):
        yield request.param


def swim(seed, tree, sight):
    rec = record(Pond(tree, duck=Greedy(sight=sight), seed=seed), ticks=40)
    return {"meals": rec[-1].values["meals"], "x": rec[-1].values["position"][0]}


def test_the_rows_are_those_of_a_plain_loop(mode):
    eager = Selector(Sequence(Condition(lambda d: d.hunger > 2), Action(Greedy.eat)), SWIM)
    trees = {"usual": SWIM, "eager": eager}
    expected = [
        {"seed": seed, "tree": name, "sight": sight} | swim(seed, tree, sight)
        for name, tree in trees.items()
        for sight in (60, 500)
        for seed in range(3)
    ]
    SEEN.clear()
    assert len({row["x"] for row in expected}) > 4
    assert sweep(swim, seeds=3, tree=trees, sight=[60, 500]) == expected


def test_the_trials_run_where_joblib_is_told(mode, request):
    pids = {row["result"] for row in sweep(lambda seed: os.getpid())}
    assert (pids == {os.getpid()}) == (mode in ("one process", "threads"))
    if mode == "dask":
        assert pids <= set(request.getfixturevalue("cluster").run(os.getpid).values())


def test_no_trial_sees_what_another_changed_and_nor_does_the_caller(mode):
    def trial(seed, items, sprite):
        items.append(Greedy())
        sprite.radius += 1
        Fox.max_speed += 1
        Fox.naps = getattr(Fox, "naps", 0) + 1
        return {
            "all": [len(items), len(SEEN), sprite.radius, Fox.max_speed, Fox.naps, Greedy.hatched]
        }

    SEEN.clear()
    Greedy.hatched, items, sprite, method = 0, [], Sprite(radius=5), Greedy.__init__
    rows = sweep(trial, seeds=6, items=[items], sprite=sprite)
    assert [row["all"] for row in rows] == [[1, 1, 6, 4, 1, 1]] * 6
    assert (items, SEEN, sprite.radius, Fox.max_speed, Greedy.hatched) == ([], [], 5, 3, 0)
    assert Greedy.__init__ is method


def test_a_change_to_one_of_btlabs_classes_reaches_the_trials(mode, monkeypatch):
    monkeypatch.setattr(Fox, "max_speed", 9)
    monkeypatch.setattr(Duck, "is_hungry", lambda duck: "always")
    rows = sweep(lambda seed: {"is": [Pond().fox.max_speed, Duck().is_hungry()]}, seeds=1)
    assert rows[0]["is"] == [9, "always"]


def test_any_kind_of_value_on_one_of_btlabs_classes_reaches_each_trial_anew(mode, monkeypatch):
    monkeypatch.setattr(Duck, "spots", [1, 2], raising=False)
    monkeypatch.setattr(Duck, "twice", property(lambda duck: 2 * duck.radius), raising=False)

    def trial(seed):
        Duck.spots.append(seed)
        return {"is": [*Duck.spots, Duck(radius=4).twice]}

    assert [row["is"] for row in sweep(trial, seeds=4)] == [[1, 2, n, 8] for n in range(4)]
    assert Duck.spots == [1, 2]


def test_a_method_that_is_wrapped_moved_or_deleted_is_so_in_the_trials(mode, monkeypatch):
    is_hungry, init = Duck.is_hungry, Duck.__init__
    monkeypatch.setattr(Duck, "is_hungry", wraps(is_hungry)(lambda duck: not is_hungry(duck)))
    monkeypatch.setattr(Duck, "__init__", lambda duck: init(duck, name="donald"), raising=False)
    monkeypatch.setattr(Duck, "paddle", Duck.sleep)
    monkeypatch.setattr(Duck, "_secret", 2, raising=False)
    monkeypatch.delattr(Fox, "max_speed")

    def trial(seed):
        duck = Duck()
        facts = [duck.is_hungry(), duck.name, Duck.paddle.__name__, duck._secret]
        return {"is": facts, "speed": Fox.max_speed}

    expected = {"is": [True, "donald", "sleep", 2], "speed": Sprite.max_speed}
    assert trial(0) == expected
    assert sweep(trial, seeds=3) == [{"seed": seed} | expected for seed in range(3)]
    monkeypatch.undo()
    assert sweep(lambda seed: Fox.max_speed + Duck().is_hungry(), seeds=3)[2]["result"] == 3


def test_pythons_own_random_numbers_follow_the_seed(mode):
    rows = sweep(lambda seed: {"drawn": [random(), choice(range(999))]}, seeds=8)
    dice = map(Random, range(8))
    assert [row["drawn"] for row in rows] == [[it.random(), it.choice(range(999))] for it in dice]


def test_another_thread_does_not_use_up_a_trials_random_numbers(mode):
    def trial(seed):
        first = random()
        for work in partial(sizeof, list(range(99))), partial(uniform, 0, 1):
            with ThreadPoolExecutor() as elsewhere:
                elsewhere.submit(work).result()
        return {"drawn": [first, choice(range(999)), uniform(0, 1)]}

    dice = map(Random, range(4))
    expected = [[it.random(), it.choice(range(999)), it.uniform(0, 1)] for it in dice]
    assert [row["drawn"] for row in sweep(trial, seeds=4)] == expected
    assert type(choice.__self__) is Random


def test_lambdas_keep_their_names_and_printed_text_its_order(mode, capsys):
    def trial(seed):
        print(seed, Condition(lambda duck: duck.hunger > 50).name)
        return seed

    sweep(trial, seeds=4)
    assert capsys.readouterr().out == "".join(f"{n} duck.hunger > 50\n" for n in range(4))


def test_a_trial_may_sweep(mode):
    rows = sweep(lambda seed: len(sweep(lambda seed: 1, seeds=seed + 1)), seeds=3)
    assert [row["result"] for row in rows] == [1, 2, 3]


def test_the_users_module_and_folder_are_as_the_caller_has_them_now(mode, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "map.txt").write_text("#.#")

    def trial(seed):
        game.SPEED = seed
        return game.play()

    for bonus in 1, 100:
        source = f"SPEED = 0\ndef play(): return SPEED + len(open('map.txt').read()) + {bonus}"
        (tmp_path / "my_game.py").write_text(source)
        game = importlib.import_module("my_game")
        results = [row["result"] for row in sweep(trial, seeds=3)]
        del sys.modules["my_game"]
        assert results == [bonus + 3, bonus + 4, bonus + 5] and game.SPEED == 0


@pytest.mark.parametrize("mode", ["two processes", "dask"], indirect=True)
def test_a_trial_that_kills_its_worker_is_found_and_the_rest_are_run(mode):
    results = sweep(lambda seed: os._exit(1) if seed == 5 else seed, seeds=12)
    assert [row["result"] for row in results] == [n for n in range(12) if n != 5], repr(results)
    [failure] = results.failures
    assert failure.seed == 5 and "process died" in failure.error


def test_a_sweep_gives_up_if_its_workers_keep_dying(monkeypatch):
    monkeypatch.setattr("btlab.experiments.running.MAX_DEATHS", 1)
    with joblib.parallel_config(n_jobs=2):
        results = sweep(lambda seed: os._exit(1), seeds=50)
    assert repr(results).startswith("Incomplete: 0 of 50 trials gave a result. The sweep stopped")


def test_rows_are_kept_when_joblib_itself_fails(monkeypatch):
    def lose_the_cluster(parallel, calls):
        for function, arguments, _ in islice(calls, 3):
            yield function(*arguments)
        raise OSError("no scheduler")

    monkeypatch.setattr(joblib.Parallel, "__call__", lose_the_cluster)
    results = sweep(lambda seed: seed)
    assert len(results) == 3 and "stopped by OSError('no scheduler')" in repr(results)
