"""A tree from a robot's file means the same when py_trees ticks it."""

from random import Random

import pytest

from btlab import Blackboard, Brain, Skip, Stub, record
from btlab.formats import from_py_trees, load_xml, to_py_trees
from btlab.trees.leaves import LETTERS
from tests.formats.xml.xml_trees import file, quietly
from tests.trees.test_peers import peer

py_trees = peer("py_trees")
TICKS = 10
LISTS = ["Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback"] * 2
LISTS += ["SequenceWithMemory", 'Parallel success_count="1"', 'Parallel _btlab="Parallel"']
DECORATORS = ["Inverter", "ForceSuccess", "ForceFailure", "KeepRunningUntilFailure"] * 2
DECORATORS += ["RunOnce", 'RunOnce then_skip="false"', 'RunOnce then_skip="{on}"', "SubTree"]
DECORATORS += ['Repeat num_cycles="{two}"', 'Repeat num_cycles="2" _btlab="Repeat"']
DECORATORS += ['SkipUnlessUpdated entry="n"', 'LoopInt queue="1" if_empty="SKIPPED"']
DECORATORS += ['Precondition if="n &gt; 3" else="SKIPPED"']
LEAVES = ["AlwaysSuccess", "AlwaysFailure", 'Script code="n += 1"']
LEAVES += [f'Work plan="{plan}" count="{{n}}"' for plan in ("RRS", "RF", "SF", "R", "FRS")]
CONDITIONS = ['_skipIf="(n &amp; 1) == 1"', '_while="n &lt; 9"', '_failureIf="n == 4"']
CONDITIONS += ['_onSuccess="n += 1"', '_onFailure="n += 2"', '_post="n += 3"']
CONDITIONS += ['_onHalted="n += 5"']


def work(agent, ports):
    agent.log.append(ports["count"])
    return LETTERS[ports["plan"][len(agent.log) % len(ports["plan"])]]


def random_tree(random):
    subtrees = []

    def element(depth):
        opening = random.choice(random.choice([LISTS, DECORATORS, LEAVES][: 2 + (depth < 3)]))
        opening = opening if depth else random.choice(LEAVES)
        size = 0 if opening in LEAVES else 1 if opening in DECORATORS else random.randint(1, 3)
        inside = "".join(element(depth - 1) for _ in range(size))
        condition = random.choice(CONDITIONS) if random.random() < 0.25 else ""
        if opening == "SubTree":
            key, n = f"t{len(subtrees)}", random.choice(["{n}", "0"])
            subtrees.append(f'<BehaviorTree ID="{key}">{inside}</BehaviorTree>')
            return f'<SubTree ID="{key}" n="{n}" on="{{on}}" two="{{two}}" {condition}/>'
        return f"<{opening} {condition}>{inside}</{opening.split()[0]}>"

    return file(element(4), "".join(subtrees))


def robot():
    return Blackboard(n=0, on=True, two=2, log=[])


def history(tick, halt, agent):
    ticks = [(tick().name, agent.n, list(agent.log)) for _ in range(TICKS)]
    halt()
    return ticks, agent.n


def in_btlab(tree):
    brain = Brain(tree, robot())
    return history(brain.tick, brain.halt, brain.agent)


def in_py_trees(tree):
    root = to_py_trees(tree, agent := robot())
    invalid = py_trees.common.Status.INVALID
    return history(lambda: root.tick_once() or root.status, lambda: root.stop(invalid), agent)


def test_random_files_give_the_same_answers_and_entries():
    for seed in range(400):
        text = random_tree(Random(seed))
        tree = quietly(load_xml, text, {"Work": work})
        assert in_py_trees(tree) == in_btlab(tree), text


@pytest.mark.filterwarnings("error")
def test_random_files_come_back_from_py_trees():
    for seed in range(25):
        text = random_tree(Random(seed))
        tree, agent = quietly(load_xml, text, {"Work": work}), robot()
        back = from_py_trees(to_py_trees(tree, agent), agent)
        assert in_btlab(back) == in_btlab(tree), text
        counts = [[x.values["n"] for x in record(t, agent, ticks=4)] for t in (back, tree)]
        assert counts[0] == counts[1], text


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ('<Sequence><Work plan="RS" count="{n}" _post="n += 1"/></Sequence>', "Sequence"),
        ('<Sequence><Sequence><A/><B _skipIf="on"/></Sequence></Sequence>', "Sequence"),
        ('<Inverter><SubTree ID="Inner" n="{two}"/></Inverter>', "Inverter"),
        ('<AlwaysSuccess _onSuccess="n += 1"/>', "Embedded"),
        ('<Sequence _post="n += 1"><A/></Sequence>', "Embedded"),
        ('<RunOnce then_skip="{on}"><A/></RunOnce>', "Embedded"),
        ('<Inverter><Sequence><A _skipIf="on"/></Sequence></Inverter>', "Embedded"),
        ("<Sequence><Pass/><A/></Sequence>", "Embedded"),
    ],
)
def test_a_node_is_theirs_only_if_it_keeps_its_meaning(body, kind):
    inner = '<BehaviorTree ID="Inner"><Script code="n += 1"/></BehaviorTree>'
    leaves = {"Work": work, "Pass": Skip(Stub("a"), lambda agent: agent.on)}
    tree = quietly(load_xml, file(body, inner), leaves)
    assert type(to_py_trees(tree)).__name__ == kind
    assert in_py_trees(tree) == in_btlab(tree)


def test_a_py_trees_behaviour_may_stand_for_a_leaf_of_a_file():
    dock = py_trees.behaviours.TickCounter("dock", 1, py_trees.common.Status.SUCCESS)
    tree = load_xml(file('<Dock _onSuccess="n += 1"/>'), {"Dock": from_py_trees(dock)})
    assert in_btlab(tree)[0][:2] == [("RUNNING", 0, []), ("SUCCESS", 1, [])]
    assert in_py_trees(tree) == in_btlab(tree)
