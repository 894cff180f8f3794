"""Selects each proposed topic's example phrases from the reviews."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from lagcn.analytics.topic_sample import PolarEntry, stack_embeddings
from lagcn.analytics.topic_selection import assign_columns
from lagcn.predictor_lagcn import RecordPredictor
from lagcn.topics_lagcn import TOPIC_LOGIT_SCALE, Topic, TopicScorer, normalize_rows

_CANDIDATE_COUNT = 30
_MIN_EXAMPLES, _MAX_EXAMPLES = 6, 8
_MAX_EXAMPLE_SIMILARITY = 0.95


def replace_examples(
    predictor: RecordPredictor, masks: Mapping[Topic, np.ndarray], entries: Sequence[PolarEntry]
) -> list[Topic]:
    """Give the topics examples from the reviews that attract their own entries and no others.

    Args:
        predictor: The model that predicted `entries`.
        masks: The selected topics, each with a mask of its entries.
        entries: The sample's polar entries.

    Returns:
        The same topics, with new examples.
    """
    scorer = predictor.get_topic_scorer(tuple(masks))
    embeddings = stack_embeddings(entries)
    similarities = scorer.compute_similarities(embeddings)
    new_topics = []
    for index, (topic, mask) in enumerate(masks.items()):
        members = [entries[row] for row in np.flatnonzero(mask).tolist()]
        phrases, phrase_embeddings = _list_candidates(predictor, scorer, index, members)
        rivals = np.delete(similarities, index, axis=1).max(1, initial=scorer.threshold)
        rows = _select_rows(phrase_embeddings, embeddings, mask, rivals)
        new_topics.append(Topic(topic.name, tuple(phrases[row] for row in rows)))
    return new_topics


def _list_candidates(
    predictor: RecordPredictor, scorer: TopicScorer, index: int, members: Sequence[PolarEntry]
) -> tuple[list[str], np.ndarray]:
    """Return the topic's name and its frequent phrases that still get this topic without their sentences."""
    name = scorer.names[index]
    counts = Counter(entry.example for entry in members if entry.example and entry.example != name)
    word_counts = Counter(word for phrase in counts.elements() for word in phrase.split())
    # Among equally frequent phrases, those with a rare word are the likeliest to have a typo or a personal name.
    ranked = sorted(counts, key=lambda p: (-counts[p], -min(word_counts[word] for word in p.split()), p))
    phrases = [name, *ranked[:_CANDIDATE_COUNT]]
    embeddings = predictor.embed_phrases(phrases)
    is_kept = assign_columns(scorer.compute_similarities(embeddings), scorer.threshold) == index
    is_kept[0] = True
    return [phrases[row] for row in np.flatnonzero(is_kept)], embeddings[is_kept]


def _select_rows(
    phrase_embeddings: np.ndarray, embeddings: np.ndarray, is_member: np.ndarray, rivals: np.ndarray
) -> list[int]:
    """Greedily add to row 0, the name, the phrase that attracts the most members and the fewest other entries."""
    cosines, signs = embeddings @ phrase_embeddings.T, np.where(is_member, 1.0, -1.0)

    def compute_agreement(rows: list[int]) -> float:
        mean_cosines = embeddings @ normalize_rows(phrase_embeddings[rows].mean(0))
        margins = np.maximum(cosines[:, rows].max(1), mean_cosines) - rivals
        return float(signs @ (1 / (1 + np.exp(-TOPIC_LOGIT_SCALE * margins))))

    rows = [0]
    while len(rows) <= _MAX_EXAMPLES:
        redundancies = (phrase_embeddings @ phrase_embeddings[rows[1:]].T).max(1, initial=0)
        candidates = [row for row in range(1, len(redundancies)) if redundancies[row] < _MAX_EXAMPLE_SIMILARITY]
        best = max(candidates, key=lambda row: compute_agreement([*rows, row]), default=None)
        if best is None or (len(rows) > _MIN_EXAMPLES and compute_agreement([*rows, best]) <= compute_agreement(rows)):
            break
        rows.append(best)
    return rows[1:]
