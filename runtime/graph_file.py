"""The file that holds a checkpoint's ONNX graphs without their weights, which stay in `model.safetensors`."""

from __future__ import annotations

import io
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lagcn.runtime.checkpoint import WEIGHTS_FILE, Checkpoint
from lagcn.utils.hashing import compute_digest

# Increment it when the model's code computes something else from the same weights, or the bindings change meaning.
GRAPH_FORMAT_VERSION = 1
STAGES = ("encode", "classify")
FP32, INT8 = "onnx-fp32", "onnx-int8"
# Editing one of these keys in `config.json` does not make the graphs stale.
_NON_GRAPH_KEYS = frozenset(
    "architectures auto_map custom_pipelines dtype id2label label2id provenance topic_threshold "
    "transformers_version use_cache _name_or_path".split()
)


class WeightSource(NamedTuple):
    """The tensor of `model.safetensors` that a graph's initializer is bound to."""

    key: str
    is_transposed: bool


@dataclass
class StageGraph:
    """One stage's graph, whose large initializers are external.

    Attributes:
        model: The serialised ONNX model.
        weights: The source of each float32 initializer, including the matrices that are replaced by int8 ones.
        quantized_matrices: For each activation that is quantized, the names of the matrices that multiply it.
        activation_ranges: For each such activation, the largest magnitude of each channel.
    """

    model: bytes
    weights: dict[str, WeightSource]
    quantized_matrices: dict[str, list[str]] = field(default_factory=dict)
    activation_ranges: dict[str, np.ndarray] = field(default_factory=dict)


@dataclass
class GraphFile:
    """The content of `GRAPH_FILE`.

    Attributes:
        source_digest: `compute_source_digest` of the checkpoint that the graphs were exported from.
        graphs: The graphs by runtime, then by stage. `INT8` is absent if it failed its check.
        int8_agreement: The result of that check.
    """

    source_digest: str
    graphs: dict[str, dict[str, StageGraph]]
    int8_agreement: dict[str, float] | None = None

    def to_bytes(self) -> bytes:
        """Return a compressed NumPy archive, which contains no pickle."""
        arrays: dict[str, Any] = {}
        bindings: dict[str, dict[str, Any]] = {runtime: {} for runtime in self.graphs}
        for runtime, graphs in self.graphs.items():
            for stage, graph in graphs.items():
                bindings[runtime][stage] = {"weights": graph.weights, "quantized_matrices": graph.quantized_matrices}
                arrays[f"{runtime}.{stage}"] = np.frombuffer(graph.model, dtype=np.uint8)
                arrays |= {f"{runtime}.{stage}.{name}": values for name, values in graph.activation_ranges.items()}
        manifest = {"source_digest": self.source_digest, "int8_agreement": self.int8_agreement, "bindings": bindings}
        buffer = io.BytesIO()
        np.savez_compressed(buffer, manifest=np.frombuffer(json.dumps(manifest).encode(), dtype=np.uint8), **arrays)
        return buffer.getvalue()

    @classmethod
    def read(cls, path: Path) -> GraphFile:
        """Parse a file that `to_bytes` wrote. The archive's checksums make a corrupt one raise."""
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            manifest = json.loads(arrays["manifest"].tobytes())
            graphs = {
                runtime: {
                    stage: StageGraph(
                        arrays[f"{runtime}.{stage}"].tobytes(),
                        {name: WeightSource(*source) for name, source in binding["weights"].items()},
                        binding["quantized_matrices"],
                        {name: arrays[f"{runtime}.{stage}.{name}"] for name in binding["quantized_matrices"]},
                    )
                    for stage, binding in bindings.items()
                }
                for runtime, bindings in manifest["bindings"].items()
            }
        return cls(manifest["source_digest"], graphs, manifest["int8_agreement"])


def compute_source_digest(checkpoint: Checkpoint) -> str:
    """Return a digest of everything that the graphs depend on: the weights, the architecture and the format."""
    strings = json.dumps(_remove_non_graph_keys(checkpoint.config), sort_keys=True), str(GRAPH_FORMAT_VERSION)
    return compute_digest([checkpoint.directory / WEIGHTS_FILE], *strings)


def _remove_non_graph_keys(config: Any) -> Any:
    if not isinstance(config, dict):
        return config
    return {key: _remove_non_graph_keys(value) for key, value in config.items() if key not in _NON_GRAPH_KEYS}
