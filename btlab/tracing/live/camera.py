"""Taking a frame after each tick."""

from array import array
from numbers import Real
from operator import is_
from types import MemberDescriptorType
from typing import Any, TypeVar

from btlab.motion import finite_vector
from btlab.motion.sprite import Sprite, last_step_of
from btlab.motion.world import World, bounds_of, named_sprites, watch_newcomers
from btlab.tracing.model import Fields, Trace, Values, plain
from btlab.tracing.model.fields import NO_FIELDS, Seen
from btlab.tracing.model.objects import is_single, public_slots
from btlab.tracing.model.outline import outline
from btlab.tracing.model.stored import ABSENT, SOLE_AGENT, AgentState, Body, StoredFrame, Terrain
from btlab.tracing.model.transcript import SIMPLE
from btlab.tracing.model.values import live_fields
from btlab.trees import RUNNING, Brain, TreeError, finite, taps
from btlab.trees.trace import Report

T = TypeVar("T")
SLOWEST_PACE = 0.001
# The fields that the stage draws, which are recorded even where they are properties.
POSE = "position", "velocity", "heading"
ALWAYS = "name", "look", "color", "radius", "max_speed"
OPTIONAL = "sight", "waypoints", "arrival", "gauge", "badge", "quiet"
_new = tuple.__new__  # A named tuple's own constructor is slow for a crowd.


class Follower:
    """Listens to one brain, and turns what it reports into traces."""

    def __init__(self, brain: Brain) -> None:
        self.brain = brain
        self.plans = {name: outline(tree) for name, tree in taps.trees_of(brain).items()}
        self.reports: list[Report] = []
        self.last = Trace(self.plans, brain.tree)
        taps.listen(brain, self.reports.append)

    def take(self) -> Trace:
        """Return all that the brain has done since this was last called."""
        brain, reports, last = self.brain, self.reports, self.last
        for report in reversed(reports):
            if report.ticked:
                tree, top, status = report.tree, report.top, report.status
                break
        else:
            tree, top = brain.tree, taps.top_run(brain, brain.tree)
            status = RUNNING if brain.paused else None
        raw = reports[0].trace if len(reports) == 1 else [x for r in reports for x in r.trace]
        reports.clear()
        if not (status is last.status and top is last.top and raw == last.raw):
            self.last = Trace(self.plans, tree, status, raw, top)
        return self.last


class Camera:
    """Takes a frame after each tick, sharing with the last one whatever has not changed."""

    def __init__(self, subject: Brain | World, *, following: bool = True) -> None:
        self.subject, self.following = subject, following
        self.followers: dict[str, Follower] = {}
        self.drawn: dict[type, list[str]] = {}
        """For each class of sprite, the fields to read besides its own. A crowd has few classes."""
        self.still: dict[str, tuple[type, list[str], list[object], Fields]] = {}
        """For a sprite whose fields are all simple: its class and `vars`, and what they gave."""
        self.seen: Seen = {}
        self.last = StoredFrame(0, None, {}, NO_FIELDS, NO_FIELDS, None)
        if following and isinstance(subject, World):
            watch_newcomers(subject, lambda sprite: self._follower(sprite.name, sprite.brain))
        self.take(0)

    def take(self, tick: int, event: object = None) -> StoredFrame:
        """Return the frame that ends `tick`."""
        self.last = self._frame(tick, event if event is None else plain(event), True)
        return self.last

    def retake(self) -> StoredFrame:
        """Return the last frame as it looks now, after changes by hand."""
        return self._frame(self.last.tick, self.last.event, False)

    def _frame(self, tick: int, event: object, ticked: bool) -> StoredFrame:
        world, last, self.seen = self.subject, self.last, {}
        if isinstance(world, Brain):
            agents = {SOLE_AGENT: self._agent_state(SOLE_AGENT, world.agent, world, ticked)}
            return StoredFrame(tick, event, agents, last.blackboard, last.world, None)
        agents = {
            name: self._agent_state(name, sprite, sprite.brain, ticked)
            for name, sprite in named_sprites(world).items()
        }
        for name, brain in layers_of(world).items():
            steers = {"sprite": brain.agent.name} if isinstance(brain.agent, Sprite) else None
            own = steers or isinstance(brain.agent, World)
            agent = steers if own else brain.agent
            agents[name] = self._agent_state(name, agent, brain, ticked)
        for gone in self.followers.keys() - agents.keys():
            del self.followers[gone]
        for gone in self.still.keys() - agents.keys():
            del self.still[gone]
        blackboard = last.blackboard.after(
            live_fields(world.blackboard), world.blackboard, self.seen
        )
        fields = last.world.after(_world_fields(world))
        return StoredFrame(tick, event, agents, blackboard, fields, _terrain(world, last.terrain))

    def _agent_state(
        self, name: str, agent: object, brain: Brain | None, ticked: bool
    ) -> AgentState:
        last = self.last.agents.get(name, ABSENT)
        follower = self.followers.get(name)
        if follower is None or follower.brain is not brain:
            follower = self._follower(name, brain)
        trace = None if follower is None else follower.take() if ticked else follower.last
        if not isinstance(agent, Sprite):
            return AgentState(trace, last.fields.after(live_fields(agent), agent), None)
        fields = self._sprite_fields(name, agent, last.fields)
        return _new(AgentState, (trace, fields, _body(agent, last.body)))

    def _sprite_fields(self, name: str, sprite: Sprite, last: Fields) -> Fields:
        own, still = vars(sprite), self.still.get(name)
        cls: type = type(sprite)
        # In a crowd, most sprites have the very same numbers and strings as before.
        if still is not None:
            was, names, values, fields = still
            if was is cls and list(own) == names and all(map(is_, own.values(), values)):
                return fields
        if (keys := self.drawn.get(cls)) is None:
            keys = self.drawn[cls] = _given_by_class(sprite)
        fields = _sprite_fields(sprite, keys, last, self.seen)
        has_others = keys or public_slots(cls) or "gauge" in own or "badge" in own
        if not has_others and SIMPLE.issuperset(map(type, map(own.get, fields))):
            self.still[name] = cls, list(own), list(own.values()), fields
        return fields

    def _follower(self, name: str, brain: Brain | None) -> Follower | None:
        if brain is None or not self.following:
            return None
        if name not in self.followers or self.followers[name].brain is not brain:
            self.followers[name] = Follower(brain)
        return self.followers[name]


def layers_of(world: World) -> dict[str, Brain]:
    """Return the brains that a world keeps in its own fields, besides those of its sprites."""
    return {
        name: brain
        for name, brain in vars(world).items()
        if isinstance(brain, Brain)
        and name[0] != "_"
        and name not in named_sprites(world)
        and not (isinstance(brain.agent, Sprite) and brain.agent.brain is brain)
    }


def glimpse(world: World) -> StoredFrame:
    """Return how a world looks now, without starting to record it."""
    return Camera(world, following=False).last


def _given_by_class(sprite: Sprite) -> list[str]:
    """List the drawn fields that a sprite gets from its class, which `live_fields` misses."""
    cls = type(sprite)
    return [key for key in POSE if getattr(cls, key) is not getattr(Sprite, key)] + [
        key
        for key in ALWAYS + OPTIONAL
        if hasattr(cls, key) and (hasattr(getattr(cls, key), "__get__") or key not in vars(sprite))
    ]


def _sprite_fields(sprite: Sprite, keys: list[str], last: Fields, seen: Seen) -> Fields:
    """Return a sprite's fields, with those in `keys` and those that its gauge and badge name."""
    fields = live_fields(sprite)
    for key in keys:
        if (value := _read(sprite, key)) is not None or key not in OPTIONAL:
            fields[key] = finite_vector(sprite, key, value) if key in POSE else value
    for named in fields.get("gauge"), fields.get("badge"):
        if isinstance(named, str) and named and (value := _read(sprite, named)) is not None:
            fields[named] = value
    kept = last.after(fields, seen=seen)
    # A file with anything else here would not load. The stage itself refuses a look or a colour.
    for key in "radius", "max_speed":
        if kept.get(key) is not last.get(key, ...):
            finite(repr(sprite), key, kept.get(key))
    return kept


def _read(owner: object, key: str) -> Any:
    """Return a field of a sprite or a world, or None if it has no such field."""
    try:
        value = getattr(owner, key)
    except Exception as error:
        if isinstance(getattr(type(owner), key, None), MemberDescriptorType | None):
            return None
        raise TreeError(
            f"{owner!r} has a property {key!r} that raised {error!r}. The stage draws it, "
            "so make it return a value at any time, even before the first tick."
        ) from error
    if callable(value) and key in (*ALWAYS, "ground", "pace"):
        raise TreeError(
            f"{owner!r} has a method {key!r}, but the stage draws the field of that name. "
            "Put @property above the method, or give it another name."
        )
    return None if callable(value) else value


def _world_fields(world: World) -> Values:
    simple = {k: v for k, v in vars(world).items() if is_single(v)}
    if hasattr(type(world), "banner") and (banner := _read(world, "banner")) is not None:
        simple["banner"] = banner
    return {k: v for k, v in simple.items() if k[0] != "_" and k != "ticks"}


def _terrain(world: World, last: Terrain | None) -> Terrain:
    (size, obstacles, _), pace = bounds_of(world), plain(_read(world, "pace"))
    if last is None or pace is not last.pace:
        finite(repr(world), "pace", pace, SLOWEST_PACE)
    return _shared(Terrain(size, str(_read(world, "ground")), pace, obstacles), last)


def _body(sprite: Sprite, last: Body | None) -> Body:
    before, (labels, asked), route = last_step_of(sprite)
    at, now, ahead = sprite.position, sprite.velocity, sprite.heading
    # Unpacking each vector with a star would take twice as long.
    numbers = [at[0], at[1], now[0], now[1], ahead[0], ahead[1], before[0], before[1], *asked]
    reach = sprite.sensing_range
    if last is None or reach != last.sensing_range:
        reach = finite(repr(sprite), "sight", reach) if isinstance(reach, Real) else 0
    shared = last.labels if last is not None and last.labels == labels else labels
    return _new(Body, (array("d", numbers), shared, route, reach))


def _shared(new: T, old: T | None) -> T:
    return old if old is not None and old == new else new
