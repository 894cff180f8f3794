"""Builds one output record from the outputs of the models for a text's languages."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from lagcn.options_lagcn import PredictionOptions
from lagcn.records_lagcn import Aspect, Record
from lagcn.runtime.language import Detection


def merge_outputs(
    record: Record, detection: Detection, outputs: Mapping[str, Record], options: PredictionOptions
) -> Record:
    """Take each aspect from the model for the language of the sentence that it starts in.

    Args:
        record: The input record.
        detection: Its languages.
        outputs: The output for the whole record of each model in `detection.bundled_languages`.
        options: The caller's options. If they have topics, a model without that head gives null ones.

    Returns:
        The record with its `language`. If any sentence is in a third language, it has an `error` and is not complete.
    """
    if failed := next((output for output in outputs.values() if output.error not in (None, record.error)), None):
        return replace(failed, language=detection.language)
    if outputs and not detection.exceptions:
        merged = replace(outputs[detection.language], language=detection.language)
    else:
        merged = _merge_languages(record, detection, outputs, options)
    if options.topics and not all(aspect.topics_requested for aspect in merged.aspects or ()):
        aspects = (
            aspect if aspect.topics_requested else replace(aspect, topic=None, topic_score=None, topics_requested=True)
            for aspect in merged.aspects or ()
        )
        return replace(merged, aspects=tuple(aspects))
    return merged


def _merge_languages(
    record: Record, detection: Detection, outputs: Mapping[str, Record], options: PredictionOptions
) -> Record:
    error = _describe_third_language(detection)
    selected: list[tuple[int, Aspect]] = [
        (index, aspect)
        for name, output in outputs.items()
        for index, aspect in enumerate(output.aspects or ())
        if aspect.start is not None and detection.get_language_at(aspect.start) == name
    ]
    selected.sort(key=lambda item: item[1].start or 0)
    aspects: Iterable[Aspect]
    if record.aspects is not None:
        aspect_by_index = dict(reversed(selected))
        aspects = (
            aspect_by_index.get(index) or _build_unclassified_aspect(given, index, outputs, error)
            for index, given in enumerate(record.aspects)
        )
    elif options.terms is not None:
        aspect_by_term = {aspect.term: aspect for _, aspect in reversed(selected)}
        aspects = (aspect for _, aspect in selected if aspect_by_term[aspect.term] is aspect)
    else:
        aspects = (aspect for _, aspect in selected)
    return replace(
        record,
        aspects=tuple(aspects),
        complete=not error and all(output.complete for output in outputs.values()),
        implicit_complete=not error and all(output.implicit_complete for output in outputs.values()),
        language=detection.language,
        error=error or record.error,
    )


def _build_unclassified_aspect(given: Aspect, index: int, outputs: Mapping[str, Record], error: str | None) -> Aspect:
    """Return a given aspect that no model located in a sentence of its own language."""
    if error is None or (outputs and all((output.aspects or ())[index].error for output in outputs.values())):
        return (next(iter(outputs.values())).aspects or ())[index]
    return replace(given, label=None, scores=None, opinions=None, error=error)


def _describe_third_language(detection: Detection) -> str | None:
    supported = detection.bundled_languages
    if not supported:
        return f"the text seems to be in another language ({detection.language}); choose a model to analyse it"
    languages = (detection.language, *(span.language for span in detection.exceptions))
    if third := next((language for language in languages if language not in supported), None):
        return f"part of the text seems to be in another language ({third}), and that part was not analysed"
    return None
