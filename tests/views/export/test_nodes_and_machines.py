"""An export follows a node and not its path, and keeps the state diagrams and the sprite's name."""

import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image, ImageChops, ImageColor, ImageFilter, ImageSequence

from btlab import (
    SUCCESS,
    Sequence,
    Sprite,
    StateMachine,
    Stub,
    Transition,
    Wait,
    World,
    export,
    record,
)
from btlab.views.theme import INK
from btlab.worlds import Patrol, Pond
from tests.views.export.players import Player

DOOR = StateMachine(
    {"shut": Stub("push", "RS"), "open": Stub("pull", "RS")},
    Transition("shut", "open", on=SUCCESS),
    Transition("open", "shut", on=SUCCESS),
    name="door",
)


def sleepy():
    return Pond(decide=lambda duck: "sleep" if 5 < duck.world.ticks < 70 else "swim")


@pytest.mark.parametrize(
    ("world", "ticks", "name", "on", "absences"),
    [
        (Patrol, 300, "post 1", 3, {"has not been spawned yet", "has not used it since"}),
        (sleepy, 80, "escape", 3, {"it is in the tree `swim`"}),
        (sleepy, 80, "Navigate", 10, {"it is in the tree `sleep`"}),
    ],
)
def test_a_clicked_node_is_followed_and_explained_as_why_does(world, ticks, name, on, absences):
    recording = record(world(), ticks=ticks)
    player, clicked = Player(recording), recording[on].path_of(name)
    followed = [player.follow(clicked, on, tick) for tick in range(ticks + 1)]
    assert followed == [(it.path_of(name), recording.why(name, it.tick)) for it in recording]
    said = " ".join(text for path, text in followed if path is None)
    assert all(words in said for words in absences)


@pytest.mark.parametrize(
    ("recording", "title"),
    [
        (lambda: record(Pond(), ticks=1), "duck · swim"),
        (lambda: record(Pond(), ticks=1).of("fox"), "fox"),
        (lambda: record({"idle": Stub("a")}, ticks=1), "idle"),
        (lambda: record(Stub("a"), ticks=1), ""),
    ],
)
def test_the_page_says_whose_tree_it_shows(recording, title):
    assert Player(recording()).part("tree", 1)["paint"]["title"] == title


def test_the_page_marks_the_live_state_on_each_tick():
    player = Player(record(DOOR, ticks=4))
    pages = [BeautifulSoup(player.part("machines", tick), "html.parser") for tick in range(1, 5)]
    live = [page.select_one("[aria-current]").text.strip() for page in pages]
    assert live == ["shut", "open", "open", "shut"]


def test_the_page_of_a_duck_has_the_machine_that_picks_its_trees():
    states = {"swim": Stub("day", "RRS"), "sleep": Stub("night", "R")}
    day = StateMachine(states, Transition("swim", "sleep", on=SUCCESS))
    player = Player(record(Pond(decide=day), ticks=6))
    for tick, state in (1, "swim"), (6, "sleep"):
        page = BeautifulSoup(player.part("machines", tick), "html.parser")
        assert page.select_one("[aria-current]").text.strip() == state
        assert player.part("tree", tick)["paint"]["title"] == f"duck · {state}"


def frames_of(recording, path):
    export(recording, path)
    return [frame.convert("RGB") for frame in ImageSequence.Iterator(Image.open(path))]


def test_a_gif_marks_the_live_state_on_each_tick(tmp_path):
    def live_side(frame):
        """Only the live state is a block of ink, and the diagram has `shut` on its left."""
        blocks = np.array(frame.filter(ImageFilter.MaxFilter(5)), int)
        _, xs = np.nonzero(abs(blocks - ImageColor.getrgb(INK)).max(axis=2) < 8)
        return "shut" if xs.mean() < frame.width / 2 else "open"

    frames = frames_of(record(DOOR, ticks=4), tmp_path / "door.gif")
    assert [live_side(frame) for frame in frames[1:]] == ["shut", "open", "open", "shut"]


def test_a_gif_names_its_sprite(tmp_path):
    world = World()
    for name in ("ann", "bob"):
        world.add(Sprite((50, 50), name=name), Stub("wait", "R"))
    recording = record(world, ticks=1)
    ann, bob = (frames_of(recording.of(name), tmp_path / "a.gif")[1] for name in ("ann", "bob"))
    clear_changes = ImageChops.difference(ann, bob).point(lambda level: level > 100)
    left, top, right, bottom = clear_changes.getbbox()
    assert left > 540  # Beside the stage, and no larger than a name.
    assert (right - left) * (bottom - top) < 40 * 20


def test_a_warning_is_shown_only_on_the_ticks_on_which_it_holds():
    recording = record(Sequence(Wait(1), Wait(1)), ticks=10)
    player = Player(recording)
    assert (player.part("warnings", 1), len(recording.warnings)) == ([], 1)
    assert player.part("warnings", 10) == recording.warnings
