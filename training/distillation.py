"""Training targets from a model: a teacher's for raw and labelled texts, and the initial model's own for replay."""

from __future__ import annotations

from collections.abc import Collection, Sequence, Set
from dataclasses import replace
from itertools import islice

from lagcn.errors_lagcn import InputError, ModelError
from lagcn.preprocess.readers import ReadOptions
from lagcn.records_lagcn import Aspect, Record
from lagcn.sentences_lagcn import find_sentences
from lagcn.text_lagcn import compute_text_key
from lagcn.training.arguments import DataArguments
from lagcn.training.corpus import Corpus, build_read_options
from lagcn.training.sources import Source, parse_sources
from lagcn.training.teacher import Teacher

_MIN_REPLAY_TEXTS = 300
_REPLAY_STRIDE = 3


def add_teacher_labels(corpus: Corpus, teacher: Teacher | None, data: DataArguments, labels: Sequence[str]) -> None:
    """Add the teacher's targets to a corpus, in place.

    Args:
        corpus: The labelled records. Those of a source with `teacher_share` get soft labels.
        teacher: The run's teacher, if any.
        data: The run's data arguments. The sentences of its `unlabelled_file` are labelled and added.
        labels: The student's label set.
    """
    shares = [data.teacher_share if s.teacher_share is None else s.teacher_share for s, _ in corpus.train]
    if bool(teacher) != bool(data.unlabelled_file or any(shares)):
        raise InputError("distillation needs both --teacher and --unlabelled_file or --teacher_share")
    if teacher is None:
        return
    if set(teacher.checkpoint.config["id2label"].values()) != set(labels):
        raise ModelError(f"the teacher {data.teacher} does not have this model's labels ({', '.join(labels)})")
    if data.unlabelled_file and "spans" not in teacher.task_names:
        raise ModelError(f"the teacher {data.teacher} cannot extract aspects: train it on records marked complete")
    labelled = [(share, records) for share, (_, records) in zip(shares, corpus.train, strict=True) if share]
    unlabelled = []
    for source in parse_sources(data.unlabelled_file, data):
        sentences, removed_count = _read_sentences(source, build_read_options(data, labels), corpus.held_out_keys)
        unlabelled.append((source, sentences))
        corpus.removed_count += removed_count
    # One request for all files, so that the workers start once.
    requests = [Record(record.text, record.aspects or ()) for _, records in labelled for record in records]
    predictions = iter(teacher.predict([*requests, *(record for _, records in unlabelled for record in records)]))
    for share, records in labelled:
        records[:] = [mix_teacher_probabilities(record, next(predictions), share) for record in records]
    for source, records in unlabelled:
        corpus.train.append((source, list(map(source.restrict_labels, islice(predictions, len(records))))))


def _read_sentences(source: Source, options: ReadOptions, held_out_keys: Set[str]) -> tuple[list[Record], int]:
    """Return the source's distinct sentences, and the number of held-out ones that were removed."""
    sentences = (
        r.text[start:end].strip() for r in source.read_records(options) for start, end in find_sentences(r.text)
    )
    sentence_by_key = {compute_text_key(sentence): sentence for sentence in sentences}
    records = [Record(sentence) for key, sentence in sentence_by_key.items() if key and key not in held_out_keys]
    return source.sample_records(records), len(sentence_by_key.keys() & held_out_keys)


def mix_teacher_probabilities(record: Record, prediction: Record, teacher_share: float) -> Record:
    """Return the record with `teacher_share` of each label's target taken from `prediction`, and its embeddings."""

    def mix_aspect(aspect: Aspect, predicted: Aspect) -> Aspect:
        scores = None
        if aspect.label is not None and predicted.scores is not None:
            scores = {
                label: teacher_share * score + (1 - teacher_share) * (label == aspect.label)
                for label, score in predicted.scores.items()
            }
        return replace(aspect, scores=scores, embedding=predicted.embedding)

    return replace(record, aspects=record.aspects and tuple(map(mix_aspect, record.aspects, prediction.aspects or ())))


def generate_replay_records(
    initial_model: Teacher, records: Sequence[Record], task_names: Collection[str]
) -> list[Record]:
    """Label some training texts with the initial model, because a head that gets no labels degrades.

    Args:
        initial_model: The checkpoint that training starts from.
        records: The training records.
        task_names: The tasks to train.

    Returns:
        Records with the initial model's predictions for the tasks that `records` do not teach.
    """
    aspects = [aspect for record in records for aspect in record.aspects or ()]
    is_taught = {
        "spans": any(record.complete for record in records),
        "opinions": any(aspect.opinions is not None for aspect in aspects),
        "implicit": any(record.implicit_complete for record in records),
        "topics": any(aspect.topic or aspect.embedding is not None for aspect in aspects),
    }
    missing = {task for task in {*task_names} & {*initial_model.task_names} if not is_taught.get(task, True)}
    if not (missing and {"spans", "polarity"} <= set(initial_model.task_names)):
        return []

    labels = {aspect.label for aspect in aspects if aspect.label}

    def restrict_aspect(aspect: Aspect) -> Aspect:
        keeps_label = aspect.implicit and labels <= set(aspect.scores or ())
        return replace(
            aspect,
            label=aspect.label if keeps_label else None,
            scores=aspect.scores if keeps_label else None,
            opinions=aspect.opinions if "opinions" in missing else None,
            embedding=aspect.embedding if "topics" in missing else None,
        )

    stride = _REPLAY_STRIDE if len(records) > _MIN_REPLAY_TEXTS * _REPLAY_STRIDE else 1
    return [
        Record(
            record.text,
            tuple(restrict_aspect(a) for a in record.aspects or () if "implicit" in missing or not a.implicit),
            complete="spans" in missing,
            implicit_complete="implicit" in missing,
        )
        for record in initial_model.predict([Record(record.text) for record in records[::stride]])
    ]
