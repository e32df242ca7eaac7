"""The measurements and the exercises of lesson 9, on blending, flocking and routes."""

from collections.abc import Callable, Mapping
from random import Random
from statistics import mean, median

from btlab import Effect, Sprite, Vector, World, record, steering
from btlab.course.checks.exercises import exercise, expect
from btlab.motion import Point

Aim = Callable[[Sprite, Sprite], Vector]
Pilot = Callable[[Sprite, Vector], Vector]
Rules = Callable[[Sprite, list[Sprite]], Vector]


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


def chase(aim: Aim, seed: int = 0) -> World:
    """Return a world in which a fox seeks `aim(fox, hare)`, and a hare runs across its path."""
    random, world = Random(seed), World(edges="open")
    world.ground = "grass"
    side = random.choice([-1, 1])
    dash = Vector.polar(3, degrees=90 - side * random.uniform(85, 95))

    def hunt(fox: Sprite) -> None:
        fox.push(steering.seek(fox, Vector(*aim(fox, fox.world["hare"]))), "seek")

    x, y = 300 - side * 250, random.uniform(280, 360)
    world.add(Sprite((x, y), name="fox", look="fox", max_speed=4), Effect(hunt))
    hare = Sprite((x, 60), dash, name="hare", max_speed=3)
    world.add(hare, Effect(lambda hare: hare.move(dash), name="run"))
    return world


def _time_to_catch(world: World, limit: int) -> int | None:
    while world.ticks < limit:
        world.step()
        if world["fox"].position.distance_to(world["hare"].position) < 10:
            return world.ticks
    return None


def _straight_at(fox: Sprite, hare: Sprite) -> Vector:
    return hare.position


@exercise(
    variable="aim",
    hints=["About how long would the fox need to reach the hare? Where is the hare by then?"],
    wrong={
        "By the time the fox gets there, the hare has gone.": _straight_at,
        "The lead must shrink as the fox closes in.": (
            lambda fox, hare: hare.position + hare.velocity * 60
        ),
    },
)
def pursuit(answer: Aim, seed: int) -> None:
    """Pursuit beats seek"""
    plain = _time_to_catch(chase(_straight_at, seed), 400) or 400
    limit = int(0.9 * plain)
    if _time_to_catch(chase(answer, seed), limit) is None:
        message = f"Plain seek takes {plain} ticks, so yours has {limit}. The hare was still free."
        _fail(chase(answer, seed), limit, message)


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
        world.step()
        if world["mouse"].bumped:
            return f"hit a wall on tick {world.ticks}"
    return None


@exercise(
    variable="pilot",
    points=2,
    hints=["No force can plan. Ask for a route.", "Looking far along a route cuts its corners."],
    wrong={
        "Seek knows nothing of walls.": steering.seek,
        "Swerving is local, so it cannot find the way out of a dead end.": (
            lambda mouse, cheese: steering.seek(mouse, cheese) + steering.avoid_obstacles(mouse) * 3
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


def _flaw(world: World) -> str | None:
    """Step an aviary for 300 ticks, and say what is wrong with the flock, if anything."""
    speeds, orders, gaps = [], [], []
    boids = world.sprites
    while world.ticks < 300:
        world.step()
        for boid in boids:
            if not (0 <= boid.position.x <= 600 and 0 <= boid.position.y <= 400):
                return f"Every boid should stay in the sky, but `{boid.name}` left it."
        if world.ticks > 100 and world.ticks % 5 == 0:
            speeds += [boid.velocity.length for boid in boids]
            orders.append(sum((boid.heading for boid in boids), Vector(0, 0)).length / len(boids))
            gaps += _gaps(boids)
    if mean(speeds) < 2:
        return f"The average speed should be at least 2, and was {mean(speeds):.1f}."
    if mean(orders) < 0.7:
        return f"The flock's order should average at least 0.7, and was {mean(orders):.2f}."
    if not 10 <= mean(gaps) <= 50:
        return f"The spacing should average from 10 to 50, and was {mean(gaps):.1f}."
    return None


@exercise(
    variable="flock_rules",
    points=3,
    hints=[
        "Near an edge, staying in matters more than flocking. Elsewhere it does not matter at all.",
        "A boid needs room to turn. Separate only from the mates that are close.",
    ],
    wrong={
        "Nothing in the three rules knows where the edges are.": lambda boid, mates: (
            steering.separate(boid, mates) + steering.align(boid, mates)
        ),
        "Boids that only ever seek the middle do not make a flock.": (
            lambda boid, mates: steering.seek(boid, (300, 200))
        ),
    },
    scenarios=2,
)
def within_bounds(answer: Rules, seed: int) -> None:
    """A flock within bounds"""
    if flaw := _flaw(world := aviary(answer, seed)):
        _fail(aviary(answer, seed), world.ticks, flaw)
