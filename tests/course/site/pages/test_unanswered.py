import pytest

from btlab.course.site.pages.unanswered import Unanswered

BLANK = "mine = ...  # Your answer here"
FUNCTION = "def mine(duck):\n    raise NotImplementedError  # Your code here"


@pytest.mark.parametrize(
    ("before", "cell", "runs"),
    [
        ([BLANK], "debug(mine)", False),
        (["mine = ..."], "debug(mine)", False),
        ([FUNCTION], "debug(Action(mine))", False),
        (["def mine():\n    # YOUR CODE HERE\n    raise NotImplementedError()"], "mine()", False),
        (["class Mine:\n    pass  # Your code here"], "Mine()", False),
        ([BLANK, "tree = Sequence(mine)"], "debug(tree)", False),
        (["def run():\n    return mine", BLANK], "run()", False),
        ([BLANK, "world = World()", "world.add(duck, mine)"], "debug(world)", False),
        ([BLANK, "world['duck'].tree = mine"], "debug(world)", False),
        ([BLANK], "mine += 1", False),
        ([BLANK], "[mine for _ in 'ab']", False),
        (["world = World()\n# Your answer here"], "debug(world)", False),
        (["from btlab import Wait\n# Your answer here"], "Wait(1)", True),
        ([f"from btlab import Wait\n{BLANK}"], "Wait(1)", True),
        ([BLANK, "mine = 3"], "debug(mine)", True),
        ([BLANK], "def show(mine):\n    return mine", True),
        ([BLANK], "for mine in 'ab':\n    print(mine)", True),
        ([BLANK], "duck.mine", True),
        ([BLANK], "%time 1 + 1", True),
        ([BLANK], "not python (", True),
    ],
)
def test_only_code_that_needs_a_missing_answer_is_cut(before, cell, runs):
    missing = Unanswered()
    for each in before:
        missing.cut(each)
    assert missing.cut(cell) == (cell if runs else "pass")
