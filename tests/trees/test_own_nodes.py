"""A node of one's own is described, explained and debugged as a built-in one is."""

import pytest
from hypothesis import given

import btlab
from btlab import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Action,
    Brain,
    Decorator,
    IfElse,
    Node,
    Parallel,
    Recording,
    Selector,
    Sequence,
    Skip,
    Stub,
    TreeError,
    debug,
    draw,
    edit,
    export,
    record,
)
from btlab.trees.labels import is_built_in
from btlab.trees.taps import attributes_of
from tests.manual import vote_cell
from tests.random_trees import trees


@pytest.fixture
def fly():
    names = {}
    exec(vote_cell(), names)
    return names["fly"]


def sentences(rec):
    return [
        (frame.steps, [(why := rec.why(path, frame.tick), why.blames) for path, _ in nodes])
        for frame in rec
        for nodes in [frame.trace.walk()]
    ]


def test_the_manuals_composite_is_drawn(fly, tmp_path):
    draw(fly).save(tmp_path / "fly.svg")
    svg = (tmp_path / "fly.svg").read_text(encoding="utf-8")
    assert all(text in svg for text in ("✓", "fly south", "needs 2", "restless"))


def test_the_manuals_composite_is_broken_on(fly):
    view = debug(fly)
    view.break_on("fly south", "fails")
    view.step(10)
    assert view.at == 2


def test_the_manuals_composite_is_saved_loaded_and_exported(fly, tmp_path):
    rec = record(fly, ticks=2)
    rec.save(tmp_path / "fly.json")
    loaded = Recording.load(tmp_path / "fly.json")
    assert (
        loaded.why("restless", 1) == "`restless` did not run: `fly south` already had enough votes."
    )
    assert sentences(loaded) == sentences(rec)
    export(rec, tmp_path / "live.html"), export(loaded, tmp_path / "loaded.html")
    assert (tmp_path / "live.html").read_bytes() == (tmp_path / "loaded.html").read_bytes()


def test_the_manuals_composite_is_edited(fly):
    editor = edit(fly)
    editor.delete("cold")
    editor.set("fly south", need=1)
    assert type(editor.tree) is type(fly)
    assert repr(editor.tree) == "✓ fly south needs 1\n├─ [hungry SF]\n└─ [restless S]"


def as_subclass(node):
    """Return the tree with each built-in class replaced by one whose hooks only call super()."""
    base = type(node)
    if not is_built_in(base):
        return node

    class Mine(base):
        def tick(self, run):
            return super().tick(run)

    Mine.__name__ = base.__name__
    twin = object.__new__(Mine)
    vars(twin).update(attributes_of(node), children=tuple(map(as_subclass, node.children)))
    return twin


@given(trees())
def test_a_subclass_that_calls_super_is_explained_as_its_base_is(tree):
    ours, theirs = record(tree, ticks=6), record(as_subclass(tree), ticks=6)
    assert sentences(theirs) == sentences(ours)
    assert (theirs.warnings, theirs.timeline()) == (ours.warnings, ours.timeline())


def backwards(self, run):
    return run.children[-1].tick()


def contrary(self, run):
    run.children[0].tick()
    return FAILURE


def gives_up(self, run):
    return run.children[0].tick()


@pytest.mark.parametrize(
    ("base", "tick", "node", "sentence"),
    [
        (Selector, backwards, "a", "`a` did not run: `mine` did not tick it."),
        (Selector, backwards, "mine", "`mine` ran and succeeded, after `b` succeeded."),
        (Sequence, gives_up, "b", "`b` did not run: `mine` did not tick it."),
        (Sequence, gives_up, "mine", "`mine` ran and succeeded, after `a` succeeded."),
        (Sequence, contrary, "mine", "`mine` ran and failed, after `a` succeeded."),
        (IfElse, backwards, "a", "`a` did not run: `mine` did not tick it."),
        (Parallel, gives_up, "b", "`b` did not run: `mine` did not tick it."),
        (Parallel, contrary, "mine", "`mine` ran and failed, after `a` succeeded."),
        (Decorator, contrary, "mine", "`mine` ran and failed, after `a` succeeded."),
    ],
)
def test_an_inherited_rule_is_not_used_where_the_tick_does_not_fit_it(base, tick, node, sentence):
    children = [Stub("a")] if base is Decorator else [Stub("a"), Stub("b")]
    tree = type("Mine", (base,), {"tick": tick})(*children, name="mine")
    assert record(tree, ticks=1).why(node, tick=1) == sentence


def test_a_selector_that_keeps_its_own_order_is_not_warned_of_starving_a_child():
    children = Stub("a", "R"), Stub("b", "R"), Stub("c", "R")
    middle = type("Middle", (Selector,), {"tick": lambda self, run: run.children[1].tick()})
    assert [warning.kind for warning in record(Selector(*children)).warnings] == ["starved"]
    assert record(middle(*children)).warnings == []


def test_a_phrase_may_place_the_names_itself_and_the_last_one_counts():
    class Lazy(Node):
        def tick(self, run):
            run.because("was unsure")
            run.because("nothing was asked of {node}")
            run.passed_over(run.children, "{child} bores {node}")
            return FAILURE

    rec = record(Sequence(Lazy(Sequence(Stub("a"), name="jobs"), name="cat"), name="day"))
    assert rec.why("cat") == "`cat` failed: nothing was asked of it."
    assert rec.why("day") == "`day` failed because nothing was asked of `cat`."
    assert rec.why("jobs") == "`jobs` did not run: it bores `cat`."
    assert rec.why("a") == "`a` did not run: its branch bores `cat`."


def test_reasons_are_not_even_read_when_nobody_records():
    class Quiet(Node):
        def tick(self, run):
            run.passed_over((1 / 0 for _ in "x"), "is quiet")
            return SUCCESS

    assert Brain(Quiet()).tick() is SUCCESS
    with pytest.raises(ZeroDivisionError):
        record(Quiet())


@pytest.mark.parametrize(
    "say",
    [
        lambda run: run.because(run.children[0], "has them swapped"),
        lambda run: run.because("names a node", run.node.children[0]),
        lambda run: run.passed_over(run.children[0], "has no list"),
        lambda run: run.passed_over([run], "names itself"),
    ],
)
def test_a_reason_in_the_wrong_form_is_told_the_right_one(say):
    wrong = type("Wrong", (Node,), {"tick": lambda self, run: say(run) or SUCCESS})
    with pytest.raises(TreeError, match=r"'Wrong' gave a reason.*run\.because\(phrase, child\)"):
        record(wrong(Stub("a")))


@pytest.mark.parametrize(
    ("describe", "message"),
    [
        (lambda base: None, "Mine.describe_node returned None. End it with"),
        (lambda base: base.but(details="x"), "no field 'details'. Did you mean 'detail'"),
        (lambda base: base.but(rule="pass on"), "rule='pass on'. Did you mean 'passes on'"),
        (lambda base: base.but(shape="round"), "shape='round'.*'condition'"),
        (lambda base: base.but(detail=3), "detail=3. Use a string"),
        (lambda base: base.but(roles="ab"), "roles='ab'. Use a tuple"),
        (lambda base: base.but(functions=len), "functions=<built.*Use a tuple of functions"),
    ],
)
def test_a_wrong_description_names_the_cause_and_the_fix(describe, message):
    class Mine(Decorator):
        def describe_node(self):
            return describe(super().describe_node())

    for show in (repr, record):
        with pytest.raises(TreeError, match=message):
            show(Mine(Stub("a")))


def test_attributes_with_the_names_of_a_descriptions_fields_are_only_settings():
    class Mine(Selector):
        def __init__(self, *children):
            super().__init__(*children)
            self.detail, self.shape, self.roles, self.rule, self.description = 1, 2, 3, 4, 5

        def describe(self):
            raise AssertionError("This method is the user's own.")

    rec = record(Mine(Stub("a"), Stub("b")))
    assert rec.why("b") == "`b` did not run: `a` has priority and succeeded."
    assert rec[1].trace.plan.settings["shape"] == 2


def test_a_composite_may_take_skipped_children():
    class All(Node):
        skipped_child_answers = SUCCESS

        def tick(self, run):
            return SUCCESS if all(c.tick() is SUCCESS for c in run.children) else FAILURE

    rec = record(All(Skip(Stub("a", "F"), unless=lambda agent: False), Stub("b")))
    assert (rec[1].status, rec[1].state_of("a")) == (SUCCESS, "skipped")


def test_a_function_that_a_node_lists_is_shown_in_the_inspector():
    def score(agent):
        return 7

    class Scored(Decorator):
        def describe_node(self):
            return super().describe_node().but(functions=(score,))

    assert "return 7" in record(Scored(Stub("a")))[0].trace.plan.source


def add_step(run):
    return run.spawn(Stub("step", "RS"))


class InStart(Node):
    def start(self, run):
        run.spawn(Stub("step", "RS"))

    def tick(self, run):
        return run.children[-1].tick()


class Inherited(InStart):
    pass


class ByHelper(Node):
    def tick(self, run):
        return (run.children[-1] if run.status is RUNNING else add_step(run)).tick()


class Declared(Node):
    def __init__(self):
        super().__init__()
        self.tools = {"add": add_step}

    def tick(self, run):
        return (run.children[-1] if run.status is RUNNING else self.tools["add"](run)).tick()

    def describe_node(self):
        return super().describe_node().but(spawns=True)


@pytest.mark.parametrize(
    "spawner", [InStart(), InStart(Stub("planned")), Inherited(), ByHelper(), Declared()]
)
@pytest.mark.parametrize("in_another_tree", [False, True])
def test_a_child_that_ones_own_node_will_spawn_takes_a_breakpoint(spawner, in_another_tree):
    later = {"day": btlab.SetTree("night"), "night": spawner}
    view = debug(later if in_another_tree else Sequence(Stub("ready", "FS"), spawner))
    view.break_on("step")
    view.step(10)
    assert view.at == 2
    assert record(spawner)[0].trace.plan.shape == "control"


def test_a_misspelt_breakpoint_is_still_refused_where_nothing_spawns(fly):
    with pytest.raises(TreeError, match="Did you mean 'hungry'"):
        debug(Sequence(fly, Selector(), Action(lambda agent: True))).break_on("hungy")


def test_ticking_the_childrens_nodes_and_not_their_runs_gets_a_warning_where_it_is_written():
    with pytest.warns(UserWarning, match=r"\.tick ticks the nodes.*in run\.children") as seen:

        class WithTheRun(Node):
            def tick(self, run):
                return [child.tick(run) for child in self.children][-1]

        class WithoutIt(Node):
            def tick(self, run):
                first, _ = self.children
                return first.tick()

    assert [warning.filename for warning in seen] == [__file__, __file__]


def test_other_uses_of_the_childrens_nodes_get_no_warning(recwarn):
    class Last(Node):
        def tick(self, r):
            return r.children[len(self.children) - 1].tick()

    class Careful(Selector):
        def tick(self, run):
            return super().tick(run) if self.children else SUCCESS

    class Afresh(Node):
        def tick(self, run):
            return run.spawn(self.children[0]).tick()

    assert [Brain(kind(Stub("a"))).tick() for kind in (Last, Careful, Afresh)] == [SUCCESS] * 3
    assert not recwarn


def saying(say, *children, name="m"):
    return type("Mine", (Node,), {"tick": lambda _, run: say(run) or SUCCESS})(*children, name=name)


@pytest.mark.parametrize(
    ("phrase", "reason"),
    [
        ("chose `{node}` and `a {child}`", "`{role}` chose `{node}` and `a {child}`."),
        ("{child} bores {node}", "it bores `{role}`."),
        ("has {braces} of its own", "`{role}` has {braces} of its own."),
        ("has a full stop.", "`{role}` has a full stop."),
        ("", "`{role}` did not tick it."),
    ],
)
def test_a_phrase_makes_a_sentence_whatever_the_names_in_it(phrase, reason):
    tree = saying(lambda run: run.passed_over(run.children, phrase), Stub("b"), name="{role}")
    assert record(tree, ticks=1).why("b") == f"`b` did not run: {reason}"


def test_a_skip_under_ones_own_composite_is_told_how_to_allow_it():
    with pytest.raises(TreeError, match=r"cannot be skipped by 'm'.*skipped_child_answers"):
        saying(print, Skip(Stub("a"), unless=bool))


def test_a_recording_in_place_of_a_tree_is_not_taken_for_a_list_of_children(fly):
    with pytest.raises(TreeError, match=r"not a node\. Use a node"):
        draw(record(fly, ticks=1))
