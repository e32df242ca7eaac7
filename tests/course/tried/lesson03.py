LEAVES = "eat, flee, glow, heat, is_hungry, is_starving, paddle, sees_fox, smoke"
IMPORTS = f"from btlab import *\nfrom btlab.course.lesson03 import {LEAVES}\n"
STARVING = "Sequence(is_starving, eat)"
FOX = "Sequence(sees_fox, flee)"
HUNGRY = "Sequence(is_hungry, eat)"
BY_DAY = "Sequence(is_day, Selector(feed, paddle))"


def bold(*branches):
    return f"{IMPORTS}bold_duck = Selector({', '.join(branches)})"


def sleepy(*branches):
    return f"{IMPORTS}sleepy_duck = Selector({', '.join(branches)})"


def alarm(tree):
    return f"{IMPORTS}alarm = {tree}"


def remembering(branch):
    return f"{branch[:-1]}, memory=True)"


WRONG = {
    "priorities": {
        "fox first": (bold(FOX, STARVING, HUNGRY, "paddle"), "should eat", "outranks starvation"),
        "no starving": (bold(FOX, HUNGRY, "paddle"), "should eat", "outranks starvation"),
        "hunger first": (bold(STARVING, HUNGRY, FOX, "paddle"), "should flee", "Mere hunger"),
        "no hunger": (bold(STARVING, FOX, "paddle"), "should eat. What it did: paddle", None),
        "paddle first": (bold("paddle", STARVING, FOX, HUNGRY), "What it did: paddle", None),
        "no paddle": (bold(STARVING, FOX, HUNGRY), "paddle. What it did: nothing", None),
        "flat": (bold("is_starving, eat, sees_fox, flee, is_hungry, eat, paddle"), "did:", None),
        "guard last": (bold(STARVING, "Sequence(flee, sees_fox)", HUNGRY, "paddle"), "flee", None),
        "keeps fleeing": (bold(STARVING, remembering(FOX), HUNGRY, "paddle"), "did: flee", None),
        "keeps eating": (bold(STARVING, FOX, remembering(HUNGRY), "paddle"), "did: eat", None),
        "keeps gorging": (bold(remembering(STARVING), FOX, HUNGRY, "paddle"), "did: eat", None),
        "its own leaf": (
            bold("Sequence(Condition(lambda duck: duck.hunger > 90), eat)", FOX, HUNGRY, "paddle"),
            "not one of the given leaves",
            None,
        ),
    },
    "starved": {
        "unchanged": ("sleepy_duck = sleepless", "should sleep", "`sleep` is starved"),
        "sleep second": (sleepy("escape, sleep, feed, paddle"), "did: sleep", "starves the rest"),
        "sleep first": (sleepy("sleep, escape, feed, paddle"), "What it did: sleep", None),
        "sleep third": (sleepy("escape, feed, sleep, paddle"), "the duck should", None),
        "feed and paddle in a Sequence": (
            sleepy("escape, Sequence(is_day, feed, paddle), sleep"),
            "By day, full and with no fox in sight, the duck should paddle. What it did: sleep",
            "`paddle` gets no turn",
        ),
        "paddle after sleep": (
            sleepy("escape, Sequence(is_day, feed), sleep, paddle"),
            "should paddle",
            "`paddle` gets no turn",
        ),
        "no paddle": (sleepy("escape, Sequence(is_day, feed), sleep"), "should paddle", None),
        "eats at night": (
            sleepy("escape, feed, Sequence(is_day, paddle), sleep"),
            "should sleep. What it did: eat",
            "nothing keeps it to the daytime",
        ),
        "flees only by day": (
            sleepy("Sequence(is_day, Selector(escape, feed, paddle)), sleep"),
            "should flee. What it did: sleep",
            "only by day",
        ),
        "sleeps by day": (sleepy("escape, Sequence(is_day, sleep), feed, paddle"), "sleep", None),
        "day outranks the fox": (sleepy(BY_DAY, "escape, sleep"), "should flee", None),
        "misses the dusk": (sleepy("escape", remembering(BY_DAY), "sleep"), "should sleep", None),
    },
    "truth_table": {
        "any": (alarm("Selector(smoke, heat, glow)"), "glow, it should answer FAIL", "Any one"),
        "all": (alarm("Sequence(smoke, heat, glow)"), "should answer SUCCESS", "every sign"),
        "needs smoke": (
            alarm("Selector(Sequence(smoke, heat), Sequence(smoke, glow))"),
            "With heat and glow, it should answer SUCCESS",
            "needs smoke",
        ),
        "a pair short": (
            alarm("Selector(Sequence(smoke, heat), Sequence(heat, glow))"),
            "With smoke and glow, it should answer SUCCESS",
            None,
        ),
        "smoke alone": (alarm("Selector(smoke, Sequence(heat, glow))"), "With smoke, it", None),
        "Python's and": (alarm("(smoke and heat) or (heat and glow)"), "With heat, it", None),
    },
}

RIGHT = {
    "priorities": {
        "the hints": bold(STARVING, FOX, HUNGRY, "paddle"),
        "the lesson's escape": bold(STARVING, "escape", HUNGRY, "paddle"),
        "nested": bold(f"Selector({STARVING}, {FOX})", f"Selector({HUNGRY}, paddle)"),
        "leaves made again": bold(
            STARVING, FOX, "Sequence(Condition(Duck.is_hungry), Action(Duck.eat))", "paddle"
        ),
    },
    "starved": {
        "the second hint": sleepy("Sequence(is_day, escape), escape", BY_DAY, "sleep"),
        "IfElse": sleepy("escape, IfElse(is_day, Selector(feed, paddle), sleep)"),
        "a night of its own": sleepy("escape, Sequence(Invert(is_day), sleep), feed, paddle"),
        "a tree for each time": sleepy(
            "Sequence(is_day, Selector(escape, feed, paddle)), Selector(escape, sleep)"
        ),
    },
    "truth_table": {
        "the ways to succeed": alarm(
            "Selector(Sequence(smoke, heat), Sequence(smoke, glow), Sequence(heat, glow))"
        ),
        "the ways to fail": alarm(
            "Sequence(Selector(smoke, heat), Selector(smoke, glow), Selector(heat, glow))"
        ),
        "IfElse": alarm("IfElse(smoke, Selector(heat, glow), Sequence(heat, glow))"),
    },
}

ANY_ORDER = "Conditions change nothing, so their order does not change the answer."
HARMLESS = {
    "truth_table": {
        "Selector with Sequence(heat, glow) sooner": ANY_ORDER,
        "Sequence with Selector(heat, glow) sooner": ANY_ORDER,
        "Sequence with glow sooner": ANY_ORDER,
        "Selector with glow sooner": ANY_ORDER,
    },
}
