"""The editor, by mouse and by keyboard."""

import pytest
from playwright.sync_api import expect

from btlab.worlds.pond import SWIM
from tests.lab import wait_until

pytestmark = pytest.mark.slow

CELL = """
from btlab import edit
from btlab.worlds import Pond
editor = edit(world=Pond)
editor
"""
KEPT = CELL.replace("Pond)", "Pond, file={file!r})")


def expect_nodes(view, names):
    read = "(nodes) => nodes.map((node) => `${node.dataset.path}:${node.dataset.name}`).sort()"
    nodes = view.root.locator(".btlab-canvas [data-path]")
    wait_until(lambda: nodes.evaluate_all(read) == sorted(names.split()), f"the nodes are {names}")


def drag(view, source, target, along=0.5):
    start, end = source.bounding_box(), target.bounding_box()
    view.page.mouse.move(start["x"] + start["width"] / 2, start["y"] + start["height"] / 2)
    view.page.mouse.down()
    view.page.mouse.move(end["x"] + end["width"] * along, end["y"] + end["height"] / 2, steps=4)
    view.page.mouse.up()


def test_build_the_duck_from_nothing_undo_a_step_and_run_it(lab):
    view = lab.run(CELL)
    message = view.root.locator(".btlab-message")
    drag(view, view.button("Selector"), view.root.locator(".btlab-canvas"))
    for name in ["Sequence", "is_hungry", "eat"]:
        view.press(name)
    expect_nodes(view, ":Selector 0:Sequence 0.0:is_hungry 0.1:eat")
    view.node("").click()
    for name in ["Sequence", "flee", "sees_fox", "paddle"]:
        view.press(name)
    feed = ":Selector 0:Sequence 0.0:is_hungry 0.1:eat 1:Sequence"
    expect_nodes(view, f"{feed} 1.0:flee 1.1:sees_fox 1.2:paddle")

    drag(view, view.node("1.1"), view.node("1.0"), along=0.1)
    expect_nodes(view, f"{feed} 1.0:sees_fox 1.1:flee 1.2:paddle")
    drag(view, view.node("1.2"), view.node(""))
    expect_nodes(view, f"{feed} 1.0:sees_fox 1.1:flee 2:paddle")
    drag(view, view.node("1"), view.node("0"), along=0.1)
    expect(view.node("0.0")).to_have_attribute("data-name", "sees_fox")
    for path, name in [("1", "feed"), ("0", "escape")]:
        view.node(path).click()
        expect(view.node(path)).to_have_attribute("data-ring", "chosen")
        view.root.get_by_label("name", exact=True).fill(name)
        lab.page.keyboard.press("Enter")
        expect(view.node(path)).to_have_attribute("data-name", name)

    view.press("Retry")
    view.press("Run")
    expect(message).to_have_text("It cannot run yet. Retry needs a child.")
    expect(view.root.get_by_label("Python source")).to_contain_text("Retry(..., attempts=3)")
    expect(view.alert).to_have_count(0)
    view.press("Undo")
    expect(view.node("0.2")).to_have_count(0)
    assert lab.evaluate("repr(editor.tree)") == repr(SWIM)
    window = lab.page.locator(".jp-WindowedPanel-outer").bounding_box()
    assert view.root.bounding_box()["height"] < window["height"]

    view.press("Run")
    debugger = lab.view(1)
    debugger.step(2)
    expect(debugger.node("2")).to_have_attribute("data-state", "running")
    debugger.wait_for("#ffd83d")
    view.press("Back to the editor")
    expect(view.button("Selector")).to_be_visible()
    expect(view.button("Step")).to_have_count(0)


def test_the_keyboard_alone_adds_moves_inspects_and_undoes(lab):
    view = lab.run(CELL)
    source = view.root.get_by_label("Python source")

    def press(keys):
        for key in keys.split():
            lab.page.keyboard.press(key)

    view.button("Run").focus()
    press("Tab Tab Tab Tab Enter ArrowRight Enter e Enter ArrowLeft Enter")
    expect_nodes(view, ":Selector 0:Sequence 0.0:eat 0.1:flee")
    press("Tab Shift+ArrowLeft ArrowRight Shift+ArrowUp")
    expect_nodes(view, ":Selector 0:Sequence 0.0:flee 1:eat")
    press("Delete")
    expect_nodes(view, ":Selector 0:Sequence 0.0:flee")
    press("Enter Tab g o Tab Space")
    expect(source).to_contain_text("memory=True")
    expect(source).to_contain_text('name="go"')
    press("Enter Control+z Control+z Control+z")
    expect_nodes(view, ":Selector 0:Sequence 0.0:flee 1:eat")
    press("Control+Shift+z a i Shift+Space")
    expect_nodes(view, ":Selector 0:IfElse 0.0:Sequence 0.0.0:flee 0.1:empty 0.2:empty")
    expect(lab.page.locator(".jp-Notebook .jp-Cell")).to_have_count(1)


def test_a_deleted_test_leaves_a_labelled_slot_to_drop_or_add_onto(lab):
    view = lab.run("""
from btlab import IfElse, Stub, edit
editor = edit(IfElse(Stub("sees"), Stub("flee"), Stub("eat")))
editor
""")
    view.node("0").click()
    view.press("Delete")
    expect_nodes(view, ":IfElse 0:empty 1:flee 2:eat")
    expect(view.root.locator('.btlab-canvas [data-edge="0"]')).to_have_text("if")
    expect(view.root.locator(".btlab-message")).to_have_text("IfElse needs a child for test.")
    drag(view, view.node("2"), view.node("0"), along=0.9)
    expect_nodes(view, ":IfElse 0:eat 1:flee 2:empty")
    drag(view, view.button("Sequence"), view.node("2"), along=0.1)
    expect_nodes(view, ":IfElse 0:eat 1:flee 2:Sequence")
    view.node("1").click()
    view.press("Delete")
    expect_nodes(view, ":IfElse 0:eat 1:empty 2:Sequence")
    view.press("sees")
    expect_nodes(view, ":IfElse 0:eat 1:sees 2:Sequence")


def test_letters_leave_the_cell_alone_after_any_change(lab, tmp_path):
    view = lab.run(KEPT.format(file=str(tmp_path / "duck.py")))

    def type_letters():
        assert view.root.evaluate("(root) => root.contains(document.activeElement)")
        for key in "xdd":
            lab.page.keyboard.press(key)

    view.press("Selector")
    expect_nodes(view, ":Selector")
    type_letters()
    drag(view, view.button("eat"), view.node(""))
    expect_nodes(view, ":Selector 0:eat")
    type_letters()
    for path in ["", "0"]:
        view.node(path).click()
        expect(view.node(path)).to_have_attribute("data-ring", "chosen")
        type_letters()
    # The field that has the focus goes away with its node.
    view.root.get_by_label("until", exact=True).first.focus()
    lab.execute("editor.select(()); editor.delete(())")
    expect_nodes(view, "")
    type_letters()
    view.press("Undo")
    view.node("0").click()
    expect(view.node("0")).to_have_attribute("data-ring", "chosen")
    lab.page.keyboard.press("Delete")
    expect_nodes(view, ":Selector")
    type_letters()
    view.press("Start again")
    expect(view.button("Start again")).to_be_hidden()
    type_letters()
    view.press("Undo")
    expect_nodes(view, ":Selector")
    assert lab.evaluate("editor.source.splitlines()[-1]") == "tree = Selector()"
    expect(lab.page.locator(".jp-Notebook .jp-Cell")).to_have_count(1)


def test_work_survives_a_rerun_and_a_change_made_elsewhere(lab, tmp_path):
    file = tmp_path / "duck.py"
    view = lab.run(KEPT.format(file=str(file)))
    line = view.root.locator(".btlab-keeping")
    view.press("Selector")
    view.press("Invert")
    expect_nodes(view, ":Selector 0:Invert 0.0:empty")
    lab.run_cell(0)
    expect(line).to_contain_text("Picked up from duck.py")
    expect_nodes(view, ":Selector 0:Invert 0.0:empty")

    name = "run away from the fox, and then Wait Where Mum Waits"
    file.write_text(f"tree = Sequence(name={name!r})")
    view.press("eat")
    expect(line).to_contain_text("Not saved in duck.py")
    view.press("Load the file")
    expect(line).to_contain_text("duck_copy1.py")
    assert "Duck.eat" in (tmp_path / "duck_copy1.py").read_text()
    field = view.root.get_by_label("name", exact=True)
    expect(field).to_have_value(name)
    assert field.evaluate("(input) => input.scrollWidth <= input.clientWidth")
