import doctest
from importlib import import_module

import pytest

import lagcn
from lagcn.utils.paths import PACKAGE_DIRECTORY

PACKAGE_DIRECTORIES = [PACKAGE_DIRECTORY, *(path.parent for path in PACKAGE_DIRECTORY.glob("[a-z]*/**/__init__.py"))]
MODULE_NAMES = sorted(
    ".".join(("lagcn", *path.relative_to(PACKAGE_DIRECTORY).with_suffix("").parts)).removesuffix(".__init__")
    for directory in PACKAGE_DIRECTORIES
    if not directory.is_relative_to(PACKAGE_DIRECTORY / "build")
    for path in directory.glob("*.py")
    if ">>> " in path.read_text(encoding="utf-8")
)


@pytest.fixture(scope="module")
def example_globals():
    """The names that an example may use without defining them."""
    pipe = lagcn.load("en", device="cpu")
    return {"lagcn": lagcn, "pipe": pipe, "model": pipe.model, "tokenizer": pipe.tokenizer}


@pytest.mark.parametrize("module_name", MODULE_NAMES)
def test_docstring_examples_show_real_output(module_name, example_globals):
    results = doctest.testmod(import_module(module_name), extraglobs=example_globals)
    assert results.attempted and not results.failed
