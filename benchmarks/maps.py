"""A 100 by 100 map beside the Pond: python -m benchmarks.maps"""

import gc
import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean, median

from playwright.sync_api import expect, sync_playwright

from benchmarks.shown_step import costs, playing
from benchmarks.views import IMPORTS, frames_a_second
from btlab import World, export, record
from btlab.worlds import Pond
from tests.lab import QUIET, Lab, find_chromium, serve
from tests.maps import orchard

TICKS = 200
WORLDS: dict[str, Callable[[], World]] = {
    "the Pond": Pond,
    "10 x 10, unchanged": partial(orchard, 10),
    "100 x 100, unchanged": partial(orchard, 100),
    "100 x 100, a pellet a tick": partial(orchard, 100, eats=True),
}


def memory(make: Callable[[], World]) -> float:
    recording = record(make(), ticks=TICKS)
    gc.collect()
    tracemalloc.start()
    recording.live.advance(TICKS)
    gc.collect()
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return kept / TICKS


def written(make: Callable[[], World], path: Path) -> float:
    """Return how many bytes a file grows by for each further frame."""
    sizes = []
    for ticks in TICKS, 2 * TICKS:
        recording = record(make(), ticks=ticks)
        recording.save(path) if path.suffix == ".json" else export(recording, path)
        sizes.append(path.stat().st_size)
    return (sizes[1] - sizes[0]) / TICKS


def per_frame(folder: Path) -> None:
    print(f"{'Per frame':<28}kernel ms   sent B   memory B   saved B   page B")
    for name, make in WORLDS.items():
        seconds, sent = costs(make, {name: playing}, ticks=TICKS, rounds=3, burst=5)[name]
        size = mean(sum(data for data, _ in messages) for messages in sent)
        saved, page = (written(make, folder / file) for file in ("run.json", "run.html"))
        print(
            f"{name:<28}{seconds * 1000:9.2f}{size:9.0f}{memory(make):11.0f}"
            f"{saved:10.0f}{page:9.0f}"
        )


def rates(lab: Lab) -> None:
    cells = "debug(Pond())", "from tests.maps import orchard\ndebug(orchard(100, eats=True))"
    lab.run(IMPORTS, *cells)
    found: list[list[float]] = [[], []]
    for index in [0, 1] * 3:
        view = lab.view(index)
        view.root.get_by_label("Speed").select_option(label="30 / s")
        view.press("Play")
        found[index].append(frames_a_second(lab))
        view.press("Pause")
        expect(view.button("Play")).to_be_visible()
    pond, tiles = map(median, found)
    print(f"100 x 100, a pellet a tick: {tiles:.1f} frames a second; the Pond: {pond:.1f}")
    print(f"  ratio {tiles / pond:.2f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        per_frame(folder := Path(name))
        with sync_playwright() as playwright, serve(folder) as address:
            chromium = find_chromium(playwright)
            browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
            rates(Lab(browser.new_page(viewport={"width": 1280, "height": 720}), folder, address))
            browser.close()


if __name__ == "__main__":
    main()
