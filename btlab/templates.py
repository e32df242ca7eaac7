"""HTML from Jinja templates, which escape whatever came from a user."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, /, **values: object) -> str:
    """Fill in a template, named by its path in the package, as in "views/export/page.html"."""
    return _environment().get_template(template).render(values)


@cache
def _environment() -> "Environment":
    import jinja2  # Here, since `import btlab` loads no third-party package.

    return jinja2.Environment(
        loader=jinja2.PackageLoader("btlab", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
