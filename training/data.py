"""From the corpus to the model, the rows and the collator that the Trainer gets."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import chain

import pyarrow.compute as pc
from datasets import Dataset
from transformers import TrainingArguments

from lagcn.errors_lagcn import InputError, ModelError
from lagcn.hub.provenance import Provenance
from lagcn.modeling_lagcn import LAGCNModel
from lagcn.preprocess.collator import Collator
from lagcn.preprocess.features import Featurizer, to_dataset
from lagcn.preprocess.parsers import Parser
from lagcn.preprocess.topic_targets import TopicSampling, TopicTargets
from lagcn.records_lagcn import Aspect, Record
from lagcn.runtime.checkpoint import Checkpoint
from lagcn.runtime.loading import load_predictor
from lagcn.tokenization_lagcn import LAGCNTokenizer
from lagcn.training.arguments import DataArguments, ModelArguments
from lagcn.training.augmentation import generate_augmented_records
from lagcn.training.corpus import Corpus, build_read_options
from lagcn.training.distillation import add_teacher_labels, generate_replay_records
from lagcn.training.held_out import remove_held_out_sentences
from lagcn.training.models import build_initial_model, carry_parser, get_labels, validate_field_names
from lagcn.training.provenance import build_provenance
from lagcn.training.sources import parse_sources
from lagcn.training.taxonomy import TopicTargetBuilder
from lagcn.training.teacher import Teacher
from lagcn.utils.paths import get_cache_directory

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class TrainingInputs:
    model: LAGCNModel
    tokenizer: LAGCNTokenizer
    collator: Collator
    train_rows: Dataset
    dev_rows: Dataset | None


def prepare_inputs(
    arguments: ModelArguments, data: DataArguments, training: TrainingArguments, corpus: Corpus
) -> TrainingInputs:
    """Build the initial model and its training data.

    Args:
        arguments: The run's model arguments.
        data: The run's data arguments.
        training: The Trainer's arguments.
        corpus: The result of `load_corpus`. The teacher's labels are added to it.

    Returns:
        The model, whose config lists the tasks that it will have, with its tokenizer, collator and rows.
    """
    labels, device = get_labels(arguments), str(training.device)
    teacher = Teacher(Checkpoint.find(data.teacher), device, training.bf16, data.num_proc) if data.teacher else None
    add_teacher_labels(corpus, teacher, data, labels)
    validate_field_names("topic_sampling", data.topic_sampling or (), [field.name for field in fields(TopicSampling)])
    topic_builder = TopicTargetBuilder(TopicSampling(**data.topic_sampling or {}), data.excluded_topic_names)
    records = list(_generate_training_records(corpus, data, topic_builder))
    if not records:
        raise InputError("no training text is left once test and development texts are removed")
    if not arguments.encoder and any(aspect.label for record in records for aspect in record.aspects or ()):
        initial_model = Teacher(Checkpoint.find(arguments.model), device, training.bf16, data.num_proc)
        records += topic_builder.add_records(generate_replay_records(initial_model, records, arguments.heads))
    has_labels = {"implicit": any(r.implicit_complete for r in records), "topics": topic_builder.has_targets}
    task_names = [task for task in arguments.heads if has_labels.get(task, True)]

    vocabulary_sources = parse_sources(arguments.vocabulary_file, data)
    vocabulary_records = (
        r for source in vocabulary_sources for r in source.read_records(build_read_options(data, labels))
    )
    model, tokenizer = build_initial_model(arguments, (r.text for r in chain(records, vocabulary_records)), task_names)
    if arguments.carry_parser or model.parser is not None:
        task_names = [task for task in task_names if task not in ("syntax", "spans", "implicit")]
    dev_records = [record for file_records in corpus.dev.values() for record in file_records]
    parser = Parser(arguments.parser or arguments.model, arguments.model, device, training.bf16)
    needs_trees = model.config.uses_trees or "syntax" in model.config.trained_heads
    needs_trees &= any(record.tree is None for record in chain(records, dev_records))
    featurizer = Featurizer(tokenizer.segmenter, model.config, parser if needs_trees else None, task_names)
    with training.main_process_first(local=False):
        train_rows = build_rows(records, featurizer, data.num_proc)
        dev_rows = build_rows(dev_records, featurizer, None) if dev_records else None

    taught_tasks = set(pc.unique(pc.list_flatten(train_rows.data.column("tasks"))).to_pylist())
    _record_tasks(model, tokenizer, taught_tasks, task_names, parser if arguments.carry_parser else None)
    if model.config.uses_trees and "syntax" not in model.config.trained_heads:
        carry_parser(model, tokenizer, parser.checkpoint)  # otherwise the model could not parse raw text
    uses_parser = needs_trees or arguments.carry_parser
    parser_provenance = Provenance.from_config(parser.checkpoint.config) if uses_parser else None
    model.config.provenance = build_provenance(arguments, data, parser_provenance).to_dict()
    model.to(training.device)  # type: ignore[arg-type]
    topic_targets = (
        _build_topic_targets(topic_builder, model, tokenizer, teacher, training.bf16)
        if "topics" in taught_tasks
        else None
    )
    counts = (len(train_rows), len(dev_records), corpus.removed_count)
    logger.info("%d training rows, %d development texts; %d test sentences removed", *counts)
    return TrainingInputs(
        model, tokenizer, Collator(tokenizer.segmenter, len(labels), topic_targets), train_rows, dev_rows
    )


def _generate_training_records(
    corpus: Corpus, data: DataArguments, topic_builder: TopicTargetBuilder
) -> Iterator[Record]:
    for index, (source, records) in enumerate(corpus.train):
        records = topic_builder.add_records(records, source)
        if source.label_weights:
            records = [_apply_label_weights(record, source.label_weights) for record in records]
        yield from records * source.repeat
        augmented = generate_augmented_records(records, source.augment, data.join_words, seed=index)
        yield from remove_held_out_sentences(augmented, corpus.held_out_keys)[0]


def _apply_label_weights(record: Record, weights: Mapping[str, float]) -> Record:
    def compute_target(aspect: Aspect) -> dict[str, float]:
        probabilities = aspect.scores or ({aspect.label: 1.0} if aspect.label else {})
        return {label: probability * weights.get(label, 1.0) for label, probability in probabilities.items()}

    return replace(
        record, aspects=record.aspects and tuple(replace(a, scores=compute_target(a)) for a in record.aspects)
    )


def build_rows(records: Sequence[Record], featurizer: Featurizer, num_proc: int | None) -> Dataset:
    """Return the training rows of `records`, from the cache if possible."""
    dataset = to_dataset(records, list(featurizer.config.label2id or ()))
    return featurizer.apply(dataset, cache=get_cache_directory() / "rows", num_proc=num_proc)


def _record_tasks(
    model: LAGCNModel,
    tokenizer: LAGCNTokenizer,
    taught_tasks: set[str],
    task_names: Sequence[str],
    carried: Parser | None,
) -> None:
    is_polarity_run = "polarity" in model.config.trained_heads and "polarity" in task_names
    if not taught_tasks or (taught_tasks == {"syntax"} and is_polarity_run):
        raise InputError(f"the training files have no labels for the heads to train ({', '.join(task_names)})")
    model.config.trained_heads = sorted({*model.config.trained_heads, *taught_tasks})
    if carried is not None:
        carry_parser(model, tokenizer, carried.checkpoint)


def _build_topic_targets(
    builder: TopicTargetBuilder, model: LAGCNModel, tokenizer: LAGCNTokenizer, teacher: Teacher | None, bf16: bool
) -> TopicTargets:
    """Phrase embeddings follow the teacher's, or else stay near the initial model's, which preserves unseen names."""
    if teacher is not None and "topics" in teacher.task_names:
        predictor = teacher.predictor
    else:
        dtype = "bfloat16" if bf16 else None
        predictor = load_predictor(model, segmenter=tokenizer.segmenter, runtime="torch", dtype=dtype)
    if predictor.config["topic_size"] != model.config.topic_size:
        raise ModelError(
            f"topic_size is {model.config.topic_size}, but the teacher's is {predictor.config['topic_size']}"
        )
    return builder.build(tokenizer.segmenter, predictor.embed_phrases(builder.list_phrases(tokenizer.get_vocab())))
