import json

import pytest
from texts import REVIEWS

from lagcn.benchmarks import gpu


@pytest.mark.slow
def test_the_gpu_check_runs_on_a_cpu_and_reports_a_failure(tmp_path, capsys, monkeypatch):
    (tmp_path / "reviews.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in REVIEWS))
    arguments = ["--device", "cpu", "--reviews", str(tmp_path / "reviews.jsonl"), "--check-reviews", "2", "--checks"]
    assert gpu.main([*arguments, "float16_against_float32", "batch_invariance"]) == 0
    assert json.loads(capsys.readouterr().out)["float16_against_float32"]["entry_count"] >= 2
    monkeypatch.setattr(gpu, "MIN_AGREEMENT", 1.1)
    assert gpu.main([*arguments, "float16_against_float32"]) == 1
