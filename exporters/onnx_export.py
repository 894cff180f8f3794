"""The model's `encode` and `classify` stages as ONNX graphs."""

from __future__ import annotations

import logging
import warnings
from typing import Any

import onnx
import torch
from torch import Tensor, nn
from torch.export import Dim

from lagcn.batching_lagcn import build_encoder_arrays, build_mention_arrays
from lagcn.modeling_lagcn import LAGCNModel
from lagcn.segments_lagcn import Segmenter
from lagcn.text_lagcn import find_words
from lagcn.torch_backend_lagcn import run_classifier_stage, run_encoder_stage

OPSET = 21


class _EncoderStage(nn.Module):
    def __init__(self, model: LAGCNModel) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: Tensor, word_ids: Tensor, word_mask: Tensor) -> dict[str, Tensor]:
        # No attention mask: a batch holds sentences of one length, so none can change another's rounding.
        return run_encoder_stage(self.model, (input_ids, None, word_ids), word_mask)


class _ClassifierStage(_EncoderStage):
    def forward(  # type: ignore[override]
        self, states: Tensor, tags: Tensor, heads: Tensor, word_mask: Tensor, mention_rows: Tensor, aspect_mask: Tensor
    ) -> dict[str, Tensor]:
        mentions = {"word_mask": word_mask, "mention_rows": mention_rows, "aspect_mask": aspect_mask}
        return run_classifier_stage(self.model, states, None, tags, heads, **mentions)


def export_stages(model: LAGCNModel, segmenter: Segmenter) -> dict[str, onnx.ModelProto]:
    """Export a model whose `global_features` are "shared".

    Args:
        model: The model. Its attention implementation is changed.
        segmenter: Its segmenter, for the sample inputs.

    Returns:
        The float32 ONNX model of each stage.
    """
    for module in model.modules():
        if isinstance(module, LAGCNModel):
            module.encoder.set_attn_implementation("eager")  # its graph is the one that ONNX Runtime runs fastest
    text = "The soup was cold , but we liked the bread ."
    arrays = build_encoder_arrays(segmenter, [segmenter.build_segment(text, find_words(text))] * 2)
    arrays |= build_mention_arrays([(0, 1, 2), (0, 9, 10), (1, 1, 2)], arrays["word_mask"].shape[1])
    sample = {name: torch.from_numpy(array) for name, array in arrays.items()}
    sample["states"] = torch.zeros(*sample["word_mask"].shape, model.config.encoder_config.hidden_size)
    sample["tags"], sample["heads"] = (torch.zeros(sample["word_mask"].shape, dtype=torch.long) for _ in range(2))
    encode, classify = (
        ("input_ids", "word_ids", "word_mask"),
        ("states", "tags", "heads", "word_mask", "mention_rows", "aspect_mask"),
    )
    return {
        "encode": _export_stage(_EncoderStage(model), {name: sample[name] for name in encode}),
        "classify": _export_stage(_ClassifierStage(model), {name: sample[name] for name in classify}),
    }


def _export_stage(stage: nn.Module, inputs: dict[str, Tensor]) -> onnx.ModelProto:
    shapes: Any = {name: dict.fromkeys(range(min(tensor.ndim, 2)), Dim.DYNAMIC) for name, tensor in inputs.items()}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # it lists the optional packages that it lacks
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            stage.eval(),
            (),
            kwargs=inputs,
            output_names=list(stage(**inputs)),
            dynamic_shapes=shapes,
            opset_version=OPSET,
            verbose=False,
        )
    assert program is not None
    graph = program.model_proto
    for node in graph.graph.node:
        del node.metadata_props[:]  # stack traces, which contain local paths
    return graph
