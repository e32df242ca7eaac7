"""The exercises of lesson 6, on decorators and Parallel."""

from collections.abc import Callable, Generator
from itertools import product
from random import Random

from btlab import Blackboard, Node, Parallel, Recording, Run, Sequence, Sprite, World, record
from btlab.course.checks.exercises import exercise, expect, first_finish
from btlab.tracing import Frame
from btlab.trees import FAILURE, RUNNING, SUCCESS, Status
from btlab.trees.decorators import Invert, Retry, Timeout
from btlab.trees.leaves import LETTERS, Action, Stub

Job = Generator[None, None, bool]
_CHORES = ["water", "weed", "prune", "sweep"]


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
_NO_END = Retry(Timeout(Action(dock), seconds=4))


@exercise(
    variable="docker",
    hints=["You need two decorators. Is the time limit for each try, or for all of them?"],
    wrong={
        "All the tries share one clock, as they do when a Timeout is outside a Retry.": _ONE_CLOCK,
        "Nothing cuts a slow try short in time, and Retry waits until a try has failed.": _NO_CLOCK,
        "It goes on after a third failure. Retry has no limit but its `attempts`.": _NO_END,
    },
    leaves=[dock],
    scenarios=1,
)
def three_tries(answer: Node, seed: int) -> None:
    """Three tries, four seconds each"""
    random = Random(seed)
    works = "works in four seconds"
    tries = {works: (4, True), "misses": (random.randint(1, 3), False)}
    tries |= {"drags on": (random.randint(20, 40), True), "needs five seconds": (5, True)}
    bad = list(tries)[1:]
    stories = [[works], [random.choice(bad), works]]
    for story in stories + [[*[mishap] * count, works] for count in (2, 3) for mishap in bad]:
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
_SENSORS = _CAMERA, _SCALES, Invert(_PROBE)


@exercise(
    variable="vote",
    hints=["All three must start on tick 1.", "Make the probe's SUCCESS mean dry, like the rest."],
    wrong={
        "The probe succeeds when the soil is wet.": Parallel(_CAMERA, _SCALES, _PROBE, need=2),
        "It needs all three, as a Parallel does unless you set `need=2`.": Parallel(*_SENSORS),
        "It is content with one sensor, and should need two.": Parallel(*_SENSORS, need=1),
        "It asks one sensor at a time, as a Sequence does.": Sequence(*_SENSORS, memory=True),
    },
    leaves=[camera, scales, probe],
    scenarios=1,
)
def two_of_three(answer: Node, seed: int) -> None:
    """Two of three"""
    random = Random(seed)
    for dry, slowest in product(product([True, False], repeat=3), range(3)):
        needs, most = random.sample(range(2, 6), 2), sum(dry) >= 2
        needs.insert(slowest, random.randint(6, 7))
        rec = record(answer, Blackboard(needs=needs, dry=dry), ticks=7, loop=False)
        wanted = SUCCESS if most else FAILURE
        settled = sorted(tick for tick, says in zip(needs, dry, strict=True) if says is most)[1]
        reports = ", ".join(
            f"`{name}` finds it {'dry' if says else 'wet'} on tick {tick}"
            for name, says, tick in zip(["camera", "scales", "probe"], dry, needs, strict=True)
        )
        frame = rec[min(first_finish(rec).tick, settled)]
        message = (
            f"{reports}. That settles it as {wanted} on tick {settled}, but the tree answered "
            f"{frame.status} on tick {frame.tick}."
        )
        is_right = (frame.status, frame.tick) == (wanted, settled)
        expect(is_right, message, replay=rec, tick=frame.tick)


class _Restless(Node):
    passes_on: tuple[Status, ...] = (SUCCESS, FAILURE, RUNNING)

    def tick(self, run: Run) -> Status:
        turn = run.state or 0
        status = run.children[turn].tick()
        if status in self.passes_on:
            run.state = (turn + 1) % len(run.children)
        return status


class _Forgetful(_Restless):
    passes_on = ()


class _Stubborn(_Restless):
    passes_on = (SUCCESS,)


@exercise(
    variable="Rota",
    points=2,
    hints=["Keep whose turn it is in `run.state`.", "Change it only when the child has finished."],
    wrong={
        "The turn passes on every tick. It should wait until the child finishes.": _Restless,
        "The first child has every turn. Store the next in `run.state`, and keep it.": _Forgetful,
        "The turn passes only after a success. A failure is a finish too.": _Stubborn,
    },
    scenarios=1,
)
def take_turns(answer: Callable[..., Node], seed: int) -> None:
    """A composite of your own"""

    def rota_of(scripts: dict[str, str]) -> Node:
        rota = answer(*(Stub(name, script * 3) for name, script in scripts.items()))
        made = "one" if isinstance(rota, Node) else repr(rota)
        expect(isinstance(rota, Node), f"`Rota(...)` should make a node, and made {made}.")
        return rota

    # Each test waits for those before it to pass, so that its message is about the real fault.
    if not _robots_agree(rota_of(dict.fromkeys(_CHORES, "S"))):
        return
    random = Random(seed)
    scripts = ["R" * random.randint(1, 2) + "S", "RRF", *random.sample("SF", 2)]
    for count in (2, 3, 1, 4):
        goes = dict(zip(_CHORES[:count], scripts, strict=False))
        rota = rota_of(goes)
        turns = [(name, letter) for name, go in goes.items() for letter in go] * 2
        if not _takes_turns(record(rota, ticks=len(turns)), turns):
            return
    # The alarm halts the second child, one tick into its turn.
    calm = len(scripts[0]) + 1
    rec = record(Sequence(Stub("no alarm", "S" * calm + "FS"), rota), ticks=len(turns) + 1)
    if _takes_turns(rec, turns[calm:], f"An alarm halts `weed` on tick {calm + 1}. "):
        other = rota_of(dict.fromkeys(["dig", "rake", "hoe", "sow"], "S"))
        rec = record(Sequence(other, rota), ticks=len(turns))
        _takes_turns(rec, turns, "This tree has two Rotas, and each should keep its own turn. ")


def _robots_agree(rota: Node) -> bool:
    """Give two robots the one node, and expect them to do the same chores."""
    world = World()
    for name, y in [("robot", 250), ("helper", 150)]:
        world.add(Sprite((300, y), name=name, look="robot", radius=22), rota)
    rec = record(world, ticks=3)
    for one, other in zip(rec[1:], rec.of("helper")[1:], strict=True):
        if _ticked(one) != _ticked(other):
            message = (
                f"Two robots share one Rota, and each should keep its own turn. On tick {one.tick} "
                f"it ticked {_ticked(one)} for the first, and {_ticked(other)} for its helper. "
                "Only `run.state` is separate for each agent."
            )
            expect(False, message, replay=rec.of("helper"), tick=one.tick)
            return False
    return True


def _takes_turns(rec: Recording, turns: list[tuple[str, str]], story: str = "") -> bool:
    """Expect each of the last ticks to go to one named child, and to get that child's answer."""
    all_right = True
    for frame, (name, letter) in zip(rec[-len(turns) :], turns, strict=True):
        wanted, ticked = LETTERS[letter], _ticked(frame)
        should = f"{story}On tick {frame.tick} it should tick `{name}` once and answer {wanted}."
        message = f"{should} It ticked {ticked} and answered {frame.status}."
        is_right = (ticked, frame.status) == (f"`{name}`", wanted)
        expect(is_right, message, replay=rec, tick=frame.tick)
        all_right &= is_right
    return all_right


def _ticked(frame: Frame) -> str:
    """Name the chores that answered on a tick, as often as they did."""
    answered = (it.path for it in frame.steps if it.state in ("success", "failure", "running"))
    names = (frame.trace.node(path).name for path in answered)
    return ", then ".join(f"`{name}`" for name in names if name in _CHORES) or "nothing"
