"""The PyTorch backend: the reference on a CPU, and the fast path on a GPU."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel

from .graph_lagcn import build_graph
from .inference_lagcn import ClassifierOutput, EncoderOutput

# cuDNN's attention plans again for every new shape, and length-sorted batches have many.
_ATTENTION_BACKENDS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
_CPU_BATCH_TOKENS, _GPU_BATCH_TOKENS = 1024, 32768


def run_encoder_stage(model: Any, tokens: Any, word_mask: Tensor) -> dict[str, Tensor]:
    """Return the fields of `EncoderOutput` that the model has. ONNX exports this same function."""
    states, scores = model.encode(tokens, word_mask)
    outputs = {"states": states, **scores._asdict()}
    if model.topics is not None:
        outputs["phrase_embeddings"] = model.topics.embed_phrases(states, word_mask)
    return {name: tensor for name, tensor in outputs.items() if tensor is not None}


def run_classifier_stage(
    model: Any, states: Tensor, tokens: Any, tags: Tensor, heads: Tensor, **mentions: Tensor
) -> dict[str, Tensor]:
    """Run steps 2 to 5, and return the fields of `ClassifierOutput` that the model has. ONNX exports this too."""
    graph = build_graph(model.config, tags=tags, heads=heads, **mentions)
    logits, opinion_scores, topic_embeddings = model.classify(
        states, tokens=tokens, adjacency=graph.adjacency, lexical_weights=graph.lexical_weights, **mentions
    )
    outputs = {"logits": logits, "opinion_scores": opinion_scores, "lexical_weights": graph.lexical_weights}
    outputs |= {"reached": graph.reached, "cut": graph.cut}
    return outputs if topic_embeddings is None else outputs | {"topic_embeddings": topic_embeddings}


class TorchBackend:
    """Runs an `LAGCNModel` on its device. Its weights are not changed.

    Args:
        model: The model, in evaluation mode.
        dtype: The type to autocast to, or its name. None and float32 disable autocasting.
        max_batch_tokens: The largest token count of a batch, padding included, by default chosen by device.
    """

    name = "torch"
    allows_padding = True

    def __init__(self, model: Any, dtype: torch.dtype | str | None = None, max_batch_tokens: int | None = None) -> None:
        torch_dtype = getattr(torch, dtype) if isinstance(dtype, str) else dtype
        self.model, self.dtype = model, None if torch_dtype == torch.float32 else torch_dtype
        is_cpu = model.device.type == "cpu"
        self.max_batch_tokens = max_batch_tokens or (_CPU_BATCH_TOKENS if is_cpu else _GPU_BATCH_TOKENS)
        # On a CPU the model already occupies every core, so a second thread would gain nothing.
        self.uses_worker_thread = not is_cpu

    @property
    def pool(self) -> Executor | None:
        """The thread that runs the batches, so that the caller's thread handles text while the device computes."""
        return _get_worker_pool(os.getpid()) if self.uses_worker_thread else None

    @contextmanager
    def _enter_inference_mode(self) -> Iterator[None]:
        autocast = torch.autocast(self.model.device.type, dtype=self.dtype, enabled=self.dtype is not None)
        with torch.no_grad(), autocast, sdpa_kernel(_ATTENTION_BACKENDS):
            yield

    def _convert_to_tensors(self, arrays: dict[str, np.ndarray]) -> dict[str, Tensor]:
        return {name: torch.from_numpy(array).to(self.model.device) for name, array in arrays.items()}

    def encode(self, arrays: dict[str, np.ndarray]) -> EncoderOutput:
        """Run the encoder. The word states stay on the device, and so does each score until it is read."""
        tensors = self._convert_to_tensors(arrays)
        tokens = (tensors["input_ids"], tensors["attention_mask"], tensors["word_ids"])
        with self._enter_inference_mode():
            outputs = run_encoder_stage(self.model, tokens, tensors["word_mask"])
        states = (outputs.pop("states"), tokens, tensors["word_mask"])
        return cast(EncoderOutput, _LazyEncoderOutput(states, outputs))

    def classify(self, states: Any, arrays: dict[str, np.ndarray]) -> ClassifierOutput:
        """Run the per-aspect steps on the `states` of `encode`'s result."""
        word_states, tokens, word_mask = states
        tensors = self._convert_to_tensors({name: array for name, array in arrays.items() if name != "word_mask"})
        with self._enter_inference_mode():
            outputs = run_classifier_stage(self.model, word_states, tokens, word_mask=word_mask, **tensors)
        return ClassifierOutput(**{name: _convert_to_array(tensor) for name, tensor in outputs.items()})


class _LazyEncoderOutput:
    """The fields of `EncoderOutput`. Each score is copied to the host on first access, since many are never read."""

    def __init__(self, states: Any, scores: Mapping[str, Tensor]) -> None:
        self.states, self._scores = states, scores

    def __getattr__(self, name: str) -> np.ndarray | None:
        if name not in EncoderOutput._fields:
            raise AttributeError(name)
        array = _convert_to_array(self._scores[name]) if name in self._scores else None
        setattr(self, name, array)
        return array


@cache
def _get_worker_pool(process_id: int) -> Executor:
    """Return one pool per process, since a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(1, thread_name_prefix="lagcn-torch")


def _convert_to_array(tensor: Tensor) -> np.ndarray:
    return (tensor.float() if tensor.is_floating_point() else tensor).cpu().numpy()
