MORE = "from btlab import *\n"
ERRAND = "Sequence(to_bay, to_wall, memory=True)"
TOP_UP, TOIL = "Selector(give_way, recharge)", "Selector(give_way, work)"
POLITELY = f"Sequence(is_low, {TOP_UP}, memory=True)"
BLINDLY = "Sequence(is_low, recharge, memory=True)"


def courier(tree):
    return f"{MORE}courier = {tree}"


def charger(tree):
    return f"{MORE}charger = {tree}"


MOVED, LEFT, FLAT = "should stand still. It moved", "It left the charger at", "never run flat"
SPELLING = "Give a list of 1 to 10 ticks"

WRONG = {
    "react": {
        "all memory": ("courier = careful", MOVED, "nothing looks for the worker"),
        "no condition": (courier(ERRAND), MOVED, "nothing looks for the worker"),
        "no memory": (
            courier("Sequence(way_is_clear, to_bay, to_wall)"),
            "should reach the wall",
            "turns back",
        ),
        "memory outside": (
            courier("Sequence(way_is_clear, Sequence(to_bay, to_wall), memory=True)"),
            MOVED,
            None,
        ),
        "guards the first leg": (
            courier("Sequence(Sequence(way_is_clear, to_bay), to_wall, memory=True)"),
            MOVED,
            None,
        ),
        "guards the second leg": (
            courier("Sequence(to_bay, Sequence(way_is_clear, to_wall), memory=True)"),
            MOVED,
            None,
        ),
        "wall first": (
            courier("Sequence(way_is_clear, Sequence(to_wall, to_bay, memory=True))"),
            "go to the bay first",
            None,
        ),
        "a Selector": (courier(f"Selector(way_is_clear, {ERRAND})"), MOVED, None),
    },
    "charge": {
        "give_way on top": (charger(f"Selector(give_way, {BLINDLY}, work)"), LEFT, "wipes"),
        "on top and inside": (charger(f"Selector(give_way, {POLITELY}, work)"), LEFT, "wipes"),
        "give_way second": (
            charger(f"Selector({BLINDLY}, give_way, work)"),
            MOVED,
            "Nothing looks",
        ),
        "only inside": (charger(f"Selector({POLITELY}, work)"), MOVED, None),
        "no memory": (
            charger(f"Selector(Sequence(is_low, {TOP_UP}), give_way, work)"),
            LEFT,
            "chatters",
        ),
        "memory on top": (charger(f"Selector({POLITELY}, {TOIL}, memory=True)"), FLAT, None),
        "charges at once": (
            charger(f"Sequence({TOP_UP}, {TOIL}, memory=True)"),
            "work until it is low",
            None,
        ),
        "charges only once": (
            charger(f"Sequence(Selector(is_low, {TOIL}), {TOP_UP}, {TOIL}, memory=True)"),
            FLAT,
            None,
        ),
    },
    "separate": {
        "the example": ('scenario = ["FRF", "SRF", "SFS"]', "answered alike", "same place"),
        "no RUNNING": ('scenario = ["FFS", "SFF"]', "answered alike", None),
        "the other way round": ('scenario = ["FFR", "SFF"]', "`flat` gave FAILURE", "other way"),
        "a tick too many": (
            'scenario = ["FFR", "FRF", "SFF", "FFF"]',
            "`flat` gave FAILURE, and `nested` FAILURE",
            None,
        ),
        "eleven ticks": ('scenario = ["SSS"] * 8 + ["FFR", "FRF", "SFF"]', SPELLING, None),
        "one string": ('scenario = "FFR FRF SFF"', "It is 'FFR FRF SFF'", None),
        "small letters": ('scenario = ["ffr", "frf", "sff"]', SPELLING, None),
        "empty": ("scenario = []", SPELLING, None),
    },
}

RIGHT = {
    "react": {
        "a guard on each leg": courier(
            "Sequence(Sequence(way_is_clear, to_bay), Sequence(way_is_clear, to_wall), memory=True)"
        ),
        "a Guard": courier(f"Guard({ERRAND}, when=way_is_clear)"),
        "waits": courier(f"IfElse(way_is_clear, {ERRAND}, Wait())"),
        "visits the bay once": courier("Sequence(way_is_clear, Once(to_bay), to_wall)"),
    },
    "charge": {
        "the hints": charger(f"Selector({POLITELY}, {TOIL})"),
        "a cycle": charger(f"Sequence(Selector(is_low, {TOIL}), {TOP_UP}, memory=True)"),
        "a Parallel that waits": charger(
            f"Selector(Sequence(is_low, Parallel({TOP_UP}), memory=True), give_way, work)"
        ),
    },
    "separate": {
        "a tuple": 'scenario = ("FFR", "FRF", "SFF")',
        "ten ticks": 'scenario = ["SSS"] * 7 + ["FFR", "FRF", "SFF"]',
        "c runs for longer": 'scenario = ["FFR", "FFR", "FRR", "FRS", "SFF"]',
    },
}

HARMLESS = {
    "separate": {
        "'FRF' -> 'FRS'": "`flat` still finishes at c, and `nested` is still left at b.",
    },
}
