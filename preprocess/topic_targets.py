"""The topic head's training targets, and the sample of phrases that each batch is scored against."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lagcn.batching_lagcn import build_encoder_arrays
from lagcn.losses_lagcn import MATCHING, NON_MATCHING, RELATED
from lagcn.segments_lagcn import Segment, Segmenter

NO_INDEX = -1
_OWN_NAME_PROBABILITY = 0.5
_MIN_OTHER_NODES = 32


@dataclass(frozen=True)
class TopicSampling:
    """How many phrases the topic head trains on. Encoding them is most of its cost.

    Attributes:
        other_topics: Per mention of a batch, the names of topics that no mention has.
        distilled_phrases: Per mention of a batch, the random phrases that are only distilled.
        max_tokens: The longest phrase that is sampled. A longer one would pad the whole batch.
        max_phrases: The size at which the phrase table stops taking words and aspects.
        max_words: The words of the encoder's vocabulary in that table.
    """

    other_topics: float = 3.0
    distilled_phrases: float = 0.5
    max_tokens: int = 10
    max_phrases: int = 120_000
    max_words: int = 30_000


class TopicNode(NamedTuple):
    """A topic or a group of topics. `group` is its group's node index, or its own."""

    taxonomy: int
    group: int
    phrases: tuple[int, ...]


@dataclass(frozen=True)
class TopicTargets:
    """Tables that training rows refer to by index.

    Attributes:
        nodes: The topics and groups of every taxonomy.
        rows: [R, 3]: an aspect's node and the phrase indices of its own two names, or `NO_INDEX`.
        embeddings: [R, D]: an aspect's target embedding, or zeros.
        phrase_token_ids: Each phrase's token ids, by word.
        phrase_embeddings: [P, D]: each phrase's target embedding.
    """

    nodes: Sequence[TopicNode]
    rows: np.ndarray
    embeddings: np.ndarray
    phrase_token_ids: Sequence[Sequence[tuple[int, ...]]]
    phrase_embeddings: np.ndarray
    sampling: TopicSampling

    def sample_inputs(self, row_indices: np.ndarray, segmenter: Segmenter, rng: random.Random) -> dict[str, np.ndarray]:
        """Build `LAGCNModel.forward`'s `topic_inputs`.

        The phrases are one random name for each of a sample of nodes, some of the mentions' own names, and random
        phrases, which are only distilled.

        Args:
            row_indices: [A], each mention's row, or `NO_INDEX`.
            segmenter: The model's segmenter.
            rng: The source of randomness.

        Returns:
            The arrays, by name.
        """
        phrases, relations = self.sample_phrases(row_indices, rng)
        segments = [Segment.from_token_ids(self.phrase_token_ids[phrase]) for phrase in phrases]
        return build_encoder_arrays(segmenter, segments) | {
            "relations": relations,
            "mention_targets": self.embeddings[row_indices].astype(np.float32) * (row_indices != NO_INDEX)[:, None],
            "phrase_targets": self.phrase_embeddings[phrases],
        }

    def sample_phrases(self, row_indices: np.ndarray, rng: random.Random) -> tuple[list[int], np.ndarray]:
        """Return the indices of one batch's phrases, and their relations [A, T] to the mentions."""
        has_row = row_indices != NO_INDEX
        rows = np.where(has_row[:, None], self.rows[row_indices], NO_INDEX)
        labelled = (rows[:, 0] != NO_INDEX).nonzero()[0]
        candidates = self._sample_nodes(set(rows[labelled, 0].tolist()), len(rows), rng)
        own_names = [
            (mention, rows[mention, rng.choice((1, 2))]) for mention in labelled if rng.random() < _OWN_NAME_PROBABILITY
        ]
        own_names = [
            (mention, phrase) for mention, phrase in own_names if phrase != NO_INDEX and self._is_short(phrase)
        ]
        phrases = [self._sample_name(self.nodes[index], rng) for index in candidates] + [p for _, p in own_names]
        phrases += filter(
            self._is_short,
            rng.choices(range(len(self.phrase_token_ids)), k=int(self.sampling.distilled_phrases * len(rows))),
        )
        phrases = phrases or [0]

        relations = np.zeros((len(rows), len(phrases)), dtype=np.int8)
        if len(labelled):
            relations[labelled, : len(candidates)] = self._relate_nodes(rows[labelled, 0], np.array(candidates))
        for column, (mention, _) in enumerate(own_names, len(candidates)):
            relations[mention, column] = MATCHING
        return phrases, relations

    def _sample_nodes(self, own_nodes: set[int], mention_count: int, rng: random.Random) -> list[int]:
        """Return the mentions' nodes and others of their taxonomies, in proportion to the batch's size."""
        taxonomies = {self.nodes[node].taxonomy for node in own_nodes}
        others = [
            index for index, node in enumerate(self.nodes) if node.taxonomy in taxonomies and index not in own_nodes
        ]
        limit = max(_MIN_OTHER_NODES, int(self.sampling.other_topics * mention_count))
        return sorted(own_nodes) + rng.sample(others, min(len(others), limit))

    def _is_short(self, phrase: int) -> bool:
        return sum(map(len, self.phrase_token_ids[phrase])) <= self.sampling.max_tokens

    def _sample_name(self, node: TopicNode, rng: random.Random) -> int:
        return rng.choice(list(filter(self._is_short, node.phrases)) or node.phrases)

    def _relate_nodes(self, mention_nodes: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """A mention matches its topic and its group, is related to the group's other topics, and matches no other."""
        taxonomies, groups = np.array([node[:2] for node in self.nodes]).T
        own = mention_nodes[:, None]
        conditions = [
            (candidates == own) | (candidates == groups[own]),
            groups[candidates] == groups[own],
            taxonomies[candidates] == taxonomies[own],
        ]
        return np.select(conditions, [MATCHING, RELATED, NON_MATCHING])
