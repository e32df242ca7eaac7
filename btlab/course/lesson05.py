"""The prediction and the exercises of lesson 5, on halting."""

from dataclasses import dataclass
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


@exercise(
    variable="fill_kettle",
    hints=[
        "A later child of a Sequence is reached only after a success. Hooks do not depend on that.",
        "Every start is matched by one finish or one halt, and a failure is a finish.",
    ],
    wrong={
        "An action that finishes is not halted, so `on_halt` is half of a clean-up.": _NO_FINISH,
        "An action that is halted does not finish, so `on_finish` is half of a clean-up.": _NO_HALT,
        "The last child of a Sequence is not reached after a failure or a halt.": _NO_HOOKS,
    },
)
def tap(answer: Node, seed: int) -> None:
    """Clean up exactly once."""
    size = Random(seed).randint(4, 7)
    tree = Selector(Condition(lambda kitchen: kitchen.doorbell, name="doorbell"), answer)
    ring = {size - 2: lambda kitchen: setattr(kitchen, "doorbell", True)}
    for story, kitchen, script, water, status in [
        ("When the kettle is sound", Kitchen(size), None, size, SUCCESS),
        ("When the kettle is cracked", Kitchen(size, cracked=True), None, 2, FAILURE),
        ("When the doorbell rings", Kitchen(size), ring, size - 2, SUCCESS),
    ]:
        rec = record(tree, kitchen, ticks=12, script=script, loop=False)
        end = first_finish(rec).tick
        got = rec[end].values
        ons, offs = got["turned_on"], got["turned_off"]
        wanted = f"{story}, the tap should go on once and then off once."
        message = f"{wanted} It is {got['tap']}, after {ons} × tap_on and {offs} × tap_off."
        expect((ons, offs, got["tap"]) == (1, 1, "off"), message, replay=rec, tick=end)
        wanted = f"{story}, the tree should end in {status} with {water} ticks of water."
        message = f"{wanted} It answered {rec[end].status} with {got['water']}."
        expect((rec[end].status, got["water"]) == (status, water), message, replay=rec, tick=end)


POST, MISSES = (300, 310), 2

under_fire = Condition(lambda tank: tank.under_fire, name="under fire")
take_cover = Sequence(under_fire, Wait(name="keep still"), name="take cover")
go_in = Sequence(Condition(Tank.is_accessible), Action(Tank.enter), name="go in")
aim = Action(Tank.aim)


def drill(tree: Node, alarm: int = 6) -> Recording:
    """Record a tank that comes under fire after tick `alarm`, and again on its way in."""
    script = {
        start + delay: lambda world, delay=delay: setattr(world.tank, "under_fire", not delay)
        for start in (alarm, 35)
        for delay in (0, 4)
    }
    world = Siege(tree, start=POST, waypoints=[POST], misses=MISSES, tank=Tank(under_fire=False))
    return record(world, ticks=70, script=script)


_HOPES = Selector(take_cover, go_in, Sequence(aim, Action(fire_and_hope, on_halt=Tank.cease_fire)))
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
        "Taking cover halts the shot, and a halt tidies nothing up by itself.": _UNTIDY,
    },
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
    expect_never(rec, lambda f: f.values["under_fire"] and f.values["flight"], message)
    message = "Under fire, it should keep still. It moved."
    expect_never(rec, lambda f: f.values["under_fire"] and any(f.values["velocity"]), message)
    expect(rec[-1].values["inside"], "The tank should end up inside. It did not.", replay=rec)
