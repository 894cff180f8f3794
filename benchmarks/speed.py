"""Times our whole path, raw text to records, beside the peers' encoders: one run, the same text, all cores."""

from __future__ import annotations

import argparse
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from statistics import median

import onnx
from transformers import pipeline

import lagcn
from lagcn.batching_lagcn import build_encoder_arrays
from lagcn.exporters.standalone import export_onnx_directory
from lagcn.mentions_lagcn import build_document
from lagcn.options_lagcn import PredictionOptions
from lagcn.predictor_lagcn import RecordPredictor
from lagcn.preprocess.readers import read_records
from lagcn.preprocess.readers.topics import read_topics
from lagcn.records_lagcn import Record
from lagcn.runtime.checkpoint import Checkpoint
from lagcn.runtime.loading import load_predictor, load_segmenter
from lagcn.runtime.onnx_backend import OnnxBackend, create_session

from .experiment import format_table
from .peers import time_peers

OURS = "lagcn, English, with implicit aspects and 50 topics"
TOPIC_LISTS = ("restaurant", "hotel", "product", "app", "airline", "employer")


def measure_median_seconds(
    run: Callable[[], object], repeats: int, before: Callable[[], object] = lambda: None
) -> float:
    times = []
    for _ in range(repeats):
        before()
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return median(times)


def time_whole_path(name: str, texts: Sequence[str], *, topics: bool = True) -> float:
    """Return the median seconds from raw text to records, with every head that the model has and 50 topics."""
    predictor = load_predictor(name, device="cpu")
    names = dict.fromkeys(topic.name for list_name in TOPIC_LISTS for topic in read_topics(list_name))
    options = PredictionOptions.from_arguments(
        topics=list(names)[:50] if topics and "topics" in predictor.task_names else None
    )

    def clear_word_cache() -> None:
        predictor.segmenter = load_segmenter(Checkpoint.find(name))

    return measure_median_seconds(
        lambda: [r.to_dict() for r in predictor(map(Record, texts), options)], 5, clear_word_cache
    )


def time_encoder(predictor: RecordPredictor, texts: Sequence[str]) -> float:
    """The same int8 encoder and threads on ready-made batches, with no head, decoding or text handling."""
    with tempfile.TemporaryDirectory() as directory:
        export_onnx_directory(Checkpoint.find("en"), Path(directory))
        extractor = onnx.utils.Extractor(onnx.load(Path(directory, "encode.onnx")))
    graph = extractor.extract_model(["input_ids", "word_ids", "word_mask"], ["states"])
    backend = OnnxBackend({"encode": create_session(graph.SerializeToString())}, "")
    segments = [segment for text in texts for segment in predictor.segmenter.split(Record(text))]
    batches, pool = (
        [build_encoder_arrays(predictor.segmenter, batch) for batch in predictor.split_into_batches(segments)],
        backend.pool,
    )
    assert pool is not None
    return measure_median_seconds(
        lambda: list(pool.map(lambda arrays: backend.run_stage("encode", arrays), batches)), 5
    )


def time_stock_pipeline(texts: Sequence[str]) -> float:
    with tempfile.TemporaryDirectory() as directory:
        lagcn.load("en", runtime="torch").save_pretrained(directory)
        pipe = pipeline("aspect-sentiment", model=directory, trust_remote_code=True, device="cpu")  # type: ignore[call-overload]
        return measure_median_seconds(lambda: pipe(list(texts)), 1)


def list_sentence_shapes(predictor: RecordPredictor, records: Sequence[Record]) -> list[tuple[int, int]]:
    """Return each sentence's token count and named aspect count: the reference's, or else the extracted."""
    labelled = records if records[0].aspects is not None else predictor(records, PredictionOptions(implicit=False))
    segments = (segment for record in labelled for segment in build_document(predictor.segmenter, record).segments)
    return [(segment.token_count + 2, len(segment.mentions or ())) for segment in segments]


def measure_rates(records: Sequence[Record]) -> dict[str, float]:
    """Return each system's sentences per second."""
    predictor, texts = load_predictor("en", device="cpu"), [record.text for record in records]
    shapes = list_sentence_shapes(predictor, records)
    seconds = {OURS: time_whole_path("en", texts), "our encoder alone": time_encoder(predictor, texts)}
    seconds["lagcn without topics"] = time_whole_path("en", texts, topics=False)
    seconds["lagcn as a stock `pipeline` (PyTorch fp32)"] = time_stock_pipeline(texts)
    return {name: len(shapes) / elapsed for name, elapsed in (seconds | time_peers(shapes)).items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data_dir", type=Path, default=Path("data"))
    args = parser.parse_args()
    sentences = list(read_records(args.data_dir / "semeval2014/xml/Restaurants_Test_Gold.xml"))
    reviews = [
        r for path in sorted(args.data_dir.glob("unlabelled/en_*.jsonl")) for r in islice(read_records(path), 30)
    ]
    rates = [measure_rates(records) for records in (sentences, reviews)]
    rows = [
        [name, *(cell for r in rates for cell in (f"{r[name]:,.1f}", f"{r[OURS] / r[name]:.2f}"))] for name in rates[0]
    ]
    print(format_table(["", "Test sentences/s", "Our ratio", "Review sentences/s", "Our ratio"], rows))
    portuguese = [record.text for record in islice(read_records(args.data_dir / "unlabelled/pt_products.jsonl"), 700)]
    for name, texts in (("en", [review.text for review in reviews]), ("pt", portuguese)):
        words = sum(len(text.split()) for text in texts)
        print(f"{name}: {words / time_whole_path(name, texts):,.0f} words/s on reviews")


if __name__ == "__main__":
    main()
