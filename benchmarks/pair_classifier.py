"""The baseline without LA-GCN: a stock classifier of `[CLS] sentence [SEP] aspect [SEP]`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from datasets import Dataset
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments, set_seed

from lagcn.evaluation import EvaluationExample
from lagcn.evaluation.metrics import compute_polarity_metrics
from lagcn.preprocess.readers import read_records
from lagcn.records_lagcn import Record
from lagcn.tasks_lagcn import LABELS
from lagcn.training.arguments import DataArguments, ModelArguments, parse_arguments
from lagcn.training.corpus import load_corpus
from lagcn.training.sources import parse_sources


def _build_pair_dataset(records: Iterable[Record], tokenizer: Any) -> Dataset:
    rows = [(r.text, a.aspect, LABELS.index(a.label)) for r in records for a in r.aspects or () if a.label]
    texts, terms, labels = map(list, zip(*rows, strict=True))
    return Dataset.from_dict({**tokenizer(texts, terms), "labels": labels})


def _compute_metrics(output: Any) -> dict[str, float]:
    pairs = zip(output.label_ids, output.predictions.argmax(-1), strict=True)
    metrics = compute_polarity_metrics(
        [(LABELS[reference], LABELS[prediction]) for reference, prediction in pairs], LABELS
    )
    return {"accuracy": metrics["accuracy"], "score": (metrics["accuracy"] + metrics["macro_f1"]) / 2}


def build_pair_trainer(arguments: ModelArguments, data: DataArguments, training: TrainingArguments) -> Trainer:
    """The same encoder, split, learning rate and epochs as the recipe's, and as many steps."""
    set_seed(training.seed)
    corpus, name = load_corpus(data, LABELS), str(arguments.encoder)
    tokenizer = AutoTokenizer.from_pretrained(name)
    attention = "eager" if training.device.type == "cpu" else "sdpa"
    model = AutoModelForSequenceClassification.from_pretrained(
        name, num_labels=len(LABELS), attn_implementation=attention, **arguments.encoder_config
    )
    model.get_input_embeddings().requires_grad_(not arguments.freeze_embeddings)
    sentences = [record for _, records in corpus.train for record in records]
    rows = _build_pair_dataset(sentences, tokenizer)
    training.per_device_train_batch_size = round(training.per_device_train_batch_size * len(rows) / len(sentences))
    training.prediction_loss_only = False
    return Trainer(
        model=model,
        args=training,
        train_dataset=rows,
        eval_dataset=_build_pair_dataset((record for records in corpus.dev.values() for record in records), tokenizer),
        processing_class=tokenizer,
        compute_metrics=_compute_metrics,
    )


def train_and_test_pairs(argv: Sequence[str]) -> tuple[dict[str, Any], list[list[EvaluationExample]]]:
    arguments, data, training = parse_arguments(argv)
    trainer = build_pair_trainer(arguments, data, training)
    seconds = trainer.train().metrics["train_runtime"]
    training.train_sampling_strategy = "sequential"  # grouping by length would reorder the predictions
    examples = []
    for source in parse_sources(data.test_file, data):
        references = sorted(read_records(source.path), key=lambda reference: len(reference.text))
        output: Any = trainer.predict(_build_pair_dataset(references, trainer.processing_class))
        predictions = iter(output.predictions.argmax(-1))
        examples.append(
            [
                EvaluationExample(g, [replace(a, label=LABELS[next(predictions)]) for a in g.aspects or ()])
                for g in references
            ]
        )
    dev_accuracy = trainer.evaluate()["eval_accuracy"]
    return {"dev_accuracy": dev_accuracy, "seconds": seconds}, examples
