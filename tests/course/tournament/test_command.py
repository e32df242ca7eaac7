"""From a download to the files of results."""

import gzip
import re
import shutil
import tempfile
from base64 import b64decode

import nbformat
import psutil
import pytest
from playwright.sync_api import expect

from btlab.course.grading.downloads.layouts import Sender
from btlab.course.grading.submissions import Submission
from btlab.course.syllabus import MATERIAL
from btlab.course.tournament import holding, league, names
from btlab.course.tournament.entries import Entry
from btlab.course.tournament.match import Match
from btlab.course.tournament.results import Tournament, write_results
from btlab.course.tournament.standings import standings
from btlab.worlds import Arena
from tests.course.tournament.hosting import does, hand_in, hold, plays, read

pytestmark = pytest.mark.slow
NASTY = "=1+1 <img src=x onerror=alert(1)>"
FILES = ["entries.csv", "matches.csv", "standings.csv", "tournament.html"]

LESSON = MATERIAL / "tutorials/solutions/14-arena.ipynb"


@pytest.fixture
def no_replays(monkeypatch):
    monkeypatch.setattr(holding, "replays", lambda *_: iter([]))


@pytest.fixture(scope="module")
def aliased(tmp_path_factory):
    """The results of an untidy class, from a Canvas download."""
    top = tmp_path_factory.mktemp("canvas")
    signed = "contender = Sequence(Arena.opponents['wary'], name='Hopper was here')"
    hand_in(top, "hopper", signed)
    hand_in(top, "turing", does("raise ValueError('Turing was here')"))
    hand_in(top, "knuth", "contender = 'Knuth'")
    files = {
        "lovelaceada_11_901_14-arena.ipynb": LESSON,
        "hoppergrace_12_902_mine.ipynb": top / "hopper" / LESSON.name,
        "turingalan_13_903_14-arena.ipynb": top / "turing" / LESSON.name,
        "knuthdon_14_904_14-arena.ipynb": top / "knuth" / LESSON.name,
        "liskovbarbara_15_905_14-arena.ipynb": MATERIAL / "tutorials" / LESSON.name,
        "backusjohn_16_906_backus.ipynb": MATERIAL / "tutorials" / "01-ticks.ipynb",
    }
    (folder := top / "submissions").mkdir()
    for name, path in files.items():
        shutil.copyfile(path, folder / name)
    (folder / "naurpeter_17_907_naur.ipynb").write_text("{")
    (folder / "hoaretony_18_908_hoare.pdf").write_text("%PDF")
    (folder / "dijkstra.txt").write_text("stray")
    hold(shutil.make_archive(folder, "zip", folder), top / "out", "--aliases")
    return top / "out"


def test_everyone_plays_or_is_listed_with_the_reason(aliased):
    rows = {row["student"].split()[0]: row for row in read(aliased, "entries") if row["student"]}
    starts = {
        "lovelaceada": "1 entered",
        "hoppergrace": "2 entered",
        "turingalan": "3 entered",
        "knuthdon": " no tree: `contender` is of the type str",
        "liskovbarbara": " no tree: Nothing puts a tree in `contender`.",
        "backusjohn": " no tree: backus.ipynb is “1. Ticks",
        "naurpeter": " unreadable: naur.ipynb",
        "hoaretony": " missing: What was handed in holds no notebook.",
    }
    said = {student: f"{row['place']} {row['status']}" for student, row in rows.items()}
    assert {student: text[: len(starts[student])] for student, text in said.items()} == starts
    assert "ValueError: Turing was here (cell 2, line 2)" in rows["turingalan"]["notes"]
    assert read(aliased, "entries")[-1]["status"] == "nobody's: dijkstra.txt"
    shown = {row["name"]: row for row in read(aliased, "standings")}
    page = (aliased / "tournament.html").read_text("utf-8")
    assert shown.keys() == {row["name"] for row in rows.values()}
    assert all(name in page for name in shown)
    assert shown[rows["turingalan"]["name"]]["note"] == "Forfeited 4 of 4: it raised an error."


def test_with_aliases_only_the_key_has_a_real_name(aliased):
    texts = {name: (aliased / name).read_text("utf-8") for name in FILES}
    [packed] = re.findall(r'data-packed="([^"]+)"', page := texts.pop("tournament.html"))
    texts |= {
        "page": page.replace(packed, ""),
        "replay": gzip.decompress(b64decode(packed)).decode(),
    }
    real = re.compile("lovelace|hopper|turing|knuth|liskov|backus|naur|hoare|dijkstra", re.I)
    assert [name for name, text in texts.items() if real.search(text)] == ["entries.csv"]
    assert sorted(path.name for path in aliased.iterdir()) == FILES


def test_the_replay_plays_the_match_to_its_score(aliased, browser):
    page, errors = browser.new_page(viewport={"width": 1366, "height": 768}), []
    page.on("pageerror", errors.append)
    page.on("request", lambda it: it.url.startswith("data:") or errors.append(it.url))
    page.goto(address := (aliased / "tournament.html").as_uri())
    page.keyboard.press("PageDown")
    expect(page.locator("canvas")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Play")).to_be_in_viewport(ratio=1)
    page.keyboard.press(" ")
    expect(page.locator("output")).not_to_have_text("0")
    pair = page.locator("h2 bdi").all_inner_texts()
    [match] = [row for row in read(aliased, "matches") if [row["left"], row["right"]] == pair]
    texts = page.evaluate("""() => {
        const { columns, shared } = document.querySelector("btlab-player").data;
        return columns[0].frames.at(-1).scenes[0].map((shape) => shared[shape].text);
    }""")
    assert f"{match['left_stars']} : {match['right_stars']}" in texts
    assert errors == [address]
    page.close()


@pytest.mark.parametrize("count", [2, 12, 13, 30, 32, 70])
def test_the_table_fits_a_projector_and_names_stay_text(browser, tmp_path, count):
    long = "Wolfeschlegelsteinhausenbergerdorff " * 3
    shown = [NASTY, long, *(f"Student {n}" for n in range(count - 2))]
    entries = [Entry(name, name, None, notebook=True) for name in shown]
    matches = [Match((entries[0], other), 0, (2, 1)) for other in entries[1:]]
    write_results(Tournament(entries, [], matches, standings(entries, matches), []), tmp_path)
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto((tmp_path / "tournament.html").as_uri())
    expect(page.locator("td.name:visible")).to_have_count(min(count, 32))
    expect(first := page.locator("td.name").first).to_have_text(NASTY)
    assert first.evaluate("it => parseFloat(getComputedStyle(it).fontSize)") >= 27
    size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert page.evaluate(size) == [1366, 768]
    assert page.locator("td.name").count() == count
    page.close()
    for sheet, column in ("standings", "name"), ("matches", "left"), ("entries", "student"):
        assert read(tmp_path, sheet)[0][column] == f"'{NASTY}"


def test_the_number_of_jobs_changes_no_byte(tmp_path, no_replays, monkeypatch):
    (scratch := tmp_path / ("deep" * 30)).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.setattr(league, "GROUP", 2)  # As in a large class, some processes end early.
    cells = (
        plays("hasty"),
        plays("wary"),
        does("assert random.random() < 0.99"),
        does("os._exit(1)"),
    )
    for name, cell in zip("abcd", cells, strict=True):
        hand_in(tmp_path / "class", name, cell)
    results, before = [], psutil.Process().children()
    for jobs in 1, 8:
        hold(tmp_path / "class", tmp_path / "out", "--jobs", jobs, "--seed", 4)
        results.append([(tmp_path / "out" / name).read_bytes() for name in FILES])
    assert results[0] == results[1]
    match = read(tmp_path / "out", "matches")[0]
    stars = int(match["left_stars"]), int(match["right_stars"])
    assert stars == Arena("hasty", opponent="wary", seed=4).play()
    left_behind = [it for it in psutil.Process().children() if it not in before]
    assert (left_behind, list(scratch.iterdir())) == ([], [])


@pytest.mark.parametrize(
    ("cells", "tree"),
    [
        ([plays("hasty"), plays("wary")], "wary"),
        ([plays("wary"), "contender = ...  # Your answer here"], "wary"),
        ([plays("hasty") + "\n1 / 0", plays("wary")], "wary"),
        (["contender = later", "later = Arena.opponents['wary']"], "wary"),
        (["while True: pass\n" + plays("wary"), "os._exit(1)", "def ("], "wary"),
        (["contender = {'only': Arena.opponents['wary']}", "Arena.ladder(os._exit(1))"], "wary"),
    ],
    ids=["the last", "a blank", "an error", "out of order", "stopped", "named trees and a ladder"],
)
def test_which_tree_plays(tmp_path, no_replays, monkeypatch, cells, tree):
    monkeypatch.setattr(holding.League, "play_all", play_only_the_first)
    hand_in(tmp_path / "class", "a", *(cell.replace("contender", "mine") for cell in cells))
    hand_in(tmp_path / "class", "b", "mine = Arena.opponents['steady']")
    hold(tmp_path / "class", tmp_path / "out", "--variable", "mine", "--timeout", 2)
    [match] = read(tmp_path / "out", "matches")
    assert (int(match["left_stars"]), int(match["right_stars"])) == Arena(tree).play()


def play_only_the_first(self, *_):
    return [self.play(Match(tuple(self.entries), 0))[0]]


def test_trouble_is_told_and_fails_the_command(tmp_path, no_replays):
    full = "raise OSError(28, 'No space left on device')"
    cells = does("1 / 0"), does("1 / 0"), does(full), f"{full}\ncontender = nothing"
    for name, cell in zip("abcd", cells, strict=True):
        hand_in(tmp_path / "class", name, cell)
    with pytest.raises(SystemExit, match="Some matches were not played"):
        hold(tmp_path / "class", out := tmp_path / "out")
    rows = {row["name"]: row for row in read(out, "standings")}
    assert [rows[name]["unplayed"] for name in "abc"] == ["2", "2", "4"]
    assert (rows["c"]["forfeited"], "not the student's fault" in rows["d"]["note"]) == ("0", True)
    assert "4 of 6 matches could not be played" in (out / "tournament.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["--variable", "contendr"], r"(?s)--variable.*a: no tree"),
        (["--variable", "my tree"], "not a Python name"),
        (["--rounds", 0], "--rounds"),
        (["--out", "class"], "Choose another --out"),
    ],
)
def test_a_mistake_gets_advice_and_keeps_earlier_results(tmp_path, monkeypatch, options, advice):
    monkeypatch.chdir(tmp_path)
    for name in "ab":
        hand_in(tmp_path / "class", name, plays("wary"))
    (tmp_path / "out").mkdir()
    (earlier := tmp_path / "out" / "standings.csv").write_text("earlier")
    with pytest.raises(SystemExit, match=advice):
        hold("class", "out", *options)
    assert earlier.read_text() == "earlier"


def test_aliases_are_distinct_and_depend_on_more_than_the_class_list(tmp_path):
    nbformat.write(nbformat.v4.new_notebook(), path := tmp_path / "a.ipynb")
    everyone = {f"s{n}": Submission(Sender(f"s{n}")) for n in range(1000)}
    first = names.aliases(everyone)
    assert (len(set(first.values())), names.aliases(everyone)) == (1000, first)
    everyone["s0"].notebook = path
    assert sum(first[row] == alias for row, alias in names.aliases(everyone).items()) < 10


def test_an_id_is_shown_only_to_tell_namesakes_apart():
    senders = [Sender(name=name, id=id) for name, id in [("Li", "1"), ("Li", "2"), ("Bo", "3")]]
    everyone = {f"{it.name} ({it.id})": Submission(it) for it in senders}
    assert list(names.real_names(everyone).values()) == ["Li (1)", "Li (2)", "Bo"]
