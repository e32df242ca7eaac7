"""What an exported page holds, and what stands for each view in slides."""

import pytest
from bs4 import BeautifulSoup

from btlab import SUCCESS, Node, Stub, compare, debug, export, record
from btlab.course import predict
from btlab.views.export.replays import stand_ins
from btlab.worlds import Warehouse
from tests.views.export.players import data_of

MARKUP = '"><script>alert(1)</script>'


def parsed(html):
    return BeautifulSoup(html, "html.parser")


class Counter(Node):
    def tick(self, run):
        run.agent.count = getattr(run.agent, "count", 0) + 1
        run.because(f"counted to {run.agent.count}")
        return SUCCESS


def test_ticks_that_differ_only_in_a_reason_each_keep_their_own(tmp_path):
    recording = record(Counter(), ticks=3)
    export(recording, tmp_path / "page.html")
    data = data_of((tmp_path / "page.html").read_text(encoding="utf-8"))
    for tick in (1, 2, 3):
        sentence, _ = data["shared"][data["columns"][0]["frames"][tick]["tree"]]["why"][""]
        assert data["shared"][sentence] == recording.why("Counter", tick)
        assert f"counted to {tick}" in data["shared"][sentence]


def test_a_replay_opens_where_the_view_is_and_goes_on_without_moving_it():
    view = debug(Stub("walk", "R"), ticks=3)
    data = data_of(*stand_ins(view))
    assert data["opensAt"] == view.recording.ticks == 3
    assert len(data["columns"][0]["frames"]) > 4


def test_a_comparison_is_one_player_with_its_chart():
    worlds = {"low": Warehouse(Stub("a"), battery=25), "full": Warehouse(Stub("b"), battery=100)}
    data = data_of(*stand_ins(compare(worlds, ticks=2, plot="robot.battery")))
    assert [(it["label"], len(it["frames"])) for it in data["columns"]] == [("low", 3), ("full", 3)]
    (chart,) = data["timeline"]["charts"]
    assert [(label, values[0]) for label, values in chart["series"]] == [("low", 25), ("full", 100)]


@pytest.mark.parametrize(
    "make_view",
    [
        lambda: compare({MARKUP: Stub("go", "S"), "other": Stub("go", "F")}, ticks=2),
        lambda: predict(MARKUP, Stub("go"), options=[MARKUP, SUCCESS]),
    ],
)
def test_markup_stays_text_in_what_stands_for_a_view(make_view):
    page = "".join(stand_ins(make_view()))
    assert (parsed(page).script, len(parsed(page)("btlab-player"))) == (None, 1)
    assert MARKUP in parsed(page).text + data_of(page)["columns"][0]["label"]
