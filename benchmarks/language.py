"""Measures language routing on real reviews.

    python -m benchmarks.language --reviews DIR [--split development]

DIR holds `en_*.jsonl` and `pt_*.jsonl`. Even lines are the development half, on which the thresholds were chosen, and
odd lines the test half. A file's prefix is taken as the truth, so its few reviews in other languages count as errors.
The sentences of `other_languages.tsv` are model-written.
"""

from __future__ import annotations

import argparse
import json
import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

import regex

from lagcn.runtime.language import detect_languages
from lagcn.runtime.resolution import BUNDLED_MODELS

SPLITS = ("development", "test")


def read_half(directory: Path, language: str, split: str) -> list[str]:
    """Return one half of a language's reviews, shuffled."""
    texts = []
    for path in sorted(directory.glob(f"{language}_*.jsonl")):
        lines = path.read_bytes().splitlines()[SPLITS.index(split) :: 2]
        texts += [json.loads(line)["text"] for line in lines]
    random.Random(0).shuffle(texts)
    return texts


def select_samples(texts: Sequence[str], limit: int) -> Iterator[tuple[str, list[str]]]:
    """Return named samples by length. The files have no review under three words, so first clauses stand in."""
    clauses = dict.fromkeys(regex.split(r"[.!,\n]", text)[0] for text in texts)
    yield "first clauses of 1-2 words", [text for text in clauses if 1 <= len(text.split()) <= 2][:limit]
    for low, high in ((3, 5), (6, 12), (13, 10_000)):
        name = f"reviews of {low}-{high} words" if high < 10_000 else f"reviews of {low} words or more"
        yield name, [text for text in texts if low <= len(text.split()) <= high][:limit]


def measure_sample(texts: Sequence[str], language: str | None) -> str:
    """Return the table cells for texts whose true language is `language`."""
    start = time.process_time()
    detections = list(map(detect_languages, texts))
    microseconds = (time.process_time() - start) / len(texts) * 1e6
    languages = [{d.language, *(span.language for span in d.exceptions)} for d in detections]
    rates = (
        fmean(detection.language == language for detection in detections),
        fmean(not found <= set(BUNDLED_MODELS) for found in languages),
        fmean(found >= set(BUNDLED_MODELS) for found in languages),
    )
    return " | ".join([f"{len(texts):,}", *(f"{rate:.2%}" for rate in rates), f"{microseconds:.0f}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--reviews", type=Path, required=True, metavar="DIR")
    parser.add_argument("--split", choices=SPLITS, default="test")
    parser.add_argument("--limit", type=int, default=3000, help="the largest size of a sample")
    args = parser.parse_args()
    detect_languages("Load the detector before timing it.")
    print("| Sample | Texts | Right model | Error, in whole or part | Both models | µs per text |")
    print("|---|---|---|---|---|---|")
    halves = {language: read_half(args.reviews, language, args.split) for language in BUNDLED_MODELS}
    for language, texts in halves.items():
        for name, sample in select_samples(texts, args.limit):
            print(f"| {language}, {name} | {measure_sample(sample, language)} |")
    short = [[text for text in texts if 3 <= len(text.split()) <= 12][: args.limit] for texts in halves.values()]
    joined = [f"{first.rstrip('. ')}. {second}" for first, second in zip(*short, strict=False)]
    print(f"| a short en review, then a short pt one | {measure_sample(joined, None)} |")
    lines = Path(__file__).with_name("other_languages.tsv").read_text(encoding="utf-8").splitlines()
    others = [line.split("\t")[1] for line in lines[SPLITS.index(args.split) :: 2]]
    print(f"| one sentence in another language | {measure_sample(others, None)} |")


if __name__ == "__main__":
    main()
