import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from texts import REVIEWS

from lagcn.preprocess.readers import read_records
from lagcn.records_lagcn import Record
from lagcn.runtime import cache
from lagcn.runtime.checkpoint import BUNDLED_MODELS, GRAPH_FILE, WEIGHTS_FILE, Checkpoint
from lagcn.runtime.graph_file import INT8, GraphFile, compute_source_digest
from lagcn.runtime.loading import load_predictor
from lagcn.runtime.weights import quantize_matrices, read_weights


@pytest.mark.parametrize("name", BUNDLED_MODELS)
def test_a_bundled_graph_file_is_current_small_and_int8(name):
    checkpoint = Checkpoint.find(name)
    path = checkpoint.directory / GRAPH_FILE
    graph_file = GraphFile.read(path)
    assert graph_file.source_digest == compute_source_digest(checkpoint), f"run python -m lagcn.exporters.build {name}"
    assert INT8 in graph_file.graphs and path.stat().st_size < 500_000


@pytest.mark.parametrize("name", BUNDLED_MODELS)
def test_bundled_graphs_compute_what_the_current_model_code_does(name, assert_equal_records):
    """If this fails after a change to the model, increment GRAPH_FORMAT_VERSION and export again."""
    predictors = (load_predictor(name, runtime=runtime, device="cpu") for runtime in ("onnx-fp32", "torch"))
    assert_equal_records(*([record.to_dict() for record in p(map(Record, REVIEWS))] for p in predictors))


def test_a_run_in_an_empty_home_directory_writes_nothing(tmp_path):
    environment = {"HOME": str(tmp_path), "PYTHONPATH": ":".join(sys.path)}
    command = [sys.executable, "-P", "-m", "lagcn", "predict", "--device", "cpu", "--text", "Great pasta."]
    output = subprocess.check_output(command, env=environment, cwd=tmp_path)
    assert json.loads(output)["aspects"][0]["label"] == "positive"
    assert list(tmp_path.rglob("*")) == []


@pytest.fixture
def exports(monkeypatch, tmp_path):
    """The directories that were exported, by a stand-in that writes an empty graph file."""
    directories = []

    def export(checkpoint, output_path):
        directories.append(checkpoint.directory)
        output_path.write_bytes(GraphFile(compute_source_digest(checkpoint), {}).to_bytes())

    monkeypatch.setenv("LAGCN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "_run_export", export)
    return directories


@pytest.mark.parametrize(
    ("change", "is_stale"), [("provenance", False), ("max_hops", True), ("weights", True), ("truncation", True)]
)
def test_a_stale_or_corrupt_graph_file_is_never_used(format_1, exports, change, is_stale):
    content = GraphFile(compute_source_digest(Checkpoint.find(format_1)), {"own": {}}).to_bytes()
    (format_1 / GRAPH_FILE).write_bytes(content[:-30] if change == "truncation" else content)
    if change == "weights":
        (format_1 / WEIGHTS_FILE).write_bytes((format_1 / WEIGHTS_FILE).read_bytes()[:-2] + b"\1\2")
    elif change != "truncation":
        config = json.loads((format_1 / "config.json").read_text())
        (format_1 / "config.json").write_text(json.dumps({**config, change: 2}))
    for _ in range(2):
        assert ("own" not in cache.get_or_build_graph_file(Checkpoint.find(format_1)).graphs) == is_stale
    assert len(exports) == is_stale


def test_a_corrupt_cache_entry_is_rebuilt(format_1, exports, tmp_path):
    cache.get_or_build_graph_file(Checkpoint.find(format_1))
    [path] = (tmp_path / "cache").rglob("*.npz")
    path.write_text("truncated")
    cache.get_or_build_graph_file(Checkpoint.find(format_1))
    assert len(exports) == 2


@pytest.mark.slow
def test_a_format_1_checkpoint_is_exported_to_the_cache(format_1, assert_equal_records):
    file_names = sorted(format_1.iterdir())
    predictor = pickle.loads(pickle.dumps(load_predictor(format_1, runtime="onnx-fp32")))
    expected = map(json.loads, (format_1 / "predictions.jsonl").read_text(encoding="utf-8").splitlines())
    assert_equal_records([record.to_dict() for record in predictor(read_records(format_1 / "inputs.jsonl"))], expected)
    assert sorted(format_1.iterdir()) == file_names


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32])
def test_read_weights_equals_pytorch(tmp_path, dtype):
    save_file({"weight": torch.randn(3, 5).to(dtype)}, tmp_path / WEIGHTS_FILE)
    expected = load_file(tmp_path / WEIGHTS_FILE)["weight"].float().numpy()
    np.testing.assert_array_equal(read_weights(tmp_path / WEIGHTS_FILE)["weight"], expected, strict=True)


def test_quantize_matrices_preserves_the_product_despite_an_outlier_channel():
    generator = np.random.default_rng(0)
    inputs, matrix = generator.normal(size=(20, 64)), generator.normal(size=(64, 96))
    inputs[:, 3] *= 50
    arrays = quantize_matrices("x", {"w": matrix}, np.abs(inputs).max(0))
    product = (inputs * arrays["x.balance"]) @ arrays["x.w.q"] * arrays["x.w.scale"]
    assert np.abs(arrays["x.w.q"]).max() == 63
    assert np.linalg.norm(product - inputs @ matrix) < 0.02 * np.linalg.norm(inputs @ matrix)
