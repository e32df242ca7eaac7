"""The debugger in use: following a node, looking inside a tick, and changing things."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

SETUP = "from btlab import *\nfrom btlab.worlds import *"
DEN, FOX = (545, 45), "#e8772e"


def named(view, name):
    return view.root.locator(f'[data-path][data-name="{name}"]').last


def test_a_spawned_node_keeps_its_selection_and_its_breakpoint(lab):
    view = lab.run(SETUP, "view = debug(Patrol(), ticks=3); view.speed = 60; view")
    named(view, "post 1").click()
    view.press("Breakpoints")
    view.press("starts")
    expect(named(view, "post 1")).to_have_attribute("data-breakpoint", re.compile(".*"))
    view.press("Play")
    expect(view.caption).to_have_text("Stopped on tick 89: post 1 starts.")
    view.root.locator(".btlab-remove").click()
    expect(view.root.locator("[data-breakpoint]")).to_have_count(0)
    lab.execute("view.step(300 - 89)")
    expect(view.caption).to_have_text("post 1 ran and is running.")
    expect(named(view, "post 1")).to_have_attribute("data-ring", "chosen")


def test_node_by_node_shows_the_fox_where_it_was_dragged(lab):
    view = lab.run(SETUP, "view = debug(Pond(), ticks=3, panels='nodes'); view")
    view.wait_for(FOX, near=DEN, within=25)
    view.drag(DEN, (260, 250))
    expect(view.caption).to_contain_text("tick 4 will do")
    for text in ["Selector carries on", "escape starts", "sees_fox answers SUCCESS"]:
        view.press("Next node")
        expect(view.caption).to_contain_text(text)
    view.wait_for(FOX, near=(260, 250), within=25)


def test_the_inspector_and_the_chart_show_what_the_node_saw(lab):
    code = """
tree = Sequence(Condition(lambda gun: gun.ammo > 0, name="has ammo"), Set("ammo", 0, name="fire"))
debug(tree, Blackboard(ammo=1), ticks=1, plot="ammo", panels=["nodes", "inspector"])"""
    view = lab.run(SETUP, code)
    ammo, chart = (
        view.root.get_by_role("row", name="ammo").first,
        view.root.locator(".btlab-timeline"),
    )
    expect(chart).to_contain_text("ammo: 0")
    for text, value in [
        ("Sequence starts", "1"),
        ("has ammo answers SUCCESS", "1"),
        ("fire", "1 → 0"),
    ]:
        view.press("Next node")
        expect(view.caption).to_contain_text(text)
        expect(ammo).to_have_text(f"ammo{value}")
        expect(chart).to_contain_text(f"ammo: {value[-1]}")
    assert view.tick == 1


def test_a_click_only_asks_why_and_the_switch_changes_the_answer(lab):
    view = lab.run(SETUP, "debug(Selector(Stub('flee', 'F'), Stub('paddle', 'R')), ticks=1)")
    view.node("0").click()
    expect(view.caption).to_have_text("flee ran and failed.")
    view.step()
    view.expect_states({"": "running", "0": "failure", "1": "running"})
    view.root.get_by_role("button", name=re.compile("Next answer.*FAILURE")).click()
    expect(view.root.locator(".switch[data-forced]")).to_have_attribute("data-switch", "0")
    view.step()
    view.expect_states({"": "running", "0": "running", "1": "halted"})


def test_a_fork_and_a_reset_are_told_and_there_is_a_way_back(lab):
    view = lab.run(SETUP, "debug(Pond(), ticks=6)")
    runs = view.root.locator(".btlab-runs")
    expect(runs).to_be_hidden()
    view.step(2, "Back")
    view.drag(DEN, (260, 250))
    expect(runs).to_contain_text("This is fork 1: the same as run 1 up to tick 4")
    lab.expect_on_screen(runs)
    view.press("Back to run 1")
    view.wait_for(FOX, near=DEN, within=25)
    view.press("Reset")
    expect(runs.locator("option")).to_have_text(["run 1", "fork 1, from tick 4", "run 2"])

    view.press("What if")
    lab.expect_on_screen(view.root.locator(".btlab-drawer"))
    view.root.get_by_label("Field").select_option(label="hunger")
    value = view.root.get_by_label("Value", exact=True)
    value.fill("abc")
    value.press("Enter")
    refusal = view.root.locator(".btlab-drawer").get_by_role("alert")
    expect(refusal).to_contain_text("holds a number, so it cannot be abc")
    lab.expect_on_screen(refusal)
    value.fill("80")
    value.press("Enter")
    expect(view.caption).to_have_text("duck.hunger is now 80. Tick 1 is the first to see it.")


def test_an_expression_is_checked_when_typed_and_stays_with_its_sprite(lab):
    view = lab.run(SETUP, "debug(Pond(), panels='breakpoints')")
    test, listed = view.root.get_by_label("Stop when"), view.root.locator(".btlab-remove")
    test.fill("hungr > 30")
    test.press("Enter")
    expect(view.alert).to_contain_text("duck has no hungr. Did you mean 'hunger'?")
    for count, text in enumerate(["hunger > 1", "hunger > 4"], 1):
        test.fill(text)
        view.press("Add")
        expect(listed).to_have_count(count)
    listed.first.click()
    view.bring_into_view()
    lab.page.mouse.click(*view.on_screen(DEN))
    expect(listed).to_have_text(["hunger > 4 holds for duck"])
    view.press("Play")
    expect(view.caption).to_have_text("Stopped on tick 9: hunger > 4 holds for duck.")


def test_a_ponds_deciding_machine_is_drawn(lab):
    code = """
tired = Transition("swim", "sleep", when=lambda duck: duck.world.ticks > 2)
debug(Pond(decide=StateMachine({"swim": Wait(), "sleep": Wait()}, tired)), ticks=2)"""
    view = lab.run(SETUP, code)
    expect(view.root.locator(".btlab-machines [aria-current]")).to_have_text("swim")
    view.step()
    expect(view.root.locator(".btlab-machines [aria-current]")).to_have_text("sleep")
    view.press("Show the tree of decider")
    expect(view.root.locator(".btlab-tree-title")).to_have_text("decider")
    view.press("Show the tree of duck")
    expect(view.root.locator(".btlab-tree-title")).to_have_text("duck · sleep")
