"""Opinion F1: an opinion is found if its label and position agree, whether or not its aspect is named."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lagcn.evaluation.examples import EvaluationExample
from lagcn.evaluation.metrics import compute_precision_recall_f1
from lagcn.preprocess.readers.corpora.annotations import get_annotations
from lagcn.records_lagcn import Aspect
from lagcn.tasks_lagcn import NEUTRAL
from lagcn.text_lagcn import Span

MAX_SPAN_WORDS = 15  # a longer predicted span overlaps nothing, so that whole sentences cannot raise recall


class OpinionUnit(NamedTuple):
    """One aspect with one polar label, or one implicit opinion. `aspect_index` is that of its entry in `aspects`."""

    aspect_index: int
    label: str | None
    spans: list[Span]


class OpinionMatching(NamedTuple):
    """The size of a maximum matching, and the units that it leaves unmatched."""

    match_count: int
    missed: list[OpinionUnit]
    extra: list[OpinionUnit]


def is_polar(label: str | None) -> bool:
    """Return whether `label` is neither missing nor neutral."""
    return label not in (None, NEUTRAL)


def match_opinions(example: EvaluationExample) -> OpinionMatching:
    """Match the reference opinions one to one with the extracted ones.

    Args:
        example: An example with `extracted` aspects.

    Returns:
        The matching.
    """
    references = _list_reference_units(example.list_located_references())
    predictions = _list_predicted_units(example.reference.text, example.extracted or ())
    candidates = [
        [index for index, prediction in enumerate(predictions) if _is_match(reference, prediction)]
        for reference in references
    ]
    matching = find_maximum_matching(candidates)
    matched_predictions = set(matching.values())
    return OpinionMatching(
        len(matching),
        [unit for index, unit in enumerate(references) if index not in matching],
        [unit for index, unit in enumerate(predictions) if index not in matched_predictions],
    )


def compute_opinion_metrics(examples: Iterable[EvaluationExample]) -> dict[str, float]:
    """Compute micro-averaged opinion precision, recall and F1.

    Args:
        examples: Examples whose references list every opinion.

    Returns:
        `opinion_precision`, `opinion_recall` and `opinion_f1`.
    """
    matchings = [match_opinions(example) for example in examples]
    match_count = sum(matching.match_count for matching in matchings)
    extra_count = sum(len(matching.extra) for matching in matchings)
    missed_count = sum(len(matching.missed) for matching in matchings)
    return compute_precision_recall_f1(match_count, match_count + extra_count, match_count + missed_count, "opinion_")


def find_maximum_matching(candidates: Sequence[Sequence[int]]) -> dict[int, int]:
    """Find a maximum bipartite matching by breadth-first search for augmenting paths.

    Args:
        candidates: For each left vertex, the right vertices that it can be matched with.

    Returns:
        The right vertex of each matched left vertex.
    """
    right_by_left: dict[int, int] = {}
    left_by_right: dict[int, int] = {}
    for root in range(len(candidates)):
        predecessors: dict[int, int] = {}
        queue, path_end = deque([root]), None
        while queue and path_end is None:
            left = queue.popleft()
            new_vertices = [right for right in candidates[left] if right not in predecessors]
            predecessors.update(dict.fromkeys(new_vertices, left))
            path_end = next((right for right in new_vertices if right not in left_by_right), None)
            queue.extend(left_by_right[right] for right in new_vertices if right in left_by_right)
        while path_end is not None:
            left = left_by_right[path_end] = predecessors[path_end]
            right_by_left[left], path_end = path_end, right_by_left.get(left)
    return right_by_left


def _list_reference_units(aspects: Sequence[Aspect]) -> list[OpinionUnit]:
    units: dict[object, OpinionUnit] = {}
    for index, aspect in enumerate(aspects):
        for annotation in get_annotations(aspect):
            if is_polar(annotation.label):
                key = (annotation.aspect, annotation.label) if annotation.aspect else len(units)
                unit = units.setdefault(key, OpinionUnit(index, annotation.label, []))
                unit.spans.extend(filter(None, (annotation.aspect, annotation.opinion)))
    return list(units.values())


def _list_predicted_units(text: str, aspects: Sequence[Aspect]) -> list[OpinionUnit]:
    units = []
    for index, aspect in enumerate(aspects):
        if is_polar(aspect.label):
            spans = (span for item in get_annotations(aspect) for span in (item.aspect, item.opinion) if span)
            short_spans = [(start, end) for start, end in spans if len(text[start:end].split()) <= MAX_SPAN_WORDS]
            units.append(OpinionUnit(index, aspect.label, short_spans))
    return units


def _is_match(reference: OpinionUnit, prediction: OpinionUnit) -> bool:
    """A reference without spans requires only the label."""
    overlaps = (a[0] < b[1] and b[0] < a[1] for a in reference.spans for b in prediction.spans)
    return reference.label == prediction.label and (not reference.spans or any(overlaps))
