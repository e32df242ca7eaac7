"""One way in which two recordings differ."""

from typing import NamedTuple


class Contrast(NamedTuple):
    """Words for a sentence such as: `battery` is 8 in “one” but 7 in “other”."""

    here: str
    there: str
    reason: tuple[int, str] | None = None
    """A sentence more on the first recording (0) or the second (1)."""

    def told(self, one: str, other: str) -> str:
        text = f"{self.here} in “{one}” but {self.there} in “{other}”."
        if self.reason is None:
            return text
        return f"{text} In “{(one, other)[self.reason[0]]}” {self.reason[1]}"
