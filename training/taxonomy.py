"""Builds the topic head's targets from the training records and their files' taxonomies."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.features import TOPIC_ROW
from lagcn.preprocess.topic_targets import NO_INDEX, TopicNode, TopicSampling, TopicTargets
from lagcn.records_lagcn import Aspect, Record
from lagcn.segments_lagcn import Segmenter
from lagcn.terms_lagcn import ALL_PLURALS, get_word_forms
from lagcn.training.sources import Source

_MIN_VOCABULARY_PHRASES = 1000
_MAX_PHRASE_WORDS = 6


@dataclass
class _Taxonomy:
    """One list of mutually exclusive topics. `node_by_pattern` maps a file's topic values to nodes."""

    index: int
    is_open: bool  # whether an unknown topic value adds a topic with that name
    node_by_pattern: dict[str, int] = field(default_factory=dict)
    node_by_value: dict[str, int] = field(default_factory=dict)
    name_forms: set[str] = field(default_factory=set)


class TopicTargetBuilder:
    """Gives each aspect that has a topic or a teacher's embedding a row in the tables of `TopicTargets`."""

    def __init__(self, sampling: TopicSampling, excluded_names: Iterable[str] = ()) -> None:
        self._sampling = sampling
        self._excluded_forms = {form for name in excluded_names for form in get_word_forms(name, ALL_PLURALS)}
        self._phrase_indices: dict[str, int] = {}
        self._nodes: list[TopicNode] = []
        self._taxonomies: dict[str | None, _Taxonomy] = {}
        self._rows: list[tuple[int, int, int]] = []
        self._embeddings: list[np.ndarray | None] = []
        self._term_counts: Counter[str] = Counter()

    @property
    def has_targets(self) -> bool:
        """Whether any aspect has been added."""
        return bool(self._rows)

    def add_records(self, records: Iterable[Record], source: Source | None = None) -> list[Record]:
        """Return the records with each aspect's row in its fields. Files without a taxonomy share one topic list."""
        taxonomy = self._get_taxonomy(source.taxonomy if source else None)
        return [
            replace(record, aspects=tuple(self._add_aspect(aspect, taxonomy) for aspect in record.aspects))
            if record.aspects
            else record
            for record in records
        ]

    def _add_aspect(self, aspect: Aspect, taxonomy: _Taxonomy) -> Aspect:
        self._term_counts[aspect.aspect.lower()] += 1
        node = self._find_node(aspect.topic, taxonomy) if aspect.topic else NO_INDEX
        if node == NO_INDEX and aspect.embedding is None:
            return aspect
        # The entry's own names. One that the taxonomy uses for a topic of its own would contradict that topic.
        names = [(aspect.fields or {}).get("topic_name"), None if aspect.implicit else aspect.aspect.lower()]
        first, second = (
            self._add_phrase(name)
            if node != NO_INDEX and name and taxonomy.name_forms.isdisjoint(get_word_forms(name, ALL_PLURALS))
            else NO_INDEX
            for name in names
        )
        self._rows.append((node, first, second))
        self._embeddings.append(aspect.embedding)
        return replace(aspect, fields={**(aspect.fields or {}), TOPIC_ROW: len(self._rows) - 1})

    def _get_taxonomy(self, path: str | None) -> _Taxonomy:
        if path not in self._taxonomies:
            taxonomy = self._taxonomies[path] = _Taxonomy(
                len(self._taxonomies), is_open=path is None, name_forms=set(self._excluded_forms)
            )
            entries = _read_taxonomy(Path(path)) if path else {}
            node_by_key: dict[str, int] = {}
            for key, entry in entries.items():
                if "group" in entry and entry["group"] not in node_by_key:
                    raise InputError(f"{path}: the group {entry['group']!r} must be listed before its topic {key!r}")
                phrases = [
                    phrase
                    for phrase in (*entry["names"], *entry.get("examples", ()))
                    if phrase.lower() not in self._excluded_forms
                ]
                node_by_key[key] = self._add_node(taxonomy, phrases, node_by_key.get(entry.get("group", "")))
                taxonomy.node_by_pattern |= dict.fromkeys(entry.get("categories", [key]), node_by_key[key])
        return self._taxonomies[path]

    def _find_node(self, value: str, taxonomy: _Taxonomy) -> int:
        key = value.strip().lower()
        if key not in taxonomy.node_by_value:
            matches = (node for pattern, node in taxonomy.node_by_pattern.items() if fnmatch(key, pattern.lower()))
            taxonomy.node_by_value[key] = (
                self._add_node(taxonomy, [value], None) if taxonomy.is_open else next(matches, NO_INDEX)
            )
        return taxonomy.node_by_value[key]

    def _add_node(self, taxonomy: _Taxonomy, phrases: Sequence[str], group: int | None) -> int:
        index = len(self._nodes)
        self._nodes.append(
            TopicNode(taxonomy.index, index if group is None else group, tuple(map(self._add_phrase, phrases)))
        )
        taxonomy.name_forms.update(form for phrase in phrases for form in get_word_forms(phrase, ALL_PLURALS))
        return index

    def _add_phrase(self, phrase: str) -> int:
        return self._phrase_indices.setdefault(phrase, len(self._phrase_indices))

    def list_phrases(self, vocabulary: Iterable[str]) -> list[str]:
        """Return the phrase table: every name, then words of `vocabulary` and the commonest aspects, to distil."""
        words = sorted(
            {word.lower() for token in vocabulary if (word := token.lstrip("▁Ġ")).isalpha() and len(word) > 3}
        )
        word_count = min(len(words), self._sampling.max_words, max(len(self._rows), _MIN_VOCABULARY_PHRASES))
        terms = (term for term, _ in self._term_counts.most_common() if 0 < len(term.split()) <= _MAX_PHRASE_WORDS)
        for phrase in (*random.Random(0).sample(words, word_count), *terms):
            if len(self._phrase_indices) < self._sampling.max_phrases:
                self._add_phrase(phrase)
        return list(self._phrase_indices)

    def build(self, segmenter: Segmenter, phrase_embeddings: np.ndarray) -> TopicTargets:
        """Return the tables, given the target embedding of each phrase of `list_phrases`."""
        embeddings = np.zeros((len(self._rows), phrase_embeddings.shape[1]), dtype=np.float16)
        for row, embedding in enumerate(self._embeddings):
            if embedding is not None:
                embeddings[row] = embedding
        token_ids = [tuple(segmenter.build_phrase_segment(phrase).token_ids) for phrase in self._phrase_indices]
        return TopicTargets(self._nodes, np.array(self._rows), embeddings, token_ids, phrase_embeddings, self._sampling)


def _read_taxonomy(path: Path) -> Mapping[str, Mapping[str, Any]]:
    try:
        entries = yaml.safe_load(path.read_bytes())
        return {key: {**entry, "names": list(entry["names"])} for key, entry in entries.items()}
    except (OSError, yaml.YAMLError, AttributeError, KeyError, TypeError) as error:
        raise InputError(f"{path} is not a taxonomy, which maps each key to its names ({error!r})") from error
