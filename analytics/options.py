"""The options of a report."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from lagcn.analytics.grouping import AspectGroups

NO_COLUMN = ""


@dataclass(frozen=True)
class ReportOptions:
    """Which columns a report uses, and how it is presented.

    Attributes:
        date_column: The column of review dates. None infers it, and `NO_COLUMN` uses none.
        rating_column: The column of star ratings. None infers it, and `NO_COLUMN` uses none.
        group_by: The columns whose values are compared as segments.
        date_order: "dmy", "mdy" or "ymd", for numeric dates such as 03/04/25. None infers it from the whole column.
        groups: Aspects to count under one name.
        hide_column: Columns that are not shown beside the quoted reviews.
        language: The language of the page, "en" or "pt". None takes that of most reviews.
        source_name: The input's name, for the page's heading and for error messages.
    """

    date_column: str | None = None
    rating_column: str | None = None
    group_by: Sequence[str] = ()
    date_order: str | None = None
    groups: AspectGroups | None = None
    hide_column: Sequence[str] = ()
    language: str | None = None
    source_name: str = ""


DEFAULT_REPORT_OPTIONS = ReportOptions()
