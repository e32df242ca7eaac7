"""Answers to lesson 16. tests/course/test_tried_answers.py explains the tables."""


def curve(formula, before=""):
    return f"{before}\ndef nearness(distance):\n    {formula}"


def steady(stickiness, options="*needs"):
    return f"steady = Utility({options}, stickiness={stickiness})"


def thrifty(score, stickiness=0.2):
    return f"""
def worth(need, place):
    def score(pony):
        level, distance = getattr(pony, need), pony.distance_to(place)
        return {score}
    return score

thrifty = Utility(
    (worth("thirst", "water"), drink),
    (worth("hunger", "carrots"), eat),
    (worth("tiredness", "shade"), rest),
    stickiness={stickiness},
)
"""


OWN_BONUS = """
from btlab import RUNNING, Node

class Loyal(Node):
    def tick(self, run):
        def worth(child):
            return needs[child.index][0](run.agent) + 0.4 * (child.status is RUNNING)
        return max(run.children, key=worth).tick()

steady = Loyal(drink, eat, rest)
"""

WRONG = {
    "shape": {
        "a straight line": (curve("return max(0, 1 - distance / 200)"), "above 0", "straight line"),
        "goes below 0": (curve("return 1 - distance / 200"), "above 0", None),
        "farness": (curve("return distance / (distance + 100)"), "should be 1", "grows"),
        "divides by 0": (curve("return 50 / distance"), "ZeroDivisionError", None),
        "no scale": (curve("return 1 / (1 + distance)"), "(100) should be 0.5", None),
        "flat when near": (curve("return min(1, 50 / max(distance, 1))"), "less than", None),
        "no return": (curve("1 / (1 + distance / 100)"), "returned None", None),
    },
    "dithering": {
        "no stickiness": ("steady = by_need", "stops after 1", "one mouthful"),
        "the lesson's own": ("steady = sticky", "stops after 4", None),
        "never lets go": (steady(1), "at once", "no other need"),
        "a little too much": (steady(0.65), "at once", None),
        "the fixed order": ("steady = fixed_order", "first, and it does not", None),
        "never rests": (steady(0.45, "*needs[:2]"), "rest first", None),
        "a bare child": ("steady = drink", "eat first", None),
    },
    "beat_the_order": {
        "dithers": ("thrifty = by_need", "Over 20 seeds", "dither"),
        "stickiness alone": ("thrifty = Utility(*needs, stickiness=1)", "a sixth less", "how far"),
        "prefers what is far": (thrifty("level * distance"), "a sixth less", None),
        "changes the need": (thrifty("setattr(pony, need, 0) or 1"), "falls too fast", None),
        "changes the count": (thrifty("setattr(pony.world, 'misery', 0) or 1"), "too low", None),
        "a score that is no number": (thrifty("None"), "missing `return`", None),
    },
}

RIGHT = {
    "shape": {
        "NumPy": curve("return np.exp(-0.693 * distance / 100)", "import numpy as np"),
        "a bell": curve("return 1 / (1 + (distance / 100) ** 2)"),
    },
    "dithering": {
        "the least": steady(0.32),
        "the most": steady(0.6),
        "a node of one's own": OWN_BONUS,
    },
    "beat_the_order": {
        "subtracts the walk": thrifty("level - distance / 1000", 0.3),
        "halves every 100": thrifty("level * 0.5 ** (distance / 100)", 0.1),
    },
}

HARMLESS = {
    "beat_the_order": {
        "Utility with (lambda pony: pony.hunger * nearness(pony.distance sooner": "ties are rare",
        "Utility with (lambda pony: pony.tiredness * nearness(pony.dista sooner": "ties are rare",
        "0.2 -> 1.2": "it still chooses each job by its distance",
    },
}

SAMPLE = {"beat_the_order": 3}
