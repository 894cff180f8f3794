"""Fits a trained model's decision parameters on development data."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from statistics import fmean

import torch

from lagcn.decoding_lagcn import OUTSIDE
from lagcn.evaluation import compute_metrics, predict_examples
from lagcn.modeling_lagcn import LAGCNModel
from lagcn.predictor_lagcn import RecordPredictor
from lagcn.records_lagcn import Record

_MIN_ASPECT_COUNT = 200  # a parameter fitted on fewer is noise
_MAX_SMALL_FINE_TUNE_LABELS = 2000
_MIN_PROBABILITY = 5e-5  # scores are rounded to four decimals
_IMPLICIT_BIASES = (0.0, 0.5, -0.5, 1.0, -1.0)


def restore_label_prior(
    model: LAGCNModel, predictor: RecordPredictor, initial: RecordPredictor, train_records: Sequence[Record]
) -> list[float]:
    """Remove the constant that a small fine-tune added to each label's logit.

    A few hundred labels move the model towards their own class frequencies. The constant is the mean change of the
    logits on the training aspects, with equal weight for each label, so what was learnt per aspect remains.

    Args:
        model: The fine-tuned model, whose polarity layer is changed in place.
        predictor: A predictor that runs `model`.
        initial: The predictor of the model that training started from.
        train_records: The training records.

    Returns:
        The bias that was added for each label: none if there are enough labels to set a prior of their own.
    """
    records = [
        replace(r, aspects=tuple(a for a in r.aspects if a.label and not a.implicit))
        for r in train_records
        if r.aspects
    ]
    labels = [aspect.label for record in records for aspect in record.aspects or ()]
    if not 0 < len(labels) <= _MAX_SMALL_FINE_TUNE_LABELS:
        return []
    before, after = (_compute_log_probabilities(each(records), len(initial.labels)) for each in (initial, predictor))
    changes = after - before
    shift = torch.stack([changes[[label == name for label in labels]].mean(0) for name in set(labels)]).mean(0)
    biases = shift.mean() - shift
    model.polarity.bias.data += biases.to(model.polarity.bias)
    return [round(bias, 3) for bias in biases.tolist()]


def _compute_log_probabilities(records: Iterable[Record], label_count: int) -> torch.Tensor:
    probabilities = [
        list(a.scores.values()) if a.scores else [1.0] * label_count for r in records for a in r.aspects or ()
    ]
    return torch.tensor(probabilities).clamp(min=_MIN_PROBABILITY).log()


def calibrate_temperature(model: LAGCNModel, predictor: RecordPredictor, references: Sequence[Record]) -> float:
    """Fit the temperature that maximises the likelihood of the named aspects' labels, and fold it into the model.

    Args:
        model: The model, whose polarity layer is changed in place.
        predictor: A predictor that runs `model`.
        references: The development records.

    Returns:
        The temperature, which is 1 if there are too few labels.
    """
    references = [record for record in references if record.aspects]
    pairs = [
        (list(predicted.scores.values()), list(predicted.scores).index(expected.label))
        for reference, prediction in zip(references, predictor(references), strict=True)
        for expected, predicted in zip(reference.aspects or (), prediction.aspects or (), strict=True)
        if expected.label and predicted.scores and not expected.implicit
    ]
    if len(pairs) < _MIN_ASPECT_COUNT:
        return 1.0
    logits = torch.tensor([probabilities for probabilities, _ in pairs]).clamp(min=_MIN_PROBABILITY).log()
    labels = torch.tensor([label for _, label in pairs])
    candidates = (step / 20 for step in range(10, 101))
    temperature = min(candidates, key=lambda value: torch.nn.functional.cross_entropy(logits / value, labels).item())
    with torch.no_grad():
        for parameter in model.polarity.parameters():
            parameter.div_(temperature)
    return temperature


def calibrate_implicit_bias(
    model: LAGCNModel, predictor: RecordPredictor, files: Mapping[str, Sequence[Record]]
) -> float:
    """Fit the bias towards implicit spans that maximises the files' mean opinion F1, and fold it into the model.

    Args:
        model: The model, whose implicit head is changed in place.
        predictor: A predictor that runs `model`.
        files: The development records, by file. Only files that label implicit aspects are used.

    Returns:
        The bias, which is 0 if there are too few labels.
    """
    head = model.word_heads.implicit
    usable = [records for records in files.values() if any(a.implicit for r in records for a in r.aspects or ())]
    implicit_count = sum(bool(a.implicit) for records in usable for r in records for a in r.aspects or ())
    if head is None or "implicit" not in predictor.task_names or implicit_count < _MIN_ASPECT_COUNT:
        return 0.0
    initial_value = head.bias[OUTSIDE].item()

    def compute_f1(bias: float) -> float:
        head.bias.data[OUTSIDE] = initial_value - bias
        return fmean(
            compute_metrics(predict_examples(predictor, records), predictor.labels).get("opinion_f1", 0)
            for records in usable
        )

    best_bias = max(_IMPLICIT_BIASES, key=compute_f1)
    head.bias.data[OUTSIDE] = initial_value - best_bias
    return best_bias
