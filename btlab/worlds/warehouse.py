"""A robot carries crates and minds its battery. A key opens the door to its goal."""

from btlab.motion import Sprite, Vector, World
from btlab.motion.fields import offer
from btlab.motion.obstacles import Polygon
from btlab.motion.pen import Pen, stands_for
from btlab.trees import FAILURE, RUNNING, SUCCESS, Status, Trees, finite
from btlab.trees.composites import Selector, Sequence
from btlab.trees.leaves import Action, Condition, Wait
from btlab.worlds import drawings


def box(left: float, top: float, right: float, bottom: float) -> Polygon:
    return Vector(left, top), Vector(right, top), Vector(right, bottom), Vector(left, bottom)


WALLS = [box(474, 0, 486, 160), box(474, 240, 486, 400)]
SHELVES = [box(90, 16, 220, 42), box(270, 16, 400, 42)]
CRATE_PLACES = [(x, 72) for x in (110, 155, 200, 280, 335, 380)]
REACH = 24
HELD_AT = {"crate": 22, "key": -22}


class Door(Sprite):
    look = "door"
    radius = 40
    is_open = False

    def update(self) -> None:
        self.look = "open door" if self.is_open else "door"


class Robot(Sprite):
    """The main sprite of the `Warehouse`. Its methods are ready to be leaves.

    Moving drains its battery. While its `motor` is on it rolls ahead, whatever its tree asks for.
    """

    world: "Warehouse"
    look = "robot"
    radius = 16
    max_speed = 6
    sight = 60.0
    """How near the worker must come to be seen."""
    gauge = "battery"
    battery = 50.0
    """Its charge, from 0 to 100. At 0 it cannot move."""
    drain = 0.25
    """The charge that each tick of motion costs."""
    charge_rate = 1.0
    """The charge that each tick of `recharge` adds, at the charger."""
    motor = False
    """Whether the motor is on."""
    carrying: list[str] = []  # noqa: RUF012 - Each sprite gets a copy.
    """The names of what it holds: "crate", "key", both or neither."""
    delivered = 0
    """How many crates it has brought to the bay."""

    @property
    def sensing_range(self) -> float:
        """Its `sight`. It senses by distance alone, so nothing hides anything from it."""
        return self.sight

    def is_low(self) -> bool:
        """Is its battery under 20?"""
        return self.battery < 20

    def is_full(self) -> bool:
        """Is its battery at 100?"""
        return self.battery >= 100

    def sees_worker(self) -> bool:
        """Is the worker within its `sight`?"""
        return self.position.distance_to(self.world.worker.position) < self.sight

    def work(self) -> Status:
        """Carry crates from the shelves to the bay. There is always another, so it never ends."""
        crate, bay = self.world.crate, self.world.bay
        if "crate" in self.carrying and self._is_at(bay):
            self.carrying.remove("crate")
            self.delivered += 1
            crate.position = self.world.random.choice(CRATE_PLACES)
        status = self._fetch(crate)
        if status is SUCCESS:
            status = self._go(bay.position)
        return FAILURE if status is FAILURE else RUNNING

    def recharge(self) -> Status:
        """Go to the charger, and stay until the battery is full."""
        if not self._is_at(self.world.charger):
            return self._go(self.world.charger.position)
        self.battery = min(100.0, self.battery + self.charge_rate)
        return SUCCESS if self.is_full() else RUNNING

    def motor_on(self) -> None:
        """Switch the motor on. Use it in an Effect, or as a hook."""
        self.motor = True

    def motor_off(self) -> None:
        """Switch the motor off. Use it in an Effect, or as a hook."""
        self.motor = False

    def drive(self) -> Status:
        """Switch the motor on. Switching it off is left to you."""
        self.motor_on()
        return RUNNING

    def has_key(self) -> bool:
        """Is it carrying the key?"""
        return "key" in self.carrying

    def door_is_open(self) -> bool:
        """Is the door open?"""
        return self.world.door.is_open

    def at_goal(self) -> bool:
        """Is it at the flag behind the door?"""
        return self._is_at(self.world.goal)

    def fetch_key(self) -> Status:
        """Go to the key and pick it up, or fail if there is no route."""
        return self._fetch(self.world.key)

    def open_door(self) -> Status:
        """Go to the door and unlock it, or fail if it has no key."""
        door = self.world.door
        if not self.has_key():
            return FAILURE
        doorstep = door.position + (-35 if self.position.x < door.position.x else 35, 0)
        if (status := self._go(doorstep)) is SUCCESS:
            door.is_open = True
            self.world._bar_the_door()  # The next leaf may ask for a route on this same tick.
        return status

    def go_to_goal(self) -> Status:
        """Go to the flag, or fail if there is no route."""
        return SUCCESS if self.at_goal() else self._go(self.world.goal.position)

    def _is_at(self, thing: Sprite) -> bool:
        return self.position.distance_to(thing.position) < REACH

    def _fetch(self, thing: Sprite) -> Status:
        if thing.name in self.carrying:
            return SUCCESS
        if not self._is_at(thing):
            return self._go(thing.position)
        self.carrying.append(thing.name)
        return SUCCESS

    def _go(self, place: Vector) -> Status:
        """Take one step round the obstacles, or fail if there is no way."""
        route = self.world.route(self, place)
        if route is None:
            return FAILURE
        for corner in route:
            if self.position.distance_to(corner) > 1e-6:
                self.move((corner - self.position).limited(self.max_speed))
                return RUNNING
        return SUCCESS if self.position.distance_to(place) < REACH else FAILURE

    def update(self) -> None:
        if self.motor or any(self.velocity):
            self.battery = max(0.0, self.battery - self.drain)
        if self.battery <= 0:
            self.move((0, 0))
        elif self.motor:
            self.move(self.heading * self.max_speed / 2, "motor")
        look = "flat robot" if self.battery <= 0 else "busy robot" if self.motor else "robot"
        offer(self, "look", look)

    def on_draw(self, pen: Pen) -> None:
        """Show its charge, unless a subclass names another field as its `gauge`."""
        if self.gauge == "battery":
            stands_for(pen, "gauge")
            drawings.gauge(pen, self.position, self.radius, self.battery)


WORK = Selector(
    Sequence(Condition(Robot.sees_worker), Wait(name="wait"), name="give way"),
    Sequence(Condition(Robot.is_low), Action(Robot.recharge), memory=True, name="charge"),
    Action(Robot.work),
)


class Warehouse(World):
    """Shelves, a loading bay, a charger and a worker; and a locked room with a flag in it.

    Args:
        tree: The robot's tree. The default gives way to the worker, recharges, and carries crates.
        seed: Fixes where the crates appear.
        battery: The robot's charge at the start, from 0 to 100. A Robot's own is 50.
        robot: The robot, which may be of your own subclass.
    """

    ground = "floor"

    def __init__(
        self,
        tree: Trees | None = None,
        *,
        seed: int = 0,
        battery: float | None = None,
        robot: Robot | None = None,
    ) -> None:
        super().__init__(seed=seed, obstacles=[*WALLS, *SHELVES])
        self.robot = robot = self.add(robot or Robot(), WORK if tree is None else tree)
        """The main sprite. The others are attributes too, such as `worker` and `door`."""
        if not any(robot.position):
            robot.position = (150, 310)
        if battery is not None:
            robot.battery = finite("Warehouse", "battery", battery, 0, 100)
        self.bay = self.add(Sprite((220, 355), name="bay", look="bay", radius=28))
        self.charger = self.add(Sprite((40, 200), name="charger", look="charger", radius=20))
        self.crate = self.add(Sprite(self.random.choice(CRATE_PLACES), name="crate", look="crate"))
        self.worker = self.add(
            Sprite((400, 310), name="worker", look="worker", radius=14, heading=(-1, 0))
        )
        self.key = self.add(Sprite((45, 110), name="key", look="key", radius=12))
        self.door = self.add(Door((480, 200)))
        self.goal = self.add(Sprite((550, 90), name="goal", look="flag", radius=18))
        self._barrier: list[Polygon] = []
        self.update()

    def update(self) -> None:
        """Move what the robot holds, unless it has been dragged away, and block a shut door."""
        robot = self.robot
        for name in list(robot.carrying):
            if robot.position.distance_to(self[name].position) > 2 * REACH + robot.max_speed:
                robot.carrying.remove(name)
            else:
                self[name].position = robot.position + robot.heading * HELD_AT[name]
        self._bar_the_door()

    def on_draw(self, pen: Pen) -> None:
        """Draw the floor, unless a subclass names another `ground`."""
        drawings.ground(pen, self, drawings.floor)

    def _bar_the_door(self) -> None:
        x, y = self.door.position
        barrier = [] if self.door.is_open else [box(x - 6, y - 40, x + 6, y + 40)]
        if barrier != self._barrier:
            others = [polygon for polygon in self.obstacles if polygon not in self._barrier]
            self.obstacles, self._barrier = [*others, *barrier], barrier
