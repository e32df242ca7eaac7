"""The players, the stars that they catch, and the hawks that rob them."""

from __future__ import annotations

from math import dist
from random import Random

from btlab.motion import Vector, World, steering
from btlab.motion.pen import Pen, stands_for
from btlab.motion.sprite import Sprite, each_request, motion_of
from btlab.motion.stepping import requested_velocity
from btlab.trees import RUNNING, SUCCESS, Status
from btlab.worlds import drawings

MIDDLE = Vector(300, 215)
MEADOW = Vector(180, 160)
"""How far from the middle the stars stray."""
TOP_SPEED, CRAWL = 8.0, 1.0
HANDFUL = 6
DRAIN, CHARGE = 0.4, 5.0
DOCKING = 2.0
"""A player charges only below this speed."""
DAZE = 70
HUNT, WARNING = 110, 20
"""How long a hunt lasts, and how much of that the hawk spends on its perch."""


class Player(Sprite):
    """A robot in the `Arena`. Its methods are ready to be leaves."""

    look = "robot"
    radius = 14
    max_speed = TOP_SPEED
    max_force = 1.1
    gauge, badge = "battery", "carrying"
    battery = 60.0
    """Its charge, from 0 to 100. At 0 it can only crawl."""
    carrying = 0
    """How many stars it holds, up to six."""
    score = 0
    """How many stars it has brought home."""
    dazed = 0
    """For how many more ticks it cannot move, after its hawk has struck it."""
    _rival: Player
    _home: Sprite
    _charger: Sprite
    _hawk: Hawk

    @property
    def rival(self) -> Player:
        """The other player."""
        return self._rival

    @property
    def home(self) -> Sprite:
        """Where it scores, and is safe."""
        return self._home

    @property
    def charger(self) -> Sprite:
        """Where its battery fills."""
        return self._charger

    @property
    def hawk(self) -> Hawk:
        """The hawk that hunts this player."""
        return self._hawk

    @property
    def ticks_left(self) -> int:
        """How many ticks of the match are still to come."""
        left: int = vars(self.world)["duration"] - self.world.ticks
        return max(left, 0)

    def stars(self) -> list[Star]:
        """Return the stars, nearest first."""
        stars = [sprite for sprite in self.world.sprites if type(sprite) is Star]
        return sorted(stars, key=lambda star: dist(self.position, star.position))

    def has_star(self) -> bool:
        """Is it carrying any?"""
        return self.carrying > 0

    def hands_full(self) -> bool:
        """Is it carrying all that it can?"""
        return self.carrying >= HANDFUL

    def is_low(self) -> bool:
        """Is its battery under 35?"""
        return self.battery < 35

    def is_charging(self) -> bool:
        """Is it at its charger, with a battery under 90?"""
        return self.battery < 90 and touching(self, self.charger)

    def is_hunted(self) -> bool:
        """Is its hawk after it?"""
        return self.hawk.hunting > 0

    def time_is_short(self) -> bool:
        """Are there under 70 ticks left?"""
        return self.ticks_left < 70

    def chase(self) -> Status:
        """Seek the nearest star, for as long as it is asked to."""
        self.push(steering.seek(self, self.stars()[0].position), "seek")
        return RUNNING

    def go_home(self) -> Status:
        """Head for home, and succeed once there."""
        self.push(steering.arrive(self, self.home.position, 40), "arrive")
        return SUCCESS if touching(self, self.home) else RUNNING

    def recharge(self) -> Status:
        """Head for the charger, and succeed once the battery is full."""
        self.push(steering.arrive(self, self.charger.position, 60), "arrive")
        return SUCCESS if self.battery >= 100 else RUNNING

    def update(self) -> None:
        # Momentum binds a player even if it calls `move`, or asks for nothing.
        wish = requested_velocity(self, self.world.dt).limited(self.max_speed)
        _, velocity, _, requests = motion_of(self)
        asked = {request.kind: request for request in each_request(requests)}
        label = asked["velocity"].label if "velocity" in asked else None
        desired = asked["desired"].vector if "desired" in asked else None
        self.move(velocity + (wish - velocity).limited(self.max_force), label, desired)

    def on_draw(self, pen: Pen) -> None:
        """Show its charge, and how many stars it holds."""
        if self.gauge == "battery":
            stands_for(pen, "gauge")
            drawings.gauge(pen, self.position, self.radius, self.battery)
        if self.badge == "carrying":
            stands_for(pen, "badge")
            drawings.badge(pen, self.position, self.radius, self.carrying)

    def _settle(self) -> None:
        """Score, and charge or drain, according to where this tick has left it."""
        if touching(self, self.home):
            self.score, self.carrying = self.score + self.carrying, 0
        docked = touching(self, self.charger) and self.velocity.length < DOCKING
        change = CHARGE if docked else -DRAIN
        self.battery = min(max(self.battery + change, 0.0), 100.0)
        self.dazed = max(self.dazed - 1, 0)
        self.max_speed = 0.0 if self.dazed else TOP_SPEED if self.battery else CRAWL
        self.look = "robot" if self.max_speed == TOP_SPEED else "flat robot"


class Star(Sprite):
    """It bounces round the meadow. Its twin has the same seed, and the opposite `side`."""

    look = "star"
    radius = 8
    max_speed = TOP_SPEED
    quiet = True

    def __init__(self, seed: str, side: int) -> None:
        super().__init__()
        self._random, self._side = Random(seed), side
        self._appear()

    def _appear(self) -> None:
        x, y = (self._random.uniform(-reach, reach) for reach in MEADOW)
        dx, dy = Vector.polar(self.max_speed, degrees=self._random.uniform(0, 360))
        self.position, self.velocity = MIDDLE + (x * self._side, y), (dx * self._side, dy)

    def update(self) -> None:
        (x, y), (dx, dy) = self.position - MIDDLE, self.velocity
        if abs(x) > MEADOW.x and x * dx > 0:
            self.velocity = -dx, dy
        elif abs(y) > MEADOW.y and y * dy > 0:
            self.velocity = dx, -dy
        self.position += self.velocity

    def on_draw(self, pen: Pen) -> None:
        if self.quiet:
            pen.plain()

    def _settle(self, players: tuple[Player, Player]) -> None:
        """Go to the nearer player that can take it, or to neither in a dead heat."""
        takers = [p for p in players if touching(self, p) and not (p.dazed or p.hands_full())]
        if not takers:
            return
        gaps = [self.position.distance_to(player.position) for player in takers]
        if len(gaps) == 1 or abs(gaps[0] - gaps[1]) > 1e-6:
            takers[gaps.index(min(gaps))].carrying += 1
            self._appear()


class Hawk(Sprite):
    """It hunts one player, until it strikes, or tires, or that player gets home."""

    look = "hawk"
    radius = 15
    max_speed = 7.5
    quiet = True
    hunting = 0

    def __init__(self, prey: Player, perch: Vector) -> None:
        super().__init__(perch, heading=(0, 1))
        self._prey, self._perch = prey, perch

    def update(self) -> None:
        target = self._prey.position if 0 < self.hunting <= HUNT - WARNING else self._perch
        if self.position != target or any(self.velocity):
            self.move((target - self.position).limited(self.max_speed))

    def on_draw(self, pen: Pen) -> None:
        if self.quiet:
            pen.plain()

    def _settle(self) -> None:
        prey = self._prey
        if not self.hunting or touching(prey, prey.home):
            self.hunting = 0
        elif touching(self, prey):
            self.hunting, prey.carrying, prey.dazed = 0, 0, DAZE
        else:
            self.hunting -= 1


def line_up(world: World) -> tuple[Player, Player]:
    """Add both players to a world, each with its home, its charger and its hawk."""
    players = Player(name="player", color="#3b82c4"), Player(name="rival", color="#e8772e")
    for player, rival, side in (*players, -1), (*players[::-1], 1):
        player.position, player.heading = MIDDLE + (255 * side, -20), (-side, 0)
        world.add(player)._rival = rival
        home = Sprite(player.position, name="home", look="bay", color=player.color, radius=22)
        charger = Sprite(MIDDLE + (260 * side, 140), name="charger", look="charger", radius=16)
        player._home, player._charger = world.add(home), world.add(charger)
        player._hawk = world.add(Hawk(player, MIDDLE + (-265 * side, -180)))
    return players


def settle(players: tuple[Player, Player], stars: list[Star]) -> None:
    """Work out what is caught, robbed, scored and charged, now that everything has moved."""
    for star in stars:
        star._settle(players)
    for player in players:
        player.hawk._settle()
        player._settle()


def touching(one: Sprite, other: Sprite) -> bool:
    return dist(one.position, other.position) < one.radius + other.radius
