"""A robot's file and a state machine in the editor, on a laptop's screen."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.lab import wait_until

pytestmark = pytest.mark.slow

ROVER = Path(__file__).with_name("rover.xml").read_text()
HIDDEN = """(root) => {
    const frame = root.closest(".jp-WindowedPanel-outer").getBoundingClientRect();
    const isShown = (control) => {
        const { left, right, top, bottom } = control.getBoundingClientRect();
        const front = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
        return top >= frame.top && bottom <= frame.bottom && control.contains(front);
    };
    const controls = [...root.querySelectorAll(".btlab-chip, .btlab-settings [name]")];
    return controls.filter((control) => !isShown(control)).map((control) => control.ariaLabel);
}"""


@pytest.fixture
def laptop(lab):
    usual = lab.page.viewport_size
    lab.page.set_viewport_size({"width": 1366, "height": 768})
    yield
    lab.page.set_viewport_size(usual)


def opened(lab, file, text):
    file.write_text(text)
    return lab.run(f"from btlab import edit\neditor = edit(file={str(file)!r})\neditor")


def type_in(view, label, text):
    view.root.get_by_label(label, exact=True).fill(text)
    view.page.keyboard.press("Enter")


def test_change_a_port_save_it_and_step_the_tree(lab, tmp_path):
    view = opened(lab, file := tmp_path / "rover.xml", ROVER)
    view.node("0.0.0").click()
    expect(view.root.get_by_label("planner", exact=True)).to_have_value("grid")
    view.root.get_by_label("kind", exact=True).focus()
    for key, name in [
        ("Down", "Reverse"),
        ("Down", "TrackPath"),
        ("Up", "Reverse"),
        ("Up", "PlanPath"),
    ]:
        lab.page.keyboard.press(f"Arrow{key}")
        expect(view.node("0.0.0")).to_have_attribute("data-name", name)
    type_in(view, "planner", "lattice")
    changed = ROVER.replace('planner="grid"', 'planner="lattice"')
    wait_until(lambda: file.read_text() == changed, "only the port has changed in the file")

    condition = view.root.get_by_label("_failureIf", exact=True)
    type_in(view, "_failureIf", "2 >")
    expect(view.root.locator(".btlab-message")).to_contain_text("at character 4, ends too early")
    expect(condition).to_have_attribute("aria-invalid", "true")
    expect(condition).to_have_value("2 >")
    expect(condition).to_be_focused()
    lab.page.keyboard.press("Backspace")
    expect(condition).to_have_value("2 ")
    assert file.read_text() == changed
    type_in(view, "_failureIf", "2 == 2")
    changed = changed.replace('"lattice"', '"lattice" _failureIf="2 == 2"')
    wait_until(lambda: file.read_text() == changed, "the condition is in the file")

    view.press("Run")
    debugger = lab.view(1)
    debugger.step()
    expect(debugger.node("0.0.0.1")).to_contain_text("lattice")
    expect(debugger.node("1.0")).to_have_attribute("data-state", "success")
    expect(debugger.node("0.0.0")).to_have_attribute("data-state", "failure")


def test_a_held_arrow_key_goes_through_the_kinds_and_back(lab, tmp_path):
    view = opened(lab, file := tmp_path / "rover.xml", ROVER)
    kind = view.root.get_by_label("kind", exact=True)
    first = int(kind.input_value())
    kind.focus()
    for key in ["ArrowUp"] * 6 + ["ArrowDown"] * 6:
        lab.page.keyboard.press(key, delay=15)
    wait_until(lambda: lab.evaluate("len(editor.state.past)") == 12, "all 12 keys have arrived")
    expect(kind).to_have_value(str(first))
    assert file.read_text() == ROVER


@pytest.mark.parametrize("size", [0, 70])
def test_the_palette_and_the_inspector_are_all_in_view(lab, laptop, tmp_path, size):
    ports = "".join(f'<input_port name="some_port_{n}"/>' for n in range(10))
    models = "".join(f'<Action ID="DoTheRobotJob{n}">{ports}</Action>' for n in range(size))
    text = ROVER.replace("</TreeNodesModel>", f"{models}</TreeNodesModel>")
    view = opened(lab, tmp_path / "rover.xml", text)
    view.node("0").click()
    view.press(name := f"DoTheRobotJob{size - 1}" if size else "PlanPath")
    expect(view.node("0.2")).to_have_attribute("data-name", name)
    view.bring_into_view()
    wait_until(lambda: view.root.evaluate(HIDDEN) == [], "no control is hidden")


def test_add_a_state_and_a_transition_to_it(lab):
    view = lab.run("""
from btlab import Action, StateMachine, edit
from btlab.worlds import Duck
editor = edit(StateMachine({"swim": Action(Duck.paddle)}), Duck)
editor
""")
    view.press("add state")
    type_in(view, "name of state 2", "escape")
    expect(view.root.locator('.btlab-canvas [data-edge="1"]')).to_have_text("escape")
    view.press("add transition")
    view.root.get_by_label("cause of transition 1").select_option(label="when sees_fox")
    view.press("flee")
    expect(view.node("1")).to_have_attribute("data-name", "flee")
    moves = lab.evaluate("repr(editor.tree.transitions)")
    assert moves == "(Transition('swim', 'escape', when=sees_fox),)"
