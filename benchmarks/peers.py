"""The peers' encoders, built with their published architectures and random weights. Only the encoders are timed."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import onnxruntime
import torch
from transformers import AutoConfig, AutoModel

PADDED_LENGTH = 80
_ASPECT_TOKENS = 3  # an appended aspect and its separator
_SAMPLE_STRIDE = 6
# The vocabulary's size does not affect the time, so DeBERTa-v3's 128,100 entries are not allocated.
_ARCHITECTURES: dict[str, dict[str, Any]] = {
    "deberta": {
        "model_type": "deberta-v2", "vocab_size": 20000, "hidden_size": 768, "num_hidden_layers": 12,
        "num_attention_heads": 12, "intermediate_size": 3072, "relative_attention": True, "position_buckets": 256,
        "norm_rel_ebd": "layer_norm", "share_att_key": True, "pos_att_type": "p2c|c2p", "position_biased_input": False,
    },
    "bert": {"model_type": "bert"},
    "minilm": {"model_type": "bert", "hidden_size": 384, "num_hidden_layers": 6, "intermediate_size": 1536},
}  # fmt: skip
Encoder = Callable[..., object]


@cache
def _build_torch_encoder(architecture: str) -> Any:
    return AutoModel.from_config(AutoConfig.for_model(**_ARCHITECTURES[architecture])).eval()


@cache
def _build_int8_encoder(architecture: str) -> Encoder:
    """Export the encoder, and apply ONNX Runtime's stock dynamic quantization."""
    from onnxruntime.quantization import quantize_dynamic

    inputs = _build_inputs([20, 12])
    with tempfile.TemporaryDirectory() as directory:
        fp32_path, folded_path, int8_path = (
            str(Path(directory, name)) for name in ("fp32.onnx", "folded.onnx", "int8.onnx")
        )
        axes = {name: {0: "batch", 1: "length"} for name in inputs}
        model = _build_torch_encoder(architecture)
        torch.onnx.export(
            model, (), fp32_path, kwargs=inputs, input_names=list(inputs), dynamic_axes=axes, dynamo=False
        )
        # Constant folding first: it precomputes the projections of the relative positions.
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = folded_path
        onnxruntime.InferenceSession(fp32_path, options)
        quantize_dynamic(
            folded_path, int8_path, op_types_to_quantize=["MatMul"], extra_options={"MatMulConstBOnly": True}
        )
        session = onnxruntime.InferenceSession(int8_path)
    return lambda **tensors: session.run(None, {name: tensor.numpy() for name, tensor in tensors.items()})


def _build_inputs(lengths: Sequence[int]) -> dict[str, torch.Tensor]:
    mask = (torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]).long()
    return {"input_ids": torch.randint(1000, 20000, mask.shape), "attention_mask": mask}


@torch.inference_mode()
def _time_batch(encoder: Encoder, lengths: Sequence[int]) -> float:
    inputs, start = _build_inputs(lengths), time.perf_counter()
    encoder(**inputs)
    return time.perf_counter() - start


def _time_sorted_batches(encoder: Encoder, lengths: Sequence[int], batch_sizes: Sequence[int] = (32, 64)) -> float:
    """Time an even sample of length-sorted batches, scale it by padded tokens, and return the best size's estimate."""
    _time_batch(encoder, [20] * 8)
    ordered, estimates = sorted(lengths), []
    for size in batch_sizes:
        batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
        sample = batches[_SAMPLE_STRIDE // 2 :: _SAMPLE_STRIDE]
        all_tokens, sampled_tokens = (sum(len(batch) * max(batch) for batch in part) for part in (batches, sample))
        estimates.append(sum(map(partial(_time_batch, encoder), sample)) * all_tokens / sampled_tokens)
    return min(estimates)


@cache
def _time_padded_pass(architecture: str) -> float:
    """Every padded batch has the same shape, so the better of two represents all."""
    return min(_time_batch(_build_torch_encoder(architecture), [PADDED_LENGTH] * 16) for _ in range(2)) / 16


def time_peers(sentences: Sequence[tuple[int, int]]) -> dict[str, float]:
    """Return each peer's seconds for sentences given as (token count, named aspect count)."""
    lengths = [length for length, _ in sentences]
    pairs = [length + _ASPECT_TOKENS for length, aspect_count in sentences for _ in range(aspect_count)]
    return {
        "SetFitABSA: MiniLM-L6 twice per aspect": 2 * _time_sorted_batches(_build_torch_encoder("minilm"), pairs),
        "DeBERTa-v3-base tagger, ONNX int8": _time_sorted_batches(_build_int8_encoder("deberta"), lengths, (16, 32)),
        "DeBERTa-v3-base tagger, PyTorch": _time_sorted_batches(_build_torch_encoder("deberta"), lengths),
        "The paper: BERT-base twice per aspect, padded": _time_padded_pass("bert") * 2 * len(pairs),
        "PyABSA: DeBERTa-v3-base per sentence and per aspect, padded": _time_padded_pass("deberta")
        * len(lengths + pairs),
    }
