"""Each of the debugger's tools."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

DUCK = "#ffd83d"
SETUP = """
from btlab import *
from btlab.worlds import *
def scare(pond):
    pond.fox.position = pond.duck.position + (60, 0)
def pond(**options):
    return debug(Pond(), script={10: scare}, **options)
"""
MARKUP = "<img src=x onerror=window.hacked=1></script><b>"


def test_stepping_by_node_narrates_while_the_world_stands_still(lab):
    view = lab.run(SETUP, "view = pond(ticks=11); view")
    place = lab.evaluate("[*view.recording[10].values['position']]")
    view.press("Node by node")
    for text in [
        "Selector carries on",
        "escape starts, and asks sees_fox",
        "sees_fox answers SUCCESS",
    ]:
        view.press("Next node")
        expect(view.caption).to_contain_text(text)
    view.expect_states({"0.0": "success"})
    expect(view.node("0.0").locator(".number")).to_have_text("3")
    view.wait_for(DUCK, near=place, within=5)
    expect(view.readout).to_have_value("11")
    lab.page.keyboard.press("ArrowUp")
    expect(view.caption).to_contain_text("escape starts")
    view.expect_states({})
    view.press("Step")
    expect(view.node("2")).to_have_attribute("data-state", "halted")


def test_a_click_on_the_timeline_moves_tree_stage_and_inspector(lab):
    view = lab.run(SETUP, "view = pond(ticks=30, plot='hunger', panels=['inspector']); view")
    expect(view.root.locator("[data-lane]")).to_have_count(5)
    expect(view.root.locator("[data-chart=hunger] .series")).to_have_attribute(
        "d", re.compile("^M[^L]+(L[^L]+){30}$")
    )
    view.root.locator("[data-lane=paddle] [data-is=halted] rect").click(force=True)
    expect(view.readout).to_have_value("11")
    expect(view.node("2")).to_have_attribute("data-state", "halted")
    view.wait_for(DUCK, near=lab.evaluate("view.recording[11].values['position']"), within=8)
    expect(view.root.get_by_role("row", name="hunger")).to_contain_text("5 → 5.5")


def test_a_click_asks_why_and_highlights_the_leaf_that_decided(lab):
    view = lab.run(SETUP, "pond(ticks=10)")
    view.node("0.1").click()
    expect(view.caption).to_have_text("flee did not run: escape stopped when sees_fox failed.")
    expect(view.node("0.0")).to_have_attribute("data-ring", "blamed")
    view.step()
    view.node("2").click()
    expect(view.caption).to_have_text("paddle was halted: escape has priority and is running.")
    expect(view.node("0.1")).to_have_attribute("data-ring", "blamed")


def test_the_inspector_marks_changes_shows_source_and_sends_events_all_as_text(lab):
    code = f"""
def note(agent, event):
    agent.mail.append(event)
tree = Sequence(Effect(note), Log(lambda agent, event: event, name={MARKUP!r}))
debug(tree, Blackboard(mail=[], calm=True))"""
    view = lab.run(SETUP, code)
    view.press("Inspector")
    view.root.get_by_label("Event").fill(MARKUP)
    view.press("Send")
    expect(view.root.locator(".btlab-event")).to_have_text(repr(MARKUP))
    changed = view.root.locator("[data-changed]")
    expect(changed).to_have_text([f"mail[] → [{MARKUP!r}]", f"tick 1{MARKUP}"])
    view.node("0").click()
    expect(view.root.locator(".btlab-inspector pre")).to_contain_text("agent.mail.append(event)")
    view.node("1").click()
    view.press("Timeline")
    expect(view.caption).to_contain_text(MARKUP)
    expect(view.root.locator("[data-lane]")).to_have_count(2)
    expect(view.root.locator("img, b, script")).to_have_count(0)


def test_changing_the_past_forks_and_keeps_the_first_run(lab):
    view = lab.run(SETUP, "debug(Pond(), ticks=6, panels=['what if'])")
    view.step(2, "Back")
    view.root.get_by_label("Field").select_option(label="hunger")
    view.root.get_by_label("Value", exact=True).fill("90")
    view.press("Set")
    view.step()
    expect(view.node("1.1")).to_have_attribute("data-state", "running")
    view.node("0.0").click()
    view.press("SUCCESS")
    view.step()
    expect(view.node("0.1")).to_have_attribute("data-state", "running")
    view.step(button="Back")
    view.drag((545, 45), (450, 150))
    runs = view.root.get_by_label("Recording", exact=True)
    expect(runs.locator("option")).to_have_text(
        ["run 1", "fork 1, from tick 4", "fork 2, from tick 5"]
    )
    runs.select_option(label="run 1")
    expect(view.node("2")).to_have_attribute("data-state", "running")


def test_compare_plays_and_jumps_to_the_first_difference(lab):
    view = lab.run(SETUP, "compare({'calm': Pond(), 'scared': record(Pond(), script={10: scare})})")
    expect(view.caption).to_have_text("No difference so far.")
    view.press("First difference")
    expect(view.caption).to_contain_text("On tick 11, paddle was running in “calm” but was halted")
    paddles = view.root.locator('[data-path="2"]')
    expect(paddles.nth(0)).to_have_attribute("data-state", "running")
    expect(paddles.nth(1)).to_have_attribute("data-state", "halted")
    view.wait_for(DUCK)
    view.press("Reset")
    expect(view.readout).to_have_value("0")
    view.press("Play")
    expect(view.readout).to_have_value("11")
    expect(view.button("Play")).to_be_visible()


def test_play_stops_at_breakpoints(lab):
    view = lab.run(SETUP, "pond(panels=['breakpoints'])")
    view.node("2").click()
    view.press("is halted")
    view.root.get_by_label("Stop when").fill("hunger >= 8")
    view.press("Add")
    for stop in ["tick 11: paddle is halted.", "tick 16: hunger >= 8 holds."]:
        view.press("Play")
        expect(view.caption).to_have_text(f"Stopped on {stop}")
        expect(view.button("Play")).to_be_visible()


def test_the_plan_stands_beside_the_tree_that_has_grown(lab):
    view = lab.run(
        SETUP, "debug(LazySequence(lambda a: [Stub('x', 'RS'), Stub('y', 'R')]), ticks=1)"
    )
    view.press("Plan")
    plan, runtime = (view.root.locator(".btlab-tree").nth(index) for index in (0, 1))
    expect(runtime.locator("[data-path]")).to_have_count(2)
    view.press("Step")
    expect(runtime.locator('[data-path="1"]')).to_have_attribute("data-state", "running")
    expect(plan.locator("[data-path]")).to_have_count(1)
    assert plan.bounding_box()["y"] == runtime.bounding_box()["y"]


def test_a_machine_is_drawn_with_its_live_state_and_last_transition(lab):
    machine = (
        "{'out': Stub('a', 'RS'), 'home': Stub('b', 'R')}, Transition('out', 'home', on=SUCCESS)"
    )
    view = lab.run(SETUP, f"debug(StateMachine({machine}), ticks=1)")
    expect(view.root.locator("[aria-current]")).to_have_text("out")
    expect(view.root.locator("[data-last]")).to_have_count(0)
    view.step(3)
    expect(view.root.locator("[aria-current]")).to_have_text("home")
    expect(view.root.locator("[data-last]")).to_have_text("on SUCCESS")


def test_a_large_tree_zooms_pans_folds_and_follows_the_running_node(lab):
    jobs = "[Sequence(*[Stub('x')] * 11, Stub('slow', 'RS'), memory=True)] * 12"
    view = lab.run(SETUP, f"debug(Sequence(*{jobs}, memory=True), ticks=1)")
    scroller = view.root.locator(".btlab-scroller")
    expect(view.node("0.11")).to_be_in_viewport()
    view.press("Compact layout")
    expect(view.node("0.11")).to_be_in_viewport()
    view.step(6)
    expect(view.node("6.11")).to_be_in_viewport()
    expect(view.node("0.11")).not_to_be_in_viewport()

    width = view.node("6").bounding_box()["width"]
    view.press("Zoom in")
    assert view.node("6").bounding_box()["width"] == pytest.approx(width * 1.25, rel=0.05)

    box, left = scroller.bounding_box(), scroller.evaluate("(pane) => pane.scrollLeft")
    lab.page.mouse.move(box["x"] + 200, box["y"] + 5)
    lab.page.mouse.down()
    lab.page.mouse.move(box["x"] + 300, box["y"] + 5, steps=4)
    lab.page.mouse.up()
    assert scroller.evaluate("(pane) => pane.scrollLeft") == pytest.approx(left - 100, abs=5)

    view.node("6").hover()
    view.node("6").locator(".fold").click()
    expect(view.node("6")).to_contain_text("+12 hidden")
    expect(view.node("6.11")).to_have_count(0)
    view.node("6").press("+")
    expect(view.node("6.11")).to_have_count(1)


def test_a_warning_shows_with_its_cure(lab):
    view = lab.run(SETUP, "debug(Sequence(Wait(1), Wait(1)), ticks=4)")
    expect(view.root.get_by_role("status")).to_have_count(0)
    view.step()
    expect(view.root.get_by_role("status")).to_contain_text("memory=True")


def test_a_saved_recording_opens_in_the_debugger(lab):
    save = "record(Pond(), script={10: scare}).save('run.json'); Recording.load('run.json')"
    view = lab.run(SETUP, save)
    view.wait_for(DUCK, near=(200, 250))
    view.step()
    view.node("0.1").click()
    expect(view.caption).to_contain_text("flee did not run")


def test_each_state_of_a_machine_has_a_named_row_and_no_status_colour(lab):
    states = "{'dig': Stub('spade', 'RS'), 'running': Stub('jog', 'R')}"
    machine = f"StateMachine({states}, Transition('dig', 'running', on=SUCCESS), name='work')"
    view = lab.run("from btlab import *", f"debug({machine}, ticks=5, panels='timeline')")
    rows = view.root.locator("[data-lane=work] .mode")
    expect(rows.locator("text > title")).to_have_text(["dig", "running"])
    ink = view.root.evaluate("(root) => getComputedStyle(root).color")
    for row in rows.all():
        expect(row.locator("rect")).to_have_css("fill", ink)
    first, second = (row.locator("rect").bounding_box() for row in rows.all())
    assert (second["x"] > first["x"], second["y"] > first["y"] + 10) == (True, True)
