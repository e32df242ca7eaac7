"""Drawings are recorded data, cost nothing while they stay the same, and never change a run."""

import json
import random
from collections import Counter, deque

import numpy as np
import pytest

from btlab import Effect, Recording, Sprite, TileWorld, TreeError, World, debug, record, worlds
from btlab.tracing.live import artist, undoing


class Bag:
    __slots__ = ("coins", "unset")

    def __init__(self):
        self.coins = [1]


class Walker(Sprite):
    def __init__(self):
        super().__init__((45, 45), steps=0, log=deque([1]), seen={1}, tally=Counter("aab"))
        self._bag, self._grid, self._dice = Bag(), np.zeros(2), np.random.default_rng(0)

    def stroll(self):
        """Go somewhere that depends on everything that a drawing might have changed."""
        world, bag = self.world, self._bag
        self.steps += 1
        self.knows = [
            *(world.random.random(), self.brain.random.random(), self._dice.random()),
            *(len(world.sprites), world.tiles[2, 1], list(world.blackboard), world.ticks),
            *(bag.coins, hasattr(bag, "unset"), self._grid.sum(), hasattr(self, "_new")),
        ]
        self.push((1, 0))


MEDDLING = [
    "self.world.random.random()",
    "self.brain.random.random()",
    "self._dice.random()",
    "self.steps += 1",
    "self._new = 1",
    "del self.steps",
    "self.position += (1, 0)",
    "self.push((0, 1))",
    "self.log.append(2); self.seen.add(2); self.tally['a'] += 1",
    "self._bag.coins.append(2); self._bag.unset = 1",
    "self._grid += 1",
    "self.world.blackboard.flag = 1",
    "self.world.tiles[2, 1] = '#'",
    "self.world.add(Sprite())",
    "self.world.remove(self)",
    "self.world.route(self, (75, 75))",
]


def corridor(meddling):
    def on_draw(self, pen):
        exec(meddling)
        pen.circle((0, 0), 1)

    world = TileWorld(["#####", "#   #", "#   #", "#####"])
    world.add(type("Walker", (Walker,), {"on_draw": on_draw})(), Effect(Walker.stroll))
    return world


@pytest.mark.parametrize("meddling", MEDDLING)
def test_what_a_drawing_changes_is_put_back(meddling):
    assert list(record(corridor(meddling), ticks=3).store) == list(
        record(corridor("pass"), ticks=3).store
    )


def test_a_drag_and_node_by_node_draw_more_often_than_a_replay_and_still_agree():
    view = debug(corridor("; ".join(MEDDLING[:5])), ticks=3)
    view.drag("walker", (50, 60))
    view.step(2)
    view.previous_node()
    assert view.state.error is None
    assert view.state.stored.drawings.by_owner["walker"].load.shapes == 1
    fork = view.recording.fork(5)
    assert list(fork.store) == list(view.recording.store)
    assert not fork.live.departure


def test_a_drawing_may_differ_in_a_replay_and_leaves_the_module_random_alone():
    counter = iter(range(1000))

    class Sparks(World):
        def on_draw(self, pen):
            pen.circle((random.random(), next(counter)), 1)

    before = random.getstate()
    assert not record(Sparks(), ticks=3).fork(2).live.departure
    assert random.getstate() == before


@pytest.mark.parametrize(
    "make",
    [it for it in map(vars(worlds).get, worlds.__all__) if issubclass(it, World)],
)
def test_a_shipped_world_leaves_nothing_to_undo(make):
    world = make()
    for _ in range(5):
        world.step()
    before = list(undoing._states(world))
    artist.Artist().draw(world, world.size)
    assert [state for _, _, state in before] == [kind.read(it) for it, kind, _ in before]


class Dots(World):
    """A hundred shapes that stand still, and one that moves on tick 3."""

    def on_draw(self, pen):
        for x in range(100):
            pen.circle((x, 0), 1)
        pen.text(self.ticks >= 3, (50, 50))


class Flash(Sprite):
    def on_draw(self, pen):
        if self.world.ticks in (1, 2):
            pen.arrow(self.position, (9, 9), color=("red", "#00f8"), layer="ranges")
            pen.plain()

    def update(self):
        if self.world.ticks == 2 and self.name == "flash2":
            self.world.remove(self)


def saved(recording, folder):
    recording.save(folder / "saved.json")
    return json.loads((folder / "saved.json").read_text())


def test_frames_share_what_has_not_changed(tmp_path):
    recording = record(Dots(), ticks=6)
    document = saved(recording, tmp_path)
    assert [frame["tick"] for frame in document["frames"] if "drawn" in frame] == [0, 3]
    assert len(document["marks"]) == 102
    for each in recording, Recording.load(tmp_path / "saved.json"):
        drawings = [stored.drawings for stored in each.store]
        assert len(set(map(id, drawings))) == 2
        assert len({id(mark) for it in drawings for mark in it.by_owner[None]}) == 102


def test_a_loaded_recording_has_the_drawings_as_they_came_and_went(tmp_path):
    def drawings(recording):
        return [
            {name: (list(it), it.is_plain, it.load) for name, it in each.drawings.by_owner.items()}
            for each in recording.store
        ]

    world = Dots()
    world.add(Flash()), world.add(Flash())
    saved(recording := record(world, ticks=4), tmp_path)
    assert [len(each) for each in drawings(recording)] == [1, 3, 2, 1, 1]
    assert drawings(Recording.load(tmp_path / "saved.json")) == drawings(recording)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("marks", 0, 0), "script", r"marks\[0\]\[0\] is of no known kind"),
        (("marks", 0, 1), [1, 2], "a circle cannot have 2 numbers"),
        (("marks", 0, 2, 0), '"><b>', r"marks\[0\]\[2\]\[0\] .* must match"),
        (("marks", 100, 3), 0, "a text cannot have the width 0"),
        (("marks", 100, 6), "a" * 201, "200"),
        (("sheets", 0, 0), 999, r"there is no marks\[999\]"),
        (("frames", 0, "drawn", 0, 0), "ghost", "'ghost', but no such sprite"),
        (("frames", 0, "drawn", 0, 1), [99], r"there is no sheets\[99\]"),
        (("frames", 0, "drawn", 0, 1), [0] * 700, "limit of 20,000 shapes"),
    ],
)
def test_a_damaged_drawing_is_refused(tmp_path, path, value, message):
    part = document = saved(record(Dots(), ticks=1), tmp_path)
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    (tmp_path / "saved.json").write_text(json.dumps(document))
    with pytest.raises(TreeError, match=f"damaged.*{message}"):
        Recording.load(tmp_path / "saved.json")
