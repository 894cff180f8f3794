"""The flags of `train.py`. A YAML recipe gives them defaults, and the command line overrides them."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import torch
import yaml
from transformers import HfArgumentParser, TrainingArguments

from lagcn.errors_lagcn import InputError
from lagcn.tasks_lagcn import TASK_NAMES

# Where ours differ from the Trainer's. They suit fine-tuning a bundled model on a few hundred sentences.
TRAINER_DEFAULTS = {
    "output_dir": "runs/model",
    "learning_rate": 5e-5,
    "per_device_train_batch_size": 16,
    "per_device_eval_batch_size": 32,
    "warmup_steps": 0.1,
    "weight_decay": 0.01,
    "train_sampling_strategy": "group_by_length",
    "eval_strategy": "epoch",
    "save_strategy": "epoch",
    "save_total_limit": 1,
    "logging_steps": 100,
    "metric_for_best_model": "score",
    "load_best_model_at_end": True,
    "prediction_loss_only": True,
    "remove_unused_columns": False,
    "label_names": ["labels"],
    "disable_tqdm": False,
    "ddp_find_unused_parameters": True,  # a batch without aspects skips heads, with gradient checkpointing too
    "logging_nan_inf_filter": False,  # it synchronises the GPU at every step
}
_MAPPING_FLAGS = ("model_config", "encoder_config", "text_config", "label_map", "topic_sampling")


def _define_flag(help: str, default: Any = None) -> Any:
    if isinstance(default, list):
        return field(default_factory=default.copy, metadata={"help": help})
    return field(default=default, metadata={"help": help})


@dataclass
class ModelArguments:
    model: str = _define_flag("The LA-GCN to fine-tune: en, pt, a directory or a Hub repository.", "en")
    encoder: str | None = _define_flag("Start from this bare encoder instead.")
    labels: list[str] = _define_flag("The polarity labels, if not the model's or negative, neutral and positive.", [])
    heads: list[str] = _define_flag("The heads to train.", list(TASK_NAMES))
    parser: str | None = _define_flag(
        "The source of attached trees: a checkpoint or supar:NAME_OR_PATH. By default --model."
    )
    carry_parser: bool = _define_flag("Store the parser in the checkpoint and use it there, as the paper does.", False)
    model_config: Any = _define_flag("LAGCNConfig fields, such as '{use_gcn: false}'.")
    encoder_config: Any = _define_flag("Fields of the encoder's config, such as '{num_hidden_layers: 8}'.")
    text_config: Any = _define_flag("window_pieces, split_sentences, plurals, ignore_case and text_version.")
    vocabulary_size: int | None = _define_flag("Trim a SentencePiece --encoder's vocabulary to this many pieces.")
    vocabulary_file: list[str] = _define_flag("Files whose pieces are kept, besides the training files'.", [])
    head_learning_rate: float = _define_flag("The learning rate of everything above the encoder.", 3e-4)
    layer_decay: float = _define_flag("Each encoder layer learns at this share of the rate of the one above.", 1.0)
    freeze_embeddings: bool = _define_flag("Leave the word embeddings as they are.", False)
    coupled_decay: bool = _define_flag("Make --weight_decay an L2 term, as in the paper.", False)
    keep_label_prior: bool = _define_flag("Undo a small fine-tune's overall shift towards a label.", True)
    save_half: bool = _define_flag("Store the final weights in fp16.", False)
    overwrite_output_dir: bool = _define_flag("Replace a model that is already in --output_dir.", False)


@dataclass
class DataArguments:
    train_file: list[str] = _define_flag("Labelled files, in any format that lagcn reads.", [])
    dataset_name: str | None = _define_flag("A datasets name or directory to train on.")
    validation_file: list[str] = _define_flag("Development files, besides the split of the training files.", [])
    validation_fraction: float | None = _define_flag("The share of texts held out: 0.1, or 0 with a --validation_file.")
    test_file: list[str] = _define_flag(
        "Files whose sentences are removed from training. They are never scored here.", []
    )
    data_dir: str = _define_flag("What {data} stands for in a recipe's paths.", "data")
    text_column: str | None = _define_flag("The column that holds the text.")
    format: str | None = _define_flag("The files' format, where their names and content do not tell.")
    encoding: str | None = _define_flag("The files' encoding, if not UTF-8, UTF-16 or Windows-1252.")
    sheet: str | None = _define_flag("The sheet of a workbook.")
    split: str | None = _define_flag("The split of --dataset_name to train on.")
    label_map: Any = _define_flag("What the files' labels mean, such as '{0: negative, 1: neutral, 2: positive}'.")
    on_error: str = field(default="stop", metadata={"help": "What a bad row does.", "choices": ("stop", "skip")})
    teacher: str | None = _define_flag("A checkpoint that labels --unlabelled_file for this model to learn from.")
    unlabelled_file: list[str] = _define_flag("Raw reviews for the teacher to label.", [])
    teacher_share: float = _define_flag("The share of each label's target that is the teacher's scores.", 0.0)
    topic_sampling: Any = _define_flag("TopicSampling fields, such as '{other_topics: 0.5}'.")
    excluded_topic_names: list[str] = _define_flag("Topic names to keep out of training, to measure unseen names.", [])
    join_words: list[str] = _define_flag("Words that join sentences in augmentation, such as but and.", [])
    num_proc: int | None = _define_flag("Processes for the map function and for teacher labelling.")


def parse_arguments(argv: Sequence[str]) -> tuple[ModelArguments, DataArguments, TrainingArguments]:
    """Return the model, data and Trainer arguments for a command line that may begin with a recipe's path."""
    argument_classes: Any = (ModelArguments, DataArguments, TrainingArguments)
    parser = HfArgumentParser(argument_classes, usage="accelerate launch train.py [RECIPE.yaml] [flags]")
    recipe = _read_recipe(Path(argv[0])) if argv and not argv[0].startswith("-") else None
    if unknown := (recipe or {}).keys() - {f.name for cls in argument_classes for f in fields(cls)}:
        raise InputError(f"{argv[0]}: unknown settings: {', '.join(sorted(unknown))}")
    parser.set_defaults(**{**TRAINER_DEFAULTS, "use_cpu": not torch.accelerator.is_available(), **(recipe or {})})
    for action in parser._actions:
        if action.dest in _MAPPING_FLAGS:
            action.type, action.default = _parse_mapping, None
        elif action.dest in ("train_file", "validation_file", "test_file", "unlabelled_file"):
            action.__class__ = _AppendFilesAction
    values = vars(parser.parse_args(argv[recipe is not None :]))
    for name in _MAPPING_FLAGS:
        values[name] = {**((recipe or {}).get(name) or {}), **(values[name] or {})}
    if "no" in (values["eval_strategy"], values["save_strategy"]):
        values["load_best_model_at_end"] = False
    try:
        model, data, training = (
            cls(**{f.name: values[f.name] for f in fields(cls) if f.init}) for cls in argument_classes
        )
    except ValueError as error:
        raise InputError(str(error)) from error
    return model, data, training


class _AppendFilesAction(argparse.Action):
    """A repeated flag adds to its earlier uses, and the first use replaces the recipe's list."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        previous = getattr(namespace, self.dest)
        setattr(namespace, self.dest, values if previous is self.default else previous + values)


def _parse_mapping(text: str) -> dict[str, Any]:
    try:
        return dict(yaml.safe_load(text).items())
    except (yaml.YAMLError, AttributeError):
        raise argparse.ArgumentTypeError(f"{text!r} is not a mapping such as '{{name: value}}'") from None


def _read_recipe(path: Path) -> dict[str, Any]:
    """A recipe's settings, over those of the recipe that it `extends`."""
    try:
        recipe = dict(yaml.safe_load(path.read_bytes()).items())
    except (OSError, yaml.YAMLError, AttributeError) as error:
        raise InputError(f"{path} is not a readable YAML recipe: {error}") from error
    base = _read_recipe(path.parent / recipe.pop("extends")) if "extends" in recipe else {}
    recipe |= {name: {**(base.get(name) or {}), **(recipe[name] or {})} for name in _MAPPING_FLAGS if name in recipe}
    list_flags = {f.name for cls in (ModelArguments, DataArguments) for f in fields(cls) if "list" in str(f.type)}
    return base | {
        name: [value] if name in list_flags and not isinstance(value, list) else value for name, value in recipe.items()
    }
