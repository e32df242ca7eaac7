"""What a leaf's function reads and writes through its ports, from inside subtrees too."""

from dataclasses import dataclass

import pytest

from btlab import FAILURE, RUNNING, SUCCESS, Action, Blackboard, Brain, Set, Stub, TreeError, record
from btlab.formats import load_xml
from tests.formats.xml.xml_trees import file, quietly, trace

DOUBLER = '<BehaviorTree ID="T"><Double of="{x}" into="{y}"/></BehaviorTree>'


def double(robot, ports):
    ports["into"] = 2 * float(ports["of"])
    return SUCCESS


def after(body, more=DOUBLER, ticks=1, **entries):
    tree = quietly(load_xml, file(body, more), {"Double": double})
    return record(tree, Blackboard(**entries), ticks=ticks)[ticks]


@pytest.mark.parametrize(
    ("wiring", "outside", "inside"),
    [
        ('x="{a}" y="{b}"', {"b": 6}, {"x": 3, "y": 6}),
        ('x="{=}" y="{=}"', {"y": 10}, {"x": 5, "y": 10}),
        ('x="4"', {}, {"x": 4, "y": 8}),
        ('_autoremap="true"', {"y": 10}, {"x": 5, "y": 10}),
        ('_autoremap="true" x="1"', {"y": 2}, {"x": 1, "y": 2}),
        ('x="{@a}" y="{@a}"', {"a": 6}, {"x": 6, "y": 6}),
    ],
)
def test_ports_lead_through_the_remapping(wiring, outside, inside):
    frame = after(f'<SubTree ID="T" {wiring}/>', a=3, x=5)
    assert frame.values == {"a": 3, "x": 5} | outside
    assert frame.blackboards == {"T": inside}


def test_each_use_of_a_subtree_and_each_brain_has_a_blackboard_of_its_own():
    counter = '<BehaviorTree ID="T"><Script code="n += step"/></BehaviorTree>'
    body = '<Sequence><SubTree ID="T" n="0" step="1"/><SubTree ID="T" n="0" step="5"/></Sequence>'
    tree = load_xml(file(body, counter))
    for _ in range(2):
        boards = record(tree, ticks=3)[3].blackboards
        assert boards == {"T": {"n": 3, "step": 1}, "T #2": {"n": 15, "step": 5}}


def test_the_model_gives_defaults_to_subtrees_and_to_leaves():
    models = """<TreeNodesModel><SubTree ID="T"><input_port name="x" default="{a}"/></SubTree>
        <Action ID="Double"><output_port name="into" default="{@out}"/></Action></TreeNodesModel>"""
    trees = '<BehaviorTree ID="T"><Double of="{x}"/></BehaviorTree>'
    assert after('<SubTree ID="T"/>', trees + models, a=2).values == {"a": 2, "out": 4}


def test_a_subtrees_port_with_no_default_is_warned_of():
    model = '<TreeNodesModel><SubTree ID="T"><input_port name="x"/></SubTree></TreeNodesModel>'
    with pytest.warns(UserWarning, match="an error on a robot: x of T, which has no default"):
        load_xml(file('<SubTree ID="T"/>', DOUBLER + model))


@dataclass
class Robot:
    a: float = 1

    @property
    def battery(self):
        return 50


def test_any_agent_is_the_root_blackboard():
    tree = load_xml(file('<Double of="{battery}" into="{a}"/>'), {"Double": double})
    Brain(tree, robot := Robot()).tick()
    assert robot.a == 100
    tree = load_xml(file('<Double of="{a}" into="{battery}"/>'), {"Double": double})
    with pytest.raises(TreeError, match="`battery` cannot be set on the agent, a Robot"):
        Brain(tree, robot).tick()


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('<Double of="1" into="2"/>', 'into="2", which is a literal. Point the port at an entry'),
        ('<Double of="1" into="{s}"/>', "cannot put 2.0 in `s`, which holds text"),
        ('<Double off="1"/>', "'Double' has no port 'of'. Did you mean 'off'?"),
        (
            '<Double of="{gaol}"/>',
            "`of` leads to `gaol`, which has no value (did you mean 'goal'?)",
        ),
    ],
)
def test_a_wrong_use_of_a_port_says_how_to_mend_it(body, words):
    with pytest.raises((TreeError, KeyError)) as error:
        after(body, s="text", goal=1)
    assert words in str(error.value)


def test_a_field_that_is_declared_a_float_takes_a_fraction():
    Brain(load_xml(file('<Script code="a -= 0.25"/>')), robot := Robot()).tick()
    assert robot.a == 0.75


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('<Script cod="a := 1"/>', "Script needs code, and is a stub"),
        ('<Sleep msec="1e3"/>', 'only the first digits: msec="1e3"'),
        ('<Dock _skipif="a"/>', "_skipif of Dock, which is not _skipIf"),
        ('<SubTree ID="T" _autoRemap="true"/>', "_autoRemap of T, which is not _autoremap"),
    ],
)
def test_a_slip_that_would_pass_unseen_is_warned_of(body, words):
    with pytest.warns(UserWarning, match=words):
        load_xml(file(body, DOUBLER))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('<SubTree ID="T" _autoremap="yes"/>', "has _autoremap='yes'. Use one of TRUE"),
        ('<Repeat num_cycles="laps"><A/></Repeat>', 'To read an entry, write "{laps}"'),
        ('<LoopInt queue="1,2" value="{v}"><A/></LoopInt>', "Put `;` between items"),
    ],
)
def test_a_wrong_setting_says_how_to_mend_it(body, words):
    with pytest.raises(TreeError, match=words):
        after(body)


def test_ports_are_refused_outside_a_file():
    with pytest.raises(TreeError, match="Give it to load_xml in `leaves`"):
        Brain(Action(double)).tick()


def test_a_setting_is_read_when_the_node_runs():
    agent = Blackboard(wait=1000)
    brain = Brain(load_xml(file('<Sleep msec="{wait}"/>')), agent)
    statuses = [brain.tick(), brain.tick()]
    agent.wait = "2000"
    statuses += [brain.tick() for _ in range(3)]
    assert statuses == [RUNNING, SUCCESS, RUNNING, RUNNING, SUCCESS]
    agent.wait = "soon"
    with pytest.raises(TreeError, match="'Sleep' read `wait` from the blackboard"):
        brain.tick()


@pytest.mark.parametrize(("queue", "left"), [([1, 2], []), ("1;2", "")])
def test_a_queue_on_the_blackboard_is_used_up(queue, left):
    body = '<LoopInt queue="{q}" value="{v}"><Script code="total += v"/></LoopInt>'
    assert after(body, ticks=6, q=queue, total=0).values == {"q": left, "total": 3, "v": 2}


def test_unset_does_not_follow_a_remapping():
    trees = '<BehaviorTree ID="T"><UnsetBlackboard key="a"/></BehaviorTree>'
    body = '<Sequence><SubTree ID="T" a="{=}"/><UnsetBlackboard key="b"/></Sequence>'
    assert after(body, trees, a=1, b=2).values == {"a": 1}


def test_format_3s_checks_compare_entries():
    check = '<BlackboardCheckBool value_A="{ok}" value_B="true"><A/></BlackboardCheckBool>'
    assert [after(check, ok=ok).status for ok in (True, "true", 0)] == [SUCCESS, SUCCESS, FAILURE]


def test_a_tree_with_no_robot_steps_by_the_defaults():
    body = """<Sequence _skipIf="tired" _while="awake" _post="n += 1">
        <Script code="a := b"/><ScriptCondition code="c"/>
        <SetBlackboard output_key="d" value="{e}"/>
        <Repeat num_cycles="{laps}"><A/></Repeat><LoopInt queue="{q}" value="{v}"><A/></LoopInt>
        <Switch2 variable="{mode}" case_1="1" case_2="2"><B/><A/><A/></Switch2></Sequence>"""
    assert trace(file(body), {"A": "S", "B": "S"}, 1) == "+A:S +A:S +B:S =S"


FIRST_RELEASE = """<Sequence>
  <Script code="laps  :=
     0"/> <SetBlackboard output_key="mode" value="dock"/>
  <Drive to="{door}" speed="2" _skipIf="the door is shut"/>
  <Switch2 variable="{mode}" case_1="roam" case_2="dock"><Roam/><Plug ports="1;2"/><Roam/></Switch2>
  <Precondition if="battery > 20" else="FAILURE"><Spin/></Precondition>
  <ScriptCondition name="fresh" code="age &lt; 3"/> <Honk/>
</Sequence>"""


def test_leaves_written_for_the_first_release_give_what_they_gave_there():
    def note(robot, what):
        robot.log.append(what)
        return SUCCESS

    leaves = {
        "laps := 0": lambda robot: note(robot, "reset"),
        "Drive": lambda robot, to, speed: note(robot, (to, speed)),
        "Plug": lambda robot, ports: note(robot, ports),
        "Spin": lambda robot, ports=("usb",): note(robot, ports),
        "Roam": lambda robot: note(robot, "roam"),
        "the door is shut": lambda robot: robot.shut,
        "{mode} == roam": Stub("no", "F"),
        "battery > 20": lambda robot: True,
        "age < 3": Stub("old", "SF"),
        "Honk": Set("loud", True),
    }
    start = {"shut": False, "door": 8, "battery": 5, "age": 9}
    brain = Brain(load_xml(file(FIRST_RELEASE), leaves), robot := Blackboard(log=[], **start))
    assert brain.tick() is SUCCESS
    robot.shut = True
    assert brain.tick() is FAILURE
    log = ["reset", ("{door}", "2"), "1;2", ("usb",), "reset", "1;2", ("usb",)]
    assert vars(robot) == start | {"log": log, "shut": True, "mode": "dock", "loud": True}
