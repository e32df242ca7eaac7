import pytest
from PIL import Image, ImageSequence

from btlab import (
    Selector,
    Sequence,
    Stub,
    TreeError,
    export,
    record,
)
from btlab.worlds import Pond

DUCK = Selector(Sequence(Stub("sees_fox", "FFSSF"), Stub("flee", "R")), Stub("paddle", "R"))


def test_a_gif_has_a_frame_per_tick(tmp_path):
    export(record(Pond(), ticks=5), tmp_path / "run.gif")
    frames = [frame.tobytes() for frame in ImageSequence.Iterator(Image.open(tmp_path / "run.gif"))]
    assert len(set(frames)) == 6


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: export(Pond(), "run.gif"), "takes a recording"),
        (lambda: export(record(DUCK), "run.mp4"), r"End it in \.html or \.gif"),
    ],
)
def test_a_mistake_is_told_its_fix(attempt, message):
    with pytest.raises(TreeError, match=message):
        attempt()
