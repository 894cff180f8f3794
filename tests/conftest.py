import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from lagcn.runtime.loading import load_predictor

TESTS_DIRECTORY = Path(__file__).resolve().parent
SHARED = TESTS_DIRECTORY.parents[1] / "shared"
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["HF_HUB_ETAG_TIMEOUT"] = "10"  # a very large inherited value overflows in the HTTP client

settings.register_profile("lagcn", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("lagcn")


@pytest.fixture(scope="session")
def data():
    if not (SHARED / "data").is_dir():
        pytest.skip("the public data sets are not beside the checkout")
    return SHARED / "data"


@pytest.fixture(scope="session")
def en():
    return load_predictor("en")


@pytest.fixture(scope="session")
def pt():
    return load_predictor("pt")


@pytest.fixture
def format_1(tmp_path):
    """A copy of a tiny random checkpoint, with inputs and their predictions, all written by lagcn 0.2.0."""
    return shutil.copytree(TESTS_DIRECTORY / "fixtures" / "format_1", tmp_path / "format_1")


@pytest.fixture(scope="session")
def assert_equal_records():
    """A function that compares two sequences of JSON records, with a tolerance for their floats."""

    def approximate(value, tolerance):
        if isinstance(value, dict):
            return {key: approximate(item, tolerance) for key, item in value.items()}
        if isinstance(value, list):
            return [approximate(item, tolerance) for item in value]
        return pytest.approx(value, abs=tolerance) if isinstance(value, float) else value

    def compare(actual, expected, tolerance=1e-3):
        assert list(actual) == approximate(list(expected), tolerance)

    return compare


@pytest.fixture(scope="session", autouse=True)
def _use_temporary_cache(tmp_path_factory):
    """Tests build their own graph files and rows, unless LAGCN_CACHE names a cache to reuse."""
    os.environ.setdefault("LAGCN_CACHE", str(tmp_path_factory.mktemp("cache")))
