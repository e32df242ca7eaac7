"""Answers to lesson 12. tests/course/test_tried_answers.py explains the tables."""

PARTS = """
from btlab import *

Gunner = lesson12.Gunner
fetch, unlock, go = map(Action, [Robot.fetch_key, Robot.open_door, Robot.go_to_goal])
there, is_open = Condition(Robot.at_goal), Condition(Robot.door_is_open)
low, full, recharge = Condition(Robot.is_low), Condition(Robot.is_full), Action(Robot.recharge)
goal = ensure(Robot.at_goal, Robot.go_to_goal, door_open)
charged = Selector(Invert(low), recharge, memory=True)

load, approach, fire, enter = map(Action, [Gunner.load, Gunner.approach, Gunner.fire, Gunner.enter])
armed, close = ensure(Gunner.is_loaded, Gunner.load), ensure(Gunner.in_range, Gunner.approach)
inside, accessible = Condition(Gunner.is_inside), Condition(Gunner.is_accessible)

def breach(*needs):
    return ensure(Gunner.is_accessible, Gunner.fire, *needs)

def get_in(*needs):
    return ensure(Gunner.is_inside, Gunner.enter, *needs)
"""


def tree(source):
    return f"{PARTS}\nto_goal = survivor = storm = {source}"


NEEDLESS = "It went for a key that it had no use for."
FAILED = "There is still a way, yet the tree failed."
AWAY = "The tree succeeded away from the goal."
FLAT = "The battery ran flat."
EARLY = "The tree should succeed only when the tank is inside"
SILENT = "The tank has got inside, so the tree should succeed."
OUTSIDE = "The tank should be inside after"

WRONG = {
    "backchain": {
        "a list": (tree("Sequence(fetch, unlock, go, memory=True)"), NEEDLESS, "list of steps"),
        "a list without memory": (tree("Sequence(fetch, unlock, go)"), NEEDLESS, None),
        "the key is a need of the goal": (
            tree("ensure(Robot.at_goal, Robot.go_to_goal, key_in_hand, door_open)"),
            NEEDLESS,
            "only while the door is shut",
        ),
        "the door comes before the goal's condition": (
            tree("Sequence(door_open, ensure(Robot.at_goal, Robot.go_to_goal))"),
            NEEDLESS,
            "only until the robot is at the goal",
        ),
        "no needs": (tree("ensure(Robot.at_goal, Robot.go_to_goal)"), FAILED, None),
        "the need is only a condition": (
            tree("ensure(Robot.at_goal, Robot.go_to_goal, is_open)"),
            FAILED,
            None,
        ),
        "an open door is success": (tree("Selector(there, door_open, go)"), AWAY, None),
        "it remembers that the door was open": (
            tree("Selector(there, Sequence(door_open, go, memory=True))"),
            FAILED,
            None,
        ),
        "it sees to the door once": (
            tree("ensure(Robot.at_goal, Robot.go_to_goal, Once(door_open))"),
            FAILED,
            None,
        ),
        "it never ends": (tree("Repeat(goal)"), "It is there, but the tree has not", None),
        "ensure is not called": (tree("ensure"), "should be a tree", None),
    },
    "survive": {
        "no charging": (tree("goal"), FLAT, "never goes to charge"),
        "charging comes last": (tree("Selector(goal, Sequence(low, recharge))"), FLAT, None),
        "no memory": (
            tree("Sequence(Selector(Invert(low), recharge), goal)"),
            "It should charge to 100, and set off at",
            "needs memory",
        ),
        "no memory, in the shape of lesson 4": (
            tree("Selector(Sequence(low, recharge), goal)"),
            "It should charge to 100, and set off at",
            "needs memory",
        ),
        "a full battery is success": (
            tree("Selector(Sequence(low, recharge, memory=True), goal)"),
            AWAY,
            "a need, and not the goal",
        ),
        "it must always be full": (
            tree("Sequence(ensure(Robot.is_full, Robot.recharge), goal)"),
            "It is not there.",
            "whenever the battery is not full",
        ),
        "the top has memory": (tree("Sequence(charged, goal, memory=True)"), FLAT, None),
        "it charges only for the key": (
            tree("Selector(there, Sequence(Selector(is_open, Sequence(charged, door_open)), go))"),
            FLAT,
            None,
        ),
        "it breaks a rule of exercise 1": (
            tree("Sequence(charged, door_open, go)"),
            NEEDLESS,
            None,
        ),
        "Invert is left out": (
            tree("Sequence(Selector(low, recharge, memory=True), goal)"),
            "It is not there.",
            None,
        ),
    },
    "inside": {
        "it ends with fire": (tree("breach(armed, close)"), EARLY, "A hit is not the goal"),
        "a hit reaches the top": (
            tree("Selector(enter, Sequence(armed, close, fire))"),
            EARLY,
            None,
        ),
        "the needs are in the table's order": (
            tree("get_in(breach(close, armed))"),
            OUTSIDE,
            "the shell comes first",
        ),
        "the needs are in the table's order, with memory": (
            tree("get_in(Selector(accessible, Sequence(close, armed, fire, memory=True)))"),
            "may fail only on the tick of a miss",
            None,
        ),
        "it loads with a shell in hand": (tree("get_in(breach(load, close))"), OUTSIDE, None),
        "it loads only once": (tree("get_in(breach(Once(armed), close))"), "may fail only", None),
        "a list": (tree("Sequence(load, approach, fire, enter, memory=True)"), SILENT, None),
        "it never ends": (tree("Repeat(get_in(breach(armed, close)))"), SILENT, None),
    },
}

RIGHT = {
    "backchain": {
        "actions in place of conditions": tree("Selector(go, Sequence(fetch, unlock, go))"),
        "IfElse": tree("Selector(there, IfElse(Robot.door_is_open, go, Sequence(door_open, go)))"),
        "nearest the goal first": tree(
            "Selector(there, Sequence(is_open, go), Force(Selector(unlock, fetch), RUNNING))"
        ),
        "it rests after each success": tree("Sequence(goal, Wait(2), there)"),
    },
    "survive": {
        "it does not leave the goal to charge": tree("Selector(there, Sequence(charged, goal))"),
        "the branch of lesson 4, made to fail": tree(
            "Selector(Force(Sequence(low, recharge, memory=True), FAILURE), goal)"
        ),
        "charge is a need of the goal": tree(
            "ensure(Robot.at_goal, Robot.go_to_goal, charged, door_open)"
        ),
        "it fills up before it starts": tree("Sequence(Once(recharge), charged, goal)"),
    },
    "inside": {
        "it aims": tree("get_in(breach(armed, close, Action(Gunner.aim)))"),
        "it retries a list": tree(
            "Selector(inside, Sequence(Retry(Sequence(load, approach, fire, memory=True)), enter,"
            " memory=True))"
        ),
        "it drives up before it fetches a shell": tree(
            "get_in(Selector(accessible, Sequence(close, armed, close, fire, memory=True)))"
        ),
        "no conditions but one": tree(
            "Sequence(Selector(accessible, Sequence(armed, approach, fire)), enter)"
        ),
    },
}

HARMLESS = {}
