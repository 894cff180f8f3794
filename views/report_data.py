"""The compressed data in a report's page: every review's facts, and as many of their texts as fit."""

from __future__ import annotations

import base64
import gzip
import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import IO, Any

from lagcn.analytics.indexing import MAX_ASPECTS
from lagcn.analytics.review_store import ReviewStore, encode_json
from lagcn.analytics.reviews import ReviewStatus

MAX_UNSAMPLED_REVIEWS = 20_000
MAX_DATA_BYTES = 10_200_000  # 13.6 MB in base64
_MIN_QUOTE_BYTES = 1_000_000
_GUARANTEED_QUOTES = 3  # for each topic and label
_GUARANTEED_FAILURES = 500
_BASE64_CHUNK_BYTES = 3 * 2**14


def write_review_block(store: ReviewStore, header: Mapping[str, Any], file: IO[bytes]) -> None:
    """Write gzipped JSON Lines: `header`, then [status, day, rating, segments, mentions] for every review."""
    execute = store.database.execute
    phrase_indices = dict(execute("SELECT phrase, id FROM phrases"))
    mention_groups = groupby(execute("SELECT review, topic, label, aspect, phrases FROM mentions"), lambda row: row[0])
    mentioned_id, rows = next(mention_groups, (None, iter(())))
    with _open_gzip(file) as stream:
        _write_line(stream, header)
        for review_id, *facts in execute("SELECT id, status, day, rating FROM reviews"):
            query = "SELECT segment FROM segments WHERE review = ? ORDER BY column_index"
            segments, mentions = [segment for (segment,) in execute(query, (review_id,))], []
            if review_id == mentioned_id:
                for _, topic, label, aspect, phrases in rows:
                    indices = (phrase_indices[phrase] for phrase in json.loads(phrases) if phrase in phrase_indices)
                    mentions.append([topic, label, aspect if aspect < MAX_ASPECTS else -1, *indices])
                mentioned_id, rows = next(mention_groups, (None, iter(())))
            _write_line(stream, [*facts, segments, mentions])


def write_quote_block(store: ReviewStore, used_byte_count: int, file: IO[bytes]) -> int:
    """Write gzipped JSON Lines of [review index, cells, texts].

    Args:
        store: The indexed predictions.
        used_byte_count: The size of the page's other data, which counts towards `MAX_DATA_BYTES`.
        file: The destination.

    Returns:
        The number of reviews written. Beyond `MAX_UNSAMPLED_REVIEWS`, it is as many as fit.
    """
    execute = store.database.execute
    (review_count,) = execute("SELECT count(*) FROM reviews").fetchone()
    is_limited = review_count > MAX_UNSAMPLED_REVIEWS
    byte_limit, quoted_count = max(_MIN_QUOTE_BYTES, MAX_DATA_BYTES - used_byte_count), 0
    with _open_gzip(file) as stream:
        for (review_id,) in _order_for_sampling(store) if is_limited else execute("SELECT id FROM reviews"):
            if is_limited and file.tell() > byte_limit:
                break
            cells, texts = execute("SELECT cells, texts FROM contents WHERE review = ?", (review_id,)).fetchone()
            shown_cells = {name: value for name, value in json.loads(cells).items() if name not in store.columns.hidden}
            stream.write(f"[{review_id},{encode_json(shown_cells)},{texts}]\n".encode())
            quoted_count += 1
    return quoted_count


def _order_for_sampling(store: ReviewStore) -> Iterable[tuple[int]]:
    """Order the reviews by a multiplicative hash, after a few failures and a few of each topic and label."""
    return store.database.execute(f"""
        SELECT id FROM reviews ORDER BY id NOT IN (
            SELECT review FROM (
                SELECT review, row_number() OVER (PARTITION BY topic, label ORDER BY review * 2654435761 % 4294967296)
                AS rank FROM review_topics
            ) WHERE rank <= {_GUARANTEED_QUOTES}
            UNION
            SELECT * FROM (SELECT id FROM reviews WHERE status = {ReviewStatus.FAILED} LIMIT {_GUARANTEED_FAILURES})
        ), id * 2654435761 % 4294967296
    """)


def _open_gzip(file: IO[bytes]) -> gzip.GzipFile:
    return gzip.GzipFile(filename="", mode="wb", fileobj=file, compresslevel=6, mtime=0)


def _write_line(stream: gzip.GzipFile, value: object) -> None:
    stream.write(f"{encode_json(value)}\n".encode())


def read_base64_chunks(file: IO[bytes]) -> Iterator[str]:
    """Yield the whole of `file` in base64."""
    file.seek(0)
    while chunk := file.read(_BASE64_CHUNK_BYTES):
        yield base64.b64encode(chunk).decode()
