"""Topic lists, and the assignment of a topic to an entry's embedding."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from .errors_lagcn import InputError
from .text_lagcn import fold_text

TOPIC_LOGIT_SCALE = 20.0  # multiplies cosine similarities, in training and in `topic_score`
MAX_TOPIC_PHRASES = 10_000


@dataclass(frozen=True)
class Topic:
    """A name, with optional descriptions or example phrases."""

    name: str
    examples: tuple[str, ...] = ()

    @classmethod
    def from_line(cls, line: str) -> Topic:
        """Parse `name` or `name: description or example; another example`."""
        name, _, examples = line.partition(":")
        return cls(name.strip(), tuple(filter(None, map(str.strip, examples.split(";")))))

    def to_line(self) -> str:
        """Return the topic as a line of a topics file."""
        return f"{self.name}: {'; '.join(self.examples)}" if self.examples else self.name


def parse_topics(topics: Iterable[str | Topic] | Mapping[str, str | Sequence[str]]) -> tuple[Topic, ...]:
    """Parse and validate a topic list.

    Args:
        topics: Lines of a topics file, `Topic`s, or a mapping from names to examples. Blank lines and lines that
            begin with "#" are ignored.

    Returns:
        The topics, in order.
    """
    items: Iterable[Any] = topics
    if isinstance(topics, Mapping):
        items = (
            Topic(
                str(name).strip(),
                Topic.from_line(f":{value if isinstance(value, str) else ';'.join(value or ())}").examples,
            )
            for name, value in topics.items()
        )
    topic_by_key: dict[str, Topic] = {}
    for item in items:
        if not isinstance(item, str | Topic):
            raise InputError(f"each of `topics` must be a string, not {type(item).__name__}")
        if isinstance(item, str) and (not item.strip() or item.lstrip().startswith("#")):
            continue
        topic = Topic.from_line(item) if isinstance(item, str) else item
        if not topic.name:
            raise InputError(f"the topic {item!r} has no name")
        if topic_by_key.setdefault(fold_text(topic.name), topic) is not topic:
            raise InputError(f"`topics` lists {topic.name!r} twice")
    if not topic_by_key:
        raise InputError("`topics` is empty")
    if (phrase_count := sum(1 + len(topic.examples) for topic in topic_by_key.values())) > MAX_TOPIC_PHRASES:
        raise InputError(f"`topics` has {phrase_count:,} names and examples; the limit is {MAX_TOPIC_PHRASES:,}")
    return tuple(topic_by_key.values())


def list_phrases(topics: Iterable[Topic]) -> list[str]:
    """Return each topic's name followed by its examples."""
    return [phrase for topic in topics for phrase in (topic.name, *topic.examples)]


def normalize_rows(vectors: np.ndarray) -> np.ndarray:
    """Return the vectors scaled to unit length."""
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-12)


class TopicScorer:
    """A topic's similarity to an entry is the highest cosine among its name, its examples and their mean.

    Args:
        topics: The topic list.
        phrase_embeddings: The unit vectors of `list_phrases(topics)`.
        threshold: The similarity below which no topic fits.
    """

    def __init__(self, topics: Sequence[Topic], phrase_embeddings: np.ndarray, threshold: float) -> None:
        self.names, self.threshold = [topic.name for topic in topics], threshold
        groups = np.split(phrase_embeddings, list(accumulate(1 + len(topic.examples) for topic in topics))[:-1])
        groups = [np.vstack([group, normalize_rows(group.mean(0))]) if len(group) > 1 else group for group in groups]
        self._embeddings = np.vstack(groups)
        self._group_starts = [0, *accumulate(map(len, groups[:-1]))]

    def compute_similarities(self, embeddings: np.ndarray) -> np.ndarray:
        """Return the similarities [entries, topics] of unit vectors [entries, size]."""
        # Not `@`: BLAS would start threads that compete with the backend's.
        return np.maximum.reduceat(np.einsum("ad,td->at", embeddings, self._embeddings), self._group_starts, axis=1)

    def assign_topics(self, embeddings: np.ndarray) -> list[tuple[str | None, float | None]]:
        """Return each entry's topic and its probability among the topics and "no topic", or (None, None)."""
        logits = TOPIC_LOGIT_SCALE * (self.compute_similarities(embeddings).astype(np.float64) - self.threshold)
        best_logits = logits.max(-1)
        scores = (np.exp(best_logits) / (1 + np.exp(logits).sum(-1))).round(4)
        columns = logits.argmax(-1).tolist(), best_logits.tolist(), scores.tolist()
        return [
            (self.names[index], score) if logit >= 0 else (None, None)
            for index, logit, score in zip(*columns, strict=True)
        ]
