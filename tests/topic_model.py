"""A predictor with constructed embeddings, for reviews that are lists of "opinion noun" phrases."""

import re
import zlib
from dataclasses import replace
from functools import cache

import numpy as np

from lagcn.analytics.topic_proposal import CATALOG_PATH
from lagcn.preprocess.readers import read_topics
from lagcn.records_lagcn import Aspect, Opinion, Record
from lagcn.topics_lagcn import TopicScorer, list_phrases, normalize_rows

OPINIONS = ("great", "awful", "fine", "poor", "lovely")
NEUTRAL_OPINION = "some"


@cache
def get_vector(key):
    """Return a random unit vector, nearly orthogonal to that of any other key."""
    return normalize_rows(np.random.default_rng(zlib.crc32(key.encode())).normal(size=512)).astype(np.float32)


def build_reviews(count_by_noun):
    """Return distinct reviews with one opinion each."""
    return [
        Record(f"{OPINIONS[index % len(OPINIONS)]} {noun}. #{index}")
        for noun, count in count_by_noun.items()
        for index in range(count)
    ]


class ConstructedPredictor:
    """A phrase means its noun, or the catalogue topic that lists it. `synonyms` maps a meaning to an equal one."""

    def __init__(self, synonyms=None):
        self._synonyms = synonyms or {}
        self._meanings = {p: topic.name for topic in read_topics(CATALOG_PATH) for p in list_phrases([topic])}

    def __call__(self, records, options):
        assert options.return_embeddings
        return (replace(record, aspects=tuple(self._extract_aspects(record.text))) for record in records)

    def _extract_aspects(self, text):
        for match in re.finditer(rf"({'|'.join((*OPINIONS, NEUTRAL_OPINION))}) ([^.]+)", text):
            yield Aspect(
                match[2],
                *match.span(2),
                label="neutral" if match[1] == NEUTRAL_OPINION else "positive",
                opinions=(Opinion(match[1], *match.span(1)),),
                embedding=self._embed_phrase(match[0]),
            )

    def _embed_phrase(self, phrase):
        opinion, _, noun = phrase.partition(" ")
        meaning = noun if opinion in (*OPINIONS, NEUTRAL_OPINION) and phrase not in self._meanings else phrase
        meaning = self._meanings.get(meaning, meaning)
        return normalize_rows(get_vector(self._synonyms.get(meaning, meaning)) + 0.3 * get_vector(f"noise {phrase}"))

    def embed_phrases(self, phrases):
        return np.array([self._embed_phrase(phrase) for phrase in phrases])

    def get_topic_scorer(self, topics):
        return TopicScorer(topics, self.embed_phrases(list_phrases(topics)), 0.5)
