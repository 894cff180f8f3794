"""Finds a checkpoint's graph file: beside its weights, or else in the cache, where it is built on first use."""

from __future__ import annotations

import logging
import subprocess
import sys
from pathlib import Path

from lagcn.errors_lagcn import ModelError, OutputError
from lagcn.runtime.checkpoint import GRAPH_FILE, Checkpoint
from lagcn.runtime.graph_file import GraphFile, compute_source_digest
from lagcn.utils.extras import require_pytorch
from lagcn.utils.paths import get_cache_directory

logger = logging.getLogger(__name__)

EXPECTED_ERROR_STATUS = 2  # of the export process, whose last line of standard error is then the message


def get_or_build_graph_file(checkpoint: Checkpoint) -> GraphFile:
    """Return graphs that were exported from exactly this checkpoint's weights and architecture.

    Args:
        checkpoint: The model.

    Returns:
        Its own graph file, unless that is missing, corrupt or stale; otherwise the cached one, which one process
        builds with PyTorch while the others wait.
    """
    digest = compute_source_digest(checkpoint)
    own_path, cached_path = checkpoint.directory / GRAPH_FILE, get_cache_directory() / "graphs" / f"{digest}.npz"
    if graph_file := _read_if_current(own_path, digest) or _read_if_current(cached_path, digest):
        return graph_file
    cause = f"{own_path} is {'corrupt, or was exported from other weights' if own_path.exists() else 'missing'}"
    require_pytorch(f"{cause}, and exporting it")
    from filelock import FileLock

    try:
        cached_path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(cached_path.with_suffix(".lock")):
            if graph_file := _read_if_current(cached_path, digest):
                return graph_file
            logger.warning("%s; exporting the model to the cache, once", cause)
            _run_export(checkpoint, cached_path)
            return GraphFile.read(cached_path)
    except OSError as error:
        raise OutputError(f"cannot write to the cache ({error}); set LAGCN_CACHE, or set `runtime` to torch") from error


def _read_if_current(path: Path, source_digest: str) -> GraphFile | None:
    try:
        graph_file = GraphFile.read(path)
    except Exception:  # a corrupt archive raises the errors of zipfile, zlib, NumPy or json
        return None
    return graph_file if graph_file.source_digest == source_digest else None


def _run_export(checkpoint: Checkpoint, output_path: Path) -> None:
    # In a subprocess, so that the exporter's memory, logging and threads end with it.
    arguments = ["-m", "lagcn.exporters.build", str(checkpoint.directory.resolve()), "--output", str(output_path)]
    result = subprocess.run(
        [sys.executable, "-P", *arguments], capture_output=True, text=True, stdin=subprocess.DEVNULL
    )
    if result.returncode:
        cause = (result.stderr.strip().splitlines() or [f"exit status {result.returncode}"])[-1]
        is_expected = result.returncode == EXPECTED_ERROR_STATUS
        raise ModelError(cause if is_expected else f"the ONNX export failed ({cause}); set `runtime` to torch")
    logger.warning("%s", result.stdout.strip())
