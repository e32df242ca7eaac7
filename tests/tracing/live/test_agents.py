"""A recording equals a direct run and leaves the original alone, whatever the program looks like.

Each case is a notebook's cell. It makes `tree` and `agent`, or `world`.
"""

import sys
import threading
import warnings
from textwrap import dedent
from types import ModuleType

import pytest

from btlab import (
    Action,
    Blackboard,
    Brain,
    Set,
    Sprite,
    Stub,
    TreeError,
    Wait,
    World,
    debug,
    record,
)
from btlab.copies import reach
from btlab.course import predict
from btlab.tracing.model import plain
from btlab.trees.blackboard import read
from btlab.worlds import Flock, Patrol, Pond

TICKS = 6
IMPORTS = """
import collections, dataclasses, enum, functools, itertools, operator, queue, random, types, weakref
import numpy as np
from btlab import *
"""
FOX = """
world = World()
fox = world.add(Sprite((0, 0), name="fox"), MoveTo((500, 0)))
def watch(tree, cls=Sprite, **fields):
    return world.add(cls((300, 100), name="duck", seen=0, **fields), tree)
def see(fn):
    return watch(Set("seen", fn))
"""


def run_cell(source, prelude=""):
    names = {"__name__": "__main__"}
    exec(IMPORTS + prelude + dedent(source), names)
    return names


def run_directly(names):
    """Tick the cell's own objects, and return the field `seen` after each tick."""
    if "world" in names:
        step, agent = names["world"].step, names["world"]["duck"]
    else:
        step, agent = Brain(names["tree"], names["agent"]).tick, names["agent"]
    return [(step(), plain(read(agent, "seen")))[1] for _ in range(TICKS)]


def recorded(names):
    if "world" in names:
        return record(names["world"], ticks=TICKS).of("duck")
    return record(names["tree"], names["agent"], ticks=TICKS)


def assert_recorded_truly(source, prelude=""):
    expected, names = run_directly(run_cell(source, prelude)), run_cell(source, prelude)
    assert len(set(map(repr, expected))) > 1, "A case in which nothing changes tests nothing."
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        first, second = recorded(names), recorded(names)
        fork = first.fork(2, lambda subject: None)
    for recording in first, second, fork:
        assert [frame.values["seen"] for frame in recording[1:]] == expected
    assert run_directly(names) == expected


COUNT = 'tree = Set("seen", lambda a: a.seen + 1)\n'
ASK = 'tree = Set("seen", lambda a: a.ask())\n'
GRID = """
cells = {(x, y): Cell(x, y) for x in range(40) for y in range(40)}
for (x, y), cell in cells.items():
    cell.near = kind(cells[k] for k in [(x + 1, y), (x, y + 1), (x - 1, y)] if k in cells)
def walk(a):
    a.at = max(a.at.near, key=lambda cell: (cell.x, cell.y))
    a.at.visits += 1
    return [a.at.x, a.at.visits, all(cell in cell2.near for cell in [a.at] for cell2 in a.at.near
                                     if cell2.y == cell.y)]
tree, agent = Set("seen", walk), Blackboard(seen=0, at=cells[0, 0])
"""
CELL = """
class Cell:
    def __init__(self, x, y): self.x, self.y, self.visits = x, y, 0
"""
AGENTS = {
    "plain class": COUNT + "class A: pass\nagent = A(); agent.seen = 0",
    "dataclass": COUNT + "agent = dataclasses.make_dataclass('A', ['seen'])(0)",
    "slots": COUNT + "agent = dataclasses.make_dataclass('A', ['seen'], slots=True)(0)",
    "dict": "tree, agent = Set('seen', lambda a: a['seen'] + 1), {'seen': 0}",
    "blackboard": COUNT + "agent = Blackboard(seen=0)",
    "named tuple": """
        agent = collections.namedtuple("A", "seen")([])
        tree = Effect(lambda a: a.seen.append(1))""",
    "dict with __getattr__": """
        class A(dict):
            __getattr__, __setattr__ = dict.__getitem__, dict.__setitem__
        tree, agent = Set("seen", lambda a: a.seen + 1), A(seen=0)""",
    "dict that is its own __dict__": """
        class A(dict):
            def __init__(self): self.__dict__ = self; self.seen = 0
        def count(a): a.seen += 1
        tree, agent = Effect(count), A()""",
    "__getattr__ that passes on": """
        class A:
            def __init__(self): self.body, self.seen = Blackboard(step=2), 0
            def __getattr__(self, key): return getattr(self.body, key)
        tree, agent = Set("seen", lambda a: a.seen + a.step), A()""",
    "own __deepcopy__ that shares a lock": """
        import threading
        class A:
            def __init__(self, seen, lock): self.seen, self.lock = seen, lock
            def __deepcopy__(self, memo): return A(self.seen, self.lock)
        tree, agent = Set("seen", lambda a: a.seen + 1), A(0, threading.Lock())""",
    "own __deepcopy__ that is shallow": """
        class A:
            def __deepcopy__(self, memo): return __import__("copy").copy(self)
        tree, agent = Effect(lambda a: a.seen.append(1)), A()
        agent.seen = []""",
    "own __deepcopy__ that loses a field": """
        class A:
            __slots__ = "seen"
            def __deepcopy__(self, memo): return A()
        tree, agent = Set("seen", lambda a: a.seen + 1), A()
        agent.seen = 5""",
    "__getattr__ that answers anything": """
        class A:
            def __getattr__(self, key): return lambda *arguments: True
        tree, agent = Set("seen", lambda a: a.seen + a.drive()), A()
        agent.seen = 0""",
    "module in a field": COUNT + "agent = Blackboard(seen=0, dice=random, root=np.sqrt)",
    "views of one array": """
        grid = np.arange(12.0).reshape(3, 4)
        corner = grid.T[::-1, 1:]
        def add(a): a.row += 1; return [a.grid.sum(), corner[0, 0]]
        tree, agent = Set("seen", add), Blackboard(grid=grid, row=grid[1])""",
    "list on the class": """
        class Base: trail = []
        class A(Base):
            def ask(self): self.trail.append(1); return len(self.trail)
        tree, agent = Set("seen", A.ask), A()""",
    "counter on the class": """
        class A:
            count = 0
            def ask(self): A.count += 1; return A.count
        tree, agent = Set("seen", A.ask), A()""",
    "lambda over self": """
        class A:
            def __init__(self): self.seen, self.ask = 0, lambda: self.seen + 1
        tree, agent = Set("seen", lambda a: a.ask()), A()""",
    "bound method": """
        class A:
            def __init__(self): self.seen, self.ask = 0, self.more
            def more(self): return self.seen + 1
        tree, agent = Set("seen", lambda a: a.ask()), A()""",
    "method of a built-in": ASK + "s = [1, 2, 3, 4, 5, 6]; agent = Blackboard(s=s, ask=s.pop)",
    "weak references": """
        class Eye:
            def __init__(self, owner):
                self.owner, self.same = weakref.ref(owner), weakref.proxy(owner)
        agent = Blackboard(seen=1); agent.eye = Eye(agent)
        tree = Set("seen", lambda a: a.eye.owner().seen + a.eye.same.seen)""",
    "iterator": "tree = Set('seen', lambda a: next(a.it)); agent = Blackboard(it=iter(range(9)))",
    "own Random": ASK + "r = random.Random(1); agent = Blackboard(r=r, ask=r.random)",
    "deep graph": CELL + "kind = list" + GRID,
    "deep graph of tuples": CELL + "kind = tuple" + GRID,
    "deep graph of sets, hashed by value": CELL
    + "    def __hash__(self): return hash((self.x, self.y))\nkind = set"
    + GRID,
    "deep graph with slots": CELL
    + "    __slots__ = 'x', 'y', 'visits', 'near'\nkind = list"
    + GRID,
    "long chain of dicts": """
        link = None
        for i in range(5000): link = {"i": i, "next": link}
        def follow(a): a._link = a._link["next"]; return a._link["i"]
        tree, agent = Set("seen", follow), Blackboard(_link=link)""",
    "list that a global names too": """
        ROUTE = list(range(9))
        tree = Set("seen", lambda a: a.route.pop() + len(ROUTE))
        agent = Blackboard(route=ROUTE)""",
    "constant that is told by identity": """
        class Mode: pass
        IDLE, BUSY = Mode(), Mode()
        NEXT = {IDLE: BUSY, BUSY: IDLE}
        def turn(a): a.mode = NEXT[a.mode]; return a.mode is IDLE
        tree, agent = Set("seen", turn), Blackboard(mode=IDLE)""",
}


@pytest.mark.parametrize("kind", AGENTS)
def test_each_kind_of_agent_is_recorded_truly(kind):
    assert_recorded_truly(AGENTS[kind])


X = ".position.x"
WAYS = {
    "list": f"foxes = [fox]; see(lambda d: foxes[0]{X})",
    "nested containers": f"zoo = {{'a': ({{fox}},)}}; see(lambda d: min(zoo['a'][0]){X})",
    "key of a dict": "fear = {fox: 2}; see(lambda d: fear[d.world['fox']] * d.world.ticks)",
    "deque": f"q = collections.deque([fox]); see(lambda d: q[0]{X})",
    "queue": f"q = queue.Queue(); q.put(fox); see(lambda d: q.queue[0]{X})",
    "array": f"a = np.array([fox]); see(lambda d: a[0]{X})",
    "weak set": f"s = weakref.WeakSet([fox]); see(lambda d: min(s){X})",
    "iterator": f"it = itertools.repeat(fox); see(lambda d: next(it){X})",
    "list that the tree changes": """
        prey = [fox] * 9
        see(lambda d: prey.pop().position.x + len(prey))""",
    "closure": f"see((lambda foxes: lambda d: foxes[0]{X})([fox]))",
    "default": f"see(lambda d, foxes=[fox]: foxes[0]{X})",
    "keyword default": f"see(lambda d, *, foxes=[fox]: foxes[0]{X})",
    "namespace": f"env = types.SimpleNamespace(fox=fox); see(lambda d: env.fox{X})",
    "frozen slots": f"""
        env = dataclasses.make_dataclass("Env", ["fox"], slots=True, frozen=True)(fox)
        see(lambda d: env.fox{X})""",
    "attribute of a class": f"class Env: enemy = fox\nsee(lambda d: Env.enemy{X})",
    "attribute of a function": f"def f(d): return f.enemy{X}\nf.enemy = fox; see(f)",
    "globals()": f"see(lambda d: globals()['fox']{X})",
    "part of the world": """
        board = world.blackboard; board.n = 0
        def count(d): board.n += 1; return d.world.blackboard.n
        see(count)""",
    "the world's random numbers": "roll = world.random.random; see(lambda d: roll())",
    "method of the agent": f"""
        class Duck(Sprite):
            def fox_x(self): return fox{X}
        watch(Set("seen", lambda d: d.fox_x()), Duck)""",
    "override": f"""
        class Bird(Sprite):
            def fox_x(self): return 0
        class Duck(Bird):
            def fox_x(self): return fox{X}
        watch(Set("seen", Bird.fox_x), Duck)""",
    "property": f"""
        class Duck(Sprite):
            fox_x = property(lambda self: fox{X})
        watch(Set("seen", lambda d: d.fox_x), Duck)""",
    "static method": f"""
        class Tools:
            @staticmethod
            def fox_x(): return fox{X}
        see(lambda d: Tools.fox_x())""",
    "sprite's update": f"""
        class Duck(Sprite):
            def update(self): self.seen = fox{X}
        watch(None, Duck)""",
    "world's update": """
        class Lake(World):
            def update(self): duck.seen += 1
        world = Lake(); duck = watch(None)""",
    "function in a field": f"watch(Set('seen', lambda d: d.sense()), sense=lambda: fox{X})",
    "partial": f"see(functools.partial(lambda d, foxes: foxes[0]{X}, foxes=[fox]))",
    "decorator": f"""
        import contextlib
        foxes = [fox]
        @contextlib.contextmanager
        def place(): yield foxes[0]{X}
        def look(d):
            with place() as x: return x
        see(look)""",
    "table of functions": f"senses = {{'x': lambda: fox{X}}}; see(lambda d: senses['x']())",
    "callable object": f"""
        class Eye:
            def __init__(self, on): self.on = on
            def __call__(self, d): return self.on{X}
        see(Eye(fox))""",
    "method of a helper": f"""
        class Eye:
            def __init__(self, on): self.on = on
            def look(self, d): return self.on{X}
        see(Eye(fox).look)""",
    "Set": f"watch(Sequence(Set('at', fox), Set('seen', lambda d: d.at{X})))",
    "Set with a list": f"watch(Sequence(Set('at', [fox]), Set('seen', lambda d: d.at[0]{X})))",
    "MoveTo": "watch(Sequence(Set('seen', lambda d: d.position), MoveTo(fox)))",
    "own node": f"""
        class Eye(Node):
            def __init__(self, on): super().__init__(); self._on = on
            def tick(self, run): run.agent.seen = self._on{X}; return SUCCESS
        watch(Eye(fox))""",
    "transition": f"""
        foxes = [fox]
        states = {{"a": Set("seen", 1), "b": Set("seen", 2)}}
        move = Transition("a", "b", when=lambda d: foxes[0]{X} > 20)
        watch(Repeat(StateMachine(states, move)))""",
    "spawned node": f"plan = Set('seen', lambda d: fox{X}); watch(Spawn(lambda d: plan))",
    "generator action": f"""
        foxes = [fox]
        def stare(d):
            for each in foxes:
                while True: d.seen = each{X}; yield
        watch(Action(stare))""",
    "world already stepped": f"""
        foxes = [fox]
        watch(Spawn(lambda d: Action(lambda _: setattr(d, "seen", foxes[0]{X}) or RUNNING)))
        world.step()""",
    "global that the tree assigns": """
        target = fox
        class Duck(Sprite):
            def swap(self):
                global target
                target = self if target.name == "fox" else self.world["fox"]
                return target.position.x
        watch(Set("seen", lambda d: d.swap()), Duck); world.step()""",
    "sprites that stand still": """
        flowers = [world.add(Sprite((x, 100), nectar=9)) for x in (290, 500)]
        def sip(d):
            flower = min(flowers, key=lambda f: f.position.distance_to(d.position))
            flower.nectar -= flower in d.world.neighbours(d, 50)
            return flower.nectar
        see(sip)""",
}


@pytest.mark.parametrize("way", WAYS)
def test_each_way_to_reach_the_original_leads_to_the_copy(way):
    assert_recorded_truly(WAYS[way], FOX)


@pytest.mark.parametrize("reading", ["helpers.fox_x()", "helpers.fox.position.x", "imported()"])
def test_so_does_a_module_of_the_users(reading, monkeypatch):
    helpers = ModuleType("helpers")
    exec("def fox_x(): return fox.position.x", vars(helpers))
    monkeypatch.setitem(sys.modules, "helpers", helpers)
    source = f"""
        import helpers
        helpers.fox = fox
        def imported():
            from helpers import fox
            return fox.position.x
        see(lambda d: {reading})"""
    assert_recorded_truly(source, FOX)


def test_two_views_of_one_world_do_not_disturb_each_other():
    names = run_cell(WAYS["list"], FOX)
    one, other = debug(names["world"]), debug(names["world"])
    one.step(3)
    other.drag("fox", (200, 0))
    other.step()
    one.step()
    assert (one.world["duck"].seen, other.world["duck"].seen) == (30, 200)
    assert names["foxes"] == [names["fox"]]


def test_a_breakpoint_reaches_the_views_own_too():
    names = run_cell(WAYS["method of the agent"], FOX)
    view = debug(names["world"])
    view.show("duck")
    view.break_on(lambda duck: duck.fox_x() > 25)
    view.step(9)
    assert view.at == 3


def test_and_so_do_a_prediction_and_its_answer():
    world = run_cell(WAYS["list"], FOX)["world"]

    def answer(world):
        return record(world, ticks=3).of("duck")[3].values["seen"]

    question = predict("What does the duck see?", world, options=[0, 20], answer=answer, tick=3)
    question.choose(20)
    assert question.correct
    assert question.state.debugger.world["duck"].seen == 20


def test_variables_are_put_back_after_an_error():
    names = run_cell("foxes = [fox]; see(lambda d: foxes[1])", FOX)
    with pytest.raises(IndexError):
        record(names["world"])
    assert names["foxes"] == [names["fox"]]


def test_what_does_not_lead_to_the_original_is_still_shared():
    source = "log = []; env = {'fox': fox, 'log': log}; see(lambda d: env['log'].append(1))"
    names = run_cell(source, FOX)
    record(names["world"], ticks=3)
    assert names["log"] == [1, 1, 1]


def test_the_walk_keeps_out_of_libraries_and_of_globals_that_no_function_names():
    source = """
        import logging
        unrelated, logger, view = [[i] for i in range(1000)], logging.getLogger(), debug(world)
        def leaf(d): return logger, view, np, random"""
    assert len(reach.reached([run_cell(source, FOX)["leaf"]])) < 15


def test_a_holder_that_cannot_be_copied_is_refused_with_its_name():
    names = run_cell("targets = (each for each in [fox] * 9); see(lambda d: next(targets))", FOX)
    with pytest.raises(TreeError, match=r"cannot copy `targets`.*holds a generator. Use a list"):
        record(names["world"])


@pytest.mark.parametrize(
    ("field", "kind"),
    [
        (threading.Lock, "lock"),
        (lambda: [{"deep": sys.__stdin__}], "TextIOWrapper"),
        (lambda: (n for n in range(3)), "generator"),
    ],
)
def test_an_agent_that_cannot_be_copied_is_used_with_a_warning_that_names_the_field(field, kind):
    agent = Blackboard(n=0, link=field())
    with pytest.warns(UserWarning, match=f"runs the original.*`Blackboard.link` holds a {kind}"):
        rec = record(Set("n", lambda a: a.n + 1), agent, ticks=2)
    assert (agent.n, [each.kind for each in rec.warnings]) == (2, ["original"])


class Single:
    def __deepcopy__(self, memo):
        return self


@pytest.mark.parametrize("agent", [Single(), Single])
def test_so_is_one_whose_copy_is_itself(agent):
    with pytest.warns(UserWarning, match="runs the original.*is the same object"):
        record(Stub("a"), agent)


def test_so_is_a_world_that_is_part_of_the_way_through_a_generator():
    flock = Flock(count=3)
    flock.step()
    with pytest.warns(UserWarning, match="run of `soar` holds a generator.*before you step it"):
        record(flock, ticks=1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("make", [Pond, Patrol, lambda: Flock(count=30, hawk=False)])
def test_any_other_world_that_has_been_stepped_is_copied(make):
    world = make()
    world.step()
    rec = record(world, ticks=5)
    for _ in range(5):
        world.step()
    for sprite in world.sprites:
        assert rec.of(sprite.name)[5].values["position"] == list(sprite.position)


@pytest.mark.filterwarnings("error")
def test_a_long_line_of_sprites_that_each_follow_the_next_is_copied():
    world, ahead = World(), None
    for x in range(500):
        ahead = world.add(Sprite((x, 0), ahead=ahead))
    world.leader = ahead
    vars(world).update(_sprites=dict(reversed(world._sprites.items())))
    world.add(Sprite(), Action(lambda sprite: sprite.world.leader.ahead in sprite.world.sprites))
    assert str(record(world, ticks=1)[1].status) == "SUCCESS"


def test_a_class_for_an_agent_and_swapped_arguments_are_told_their_fix():
    class Cat:
        pass

    with pytest.warns(UserWarning, match=r"Cat is a class. Add the brackets: Cat\(\)"):
        record(Wait(), Cat)
    with pytest.raises(TreeError, match="The tree comes first"):
        record(Cat(), Wait())
