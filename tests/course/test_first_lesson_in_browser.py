"""Lesson 01, as a student meets it."""

import math

import pytest
from playwright.sync_api import expect

from btlab.views.theme import LIGHT, vector_colors
from tests.lab import wait_until

pytestmark = pytest.mark.slow

DUCK, FOX, FORCE = "#ffd83d", "#e8772e", vector_colors(["wander"], LIGHT)["wander"]
PADDLING = {"": "running", "0": "failure", "0.0": "failure", "1": "failure", "1.0": "failure"}
PADDLING |= {"2": "running"}
SWITCHED = {"": "running", "0": "running", "0.0": "success", "0.1": "running", "2": "halted"}


@pytest.fixture
def view(lab):
    lab.open("tutorials/01-ticks.ipynb")
    return lab.view(0)


def test_step_play_scare_the_duck_and_rewind_to_the_switch(view):
    start = view.wait_for(DUCK, near=(200, 250))
    den = view.wait_for(FOX, near=(545, 45))
    assert view.states() == {}

    view.step()
    view.expect_states(PADDLING)
    first_arrow = view.wait_for(FORCE)
    view.step(5)
    wait_until(lambda: math.dist(view.wait_for(DUCK), start) > 8, "the duck has moved")
    wait_until(lambda: math.dist(view.wait_for(FORCE), first_arrow) > 8, "arrows turn")

    view.root.get_by_label("Speed").select_option(label="5 / s")
    view.press("Play")
    wait_until(lambda: view.tick > 7, "it plays")
    x, y = view.wait_for(DUCK)
    view.drag(den, (x + 50, y - 40))
    expect(view.node("0.1")).to_have_attribute("data-state", "running")
    view.press("Pause")
    expect(view.button("Play")).to_be_visible()
    view.wait_for(FOX, near=(x + 50, y - 40))

    view.step()
    while view.states() != SWITCHED:
        assert view.tick > 7
        view.step(button="Back")
    view.step(button="Back")
    view.expect_states(PADDLING)

    view.press("Reset")
    view.expect_states({})
    view.wait_for(DUCK, near=start, within=1)
    view.wait_for(FOX, near=den, within=1)


def test_tree_and_stage_fit_the_window_side_by_side(lab, view):
    view.wait_for(DUCK)
    window = lab.page.locator(".jp-WindowedPanel-outer").bounding_box()
    whole, stage = view.root.bounding_box(), view.canvas.bounding_box()
    tree = view.root.locator(".btlab-scroller > svg").bounding_box()
    assert whole["height"] < window["height"]
    assert stage["x"] + stage["width"] <= tree["x"]
    assert tree["x"] + tree["width"] <= window["x"] + window["width"]
    assert stage["width"] / stage["height"] == pytest.approx(600 / 400, abs=0.01)
    assert view.canvas.evaluate("(canvas) => canvas.width") >= 2 * stage["width"]


def test_the_stage_follows_the_theme(lab, view):
    view.wait_for("#a2d6ee")
    lab.set_theme("Dark")
    try:
        view.wait_for("#173c56")
        view.wait_for(DUCK)
    finally:
        lab.set_theme("Light")
