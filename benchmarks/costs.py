"""What each interface costs: start-up, latency, large files, long texts, the map function and training."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import lagcn
from lagcn.configuration_lagcn import LAGCNConfig
from lagcn.preprocess.features import Featurizer, to_dataset
from lagcn.preprocess.parsers import Parser
from lagcn.preprocess.readers import read_records
from lagcn.runtime.checkpoint import Checkpoint
from lagcn.runtime.loading import load_segmenter
from lagcn.tasks_lagcn import LABELS
from lagcn.training.arguments import parse_arguments
from lagcn.training.run import build_trainer

from .experiment import RECIPES, format_table
from .pair_classifier import build_pair_trainer
from .speed import measure_median_seconds

Row = tuple[str, str]
# A small parent, since a child's peak memory starts from its parent's.
_MEASURE = (
    "import resource, subprocess, sys, time; start = time.perf_counter();"
    "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
)


def time_command(*arguments: object, **environment: str) -> str:
    argv = [sys.executable, "-c", _MEASURE, str(Path(sys.executable).with_name("lagcn")), *map(str, arguments)]
    seconds, megabytes = map(float, subprocess.check_output(argv, env=os.environ | environment).split())
    return f"{seconds:.2f} s, {megabytes:,.0f} MB"


def measure_inference_costs(data: Path, temporary_directory: Path) -> Iterator[Row]:
    one_text = ("predict", "--text", "Great pasta, rude waiter.")
    yield "`lagcn --help`", time_command("--help")
    yield "`lagcn predict --text`, first use", time_command(*one_text, LAGCN_CACHE=str(temporary_directory))
    pipe = lagcn.load("en", device="cpu")
    sentences = [record.text for record in islice(read_records(data / "mams/val.xml"), 200)]
    latency = median(measure_median_seconds(lambda text=text: pipe(text), 1) for text in sentences)  # type: ignore[misc]
    yield "`pipe(sentence)`, warm, median", f"{1000 * latency:.1f} ms"
    files = [read_records(path) for path in sorted(data.glob("unlabelled/en_*.jsonl"))]
    reviews = [record.text for records in zip(*files, strict=False) for record in records]
    inputs = {f"{count:,} whole reviews": list(islice(cycle(reviews), count)) for count in (300, 3000)}
    inputs |= {f"one text of {size:,} characters": [" ".join(reviews)[:size]] for size in (100_000, 1_000_000)}
    inputs["one word of 99,000 letters"] = ["a" * 99_000]
    for name, texts in inputs.items():
        (temporary_directory / "in.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        yield (
            f"`lagcn predict`, {name}",
            time_command("predict", temporary_directory / "in.jsonl", "-o", temporary_directory / "out.jsonl"),
        )


def measure_training_costs(data: Path, temporary_directory: Path) -> Iterator[Row]:
    checkpoint, records = Checkpoint.find("en"), list(read_records(data / "semeval2014/xml/Laptop_Train_v2.xml"))
    featurizer = Featurizer(load_segmenter(checkpoint), LAGCNConfig(**checkpoint.config), Parser("en"))
    start = time.perf_counter()
    rows = featurizer.apply(to_dataset(records, LABELS), cache=temporary_directory)
    yield "The map function, parsing included", f"{len(rows) / (time.perf_counter() - start):,.0f} rows/s"
    flags = ["--data_dir", data, "--output_dir", temporary_directory / "model", "--num_train_epochs", 0.25]
    argv = [*map(str, (RECIPES / "ablation.yaml", *flags)), "--eval_strategy", "no", "--save_strategy", "no"]
    ours = build_trainer(*parse_arguments(argv))[0]
    token_count = sum(ours.train_dataset["length"]) / 4  # type: ignore[index]
    yield "Training LA-GCN", f"{token_count / ours.train().metrics['train_runtime']:,.0f} text tokens/s"
    seconds = build_pair_trainer(*parse_arguments(argv)).train().metrics["train_runtime"]
    yield "Training a stock sentence-pair classifier on the same labels", f"{token_count / seconds:,.0f} text tokens/s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data_dir", type=Path, default=Path("data"))
    data = parser.parse_args().data_dir
    with tempfile.TemporaryDirectory() as temporary_directory:
        rows = [
            *measure_inference_costs(data, Path(temporary_directory)),
            *measure_training_costs(data, Path(temporary_directory)),
        ]
    print(format_table(["", "Cost"], rows))


if __name__ == "__main__":
    main()
