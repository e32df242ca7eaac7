"""On trees that spawn and switch, every view of a node agrees with a direct run."""

from collections import defaultdict
from random import Random

import pytest

from btlab import Blackboard, Brain, debug, record
from btlab.tracing.model import path_text
from btlab.trees import Run
from btlab.views.debugger.breakpoints import WHEN, OnNode
from btlab.views.debugger.marks import paint
from btlab.views.tree.diagram import paint_data
from tests.random_trees import GROWING, Grower
from tests.views.export.players import Player

TICKS = 8
KINDS = ("Action", "Condition", "Stub", "Sequence", "Selector", "Parallel", "Timeout")
KINDS += (*GROWING * 3, "SetTree", "SetTree")
SEEDS = range(40)
WORDS = {
    "success": ("succeeded",),
    "failure": ("failed",),
    "running": ("is running",),
    "halted": ("was halted",),
    "idle": ("did not run",),
}


def direct_run(trees, monkeypatch):
    """Return, for each tick and node's name, a (path, outcome, afresh) for each thing it did.

    It listens to the engine's own `tick` and `halt`, and so shares no code with recordings.
    """
    brain, ticks, tick, halt = Brain(trees, Blackboard()), [], Run.tick, Run.halt

    def ticking(run):
        afresh = run.status is None or run.status.value != "running"
        status = tick(run)
        ticks[-1][run.node.name].append((run.path, status.value, afresh))
        return status

    def halting(run):
        was_running = run.status is not None and run.status.value == "running"
        halt(run)
        ticks[-1][run.node.name] += [(run.path, "halted", False)] * was_running

    with monkeypatch.context() as patch:
        patch.setattr(Run, "tick", ticking)
        patch.setattr(Run, "halt", halting)
        for _ in range(TICKS):
            ticks.append(defaultdict(list))
            brain.tick()
    return dict(enumerate(ticks, 1))


def should_stop(when, doings):
    afresh_only = when in ("starts", "begins running")
    wanted = {
        "starts": ("success", "failure", "running"),
        "begins running": ("running",),
        "succeeds": ("success",),
        "fails": ("failure",),
        "is halted": ("halted",),
    }[when]
    return any(what in wanted and (afresh or not afresh_only) for _, what, afresh in doings)


class Seeded(Grower):
    """Hypothesis favours tiny trees, in which nothing is spawned twice."""

    def pick(self, *options):
        return self.draw.choice(options)

    def flag(self):
        return self.pick(True, False)


def forest(seed):
    grower = Seeded(Random(seed), KINDS)
    return {name: grower.node(3, may_stop=False) for name in ("day", "night")}


def test_many_of_the_trees_switch_and_spawn_a_node_at_several_paths():
    switching = moving = 0
    for seed in SEEDS:
        frames = record(forest(seed), ticks=TICKS)[1:]
        places = {(it.name, path) for frame in frames for path, it in frame.trace.walk()}
        switching += len({frame.tree for frame in frames}) > 1
        moving += len(places) > len({name for name, _ in places})
    assert min(switching, moving) >= len(SEEDS) / 4


@pytest.mark.parametrize("seed", SEEDS)
def test_colour_sentence_timeline_breakpoints_and_export_agree_with_a_direct_run(seed, monkeypatch):
    trees = forest(seed)
    truth, view = direct_run(trees, monkeypatch), debug(trees, Blackboard(), ticks=TICKS)
    recording, state = view.recording, view.state
    player, lanes = Player(recording), recording.timeline()
    first_seen = {}
    for frame in recording[1:]:
        for path, node in frame.trace.walk():
            first_seen.setdefault(node.name, (frame.tick, path, node))
    for name, (seen_on, clicked, node) in first_seen.items():
        view.seek(seen_on)
        view.select(clicked)
        breakpoints = [OnNode(state.frame, state.selection.place, when) for when in WHEN]
        for tick in range(1, TICKS + 1):
            view.seek(tick)
            doings = truth[tick][name]
            left = {path: what for path, what, _ in doings}

            ringed, painted = state.selected_path, paint_data(state.trace, **paint(state, []))
            assert ringed is None or state.trace.node(ringed).name == name
            assert ringed is not None or not left
            outcome = left.get(ringed, "idle")
            assert left.keys() <= set(state.trace.paths_of(state.selection.identity))
            for path, what in left.items():
                assert painted["states"][path_text(path)] == what

            said = view.caption.partition(f"`{node.title}`")[2].split(":")[0].split(" because")[0]
            assert any(word in said for word in WORDS[outcome]), view.caption

            if node.shape != "control":
                spans = [span for lane in lanes if lane.name == node.title for span in lane.spans]
                shown = [span.state for span in spans if span.first <= tick <= span.last]
                assert sorted(shown) == sorted(left.values())

            for each in breakpoints:
                assert each.is_hit(state.revisit, tick) == should_stop(each.when, doings)

            assert player.follow(clicked, seen_on, tick) == (ringed, view.caption)
            assert player.states(tick).get(ringed, "idle") == outcome
