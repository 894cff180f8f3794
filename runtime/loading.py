"""Loads a checkpoint's parts, and builds every `RecordPredictor`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lagcn.errors_lagcn import InputError
from lagcn.runtime.checkpoint import WEIGHTS_FILE, Checkpoint, translate_model_errors
from lagcn.runtime.devices import DTYPES, RUNTIMES, select_runtime
from lagcn.utils.extras import require_pytorch

if TYPE_CHECKING:
    import torch

    from lagcn.inference_lagcn import Backend
    from lagcn.predictor_lagcn import RecordPredictor
    from lagcn.registration import LAGCNModel, LAGCNTokenizer
    from lagcn.segments_lagcn import Segmenter

__all__ = ["DTYPES", "RUNTIMES", "load_model", "load_predictor", "load_segmenter", "load_tokenizer"]


def load_predictor(
    model: str | Path | Checkpoint | LAGCNModel,
    *,
    segmenter: Segmenter | None = None,
    runtime: str = "auto",
    device: str | torch.device | None = None,
    dtype: str | torch.dtype | None = None,
    threads: int | None = None,
    max_batch_tokens: int | None = None,
    revision: str | None = None,
    token: str | bool | None = None,
    cache_dir: str | Path | None = None,
) -> RecordPredictor:
    """Build the predictor of a saved or an in-memory model. On ONNX Runtime, it does not import PyTorch.

    Args:
        model: A name as for `Checkpoint.find`, a `Checkpoint`, or an `LAGCNModel`, which is not copied: it is put in
            evaluation mode, and moved if `device` is given.
        segmenter: The tokenizer's `segmenter`. An in-memory model requires it.
        runtime: "auto" is int8 ONNX on a CPU and float16 PyTorch on a GPU; "torch" is the float32 reference.
        device: "cpu", "cuda", "cuda:1" and so on. By default an in-memory model's own, or a CUDA GPU if there is one.
        dtype: The type that PyTorch computes in: "float32", "float16" or "bfloat16". The weights keep theirs.
        threads: How many cores ONNX Runtime may use, by default all within the container's CPU quota.
        max_batch_tokens: The largest token count of a batch, by default the backend's.
        revision, token, cache_dir: As in transformers, for a Hub repository.

    Returns:
        The predictor.
    """
    from lagcn.predictor_lagcn import RecordPredictor

    for name, value in (("threads", threads), ("max_batch_tokens", max_batch_tokens)):
        if value is not None and (type(value) is not int or value < 1):
            raise InputError(f"`{name}` must be a positive integer, not {value!r}")
    if isinstance(model, str | Path):
        model = Checkpoint.find(model, revision=revision, token=token, cache_dir=cache_dir)
    if isinstance(model, Checkpoint):
        config, segmenter = model.config, segmenter or load_segmenter(model)
    elif segmenter is None:
        raise InputError(f"`model` must be a name or a path unless `segmenter` is given, not {type(model).__name__}")
    else:
        config, device = model.config.to_dict(), model.device if device is None else device
    supports_onnx = isinstance(model, Checkpoint) and config["global_features"] == "shared"
    selection = select_runtime(runtime, device, dtype, supports_onnx=supports_onnx)
    backend: Backend
    if isinstance(model, Checkpoint) and selection.runtime != "torch":
        from lagcn.runtime.onnx_backend import CheckpointOnnxBackend

        backend = CheckpointOnnxBackend(model, int8=selection.runtime == "onnx", threads=threads)
    else:
        torch_model: Any = load_model(model) if isinstance(model, Checkpoint) else model
        from lagcn.torch_backend_lagcn import TorchBackend

        backend = TorchBackend(torch_model.to(selection.device).eval(), selection.dtype)
    backend.max_batch_tokens = max_batch_tokens or backend.max_batch_tokens
    return RecordPredictor(segmenter, backend, config)


def load_segmenter(checkpoint: Checkpoint) -> Segmenter:
    """Return the checkpoint's segmenter, without importing transformers."""
    from tokenizers import Tokenizer

    from lagcn.segments_lagcn import Segmenter, TextSettings

    with translate_model_errors(checkpoint.directory):
        settings = TextSettings.from_config(json.loads((checkpoint.directory / "tokenizer_config.json").read_bytes()))
        return Segmenter(Tokenizer.from_file(str(checkpoint.directory / "tokenizer.json")), settings)


def load_tokenizer(checkpoint: Checkpoint, **settings: Any) -> LAGCNTokenizer:
    """Return the checkpoint's transformers tokenizer, with `settings` overriding `tokenizer_config.json`."""
    from lagcn.registration import LAGCNTokenizer

    with translate_model_errors(checkpoint.directory):
        return LAGCNTokenizer.from_pretrained(checkpoint.directory, trust_remote_code=False, **settings)


def load_model(checkpoint: Checkpoint) -> LAGCNModel:
    """Return the PyTorch model in float32 and evaluation mode, whatever type its weights are stored in."""
    require_pytorch(f"loading {checkpoint.directory} as a PyTorch model")
    import torch
    from safetensors.torch import load_file
    from transformers.initialization import no_init_weights

    from lagcn.registration import LAGCNConfig, LAGCNModel

    # Not `from_pretrained`: it initialises a missing weight randomly where this raises, and may fetch Hub kernels.
    with translate_model_errors(checkpoint.directory), no_init_weights():
        model = LAGCNModel(LAGCNConfig(**{**checkpoint.config, "dtype": torch.float32}))
        model.load_state_dict(load_file(checkpoint.directory / WEIGHTS_FILE))
    return model.eval()
