"""Answers to lesson 11. tests/course/test_tried_answers.py explains the tables."""

from textwrap import dedent

from tests.course.tried.typing_in import function


def lazy(variable):
    def source(body):
        steps = function("steps(sentry)", f"n = len(sentry.waypoints)\n{dedent(body)}")
        return f"{steps}{variable} = LazySequence(steps)"

    return source


def claim(*parts):
    start = "claims = sentry.world.blackboard.claims\nseen = [i.name for i in sentry.intruders()]"
    return function("claim(sentry)", "\n".join([start, *map(dedent, parts)]))


backwards, beat = lazy("backwards"), lazy("beat")
FALLS = """
    at = sentry.closest()
    while True:
        yield post(at)
        at = (at - 1) % n
"""
PACES = """
    if sentry.home is None:
        sentry.home = sentry.closest()
    while True:
        yield post(sentry.home)
        yield post((sentry.home + 1) % n)
"""
PART_THEN_LAPS = """
    yield from map(post, range(sentry.closest(), -1, -1))
    while True:
        yield from map(post, range(n - 1, {}, -1))
"""
KEEP = "if sentry.target in seen:\n    return sentry.target"
KEEP_ANY = "if sentry.target:\n    return sentry.target"
BY_INTRUDER = """
    for name in seen:
        if name not in claims:
            claims[name] = sentry.name
            return name
"""
BY_SENTRY = """
    for name in seen:
        if name not in claims.values():
            claims[sentry.name] = name
            return name
"""
RELEASE = "claims[sentry.name] = None"

WRONG = {
    "resume": {
        "rises": (
            backwards(FALLS.replace("at - 1", "at + 1")),
            "should visit [0, 5]",
            "rising order",
        ),
        "always starts at 0": (
            backwards(FALLS.replace("sentry.closest()", "0")),
            "A chase left it",
            "wherever the chase",
        ),
        "four posts": (backwards(FALLS.replace("% n", "% 4")), "had visited [0, 3]", None),
        "skips the closest": (
            backwards(FALLS.replace("post(at)", "post((at - 1) % n)")),
            "should visit",
            None,
        ),
        "counts down without end": (backwards(FALLS.replace("% n", "")), "IndexError", None),
        "stops at post 0": (
            backwards("return map(post, range(sentry.closest(), -1, -1))"),
            "had visited [0].",
            "the last post",
        ),
        "later laps miss post 0": (backwards(PART_THEN_LAPS.format(0)), "A chase left it", None),
        "remembers where it was going": (
            backwards("""
                if sentry.home is None:
                    sentry.home = sentry.closest()
                while True:
                    yield post(sentry.home)
                    sentry.home = (sentry.home - 1) % n
                """),
            "A chase left it",
            None,
        ),
        "yields numbers": (backwards(FALLS.replace("post(at)", "at")), "node", None),
        "returns in place of yield": (
            backwards(FALLS.replace("yield", "return")),
            "`yield` them",
            None,
        ),
        "forgets LazySequence": (
            backwards(FALLS) + "\nbackwards = steps",
            "should be a tree",
            None,
        ),
    },
    "beats": {
        "takes post 0 for no post": (
            beat(PACES.replace("sentry.home is None", "not sentry.home")),
            "began at post 0, so its beat is posts 0 and 1. After the chase",
            "0 counts as false",
        ),
        "keeps it in the run": (
            beat("sentry.home = None" + dedent(PACES)),
            "After the chase, it went to",
            None,
        ),
        "keeps it in a local": (
            beat("home = None" + dedent(PACES).replace("sentry.home", "home")),
            "After the chase, it went to",
            "forgets at a halt",
        ),
        "keeps it in a global": (
            "home = None\n" + beat("global home" + dedent(PACES).replace("sentry.home", "home")),
            "Before the chase, it went to",
            "the same beat",
        ),
        "keeps one on the blackboard": (
            beat(
                "sentry.home = vars(sentry.world.blackboard).setdefault('home', sentry.closest())"
                + dedent(PACES)
            ),
            "Before the chase, it went to",
            None,
        ),
        "the lesson's pacing": ("beat = pacing", "Before the chase, it went to", "the same beat"),
        "does not wrap round": (beat(PACES.replace("% n", "")), "IndexError", None),
        "four posts": (beat(PACES.replace("% n", "% 4")), "Before the chase, it went to", None),
        "the post before": (
            beat(PACES.replace("+ 1", "- 1")),
            "Before the chase, it went to",
            None,
        ),
        "stays at home": (
            beat(PACES.replace("post((sentry.home + 1) % n)", "Wait()")),
            "should keep pacing",
            None,
        ),
    },
    "claims": {
        "takes the nearest": (
            claim("return seen[0] if seen else None"),
            "Only one sentry",
            "whatever the others",
        ),
        "reads claims, and writes none": (
            claim(KEEP, "return next((name for name in seen if name not in claims), None)"),
            "Only one sentry",
            None,
        ),
        "never releases": (claim(KEEP, BY_INTRUDER), "Is it still claimed?", "never given up"),
        "keeps its claim while it stands by": (
            claim(KEEP, BY_SENTRY),
            "Is it still claimed?",
            None,
        ),
        "chooses afresh on every tick": (
            claim(RELEASE, BY_SENTRY),
            "until it is hit, and changed to",
            None,
        ),
        "is put off by its own claim": (claim(BY_SENTRY), "until it is hit, and changed to", None),
        "looks among the keys": (
            claim(KEEP, BY_SENTRY.replace(".values()", "")),
            "Only one sentry",
            None,
        ),
        "keeps one that was hit": (
            claim("if claims.get(sentry.name):\n    return claims[sentry.name]", BY_SENTRY),
            "that has not been hit",
            None,
        ),
        "returns the intruder": (
            claim("return sentry.intruders()[0]"),
            "the name of an intruder",
            None,
        ),
        "forgets to return": (
            claim(KEEP, RELEASE, BY_SENTRY.replace("return name", "break")),
            "`claim` returned None",
            None,
        ),
        "expects one to be free": (
            claim(
                KEEP,
                RELEASE,
                "claims[sentry.name] = [name for name in seen if name not in claims.values()][0]",
                "return claims[sentry.name]",
            ),
            "IndexError",
            None,
        ),
        "an intruder for each sentry": (
            claim(
                "name = sentry.name.replace('sentry', 'intruder')",
                "return name if name in seen else None",
            ),
            "nobody is after ['intruder4']",
            None,
        ),
    },
}

RIGHT = {
    "resume": {
        "follows the hints": backwards(FALLS),
        "part of a lap, then whole laps": backwards(PART_THEN_LAPS.format(-1)),
        "one lap, which starts again": backwards(
            "return [post((sentry.closest() - i) % n) for i in range(n)]"
        ),
        "negative numbers": backwards(
            "while True:\n    yield post(sentry.closest())\n    yield post(sentry.closest() - 1)"
        ),
        "pauses at each post": backwards(FALLS + "        yield Wait(2)"),
    },
    "beats": {
        "follows the hints": beat(PACES),
        "goes to the far end first": beat(
            PACES.replace("yield post(sentry.home)", "pass") + "        yield post(sentry.home)"
        ),
        "keeps both ends": beat("""
            sentry.home = sentry.home or (sentry.closest(), (sentry.closest() + 1) % n)
            return [post(end) for end in sentry.home]
            """),
        "a field of its own": beat(
            PACES.replace("sentry.home is None", "not hasattr(sentry, 'base')").replace(
                "home", "base"
            )
        ),
    },
    "claims": {
        "follows the hints": claim(KEEP, RELEASE, BY_SENTRY),
        "trusts any target": claim(KEEP_ANY, RELEASE, BY_SENTRY),
        "releases through its target": claim(KEEP, "claims.pop(sentry.target, None)", BY_INTRUDER),
        "releases once it has no target": claim(
            KEEP_ANY,
            """
            for name in [name for name in claims if claims[name] == sentry.name]:
                del claims[name]
            """,
            BY_INTRUDER,
        ),
        "releases all that were hit": claim(
            "for name in set(claims) - set(seen):\n    del claims[name]", KEEP, BY_INTRUDER
        ),
        "takes the furthest": claim(KEEP, RELEASE, "seen.reverse()", BY_SENTRY),
        "asks the other sentries": claim(
            KEEP,
            "taken = [other.target for other in sentry.world.sentries]",
            "return next((name for name in seen if name not in taken), None)",
        ),
    },
}

HARMLESS = {"claims": {"0 -> -1": "The text lets a sentry take any free intruder."}}
