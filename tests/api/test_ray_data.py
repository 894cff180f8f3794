import os
import signal
from pathlib import Path
from unittest.mock import patch

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from texts import REVIEWS

from lagcn import InputError, OutputError, Predictor
from lagcn.api import ray_data

pytestmark = pytest.mark.slow
ROW_COUNT, FATAL_ROW = 240, 130


@pytest.fixture(scope="module")
def cluster():
    # At Ray's default priority, workers starve on a busy machine.
    with patch.dict(os.environ, RAY_worker_niceness="0"), ray_data.connect_to_ray(cpu_count=3):
        yield


@pytest.fixture
def input_table(tmp_path):
    texts = [f"{REVIEWS[row % len(REVIEWS)]} {row}" if row % 50 else None for row in range(ROW_COUNT)]
    table = pa.table({"id": range(ROW_COUNT), "review": texts})
    (tmp_path / "input").mkdir()
    for start in range(0, ROW_COUNT, 40):
        pq.write_table(table[start : start + 40], tmp_path / "input" / f"{start:03}.parquet")
    return table


def test_the_local_cluster_is_on_loopback_and_has_no_api_server(cluster):
    import psutil
    import ray
    from ray._common.usage.usage_lib import usage_stats_enabled

    assert not usage_stats_enabled()
    assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
    program_names = {Path(part).name for child in psutil.Process().children() for part in child.cmdline()[:3]}
    assert "raylet" in program_names and "dashboard.py" not in program_names


def test_killing_one_of_two_workers_loses_and_repeats_no_row(cluster, input_table, tmp_path, monkeypatch):
    class CrashingPredictor(ray_data.RayPredictor):
        def __call__(self, batch):
            import ray

            output = super().__call__(batch)
            (tmp_path / f"{ray.get_runtime_context().get_actor_id()}.worker").touch()
            if FATAL_ROW in batch["id"].to_pylist() and not (tmp_path / "killed").exists():
                (tmp_path / "killed").touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return output

    CrashingPredictor.__module__ = "__main__"  # so that it is pickled by value: workers cannot import this file
    monkeypatch.setattr(ray_data, "RayPredictor", CrashingPredictor)
    monkeypatch.setattr(ray_data, "_MIN_ROWS_PER_FILE", 100)
    paths = str(tmp_path / "input"), str(tmp_path / "output")
    ray_data.predict_parquet_directory(*paths, workers=2, batch_size=10, text_column="review", device="cpu")
    assert (tmp_path / "killed").exists() and len(list(tmp_path.glob("*.worker"))) == 2
    expected = Predictor(device="cpu").predict_arrow(input_table, "review")
    assert pq.read_table(tmp_path / "output").to_pylist() == expected.to_pylist()
    assert (tmp_path / "output" / "_SUCCESS").exists()


@pytest.mark.parametrize(
    ("directory_names", "arguments", "error_type", "message"),
    [
        (("input", "input"), {}, OutputError, "is not empty"),
        (("missing", "output"), {}, InputError, "cannot read"),
        (("input", "output"), {}, InputError, "but the columns are"),
        (("input", "output"), {"text_column": "review", "workers": 3}, InputError, "fit only 2"),
    ],
)
def test_invalid_arguments_fail_before_any_actor_starts(
    cluster, input_table, tmp_path, directory_names, arguments, error_type, message
):
    with pytest.raises(error_type, match=message):
        ray_data.predict_parquet_directory(*(str(tmp_path / name) for name in directory_names), **arguments)
    assert not (tmp_path / "output").exists()
