"""Things on a stage can be taken hold of."""

from base64 import b64encode

import pytest
from playwright.sync_api import expect

from btlab.assets import asset
from btlab.views.theme import VECTOR_COLORS
from tests.lab import NOTEBOOK, wait_until

pytestmark = pytest.mark.slow

BEE, FLOWER, FORCE = "#ffd700", "#ff00ff", VECTOR_COLORS["arrive"]
MEADOW = """
from btlab import *
def fly(bee):
    bee.push(steering.arrive(bee, bee.world["flower"].position), "arrive")
    return RUNNING
meadow = World(obstacles=[[(40, 300), (120, 300), (120, 380), (40, 380)]])
meadow.add(Sprite((500, 200), name="flower", look="circle", color="#ff00ff"), Stub("bloom", "R"))
bee = Sprite((300, 200), name="bee", look="circle", color="gold", waypoints=[(500, 350)])
meadow.add(bee, Action(fly))
"""


@pytest.fixture
def view(lab):
    view = lab.run(MEADOW, 'view = debug(meadow, sliders={"bee.max_force": (0, 2)}); view')
    view.wait_for(BEE, near=(300, 200))
    return view


def test_the_sprite_and_its_arrows_follow_a_dragged_target(lab, view):
    view.step()
    wait_until(lambda: view.wait_for(FORCE)[0] > 330, "the force points right")
    view.drag((500, 200), (100, 100))
    view.wait_for(FLOWER, near=(100, 100), within=3)
    view.step()
    wait_until(lambda: (at := view.wait_for(FORCE))[0] < 260 and at[1] < 190, "it points back")
    # Once the bee is on the flower, a press could take hold of either.
    view.drag(view.wait_for(BEE), (200, 300), release=False)
    view.wait_for(BEE, near=(200, 300))
    lab.execute("view.play()")
    wait_until(lambda: view.tick > 40, "it plays on")
    view.wait_for(BEE, near=(200, 300))
    lab.page.mouse.up()
    view.wait_for(BEE, near=(100, 100))
    view.drag((60, 320), (460, 120))  # A press must also take hold while the view plays.
    view.wait_for("#b9c3cf", near=(480, 140), within=4)
    assert lab.evaluate("view.playing")


def test_obstacles_and_waypoints_can_be_dragged_too(lab, view):
    view.drag((60, 320), (260, 120))
    view.wait_for("#b9c3cf", near=(280, 140), within=4)
    view.drag((500, 350), (400, 300))
    moved = "view.world['bee'].waypoints[0].distance_to((400, 300)) < 3"
    wait_until(
        lambda: lab.evaluate("view.world['bee'].waypoints[0] != (500, 350) and " + moved),
        "it moves",
    )


def test_a_finger_drags_as_a_mouse_does(lab, view):
    session = lab.page.context.new_cdp_session(lab.page)
    path = [("touchStart", (500, 200)), ("touchMove", (480, 150)), ("touchMove", (450, 80))]
    for kind, point in [*path, ("touchEnd", None)]:
        points = [dict(zip("xy", view.on_screen(point), strict=True))] if point else []
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    view.wait_for(FLOWER, near=(450, 80), within=4)


def test_the_keyboard_moves_things_too(lab, view):
    stage = view.root.get_by_role("application")
    stage.press("Enter")
    expect(view.caption).to_contain_text("move flower")
    stage.press("Shift+ArrowDown")
    view.wait_for(FLOWER, near=(500, 210), within=2)


def test_a_click_on_a_sprite_shows_its_tree(lab, view):
    expect(view.node("")).to_contain_text("bloom")
    lab.page.mouse.click(*view.on_screen((300, 200)))
    expect(view.node("")).to_contain_text("fly")
    assert lab.evaluate("(len(view.runs), view.agent.position == (300, 200))") == (1, True)


def test_a_layer_has_a_switch_and_a_field_a_slider(lab, view):
    view.step()
    view.wait_for(FORCE)
    view.press("Layers")
    view.root.get_by_label("forces").uncheck()
    wait_until(lambda: view.find(FORCE) is None, "the force is gone")
    view.root.get_by_role("slider", name="bee.max_force").press("ArrowRight")
    wait_until(lambda: lab.evaluate("view.world['bee'].max_force") > 1, "the field is set")
    view.step()
    recorded = lab.evaluate("[f.values['max_force'] for f in view.recording.of('bee')]")
    assert recorded == [1, 1, pytest.approx(1.02)]


def test_a_playground_follows_its_points_and_its_axis(lab):
    view = lab.run(
        "from btlab import *",
        "view = playground(lambda a: {'seek': a, 'angle': a.degrees}, a=(3, 2)); view",
    )
    table = view.root.locator("table")
    expect(table).to_contain_text("33.69")
    before = view.wait_for(FORCE)
    view.press("y up")
    wait_until(lambda: view.wait_for(FORCE) != before, "the arrow is mirrored")
    start, end = lab.evaluate("[tuple(view.state.window.to_stage(p)) for p in [(3, 2), (0, 2)]]")
    assert start[1] < 200
    view.drag(start, end)
    expect(table.get_by_role("row", name="angle")).to_contain_text("90")


def test_a_slider_moves_the_arrows_of_a_paused_world(lab):
    sliders = '{"alignment": (0, 1, 0.5)}'
    setup = "from btlab import *; from btlab.worlds import *"
    flock = "Flock(count=20, size=(90, 60), hawk=False); flock.alignment = 0"
    view = lab.run(setup, f"flock = {flock}; view = debug(flock, sliders={sliders}, ticks=1); view")
    view.expect_drawn(1)
    assert view.find(VECTOR_COLORS["align"]) is None
    view.root.get_by_role("slider", name="alignment").press("ArrowRight")
    view.wait_for(VECTOR_COLORS["align"])
    expect(view.caption).to_contain_text("what tick 2 will do")
    assert lab.evaluate("view.recording.ticks") == 1


def test_an_error_does_not_move_a_stage_under_the_pointer(lab):
    fails = (
        'meadow.add(Sprite((50, 50)), Effect(lambda it: 1 / (it.world["flower"].position.x - 500)))'
    )
    view = lab.run(MEADOW + fails, "debug(meadow, ticks=1)")
    expect(view.alert).to_contain_text("ZeroDivisionError")
    view.wait_for(FLOWER, near=(500, 200))
    box = view.canvas.bounding_box()
    view.drag((500, 200), (400, 100), release=False)
    view.wait_for(FLOWER, near=(400, 100), within=3)
    assert view.canvas.bounding_box() == box
    lab.page.mouse.up()
    expect(view.alert).to_be_hidden()


def test_nor_does_it_move_a_playground(lab):
    code = "view = playground(lambda a: {'a': a, 'root': math.sqrt(a.x)}, a=(3, 2)); view"
    view = lab.run("import math; from btlab import *", code)
    view.wait_for(VECTOR_COLORS["a"])
    start, end = lab.evaluate("[tuple(view.state.window.to_stage(p)) for p in [(3, 2), (-1, 1)]]")
    box = view.canvas.bounding_box()
    view.drag(start, end, release=False)
    expect(view.alert).to_contain_text("ValueError")
    assert view.canvas.bounding_box() == box
    lab.page.mouse.move(*view.on_screen(start))
    expect(view.alert).to_be_hidden()
    assert view.canvas.bounding_box() == box
    lab.page.mouse.up()


def test_a_slider_shows_the_true_value_and_changes_nothing_until_it_is_used(lab):
    sliders = '{"duck.max_force": (0.1, 3), "duck.hunger": (0.3, 7), "duck.sight": (0, 50)}'
    setup = "from btlab import *; from btlab.worlds import *"
    view = lab.run(setup, f"view = debug(Pond(), sliders={sliders}); view")
    force, hunger, sight = (
        view.root.get_by_role("textbox", name=f"duck.{name}")
        for name in ("max_force", "hunger", "sight")
    )
    for box, text in (force, "0.8"), (hunger, "0"), (sight, "110"):
        expect(box).to_have_value(text)
    view.press("Play")
    wait_until(lambda: view.tick > 20, "it plays")
    view.press("Pause")
    expect(view.button("Play")).to_be_visible()
    view.step(12, "Back")
    assert lab.evaluate("view.runs == [record(Pond(), ticks=view.recording.ticks)]")
    expect(hunger).to_have_value(f"{view.tick / 2:g}")
    force.fill("0.3")
    force.press("Enter")
    wait_until(lambda: lab.evaluate("view.agent.max_force") == 0.3, "the typed value is set")
    force.fill("fast")
    force.press("Enter")
    expect(view.alert).to_contain_text("Type a number from 0.1 to 3")
    expect(force).to_have_value("0.3")


# Returns the share of a live canvas's pixels that clearly differ from painter.js's picture.
DIFFERS = """async (live, [script, { size, shapes, font }]) => {
    const plain = document.createElement("canvas");
    (await import(`data:text/javascript;base64,${script}`)).paintScene(plain, size, shapes, font);
    const read = (it) => it.getContext("2d").getImageData(0, 0, plain.width, plain.height).data;
    const [ours, theirs] = [live, plain].map(read);
    return ours.filter((level, i) => Math.abs(level - theirs[i]) > 70).length / ours.length;
}"""
SCENE = """
from btlab import *; from btlab.worlds import *
from btlab.views.stage.scene import compose
from btlab.views.theme import FONT
def scene(dark):
    it = compose(view.state.shown, dark)
    shapes = [each._asdict() for each in it.shapes]
    for each in shapes:
        if "points" in each:
            each["points"] = each["points"].reshape(len(each["points"]), -1).tolist()
    return {"size": [it.width, it.height], "shapes": shapes, "font": FONT}
"""


def test_what_the_browser_keeps_of_a_stage_never_changes_the_picture(lab):
    script = b64encode(asset("views/stage/painter.js").encode()).decode()

    def expect_true(view, dark=False):
        scene = lab.evaluate(f"scene({dark})")
        wait_until(lambda: view.canvas.evaluate(DIFFERS, [script, scene]) < 1e-5, "it is the same")

    view = lab.run(SCENE, "view = debug(Pond(), ticks=330); view", "")
    expect_true(view)
    view.step(2)
    expect_true(view)
    for change in "view.drag(0, (300, 320)); view.step(3)", "view.back(200)", "view.reset()":
        lab.execute(change)
        expect_true(view)
    try:
        lab.set_theme("Dark")
        expect_true(view, dark=True)
    finally:
        lab.set_theme("Light")
    lab.page.evaluate(f"{NOTEBOOK}.model.cells.get(2).sharedModel.setSource('view')")
    lab.run_cell(2)
    expect_true(lab.view(1))
    lab.reload()
    lab.view(1).step()
    expect_true(lab.view(1))
    expect_true(lab.view(0))


LAMPS = """
from btlab import *
class Lamp(Sprite):
    def on_draw(self, pen):
        pen.circle(self.position + (0, -40), 12, color="#ff00ff")
class Yard(World):
    def on_draw(self, pen):
        pen.circle((500, 300), 20, color=("#00ffff", "#00ff00"))
yard = Yard()
yard.add(Lamp((100, 200)), MoveTo((500, 200), speed=50))
"""


def test_a_drawing_follows_the_ticks_a_drag_and_the_theme(lab):
    view = lab.run(LAMPS, "debug(yard)")
    view.wait_for("#00ffff", near=(500, 300), within=3)
    view.step()
    view.wait_for("#ff00ff", near=(150, 160), within=3)
    view.drag((150, 200), (300, 300))
    view.wait_for("#ff00ff", near=(300, 260), within=3)
    try:
        lab.set_theme("Dark")
        view.wait_for("#00ff00", near=(500, 300), within=3)
    finally:
        lab.set_theme("Light")
