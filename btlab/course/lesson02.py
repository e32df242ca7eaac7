"""The exercises of lesson 2, on Sequence."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product
from random import Random

from btlab import Action, Condition, Node, Sequence, Sprite, Vector, World, record
from btlab.course.checks.exercises import exercise, expect, expect_never, first_finish
from btlab.trees import FAILURE, RUNNING, SUCCESS, Status

DOORSTEP, INSIDE = Vector(260, 200), Vector(460, 200)


def hall(tree: Node, *, has_key: bool = True, start: tuple[int, int] = (80, 300)) -> World:
    """Return a world with a robot, a locked door, and a flag behind it."""
    walls = [[(294, y), (306, y), (306, y + 160), (294, y + 160)] for y in (0, 240)]
    world = World(obstacles=walls)
    world.ground, world.pace = "floor", 15
    world.add(Sprite(start, name="robot", look="robot", radius=16, has_key=has_key), tree)
    world.add(Sprite((300, 200), name="door", look="door", radius=40, locked=True))
    world.add(Sprite(INSIDE, name="flag", look="flag", radius=18))
    return world


def _walk(robot: Sprite, place: Vector) -> Status:
    if robot.position.distance_to(place) < 1:
        return SUCCESS
    robot.move((place - robot.position).limited(8))
    return RUNNING


def _unlock(robot: Sprite) -> Status:
    door = robot.world["door"]
    if not door.locked:
        return SUCCESS
    status = _walk(robot, DOORSTEP) if robot.has_key else FAILURE
    vars(door)["locked"] = status is not SUCCESS
    return status


def _open_door(robot: Sprite) -> Status:
    door = robot.world["door"]
    if door.locked:
        return FAILURE
    door.look = "open door"
    return SUCCESS


def _enter(robot: Sprite) -> Status:
    return _walk(robot, INSIDE) if robot.world["door"].look == "open door" else FAILURE


unlock = Action(_unlock, name="unlock")
open_door = Action(_open_door, name="open_door")
enter = Action(_enter, name="enter")

_STILL_LOCKED = Sequence(open_door, unlock, enter)
_STILL_SHUT = Sequence(enter, open_door, unlock)


@exercise(
    variable="go_in",
    hints=["What does each step need to be true already? Whatever sees to that goes on its left."],
    wrong={
        "`open_door` is asked while the door is locked, and `unlock` gets no turn.": _STILL_LOCKED,
        "`enter` is asked while the door is shut, and the other steps get no turn.": _STILL_SHUT,
        "An unlocked door is still shut.": Sequence(unlock, enter),
        "`open_door` gets no turn, since `enter` fails before it.": Sequence(
            unlock, enter, open_door
        ),
    },
    leaves=[unlock, open_door, enter],
    scenarios=1,
)
def door(answer: Node, seed: int) -> None:
    """Get through the door."""
    start = 80, Random(seed).randint(100, 300)
    rec = record(hall(answer, start=start), ticks=65)
    end = first_finish(rec).tick
    inside = INSIDE.distance_to(rec[end].values["position"]) < 1
    message = (
        f"The tree should run until the robot is at the flag, and then succeed. On tick {end} it "
        f"answered {rec[end].status}, with the robot {'at' if inside else 'short of'} the flag."
    )
    expect(inside and rec[end].status is SUCCESS, message, replay=rec, tick=end)
    rec = record(hall(answer, has_key=False), ticks=1)
    message = f"With no key the tree should fail. It answered {rec[1].status}."
    expect(rec[1].status is FAILURE, message, replay=rec)


@dataclass
class Cannon:
    """Loading and aiming each take two ticks. `mishap` tells of the first shot that went wrong."""

    balls: int = 2
    target: bool = False
    loaded: bool = False
    aimed: bool = False
    busy_with: str = ""
    hits: int = 0
    mishap: str = ""

    def sees_target(self) -> bool:
        return self.target

    def load(self) -> Status:
        if self.loaded:
            return SUCCESS
        if not self.balls:
            return FAILURE
        if self._begins("load"):
            return RUNNING
        self.balls, self.loaded, self.aimed = self.balls - 1, True, False
        return SUCCESS

    def aim(self) -> Status:
        if not self.aimed and self._begins("aim"):
            return RUNNING
        self.aimed = True
        return SUCCESS

    def fire(self) -> Status:
        needs = {"unloaded": self.loaded, "at nothing": self.target, "without aiming": self.aimed}
        faults = [fault for fault, met in needs.items() if not met]
        self.mishap = self.mishap or " and ".join(faults)
        self.hits += not faults
        self.loaded = False
        return SUCCESS

    def _begins(self, job: str) -> bool:
        self.busy_with = "" if self.busy_with == job else job
        return bool(self.busy_with)


sees_target = Condition(Cannon.sees_target)
load, aim, fire = Action(Cannon.load), Action(Cannon.aim), Action(Cannon.fire)

_GUARD_FIRST = Sequence(sees_target, load, aim, fire)
_GUARD_LAST = Sequence(load, aim, fire, sees_target)


def _show_target(there: bool, cannon: Cannon) -> None:
    cannon.target = there


@exercise(
    variable="gunner",
    points=2,
    hints=[
        "A guard holds back everything on its right, and nothing on its left.",
        "If one step spoils the work of another, which of them should come first?",
    ],
    wrong={
        "A guard holds back all that is on its right, even the loading.": _GUARD_FIRST,
        "Loading spoils the aim, so aim afterwards.": Sequence(aim, load, sees_target, fire),
        "Nothing holds `fire` back. It needs a guard on its left.": _GUARD_LAST,
    },
    leaves=[sees_target, load, aim, fire],
)
def cannon(answer: Node, seed: int) -> None:
    """Never fire unloaded."""
    dice = Random(seed)
    balls, quiet = dice.randint(3, 4), dice.randint(5, 8)
    # The target stays for one shot and comes back later, so a timer cannot stand in for the guard.
    visits = {quiet: True, quiet + 2: False, quiet + 14: True}
    script = {tick: partial(_show_target, there) for tick, there in visits.items()}
    rec = record(answer, Cannon(balls), ticks=50, script=script)
    end = rec[-1].values
    message = f"Every shot should hit. It fired {end['mishap']}."
    expect_never(rec, lambda frame: frame.values["mishap"], message)
    message = f"It should load while it waits for a target. After {quiet} ticks it was still empty."
    expect(rec[quiet].values["loaded"], message, replay=rec, tick=quiet)
    expect(end["hits"] == balls, f"All {balls} balls should hit. {end['hits']} did.", replay=rec)


Children = list[Callable[[], Status]]


def asks_everyone(children: Children) -> Status:
    answers = [child() for child in children]
    return next((status for status in answers if status is not SUCCESS), SUCCESS)


def stops_only_at_failure(children: Children) -> Status:
    return FAILURE if any(child() is FAILURE for child in children) else SUCCESS


def _stops_only_at_running(children: Children) -> Status:
    return RUNNING if any(child() is RUNNING for child in children) else SUCCESS


def _asks_only_the_first(children: Children) -> Status:
    return children[0]() if children else SUCCESS


@exercise(
    variable="sequence",
    points=2,
    hints=[
        "Each call of a child makes it act, so call it once and keep the answer in a variable.",
        "A `return` inside a loop ends the loop. What is left to say if the loop runs out?",
    ],
    wrong={
        "Asking a child makes it act, so the later ones must not be asked at all.": asks_everyone,
        "RUNNING stops a Sequence too, and becomes its answer.": stops_only_at_failure,
        "FAILURE stops a Sequence too, and becomes its answer.": _stops_only_at_running,
        "It stops after one child. After a SUCCESS, go on to the next.": _asks_only_the_first,
    },
    scenarios=1,
)
def by_hand(answer: Callable[[Children], Status], seed: int) -> None:
    """Write Sequence yourself."""
    asked: list[int] = []

    def child(number: int, status: Status) -> Status:
        asked.append(number)
        return status

    for size in (1, 2, 3, 4, 0):
        for statuses in product([SUCCESS, RUNNING, FAILURE], repeat=size):
            asked.clear()
            got = answer([partial(child, *each) for each in enumerate(statuses, 1)])
            stop = next((i for i, status in enumerate(statuses) if status is not SUCCESS), size - 1)
            wanted, calls = statuses[stop] if size else SUCCESS, list(range(1, stop + 2))
            case = f"For children that answer {list(statuses)}" if size else "With no children"
            expect(got is wanted, f"{case}, it should return {wanted}. It returned {got!r}.")
            message = f"{case}, it should call children {calls}, once each. It called {asked}."
            expect(asked == calls, message)
