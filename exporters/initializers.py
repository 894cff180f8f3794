"""Separates an ONNX model from its weights, and joins them again."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import onnx
from onnx import numpy_helper

from lagcn.runtime.checkpoint import WEIGHTS_FILE
from lagcn.runtime.graph_file import StageGraph, WeightSource
from lagcn.runtime.weights import build_initializers

_MIN_EXTERNAL_SIZE = 64  # elements; a binding would be no smaller than the values


def make_external_tensor(name: str, data_type: int, shape: Sequence[int]) -> onnx.TensorProto:
    """Return an initializer without values, which the session must be given."""
    location = onnx.StringStringEntryProto(key="location", value=WEIGHTS_FILE)
    return onnx.TensorProto(
        name=name, data_type=data_type, dims=shape, data_location=onnx.TensorProto.EXTERNAL, external_data=[location]
    )


def detach_weights(model: onnx.ModelProto, weights: Mapping[str, np.ndarray]) -> StageGraph:
    """Make external each initializer that equals a tensor of the checkpoint or its transpose.

    They are matched by value, because the exporter renames the constants that it folds.

    Args:
        model: An exported model. It is modified in place.
        weights: The result of `read_weights`.

    Returns:
        The graph with its bindings.
    """
    candidates = defaultdict(list)
    for key, array in weights.items():
        candidates[array.shape].append((WeightSource(key, False), array))
        candidates[array.T.shape].append((WeightSource(key, True), array.T))
    sources = {}
    for tensor in model.graph.initializer:
        values = numpy_helper.to_array(tensor)
        if values.dtype != np.float32 or values.size < _MIN_EXTERNAL_SIZE:
            continue
        for source, array in candidates[values.shape]:
            if array.flat[0] == values.flat[0] and np.array_equal(array, values):
                sources[tensor.name] = source
                tensor.CopyFrom(make_external_tensor(tensor.name, tensor.data_type, values.shape))
                break
    return StageGraph(model.SerializeToString(), sources)


def attach_weights(graph: StageGraph, weights: Mapping[str, np.ndarray]) -> onnx.ModelProto:
    """Return a self-contained model: `graph` with the result of `read_weights` in its initializers."""
    model, initializers = onnx.load_from_string(graph.model), build_initializers(graph, weights)
    for tensor in model.graph.initializer:
        if tensor.name in initializers:
            tensor.CopyFrom(numpy_helper.from_array(initializers[tensor.name], tensor.name))
    return model
