"""Push, load and serve, with the real huggingface_hub client and a loopback mock of the Hub."""

import io
import json
import os
import re
import runpy
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
import without_lagcn
from hub_server import READ_TOKEN, WRITE_TOKEN, Hub, Repo
from huggingface_hub import InferenceClient, ModelCard, constants
from huggingface_hub.errors import BadRequestError
from implicit_model import build_implicit_model
from packaging.requirements import Requirement
from tiny import tiny_encoder
from without_lagcn import ASPECTS, TEXTS, classify_aspects

import lagcn
from lagcn import LAGCNError, train
from lagcn.cli.main import main
from lagcn.hub.card import METRIC_TITLES, write_card
from lagcn.hub.provenance import OWN_DATA, Provenance
from lagcn.runtime.checkpoint import CHECKPOINT_FILES, GRAPH_FILE, Checkpoint
from lagcn.utils.paths import EXAMPLES_DIRECTORY, PACKAGE_DIRECTORY

REPO = "owner/tiny"
NO_GRAPH = "{use_gcn: false, use_lexical_attention: false, fusion_size: 12}"
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def hub():
    with Hub() as server:
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def run(hub, tmp_path_factory):
    """A real `train.py --push_to_hub`, from a local encoder and a file whose name must stay private."""
    root = tmp_path_factory.mktemp("confidential")
    data, directory = root / "acme-complaints.jsonl", root / "acme-model"
    data.write_bytes(b"".join((EXAMPLES_DIRECTORY / "train.jsonl").read_bytes().splitlines(keepends=True)[:40]))
    flags = ["--train_file", data, "--max_steps", 2, "--validation_fraction", 0.3, "--use_cpu", "true"]
    start = ["--encoder", tiny_encoder(root / "acme-encoder"), "--model_config", NO_GRAPH, "--save_half"]
    push = ["--output_dir", directory, "--push_to_hub", "--hub_model_id", REPO, "--hub_token", WRITE_TOKEN]
    environment = {
        **os.environ,
        **hub.build_environment(root / "home"),
        "HF_TOKEN": "",
        "LAGCN_CACHE": str(root / "cache"),
    }
    command = [sys.executable, *map(str, [PACKAGE_DIRECTORY / "train.py", *flags, *start, *push])]
    process = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr[-4000:]
    pipe = lagcn.load(directory, runtime="torch", device="cpu")
    return SimpleNamespace(
        directory=directory, data=data, flags=list(map(str, flags)), output=process.stdout, pipe=pipe
    )


@pytest.fixture(autouse=True)
def _configure_client(hub, monkeypatch, tmp_path):
    """Point this process's client at the mock. It read its environment when it was imported."""
    for name, value in {**hub.build_environment(tmp_path / "home"), "LAGCN_CACHE": str(tmp_path / "cache")}.items():
        monkeypatch.setenv(name, value)
    for name, value in {
        "ENDPOINT": hub.url,
        "HUGGINGFACE_CO_URL_TEMPLATE": hub.url + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_XET": True,
        "HF_HUB_ETAG_TIMEOUT": 10,
        "HF_HUB_DOWNLOAD_TIMEOUT": 10,
        "HF_HUB_DISABLE_TELEMETRY": True,
        "HF_HUB_CACHE": str(tmp_path / "home/hub"),
        "HF_TOKEN_PATH": str(tmp_path / "home/token"),
    }.items():
        monkeypatch.setattr(constants, name, value)
    monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", hub.url)
    monkeypatch.setattr("transformers.utils.hub._hf_api", None)  # a client that keeps the endpoint it was made with
    monkeypatch.setattr("transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path / "modules"))
    monkeypatch.syspath_prepend(tmp_path / "modules")
    monkeypatch.delitem(sys.modules, "transformers_modules", raising=False)  # it caches an earlier test's directory


@pytest.fixture
def model_copy(run, tmp_path):
    return shutil.copytree(run.directory, tmp_path / "copy", ignore=shutil.ignore_patterns("checkpoint-*"))


def get_pushed_card(hub, repo=REPO):
    return ModelCard(hub.repos[repo].files["README.md"].decode())


@pytest.fixture
def bundled_repository(hub, tmp_path):
    """The files of the English model after a public push."""
    if "owner/english" not in hub.repos:
        assert main(["push", "en", "owner/english", "--public"]) == 0
    return write_files(hub.repos["owner/english"], tmp_path / "english")


@pytest.fixture(scope="module")
def all_tasks_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("all_tasks")
    for part in build_implicit_model(directory / "encoder"):
        part.save_pretrained(directory / "model")
    return directory / "model"


def write_files(repo, directory):
    directory.mkdir()
    for name, content in repo.files.items():
        (directory / name).write_bytes(content)
    return directory


def update_json(path, **values):
    path.write_text(json.dumps(json.loads(path.read_text()) | values))


def load_handler(directory):
    return runpy.run_path(str(directory / "handler.py"))["EndpointHandler"](str(directory))


def remove_scores(entries):
    return [{key: value for key, value in entry.items() if "score" not in key} for entry in entries]


def test_training_pushes_one_complete_private_repository(hub, run):
    repo = hub.repos[REPO]
    code = {path.name for path in PACKAGE_DIRECTORY.glob("*_lagcn.py")}
    assert repo.files.keys() - {GRAPH_FILE} == {*CHECKPOINT_FILES, *code, "README.md", "handler.py", "requirements.txt"}
    assert (repo.private, repo.commits) == (True, 1)
    assert repo.files["model.safetensors"] == (run.directory / "model.safetensors").read_bytes()
    # Inference Endpoints installs these over its image, whose pinned versions must satisfy them.
    requirements = {item.name: item for item in map(Requirement, repo.files["requirements.txt"].decode().splitlines())}
    assert requirements.keys() == {"transformers", "torch", "numpy", "regex"}
    assert "4.57.6" in requirements["transformers"].specifier and "2.6.0" in requirements["torch"].specifier
    assert f"{hub.url}/{REPO} (private)" in run.output


def test_push_leaks_no_path_file_name_text_or_token(hub, run):
    texts = [json.loads(line)["text"] for line in run.data.read_text().splitlines()]
    for name, content in hub.repos[REPO].files.items():
        if name == GRAPH_FILE:
            archive = zipfile.ZipFile(io.BytesIO(content))
            content = b"".join(map(archive.read, archive.namelist()))
        for secret in ("acme", "confidential", str(PACKAGE_DIRECTORY), WRITE_TOKEN, *texts):
            assert secret.encode() not in content, name
    assert WRITE_TOKEN.encode() not in (run.directory / "checkpoint-2/training_args.bin").read_bytes()


@pytest.mark.parametrize("version", ["5", "4.57"])
def test_remote_code_gives_the_same_outputs_without_lagcn(hub, run, bundled_repository, tmp_path, version):
    """Covers a Hub repository, a downloaded one with its handler, a saved pipeline and a Trainer checkpoint."""
    library_directory = Path(sys.prefix) / "transformers-4.57" if version == "4.57" else ""
    if library_directory and not library_directory.is_dir():
        pytest.skip("`make test` installs transformers 4.57")
    english = lagcn.load("en", runtime="torch", device="cpu")
    english.save_pretrained(tmp_path / "saved")
    checkpoint = run.directory / "checkpoint-2"
    pipes = {
        REPO: run.pipe,
        bundled_repository: english,
        tmp_path / "saved": english,
        checkpoint: lagcn.load(checkpoint, runtime="torch", device="cpu"),
    }
    environment = hub.build_environment(tmp_path / "home")
    actual_version, outputs = without_lagcn.predict_in_subprocess(pipes, tmp_path, environment, library_directory)
    assert actual_version.startswith(f"{version}.")
    assert "handler" in outputs[1]["scores"]
    assert [(entry["aspect"], entry["label"]) for entry in outputs[1]["extracted"][0]] == [("pasta", "positive")]
    for output, pipe in zip(outputs, pipes.values(), strict=True):
        expected_scores = [pytest.approx(scores, abs=2e-4) for scores in classify_aspects(pipe)]
        assert output["scores"] == dict.fromkeys(output["scores"], expected_scores)
        expected_entries = pipe(TEXTS, **without_lagcn.select_options(pipe.model.config))
        assert list(map(remove_scores, output["extracted"])) == list(map(remove_scores, expected_entries))
        assert output["dtypes"] == ["torch.float32"]  # the pushed weights are stored in float16


def test_lagcn_loads_a_repository_without_fetching_or_running_its_code(hub, run, tmp_path):
    marker = tmp_path / "ran"
    code = {name: f"open({str(marker)!r}, 'w')".encode() for name in hub.repos[REPO].files if name.endswith(".py")}
    hub.repos["owner/marked"] = replace(hub.repos[REPO], files=hub.repos[REPO].files | code)
    pipe = lagcn.load("owner/marked", runtime="torch", device="cpu")
    assert classify_aspects(pipe) == classify_aspects(run.pipe)
    assert not marker.exists()
    assert {file for repo, file in hub.downloads if repo == "owner/marked"} - {GRAPH_FILE} == {
        *CHECKPOINT_FILES,
        "README.md",
    }


def test_handler_serves_the_inference_client(hub, run, tmp_path):
    hub.handler = load_handler(write_files(hub.repos[REPO], tmp_path / "repository"))
    client, text = InferenceClient(f"{hub.url}/endpoint"), f"{TEXTS[0]} [SEP] {ASPECTS[0]}"
    expected = classify_aspects(run.pipe)[0]
    assert {a.label: a.score for a in client.text_classification(text)} == pytest.approx(expected, abs=5e-3)
    assert [a.label for a in client.text_classification(text, top_k=1)] == [max(expected, key=expected.get)]
    response = hub.handler({"inputs": TEXTS, "parameters": {"task": "aspect-sentiment", "terms": ASPECTS}})
    assert [aspects[0]["aspect"] for aspects in response] == ASPECTS
    with pytest.raises(BadRequestError, match="expected a string"):
        client.text_classification(7)
    with pytest.raises(ValueError, match="no argument topic"):
        hub.handler({"inputs": text, "parameters": {"topic": ["food"]}})


def test_handler_passes_topics_and_implicit_to_both_pipelines(hub, all_tasks_directory, tmp_path):
    assert main(["push", str(all_tasks_directory), "owner/all-tasks"]) == 0
    handler = load_handler(write_files(hub.repos["owner/all-tasks"], tmp_path / "repository"))
    for task in ("aspect-sentiment", "text-classification"):
        [entries] = handler({"inputs": TEXTS[1], "parameters": {"task": task, "topics": ["decor"]}})
        assert {(entry["topic"], entry["implicit"]) for entry in entries} == {("decor", True)}
        assert handler({"inputs": TEXTS[1], "parameters": {"task": task, "implicit": False}}) == [[]]


def test_card_labels_development_metrics_as_validation(hub, run):
    card = get_pushed_card(hub)
    [metrics] = json.loads((run.directory / "summary.json").read_text())["development"].values()
    assert {r.metric_type: r.metric_value / 100 for r in card.data.eval_results} == pytest.approx(
        {name: metrics[name] for name in METRIC_TITLES if name in metrics}
    )
    assert {result.dataset_split for result in card.data.eval_results} == {"validation"}
    assert "not test results" in card.text


def test_card_widget_shows_the_models_scores(hub, run):
    widget = get_pushed_card(hub).data.widget
    assert widget
    for example in widget:
        text, aspect = example["text"].split(" [SEP] ")
        assert {o["label"]: o["score"] for o in example["output"]} == run.pipe(text, aspects=[aspect])[0]["scores"]


def test_card_usage_prints_what_the_card_shows(hub, all_tasks_directory, capsys):
    assert main(["push", str(all_tasks_directory), "owner/usage"]) == 0
    capsys.readouterr()
    card = get_pushed_card(hub, "owner/usage")
    code = "".join(block.split("```")[0] for block in card.text.split("```python")[1:])
    exec(code.replace('pipeline("', 'pipeline(device="cpu", task="'), {})
    expected = [line.removeprefix("# ") for line in code.splitlines() if line.startswith("# ")]
    assert len(expected) == 4  # named aspects, implicit aspects, topics and a pair
    assert capsys.readouterr().out.splitlines() == expected
    assert "must be named" not in card.text


def test_card_omits_the_tasks_that_a_model_lacks(hub, run):
    card = get_pushed_card(hub)
    assert "must be named" in card.text
    assert "topics=" not in card.text and "implicit=" not in card.text


def test_card_has_the_licence_fields_that_the_hub_requires(hub, run, model_copy):
    (model_copy / "README.md").write_text("---\nlicense: other\n---\nA card without a licence name.\n")
    assert main(["push", str(model_copy), "owner/licence"]) == 0
    for repo_id in (REPO, "owner/licence"):
        metadata = get_pushed_card(hub, repo_id).data
        assert metadata.license == "other" and re.fullmatch(r"[a-z0-9.-]+", metadata.license_name)
        assert metadata.license_link == f"https://huggingface.co/{repo_id}#training-data-credit-and-terms"
    assert "## Training data, credit and terms" in get_pushed_card(hub).text


@pytest.mark.parametrize(
    ("language", "credited", "absent"),
    [
        ("en", ["Pontiki", "Jiang", "Chebolu", "English-EWT", "TripAdvisor"], "ABSAPT"),
        ("pt", ["Freitas", "M-ABSA", "Bosque", "Xu et al.", "multilingual-MiniLM-L12-v2` (Apache-2.0)"], "OATS"),
    ],
)
def test_card_shows_test_results_and_credits_a_bundled_models_sources(model_copy, language, credited, absent):
    results = {"model": str(model_copy), "runtime": "torch", "accuracy": 0.87654, "opinion_f1": 0.7, "per_class": {}}
    provenance = Provenance.from_model(language)
    update_json(model_copy / "config.json", provenance=provenance.to_dict())
    card = ModelCard.load(write_card(model_copy, tests=[("Hotels 2022", results)]))
    assert [(r.dataset_name, r.dataset_split, r.metric_type, r.metric_value) for r in card.data.eval_results] == [
        ("Hotels 2022", "test", "accuracy", 87.65),
        ("Hotels 2022", "test", "opinion_f1", 70),
    ]
    assert card.data.language == language
    assert [name for name in (*credited, "model-labelled") if name not in card.text] == []
    assert absent not in card.text and str(model_copy) not in card.content
    assert OWN_DATA not in provenance.data and "see its card" not in card.text


def test_provenance_is_inherited_and_a_failed_push_keeps_the_model(hub, run, model_copy, monkeypatch):
    update_json(model_copy / "config.json", provenance={"encoder": "FacebookAI/roberta-base", "data": ["semeval2014"]})
    saved, tuned = model_copy.parent / "saved", model_copy.parent / "tuned"
    lagcn.load(model_copy, runtime="torch").save_pretrained(saved)
    monkeypatch.setattr(hub, "refuses_commits", True)
    with pytest.raises(LAGCNError, match=r"(?s)quota.*lagcn push .*tuned owner/tuned"):
        train.main([*run.flags, "--model", str(saved), "--output_dir", str(tuned), "--push_to_hub"])
    card = ModelCard.load(tuned / "README.md")
    assert "Pontiki" in card.text and "Other data" in card.text
    assert card.data.base_model == "FacebookAI/roberta-base"


def test_push_publishes_a_bundled_model(hub, bundled_repository):
    assert not hub.repos["owner/english"].private
    source_directory = Checkpoint.find("en").directory
    for path in (source_directory / "model.safetensors", *source_directory.glob(GRAPH_FILE)):
        assert (bundled_repository / path.name).read_bytes() == path.read_bytes()
    assert 'model="owner/english"' in (bundled_repository / "README.md").read_text(encoding="utf-8")


def test_push_uploads_a_trainer_checkpoint_with_a_card_and_without_pickles(hub, run):
    assert main(["push", str(run.directory / "checkpoint-2"), "owner/midway"]) == 0
    assert hub.repos["owner/midway"].private
    assert hub.repos["owner/midway"].files.keys() == hub.repos[REPO].files.keys() - {GRAPH_FILE}
    assert "No figures" in get_pushed_card(hub, "owner/midway").text


def test_push_keeps_an_edited_card_and_removes_origin_keys(hub, model_copy):
    (model_copy / "README.md").write_text("Ours. See [the docs](/docs/hub) and https://example.org/home/page.")
    config = json.loads((model_copy / "config.json").read_text())
    config["encoder_config"]["_name_or_path"] = "clients/acme"
    (model_copy / "config.json").write_text(json.dumps(config))
    assert main(["push", str(model_copy), "owner/edited"]) == 0
    assert hub.repos["owner/edited"].files["README.md"] == (model_copy / "README.md").read_bytes()
    assert b"acme" not in hub.repos["owner/edited"].files["config.json"]


@pytest.mark.parametrize("file", ["config.json", "tokenizer_config.json"])
def test_push_rejects_a_local_path_in_a_config(hub, model_copy, capsys, file):
    update_json(model_copy / file, note=str(model_copy))
    assert main(["push", str(model_copy), "owner/noted"]) == 1
    assert f"{file} names {model_copy}" in capsys.readouterr().err
    assert not hub.repos["owner/noted"].files


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("README.md", "Trained on acme-complaints.jsonl.", "names acme-complaints.jsonl"),
        ("README.md", "Made in `{directory}`.", "names {directory}"),
        ("README.md", "Data: ~/clients/acme", "names ~/clients/acme"),
        ("tokenizer_config.json", "truncated", "corrupt"),
        ("model.safetensors", "truncated", "corrupt"),
    ],
)
def test_push_uploads_nothing_if_a_file_is_corrupt_or_names_local_files(
    hub, model_copy, capsys, file, content, message
):
    (model_copy / file).write_text(content.format(directory=model_copy))
    assert main(["push", str(model_copy), "owner/refused"]) == 1
    assert message.format(directory=model_copy) in capsys.readouterr().err
    assert not hub.repos["owner/refused"].files


@pytest.mark.parametrize(
    ("token", "flags", "message"),
    [
        ("", ["--hub_model_id", "owner/new"], "hf auth login"),
        ("hf_expired", ["--hub_model_id", "owner/new"], "token is invalid"),
        (READ_TOKEN, ["--hub_model_id", "owner/open"], "cannot write"),
        (WRITE_TOKEN, ["--hub_model_id", "owner/open", "--hub_private_repo", "true"], "is public"),
        (WRITE_TOKEN, ["--hub_model_id", "owner/a/b"], "cannot push to owner/a/b"),
        (WRITE_TOKEN, ["--hub_revision", "trial"], "--hub_revision"),
    ],
)
def test_invalid_push_arguments_fail_before_training(hub, monkeypatch, token, flags, message):
    hub.repos["owner/open"] = Repo(private=False)
    monkeypatch.setenv("HF_TOKEN", token)
    monkeypatch.setattr("lagcn.training.run.train", lambda *_: pytest.fail("training started"))
    with pytest.raises(LAGCNError, match=message):
        train.main(["--push_to_hub", *flags])
