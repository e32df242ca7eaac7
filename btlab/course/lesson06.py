"""The exercises of lesson 6, on decorators and Parallel."""

from collections.abc import Callable, Generator
from itertools import product
from random import Random

from btlab import Blackboard, Brain, Node, Parallel, Run, Sequence, record
from btlab.course.checks.exercises import exercise, expect, first_finish
from btlab.trees import FAILURE, SUCCESS, Status
from btlab.trees.decorators import Invert, Retry, Timeout
from btlab.trees.leaves import LETTERS, Action, Stub

Job = Generator[None, None, bool]


def _job(ticks: int, works: bool) -> Job:
    """Take `ticks` ticks, and then succeed if `works`."""
    for _ in range(ticks - 1):
        yield
    return works


def dock(robot: Blackboard) -> Job:
    """Make one try at docking, which may work, miss, or drag on."""
    robot["tries"] += 1
    return (yield from _job(*robot.luck[min(robot.tries, len(robot.luck)) - 1]))


_NO_CLOCK = Retry(Action(dock), attempts=3)
_ONE_CLOCK = Timeout(_NO_CLOCK, seconds=4)


@exercise(
    variable="docker",
    hints=["You need two decorators. Is the time limit for each try, or for all of them?"],
    wrong={
        "A Timeout outside the Retry is one clock for all the tries.": _ONE_CLOCK,
        "A try that drags on never fails, so Retry alone waits for it.": _NO_CLOCK,
    },
    leaves=[dock],
    scenarios=1,
)
def three_tries(answer: Node, seed: int) -> None:
    """Three tries, four seconds each"""
    random = Random(seed)
    tries = {"works": (4, True), "misses": (random.randint(1, 3), False)}
    tries |= {"drags on": (random.randint(20, 40), True), "needs five seconds": (5, True)}
    bad = list(tries)[1:]
    stories = [[*random.sample(bad, count), "works"] for count in range(4)]
    for story in stories + [[mishap, mishap, "works"] for mishap in bad]:
        robot = Blackboard(tries=0, luck=[tries[each] for each in story])
        rec = record(answer, robot, ticks=20, loop=False)
        end = first_finish(rec)
        wanted, count = SUCCESS if len(story) <= 3 else FAILURE, min(len(story), 3)
        made = end.values["tries"]
        message = (
            f"Try by try, docking {', then '.join(story)}. The tree should answer {wanted} on "
            f"try {count}, and it answered {end.status} on try {made}."
        )
        expect((end.status, made) == (wanted, count), message, replay=rec, tick=end.tick)


def camera(robot: Blackboard) -> Job:
    """Look at the soil, and succeed if it is dry."""
    return (yield from _job(robot.needs[0], robot.dry[0]))


def scales(robot: Blackboard) -> Job:
    """Weigh the pot, and succeed if it is dry."""
    return (yield from _job(robot.needs[1], robot.dry[1]))


def probe(robot: Blackboard) -> Job:
    """Pass a current through the soil, and succeed if it is wet."""
    return (yield from _job(robot.needs[2], not robot.dry[2]))


_CAMERA, _SCALES, _PROBE = Action(camera), Action(scales), Action(probe)
_NEEDS_ALL = Parallel(_CAMERA, _SCALES, Invert(_PROBE))


@exercise(
    variable="vote",
    hints=["All three must start on tick 1.", "Make the probe's SUCCESS mean dry, like the rest."],
    wrong={
        "The probe succeeds when the soil is wet.": Parallel(_CAMERA, _SCALES, _PROBE, need=2),
        "A Parallel needs every child unless you say otherwise.": _NEEDS_ALL,
        "A Sequence asks one sensor at a time.": Sequence(_CAMERA, _SCALES, memory=True),
    },
    leaves=[camera, scales, probe],
    scenarios=2,
)
def two_of_three(answer: Node, seed: int) -> None:
    """Two of three"""
    random = Random(seed)
    for dry in product([True, False], repeat=3):
        needs, most = random.sample(range(2, 9), 3), sum(dry) >= 2
        rec = record(answer, Blackboard(needs=needs, dry=dry), ticks=10, loop=False)
        end = first_finish(rec)
        wanted = SUCCESS if most else FAILURE
        settled = sorted(tick for tick, says in zip(needs, dry, strict=True) if says is most)[1]
        reports = ", ".join(
            f"`{name}` finds it {'dry' if says else 'wet'} on tick {tick}"
            for name, says, tick in zip(["camera", "scales", "probe"], dry, needs, strict=True)
        )
        verdict = f"That settles it as {wanted} on tick {settled}"
        message = f"{reports}. {verdict}, but the tree answered {end.status} on tick {end.tick}."
        is_right = (end.status, end.tick) == (wanted, settled)
        expect(is_right, message, replay=rec, tick=min(end.tick, settled))


class _Restless(Node):
    def tick(self, run: Run) -> Status:
        run.state = 0 if run.state is None else run.state + 1
        turn: int = run.state % len(run.children)
        return run.children[turn].tick()


class _Forgetful(Node):
    def tick(self, run: Run) -> Status:
        return run.children[0].tick()


@exercise(
    variable="Rota",
    points=2,
    hints=["Keep whose turn it is in `run.state`.", "Change it only when the child has finished."],
    wrong={
        "The turn passes when a child finishes, and not on every tick.": _Restless,
        "The turn must outlast a finish. Keep it in `run.state`, and do not reset it.": _Forgetful,
    },
)
def take_turns(answer: Callable[..., Node], seed: int) -> None:
    """A composite of your own"""
    random = Random(seed)
    for count in (2, 3, 4):
        names = ["water", "weed", "prune", "sweep"][:count]
        goes = ["R" * random.randint(1, 2) + random.choice("SF") for _ in names]
        goes[1] = "RRF"
        rota = answer(*(Stub(name, go * 3) for name, go in zip(names, goes, strict=True)))
        expect(isinstance(rota, Node), f"`Rota(...)` should make a node, and made {rota!r}.")
        turns = [(name, letter) for name, go in zip(names, goes, strict=True) for letter in go] * 2
        Brain(rota).tick()  # Another agent's use of the same node must leave no mark on it.
        _expect_turns(rota, names, turns)
        # The alarm halts the second child, one tick into its turn.
        calm = len(goes[0]) + 1
        alarm = Sequence(Stub("no alarm", "S" * calm + "FS"), rota)
        _expect_turns(alarm, names, [*turns[:calm], ("", "F"), *turns[calm:]])


def _expect_turns(tree: Node, names: list[str], turns: list[tuple[str, str]]) -> None:
    """Expect each tick to go to one named child, or to none, and to get that child's answer."""
    rec = record(tree, ticks=len(turns))
    for frame, (name, letter) in zip(rec[1:], turns, strict=True):
        ran = [each for each in names if frame.state_of(each) not in ("idle", "halted")]
        wanted = LETTERS[letter]
        if name and (ran != [name] or frame.status is not wanted):
            ticked = ", ".join(f"`{each}`" for each in ran) or "nothing"
            should = f"On tick {frame.tick} it should tick only `{name}` and answer {wanted}."
            message = f"{should} It ticked {ticked} and answered {frame.status}."
            expect(False, message, replay=rec, tick=frame.tick)
            return
