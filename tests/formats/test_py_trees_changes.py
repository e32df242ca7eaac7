"""Changes that a program makes between ticks to what `from_py_trees` has copied."""

import pytest

from btlab import Brain, debug, record
from btlab.formats import from_py_trees
from tests.formats.test_py_trees_variables import (
    CELLS,
    EXPECTED,
    answers,
    empty_blackboard,  # noqa: F401
    notebook,
)

pytestmark = pytest.mark.filterwarnings("error")

# What a behaviour holds as `it`, what the guard asks, a change that trips it, and the way back.
CHANGES = {
    "dict": ("{'battery': 90}", "it['battery'] > 9", "it['battery'] -= 85", "it['battery'] += 85"),
    "new key": ("{}", "not it", "it['fox'] = 1", "del it['fox']"),
    "other key": ("{'a': 1}", "'a' in it", "it['b'] = it.pop('a')", "it['a'] = it.pop('b')"),
    "list": ("[1]", "it == [1]", "it.append(2)", "it.pop()"),
    "deque": ("collections.deque([1], 1)", "it[0]", "it.append(0)", "it.append(1)"),
    "set": ("{1}", "1 in it", "it.clear()", "it.add(1)"),
    "array": ("numpy.ones((2, 3)).T", "bool(it[2, 0])", "it[2, 0] = 0", "it[2, 0] = 2"),
    "object": ("Robot()", "not it.is_ready()", "it.arm.is_up = True", "it.arm.is_up = False"),
    "slot": ("Slotted()", "it.ok", "it.ok = False", "it.ok = True"),
    "nested": ("{'a': ([1],)}", "it['a'][0]", "it['a'][0].clear()", "it['a'][0].append(1)"),
    "new part": ("{'a': [1]}", "it['a']", "it['a'] = []", "it['a'].append(1)"),
    "moved part": ("[[1], []]", "it[0]", "it.reverse()", "it[0].append(1)"),
    "rebound": ("{'ok': 1}", "it['ok']", "it = {'ok': 0}", "it['ok'] = 1"),
    "rebound and back": ("{'ok': 1}", "it['ok']", "it = {'ok': 0}", "it = look.held"),
    "behaviour": ("0", "look.held == 0", "look.held = 1", "look.held = 0"),
    "beside a behaviour": ("[swim, 1]", "it[1]", "it[1] = 0", "it[1] = 1"),
}
TRIPPED = ["running"] * 2 + ["failure"] * 2 + ["running"] * 2
each_change = pytest.mark.parametrize("case", CHANGES.values(), ids=CHANGES)


def program(held, asked, trip, back, work="None"):
    """Return a notebook's variables, and its changes as a script."""
    variables = notebook(f"""
        import collections, numpy
        class Slotted:
            __slots__ = ("ok",)
            def __init__(self): self.ok = True
        it = {held}
        look, test = Do(it, lambda held, up: {work}), lambda: bool({asked})
        def trip(agent=None): global it; {trip}
        def back(agent=None): global it; {back}""")
    return variables, {2: variables["trip"], 4: variables["back"]}


def run(script, *tickers):
    for tick in range(6):
        script.get(tick, lambda: None)()
        for each in tickers:
            each()


@each_change
def test_a_change_between_ticks_reaches_every_brain_as_it_does_py_trees(case):
    variables, script = program(*case)
    tree, theirs = from_py_trees(variables["root"]), []
    brains = Brain(tree), Brain(tree)
    recordings = [record(brain) for brain in brains]

    def tick_theirs():
        variables["tree"].tick()
        theirs.append(variables["safe"].status.name.lower())

    run(script, brains[0].tick, tick_theirs, brains[1].tick)
    assert [theirs, *map(answers, recordings)] == [TRIPPED] * 3


@each_change
def test_a_change_by_a_script_or_a_fork_stays_in_its_recording(case):
    variables, script = program(*case)
    tree = from_py_trees(variables["root"])
    rec = record(tree, ticks=6, script=script)
    assert answers(rec) == TRIPPED
    assert rec == rec.fork(3) == record(tree, ticks=6, script=script)
    calm = record(tree, ticks=3)
    assert answers(calm.fork(1, script[2])) == ["running", "failure", "failure"]
    assert answers(calm) == answers(calm.fork(2)) == ["running"] * 3
    assert variables["test"]()


@each_change
def test_a_recording_and_its_forks_start_from_how_things_stood_when_it_was_made(case):
    variables, script = program(*case)
    tree = from_py_trees(variables["root"])
    before = record(tree, ticks=2)
    script[2]()
    assert answers(record(tree, ticks=2)) == ["failure"] * 2
    assert answers(before.fork(1, ticks=3)) == ["running"] * 3
    assert not variables["test"]()


def test_a_change_from_outside_reaches_the_debugger_with_one_warning():
    variables, script = program(*CHANGES["dict"])
    view = debug(from_py_trees(variables["root"]))
    with pytest.warns(UserWarning, match="`it` was changed from outside.*`script=`") as said:
        run(script, view.step)
    assert (answers(view.recording), len(said)) == (TRIPPED, 1)


def test_a_change_leaves_alone_what_the_tree_has_written_beside_it():
    work = "held.update(n=held['n'] + 1)"
    variables, script = program(
        "{'n': 0, 'limit': 9}", "it['n'] < it['limit']", "it['limit'] = 3", "it['limit'] = 6", work
    )
    rec = record(brain := Brain(from_py_trees(variables["root"])))
    run(script, variables["tree"].tick, brain.tick)
    assert answers(rec) == [*TRIPPED[:5], "failure"]


@pytest.mark.parametrize("road", ["list that a behaviour holds", "global"])
def test_what_the_originals_own_ticks_change_does_not_reach_a_copy(road):
    variables = notebook(CELLS[road])
    trees = [from_py_trees(variables["root"]) for _ in range(2)]
    variables["tree"].tick()
    for tree in trees:
        rec = record(brain := Brain(tree))
        run({}, variables["tree"].tick, brain.tick)
        assert answers(rec) == EXPECTED


@pytest.mark.parametrize(
    "case",
    [
        ("[]", "it", "it.extend('ab')", "it.extend('cd')", "held and held.pop()"),
        ("{'n': 0}", "it['n']", "it['n'] = 2", "it['n'] = 2", "held.update(n=held['n'] // 2)"),
    ],
)
def test_a_value_that_both_the_program_and_the_tree_change_is_warned_of_once(case):
    variables, script = program(*case)
    rec = record(brain := Brain(from_py_trees(variables["root"])))
    with pytest.warns(UserWarning, match=r"both change `it`.*from_py_trees\(root, agent") as said:
        run(script, brain.tick)
    assert (answers(rec)[:4], len(said)) == (["failure", "failure", "running", "failure"], 1)


def test_an_original_that_the_agent_holds_too_is_warned_of_unless_imported_with_it():
    variables, script = program(*CHANGES["dict"])
    robot = variables["Robot"]()
    robot.sensors = variables["it"]
    with pytest.warns(UserWarning, match="The agent and the behaviours both hold `it`"):
        rec = record(from_py_trees(variables["root"]), robot, ticks=6, script=script)
    assert answers(rec) == TRIPPED
    rec = record(from_py_trees(variables["root"], robot), robot, ticks=6, script=script)
    assert answers(rec) == TRIPPED


@pytest.mark.parametrize("held", ["{0: (robot := Robot()), 1: 1}", "[robot := Robot(), 1]"])
def test_a_change_beside_the_agent_is_seen(held):
    variables, script = program(held, "it[1] and it[0].is_ready()", "it[1] = 0", "it[1] = 1")
    robot = variables["robot"]
    tree = from_py_trees(variables["root"], robot)
    rec = record(tree, robot, ticks=6, script=script | {0: lift})
    assert answers(rec) == answers(rec.fork(3)) == TRIPPED
    assert answers(rec.fork(5, script[2]))[4:] == ["running", "failure"]
    assert variables["it"][0] is robot
    assert not robot.is_ready()

    lift(robot)
    rec = record(brain := Brain(tree, robot))
    run(script, brain.tick)
    assert answers(rec) == TRIPPED


def lift(robot):
    robot.arm.is_up = True


def test_a_change_that_no_function_can_see_is_not_followed():
    variables = notebook("seen = [True]; look = Do(seen, lambda it, _: it[0]); test = lambda: True")
    tree = from_py_trees(variables["root"])
    variables["seen"].clear()
    assert answers(record(tree, ticks=2)) == ["running"] * 2
