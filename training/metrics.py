"""The metrics as an `evaluate` module."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

import datasets
import evaluate

from lagcn.evaluation import EvaluationExample, compute_metrics
from lagcn.records_lagcn import Record
from lagcn.tasks_lagcn import LABELS


class AspectSentimentMetric(evaluate.Metric):
    """Every metric of `lagcn evaluate`: polarity, span, opinion, triplet, topic and quadruple metrics, and UAS.

    A reference is a labelled record as JSON. A prediction is a JSON object with any of three records: "classified"
    (the predictions for the reference's aspects), "extracted" (the aspects found in the raw text) and "parsed".
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(keep_in_memory=True, **kwargs)

    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features(predictions=datasets.Value("string"), references=datasets.Value("string"))
        return evaluate.MetricInfo(description=self.__doc__, citation="", features=features)

    def _compute(
        self, predictions: Sequence[str], references: Sequence[str], labels: Sequence[str] = LABELS
    ) -> dict[str, Any]:
        pairs = zip(predictions, references, strict=True)
        return compute_metrics([_parse_example(prediction, reference) for prediction, reference in pairs], labels)

    def compute_from_examples(self, examples: Sequence[EvaluationExample], labels: Sequence[str]) -> dict[str, Any]:
        """Serialise examples and pass them to `compute`.

        Args:
            examples: The output of `predict_examples`.
            labels: The model's labels.

        Returns:
            The metrics by name.
        """
        references = [json.dumps(example.reference.to_dict()) for example in examples]
        return self.compute(
            predictions=list(map(_serialize_prediction, examples)), references=references, labels=labels
        )


def _serialize_prediction(example: EvaluationExample) -> str:
    text = example.reference.text
    records = {
        "classified": Record(text, tuple(example.classified)),
        "extracted": Record(text, None if example.extracted is None else tuple(example.extracted)),
        "parsed": Record(text, tree=example.tree),
    }
    return json.dumps({name: record.to_dict() for name, record in records.items()})


def _parse_example(prediction: str, reference: str) -> EvaluationExample:
    records = {name: Record.from_dict(record) for name, record in json.loads(prediction).items()}
    classified, extracted, parsed = (records.get(name, Record("")) for name in ("classified", "extracted", "parsed"))
    return EvaluationExample(
        Record.from_dict(json.loads(reference)), classified.aspects or (), extracted.aspects, parsed.tree
    )
