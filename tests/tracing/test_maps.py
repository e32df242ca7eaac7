"""Tiles are recorded, forked, saved and compared, and cost nothing while they stay as they are."""

import gc
import json
import pickle
import tracemalloc
from contextlib import suppress
from random import Random

import pytest
from PIL import Image

from btlab import (
    Effect,
    Look,
    Recording,
    Sequence,
    Sprite,
    Tile,
    TileWorld,
    TreeError,
    World,
    compare,
    debug,
    export,
    record,
)
from tests.maps import eat_one, orchard


def row_of_pellets(text="#...", dot=None, tree=None):
    world = TileWorld([text], tiles={".": dot or Tile(look="circle")})
    world.add(Sprite((45, 15)), tree or Effect(eat_one))
    return world


def maps(recording):
    return ["/".join(stored.tiles.rows) for stored in recording.store]


def reloaded(recording, folder):
    recording.save(folder / "run.json")
    return Recording.load(folder / "run.json")


def test_each_frame_has_its_own_tiles_and_the_original_keeps_its_own():
    world = row_of_pellets()
    assert maps(record(world, ticks=4)) == ["#...", "#.. ", "#.  ", "#   ", "#   "]
    assert str(world.tiles) == "#..."


def test_a_fork_changes_its_own_tiles():
    def put_back(world):
        world.tiles[3, 0] = "#"

    recording = record(row_of_pellets(), ticks=3)
    assert maps(recording.fork(1, put_back)) == ["#...", "#.. ", "#. #", "#  #"]
    assert maps(recording)[-1] == "#   "


def test_node_by_node_shows_each_tile_go():
    view = debug(row_of_pellets(tree=Sequence(Effect(eat_one), Effect(eat_one))), ticks=1)
    seen = []
    for _ in view.recording[1].steps:
        view.next_node()
        seen.append(view.state.shown.stored.tiles.rows[0])
    assert list(dict.fromkeys(seen)) == ["#...", "#.. ", "#.  "]


@pytest.mark.parametrize(
    "look", ["star", "🍒", [(0, 0), (2, 0), (0, 1)], Look("red").circle((0, 0), 1), "dot.png"]
)
def test_a_saved_map_needs_no_file_for_any_look(tmp_path, monkeypatch, look):
    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (4, 4), "red").save("dot.png")
    recording = record(row_of_pellets(dot=Tile(look=look)), ticks=2)
    (tmp_path / "dot.png").unlink()
    assert maps(recording.fork(1)) == maps(recording)
    assert reloaded(recording, tmp_path) == recording == pickle.loads(pickle.dumps(recording))


@pytest.mark.parametrize(
    ("tile", "message"),
    [
        (Tile(look="gone.png"), "The tile '.' has look='gone.png', but there is no file"),
        (Tile(look="cirlce"), "The tile '.' has look='cirlce'. Did you mean 'circle'"),
    ],
)
def test_a_tile_that_cannot_be_drawn_is_named_before_it_is_used(tmp_path, tile, message):
    with pytest.raises(TreeError, match=message):
        export(record(row_of_pellets("#  ", tile), ticks=0), tmp_path / "run.html")


def test_frames_share_every_row_that_did_not_change(tmp_path):
    still, eaten = record(orchard(100), ticks=30), record(orchard(100, eats=True), ticks=30)
    for recording in still, reloaded(still, tmp_path):
        assert len({id(stored.tiles) for stored in recording.store}) == 1
    for recording in eaten, reloaded(eaten, tmp_path):
        layouts = [stored.tiles for stored in recording.store]
        assert len({id(row) for layout in layouts for row in layout.rows}) == 100 + 30
        assert len({(id(layout.kinds), id(layout.walls)) for layout in layouts}) == 1


def test_the_memory_of_a_frame_does_not_grow_with_the_map():
    def per_frame(world):
        recording = record(world, ticks=100)
        gc.collect()
        tracemalloc.start()
        recording.live.advance(100)
        gc.collect()
        kept, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return kept / 100

    small, large, eaten = map(per_frame, [orchard(10), orchard(100), orchard(100, eats=True)])
    assert large < small + 100
    assert eaten < large + 2000  # The map itself has 10,000 characters.


def test_a_file_has_the_map_once_and_then_only_what_changed(tmp_path):
    def frames(world):
        recording = record(world, ticks=20)
        assert reloaded(recording, tmp_path) == recording
        found = json.loads((tmp_path / "run.json").read_bytes())["frames"]
        return [("map" in frame, len(frame.get("tiles", ()))) for frame in found]

    assert frames(orchard(100)) == [(True, 0)] + [(False, 0)] * 20
    assert frames(orchard(100, eats=True)) == [(True, 0)] + [(False, 1)] * 20


@pytest.fixture
def document(tmp_path):
    world = row_of_pellets("#" + "." * 15, Tile(look=Look().circle((0, 0), 1)))
    world.add(Sprite((75, 15), sight=50, field_of_view=90))
    record(world, ticks=2).save(tmp_path / "run.json")
    return json.loads((tmp_path / "run.json").read_bytes())


@pytest.mark.parametrize(
    ("tick", "key", "value", "message"),
    [
        (0, "rows", ["##", "#"], "not equally long"),
        (0, "rows", ["#" * 15 + "?"], "no kind of tile for '\\?'"),
        (0, "rows", ["#" * 1001], "passes the limit"),
        (0, "rows", ["##"], "does not have the size of its world"),
        (0, "rows", [], r"frames\[0\].map.rows"),
        (0, "cell", 0, r"frames\[0\].map.cell"),
        (0, "kinds", {".": [None, {"look": 9}, False]}, r"there is no looks\[9\]"),
        (1, "tiles", [[16, 0, "#"]], r"frames\[1\], there is no cell \(16, 0\)"),
        (1, "tiles", [[0, 0, "?"]], "no kind of tile for '\\?'"),
        (1, "tiles", [[0, 0, "##"]], r"frames\[1\].tiles"),
    ],
)
def test_a_damaged_map_is_refused(tmp_path, document, tick, key, value, message):
    frame = document["frames"][tick]
    frame.get("map", frame)[key] = value
    (tmp_path / "run.json").write_text(json.dumps(document))
    with pytest.raises(TreeError, match=f"is damaged.*{message}"):
        Recording.load(tmp_path / "run.json")


def test_any_damage_to_a_map_is_refused_or_else_draws(tmp_path, document):
    def places(data):
        keys = data if isinstance(data, dict) else range(len(data)) if type(data) is list else ()
        for key in keys:
            yield data, key
            yield from places(data[key])

    dice, refused = Random(0), 0
    for _ in range(80):
        damaged = json.loads(json.dumps(document))
        first, second, _ = damaged["frames"]
        holder, key = dice.choice([*places(first["map"]), *places(second["tiles"]), (first, "map")])
        holder[key] = dice.choice([None, -1, 1.0, 7, 1e308, "x", "", [], [0], {}, True])
        (tmp_path / "run.json").write_text(json.dumps(damaged))
        try:
            recording = Recording.load(tmp_path / "run.json")
        except TreeError:
            refused += 1
            continue
        with suppress(TreeError):
            export(recording, tmp_path / "run.html")
    assert 40 < refused < 80


def idle(text="#..", **options):
    return row_of_pellets(text, tree=Effect(lambda sprite: None, name="wait"), **options)


def dig(world):
    world.tiles[0, 0] = " "


def no_map():
    world = World((90, 30))
    world.add(Sprite((45, 15)), Effect(lambda sprite: None, name="wait"))
    return world


@pytest.mark.parametrize(
    ("other", "said"),
    [
        (lambda: idle(), "The recordings are the same up to tick 3."),
        (lambda: idle("#.#"), "On tick 0, `tiles[2, 0]` is '.' in “a” but '#' in “b”."),
        (lambda: idle("#..."), "On tick 0, the world has 3 × 1 tiles in “a” but 4 × 1 tiles"),
        (no_map, "On tick 0, the world has 3 × 1 tiles in “a” but no tiles in “b”."),
        (lambda: idle(dot=Tile(color="red")), "On tick 0, the tile '.' is `Tile(color=None"),
        (
            lambda: record(idle("#.#"), ticks=3, script={1: dig}),
            "On tick 2, `tiles[0, 0]` is '#' in “a” but ' ' in “b”.",
        ),
    ],
)
def test_a_comparison_names_the_tile_that_differs(other, said):
    assert compare({"a": idle(), "b": other()}, ticks=3).difference.startswith(said)
