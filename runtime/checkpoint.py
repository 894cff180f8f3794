"""A checkpoint's directory and its validated configuration, without PyTorch."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lagcn.errors_lagcn import LAGCNError, ModelError
from lagcn.runtime.resolution import BUNDLED_MODELS, BUNDLED_MODELS_DIRECTORY, resolve_model_directory
from lagcn.tasks_lagcn import FORMAT_VERSION
from lagcn.utils.hashing import compute_digest
from lagcn.utils.paths import PACKAGE_DIRECTORY

__all__ = ["BUNDLED_MODELS", "CHECKPOINT_FILES", "GRAPH_FILE", "WEIGHTS_FILE", "Checkpoint", "translate_model_errors"]

WEIGHTS_FILE = "model.safetensors"
GRAPH_FILE = "onnx_graphs.npz"  # optional: without it, the first use on ONNX Runtime needs PyTorch
CHECKPOINT_FILES = ("config.json", WEIGHTS_FILE, "tokenizer.json", "tokenizer_config.json")

# A default in place of one of these could silently change the predictions of the stored weights.
_REQUIRED_KEYS: dict[str, type] = {
    "encoder_config": dict,
    "id2label": dict,
    "trained_heads": list,
    **dict.fromkeys(("use_pruning", "use_lexical_attention", "use_gcn", "use_fusion"), bool),
    **dict.fromkeys(("graph_shape", "global_features", "pooling"), str),
    **dict.fromkeys(("format_version", "max_hops", "fusion_size", "fusion_heads", "arc_size"), int),
}
_REQUIRED_KEYS_BY_TASK: dict[str, dict[str, Any]] = {
    "implicit": {"use_implicit": bool},
    "topics": {"topic_size": int, "topic_threshold": int | float},
}


@dataclass(frozen=True)
class Checkpoint:
    """A saved model.

    Attributes:
        directory: The directory that contains `CHECKPOINT_FILES`.
        config: The content of `config.json`.
    """

    directory: Path
    config: dict[str, Any]

    @classmethod
    def find(cls, name: str | Path, **hub_options: Any) -> Checkpoint:
        """Locate and validate a checkpoint. A Hub repository's code is never downloaded.

        Args:
            name: "en", "pt", a directory, or `OWNER/NAME` with an optional `@REVISION`.
            hub_options: `revision`, `token` and `cache_dir`, as for `resolve_model_directory`.

        Returns:
            The checkpoint.

        Raises:
            ModelError: If it is missing, incomplete, of another architecture or of a newer format.
        """
        file_patterns = [*CHECKPOINT_FILES, GRAPH_FILE, "*.md", "summary.json"]
        directory = resolve_model_directory(name, file_patterns, **hub_options)
        if missing := [file for file in CHECKPOINT_FILES if not (directory / file).is_file()]:
            raise ModelError(f"{name} is not an LA-GCN model: it has no {', '.join(missing)}")
        with translate_model_errors(directory):
            config = json.loads((directory / "config.json").read_bytes())
            _validate_config(config, str(name))
        return cls(directory, config)

    def __reduce__(self) -> tuple[Callable[[str | Path], Checkpoint], tuple[str | Path]]:
        """Pickle a bundled model by name, since lagcn may be installed elsewhere on a worker."""
        is_bundled = self.directory.parent == BUNDLED_MODELS_DIRECTORY and self.directory.name in BUNDLED_MODELS
        return Checkpoint.find, (self.directory.name if is_bundled else self.directory,)

    def compute_digest(self) -> str:
        """Return a digest of the checkpoint's files and of the code that interprets them."""
        return compute_digest(
            [*(self.directory / file for file in CHECKPOINT_FILES), *sorted(PACKAGE_DIRECTORY.glob("*_lagcn.py"))]
        )


def _validate_config(config: dict[str, Any], name: str) -> None:
    if (model_type := config.get("model_type")) != "lagcn":
        raise ModelError(f"{name} has model_type {model_type!r}, not 'lagcn'; to train on it, pass it as the encoder")
    if (version := config.get("format_version", FORMAT_VERSION)) > FORMAT_VERSION:
        raise ModelError(f"{name} was saved by a newer lagcn (format {version}); upgrade lagcn")
    required_keys = dict(_REQUIRED_KEYS)
    for task in config.get("trained_heads") or ():
        required_keys |= _REQUIRED_KEYS_BY_TASK.get(task, {})
    for key, expected_type in required_keys.items():
        if key not in config:
            raise ModelError(f"the config.json of {name} has no key {key!r}")
        if not isinstance(config[key], expected_type):
            raise ModelError(f"the config.json of {name} has the invalid value {config[key]!r} for {key!r}")


@contextmanager
def translate_model_errors(directory: Path) -> Iterator[None]:
    """Convert the libraries' exceptions for a corrupt file into a `ModelError` that names `directory`."""
    try:
        yield
    except LAGCNError:
        raise
    except Exception as error:
        cause = f"the key {error} is missing" if isinstance(error, KeyError) else error
        raise ModelError(f"the model in {directory} is corrupt: {cause}") from error
