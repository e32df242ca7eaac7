import pytest

from btlab import (
    TreeError,
    playground,
)


def test_a_playground_recomputes_as_points_move():
    view = playground(lambda a, b: {"from a": (a, b - a), "dot": a.dot(b)}, a=(1, 0), b=(0, 2))
    view.drag("a", (1, 1))
    assert repr(view) == "from a = (-1, 1)\ndot = 2"


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: playground(lambda a: {}, b=(0, 0)), "one point for each parameter"),
        (lambda: playground(lambda a: a, a=(0, 0)), "Return a dict"),
        (lambda: playground(lambda a: {"v": a * float("nan")}, a=(1, 0)), "finite numbers"),
    ],
)
def test_a_mistake_is_told_its_fix(attempt, message):
    with pytest.raises(TreeError, match=message):
        attempt()
