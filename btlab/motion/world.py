"""A world holds sprites, ticks their trees and moves them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter
from random import Random
from typing import Any, Literal, TypeVar

from btlab.motion import sprite as sprites
from btlab.motion import stepping
from btlab.motion.bounds import Bounds
from btlab.motion.fields import assign, is_read_only
from btlab.motion.garbage import collecting_later
from btlab.motion.grid import Grid
from btlab.motion.obstacles import Polygon, as_polygons
from btlab.motion.pen import Pen
from btlab.motion.sight import is_visible, sight_of
from btlab.motion.sprite import Sprite
from btlab.motion.tiles import Layout, Tiles
from btlab.motion.vector import Point, Vector, finite_vector, positive_size
from btlab.trees import Brain, TreeError, Trees, finite, positive, suggest, watchdog
from btlab.trees.blackboard import Blackboard

AnySprite = TypeVar("AnySprite", bound=Sprite)
EDGES = ("stop", "wrap", "open")


class World:
    """A rectangle with sprites and obstacles in it, and its own clock and random numbers.

    Args:
        size: The width and the height. The default is the class's `size`, or else (600, 400).
        dt: How much simulated time one step takes.
        seed: Fixes the random numbers of the world, and of each sprite's brain.
        obstacles: Polygons that sprites cannot enter, each a list of three or more corners.
            The default is the class's `obstacles`, or else none.
        edges: What happens to a sprite at an edge. With "stop" it stops, with "wrap" it comes in
            on the other side, and with "open" it goes on out of sight.

    >>> from btlab import Effect
    >>> world = World()
    >>> ant = world.add(Sprite((10, 10)), Effect(lambda ant: ant.move((3, 4))))
    >>> world.step()
    >>> ant.position
    Vector(13, 14)
    """

    ground = "paper"
    """A ready-made background: paper, water, sand, grass, floor or sky. See also `on_draw`."""
    pace = 30
    """How many ticks a second a view plays at first."""
    size: Vector
    """The width and the height."""
    _tile_grid: Tiles | None = None

    def __init__(
        self,
        size: Point | None = None,
        *,
        dt: float = 1.0,
        seed: int = 0,
        obstacles: Iterable[Iterable[Point]] | None = None,
        edges: Literal["stop", "wrap", "open"] = "stop",
    ) -> None:
        if size is not None or not is_read_only(self, "size"):
            size = getattr(self, "size", (600, 400)) if size is None else size
            assign(self, "size", positive_size(self, size))
        if obstacles is not None or not is_read_only(self, "obstacles"):
            obstacles = getattr(self, "obstacles", ()) if obstacles is None else obstacles
            assign(self, "obstacles", as_polygons(self, obstacles))
        self.dt = positive(f"{self}", "dt", dt)
        if edges not in EDGES:
            raise TreeError(f"{self} has edges={edges!r}. {suggest(edges, EDGES)}")
        self.edges = edges
        self.blackboard = Blackboard()
        """Values that all the sprites share."""
        self.random = Random(seed)
        """The world's own random numbers, fixed by the seed."""
        self.ticks = 0
        """How many steps it has taken."""
        self._seed = seed
        self._sprites: dict[str, Sprite] = {}
        self._numbered: Counter[str] = Counter()
        self._grids: dict[float, Grid] = {}
        self._notes: dict[str, Any] = {}
        self._on_add: list[Callable[[Sprite], object]] = []

    @property
    def obstacles(self) -> tuple[Polygon, ...]:
        """The polygons that sprites cannot enter. Assign a new list to change them."""
        return self._obstacles

    @obstacles.setter
    def obstacles(self, polygons: Iterable[Iterable[Point]]) -> None:
        self._obstacles = as_polygons(self, polygons)

    @property
    def sprites(self) -> list[Sprite]:
        """The sprites, in the order that they were added."""
        return list(self._sprites.values())

    def add(self, sprite: AnySprite, tree: Trees | None = None, **brain_options: Any) -> AnySprite:
        """Put a sprite in the world, and return it.

        Args:
            sprite: The sprite. If its name is taken it gets a number: bee, bee2, bee3.
            tree: A tree or a dict of named trees to drive it. Without one it has no brain.
            **brain_options: Passed to its `Brain`: `seed`, `loop` or `default`.
        """
        if not isinstance(sprite, Sprite):
            raise TreeError(f"world.add was given {sprite!r}. Pass a sprite: Sprite((50, 50)).")
        if (home := sprites.world_of(sprite)) is not None and sprite in home.sprites:
            raise TreeError(f"{sprite!r} is in a world already. Make a new sprite for each world.")
        name = stem = sprites.checked_name(sprite.name)
        while name in self:
            self._numbered[stem] += 1
            name = f"{stem}{self._numbered[stem] + 1}"
        options: dict[str, Any] = {"seed": f"{self._seed} {name}", **brain_options}
        brain = sprite.brain if tree is None else Brain(tree, sprite, **options)
        if name != stem:
            assign(sprite, "name", name)
        sprites.attach(sprite, self, brain)
        self._sprites[name] = sprite
        self._grids.clear()
        self._notes.clear()
        for watcher in self._on_add:
            watcher(sprite)
        return sprite

    def remove(self, sprite: Sprite) -> None:
        """Take a sprite out of the world.

        Args:
            sprite: One of this world's sprites.
        """
        name = next((name for name, each in self._sprites.items() if each is sprite), None)
        if name is None:
            raise TreeError(f"{sprite!r} is not in this world, so it cannot be removed.")
        del self._sprites[name]
        self._grids.clear()
        self._notes.clear()

    def __getitem__(self, name: str) -> Sprite:
        if name not in self._sprites:
            raise TreeError(f"{self} has no sprite named {name!r}. {suggest(name, self._sprites)}")
        return self._sprites[name]

    def __contains__(self, name: object) -> bool:
        return name in self._sprites

    def neighbours(self, sprite: Sprite, radius: float) -> list[Sprite]:
        """Return the other sprites whose centres are within `radius` of this one, nearest first.

        Args:
            sprite: The sprite to search round.
            radius: How far to look. The search does not cross an edge that wraps.
        """
        if radius not in self._grids:
            cell = max(finite(f"The search round {sprite!r}", "radius", radius), 1)
            # Sprites that each see a different distance must not each sort the whole crowd.
            fitting = (grid for grid in self._grids.values() if cell <= grid.cell <= 1.5 * cell)
            self._grids[radius] = next(fitting, None) or Grid(self._sprites.values(), cell)
        return self._grids[radius].near(sprite, radius)

    def route(self, sprite: Sprite, target: Point | Sprite | str) -> list[Vector] | None:
        """Return the corners of a way round the obstacles, from `sprite` to `target`, or None.

        The way keeps the sprite's radius clear of them, and the stage draws it for this tick.

        Args:
            sprite: One of this world's sprites.
            target: A point, a sprite, or a sprite's name.
        """
        if not isinstance(sprite, Sprite) or sprites.world_of(sprite) is not self:
            raise TreeError(f"world.route was given {sprite!r}. Pass one of this world's sprites.")
        return stepping.plan_route(sprite, position_of(self, target, sprite), bounds_of(self))

    def _is_seen_by(self, sprite: Sprite, target: Point | Sprite | str) -> bool:
        cone = sprite.position, sprite.heading, *sight_of(sprite)
        obstacles = as_polygons(self, self.obstacles)
        return is_visible(*cone, obstacles, layout_of(self), position_of(self, target, sprite))

    def update(self) -> None:
        """A hook, called once per step, before the trees tick."""

    def on_draw(self, pen: Pen) -> None:
        """A hook, called for each frame that is recorded, to draw what lies under the sprites.

        Args:
            pen: What to draw with. Anything else that the hook changes is put back afterwards.
        """

    def step(self, event: object = None) -> None:
        """Tick every tree, and only then move every sprite.

        Args:
            event: What happened on this tick, if anything. Every tree gets it.
        """
        with collecting_later(len(self._sprites)):
            take_step(self, event)

    def __getstate__(self) -> object:
        # A copy of a world must not write into the recording of the original.
        fields = {**vars(self), "_on_add": [], "_grids": {}, "_notes": {}}
        usual = super().__getstate__()
        return (fields, usual[1]) if isinstance(usual, tuple) else fields  # A subclass's slots.

    def __repr__(self) -> str:
        return type(self).__name__


def take_step(world: World, event: object, *, skip_idle: bool = False) -> None:
    """Step a world. With `skip_idle`, a sprite with no brain and no request is left as it is."""
    named = world._sprites
    first = next(iter(named.values()), None)
    dt = positive(f"The {world} of {first}" if first else f"{world}", "dt", world.dt)
    world.ticks += 1
    watchdog.feed()
    try:
        world.update()
        for name, sprite in list(named.items()):
            if (brain := sprite.brain) is not None and named.get(name) is sprite:
                brain.tick(event, dt=dt)
        for sprite in world.sprites:
            sprite.update()
        bounds = bounds_of(world)
        for sprite in stepping.active(world.sprites) if skip_idle else world.sprites:
            stepping.advance(sprite, dt, bounds)
    finally:
        stepping.forget_requests(named.values())


def bounds_of(world: World) -> Bounds:
    """Return a world's size and obstacles, checked, in whatever way its class gives them."""
    size, obstacles = positive_size(world, world.size), as_polygons(world, world.obstacles)
    layout = layout_of(world)
    return Bounds(size, obstacles, world.edges, layout.walls if layout else None)


def layout_of(world: World) -> Layout | None:
    """Return the tiles of a `TileWorld` as they are now. Any other world has none."""
    return None if world._tile_grid is None else world._tile_grid.layout


def position_of(world: World, target: Point | Sprite | str, asker: object) -> Vector:
    """Return the place of a point, a sprite or a sprite's name."""
    if isinstance(target, Sprite) and sprites.world_of(target) is None:
        return target.position
    # Going by name lets a sprite of the original stand for its twin in a copy of the world.
    if isinstance(target, Sprite | str):
        target = world[target if isinstance(target, str) else target.name].position
    return finite_vector(asker, "target", target)


def named_sprites(world: World) -> Mapping[str, Sprite]:
    """Return the sprites, by the names that they had when they were added."""
    return world._sprites


notes_of: Callable[[World], dict[str, Any]] = attrgetter("_notes")
"""What has been worked out about the sprites. It is emptied when any moves, comes or goes."""


def watch_newcomers(world: World, watcher: Callable[[Sprite], object]) -> None:
    """Call `watcher` with each sprite that is added from now on. A copy of the world does not."""
    world._on_add.append(watcher)
