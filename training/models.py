"""The model that training starts from, and its optimizer."""

from __future__ import annotations

import inspect
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import fields
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer, TrainingArguments

from lagcn.errors_lagcn import InputError, ModelError
from lagcn.registration import LAGCNConfig, LAGCNModel, LAGCNTokenizer
from lagcn.runtime.checkpoint import Checkpoint
from lagcn.runtime.loading import load_model, load_tokenizer
from lagcn.segments_lagcn import TextSettings
from lagcn.sentences_lagcn import TEXT_VERSION
from lagcn.tasks_lagcn import FORMAT_VERSION, LABELS
from lagcn.training.arguments import ModelArguments
from lagcn.training.vocabulary import trim_vocabulary


def get_labels(arguments: ModelArguments) -> Sequence[str]:
    """Return the run's label set."""
    if arguments.labels or arguments.encoder:
        return arguments.labels or LABELS
    return list(Checkpoint.find(arguments.model).config["id2label"].values())


_DEFAULT_TOPIC_SIZE = 256


def build_initial_model(
    arguments: ModelArguments, texts: Iterable[str], task_names: Collection[str] = ()
) -> tuple[LAGCNModel, LAGCNTokenizer]:
    """Build a new model on `--encoder`, or load `--model` with any changed settings.

    Args:
        arguments: The run's model arguments.
        texts: The texts that guide vocabulary trimming.
        task_names: The tasks to train. An implicit or topic head is added if the model needs one and has none.

    Returns:
        The model and its tokenizer.
    """
    validate_field_names("model_config", arguments.model_config, inspect.signature(LAGCNConfig.__init__).parameters)
    validate_field_names("text_config", arguments.text_config, [f.name for f in fields(TextSettings)])
    has_topic_head = not arguments.encoder and Checkpoint.find(arguments.model).config.get("topic_size")
    settings: dict[str, Any] = {"format_version": FORMAT_VERSION, "id2label": dict(enumerate(get_labels(arguments)))}
    if "implicit" in task_names:
        settings["use_implicit"] = True
    if "topics" in task_names and not has_topic_head:
        settings["topic_size"] = _DEFAULT_TOPIC_SIZE
    settings |= arguments.model_config
    if arguments.encoder:
        return _build_from_encoder(arguments, arguments.encoder, settings, texts)
    checkpoint = Checkpoint.find(arguments.model)
    weights, trained_tasks = load_model(checkpoint).state_dict(), checkpoint.config["trained_heads"]
    if list(checkpoint.config["id2label"].values()) != list(get_labels(arguments)):
        weights = {name: weight for name, weight in weights.items() if not name.startswith("polarity.")}
        trained_tasks = [task for task in trained_tasks if task != "polarity"]
    settings |= {
        "encoder_config": checkpoint.config["encoder_config"] | arguments.encoder_config,
        "trained_heads": trained_tasks,
    }
    model = LAGCNModel(LAGCNConfig(**{**checkpoint.config, **settings}))
    shapes = {name: weight.shape for name, weight in model.state_dict().items()}
    model.load_state_dict({name: w for name, w in weights.items() if shapes.get(name) == w.shape}, strict=False)
    return model, load_tokenizer(checkpoint, **arguments.text_config)


def validate_field_names(flag: str, names: Iterable[str], known: Iterable[str]) -> None:
    """Raise `InputError` if the mapping given to `flag` has `names` that are not `known`."""
    if unknown := set(names) - set(known):
        raise InputError(f"--{flag} has no field {', '.join(sorted(unknown))}")


def _build_from_encoder(
    arguments: ModelArguments, name: str, settings: dict[str, Any], texts: Iterable[str]
) -> tuple[LAGCNModel, LAGCNTokenizer]:
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False, **arguments.encoder_config)
        encoder = AutoModel.from_pretrained(name, config=config, dtype=torch.float32, use_kernels=False)
        source = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise ModelError(f"the encoder {name!r} could not be loaded: {error}") from error
    text_settings = (
        {f"{kind}_token": getattr(source, f"{kind}_token") for kind in ("cls", "sep", "pad", "unk")}
        | {"text_version": TEXT_VERSION, "ignore_case": True}
        | arguments.text_config
    )
    tokenizer = LAGCNTokenizer(tokenizer_object=source.backend_tokenizer, **text_settings)
    if arguments.vocabulary_size:
        backend, kept_ids = trim_vocabulary(
            tokenizer.backend_tokenizer, tokenizer.segmenter, texts, arguments.vocabulary_size
        )
        tokenizer = LAGCNTokenizer(tokenizer_object=backend, **text_settings)
        encoder.set_input_embeddings(
            torch.nn.Embedding.from_pretrained(encoder.get_input_embeddings().weight[kept_ids])
        )
        encoder.config.vocab_size = len(kept_ids)
    # A copy of the config: sharing the loaded encoder's would reset its attention, and padding would go unmasked.
    model = LAGCNModel(LAGCNConfig(encoder_config=encoder.config.to_dict() | {"_name_or_path": ""}, **settings))
    model.encoder.load_state_dict({k: w for k, w in encoder.state_dict().items() if not k.startswith("pooler.")})
    return model, tokenizer


def carry_parser(model: LAGCNModel, tokenizer: LAGCNTokenizer, parser: Checkpoint) -> None:
    """Store a parser inside the model, which then takes its tags, trees and spans from it."""
    if load_tokenizer(parser).get_vocab() != tokenizer.get_vocab():
        raise ModelError(
            "the model must parse raw text, and cannot carry a parser with another vocabulary: train its syntax head, "
            "on a treebank or on the trees of a --parser checkpoint"
        )
    model.parser, model.config.parser_config = load_model(parser), parser.config
    carried = {"syntax", "spans", "implicit"} & set(parser.config["trained_heads"])
    model.config.trained_heads = sorted(set(model.config.trained_heads) - {"syntax", "spans", "implicit"} | carried)


def create_optimizer(
    model: LAGCNModel, arguments: ModelArguments, training: TrainingArguments
) -> torch.optim.Optimizer:
    """Return Adam, with one learning rate for the heads and one that decays with depth for the encoder."""
    model.get_input_embeddings().requires_grad_(not arguments.freeze_embeddings)
    if model.parser is not None:
        model.parser.requires_grad_(False)
    layer_count = model.config.encoder_config.num_hidden_layers
    groups: dict[tuple[float, float], list[torch.nn.Parameter]] = {}
    for name, parameter in model.named_parameters():
        rate = arguments.head_learning_rate
        if name.startswith("encoder."):
            layer = re.search(r"\.layers?\.(\d+)\.", name)
            depth = layer_count if "embeddings" in name else layer_count - 1 - int(layer[1]) if layer else 0
            rate = training.learning_rate * arguments.layer_decay**depth
        decay = training.weight_decay if parameter.ndim > 1 or arguments.coupled_decay else 0.0
        if parameter.requires_grad:
            groups.setdefault((rate, decay), []).append(parameter)
    return (torch.optim.Adam if arguments.coupled_decay else torch.optim.AdamW)(
        [{"params": parameters, "lr": rate, "weight_decay": decay} for (rate, decay), parameters in groups.items()],
        betas=(training.adam_beta1, training.adam_beta2),
        eps=training.adam_epsilon,
        fused=True,
    )
