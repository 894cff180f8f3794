"""`lagcn.Predictor`: predictions without PyTorch or transformers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lagcn.api.options import resolve_topics
from lagcn.errors_lagcn import ModelError
from lagcn.inputs_lagcn import build_input_record, convert_container
from lagcn.options_lagcn import PredictionOptions
from lagcn.runtime.checkpoint import Checkpoint
from lagcn.runtime.resolution import AUTO_MODEL, BUNDLED_MODELS, HUB_OPTION_NAMES
from lagcn.runtime.router import Router
from lagcn.tasks_lagcn import LABELS, require_tasks

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class _ModelReference:
    """What a process needs to load a model. `digest` is None for the bundled ones, which lagcn's version fixes."""

    name: str | Path
    load_options: tuple[tuple[str, Any], ...] = field(repr=False)
    digest: str | None = None

    def compute_digest(self) -> str | None:
        if self.name in (AUTO_MODEL, *BUNDLED_MODELS):
            return None
        hub_options = {name: value for name, value in self.load_options if name in HUB_OPTION_NAMES}
        return Checkpoint.find(self.name, **hub_options).compute_digest()


class Predictor:
    """Extracts and classifies aspects. It pickles as its arguments, and a process that unpickles it loads the model.

    >>> [record] = Predictor("en").predict(["Great pasta, rude waiter."])
    >>> [(entry["aspect"], entry["label"]) for entry in record["aspects"]]
    [('pasta', 'positive'), ('waiter', 'negative')]

    Args:
        model: "auto" to choose a bundled model by each text's language, or a name as for `lagcn.load`.
        topics: The topics to assign: a list of names or of `name: example; example` lines, a mapping from names to
            examples, a topics file, or the name of a built-in list.
        terms: The only aspects to search for.
        implicit: Whether to extract the opinions that name no aspect, by default if the model can.
        load_options: The keyword arguments of `load_predictor`, such as `runtime`, `threads` and `revision`.

    Raises:
        ModelError: If the model cannot be loaded, or a model other than "auto" lacks a requested head.
    """

    def __init__(
        self,
        model: str | Path = AUTO_MODEL,
        *,
        topics: Any = None,
        terms: str | Iterable[str] | None = None,
        implicit: bool | None = None,
        **load_options: Any,
    ) -> None:
        self._options = PredictionOptions.from_arguments(terms=terms, topics=resolve_topics(topics), implicit=implicit)
        if model not in (AUTO_MODEL, *BUNDLED_MODELS) and Path(model).expanduser().is_dir():
            model = Path(model).expanduser().absolute()  # a worker may have another working directory
        reference = _ModelReference(model, tuple(load_options.items()))
        self._reference = replace(reference, digest=reference.compute_digest())
        router = Router(model, **load_options)
        self._router: Router | None = router
        self._labels: tuple[str, ...] = LABELS
        if router.model is not None:
            predictor = router.get_predictor(router.model)
            self._labels = predictor.labels
            requested = {"topics": self._options.topics, "implicit": implicit}
            require_tasks(predictor.task_names, *(task for task, value in requested.items() if value))

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_router": None}

    def _get_router(self) -> Router:
        self._router = self._router or _load_shared_router(self._reference)
        return self._router

    def predict(self, texts: Any, *, aspects: str | Iterable[Any] | None = None) -> list[dict[str, Any]]:
        """Predict texts, batched across them.

        Args:
            texts: An iterable of strings or records (dicts with "text"), one such item, a pandas, Polars or Arrow
                column, or a table with a "text" column. A missing value is an empty text.
            aspects: The aspects to classify in every text, in place of extracting them.

        Returns:
            One record per input, in order.

        Raises:
            InputError: If an input is invalid. The message has its index.
        """
        items = convert_container(texts)
        items = [items] if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable) else items
        aspect_list = None if aspects is None else [aspects] if isinstance(aspects, str) else list(aspects)
        records = (build_input_record(item, aspect_list, f"input {index}") for index, item in enumerate(items))
        return [record.to_dict() for record in self._get_router()(records, self._options)]

    def predict_arrow(self, batch: pa.RecordBatch | pa.Table, text_column: str = "text") -> pa.RecordBatch | pa.Table:
        """Predict a column of an Arrow batch. A text above the size limit gets an `error` instead of raising.

        Args:
            batch: The input rows.
            text_column: The name of the column of texts.

        Returns:
            The same type with the same rows, in the schema of `build_arrow_schema`.
        """
        from lagcn.api.arrow import predict_batch

        schema = self.build_arrow_schema(batch.schema, text_column)
        return predict_batch(batch, text_column, schema, lambda records: self._get_router()(records, self._options))

    def build_arrow_schema(self, input_schema: pa.Schema, text_column: str = "text") -> pa.Schema:
        """Return the schema of `predict_arrow`'s result: the input's other columns, then `text` and the results."""
        from lagcn.api.arrow import build_output_schema

        return build_output_schema(input_schema, text_column, self._labels, with_topics=bool(self._options.topics))


@lru_cache(maxsize=2)
def _load_shared_router(reference: _ModelReference) -> Router:
    """Load a model once per process, however many copies of a predictor a pool or Spark sends to it."""
    if reference.compute_digest() != reference.digest:
        raise ModelError(f"{reference.name} or lagcn differs from the one that this predictor was created with")
    return Router(reference.name, **dict(reference.load_options))
