"""Sends each record to the model for its language."""

from __future__ import annotations

import inspect
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

from lagcn.explanation_lagcn import Explanation
from lagcn.options_lagcn import DEFAULT_OPTIONS, PredictionOptions
from lagcn.predictor_lagcn import PredictionJob, RecordPredictor
from lagcn.records_lagcn import Record
from lagcn.runtime.language import Detection, detect_languages
from lagcn.runtime.loading import load_predictor
from lagcn.runtime.merging import merge_outputs
from lagcn.runtime.resolution import AUTO_MODEL, BUNDLED_MODELS
from lagcn.streaming_lagcn import Job, Prefetcher, split_into_chunks

logger = logging.getLogger(__name__)

_FALLBACK_BY_TASK = {"topics": "its entries have no topic", "implicit": "its records have only named aspects"}


class Router:
    """Predicts records as a `RecordPredictor` does, with one model or with the bundled one for each language.

    Args:
        model: The model for every record. With None or "auto", each record gets a `language`, and each bundled model
            is loaded when it is first needed.
        load_options: The keyword arguments of `load_predictor`.

    Attributes:
        model: The one model, or None when routing by language.
    """

    def __init__(self, model: str | Path | None = None, **load_options: Any) -> None:
        inspect.signature(load_predictor).bind(model, **load_options)  # a misspelt option fails now, not on first use
        self.model = None if model in (None, AUTO_MODEL) else model
        self._load_options, self._lock = load_options, Lock()
        self._predictors: dict[str | Path, RecordPredictor] = {}
        self._reported_missing_tasks: set[tuple[str, str]] = set()
        if self.model is not None:
            self.get_predictor(self.model)

    def __reduce__(self) -> tuple[Callable[..., Router], tuple[str | Path | None]]:
        return partial(Router, **self._load_options), (self.model,)

    def get_predictor(self, name: str | Path) -> RecordPredictor:
        """Return a model's predictor, loading it on first use."""
        with self._lock:
            if name not in self._predictors:
                self._predictors[name] = load_predictor(name, **self._load_options)
        return self._predictors[name]

    def select_model(self, record: Record) -> str | Path | None:
        """Return the name of the model for most of the record's text, or None if that is in a third language."""
        if self.model is not None:
            return self.model
        language = detect_languages(record.text).language
        return language if language in BUNDLED_MODELS else None

    def __call__(self, records: Iterable[Record], options: PredictionOptions = DEFAULT_OPTIONS) -> Iterator[Record]:
        """Return one output record per record of a stream, in order."""
        return iter(Prefetcher(partial(self.submit, options=options), split_into_chunks(records)))

    def submit(self, records: Sequence[Record], options: PredictionOptions = DEFAULT_OPTIONS) -> Job[Record]:
        """Start predicting one chunk. A record in both languages goes to both models whole, so offsets stay exact."""
        if self.model is not None:
            return self.get_predictor(self.model).submit(records, options)
        detections = [detect_languages(record.text) for record in records]
        jobs = {}
        for name in BUNDLED_MODELS:
            pairs = zip(records, detections, strict=True)
            if selected := [record for record, detection in pairs if name in detection.bundled_languages]:
                jobs[name] = self.get_predictor(name).submit(selected, self._restrict_options(name, options))
        return RoutedJob(records, detections, jobs, options)

    def explain(self, record: Record, options: PredictionOptions = DEFAULT_OPTIONS) -> tuple[Record, list[Explanation]]:
        """Return the output record, and an explanation of each mention behind it."""
        if self.model is not None:
            return self.get_predictor(self.model).explain(record, options)
        detection, outputs, explanations = detect_languages(record.text), {}, []
        for name in detection.bundled_languages:
            outputs[name], candidates = self.get_predictor(name).explain(record, self._restrict_options(name, options))
            explanations += [item for item in candidates if detection.get_language_at(item.aspect.start) == name]
        if len(outputs) > 1:
            explanations.sort(key=lambda item: item.aspect.start or 0)
        return merge_outputs(record, detection, outputs, options), explanations

    def _restrict_options(self, name: str, options: PredictionOptions) -> PredictionOptions:
        """Return the options without what the model cannot do, so that its language does not stop a mixed job."""
        requested = {"topics": options.topics or options.return_embeddings, "implicit": options.implicit}
        missing = [task for task, value in requested.items() if value and task not in self._predictors[name].task_names]
        for task in missing:
            if (name, task) not in self._reported_missing_tasks:
                self._reported_missing_tasks.add((name, task))
                logger.warning("the %s model has no %s head, so %s", name, task, _FALLBACK_BY_TASK[task])
        if "topics" in missing:
            options = replace(options, topics=None, return_embeddings=False)
        return replace(options, implicit=None) if "implicit" in missing else options


@dataclass(frozen=True)
class RoutedJob:
    """One chunk of records, the languages of each, and each model's job."""

    records: Sequence[Record]
    detections: list[Detection]
    jobs: dict[str, PredictionJob]
    options: PredictionOptions

    def collect_results(self) -> list[Record]:
        """Wait for the models, and return one output record per record."""
        outputs = {name: iter(job.collect_results()) for name, job in self.jobs.items()}
        return [
            merge_outputs(
                record, detection, {name: next(outputs[name]) for name in detection.bundled_languages}, self.options
            )
            for record, detection in zip(self.records, self.detections, strict=True)
        ]
