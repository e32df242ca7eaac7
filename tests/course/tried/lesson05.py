MORE = "from btlab import *\nfrom btlab.course.lesson05 import fill, tap_off, tap_on, under_fire\n"
TIDY = "on_finish=tap_off, on_halt=tap_off"
POUR = ["while (status := fill(kitchen)) is RUNNING:", "    yield"]
SHOOT = "Action(Tank.fire, on_halt=Tank.cease_fire)"
BREACH = f"Sequence(aim, {SHOOT})"


def kettle(tree):
    return f"{MORE}fill_kettle = {tree}"


def generator(*lines):
    body = "\n    ".join(lines)
    return f"{MORE}def job(kitchen):\n    {body}\nfill_kettle = Action(job)"


def with_finally(*lines):
    inside = [f"    {line}" for line in lines]
    return generator("tap_on(kitchen)", "try:", *inside, "finally:", "    tap_off(kitchen)")


def assault(tree):
    return f"{MORE}assault = {tree}"


def shooting(shot):
    return assault(f"Selector(take_cover, go_in, Sequence(aim, {shot}))")


LEFT_ON = "It is on, after 1 × tap_on and 0 × tap_off"
EARLY, IN_THE_AIR = "It opened before any had", "still in the air"

WRONG = {
    "tap": {
        "only on_halt": (
            kettle("Action(fill, on_start=tap_on, on_halt=tap_off)"),
            LEFT_ON,
            "a halt",
        ),
        "only on_finish": (
            kettle("Action(fill, on_start=tap_on, on_finish=tap_off)"),
            f"doorbell rings, the tap should go on once and then off once. {LEFT_ON}",
            "only after a finish",
        ),
        "no finally": (
            generator("tap_on(kitchen)", *POUR, "tap_off(kitchen)", "return status"),
            LEFT_ON,
            "only after a finish",
        ),
        "three steps": (
            kettle("Sequence(Effect(tap_on), Action(fill), Effect(tap_off), memory=True)"),
            LEFT_ON,
            "only after a success",
        ),
        "three reactive steps": (
            kettle("Sequence(Effect(tap_on), Action(fill), Effect(tap_off))"),
            "2 × tap_on",
            "at every tick",
        ),
        "off twice": (
            kettle(f"Sequence(Action(fill, on_start=tap_on, {TIDY}), Effect(tap_off))"),
            "2 × tap_off",
            None,
        ),
        "never on": (kettle(f"Action(fill, {TIDY})"), "0 × tap_on", None),
        "the answer is lost": (with_finally(*POUR), "should end in FAILURE", None),
        "counts the ticks": (
            with_finally("for _ in range(2): fill(kitchen); yield", "return fill(kitchen)"),
            "It answered FAILURE with 3",
            None,
        ),
        "unguarded for a tick": (
            generator(
                "tap_on(kitchen); fill(kitchen); yield",
                "try:",
                *(f"    {line}" for line in [*POUR, "return status"]),
                "finally: tap_off(kitchen)",
            ),
            LEFT_ON,
            None,
        ),
        "Action for Effect": (
            kettle(f"Sequence(Action(tap_on), Action(fill, {TIDY}), memory=True)"),
            "use Effect",
            None,
        ),
        "no node": (kettle("fill"), "should be a tree", None),
    },
    "shot": {
        "unchanged": ("assault = hasty", EARLY, "too soon, and its shell is left"),
        "only the hook": (shooting("Action(fire, on_halt=Tank.cease_fire)"), EARLY, "announces"),
        "no hook": (shooting("Action(Tank.fire)"), IN_THE_AIR, "tidies nothing"),
        "the wrong hook": (
            shooting("Action(Tank.fire, on_finish=Tank.cease_fire)"),
            IN_THE_AIR,
            "tidies nothing",
        ),
        "tidies up last": (
            shooting("Action(Tank.fire), Effect(Tank.cease_fire)"),
            IN_THE_AIR,
            "tidies nothing",
        ),
        "forgets the shell": (
            shooting("Action(Tank.fire, on_halt=lambda tank: setattr(tank, 'flight', 0))"),
            IN_THE_AIR,
            None,
        ),
        "ceases on every tick": (shooting(f"Effect(Tank.cease_fire), {SHOOT}"), "outside", None),
        "cover second": (assault(f"Selector(go_in, take_cover, {BREACH})"), "It moved", None),
        "aims under fire": (
            assault(f"Sequence(aim, Selector(take_cover, go_in, {SHOOT}))"),
            "keep still. It turned",
            None,
        ),
        "never goes in": (assault(f"Selector(take_cover, {BREACH})"), "still outside", None),
    },
}

RIGHT = {
    "tap": {
        "the hints": kettle(f"Action(fill, on_start=tap_on, {TIDY})"),
        "a step and two hooks": kettle(
            f"Sequence(Effect(tap_on), Action(fill, {TIDY}), memory=True)"
        ),
        "yields first": with_finally("yield", *POUR, "return status"),
        "a step for each ending": kettle(
            "Sequence(Effect(tap_on), IfElse(Action(fill, on_halt=tap_off), Effect(tap_off),"
            " Invert(Effect(tap_off))), memory=True)"
        ),
    },
    "shot": {
        "both hooks": shooting(
            "Action(Tank.fire, on_halt=Tank.cease_fire, on_finish=Tank.cease_fire)"
        ),
        "retries": shooting(f"Retry({SHOOT})"),
        "memory": assault(f"Selector(take_cover, go_in, Sequence(aim, {SHOOT}, memory=True))"),
        "a cover of its own": assault(
            "IfElse(under_fire, Effect(Tank.cease_fire),"
            " Selector(go_in, Sequence(aim, Action(Tank.fire))))"
        ),
    },
}

GUIDED = "The shell is guided, so it hits however the tank faces. The text does not ask it to aim."
HARMLESS = {
    "shot": {
        "Sequence without aim": GUIDED,
        "Sequence with shoot sooner": GUIDED,
        "Selector with Sequence(aim, shoot) sooner": "`fire` fails at an open wall, so it goes in.",
    },
}
