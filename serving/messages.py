"""Rewrites the library's messages for the app, which has controls instead of parameters."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

CONTROL_LABELS = {
    "sheet": "Sheet",
    "encoding": "Encoding",
    "text_column": "Text columns",
    "date_column": "Date column",
    "date_order": "Date order",
    "rating_column": "Rating column",
    "group_by": "Segment columns",
    "hide_column": "Columns to omit from the report",
    "topics": "Topics",
    "model": "Language",
}
_PARAMETER = re.compile(r"`(\w+)`")
_ADVICE_WITHOUT_CONTROL = re.compile(r"; [^;]*`(?:format|label_map|split|on_skip)`[^;]*")
_reader_messages: ContextVar[list[str] | None] = ContextVar("reader_messages", default=None)


def translate_message(message: str) -> str:
    """Return `message` with the label of each parameter's control, and without advice that the app cannot follow."""
    message = _ADVICE_WITHOUT_CONTROL.sub("", message).replace("choose a model", "choose a `model`")
    return _PARAMETER.sub(
        lambda match: f"“{CONTROL_LABELS[match[1]]}”" if match[1] in CONTROL_LABELS else match[0], message
    )


class _CollectingHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if (messages := _reader_messages.get()) is not None:
            messages.append(record.getMessage())


@contextmanager
def redirect_reader_log() -> Iterator[None]:
    """Send the readers' log, which quotes visitors' files, only to `collect_reader_messages`."""
    logger, handler = logging.getLogger("lagcn.preprocess.readers"), _CollectingHandler()
    previous_level, previous_propagate = logger.level, logger.propagate
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(previous_level)
        logger.propagate = previous_propagate


@contextmanager
def collect_reader_messages() -> Iterator[list[str]]:
    """Yield a list that receives what the readers log on this thread."""
    messages: list[str] = []
    token = _reader_messages.set(messages)
    try:
        yield messages
    finally:
        _reader_messages.reset(token)
