"""TryCatch, Nav2's nodes under each kind of parent, and decorators that need a robot.

behaviortreepy has none of these. The traces are worked out from their C++ source.
"""

import pytest

from btlab import FAILURE, RUNNING, Blackboard, Brain, Condition, Decorator, Stub, TreeError
from btlab.formats import load_xml
from tests.formats.xml.xml_trees import file, trace

SKIPPED = '<A _skipIf="true"/>'
TRACES = [
    ("<TryCatch><A/><B/><C/></TryCatch>", "S RS S", "+A:S +B:R =R | B:S =S"),
    ("<TryCatch><A/><B/><C/></TryCatch>", "F S RS", "+A:F +C:R =R | C:S =F | +A:F +C:S =F"),
    (f"<Fallback><TryCatch>{SKIPPED}<C/></TryCatch><B/></Fallback>", "S F S", "+B:F =F"),
    (
        '<Timeout msec="1000"><TryCatch catch_on_halt="true"><A/><C/></TryCatch></Timeout>',
        "R S R",
        "+A:R =R | !A +C:R !C =F",
    ),
    ('<Timeout msec="1000"><TryCatch><A/><C/></TryCatch></Timeout>', "R S S", "+A:R =R | !A =F"),
    (
        "<NonblockingSequence><A/><B/></NonblockingSequence>",
        "RSSF SRSR S",
        "+A:R +B:S =R | A:S +B:R =R | +A:S B:S =S | +A:F =F",
    ),
    (
        '<Timeout msec="1000"><PersistentSequence><A/><B/></PersistentSequence></Timeout>',
        "S RF S",
        "+A:S +B:R =R | !B =F | +B:F =F | +A:S +B:F =F",
    ),
    (f"<Fallback><RecoveryNode>{SKIPPED}<C/></RecoveryNode><B/></Fallback>", "S F S", "+B:F =F"),
    (f"<RecoveryNode><B/>{SKIPPED}</RecoveryNode>", "S F S", "+B:F =F"),
    (f"<Sequence><RoundRobin>{SKIPPED * 2}</RoundRobin><B/></Sequence>", "S S S", "+B:S =S"),
    (
        f"<Fallback><PipelineSequence>{SKIPPED}</PipelineSequence><B/></Fallback>",
        "S F S",
        "+B:F =F",
    ),
    (f"<Fallback><RateController>{SKIPPED}</RateController><B/></Fallback>", "S F S", "+B:F =F"),
    (  # A PipelineSequence does not reset A, so A's condition is not asked again.
        '<PipelineSequence><A _skipIf="done" _post="done := true"/><B/></PipelineSequence>',
        "S RS S",
        "+A:S +B:R =R | +A:S B:S =S | +B:S =S",
    ),
]


@pytest.mark.parametrize(("body", "scripts", "expected"), TRACES)
def test_each_tag_keeps_its_rules(body, scripts, expected):
    leaves = dict(zip("ABC", scripts.split(), strict=True))
    assert trace(file(body), leaves, expected.count("|") + 1) == expected


RESETTING = [
    "<ReactiveSequence>{}<B/></ReactiveSequence>",
    "<ReactiveFallback><Inverter>{}</Inverter><B/></ReactiveFallback>",
    "<KeepRunningUntilFailure>{}</KeepRunningUntilFailure>",
    '<Repeat num_cycles="9">{}</Repeat>',
    '<LoopInt queue="1;2;3">{}</LoopInt>',
    "<PipelineSequence><ForceSuccess>{}</ForceSuccess><B/></PipelineSequence>",
    "<PipelineSequence><Sequence>{}</Sequence><B/></PipelineSequence>",
    "<PipelineSequence><RecoveryNode>{}<B/></RecoveryNode><B/></PipelineSequence>",
    '<PipelineSequence><RoundRobin wrap_around="true">{}</RoundRobin><B/></PipelineSequence>',
    '<PipelineSequence><Parallel success_count="1">{}</Parallel><B/></PipelineSequence>',
    "<PipelineSequence><GoalUpdater>{}</GoalUpdater><B/></PipelineSequence>",
    '<PipelineSequence><SubTree ID="T"/><B/></PipelineSequence>',
    "{}",
]
KEEPING = [
    "<PipelineSequence>{}<B/></PipelineSequence>",
    "<NonblockingSequence>{}<B/></NonblockingSequence>",
    "<WhileDoElse>{}<B/><B/></WhileDoElse>",
]


@pytest.mark.parametrize("parent", RESETTING + KEEPING)
@pytest.mark.parametrize("tag", ["RateController", "SingleTrigger"])
@pytest.mark.parametrize("condition", ["", '_skipIf="false"'])
def test_a_limit_lasts_only_while_the_parent_does_not_reset_the_node(parent, tag, condition):
    node = f'<{tag} hz="0.1" {condition}><A/></{tag}>'
    text = file(parent.format(node), f'<BehaviorTree ID="T">{node}</BehaviorTree>')
    visits = trace(text, {"A": "S", "B": "R"}, 2).count("A:S")
    assert visits == (1 if parent in KEEPING else 2)


@pytest.mark.parametrize("parent", RESETTING[:7] + KEEPING)
def test_a_round_robin_keeps_its_turn_under_every_parent(parent):
    robin = '<RoundRobin wrap_around="true"><A/><C/></RoundRobin>'
    words = trace(file(parent.format(robin)), {"A": "S", "B": "R", "C": "S"}, 3).split()
    assert [word for word in words if word in ("+A:S", "+C:S")] == ["+A:S", "+C:S", "+A:S"]


@pytest.mark.parametrize("tag", ["IfThenElse", "WhileDoElse", "NonblockingSequence"])
def test_a_skip_is_an_error_where_it_is_one_on_the_robot(tag):
    with pytest.raises(TreeError, match=f"an error under <{tag}>"):
        Brain(load_xml(file(f"<{tag}>{SKIPPED}<B/></{tag}>"))).tick()


def test_a_persistent_sequence_keeps_its_place_in_an_entry():
    body = '<PersistentSequence current_child_idx="{at}"><A/><B/><C/></PersistentSequence>'
    leaves = {"A": Stub("A", "F"), "C": Stub("C", "R")}
    assert Brain(load_xml(file(body), leaves), agent := Blackboard(at=1)).tick() is RUNNING
    assert agent.at == 2


class Refuse(Decorator):
    def tick(self, run):
        return FAILURE


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (lambda robot, event, distance: event > float(distance), "=R | +A:R =R | A:S =S"),
        (Condition(lambda robot, event: event == 2), "=R | +A:R =R | A:S =S"),
        (Stub("far", "FSF"), "=F | +A:R =R | A:S =S"),
        (Refuse, "=F | =F | =F"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_leaves_can_supply_a_robots_decorator(given, expected):
    text = file('<DistanceController distance="1.0"><A/></DistanceController>')
    assert trace(text, {"A": "RS"}, 3, DistanceController=given) == expected
    load_xml(text, {"DistanceController": given})  # It would be an error to warn.


def test_a_goal_updater_hands_the_goal_on():
    body = '<GoalUpdater input_goal="{goal}" output_goal="{new}"><A/></GoalUpdater>'
    Brain(load_xml(file(body)), agent := Blackboard(goal=(1, 2))).tick()
    assert agent.new == (1, 2)


def test_conditions_are_asked_afresh_after_an_error():
    body = '<PipelineSequence><A _skipIf="done" _post="done := true"/><B/></PipelineSequence>'
    assert trace(file(body), {"A": "S", "B": "XS"}, 2) == "+A:S +B:X !B =X | +B:S =S"
