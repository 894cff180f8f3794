"""Writes a checkpoint's graph file, with which it starts quickly and runs without PyTorch.

python -m lagcn.exporters.build MODEL
"""

from __future__ import annotations

import argparse
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from lagcn.errors_lagcn import LAGCNError
from lagcn.exporters.calibration import (
    MIN_AGREEMENT,
    ActivationRangeObserver,
    measure_agreement,
    predict_entries,
    read_validation_texts,
)
from lagcn.exporters.initializers import detach_weights
from lagcn.exporters.onnx_export import export_stages
from lagcn.exporters.quantization import quantize_graph
from lagcn.predictor_lagcn import RecordPredictor
from lagcn.runtime.cache import EXPECTED_ERROR_STATUS
from lagcn.runtime.checkpoint import GRAPH_FILE, WEIGHTS_FILE, Checkpoint
from lagcn.runtime.graph_file import FP32, INT8, GraphFile, compute_source_digest
from lagcn.runtime.loading import load_model, load_segmenter
from lagcn.runtime.onnx_backend import OnnxBackend, create_sessions
from lagcn.runtime.weights import read_weights
from lagcn.utils.atomic import write_bytes_atomic

logger = logging.getLogger(__name__)


def write_graph_file(
    model: str | Path, *, texts: Sequence[str] | None = None, output_path: Path | None = None
) -> GraphFile | None:
    """Export a saved checkpoint's weightless ONNX graphs and activation ranges to `GRAPH_FILE` in its directory.

    Training calls `write_graph_file(output_directory)` last, once the weights and `config.json` are final: a later
    change to either makes the file stale, and loading then ignores it.

    Args:
        model: The checkpoint's directory or name.
        texts: Texts that the model did not train on, by default shipped sentences in English or Portuguese.
            Every second one calibrates int8, and all check it.
        output_path: Another path to write to.

    Returns:
        The file's content, or None for a model with the paper's second pass, which runs only on PyTorch.
    """
    checkpoint = Checkpoint.find(model)
    if checkpoint.config["global_features"] != "shared":
        return None
    source_digest, segmenter = compute_source_digest(checkpoint), load_segmenter(checkpoint)
    exported = export_stages(load_model(checkpoint), segmenter)
    weights = read_weights(checkpoint.directory / WEIGHTS_FILE)
    graphs = {stage: detach_weights(stage_model, weights) for stage, stage_model in exported.items()}
    graph_file = GraphFile(source_digest, {FP32: graphs})
    if "polarity" in checkpoint.config["trained_heads"]:
        texts = [text for text in texts or () if text.strip()] or read_validation_texts(segmenter, checkpoint.config)
        observer = ActivationRangeObserver(graphs, weights)
        reference = RecordPredictor(segmenter, observer, checkpoint.config)
        predict_entries(reference, texts[::2])
        quantized = {stage: quantize_graph(graph, observer.ranges[stage]) for stage, graph in graphs.items()}
        backend = OnnxBackend(create_sessions(quantized, weights), INT8)
        agreement = measure_agreement(reference, RecordPredictor(segmenter, backend, checkpoint.config), texts)
        graph_file.int8_agreement = agreement
        if failures := {name: value for name, value in agreement.items() if not value >= MIN_AGREEMENT[name]}:
            logger.warning("int8 agrees too little with float32 (%s), so the model will run in float32", failures)
        else:
            graph_file.graphs[INT8] = quantized
    write_bytes_atomic(output_path or checkpoint.directory / GRAPH_FILE, graph_file.to_bytes())
    return graph_file


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="en, pt or a directory")
    parser.add_argument("--output", type=Path, help=f"default: {GRAPH_FILE} in the model's directory")
    args = parser.parse_args()
    try:
        graph_file = write_graph_file(args.model, output_path=args.output)
    except LAGCNError as error:
        print(" ".join(str(error).split()), file=sys.stderr)
        return EXPECTED_ERROR_STATUS
    if graph_file is None:
        print(f"{args.model} has the paper's second pass, which runs only on PyTorch", file=sys.stderr)
        return EXPECTED_ERROR_STATUS
    runtime = INT8 if INT8 in graph_file.graphs else FP32
    print(f"the model runs as {runtime}; agreement of int8 with float32: {graph_file.int8_agreement}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
