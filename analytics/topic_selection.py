"""Selects the candidate topics that are frequent and distinct."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from lagcn.topics_lagcn import Topic

NO_TOPIC = -1
MIN_TOPICS, MAX_TOPICS = 10, 25
_MIN_ENTRY_SHARE, _MIN_ENTRY_COUNT = 0.004, 3  # for a topic beyond the first `MIN_TOPICS`
# Fractions of the best candidate's margin over the average one, because models' similarities differ in scale
_SYNONYM_MARGIN = 0.1
_OTHER_DOMAIN_PENALTY = 0.35


def assign_columns(similarities: np.ndarray, threshold: float) -> np.ndarray:
    """Return the best column of each row of `similarities`, or `NO_TOPIC` if it is below `threshold`."""
    return np.where(similarities.max(1) >= threshold, similarities.argmax(1), NO_TOPIC)


def penalize_other_domains(similarities: np.ndarray, names: Sequence[str], domains: Sequence[Topic]) -> np.ndarray:
    """Find the domain that fits the entries best, so that a concept outside it needs a clearly better match.

    Args:
        similarities: [entries, concepts].
        names: The concepts' names.
        domains: Domains whose examples are concept names. The first lists those that are common to all.

    Returns:
        The similarities, lowered for the concepts outside that domain.
    """
    masks = (np.isin(names, domains[0].examples + domain.examples) for domain in domains[1:])
    is_in_domain = max(masks, key=lambda mask: similarities[:, mask].max(1).mean())
    return similarities - ~is_in_domain * _OTHER_DOMAIN_PENALTY * (similarities.max(1).mean() - similarities.mean())


def select_columns(similarities: np.ndarray, threshold: float) -> dict[int, np.ndarray]:
    """Merge each candidate into a more frequent synonym, if it has one, and select the most frequent of the rest.

    Args:
        similarities: [entries, candidates], from `TopicScorer.compute_similarities`.
        threshold: The similarity below which no topic fits.

    Returns:
        For the column of each selected candidate, a mask of the entries that match it or its synonyms best.
    """
    assigned = assign_columns(similarities, threshold)
    columns, counts = np.unique(assigned[assigned != NO_TOPIC], return_counts=True)
    masks: dict[int, np.ndarray] = {}
    for column in columns[np.argsort(-counts, kind="stable")].tolist():
        mask = assigned == column
        means = similarities[mask].mean(0)
        nearest = max(masks, key=means.__getitem__, default=None)
        if nearest is not None and means[column] - means[nearest] < _SYNONYM_MARGIN * (means[column] - means.mean()):
            masks[nearest] |= mask
        else:
            masks[column] = mask
    ranked = sorted(masks, key=lambda column: -masks[column].sum())
    frequent_count = sum(mask.mean() >= _MIN_ENTRY_SHARE and mask.sum() >= _MIN_ENTRY_COUNT for mask in masks.values())
    return {column: masks[column] for column in ranked[: min(max(frequent_count, MIN_TOPICS), MAX_TOPICS)]}
