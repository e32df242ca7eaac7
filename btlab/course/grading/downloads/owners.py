"""Sharing out a download's files among the people who sent them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from btlab.course.grading.downloads.contents import ENDING, Contents
from btlab.course.grading.downloads.layouts import Entries, IsEnrolled, Label, Sender, read_labels
from btlab.course.grading.downloads.unpacking import File, Parts
from btlab.course.syllabus import lessons

OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".tar.gz", ".tgz")
NBGRADER_STEPS = {"source", "release", "autograded", "feedback"}
SNAPSHOT = "btlab-snapshot.json"
"""`btlab collect` leaves this beside the folders that it has copied, each of them one student's."""
# Words that tell one copy of a notebook from another, and not one student from another.
NOT_A_NAME = re.compile(
    r"\(\d+\)|(?<![^\W_])(v\d+|(copy|untitled|final|draft|old|new|backup|version|attempt|checkpoint"
    r"|updated|tutorials|solutions|notebooks) ?\d*)(?![^\W_])"
)


class Handed(NamedTuple):
    """One file of a student's, by the path that the student gave it."""

    parts: Parts
    file: File
    label: Label
    contents: Contents | None

    @property
    def name(self) -> str:
        """What the report calls it."""
        path = "/".join(self.parts).rstrip("/") or "The folder"
        return f"{path} of {self.label.attempt}" if self.label.attempt else path


@dataclass
class Bundle:
    """All that one sender handed in. `place` is where it is, if it is a plain file or folder."""

    sender: Sender
    place: Parts = ()
    files: list[Handed] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    is_collected: bool = False
    """Whether it was copied from their home, and not handed in."""


class Owners:
    """Sorts files into `bundles`, and into `loose` ones that belong to nobody."""

    def __init__(
        self, contents: Mapping[File, Contents | None], lesson: str, is_enrolled: IsEnrolled
    ) -> None:
        self.contents, self.lesson, self.is_enrolled = contents, lesson, is_enrolled
        self.bundles: dict[Sender | Parts, Bundle] = {}
        self.loose: list[tuple[str, str]] = []
        stems = {_stem(name).lower() for name in [lesson, *(each.file for each in lessons())]}
        names = "|".join(map(re.escape, sorted(stems - {""}, key=len, reverse=True)))
        self.lesson_name = re.compile(rf"(?<![^\W_])({names})(-\d)?(?![^\W_])")
        self.share_out(list(contents), 0, (), is_top=True)

    def share_out(self, files: list[File], depth: int, shown: Parts, is_top: bool) -> None:
        """Share out a folder that holds several people's work. `shown` starts their rows' names."""
        entries = _entries(files, depth)
        if SNAPSHOT in entries:
            self.give_homes(entries, depth, shown)
            return
        labels = read_labels(entries, is_top, self.is_enrolled)
        with_work = [name for name, inside in entries.items() if any(map(self.is_work, inside))]
        for name, inside in entries.items():
            is_folder = len(inside[0].parts) > depth + 1
            is_alone = is_top and with_work == [name]
            if label := labels.get(name):
                self.give(label.sender, label, inside, depth, Bundle(label.sender))
            elif "submitted" in entries and name in NBGRADER_STEPS:
                self.loose.append((name, "Of nbgrader's folders, only submitted is graded."))
            elif is_folder and self.holds_several(name, inside, depth + 1, is_alone):
                is_packed = _stem(name) != name or SNAPSHOT in _entries(inside, depth + 1)
                is_wrapper = name == "submitted" or (is_alone and is_packed)
                self.share_out(inside, depth + 1, shown if is_wrapper else (*shown, name), is_alone)
            elif is_folder or name in with_work:
                self.give_plain((*shown, name), inside, depth)
            else:
                problem = inside[0].problem or "is not a notebook, and is in no student's folder"
                self.loose.append(("/".join(inside[0].parts), f"It {problem}."))

    def give(
        self, key: Sender | Parts, label: Label, files: list[File], depth: int, new: Bundle
    ) -> None:
        """Add the files under one name to a bundle, which is `new` if there is none yet."""
        start = (label.file,) if label.file else ()
        self.bundles.setdefault(key, new).files += [
            Handed(start + file.parts[depth + 1 :], file, label, self.contents[file])
            for file in files
            if file.parts[-1] or file.problem or file.path
        ]

    def give_homes(self, entries: Entries, depth: int, shown: Parts) -> None:
        """Make one student of each folder of a snapshot, whatever the names in it suggest."""
        for name, inside in entries.items():
            if name == SNAPSHOT:
                continue
            if len(inside[0].parts) == depth + 1:
                self.loose.append(("/".join(inside[0].parts), "It is in no student's folder."))
                continue
            bundle = Bundle(Sender(name), (*shown, name), is_collected=True)
            self.give(inside[0].parts[: depth + 1], Label(bundle.sender), inside, depth, bundle)

    def give_plain(self, place: Parts, files: list[File], depth: int) -> None:
        """Make one student of a file or folder that no platform has named."""
        name = place[-1]
        bundle = Bundle(Sender(_stem(name)), place)
        label = Label(bundle.sender, name if len(files[0].parts) == depth + 1 else "")
        self.give(files[0].parts[: depth + 1], label, files, depth, bundle)
        entries = _entries(files, depth + 1)
        with_work = [each for each, inside in entries.items() if any(map(self.is_work, inside))]
        if self.count_people(with_work, name) > 1 and not self.is_one_student(name, entries):
            bundle.doubts.append(
                f"{name} was taken for one student's folder. If {', '.join(with_work[:5])} are "
                "by different students, move them out of it."
            )

    def holds_several(self, name: str, files: list[File], depth: int, is_alone: bool) -> bool:
        """Say whether a folder is a section or a whole class, and not one student's."""
        entries = _entries(files, depth)
        if self.is_one_student(name, entries):
            return False
        if (name == "submitted" or SNAPSHOT in entries) and (is_alone or depth == 1):
            return True
        if read_labels(entries, is_alone, self.is_enrolled):
            return True
        if self.lesson in entries and not is_alone:
            return False
        folders = {each: it for each, it in entries.items() if len(it[0].parts) > depth + 1}
        people = [
            each
            for each, inside in entries.items()
            if any(
                map(
                    self.contents.get if is_alone and each in folders else self.may_be_wanted,
                    inside,
                )
            )
        ]
        return (
            self.count_people(people, name) > 1
            or any(self.is_enrolled(Sender(_stem(each))) for each in entries)
            or any(
                self.holds_several(each, folders[each], depth + 1, is_alone and people == [each])
                for each in people
                if each in folders
            )
        )

    def is_one_student(self, name: str, entries: Entries) -> bool:
        """Say whether the roster has this folder's name, or nbgrader has collected into it."""
        return self.is_enrolled(Sender(_stem(name))) or any(
            file.parts[-3:] == (name, assignment, "timestamp.txt")
            for assignment, inside in entries.items()
            for file in inside
        )

    def count_people(self, names: Iterable[str], folder: str) -> int:
        """Return how many of the names in a folder differ by more than the marks of a copy."""
        own = set(_words(_stem(folder).lower()))
        keys = set()
        for name in names:
            text = NOT_A_NAME.sub(" ", self.lesson_name.sub(" ", _stem(name).lower()))
            keys.add(tuple(word for word in _words(text) if word not in own))
        return sum(1 for key in keys if key and not (len(key[-1]) == 1 and key[:-1] in keys - {()}))

    def is_work(self, file: File) -> bool:
        """Say whether a file is a notebook, or might hold one if it could be opened."""
        is_archive = file.parts[-1].lower().endswith(OTHER_ARCHIVES)
        return bool(self.contents[file] or file.status or is_archive)

    def may_be_wanted(self, file: File) -> bool:
        """Say whether a file is a notebook, and is not known to be for another lesson."""
        found = self.contents[file]
        return bool(found and (found.is_wanted or found.error))


def _entries(files: list[File], depth: int) -> Entries:
    entries = defaultdict(list)
    for file in files:
        if len(file.parts) > depth and (file.parts[depth] or file.problem):
            entries[file.parts[depth]].append(file)
    return dict(entries)


def _stem(name: str) -> str:
    return re.sub(r"(?i)\.zip$", "", ENDING.sub("", name))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)
