"""Checks a model on a GPU: float16 against float32, batch invariance, bfloat16 training and throughput.

    python -m benchmarks.gpu --model DIR --reviews reviews.jsonl

It prints one JSON object, and exits with status 1 if a check fails. `--device cpu` runs the same code without a GPU.
"""

from __future__ import annotations

import argparse
import json
import math
import multiprocessing
import sys
import time
import traceback
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import torch

from lagcn.options_lagcn import PredictionOptions
from lagcn.predictor_lagcn import RecordPredictor
from lagcn.records_lagcn import Record
from lagcn.runtime.agreement import compare_predictions
from lagcn.runtime.checkpoint import Checkpoint
from lagcn.runtime.loading import load_model, load_predictor, load_tokenizer

TOPICS = ("price", "service", "food", "cleanliness", "location", "delays", "quality", "overall")
MIN_AGREEMENT = 0.99  # of spans, labels and topics between float16 and float32
MAX_SCORE_DIFFERENCE = 0.01
TRAINING_STEPS = 20


def read_reviews(path: Path, count: int) -> list[Record]:
    """Return `count` texts of a JSON Lines file, repeated if it has fewer."""
    with path.open(encoding="utf-8") as file:
        return [Record(json.loads(line)["text"]) for line in islice(cycle(filter(str.strip, file)), count)]


def predict(predictor: RecordPredictor, records: Sequence[Record]) -> list[Record]:
    """Predict with every head that the model has."""
    topics = TOPICS if "topics" in predictor.task_names else None
    return list(predictor(records, PredictionOptions.from_arguments(topics=topics)))


def check_half_precision(args: argparse.Namespace) -> dict[str, Any]:
    """Compare float16 predictions with float32 ones."""
    records = read_reviews(args.reviews, args.check_reviews)
    reference, half = (
        predict(load_predictor(args.model, runtime="torch", device=args.device, dtype=dtype), records)
        for dtype in ("float32", "float16")
    )
    agreement = compare_predictions(reference, half)
    return {**vars(agreement), "passed": agreement.entry_count > 0 and agreement.lowest_rate >= MIN_AGREEMENT}


def check_batch_invariance(args: argparse.Namespace) -> dict[str, Any]:
    """Compare full batches with batches of one sentence. Only float32 must be identical: float16 can flip a tie."""
    records = read_reviews(args.reviews, max(1, args.check_reviews // 4))
    result: dict[str, Any] = {"passed": True}
    for dtype, min_rate in (("float32", 1.0), ("float16", MIN_AGREEMENT)):
        predictor = load_predictor(args.model, runtime="torch", device=args.device, dtype=dtype)
        batched = predict(predictor, records)
        predictor.backend.max_batch_tokens = 1
        agreement = compare_predictions(batched, predict(predictor, records))
        difference = agreement.max_score_difference if dtype == "float32" else agreement.mean_score_difference
        result[dtype] = vars(agreement)
        result["passed"] &= agreement.lowest_rate >= min_rate and difference <= MAX_SCORE_DIFFERENCE
    return result


def check_bfloat16_training(args: argparse.Namespace) -> dict[str, Any]:
    """Train on labels that contradict the model's: the first loss must match float32's, and the last be lower."""
    checkpoint = Checkpoint.find(args.model)
    predictor = load_predictor(checkpoint, runtime="torch", device=args.device)
    outputs = predict(predictor, read_reviews(args.reviews, 32))
    examples = list(islice(((r.text, a) for r in outputs for a in r.aspects or () if not a.implicit), 8))
    inputs = load_tokenizer(checkpoint)(
        [text for text, _ in examples], [aspect.aspect for _, aspect in examples], return_tensors="pt"
    ).to(args.device)
    label_ids = [(predictor.labels.index(str(aspect.label)) + 1) % len(predictor.labels) for _, aspect in examples]
    labels = torch.tensor(label_ids, device=args.device)
    torch.manual_seed(0)
    model: Any = load_model(checkpoint)
    model.to(args.device)
    autocast = partial(torch.autocast, model.device.type, dtype=torch.bfloat16)
    with torch.no_grad():
        float32_loss = model(**inputs, labels=labels).loss.item()
        with autocast():
            bfloat16_loss = model(**inputs, labels=labels).loss.item()
    optimizer, losses = torch.optim.AdamW(model.train().parameters(), lr=5e-5), []
    for _ in range(args.training_steps):
        with autocast():
            loss = model(**inputs, labels=labels).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        losses.append(round(loss.item(), 4))
    passed = math.isclose(float32_loss, bfloat16_loss, rel_tol=0.05) and losses[-1] < 0.8 * losses[0]
    return {"float32_loss": float32_loss, "bfloat16_loss": bfloat16_loss, "losses": losses, "passed": passed}


def time_prediction(args: argparse.Namespace, barrier: Any = None, **load_options: Any) -> tuple[int, float]:
    """Return the sentence count and the seconds of the whole path, from raw text to records, after a warm-up."""
    records = read_reviews(args.reviews, args.throughput_reviews)
    load_options = {"dtype": "float32" if args.device == "cpu" else "float16", **load_options}
    predictor = load_predictor(args.model, runtime="torch", device=args.device, **load_options)
    predict(predictor, records[: len(records) // 10])
    if barrier is not None:
        torch.set_num_threads(1)
        barrier.wait(timeout=120)
    start = time.perf_counter()
    predict(predictor, records)
    seconds = time.perf_counter() - start
    return sum(len(predictor.segmenter.split(record)) for record in records), seconds


def measure_throughput(args: argparse.Namespace) -> dict[str, Any]:
    """Return the sentences per second of one process, for each `max_batch_tokens`."""
    timings = {tokens: time_prediction(args, max_batch_tokens=tokens) for tokens in args.max_batch_tokens}
    return {f"{tokens} tokens per batch": round(count / seconds) for tokens, (count, seconds) in timings.items()}


def measure_parallel_throughput(args: argparse.Namespace) -> dict[str, Any]:
    """Return the sentences per second of several processes that share the device, as Ray actors would."""
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(args.processes, mp_context=context) as pool:
        barrier = manager.Barrier(args.processes)
        counts, seconds = zip(*pool.map(partial(time_prediction, args), [barrier] * args.processes), strict=True)
    return {f"{args.processes} processes": round(sum(counts) / max(seconds))}


CHECKS = {
    "float16_against_float32": check_half_precision,
    "batch_invariance": check_batch_invariance,
    "bfloat16_training": check_bfloat16_training,
    "sentences_per_second": measure_throughput,
    "parallel_sentences_per_second": measure_parallel_throughput,
}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="en")
    parser.add_argument("--reviews", type=Path, required=True, help="JSON Lines with a text field")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--checks", nargs="+", choices=CHECKS, default=list(CHECKS))
    parser.add_argument("--check-reviews", type=int, default=300, help="how many reviews are compared")
    parser.add_argument("--throughput-reviews", type=int, default=4000, help="how many reviews are timed")
    parser.add_argument("--training-steps", type=int, default=TRAINING_STEPS)
    parser.add_argument("--max-batch-tokens", type=int, nargs="+", default=[8192, 32768])
    parser.add_argument("--processes", type=int, default=8)
    args = parser.parse_args(argv)
    device_name = torch.cuda.get_device_name(args.device) if args.device.startswith("cuda") else args.device
    results: dict[str, Any] = {}
    for name in args.checks:
        try:
            results[name] = CHECKS[name](args)
        except Exception as error:  # reported, so that the other checks still run
            traceback.print_exc()
            results[name] = {"passed": False, "error": repr(error)}
        print(name, json.dumps(results[name]), file=sys.stderr, flush=True)
    print(json.dumps({"device": device_name, "torch": torch.__version__, **results}, indent=2))
    return int(not all(result.get("passed", True) for result in results.values()))


if __name__ == "__main__":
    sys.exit(main())
