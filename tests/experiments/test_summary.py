"""The intervals, the table and the charts."""

import re
from base64 import b64decode
from random import Random
from xml.etree import ElementTree as XML

import pytest
from bs4 import BeautifulSoup
from scipy import stats

from btlab import sweep
from btlab.experiments.intervals import of_change_in_share, of_mean, of_share


@pytest.mark.parametrize("n", [2, 3, 4, 5, 10, 31, 200, 1001, 1002, 5000])
def test_the_interval_of_a_mean_is_scipys(n):
    dice = Random(n)
    values = [dice.gauss(5, 3) for _ in range(n)]
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert of_mean(values).interval == pytest.approx(tuple(expected), abs=1e-6)


@pytest.mark.parametrize(("wins", "n"), [(0, 1), (1, 1), (0, 5), (2, 5), (5, 5), (199, 200)])
def test_the_interval_of_a_share_is_scipys(wins, n):
    expected = stats.binomtest(wins, n).proportion_ci(method="wilson")
    assert of_share([1] * wins + [0] * (n - wins)).interval == pytest.approx(tuple(expected))


def test_the_text_has_n_the_mean_and_the_interval():
    def trial(seed):
        return {"meals": seed, "won": seed > 0, "at": [None, 7, float("nan")][seed], "end": "den"}

    assert repr(sweep(trial, seeds=3)).splitlines() == [
        "measure  n  mean  95% interval",
        "meals    3  1.0   -1.5 to 3.5",
        "won      3  0.67  0.21 to 0.94",
        "at       1  7     needs 2 seeds",
        "`at` is None or not finite in 2 of 3 trials, which its means leave out.",
        "Only numbers and True or False have a mean, so this leaves out `end`.",
        'To count a word, compare it, as in `{"won": outcome == "won"}`.',
    ]


def test_two_designs_are_compared_seed_by_seed():
    scores = {"old": [10, 50, 90, 30], "new": [12, 53, 91, 34]}
    results = sweep(lambda seed, design: scores[design][seed], seeds=4, design=list(scores))
    low, high = stats.ttest_rel(scores["new"], scores["old"]).confidence_interval()
    assert repr(results).endswith(
        "`result` with `new` minus `result` with `old`, on the same 4 seeds: "
        f"2.5 (95% interval {low:.1f} to {high:.1f})."
    )


def test_two_shares_are_compared_seed_by_seed():
    results = sweep(lambda seed, more: seed < 10 + more, seeds=30, more=[0, 7])
    assert repr(results).endswith("on the same 30 seeds: 0.23 (95% interval 0.06 to 0.37).")


@pytest.mark.parametrize("n", [10, 30])
@pytest.mark.parametrize(("up", "down"), [(0.02, 0.02), (0.2, 0.05), (0.4, 0.3), (0.1, 0.6)])
def test_the_interval_of_a_difference_of_shares_covers_the_truth(n, up, down):
    covered = 0
    for ups in range(n + 1):
        for downs in range(n + 1 - ups):
            counts = ups, downs, n - ups - downs
            low, high = of_change_in_share([1] * ups + [-1] * downs + [0] * counts[2]).interval
            chance = stats.multinomial.pmf(counts, n, [up, down, 1 - up - down])
            covered += chance * (low <= up - down <= high)
    assert covered > 0.92


def test_a_trial_that_ignores_its_seed_is_pointed_out():
    assert "Does the trial use its `seed`?" in repr(sweep(lambda seed, a: a, a=[1, 2, 3]))
    assert "Does the trial" not in repr(sweep(lambda seed, a: seed, a=[1, 2, 3]))


def charts(results):
    page = BeautifulSoup(results._repr_html_(), "html.parser")
    return [XML.fromstring(b64decode(img["src"].partition(",")[2])) for img in page("img")]


def words(chart):
    return [text.text for text in chart.iterfind(".//{*}text")]


def whiskers(chart):
    """Return the ends of each whisker, as a reader would get them from the y-axis."""

    def heights(path):
        return [float(y) for y in re.findall(r"[ML][-\d.]+ ([-\d.]+)", path.get("d"))]

    [axis] = (it for it in chart.iter() if it.get("class", "").startswith("axis y"))
    marks = [
        (float(it.find("{*}text").text), heights(it.find("{*}path"))[0])
        for it in axis.findall("{*}g")
    ]
    (low, bottom), *_, (high, top) = marks
    drawn = [heights(path) for path in chart.iterfind(".//{*}g[@class='ci']/{*}path")]
    assert all(0 <= y < 300 for each in drawn for y in each)
    scale = (high - low) / (top - bottom)
    return [[low + (y - bottom) * scale for y in (max(each), min(each))] for each in drawn]


@pytest.mark.parametrize("values", [[1, 2, 10], [-4, 3], ["1", "2", "10"], [5]])
def test_the_whiskers_are_drawn_at_the_ends_of_the_intervals(values):
    [chart] = charts(sweep(lambda seed, a: int(a) * seed, seeds=3, a=values))
    expected = [of_mean([0, int(a), 2 * int(a)]).interval for a in values]
    assert whiskers(chart) == [pytest.approx(each, abs=0.01) for each in expected]


def test_each_measure_and_each_value_of_a_third_setting_has_a_chart():
    def trial(seed, **settings):
        return {"meals": seed, "won": seed > 1}

    drawn = charts(sweep(trial, 3, tree=["<a>", "b&"], fox=[True, False], sight=[1, 2, 3], dt=1))
    assert [len(whiskers(chart)) for chart in drawn] == [6] * 4
    assert {"<a>", "b&", "sight", "meals (mean)"} <= set(words(drawn[0]))
    assert {"fox = False", "won (share)"} <= set(words(drawn[3]))


@pytest.mark.parametrize("values", [["a", "b"], [1, 2, 3]])
def test_a_partial_result_says_so_inside_its_chart(values):
    results = sweep(lambda seed, a: 1 / (a != values[0]), seeds=2, a=values)
    total = 2 * len(values)
    assert f"Incomplete: {total - 2} of {total} trials gave a result" in words(charts(results)[0])
    assert "ZeroDivisionError" in results._repr_html_()


@pytest.mark.parametrize("answer", [0, False, 1e-9, -1e300, {"at": None}, {"<b>": "<script>"}])
@pytest.mark.parametrize("values", [1, [1, 2, 3], ["<script>", None], range(201)])
def test_any_result_can_be_shown_and_text_stays_text(answer, values):
    html = sweep(lambda seed, a: answer, seeds=1, a=values)._repr_html_()
    assert "<script" not in html and "<b>" not in html
    assert any(part in html for part in ("<img", "There is no chart", "leaves out <code>"))
