"""Taking a frame after each tick."""

from typing import TypeVar

from btlab.motion import released_fields
from btlab.motion.look_kinds import Images
from btlab.motion.sprite import Sprite
from btlab.motion.world import World, bounds_of, named_sprites, watch_newcomers
from btlab.tracing.live.artist import Artist
from btlab.tracing.live.board_reader import has_boards, read_boards
from btlab.tracing.live.sprite_reader import SpriteReader, read_drawn
from btlab.tracing.live.tile_reader import TileReader
from btlab.tracing.model import Trace, Values, plain
from btlab.tracing.model.fields import NO_FIELDS, Seen
from btlab.tracing.model.objects import class_data, is_single
from btlab.tracing.model.outline import outline
from btlab.tracing.model.stored import SOLE_AGENT, AgentState, StoredFrame, Terrain
from btlab.tracing.model.values import live_fields
from btlab.trees import RUNNING, Brain, finite, taps
from btlab.trees.trace import Report

T = TypeVar("T")
SLOWEST_PACE = 0.001
IN_TERRAIN = "ground", "map", "pace"
"""What a world's class gives under these names has its own place in a frame."""


class Follower:
    """Listens to one brain, and turns what it reports into traces."""

    def __init__(self, brain: Brain) -> None:
        self.brain = brain
        self.plans = {name: outline(tree) for name, tree in taps.trees_of(brain).items()}
        self.has_boards = has_boards(brain)
        self.reports: list[Report] = []
        self.last = Trace(self.plans, brain.tree)
        self._usual: Report | None = None
        """The report that `last` was made from, if it was made from just one."""
        taps.listen(brain, self._hear)

    def _hear(self, report: Report) -> None:
        # Most ticks go as the last did, events aside. A crowd then need not keep its reports.
        usual = self._usual
        self.reports.append(usual if usual and usual[:-1] == report[:-1] else report)

    def take(self) -> Trace:
        """Return all that the brain has done since this was last called."""
        reports = self.reports
        if len(reports) == 1 and reports[0] is self._usual:
            reports.clear()
            return self.last
        brain, last = self.brain, self.last
        self._usual = reports[0] if len(reports) == 1 and reports[0].ticked else None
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

    def __init__(self, subject: Brain | World, images: Images, *, following: bool = True) -> None:
        self.subject, self.images, self.following = subject, images, following
        self.followers: dict[str, Follower] = {}
        self.readers: dict[str, SpriteReader] = {}
        self.seen: Seen = {}
        self.artist, self.tiles = Artist(), TileReader(images)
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
        for by_name in self.followers, self.readers:
            for gone in by_name.keys() - agents.keys():
                del by_name[gone]
        blackboard = last.blackboard.after(
            live_fields(world.blackboard), world.blackboard, self.seen
        )
        fields = last.world.after(_world_fields(world))
        terrain = _terrain(world, last.terrain)
        drawings, tiles = self.artist.draw(world, terrain.size), self.tiles.read(world)
        return StoredFrame(tick, event, agents, blackboard, fields, terrain, drawings, tiles)

    def _agent_state(
        self, name: str, agent: object, brain: Brain | None, ticked: bool
    ) -> AgentState:
        follower = self.followers.get(name)
        if follower is None or follower.brain is not brain:
            follower = self._follower(name, brain)
        trace = None if follower is None else follower.take() if ticked else follower.last
        reader = self.readers.get(name)
        if reader is not None and reader.sprite is agent:
            state = reader.read(trace, self.seen)
        elif isinstance(agent, Sprite):
            reader = self.readers[name] = SpriteReader(agent, self.images)
            state = reader.read(trace, self.seen)
        else:
            fields = self.last.agent(name).fields.after(live_fields(agent), agent)
            state = AgentState(trace, fields, None)
        if brain is None or not (follower.has_boards if follower else has_boards(brain)):
            return state
        boards = read_boards(brain, self.last.agent(name).boards, self.seen)
        return state._replace(boards=boards)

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
    return Camera(world, {}, following=False).last


def _world_fields(world: World) -> Values:
    fields = {k: v for k, v in class_data(world).items() if k not in IN_TERRAIN} | vars(world)
    simple = {k: v for k, v in fields.items() if k[0] != "_" and (v is None or is_single(v))}
    for key in released_fields.OF_A_WORLD:
        if hasattr(type(world), key) and (value := read_drawn(world, key)) is not None:
            simple[key] = value
    simple.pop("ticks", None)
    return simple


def _terrain(world: World, last: Terrain | None) -> Terrain:
    (size, obstacles, *_), pace = bounds_of(world), plain(read_drawn(world, "pace"))
    if last is None or pace is not last.pace:
        finite(repr(world), "pace", pace, SLOWEST_PACE)
    return _shared(Terrain(size, str(read_drawn(world, "ground")), pace, obstacles), last)


def _shared(new: T, old: T | None) -> T:
    return old if old is not None and old == new else new
