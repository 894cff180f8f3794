"""Reviews and their mentions in a temporary database, so that counts are exact and memory stays flat."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache

from lagcn.analytics.columns import ReportColumns, is_missing, parse_rating, resolve_columns
from lagcn.analytics.dates import EPOCH, parse_date
from lagcn.analytics.grouping import AspectGroups, normalize_term
from lagcn.analytics.indexing import Vocabulary, index_mentions, index_segments
from lagcn.analytics.options import ReportOptions
from lagcn.analytics.phrases import list_opinion_phrases, normalize_phrase, normalize_spelling
from lagcn.analytics.reviews import (
    ReviewStatus,
    get_review_cells,
    get_review_status,
    group_into_reviews,
    has_predictions,
)
from lagcn.errors_lagcn import OutputError
from lagcn.preprocess.readers.spans import locate_first_mention
from lagcn.preprocess.readers.tabular.cells import TEXT_COLUMN
from lagcn.records_lagcn import Aspect, Record
from lagcn.text_lagcn import replace_surrogates

_SCHEMA = """
    CREATE TABLE contents (review INTEGER PRIMARY KEY, status, origin, language, cells, texts);
    CREATE TABLE raw_mentions (review, term, spelling, is_implicit, language, topic, has_topic, label, score, phrases);
    CREATE TABLE reviews (id INTEGER PRIMARY KEY, status, is_analysed, day, rating);
    CREATE TABLE raw_segments (review, column_index, spelling);
"""
_WHOLE_TEXT = "(whole text)"  # the name of an implicit entry without a span
_JSON_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
_normalize_term = lru_cache(maxsize=1024)(normalize_term)


@dataclass
class InvalidCells:
    """The non-empty cells of a date or rating column that could not be parsed."""

    count: int = 0
    example: str | None = None


@dataclass(frozen=True)
class ReviewStore:
    """An indexed database of predictions.

    Attributes:
        database: Has the tables `reviews` and `contents`, and those that `indexing` creates.
        segment_names: The values of each `group_by` column, by segment index.
        unlabelled_aspect_count: The aspects without a label, such as a requested term that is not in the text.
        language: The commonest language of the reviews, if they have one.
    """

    database: sqlite3.Connection
    columns: ReportColumns
    vocabulary: Vocabulary
    segment_names: list[list[str]]
    invalid_dates: InvalidCells
    invalid_ratings: InvalidCells
    unlabelled_aspect_count: int
    language: str | None


@contextmanager
def open_review_store(records: Iterable[Record], options: ReportOptions) -> Iterator[ReviewStore]:
    """Read predictions once into a database that is deleted when the block ends.

    Args:
        records: Predictions, in input order.
        options: The report's options.

    Returns:
        A context manager for the store.

    Raises:
        InputError: If no record has predictions, or as `resolve_columns` does.
    """
    with closing(sqlite3.connect("")) as database:
        try:
            yield _build_store(database, records, options)
        except sqlite3.OperationalError as error:
            message = f"cannot write the report's temporary file ({error}); set TMPDIR to a directory with free space"
            raise OutputError(message) from error


def _build_store(database: sqlite3.Connection, records: Iterable[Record], options: ReportOptions) -> ReviewStore:
    database.executescript(_SCHEMA)
    is_predicted, unlabelled_count = False, 0
    for review_id, review in enumerate(group_into_reviews(records)):
        is_predicted = is_predicted or any(record.error or has_predictions(record) for record in review)
        unlabelled_count += sum(not a.label for record in review if not record.error for a in record.aspects or ())
        _insert_review(database, review_id, review)
    if not is_predicted:
        raise Record("", origin=options.source_name).make_error("there are no predictions to report on")

    def read_cells() -> Iterator[Record]:
        rows = database.execute("SELECT origin, cells FROM contents")
        return (Record("", fields=json.loads(cells), origin=origin) for origin, cells in rows)

    columns = resolve_columns(read_cells, options)
    invalid_dates, invalid_ratings = _insert_columns(database, columns)
    query = "SELECT language FROM contents WHERE language NOT NULL GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 1"
    return ReviewStore(
        database,
        columns,
        index_mentions(database, options.groups or AspectGroups()),
        index_segments(database, len(columns.group_by)),
        invalid_dates,
        invalid_ratings,
        unlabelled_count,
        next((language for (language,) in database.execute(query)), None),
    )


def _insert_review(database: sqlite3.Connection, review_id: int, review: Sequence[Record]) -> None:
    texts = []
    for record in review:
        aspects = [aspect for aspect in record.aspects or () if aspect.label]
        rows = ((review_id, *_build_mention_row(record, aspect)) for aspect in aspects)
        database.executemany("INSERT INTO raw_mentions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        spans = [_list_offsets(record.text, aspect) for aspect in aspects]
        texts.append([str(record.fields.get(TEXT_COLUMN) or ""), record.text, record.error, spans])
    cells = get_review_cells(review)
    row = (review_id, int(get_review_status(review)), replace_surrogates(review[0].origin), cells.get("language"))
    database.execute("INSERT INTO contents VALUES (?, ?, ?, ?, ?, ?)", (*row, encode_json(cells), encode_json(texts)))


def _build_mention_row(record: Record, aspect: Aspect) -> tuple[object, ...]:
    if aspect.implicit:
        spelling, phrases = normalize_phrase(aspect.aspect) or _WHOLE_TEXT, []
    else:
        spelling = normalize_spelling(aspect.aspect)
        phrases = sorted(set(map(normalize_phrase, list_opinion_phrases(record.text, aspect))))
    language, topic, label = (
        replace_surrogates(value).strip() or None if value else None
        for value in (record.language, aspect.topic, aspect.label)
    )
    has_topic = aspect.topics_requested or topic is not None
    term = _normalize_term(spelling)
    return (
        term,
        spelling,
        bool(aspect.implicit),
        language,
        topic,
        has_topic,
        label or "?",
        aspect.score,
        encode_json(phrases),
    )


def _list_offsets(text: str, aspect: Aspect) -> list[int]:
    """Return the start and end of the aspect, then those of each opinion, in one flat list."""
    located = locate_first_mention(aspect, text) if aspect.start is None and aspect.aspect else aspect
    opinions = () if aspect.implicit else aspect.opinions or ()
    return [located.start or 0, located.end or 0, *(offset for o in opinions for offset in (o.start, o.end))]


def encode_json(value: object) -> str:
    """Return compact JSON that UTF-8 can encode."""
    return replace_surrogates(_JSON_ENCODER.encode(value))


def _insert_columns(database: sqlite3.Connection, columns: ReportColumns) -> tuple[InvalidCells, InvalidCells]:
    invalid_dates, invalid_ratings = InvalidCells(), InvalidCells()
    for review_id, status, encoded_cells in database.execute("SELECT review, status, cells FROM contents"):
        cells = json.loads(encoded_cells)
        date_cell, rating_cell = cells.get(columns.date, ""), cells.get(columns.rating, "")
        day, rating = parse_date(date_cell, columns.date_order), parse_rating(rating_cell)
        for cell, parsed, invalid in ((date_cell, day, invalid_dates), (rating_cell, rating, invalid_ratings)):
            if parsed is None and not is_missing(cell):
                invalid.count, invalid.example = invalid.count + 1, invalid.example or cell[:60]
        row = (review_id, status, status <= ReviewStatus.NO_OPINION, day and (day - EPOCH).days, rating)
        database.execute("INSERT INTO reviews VALUES (?, ?, ?, ?, ?)", row)
        rows = ((review_id, i, " ".join(cells.get(name, "").split())) for i, name in enumerate(columns.group_by))
        database.executemany("INSERT INTO raw_segments VALUES (?, ?, ?)", rows)
    return invalid_dates, invalid_ratings
