"""Merges concurrent requests into batches, so that the model's cost per call is shared."""

from __future__ import annotations

import asyncio
import logging
import traceback
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from lagcn.errors_lagcn import LAGCNError
from lagcn.options_lagcn import PredictionOptions
from lagcn.records_lagcn import Record
from lagcn.streaming_lagcn import split_into_chunks

if TYPE_CHECKING:
    from lagcn.predictor_lagcn import RecordPredictor
    from lagcn.runtime.router import Router

logger = logging.getLogger(__name__)

BATCH_CHARACTERS = 40_000  # bounds how long a small request waits behind a large one
WORKER_COUNT = 2  # one batch's text handling overlaps another's model calls
_MIN_OVERLAPPED_CHARACTERS = 4_000  # a smaller batch ends soon, and starting another beside it only fragments the queue


@dataclass(frozen=True, slots=True)
class _QueueItem:
    predictor: Router | RecordPredictor
    options: PredictionOptions
    records: list[Record]
    future: asyncio.Future[list[Record]]


class RequestBatcher:
    """Predicts whatever is queued as one batch. Batches grow with the load, and an idle server adds no delay.

    All methods run on the event loop.

    Args:
        observe_batch_size: Called with the number of records in each batch.
    """

    def __init__(self, observe_batch_size: Callable[[int], None]) -> None:
        self._observe_batch_size = observe_batch_size
        self._executor = ThreadPoolExecutor(WORKER_COUNT, "lagcn-batch")
        self._queue: deque[_QueueItem] = deque()
        self._running_sizes: list[int] = []

    async def predict(
        self,
        predictor: Router | RecordPredictor,
        records: Sequence[Record],
        options: PredictionOptions,
        is_disconnected: Callable[[], Awaitable[bool]],
    ) -> list[Record]:
        """Predict one request's records.

        Args:
            predictor: The requested model.
            records: The request's valid inputs. They are queued a few chunks at a time, between other requests.
            options: What to predict.
            is_disconnected: Whether the client has gone.

        Returns:
            One record per input record, in order. One that failed has its `error`.

        Raises:
            ConnectionResetError: If the client disconnected before the last chunk was queued.
        """
        outputs: list[Record] = []
        futures: deque[asyncio.Future[list[Record]]] = deque()
        for chunk in filter(None, split_into_chunks(records, BATCH_CHARACTERS)):
            if len(futures) == WORKER_COUNT:
                outputs += await futures.popleft()
                if await is_disconnected():
                    raise ConnectionResetError
            futures.append(asyncio.get_running_loop().create_future())
            self._queue.append(_QueueItem(predictor, options, chunk, futures[-1]))
            self._start_batch()
        for future in futures:
            outputs += await future
        return outputs

    def _start_batch(self) -> None:
        running = self._running_sizes
        if not self._queue or len(running) == WORKER_COUNT or 0 < sum(running) < _MIN_OVERLAPPED_CHARACTERS:
            return
        items, size = [], 0
        while self._queue and size < BATCH_CHARACTERS:
            items.append(self._queue.popleft())
            size += sum(len(record.text) + 40 for record in items[-1].records)
        self._observe_batch_size(sum(len(item.records) for item in items))
        running.append(size)
        batch = asyncio.get_running_loop().run_in_executor(self._executor, _predict_items, items)
        batch.add_done_callback(partial(self._finish_batch, size))

    def _finish_batch(self, size: int, batch: asyncio.Future[list[tuple[_QueueItem, list[Record]]]]) -> None:
        self._running_sizes.remove(size)
        self._start_batch()
        for item, outputs in batch.result():
            if not item.future.cancelled():
                item.future.set_result(outputs)


def _predict_items(items: Sequence[_QueueItem]) -> list[tuple[_QueueItem, list[Record]]]:
    groups = defaultdict(list)
    for item in items:
        groups[item.predictor, item.options].append(item)
    results = []
    for (predictor, options), group in groups.items():
        records = [record for item in group for record in item.records]
        outputs = iter(_predict_isolating_errors(partial(_predict, predictor, options), records))
        results += [(item, [next(outputs) for _ in item.records]) for item in group]
    return results


def _predict(predictor: Router | RecordPredictor, options: PredictionOptions, records: list[Record]) -> list[Record]:
    return predictor.submit(records, options).collect_results()


def _predict_isolating_errors(predict: Callable[[list[Record]], list[Record]], records: list[Record]) -> list[Record]:
    """Bisect a batch that raises, until only the records that cause the exception fail."""
    try:
        return predict(records)
    except Exception as error:
        if len(records) == 1:
            return [mark_failed(records[0], describe_exception(error))]
    middle = len(records) // 2
    return _predict_isolating_errors(predict, records[:middle]) + _predict_isolating_errors(predict, records[middle:])


def mark_failed(record: Record, message: str) -> Record:
    """Return the output record for an input that was not predicted."""
    return replace(record, aspects=(), complete=False, implicit_complete=False, error=message)


def describe_exception(error: Exception) -> str:
    """Return a message for the client. An unexpected exception is logged without its message, which may quote text."""
    if isinstance(error, LAGCNError):
        return str(error)
    logger.error("unexpected %s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    return f"internal error ({type(error).__name__}); the server's log has the traceback"
