"""Answers to lesson 13. tests/course/test_tried_answers.py explains the tables."""


def odds(
    share="worked * (1 - p) * (spent + F)",
    result="Odds(worked, spent, failing / (1 - worked))",
    children="children",
):
    return f"""
def sequence_odds(children):
    worked, spent, failing = 1, 0, 0
    for p, S, F in {children}:
        failing += {share}
        worked *= p
        spent += S
    {"return " * bool(result)}{result}
"""


def order(*lines):
    mean = "def T(c):\n    return c.p * c.to_succeed + (1 - c.p) * c.to_fail\n"
    return "\n    ".join([f"{mean}def best_order(children):", *lines])


def by(key, more=""):
    return order(f"return sorted(children, key=lambda c: {key}{more})")


BY_INDEX = """
from math import prod

def sequence_odds(children):
    p, failing = prod(c.p for c in children), 0
    for child in children:
        before = children[: children.index(child)]
        time = sum(c.to_succeed for c in before) + child.to_fail
        failing += prod(c.p for c in before) * (1 - child.p) * time
    return Odds(p, sum(c.to_succeed for c in children), failing / (1 - p))
"""
MIRRORED = """
def sequence_odds(children):
    all_failed, wasted, total = 1, 0, 0
    for p, S, F in [(1 - p, F, S) for p, S, F in children]:
        total += all_failed * p * (wasted + S)
        all_failed *= 1 - p
        wasted += F
    return Odds(all_failed, wasted, total / (1 - all_failed))
"""
RECURSIVE = """
def sequence_odds(children):
    a = children.pop(0)
    if not children:
        return a
    b = sequence_odds(children)
    lost = (1 - a.p) * a.to_fail + a.p * (1 - b.p) * (a.to_succeed + b.to_fail)
    return Odds(a.p * b.p, a.to_succeed + b.to_succeed, lost / (1 - a.p * b.p))
"""
TO_FAIL = "For [search, grasp], to_fail should be 223.05, and it is"
SWAP = "s less the other way round."

WRONG = {
    "table": {
        "it adds the failure times": (
            odds("F", "Odds(worked, spent, failing)"),
            TO_FAIL,
            "do not add up",
        ),
        "it does not divide": (odds(result="Odds(worked, spent, failing)"), TO_FAIL, "divided by"),
        "it divides by the chance of success": (
            odds(result="Odds(worked, spent, failing / worked)"),
            TO_FAIL,
            None,
        ),
        "it forgets earlier successes": (odds("worked * (1 - p) * F"), TO_FAIL, "came before"),
        "the child that fails also succeeds": (
            odds("worked * (1 - p) * (spent + S + F)"),
            TO_FAIL,
            None,
        ),
        "every child is asked": (odds("(1 - p) * (spent + F)"), TO_FAIL, None),
        "a Selector's formulas": (
            MIRRORED.replace("[(1 - p, F, S) for p, S, F in children]", "children").replace(
                "Odds(all_failed, wasted, total / (1 - all_failed))",
                "Odds(1 - all_failed, total / (1 - all_failed), wasted)",
            ),
            "p should be 0.4884",
            "a Selector's odds",
        ),
        "rates in place of times": (
            odds(result="Odds(worked, 1 / spent, (1 - worked) / failing)"),
            "to_succeed should be 169.38, and it is 0.005904.",
            None,
        ),
        "only two children": (odds(children="children[:2]"), "p should be", None),
        "the book's answer": (
            "def sequence_odds(children):\n    return whole",
            "and it is 0.4884.",
            None,
        ),
        "index finds the first of two equal children": (BY_INDEX, "to_fail should be", None),
        "no return": (odds(result=""), "`sequence_odds` returned None.", None),
        "a field is left for later": (
            odds(result="Odds(worked, spent, ...)"),
            "three numbers",
            None,
        ),
    },
    "order": {
        "likeliest first": (by("c.p", ", reverse=True"), SWAP, "likeliest may be slow"),
        "quickest first": (by("T(c)"), SWAP, "quickest may be hopeless"),
        "quickest to fail first": (by("c.to_fail"), SWAP, None),
        "only the time to succeed": (by("c.to_succeed / c.p"), SWAP, "failures take time"),
        "only the time to fail": (by("c.to_fail / c.p"), SWAP, None),
        "times that are not weighted": (by("(c.to_succeed + c.to_fail) / c.p"), SWAP, None),
        "backwards": (by("T(c) / c.p", ", reverse=True"), SWAP, "turn it round"),
        "the rule for a Sequence": (by("T(c) / (1 - c.p)"), SWAP, None),
        "a dict loses children that tie": (
            order(
                "costs = {T(c) / c.p: c for c in children}",
                "return [costs[cost] for cost in sorted(costs)]",
            ),
            "Expected a list of the children",
            None,
        ),
        "the costs in place of the children": (
            order("return sorted(T(c) / c.p for c in children)"),
            "Expected a list of the children",
            None,
        ),
        "sort returns nothing": (
            order("return children.sort(key=lambda c: T(c) / c.p)"),
            "`best_order` returned None.",
            None,
        ),
    },
}

RIGHT = {
    "table": {
        "a Selector in a mirror, as the first hint says": MIRRORED,
        "recursion that uses up the list": RECURSIVE,
        "NumPy's numbers": odds(children="numpy.array(children)") + "import numpy",
    },
    "order": {
        "the highest rate first": by("c.p / T(c)", ", reverse=True"),
        "the cost, multiplied out": by("c.to_succeed + c.to_fail * (1 / c.p - 1)"),
        "in place": order("children.sort(key=lambda c: T(c) / c.p)", "return children"),
        "swapping neighbours, as the first hint says": order(
            "for i in list(range(len(children) - 1)) * len(children):",
            "    a, b = children[i : i + 2]",
            "    if T(a) + (1 - a.p) * T(b) > T(b) + (1 - b.p) * T(a):",
            "        children[i : i + 2] = b, a",
            "return tuple(children)",
        ),
    },
}

HARMLESS = {}
