"""What a cell's outputs and attachments come to where there is no kernel."""

import re
from base64 import b64encode
from typing import Any, Literal
from urllib.parse import unquote

from btlab.course.publishing.deck.markup import code_html, parsed

PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif")
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def shown(output: Any) -> tuple[Literal["html", "markdown", "widget", "nothing"], str]:
    """Return the richest form of an output, and its text."""
    data = output.get("data", {})
    if output.output_type == "error":
        return "html", _printed(f"{output.ename}: {output.evalue}")
    if output.get("name") == "stdout" and output.text.strip():
        return "html", _printed(output.text)
    if "text/html" in data:
        return "html", data["text/html"]
    if kind := next((kind for kind in PICTURES if kind in data), None):
        picture = parsed("").new_tag("img", src=data_url(kind, data[kind]))
        picture["alt"] = data.get("text/plain", "")
        if width := output.metadata.get(kind, {}).get("width"):
            picture["width"] = str(width)
        return "html", picture.decode()
    if text := data.get("text/markdown") or data.get("text/latex"):
        return "markdown", text
    if "application/vnd.jupyter.widget-view+json" in data:
        return "widget", ""
    return ("html", _printed(data["text/plain"])) if data.get("text/plain") else ("nothing", "")


def attached(cell: Any, address: str) -> str | None:
    """Return the picture of that address as a URL, if it is attached to the cell."""
    bundle = cell.get("attachments", {}).get(unquote(address).removeprefix("attachment:"))
    return data_url(*next(iter(bundle.items()))) if bundle else None


def data_url(kind: str, data: str) -> str:
    """Return a picture of a notebook as a URL. SVG may be stored as text, and the rest never is."""
    return f"data:{kind};base64,{b64encode(data.encode()).decode() if '<' in data else data}"


def _printed(text: str) -> str:
    return code_html(COLOUR_CODE.sub("", text), "text")
