"""The sentence for every kind of node, and for every way of not running."""

# ruff: noqa: E501

import re

import pytest
from hypothesis import given

import btlab
from btlab import SUCCESS, Blackboard, Brain, Sequence, Stub, record
from btlab.tracing.analysis.causes import VERBS
from tests.random_trees import Race, forests, trees


def stub(name):
    return lambda script: Stub(name, script)


def when(script):
    def ready(agent):
        agent.asked += 1
        return script[min(agent.asked, len(script)) - 1] == "T"

    return ready


def slowly(agent):
    yield
    return Stub(f"plan{agent.asked}", "R")


NAMES = vars(btlab) | {name.upper(): stub(name) for name in "abcd"}
NAMES |= {"when": when, "Race": Race, "slowly": slowly}
MACHINE = "StateMachine({'x': A('RS'), 'y': B('R'), 'end': FAILURE}, %s, name='m')"

# Each case is a tree, and then for each question: tick, node asked about, node blamed, sentence.
CASES = {
    "Sequence(Stub('sees_fox', 'F'), Stub('flee'), name='escape')": """
        0 flee - `flee` did not run: nothing ticked the tree.
        1 flee sees_fox `flee` did not run: `escape` stopped when `sees_fox` failed.
        1 sees_fox sees_fox `sees_fox` ran and failed.
        1 escape sees_fox `escape` failed because `sees_fox` failed.""",
    "Selector(Sequence(A('FS'), B('R'), name='escape'), Stub('paddle', 'R'))": """
        1 paddle paddle `paddle` ran and is running.
        2 paddle b `paddle` was halted: `escape` has priority and is running.
        3 paddle b `paddle` did not run: `escape` has priority and is running.
        3 Selector b `Selector` is running because `b` is running.""",
    "Sequence(Stub('aim'), Stub('fire', 'R'), C('S'), memory=True)": """
        2 aim fire `aim` did not run: its Sequence has memory and resumed at `fire`.
        2 c fire `c` did not run: its Sequence is waiting: `fire` is running.""",
    "Sequence(A('SF'), Sequence(B('S'), C('R'), name='inner'))": """
        2 c a `c` was halted: the Sequence above it stopped when `a` failed.
        2 b a `b` did not run: the Sequence above it stopped when `a` failed.""",
    "Selector(Sequence(A('S'), B('S')), C('S'))": """
        1 c b `c` did not run: the Sequence with `b` has priority and succeeded when every child of `Sequence` succeeded, the last when `b` succeeded.
        1 Sequence b `Sequence` succeeded because every child succeeded, the last when `b` succeeded.""",
    "Selector(A('F'), B('R'), memory=True)": """
        2 a b `a` did not run: its Selector has memory and resumed at `b`.""",
    "Sequence(Selector(A('F'), B('F'), name='any'), C('S'))": """
        1 c b `c` did not run: its Sequence stopped when every child of `any` failed, the last when `b` failed.""",
    "Selector(A('S'), B('S'), shuffle=True)": """
        1 a b `a` did not run: in this shuffled order, `b` has priority and succeeded.""",
    "Sequence(A('R'), B('S'), shuffle=True, memory=True)": """
        2 b a `b` did not run: its Sequence has memory and resumed at `a`.""",
    "Sequence(A('S'), B('R'), shuffle=True, memory=True)": """
        2 a b `a` did not run: in this shuffled order, its Sequence is waiting: `b` is running.""",
    "Parallel(A('S'), B('RRF'), C('R'))": """
        2 a Parallel `a` did not run: it had already finished, and its Parallel ticks only unfinished children.
        3 c b `c` was halted: its Parallel failed when `b` failed.""",
    "Parallel(A('R'), B('S'), need=1, name='race')": """
        1 a b `a` was halted: `race` succeeded when `b` succeeded.""",
    "Root(A('F'), B('RS'))": """
        1 Root b `Root` is running because `b` is running.
        2 Root a `Root` failed because `a` failed.""",
    "IfElse(A('SFR'), B('R'), C('R'))": """
        1 c a `c` did not run: its IfElse chose `b` when `a` succeeded.
        2 b a `b` was halted: its IfElse chose `c` when `a` failed.
        3 b a `b` did not run: its IfElse is waiting: `a` is running.""",
    "IfElse(A('F'), B('R'))": """
        1 b a `b` did not run: its IfElse stopped when `a` failed.""",
    "IfElse(A('S'), B('R'), C('R'), memory=True)": """
        2 a b `a` did not run: its IfElse has memory and resumed at `b`.
        2 c b `c` did not run: its IfElse has memory and resumed at `b`.""",
    "Sequence(Invert(A('S')), B('S'))": """
        1 b a `b` did not run: its Sequence stopped when `a` succeeded, which `Invert` turned into FAILURE.""",
    "Invert(Invert(Invert(Invert(A('S')))), name='top')": """
        1 top a `top` succeeded because `a` succeeded, which `Invert` (parent of `a`) turned into FAILURE, which `Invert` (2nd of 3) turned into SUCCESS, and so on up to `top`.""",
    "Force(A('F'), SUCCESS, name='anyway')": """
        1 anyway a `anyway` succeeded because `a` failed, which it turned into SUCCESS.""",
    "Swap(A('R'), RUNNING, FAILURE)": """
        1 a Swap `a` was halted: its Swap turned RUNNING into FAILURE.""",
    "Repeat(A('S'), 2)": """
        1 Repeat a `Repeat ×2` is running because `a` succeeded, and it will run that again.
        2 Repeat a `Repeat ×2` succeeded because `a` succeeded.""",
    "Repeat(A('S'), 0)": """
        1 a Repeat `a` did not run: its Repeat has nothing to do.""",
    "Sequence(Retry(A('F'), 2), B('S'))": """
        1 b a `b` did not run: its Sequence is waiting: `a` failed, and `Retry ×2` will run that again.""",
    "RepeatWhen(A('FS'), FAILURE, name='again')": """
        1 again a `again` succeeded because `a` succeeded.""",
    "Timeout(A('R'), 1)": """
        2 a Timeout `a` was halted: its Timeout ran out of time.
        2 Timeout Timeout `Timeout 1 s` failed: it ran out of time.""",
    "Sequence(Cooldown(A('S'), 3), B('S'))": """
        2 a Cooldown `a` did not run: its Cooldown was cooling down for another 2 s.
        3 b Cooldown `b` did not run: its Sequence stopped when `Cooldown 3 s` was cooling down for another 1 s.""",
    "Once(A('F'))": """
        2 a Once `a` did not run: its Once failed before, and only repeats that answer.""",
    "Guard(A('R'), when('TF'))": """
        2 a Guard `a` was halted: its Guard found that `ready` did not hold.
        3 a Guard `a` did not run: its Guard found that `ready` did not hold.""",
    "Parallel(Skip(A('S'), when('F')), B('R'))": """
        1 a Skip `a` was skipped: `ready` did not hold.
        2 a Parallel `a` did not run: its branch had already finished or been skipped, and the Parallel above it ticks only unfinished children.""",
    "MapEvent(A('S'), lambda agent, event: 1, name='map')": """
        1 map a `map` succeeded because `a` succeeded.""",
    "Sequence(A('FS'), Spawn(lambda agent, b=B('S'): b, name='maker'))": """
        1 b - `b` did not run: it has not been spawned yet; `maker` spawns it on tick 2.
        2 maker b `maker` succeeded because `b` succeeded.""",
    "LazySequence(lambda agent, them=(A('S'), B('R')): them, name='route')": """
        3 a - `a` did not run: `route` had spawned it, but has not used it since tick 1.""",
    "Planner(slowly, when('TF'), name='mind')": """
        1 mind mind `mind` is running: it is still thinking.
        4 plan0 plan1 `plan0` was halted: `mind` has a new plan, `plan1`.""",
    MACHINE % "Transition('x', 'y', when=when('FT'))": """
        1 b m `b` did not run: it belongs to the state `y`, and `m` is in `x`.
        2 a m `a` was halted: `m` left `x` for `y` when `ready` held.""",
    MACHINE % "Transition('x', 'y', on=SUCCESS)": """
        2 b m `b` did not run: `m` has only just moved to `y`, which runs from the next tick.
        2 m a `m` is running because `a` succeeded, so it moved to `y`.""",
    MACHINE % "Transition('x', 'end', when=when('T'))": """
        1 m m `m` failed: it is in its final state `end`.""",
    "{'day': Parallel(A('R'), SetTree('night')), 'night': B('R')}": """
        1 b - `b` did not run: it is in the tree `night`, and the brain is in `day`.
        1 a SetTree `a` was halted: `SetTree night` moved the brain to the tree `night`.""",
    "Race(A('R'), B('S'), C('S'))": """
        1 c Race `c` did not run: its Race did not tick it.
        1 a Race `a` was halted: its Race succeeded.
        1 Race Race `Race` ran and succeeded, after `a` was running, `b` succeeded.""",
    "Sequence(Wait(1), Always(FAILURE), Set('x', 1), memory=True)": """
        1 Wait Wait `Wait 1 s` ran and is running.
        2 Set Always `Set x = 1` did not run: its Sequence stopped when `Always FAILURE` failed.""",
    "Selector()": """
        1 Selector Selector `Selector` has no children, and so failed.""",
}
QUESTIONS = [
    (tree, *line.split(maxsplit=3))
    for tree, text in CASES.items()
    for line in text.strip().splitlines()
]


@pytest.mark.parametrize(("tree", "tick", "node", "blamed", "sentence"), QUESTIONS)
def test_why(tree, tick, node, blamed, sentence):
    rec = record(eval(tree, NAMES), Blackboard(asked=0), ticks=4)
    answer = rec.why(node, tick=int(tick))
    assert answer == sentence
    assert answer.blames == (None if blamed == "-" else rec[int(tick)].path_of(blamed))


def test_why_when_the_brain_itself_is_the_reason():
    assert record(Stub("a"), loop=False).why("a", tick=2) == (
        "`a` did not run: the tree has finished, and with loop=False it keeps its answer."
    )
    world = btlab.World()
    world.add(btlab.Sprite(), Stub("a")).brain.paused = True
    assert record(world).why("a", tick=1) == "`a` did not run: the brain is paused."
    forced = record(Stub("a", "F")).fork(0, force={"a": SUCCESS})
    assert forced.why("a", tick=1) == "`a` was forced to answer SUCCESS."


def test_why_after_a_halt_from_outside_and_after_an_error():
    brain = Brain(Sequence(Stub("a", "SFS"), Stub("b", "R")))
    rec = record(brain)
    brain.tick(), brain.halt(), brain.tick()
    assert rec.why("b", tick=2) == "`b` was halted: the brain was halted from outside."

    brain = Brain(btlab.Parallel(Stub("a", "R"), btlab.Effect(lambda agent: 1 / 0, name="oops")))
    rec = record(brain)
    with pytest.raises(ZeroDivisionError):
        brain.tick()
    assert rec.why("a", tick=1) == "`a` was halted: an error in `oops` stopped the tick."


OPENINGS = {"idle": "did not run:", "halted": "was halted:", "skipped": "was skipped:"}


@given(trees() | forests())
def test_every_node_has_an_answer_on_every_tick_and_the_blamed_node_did_as_it_says(tree):
    rec = record(tree, ticks=8)
    for frame in rec:
        trace = frame.trace
        for path, node in trace.walk():
            answer, state = rec.why(path, tick=frame.tick), frame.state_of(path)
            # A Planner's old and new plans may be one node, which is then told apart from itself.
            which = r"( \(.*?\))?" * (len(trace.named[node.title]) > 1)
            assert re.match(f"`{re.escape(node.title)}`{which} {OPENINGS.get(state, '')}", answer)
            assert "did not tick" not in answer or "race" in answer
            if answer.blames is not None:
                assert (answer.blames, answer.answer) in [step[:2] for step in trace.entries]
            for other, said in trace.walk():
                for what, verb in VERBS.items():
                    if len(trace.named[said.title]) == 1 and f"`{said.title}` {verb}" in answer:
                        assert (other, what) in [step[:2] for step in trace.entries]
