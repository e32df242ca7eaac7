"""What the class sees of who is who."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import sha256
from itertools import count
from random import Random

from btlab.course.grading.submissions import Submission

TRAITS = "Bold Brave Brisk Calm Clever Daring Eager Gentle Happy Keen Lively Lucky Merry Nimble"
ANIMALS = (
    "Badger Beaver Bison Crane Dolphin Falcon Ferret Gecko Heron Ibex Jaguar Koala Lemur Llama "
    "Lynx Marmot Moose Newt Ocelot Orca Otter Panda Puffin Quail Raven Seal Tapir Tiger Toucan "
    "Walrus Wombat Zebra"
)


def real_names(submissions: Mapping[str, Submission]) -> dict[str, str]:
    """Return each student's name, with their id only if that tells them from a namesake."""
    uses = Counter(it.student for it in submissions.values())
    return {
        row: it.student if uses[it.student] == 1 and it.student else row
        for row, it in submissions.items()
    }


def aliases(submissions: Mapping[str, Submission]) -> dict[str, str]:
    """Return an alias for each student.

    They are shuffled by the notebooks' bytes, so the same download gives the same aliases, and a
    list of the class is not enough to work them out.
    """
    secret = sha256()
    for submission in submissions.values():
        with suppress(OSError):
            secret.update(submission.notebook.read_bytes() if submission.notebook else b"")
    random = Random(secret.digest())
    students = random.sample(list(submissions), len(submissions))
    return dict(zip(students, _all_aliases(random), strict=False))


def _all_aliases(random: Random) -> Iterator[str]:
    """Yield different names without end, and use every animal before any comes again."""
    traits, animals = (random.sample(x, len(x)) for x in (TRAITS.split(), ANIMALS.split()))
    for lap in count():
        again = lap // len(traits)
        for number, animal in enumerate(animals):
            name = f"{traits[(lap + number) % len(traits)]} {animal}"
            yield f"{name} {again + 1}" if again else name
