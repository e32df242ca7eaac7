"""Functions that reach what `from_py_trees` copies, by any road but their own parameters."""

import sys
from copy import deepcopy
from importlib import import_module
from textwrap import dedent
from types import SimpleNamespace

import pytest

from btlab import RUNNING, Brain, Stub, record
from btlab.formats import from_py_trees
from tests.trees.test_peers import peer

py_trees = peer("py_trees")
pytestmark = pytest.mark.filterwarnings("error")

BEGINNING = """
import argparse, contextvars, functools, threading, types, weakref
import py_trees
from py_trees.behaviour import Behaviour
from py_trees.behaviours import Running, StatusQueue
from py_trees.common import ParallelPolicy, Status
from py_trees.composites import Parallel
from py_trees.decorators import EternalGuard, FailureIsRunning

S, F = Status.SUCCESS, Status.FAILURE
py_trees.blackboard.Blackboard.clear()

class Do(Behaviour):
    "Gives what it holds to a function, with True, False, False, True and so on."
    def __init__(self, held, work):
        super().__init__("look")
        self.held, self.work, self.visits = held, work, 0
    def update(self):
        self.visits += 1
        self.work(self.held, self.visits % 3 == 1)
        return Status.RUNNING

def lift(arm, is_up):
    arm.is_up = is_up

look, swim, robot = StatusQueue("look", [S, F, F], None), Running("swim"), None
"""
ENDING = """
safe = globals().get("safe") or EternalGuard("safe", swim, test)
branches = [FailureIsRunning("go on", each) for each in (look, safe)]
root = Parallel("top", ParallelPolicy.SuccessOnAll(False), branches)
tree = py_trees.trees.BehaviourTree(root)
"""
CELLS = {
    "global": "test = lambda: look.status is S",
    "closure": "test = (lambda other: lambda: other.status is S)(look)",
    "default": "test = lambda other=look: other.status is S",
    "keyword default": "test = lambda *, other=look: other.status is S",
    "partial": "test = functools.partial(lambda other: other.status is S, look)",
    "bound method": "tip = look.tip; test = lambda: tip().status is S",
    "containers": "by = {0: [(look, threading.Lock())]}\ntest = lambda: by[0][0][0].status is S",
    "key": "names = {look: 'eye'}; test = lambda: names[look] == 'eye' and look.status is S",
    "object": "box = types.SimpleNamespace(it=look); test = lambda: box.it.status is S",
    "class": "class Box: it = look\ntest = lambda: Box.it.status is S",
    "weak reference": "weak = weakref.ref(look); test = lambda: weak().status is S",
    "weak proxy": "weak = weakref.proxy(look); test = lambda: weak.status is S",
    "weak dict": "by = weakref.WeakValueDictionary(it=look); test = lambda: by['it'].status is S",
    "library's object": "box = argparse.Namespace(it=look); test = lambda: box.it.status is S",
    "thread's data": "box = threading.local(); box.it = look; test = lambda: box.it.status is S",
    "context": "it = contextvars.ContextVar(''); it.set(look); test = lambda: it.get().status is S",
    "cache": "eye = functools.cache(lambda: look); eye(); test = lambda: eye().status is S",
    "helper": "def sees(): return look.status is S\ntest = lambda: sees()",
    "root": "test = lambda: root.children[0].decorated.status is S",
    "tree": "test = lambda: tree.root.children[0].decorated.status is S",
    "count of ticks": "test = lambda: tree.count % 3 == 0",
    "update": """
        class Safe(Behaviour):
            def update(self):
                return Status.RUNNING if look.status is S else F
        safe = Safe("safe")""",
    "class made of a function": """
        def follow(self):
            return Status.RUNNING if look.status is S else F
        safe = py_trees.meta.create_behaviour_from_function(follow)("safe")""",
    "list that a behaviour holds": """
        seen = []
        look, test = Do(seen, list.append), lambda: seen[-1]""",
    "method of a list": """
        seen = []
        look, test = Do(seen.append, lambda add, it: add(it)), lambda: seen[-1]
        swim.seen = seen""",
    "list on the blackboard": """
        seen, client = [], py_trees.blackboard.Client()
        client.register_key("seen", py_trees.common.Access.WRITE)
        client.seen = seen
        look, test = Do(client, lambda board, it: board.seen.append(it)), lambda: seen[-1]""",
    "blackboard client": """
        client = py_trees.blackboard.Client()
        client.register_key("sees", py_trees.common.Access.WRITE)
        look, test = Do(client, lambda board, it: board.set("sees", it)), lambda: client.sees""",
    "object that is not the agent": """
        other = Robot()
        look, test = Do(other.arm, lift), lambda: other.is_ready()""",
    "agent": """
        robot = Robot()
        look, test = Do(robot, lambda it, up: lift(it.arm, up)), lambda: robot.arm.is_up""",
    "agent that no behaviour holds": """
        robot = Robot()
        look, test = Do(None, lambda _, up: lift(robot.arm, up)), lambda: robot.arm.is_up""",
    "method of the agent": """
        robot = Robot()
        look, test = Do(robot, lambda it, up: lift(it.arm, up)), robot.is_ready""",
    "dict as the agent": """
        robot = {}
        look, test = Do(robot, lambda it, up: it.update(up=up)), lambda: robot["up"]""",
}
PART_OF_THE_AGENT = "robot = Robot(); look, test = Do(robot.arm, lift), robot.is_ready"
EXPECTED = ["running", "failure", "failure"] * 2


class Robot:
    def __init__(self):
        self.arm = SimpleNamespace(is_up=False)

    def is_ready(self):
        return self.arm.is_up


@pytest.fixture(autouse=True)
def empty_blackboard():
    yield
    py_trees.blackboard.Blackboard.clear()


def notebook(cell, variables=None):
    variables = variables or {"__name__": "__main__", "Robot": Robot}
    variables.pop("safe", None)
    exec(BEGINNING + dedent(cell) + ENDING, variables)
    return variables


def answers(rec):
    return [frame.state_of("safe") for frame in rec[1:]]


@pytest.mark.parametrize("cell", CELLS.values(), ids=CELLS)
def test_a_function_reads_its_own_brains_copy(cell):
    variables = notebook(cell)
    before, theirs, robot = dict(variables), variables["tree"], variables["robot"]
    tree = from_py_trees(theirs, robot)
    rec = record(tree, robot, ticks=6)
    assert answers(rec) == EXPECTED
    assert rec == record(tree, robot, ticks=6) == rec.fork(2)

    early, late = Brain(tree, deepcopy(robot)), Brain(tree, deepcopy(robot))
    recordings = record(early), record(late)
    for brain in early, *[early, late] * 5, late:
        brain.tick()
    assert [answers(each) for each in recordings] == [EXPECTED] * 2

    assert all(variables[name] is value for name, value in before.items())
    for expected in EXPECTED:
        theirs.tick()
        assert variables["safe"].status.name.lower() == expected


@pytest.mark.parametrize("road", ["global", "closure", "cache", "object that is not the agent"])
@pytest.mark.parametrize("ticks_before", [1, 2])
def test_a_function_reads_the_copy_of_a_tree_that_is_running(road, ticks_before):
    theirs = notebook(CELLS[road])["tree"]
    for _ in range(ticks_before):
        theirs.tick()
    assert answers(record(from_py_trees(theirs), ticks=4)) == EXPECTED[ticks_before:][:4]


def test_a_generator_is_shared_with_a_warning_but_reads_the_copy():
    cell = "news = (it.status for it in [look] * 6); test = lambda: next(news) is S"
    with pytest.warns(UserWarning, match="Every brain shares news"):
        tree = from_py_trees(notebook(cell)["root"])
    assert answers(record(tree, ticks=6)) == EXPECTED


@pytest.mark.parametrize("line", ["import py_trees", "from py_trees.common import Status"])
def test_the_functions_of_an_installed_program_read_the_copy(line, tmp_path, monkeypatch):
    name, folder = f"mission_{line.split()[0]}", tmp_path / "site-packages"
    folder.mkdir()
    code = "class Mission:\n    def test(self): return lambda: self.robot.is_ready()"
    (folder / f"{name}.py").write_text(f"{line}\n{code}")
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setitem(sys.modules, "mission", import_module(name))
    variables = notebook("""
        from mission import Mission
        mission = Mission()
        mission.robot = robot = Robot()
        look, test = Do(robot, lambda it, up: lift(it.arm, up)), mission.test()""")
    robot = variables["robot"]
    assert answers(record(from_py_trees(variables["root"], robot), robot, ticks=6)) == EXPECTED


def test_an_error_leaves_the_programs_behaviours_and_variables_as_they_were():
    variables = notebook("test = lambda: look.status is S and 1 / 0")
    look = variables["look"]
    with pytest.raises(ZeroDivisionError):
        Brain(from_py_trees(variables["root"])).tick()
    assert variables["look"] is look
    assert look.status is py_trees.common.Status.INVALID


def test_a_tree_keeps_its_behaviours_when_the_cell_is_run_again():
    variables = notebook(CELLS["global"])
    tree = from_py_trees(variables["root"])
    notebook(CELLS["global"], variables)
    assert answers(record(tree, ticks=6)) == EXPECTED


def test_a_behaviour_may_hold_the_behaviour_tree():
    variables = notebook("test = lambda: swim.tree.count % 3 == 0")
    variables["swim"].tree = variables["tree"]
    assert answers(record(from_py_trees(variables["tree"]), ticks=6)) == EXPECTED


def test_a_variable_that_leads_to_no_copy_is_still_the_programs_own():
    variables = notebook("news = {'ok': False}; test = lambda: look is not None and news['ok']")
    brain = Brain(from_py_trees(variables["root"]))
    rec = record(brain)
    brain.tick()
    variables["news"]["ok"] = True
    brain.tick()
    assert answers(rec) == ["failure", "running"]


def test_a_part_of_the_agent_stays_a_part_of_it():
    variables = notebook(PART_OF_THE_AGENT)
    robot = variables["robot"]
    tree = from_py_trees(variables["root"], robot)
    rec = record(tree, robot, ticks=6)
    assert answers(rec) == answers(rec.fork(2)) == EXPECTED
    assert not robot.arm.is_up
    Brain(tree, robot).tick()
    assert robot.arm.is_up
    with pytest.warns(UserWarning, match="'top' hold a SimpleNamespace of the agent"):
        Brain(tree, Robot()).tick()


@pytest.mark.parametrize(
    "cell",
    [
        "robot = Robot(); robot.eyes = [look]; test = lambda: robot.eyes[0].status is S",
        "robot = {'eye': look}; test = lambda: robot['eye'].status is S",
    ],
)
def test_an_agent_may_hold_the_behaviours(cell):
    variables = notebook(cell)
    tree = from_py_trees(variables["root"], variables["robot"])
    for robot in variables["robot"], notebook(cell)["robot"]:
        rec = record(brain := Brain(tree, robot))
        for _ in EXPECTED:
            brain.tick()
        assert answers(rec) == EXPECTED


def test_a_dict_that_is_the_agent_only_for_the_brain_is_warned_of():
    variables = notebook("state = {}; look, test = Do(state, lambda *_: 0), lambda: True")
    tree = from_py_trees(variables["root"])
    record(tree, {}, ticks=1)
    with pytest.warns(UserWarning, match=r"from_py_trees\(root, agent\)"):
        record(tree, variables["state"], ticks=1)


@pytest.mark.parametrize("road", ["global", "containers", "update", "partial", "cache"])
def test_a_behaviour_outside_the_tree_is_warned_of_once(road):
    variables = notebook(CELLS[road])
    whole = from_py_trees(variables["root"])
    for use in (
        lambda: from_py_trees(variables["safe"]),
        lambda: Brain(whole.children[1]).tick(),
        lambda: Brain(whole.replace((0,), None)).tick(),
    ):
        with pytest.warns(UserWarning, match="'safe' uses the behaviour 'look', which") as said:
            use()
        assert len(said) == 1


def test_a_function_reads_the_node_that_has_replaced_a_behaviour():
    tree = from_py_trees(notebook(CELLS["global"])["root"]).replace((0, 0), Stub("new", "FS"))
    assert answers(record(tree, ticks=2)) == ["failure", "running"]


def test_a_tick_handler_is_warned_of():
    tree = notebook(CELLS["global"])["tree"]
    tree.add_pre_tick_handler(print)
    with pytest.warns(UserWarning, match="does not call the tick handler `print`"):
        from_py_trees(tree)
    assert Brain(from_py_trees(tree.root)).tick() is RUNNING


def test_a_visitor_is_warned_of_only_if_a_behaviour_can_read_it():
    cell = "seen = py_trees.visitors.SnapshotVisitor(); test = lambda: look.id in seen.visited"
    with pytest.warns(UserWarning, match="'safe' can read a SnapshotVisitor"):
        from_py_trees(notebook(cell)["root"])
    tree = notebook(CELLS["global"])["tree"]
    tree.add_visitor(py_trees.visitors.SnapshotVisitor())
    assert answers(record(from_py_trees(tree), ticks=6)) == EXPECTED


def test_a_behaviour_that_a_tick_has_kept_is_warned_of_in_the_next_run():
    cell = "kept = {}; test = lambda: kept.setdefault('it', look).status is S"
    tree = from_py_trees(notebook(cell)["root"])
    assert answers(record(tree, ticks=6)) == EXPECTED
    with pytest.warns(UserWarning, match="'safe' can read the 'look' of an earlier run"):
        record(tree, ticks=6)
