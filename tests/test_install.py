"""The light install, built as its documentation says, which also checks the wheel's content."""

import json
import os
import shutil
import socket
import subprocess
import venv
from pathlib import Path

import httpx
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import lagcn
from lagcn.utils.paths import EXAMPLES_DIRECTORY, PACKAGE_DIRECTORY

IGNORED = shutil.ignore_patterns(".*", "runs", "build", "*.egg-info", "__pycache__", "tests", "docs", "benchmarks")


@pytest.fixture(scope="module")
def source_directory(tmp_path_factory):
    def ignore(directory, names):
        return IGNORED(directory, names) | ({"data"} if Path(directory) == PACKAGE_DIRECTORY else set())

    return shutil.copytree(PACKAGE_DIRECTORY, tmp_path_factory.mktemp("light") / "source", ignore=ignore)


@pytest.fixture(scope="module")
def environment_directory(source_directory):
    directory = source_directory.with_name("environment")
    venv.create(directory, with_pip=True, symlinks=True)
    command = [directory / "bin/pip", "install", "-q", "--no-deps", "-r", "requirements-light.txt"]
    subprocess.run(command, cwd=source_directory, env={**os.environ, "PYTHONPATH": ""}, check=True)
    return directory


@pytest.fixture
def run(environment_directory, tmp_path):
    def run_program(name, *arguments, status=0):
        command = [environment_directory / "bin" / name, *arguments]
        result = subprocess.run(
            command, cwd=tmp_path, env={"HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}, capture_output=True, text=True
        )
        assert result.returncode == status and "Traceback" not in result.stderr, result.stderr
        return result.stderr if status else result.stdout

    return run_program


def test_the_light_requirements_pin_the_tested_versions():
    def read_pins(name):
        lines = (PACKAGE_DIRECTORY / name).read_text().splitlines()
        return {canonicalize_name(r.name): r.specifier for r in (Requirement(line) for line in lines if "==" in line)}

    light, tested = read_pins("requirements-light.txt"), read_pins("requirements.txt")
    assert light == {**light, **{name: tested[name] for name in light.keys() & tested.keys()}}


@pytest.mark.slow
def test_the_light_install_is_under_400_megabytes(environment_directory):
    paths = [path for path in environment_directory.rglob("*") if path.is_file() and not path.is_symlink()]
    assert sum(path.stat().st_size for path in paths) < 400e6
    assert not [
        path for path in paths if path.parent.name in ("torch", "transformers") and "onnxruntime" not in path.parts
    ]


@pytest.mark.slow
def test_the_wheel_has_every_source_and_resource_but_no_training_data(source_directory, environment_directory):
    [package_directory] = environment_directory.glob("lib/*/site-packages/lagcn")
    shipped = {path.relative_to(package_directory) for path in package_directory.rglob("*") if path.is_file()}
    sources = {path.relative_to(source_directory) for path in source_directory.rglob("*") if path.is_file()}
    training_data = {path for path in sources if path.parts[:2] == ("recipes", "data")}
    expected = {
        path
        for path in sources - training_data
        if (len(path.parts) > 1 or path.suffix == ".py") and path.parts[0] not in ("build", "lagcn.egg-info")
    }
    assert expected - shipped == set() and training_data and not training_data & shipped


@pytest.mark.slow
def test_the_light_install_predicts_and_reports(run, tmp_path):
    record = json.loads(run("lagcn", "predict", "--text", "Great pasta, rude waiter."))
    assert [aspect["label"] for aspect in record["aspects"]] == ["positive", "negative"]
    run("lagcn", "predict", EXAMPLES_DIRECTORY / "avaliacoes.csv", "-o", "predictions.xlsx")
    run("lagcn", "report", EXAMPLES_DIRECTORY / "reviews.csv", "-o", "report.html")
    assert "<html" in (tmp_path / "report.html").read_text(encoding="utf-8")
    script = "import lagcn; print(lagcn.__version__, lagcn.Predictor().predict('O quarto era amplo.')[0]['language'])"
    assert run("python", "-c", script).split() == [lagcn.__version__, "pt"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["predictions.xlsx", "report.html"]


@pytest.mark.slow
def test_the_light_install_serves_the_api(environment_directory, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [environment_directory / "bin/lagcn", "serve", "--no-ui", "--model", "en", "--port", str(port)]
    with subprocess.Popen(command, cwd=tmp_path, env={"HOME": str(tmp_path)}) as server:
        try:
            transport = httpx.HTTPTransport(retries=9)  # with exponential back-off, until the server listens
            with httpx.Client(transport=transport, timeout=60, trust_env=False) as client:
                response = client.post(f"http://127.0.0.1:{port}/predict", json={"inputs": "Great pasta."})
        finally:
            server.terminate()
    assert response.json()[0]["aspects"][0]["label"] == "positive"


@pytest.mark.slow
def test_the_light_install_names_what_it_lacks(run, format_1):
    predict = ("lagcn", "predict", "--text", "Fine.")
    assert "needs torch, transformers" in run(*predict, "--model", format_1, status=1)
    assert "needs torch, transformers" in run(*predict, "--runtime", "torch", status=1)
    assert "huggingface_hub" in run(*predict, "--model", "owner/name", status=1)
    assert "pyarrow" in run(*predict, "-o", "predictions.parquet", status=1)
