MORE = "from btlab import *\n"
DOCK = "Action(lesson06.dock)"
TRY = f"Timeout({DOCK}, seconds=4)"
SENSORS = """
camera, scales, probe = map(Action, [lesson06.camera, lesson06.scales, lesson06.probe])
sensors = camera, scales, Invert(probe)
"""


def docker(tree):
    return f"{MORE}docker = {tree}"


def vote(tree):
    return f"{MORE}{SENSORS}vote = {tree}"


def rota(turn="run.state or 0", keep="run.state", when="status is not RUNNING", more="", top=""):
    """Return a right Rota, but for the parts that are given."""
    return f"""{MORE}{top}
class Rota(Node):
    {more}
    def tick(self, run):
        global shared
        turn = {turn}
        status = run.children[turn].tick()
        if {when}:
            {keep} = (turn + 1) % len(run.children)
        return status
"""


SHARED = "Two robots share one Rota"

WRONG = {
    "three_tries": {
        "one clock": (docker(f"Timeout(Retry({DOCK}, 3), 4)"), "answered FAILURE", "one clock"),
        "twelve in all": (docker(f"Timeout(Retry({DOCK}, 3), 12)"), "five seconds", None),
        "no clock": (docker(f"Retry({DOCK}, attempts=3)"), "SUCCESS on try 1", "Nothing cuts"),
        "milliseconds": (docker(f"Retry(Timeout({DOCK}, 4000), 3)"), "on try 1", "Nothing cuts"),
        "no limit": (docker(f"Retry({TRY})"), "SUCCESS on try 4", "third failure"),
        "two retries": (docker(f"Retry({TRY}, attempts=2)"), "FAILURE on try 2", None),
        "numbers swapped": (docker(f"Retry(Timeout({DOCK}, 3), 4)"), "FAILURE on try 4", None),
        "five seconds": (docker(f"Retry(Timeout({DOCK}, 5), 3)"), "needs five seconds", None),
        "Repeat": (docker(f"Repeat({TRY}, times=3)"), "FAILURE on try 1", None),
        "last try unlimited": (
            docker(f"Selector({TRY}, {TRY}, {DOCK}, memory=True)"),
            "FAILURE on try 3, and it answered SUCCESS",
            None,
        ),
    },
    "two_of_three": {
        "probe not inverted": (vote("Parallel(camera, scales, probe, need=2)"), "settles", "wet"),
        "no need": (vote("Parallel(*sensors)"), "answered FAILURE", "all three"),
        "need of three": (vote("Parallel(*sensors, need=3)"), "answered FAILURE", "all three"),
        "need of one": (vote("Parallel(*sensors, need=1)"), "answered SUCCESS", "one sensor"),
        "one at a time": (vote("Sequence(*sensors, memory=True)"), "settles", "one sensor at a"),
        "no probe": (vote("Parallel(camera, scales)"), "settles", None),
        "all inverted": (vote("Invert(Parallel(camera, scales, probe, need=2))"), "settles", None),
        "probe breaks ties": (
            vote(
                "Selector(Parallel(camera, scales), Parallel(Parallel(camera, scales, need=1),"
                " Invert(probe)), memory=True)"
            ),
            "answered RUNNING",
            None,
        ),
    },
    "take_turns": {
        "on the class": (rota("Rota.turn", "Rota.turn", more="turn = 0"), SHARED, None),
        "in a global": (rota("shared", "shared", top="shared = 0"), SHARED, None),
        "in a global that is in use": (rota("shared", "shared", top="shared = 3"), SHARED, None),
        "in a list on the node": (
            rota(
                "self.box[0]",
                "self.box[0]",
                more="def __init__(self, *children): super().__init__(*children); self.box = [0]",
            ),
            SHARED,
            None,
        ),
        "on the agent": (
            rota("getattr(run.agent, 'turn', 0)", "run.agent.turn"),
            "This tree has two Rotas",
            None,
        ),
        "on self": (rota("self.turn", "self.turn", more="turn = 0"), "cannot set self.turn", None),
        "never stored": (rota(keep="turn"), "should tick `weed`", "first child has every turn"),
        "reset in start": (
            rota(more="def start(self, run): run.state = 0"),
            "should tick `weed`",
            "first child has every turn",
        ),
        "reset in halt": (rota(more="def halt(self, run): run.state = 0"), "An alarm halts", None),
        "passed in halt": (rota(more="def halt(self, run): run.state += 1"), "An alarm", None),
        "on every tick": (rota(when="True"), "On tick 2 it should tick `water`", "on every tick"),
        "while RUNNING": (rota(when="status is RUNNING"), "On tick 2", None),
        "only on success": (rota(when="status is SUCCESS"), "It ticked `weed`", "a finish too"),
        "ticks twice": (
            rota(when="run.children[turn].tick() is not RUNNING"),
            "It ticked `water`, then `water`",
            None,
        ),
        "no wrapping round": (rota().replace(" % len(run.children)", ""), "IndexError", None),
        "always two children": (
            rota().replace("len(run.children)", "2"),
            "should tick `prune`",
            None,
        ),
        "None as a number": (rota("run.state"), "NoneType", None),
        "no return": (rota().replace("return status", ""), "returned None", None),
        "a node for the class": (f"{rota()}Rota = Rota(Stub('water'))", "or a class", None),
    },
}

RIGHT = {
    "three_tries": {
        "no keywords": docker(f"Retry(Timeout({DOCK}, 4), 3)"),
        "one try and two more": docker(f"Selector({TRY}, Retry({TRY}, 2), memory=True)"),
        "three failures in a row": docker(f"Invert(Repeat(Invert({TRY}), times=3))"),
    },
    "two_of_three": {
        "the hints": vote("Parallel(Invert(probe), scales, camera, need=2)"),
        "a majority": vote("Parallel(*sensors, percent=51)"),
        "counts wet": vote("Invert(Parallel(Invert(camera), Invert(scales), probe, need=2))"),
    },
    "take_turns": {
        "the hints": rota("0 if run.state is None else run.state"),
        "counts finishes": rota("(run.state or 0) % len(run.children)").replace(
            "(turn + 1) % len(run.children)", "(run.state or 0) + 1"
        ),
        "a table by run": rota("turns.get(run, 0)", "turns[run]", top="turns = {}"),
        "set up in start": rota(
            "run.state", more="def start(self, run): run.state = run.state or 0"
        ),
    },
}

HARMLESS = {}
