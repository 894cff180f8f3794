"""Lists the predictions that disagree with the references."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from lagcn.evaluation.evaluator import get_span_key
from lagcn.evaluation.examples import EvaluationExample, select_named
from lagcn.evaluation.opinions import is_polar, match_opinions
from lagcn.records_lagcn import Aspect, Record

_Error = tuple[str, Aspect | None, Aspect]  # its kind, the reference and the prediction


def list_errors(examples: Iterable[EvaluationExample]) -> Iterator[Record]:
    """List each incorrect label and topic, and each missed or extra span.

    Args:
        examples: The output of `predict_examples`.

    Returns:
        One record per error, with the prediction as its only aspect and the fields `source`, `mistake` (the kind),
        `gold_label` and, if topics were assigned, `gold_topic`.
    """
    for example in examples:
        for kind, reference, prediction in (*_list_classification_errors(example), *_list_extraction_errors(example)):
            fields = {"source": example.reference.origin, "mistake": kind, "gold_label": reference and reference.label}
            if prediction.topics_requested:
                fields["gold_topic"] = reference and reference.topic
            yield Record(example.reference.text, (replace(prediction, fields=None),), fields=fields)


def _list_classification_errors(example: EvaluationExample) -> Iterator[_Error]:
    implicit_pairs = [pair for pair in example.list_polarity_pairs(implicit=True) if is_polar(pair[0].label)]
    yield from (
        ("label", *pair) for pair in (*example.list_polarity_pairs(), *implicit_pairs) if pair[0].label != pair[1].label
    )
    yield from (("topic", *pair) for pair, is_correct in example.list_topic_results() if not is_correct)


def _list_extraction_errors(example: EvaluationExample) -> Iterator[_Error]:
    if example.extracted is None or not example.reference.complete:
        return
    references, extracted = example.list_located_references(), select_named(example.extracted)
    reference_spans, extracted_spans = (
        set(map(get_span_key, select_named(references))),
        set(map(get_span_key, extracted)),
    )
    for reference, prediction in zip(references, example.classified, strict=True):
        if not reference.implicit and get_span_key(reference) not in extracted_spans:
            yield "missed", reference, prediction
    yield from (("extra", None, aspect) for aspect in extracted if get_span_key(aspect) not in reference_spans)
    if example.reference.implicit_complete:
        # Implicit phrases have no exact boundaries, so they are compared as opinion F1 compares them.
        _, missed_units, extra_units = match_opinions(example)
        for unit in missed_units:
            if (reference := references[unit.aspect_index]).implicit:
                yield "missed", replace(reference, label=unit.label), example.classified[unit.aspect_index]
        extra_aspects = (example.extracted[unit.aspect_index] for unit in extra_units)
        yield from (("extra", None, aspect) for aspect in extra_aspects if aspect.implicit)
