"""Leaves that take a sprite to a target, or turn it towards one."""

from math import copysign
from reprlib import repr as brief

from btlab.motion.navmesh import length
from btlab.motion.obstacles import HAIR
from btlab.motion.sprite import Sprite
from btlab.motion.vector import Point, Vector, finite_vector
from btlab.motion.world import bounds_of
from btlab.trees import Callback, Description, Function, Run, TreeError, positive
from btlab.trees.leaves import Leaf
from btlab.trees.status import FAILURE, RUNNING, SUCCESS, Status

Target = Point | Sprite | str | Function


class Aimed(Leaf):
    """A leaf with a target: a point, a sprite, a sprite's name, or a function that returns one."""

    def __init__(self, target: Target, name: str | None) -> None:
        super().__init__(name=name)
        self.target: Callback | Vector | str = (
            Callback(target, repr(self.name)) if callable(target) else self._place(target)
        )

    def _place(self, target: object) -> Vector | str:
        # Keeping only a sprite's name lets one tree serve every copy of a world.
        if isinstance(target, Sprite):
            return target.name
        if isinstance(target, str):
            return target
        if not hasattr(target, "__len__"):
            raise TreeError(
                f"{self.name!r} has the target {brief(target)}. Use a point such as (100, 50), "
                "a sprite, a sprite's name, or a function of the agent that returns one of those."
            )
        return finite_vector(repr(self.name), "target", target)

    def _read(self, run: Run) -> tuple[Sprite, Vector]:
        """Return the run's sprite, and where its target is now."""
        sprite, target = run.agent, self.target
        if not isinstance(sprite, Sprite):
            raise TreeError(
                f"{self.name!r} moves a sprite, but its agent is {brief(sprite)}. "
                "Give the tree to a sprite in a world: world.add(Sprite((50, 50)), tree)."
            )
        place = self._place(target(run)) if isinstance(target, Callback) else target
        return sprite, sprite.world[place].position if isinstance(place, str) else place

    def _aimed(self, rate: str) -> Description:
        target = self.target.name if isinstance(self.target, Callback) else self.target
        where = "({:g}, {:g})".format(*target) if isinstance(target, Vector) else target
        return super().describe_node().but(detail=where + rate)


class MoveTo(Aimed):
    """Go straight to `target` at `speed`, or else at top speed, and succeed once there.

    Args:
        target: A point, a sprite, a sprite's name, or a function of the agent that returns one.
        speed: The distance to go per unit of time.
        name: What drawings and explanations call it.

    >>> MoveTo((100, 50), speed=4)
    [⊙ MoveTo (100, 50) at 4]
    """

    symbol = "⊙"

    def __init__(
        self, target: Target, speed: float | None = None, *, name: str | None = None
    ) -> None:
        super().__init__(target, name)
        self.speed = None if speed is None else positive(repr(self.name), "speed", speed)

    def start(self, run: Run) -> None:
        run.state = None

    def tick(self, run: Run) -> Status:
        sprite, target = self._read(run)
        route = self._way(sprite, target)
        if route is None:
            if run.is_recorded:
                run.because(_no_way(sprite, target))
            return FAILURE
        here, dt = sprite.position, sprite.world.dt
        stride = (self.speed or sprite.max_speed) * dt
        left = length(route)
        # A target that moves is never quite underfoot, so it is enough to reach where it just was.
        caught = run.state is not None and here.distance_to(run.state) < HAIR and left <= stride
        if left < HAIR or caught:
            return SUCCESS
        if sprite.bumped and run.is_recorded and (trouble := _trouble(sprite, target)):
            run.because(f"is heading for {_written(target)}, {trouble}")
        run.state = route[-1]
        corner = next((point for point in route if here.distance_to(point) >= HAIR), route[-1])
        sprite.move((corner - here).limited(stride) / dt)
        return RUNNING

    def _way(self, sprite: Sprite, target: Vector) -> list[Vector] | None:
        return [sprite.position, target]

    def describe_node(self) -> Description:
        return self._aimed(f" at {self.speed:g}" if self.speed else "")


def _no_way(sprite: Sprite, target: Vector) -> str:
    """Say why there is no route."""
    if trouble := _trouble(sprite, target):
        return f"found no way to {_written(target)}, {trouble}"
    if trouble := _trouble(sprite, sprite.position):
        return f"found no way from {_written(sprite.position)}, {trouble}"
    return f"found no way to {_written(target)}"


def _written(point: Vector) -> str:
    return f"({point.x:.0f}, {point.y:.0f})"


def _trouble(sprite: Sprite, point: Vector) -> str:
    """Return a clause on why the sprite cannot get to a point, or "" if it is in the open."""
    bounds = bounds_of(sprite.world)
    if not (trouble := bounds.trouble_at(point)):
        return ""
    advice = bounds.walls.cell_for_point(point) if bounds.walls else ""
    return f"which is {trouble}. {advice}".rstrip(". ")


class Face(Aimed):
    """Turn the short way to `target`, by `turn_rate` degrees per unit of time or else at once.

    Args:
        target: A point, a sprite, a sprite's name, or a function of the agent that returns one.
        turn_rate: The most degrees to turn per unit of time.
        name: What drawings and explanations call it.

    >>> Face("fox", turn_rate=15)
    [∠ Face fox at 15°]
    """

    symbol = "∠"

    def __init__(
        self, target: Target, turn_rate: float | None = None, *, name: str | None = None
    ) -> None:
        super().__init__(target, name)
        owner = repr(self.name)
        self.turn_rate = None if turn_rate is None else positive(owner, "turn_rate", turn_rate)

    def tick(self, run: Run) -> Status:
        sprite, target = self._read(run)
        most = 180 if self.turn_rate is None else self.turn_rate * sprite.world.dt
        return turn_towards(sprite, target, most, slack=HAIR)

    def describe_node(self) -> Description:
        return self._aimed(f" at {self.turn_rate:g}°" if self.turn_rate else "")


def turn_towards(sprite: Sprite, target: Vector, most: float, slack: float = 0) -> Status:
    """Turn a sprite by up to `most` degrees, and succeed if it then faces `target`."""
    offset = target - sprite.position
    angle = sprite.heading.angle_to(offset)
    if abs(angle) <= most + slack:
        sprite.heading = offset
        return SUCCESS
    sprite.heading = sprite.heading.rotated(degrees=copysign(most, angle))
    return RUNNING


class Navigate(MoveTo):
    """Go round the obstacles to `target`, and succeed once there, or fail if there is no route.

    Args:
        target: A point, a sprite, a sprite's name, or a function of the agent that returns one.
        speed: The distance to go per unit of time. By default it is the sprite's top speed.
        name: What drawings and explanations call it.

    >>> Navigate("bread")
    [↝ Navigate bread]
    """

    symbol = "↝"

    def _way(self, sprite: Sprite, target: Vector) -> list[Vector] | None:
        return sprite.world.route(sprite, target)
