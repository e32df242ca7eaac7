"""The prediction and exercises of lesson 17, on trees that a program plans or evolves."""

from collections.abc import Callable, Iterator
from itertools import combinations, product
from math import sqrt
from random import Random
from reprlib import repr as brief
from statistics import fmean, stdev
from typing import Any, cast

from btlab import Action, Blackboard, Brain, Condition, Invert, Node, Selector, Sequence, Stub
from btlab.course.checks.exercises import exercise, expect
from btlab.trees import FAILURE, RUNNING, SUCCESS, Path, Status

Recipes = dict[Node, list[list[Node]]]
Expansion = Callable[[Node, Path, Recipes], Node]
Mutation = Callable[[Node, Random], Node]
Score = Callable[[Node], float]

TICKS, FEWEST_DRAWS, DRAWS = 60, 30, 200
LONGEST_TEXT = 70


def winner_on_new_seeds(rows: list[dict[str, Any]]) -> dict[str, bool]:
    """Compare the champion with the tree written by hand, seed by seed, in a sweep's rows."""
    ours, theirs = (
        [row["carrots"] for row in rows if row["tree"] == name] for name in ("champion", "by hand")
    )
    leads = [one - other for one, other in zip(ours, theirs, strict=True)]
    lead, luck = fmean(leads), 2 * stdev(leads) / sqrt(len(leads))
    return {
        "Yes, it eats more": lead > luck,
        "They eat about the same": abs(lead) <= luck,
        "No, it eats less": lead < -luck,
    }


def _a_tree(value: object) -> Node:
    if not isinstance(value, Node):
        expect(False, f"It should return a tree, and returned {brief(value)}.")
    return cast(Node, value)


def _text(node: Node) -> str:
    """Write a tree on one line, with each node's name and memory."""
    if not isinstance(node, Sequence | Selector) and not node.children:
        return node.name
    name = node.name + "*" * getattr(node, "memory", False)
    return f"{name}({', '.join(map(_text, node.children))})"


def _fact(name: str) -> Node:
    return Condition(lambda agent: agent[name], name=name)


def _deed(name: str) -> Node:
    def act(agent: Blackboard) -> Status:
        agent["done"].append(name)
        status: Status = agent[name]
        return status

    return Action(act, name=name)


_FACTS = {name: _fact(name) for name in ("awake", "inside", "has key", "has ladder", "calm")}
_DEEDS = {name: _deed(name) for name in ("unlock", "climb", "knock", "sit down", "sleep")}
_LEAVES = _FACTS | _DEEDS
_WAYS = [["has key", "unlock"], ["has ladder", "calm", "climb"], ["knock"]]


def _get_inside(ways: list[list[str]]) -> Node:
    """Act as the expansion should. Students can read this file, so that tree must not be in it."""

    def act(agent: Blackboard) -> Status:
        for way in [["inside"], *ways]:
            for name in way:
                agent["done"] += [name] * (name in _DEEDS)
                if (answer := agent[name]) is not SUCCESS:
                    break
            if answer is not FAILURE:
                return SUCCESS if answer is SUCCESS else RUNNING
        return FAILURE

    return Action(act)


def _puts(build: Callable[[Node, list[list[Node]]], Node]) -> Expansion:
    def expand(tree: Node, path: Path, recipes: Recipes) -> Node:
        goal = dict(tree.walk())[path]
        return tree.replace(path, build(goal, recipes.get(goal, [])))

    return expand


@exercise(
    variable="expand_all",
    hints=["The goal and all its ways are the children of one Selector. Each way is a Sequence."],
    wrong={
        "It uses only the first way, so there is no other to fall back on.": _puts(
            lambda goal, ways: Selector(goal, *(Sequence(*way) for way in ways[:1]))
        ),
        "The goal has gone, so the tree acts even when there is no need.": _puts(
            lambda goal, ways: Selector(*(Sequence(*way) for way in ways))
        ),
        "It puts all the ways in one Sequence, but any one of them is enough.": _puts(
            lambda goal, ways: Selector(goal, Sequence(*(step for way in ways for step in way)))
        ),
    },
)
def expansion(answer: Expansion, seed: int) -> None:
    """Write the expansion"""
    dice, inside = Random(seed), _FACTS["inside"]
    errand = Sequence(_FACTS["awake"], inside, _DEEDS["sit down"])
    twice = Selector(errand, Sequence(inside, _DEEDS["sleep"]))
    # The smallest tree is first, so that most mistakes get a short message.
    places: list[tuple[Node, Path]] = [(inside, ()), (errand, (1,))]
    places += [(twice, (0, 1)), (twice, (1, 0))]
    for (tree, path), ways in product(places, [_WAYS, _WAYS[:1], []]):
        recipes = {inside: [[_LEAVES[name] for name in way] for way in ways]} if ways else {}
        recipes[_FACTS["awake"]] = [[_DEEDS["sleep"]]]
        got = Brain(expanded := _a_tree(answer(tree, path, recipes)))
        wanted = Brain(tree.replace(path, _get_inside(ways)))
        where = f" at {path} in `{_text(tree)}`" if path else ""
        listed = " or ".join(f"`[{', '.join(way)}]`" for way in ways)
        case = f"The goal `inside`{where} has {f'the recipe {listed}' if ways else 'no recipe'}."
        for _ in range(TICKS):
            answers = {name: dice.choice([SUCCESS, FAILURE]) for name in _FACTS}
            answers |= {name: dice.choice([SUCCESS, FAILURE, RUNNING]) for name in _DEEDS}
            true = ", ".join(f"`{name}`" for name in _FACTS if answers[name] is SUCCESS)
            ours, theirs = _one_tick(wanted, answers), _one_tick(got, answers)
            when = f"On a tick when what holds is {true or 'nothing'}"
            if ours != theirs and ours == _one_tick(Brain(expanded), answers):
                theirs = "carry on from the tick before. No node should have memory"
            expect(ours == theirs, f"{case} {when}, the tree should {ours}. Yours would {theirs}.")


def _one_tick(brain: Brain, answers: dict[str, Status]) -> str:
    for key, value in {**answers, "done": []}.items():
        brain.agent[key] = value
    status = brain.tick()
    tried = ", then ".join(f"`{name}` ({answers[name]})" for name in brain.agent.done)
    return f"try {tried or 'no action'} and answer {status}"


def _exchanges(node: Node) -> Iterator[str]:
    """Yield the text of each tree that differs from this one by the exchange of two siblings."""
    start, parts = _text(node).partition("(")[0], [_text(child) for child in node.children]
    lists = []
    for one, other in combinations(range(len(parts)), 2):
        lists.append([parts[{one: other, other: one}.get(i, i)] for i in range(len(parts))])
    for place, child in enumerate(node.children):
        lists += [[*parts[:place], text, *parts[place + 1 :]] for text in _exchanges(child)]
    yield from (f"{start}({', '.join(each)})" for each in lists)


def _copies_a_sibling(tree: Node, dice: Random) -> Node:
    places = [(path, node) for path, node in tree.walk() if len(node.children) > 1]
    if not places:
        return tree
    path, node = dice.choice(places)
    one, other = dice.sample(range(len(node.children)), 2)
    return tree.replace((*path, one), node.children[other])


def _only_the_top(tree: Node, dice: Random) -> Node:
    if len(children := list(tree.children)) < 2:
        return tree
    one, other = dice.sample(range(len(children)), 2)
    children[one], children[other] = children[other], children[one]
    return Selector(*children)


@exercise(
    variable="swap",
    points=2,
    hints=["An exchange takes two calls of replace. The second works on the result of the first."],
    wrong={
        "One of the two children is lost. replace leaves the old tree as it was, so call it "
        "again on the tree that it returns.": _copies_a_sibling,
        "It changes only the top. walk gives the nodes further down too.": _only_the_top,
    },
    scenarios=1,
)
def mutation(answer: Mutation, seed: int) -> None:
    """Write a mutation"""
    a, b, c, d = map(Stub, "abcd")
    both = Sequence(c, d)
    trees = [
        Selector(Sequence(a, b, c, memory=True, name="errand"), Invert(both), a),
        Selector(both, Invert(both)),
    ]
    for tree in trees:
        dice, allowed = Random(seed), set(_exchanges(tree))
        drawn: list[str] = []
        while len(drawn) < (FEWEST_DRAWS if allowed <= {*drawn} else DRAWS):
            drawn.append(_text(_a_tree(answer(tree, dice))))
        given = f"Given {_text(tree)}, it"
        why = "Choose two different children, of a node that has two or more."
        expect(_text(tree) not in drawn, f"{given} sometimes changes nothing. {why}")
        extra, missing = min(set(drawn) - allowed, default=""), min(allowed - {*drawn}, default="")
        why = "It should exchange two children of one node, and keep all else"
        why += ", such as names and memory. A * means memory."
        expect(not extra, f"{given} returned {extra}. {why}")
        why = "Any two children of any node should have a chance."
        expect(not missing, f"{given} never returned {missing} in {DRAWS} calls. {why}")
        dice = Random(seed)
        again = [_text(answer(tree, dice)) for _ in range(10)]
        why = "Take every random choice from `dice`, and none from the module `random`."
        expect(again == drawn[:10], f"The same dice gave other trees the second time. {why}")
    for lone in a, Invert(a):
        got = _text(_a_tree(answer(lone, Random(seed))))
        expect(got == _text(lone), f"{_text(lone)} has nothing to exchange, yet it became {got}.")


_SIGNS = ["has key", "has ladder", "calm"]


def _choices(tree: Node) -> list[list[str]]:
    """Return what a tree does in each of eight situations."""
    brain, done = Brain(tree, Blackboard(**dict.fromkeys(_DEEDS, RUNNING))), []
    for signs in product([False, True], repeat=len(_SIGNS)):
        for key, value in [*zip(_SIGNS, signs, strict=True), ("done", [])]:
            brain.agent[key] = value
        brain.tick()
        done.append(brain.agent.done)
    return done


def _bloated(dice: Random, depth: int) -> Node:
    """Return a random tree, in which many of the nodes make no difference."""
    if depth == 0:
        return dice.choice([*_DEEDS.values()][:3])
    tests = [_FACTS[name] for name in dice.choices(_SIGNS, k=dice.randint(1, 3))]
    spare = [_bloated(dice, 0)] * dice.randint(0, 1)
    return Selector(Sequence(*tests, _bloated(dice, depth - 1)), _bloated(dice, depth - 1), *spare)


def _cuts(tree: Node) -> Iterator[tuple[str, Node]]:
    for path, node in list(tree.walk())[1:]:
        which = f"`{node.name}` at {path}"
        yield f"remove {which}", tree.replace(path, None)
        yield f"put {which} in its parent's place", tree.replace(path[:-1], node)


def _in_brief(tree: Node) -> str:
    """Write a tree out if it is short enough to read on one line, or else give its size."""
    text = _text(tree)
    return f"`{text}`" if len(text) <= LONGEST_TEXT else f"a tree of {len([*tree.walk()])} nodes"


def _one_cut(tree: Node, score: Score) -> Node:
    return next((cut for _, cut in _cuts(tree) if score(cut) >= score(tree)), tree)


def _is_cut_from(small: Node, large: Node) -> bool:
    """Say whether some cuts can turn one tree into the other."""
    if any(_is_cut_from(small, child) for child in large.children):
        return True
    rest = iter(large.children)
    fits = (any(_is_cut_from(child, each) for each in rest) for child in small.children)
    return small.name == large.name and all(fits)


@exercise(
    variable="prune",
    points=3,
    hints=["After a cut, the old paths are wrong and new cuts may be possible. Start again."],
    wrong={
        "It cuts only to gain. A cut that leaves the score the same is worth making too.": (
            lambda tree, score: max([tree, *(cut for _, cut in _cuts(tree))], key=score)
        ),
        "It stops after one cut. Carry on until no cut is left.": _one_cut,
    },
)
def bloat(answer: Callable[[Node, Score], Node], seed: int) -> None:
    """Stop the bloat"""
    dice = Random(seed)
    key, ladder, calm = (_FACTS[name] for name in _SIGNS)
    unlock, climb, knock = [*_DEEDS.values()][:3]
    tidy = Selector(Sequence(key, calm, unlock), Sequence(ladder, climb), knock)
    harmed = tidy.replace((0,), Sequence(key, calm, ladder, unlock))
    # The smallest tree is first, so that most mistakes are shown on one that can be read.
    small = Selector(Sequence(key, key, unlock), Selector(knock, climb))
    trees = [small, tidy, *(_bloated(dice, depth) for depth in (2, 2, 3))]
    for tree, model in [*zip(trees, trees, strict=True), (harmed, tidy)]:
        right = _choices(model)

        def score(tree: Node, right: list[list[str]] = right) -> float:
            return sum(ours == theirs for ours, theirs in zip(_choices(tree), right, strict=True))

        got = _a_tree(answer(tree, score))
        result = "it unchanged" if _text(got) == _text(tree) else _in_brief(got)
        case = f"Given {_in_brief(tree)}, it returned {result}"
        expect(_is_cut_from(got, tree), f"{case}, which no cuts can make.")
        points = score(got)
        expect(points >= score(tree), f"{case}. The score fell from {score(tree)} to {points}.")
        for how, cut in _cuts(got):
            expect(score(cut) < points, f"{case}. You can still {how}, and score no less.")
    _expect_gains_to_be_kept(answer)


def _expect_gains_to_be_kept(prune: Callable[[Node, Score], Node]) -> None:
    """Here only one cut is allowed, but a second would still beat the score at the start."""
    worth = {"slip": -3, "a": 2, "b": 2, "c": 2}

    def score(tree: Node) -> float:
        return sum(worth.get(node.name, 0) for _, node in tree.walk())

    got = _a_tree(prune(Sequence(*map(Stub, worth)), score))
    expect(
        score(got) == 6,
        "`Sequence(slip, a, b, c)` scores 3, and 6 once `slip` is cut. Yours went on to "
        f"{_in_brief(got)}, which scores {score(got)}. Compare each cut with the tree as it is "
        "now, and not as it was at the start.",
    )
