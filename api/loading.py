"""`lagcn.load`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from lagcn.runtime.checkpoint import Checkpoint
from lagcn.runtime.loading import load_model, load_predictor, load_tokenizer
from lagcn.runtime.resolution import AUTO_MODEL, BUNDLED_MODELS
from lagcn.utils.extras import require_pytorch

if TYPE_CHECKING:
    from lagcn.registration import AspectSentimentPipeline


def load(
    model: str | Path = "en",
    *,
    revision: str | None = None,
    token: str | bool | None = None,
    cache_dir: str | Path | None = None,
    **runtime_options: Any,
) -> AspectSentimentPipeline:
    """Load a model as a transformers pipeline. A Hub repository's code is never downloaded or run.

    Args:
        model: "en", "pt", "auto" to choose between those by each text's language, a directory, or a Hub repository,
            `OWNER/NAME` or `OWNER/NAME@REVISION`.
        revision, token, cache_dir: As in transformers, for a Hub repository.
        runtime_options: `runtime`, `device`, `dtype`, `threads` and `max_batch_tokens`, as for `load_predictor`.

    Returns:
        The pipeline.
    """
    require_pytorch("lagcn.load, unlike lagcn.Predictor,")
    from lagcn.api.pipeline import InstalledPipeline, RoutingPipeline
    from lagcn.runtime.router import Router

    router = Router(**runtime_options) if model == AUTO_MODEL else None
    name = BUNDLED_MODELS[0] if router else model
    checkpoint = Checkpoint.find(name, revision=revision, token=token, cache_dir=cache_dir)
    backend = (router.get_predictor(name) if router else load_predictor(checkpoint, **runtime_options)).backend
    torch_model = getattr(backend, "model", None) or load_model(checkpoint)
    arguments: dict[str, Any] = {
        "model": torch_model,
        "tokenizer": load_tokenizer(checkpoint),
        "task": "aspect-sentiment",
        "device": torch_model.device,
        "backend": backend,
    }
    return RoutingPipeline(router=router, **arguments) if router else InstalledPipeline(**arguments)
