"""Template rendering, and pages that need no other file."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from lagcn.text_lagcn import replace_surrogates
from lagcn.utils.atomic import open_atomic

TEMPLATE_DIRECTORY = Path(__file__).with_name("templates")


def format_count(count: int, noun: str) -> str:
    """Return a phrase such as "1 review" or "1,200 reviews"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


_TEMPLATES = Environment(
    loader=FileSystemLoader(TEMPLATE_DIRECTORY),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(format_count=format_count, number="{:,}".format, percent="{:.0%}".format)


def render_template(template: str, **values: Any) -> str:
    """Render a file of `TEMPLATE_DIRECTORY`, with every value escaped as HTML.

    Args:
        template: The file's name.
        values: The template's variables.

    Returns:
        Text that UTF-8 can encode.
    """
    return "".join(stream_template(template, **values))


def stream_template(template: str, **values: Any) -> Iterator[str]:
    """Return the result of `render_template` in chunks, for a page that is too large to keep in memory."""
    return map(replace_surrogates, _TEMPLATES.get_template(template).generate(values))


@dataclass(frozen=True, repr=False)
class Page:
    """A view that displays itself in a notebook. The styles in `body` apply to nothing outside it."""

    title: str
    body: str

    @classmethod
    def from_template(cls, title: str, template: str, **values: Any) -> Page:
        """Return the page whose body is `template`, rendered with `title` and `values`."""
        return cls(title, render_template(template, title=title, **values))

    @property
    def html(self) -> str:
        """The whole document."""
        return render_template("document.html", page=self)

    def save(self, path: str | Path) -> None:
        """Write the whole document to `path`, atomically."""
        with open_atomic(Path(path)) as stream:
            stream.write(self.html)

    def _repr_html_(self) -> str:
        return self.body
