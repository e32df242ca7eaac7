"""Answers to lesson 14. tests/course/test_tried_answers.py explains the tables."""

BRANCHES = """
from btlab import *

home, recharge, chase = Action(Player.go_home), Action(Player.recharge), Action(Player.chase)
low, late = Condition(Player.is_low), Condition(Player.time_is_short)
curfew, sip = Sequence(late, home), Sequence(low, recharge)
fill_up = Sequence(Selector(low, Condition(Player.is_charging)), recharge)
hide = Sequence(Condition(Player.is_hunted), home)
bank = Sequence(Condition(Player.hands_full), home)
"""


def tree(source, leaf=""):
    return f"{BRANCHES}{leaf}\nclimber = contender = {source}"


def catching(*lines):
    return tree("Selector(chores, Action(catch))", "\n    ".join(["def catch(player):", *lines]))


def meeting(*lines):
    return "\n    ".join(["def meeting_time(start, star):", *lines])


def loop(ticks="range(41)", gap="star.position + star.velocity * t - start", test="<=", end=40):
    test = f"    if ({gap}).length {test} 8 * t:"
    return meeting(f"for t in {ticks}:", test, "        return t", f"return {end}" if end else "")


QUADRATIC = [
    "from math import ceil, sqrt",
    "gap, v = star.position - start, star.velocity",
    "a, b, c = 64 - v.dot(v), gap.dot(v), gap.dot(gap)",
]
ROOT = "return min(40, ceil((b + sqrt(b * b + a * c)) / a))"
LATE = "You should be home at the whistle in at least 5 of 6 matches"

WRONG = {
    "first_rungs": {
        "starter": (tree("starter"), LATE, "plays as `starter` does"),
        "only the charging is mended": (
            tree("Selector(hide, fill_up, bank, chase)"),
            LATE,
            "It charges well",
        ),
        "the clock comes after chase": (tree("Selector(starter, curfew)"), LATE, None),
        "it sets out again once its hands are empty": (
            tree("Selector(Sequence(late, Condition(Player.has_star), home), starter)"),
            LATE,
            None,
        ),
        "it never charges": (
            tree("Selector(curfew, hide, bank, chase)"),
            "you ended out of charge.",
            None,
        ),
        "going home has no condition": (
            tree("Selector(curfew, fill_up, home, chase)"),
            "Against `jittery` you won 0 of 3 matches",
            None,
        ),
        "a leaf of its own": (tree("Action(lambda player: RUNNING)"), "given leaves", None),
    },
    "meeting": {
        "where the star is now": (loop(gap="star.position - start"), "I expected", "is now"),
        "it adds the speeds": (
            loop(test="- star.velocity.length * t <=", gap="star.position - start"),
            "I expected",
            "head on",
        ),
        "the star moves for one tick": (
            loop(gap="star.position + star.velocity - start"),
            "I expected",
            None,
        ),
        "it counts from 1": (loop("range(1, 41)"), "I expected 0 and got 1.", None),
        "it must be early": (loop(test="<"), "I expected 0 and got 1.", None),
        "it stops short": (loop("range(39)"), "I expected 39 and got 40.", None),
        "it goes past 40": (loop("range(100)"), "I expected 40", None),
        "no return after the loop": (loop(end=None), "`meeting_time` returned None.", None),
        "a formula that forgets stars at top speed": (
            meeting(*QUADRATIC, ROOT),
            "ZeroDivisionError",
            None,
        ),
        "it moves the star": (
            meeting(
                "t = 0",
                "while t < 40 and start.distance_to(star.position) > 8 * t:",
                "    star.position, t = star.position + star.velocity, t + 1",
                "return t",
            ),
            "It changed the star",
            None,
        ),
    },
    "all_five": {
        "starter": (tree("starter"), "Against `steady` you won 2 of 7", None),
        "the text's my_chase": (
            catching(
                "player.push(steering.seek(player, player.stars()[0].position))", "return RUNNING"
            ),
            "Against `wary`",
            "aims at where a star is",
        ),
        "it does not push": (
            catching("steering.seek(player, player.stars()[0].position)", "return RUNNING"),
            "Against `jittery` you won 0",
            None,
        ),
        "no return": (catching("player.chase()"), "'catch' returned None", None),
        "it jumps": (
            catching("player.position = player.stars()[0].position", "return RUNNING"),
            "changed its own position",
            None,
        ),
    },
}

RIGHT = {
    "first_rungs": {
        "memory in place of a second threshold": tree(
            "Selector(curfew, hide, Sequence(low, recharge, memory=True), bank, chase)"
        ),
        "it banks each star": tree(
            "Selector(curfew, hide, fill_up, IfElse(Player.has_star, home, chase))"
        ),
        "starter with a clock, and still one threshold": tree("Selector(curfew, starter)"),
    },
    "meeting": {
        "min with a default": meeting(
            "spots = enumerate(star.position + star.velocity * t for t in range(41))",
            "return min((t for t, spot in spots if start.distance_to(spot) <= 8 * t), default=40)",
        ),
        "a formula": meeting(
            *QUADRATIC,
            "if a == 0:",
            "    return min(40, ceil(-c / (2 * b))) if b < 0 else 40 if c else 0",
            ROOT,
        ),
        "it moves a point of its own": meeting(
            "t, spot = 0, star.position",
            "while t < 40 and start.distance_to(spot) > 8 * t:",
            "    spot += star.velocity",
            "    t += 1",
            "return t",
        ),
    },
    "all_five": {
        "the hints to the letter, with a note on the player": catching(
            "start, plans = player.position + player.velocity * 3, []",
            "for star in player.stars():",
            "    t = meeting_time(start, star)",
            "    x, y = star.position + star.velocity * t",
            "    plans.append((not (120 <= x <= 480 and 55 <= y <= 375), t, (x, y)))",
            "player.plan = min(plans)[2]",
            "player.push(steering.seek(player, player.plan))",
            "return RUNNING",
        ),
        "it passes over stars that would bounce, and otherwise chases": catching(
            "start = player.position + player.velocity * 3",
            "for star in sorted(player.stars(), key=lambda star: meeting_time(start, star)):",
            "    spot = star.position + star.velocity * meeting_time(start, star)",
            "    if 120 < spot.x < 480 and 55 < spot.y < 375:",
            "        player.push(steering.seek(player, spot))",
            "        return RUNNING",
            "return player.chase()",
        ),
    },
}

SAME = "The order of two conditions changes nothing."
WEAKER = "It aims less well, and still beats all five."
BOUNDS = "The bounds only say which star to prefer, and it still beats all five."

HARMLESS = {
    "first_rungs": {
        "Selector with Condition(Player.is_charging) sooner": SAME,
        "Selector with Condition(Player.is_hunted) sooner": SAME,
        "Selector without Condition(Player.is_charging)": "One threshold beats these two.",
        "Selector with Sequence(needs_charge, Action(Player.recharge), na sooner": (
            "A charge is quick, so it is still home in time."
        ),
        "Selector with Sequence(Condition(Player.hands_full), Action(Play sooner": (
            "The battery lasts for a trip home."
        ),
        "Selector without Sequence(Condition(Player.hands_full), Action(Play": (
            "It banks its stars whenever it hides."
        ),
        "Sequence without Action(Player.go_home)'": "It banks its stars whenever it hides.",
    },
    "all_five": {
        "player.push without 'intercept'": "That is only the label of an arrow.",
        "player.position + player.velocity * 3 -> player.position - player.velocity * 3": WEAKER,
        "player.velocity * 3 -> player.velocity / 3": WEAKER,
        "3 -> 4": 'The hint says "about three".',
        "3 -> 2": 'The hint says "about three".',
        "110 < spot.x < 490 and 45 < spot.y < 385 -> 110 < spot.x < 490 or 45 < spot.y < 385": (
            BOUNDS
        ),
        **dict.fromkeys(["110 -> 220", "110 -> 55", "490 -> 980", "490 -> 245"], BOUNDS),
        **dict.fromkeys(["45 -> 90", "45 -> 22", "385 -> 770", "385 -> 192"], BOUNDS),
    },
}

SAMPLE = {"first_rungs": 5, "all_five": 9}
