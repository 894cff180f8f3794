"""Where attached trees come from: a checkpoint of ours, or SuPar."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch

from lagcn.errors_lagcn import ModelError
from lagcn.predictor_lagcn import RecordPredictor
from lagcn.records_lagcn import Tree
from lagcn.runtime.checkpoint import GRAPH_FILE, Checkpoint
from lagcn.runtime.loading import load_predictor
from lagcn.text_lagcn import Span
from lagcn.utils.extras import require_extra
from lagcn.utils.hashing import compute_digest

SUPAR_PREFIX = "supar:"


@dataclass(frozen=True)
class Parser:
    """`name` is a checkpoint of ours or "supar:NAME_OR_PATH"; SuPar gives no tags, so `tagger` does.

    Only names are held, so that it can be sent to the workers of `datasets.map`.
    """

    name: str
    tagger: str = "en"
    device: str = "cpu"
    bf16: bool = False

    @property
    def gives_ud(self) -> bool:
        """Whether its trees may teach our heads, which learn UD only."""
        return not self.name.startswith(SUPAR_PREFIX)

    @property
    def checkpoint(self) -> Checkpoint:
        return Checkpoint.find(self.name if self.gives_ud else self.tagger)

    def compute_digest(self) -> str:
        """Return a digest of the files that determine the trees."""
        supar_path = Path(self.name.removeprefix(SUPAR_PREFIX))
        return compute_digest([supar_path] if supar_path.is_file() else [], self.name, self.checkpoint.compute_digest())

    def __call__(self, sentences: Sequence[tuple[str, Sequence[Span]]]) -> list[Tree]:
        """Return a tree for each (text, word offsets)."""
        if not sentences:
            return []
        checkpoint = self.checkpoint
        predictor = get_predictor(
            str(checkpoint.directory), checkpoint.compute_digest(), self.device, self.bf16, allow_onnx=True
        )
        trees = predictor.parse(sentences)
        if self.gives_ud:
            return trees
        words = [[text[start:end] for start, end in spans] for text, spans in sentences]
        parsed = _load_supar(self.name.removeprefix(SUPAR_PREFIX)).predict(words, tree=True, verbose=False)
        return [replace(tree, heads=tuple(map(int, parsed[i].values[6]))) for i, tree in enumerate(trees)]


@lru_cache(maxsize=2)
def get_predictor(name: str, digest: str, device: str, bf16: bool, allow_onnx: bool = False) -> RecordPredictor:
    """Return a checkpoint's predictor, loaded once per process. Its `digest` invalidates the cache if it changes."""
    if allow_onnx and device == "cpu" and Path(name, GRAPH_FILE).exists():  # several times as fast
        return load_predictor(name, device=device, threads=torch.get_num_threads())
    return load_predictor(name, runtime="torch", device=device, dtype="bfloat16" if bf16 else None)


@cache
def _load_supar(name: str) -> Any:
    require_extra("supar", "--parser supar:...", "supar")
    import supar

    if not Path(name).is_file() and name not in supar.NAME:
        raise ModelError(f"there is no SuPar model {name!r}: give a file, or a name such as biaffine-dep-en")
    # SuPar's models are pickles. PyTorch's guard is lifted for this one load, which the user asked for.
    with patch.dict("os.environ", TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD="1"):
        try:
            return supar.Parser.load(name)
        except Exception as error:
            raise ModelError(f"SuPar could not load {name!r} ({error}); download it and give its path") from error
