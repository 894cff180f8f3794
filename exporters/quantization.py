"""Rewrites a graph for batch-invariant int8: each token's activations get their own scale.

Stock dynamic quantization takes one scale for a whole batch, so a text's prediction depends on its neighbours.
`runtime.weights` computes the int8 matrices that the rewritten graph refers to.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from lagcn.exporters.initializers import make_external_tensor
from lagcn.runtime.graph_file import StageGraph

_MIN_MATRIX_DIMENSION = 64  # smaller matrices are the heads' last layers, which are cheap and sensitive to rounding
_CONSTANTS: dict[str, Any] = {
    "q.step": np.float32(1 / 127),
    "q.epsilon": np.float32(1e-8),
    "q.one": np.float32(1),
    "q.zero_point": np.uint8(128),
    "q.last_axis": np.array([-1]),
}


def find_large_products(graph: StageGraph) -> dict[str, list[str]]:
    """Return the activations that are multiplied by large weight matrices, each with the names of those matrices."""
    model = onnx.load_from_string(graph.model)
    matrix_names = {
        tensor.name
        for tensor in model.graph.initializer
        if tensor.name in graph.weights and len(tensor.dims) == 2 and min(tensor.dims) >= _MIN_MATRIX_DIMENSION
    }
    for node in model.graph.node:  # a matrix that has any other use stays in float32
        matrix_names -= set(node.input[:1] if node.op_type == "MatMul" else node.input)
    products = defaultdict(list)
    for node in model.graph.node:
        if node.op_type == "MatMul" and node.input[1] in matrix_names:
            products[node.input[0]].append(node.input[1])
    return dict(products)


def quantize_graph(graph: StageGraph, activation_ranges: Mapping[str, np.ndarray]) -> StageGraph:
    """Rewrite each large product in int8.

    Args:
        graph: A float32 graph.
        activation_ranges: The largest magnitude of each channel, for each activation of `find_large_products`.

    Returns:
        The int8 graph.
    """
    model, products = onnx.load_from_string(graph.model), find_large_products(graph)
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    tensors |= {name: numpy_helper.from_array(np.asarray(value), name) for name, value in _CONSTANTS.items()}
    nodes: list[onnx.NodeProto] = []
    for node in model.graph.node:
        if node.op_type != "MatMul" or node.input[1] not in products.get(node.input[0], ()):
            nodes.append(node)
            continue
        activation, matrix = node.input
        if f"{activation}.balance" not in tensors:  # query, key and value share one quantized input
            nodes += _build_row_quantization(activation)
        prefix, shape = f"{activation}.{matrix}", list(tensors[matrix].dims)
        for tensor in (
            make_external_tensor(f"{activation}.balance", onnx.TensorProto.FLOAT, shape[:1]),
            make_external_tensor(f"{prefix}.q", onnx.TensorProto.INT8, shape),
            make_external_tensor(f"{prefix}.scale", onnx.TensorProto.FLOAT, shape[1:]),
        ):
            tensors[tensor.name] = tensor
        inputs = [f"{activation}.q", f"{prefix}.q", f"{activation}.scale", f"{prefix}.scale", "q.zero_point"]
        nodes.append(helper.make_node("MatMulIntegerToFloat", inputs, node.output, domain="com.microsoft"))
    used_names = {name for node in nodes for name in node.input}
    quantized = helper.make_graph(
        nodes,
        model.graph.name,
        model.graph.input,
        model.graph.output,
        [tensor for name, tensor in tensors.items() if name in used_names],
        value_info=[value for value in model.graph.value_info if value.name in used_names],
    )
    opsets = [*model.opset_import, helper.make_opsetid("com.microsoft", 1)]
    content = helper.make_model(quantized, opset_imports=opsets, ir_version=model.ir_version).SerializeToString()
    return StageGraph(content, graph.weights, products, dict(activation_ranges))


def _build_row_quantization(name: str) -> list[onnx.NodeProto]:
    """q = round(x b / s) + 128, where s = max |x b| / 127 over each row."""
    return [
        helper.make_node("Mul", [name, f"{name}.balance"], [f"{name}.balanced"]),
        helper.make_node("Abs", [f"{name}.balanced"], [f"{name}.abs"]),
        helper.make_node("ReduceMax", [f"{name}.abs", "q.last_axis"], [f"{name}.max"]),
        helper.make_node("Mul", [f"{name}.max", "q.step"], [f"{name}.step"]),
        helper.make_node("Add", [f"{name}.step", "q.epsilon"], [f"{name}.scale"]),
        helper.make_node("Reciprocal", [f"{name}.scale"], [f"{name}.inverse"]),
        helper.make_node("Mul", [f"{name}.balanced", f"{name}.inverse"], [f"{name}.levels"]),
        helper.make_node("QuantizeLinear", [f"{name}.levels", "q.one", "q.zero_point"], [f"{name}.q"]),
    ]
