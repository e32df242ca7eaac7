import operator
import sys
import threading
import time
from contextlib import contextmanager
from itertools import count
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import btlab as bt
from btlab import FAILURE, RUNNING, SUCCESS, Blackboard, Brain, TreeError, debug, record
from btlab.formats import from_py_trees, to_py_trees
from btlab.worlds import Duck, Pond
from tests.trees.test_peers import peer

py_trees = peer("py_trees")
behaviours, composites, decorators = py_trees.behaviours, py_trees.composites, py_trees.decorators
Behaviour, Theirs = py_trees.behaviour.Behaviour, py_trees.common.Status
Board, Policy = py_trees.blackboard.Blackboard, py_trees.common.ParallelPolicy
ANSWERS = {"S": Theirs.SUCCESS, "F": Theirs.FAILURE, "R": Theirs.RUNNING}
TICKS = 12


@pytest.fixture(autouse=True)
def empty_blackboard():
    Board.clear()
    yield
    Board.clear()


class Telling:
    """Writes each call of a hook on py_trees' blackboard."""

    def tell(self, *what):
        Board.set("calls", [*(Board.get("calls") if Board.exists("calls") else []), what])

    def initialise(self):
        self.tell(self.name, "initialise", self.status.name)
        super().initialise()

    def terminate(self, new_status):
        self.tell(self.name, "terminate", self.status.name, new_status.name)
        super().terminate(new_status)


class Scripted(Telling, Behaviour):
    def __init__(self, name, script):
        super().__init__(name)
        self.script, self.visits = script, 0

    def update(self):
        self.tell(self.name, "update")
        self.visits += 1
        return ANSWERS[self.script[(self.visits - 1) % len(self.script)]]


class TakeTurns(composites.Composite):
    """Ticks one child a tick and leaves the others RUNNING, which btlab's own nodes never do."""

    turn = 0

    def tick(self):
        self.turn += 1
        child = self.children[self.turn % len(self.children)]
        yield from child.tick()
        self.status = child.status
        yield self


def telling(cls, *arguments):
    return type(cls.__name__, (Telling, cls), {})(*arguments)


@st.composite
def their_trees(draw):
    numbers, pick = count(), lambda *options: draw(st.sampled_from(options))
    made = []

    def grow(depth):
        made.append(one_more(depth))
        return made[-1]

    def one_more(depth):
        name = f"n{next(numbers)}"
        family = pick("composite", "composite", "decorator", *["leaf"] * (depth < 4))
        if family == "leaf" or depth == 0:
            if pick(*[False] * 5, True):
                return telling(py_trees.timers.Timer, name, pick(1.5, 3.5))
            return Scripted(name, pick("RRS", "R", "RF", "SRF", "FRS", "SSF", "FFS", "S", "F"))
        if family == "decorator":
            other = pick(0, 1, 2, 5)
            kind, *more = pick(
                *[
                    (kind,)
                    for kind in ("Inverter", "RunningIsFailure", "SuccessIsRunning", "Count")
                ],
                ("Repeat", 2),
                ("Retry", 2),
                ("Timeout", 2.5),
                ("EternalGuard", lambda: made[other % len(made)].status is not Theirs.FAILURE),
                ("OneShot", py_trees.common.OneShotPolicy.ON_SUCCESSFUL_COMPLETION),
                (
                    "EternalGuard",
                    lambda: not Board.exists("calls") or len(Board.get("calls")) % 3 > 0,
                ),
            )
            return telling(getattr(decorators, kind), name, grow(depth - 1), *more)
        children = [grow(depth - 1) for _ in range(pick(2, 3, 1))]
        kind = pick("Sequence", "Selector", "Sequence", "Selector", "Parallel", "TakeTurns")
        if kind == "TakeTurns":
            return telling(TakeTurns, name, children)
        policies = Policy.SuccessOnAll(), Policy.SuccessOnAll(False), Policy.SuccessOnOne()
        policies += (Policy.SuccessOnSelected(children[:1]),)
        option = pick(*policies) if kind == "Parallel" else pick(False, True)
        return telling(getattr(composites, kind), name, option, children)

    return grow(4)


@contextmanager
def wall_clock(second):
    clock = SimpleNamespace(time=lambda: 1e9 + second, monotonic=lambda: 500 + second)
    with patch("py_trees.timers.time", clock), patch("py_trees.decorators.time", clock):
        yield


@pytest.mark.filterwarnings("error")
@settings(max_examples=max(120, settings().max_examples))
@given(their_trees(), st.integers(0, 5), st.integers(0, TICKS))
def test_every_hook_is_called_just_as_py_trees_calls_it(root, ticks_before, ticks_after):
    Board.clear()
    Board.set("calls", [])
    for second in range(ticks_before):
        with wall_clock(second):
            root.tick_once()
    with wall_clock(ticks_before):
        brain = Brain(from_py_trees(root))
    rec = record(brain)
    for tick in range(1, ticks_after + 1):
        with wall_clock(ticks_before + tick - 1):
            visited = {node.name: node.status.name.lower() for node in root.tick()}
        assert brain.tick().name == root.status.name
        assert brain.agent.calls == Board.get("calls")
        steps = [step for step in rec[tick].trace.entries if step.what != "halted"]
        seen = {rec[tick].trace.node(step.path).name: step.what for step in steps}
        assert list(seen.items()) == list(visited.items())
    is_running = root.status is Theirs.RUNNING
    if is_running:
        root.stop(Theirs.INVALID)
    brain.halt()
    if is_running or ticks_after:
        assert brain.agent.calls == Board.get("calls")


@settings(max_examples=30)
@given(their_trees(), st.integers(0, 4))
def test_any_imported_tree_reruns_forks_and_explains_itself(root, ticks_before):
    Board.clear()
    with wall_clock(0):
        for _ in range(ticks_before):
            root.tick_once()
        tree = from_py_trees(root)
    statuses, storage = [node.status for node in root.iterate()], dict(Board.storage)
    rec = record(tree, ticks=6)
    assert rec == record(tree, ticks=6) == rec.fork(3)
    for node in root.iterate():
        assert all(rec.why(node.name, tick).startswith(f"`{node.name}` ") for tick in range(7))
    assert [node.status for node in root.iterate()] == statuses
    assert Board.storage == storage


class Drain(Behaviour):
    def __init__(self, name="work"):
        super().__init__(name)
        self.board = self.attach_blackboard_client()
        self.board.register_key("battery", py_trees.common.Access.WRITE)

    def update(self):
        self.board.battery -= 10
        self.feedback_message = f"{self.board.battery}% left"
        return Theirs.RUNNING


def robot():
    low = py_trees.common.ComparisonExpression("battery", 20, operator.le)
    check = behaviours.CheckBlackboardVariableValue("is low", low)
    recharge = composites.Sequence("recharge", False, [check, Scripted("dock", "R")])
    Board.set("battery", 40)
    return composites.Selector("robot", False, [recharge, Drain()])


def test_the_blackboard_is_the_agent_and_the_global_one_is_left_alone():
    tree = from_py_trees(py_trees.trees.BehaviourTree(robot()))
    Board.set("battery", 99)
    assert [frame.values["battery"] for frame in record(tree, ticks=3)[1:]] == [30, 20, 20]
    assert record(tree, {"battery": 70}, ticks=1)[1].values == {"battery": 60}
    assert Board.storage == {"/battery": 99}


def test_two_agents_share_an_imported_tree():
    tree = from_py_trees(Scripted("go", "RS"))
    one, other = Brain(tree), Brain(tree)
    assert [one.tick(), other.tick(), one.tick(), other.tick()] == [RUNNING] * 2 + [SUCCESS] * 2


def test_why_names_the_behaviour_that_decided():
    rec = record(from_py_trees(robot()), ticks=3)
    assert rec.why("dock", 1) == "`dock` did not run: `recharge` stopped when `is low` failed."
    assert rec.why("work", 3) == "`work` was halted: `recharge` has priority and is running."
    assert "work: 30% left" in rec[1].log


def test_a_fork_changes_the_blackboard_or_forces_a_behaviour():
    rec = record(from_py_trees(robot()), ticks=4)
    assert rec.fork(1, lambda agent: setattr(agent, "battery", 90))[4].values["battery"] == 60
    assert rec.fork(1, force={"is low": SUCCESS})[2].state_of("dock") == "running"
    cut_short = rec.fork(3, force={"dock": FAILURE})[4]
    assert cut_short.state_of("work") == "running"
    assert cut_short.values["calls"][2:] == [["dock", "terminate", "RUNNING", "INVALID"]]


def test_a_behaviour_that_is_no_longer_forced_starts_afresh():
    view = debug(from_py_trees(composites.Sequence("top", True, [Scripted("go", "S")])))
    view.force("go", RUNNING)
    view.step(2)
    view.force("go", None)
    view.step()
    assert [call[1] for call in view.agent.calls] == ["initialise", "update", "terminate"]


def test_a_behaviour_that_was_running_already_is_shown_as_halted():
    root = robot()
    root.tick_once()
    root.tick_once()
    rec = record(from_py_trees(root), ticks=1)
    assert rec.why("work", 1) == "`work` was halted: `recharge` has priority and is running."


def test_a_deadline_keeps_the_time_that_was_left_whenever_the_brain_gets_to_it():
    nap = py_trees.timers.Timer("nap", 60)
    nap.tick_once()
    tree = bt.Sequence(bt.Stub("first", "RRS"), from_py_trees(nap), memory=True)
    assert record(tree, ticks=20, dt=10).first(lambda frame: frame.status is SUCCESS) == 9


def test_a_timer_that_reads_the_computers_clock_itself_keeps_its_deadline():
    class Nap(py_trees.timers.Timer):
        def update(self):
            return Theirs.SUCCESS if time.time() > self.finish_time else Theirs.RUNNING

    nap = Nap("nap", 3600)
    nap.tick_once()
    assert Brain(from_py_trees(nap)).tick() is RUNNING


def test_a_composite_whose_running_child_is_removed_starts_again():
    root = composites.Sequence("top", True, [Scripted("one", "SF"), Scripted("two", "R")])
    root.tick_once()
    assert Brain(from_py_trees(root).replace((1,), None)).tick() is FAILURE


def test_timers_and_chance_follow_the_brain():
    limited = decorators.Timeout("limit", py_trees.timers.Timer("nap", 5), 2)
    assert record(from_py_trees(limited)).first(lambda frame: frame.status is FAILURE) == 4
    assert record(from_py_trees(py_trees.timers.Timer("nap", 2)))[4].status is SUCCESS
    dice = from_py_trees(behaviours.ProbabilisticBehaviour("dice"))
    assert record(dice) == record(dice) != record(dice, seed=1)
    assert py_trees.timers.time is sys.modules["time"]


def test_a_key_that_is_claimed_at_run_time_can_be_claimed_in_the_next_run():
    class Claim(Behaviour):
        def update(self):
            self.attach_blackboard_client().register_key(
                "arm", py_trees.common.Access.EXCLUSIVE_WRITE
            )
            return Theirs.SUCCESS

    tree = from_py_trees(Claim("claim"))
    assert record(tree, ticks=1) == record(tree, ticks=1)


class Swim(Behaviour):
    def __init__(self, duck):
        super().__init__("swim")
        self.duck = duck

    def update(self):
        self.duck.move((3, 0))
        return Theirs.RUNNING


def test_behaviours_that_hold_the_agent_are_given_each_runs_copy():
    duck = Duck((200, 250))
    tree = bt.Sequence(from_py_trees(Swim(duck), duck))
    assert record(Pond(tree, duck=duck), ticks=2)[2].values["position"] == [206, 250]
    assert duck.position == (200, 250)
    with pytest.raises(TreeError, match="work on a Duck, but the agent is a Blackboard"):
        record(tree)
    with pytest.warns(UserWarning, match=r"from_py_trees\(root, agent\)"):
        record(Pond(from_py_trees(Swim(Duck()))), ticks=1)


def test_a_guard_that_would_read_a_stale_agent_is_refused():
    agent = Blackboard(safe=True)
    guard = decorators.EternalGuard("guard", behaviours.Running(), lambda: agent.safe)
    with pytest.raises(TreeError, match="uses `agent` from outside"):
        record(from_py_trees(guard), agent)


def test_what_cannot_be_copied_is_shared_with_a_warning():
    leaf = Scripted("go", "RS")
    leaf.link = [threading.Lock()]
    with pytest.warns(UserWarning, match=r"Every brain shares go\.link"):
        tree = from_py_trees(leaf)
    assert record(tree, ticks=2) == record(tree, ticks=2)


def test_an_error_in_a_behaviour_names_it_and_restores_the_blackboard():
    storage = Board.storage
    with pytest.raises(KeyError) as caught:
        record(from_py_trees(composites.Sequence("top", False, [Drain()])))
    assert caught.value.__notes__ == ["(in 'work' on tick 1)"]
    assert Board.storage is storage


def test_mistakes_are_named(monkeypatch):
    class Forgetful(Behaviour):
        def update(self):
            pass

    with pytest.raises(TreeError, match="'oops' answered INVALID"):
        record(from_py_trees(Forgetful("oops")))
    with pytest.raises(TreeError, match="Pass a py_trees behaviour"):
        from_py_trees(Forgetful)
    with pytest.raises(TreeError, match="not a node"):
        to_py_trees(Forgetful("oops"))
    deep = behaviours.Success()
    for _ in range(199):
        deep = decorators.PassThrough("on", deep)
    assert record(from_py_trees(deep), ticks=1)[1].status is SUCCESS
    with pytest.raises(TreeError, match="200 levels"):
        from_py_trees(decorators.PassThrough("on", deep))
    monkeypatch.setitem(sys.modules, "py_trees", None)
    with pytest.raises(TreeError, match="pip install py_trees"):
        to_py_trees(bt.Stub("a"))


def test_an_export_uses_their_nodes_and_shows_the_inside_of_ours():
    tree = bt.Selector(bt.Invert(bt.Stub("safe")), bt.Timeout(bt.Stub("walk", "R"), 1))
    root = to_py_trees(tree, dt=0.5)
    assert (type(root), type(root.children[0])) == (composites.Selector, decorators.Inverter)
    theirs = py_trees.trees.BehaviourTree(root)
    theirs.tick()
    theirs.tick()
    assert "walk [*]" in py_trees.display.ascii_tree(root, show_status=True)
    theirs.tick()
    assert root.status is Theirs.FAILURE
    assert root.children[1].children[0].status is Theirs.INVALID


def test_a_composite_shows_its_memory_even_with_no_children():
    assert from_py_trees(py_trees.composites.Selector("empty", memory=True)).symbol == "?*"
