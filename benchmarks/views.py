"""The views in real JupyterLab, beside plain ways to do the same: python -m benchmarks.views"""

import tempfile
from pathlib import Path
from statistics import median
from urllib.parse import quote

from playwright.sync_api import expect, sync_playwright

from tests.lab import QUIET, Lab, find_chromium, serve

PROBES = "data:text/javascript," + quote(Path(__file__).with_name("probes.js").read_text())
IMPORTS = f"import sys; sys.path.insert(0, {str(Path(__file__).parents[1])!r})\n"
IMPORTS += (
    "from btlab import *; from btlab.worlds import *; from benchmarks.peers_of_views import *"
)


def probe(lab: Lab, name: str, *arguments: object) -> float:
    """Call a function of probes.js in the page."""
    call = "async ([url, name, given]) => (await import(url))[name](...given)"
    return lab.page.evaluate(call, [PROBES, name, arguments])


def frames_a_second(lab: Lab, seconds: int = 5) -> float:
    return probe(lab, "countFrames", seconds * 1000) / seconds


def flock(lab: Lab) -> None:
    view = lab.run(IMPORTS, "debug(Flock(count=200), ticks=400)", "bare = BareLoop(); bare.canvas")
    ours, theirs = [], []
    for _ in range(3):
        view.bring_into_view()
        view.press("Play")
        ours.append(frames_a_second(lab))
        view.press("Pause")
        expect(view.button("Play")).to_be_visible()
        lab.page.locator(".jp-Notebook canvas").last.scroll_into_view_if_needed()
        lab.evaluate("bare.start()")
        theirs.append(frames_a_second(lab))
        lab.evaluate("bare.stop()")
    print(f"200 boids: {median(ours):.1f} frames a second; a bare loop: {median(theirs):.1f}")
    print(f"  ratio {median(ours) / median(theirs):.2f}")

    view.bring_into_view()
    late = []
    for _ in range(3):
        view.press("Play")
        late.append(probe(lab, "framesAfterPause"))
    print(f"frames after Pause, with the page stalled for 200 ms per paint: {late}")


def click_to_paint(lab: Lab) -> None:
    view = lab.run(IMPORTS, "debug(large_tree(), ticks=1)", "graphviz_each_tick(large_tree())")
    ours, theirs = [], []
    for _ in range(31):
        view.bring_into_view()
        ours.append(probe(lab, "clickToPaint", ".btlab-step", ".btlab-tree"))
        lab.page.locator(".peer-step").scroll_into_view_if_needed()
        theirs.append(probe(lab, "clickToPaint", ".peer-step", ".peer-tree"))
    print(
        f"click to paint, 500 nodes: {median(ours):.0f} ms; Graphviz again: {median(theirs):.0f} ms"
    )
    print(f"  ratio {median(theirs) / median(ours):.1f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright), args=QUIET)
        with serve(folder) as address:
            lab = Lab(browser.new_page(viewport={"width": 1280, "height": 720}), folder, address)
            for measure in (flock, click_to_paint):
                measure(lab)
                lab.close()
        browser.close()


if __name__ == "__main__":
    main()
