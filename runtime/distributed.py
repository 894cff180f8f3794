"""Distributes a stream of records among the processes of `accelerate launch`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain

import torch
from accelerate import PartialState
from accelerate.utils import broadcast_object_list, gather_object

from lagcn.errors_lagcn import LAGCNError
from lagcn.records_lagcn import Record
from lagcn.streaming_lagcn import CHUNK_CHARACTERS, PredictFunction, split_into_chunks


class DistributedPredictor:
    """The main process reads and writes; every process predicts its shard of each chunk."""

    def __init__(self) -> None:
        self.state = PartialState(cpu=not torch.cuda.is_available())

    def run_main(self, predict: PredictFunction, records: Iterable[Record]) -> Iterator[Record]:
        """On the main process, return the predictions for `records`, in order."""
        for chunk in split_into_chunks(records, CHUNK_CHARACTERS * self.state.num_processes):
            broadcast_object_list([chunk])
            shards = self._predict_and_gather(predict, chunk)
            if errors := [shard for shard in shards if isinstance(shard, LAGCNError)]:
                raise errors[0]
            yield from chain.from_iterable(shard for shard in shards if isinstance(shard, list))

    def run_worker(self, predict: PredictFunction) -> None:
        """On any other process, predict shards until the main process calls `stop_workers`."""
        while (chunk := broadcast_object_list([None])[0]) is not None:
            self._predict_and_gather(predict, chunk)
        self.state.destroy_process_group()

    def stop_workers(self) -> None:
        """On the main process, make every `run_worker` return."""
        broadcast_object_list([None])
        self.state.destroy_process_group()

    def _predict_and_gather(self, predict: PredictFunction, chunk: list[Record]) -> list[list[Record] | LAGCNError]:
        rank, count = self.state.process_index, self.state.num_processes
        try:
            return gather_object([list(predict(chunk[len(chunk) * rank // count : len(chunk) * (rank + 1) // count]))])
        except LAGCNError as error:
            return gather_object([error])
