"""Data on a class is recorded from tick 0, before any tick has assigned it."""

from btlab import Effect, Sprite, Stub, TileWorld, debug, record
from btlab.worlds import Maze


def test_an_agents_class_data_is_recorded_however_it_changes():
    class Base:
        steps, trail, hidden, _private = 0, [], 1, 2

    class Walker(Base):
        total = 0
        hidden = property(lambda self: 1 / 0)

        def walk(self):
            self.steps += 1
            self.trail.append(self.steps)
            Walker.total += 10

    rec = record(Effect(Walker.walk), Walker(), ticks=2)
    assert [frame.values for frame in rec] == [
        {"steps": 0, "trail": [], "total": 0},
        {"steps": 1, "trail": [1], "total": 10},
        {"steps": 2, "trail": [1, 2], "total": 20},
    ]
    assert (Walker.trail, Walker.total) == ([], 0)


def test_class_data_with_its_own_getattr_is_recorded():
    class Settings(dict):
        __getattr__ = dict.__getitem__

    class Walker:
        settings = Settings(speed=2)

    assert record(Stub("wait"), Walker(), ticks=1)[1].values == {"settings": {"speed": 2}}


def test_a_worlds_class_data_is_recorded_but_not_its_map():
    class Game(TileWorld):
        map, pace, score, winner = "   ", 5, 0, None

        def update(self):
            if self.ticks == 2:
                self.score, self.winner = self.score + 1, "me"

    game = Game()
    game.add(Sprite((15, 15)), Stub("wait"))
    rec = record(game, ticks=2)
    assert [(frame.world["score"], frame.world["winner"]) for frame in rec] == [
        (0, None),
        (0, None),
        (1, "me"),
    ]
    assert [row["score"] for row in rec.rows()] == [0, 0, 1]
    assert rec[0].world.keys().isdisjoint({"map", "pace"})


def test_the_end_of_a_game_can_be_found_and_stopped_at():
    maze = Maze(map="R...")
    end = record(maze, ticks=30).first(lambda frame: frame.world["outcome"])
    view = debug(maze)
    view.break_on(lambda runner: runner.world.outcome)
    view.step(30)
    maze.play()
    assert view.recording.ticks == end == maze.ticks < 30
