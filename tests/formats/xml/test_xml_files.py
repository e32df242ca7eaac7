"""Files as editors and people save them, and files that cannot be used."""

import re
from random import Random

import pytest

from btlab import SUCCESS, Blackboard, Brain, Stub, TreeError, Wait
from btlab.formats import load_xml, to_xml
from btlab.tracing.model.outline import outline
from tests.formats.xml.xml_trees import NAV2, file, quietly, random_file

pytestmark = pytest.mark.filterwarnings("error")

CAFE = file('\n<Say text="café"/>\n')
OTHER = '<BehaviorTree ID="Other"><B/></BehaviorTree>'


def names(tree):
    return [node.name for _, node in outline(tree).walk()]


def declared(encoding):
    return f'<?xml version="1.0" encoding="{encoding}"?>\n{CAFE}'


@pytest.mark.parametrize(
    "content",
    [
        *(CAFE.encode(e) for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "latin-1")),
        *(declared(e).encode(e) for e in ("UTF-16", "ISO-8859-1", "GBK")),
        declared("UTF-16").encode(),
        declared("UTF-8").encode("latin-1"),
        CAFE.replace("\n", "\r\n").encode(),
        f"\n  <!-- a -- b -->{declared('UTF-8')}".encode(),
        f"<!DOCTYPE root>{CAFE}".encode(),
    ],
)
def test_a_file_reads_alike_however_it_was_saved(tmp_path, content):
    (path := tmp_path / "tree.xml").write_bytes(content)
    assert repr(load_xml(path)) == repr(load_xml(str(path))) == "[Say text = café]"


def test_raw_ampersands_and_angles_stay_in_a_script():
    tree = quietly(load_xml, file('<A _while="a && b < 3 &amp;&amp; c &gt; 1"port="x"/>'))
    assert names(tree) == ["_while", "a && b < 3 && c > 1", "A"]


def test_includes_are_relative_to_their_file_and_may_be_reached_twice(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/b.xml").write_text(f"<root>{OTHER}</root>")
    (tmp_path / "parts/a.xml").write_text('<root><include path="b.xml"/></root>')
    includes = r'<include path="parts\a.xml"/><include path="./parts/b.xml"/>'
    (tmp_path / "main.xml").write_text(file('<SubTree ID="Other"/>', includes))
    assert names(load_xml(tmp_path / "main.xml")) == ["Other", "B"]
    assert names(load_xml(tmp_path / "main.xml", tree="Other")) == ["B"]
    (tmp_path / "all.btproj").write_text('<root><include path="main.xml"/></root>')
    assert names(load_xml(tmp_path / "all.btproj")) == ["Other", "B"]
    (tmp_path / "parts/b.xml").write_text('<root><include path="a.xml"/></root>')
    with pytest.raises(TreeError, match=r"cycle, a\.xml → b\.xml → a\.xml"):
        load_xml(tmp_path / "main.xml")


def test_only_format_3_takes_a_trees_id_as_a_tag():
    assert names(load_xml(file("<Other/>", OTHER, 'main_tree_to_execute="Main"'))) == ["Other", "B"]
    assert names(load_xml(file("<Other/>", OTHER))) == ["Other"]
    assert names(load_xml(file("<Main/>", root=""))) == ["Main"]


@pytest.mark.parametrize(
    ("sign", "passed"),
    [
        ("<A/>", "gait"),
        ('<Action ID="A" to="{goal}"/>', "gait"),
        ('<Script code="gait := 1"/><A to="{gait}"/>', "gait"),
        ('<SetBlackboard output_key="gait" value="run"/>', "{gait}"),
        ("<SequenceStar><A/></SequenceStar>", "{gait}"),
        ('<Decorator ID="RetryUntilSuccesful" num_attempts="1"><A/></Decorator>', "{gait}"),
        ('<BlackboardCheckInt value_A="1" value_B="1"><A/></BlackboardCheckInt>', "{gait}"),
        ('<Parallel success_threshold="1"><A/></Parallel>', "{gait}"),
        ('<SubTreePlus ID="Other"/>', "{gait}"),
        ('<SubTree ID="Other" __shared_blackboard="true"/>', "{gait}"),
        ('<SubTree ID="Other"><remap internal="a" external="b"/></SubTree>', "{gait}"),
        ('<A to="${goal}"/>', "{gait}"),
        ("<RoundRobin><A/></RoundRobin>", "{gait}"),
        ("<Other/>", "{gait}"),
    ],
)
def test_a_file_with_no_format_is_format_4_unless_it_shows_format_3(sign, passed):
    text = file(f'<Sequence><SubTree ID="Other" how="gait"/>{sign}</Sequence>', OTHER, root="")
    assert f"how = {passed}" in repr(quietly(load_xml, text))


def test_the_main_tree_is_warned_of_only_if_it_is_a_guess():
    assert names(load_xml(file('<SubTree ID="Other"/>', OTHER, root=""))) == ["Other", "B"]
    with pytest.warns(UserWarning, match="No main tree is named, so 'Main' runs"):
        load_xml(file("<A/>", OTHER, root=""))
    with pytest.warns(UserWarning, match="The main tree 'Gone' is missing"):
        load_xml(file("<A/>", root='main_tree_to_execute="Gone"'))


def test_leaves_are_found_by_name_and_then_by_id_and_get_the_ports_they_ask_for():
    def say(agent, text):
        agent.said.append(text)
        return SUCCESS

    body = '<Sequence><Say text="a" to="b"/><Say name="quiet"/><Ready/><Nap/></Sequence>'
    model = '<TreeNodesModel><Condition ID="Ready"/></TreeNodesModel>'
    nap = Wait(0)
    leaves = {"Say": say, "quiet": Stub("x"), "Ready": lambda agent: agent.said, "Nap": nap}
    brain = Brain(tree := load_xml(file(body, model), leaves), Blackboard(said=[]))
    assert (brain.tick(), brain.agent.said) == (SUCCESS, ["a"])
    assert (names(tree), nap.name) == (["Sequence", "Say", "quiet", "Ready", "Nap"], "Wait")


def test_set_blackboard_sets_the_agents_field():
    brain = Brain(load_xml(file('<SetBlackboard output_key="goal" value="dock"/>')))
    brain.tick()
    assert brain.agent.goal == "dock"


def test_one_warning_lists_all_that_changes_the_run_and_nothing_else():
    body = """<Mystery>
        <Script code="n := 1"/> <ScriptCondition code="n == 1"/> <A _onSuccess="done = true"/>
        <Repeat num_cycles="{laps}"><SubTree ID="Lost"/></Repeat>
        <inverter><RunOnce then_skp="false"><Riddle><Spin/></Riddle></RunOnce></inverter>
        <RoundRobin><A/></RoundRobin> <Timeout><A _skipIf='n == "one"'/></Timeout>
    </Mystery>"""
    more = f'{OTHER * 2}<include ros_pkg="nav" path="gone.xml"/>'
    with pytest.warns(UserWarning, match="The text is loaded") as caught:
        load_xml(file(body, more, 'BTCPP_format="4"'), {"Spinn": bool})
    (warning,) = caught
    assert warning.filename == __file__
    for words in [
        *("a class: Mystery", "Lost", "<inverter>", "then_skp", "Riddle", "gone.xml"),
        *("Timeout runs with msec = 0", '4.9 refuses: n == "one"'),
        *("so 'Main' runs", "last is used: Other", "Did you mean 'Spin'?"),
    ]:
        assert words in str(warning.message)
    for faithful in ["n := 1", "n == 1", "done = true", "laps", "SKIPPED", "wrap_around"]:
        assert faithful not in str(warning.message)


def chain(length, copies):
    """Return a file in which each tree uses the next."""
    uses = ["<Sequence>" + f'<SubTree ID="t{i}"/>' * copies + "</Sequence>" for i in range(length)]
    trees = [f'<BehaviorTree ID="t{i}">{use}</BehaviorTree>' for i, use in enumerate(uses[1:])]
    return file(uses[0], "".join(trees))


REFUSED = {
    "it is a palette": '<root><TreeNodesModel><Action ID="A"/></TreeNodesModel></root>',
    "it is a project": '<root><include path="gone.xml"/></root>',
    "its <package> has no <BehaviorTree>": "<package><name>x</name></package>",
    "line 4: the XML is broken (mismatched tag), inside the <A> of line 3":
        "<!--\n-->" + file("\n<A>\n"),
    "declares entities": '<!DOCTYPE root [<!ENTITY a "aaaa">]>' + file("<A/>"),
    "Main → Main": file('<SubTree ID="Main"/>'),
    "has 2 top nodes": file("<A/><B/>"),
    "line 2: <Inverter> has 2 children. Give it 1": file("\n<Inverter><A/><B/></Inverter>"),
    "num_cycles='many'. Use a whole number": file('<Repeat num_cycles="many"><A/></Repeat>'),
    "success_count=3": file('<Parallel success_count="3"><A/></Parallel>'),
    "then_skip='maybe'": file('<RunOnce then_skip="maybe"><A/></RunOnce>'),
    'Add ID="..."': file("<Action/>"),
    "is empty": b"",
    "is not XML": b'{"root": 1}',
    "no such file": "gone.xml",
    "it is a folder": ".",
    "Pass a path, or XML": None,
    "limit of 10 MB": file("<A/>") + " " * 10**7,
    "limit of 200 levels": file("<Inverter>" * 5000 + "<A/>" + "</Inverter>" * 5000),
    "200 levels. Nest it less deeply": chain(2000, 1),
    "the limit is 100,000": chain(60, 2),
    "too many tags": file("<A/>" * 200_000),
}  # fmt: skip


@pytest.mark.parametrize("message", REFUSED)
def test_an_unusable_file_says_what_is_wrong(message):
    with pytest.raises(TreeError, match=re.escape(message)):
        load_xml(REFUSED[message])


def test_wrong_arguments_say_what_is_right():
    with pytest.raises(TreeError, match="Did you mean 'Other'"):
        load_xml(file("<A/>", OTHER), tree="other")
    with pytest.raises(TreeError, match=r"Stub\('A', \"RRS\"\)"):
        load_xml(file("<A/>"), {"A": "RRS"})
    with pytest.raises(TreeError, match="must be a dict"):
        load_xml(file("<A/>"), [bool])


def test_the_deepest_allowed_tree_loads_ticks_and_is_written():
    tree = load_xml(file('<Repeat num_cycles="1">' * 199 + "<A/>" + "</Repeat>" * 199))
    assert Brain(load_xml(to_xml(tree))).tick() is SUCCESS


def damaged(content, random):
    start = random.randrange(len(content))
    end = start + random.choice([0, 1, 1, 5, 40])
    if random.random() < 0.6:  # Swapping whole words mostly leaves the XML well formed.
        words = list(re.finditer(rb'(?<=")[^"<>= ]*(?=")|(?<=<)\w+(?=/>)|\w+(?==)', content))
        start, end = random.choice(words).span()
    junk = [b"", b"-9", b"nan", b"1e999", b"{x}", b"<", b"&#0;", b"\xff", b"\0", b"<!--", b"ID"]
    junk += [b"SubTree", b"Main", b"Sleep", b"Parallel", b"_btlab", b"_while", b"name", b"0"]
    return content[:start] + random.choice(junk) + content[end:]


def test_a_damaged_file_gives_a_tree_or_a_tree_error():
    loaded = 0
    for seed in range(600):
        random = Random(seed)
        content = random_file(random, also=NAV2)[0].encode()
        try:
            tree = quietly(load_xml, damaged(damaged(content, random), random))
        except TreeError:
            continue
        loaded += 1
        try:
            Brain(tree).tick()
        except TreeError as error:  # As on a robot, these two faults show only when they run.
            assert re.match("The script `|A child of .* was skipped", str(error))
        assert repr(quietly(load_xml, quietly(to_xml, tree))).count("\n") == repr(tree).count("\n")
    assert 50 < loaded < 550
