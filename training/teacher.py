"""Runs a checkpoint over many records, in cached chunks that processes and ranks share."""

from __future__ import annotations

import json
import multiprocessing
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from accelerate import PartialState
from tqdm import tqdm

from lagcn.options_lagcn import PredictionOptions
from lagcn.predictor_lagcn import RecordPredictor
from lagcn.preprocess.parsers import get_predictor
from lagcn.records_lagcn import Record
from lagcn.runtime.checkpoint import Checkpoint
from lagcn.utils.atomic import open_atomic
from lagcn.utils.hashing import compute_digest
from lagcn.utils.paths import get_cache_directory

_CHUNK_RECORDS = 4000


@dataclass(frozen=True)
class Teacher:
    """A checkpoint whose predictions are training targets. `process_count` workers label chunks concurrently."""

    checkpoint: Checkpoint
    device: str
    bf16: bool
    process_count: int | None = None

    @cached_property
    def _digest(self) -> str:
        return self.checkpoint.compute_digest()

    @property
    def task_names(self) -> Sequence[str]:
        """The checkpoint's trained tasks."""
        return self.checkpoint.config["trained_heads"]

    @property
    def predictor(self) -> RecordPredictor:
        """The checkpoint's predictor, loaded once per process."""
        return get_predictor(str(self.checkpoint.directory), self._digest, self.device, self.bf16)

    def predict(self, records: Sequence[Record]) -> list[Record]:
        """Return the prediction for each record, with embeddings if the checkpoint has a topic head."""
        lines = [json.dumps(record.to_dict()) for record in records]
        chunks = [lines[start : start + _CHUNK_RECORDS] for start in range(0, len(lines), _CHUNK_RECORDS)]
        # Each rank fills its share of the cache, so no rank waits long enough for a barrier to time out.
        state = PartialState()
        if state.num_processes > 1:
            list(self._label_chunks(chunks[state.process_index :: state.num_processes]))
            state.wait_for_everyone()
        paths = tqdm(self._label_chunks(chunks), total=len(chunks), desc="Teacher labelling", unit=" chunks", delay=2)
        return [record for path in paths for record in _read_chunk(path)]

    def _label_chunks(self, chunks: Sequence[list[str]]) -> Iterator[Path]:
        if not self.process_count or len(chunks) < 2 or all(self._get_path(chunk).exists() for chunk in chunks):
            yield from map(self._label_chunk, chunks)
            return
        # Forked workers cannot use CUDA.
        with ProcessPoolExecutor(self.process_count, multiprocessing.get_context("spawn")) as pool:
            yield from pool.map(self._label_chunk, chunks)

    def _get_path(self, lines: list[str]) -> Path:
        return get_cache_directory() / "teacher" / f"{compute_digest([], self._digest, *lines)}.jsonl"

    def _label_chunk(self, lines: list[str]) -> Path:
        path = self._get_path(lines)
        if not path.exists():
            options = PredictionOptions(return_embeddings="topics" in self.task_names)
            records = list(self.predictor((Record.from_dict(json.loads(line)) for line in lines), options))
            embeddings = [a.embedding for record in records for a in record.aspects or () if a.embedding is not None]
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            np.save(path.with_suffix(".npy"), np.array(embeddings, dtype=np.float16))
            with open_atomic(path) as stream:
                stream.writelines(json.dumps(record.to_dict()) + "\n" for record in records)
        return path


def _read_chunk(path: Path) -> Iterator[Record]:
    embeddings = iter(np.load(path.with_suffix(".npy")))
    for line in path.read_bytes().splitlines():
        record = Record.from_dict(json.loads(line))
        aspects = tuple(replace(a, embedding=next(embeddings, None)) if a.scores else a for a in record.aspects or ())
        yield replace(record, aspects=aspects)
