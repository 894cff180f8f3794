"""Records in, records out: the path that every interface takes, on either backend."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from .aspects_lagcn import AspectBuilder, Entry
from .batching_lagcn import build_encoder_arrays, split_into_batches
from .errors_lagcn import InputError
from .explanation_lagcn import Explanation, build_explanation, build_tree
from .inference_lagcn import Backend, Predictions, decode_syntax, predict_batch
from .mentions_lagcn import Document, build_document
from .options_lagcn import DEFAULT_OPTIONS, PredictionOptions
from .records_lagcn import Record, Tree
from .segments_lagcn import Segment, Segmenter
from .streaming_lagcn import Prefetcher, split_into_chunks
from .tasks_lagcn import require_tasks
from .text_lagcn import Span
from .topics_lagcn import Topic, TopicScorer, list_phrases


@dataclass(frozen=True)
class PredictionJob:
    """A chunk of documents whose batches may still be running on the backend's pool."""

    documents: Sequence[Document]
    batch_results: Iterator[Predictions]
    builder: AspectBuilder

    def collect_results(self) -> list[Record]:
        """Wait for the batches, and return one output record per document."""
        for predictions in self.batch_results:
            self.builder.predictions.update(predictions)
        return self.builder.build_output_records(self.documents)


class RecordPredictor:
    """Extracts and classifies aspects with one model.

    Args:
        segmenter: The model's segmenter.
        backend: The model's backend.
        config: The model's configuration, as in `config.json`.
    """

    def __init__(self, segmenter: Segmenter, backend: Backend, config: Mapping[str, Any]) -> None:
        self.segmenter, self.backend, self.config = segmenter, backend, config
        self.labels = tuple(label for _, label in sorted((int(i), label) for i, label in config["id2label"].items()))
        self.task_names = tuple(config["trained_heads"])
        self.get_topic_scorer = lru_cache(maxsize=32)(self._build_topic_scorer)

    def __reduce__(self) -> tuple[type[RecordPredictor], tuple[Segmenter, Backend, Mapping[str, Any]]]:
        return RecordPredictor, (self.segmenter, self.backend, self.config)

    def __call__(self, records: Iterable[Record], options: PredictionOptions = DEFAULT_OPTIONS) -> Iterator[Record]:
        """Classify each record's aspects. A record without any gets the `options.terms` in it, or all extracted.

        Args:
            records: A stream of any length.
            options: What to predict.

        Returns:
            One record per input record, in order.
        """
        return iter(Prefetcher(partial(self.submit, options=options), split_into_chunks(records)))

    def submit(self, records: Sequence[Record], options: PredictionOptions = DEFAULT_OPTIONS) -> PredictionJob:
        """Start predicting one chunk of records."""
        return self.start_job(self.build_documents(records, options), options)

    def build_documents(self, records: Sequence[Record], options: PredictionOptions) -> list[Document]:
        """Split the records into segments, and locate their given aspects."""
        documents = []
        for record in records:
            try:
                documents.append(build_document(self.segmenter, record, options.terms))
            except InputError as error:
                if not options.errors_as_records:
                    raise
                failed = replace(record, aspects=(), complete=False, implicit_complete=False, error=str(error))
                documents.append(Document(failed, []))
        return documents

    def start_job(self, documents: Sequence[Document], options: PredictionOptions) -> PredictionJob:
        """Start the model on the documents' segments."""
        requested_tasks = {
            "polarity": bool(documents),
            "spans": any(document.record.aspects is None for document in documents),
            "implicit": options.implicit,
            "topics": options.return_embeddings,
        }
        require_tasks(self.task_names, *(task for task, is_requested in requested_tasks.items() if is_requested))
        topic_scorer = self.get_topic_scorer(options.topics) if options.topics else None
        extracts_implicit = options.implicit is not False and "implicit" in self.task_names
        segments = (s for document in documents for s in document.segments if s.mentions is None or s.mentions)
        batches = list(self.split_into_batches(segments))
        predict = partial(
            predict_batch,
            segmenter=self.segmenter,
            backend=self.backend,
            parse=self.config["use_lexical_attention"] or self.config["use_gcn"],
            extract_implicit=extracts_implicit,
        )
        pool = self.backend.pool if len(batches) > 1 else None
        builder = AspectBuilder({}, self.labels, self.task_names, options, extracts_implicit, topic_scorer)
        return PredictionJob(documents, pool.map(predict, batches) if pool else map(predict, batches), builder)

    def split_into_batches(self, segments: Iterable[Segment]) -> Iterator[list[Segment]]:
        """Return batches within the backend's limits."""
        return split_into_batches(segments, self.backend.max_batch_tokens, allow_padding=self.backend.allows_padding)

    def explain(self, record: Record, options: PredictionOptions = DEFAULT_OPTIONS) -> tuple[Record, list[Explanation]]:
        """Return the output record, and an explanation of each mention behind it."""
        require_tasks(self.task_names, "syntax")
        job = self.submit([record], options)
        [output] = job.collect_results()
        entries = [
            Entry([mention], entry.implicit)
            for entry in job.builder.list_entries(job.documents[0])
            for mention in entry.mentions
        ]
        aspects = job.builder.build_aspects([record.text] * len(entries), entries)
        pairs = zip(aspects, entries, strict=True)
        return output, [
            build_explanation(aspect, entry.mentions[0], job.builder.predictions) for aspect, entry in pairs
        ]

    def parse(self, sentences: Sequence[tuple[str, Sequence[Span]]]) -> list[Tree]:
        """Return the model's own tags and tree for each (text, word offsets)."""
        require_tasks(self.task_names, "syntax")
        segments = [self.segmenter.build_segment(text, list(words)) for text, words in sentences]
        trees: dict[Segment, Tree] = {}
        for batch in self.split_into_batches(segments):
            arrays = build_encoder_arrays(self.segmenter, batch)
            syntax = decode_syntax(batch, self.backend.encode(arrays), arrays["word_mask"], range(len(batch)))
            trees.update(zip(batch, map(build_tree, batch, *syntax), strict=True))
        return [trees[segment] for segment in segments]

    def embed_phrases(self, phrases: Sequence[str]) -> np.ndarray:
        """Return a unit vector [phrases, topic_size] for each topic name or example, comparable with entries'."""
        require_tasks(self.task_names, "topics")
        row_by_segment = {self.segmenter.build_phrase_segment(phrase): row for row, phrase in enumerate(phrases)}
        embeddings = np.zeros((len(phrases), self.config["topic_size"]), dtype=np.float32)
        for batch in self.split_into_batches(row_by_segment):
            encoded = self.backend.encode(build_encoder_arrays(self.segmenter, batch))
            embeddings[[row_by_segment[segment] for segment in batch]] = encoded.phrase_embeddings
        return embeddings

    def _build_topic_scorer(self, topics: tuple[Topic, ...]) -> TopicScorer:
        return TopicScorer(topics, self.embed_phrases(list_phrases(topics)), self.config["topic_threshold"])
