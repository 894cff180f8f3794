"""Measure a report's CPU time, peak memory and page size, and the rate of false alarms on shuffled columns.

python -m lagcn.benchmarks.report PREDICTIONS.jsonl [--reviews 100000] [--shuffles 0] [-o OUT.html]
"""

from __future__ import annotations

import argparse
import os
import random
import resource
import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from lagcn.analytics.options import ReportOptions
from lagcn.analytics.review_store import open_review_store
from lagcn.analytics.summary import compute_summary
from lagcn.preprocess.readers import read_records
from lagcn.records_lagcn import Record
from lagcn.views.report import open_report

OPTIONS = ReportOptions(group_by=["branch"])


def generate_records(path: Path, count: int, seed: int) -> Iterator[Record]:
    """Repeat the file's predictions, each with a random date, rating and branch."""
    generator, remaining = random.Random(seed), count
    while remaining:
        for record in islice(read_records(path), remaining):
            day = date(2024, 1, 1) + timedelta(generator.randrange(730))
            [rating] = generator.choices(range(1, 6), [12, 5, 8, 20, 55])
            yield replace(record, fields={"date": str(day), "rating": rating, "branch": generator.randrange(30)})
            remaining -= 1


def has_alarm(records: Iterator[Record]) -> bool:
    """Return whether a page would call out any change, segment or association."""
    with open_review_store(records, OPTIONS) as store:
        summary = compute_summary(store)
    return (
        any(trend.change for trend in summary.trends)
        or any(row.is_significant for ranking in summary.segments for row in ranking.segments)
        or any(row.is_significant for row in summary.rating_associations)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("predictions", type=Path)
    parser.add_argument("--reviews", type=int, default=100_000)
    parser.add_argument("--shuffles", type=int, default=0, help="count false alarms on this many pages instead")
    parser.add_argument("-o", "--output", type=Path, help="keep the page")
    args = parser.parse_args()
    if args.shuffles:
        count = sum(has_alarm(generate_records(args.predictions, args.reviews, seed)) for seed in range(args.shuffles))
        print(f"false alarms on {count} of {args.shuffles} pages of {args.reviews:,} reviews")
        return
    with TemporaryDirectory() as directory:
        page = args.output or Path(directory, "report.html")
        with (
            open_report(generate_records(args.predictions, args.reviews, 0), OPTIONS) as report,
            page.open("w", encoding="utf-8") as page_stream,
            Path(os.devnull).open("w", encoding="utf-8") as null_stream,
        ):
            report.write_html(page_stream)
            report.write_json(null_stream)
            report.write_csv(null_stream)
        peak_megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"{args.reviews:,} reviews: {time.process_time():.0f} s of CPU, {peak_megabytes:.0f} MB of memory, "
            f"a page of {page.stat().st_size / 1e6:.1f} MB"
        )


if __name__ == "__main__":
    main()
