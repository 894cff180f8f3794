"""The ONNX Runtime backend."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from lagcn.inference_lagcn import ClassifierOutput, EncoderOutput
from lagcn.runtime.cache import get_or_build_graph_file
from lagcn.runtime.checkpoint import WEIGHTS_FILE, Checkpoint, translate_model_errors
from lagcn.runtime.graph_file import FP32, INT8, StageGraph
from lagcn.runtime.weights import build_initializers, read_weights
from lagcn.utils.cpu import count_available_cores


def create_session(model: Path | bytes, initializers: Mapping[str, np.ndarray] | None = None) -> Any:
    """Create a single-threaded CPU session.

    Args:
        model: An ONNX file, or its content.
        initializers: The values of its external initializers, which ONNX Runtime copies.

    Returns:
        The `InferenceSession`.
    """
    onnxruntime.disable_telemetry_events()  # for a program that imported ONNX Runtime before lagcn
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it plans for each new shape, and keeps every plan
    options.log_severity_level = 3
    values = {name: onnxruntime.OrtValue.ortvalue_from_numpy(array) for name, array in (initializers or {}).items()}
    if values:
        options.add_external_initializers(list(values), list(values.values()))
    # The fused SkipLayerNormalization is several times slower on a CPU than the two operators that it replaces.
    return onnxruntime.InferenceSession(
        model,
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],
        enable_fallback=False,
    )


def create_sessions(graphs: Mapping[str, StageGraph], weights: Mapping[str, np.ndarray]) -> dict[str, Any]:
    """Bind the result of `read_weights` to each stage's graph, and return its session."""
    return {stage: create_session(graph.model, build_initializers(graph, weights)) for stage, graph in graphs.items()}


class OnnxBackend:
    """Runs each batch on one core and several batches at once, which keeps the cores busy during decoding.

    Args:
        sessions: Each stage's session.
        name: `FP32` or `INT8`.
        threads: How many batches run at once, by default one per available core.
    """

    allows_padding = False
    max_batch_tokens = 512

    def __init__(self, sessions: Mapping[str, Any], name: str, threads: int | None = None) -> None:
        self.name, self.threads, self._sessions = name, threads or count_available_cores(), sessions
        self._input_names = {stage: [value.name for value in s.get_inputs()] for stage, s in sessions.items()}
        self._output_names = {stage: [value.name for value in s.get_outputs()] for stage, s in sessions.items()}
        self._pools: dict[int, Executor] = {}

    @property
    def pool(self) -> Executor | None:
        """One pool per process, since a forked child has none of its parent's threads."""
        if os.getpid() not in self._pools:
            self._pools[os.getpid()] = ThreadPoolExecutor(self.threads, thread_name_prefix="lagcn-onnx")
        return self._pools[os.getpid()]

    def run_stage(self, stage: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        """Return a stage's outputs by name."""
        outputs = self._sessions[stage].run(None, {name: arrays[name] for name in self._input_names[stage]})
        return dict(zip(self._output_names[stage], outputs, strict=True))

    def encode(self, arrays: dict[str, np.ndarray]) -> EncoderOutput:
        """Run the encoder."""
        return EncoderOutput(**self.run_stage("encode", arrays))

    def classify(self, states: Any, arrays: dict[str, np.ndarray]) -> ClassifierOutput:
        """Run the per-aspect steps."""
        return ClassifierOutput(**self.run_stage("classify", {"states": states, **arrays}))


class CheckpointOnnxBackend(OnnxBackend):
    """The backend of a checkpoint. It pickles as a reference to that checkpoint, since sessions do not pickle.

    Args:
        checkpoint: The model.
        int8: Whether to run in int8, if the model passed that check.
        threads: As for `OnnxBackend`.
    """

    def __init__(self, checkpoint: Checkpoint, int8: bool = True, threads: int | None = None) -> None:
        self._arguments = checkpoint, int8, threads
        graphs = get_or_build_graph_file(checkpoint).graphs
        name = INT8 if int8 and INT8 in graphs else FP32
        with translate_model_errors(checkpoint.directory):
            sessions = create_sessions(graphs[name], read_weights(checkpoint.directory / WEIGHTS_FILE))
        super().__init__(sessions, name, threads)

    def __reduce__(self) -> tuple[Callable[..., CheckpointOnnxBackend], tuple[Any, ...], dict[str, int]]:
        return CheckpointOnnxBackend, self._arguments, {"max_batch_tokens": self.max_batch_tokens}
