"""Merges the spellings of aspects, topics and segments, and numbers each by frequency."""

from __future__ import annotations

import sqlite3
import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

from lagcn.analytics.grouping import AspectGroups, is_general_verdict, list_term_keys, normalize_term
from lagcn.tasks_lagcn import NEGATIVE, NEUTRAL, POSITIVE
from lagcn.text_lagcn import fold_text

MAX_TOPICS, MAX_LABELS, MAX_SEGMENTS = 500, 12, 2000
MAX_ASPECTS = MAX_PHRASES = 20_000  # that a page names; rarer ones still count towards their topics
ANY_TOPIC = -1
BLANK, OTHER_VALUES, OTHER_LABELS = "(blank)", "(other values)", "(other labels)"
_LABEL_ORDER = (POSITIVE, NEUTRAL, NEGATIVE)


class TopicName(NamedTuple):
    """What a report ranks: a topic, a user's group or, if the predictions have no topics, an aspect.

    Attributes:
        kind: "topic" is ranked. The others are listed apart: "general" (a general verdict), "unassigned" (no topic),
            "implicit" (no aspect, in predictions without topics) and "other" (beyond `MAX_TOPICS`).
    """

    name: str
    kind: str


@dataclass(frozen=True)
class Vocabulary:
    """The names behind the indices in the tables `mentions` and `review_topics`.

    Attributes:
        has_topics: Whether most mentions were predicted with a topic list.
        aspects: The commonest spelling of each of the commonest aspects, and whether it is an implicit phrase.
        unused_groups: The user's groups that no mention falls in.
        without_topic_count: If `has_topics`, the mentions that were nevertheless predicted without a topic list.
    """

    has_topics: bool
    topics: list[TopicName]
    labels: list[str]
    aspects: list[tuple[str, bool]]
    phrases: list[str]
    unused_groups: list[str]
    without_topic_count: int


def index_mentions(database: sqlite3.Connection, groups: AspectGroups) -> Vocabulary:
    """Create the tables `mentions`, `aspects`, `phrases` and `review_topics` from `raw_mentions`.

    Args:
        database: The store's database.
        groups: The user's groups. A group's members count under its name, whatever their topic.

    Returns:
        The names behind the tables' indices.
    """
    used_groups = _index_aspects(database, groups)
    query = "SELECT count(*), count(nullif(has_topic, 0)) FROM raw_mentions"
    mention_count, with_topic_count = database.execute(query).fetchone()
    has_topics = with_topic_count > mention_count / 2
    topic_name = "topic" if has_topics else "CASE WHEN NOT raw.is_implicit THEN aspects.name END"
    database.execute(f"""
        CREATE VIEW named_mentions AS
        SELECT raw.rowid AS id, review, coalesce(group_name, {topic_name}, '') AS topic_name, aspects.id AS aspect,
            group_name, spelling, label, score, phrases
        FROM raw_mentions AS raw CROSS JOIN terms USING (term, is_implicit) CROSS JOIN aspects ON aspects.key = target
    """)
    topics, labels = _index_topics(database, has_topics), _index_labels(database)
    database.executescript(f"""
        CREATE TABLE mentions AS
        SELECT review, topic, aspect, label_index AS label, group_name, topic_name, spelling, score, phrases
        FROM named_mentions CROSS JOIN topic_indices USING (topic_name) CROSS JOIN label_indices USING (label)
        ORDER BY id;
        CREATE TABLE review_topics (topic, label, review, PRIMARY KEY (topic, label, review)) WITHOUT ROWID;
        INSERT INTO review_topics
        SELECT topic, label, review FROM mentions UNION SELECT {ANY_TOPIC}, label, review FROM mentions;
    """)
    aspects = database.execute("SELECT name, is_implicit FROM aspects WHERE id < ? ORDER BY id", (MAX_ASPECTS,))
    return Vocabulary(
        has_topics,
        topics,
        labels,
        [(name, bool(is_implicit)) for name, is_implicit in aspects],
        _index_phrases(database),
        [name for name in groups.names if name not in used_groups],
        mention_count - with_topic_count if has_topics else 0,
    )


def _index_aspects(database: sqlite3.Connection, groups: AspectGroups) -> set[str | None]:
    """Merge a plural into its singular only if a review uses that singular. Return the groups that have a member."""
    database.executescript("""
        CREATE TABLE terms (
            term, is_implicit, language, size, key, target, group_name, PRIMARY KEY (term, is_implicit)
        );
        INSERT INTO terms
        SELECT term, is_implicit, max(language), count(*), is_implicit || replace(term, ' ', ''), NULL, NULL
        FROM raw_mentions GROUP BY term, is_implicit;
        CREATE INDEX terms_by_key ON terms (key);
    """)
    used_groups = set()
    # Shortest first, so that a singular has its target before its plural asks for it.
    query = "SELECT key, max(term), is_implicit, max(language) FROM terms GROUP BY key ORDER BY length(key)"
    for key, term, is_implicit, language in database.execute(query):
        keys = list_term_keys(term, language)
        singular_keys = [] if is_implicit else [f"0{singular_key}" for singular_key in keys[1:]]
        target = key
        if singular_keys:
            placeholders = ",".join("?" * len(singular_keys))
            query = (
                f"SELECT target FROM terms WHERE key IN ({placeholders}) AND target NOT NULL ORDER BY size DESC, key"
            )
            target = next((singular for (singular,) in database.execute(query, singular_keys)), key)
        used_groups.add(group_name := groups.find_group(keys))
        database.execute("UPDATE terms SET target = ?, group_name = ? WHERE key = ?", (target, group_name, key))
    database.executescript("""
        CREATE TABLE aspects (key PRIMARY KEY, id INTEGER UNIQUE, name, is_implicit);
        INSERT INTO aspects
        SELECT target, row_number() OVER (ORDER BY total DESC, spelling, target) - 1, spelling, is_implicit FROM (
            SELECT target, spelling, is_implicit, sum(count(*)) OVER (PARTITION BY target) AS total,
                row_number() OVER (PARTITION BY target ORDER BY count(*) DESC, spelling) AS rank
            FROM raw_mentions CROSS JOIN terms USING (term, is_implicit) GROUP BY target, spelling
        ) WHERE rank = 1;
    """)
    return used_groups


def _index_phrases(database: sqlite3.Connection) -> list[str]:
    """Number the commonest opinion phrases. Those that differ in accents, hyphens or number share an index."""
    database.execute("CREATE TABLE phrases (phrase PRIMARY KEY, id) WITHOUT ROWID")
    query = "SELECT value FROM mentions, json_each(phrases) GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT ?"
    phrases: list[str] = []
    index_by_key: dict[str, int] = {}
    for (phrase,) in database.execute(query, (MAX_PHRASES,)):
        keys = list_term_keys(normalize_term(phrase))
        index = next((index_by_key[key] for key in keys if key in index_by_key), len(phrases))
        if index == len(phrases):
            phrases.append(phrase)
            index_by_key.update(dict.fromkeys(keys, index))
        database.execute("INSERT INTO phrases VALUES (?, ?)", (phrase, index))
    return phrases


def _index_topics(database: sqlite3.Connection, has_topics: bool) -> list[TopicName]:
    database.execute("CREATE TABLE topic_indices (topic_name PRIMARY KEY, topic) WITHOUT ROWID")
    unnamed = TopicName("(no topic)", "unassigned") if has_topics else TopicName("(no aspect named)", "implicit")
    topic_by_key: dict[str, TopicName] = {}
    indices: dict[TopicName, int] = {}
    for (name,) in database.execute("SELECT topic_name FROM named_mentions GROUP BY 1 ORDER BY count(*) DESC, 1"):
        key = normalize_term(name)
        if name and key not in topic_by_key and len(topic_by_key) < MAX_TOPICS:
            topic_by_key[key] = TopicName(name, "general" if is_general_verdict(name) else "topic")
        topic = topic_by_key.get(key, TopicName("(rarer aspects)", "other")) if name else unnamed
        database.execute("INSERT INTO topic_indices VALUES (?, ?)", (name, indices.setdefault(topic, len(indices))))
    return list(indices)


def _index_labels(database: sqlite3.Connection) -> list[str]:
    query = "SELECT label FROM raw_mentions GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT ?"
    commonest = [label for (label,) in database.execute(query, (MAX_LABELS + 1,))]
    named = commonest[:MAX_LABELS]
    labels = [label for label in _LABEL_ORDER if label in named] + [n for n in named if n not in _LABEL_ORDER]
    database.execute("CREATE TABLE label_indices (label PRIMARY KEY, label_index) WITHOUT ROWID")
    database.executemany("INSERT INTO label_indices VALUES (?, ?)", zip(labels, range(len(labels)), strict=True))
    database.execute("INSERT OR IGNORE INTO label_indices SELECT label, ? FROM raw_mentions", (len(labels),))
    return [*labels, OTHER_LABELS] if len(commonest) > MAX_LABELS else labels


def _get_segment_key(value: str) -> str:
    return fold_text(unicodedata.normalize("NFKC", value)).rstrip(".") or value


def index_segments(database: sqlite3.Connection, column_count: int) -> list[list[str]]:
    """Create the table `segments` from `raw_segments`. Case, accents, spacing and a final period are ignored.

    Args:
        database: The store's database.
        column_count: The number of `group_by` columns.

    Returns:
        For each column, the commonest spelling of each segment, largest segment first. Those beyond `MAX_SEGMENTS`
        share the last index.
    """
    database.create_function("get_segment_key", 1, _get_segment_key, deterministic=True)
    database.executescript(f"""
        CREATE TABLE segment_names (column_index, key, segment, name, PRIMARY KEY (column_index, key)) WITHOUT ROWID;
        INSERT INTO segment_names
        SELECT column_index, key, row_number() OVER (PARTITION BY column_index ORDER BY total DESC, key) - 1,
            coalesce(nullif(spelling, ''), '{BLANK}')
        FROM (
            SELECT column_index, key, spelling, sum(size) OVER (PARTITION BY column_index, key) AS total,
                row_number() OVER (
                    PARTITION BY column_index, key ORDER BY size DESC, spelling = upper(spelling), spelling
                ) AS rank
            FROM (
                SELECT column_index, spelling, get_segment_key(spelling) AS key, count(*) AS size
                FROM raw_segments GROUP BY column_index, spelling
            )
        ) WHERE rank = 1;
        -- Without its type, `review` would not be searchable by index in a join with `reviews`.
        CREATE TABLE segments (
            review INTEGER, column_index, segment, name, PRIMARY KEY (review, column_index)
        ) WITHOUT ROWID;
        INSERT INTO segments SELECT review, raw.column_index, min(segment, {MAX_SEGMENTS}), name
        FROM raw_segments AS raw CROSS JOIN segment_names AS names
        ON names.column_index = raw.column_index AND key = get_segment_key(spelling);
    """)
    query = (
        "SELECT iif(segment < ?, name, ?) FROM segment_names WHERE column_index = ? AND segment <= ? ORDER BY segment"
    )
    return [
        [name for (name,) in database.execute(query, (MAX_SEGMENTS, OTHER_VALUES, index, MAX_SEGMENTS))]
        for index in range(column_count)
    ]
