"""A robot's tree in JupyterLab: its marks, its switches and its blackboards."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

CELL = """
from btlab import debug
from btlab.formats import load_xml

view = debug(load_xml('''<root main_tree_to_execute="Main"><BehaviorTree ID="Main"><Sequence>
  <Dock _skipIf="battery > 20"/> <GoalUpdater><SubTree ID="Go" target="{goal}"/></GoalUpdater>
</Sequence></BehaviorTree>
<BehaviorTree ID="Go"><Script name="plan" code="target := 3"/></BehaviorTree></root>'''),
    panels=["inspector"])
view
"""


def test_a_missing_value_is_marked_until_it_is_set_and_a_decorator_can_be_switched(lab):
    view = lab.run(CELL)
    mark = view.node("0.0").locator(".assumed")
    view.step()
    expect(mark).to_be_visible()
    expect(view.node("0.0").locator("title")).to_contain_text("`battery` has no value")
    expect(view.root.locator(".btlab-inspector")).to_contain_text("from goal, set by plan, tick 1")

    lab.execute("view.set('battery', 64)")
    view.step()
    expect(mark).to_be_hidden()
    expect(view.node("0.1")).to_have_attribute("data-state", "skipped")

    view.press("Compact layout")
    expect(view.root.locator(".btlab-compact")).to_have_count(1)
    view.switch("1").click()
    expect(view.switch("1")).to_have_attribute("data-next", "running")
    view.step()
    expect(view.node("1")).to_have_attribute("data-state", "running")
    expect(view.node("1.0")).to_have_attribute("data-state", "idle")
