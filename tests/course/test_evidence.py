"""The tables and charts that lessons show."""

import re
from base64 import b64decode
from xml.etree import ElementTree

import numpy as np
import pytest

from btlab import RUNNING, Sequence, Stub, TreeError, record
from btlab.course import chart, table
from btlab.views.markup.pieces import table_html
from btlab.views.theme import STYLES


def svg_of(made):
    return b64decode(re.search('base64,([^"]+)', made._repr_html_())[1])


def test_a_status_has_its_colour_and_a_sign():
    html = table_html(record(Sequence(Stub("aim", "RF"), Stub("<b>")), ticks=2).table())
    assert re.findall(r"background: (#\w{6})40\">(. \w+)", html) == [
        (STYLES["running"].color, "▸ running"),
        (STYLES["failure"].color, "✗ failure"),
    ]
    assert "&lt;b&gt;" in html


def test_values_are_written_for_a_reader():
    values = [np.True_, False, RUNNING, 1234.56, np.float64(1 / 3), 10**6]
    made = table([dict(enumerate(values))])
    assert made.cells[1] == ["yes", "no", "RUNNING", "1235", "0.333", "1000000"]


def test_bars_are_in_proportion_and_skip_what_is_no_number():
    made = table([{"n": 8}, {"n": 2}, {"n": "never"}, {"n": float("inf")}], bars="n")
    assert re.findall(r"width: (\d+)px", table_html(made)) == ["140", "35"]


@pytest.mark.parametrize("places", [(0, 1, 2), "abc"])
def test_a_chart_is_the_same_every_time_and_holds_its_labels_as_text(places):
    values = dict(zip(places, [3, np.float32(1), float("nan")], strict=True))
    made = chart({"a < b": values, "c": values}, x="tick", y="speed")
    assert svg_of(made) == svg_of(made)
    assert {"a < b", "c", "tick", "speed"} <= set(ElementTree.fromstring(svg_of(made)).itertext())


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: table({"a": 1}), "a dict for each row"),
        (lambda: table([]), "a dict for each row"),
        (lambda: table([{"speed": 1}], bars="sped"), "speed"),
        (lambda: table([{"a": -1}], bars="a"), "0 or more"),
        (lambda: chart([1, 2]), "a dict of lists"),
        (lambda: chart({"a": 1}), "'a' is 1"),
        (lambda: chart({"a": ["fast"]}), "the value 'fast'"),
    ],
)
def test_a_mistake_is_told_its_fix(attempt, message):
    with pytest.raises(TreeError, match=message):
        attempt()
