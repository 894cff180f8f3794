"""Column names, and the columns that hold a row's aspect, offsets and label."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from lagcn.text_lagcn import fold_text

_IGNORED_CHARACTERS = re.compile(r'[\s_"\u200b\ufeff-]')
_OFFSET_KEYS = (("start", "end"), ("startposition", "endposition"), ("from", "to"), ("inicio", "fim"))


@lru_cache(maxsize=4096)
def normalize_column_name(name: str) -> str:
    """Return the name without case, accents, spaces, underscores, hyphens, quotes or invisible marks."""
    return _IGNORED_CHARACTERS.sub("", fold_text(name))


@dataclass(frozen=True)
class Columns:
    """The table's own name for each part of a record. Offsets and labels count only beside an aspect."""

    text: str
    aspect: str | None = None
    start: str | None = None
    end: str | None = None
    ordinal: str | None = None
    label: str | None = None


@lru_cache(maxsize=64)
def find_annotation_columns(names: tuple[str, ...], text_column: str) -> Columns:
    """Find the columns that annotate a text.

    Args:
        names: The table's columns, or a JSON object's keys.
        text_column: The column that holds the text.

    Returns:
        The columns.
    """
    name_by_key = {normalize_column_name(name): name for name in reversed(names) if name != text_column}

    def find_first(*keys: str) -> str | None:
        return next((name_by_key[key] for key in keys if key in name_by_key), None)

    label = find_first("label", "polarity", "sentiment", "polaridade", "sentimento", "rotulo")
    ordinal = find_first("ordinal")
    # SetFitABSA's `span` is too common a word to identify an aspect by itself.
    aspect = find_first("aspect", "aspecto", "aspectterm") or (find_first("span") if label or ordinal else None)
    if aspect is None:
        return Columns(text_column)
    offset_pairs = (map(find_first, keys) for keys in _OFFSET_KEYS if name_by_key.keys() >= set(keys))
    start, end = next(offset_pairs, (None, None))
    return Columns(text_column, aspect, start, end, ordinal, label)
