"""The prediction and the exercises of lesson 5, on halting."""

from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter
from random import Random

from btlab import Action, Condition, Effect, Node, Recording, Selector, Sequence, Wait, record
from btlab.course.checks.exercises import exercise, expect, expect_never, first_finish
from btlab.trees import FAILURE, RUNNING, SUCCESS, Status
from btlab.worlds import Siege, Tank, Warehouse
from btlab.worlds.siege import fire_and_hope


def motor_at_tick_70(warehouse: Warehouse) -> str:
    """Say how the robot's motor is switched after tick 70."""
    return "On" if record(warehouse, ticks=70)[70].values["motor"] else "Off"


@dataclass
class Kitchen:
    """A kettle that holds `size` ticks of water, and a tap that counts its turns."""

    size: int = 4
    cracked: bool = False
    doorbell: bool = False
    water: int = 0
    tap: str = "off"
    turned_on: int = 0
    turned_off: int = 0

    def tap_on(self) -> None:
        self.tap, self.turned_on = "on", self.turned_on + 1

    def tap_off(self) -> None:
        self.tap, self.turned_off = "off", self.turned_off + 1

    def fill(self) -> Status:
        self.water += self.tap == "on"
        if self.cracked and self.water >= 2:
            return FAILURE
        return SUCCESS if self.water >= self.size else RUNNING


tap_on, tap_off, fill = Kitchen.tap_on, Kitchen.tap_off, Kitchen.fill

_NO_FINISH = Action(fill, on_start=tap_on, on_halt=tap_off)
_NO_HALT = Action(fill, on_start=tap_on, on_finish=tap_off)
_NO_HOOKS = Sequence(Effect(tap_on), Action(fill), Effect(tap_off), memory=True)
_AGAIN = Sequence(Effect(tap_on), Action(fill), Effect(tap_off))


@exercise(
    variable="fill_kettle",
    hints=[
        "A later child of a Sequence is reached only after a success. Hooks do not depend on that.",
        "Every start is matched by one finish or one halt, and a failure is a finish.",
    ],
    wrong={
        "The tap goes off only after a halt. An action that finishes is not halted.": _NO_FINISH,
        "The tap goes off only after a finish. An action that is halted never finishes.": _NO_HALT,
        "The tap goes off only after a success, like the last child of a Sequence.": _NO_HOOKS,
        "The tap is turned on at every tick, like the first child of a reactive Sequence.": _AGAIN,
    },
    scenarios=2,
)
def tap(answer: Node, seed: int) -> None:
    """Clean up exactly once."""
    size = Random(seed).randint(4, 7)
    tree = Selector(Condition(lambda kitchen: kitchen.doorbell, name="doorbell"), answer)
    for story, kitchen, ring, ending in [
        ("When the kettle is sound", Kitchen(size), None, (SUCCESS, size)),
        ("When the kettle is cracked", Kitchen(size, cracked=True), None, (FAILURE, 2)),
        ("When the doorbell rings", Kitchen(size), size - 1, None),
        ("When the doorbell rings", Kitchen(size), 1, None),
    ]:
        script = {ring: lambda kitchen: setattr(kitchen, "doorbell", True)} if ring else None
        rec = record(tree, kitchen, ticks=12, script=script, loop=False)
        end = first_finish(rec)
        ons, offs, state, water = itemgetter("turned_on", "turned_off", "tap", "water")(end.values)
        wanted = f"{story}, the tap should go on once and then off once."
        message = f"{wanted} It is {state}, after {ons} × tap_on and {offs} × tap_off."
        expect((ons, offs, state) == (1, 1, "off"), message, replay=rec, tick=end.tick)
        if ending:
            wanted = f"{story}, the tree should end in {ending[0]} with {ending[1]} ticks of water."
            message = f"{wanted} It answered {end.status} with {water}."
            expect((end.status, water) == ending, message, replay=rec, tick=end.tick)


POST, MISSES = (300, 310), 2

under_fire = Condition(lambda tank: tank.under_fire, name="under fire")
take_cover = Sequence(under_fire, Wait(name="keep still"), name="take cover")
go_in = Sequence(Condition(Tank.is_accessible), Action(Tank.enter), name="go in")
aim = Action(Tank.aim)


def drill(tree: Node, alarm: int = 6) -> Recording:
    """Record a tank that comes under fire after tick `alarm`, and again on its way in."""
    return _drill(tree, alarm, ticks=70)


def _drill(tree: Node, alarm: int, ticks: int) -> Recording:
    script = {
        start + delay: lambda world, delay=delay: setattr(world.tank, "under_fire", not delay)
        for start in (alarm, 35)
        for delay in (0, 4)
    }
    world = Siege(tree, start=POST, waypoints=[POST], misses=MISSES, tank=Tank(under_fire=False))
    return record(world, ticks=ticks, script=script)


_HOPES = Selector(take_cover, go_in, Sequence(aim, Action(fire_and_hope, on_halt=Tank.cease_fire)))
_HASTY = Selector(take_cover, go_in, Sequence(aim, Action(fire_and_hope)))
_UNTIDY = Selector(take_cover, go_in, Sequence(aim, Action(Tank.fire)))


@exercise(
    variable="assault",
    points=2,
    hints=[
        "There are two halts. One should never happen, and the other needs tidying up after.",
        "`Tank.fire` opens the wall by itself, when a shell hits. What hears of a halt?",
    ],
    wrong={
        "The action announces a result that it does not have, and so is halted.": _HOPES,
        "The action announces its result too soon, and its shell is left in the air.": _HASTY,
        "Taking cover halts the shot, and a halt tidies nothing up by itself.": _UNTIDY,
    },
    scenarios=2,
)
def shot(answer: Node, seed: int) -> None:
    """Mend the abandoned shot."""
    rec = drill(answer, Random(seed).randint(5, 7))
    opened = rec.of("building").first(lambda frame: frame.values["accessible"])
    if opened is not None:
        tank = rec[opened - 1].values
        landed = tank["shots"] > MISSES and tank["flight"] == tank["shot_ticks"] - 1
        message = "The wall should open only when a shell hits it. It opened before any had."
        expect(landed, message, replay=rec, tick=opened)
    message = "Under fire, the tank should give up its shot. The shell is still in the air."
    expect_never(rec, lambda f: f.values["under_fire"] and "shell" in f.stored.agents, message)
    _expect_still_under_fire(rec)
    _expect_still_under_fire(_drill(answer, alarm=1, ticks=5))  # This alarm comes while it aims.
    message = f"The tank should end up inside. After {rec.ticks} ticks it was still outside."
    expect(rec[-1].values["inside"], message, replay=rec)


def _expect_still_under_fire(rec: Recording) -> None:
    steps = list(enumerate(pairwise(frame.values for frame in rec), 1))
    for field, verb in [("position", "moved"), ("heading", "turned")]:
        ticks = (
            tick for tick, (was, now) in steps if now["under_fire"] and was[field] != now[field]
        )
        tick = next(ticks, None)
        expect(tick is None, f"Under fire, it should keep still. It {verb}.", replay=rec, tick=tick)
