GAP = 'duck.position.distance_to(duck.world["fox"].position)'
OFFSET = 'dx, dy = duck.world["fox"].position - duck.position'


def snack(*lines):
    return "\n    ".join(["def can_snack(duck):", f"gap = {GAP}", *lines])


FOX = "if duck.sees_fox(): return FAILURE"
WAY = 'way = duck.world["bread"].position - duck.position'
EAT = "if way.length <= 20: duck.hunger = 0; return SUCCESS"
SWIM = "duck.move(way.with_length(5))"
GO_ON = "return RUNNING"


def fetch(*lines):
    return "\n    ".join(["def fetch_bread(duck):", *lines])


def changed(old, new):
    """Return a right `fetch_bread`, with one change."""
    source = fetch(FOX, WAY, EAT, SWIM, GO_ON)
    assert old in source
    return source.replace(old, new)


WRONG = {
    "snack": {
        "or": (snack("return duck.hunger > 30 or gap > 150"), "False, not True", "either thing"),
        "two ifs": (
            snack("if duck.hunger > 30: return True", "return gap > 150"),
            "False, not True",
            "either thing",
        ),
        "no fox": (snack("return duck.hunger > 30"), "False, not True", "Where is the fox?"),
        "no hunger": (snack("return gap > 150"), "False, not True", None),
        "fox near": (snack("return duck.hunger > 30 and gap < 150"), "True, not False", "be near"),
        "hunger of 30": (snack("return duck.hunger >= 30 and gap > 150"), "hunger 30 and", None),
        "gap of 150": (snack("return duck.hunger > 30 and gap >= 150"), "fox 150 away", None),
        "whole hunger": (snack("return duck.hunger >= 31 and gap > 150"), "hunger 30.5", None),
        "whole pixels": (snack("return duck.hunger > 30 and gap >= 151"), "150.5 away", None),
        "any hunger": (snack("return duck.hunger and gap > 150"), "False, not True", None),
        "only across": (
            snack(OFFSET, "return duck.hunger > 30 and abs(dx) > 150"),
            "fox 160 away, it should say True",
            None,
        ),
        "across plus down": (
            snack(OFFSET, "return duck.hunger > 30 and abs(dx) + abs(dy) > 150"),
            "fox 140 away, it should say False",
            None,
        ),
        "sees_fox": (snack("return duck.hunger > 30 and not duck.sees_fox()"), "not True", None),
        "no return": (snack("duck.hunger > 30 and gap > 150"), "returned None", None),
        "no return of False": (
            snack("if duck.hunger > 30 and gap > 150: return True"),
            "returned None",
            None,
        ),
        "a sprite for a distance": (
            snack('return duck.hunger > 30 and duck.world["fox"] > 150'),
            "'>' not supported",
            None,
        ),
        "a node": ("can_snack = Condition(Duck.is_hungry)", "should be a function", None),
    },
    "fetch": {
        "the loop": (
            fetch(
                FOX,
                'bread = duck.world["bread"].position',
                "while duck.position.distance_to(bread) > 20:",
                "    duck.position += (bread - duck.position).with_length(5)",
                "duck.hunger = 0",
                "return SUCCESS",
            ),
            "one stroke of 5 pixels. It went 160",
            "whole swim",
        ),
        "SUCCESS after a stroke": (
            changed(GO_ON, "return SUCCESS"),
            "answer RUNNING. It answered SUCCESS",
            "whole job",
        ),
        "False after a stroke": (changed(GO_ON, "return False"), "It answered FAILURE", None),
        "the stroke of swim_east": (changed("length(5)", "length(4)"), "It went 4.", None),
        "a slightly long stroke": (changed("length(5)", "length(5.2)"), "It went 5.2.", None),
        "east": (changed("way.with_length(5)", "(5, 0)"), "straight at the bread", None),
        "away from the bread": (changed("move(way", "move(-way"), "straight at the bread", None),
        "no stroke": (changed(SWIM, "way.with_length(5)"), "It went 0.", None),
        "the bread's first place": (
            changed('duck.world["bread"].position - duck.position', "-duck.position + (330, 130)"),
            "it should take no stroke",
            None,
        ),
        "the reach of near_bread": (changed("<= 20", "< 60"), "20.5 pixels away", None),
        "a short reach": (changed("<= 20", "<= 15"), "19.5 pixels away", None),
        "no meal": (changed("duck.hunger = 0; ", ""), "set its hunger to 0", None),
        "a meal on every tick": (changed(SWIM, f"{SWIM}; duck.hunger = 0"), "stay hungry", None),
        "no fox": (changed(FOX, ""), "When it sees the fox", None),
        "waits for the fox": (changed("FAILURE", "RUNNING"), "should answer FAILURE", None),
        "sees_fox not called": (changed("sees_fox()", "sees_fox"), "It went 0.", None),
        "sight for sees_fox": (changed("duck.sees_fox()", f"{GAP} < 110"), "sees the fox", None),
        "bread before fox": (fetch(WAY, EAT, FOX, SWIM, GO_ON), "FAILURE. It answered SUCC", None),
        "stroke before fox": (fetch(WAY, SWIM, FOX, EAT, GO_ON), "take no stroke", None),
        "no RUNNING": (changed(GO_ON, ""), "returned None", None),
        "a status as text": (changed(GO_ON, 'return "RUNNING"'), "'RUNNING'", None),
    },
}

RIGHT = {
    "snack": {
        "the hint": snack("return (duck.hunger > 30) and (gap > 150)"),
        "Pythagoras": snack(OFFSET, "return duck.hunger > 30 and dx**2 + dy**2 > 150**2"),
        "numbers for truth": snack("return 1 if 30 < duck.hunger and 150 < gap else 0"),
        "a lambda": f"can_snack = lambda duck: not (duck.hunger <= 30 or {GAP} <= 150)",
    },
    "fetch": {
        "the while made an if": fetch(
            FOX,
            WAY,
            "if way.length > 20:",
            "    duck.position += way.with_length(5)",
            f"    {GO_ON}",
            "duck.hunger = 0",
            "return SUCCESS",
        ),
        "True and False": changed("FAILURE", "False").replace("SUCCESS", "True"),
        "its own arithmetic": changed("way.with_length(5)", "way / way.length * 5"),
        "a stroke of nothing": changed("return FAILURE", "duck.move((0, 0)); return FAILURE"),
        "a generator": fetch(
            "while True:", *(f"    {line}" for line in [FOX, WAY, EAT, SWIM, "yield"])
        ),
    },
}

HARMLESS = {
    "fetch": {
        "to_bread.length <= 20 -> to_bread.length < 20": "'Within 20' can be read either way.",
    },
}
