"""The notation in which the tables of traces are written.

A("RRS") is a leaf named A that answers one letter per call, and then repeats the last. The letter
X raises Oops. G("RS") is the same as a generator, when("TF") is a test that answers True or False
in that way, and E("S") is a leaf that also shows the event. scores(1, 3) is a score that is
1 and then 3.

    +A:R   A started and answered RUNNING       A:S   A resumed and answered SUCCESS
    !A     A was halted                         =R    the tree's answer, or =X if it raised Oops
    |      the next tick                        e=1   E saw the event 1; tick n has the event n
"""

from functools import partial
from itertools import chain, repeat
from pathlib import Path

import btlab
from btlab import FAILURE, RUNNING, SUCCESS, Action, Brain

STATUSES = {"S": SUCCESS, "F": FAILURE, "R": RUNNING}


class Oops(Exception):
    pass


def player(script):
    return chain(script, repeat(script[-1])).__next__


def when(script):
    letter = player(script)
    return lambda agent: answer(letter(), {"T": True, "F": False})


def scores(*numbers):
    number = player(numbers)
    return lambda agent: number()


def answer(letter, meanings=STATUSES):
    if letter == "X":
        raise Oops
    return meanings[letter]


class Tracer:
    """Makes leaves, and keeps the trace of what they do."""

    def __init__(self):
        self.words = []

    def leaf(self, name, script):
        letters = player(script)

        def tick(agent, event):
            letter = letters()
            started = self.words.pop() if self.words[-1:] == ["+"] else ""
            self.words.append(f"{started}{name}:{letter}")
            if name == "E":
                self.words.append(f"e={event}")
            return answer(letter)

        def steps(agent):
            while (status := tick(agent, None)) is RUNNING:
                yield
            return status

        return Action(
            steps if name == "G" else tick,
            on_start=lambda agent: self.words.append("+"),
            on_halt=lambda agent: self.words.append(f"!{name}"),
            name=name,
        )

    def run(self, brain, ticks):
        for tick in range(1, ticks + 1):
            try:
                self.words += [f"={brain.tick(tick).name[0]}", "|"]
            except Oops:
                self.words += ["=X", "|"]
        trace, self.words = " ".join(self.words[:-1]), []
        return trace


def thinks(ticks, *nodes):
    """Return a Planner's function, which thinks for `ticks` about each of `nodes` in turn."""
    ideas = player(nodes)

    def think(agent):
        yield from range(ticks)
        return ideas()

    return think


def trace(expression, ticks):
    """Run the tree, dict of trees or brain that `expression` makes."""
    tracer = Tracer()
    names = {name: getattr(btlab, name) for name in btlab.__all__ if name in expression}
    leaves = {name: partial(tracer.leaf, name) for name in "ABCDEG"}
    made = eval(expression, {**names, **leaves, "when": when, "scores": scores, "thinks": thinks})
    return tracer.run(made if isinstance(made, Brain) else Brain(made), ticks)


def cases():
    """Yield the title, expression and trace of every case in the tables."""
    for table in sorted(Path(__file__).with_name("cases").glob("*.txt")):
        for case in table.read_text(encoding="utf-8").strip().split("\n\n"):
            title, expression, expected = case.splitlines()
            yield title, expression, expected
