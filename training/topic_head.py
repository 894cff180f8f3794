"""Trains only the topic head, on cached states of the frozen encoder, which takes minutes on a CPU.

    python -m lagcn.training.topic_head RECIPE.yaml [flags]

The recipe gives `model`, the files, `num_train_epochs`, `per_device_train_batch_size` (in entries) and
`head_learning_rate`. Joint training can afford few topic names per batch; this stage scores every name of a taxonomy.
"""

from __future__ import annotations

import random
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from tqdm import trange
from transformers import TrainingArguments, get_linear_schedule_with_warmup, set_seed

from lagcn.batching_lagcn import build_encoder_arrays
from lagcn.errors_lagcn import InputError
from lagcn.exporters.build import write_graph_file
from lagcn.hub.card import read_summary
from lagcn.losses_lagcn import compute_topic_loss
from lagcn.mentions_lagcn import Mention, build_document
from lagcn.modeling_lagcn import LAGCNModel
from lagcn.predictor_lagcn import RecordPredictor
from lagcn.preprocess.features import TOPIC_ROW
from lagcn.preprocess.topic_targets import TopicSampling, TopicTargets
from lagcn.runtime.checkpoint import Checkpoint
from lagcn.runtime.loading import load_model, load_predictor, load_tokenizer
from lagcn.segments_lagcn import Segment
from lagcn.tasks_lagcn import require_tasks
from lagcn.training.arguments import DataArguments, ModelArguments, parse_arguments
from lagcn.training.corpus import load_corpus
from lagcn.training.provenance import build_provenance
from lagcn.training.run import save_model
from lagcn.training.taxonomy import TopicTargetBuilder

_SAMPLING = TopicSampling(distilled_phrases=0, max_phrases=0)
_FEATURE_DROPOUT = 0.1


def compute_mean_states(predictor: RecordPredictor, mentions: Sequence[Mention]) -> Tensor:
    """Return [A, 2, H]: the mean state of each mention's words, and of its sentence's. The backend must be ONNX."""
    indices_by_segment: dict[Segment, list[int]] = {}
    for index, mention in enumerate(mentions):
        indices_by_segment.setdefault(mention.segment, []).append(index)
    means = np.zeros((len(mentions), 2, predictor.config["encoder_config"]["hidden_size"]), dtype=np.float32)

    def encode_batch(batch: list[Segment]) -> None:
        batch_states = predictor.backend.encode(build_encoder_arrays(predictor.segmenter, batch)).states
        for segment, states in zip(batch, batch_states[:, 1:], strict=True):
            for index in indices_by_segment[segment]:
                means[index] = states[slice(*mentions[index].words)].mean(0), states[: len(segment.token_ids)].mean(0)

    assert predictor.backend.pool is not None
    list(predictor.backend.pool.map(encode_batch, predictor.split_into_batches(indices_by_segment)))
    return torch.from_numpy(means)


def fit_topic_head(
    model: LAGCNModel,
    targets: TopicTargets,
    rows: np.ndarray,
    states: tuple[Tensor, Tensor],
    learning_rate: float,
    training: TrainingArguments,
) -> None:
    """Train the head in place, on the mean `states` of the mentions in `rows` and of every phrase."""
    head, (mention_means, phrase_means) = model.topics, states
    assert head is not None
    batch_count = max(1, len(rows) // training.per_device_train_batch_size)
    step_count = batch_count * int(training.num_train_epochs)
    optimizer = torch.optim.AdamW(head.parameters(), learning_rate, weight_decay=training.weight_decay)
    schedule = get_linear_schedule_with_warmup(optimizer, training.get_warmup_steps(step_count), step_count)
    rng, dropout = random.Random(training.seed), torch.nn.Dropout(_FEATURE_DROPOUT)
    head.context.weight.data[:, -model.config.fusion_size :] = 0  # the fused features are not cached
    for _ in trange(int(training.num_train_epochs), desc="Topic head"):
        for batch in torch.randperm(len(rows)).tensor_split(batch_count):
            phrases, relations = targets.sample_phrases(rows[batch.numpy()], rng)
            embeddings = head.embed_mentions(
                dropout(mention_means[batch]), torch.zeros(len(batch), model.config.fusion_size)
            )
            phrase_states = dropout(phrase_means[phrases, :1])
            phrase_embeddings = head.embed_phrases(phrase_states, torch.ones(len(phrases), 1))
            compute_topic_loss(
                embeddings, phrase_embeddings, torch.from_numpy(relations), model.config.topic_threshold
            ).backward()
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()


def train_topic_head(arguments: ModelArguments, data: DataArguments, training: TrainingArguments) -> None:
    """Train the topic head of `arguments.model` on the files' topics, and save the model to `output_dir`."""
    set_seed(training.seed)
    checkpoint = Checkpoint.find(arguments.model)
    predictor = load_predictor(checkpoint, runtime="onnx", device="cpu")
    require_tasks(predictor.task_names, "topics")
    builder, mention_by_row = TopicTargetBuilder(_SAMPLING, data.excluded_topic_names), {}
    for source, records in load_corpus(data, predictor.labels).train:
        for record in builder.add_records(records, source):
            for aspect, mentions in zip(
                record.aspects or (), build_document(predictor.segmenter, record).mentions, strict=True
            ):
                if mentions and TOPIC_ROW in (fields := aspect.fields or {}):
                    mention_by_row[fields[TOPIC_ROW]] = mentions[0]
    if not mention_by_row:
        raise InputError("the training files have no aspect with a topic")
    segments = list(map(predictor.segmenter.build_phrase_segment, builder.list_phrases([])))
    phrases = [Mention(segment, segment.core) for segment in segments]
    targets = builder.build(predictor.segmenter, np.zeros((len(phrases), 0)))
    states = compute_mean_states(predictor, list(mention_by_row.values())), compute_mean_states(predictor, phrases)
    model = load_model(checkpoint)
    fit_topic_head(model, targets, np.array(list(mention_by_row)), states, arguments.head_learning_rate, training)
    model.config.provenance = build_provenance(arguments, data).to_dict()
    directory = Path(str(training.output_dir))
    save_model(
        model, load_tokenizer(checkpoint), directory, read_summary(checkpoint.directory), half=arguments.save_half
    )


if __name__ == "__main__":
    parsed_arguments = parse_arguments(sys.argv[1:])
    train_topic_head(*parsed_arguments)
    write_graph_file(str(parsed_arguments[2].output_dir))
