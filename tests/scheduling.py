"""Which tests stay together in one worker of pytest-xdist, and which start first."""

import os
from collections import defaultdict
from pathlib import Path

import pytest

MOST_WORKERS = 8


def pytest_xdist_auto_num_workers(config):
    if all(Path(name.partition("::")[0]).is_file() for name in config.args):
        return 0  # For a few files, starting workers takes longer than it saves.
    # The extra worker uses the time in which another waits for a kernel or a browser.
    return min((os.cpu_count() or 1) + 1, MOST_WORKERS)


def group_of(item):
    """Return the name of the tests that share a kernel, a browser or fixtures with this one."""
    if mark := item.get_closest_marker("xdist_group"):
        return mark.args[0]
    for shared in ("built_site", "browser"):
        if shared in getattr(item, "fixturenames", ()):
            return shared
    return item.nodeid.partition("::")[0]


def urgency(group):
    """A long group that started last would leave the other workers idle."""
    return [any(item.get_closest_marker(name) for item in group) for name in ("slow", "longest")]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if not hasattr(config, "workerinput"):
        return
    groups = defaultdict(list)
    for item in items:
        name = group_of(item)
        groups[name].append(item)
        item.add_marker(pytest.mark.xdist_group(name))
        if name in ("built_site", "browser"):
            item.add_marker(pytest.mark.longest)
    ordered = sorted(groups.values(), key=urgency, reverse=True)
    items[:] = [item for group in ordered for item in group]
