"""Load on our own `lagcn serve --no-ui`, on loopback: idle latency, throughput under 32 clients, and memory."""

from __future__ import annotations

import argparse
import asyncio
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

import psutil

from lagcn.preprocess.readers import read_records

CLIENT_COUNT = 32
COMMAND = (sys.executable, "-m", "lagcn")


@contextmanager
def start_server(flags: Sequence[str]) -> Iterator[tuple[int, psutil.Process]]:
    """Yield the port and the process of a new server."""
    command = [*COMMAND, "serve", "--no-ui", "--host", "127.0.0.1", "--port", "0", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            matches = (re.search(r"127\.0\.0\.1:(\d+)", line) for line in process.stderr or ())
            yield int(next(filter(None, matches))[1]), psutil.Process(process.pid)
        finally:
            process.terminate()


async def run_client(port: int, texts: Iterator[str]) -> list[float]:
    """Post one text per request and return the latencies. An HTTP library would take the server's cores."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    latencies = []
    for text in texts:
        body, start = json.dumps({"inputs": text}).encode(), time.perf_counter()
        writer.write(b"POST /predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body))
        header = await reader.readuntil(b"\r\n\r\n")
        content = await reader.readexactly(int(header.partition(b"content-length:")[2].split()[0]))
        latencies.append(time.perf_counter() - start)
        if header.split()[1] != b"200" or json.loads(content)[0]["text"] != text:
            raise RuntimeError(f"unexpected response: {header!r} {content[:200]!r}")
    writer.close()
    return latencies


def post_texts(port: int, texts: Iterable[str], client_count: int) -> tuple[float, list[float]]:
    """Share the texts among concurrent clients, and return the total seconds and each request's latency."""

    async def run_clients() -> list[list[float]]:
        pending_texts = iter(texts)
        return await asyncio.gather(*(run_client(port, pending_texts) for _ in range(client_count)))

    start = time.perf_counter()
    latencies = [latency for own in asyncio.run(run_clients()) for latency in own]
    return time.perf_counter() - start, latencies


def time_batch_command(texts: Sequence[str], flags: Sequence[str]) -> float:
    """Return the seconds that `lagcn predict` takes, with its start-up."""
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "reviews.jsonl")
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        start = time.perf_counter()
        subprocess.run([*COMMAND, "predict", path, "-o", f"{path}.out.jsonl", *flags], check=True, capture_output=True)
        return time.perf_counter() - start


def format_latencies(latencies: Sequence[float]) -> str:
    """Return the median and the 99th percentile."""
    return f"median {1000 * median(latencies):.1f} ms, p99 {1000 * quantiles(latencies, n=100)[-1]:.1f} ms"


def main() -> None:
    """Print the measurements."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data_dir", type=Path, default=Path("data"))
    parser.add_argument("--model", help="default: routing by language, as in both commands")
    parser.add_argument("--review_count", type=int, default=3000, help="per throughput measurement")
    parser.add_argument("--request_count", type=int, default=100_000, help="for the memory measurement; 0 skips it")
    args = parser.parse_args()
    flags = ["--model", args.model] if args.model else []
    sentences = [record.text for record in read_records(args.data_dir / "semeval2014/xml/Restaurants_Test_Gold.xml")]
    files = [read_records(path) for path in sorted(args.data_dir.glob("unlabelled/en_*.jsonl"))]
    reviews = [record.text for records in zip(*files, strict=False) for record in records]
    startup_seconds = min(time_batch_command(sentences[:1], flags) for _ in range(3))
    with start_server(flags) as (port, process):
        print(f"One sentence on an idle server: {format_latencies(post_texts(port, sentences[:300], 1)[1])}")
        for name, source in (("whole reviews", reviews), ("single sentences", sentences)):
            texts = list(islice(cycle(source), args.review_count))
            batch_seconds = time_batch_command(texts, flags)
            seconds, latencies = post_texts(port, texts, CLIENT_COUNT)
            print(
                f"{CLIENT_COUNT} clients, {len(texts):,} {name}: {len(texts) / seconds:,.0f} requests/s, "
                f"{format_latencies(latencies)}; {batch_seconds / seconds:.0%} of the throughput of `lagcn predict`, "
                f"or {(batch_seconds - startup_seconds) / seconds:.0%} without its start-up"
            )
        # The number makes every text new, so that a cache that grows with the texts would show.
        numbered = (f"{text} Order {number}." for number, text in enumerate(cycle(sentences)))
        for step in range(1, 11 if args.request_count else 0):
            post_texts(port, islice(numbered, args.request_count // 10), CLIENT_COUNT)
            print(f"After {step * args.request_count // 10:,} requests: {process.memory_info().rss / 1e6:,.0f} MB")


if __name__ == "__main__":
    main()
