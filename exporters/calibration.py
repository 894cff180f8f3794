"""Measures the activation ranges that int8 needs, and checks int8 against float32."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import onnx

from lagcn.exporters.quantization import find_large_products
from lagcn.options_lagcn import PredictionOptions
from lagcn.predictor_lagcn import RecordPredictor
from lagcn.records_lagcn import Aspect, Record
from lagcn.runtime.agreement import compare_predictions
from lagcn.runtime.graph_file import FP32, StageGraph
from lagcn.runtime.onnx_backend import OnnxBackend, create_sessions
from lagcn.segments_lagcn import Segmenter

MIN_AGREEMENT = {
    "labels": 0.98,
    "scores": 0.98,
    "spans": 0.97,
    "implicit_spans": 0.9,  # phrases are longer and fewer than aspects, and a shift of one word counts as a miss
    "entry_embeddings": 0.99,
    "phrase_embeddings": 0.99,
}
_TIE_MARGIN = 0.05  # any rounding can flip a label whose score is this close to the best
_VALIDATION_DIRECTORY = Path(__file__).with_name("validation_texts")  # one file per language; never train on them


class ActivationRangeObserver(OnnxBackend):
    """Runs float32 graphs, and records the range of each activation that is to be quantized.

    Attributes:
        ranges: The largest magnitude of each channel so far, by stage and then by activation.
    """

    def __init__(self, graphs: Mapping[str, StageGraph], weights: Mapping[str, np.ndarray]) -> None:
        self.ranges: dict[str, dict[str, Any]] = {}
        self._original_outputs, instrumented = {}, {}
        for stage, graph in graphs.items():
            model = onnx.load_from_string(graph.model)
            self.ranges[stage] = dict.fromkeys(find_large_products(graph), np.float32(0))
            self._original_outputs[stage] = [value.name for value in model.graph.output]
            added_names = [name for name in self.ranges[stage] if name not in self._original_outputs[stage]]
            model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in added_names)
            instrumented[stage] = replace(graph, model=model.SerializeToString())
        super().__init__(create_sessions(instrumented, weights), FP32, threads=1)

    def run_stage(self, stage: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        outputs, ranges = super().run_stage(stage, arrays), self.ranges[stage]
        for name in ranges:
            ranges[name] = np.maximum(ranges[name], np.abs(outputs[name]).reshape(-1, outputs[name].shape[-1]).max(0))
        return {name: outputs[name] for name in self._original_outputs[stage]}


def read_validation_texts(segmenter: Segmenter, config: Mapping[str, Any]) -> list[str]:
    """Return the shipped sentences in the language of `config`, or else those with the fewest tokens per character."""

    def compute_token_density(texts: list[str]) -> float:
        token_count = sum(segment.token_count for text in texts for segment in segmenter.split(Record(text)))
        return token_count / sum(map(len, texts))

    paths = sorted(_VALIDATION_DIRECTORY.glob("*.txt"))
    paths = [path for path in paths if path.stem == (config.get("provenance") or {}).get("language")] or paths
    return min((path.read_text(encoding="utf-8").splitlines() for path in paths), key=compute_token_density)


def predict_entries(predictor: RecordPredictor, texts: Sequence[str]) -> list[Record]:
    """Return each text's extracted entries, plus its longest word as an aspect, which needs no extraction head."""
    records = [Record(text, (Aspect(max(text.split(), key=len)),)) for text in texts]
    if "spans" in predictor.task_names:
        records += map(Record, texts)
    return list(predictor(records, PredictionOptions(return_embeddings="topics" in predictor.task_names)))


def measure_agreement(reference: RecordPredictor, candidate: RecordPredictor, texts: Sequence[str]) -> dict[str, float]:
    """Compare two runtimes of one model.

    Args:
        reference: The float32 predictor.
        candidate: The int8 predictor.
        texts: The texts to predict.

    Returns:
        A value from 0 to 1 for each key of `MIN_AGREEMENT`. A head that the model lacks gives 1.
    """
    expected, actual = predict_entries(reference, texts), predict_entries(candidate, texts)
    entries = compare_predictions(expected, actual, _TIE_MARGIN)
    extracted = compare_predictions(expected[len(texts) :], actual[len(texts) :])
    phrase_similarity = 1.0
    if "topics" in reference.task_names:
        phrases = [" ".join(text.split()[-1 - index % 4 :]) for index, text in enumerate(texts)]
        phrase_similarity = (reference.embed_phrases(phrases) * candidate.embed_phrases(phrases)).sum(-1).mean()
    return {
        "labels": entries.labels,
        "scores": round(1 - entries.mean_score_difference, 5),
        "spans": extracted.spans,
        "implicit_spans": extracted.implicit_spans,
        "entry_embeddings": entries.embedding_similarity,
        "phrase_embeddings": round(float(phrase_similarity), 5),
    }
