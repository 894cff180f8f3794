"""From the model's predictions for mentions to the aspects of an output record."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import NamedTuple

import numpy as np

from .decoding_lagcn import TAGS
from .headings_lagcn import takes_heading_label
from .inference_lagcn import Predictions, SegmentPrediction
from .mentions_lagcn import Document, Mention
from .options_lagcn import PredictionOptions
from .records_lagcn import Aspect, Opinion, Record
from .segments_lagcn import Segment
from .tasks_lagcn import MIN_MENTION_WEIGHT, NEUTRAL
from .topics_lagcn import TopicScorer, normalize_rows

_PUNCTUATION_TAG = TAGS.index("PUNCT")
_NO_TOPIC = (None, None)


class Entry(NamedTuple):
    """The mentions behind one aspect of the output. `given` is the input's aspect, unless it was extracted."""

    mentions: Sequence[Mention]
    implicit: bool
    given: Aspect | None = None


def compute_probabilities(logits: Sequence[float]) -> list[float]:
    """Return the softmax of `logits`."""
    largest = max(logits)
    weights = [math.exp(logit - largest) for logit in logits]
    total = sum(weights)
    return [weight / total for weight in weights]


def compute_mention_weights(mention_logits: Sequence[Sequence[float]], labels: Sequence[str]) -> list[float]:
    """Return the weights of `LAGCNModel.pool_mentions` without PyTorch: a term's mentions can be in several batches."""
    probabilities = (dict(zip(labels, compute_probabilities(logits), strict=True)) for logits in mention_logits)
    return [1 - by_label.get(NEUTRAL, 0) + MIN_MENTION_WEIGHT for by_label in probabilities]


@dataclass
class AspectBuilder:
    """Builds the output records of one chunk of documents.

    Attributes:
        labels: The model's labels, in the order of its logits.
        task_names: The model's trained tasks.
        extracts_implicit: Whether the predictions include implicit spans.
    """

    predictions: Predictions
    labels: tuple[str, ...]
    task_names: tuple[str, ...]
    options: PredictionOptions
    extracts_implicit: bool
    topic_scorer: TopicScorer | None
    _neutral_index: int = field(init=False)

    def __post_init__(self) -> None:
        self._neutral_index = self.labels.index(NEUTRAL) if NEUTRAL in self.labels else -1

    def build_output_records(self, documents: Sequence[Document]) -> list[Record]:
        """Return each document's record with its predicted aspects."""
        entries = [self.list_entries(document) for document in documents]
        texts = [document.record.text for document, own in zip(documents, entries, strict=True) for _ in own]
        aspects = iter(self.build_aspects(texts, [entry for own in entries for entry in own]))
        records = []
        for document, own_entries in zip(documents, entries, strict=True):
            record, own_aspects = document.record, tuple(next(aspects) for _ in own_entries)
            if record.aspects is None:
                record = replace(record, aspects=own_aspects, complete=True, implicit_complete=self.extracts_implicit)
            else:
                record = replace(record, aspects=own_aspects)
            records.append(record)
        return records

    def list_entries(self, document: Document) -> list[Entry]:
        """Return the given aspects' entries, or the extracted ones in text order."""
        if document.record.aspects is not None:
            pairs = zip(document.record.aspects, document.mentions, strict=True)
            return [Entry(mentions, bool(given.implicit), given) for given, mentions in pairs]
        entries = []
        previous_ends = {False: 0, True: 0}  # of two windows' overlapping spans, the first is kept
        for segment in document.segments:
            for word_range, implicit in sorted(self._select_ranges(segment)):
                start, end = segment.get_offsets(word_range)
                if start >= previous_ends[implicit]:
                    previous_ends[implicit] = end
                    entries.append(Entry([Mention(segment, word_range)], implicit))
        return entries

    def _select_ranges(self, segment: Segment) -> Iterator[tuple[tuple[int, int], bool]]:
        """Return the named ranges, and the polar phrases that do not overlap a polar named aspect or its opinions."""
        prediction = self.predictions.get(segment)
        if prediction is None:
            return
        yield from ((word_range, False) for word_range in prediction.named)
        if not prediction.implicit:
            return
        covered = [
            covered_range
            for word_range in prediction.named
            if self._is_polar(segment, word_range)
            for covered_range in (word_range, *prediction.mentions[word_range].opinions)
        ]
        for start, end in prediction.implicit:
            is_covered = any(start < other_end and other_start < end for other_start, other_end in covered)
            if not is_covered and (start, end) not in prediction.named and self._is_polar(segment, (start, end)):
                yield (start, end), True

    def _is_polar(self, segment: Segment, word_range: tuple[int, int]) -> bool:
        logits = self._get_logits(segment, word_range)
        return logits.index(max(logits)) != self._neutral_index

    def _get_logits(self, segment: Segment, word_range: tuple[int, int]) -> list[float]:
        prediction = self.predictions[segment]
        logits = prediction.mentions[word_range].logits
        if segment.heading_label in self.labels and "syntax" in self.task_names:
            return self._apply_heading(logits, segment, prediction)
        return logits

    def _apply_heading(self, logits: list[float], segment: Segment, prediction: SegmentPrediction) -> list[float]:
        """Exchange the largest logit with that of the heading's label, if the segment is a bare list item."""
        best, heading = logits.index(max(logits)), self.labels.index(str(segment.heading_label))
        tag_ids = [tag for tag in prediction.tags[1 : len(segment.words) + 1].tolist() if tag != _PUNCTUATION_TAG]
        if takes_heading_label(tag_ids, is_neutral=best == self._neutral_index):
            logits = list(logits)
            logits[best], logits[heading] = logits[heading], logits[best]
        return logits

    def build_aspects(self, texts: Sequence[str], entries: Sequence[Entry]) -> list[Aspect]:
        """Return the aspect for each entry, given the text that each is in."""
        # A term that is given many times shares one list of mentions, so it is pooled once.
        distinct = {id(entry.mentions): entry.mentions for entry in entries if entry.mentions}
        pooled = {key: self.pool_mentions(mentions) for key, mentions in distinct.items()}
        topics = {}
        if self.topic_scorer is not None and pooled:
            embeddings = np.array([embedding for _, _, embedding in pooled.values()])
            topics = dict(zip(pooled, self.topic_scorer.assign_topics(embeddings), strict=True))
        return [
            self._build_aspect(text, entry, *pooled[id(entry.mentions)], topics.get(id(entry.mentions), _NO_TOPIC))
            if entry.mentions
            else self._build_missing_aspect(entry.given or Aspect(""))
            for text, entry in zip(texts, entries, strict=True)
        ]

    def pool_mentions(
        self, mentions: Sequence[Mention]
    ) -> tuple[list[float], list[tuple[int, int]], np.ndarray | None]:
        """Return the mentions' weighted mean logits, the offsets of their opinions, and their mean embedding."""
        predictions = [self.predictions[segment].mentions[word_range] for segment, word_range in mentions]
        mention_logits = [self._get_logits(*mention) for mention in mentions]
        logits, embedding = mention_logits[0], predictions[0].embedding
        if len(mentions) > 1:
            weights = compute_mention_weights(mention_logits, self.labels)
            logits = [fmean(column, weights) for column in zip(*mention_logits, strict=True)]
            if embedding is not None:
                embeddings = np.array([prediction.embedding for prediction in predictions])
                embedding = normalize_rows(np.average(embeddings, axis=0, weights=weights)).astype(np.float32)
        opinions = {
            mention.segment.get_offsets(word_range)
            for mention, prediction in zip(mentions, predictions, strict=True)
            for word_range in prediction.opinions
        }
        return logits, sorted(opinions), embedding

    def _build_aspect(
        self,
        text: str,
        entry: Entry,
        logits: list[float],
        opinion_offsets: list[tuple[int, int]],
        embedding: np.ndarray | None,
        topic: tuple[str | None, float | None],
    ) -> Aspect:
        given = entry.given
        start, end = entry.mentions[0].segment.get_offsets(entry.mentions[0].words)
        if given is not None and given.start is not None and given.end is not None:
            start, end = given.start, given.end
        elif given is not None and not given.aspect:
            end = entry.mentions[-1].segment.get_offsets(entry.mentions[-1].words)[1]
        if entry.implicit:
            logits = [-math.inf if index == self._neutral_index else logit for index, logit in enumerate(logits)]
            opinion_offsets = [(start, end)]
        has_opinions = entry.implicit or "opinions" in self.task_names
        probabilities = compute_probabilities(logits)
        return Aspect(
            text[start:end],
            start,
            end,
            label=self.labels[logits.index(max(logits))],
            scores={label: round(value, 4) for label, value in zip(self.labels, probabilities, strict=True)},
            opinions=tuple(Opinion(text[s:e], s, e) for s, e in opinion_offsets) if has_opinions else None,
            term=given.term if given else None,
            implicit=entry.implicit or self._named_marker,
            topic=given.topic if given and self.topic_scorer is None else topic[0],
            topic_score=topic[1],
            topics_requested=self.topic_scorer is not None,
            fields=given.fields if given else None,
            embedding=embedding if self.options.return_embeddings else None,
        )

    @property
    def _named_marker(self) -> bool | None:
        """The `implicit` value of a named aspect. A model without that task does not write the key."""
        return False if "implicit" in self.task_names else None

    def _build_missing_aspect(self, given: Aspect) -> Aspect:
        return Aspect(
            given.aspect,
            given.start,
            given.end,
            error="not found in the text",
            implicit=given.implicit or self._named_marker,
            topics_requested=self.topic_scorer is not None,
            fields=given.fields,
        )
