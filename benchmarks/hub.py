"""What a student costs on a hub: python -m benchmarks.hub

It starts the hub of the tests, on Linux. One student has a bare JupyterLab and kernel, and another
does lesson 1 in Chromium. Memory is PSS, which shares out the pages that processes have in common.
"""

import time

import nbformat
import psutil
from playwright.sync_api import sync_playwright

from tests.hub import installed
from tests.lab import QUIET, find_chromium, wait_until

TICKS, REST = 300, 20
BARE = """
def leave_out_btlab(spawner):
    if "-bare-" in spawner.user.name:
        spawner.cmd = [spawner.cmd[0], "-I", "-m", "jupyterhub.singleuser"]
c.Spawner.pre_spawn_hook = leave_out_btlab
"""


def cpu(process):
    """Return a process's seconds of CPU time, with those of its children that have ended."""
    return sum(process.cpu_times()[:4])


def report(what, process):
    megabytes = process.memory_full_info().pss / 1e6
    print(f"| {what} | {megabytes:.0f} MB | {cpu(process):.1f} s |", flush=True)


def kernel_of(lab):
    return psutil.Process(lab.evaluate("__import__('os').getpid()"))


def spent_during(activity, processes):
    """Return the CPU time of each process while `activity` runs, and the time that it took."""
    before, start = {name: cpu(it) for name, it in processes.items()}, time.monotonic()
    activity()
    spent = {name: cpu(it) - before[name] for name, it in processes.items()}
    return spent, time.monotonic() - start


def measure(hub, browser):
    bare = hub.log_in(browser, hub.names[0])
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1 + 1")])
    nbformat.write(notebook, bare.folder / "bare.ipynb")
    bare.open("bare.ipynb")
    lab = hub.log_in(browser, hub.names[1])
    lab.wait_for_kernel()
    welcome = kernel_of(lab)
    lab.open("tutorials/01-ticks.ipynb")
    kernel = kernel_of(lab)
    [proxy] = [it for it in psutil.Process(hub.process.pid).children() if it.name() == "node"]

    print("| Process | Memory | CPU time so far |\n|---|---|---|")
    report("a bare server", kernel_of(bare).parent())
    report("a bare kernel, after `1 + 1`", kernel_of(bare))
    report("a student's server, with the copying of the course", kernel.parent())
    report("the welcome page's kernel", welcome)
    report("the kernel of lesson 1, after all its cells", kernel)
    report("the hub", psutil.Process(hub.process.pid))
    report("the proxy", proxy)

    view = lab.view(0)
    processes = {"kernel": kernel, "server": kernel.parent(), "proxy": proxy}

    def play():
        view.press("Play")
        wait_until(lambda: view.tick >= TICKS, "the duck has swum", 600)
        view.press("Pause")

    spent, _ = spent_during(play, processes)
    each = ", ".join(f"{name} {1000 * it / view.tick:.1f} ms" for name, it in spent.items())
    print(f"\nA tick of Play: {each}. At 15 a second: {15 * sum(spent.values()) / view.tick:.0%}")
    report("the kernel after playing", kernel)
    time.sleep(3)  # The still is painted when a view comes to rest.
    spent, seconds = spent_during(lambda: time.sleep(REST), processes)
    print(f"At rest: {sum(spent.values()) / seconds:.1%} of a core")
    size = sum(path.stat().st_size for path in lab.folder.rglob("*") if path.is_file())
    print(f"A home: {size / 1e6:.1f} MB")


if __name__ == "__main__":
    with sync_playwright() as playwright, installed("bare", "student") as hub:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright), args=QUIET)
        with hub.running(more=BARE):
            measure(hub, browser)
