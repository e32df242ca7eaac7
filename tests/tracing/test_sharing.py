"""A recording's memory and file follow what changed, and its values stay true."""

import json
import pickle
import re
import tracemalloc
from collections import deque
from copy import deepcopy
from pathlib import Path
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from btlab import Blackboard, Effect, Recording, Set, Sprite, Stub, TreeError, World, debug, record
from btlab.tracing.model import plain
from btlab.tracing.model.rope import BRANCHES, PIECE, pieces, rope_of
from btlab.views.panels import picture_of


def depth(rope):
    if isinstance(rope, str):
        assert len(rope) <= PIECE
        return 0
    assert len(rope) <= BRANCHES
    return 1 + max(map(depth, rope), default=0)


@pytest.mark.parametrize("letters", ["0", "01", "abcdefghij"])
def test_a_rope_spells_its_text_and_stays_shallow_through_any_edits(letters):
    random, text, rope = Random(0), "", ""
    for _ in range(150):
        for _ in range(random.choice([0, 1, 1, 5])):
            start = random.choice([0, len(text), random.randint(0, len(text))])
            cut, added = (random.choice([0, 1, 30, 700, 5000]) for _ in "ab")
            text = text[:start] + "".join(random.choices(letters, k=added)) + text[start + cut :]
        rope = rope_of(text, rope)
        assert "".join(pieces(rope)) == text
        assert depth(rope) <= 4
        assert len(list(pieces(rope))) <= 2 + len(text) / 30


def numbers(count):
    return Random(0).sample(range(10**6), count)


def set_a_cell(grid, n):
    grid[n * 37 % 100][n * 11 % 100] = n


def set_two_cells(grid, n):
    grid[n * 37 % 100][n * 11 % 100] = "wall"
    grid[(n - 3) * 37 % 100][(n - 3) * 11 % 100] = 1


CHANGES = {
    "nothing": (lambda: [numbers(100) for _ in range(100)], lambda it, n: None),
    "a cell": (lambda: [[0] * 100 for _ in range(100)], set_a_cell),
    "two cells": (lambda: [[0] * 100 for _ in range(100)], set_two_cells),
    "a cell of a maze": (lambda: np.random.default_rng(0).integers(2, size=(100, 100)), set_a_cell),
    "both ends": (lambda: deque(numbers(5000), 5000), lambda it, n: it.append(n)),
    "the start": (lambda: numbers(5000), lambda it, n: it.insert(0, n)),
    "the end": (lambda: numbers(5000), lambda it, n: it.append((n, n))),
    "a set": (lambda: set(numbers(5000)), lambda it, n: it.add(n * 7919)),
    "a dict": (lambda: dict.fromkeys(numbers(3000), 0), lambda it, n: it.update({n: n})),
    "an object": (lambda: SimpleNamespace(a=numbers(3000)), lambda it, n: it.a.pop(n)),
}


def changing(name):
    make, change = CHANGES[name]

    def act(agent):
        agent.n += 1
        change(agent.it, agent.n)

    return act, Blackboard(n=0, it=make())


def memory_of(make):
    tracemalloc.start()
    try:
        made = make()
        return made, tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", CHANGES)
def test_a_small_change_to_a_large_value_adds_little_to_the_file_and_is_true(name, tmp_path):
    act, agent = changing(name)
    sizes = []
    for ticks in 0, 40:
        (rec := record(Effect(act), agent, ticks=ticks)).save(tmp_path / "run.json")
        sizes.append((tmp_path / "run.json").stat().st_size)
    assert (sizes[1] - sizes[0]) / 40 < 1500 < len(json.dumps(plain(agent.it))) / 10
    for frame, loaded in zip(rec, Recording.load(tmp_path / "run.json"), strict=True):
        assert frame.values == loaded.values == plain(agent)
        act(agent)


@pytest.mark.parametrize("name", ["nothing", "a cell", "both ends"])
def test_a_small_change_to_a_large_value_takes_little_memory(name):
    act, agent = changing(name)
    few, many = (memory_of(lambda n=n: record(Effect(act), agent, ticks=n))[1] for n in (5, 35))
    assert (many - few) / 30 < 3000


def test_a_long_string_that_grows_is_shared(tmp_path):
    rec = record(Set("log", lambda a: a.log + 'é"\n' * 5), Blackboard(log=""), ticks=500)
    rec.save(tmp_path / "run.json")
    assert (tmp_path / "run.json").stat().st_size < 500 * 600
    assert Recording.load(tmp_path / "run.json")[300].values == {"log": 'é"\n' * 1500}


def test_a_value_that_many_sprites_hold_is_kept_once():
    world, grid = World(), [numbers(100) for _ in range(10)]
    world.blackboard.grid = grid
    for _ in range(3):
        world.add(Sprite(grid=grid), Effect(lambda sprite: sprite.grid[0].append(1)))
    stored = record(world, ticks=2)[2].stored
    holders = [stored.blackboard, *(agent.fields for agent in stored.agents.values())]
    assert len({id(fields.kept["grid"]) for fields in holders}) == 1
    assert stored.blackboard["grid"][0][100:] == [1] * 6


@pytest.mark.parametrize(("old", "new"), [([1], [True]), ({"a": [1]}, {"a": [1.0]}), ([], {})])
def test_a_change_of_type_inside_a_value_is_recorded(old, new):
    rec = record(Set("it", new), Blackboard(it=old), ticks=1)
    assert [repr(frame.values["it"]) for frame in rec] == [repr(old), repr(new)]


def test_what_a_frame_gives_is_plain_and_may_be_changed_freely():
    world, value = World(), {"text": 0, "rows": [numbers(200), {"a": []}]}
    world.add(Sprite(it=deepcopy(value)), Stub("a"))
    world.blackboard.it = deepcopy(value)
    rec = record(world, ticks=2)
    for given in rec[1].values, rec[1].blackboard:
        assert (type(given), repr(given["it"])) == (dict, repr(value))
        given["it"]["rows"][0].clear()
        given.clear()
    assert [(frame.values["it"], frame.blackboard["it"]) for frame in rec] == [(value, value)] * 3
    assert pickle.loads(pickle.dumps(rec[1].stored.blackboard)) == {"it": value}


def test_the_stage_draws_long_looks_and_waypoints(tmp_path):
    def picture(**fields):
        world = World()
        world.add(Sprite((300, 200), radius=80, **fields), Stub("a"))
        record(world, ticks=1).save(tmp_path / "run.json")
        return picture_of(debug(Recording.load(tmp_path / "run.json")), 0.5).tobytes()

    points = [(300 + n * np.cos(n), 200 + n * np.sin(n)) for n in range(60)]
    assert len({picture(), picture(look=points), picture(waypoints=points)}) == 3


def test_a_large_value_of_format_1_opens_whole_and_is_saved_smaller(tmp_path):
    document = json.loads((Path(__file__).parent / "storage/recording-v1.json").read_bytes())
    value = {"text": 0, "rows": [{}] * 120_000}
    for row in document["values"]:
        row["it"] = value
    (tmp_path / "old.json").write_text(json.dumps(document))
    Recording.load(tmp_path / "old.json").save(tmp_path / "new.json")
    assert Recording.load(tmp_path / "new.json")[3].values["it"] == value
    assert (tmp_path / "new.json").stat().st_size < len(json.dumps(value))


@pytest.mark.parametrize(
    ("texts", "reference", "message"),
    [
        (["{}"], {"text": 1}, "in values[0], there is no texts[1]"),
        (["{}"], {"txet": 0}, "in values[0], 'text' is missing from 'it'"),
        (["{}"], {"text": -1}, "must be bigger than or equal to 0"),
        ([[0]], {"text": 0}, "in texts[0], there is no texts[0]"),
        ([7], {"text": 0}, "texts[0] is 7, but must be string or array"),
        (["", *([n, n] for n in range(40))], {"text": 40}, "limit of 200,000,000 characters"),
        (["{}", *([n] for n in range(60))], {"text": 60}, "depth limit of 50"),
        (['{"a"', ":", [0, 1]], {"text": 2}, "file is damaged (Expecting value"),
    ],
)
def test_a_damaged_text_gets_a_clear_error(tmp_path, texts, reference, message):
    record(Stub("a"), Blackboard(it={}), ticks=1).save(path := tmp_path / "run.json")
    document = json.loads(path.read_bytes())
    document["texts"], document["values"][0]["it"] = texts, reference
    path.write_text(json.dumps(document))
    with pytest.raises(TreeError, match=re.escape(message)):
        Recording.load(path)[1].values  # noqa: B018


class Slotted(Sprite):
    __slots__ = ("late",)


@pytest.mark.parametrize(
    ("kind", "change", "expected"),
    [
        (Sprite, lambda it: setattr(it, "n", True), {"n": True}),
        (Sprite, lambda it: setattr(it, "n", np.ones(2)), {"n": [1.0, 1.0]}),
        (Sprite, lambda it: setattr(it, "late", 2), {"n": 1, "late": 2}),
        (Slotted, lambda it: setattr(it, "late", 2), {"n": 1, "late": 2}),
        (Sprite, lambda it: setattr(it, "late", vars(it).pop("n")), {"late": 1}),
        (Sprite, lambda it: delattr(it, "n"), {}),
    ],
)
def test_a_sprite_that_has_been_still_is_recorded_when_it_changes(kind, change, expected):
    world = World()
    world.add(kind(name="it", n=1), Effect(lambda it: it.world.ticks == 3 and change(it)))
    rec = record(world, ticks=4)
    own = [{k: frame.values[k] for k in ("n", "late") if k in frame.values} for frame in rec]
    assert repr(own) == repr([{"n": 1}] * 3 + [expected] * 2)
