import logging
from enum import Enum
from functools import partial, wraps

import numpy as np
import pytest

import btlab as bt
from btlab import FAILURE, RUNNING, SUCCESS, Action, Blackboard, Brain, Condition, Effect, Set


def answers(tree, agent=None, events=(None,)):
    brain = Brain(tree, agent)
    return [brain.tick(event) for event in events]


@pytest.mark.parametrize(
    ("leaf", "returned", "status"),
    [
        *[(Condition, yes, SUCCESS) for yes in (True, 1, "no", [0], SUCCESS, np.True_)],
        *[(Condition, no, FAILURE) for no in (False, 0, "", [], FAILURE, np.False_)],
        *[(Action, yes, SUCCESS) for yes in (True, SUCCESS, np.True_)],
        *[(Action, no, FAILURE) for no in (False, FAILURE, np.False_)],
        *[(Effect, anything, SUCCESS) for anything in (None, False, FAILURE, RUNNING)],
        (Action, RUNNING, RUNNING),
    ],
)
def test_a_leaf_reads_what_its_function_returns(leaf, returned, status):
    assert answers(leaf(lambda agent: returned)) == [status]


@pytest.mark.parametrize(
    ("returned", "status"), [(None, SUCCESS), (True, SUCCESS), (False, FAILURE), (FAILURE, FAILURE)]
)
def test_a_generator_runs_at_each_yield_and_answers_what_it_returns(returned, status):
    def steps(agent):
        yield
        return returned

    for fn in (steps, lambda agent: steps(agent)):
        assert answers(Action(fn), events=range(4)) == [RUNNING, status] * 2


def test_a_halt_runs_finally_and_on_halt_but_not_on_finish():
    def steps(log):
        try:
            yield
        finally:
            log.append("finally")

    hooks = {f"on_{w}": lambda log, w=w: log.append(w) for w in ("start", "halt", "finish")}
    brain = Brain(Action(steps, **hooks), [])
    for step in (brain.tick, brain.halt, brain.halt, brain.tick, brain.tick):
        step()
    assert brain.agent == ["start", "finally", "halt", "start", "finally", "finish"]


def test_yield_gives_each_later_event_and_yield_from_a_range_lets_them_pass():
    def listen(heard):
        heard.append((yield))

    def steps(heard, event):
        heard.append(event)
        heard.append((yield))
        yield from range(2)
        yield from listen(heard)

    heard = []
    assert answers(Action(steps), heard, "abcde")[-1] is SUCCESS
    assert heard == ["a", "b", "e"]


def test_hooks_may_ask_for_the_event_and_there_is_none_between_ticks():
    def note(log, *, event):
        log.append(event)

    brain = Brain(Action(lambda log: RUNNING, on_start=note, on_halt=note), [])
    brain.tick("go")
    brain.halt()
    assert brain.agent == ["go", None]


def duck_class(sound):
    class Duck:
        def speak(self, times=1):
            self.said = sound * times

    return Duck


Duck = duck_class("quack")


class Goose(Duck):
    def speak(self, times=1, event=None):
        self.said = event * times


@wraps(Duck.speak)
def whisper(duck):
    duck.said = "hush"


@pytest.mark.parametrize(
    ("fn", "agent", "said"),
    [
        pytest.param(Duck.speak, Duck(), "quack", id="own class"),
        pytest.param(Duck.speak, Goose(), "honk", id="override"),
        pytest.param(partial(Duck.speak, times=2), Goose(), "honkhonk", id="partial"),
        pytest.param(Duck.speak, duck_class("peep")(), "peep", id="class defined again"),
        pytest.param(Duck.speak, Blackboard(), "quack", id="unrelated class"),
        pytest.param(whisper, Goose(), "hush", id="wrapper with the method's name"),
    ],
)
def test_a_method_is_looked_up_on_the_agents_own_class(fn, agent, said):
    answers(Effect(fn), agent, ["honk"])
    assert agent.said == said


def test_a_method_that_is_assigned_later_wins_even_after_the_node_has_run():
    cls = duck_class("quack")
    tree, duck = Effect(cls.speak), cls()
    answers(tree, duck)
    for sound in "hiss", "peep":
        cls.speak = lambda duck, sound=sound: setattr(duck, "said", sound)
        answers(tree, duck)
        assert duck.said == sound


def test_a_method_that_its_class_made_into_a_leaf_is_still_called():
    class Bee:
        @Condition
        def is_hungry(self):
            return True

    assert answers(Bee.is_hungry, Bee()) == [SUCCESS]


def test_one_node_serves_agents_of_different_classes():
    tree, birds = Effect(Duck.speak), [Duck(), Goose(), Duck()]
    for bird in birds:
        answers(tree, bird, ["honk"])
    assert [bird.said for bird in birds] == ["quack", "honk", "quack"]


def test_a_method_of_some_other_object_is_given_the_agent():
    visitors = []
    answers(Effect(visitors.append), "duck")
    assert visitors == ["duck"]


@pytest.mark.parametrize("agent", [Blackboard(count=1), {"count": 1}])
def test_set_calls_a_function_with_the_agent(agent):
    answers(Set("count", lambda agent: agent["count"] * 2), agent, range(3))
    assert agent["count"] == 8


def test_set_never_shares_a_list_dict_or_set():
    tree, one, other = Set("bag", {"items": [set()]}), Blackboard(), Blackboard()
    answers(tree, one)
    one.bag["items"][0].add("fish")
    answers(tree, other)
    assert other.bag == {"items": [set()]}


def test_log_writes_text_or_what_a_function_returns(caplog):
    with caplog.at_level(logging.INFO, "btlab"):
        answers(bt.Sequence(bt.Log("100%s"), bt.Log(lambda agent: agent.n)), Blackboard(n=3))
    assert caplog.messages == ["100%s", "3"]


def test_a_machine_stores_its_state_on_the_agent_and_reads_none_as_the_first():
    Mode = Enum("Mode", "WALK REST")
    states = {Mode.WALK: bt.Stub("walk"), Mode.REST: bt.Wait()}
    move = bt.Transition(Mode.WALK, Mode.REST, on=SUCCESS)
    agent = Blackboard(mode=None)
    answers(bt.StateMachine(states, move, stored_in="mode"), agent)
    assert agent.mode is Mode.REST
