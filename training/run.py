"""One training run: data, the stock Trainer, calibration, and the finished model at the root of `output_dir`."""

from __future__ import annotations

import json
import shutil
from itertools import chain
from pathlib import Path
from typing import Any

from safetensors.torch import save_file
from transformers import Trainer, TrainingArguments, set_seed
from transformers.trainer_utils import get_last_checkpoint

from lagcn.errors_lagcn import InputError, OutputError
from lagcn.modeling_lagcn import LAGCNModel
from lagcn.runtime.checkpoint import Checkpoint
from lagcn.tasks_lagcn import TASK_NAMES
from lagcn.training.arguments import DataArguments, ModelArguments
from lagcn.training.calibration import calibrate_implicit_bias, calibrate_temperature, restore_label_prior
from lagcn.training.callbacks import EvaluationCallback, compare_with_initial_model, compute_file_metrics
from lagcn.training.corpus import Corpus, load_corpus
from lagcn.training.data import prepare_inputs
from lagcn.training.models import create_optimizer, get_labels
from lagcn.training.teacher import Teacher

_EVALUATION_LOSS_ROWS = 256  # the Trainer's own evaluation gives only the logged loss


def build_trainer(
    arguments: ModelArguments, data: DataArguments, training: TrainingArguments
) -> tuple[Trainer, EvaluationCallback, Corpus]:
    """Set up a run.

    Args:
        arguments: The model arguments.
        data: The data arguments.
        training: The Trainer's arguments.

    Returns:
        The stock Trainer, its evaluation callback, and the corpus.
    """
    _validate_arguments(arguments, data, training)
    set_seed(training.seed)
    corpus = load_corpus(data, get_labels(arguments))
    inputs = prepare_inputs(arguments, data, training, corpus)
    model, tokenizer, dev_rows = inputs.model, inputs.tokenizer, inputs.dev_rows
    model.config.pad_token_id = tokenizer.pad_token_id  # or the Trainer sets it, with a warning
    if training.device.type == "cpu":  # there, fused attention's backward pass is far slower in bf16
        model.encoder.set_attn_implementation("eager")
    if not dev_rows:
        training.eval_strategy, training.load_best_model_at_end = "no", False  # type: ignore[assignment]
        training.metric_for_best_model = None
    callback = EvaluationCallback(model, tokenizer.segmenter, corpus.dev, training.bf16)
    trainer = Trainer(
        model=model,
        args=training,
        data_collator=inputs.collator,
        train_dataset=inputs.train_rows,
        eval_dataset=dev_rows.select(range(min(len(dev_rows), _EVALUATION_LOSS_ROWS))) if dev_rows else None,
        processing_class=tokenizer,
        callbacks=[callback],
        optimizers=(create_optimizer(model, arguments, training), None),
    )
    callback.log_metrics = trainer.log
    return trainer, callback, corpus


def _validate_arguments(arguments: ModelArguments, data: DataArguments, training: TrainingArguments) -> None:
    if not (data.train_file or data.dataset_name or data.unlabelled_file):
        raise InputError("there is nothing to train on: give a recipe, --train_file or --dataset_name")
    if unknown := set(arguments.heads) - set(TASK_NAMES):
        raise InputError(f"--heads takes {', '.join(TASK_NAMES)}, not {', '.join(sorted(unknown))}")
    if "adamw_torch" not in str(training.optim).lower():
        raise InputError("--optim cannot be changed: the optimizer is AdamW, or Adam with --coupled_decay")
    if training.fsdp or training.deepspeed:
        raise InputError("--fsdp and --deepspeed are not supported: they cannot take our optimizer's parameter groups")
    has_model = Path(str(training.output_dir), "model.safetensors").exists()
    if has_model and not (arguments.overwrite_output_dir or training.resume_from_checkpoint):
        raise OutputError(
            f"{training.output_dir} contains a model: choose another --output_dir, or add --overwrite_output_dir"
        )


def _find_checkpoint_to_resume(training: TrainingArguments) -> str | None:
    value, output_directory = str(training.resume_from_checkpoint), Path(str(training.output_dir))
    if value.lower() in ("none", "false"):
        return None
    if value.lower() == "true":
        return get_last_checkpoint(output_directory) if output_directory.is_dir() else None
    if not Path(value, "trainer_state.json").is_file():
        raise InputError(f"{value} is not a checkpoint to resume from")
    return value


def train(arguments: ModelArguments, data: DataArguments, training: TrainingArguments) -> Trainer:
    """Train, calibrate and save a model.

    Args:
        arguments: The model arguments.
        data: The data arguments.
        training: The Trainer's arguments.

    Returns:
        The finished Trainer.
    """
    training.resume_from_checkpoint = _find_checkpoint_to_resume(training)
    trainer, callback, corpus = build_trainer(arguments, data, training)
    result = trainer.train(resume_from_checkpoint=training.resume_from_checkpoint)
    if training.should_save:
        summary = _calibrate_and_score(callback, arguments, training, corpus) | {
            "training_files": [{"name": Path(s.path).name, "texts": len(records)} for s, records in corpus.train],
            "test_sentences_removed": corpus.removed_count,
            "epochs": round(trainer.state.epoch or 0, 2),
            "training_seconds": round(result.metrics["train_runtime"]),
        }
        save_model(
            callback.model, trainer.processing_class, Path(str(training.output_dir)), summary, half=arguments.save_half
        )
    return trainer


def _calibrate_and_score(
    callback: EvaluationCallback, arguments: ModelArguments, training: TrainingArguments, corpus: Corpus
) -> dict[str, Any]:
    model, predictor = callback.model, callback.create_predictor()
    initial = (
        None
        if arguments.encoder
        else Teacher(Checkpoint.find(arguments.model), str(training.device), training.bf16).predictor
    )
    is_comparable = initial is not None and initial.labels == predictor.labels and "polarity" in initial.task_names
    summary: dict[str, Any] = {}
    train_records = [record for _, records in corpus.train for record in records]
    if initial is not None and is_comparable and arguments.keep_label_prior:
        summary["label_biases"] = restore_label_prior(model, predictor, initial, train_records)
    summary["temperature"] = calibrate_temperature(model, predictor, list(chain.from_iterable(corpus.dev.values())))
    summary["implicit_bias"] = calibrate_implicit_bias(model, predictor, corpus.dev)
    # The summary is published, so it has file names without directories.
    files = {Path(name).name: records for name, records in corpus.dev.items()}
    summary["development"] = compute_file_metrics(predictor, files)
    if initial is not None and is_comparable:
        summary["initial_model_development"] = compute_file_metrics(initial, files)
        compare_with_initial_model(summary["initial_model_development"], summary["development"])
    return summary


def save_model(model: LAGCNModel, tokenizer: Any, directory: Path, summary: dict[str, Any], *, half: bool) -> None:
    """Write the model, its tokenizer and `summary.json` to `directory`, with fp16 weights if `half`."""
    model.save_pretrained(directory)
    tokenizer.save_pretrained(directory)
    if half:  # the config still says float32, so the weights compute in fp32 once loaded
        weights = {name: weight.half().cpu() for name, weight in model.state_dict().items()}
        save_file(weights, directory / "model.safetensors", metadata={"format": "pt"})
    shutil.copymode(directory / "config.json", directory / "model.safetensors")  # safetensors lets only its owner read
    (directory / "summary.json").write_text(json.dumps(summary, indent=2) + "\n")
