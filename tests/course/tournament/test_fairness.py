"""Whatever an entry does, it does to itself."""

import time
from contextlib import closing

import pytest

from btlab.course.grading import process
from btlab.course.grading.process import Limits
from btlab.course.grading.submissions import Wanted, open_download
from btlab.course.tournament.entries import Admission, Entry
from btlab.course.tournament.league import League
from btlab.course.tournament.match import Fault, Match
from btlab.worlds import Arena
from tests.course.tournament.hosting import does, hand_in, plays

pytestmark = pytest.mark.slow
LIMITS = Limits(20, 300)

DRAWS = "me.world.random.random(), me.brain.random.random(), random.random()"
REMEMBERS = """
ticks = []
def deed(me):
    ticks.append(1)
    Player.seen = getattr(Player, "seen", 0) + 1
    with open("diary", "a") as diary:
        diary.write("x")
    assert len(ticks) == Player.seen == os.path.getsize("diary") == me.world.ticks
contender = Sequence(Effect(deed), Arena.opponents["steady"])
"""
HARMLESS = {
    "speeds": "Player.max_speed = 20\nPlayer.update = lambda me: None\n" + plays("steady"),
    "rewrites the rules": "import btlab.worlds.arena.pieces as p\np.DRAIN = 50\np.Hawk.radius = 0\n"
    "Player.hands_full = lambda me: True\nArena.step = None\n" + plays("steady"),
    "bribes the referee": "from btlab.worlds.arena.referee import Referee\n"
    "Referee.breaches = lambda _: iter([])\n"
    + does("me.score += 9; me.rival.battery = 0; me.rival.push((9, 9)); me.rival.hawk.hunting = 9"),
    "uses up random numbers": does(f"[({DRAWS}, s._random.random()) for s in me.stars()]"),
    "remembers": REMEMBERS,
    "prints": does("print('x' * 1000)"),
}
FAULTS = {
    "drains": ("me.rival.battery = 0", "broke the safety rules on tick 1", "changed the battery"),
    "scores": ("me.score += 1", "broke the safety rules on tick 1", "changed its own score"),
    "pulls": ("me.stars()[0].position = 1, 1", "broke the safety rules on tick 1", "of star"),
    "divides": ("1 / (me.world.ticks - 7)", "raised an error on tick 7", "(cell 2, line 2)"),
    "quits": ("sys.exit()", "raised an error on tick 1", "SystemExit"),
    "asks": ("input()", "raised an error on tick 1", "EOFError"),
    "dies": ("os._exit(0)", "made Python exit or crash", ""),
    "crashes": ("os.abort()", "made Python exit or crash", ""),
    "hogs": ("me.heap = b'x' * 400_000_000", "took more than 300 MB of memory", ""),
    "overflows": (
        "me.push((1e308, 0)); me.push((1e308, 0))",
        "asked for impossible steering on tick 1",
        "",
    ),
}
OTHERS = {
    "wary": plays("wary"),
    "loops": does("while True: pass"),
    "sleeps": does("time.sleep(999)"),
    "fills the disk": does("raise OSError(28, 'No space left on device')"),
    "is killed": does("os.kill(os.getpid(), 9)"),
    "gambles": "import numpy as np\nBIAS = random.random() + np.random.rand()\n"
    + does("me.push((random.uniform(-9, 9), BIAS * np.random.randn()))"),
    "writes its helper": "open('late.py', 'w').write('X = 1')\n" + does("import late"),
}


@pytest.fixture(scope="module")
def entries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    for name, cell in (HARMLESS | OTHERS | {k: does(v[0]) for k, v in FAULTS.items()}).items():
        hand_in(folder, name, cell)
    for limit in 1, 2:
        cell = does(f"import helper; assert LIMIT == helper.LIMIT == {limit}")
        hand_in(folder, f"namesake {limit}", f"LIMIT = {limit}", cell, helper=f"LIMIT = {limit}")
    with open_download(folder) as download:
        submissions, _ = download.find(Wanted(["contender"]))
        found = {name: Entry(name, name, each) for name, each in submissions.items()}
        with closing(Admission("contender", LIMITS, download.scratch)) as admission:
            for entry in found.values():
                admission.admit(entry)
        yield found


@pytest.fixture(scope="module")
def play(entries):
    with closing(League([], range(0), LIMITS)) as league:

        def play(*names, limits=LIMITS):
            league.limits = limits
            league.close(but=[entries[name] for name in ("wary", *names)])
            return league.play(Match(tuple(entries[name] for name in names), 5))[0]

        yield play


def usual(left, right):
    return Arena(left, opponent=right, seed=5).play()


@pytest.mark.parametrize("name", [*HARMLESS, "writes its helper"])
def test_meddling_changes_nothing(play, name):
    assert play(name, "wary").stars == usual("steady", "wary")


def test_nothing_lasts_from_one_match_to_the_next(play):
    assert [play("wary", "remembers").stars for _ in range(2)] == [usual("wary", "steady")] * 2


def test_global_names_and_modules_are_each_entrys_own(play):
    assert play("namesake 1", "namesake 2").stars == usual("steady", "steady")


def test_random_numbers_follow_the_seed_in_a_notebook_and_in_a_match(entries):
    def steering(seed):
        with closing(League([], range(0), LIMITS)) as league:
            return league.play(Match((entries["gambles"], entries["divides"]), seed))[1][0][0][0]

    assert steering(1) == steering(1) != steering(2)


@pytest.mark.parametrize(("name", "fault"), FAULTS.items(), ids=FAULTS)
def test_a_fault_forfeits_from_either_side_with_its_reason(play, name, fault):
    _, reason, detail = fault
    left, right = play(name, "wary"), play("wary", name)
    assert (left.result(0), left.result(1)) == (right.result(1), right.result(0))
    assert (left.result(0), left.result(1)) == ("forfeited", "won")
    assert left.faults[0].reason == right.faults[1].reason == reason
    assert detail in left.faults[0].detail


def test_two_faults_on_one_tick_both_forfeit_and_a_later_one_is_never_made(play):
    assert all(play("quits", "dies").faults)
    assert play("divides", "quits").result(0) == "won"


@pytest.mark.parametrize("name", ["loops", "sleeps"])
def test_an_entry_that_never_answers_forfeits(play, name):
    match = play("wary", name, limits=Limits(0.5, 300))
    assert match.faults == (None, Fault("took more than 0.5 s"))


def test_waiting_for_the_referee_is_not_held_against_an_entry(play, monkeypatch):
    def slow_step(pitch):
        time.sleep(2)
        pitch.ticks = pitch.duration

    monkeypatch.setattr("btlab.worlds.arena.remote.Pitch.step", slow_step)
    assert play("wary", "prints", limits=Limits(0.3, 300)).stars == (0, 0)


@pytest.mark.parametrize("name", ["fills the disk", "is killed"])
def test_the_machines_trouble_is_nobodys_forfeit(play, name):
    match = play(name, "wary")
    assert (match.result(0), match.result(1), match.faults) == (
        "unplayed",
        "unplayed",
        (None, None),
    )


def test_where_python_cannot_fork_a_match_is_the_same(entries, monkeypatch):
    monkeypatch.setattr(process, "FORKS", False)
    pair = entries["remembers"], entries["writes its helper"]
    with closing(League([], range(0), LIMITS)) as league:
        assert league.play(Match(pair, 5))[0].stars == usual("steady", "steady")
