"""Writes self-contained ONNX files, for hosts without lagcn."""

from __future__ import annotations

import json
import shutil
from pathlib import Path

from lagcn.errors_lagcn import ModelError, OutputError
from lagcn.exporters.initializers import attach_weights
from lagcn.runtime.cache import get_or_build_graph_file
from lagcn.runtime.checkpoint import CHECKPOINT_FILES, WEIGHTS_FILE, Checkpoint
from lagcn.runtime.graph_file import FP32, INT8
from lagcn.runtime.weights import read_weights


def export_onnx_directory(checkpoint: Checkpoint, output_directory: Path, *, int8: bool = True) -> None:
    """Write `encode.onnx`, `classify.onnx`, `onnx.json`, the configuration and the tokenizer.

    Args:
        checkpoint: The model.
        output_directory: A new or empty directory.
        int8: Whether to write the int8 graphs, if the model passed that check.
    """
    if output_directory.exists() and any(output_directory.iterdir()):
        raise OutputError(f"{output_directory} is not empty; choose a new directory")
    if checkpoint.config["global_features"] != "shared":
        raise ModelError("a model with the paper's second pass cannot be exported to ONNX")
    graph_file, weights = get_or_build_graph_file(checkpoint), read_weights(checkpoint.directory / WEIGHTS_FILE)
    runtime = INT8 if int8 and INT8 in graph_file.graphs else FP32
    output_directory.mkdir(parents=True, exist_ok=True)
    for stage, graph in graph_file.graphs[runtime].items():
        (output_directory / f"{stage}.onnx").write_bytes(attach_weights(graph, weights).SerializeToString())
    manifest = {"runtime": runtime, "int8_agreement": graph_file.int8_agreement}
    (output_directory / "onnx.json").write_text(json.dumps(manifest, indent=2))
    for name in CHECKPOINT_FILES:
        if name != WEIGHTS_FILE:
            shutil.copyfile(checkpoint.directory / name, output_directory / name)
