"""The measurements and the exercises of lesson 9, on blending, flocking and routes."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import cycle
from math import ceil, floor
from random import Random
from statistics import mean, median

from btlab import Effect, Sprite, Vector, World, record, steering
from btlab.course.checks.exercises import exercise, expect
from btlab.motion import Point, finite_vector

Aim = Callable[[Sprite, Sprite], Vector]
Pilot = Callable[[Sprite, Vector], Vector]
Rules = Callable[[Sprite, list[Sprite]], Vector]
_SLANTS, _DEPTHS = (85, 95), (280, 360)


def spacing(world: World) -> float:
    """Return the median distance from a sprite to the nearest other."""
    return median(_gaps(world.sprites))


def _gaps(boids: list[Sprite]) -> list[float]:
    return [min(a.position.distance_to(b.position) for b in boids if b is not a) for a in boids]


def distances(kitchen: World, ticks: int = 200) -> list[float]:
    """Return how far the mouse is from the cheese, on each tick."""
    cheese = kitchen["cheese"].position
    return [cheese.distance_to(frame.values["position"]) for frame in record(kitchen, ticks=ticks)]


def where_it_eats(kitchens: Mapping[str, World]) -> str:
    """Return the labels of the kitchens whose mouse reaches the cheese within 400 ticks."""
    fed = [label for label, kitchen in kitchens.items() if min(distances(kitchen, 400)) < 15]
    return ", ".join(fed) or "none"


def _fail(world: World, tick: int, message: str) -> None:
    """Fail with a replay of a fresh world. Recording only the failures keeps a check quick."""
    expect(False, message, replay=record(world, ticks=tick))


def _step(world: World) -> None:
    """Step a world, and expect its sprites to have been moved by nothing but their forces."""
    before = [(it, it.position, it.velocity, it.max_force) for it in world.sprites]
    world.step()
    for sprite, position, velocity, force in before:
        jumped = sprite.position.distance_to(position + sprite.velocity) > 1e-6
        jerked = sprite.velocity.distance_to(velocity) > force + 1e-6
        if (jumped or jerked) and not sprite.bumped:
            advice = "Only return a value. Do not call `move`, or set a position or velocity."
            expect(False, f"`{sprite.name}` moved as no force could move it. {advice}")


def chase(aim: Aim, seed: int = 0) -> World:
    """Return a world in which a fox seeks `aim(fox, hare)`, and a hare runs across its path."""
    return _meadow(aim, *_start(seed))


def _start(seed: int) -> tuple[int, float, float]:
    """Return the way that the hare runs, the slant of its run, and how far down the fox begins."""
    random = Random(seed)
    return random.choice([-1, 1]), random.uniform(*_SLANTS), random.uniform(*_DEPTHS)


def _meadow(aim: Aim, side: float, slant: float, y: float) -> World:
    world = World(edges="open")
    world.ground = "grass"
    dash = Vector.polar(3, degrees=90 - side * slant)

    def hunt(fox: Sprite) -> None:
        point = finite_vector("`aim`", "result", aim(fox, fox.world["hare"]))
        fox.push(steering.seek(fox, point), "seek")

    x = 300 - side * 250
    world.add(Sprite((x, y), name="fox", look="fox", max_speed=4), Effect(hunt))
    hare = Sprite((x, 60), dash, name="hare", max_speed=3)
    world.add(hare, Effect(lambda hare: hare.move(dash), name="run"))
    return world


def _time_to_catch(world: World, limit: int) -> int | None:
    while world.ticks < limit:
        _step(world)
        if world["fox"].position.distance_to(world["hare"].position) < 10:
            return world.ticks
    return None


def _straight_at(fox: Sprite, hare: Sprite) -> Vector:
    return hare.position


@lru_cache
def _time_of_seek(*start: float) -> int:
    return _time_to_catch(_meadow(_straight_at, *start), 400) or 400


@exercise(
    variable="aim",
    hints=["About how long would the fox need to reach the hare? Where is the hare by then?"],
    wrong={
        "By the time the fox gets there, the hare has gone.": _straight_at,
        "It aims just one tick ahead. The fox needs many ticks to get there.": (
            lambda fox, hare: hare.position + hare.velocity
        ),
        "That is a force, and `aim` should return the point to seek.": steering.pursue,
    },
    scenarios=1,
)
def pursuit(answer: Aim, seed: int) -> None:
    """Pursuit beats seek"""
    # The extremes are always tried, so that a fox that is barely quick enough needs no luck.
    sides = cycle([-1, 1])
    extremes = [(next(sides), slant, y) for slant in _SLANTS for y in _DEPTHS]
    for start in [_start(seed), *extremes]:
        plain = _time_of_seek(*start)
        limit = int(0.9 * plain)
        if _time_to_catch(_meadow(answer, *start), limit) is None:
            wanted = f"Plain seek takes {plain} ticks, so your fox has {limit}."
            _fail(_meadow(answer, *start), limit, f"{wanted} The hare was still free.")
            return


def maze(pilot: Pilot, seed: int = 0) -> World:
    """Return a map on which a mouse is pushed by `pilot(mouse, the cheese's position)`."""
    random = Random(seed)
    x, y, half = random.randint(260, 320), random.randint(170, 230), random.randint(60, 100)
    rim = [(-90, -half), (20, -half), (20, half), (-90, half)]
    rim += [(-90, half - 20), (0, half - 20), (0, 20 - half), (-90, 20 - half)]
    cup: list[Point] = [(x + dx, y + dy) for dx, dy in rim]
    middle, turn = Vector(random.randint(420, 450), random.randint(80, 320)), random.uniform(0, 90)
    crate = [middle + Vector.polar(35, degrees=turn + 90 * corner) for corner in range(4)]

    def steer(mouse: Sprite) -> None:
        mouse.push(pilot(mouse, mouse.world["cheese"].position), "pilot")

    world = World(obstacles=[cup, crate])
    start = random.choice([100, x - 50]), y + random.randint(-20, 20)
    world.add(Sprite(start, name="mouse", max_speed=5), Effect(steer))
    world.add(Sprite((540, random.randint(120, 280)), name="cheese", look="star"))
    return world


def _mishap(world: World) -> str | None:
    """Step a maze until the mouse has the cheese, or say what went wrong."""
    while world["mouse"].position.distance_to(world["cheese"].position) > 15:
        if world.ticks == 300:
            return "had not reached the cheese after 300 ticks"
        _step(world)
        if world["mouse"].bumped:
            return f"hit a wall on tick {world.ticks}"
    return None


def _cuts_corners(mouse: Sprite, cheese: Vector) -> Vector:
    return steering.follow_path(mouse, mouse.world.route(mouse, cheese) or [cheese], look_ahead=60)


@exercise(
    variable="pilot",
    points=2,
    hints=["No force can plan. Ask for a route.", "Looking far along a route cuts its corners."],
    wrong={
        "It heads straight for the cheese, as if there were no walls.": steering.seek,
        "It looks too far ahead along the route, and so it cuts the corners.": _cuts_corners,
        "Swerving is local, so it cannot find the way out of a dead end.": (
            lambda mouse, cheese: steering.seek(mouse, cheese) + steering.avoid_obstacles(mouse)
        ),
    },
    scenarios=1,
)
def twenty_maps(answer: Pilot, seed: int) -> None:
    """No collisions on 20 maps"""
    for number in range(20 * seed, 20 * seed + 20):
        if mishap := _mishap(world := maze(answer, number)):
            message = f"The mouse should reach the cheese untouched. On map {number} it {mishap}."
            _fail(maze(answer, number), world.ticks, message)
            return


def aviary(rules: Rules, seed: int = 0) -> World:
    """Return an open sky in which ten boids are each pushed by `rules(boid, mates)`."""
    random, world = Random(seed), World(edges="open")
    world.ground = "sky"

    def fly(boid: Sprite) -> None:
        boid.push(rules(boid, boid.world.neighbours(boid, 120)), "rules")

    for index in range(10):
        place = random.uniform(250, 350), random.uniform(150, 250)
        velocity = Vector.polar(2, degrees=random.uniform(0, 360))
        quiet = index > 0  # The arrows of ten boids would hide the flock.
        boid = Sprite(
            place, velocity, name="boid", radius=6, max_speed=4, max_force=0.4, quiet=quiet
        )
        world.add(boid, Effect(fly))
    return world


def _dash(rules: Rules, seed: int, shift: Vector) -> World:
    """Return an aviary whose boids have flown some way towards an edge, and are at top speed."""
    world = aviary(rules, seed)
    for boid in world.sprites:
        boid.position, boid.velocity = boid.position + shift, shift.with_length(boid.max_speed)
    return world


def _escape(world: World, until: int) -> str | None:
    """Step an aviary up to a tick, unless a boid leaves the sky, and then say which."""
    while world.ticks < until:
        _step(world)
        for boid in world.sprites:
            if not (0 <= boid.position.x <= 600 and 0 <= boid.position.y <= 400):
                return f"Every boid should stay in the sky, but `{boid.name}` left it."
    return None


def _flaw(world: World) -> str | None:
    """Step an aviary for 300 ticks, and say what is wrong with the flock, if anything."""
    speeds, orders, gaps = [], [], []
    boids = world.sprites
    for tick in range(105, 301, 5):
        if escape := _escape(world, tick):
            return escape
        speeds += [boid.velocity.length for boid in boids]
        orders.append(sum((boid.heading for boid in boids), Vector(0, 0)).length / len(boids))
        gaps += _gaps(boids)
    for what, values, least, most in [
        ("speed", speeds, 2, None),
        ("order", orders, 0.7, None),
        ("spacing", gaps, 10, 50),
    ]:
        # Rounding away from the limit keeps a near miss from looking like a pass.
        wanted, average = f"The flock's {what} should average", mean(values)
        if average < least:
            return f"{wanted} at least {least}, and was {floor(average * 100) / 100}."
        if most and average > most:
            return f"{wanted} at most {most}, and was {ceil(average * 100) / 100}."
    return None


def _three_rules(boid: Sprite, mates: list[Sprite]) -> Vector:
    close = [mate for mate in mates if mate.position.distance_to(boid.position) < 20]
    apart, along = steering.separate(boid, close), steering.align(boid, mates)
    return steering.blend((apart, 0.2), (along, 0.2), (steering.cohere(boid, mates), 0.05))


@exercise(
    variable="flock_rules",
    points=3,
    hints=[
        "Near an edge, staying in matters more than flocking. Elsewhere it does not matter at all.",
        "A boid needs room to turn. Separate only from the mates that are close.",
    ],
    wrong={
        "No boid turns back before the edge. The three rules know nothing of edges.": _three_rules,
        "Boids that only ever seek the middle do not make a flock.": (
            lambda boid, mates: steering.seek(boid, (300, 200))
        ),
    },
    scenarios=1,
)
def within_bounds(answer: Rules, seed: int) -> None:
    """A flock within bounds"""
    # Left to itself, a flock may never come near one of the edges.
    for shift in (Vector(150, 0), Vector(-150, 0), Vector(0, 50), Vector(0, -50)):
        if escape := _escape(world := _dash(answer, seed, shift), 60):
            _fail(_dash(answer, seed, shift), world.ticks, escape)
            return
    for number in (2 * seed, 2 * seed + 1):
        if flaw := _flaw(world := aviary(answer, number)):
            _fail(aviary(answer, number), world.ticks, flaw)
            return
