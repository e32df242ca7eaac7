"""Reading who sent a file, and when, from the name that a learning platform gave it."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from os.path import commonprefix
from typing import NamedTuple

from btlab.course.grading.downloads.unpacking import File

CANVAS_NAME = re.compile(r"[^\sA-Z]{0,200}")
CANVAS_REST = re.compile(
    r"_(?P<late>LATE_)?(?P<id>[1-9]\d{0,19})_"
    r"(?:(?P<attachment>[1-9]\d{0,19})_|(?=(text|link).html$))(?P<file>.*)"
)
CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?anon_(?P<id>[^\W_]{5})_(?:(?P<attachment>\d{1,20})_)?(?P<file>.+)"
)
MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
MOODLE_SHORT = re.compile(r"(?P<name>[^_]+)_(?P<id>\d+)(?:_|$)(?P<file>.*)")
BLACKBOARD = re.compile(
    r"(?P<start>.+?_.+?)_[^_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
RECEIPT = re.compile(r"[^:\n]+: *(?P<name>.+) \((?P<id>[^()\n]+)\)")
BRIGHTSPACE_IDS, YEAR_AND_TIME = re.compile(r"(\d+)-\d+"), re.compile(r"20\d\d\D.*\d\d")


class Sender(NamedTuple):
    """Who handed something in. A plain file or folder has only a name."""

    name: str
    id: str = ""
    platform: str = ""
    is_anonymous: bool = False


class Label(NamedTuple):
    """What the name of one file or folder of a download says."""

    sender: Sender
    file: str = ""
    """The student's own name for the file. A folder has none."""
    attempt: str = ""
    """When it was handed in, as text that sorts by time, if the platform keeps several attempts."""
    attachment: int = 0
    """Canvas's number for the file. A later upload has a higher one."""
    is_late: bool = False


IsEnrolled = Callable[[Sender], bool]
Entries = Mapping[str, list[File]]
"""The names in one folder, each with the files at or below it."""


def read_labels(entries: Entries, is_top: bool, is_enrolled: IsEnrolled) -> dict[str, Label]:
    """Return the label of each name in a folder that a platform has made."""
    labels = _blackboard(entries, is_enrolled)
    for name in entries:
        if label := _moodle(name, is_enrolled) or _brightspace(name):
            labels[name] = label
    if labels:
        return labels
    labels = {name: label for name in entries if (label := _canvas(name, is_enrolled))}
    # People also name files like `ana_2026_11_lab.ipynb`, so the folder as a whole must fit.
    senders = {label.sender for label in labels.values()}
    is_canvas = (
        (is_top or len(senders) > 1)
        and len({sender.id for sender in senders}) * 2 > len(senders)
        and (len(labels) * 2 >= len(entries) or any(map(is_enrolled, senders)))
    )
    return labels if is_canvas else {}


def _canvas(name: str, is_enrolled: IsEnrolled) -> Label | None:
    if found := CANVAS_ANONYMOUS.fullmatch(name):
        sender = Sender("anon", found["id"], "Canvas", is_anonymous=True)
        return Label(sender, found["file"], "", int(found["attachment"] or 0), bool(found["late"]))
    readings = []
    # A group's name may hold numbers, and so may a file's, so the ids could be in several places.
    for at in range(len(name)):
        if (found := CANVAS_REST.fullmatch(name, at)) and CANVAS_NAME.fullmatch(name, 0, at):
            sender, number = Sender(name[:at], found["id"], "Canvas"), int(found["attachment"] or 0)
            readings.append(Label(sender, found["file"], "", number, bool(found["late"])))
    # With no roster to ask, Canvas's own numbers are the long ones.
    return max(
        readings,
        key=lambda it: (is_enrolled(it.sender), min(int(it.sender.id), it.attachment or 100, 100)),
        default=None,
    )


def _moodle(name: str, is_enrolled: IsEnrolled) -> Label | None:
    if not (found := MOODLE.fullmatch(name) or MOODLE_SHORT.fullmatch(name)):
        return None
    sender = Sender(found["name"], found["id"] or "", "Moodle")
    return Label(sender, found["file"]) if found.re is MOODLE or is_enrolled(sender) else None


def _brightspace(name: str) -> Label | None:
    parts = name.split(" - ")
    at = next((at for at, part in enumerate(parts) if at > 1 and YEAR_AND_TIME.search(part)), 0)
    if not at or not (ids := BRIGHTSPACE_IDS.fullmatch(parts[0])):
        return None
    sender, attempt = Sender(" - ".join(parts[1:at]), ids[1], "Brightspace"), ""
    with suppress(ValueError):  # A date in another language leaves the attempts in no order.
        day, clock, half = parts[at].rsplit(maxsplit=2)
        attempt = str(datetime.strptime(f"{day} {clock:0>4} {half}", "%b %d, %Y %I%M %p"))
    return Label(sender, " - ".join(parts[at + 1 :]), attempt)


def _blackboard(entries: Entries, is_enrolled: IsEnrolled) -> dict[str, Label]:
    """Each name starts `{assignment}_{username}`, and either of the two may hold underscores."""
    matches = {name: found for name in entries if (found := BLACKBOARD.fullmatch(name))}
    starts = sorted({found["start"] for found in matches.values()})
    shared = commonprefix(starts).rfind("_") + 1  # noqa: RUF071 These are not paths.
    senders = {}
    for start in starts:
        ends = [start[at + 1 :] for at, letter in enumerate(start) if letter == "_"]
        rest = start[shared:] if shared else ends[-1]
        known = (end for end in ends if is_enrolled(Sender("", end, "Blackboard")))
        senders[start] = Sender("", max([rest, *known], key=len), "Blackboard")
    for name, found in matches.items():
        if not found["file"] and (path := entries[name][0].path):
            with path.open(encoding="utf-8", errors="replace") as stream:
                receipt = RECEIPT.match(stream.readline(500))
            if receipt and found["start"].endswith(f"_{receipt['id']}"):
                senders[found["start"]] = Sender(receipt["name"], receipt["id"], "Blackboard")
    return {
        name: Label(senders[found["start"]], found["file"] or name, found["time"])
        for name, found in matches.items()
    }
