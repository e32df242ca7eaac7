"""The leaves that answer an element's conditions."""

from btlab.formats.origin import Origin
from btlab.formats.parts import Part
from btlab.formats.xml.caveats import Caveats
from btlab.formats.xml.leaves import Supplies, stand_in, stub
from btlab.formats.xml.scripted import SameValue, ScriptCondition
from btlab.robots.boards import key_in
from btlab.robots.syntax import parse
from btlab.trees import SUCCESS, Status


class Questions:
    """Makes them for one element. Each is named by its text, which `leaves` may have as a key."""

    def __init__(self, origin: Origin, supplies: Supplies, caveats: Caveats) -> None:
        self.origin, self.supplies, self.caveats = origin, supplies, caveats

    def script(self, text: str, usual: Status = SUCCESS, is_port: bool = True) -> Part:
        """`usual` is the answer while an entry that the script needs has no value."""
        name = one_line(text)
        if given := self._supplied(name):
            return given
        if not text:
            self.caveats.add("Conditions that are empty, and are switches", self.origin.name)
            return stub(name, usual.name[0], is_condition=True)
        self.check(text, is_port)
        return Part(ScriptCondition, {"code": text, "usual": usual.name[0], "name": name})

    def match(self, left: str, right: str) -> Part:
        name, is_flag = one_line(f"{left} == {right}"), self.origin.kind.endswith("Bool")
        settings = {"left": left, "right": right, "is_flag": is_flag, "name": name}
        return self._supplied(name) or Part(SameValue, settings)

    def check(self, text: str, is_port: bool = True) -> None:
        """Refuse a script that a robot would not load. Only a port's may be a `{key}`."""
        if is_port and key_in("code", text):
            return
        if parse(text, repr(self.origin.name)).needs_4_8:
            heading = 'Scripts with "text" or a leading +, which BehaviorTree.CPP 4.9 refuses'
            self.caveats.add(heading, text)

    def _supplied(self, name: str) -> Part | None:
        given = self.supplies.find(name)
        return None if given is None else stand_in(given, name, self.origin, is_condition=True)


def one_line(script: str) -> str:
    return " ".join(script.split())
