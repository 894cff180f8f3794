import json
from pathlib import Path

import huggingface_hub
import pytest

from lagcn import ModelError
from lagcn.preprocess.readers import read_records
from lagcn.runtime.checkpoint import Checkpoint
from lagcn.runtime.loading import load_predictor
from lagcn.tasks_lagcn import FORMAT_VERSION


def edit_config(directory, edit):
    config = json.loads((directory / "config.json").read_text())
    edit(config)
    (directory / "config.json").write_text(json.dumps(config))


def test_a_format_1_checkpoint_gives_the_predictions_of_the_release_that_wrote_it(format_1, assert_equal_records):
    predictor = load_predictor(format_1, runtime="torch", device="cpu")
    expected = map(json.loads, (format_1 / "predictions.jsonl").read_text(encoding="utf-8").splitlines())
    assert_equal_records([record.to_dict() for record in predictor(read_records(format_1 / "inputs.jsonl"))], expected)


@pytest.mark.parametrize("name", ["predictions.jsonl", "predictions.csv"])
def test_format_1_prediction_files_open_whole(format_1, name):
    expected = list(map(json.loads, (format_1 / "predictions.jsonl").read_text(encoding="utf-8").splitlines()))
    assert [
        (record.text, [(aspect.aspect, aspect.start, aspect.label) for aspect in record.aspects])
        for record in read_records(format_1 / name)
    ] == [(row["text"], [(a["aspect"], a["start"], a["label"]) for a in row["aspects"]]) for row in expected]


def test_find_refuses_a_newer_format(format_1):
    edit_config(format_1, lambda config: config.update(format_version=FORMAT_VERSION + 1))
    with pytest.raises(ModelError, match=rf"newer lagcn \(format {FORMAT_VERSION + 1}\)"):
        Checkpoint.find(format_1)


@pytest.mark.parametrize("key", ["trained_heads", "id2label", "global_features", "use_gcn", "max_hops"])
def test_a_missing_config_key_is_a_model_error_that_names_it(format_1, key):
    edit_config(format_1, lambda config: config.pop(key))
    with pytest.raises(ModelError, match=f"no key '{key}'"):
        load_predictor(format_1)


@pytest.fixture
def downloads(monkeypatch, format_1):
    calls = []

    def download(repository, allow_patterns, **options):
        calls.append((repository, options))
        return str(format_1)

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    return calls


def test_find_passes_the_hub_options_even_beside_a_directory_named_like_the_owner(downloads, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("owner").mkdir()
    Checkpoint.find("owner/name@refs/pr/1")
    Checkpoint.find("owner/name", revision="v1", token="secret", cache_dir="models")
    assert downloads == [
        ("owner/name", {"revision": "refs/pr/1", "token": None, "cache_dir": None}),
        ("owner/name", {"revision": "v1", "token": "secret", "cache_dir": "models"}),
    ]


@pytest.mark.parametrize(
    ("name", "revision", "message"),
    [
        ("en@v1", None, "has no revision"),
        ("en", "v1", "has no revision"),
        ("owner/name@v1", "v2", "`revision` is 'v2'"),
        ("./runs/missing", None, "there is no model"),
        (Path("runs/missing"), None, "there is no model"),
        ("", None, "there is no model"),
    ],
)
def test_find_rejects_an_invalid_name_without_downloading(downloads, name, revision, message):
    with pytest.raises(ModelError, match=message):
        Checkpoint.find(name, revision=revision)
    assert not downloads


def test_find_opens_a_directory_with_an_at_sign_in_its_name(format_1):
    directory = format_1.rename(format_1.with_name("model@2"))
    assert Checkpoint.find(str(directory)).directory == directory
