"""A report's three files: an interactive page, its figures as JSON, and the counts of every aspect as CSV."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from tempfile import TemporaryFile
from typing import Any, TextIO

from lagcn.analytics import statistics, summary
from lagcn.analytics.aspect_counts import count_aspects
from lagcn.analytics.dates import MAX_DAYS_BY_PERIOD
from lagcn.analytics.indexing import MAX_TOPICS, OTHER_LABELS
from lagcn.analytics.options import DEFAULT_REPORT_OPTIONS, ReportOptions
from lagcn.analytics.review_store import ReviewStore, open_review_store
from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.tabular.cells import OPINION_SEPARATOR, escape_cell
from lagcn.records_lagcn import Record
from lagcn.tasks_lagcn import NEUTRAL
from lagcn.text_lagcn import replace_surrogates
from lagcn.views.pages import TEMPLATE_DIRECTORY, stream_template
from lagcn.views.palette import assign_label_styles
from lagcn.views.report_data import read_base64_chunks, write_quote_block, write_review_block

LOCALE_BY_LANGUAGE = {"en": "en-GB", "pt": "pt-BR"}
_SCRIPT_NAMES = ("data", "statistics", "summary", "elements", "chart", "text", "reviews", "sections", "page")
_MAX_LISTED_SKIPPED_ROWS = 1000
_STATIC_ROW_COUNT = 10


class Report:
    """The figures of some predictions, with a method for each file. `open_report` creates it.

    Attributes:
        summary: The figures of the unfiltered page.
    """

    def __init__(self, store: ReviewStore, options: ReportOptions, skipped_rows: Sequence[str]) -> None:
        self.store, self.summary = store, summary.compute_summary(store)
        self._source_name, self._skipped_rows = options.source_name, skipped_rows
        self._language = options.language or (store.language if store.language in LOCALE_BY_LANGUAGE else "en")

    def write_html(self, stream: TextIO) -> None:
        """Write the page, which needs no other file."""
        messages = json.loads(_read_template(f"report_{self._language}.json"))
        with TemporaryFile() as review_block, TemporaryFile() as quote_block:
            write_review_block(self.store, self._build_vocabulary(), review_block)
            quoted_count = write_quote_block(self.store, review_block.tell(), quote_block)
            chunks = stream_template(
                "report.html",
                messages=messages,
                settings=self._build_settings(messages, quoted_count),
                static_rankings=self._list_static_rankings(messages),
                blocks={
                    "reviews-block": read_base64_chunks(review_block),
                    "quotes-block": read_base64_chunks(quote_block),
                },
                script="\n".join(_read_template(f"report_{name}.js") for name in _SCRIPT_NAMES),
            )
            stream.writelines(chunks)

    def write_json(self, stream: TextIO) -> None:
        """Write `summary`, after the columns that it was computed from."""
        columns = self.store.columns
        header = {
            "date_column": columns.date,
            "rating_column": columns.rating,
            "group_by": columns.group_by,
            "ranked_by": "topic" if self.store.vocabulary.has_topics else "aspect",
            "skipped_row_count": len(self._skipped_rows),
        }
        json.dump(header | asdict(self.summary), stream, ensure_ascii=False, indent=1)
        stream.write("\n")

    def write_csv(self, stream: TextIO) -> None:
        """Write one row for each aspect, topic and combination of `group_by` values. Nothing is omitted."""
        vocabulary, writer = self.store.vocabulary, csv.writer(stream)
        has_implicit = any(is_implicit for _, is_implicit in vocabulary.aspects)

        def write_row(cells: list[Any], topic: object, implicit: object) -> None:
            cells += [topic] * vocabulary.has_topics + [implicit] * has_implicit
            writer.writerow(escape_cell(cell) if isinstance(cell, str) else cell for cell in cells)

        stream.write("\ufeff")  # Excel needs it to read UTF-8
        header = ["aspect", *self.store.columns.group_by, "mentions", "reviews", *vocabulary.labels]
        header += ["variants", "opinions", *(f"{label}_reviews" for label in vocabulary.labels)]
        write_row(header, "topic", "implicit")
        for row in count_aspects(self.store):
            phrases = OPINION_SEPARATOR.join(f"{phrase} ({count})" for phrase, count in row.phrases)
            cells = [row.aspect, *row.segments, sum(row.mention_counts), row.review_count, *row.mention_counts]
            cells += [OPINION_SEPARATOR.join(row.spellings), phrases, *row.review_counts]
            write_row(cells, row.topic, str(row.is_implicit).lower())

    def _build_vocabulary(self) -> dict[str, Any]:
        vocabulary = self.store.vocabulary
        styles = assign_label_styles(vocabulary.labels)
        return {
            "hasTopics": vocabulary.has_topics,
            "topics": [topic._asdict() for topic in vocabulary.topics],
            "labels": [{"name": label, **styles[label]._asdict()} for label in vocabulary.labels],
            "aspects": [{"name": name, "isImplicit": is_implicit} for name, is_implicit in vocabulary.aspects],
            "phrases": vocabulary.phrases,
            "segments": self.store.segment_names,
            "skippedRows": list(self._skipped_rows[:_MAX_LISTED_SKIPPED_ROWS]),
        }

    def _build_settings(self, messages: dict[str, Any], quoted_count: int) -> dict[str, Any]:
        """Return the page's constants. Those of the statistics are defined in Python only."""
        columns = self.store.columns
        return {
            "messages": messages,
            "locale": LOCALE_BY_LANGUAGE[self._language],
            "notes": list(self._list_notes(quoted_count)),
            "sourceName": replace_surrogates(self._source_name),
            "dateColumn": columns.date,
            "ratingColumn": columns.rating,
            "groupBy": columns.group_by,
            "focusLabel": self.summary.focus_label,
            "quotedCount": quoted_count,
            "skippedRowCount": len(self._skipped_rows),
            "periods": list(MAX_DAYS_BY_PERIOD.items()),
            "intervalZ": statistics.INTERVAL_Z,
            "familyErrorRate": statistics.FAMILY_ERROR_RATE,
            "minPivot": statistics.MIN_PIVOT,
            "criticalZ": [statistics.compute_critical_z(count + 1) for count in range(summary.MAX_PREDICTORS)],
            "maxTestedTopics": summary.MAX_TESTED_TOPICS,
            "maxListedPhrases": summary.MAX_LISTED_PHRASES,
            "minSegmentReviews": summary.MIN_SEGMENT_REVIEWS,
            "minPredictorReviews": summary.MIN_PREDICTOR_REVIEWS,
        }

    def _list_notes(self, quoted_count: int) -> Iterator[tuple[str, dict[str, Any]]]:
        """Yield the key and the values of each message at the foot of the page."""
        store, vocabulary, review_count = self.store, self.store.vocabulary, self.summary.review_count
        for kind, column, invalid in (
            ("date", store.columns.date, store.invalid_dates),
            ("rating", store.columns.rating, store.invalid_ratings),
        ):
            yield f"note_{kind}_column" if column else f"note_no_{kind}_column", {"column": column}
            if invalid.count:
                yield f"note_invalid_{kind}s", asdict(invalid)
        optional_notes: list[tuple[object, str, dict[str, Any]]] = [
            (quoted_count < review_count, "note_sampled", {"count": quoted_count, "total": review_count}),
            (store.unlabelled_aspect_count, "note_unlabelled", {"count": store.unlabelled_aspect_count}),
            (vocabulary.unused_groups, "note_unused_groups", {"names": ", ".join(vocabulary.unused_groups)[:500]}),
            (any(topic.kind == "other" for topic in vocabulary.topics), "note_other_topics", {"count": MAX_TOPICS}),
            (OTHER_LABELS in vocabulary.labels, "note_other_labels", {}),
            (vocabulary.without_topic_count, "note_without_topics", {"count": vocabulary.without_topic_count}),
        ]
        yield from ((key, values) for applies, key, values in optional_notes if applies)
        yield from ((key, {}) for key in ("note_counting", "note_significance", "note_model"))

    def _list_static_rankings(self, messages: dict[str, Any]) -> list[tuple[str, list[summary.TopicSummary]]]:
        return [
            (messages.get(f"ranking_{label}", label), [row for row in rows if row.kind == "topic"][:_STATIC_ROW_COUNT])
            for label, rows in reversed(self.summary.rankings.items())
            if label != NEUTRAL
        ]


def _read_template(name: str) -> str:
    return (TEMPLATE_DIRECTORY / name).read_text(encoding="utf-8")


@contextmanager
def open_report(
    records: Iterable[Record], options: ReportOptions = DEFAULT_REPORT_OPTIONS, *, skipped_rows: Sequence[str] = ()
) -> Iterator[Report]:
    """Read any number of predictions in constant memory, for a report whose files are written to streams.

    Args:
        records: Predictions, in input order.
        options: The columns to use and the page's language.
        skipped_rows: The error message of each input row that could not be read. It may grow as `records` is read.

    Returns:
        A context manager for the report. Its temporary database is deleted when the block ends.

    Raises:
        InputError: If there are no predictions, an option is invalid or the dates are ambiguous.
    """
    if options.language not in (None, *LOCALE_BY_LANGUAGE):
        raise InputError(f"`language` must be one of {', '.join(LOCALE_BY_LANGUAGE)}, not {options.language!r}")
    with open_review_store(records, options) as store:
        yield Report(store, options, skipped_rows)


@dataclass(frozen=True, repr=False)
class ReportFiles:
    """The content of a report's files. `html` is a whole document, and `csv` begins with a byte order mark."""

    html: str
    json: str
    csv: str


def build_report(
    records: Iterable[Record], options: ReportOptions = DEFAULT_REPORT_OPTIONS, *, skipped_rows: Sequence[str] = ()
) -> ReportFiles:
    """Build a report in memory.

    Args:
        records: Predictions, in input order.
        options: The columns to use and the page's language.
        skipped_rows: The error message of each input row that could not be read.

    Returns:
        The page, its figures as JSON, and the counts of every aspect as CSV.
    """
    page, figures, table = io.StringIO(), io.StringIO(), io.StringIO()
    with open_report(records, options, skipped_rows=skipped_rows) as report:
        report.write_html(page)
        report.write_json(figures)
        report.write_csv(table)
    return ReportFiles(page.getvalue(), figures.getvalue(), table.getvalue())
