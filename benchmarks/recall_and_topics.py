"""Checks that no public metric covers: one-star reviews, topic lists that lack a topic, and an embedding baseline."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from lagcn.evaluation import EvaluationExample, compute_metrics, predict_examples
from lagcn.evaluation.examples import list_annotations, list_topic_names
from lagcn.options_lagcn import PredictionOptions
from lagcn.predictor_lagcn import RecordPredictor
from lagcn.preprocess.readers import read_records
from lagcn.records_lagcn import Aspect, Record
from lagcn.runtime.loading import load_predictor
from lagcn.tasks_lagcn import NEGATIVE
from lagcn.topics_lagcn import Topic, normalize_rows
from lagcn.training.sources import is_excluded

from .experiment import format_table

BASELINE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
EXCLUDE_EVERY = 10  # as in recipes/en-student.yaml


def compute_one_star_recall(predictor: RecordPredictor, data_directory: Path) -> tuple[float, int]:
    """Return the share of the one-star reviews excluded from training that get a negative entry, and their count."""
    reviews = [
        Record(record.text)
        for path in sorted(data_directory.glob("reviews/en_*.jsonl"))
        for record in read_records(path)
        if record.fields.get("stars") == 1 and is_excluded(record.text, EXCLUDE_EVERY)
    ]
    return fmean(any(a.label == NEGATIVE for a in r.aspects or ()) for r in predictor(reviews)), len(reviews)


def compute_null_rate(predictor: RecordPredictor, references: Sequence[Record]) -> float:
    """Return the share of reference entries that get no topic when their own topics are removed from the list."""
    names = list_topic_names(references)
    scorer = predictor.get_topic_scorer(tuple(map(Topic, names)))
    is_null = []
    for reference, output in zip(
        references, predictor(references, PredictionOptions(return_embeddings=True)), strict=True
    ):
        for expected, predicted in zip(reference.aspects or (), output.aspects or (), strict=True):
            if expected.aspect and expected.topic and predicted.embedding is not None:
                own_topics = {annotation.topic for annotation in list_annotations([expected])}
                similarities = scorer.compute_similarities(predicted.embedding[None])[0]
                is_null.append(
                    all(
                        name in own_topics or value < scorer.threshold
                        for name, value in zip(names, similarities, strict=True)
                    )
                )
    return fmean(is_null)


class EmbeddingBaseline:
    """Assigns the topic whose name is nearest to "aspect + opinion", by an off-the-shelf sentence embedder."""

    def __init__(self) -> None:
        self._tokenizer, self._model = (
            AutoTokenizer.from_pretrained(BASELINE_ENCODER),
            AutoModel.from_pretrained(BASELINE_ENCODER),
        )

    @torch.no_grad()
    def _embed(self, phrases: Sequence[str]) -> np.ndarray:
        sums = []
        for start in range(0, len(phrases), 64):
            inputs = self._tokenizer(list(phrases[start : start + 64]), padding=True, return_tensors="pt")
            sums.append((self._model(**inputs)[0] * inputs["attention_mask"][..., None]).sum(1).numpy())
        return normalize_rows(np.vstack(sums))

    def assign_topics(self, examples: Sequence[EvaluationExample]) -> list[EvaluationExample]:
        """Return the examples with the baseline's topics on the same entries."""
        names = list_topic_names(example.reference for example in examples)
        entries = [
            aspect
            for example in examples
            for aspect in (*(example.reference.aspects or ()), *(example.extracted or ()))
        ]
        nearest = iter((self._embed(list(map(_get_phrase, entries))) @ self._embed(names).T).argmax(-1))
        return [
            replace(
                example,
                classified=[replace(aspect, topic=names[next(nearest)]) for aspect in example.classified],
                extracted=example.extracted
                and [replace(aspect, topic=names[next(nearest)]) for aspect in example.extracted],
            )
            for example in examples
        ]


def _get_phrase(aspect: Aspect) -> str:
    return " ".join([aspect.aspect, *(opinion.text for opinion in aspect.opinions or () if not aspect.implicit)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="en")
    parser.add_argument("--data_dir", type=Path, default=Path("data"))
    parser.add_argument("--sets", nargs="+", default=["restaurants", "hotels", "clothing", "phones"])
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    args = parser.parse_args()
    predictor, baseline, rows = load_predictor(args.model), EmbeddingBaseline(), []
    for name in args.sets:
        references = list(read_records(args.data_dir / f"opinion_sets/en_{name}.{args.split}.jsonl"))
        examples = predict_examples(predictor, references)
        results = [compute_metrics(each, predictor.labels) for each in (examples, baseline.assign_topics(examples))]
        values = [result[metric] for metric in ("topic_accuracy", "topic_f1") for result in results]
        rows.append([name, *(f"{100 * value:.1f}" for value in (*values, compute_null_rate(predictor, references)))])
    print(
        format_table(["", "Topic accuracy", "Baseline", "Topic F1", "Baseline", "Null without the right topic"], rows)
    )
    recall, review_count = compute_one_star_recall(predictor, args.data_dir)
    print(f"One-star reviews with a negative entry: {100 * recall:.1f}% of {review_count}")


if __name__ == "__main__":
    main()
