"""Driving an ordinary Firefox over WebDriver BiDi. Playwright needs a build of its own."""

import json
import re
import subprocess
from contextlib import closing, contextmanager
from itertools import count

from websocket import create_connection

from tests.lab import LATE, wait_until

# With no names to look up and no proxy, Firefox can reach none of its maker's services.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "network.trr.mode": 5}
PLACE = """(selector, [x, y]) => {
    const { left, top, width, height } = document.querySelector(selector).getBoundingClientRect();
    return { x: Math.round(left + x * width), y: Math.round(top + y * height) };
}"""
# Jupyter may scroll after a cell has run, and a click would then miss.
IS_AT_REST = """async (selector) => {
    const part = document.querySelector(selector);
    if (!part) return false;
    part.dispatchEvent(new WheelEvent("wheel", { bubbles: true }));
    part.scrollIntoView({ block: "nearest" });
    const place = () => JSON.stringify(part.getBoundingClientRect());
    const before = place();
    for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
    return part.checkVisibility() && place() === before;
}"""
DOWN, UP = {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}
SHIFT, CONTROL, ENTER = "\ue008", "\ue009", "\ue007"


@contextmanager
def launch(program, profile):
    """Start Firefox with a new profile, and yield its tab."""
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items()]
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port=0"]
    log, find = profile / "log", re.compile(r"ws://\S+(?=\s)").search
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        address = wait_until(lambda: find(log.read_text()), "Firefox listens", 120)[0]
        with closing(create_connection(f"{address}/session", 180, suppress_origin=True)) as socket:
            yield Tab(socket)
    finally:
        process.terminate()
        process.wait(60)


class Tab:
    """A tab with a real mouse and keyboard. Parts of its page are named by CSS selectors."""

    def __init__(self, socket):
        self.socket, self.numbers, self.errors = socket, count(), []
        self.send("session.new", capabilities={"alwaysMatch": {}})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]
        size = {"width": 1366, "height": 768}
        self.send("browsingContext.setViewport", context=self.context, viewport=size)

    def send(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv())).get("id") != number:
            entry = message["params"]
            if entry["type"] == "javascript" and LATE not in entry["text"]:
                self.errors.append(entry["text"])
        assert message["type"] == "success", message
        return message["result"]

    def goto(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def call(self, function, *arguments):
        """Call a JavaScript function in the page, and return its answer."""
        answer = f"await ({function})(...{json.dumps(arguments)})"
        reply = self.send(
            "script.evaluate",
            expression=f"(async () => JSON.stringify({answer} ?? null))()",
            target={"context": self.context},
            awaitPromise=True,
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def on(self, selector, function, *arguments):
        """Call a function with a part of the page. The answer is None if there is no such part."""
        call = f"(part = document.querySelector({json.dumps(selector)})) && ({function})"
        return self.call(f"(rest, part) => {call}(part, ...rest)", arguments)

    def expect_text(self, selector, text):
        def is_there():
            return text in (self.on(selector, "(part) => part.textContent") or "")

        wait_until(is_there, f"{selector} says {text!r}")

    def click(self, selector):
        self.drag(selector, (0.5, 0.5))

    def drag(self, selector, *points):
        """Press on the first point and let go on the last. They are fractions of a part's size."""
        wait_until(lambda: self.call(IS_AT_REST, selector), f"{selector} is on the screen")
        first, *rest = [{"type": "pointerMove", **self.call(PLACE, selector, at)} for at in points]
        self._act("pointer", [first, DOWN, *[move | {"duration": 200} for move in rest], UP])

    def press(self, *chords):
        """Press keys in turn. The keys in one string are held down together."""
        kinds = "keyDown", "keyUp"
        keys = [{"type": kind, "value": key} for held in chords for kind in kinds for key in held]
        self._act("key", keys)

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])
