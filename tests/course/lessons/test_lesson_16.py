"""What lesson 16 says of its cells, on its own seeds and on others."""

from statistics import fmean, stdev

import joblib
import pytest

from btlab import Utility, sweep
from btlab.course import check, lesson16
from tests.course.lesson_cells import run_lesson

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("lesson 16")]


@pytest.fixture(scope="module")
def lesson():
    with joblib.parallel_config(n_jobs=1):
        yield run_lesson(16, edit=("if thrifty is not ...:", "if False:"))


def test_the_first_sentences_show_the_choices_that_the_text_describes(lesson):
    order, scores = lesson.cell("hunger=0.9)").printed.splitlines()
    assert order == "fixed order: `drink` ran and is running."
    assert scores.endswith("below 0.905 for `eat`.")
    assert "below 2.5 for `rest`" in lesson.cell("mixed =").printed


def test_stickiness_lengthens_the_visits(lesson):
    without, sticky = lesson.cell("ticks at each visit").printed.splitlines()
    assert without.endswith("[1, 1, 1]")
    assert sticky.endswith("[4, 8]")


@pytest.mark.parametrize("stickiness", [0, 0.1, 0.2])
def test_the_replay_of_a_short_visit_opens_where_it_is_cut_short(lesson, stickiness):
    result = check(lesson16.dithering, Utility(*lesson.names["needs"], stickiness=stickiness))
    assert "the pony should drink for at least 5 ticks" in result.message
    assert result.tick == result.replay.first(lambda frame: frame.state_of("drink") == "halted")


def test_one_seed_favours_the_scores_by_a_third(lesson):
    fixed, scores = (lesson.names["trial"](2, it) for it in lesson.names["designs"].values())
    assert scores["misery"] / fixed["misery"] == pytest.approx(2 / 3, abs=0.03)


@pytest.mark.parametrize("seeds", [None, range(1000, 1200)], ids=["its own", "others"])
def test_the_scores_win_about_half_the_seeds_and_yet_lose(lesson, seeds):
    names = lesson.names
    rows = sweep(names["trial"], seeds, tree=names["designs"]) if seeds else names["results"]
    gains = [a["misery"] - b["misery"] for a, b in zip(rows[:200], rows[200:], strict=True)]
    assert 75 < sum(gain > 0 for gain in gains) < 125
    assert -min(gains) > max(gains)
    assert float(repr(rows).rpartition("interval ")[2].split()[0]) > 0


def test_more_stickiness_helps_and_then_makes_no_difference(lesson):
    rows = lesson.cell("def with_stickiness").value
    means = [
        fmean(row["misery"] for row in rows[start : start + 30]) for start in range(0, 120, 30)
    ]
    assert means[0] > 3 * means[1] > 3 * means[2]
    assert means[3] == pytest.approx(means[2], rel=0.03)


def test_a_stickiness_of_six_tenths_beats_the_fixed_order_but_by_too_little(lesson):
    assert "misery of 8.2." in lesson.cell("def with_stickiness").printed
    rows = lesson.cell("def against_the_order").value
    ours, saved = (fmean(row[name] for row in rows) for name in ("misery", "saved"))
    assert [round(each, 1) for each in (ours, ours + saved, (ours + saved) / 6)] == [8.3, 9.4, 1.6]
    assert saved / (ours + saved) == pytest.approx(1 / 9, abs=0.01)
    assert saved > 2 * stdev(row["saved"] for row in rows) / len(rows) ** 0.5


def test_the_check_has_the_fixed_order_that_the_lesson_shows(lesson):
    for seed in range(5):
        shown = lesson.names["trial"](seed, lesson.names["fixed_order"])
        assert shown["misery"] == lesson16._to_beat(seed)
