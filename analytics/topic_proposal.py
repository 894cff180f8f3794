"""Proposes a topic list for a set of reviews."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from lagcn.analytics.topic_clusters import build_cluster_topics
from lagcn.analytics.topic_examples import replace_examples
from lagcn.analytics.topic_sample import (
    PolarEntry,
    extract_polar_entries,
    sample_records,
    select_predictor,
    stack_embeddings,
)
from lagcn.analytics.topic_selection import penalize_other_domains, select_columns
from lagcn.predictor_lagcn import RecordPredictor
from lagcn.preprocess.readers import read_topics
from lagcn.records_lagcn import Record
from lagcn.runtime.router import Router
from lagcn.text_lagcn import fold_text
from lagcn.topics_lagcn import Topic

CATALOG_PATH = Path(__file__).with_name("topic_catalog.txt")
DOMAINS_PATH = CATALOG_PATH.with_name("topic_domains.txt")
_WEAK_MATCH_MARGIN = 0.05  # an entry whose best catalogue similarity is this close to the threshold is clustered too


@dataclass(frozen=True)
class TopicProposal:
    """A proposed topic list, and what it assigns in the sample.

    Attributes:
        topics: The topics, the most frequent first.
        entry_counts: The number of polar entries of each topic.
        entry_count: The number of polar entries, with or without a topic.
        review_count: The number of reviews that were analysed.
    """

    topics: tuple[Topic, ...]
    entry_counts: tuple[int, ...]
    entry_count: int
    review_count: int

    @property
    def coverage(self) -> float:
        """The share of the sample's polar entries that get a topic."""
        return sum(self.entry_counts) / max(self.entry_count, 1)


def propose_topics(predictor: RecordPredictor | Router, records: Iterable[Record]) -> list[Topic]:
    """Propose a topic list for the reviews.

    Args:
        predictor: A model with a topic head. Of a router's models, the one for most of the reviews is used.
        records: The reviews, in any number. A bounded sample is analysed, whatever their order.

    Returns:
        At most 25 topics, the most frequent first. The list is empty if the reviews have no opinion on any topic.

    Raises:
        ModelError: If the model has no topic head.
    """
    return list(build_topic_proposal(predictor, records).topics)


def build_topic_proposal(predictor: RecordPredictor | Router, records: Iterable[Record]) -> TopicProposal:
    """Return the topics of `propose_topics`, which takes the same arguments, with their counts."""
    sample = sample_records(records)
    model, sample = select_predictor(predictor, sample) if isinstance(predictor, Router) else (predictor, sample)
    entries = extract_polar_entries(model, sample) if model else []
    masks = _select_topics(model, entries) if model and entries else {}
    if model is None or not masks:
        return TopicProposal((), (), len(entries), len(sample))
    topics = replace_examples(model, masks, entries)
    assignments = model.get_topic_scorer(tuple(topics)).assign_topics(stack_embeddings(entries))
    counts = Counter(name for name, _ in assignments)
    topics = sorted((topic for topic in topics if counts[topic.name]), key=lambda t: (-counts[t.name], t.name))
    return TopicProposal(tuple(topics), tuple(counts[topic.name] for topic in topics), len(entries), len(sample))


def _select_topics(predictor: RecordPredictor, entries: Sequence[PolarEntry]) -> dict[Topic, np.ndarray]:
    """Return the best of the catalogue's topics and the clusters of what it leaves, with masks of their entries."""
    catalog, embeddings = read_topics(CATALOG_PATH), stack_embeddings(entries)
    scorer = predictor.get_topic_scorer(catalog)
    domains = read_topics(DOMAINS_PATH)
    similarities = penalize_other_domains(scorer.compute_similarities(embeddings), scorer.names, domains)
    is_unmatched = similarities.max(1) < scorer.threshold + _WEAK_MATCH_MARGIN
    topic_by_key = {fold_text(topic.name): topic for topic in catalog}
    for topic in build_cluster_topics(list(compress(entries, is_unmatched))):
        topic_by_key.setdefault(fold_text(topic.name), topic)
    candidates = tuple(topic_by_key.values())
    if cluster_topics := candidates[len(catalog) :]:
        cluster_similarities = predictor.get_topic_scorer(cluster_topics).compute_similarities(embeddings)
        similarities = np.hstack([similarities, cluster_similarities])
    return {candidates[column]: mask for column, mask in select_columns(similarities, scorer.threshold).items()}
