"""The figures of a report. `views/templates/report_summary.js` computes the same for a filtered page."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from lagcn.analytics.dates import EPOCH, choose_period, get_period_start, list_period_starts
from lagcn.analytics.indexing import ANY_TOPIC, MAX_ASPECTS, MAX_PHRASES
from lagcn.analytics.review_store import ReviewStore
from lagcn.analytics.reviews import ReviewStatus
from lagcn.analytics.statistics import (
    Observation,
    Rate,
    compute_log_p_value,
    compute_rate,
    find_change,
    fit_regression,
    is_significant,
)
from lagcn.tasks_lagcn import NEGATIVE, NEUTRAL

MAX_TESTED_TOPICS = 30
MAX_LISTED_PHRASES = 5
MIN_SEGMENT_REVIEWS = 10  # a smaller segment is ranked after the others
MAX_PREDICTORS = 40
MIN_PREDICTOR_REVIEWS = 10  # with and without the predictor, and per predictor


@dataclass(frozen=True)
class PhraseCount:
    """The reviews that say `opinion` of `aspect`. An implicit phrase has no aspect."""

    aspect: str | None
    opinion: str
    review_count: int


@dataclass(frozen=True)
class TopicSummary:
    """The reviews that mention a topic with one label. `kind` is as in `TopicName`."""

    topic: str
    kind: str
    rate: Rate
    mention_count: int
    phrases: list[PhraseCount]


@dataclass(frozen=True)
class TrendChange:
    """A significant "rise" or "fall" from the period that starts on the ISO date `since`."""

    direction: str
    since: str
    before: Rate
    after: Rate


@dataclass(frozen=True)
class Trend:
    """A topic's rate in each of the summary's `period_starts`. A `topic` of None means any topic."""

    topic: str | None
    rates: list[Rate]
    change: TrendChange | None


@dataclass(frozen=True)
class SegmentRate:
    """A segment's rate, and whether it is significantly higher than that of all other reviews."""

    segment: str
    rate: Rate
    is_significant: bool


@dataclass(frozen=True)
class SegmentRanking:
    """The values of a column, highest rate first. A `topic` of None means any topic."""

    column: str
    topic: str | None
    segments: list[SegmentRate]


@dataclass(frozen=True)
class RatingAssociation:
    """How the rating differs in reviews that mention a topic with a label, with the other predictors held equal.

    Attributes:
        rate: The share of rated reviews that have the mention.
        low: With `high`, the 95% interval of `difference`.
        impact: `difference` times that share, which is its contribution to the mean rating.
    """

    topic: str
    label: str
    rate: Rate
    difference: float
    low: float
    high: float
    is_significant: bool
    impact: float


@dataclass(frozen=True)
class Summary:
    """Every figure of an unfiltered page. Rates count reviews, as a share of the analysed ones.

    Attributes:
        review_count: All reviews: the analysed ones, those without text and those that failed.
        no_opinion_count: The analysed reviews with no mention, or only neutral ones.
        labels: For each label, the reviews that have it on any topic.
        rankings: For each label, the topics by their number of reviews.
        focus_label: The label that `trends` and `segments` describe.
    """

    review_count: int
    analysed_count: int
    no_opinion_count: int
    no_text_count: int
    failed_count: int
    dated_count: int
    rated_count: int
    mean_rating: float | None
    labels: dict[str, Rate]
    rankings: dict[str, list[TopicSummary]]
    focus_label: str | None
    period: str | None
    period_starts: list[str]
    trends: list[Trend]
    segments: list[SegmentRanking]
    rating_associations: list[RatingAssociation]


def compute_summary(store: ReviewStore) -> Summary:
    """Compute the figures of a report.

    Args:
        store: The indexed predictions.

    Returns:
        The figures.
    """
    execute, vocabulary = store.database.execute, store.vocabulary
    status_counts = Counter(dict(execute("SELECT status, count(*) FROM reviews GROUP BY 1")))
    query = "SELECT count(*), count(day), count(rating), avg(rating) FROM reviews WHERE is_analysed"
    analysed_count, dated_count, rated_count, mean_rating = execute(query).fetchone()
    query = "SELECT topic, label, count(*) FROM review_topics GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2"
    review_counts = {(topic, label): count for topic, label, count in execute(query)}
    focus_label = _choose_focus_label(vocabulary.labels)
    ranked = [topic for topic, label in review_counts if label == focus_label and _is_ranked(store, topic)]
    tested_topics = [ANY_TOPIC, *ranked[:MAX_TESTED_TOPICS]] if focus_label is not None else []
    period, period_starts, trends = _compute_trends(store, tested_topics, focus_label)
    return Summary(
        review_count=status_counts.total(),
        analysed_count=analysed_count,
        no_opinion_count=status_counts[ReviewStatus.NO_OPINION],
        no_text_count=status_counts[ReviewStatus.NO_TEXT],
        failed_count=status_counts[ReviewStatus.FAILED],
        dated_count=dated_count,
        rated_count=rated_count,
        mean_rating=mean_rating,
        labels={
            name: compute_rate(review_counts[ANY_TOPIC, label], analysed_count)
            for label, name in enumerate(vocabulary.labels)
        },
        rankings=_rank_topics(store, review_counts, analysed_count),
        focus_label=None if focus_label is None else vocabulary.labels[focus_label],
        period=period,
        period_starts=period_starts,
        trends=trends,
        segments=_rank_segments(store, tested_topics, focus_label),
        rating_associations=_compute_rating_associations(store, rated_count),
    )


def _choose_focus_label(labels: list[str]) -> int | None:
    """Return the index of "negative", or else of the first label that is not neutral."""
    if NEGATIVE in labels:
        return labels.index(NEGATIVE)
    return next((index for index, label in enumerate(labels) if label != NEUTRAL), None)


def _is_ranked(store: ReviewStore, topic: int) -> bool:
    return topic != ANY_TOPIC and store.vocabulary.topics[topic].kind == "topic"


def _count_series(topic: int, tested_topics: list[int]) -> float:
    """Return the divisor of a weighted Bonferroni correction: any topic gets a third, and the topics share the rest."""
    return 3 if topic == ANY_TOPIC else 1.5 * (len(tested_topics) - 1)


def _get_topic_name(store: ReviewStore, topic: int) -> str | None:
    return None if topic == ANY_TOPIC else store.vocabulary.topics[topic].name


def _rank_topics(
    store: ReviewStore, review_counts: dict[tuple[int, int], int], analysed_count: int
) -> dict[str, list[TopicSummary]]:
    vocabulary, phrases = store.vocabulary, _count_phrases(store)
    rows = store.database.execute("SELECT topic, label, count(*) FROM mentions GROUP BY 1, 2")
    mention_counts = {(topic, label): count for topic, label, count in rows}
    rankings: dict[str, list[TopicSummary]] = {label: [] for label in vocabulary.labels}
    for (topic, label), count in review_counts.items():
        if topic != ANY_TOPIC:
            name, kind = vocabulary.topics[topic]
            rate = compute_rate(count, analysed_count)
            row = TopicSummary(name, kind, rate, mention_counts[topic, label], phrases[topic, label])
            rankings[vocabulary.labels[label]].append(row)
    return rankings


def _count_phrases(store: ReviewStore) -> dict[tuple[int, int], list[PhraseCount]]:
    rows = store.database.execute(f"""
        SELECT topic, label, aspect, phrase, size FROM (
            SELECT topic, label, aspect, phrase, count(*) AS size,
                row_number() OVER (PARTITION BY topic, label ORDER BY count(*) DESC, phrase, aspect) AS rank
            FROM (
                SELECT topic, label, aspect, phrases.id AS phrase, review
                FROM mentions, json_each(mentions.phrases) CROSS JOIN phrases ON phrase = value
                UNION SELECT topic, label, aspect, {MAX_PHRASES}, review
                FROM mentions CROSS JOIN aspects ON aspects.id = aspect WHERE is_implicit
            ) WHERE aspect < {MAX_ASPECTS} GROUP BY topic, label, aspect, phrase
        ) WHERE rank <= {MAX_LISTED_PHRASES} ORDER BY rank
    """)
    phrases = defaultdict(list)
    for topic, label, aspect, phrase, count in rows:
        name, is_implicit = store.vocabulary.aspects[aspect]
        opinion = name if is_implicit else store.vocabulary.phrases[phrase]
        phrases[topic, label].append(PhraseCount(None if is_implicit else name, opinion, count))
    return phrases


def _compute_trends(
    store: ReviewStore, topics: list[int], label: int | None
) -> tuple[str | None, list[str], list[Trend]]:
    execute = store.database.execute
    day_totals = dict(execute("SELECT day, count(*) FROM reviews WHERE is_analysed AND day NOT NULL GROUP BY 1"))
    if not day_totals:
        return None, [], []
    first_date, last_date = EPOCH + timedelta(min(day_totals)), EPOCH + timedelta(max(day_totals))
    period = choose_period(first_date, last_date)
    starts = list_period_starts(first_date, last_date, period)

    def sum_by_period(day_counts: dict[int, int]) -> list[int]:
        sums = dict.fromkeys(starts, 0)
        for day, count in day_counts.items():
            sums[get_period_start(EPOCH + timedelta(day), period)] += count
        return list(sums.values())

    totals, trends = sum_by_period(day_totals), []
    query = """
        SELECT day, count(*) FROM review_topics CROSS JOIN reviews ON id = review
        WHERE topic = ? AND label = ? AND day NOT NULL GROUP BY 1
    """
    for topic in topics:
        counts, trend_change = sum_by_period(dict(execute(query, (topic, label)))), None
        if change := find_change(counts, totals, _count_series(topic, topics)):
            direction = "rise" if (change.after.share or 0) > (change.before.share or 0) else "fall"
            trend_change = TrendChange(direction, starts[change.period_index].isoformat(), change.before, change.after)
        trends.append(Trend(_get_topic_name(store, topic), list(map(compute_rate, counts, totals)), trend_change))
    return period, [start.isoformat() for start in starts], trends


def _rank_segments(store: ReviewStore, topics: list[int], label: int | None) -> list[SegmentRanking]:
    execute = store.database.execute
    query = """
        SELECT segment, count(*) FROM reviews CROSS JOIN segments ON review = id
        WHERE is_analysed AND column_index = ? GROUP BY 1
    """
    column_totals = [dict(execute(query, (index,))) for index in range(len(store.columns.group_by))]
    segment_count = sum(map(len, column_totals))
    query = """
        SELECT segment, count(*) FROM review_topics CROSS JOIN segments USING (review)
        WHERE topic = ? AND label = ? AND column_index = ? GROUP BY 1
    """
    rankings = []
    for index, (column, totals) in enumerate(zip(store.columns.group_by, column_totals, strict=True)):
        for topic in topics:
            counts = Counter(dict(execute(query, (topic, label, index))))
            test_count = segment_count * _count_series(topic, topics)
            count_sum, total_sum, rows = counts.total(), sum(totals.values()), []
            for segment, total in totals.items():
                count = counts[segment]
                log_p = compute_log_p_value(count, total, count_sum - count, total_sum - total)
                name = store.segment_names[index][segment]
                rows.append(SegmentRate(name, compute_rate(count, total), is_significant(log_p, test_count)))
            rows.sort(key=lambda row: (row.rate.total < MIN_SEGMENT_REVIEWS, -(row.rate.share or 0)))
            rankings.append(SegmentRanking(column, _get_topic_name(store, topic), rows))
    return rankings


def _compute_rating_associations(store: ReviewStore, rated_count: int) -> list[RatingAssociation]:
    """Regress the rating on topics and labels. General verdicts are omitted, because they restate the rating."""
    execute, vocabulary = store.database.execute, store.vocabulary
    rows = execute("""
        SELECT topic, label, count(*) FROM review_topics CROSS JOIN reviews ON id = review
        WHERE rating NOT NULL GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2
    """)
    predictors = [
        (topic, label, count)
        for topic, label, count in rows
        if _is_ranked(store, topic)
        and vocabulary.labels[label] != NEUTRAL
        and MIN_PREDICTOR_REVIEWS <= count <= rated_count - MIN_PREDICTOR_REVIEWS
    ][: min(MAX_PREDICTORS, rated_count // MIN_PREDICTOR_REVIEWS)]
    if not predictors or execute("SELECT min(rating) = max(rating) FROM reviews WHERE is_analysed").fetchone()[0]:
        return []

    store.database.executescript("""
        DROP TABLE IF EXISTS review_predictors;
        CREATE TABLE review_predictors (review INTEGER PRIMARY KEY, indices);
    """)
    query = """
        INSERT INTO review_predictors SELECT review, json_group_array(key) FROM json_each(?) CROSS JOIN review_topics
        ON topic = json_extract(value, '$[0]') AND label = json_extract(value, '$[1]') GROUP BY review
    """
    execute(query, (json.dumps(predictors),))

    def read_observations() -> Iterator[Observation]:
        rows = execute("""
            SELECT rating, indices FROM reviews LEFT JOIN review_predictors ON review = id
            WHERE is_analysed AND rating NOT NULL
        """)
        return ((rating, json.loads(indices or "[]")) for rating, indices in rows)

    coefficients = fit_regression(read_observations, len(predictors))
    associations = [
        RatingAssociation(
            vocabulary.topics[topic].name,
            vocabulary.labels[label],
            compute_rate(count, rated_count),
            *coefficient,
            impact=coefficient.estimate * count / rated_count,
        )
        for (topic, label, count), coefficient in zip(predictors, coefficients, strict=True)
        if coefficient
    ]
    return sorted(associations, key=lambda association: association.impact)
