"""What scripts give, how their errors read, and that no text gets past their limits."""

import math
from enum import Enum
from random import Random

import pytest

from btlab import FAILURE, SUCCESS, Blackboard, Brain, TreeError
from btlab.formats import load_xml
from btlab.robots.syntax import MAX_LENGTH, MAX_NESTING
from btlab.robots.values import MAX_TEXT
from tests.formats.xml.xml_trees import file, quietly
from tests.robots.data_trees import DataFile


def run(code, enums=None, **entries):
    text = file(DataFile.element("Script", {"name": "sums", "code": code}, []))
    agent = Blackboard(**entries)
    Brain(quietly(load_xml, text, enums=enums), agent).tick()
    return agent


# The first rows are those in which behaviortreepy, an older release, cannot be the judge.
VALUES = {
    "10-3-2": 5.0,
    "8/4/2": 1.0,
    "1||0&&0": 1.0,
    "true": 1.0,
    "b:=2": 2,
    "0?1:1?2:3": 2,
    "1+2&3": 3.0,
    "!0+1": 2.0,
    "'é'": "é",
    "6&3==2": 1.0,
    "3>2>1": 1.0,
    "1>2>missing": 0.0,
    "7/2": 3.5,
    "1/0": math.inf,
    "0x1F": 31,
    "~1.9": -2.0,
    "'n'..(1+1)": "n2.000000",
    "'n'..2": "n2",
    "0.1+0.2==0.3": 1.0,
    "'5abc'==5": 1.0,
    "'a'<'b'": 1.0,
    "1?2:missing": 2,
}


@pytest.mark.parametrize("code", VALUES)
def test_an_expression_has_the_value_and_the_type_of_release_4_10(code):
    value = run(f"x := {code}").x
    assert (value, type(value)) == (VALUES[code], type(VALUES[code]))


def test_an_entry_keeps_its_type():
    agent = run("n = 2.0; x = 3; flag = 0; s += 'b';; n *= 2;", n=1, x=1.5, flag=True, s="a")
    assert repr(agent) == "Blackboard(n=4, x=3.0, flag=False, s='ab')"


class Mode(Enum):
    ROAM, DOCK = 1, 2


@pytest.mark.parametrize("enums", [Mode, {"ROAM": 1, "DOCK": 2}])
def test_enums_come_before_the_blackboard(enums):
    agent = run("was := mode == ROAM; mode = DOCK", enums, mode=Mode.ROAM, ROAM=7)
    assert (agent.was, agent.mode) == (1, Mode.DOCK)


def test_enums_must_be_numbers():
    with pytest.raises(TreeError, match="Give a dict from names to numbers"):
        run("x := 1", {"RED": "red"})


ERRORS = {
    "x := 1 +* 2": "at character 9, cannot have `*`",
    "x := (1": "at character 8, ends too early",
    "x := {n}": "at character 6, cannot have `{`. In a script, a key has no braces",
    "x := n % 2": "at character 8, cannot have `%`. Scripts have no remainder",
    "x := n + 'a'": "at character 8, cannot use `+` on 'a'",
    "n /= 2": "at character 3, cannot put 1.5 in `n`, which holds an integer",
    "x := 0 && n": "at character 8, needs true or false, and has 3",
    "x := n & 0.5": "at character 8, cannot use `&` on 0.5",
    "x := n > 1 and n < 5": "at character 12, cannot have `and`. Write `&&`",
    "x := not n": "at character 6, cannot have `not`. Write `!`",
    "x := abs(n)": "at character 6, cannot call `abs`",
    "s := '3'; s := s - 1": "at character 18, cannot use `-` on '3'. That is text",
    "true := 1": "at character 1, cannot change the constant `true`",
    "x := 99999999999999999999": "at character 6, has an integer of over 64 bits",
    "x := os.getcwd()": "at character 8, cannot have `.`",
}


@pytest.mark.parametrize("code", ERRORS)
def test_an_error_names_the_node_the_text_and_the_place(code):
    with pytest.raises(TreeError) as error:
        run(code, n=3)
    assert f"The script `{code}` of 'sums', {ERRORS[code]}" in str(error.value)


@pytest.mark.parametrize("key", ["_skipIf", "_while", "_post", "_onHalted"])
def test_a_bad_condition_stops_the_file_from_loading(key):
    with pytest.raises(TreeError, match=r"line 2: The script `\{ok\}` of 'Dock', at character 1"):
        load_xml(file(f'\n<Dock {key}="{{ok}}"/>'))


def test_an_assignment_in_a_test_gets_a_hint():
    with pytest.raises(TreeError, match=r"character 3, assigns\. To compare, write `==`"):
        Brain(load_xml(file('<Dock _skipIf="n = 20"/>')), Blackboard(n=1)).tick()


def test_statements_before_an_error_keep_their_effect():
    agent = Blackboard()
    with pytest.raises(TreeError):
        Brain(load_xml(file("""<Script code="a := 1; b := -'x'"/>""")), agent).tick()
    assert agent.a == 1


def test_a_script_may_come_from_the_blackboard():
    agent = Blackboard(rule="n > 1", n=2)
    brain = Brain(load_xml(file('<ScriptCondition code="{rule}"/>')), agent)
    assert brain.tick() is SUCCESS
    agent.rule = "n > 2"
    assert brain.tick() is FAILURE


def test_each_limit_is_named_and_what_is_within_it_runs():
    assert run("x := 0" + "+1" * (MAX_LENGTH // 2 - 3)).x == MAX_LENGTH // 2 - 3
    assert run("x := " + "(" * 45 + "1" + ")" * 45).x == 1
    for code, limit in [
        ("x := 0" + "+1" * (MAX_LENGTH // 2), "10,000 characters"),
        ("x := " + "(" * 4000 + "1" + ")" * 4000, f"{MAX_NESTING} levels"),
        ("x := " + "-" * 9000 + "1", f"{MAX_NESTING} levels"),
        ("x := " * 1500 + "1", f"{MAX_NESTING} levels"),
        ("s := 'ab'" + "; s += s" * 40, "100,000 characters in a text"),
    ]:
        with pytest.raises(TreeError, match=limit):
            run(code)


OPERANDS = ["n", "x", "s", "flag", "odd", "missing", "@n", "_p", "__class__", "true", "0", "1", "7"]
OPERANDS += ["2.5", "1e308", "1e999", "0x7F", "9223372036854775807", "'a'", "''", "'5'", "(-n)"]
OPERANDS += ["(~x)", "(!s)", "(n ? 1 : s)", "(s ? 1 : 2)", "(n += 1e308)", "(s := n)", "(odd := 1)"]
OPERATORS = ["||", "&&", "==", "!=", "<", ">=", "|", "^", "&", "+", "-", "..", "*", "/", ";"]
PIECES = [*OPERANDS, *OPERATORS, *"?:=().'\"{%#é\\@\n", "0x", "1.", ":="]


def fuzzed(random):
    """Return a script that was valid before a few changes, or else pieces in any order."""
    if random.random() < 0.2:
        return " ".join(random.choices(PIECES, k=random.randint(1, 12)))
    operands = random.choice([OPERANDS, OPERANDS, ["x", "flag", "true", "0", "1", "2.5", "1e308"]])
    words = ["y", ":=", random.choice(operands)]
    for _ in range(random.randint(0, 5)):
        words += random.choice(OPERATORS), random.choice(operands)
    for _ in range(random.choice([0, 0, 0, 1, 2])):
        words.insert(random.randrange(len(words)), random.choice(PIECES))
    return " ".join(words)


def test_any_text_ends_in_a_value_or_a_tree_error():
    random, values = Random(0), 0
    for _ in range(3000):
        try:
            agent = run(fuzzed(random), n=3, x=math.nan, s="ab", flag=True, odd=[1, 2])
        except TreeError:
            continue
        values += "y" in agent
        assert all(
            len(value) <= MAX_TEXT for value in vars(agent).values() if isinstance(value, str)
        )
    assert 500 < values < 2500  # The texts are neither all nonsense nor all valid.
