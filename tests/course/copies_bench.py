"""Small courses, and what students and Jupyter do to them."""

import json
from pathlib import Path


def notebook(*sources, **metadata):
    """Return the bytes of a notebook with these cells of code."""
    empty = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [{**empty, "id": f"cell-{n}", "source": source} for n, source in enumerate(sources)]
    data = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(data).encode()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def everything(folder):
    """Return the bytes of every file, by its path in the folder."""
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def visible(folder):
    """Return the files of the course and of the student, without btlab's own."""
    return {name: it for name, it in everything(folder).items() if "btlab-" not in name}


def edit(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    return path.read_bytes()
