"""Candidate topics for the entries that the catalogue does not describe."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np
from networkx import Graph
from networkx.algorithms.community import louvain_communities

from lagcn.analytics.topic_sample import PolarEntry, count_reviews, stack_embeddings
from lagcn.topics_lagcn import Topic

MIN_CLUSTER_REVIEWS = 3
_MAX_CLUSTERED_ENTRIES = 2000
_MIN_EDGE_SIMILARITY = 0.7
_NEIGHBOUR_COUNT = 10
_EXAMPLE_COUNT = 3


def build_cluster_topics(entries: Sequence[PolarEntry]) -> list[Topic]:
    """Cluster the entries, and name each cluster after its most frequent aspect or, without one, phrase.

    Args:
        entries: The entries to cluster.

    Returns:
        A topic for each cluster that spans `MIN_CLUSTER_REVIEWS` reviews and has a name, the largest first.
    """
    topics = []
    for cluster in _find_clusters(entries[:_MAX_CLUSTERED_ENTRIES]):
        examples = [example for example, _ in Counter(e.example for e in cluster if e.example).most_common()]
        term_counts = Counter(entry.term for entry in cluster if entry.term)
        names = [term for term, count in term_counts.most_common(1) if count > 1] or examples
        if names and count_reviews(cluster) >= MIN_CLUSTER_REVIEWS:
            topics.append(Topic(names[0], tuple(examples[:_EXAMPLE_COUNT])))
    return topics


def _find_clusters(entries: Sequence[PolarEntry]) -> list[list[PolarEntry]]:
    """Return the communities of the nearest-neighbour graph, each with its most central entries first."""
    if not entries:
        return []
    embeddings = stack_embeddings(entries)
    similarities = embeddings @ embeddings.T
    neighbours = np.argsort(-similarities, axis=1, kind="stable")[:, : _NEIGHBOUR_COUNT + 1]
    graph = Graph(
        (row, column)
        for row, columns in enumerate(neighbours.tolist())
        for column in columns
        if row != column and similarities[row, column] >= _MIN_EDGE_SIMILARITY
    )
    clusters = []
    for rows in sorted(map(sorted, louvain_communities(graph, seed=0)), key=lambda rows: (-len(rows), rows)):
        order = np.argsort(-similarities[np.ix_(rows, rows)].sum(1), kind="stable")
        clusters.append([entries[rows[index]] for index in order])
    return clusters
