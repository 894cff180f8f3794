"""Dates as exports spell them, and calendar periods."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache

from dateutil import parser as date_parser

from lagcn.errors_lagcn import InputError
from lagcn.text_lagcn import fold_text

DATE_ORDERS = ("dmy", "mdy", "ymd")
EPOCH = date(1970, 1, 1)
# The longest range of dates for each period, which gives a chart at most about 40 points.
MAX_DAYS_BY_PERIOD = {"week": 140, "month": 1100, "quarter": 3660, "year": 100_000}
_EXCEL_EPOCH = date(1899, 12, 30)
_VALID_YEARS = range(1990, 2100)  # excludes placeholders such as 1900-01-01, 1970-01-01 and 9999-12-31
_NUMBER = re.compile(r"[0-9]{5,16}(?:[.,][0-9]+)?")
_YEAR_FIRST = re.compile(r"([0-9]{4})[-/.]([0-9]{1,2})(?:[-/.]([0-9]{1,2}))?(?![0-9])")
_YEAR_LAST = re.compile(r"(?:[a-z-]+\.?,? )?([0-9]{1,2})[-/. ]([0-9]{1,2})[-/. ]([0-9]{4}|[0-9]{2})(?![0-9:])")
_MONTH_AND_YEAR = re.compile(r"([0-9]{1,2})[-/.]([0-9]{4})")
_MAX_DATE_LENGTH = 80
_PORTUGUESE_MONTHS = "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro".split()


class _BilingualParserInfo(date_parser.parserinfo):
    MONTHS = [  # noqa: RUF012  (dateutil's interface)
        (*english, portuguese, portuguese[:3])
        for english, portuguese in zip(date_parser.parserinfo.MONTHS, _PORTUGUESE_MONTHS, strict=True)
    ]


_PARSER_INFO = _BilingualParserInfo()


def parse_date(value: object, date_order: str) -> date | None:
    """Parse a cell as a date. A time and a time zone are ignored, and a month without a day is its first day.

    Args:
        value: An ISO or numeric date, a date with an English or Portuguese month name, an Excel serial number or a
            Unix time.
        date_order: One of `DATE_ORDERS`. It applies only to numeric dates that do not begin with a four-digit year.

    Returns:
        The date, or None if the value is not one.
    """
    text = unicodedata.normalize("NFKC", str(value)).strip()
    return _parse_date_text(fold_text(text), date_order) if len(text) <= _MAX_DATE_LENGTH else None


@lru_cache(maxsize=4096)
def _parse_date_text(text: str, date_order: str) -> date | None:
    with suppress(ValueError, OverflowError):
        parsed = _parse_any_year(text, date_order)
        return parsed if parsed.year in _VALID_YEARS else None
    return None


def _parse_any_year(text: str, date_order: str) -> date:
    if _NUMBER.fullmatch(text):
        return _parse_number(int(re.split("[.,]", text)[0]))
    if match := _YEAR_FIRST.match(text):
        return date(int(match[1]), int(match[2]), int(match[3] or 1))
    if match := _YEAR_LAST.match(text):
        parts = dict(zip(date_order, map(int, match.groups()), strict=True))
        century = 0 if parts["y"] >= 100 else 1900 if parts["y"] >= 69 else 2000
        return date(century + parts["y"], parts["m"], parts["d"])
    if match := _MONTH_AND_YEAR.fullmatch(text):
        return date(int(match[2]), int(match[1]), 1)
    if not any(_PARSER_INFO.month(word) for word in re.findall("[a-z]+", text)):
        raise ValueError(f"{text!r} has no month name")
    text = re.sub(r"(?<=[a-z])\.|(?<=[0-9])(?:o\b|°)|\bde\b|\b[0-9]{1,2}h[0-9]*\b", "", text)
    return date_parser.parse(text, _PARSER_INFO, default=datetime(1, 1, 1), fuzzy=True, ignoretz=True).date()


def _parse_number(number: int) -> date:
    """Interpret a number, by its length, as an Excel serial, YYYYMM, YYYYMMDD or a Unix time in s, ms or µs."""
    digits = str(number)
    if len(digits) == 5:
        return _EXCEL_EPOCH + timedelta(days=number)
    if len(digits) in (6, 8, 14):
        return date(int(digits[:4]), int(digits[4:6]), int(digits[6:8] or 1))
    return EPOCH + timedelta(seconds=number // 1000 ** max(0, (len(digits) - 8) // 3))


def infer_date_order(cells: Iterable[tuple[str, object]], column: str) -> str:
    """Infer from a whole column whether the day or the month comes first.

    Args:
        cells: Each value, after its input location.
        column: The column's name, for error messages.

    Returns:
        "dmy" or "mdy".

    Raises:
        InputError: If no value settles the order of an ambiguous one, or if the column has both orders.
    """
    examples: dict[str, tuple[str, object]] = {}
    for origin, value in cells:
        day_first, month_first = parse_date(value, "dmy"), parse_date(value, "mdy")
        if day_first != month_first:
            examples.setdefault("both" if day_first and month_first else "dmy" if day_first else "mdy", (origin, value))
    if "dmy" in examples and "mdy" in examples:
        (day_origin, day_value), (month_origin, month_value) = examples["dmy"], examples["mdy"]
        raise InputError(
            f"the column {column!r} mixes two date orders: {day_value!r} ({day_origin}) has the day first and "
            f"{month_value!r} ({month_origin}) has the month first; correct the dates, or set `date_order` to dmy or "
            "mdy to leave the others undated"
        )
    if set(examples) == {"both"}:
        origin, value = examples["both"]
        raise InputError(
            f"{origin}: the date {value!r} in the column {column!r} is ambiguous, and no other row shows whether the "
            "day or the month comes first; set `date_order` to dmy or mdy"
        )
    return "mdy" if "mdy" in examples else "dmy"


def choose_period(first_date: date, last_date: date) -> str:
    """Return the shortest period of `MAX_DAYS_BY_PERIOD` that suits a range of dates."""
    return next(period for period, max_days in MAX_DAYS_BY_PERIOD.items() if (last_date - first_date).days <= max_days)


def get_period_start(day: date, period: str) -> date:
    """Return the first day of the week (a Monday), month, quarter or year that contains `day`."""
    if period == "week":
        return day - timedelta(days=day.weekday())
    month_count = {"month": 1, "quarter": 3, "year": 12}[period]
    return date(day.year, day.month - (day.month - 1) % month_count, 1)


def list_period_starts(first_date: date, last_date: date, period: str) -> list[date]:
    """Return the first day of every period from `first_date` to `last_date`, in calendar order."""
    days = (first_date + timedelta(days=offset) for offset in range((last_date - first_date).days + 1))
    return list(dict.fromkeys(get_period_start(day, period) for day in days))
