"""Runs a predictor on labelled records, and computes every metric that their labels allow."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from statistics import fmean
from typing import TYPE_CHECKING, Any, TypeVar

from lagcn.decoding_lagcn import TAGS
from lagcn.evaluation.examples import (
    EvaluationExample,
    has_all_topics,
    has_opinion_labels,
    list_annotations,
    list_topic_names,
    select_named,
)
from lagcn.evaluation.metrics import compute_calibration_error, compute_overlap_metrics, compute_polarity_metrics
from lagcn.evaluation.opinions import compute_opinion_metrics, is_polar
from lagcn.options_lagcn import DEFAULT_OPTIONS, PredictionOptions
from lagcn.preprocess.readers.corpora.annotations import Annotation
from lagcn.records_lagcn import Aspect, Record
from lagcn.topics_lagcn import Topic

if TYPE_CHECKING:
    from lagcn.predictor_lagcn import RecordPredictor

T = TypeVar("T")
_Examples = Sequence[EvaluationExample]
_SetPair = tuple[set[Any], set[Any]]


def predict_examples(
    predictor: RecordPredictor, records: Sequence[Record], options: PredictionOptions = DEFAULT_OPTIONS
) -> list[EvaluationExample]:
    """Run each trained task that the records' labels can score, from raw text.

    Args:
        predictor: The model to evaluate.
        records: The references.
        options: `implicit` and `topics` are used. Without `topics`, a model that has that task gets the records'
            own topic names.

    Returns:
        One example per record, in order.
    """
    task_names, topics = set(predictor.task_names), options.topics
    if topics is None and "topics" in task_names:
        topics = tuple(map(Topic, list_topic_names(records))) or None
    options = PredictionOptions(topics=topics, implicit=options.implicit)

    def classify_aspects(selected: list[Record]) -> Iterable[tuple[Aspect, ...] | None]:
        return (output.aspects for output in predictor(selected, options))

    def needs_extraction(record: Record) -> bool:
        is_scored = record.complete or has_opinion_labels(record) or (bool(topics) and has_all_topics(record))
        return {"spans", "polarity"} <= task_names and record.aspects is not None and is_scored

    def needs_parse(record: Record) -> bool:
        return "syntax" in task_names and bool(record.tree and record.tree.words and set(record.tree.tags) <= set(TAGS))

    classified = _map_selected(classify_aspects, records, lambda record: bool(record.aspects))
    extracted = _map_selected(
        lambda selected: classify_aspects([replace(record, aspects=None) for record in selected]),
        records,
        needs_extraction,
    )
    trees = _map_selected(
        lambda selected: predictor.parse([(record.text, record.tree.words) for record in selected if record.tree]),
        records,
        needs_parse,
    )
    return [
        EvaluationExample(record, classified.get(index) or (), extracted.get(index), trees.get(index))
        for index, record in enumerate(records)
    ]


def compute_metrics(examples: Sequence[EvaluationExample], labels: Sequence[str]) -> dict[str, Any]:
    """Compute the metrics that the references and the model's tasks allow.

    Args:
        examples: The output of `predict_examples`.
        labels: The model's labels.

    Returns:
        The metrics by name, as fractions.
    """
    metrics: dict[str, Any] = {"records": len(examples), **_compute_classification_metrics(examples, labels)}
    extracted = [example for example in examples if example.extracted is not None]
    if complete := [example for example in extracted if example.reference.complete]:
        metrics |= _compute_span_metrics(complete)
    exhaustive = [example for example in complete if example.reference.implicit_complete]
    if any(is_polar(annotation.label) for annotation in _list_reference_annotations(exhaustive)):
        metrics |= compute_opinion_metrics(exhaustive)
    topics_requested = any(aspect.topics_requested for example in examples for aspect in example.classified)
    topic_names = set(list_topic_names(example.reference for example in examples) if topics_requested else ())
    metrics |= _compute_tuple_metrics(extracted, has_topics=bool(topic_names))
    if topic_names:
        metrics |= _compute_topic_metrics(examples, topic_names)
    if examples and all("arts_unit" in example.reference.fields for example in examples):
        metrics["ars"] = _compute_robustness_score(examples)
    return metrics | _compute_syntax_metrics(examples)


def compute_term_metrics(
    predictor: RecordPredictor, records: Sequence[Record], terms: Sequence[str]
) -> dict[str, float]:
    """Compute micro-F1 over each distinct text's set of lower-cased terms.

    Args:
        predictor: The model to evaluate.
        records: The references.
        terms: The closed list of terms to search for.

    Returns:
        Term precision, recall and F1, and `substring_search_f1`, the same F1 for plain substring search.
    """
    terms_by_text: dict[str, set[str]] = defaultdict(set)
    for record in records:
        terms_by_text[record.text] |= {aspect.aspect.lower() for aspect in select_named(record.aspects)}
    outputs = predictor(map(Record, terms_by_text), PredictionOptions(terms=tuple(terms)))
    predictions = [{str(aspect.term).lower() for aspect in output.aspects or ()} for output in outputs]
    substrings = [term.strip('"').lower() for term in terms]
    substring_matches = [{term for term in substrings if term in text.lower()} for text in terms_by_text]
    metrics = compute_overlap_metrics("term", zip(terms_by_text.values(), predictions, strict=True))
    baseline = compute_overlap_metrics("substring_search", zip(terms_by_text.values(), substring_matches, strict=True))
    return metrics | {"substring_search_f1": baseline["substring_search_f1"]}


def get_span_key(aspect: Aspect) -> Hashable:
    """Return an aspect's offsets, or its text if it has none."""
    return aspect.aspect if aspect.start is None else (aspect.start, aspect.end)


def _map_selected(
    function: Callable[[list[Record]], Iterable[T]], records: Sequence[Record], predicate: Callable[[Record], bool]
) -> dict[int, T]:
    """Apply a batched function to the records that satisfy `predicate`, and return its results by record index."""
    indices = [index for index, record in enumerate(records) if predicate(record)]
    return dict(zip(indices, function([records[index] for index in indices]), strict=True)) if indices else {}


def _list_reference_annotations(examples: _Examples) -> list[Annotation]:
    return [annotation for example in examples for annotation in list_annotations(example.reference.aspects)]


def _compute_classification_metrics(examples: _Examples, labels: Sequence[str]) -> dict[str, Any]:
    metrics: dict[str, Any] = {}
    if pairs := [pair for example in examples for pair in example.list_polarity_pairs()]:
        metrics |= compute_polarity_metrics([(reference.label, output.label) for reference, output in pairs], labels)
        metrics["calibration_error"] = compute_calibration_error(
            [(output.score or 0.0, reference.label == output.label) for reference, output in pairs]
        )
    implicit_pairs = [pair for example in examples for pair in example.list_polarity_pairs(implicit=True)]
    if matches := [
        reference.label == output.label for reference, output in implicit_pairs if is_polar(reference.label)
    ]:
        metrics["implicit_accuracy"] = fmean(matches)
    return metrics


def _compute_span_metrics(examples: _Examples) -> dict[str, float]:
    """A reference span without a polarity (SemEval's `conflict`) is excluded from both sides of end-to-end F1."""
    span_sets: list[_SetPair] = []
    labelled_sets: list[_SetPair] = []
    for example in examples:
        references = {get_span_key(aspect): aspect.label for aspect in select_named(example.list_located_references())}
        predictions = {get_span_key(aspect): aspect.label for aspect in select_named(example.extracted)}
        span_sets.append((set(references), set(predictions)))
        unlabelled = {(span, predictions.get(span)) for span, label in references.items() if label is None}
        labelled = {(span, label) for span, label in references.items() if label is not None}
        labelled_sets.append((labelled, set(predictions.items()) - unlabelled))
    if not any(references for references, _ in span_sets):
        return {}
    return compute_overlap_metrics("span", span_sets) | compute_overlap_metrics("end_to_end", labelled_sets)


def _compute_tuple_metrics(examples: _Examples, *, has_topics: bool) -> dict[str, float]:
    """Compute exact triplet and quadruple F1. Implicit entries count only in `implicit_complete` records."""
    examples = [example for example in examples if has_opinion_labels(example.reference)]
    named_outputs = (aspect for example in examples for aspect in select_named(example.classified))
    lacks_opinion_task = any(aspect.opinions is None and aspect.error is None for aspect in named_outputs)
    if lacks_opinion_task or not any(annotation.opinion for annotation in _list_reference_annotations(examples)):
        return {}

    def collect_quadruples(aspects: Iterable[Aspect] | None, record: Record) -> set[Annotation]:
        selected = aspects if record.implicit_complete else select_named(aspects)
        return {annotation for annotation in list_annotations(selected) if annotation.label is not None}

    def collect_triplets(quadruples: set[Annotation]) -> set[Annotation]:
        return {annotation._replace(topic=None) for annotation in quadruples if annotation.opinion}

    quadruple_sets = [
        (
            collect_quadruples(example.list_located_references(), example.reference),
            collect_quadruples(example.extracted, example.reference),
        )
        for example in examples
    ]
    triplet_sets = ((collect_triplets(references), collect_triplets(outputs)) for references, outputs in quadruple_sets)
    metrics = compute_overlap_metrics("triplet", triplet_sets)
    return metrics | compute_overlap_metrics("quadruple", quadruple_sets) if has_topics else metrics


def _compute_topic_metrics(examples: _Examples, topic_names: set[str]) -> dict[str, float]:
    def collect_pairs(aspects: Iterable[Aspect] | None) -> set[tuple[str | None, str | None]]:
        annotations = list_annotations(aspects)
        return {(item.topic, item.label) for item in annotations if item.topic in topic_names and is_polar(item.label)}

    metrics = {}
    if matches := [is_correct for example in examples for _, is_correct in example.list_topic_results()]:
        metrics["topic_accuracy"] = fmean(matches)
    if pair_sets := [
        (collect_pairs(example.reference.aspects), collect_pairs(example.extracted))
        for example in examples
        if example.extracted is not None and has_all_topics(example.reference)
    ]:
        metrics |= compute_overlap_metrics("topic", pair_sets)
    return metrics


def _compute_robustness_score(examples: _Examples) -> float:
    """Return ARTS's score: the fraction of units, an original and its variants, with every row correct."""
    is_unit_correct: dict[str, bool] = defaultdict(lambda: True)
    for example in examples:
        is_correct = all(reference.label == output.label for reference, output in example.list_polarity_pairs())
        is_unit_correct[str(example.reference.fields["arts_unit"])] &= is_correct
    return fmean(is_unit_correct.values())


def _compute_syntax_metrics(examples: _Examples) -> dict[str, float]:
    trees = [(example.reference.tree, example.tree) for example in examples if example.reference.tree and example.tree]
    if not trees:
        return {}
    heads = (pair for reference, output in trees for pair in zip(reference.heads, output.heads, strict=True))
    tags = (pair for reference, output in trees for pair in zip(reference.tags, output.tags, strict=True))
    return {"uas": fmean(a == b for a, b in heads), "tag_accuracy": fmean(a == b for a, b in tags)}
