"""The entry point of Hugging Face Inference Endpoints. It is copied into each repository, so it cannot import lagcn."""

from __future__ import annotations

from functools import partial
from typing import Any

from transformers import pipeline
from transformers.dynamic_module_utils import get_class_from_dynamic_module


class EndpointHandler:
    """Handles `{"inputs": ..., "parameters": {...}}`, where the inputs are one text or a list of them.

    The response has one entry per text. By default that is the list of labels and scores from `text-classification`;
    with the parameter `"task": "aspect-sentiment"`, it is that pipeline's output. The other parameters go to the
    pipeline.
    """

    def __init__(self, path: str = ".") -> None:
        classify = pipeline("text-classification", model=path, trust_remote_code=True)
        # A second call to `pipeline` would load a second copy of the weights.
        extract = get_class_from_dynamic_module("pipeline_lagcn.AspectSentimentPipeline", path)(
            model=classify.model, tokenizer=classify.tokenizer, device=classify.device
        )
        self.pipelines = {"text-classification": partial(classify, top_k=None), "aspect-sentiment": extract}

    def __call__(self, data: dict[str, Any]) -> list[Any]:
        """Return the response to one request, or raise `ValueError` if it is invalid."""
        if "inputs" not in data:
            raise ValueError('the request needs "inputs", such as {"inputs": "Great pasta. [SEP] pasta"}')
        inputs = data["inputs"] if isinstance(data["inputs"], list) else [data["inputs"]]
        parameters = data.get("parameters") or {}
        if not isinstance(parameters, dict) or "inputs" in parameters:
            raise ValueError('"parameters" must be an object of options, such as {"top_k": 1}')
        parameters = {name: value for name, value in parameters.items() if value is not None}
        task = parameters.pop("task", "text-classification")
        if task not in list(self.pipelines):
            raise ValueError(f"`task` must be text-classification or aspect-sentiment, not {task!r}")
        return self.pipelines[task](inputs, **parameters)
