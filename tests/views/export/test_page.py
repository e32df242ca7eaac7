"""What an exported page holds, and what stands for each view in slides."""

import gzip
import json
from base64 import b64decode

import pytest
from bs4 import BeautifulSoup

from btlab import SUCCESS, Node, Stub, compare, debug, export, record
from btlab.course import predict
from btlab.views.export.replays import replay_html

MARKUP = '"><script>alert(1)</script>'


def parsed(html):
    return BeautifulSoup(html, "html.parser")


def data_of(page):
    return json.loads(gzip.decompress(b64decode(parsed(page).find(id="data").string)))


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
        sentence, _ = data["shared"][data["frames"][tick]["tree"]]["why"][""]
        assert data["shared"][sentence] == recording.why("Counter", tick)
        assert f"counted to {tick}" in data["shared"][sentence]


def test_a_replay_opens_where_the_view_is_and_goes_on_without_moving_it():
    view = debug(Stub("walk", "R"), ticks=3)
    data = data_of(parsed(replay_html(view)).iframe["srcdoc"])
    assert data["opensAt"] == view.recording.ticks == 3
    assert len(data["frames"]) > 4


@pytest.mark.parametrize(
    ("make_view", "replays"),
    [
        (lambda: compare({MARKUP: Stub("go", "S"), "other": Stub("go", "F")}, ticks=2), 2),
        (lambda: predict(MARKUP, Stub("go"), options=[MARKUP, SUCCESS]), 1),
    ],
)
def test_markup_stays_text_in_what_stands_for_a_view(make_view, replays):
    html = parsed(replay_html(make_view()))
    assert (html.script, len(html("iframe"))) == (None, replays)
    assert MARKUP in html.text + "".join(picture["alt"] for picture in html("img"))
