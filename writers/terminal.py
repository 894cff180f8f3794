"""A table for reading on a terminal."""

from __future__ import annotations

import re
import textwrap
from typing import TextIO

from lagcn.preprocess.readers.tabular.cells import ROW, TEXT_COLUMN
from lagcn.records_lagcn import Aspect, Record
from lagcn.text_lagcn import replace_surrogates
from lagcn.writers.rows import join_opinions

_LINE_WIDTH, _MAX_TEXT_LINES, _ASPECT_WIDTH = 100, 4, 24
# Control characters can rewrite a terminal's screen, and direction marks can reorder adjacent text.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class TerminalWriter:
    """Each text, shortened if it is long, above one line per aspect."""

    def __init__(self, stream: TextIO, resumed: bool) -> None:
        self._stream = stream
        self._separator = "\n" if resumed else ""

    def write(self, number: int, record: Record) -> None:
        fields = record.fields
        prefix = f"{fields[ROW]}. {fields[TEXT_COLUMN]}:" if {ROW, TEXT_COLUMN} <= fields.keys() else f"{number}."
        text = _make_printable(f"{prefix} {record.text}")[: 2 * _LINE_WIDTH * _MAX_TEXT_LINES]
        lines = textwrap.wrap(text, _LINE_WIDTH, max_lines=_MAX_TEXT_LINES, placeholder=" …")
        lines += map(_format_aspect, record.aspects or ())
        if record.error or not record.aspects:
            lines.append(f"({_make_printable(record.error or 'no aspects')})")
        self._stream.write(self._separator + "\n   ".join(lines) + "\n")
        self._separator = "\n"


def _format_aspect(aspect: Aspect) -> str:
    score = "" if aspect.score is None else f"{aspect.score:.2f}"
    note = aspect.error or ("(implicit)" if aspect.implicit else join_opinions(aspect))
    topic = f"[{aspect.topic}]" if aspect.topic else ""
    term, label, note = map(_make_printable, (aspect.aspect, aspect.label or "-", f"{note} {topic}"))
    return f"{term:<{_ASPECT_WIDTH}}  {label:<8}  {score:<4}  {note}".rstrip()


def _make_printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", replace_surrogates(" ".join(text.split())))
