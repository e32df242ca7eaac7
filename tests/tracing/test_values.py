"""How the things that students keep in fields are recorded."""

import gc
import json
import queue
from array import array
from collections import Counter, OrderedDict, UserList, defaultdict, deque, namedtuple
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from enum import Enum, IntEnum, StrEnum
from fractions import Fraction
from functools import partial
from pathlib import PurePosixPath
from random import Random
from reprlib import recursive_repr
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from btlab import Blackboard, Effect, Recording, Sprite, Stub, Vector, World, compare, record
from btlab.tracing.model import plain, transcript

Mood = Enum("Mood", "CALM CROSS")
Gear = IntEnum("Gear", "LOW HIGH")
Side = StrEnum("Side", "LEFT RIGHT")
Pair = namedtuple("Pair", "a b")


@dataclass
class Box:
    held: object = None


@dataclass(slots=True)
class Secretive:
    shown: int = 0
    held: object = field(default=None, repr=False)


class Bare:
    def __init__(self, held=None):
        self.held = held


class Slotted:
    __slots__ = ("held", "unset")

    def __init__(self, held=None):
        self.held = held


class Named(Bare):
    def __repr__(self):
        return "<sword 13>"


class Frank(Bare):
    def __repr__(self):
        return f"<holding {self.held}>"


class Broken(Bare):
    def __repr__(self):
        raise ValueError


class Unlistable(Mapping):
    __getitem__ = __iter__ = __len__ = None


def recorded(value):
    found = record(Stub("a"), Blackboard(it=value), ticks=1)[1].values["it"]
    assert json.loads(json.dumps(found, allow_nan=False)) == found
    return found


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (np.bool_(False), False),
        (np.int8(3), 3),
        (np.float32(0.5), 0.5),
        (np.longdouble(0.5), 0.5),
        (np.float64("nan"), "nan"),
        (np.str_("a"), "a"),
        (np.complex64(1j), "1j"),
        (np.datetime64("2020-01-02T00:00:00.000000000"), "2020-01-02T00:00:00.000000000"),
        (np.array(7), 7),
        (np.eye(2, dtype=bool), [[True, False], [False, True]]),
        (np.array([1, np.inf]), [1.0, "inf"]),
        (np.zeros((2, 0)), [[], []]),
        (np.ma.array([1, 2], mask=[0, 1]), [1, None]),
        (np.array([(1, 0.5)], dtype="i4, f4"), [[1, 0.5]]),
        (np.array([{"a": np.int64(1)}, None]), [{"a": 1}, None]),
        ({(np.int64(1), np.int64(2)): 0, np.int64(3): 0}, {"(1, 2)": 0, "3": 0}),
        (array("i", [1, 2]), [1, 2]),
        ([[1, "a", None], (float("nan"), 2**2000)], [[1, "a", None], ["nan", "<2001-bit int>"]]),
        ([1e308, 0.5], ["1e+308", 0.5]),
        (Fraction(1, 2), 0.5),
        ({10, 9, "a"}, ["a", 10, 9]),
        (deque([Pair(1, 2)]), [[1, 2]]),
        (Counter("aab"), {"a": 2, "b": 1}),
        (defaultdict(list, a=[1]), {"a": [1]}),
        ([[0, 1]] * 2 + [{"a": []}] * 2, [[0, 1], [0, 1], {"a": []}, {"a": []}]),
        ({Mood.CALM: Gear.LOW}, {"Mood.CALM": "<Gear.LOW: 1>"}),
        ({1: "a", "1": "b", 2: "c"}, {"1 (int)": "a", "1": "b", "2": "c"}),
        ({1: "a", "1": "b", "1 (int)": "c"}, {"1 (int 2)": "a", "1": "b", "1 (int)": "c"}),
        ({Bare(): 1, Bare(): 2}, {"Bare(held=None) (Bare)": 1, "Bare(held=None) (Bare 2)": 2}),
        (Bare([1]), "Bare(held=[1])"),
        (Slotted(1), "Slotted(held=1)"),
        (Secretive(1, 2), "Secretive(shown=1, held=2)"),
        (Named(3), "<sword 13> with held=3"),
        (Broken(3), "<Broken> with held=3"),
        (Box(np.arange(2)), "Box(held=array([0, 1]))"),
        (Box(Vector(1 / 3, 2.0)), "Box(held=Vector(0.3333333333333333, 2))"),
        (Box(OrderedDict(a=1)), "Box(held=OrderedDict({'a': 1}))"),
    ],
)
def test_a_value_is_recorded_as(value, expected):
    assert repr(recorded(value)) == repr(expected)


@pytest.mark.parametrize(
    "value",
    [
        *(Mood.CALM, Gear.LOW, Side.LEFT, Decimal("1.5"), 1j, b"ab", range(3), date(2020, 1, 2)),
        *(PurePosixPath("a"), int, ValueError("no"), UserList([1]), Sprite(name="ant"), World()),
        *(Frank("tea"), Frank([1, 2]), SimpleNamespace(a=1), Box(Box("it's")), Box(Pair(1, 2))),
        Box([(1,), (), {1: {2}}, set(), frozenset({1}), deque([1]), Vector(1.0, 2.5), Mood.CALM]),
        Box(Blackboard(a=1.0)),
        Box(list(range(500))),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_repr_that_tells_everything_is_kept(value):
    assert recorded(value) == repr(value)


def test_a_container_that_cannot_be_listed_is_named():
    assert plain([Unlistable(), 1]) == ["<Unlistable>", 1]


def test_an_object_from_a_library_is_not_opened():
    assert plain([Random(0), Image.new("1", (2, 2))]) == [
        "<random.Random object>",
        "<PIL.Image.Image image mode=1 size=2x2>",
    ]


def test_a_large_list_that_many_objects_hold_in_private_is_searched_once(monkeypatch):
    grid, swords = list(range(100)), [Named(13) for _ in range(9)]
    for sword in swords:
        sword._grid = grid
    searched, search = [], gc.get_referents
    monkeypatch.setattr(gc, "get_referents", lambda it: searched.append(it) or search(it))
    assert plain(swords) == ["<sword 13>"] * 9
    assert sum(it is grid for it in searched) == 1


def test_the_contents_of_a_queue_are_recorded():
    (jobs := queue.PriorityQueue()).put((1, "eat"))
    assert "queue=[(1, 'eat')]" in plain(jobs)


@pytest.mark.parametrize("holder", [Box, Bare, Slotted, Named, Frank, partial(Secretive, 0)])
@pytest.mark.parametrize("make", [lambda: [0] * 2000, lambda: np.zeros(2000)])
def test_a_change_deep_inside_an_object_is_seen(holder, make):
    def run(index):
        def mark(agent):
            agent.it.held[index] = 1

        return record(Effect(mark, name="mark"), Blackboard(it=holder(make())), ticks=1)

    one, other = run(1000), run(1001)
    assert one[0].values == other[0].values != one[1].values != other[1].values


def test_numpy_fields_can_be_searched_compared_and_saved(tmp_path):
    def run(row):
        def walk(agent):
            agent.grid[row, agent.x] = 1
            agent.x += 1
            agent.arrived = agent.x > np.int64(2)

        return record(Effect(walk), Blackboard(x=0, arrived=False, grid=np.zeros((9, 9))), ticks=4)

    rec = run(4)
    assert rec.first(lambda frame: frame.values["arrived"]) == 3
    assert compare({"a": rec, "b": run(0)}).first_difference == 1
    rec.save(tmp_path / "run.json")
    assert Recording.load(tmp_path / "run.json") == rec


def test_numpy_is_recorded_as_an_agent_an_event_and_a_field_of_a_world():
    frame = record(Stub("a"), np.arange(2), events=[np.bool_(False)], ticks=1)[1]
    assert (frame.values, frame.event) == ({"value": [0, 1]}, False)
    world = World()
    world.add(Sprite())
    world.score, world.won = np.int64(3), np.bool_(True)
    assert {"score": 3, "won": True}.items() <= record(world, ticks=1)[1].stored.world.items()


def test_the_keys_of_an_agent_that_is_a_dict_are_kept_apart():
    assert record(Stub("a"), {1: "a", "1": "b"}, ticks=1)[1].values == {"1 (int)": "a", "1": "b"}


def test_another_sprite_is_named_and_not_copied():
    world = World()
    fox = world.add(Sprite(name="fox"))
    world.add(Sprite(name="duck", foe=fox, fears={fox: 2}, plan=Box([fox, world])), Stub("a"))
    values = record(world, ticks=1)[1].values
    assert (values["foe"], values["fears"]) == ("Sprite 'fox'", {"Sprite 'fox'": 2})
    assert values["plan"] == "Box(held=[Sprite 'fox', World])"


@dataclass(eq=False)
class Cell:
    at: tuple
    near: list
    dirt: int = 0

    def sweep(self): ...


class PlainCell:
    def __init__(self, at, near):
        self.at, self.near, self.dirt = at, near, 0


class ChattyCell(PlainCell):
    @recursive_repr()
    def __repr__(self):
        return f"<{self.at} beside {self.near}>"


CELLS = [
    *(Cell, PlainCell, ChattyCell),
    lambda at, near: Blackboard(at=at, near=near, dirt=0),
    lambda at, near: SimpleNamespace(at=at, near=near, dirt=0),
    lambda at, near: {"at": at, "near": near, "dirt": 0},
]


def linked_map(make, side=8):
    near = {(x, y): [] for x in range(side) for y in range(side)}
    cells = {at: make(at, near[at]) for at in near}
    for x, y in near:
        beside = (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)
        near[x, y] += [cells[at] for at in beside if at in cells]
    return cells


@pytest.mark.parametrize("make", CELLS)
@pytest.mark.parametrize("wrap", [dict, Box, lambda cells: Bare(Frank(cells))])
def test_every_cell_of_a_linked_map_is_recorded_with_its_links_visibly_cut(make, wrap):
    cells = linked_map(make)
    before = str(plain(wrap(cells)))
    last = cells[7, 7]
    (last if isinstance(last, dict) else vars(last))["dirt"] = 777
    after = str(plain(wrap(cells)))
    assert ("777" in before, "777" in after, "..." in after) == (False, True, True)
    assert len(after) < 500 * len(cells)


def test_a_linked_cell_shows_its_neighbours_in_brief():
    assert plain(linked_map(Cell, 2)[0, 0]) == (
        "Cell(at=(0, 0), near=[Cell(at=(1, 0), near=..., dirt=0), "
        "Cell(at=(0, 1), near=..., dirt=0)], dirt=0)"
    )


@pytest.mark.parametrize(
    "hold",
    [
        lambda cell: {cell: 1},
        lambda cell: {(cell, 1)},
        lambda cell: cell.sweep,
        lambda cell: partial(print, cell),
        lambda cell: ValueError(cell),
        lambda cell: {1: cell}.values(),
        lambda cell: np.array([cell]),
        lambda cell: UserList([cell]),
    ],
)
def test_a_linked_map_is_cut_wherever_it_is_held(hold):
    text = str(plain(hold(linked_map(Cell)[0, 0])))
    assert "..." in text
    assert len(text) < 500


def test_a_set_of_linked_cells_is_recorded_alike_in_a_replay():
    agent = Blackboard(seen=set(linked_map(PlainCell, 3).values()))
    assert record(Stub("a"), agent, ticks=1) == record(Stub("a"), agent, ticks=1)


def test_a_team_shows_each_mate_and_marks_the_way_back():
    team = [Blackboard(number=number) for number in range(11)]
    for each in team:
        each.mates = [other for other in team if other is not each]
    mates = record(Stub("a"), team[0], ticks=1)[1].values["mates"]
    assert [mate["number"] for mate in mates] == list(range(1, 11))
    assert mates[0]["mates"][:2] == ["...", {"number": 2, "mates": "..."}]


def test_lists_that_all_hold_each_other_are_cut():
    lists = [[] for _ in range(12)]
    for each in lists:
        each += lists
    assert len(str(plain(lists[0]))) < 200_000


def doubled(times):
    value = [0]
    for _ in range(times):
        value = [value, value]
    return value


@pytest.mark.parametrize(
    ("value", "end"),
    [
        (list(range(5000)), "979, '... and 4,020 more']"),
        (np.arange(5000), "979, '... and 4,020 more']"),
        (np.broadcast_to(0, (10**6, 10**6)), "more'], '... and 999,999 more']"),
        (dict.fromkeys(range(5000)), "'163': None, '... and 4,836 more': '...'}"),
        (
            {Pair(n, n): n for n in range(5000)},
            "b=20)': 20, 'Pair(... and 2 more)': 21, '... and 4,978 more': '...'}",
        ),
        (Box(list(range(5000))), "958, ... and 4,041 more])"),
        (doubled(60), "'... and 1 more']"),
    ],
    ids=["list", "array", "vast array", "dict", "large keys", "object", "shared lists"],
)
def test_a_value_past_the_limit_says_how_much_is_missing(value, end, monkeypatch):
    monkeypatch.setattr(transcript, "MAX_ITEMS", 1000)
    assert str(plain(value)).endswith(end)


def test_a_list_of_a_million_numbers_is_whole():
    numbers = list(range(1_000_000))
    assert plain(numbers) == numbers


def test_random_json_data_is_recorded_as_it_is():
    def make(depth):
        kind = random.randrange(3 if depth < 4 else 1)
        if kind == 0:
            return random.choice([0, 1, True, 1.0, None, "", "é", -2.5])
        items = [make(depth + 1) for _ in range(random.randrange(4))]
        return items if kind == 1 else {str(key): item for key, item in enumerate(items)}

    random = Random(0)
    for value in (make(0) for _ in range(500)):
        assert repr(plain(value)) == repr(value)
