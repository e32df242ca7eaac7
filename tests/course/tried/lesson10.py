"""Answers to lesson 10. tests/course/test_tried_answers.py explains the tables."""

IMPORTS = """
from btlab import *
from btlab.course.lesson10 import PANIC, SLEEP, SWIM, ColdTank, is_day, is_night
from btlab.worlds import Duck
start, drive = Action(ColdTank.start_engine), Action(Tank.drive)
blocked, clear, fox = Tank.is_blocked, Tank.is_clear, Duck.sees_fox
"""


def cell(variable, model):
    """Return a function that makes a cell: from a tree, or from a change to the model tree."""

    def source(old, new=None):
        assert new is None or old in model
        return f"{IMPORTS}{variable} = {old if new is None else model.replace(old, new)}"

    return source


seek = cell(
    "seek",
    """StateMachine(
    {"cold": start, "going": drive, "there": SUCCESS},
    Transition("cold", "going", on=SUCCESS),
    Transition("going", "there", on=SUCCESS),
    stored_in="stage",
)""",
)
patient = cell(
    "patient",
    """StateMachine(
    {"going": drive, "waiting": Wait(10), "stuck": FAILURE},
    Transition("going", "waiting", when=blocked),
    Transition("waiting", "stuck", on=SUCCESS),
    Transition("waiting", "going", when=clear),
    Transition("stuck", "going", when=clear),
    stored_in="stage",
)""",
)
modes = cell(
    "duck_modes",
    """StateMachine(
    {"day": SWIM, "asleep": SLEEP, "fright": Timeout(PANIC, 15), "awake": SWIM},
    Transition("*", "day", when=is_day),
    Transition("day", "asleep", when=is_night),
    Transition("asleep", "fright", when=fox),
    Transition("fright", "awake", on=FAILURE),
)""",
)
STORED = 'stored_in="stage",'
WAITS = "Wait(10)"

WRONG = {
    "seek": {
        "no stored_in": (seek(STORED, ""), "a second time", "A halt wipes"),
        "a Sequence with memory": (
            seek("Sequence(start, drive, memory=True)"),
            "after the air raid",
            None,
        ),
        "a Sequence without memory": (seek("Sequence(start, drive)"), "a second time.", None),
        "only drives": (seek("drive"), "never was", "a step of its own"),
        "the lesson's PRE_FLIGHT": (
            seek(": start", ": Action(Tank.set_course)"),
            "never was",
            None,
        ),
        "leaves the first state on FAILURE": (
            seek('"going", on=SUCCESS', '"going", on=FAILURE'),
            "expected RUNNING, and got SUCCESS",
            None,
        ),
        "ends in FAILURE": (
            seek('"there": SUCCESS', '"there": FAILURE'),
            "expected SUCCESS every time, and got FAILURE",
            None,
        ),
        "parks for ever": (seek('"there": SUCCESS', '"there": Wait()'), "and got RUNNING", None),
        "parks for a while": (
            seek("Sequence(Once(start), drive, Once(Wait(12)))"),
            "and got RUNNING",
            None,
        ),
        "forgets Action": (f"{IMPORTS}seek = Tank.drive", "should be a tree", None),
    },
    "blocked": {
        "no stored_in": (
            patient(STORED, ""),
            "since tick 15. On tick 26, expected FAILURE, and got RUNNING",
            "starts again",
        ),
        "a tree that times out": (
            patient("IfElse(blocked, Timeout(Wait(), 10), drive)"),
            "expected FAILURE, and got RUNNING",
            "starts again",
        ),
        "fails at once": (
            patient("Sequence(Condition(clear), drive)"),
            "expected RUNNING, and got FAILURE",
            "can't yet",
        ),
        "waits for ever": (
            patient("IfElse(blocked, Wait(), drive)"),
            "expected FAILURE, and got RUNNING",
            "for ever",
        ),
        "falls back on driving": (
            patient("Selector(Sequence(Condition(blocked), Timeout(Wait(), 10)), drive)"),
            "should stand still",
            None,
        ),
        "ignores rocks": (patient("drive"), "should stand still", None),
        "sits out the wait": (
            patient('Transition("waiting", "going", when=clear),', ""),
            "should drive on",
            None,
        ),
        "never recovers": (
            patient('Transition("stuck", "going", when=clear),', ""),
            "should drive on",
            None,
        ),
        "expects Wait to fail": (
            patient("on=SUCCESS", "on=FAILURE"),
            "expected FAILURE, and got SUCCESS",
            None,
        ),
        "two ticks short": (patient(WAITS, "Wait(8)"), "expected RUNNING, and got FAILURE", None),
        "two ticks long": (patient(WAITS, "Wait(12)"), "expected FAILURE, and got RUNNING", None),
        "is patient only once": (
            patient("IfElse(blocked, Invert(Once(Wait(10))), drive)"),
            "expected RUNNING, and got FAILURE",
            None,
        ),
    },
    "modes": {
        "expects Timeout to succeed": (
            modes("on=FAILURE", "on=SUCCESS"),
            "the whole of `duck_modes` answered FAILURE",
            None,
        ),
        "one state for all swimming": (
            modes('"fright", "awake"', '"fright", "day"'),
            "should run SWIM. It ran SLEEP",
            "after a fright",
        ),
        "four states, and back to sleep": (
            modes("on=FAILURE),", 'on=FAILURE), Transition("awake", "asleep", when=is_night)'),
            "should run SWIM. It ran SLEEP",
            "after a fright",
        ),
        "no memory": (
            modes("IfElse(is_day, SWIM, IfElse(fox, PANIC, SLEEP))"),
            "It did so for 5.",
            None,
        ),
        "no memory, in a Selector": (
            modes("""Selector(
            Sequence(Condition(is_day), SWIM), Sequence(Condition(fox), PANIC), SLEEP
        )"""),
            "It did so for 5.",
            "only while it sees",
        ),
        "no Timeout": (modes("Timeout(PANIC, 15)", "PANIC"), "should panic for 15 ticks", None),
        "two ticks short": (modes("15", "13"), "It did so for 13.", None),
        "two ticks long": (modes("15", "17"), "It did so for 17.", None),
        "panics by day": (modes('"asleep", "fright"', '"*", "fright"'), "It is day", None),
        "panics again": (
            modes("on=FAILURE),", 'on=FAILURE), Transition("awake", "fright", when=fox)'),
            "should run SWIM. It ran PANIC",
            None,
        ),
        "only a sleeper sees the dawn": (
            modes('"*", "day"', '"asleep", "day"'),
            "should run SLEEP. It ran SWIM",
            None,
        ),
        "a sleeper misses the dawn": (
            modes('"*", "day"', '"awake", "day"'),
            "should run SWIM. It ran SLEEP",
            None,
        ),
        "only waits after the fright": (
            modes('"awake": SWIM', '"awake": Wait()'),
            "It ran none of the three",
            None,
        ),
        "panics once in its life": (
            modes("Timeout(PANIC, 15)", "Once(Timeout(PANIC, 15))"),
            "should run PANIC",
            None,
        ),
        "panics until the fox leaves": (
            modes('"awake": SWIM', '"awake": Selector(Sequence(Condition(fox), PANIC), SWIM)'),
            "It ran PANIC",
            None,
        ),
    },
}

RIGHT = {
    "seek": {
        "follows the hints": seek("stage", "stage"),
        "no final state": seek('Transition("going", "there", on=SUCCESS),', ""),
        "its own names, in the tank's seek_state": seek("stage", "seek_state"),
        "a state that sets the course": seek(
            ": start", ": Sequence(start, Action(Tank.set_course), memory=True)"
        ),
        "no machine": seek("Sequence(Once(start), drive)"),
    },
    "blocked": {
        "follows the hints": patient("stage", "stage"),
        "a tick short": patient(WAITS, "Wait(9)"),
        "a tick long": patient(WAITS, "Wait(11)"),
        "one way back for all": patient('"stuck", "going"', '"*", "going"'),
        "a final state for the arrival": patient(
            "FAILURE},", 'FAILURE, "there": SUCCESS}, Transition("going", "there", on=SUCCESS),'
        ),
        "looks again in a state of its own": patient("""StateMachine(
            {"going": drive, "waiting": Timeout(Wait(), 10), "stuck": Condition(clear)},
            Transition("going", "waiting", when=blocked),
            Transition("waiting", "going", when=clear),
            Transition("waiting", "stuck", on=FAILURE),
            Transition("stuck", "going", on=SUCCESS),
            stored_in="stage",
        )"""),
    },
    "modes": {
        "follows the hints": modes("15", "15"),
        "is stored": modes("on=FAILURE),", f"on=FAILURE), {STORED}"),
        "a tick short": modes("15", "14"),
        "a tick long": modes("15", "16"),
        "times the panic with Wait": modes(
            "Timeout(PANIC, 15)", "Parallel(PANIC, Invert(Wait(15)))"
        ),
        "a machine for the night alone": modes("""IfElse(is_day, SWIM, StateMachine(
            {"asleep": SLEEP, "up": Selector(Timeout(PANIC, 15), SWIM, memory=True)},
            Transition("asleep", "up", when=fox),
        ))"""),
        "finishes at dawn": modes("""StateMachine(
            {"day": SWIM, "asleep": SLEEP, "up": Timeout(PANIC, 15), "awake": SWIM, "end": SUCCESS},
            Transition("day", "asleep", when=is_night),
            Transition("asleep", "up", when=fox),
            Transition("up", "awake", on=FAILURE),
            Transition("asleep", "end", when=is_day),
            Transition("awake", "end", when=is_day),
        )"""),
    },
}

ORDER = "No two transitions apply at once, so their order does not matter."
STAYS = "It stays IN_FLIGHT, where `drive` succeeds on every tick once the tank is there."
HARMLESS = {
    "seek": {
        "StateMachine without Transition('IN_FLIGHT', 'ARRIVED', on=SUCCESS)": STAYS,
        "StateMachine with Transition('IN_FLIGHT', 'ARRIVED', on=SUCCESS) sooner": ORDER,
        "Transition with 'ARRIVED' sooner": STAYS,
        "SUCCESS -> FAILURE''": STAYS,
    },
    "blocked": {
        "StateMachine with Transition('waiting', 'blocked', on=SUCCESS) sooner": ORDER,
        "StateMachine with Transition('waiting', 'driving', when=Tank.is_clea sooner": ORDER,
        "StateMachine with Transition('blocked', 'driving', when=Tank.is_clea sooner": ORDER,
    },
    "modes": {
        "StateMachine with Transition('day', 'asleep', when=is_night) sooner": ORDER,
        "StateMachine with Transition('asleep', 'fright', when=Duck.sees_fox) sooner": ORDER,
        "StateMachine with Transition('fright', 'sleepless', on=FAILURE) sooner": ORDER,
    },
}
