"""The counts of every aspect, however rare, for the summary CSV."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from lagcn.analytics.review_store import ReviewStore

_MAX_PHRASES = 6


@dataclass(frozen=True)
class AspectCounts:
    """One aspect or user's group, within one topic and one combination of `group_by` values.

    Attributes:
        topic: None if the predictions have no topics, and empty if no topic fits.
        mention_counts: One count for each label of the store's vocabulary, as in `review_counts`.
        spellings: Commonest first.
        phrases: The commonest opinion phrases, with their numbers of mentions.
    """

    aspect: str
    topic: str | None
    is_implicit: bool
    segments: tuple[str, ...]
    review_count: int
    mention_counts: tuple[int, ...]
    review_counts: tuple[int, ...]
    spellings: list[str]
    phrases: list[tuple[str, int]]


def count_aspects(store: ReviewStore) -> Iterator[AspectCounts]:
    """Count every aspect.

    Args:
        store: The indexed predictions.

    Returns:
        The counts, most mentioned aspect first.
    """
    execute, label_count = store.database.execute, len(store.vocabulary.labels)
    segment_columns = [f"segment_{index}" for index in range(len(store.columns.group_by))]
    segment_values = "".join(
        f", (SELECT name FROM segments WHERE segments.review = mentions.review AND column_index = {index}) AS {name}"
        for index, name in enumerate(segment_columns)
    )
    key_columns = ["name", "is_implicit", "topic", *segment_columns]
    keys = ", ".join(key_columns)
    store.database.executescript(f"""
        DROP TABLE IF EXISTS aspect_mentions;
        CREATE TABLE aspect_mentions AS
        SELECT coalesce(group_name, name) AS name, is_implicit AND group_name IS NULL AS is_implicit,
            iif({store.vocabulary.has_topics}, topic, NULL) AS topic, topic_name,
            review, label, spelling, score, phrases {segment_values}
        FROM mentions CROSS JOIN aspects ON aspects.id = aspect ORDER BY {keys};
    """)
    label_columns = "".join(f", sum(label = {label})" for label in range(label_count))
    label_columns += "".join(f", count(DISTINCT iif(label = {label}, review, NULL))" for label in range(label_count))
    rows = execute(f"""
        SELECT {keys}, min(topic_name), min(rowid), max(rowid), count(DISTINCT review) {label_columns}
        FROM aspect_mentions GROUP BY {keys}
        ORDER BY sum(count(*)) OVER (PARTITION BY name, is_implicit) DESC, name, is_implicit, count(*) DESC, {keys}
    """)
    spellings_query = """
        SELECT spelling FROM aspect_mentions WHERE rowid BETWEEN ? AND ? GROUP BY 1 ORDER BY count(*) DESC, 1
    """
    phrases_query = f"""
        SELECT value, count(*) FROM aspect_mentions, json_each(phrases) WHERE aspect_mentions.rowid BETWEEN ? AND ?
        GROUP BY 1 ORDER BY 2 DESC, sum(score) DESC, 1 LIMIT {_MAX_PHRASES}
    """
    for row in rows:
        name, is_implicit, topic, *segments = row[: len(key_columns)]
        topic_name, first_row, last_row, review_count, *counts = row[len(key_columns) :]
        yield AspectCounts(
            name,
            None if topic is None else topic_name,
            bool(is_implicit),
            tuple(segments),
            review_count,
            tuple(counts[:label_count]),
            tuple(counts[label_count:]),
            [spelling for (spelling,) in execute(spellings_query, (first_row, last_row))],
            execute(phrases_query, (first_row, last_row)).fetchall(),
        )
