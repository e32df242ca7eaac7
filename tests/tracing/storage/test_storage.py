import json
import re
import subprocess
import sys
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings

from btlab import Blackboard, Recording, Stub, TreeError, debug, export, record
from btlab.tracing.model.trace import parse_path
from btlab.tracing.storage import saving as storage
from btlab.views.panels import picture_of
from btlab.worlds import Pond
from tests.random_trees import forests, trees

VERSION_1 = Path(__file__).with_name("recording-v1.json")


def answers(rec):
    return [
        (
            frame.steps,
            [(why := rec.why(path, frame.tick), why.blames) for path, _ in frame.trace.walk()],
        )
        for frame in rec
    ]


@settings(max_examples=60)
@given(tree=trees() | forests())
def test_save_then_load_gives_equal_frames_and_equal_answers(tree, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "random.json"
    rec = record(tree, ticks=8, events=[{"k": (1, 2)}, "é"])
    rec.save(path)
    loaded = Recording.load(path)
    assert list(loaded) == list(rec)
    assert answers(loaded) == answers(rec)
    assert (loaded.warnings, loaded.timeline()) == (rec.warnings, rec.timeline())


def test_a_world_loads_and_draws_the_same(tmp_path):
    rec = record(Pond(), ticks=130).of("fox")
    rec.save(tmp_path / "pond.json")
    loaded = Recording.load(str(tmp_path / "pond.json"))
    assert loaded == rec
    views = debug(loaded), debug(rec)
    for view in views:
        view.seek(120)
    assert picture_of(views[0], 0.5).tobytes() == picture_of(views[1], 0.5).tobytes()
    with pytest.raises(TreeError, match="loaded from a file"):
        loaded.fork(3)


def test_loading_needs_none_of_the_users_classes(tmp_path):
    make = """
from btlab import *
class Mine(Node):
    def tick(self, run): return FAILURE
class Agent: ...
agent = Agent(); agent.friend = Agent()
record(Sequence(Mine(), Stub("next")), agent).save("run.json")"""
    subprocess.run([sys.executable, "-c", make], cwd=tmp_path, check=True)
    loaded = Recording.load(tmp_path / "run.json")
    assert (
        loaded.why("next", tick=1) == "`next` did not run: its Sequence stopped when `Mine` failed."
    )
    assert loaded[1].values == {"friend": "<__main__.Agent object>"}


def test_a_file_of_format_1_opens_whole():
    rec = Recording.load(VERSION_1)
    assert (rec.ticks, rec[1].event, rec[1].log, rec[4].blackboard) == (
        4,
        "go",
        ["héllo"],
        {"n": 1},
    )
    assert rec[2].values["position"] == [14, 10]
    assert rec.of("rock")[4].values["position"] == [90, 40]
    assert (
        rec.why("walk", tick=3)
        == "`walk` was halted: `mode` left `out` for `home` when `late` held."
    )
    assert rec[3].state_of("nap") == "running"
    assert rec[0].trace.node((1, 0)).source.startswith("def walk(ant):")
    assert rec[4].stored.terrain.obstacles == (((60, 60), (80, 60), (70, 80)),)


@pytest.mark.parametrize("version", [1, 2])
def test_each_format_gives_the_sentences_of_the_release_that_wrote_format_1(version):
    rec = Recording.load(VERSION_1.with_name(f"every-node-v{version}.json"))
    lines = VERSION_1.with_name("every-node-why.txt").read_text(encoding="utf-8").splitlines()
    assert len(lines) == 98
    for tick, path, sentence in (line.split(maxsplit=2) for line in lines):
        assert rec.why(parse_path(path.strip("-")), int(tick)) == sentence


def test_an_upgraded_recording_equals_a_new_one_and_can_be_saved_again(tmp_path):
    old, new = (Recording.load(VERSION_1.with_name(f"every-node-v{n}.json")) for n in (1, 2))
    old.save(tmp_path / "again.json")
    again = Recording.load(tmp_path / "again.json")
    assert again == old == new
    assert answers(again) == answers(old) == answers(new)
    assert (again.warnings, again.timeline()) == (new.warnings, new.timeline())


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (["nodes", 2, "name"], 7, "nodes[2].name is 7, but must be string"),
        (["nodes", 0, "children"], [99], "in nodes[0], there is no nodes[99]"),
        (["passes", 1, "steps", 0, 0], [9, 9], "in passes[1], there is no node at [9, 9]"),
        (["passes", 1, "tree"], "x", "in passes[1], there is no tree 'x'"),
        (["frames", 2, "tick"], 9, "in frames[2], the tick should be 2"),
        (["frames", 1], {}, "'tick' is missing from frames[1]"),
        (["scenery", 0, "pace"], float("nan"), "scenery[0].pace is 'NaN', but must be number"),
        (["values", 0, "radius"], -1, "values[0].radius is -1, but must be bigger than or equal"),
    ],
)
def test_an_error_names_the_place_and_the_cause(tmp_path, place, value, message):
    document = json.loads(VERSION_1.read_bytes())
    reduce(getitem, place[:-1], document)[place[-1]] = value
    (tmp_path / "run.json").write_text(json.dumps(document))
    with pytest.raises(TreeError, match=re.escape(f"run.json is damaged: {message}")):
        Recording.load(tmp_path / "run.json")


def test_a_file_about_an_agent_that_it_lacks_is_refused(tmp_path):
    record(Stub("a"), ticks=1).save(path := tmp_path / "run.json")
    path.write_text(path.read_text().replace('"focus":"agent"', '"focus":"Agent"'))
    with pytest.raises(TreeError, match="there is no agent 'Agent'"):
        Recording.load(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_still_opens(tmp_path, encoding):
    text = json.dumps(json.loads(VERSION_1.read_bytes()), indent=2, ensure_ascii=False)
    (tmp_path / "run.json").write_text(text, encoding=encoding, newline="\r\n")
    assert Recording.load(tmp_path / "run.json") == Recording.load(VERSION_1)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda whole: whole[: len(whole) // 2], "cut off or damaged"),
        (lambda whole: b"", "cut off or damaged"),
        (lambda whole: b'{"cells": []}', "JSON, but not a btlab recording"),
        (lambda whole: b"[1, 2]", "JSON, but not a btlab recording"),
        (lambda whole: b"\x80\x04\x95 a pickle", "not a btlab recording"),
        (lambda whole: b"[" * 100_000, "not a btlab recording"),
        (lambda whole: whole.replace(b'"version":1', b'"version":3'), "version 3.*Upgrade btlab"),
        (lambda whole: whole.replace(b'"frames"', b'"flames"'), "'frames' is missing"),
        (lambda whole: whole.replace(b'],"running"', b'],"Running"'), "of no known kind"),
    ],
)
def test_a_bad_file_gets_a_clear_error(tmp_path, damage, message):
    (tmp_path / "run.json").write_bytes(damage(VERSION_1.read_bytes()))
    with pytest.raises(TreeError, match=message):
        Recording.load(tmp_path / "run.json")


def test_an_oversized_or_missing_file_gets_a_clear_error(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(TreeError, match="over 200 MB"):
        Recording.load(tmp_path / "huge.json")
    with pytest.raises(TreeError, match="Cannot read"):
        Recording.load(tmp_path / "absent.json")


def places(data):
    keys = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    for key in keys:
        yield data, key
        yield from places(data[key])


def test_a_damaged_file_is_refused_or_else_works_throughout(tmp_path):
    random, refused = Random(0), 0
    for _ in range(250):
        document = json.loads(VERSION_1.read_bytes())
        holder, key = random.choice(list(places(document)))
        holder[key] = random.choice([None, -1, 7, 1e308, float("nan"), "x", [], [0], {}, True])
        (tmp_path / "run.json").write_text(json.dumps(document))
        try:
            rec = Recording.load(tmp_path / "run.json")
        except TreeError:
            refused += 1
            continue
        with suppress(TreeError):
            rec.timeline()
            export(rec, tmp_path / "run.html")
    assert 100 < refused < 250


def test_a_save_that_fails_leaves_the_old_file_whole(tmp_path, monkeypatch):
    path = tmp_path / "run.json"
    record(Stub("a"), ticks=1).save(path)

    def interrupt(descriptor):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("os.fsync", interrupt)
        record(Stub("a"), ticks=9).save(path)
    monkeypatch.setattr(storage, "MAX_BYTES", 5000)
    with pytest.raises(TreeError, match="Record fewer ticks"):
        record(Stub("a"), Blackboard(text="x" * 5000)).save(path)
    assert (Recording.load(path).ticks, list(tmp_path.iterdir())) == (1, [path])
