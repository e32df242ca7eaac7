"""Write btlab/views/stage/emoji.zip, which has the polygons of every emoji.

    pip install svgelements
    npm pack @discordapp/twemoji@16.0.1
    python scripts/make_emoji.py discordapp-twemoji-16.0.1.tgz

Each file in the archive maps emoji to shapes. A shape is a colour, and the moves from corner to
corner as x, y, x, y and so on, starting from the middle.
"""

import json
import sys
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
import shapely
import svgelements as svg
from shapely.geometry.base import BaseGeometry

from btlab.views.stage import emoji

TOLERANCE = 0.7
"""How far a side may be from the true curve, in steps."""


def main(package: str) -> None:
    pages: dict[str, dict[str, object]] = defaultdict(dict)
    with tarfile.open(package) as archive:
        for member in archive:
            if (path := Path(member.name)).suffix == ".svg" and (
                file := archive.extractfile(member)
            ):
                key = emoji.key_of("".join(chr(int(code, 16)) for code in path.stem.split("-")))
                pages[emoji.page_of(key)][key] = list(shapes_in(file.read()))
    with ZipFile(Path(emoji.__file__).with_name(emoji.ARCHIVE), "w") as target:
        for name, page in sorted(pages.items()):
            text = json.dumps(page, separators=(",", ":"), sort_keys=True)
            target.writestr(ZipInfo(name), text, ZIP_DEFLATED, 9)


def shapes_in(content: bytes) -> Iterator[tuple[str, list[int]]]:
    side = 2 * emoji.STEPS
    for element in svg.SVG.parse(BytesIO(content), width=side, height=side).elements():
        if isinstance(element, svg.Shape) and element.fill.value is not None:
            color = svg.Color(element.fill)
            color.opacity *= float(element.values.get("opacity", 1))
            outline = abs(svg.Path(element)).d()
            for moves in polygons_in(outline, element.values.get("fill-rule") == "evenodd"):
                yield color.hex, moves


@cache
def polygons_in(outline: str, even_odd: bool) -> list[list[int]]:
    """Return the moves round each piece of what an outline fills, inside the emoji's square."""
    rings = [ring for part in svg.Path(outline).as_subpaths() if len(ring := points_on(part)) > 3]
    lines = shapely.union_all([shapely.LineString(ring) for ring in rings], grid_size=0.01)
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(lines)))
    turns = [sum(winding(ring, face.representative_point()) for ring in rings) for face in faces]
    filled = [face for face, n in zip(faces, turns, strict=True) if (n % 2 if even_odd else n)]
    area = shapely.union_all(filled) & shapely.box(0, 0, 2 * emoji.STEPS, 2 * emoji.STEPS)
    pieces = shapely.get_parts(shapely.set_precision(area.simplify(TOLERANCE), 1))
    corners = (without_holes(it) - emoji.STEPS for it in pieces if it.area > 1)
    return [np.diff(each, axis=0, prepend=0).astype(int).ravel().tolist() for each in corners]


def points_on(subpath: svg.Subpath) -> list[tuple[float, float]]:
    points = []
    for segment in subpath:
        is_curve = isinstance(segment, svg.Curve | svg.Arc)
        points += map(tuple, segment.npoint(np.linspace(0, 1, 17)) if is_curve else [segment.end])
    return points + points[:1]


def winding(ring: list[tuple[float, float]], point: BaseGeometry) -> int:
    """Count how often a ring goes round a point."""
    angles = np.unwrap(np.arctan2(*(np.array(ring) - point.coords[0]).T))
    return round((angles[-1] - angles[0]) / (2 * np.pi))


def without_holes(polygon: BaseGeometry) -> np.ndarray:
    """Return one ring, which goes in to each hole and comes back along the same short line."""
    polygon = shapely.orient_polygons(polygon)
    ring, *holes = (np.array(it.coords[:-1]) for it in (polygon.exterior, *polygon.interiors))
    while holes:
        ends = list(pairwise(np.cumsum([0, *map(len, holes)])))
        inner = np.concatenate(holes)
        gaps = np.linalg.norm(ring[:, None] - inner, axis=2)
        pairs = zip(*np.unravel_index(gaps.argsort(axis=None), gaps.shape), strict=True)
        at, to = next(
            (at, to)
            for at, to in pairs
            if not gaps[at, to] or polygon.covers(shapely.LineString([ring[at], inner[to]]))
        )
        index = next(i for i, (start, stop) in enumerate(ends) if start <= to < stop)
        hole = np.roll(holes.pop(index), ends[index][0] - to, axis=0)
        ring = np.concatenate([ring[: at + 1], hole, hole[:1], ring[at:]])
    return ring


if __name__ == "__main__":
    main(sys.argv[1])
