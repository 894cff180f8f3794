"""From `model.safetensors` to a graph's initializers, in NumPy: binding, and the quantization of matrices.

Encoders have a few channels far larger than the rest. Moving part of each channel's range into the weights, as
SmoothQuant (Xiao et al.) does, leaves the other channels more levels.
"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import safetensors

from lagcn.runtime.graph_file import StageGraph

WEIGHT_LIMIT = 63  # 7 bits, so that sums of two products fit the 16 bits that CPUs without VNNI add in
_FLOAT_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2"}


def read_weights(path: Path) -> dict[str, np.ndarray]:
    """Return the floating-point tensors of a safetensors file, as float32."""
    weights = {}
    for key, tensor in safetensors.deserialize(path.read_bytes()):
        if tensor["dtype"] == "BF16":  # NumPy has no such type: it is the upper half of a float32
            values = (np.frombuffer(tensor["data"], "<u2").astype(np.uint32) << 16).view(np.float32)
            weights[key] = values.reshape(tensor["shape"])
        elif tensor["dtype"] in _FLOAT_TYPES:
            values = np.frombuffer(tensor["data"], _FLOAT_TYPES[tensor["dtype"]])
            weights[key] = values.astype(np.float32, copy=False).reshape(tensor["shape"])
    return weights


def build_initializers(graph: StageGraph, weights: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Compute the values of a graph's external initializers.

    Args:
        graph: The graph and its bindings.
        weights: The result of `read_weights`.

    Returns:
        A contiguous array for each external initializer.
    """
    bound = {
        name: weights[key].T if is_transposed else weights[key] for name, (key, is_transposed) in graph.weights.items()
    }
    quantized_names = {name for names in graph.quantized_matrices.values() for name in names}
    initializers = {name: array for name, array in bound.items() if name not in quantized_names}
    for activation, names in graph.quantized_matrices.items():
        matrices = {name: bound[name] for name in names}
        initializers |= quantize_matrices(activation, matrices, graph.activation_ranges[activation])
    return {name: np.ascontiguousarray(array) for name, array in initializers.items()}


def quantize_matrices(
    activation: str, matrices: Mapping[str, np.ndarray], activation_range: np.ndarray
) -> dict[str, np.ndarray]:
    """Quantize x W as (x b) (W / b), where b balances each channel's range between the two, with a scale per column.

    Args:
        activation: The name of x.
        matrices: Each W [channels, columns] that multiplies it, by name.
        activation_range: The largest magnitude of each channel of x.

    Returns:
        The initializers `{activation}.balance`, `{activation}.{name}.q` and `{activation}.{name}.scale`.
    """
    weight_range = np.max([np.abs(matrix).max(1) for matrix in matrices.values()], axis=0)
    # The floor keeps a channel that is inactive in calibration from dominating the scale when a text activates it.
    balance = np.sqrt((weight_range + 1e-8) / np.maximum(activation_range, 0.25 * activation_range.mean() + 1e-8))
    initializers = {f"{activation}.balance": balance}
    for name, matrix in matrices.items():
        balanced = matrix / balance[:, None]
        scales = np.maximum(np.abs(balanced).max(0), 1e-8) / WEIGHT_LIMIT
        balanced /= scales
        initializers[f"{activation}.{name}.q"] = np.rint(balanced, out=balanced).astype(np.int8)
        initializers[f"{activation}.{name}.scale"] = scales
    return initializers
