MORE = "from btlab import *\n"


def door(tree):
    return f"{MORE}from btlab.course.lesson02 import enter, open_door, unlock\ngo_in = {tree}"


def gunner(tree):
    return f"{MORE}from btlab.course.lesson02 import aim, fire, load, sees_target\ngunner = {tree}"


def sequence(*lines):
    return "\n    ".join(["def sequence(children):", *lines])


def loop(*lines, then="return SUCCESS"):
    return sequence("for child in children:", *(f"    {line}" for line in lines), then)


ASK = "reply = child()"
STOPS_SHORT = "On tick 1 it answered FAILURE, with the robot short of the flag"

WRONG = {
    "door": {
        "the table's order": (door("Sequence(enter, open_door, unlock)"), STOPS_SHORT, "is shut"),
        "opens first": (door("Sequence(open_door, unlock, enter)"), STOPS_SHORT, "is locked"),
        "opens last": (door("Sequence(unlock, enter, open_door)"), "FAILURE", "`enter` fails"),
        "never opens": (door("Sequence(unlock, enter)"), "FAILURE", "still shut"),
        "never unlocks": (door("Sequence(open_door, enter)"), STOPS_SHORT, None),
        "never enters": (
            door("Sequence(unlock, open_door)"),
            "SUCCESS, with the robot short",
            None,
        ),
        "a Selector": (door("Selector(unlock, open_door, enter)"), "SUCCESS, with the robot", None),
        "hides failure": (
            door("Force(Sequence(unlock, open_door, enter), SUCCESS)"),
            "With no key the tree should fail",
            None,
        ),
        "a list": (door("[unlock, open_door, enter]"), "should be a tree", None),
        "a leaf of the yard": (
            door("Sequence(has_power, unlock, open_door, enter)"),
            "not one of the given leaves",
            None,
        ),
    },
    "cannon": {
        "guard first": (gunner("Sequence(sees_target, load, aim, fire)"), "empty", "the loading"),
        "guard last": (gunner("Sequence(load, aim, fire, sees_target)"), "at nothing", "a guard"),
        "no guard": (gunner("Sequence(load, aim, fire)"), "at nothing", "Nothing holds `fire`"),
        "aims first": (gunner("Sequence(aim, load, sees_target, fire)"), "aiming", "spoils"),
        "never aims": (gunner("Sequence(load, sees_target, fire)"), "without aiming", None),
        "never fires": (gunner("Sequence(load, sees_target, aim)"), "should hit. 0 did", None),
        "the table's order": (gunner("Sequence(aim, fire, load, sees_target)"), "unloaded", None),
        "a timer": (gunner("Sequence(load, aim, Wait(6), fire)"), "at nothing", None),
    },
    "by_hand": {
        "asks all first": (
            sequence(
                "for reply in [child() for child in children]:",
                "    if reply is not SUCCESS: return reply",
                "return SUCCESS",
            ),
            "call children [1], once each. It called [1, 2]",
            "must not be asked",
        ),
        "passes RUNNING by": (
            loop("if child() is FAILURE: return FAILURE"),
            "return RUNNING. It returned SUCCESS",
            "RUNNING stops",
        ),
        "passes FAILURE by": (
            loop("if child() is RUNNING: return RUNNING"),
            "return FAILURE. It returned SUCCESS",
            "FAILURE stops",
        ),
        "returns too soon": (loop("return child()"), "It called [1].", "after one child"),
        "asks twice": (loop("if child() is not SUCCESS: return child()"), "called [1, 1]", None),
        "never calls": (loop("if child is not SUCCESS: return FAILURE"), "returned FAILURE", None),
        "a Selector": (
            loop(ASK, "if reply is not FAILURE: return reply", then="return FAILURE"),
            "should call children [1, 2]",
            None,
        ),
        "no last return": (
            loop(ASK, "if reply is not SUCCESS: return reply", then=""),
            "returned None",
            None,
        ),
        "True for SUCCESS": (
            loop(ASK, "if reply is not SUCCESS: return reply", then="return True"),
            "return SUCCESS. It returned True",
            None,
        ),
        "needs a child": (
            loop(ASK, "if reply is not SUCCESS: break", then="return reply"),
            "UnboundLocalError",
            None,
        ),
        "fails when empty": (
            sequence(
                "reply = FAILURE",
                "for child in children:",
                "    if (reply := child()) is not SUCCESS: break",
                "return reply",
            ),
            "With no children, it should return SUCCESS",
            None,
        ),
    },
}

RIGHT = {
    "door": {
        "nested": door("Sequence(unlock, Sequence(open_door, enter), name='go in')"),
        "a step twice": door("Sequence(unlock, open_door, unlock, enter)"),
        "memory": door("Sequence(unlock, open_door, enter, memory=True)"),
        "backwards from the goal": door("Selector(enter, Sequence(unlock, open_door, enter))"),
    },
    "cannon": {
        "aims while it waits": gunner("Sequence(load, aim, sees_target, fire)"),
        "two guards": gunner("Sequence(load, sees_target, aim, sees_target, fire)"),
        "aims twice": gunner("Sequence(aim, load, aim, sees_target, fire)"),
        "reloads at once": gunner("Sequence(load, sees_target, aim, fire, load)"),
    },
    "by_hand": {
        "the hints": loop(ASK, "if reply != SUCCESS: return reply"),
        "uses up the list": sequence(
            "reply = SUCCESS",
            "while children and reply is SUCCESS: reply = children.pop(0)()",
            "return reply",
        ),
        "one lazy line": sequence(
            "return next((r for child in children if (r := child()) is not SUCCESS), SUCCESS)"
        ),
    },
}

HARMLESS = {
    "cannon": {
        "Sequence with aim sooner": "It may aim while it waits, and `fire` is still guarded.",
    },
}
