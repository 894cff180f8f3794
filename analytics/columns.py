"""The columns that a report uses: which hold the dates, the ratings and the segments."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from lagcn.analytics.dates import DATE_ORDERS, infer_date_order, parse_date
from lagcn.analytics.options import ReportOptions
from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.tabular.columns import normalize_column_name
from lagcn.records_lagcn import Record
from lagcn.text_lagcn import fold_text

_SAMPLE_SIZE = 1000  # non-empty values per column
_MIN_PARSED_SHARE = 0.5  # of a column whose name says what it holds
_MIN_UNNAMED_DATE_SHARE = 0.8
_MAX_COLUMN_COUNT = 1000
_MISSING_VALUES = frozenset({"", "-", "--", "—", "?", "n/a", "na", "#n/a", "n/d", "nan", "nat", "null", "none"})
_DATE_WORDS = frozenset(
    "date data datetime time timestamp day dia month mes created published posted submitted criado criacao".split()
)
# Words that name the review itself. They rank "review date" above "date of stay", and "overall rating" above "food".
_REVIEW_WORDS = frozenset(
    "review reviews reviewer comment feedback overall at on of de da do em utc unix hora geral avaliacao".split()
)
_OTHER_EVENT_WORDS = frozenset(
    "reply replied response resposta birth dob nascimento updated modified joined exported scraped crawled".split()
)
_RATING_WORDS = (  # most certain first
    "rating nota stars star estrelas score ratings avaliacao classificacao pontuacao nps csat satisfaction satisfacao "
    "overall review"
).split()
_OTHER_RATING_WORDS = frozenset(
    "count number total average avg mean media helpful sentiment confidence topic fiscal id hotel".split()
)
_RATING = re.compile(r"(?:rated |nota )?([0-9]{1,3}(?:[.,][0-9]+)?)(?: ?(?:/ ?[0-9]+|[-–(]? ?[^\d\s.,:/-].*))?")
_NUMBER_WORDS = {"one": 1.0, "two": 2.0, "three": 3.0, "four": 4.0, "five": 5.0}
_MAX_RATING = 100


@dataclass(frozen=True)
class ReportColumns:
    """The input's own names for the columns in use, and the order of its numeric dates."""

    date: str | None
    date_order: str
    rating: str | None
    group_by: tuple[str, ...]
    hidden: tuple[str, ...]


def get_cells(record: Record) -> Mapping[str, Any]:
    """Return the record's own columns, and its `language` if it has one."""
    return {**record.fields, "language": record.language} if record.language else record.fields


def is_missing(value: object) -> bool:
    """Return whether a date or rating cell is empty or holds a placeholder such as "n/a"."""
    return str(value).strip().lower() in _MISSING_VALUES


def parse_rating(value: object) -> float | None:
    """Parse a cell such as 4, "4,5", "4/5", "4 stars", "FOUR" or "★★★★☆".

    Args:
        value: The cell.

    Returns:
        The rating, or None if the value is not one.
    """
    text = unicodedata.normalize("NFKC", str(value)).strip().lower().replace("\ufe0f", "")
    if match := _RATING.fullmatch(text):
        rating = float(match[1].replace(",", "."))
        return rating if rating <= _MAX_RATING else None
    if re.fullmatch("[★⭐]+☆*", text):
        return float(len(text.rstrip("☆")))
    return _NUMBER_WORDS.get(re.sub(" stars?$", "", text))


def infer_date_column(records: Iterable[Record]) -> str | None:
    """Find the column that holds the dates of the reviews.

    Args:
        records: Raw reviews or predictions.

    Returns:
        The column's name, or None if there is no obvious one.
    """
    return _select_date_column(_sample_columns(records))


def infer_rating_column(records: Iterable[Record]) -> str | None:
    """Find the column that holds the overall rating.

    Args:
        records: Raw reviews or predictions.

    Returns:
        The column's name, or None if there is none or several are equally likely.
    """
    return _select_rating_column(_sample_columns(records))


def resolve_columns(read_records: Callable[[], Iterable[Record]], options: ReportOptions) -> ReportColumns:
    """Validate the columns that `options` names, and infer the others.

    Args:
        read_records: Returns the records, raw or predicted. It is called up to twice.
        options: The report's options.

    Returns:
        The columns to use.

    Raises:
        InputError: If a named column is absent or has no usable values, or if the date order is ambiguous.
    """
    if options.date_order not in (None, *DATE_ORDERS):
        raise InputError(f"`date_order` must be one of {', '.join(DATE_ORDERS)}, not {options.date_order!r}")
    samples = _sample_columns(read_records())
    make_error = Record("", origin=options.source_name).make_error

    def find_column(name: str, parameter: str, is_valid: Callable[[object], bool] | None = None) -> str:
        key = normalize_column_name(name)
        column = name if name in samples else next((n for n in samples if normalize_column_name(n) == key), None)
        if column is None:
            listed = ", ".join(map(repr, islice(samples, 50))) or "none"
            raise make_error(f"`{parameter}` names {name!r}, which is not a column; the columns are {listed}")
        if is_valid and _compute_share(samples[column], is_valid) < _MIN_PARSED_SHARE:
            example = next((f"holds values such as {str(v)[:60]!r}" for v in samples[column] if not is_valid(v)), None)
            raise make_error(f"{column!r} cannot be the `{parameter}`: it {example or 'is empty'}")
        return column

    date_column = _select_date_column(samples) if options.date_column is None else None
    if options.date_column:
        date_column = find_column(options.date_column, "date_column", _is_date)
    rating_column = _select_rating_column(samples) if options.rating_column is None else None
    if options.rating_column:
        rating_column = find_column(options.rating_column, "rating_column", lambda v: parse_rating(v) is not None)
    group_by = tuple(dict.fromkeys(find_column(name, "group_by") for name in options.group_by))
    hidden = tuple(find_column(name, "hide_column") for name in options.hide_column)
    date_order = options.date_order or DATE_ORDERS[0]
    if date_column and not options.date_order:
        numbered = enumerate(read_records(), 1)
        cells = ((record.origin or f"record {number}", record.fields.get(date_column)) for number, record in numbered)
        date_order = infer_date_order(cells, date_column)
    return ReportColumns(date_column, date_order, rating_column, group_by, hidden)


def _sample_columns(records: Iterable[Record]) -> dict[str, list[Any]]:
    samples: dict[str, list[Any]] = defaultdict(list)
    for record in records:
        for name, value in get_cells(record).items():
            if name in samples or len(samples) < _MAX_COLUMN_COUNT:
                values = samples[name]
                if len(values) < _SAMPLE_SIZE and not is_missing(value):
                    values.append(str(value)[:100])
    return dict(samples)


def _split_name(name: str) -> list[str]:
    return re.findall("[a-z]+", fold_text(re.sub("(?<=[a-z])(?=[A-Z])", " ", name)))


def _compute_share(values: Collection[Any], predicate: Callable[[Any], bool]) -> float:
    return sum(map(predicate, values)) / max(1, len(values))


def _is_date(value: object) -> bool:
    return any(parse_date(value, order) for order in ("dmy", "mdy"))


def _is_formatted_date(value: str) -> bool:
    """Exclude numbers, version numbers and sentences, which are dates only under a name that says so."""
    return not re.fullmatch(r"[0-9]+[.,]?[0-9]*(\.[0-9]{1,2})?", value) and len(value) <= 35 and _is_date(value)


def _select_date_column(samples: Mapping[str, list[Any]]) -> str | None:
    ranks = {}
    for name, values in samples.items():
        words = set(_split_name(name))
        has_date_name = bool(words & _DATE_WORDS)
        share = _compute_share(values, _is_date if has_date_name else _is_formatted_date)
        if (
            share >= (_MIN_PARSED_SHARE if has_date_name else _MIN_UNNAMED_DATE_SHARE)
            and not words & _OTHER_EVENT_WORDS
        ):
            ranks[name] = (bool(words - _DATE_WORDS - _REVIEW_WORDS), not words & _REVIEW_WORDS, not has_date_name)
    return min(ranks, key=ranks.__getitem__, default=None)


def _select_rating_column(samples: Mapping[str, list[Any]]) -> str | None:
    names_by_rank = defaultdict(list)
    for name, values in samples.items():
        words = set(_split_name(name))
        word_ranks = [rank for rank, word in enumerate(_RATING_WORDS) if word in words]
        ratings = [rating for rating in map(parse_rating, values) if rating is not None]
        is_qualified = bool(words - set(_RATING_WORDS) - _REVIEW_WORDS)
        if not word_ranks or words & _OTHER_RATING_WORDS or (is_qualified and _RATING_WORDS[word_ranks[0]] == "review"):
            continue
        # A column within [0, 1] is a probability, and one far above 10 is not obviously a rating.
        is_in_range = ratings and max(ratings) > 1 and _compute_share(ratings, lambda rating: rating <= 10) >= 0.95
        if is_in_range and len(ratings) >= _MIN_PARSED_SHARE * len(values):
            names_by_rank[is_qualified, word_ranks[0]].append(name)
    best_names = names_by_rank[min(names_by_rank)] if names_by_rank else []
    return best_names[0] if len(best_names) == 1 else None
