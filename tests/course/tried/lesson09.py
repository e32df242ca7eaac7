"""Answers to lesson 9. tests/course/test_tried_answers.py explains the tables."""

from tests.course.tried.typing_in import variations

aim = variations(
    "aim(fox, hare)",
    """
    ticks = (hare.position - fox.position).length / fox.max_speed
    return hare.position + hare.velocity * ticks
    """,
)
pilot = variations(
    "pilot(mouse, cheese)",
    """
    corners = mouse.world.route(mouse, cheese)
    return steering.follow_path(mouse, corners, look_ahead=15)
    """,
)
rules = variations(
    "flock_rules(boid, mates)",
    """
    x, y = boid.position + boid.velocity * 15
    if not (0 < x < 600 and 0 < y < 400):
        return steering.seek(boid, (300, 200))
    close = [mate for mate in mates if (mate.position - boid.position).length < 20]
    apart = steering.separate(boid, close)
    along, together = steering.align(boid, mates), steering.cohere(boid, mates)
    return steering.blend((apart, 0.2), (along, 0.2), (together, 0.05))
    """,
)
FREE, WALL, LEFT = "The hare was still free", "hit a wall", "left it"
MOVED = "moved as no force could move it"
FOLLOW = "steering.follow_path(mouse, corners, look_ahead=15)"
TURN_BACK = "return steering.seek(boid, (300, 200))"

WRONG = {
    "pursuit": {
        "plain seek": (aim("return hare.position"), FREE, "the hare has gone"),
        "one tick ahead": (aim(" * ticks", ""), FREE, "one tick ahead"),
        "returns a force": (aim("return steering.pursue(fox, hare)"), FREE, "That is a force"),
        "returns only the lead": (aim("hare.position + ", ""), FREE, None),
        "returns the way from the fox": (aim("* ticks", "* ticks - fox.position"), FREE, None),
        "takes pixels for ticks": (aim(" / fox.max_speed", ""), FREE, None),
        "aims behind": (aim("+ hare.velocity", "- hare.velocity"), FREE, None),
        "a short fixed lead": (aim("* ticks", "* 10"), FREE, None),
        "a long fixed lead": (aim("* ticks", "* 60"), FREE, None),
        "divides by the speed of a fox at rest": (
            aim("fox.max_speed", "fox.velocity.length"),
            "ZeroDivisionError",
            None,
        ),
        "moves the hare": (
            aim("hare.position += hare.velocity * 20\nreturn hare.position"),
            MOVED,
            None,
        ),
        "returns the hare": (aim("return hare"), "a pair of finite numbers", None),
        "forgets to return": (aim("return ", ""), "`aim` returned None", None),
    },
    "twenty_maps": {
        "plain seek": (pilot("return steering.seek(mouse, cheese)"), WALL, "no walls"),
        "seeks and swerves": (
            pilot("return steering.seek(mouse, cheese) + steering.avoid_obstacles(mouse)"),
            "On map 0",
            "Swerving is local",
        ),
        "looks too far ahead": (pilot("15", "60"), WALL, "too far ahead"),
        "seeks the first corner, where it stands": (
            pilot(FOLLOW, "steering.seek(mouse, corners[0])"),
            "had not reached",
            None,
        ),
        "returns a point": (pilot(FOLLOW, "corners[1]"), "On map 0", None),
        "returns the route": (pilot(FOLLOW, "corners"), "a pair of finite numbers", None),
        "moves without momentum": (
            pilot(
                f"return {FOLLOW}",
                "mouse.move((corners[1] - mouse.position).limited(5))\n    return 0, 0",
            ),
            MOVED,
            None,
        ),
        "pushes, and returns nothing": (
            pilot(f"return {FOLLOW}", f"mouse.push({FOLLOW})"),
            "`pilot` returned None",
            None,
        ),
    },
    "within_bounds": {
        "only the three rules": (rules(TURN_BACK, "pass"), LEFT, "nothing of edges"),
        "only seeks the middle": (rules(TURN_BACK), "The flock's", "only ever seek the middle"),
        "turns back too late": (rules(" + boid.velocity * 15", ""), LEFT, "No boid turns back"),
        "minds only the sides": (rules(" and 0 < y < 400", ""), LEFT, None),
        "takes the sky for a square": (rules("y < 400", "y < 600"), LEFT, None),
        "does not separate": (
            rules("(apart, 0.2), ", ""),
            "spacing should average at least 10",
            None,
        ),
        "does not align": (rules("(along, 0.2), ", ""), "The flock's", None),
        "stops": (
            rules("return -boid.velocity"),
            "speed should average at least 2, and was 0.0",
            None,
        ),
        "bounces": (rules(TURN_BACK, "boid.velocity = -boid.velocity"), MOVED, None),
        "wraps round": (rules(TURN_BACK, "boid.position = (x % 600, y % 400)"), MOVED, None),
        "forgets to return": (
            rules("return steering.blend", "steering.blend"),
            "`flock_rules` returned None",
            None,
        ),
    },
}

RIGHT = {
    "pursuit": {
        "follows the hint": aim(),
        "a fixed lead that is quick enough": aim("* ticks", "* 20"),
        "counts both speeds": aim("fox.max_speed", "(fox.max_speed + hare.max_speed)"),
        "uses the hare's speed": aim("fox.max_speed", "hare.max_speed"),
        "whole ticks, and a plain pair": aim(
            "hare.position + hare.velocity * ticks",
            "tuple(hare.position + hare.velocity * int(ticks))",
        ),
    },
    "twenty_maps": {
        "follows the hints": pilot(),
        "the default look ahead": pilot(", look_ahead=15", ""),
        "seeks the next corner": pilot(FOLLOW, "steering.seek(mouse, corners[1])"),
        "drives slowly": pilot(
            FOLLOW, "(corners[1] - mouse.position).with_length(2.5) - mouse.velocity"
        ),
    },
    "within_bounds": {
        "follows the hints": rules(),
        "hardly coheres": rules("0.05", "0.02"),
        "keeps to a circle": rules(
            "not (0 < x < 600 and 0 < y < 400)", "math.dist((x, y), (300, 200)) > 190"
        ),
        "ranks the forces": rules(
            "steering.blend((apart, 0.2), (along, 0.2), (together, 0.05))",
            "steering.prioritise(apart * 0.05, along * 0.2, together * 0.05, limit=0.4)",
        ),
    },
}

CORNERS = "On these maps, any look ahead from 7 to 30 clears the corners."
SUM = "The order of a sum does not matter."
ROOM = "The boids still turn back in time at every edge, and still make a flock."
FLOCK = "The speed, order and spacing are still those that the text asks for."
NEAR = "mate.position.distance_to(boid.position)"
HARMLESS = {
    "twenty_maps": dict.fromkeys(
        ["steering.follow_path without look_ahead", "15 -> 30", "15 -> 7"], CORNERS
    ),
    "within_bounds": {
        "steering.blend with (steering.align(boid, mates), 0.2) sooner": SUM,
        "steering.blend with (steering.cohere(boid, mates), 0.05) sooner": SUM,
        "steering.blend without (steering.cohere(boid, mates), 0.05)": FLOCK,
        f"{NEAR} < 20 -> {NEAR} <= 20": FLOCK,
        "0.2 -> 1.2": FLOCK,
        "0.2 -> 1.2'": FLOCK,
        "20 -> 40''": FLOCK,
        "boid.velocity * 15 -> boid.velocity / 15": ROOM,
        "15 -> 30": ROOM,
        "15 -> 7": ROOM,
        "20 -> 40": ROOM,
        "20 -> 10": ROOM,
        "20 -> 40'": ROOM,
        "20 -> 10'": ROOM,
        "580 -> 290": ROOM,
        "380 -> 190": ROOM,
        "300 -> 150": ROOM,
        "200 -> 100": ROOM,
    },
}
