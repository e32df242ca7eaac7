"""Answers to lesson 17. tests/course/test_tried_answers.py explains the tables."""


def expansion(node, ways="recipes.get(goal, [])", result="return tree.replace(path, new)"):
    return f"""
def expand_all(tree, path, recipes):
    goal = dict(tree.walk())[path]
    ways = {ways}
    new = {node}
    {result}
"""


def swap(
    result="tree.replace((*path, i), b).replace((*path, j), a)",
    indices="dice.sample(range(n), 2)",
    places="tree.walk()",
    dice="dice",
):
    return f"""
import random

def swap(tree, dice):
    dice = {dice}
    parents = [(path, node) for path, node in {places} if len(node.children) > 1]
    if not parents:
        return tree
    path, node = dice.choice(parents)
    n = len(node.children)
    i, j = {indices}
    a, b, kids = node.children[i], node.children[j], list(node.children)
    kids[i], kids[j] = b, a
    return {result}
"""


def prune(
    cuts="tree.replace(path, None), tree.replace(path[:-1], node)",
    test="score(cut) >= score(tree)",
    result="prune(cut, score)",
    places="list(tree.walk())[1:]",
):
    return f"""
def prune(tree, score):
    for path, node in {places}:
        for cut in [{cuts}]:
            if {test}:
                return {result}
    return tree
"""


USUAL = "Selector(goal, *[Sequence(*way) for way in ways])"
SHOULD = "the tree should try"

WRONG = {
    "expansion": {
        "only the first way": (expansion(USUAL, "recipes.get(goal, [])[:1]"), SHOULD, "first way"),
        "the goal is left out": (expansion(USUAL.replace("goal, ", "")), SHOULD, "goal has gone"),
        "one long Sequence": (
            expansion("Selector(goal, Sequence(*sum(ways, [])))"),
            SHOULD,
            "any one of them is enough",
        ),
        "the goal comes last": (
            expansion("Selector(*[Sequence(*way) for way in ways], goal)"),
            SHOULD,
            None,
        ),
        "memory": (expansion(USUAL.replace("*way", "*way, memory=True")), "tick before", None),
        "only the branch": (expansion(USUAL, result="return new"), SHOULD, None),
        "replace is taken to change the tree": (
            expansion(USUAL, result="tree.replace(path, new); return tree"),
            SHOULD,
            None,
        ),
        "a goal with no recipe": (expansion(USUAL, "recipes[goal]"), "KeyError", None),
        "no return": (expansion(USUAL, result="pass"), "`expand_all` returned None.", None),
    },
    "mutation": {
        "one replace": (swap("tree.replace((*path, i), b)"), "should exchange two", "is lost"),
        "the same child twice": (swap(indices="dice.choices(range(n), k=2)"), "nothing", None),
        "only the first two": (swap(indices="0, 1"), "should have a chance", None),
        "only the top": (swap(places="[((), tree)]"), "should have a chance", "only the top"),
        "the settings are lost": (
            swap("tree.replace(path, type(node)(*kids))"),
            "keep all else",
            None,
        ),
        "the module random": (swap(dice="random"), "The same dice gave other trees", None),
    },
    "bloat": {
        "only cuts that gain": (prune(test="score(cut) > score(tree)"), "still", "only to gain"),
        "one cut": (prune(result="cut"), "You can still", "stops after one cut"),
        "only removals": (prune("tree.replace(path, None)"), "in its parent's place", None),
        "no removals": (prune("tree.replace(path[:-1], node)"), "You can still remove", None),
        "any cut": (prune(test="True"), "The score fell", None),
        "a cut that gains is refused": (prune(test="score(cut) == score(tree)"), "still", None),
        "the first score is never updated": (
            prune(test="score(cut) >= first", result="prune(cut, score, first)").replace(
                "score):", "score, first=None):\n    first = first or score(tree)"
            ),
            "as it is now",
            None,
        ),
        "the top is removed": (prune(places="tree.walk()"), "it is the top", None),
        "a tree of its own": ("def prune(tree, score):\n    return by_hand", "no cuts can", None),
    },
}

RIGHT = {
    "expansion": {
        "the ways have a Selector of their own": expansion(
            "Selector(goal, Selector(*[Sequence(*way) for way in ways]))"
        ),
        "names": expansion(USUAL.replace("])", "], name=f'ensure {goal.name}')")),
    },
    "mutation": {
        "the parent is built again": swap(
            "tree.replace(path, type(node)(*kids, memory=node.memory, name=node.name))"
        ),
        "a first child and a distance": swap(
            indices="(k := dice.randrange(n)), (k + dice.randrange(1, n)) % n"
        ),
    },
    "bloat": {
        "from the last node backwards": prune(places="list(tree.walk())[:0:-1]"),
        "the other cut first": prune("tree.replace(path[:-1], node), tree.replace(path, None)"),
    },
}

HARMLESS = {}
