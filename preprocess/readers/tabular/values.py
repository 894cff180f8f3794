"""What a column's values say about its content, and the conversion of typed values to JSON."""

from __future__ import annotations

import datetime
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import regex

from lagcn.text_lagcn import fold_text

_INSPECTED_CHARACTERS = 200
_MIN_PROSE_SHARE = 0.2  # many answers to an open question are "no" or "n/a"
_MAX_LABEL_WORDS = 5
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\p{L}\p{M}][\p{L}\p{M}'’-]*")
_MONTH = r"(?:jan|fe[bv]|mar|a[pb]r|ma[iy]|jun|jul|a[ug][go]|se[pt]|o[cu]t|nov|de[cz])\p{L}*\.?"
# Matched against folded text: a rating, a date, an address or an identifier, and serialised data.
_DATA_VALUE = regex.compile(
    r"(?:rated |nota )?(?:[\d.,]+|one|two|three|four|five) ?(?:(?:/|out of|of|de) ?[\d.,]+ ?)?(?:stars?|estrelas?)?"
    rf"|(?:[\d\W]|{_MONTH}|\b(?:de|mon|tue|wed|thu|fri|sat|sun|[ap]m|utc|gmt)\b){{2,60}}(?<=\d.{{0,20}})"
    r"|\S*(?:\d|@|://)\S*|\[\s*[\"'{].*|\{\s*[\"'].*",
    regex.DOTALL,
)
_CLOSED_ANSWER = regex.compile(
    r"(?:\d+\W+)?(?:(?:very|extremely|somewhat|slightly|strongly|quite|not|at all|so|neither|nor|muito|pouco|nem|nada"
    r"|totalmente|parcialmente|(?:dis|un)?satisfied|(?:un)?likely|(?:dis)?agree|good|bad|poor|fair|average|excellent"
    r"|great|terrible|ok|okay|neutral|positive|negative|yes|no|maybe|true|false|n/?a|none|null|(?:not )?recommended"
    r"|(?:in)?satisfeit[oa]|concordo|discordo|provavel|improvavel|bo[ma]|ruim|mau|regular|otim[oa]|pessim[oa]"
    r"|excelente|neutr[oa]|positiv[oa]|negativ[oa]|sim|nao|talvez)\b ?){1,5}"
)


def is_blank(value: object) -> bool:
    """Return whether a cell is empty or only whitespace."""
    return value is None or (isinstance(value, str) and not value.strip())


def count_filled(cells: Iterable[object]) -> int:
    """Return the number of cells that are not blank."""
    return sum(not is_blank(cell) for cell in cells)


def is_text(value: object) -> bool:
    """Return whether a value has words, and is not a rating, a date, a URL or an identifier."""
    if not isinstance(value, str):
        return False
    start = value.strip()[:_INSPECTED_CHARACTERS]
    return bool(_WORD.search(start)) and not _DATA_VALUE.fullmatch(fold_text(start))


def is_closed_answer(value: str) -> bool:
    """Return whether a value is a point on a scale, such as "Very satisfied" or "no"."""
    return bool(_CLOSED_ANSWER.fullmatch(fold_text(value.strip()[:_INSPECTED_CHARACTERS])))


def is_prose(value: object) -> bool:
    """Return whether a value reads as a phrase or a sentence, unlike a name, a label or a point on a scale."""
    if not isinstance(value, str) or not is_text(value) or is_closed_answer(value):
        return False
    words = _WORD.findall(value.strip()[:_INSPECTED_CHARACTERS])
    is_name = all(word[0].isupper() or word in ("de", "da", "do", "dos", "of") for word in words)
    return len(words) > 1 and (not is_name or is_sentence(value))


def is_sentence(value: str) -> bool:
    """Return whether a value is too long for a label, or ends as a sentence does."""
    word_count = len(_WORD.findall(value.strip()[:_INSPECTED_CHARACTERS]))
    return word_count > _MAX_LABEL_WORDS or value.rstrip().endswith((".", "!"))


@dataclass(frozen=True)
class ColumnProfile:
    """Counts over a sample of one column's values.

    Attributes:
        filled_count: Values that are not blank.
        text_count: Values for which `is_text` is true.
        open_count: Of those, the values that are not closed answers.
        prose_count: Values for which `is_prose` is true.
        distinct_count: Distinct text values.
        has_sentence: Whether any prose value is a sentence.
    """

    filled_count: int
    text_count: int
    open_count: int
    prose_count: int
    distinct_count: int
    has_sentence: bool

    @classmethod
    def from_values(cls, values: Iterable[object]) -> ColumnProfile:
        """Count a column's values."""
        filled_values = [value for value in values if not is_blank(value)]
        texts = [str(value) for value in filled_values if is_text(value)]
        prose = list(filter(is_prose, texts))
        open_count = sum(not is_closed_answer(text) for text in texts)
        return cls(
            len(filled_values), len(texts), open_count, len(prose), len(set(texts)), any(map(is_sentence, prose))
        )

    @property
    def holds_data(self) -> bool:
        """Whether most values are numbers, ratings, dates or identifiers."""
        return 2 * self.text_count < self.filled_count and not self.holds_prose

    @property
    def is_categorical(self) -> bool:
        """Whether a few short values repeat."""
        return not self.has_sentence and self.text_count >= 12 and self.distinct_count <= min(self.text_count / 4, 20)

    @property
    def holds_prose(self) -> bool:
        """Whether the column is free text."""
        return self.prose_count >= max(1, _MIN_PROSE_SHARE * self.filled_count) and not self.is_categorical


def convert_to_json(value: Any) -> Any:
    """Return a value from a workbook or an Arrow table as one that JSON can represent."""
    match value:
        case None | str() | int():
            return value
        case float():
            return value if math.isfinite(value) else None
        case dict():
            return {str(key): convert_to_json(item) for key, item in value.items()}
        case list() | tuple():
            return [convert_to_json(item) for item in value]
        case datetime.date() | datetime.time():
            return value.isoformat()
        case bytes():
            return value.decode(errors="backslashreplace")
    return str(value)
