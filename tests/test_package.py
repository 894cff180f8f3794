import subprocess
import sys

import pytest

import lagcn
from lagcn.utils.paths import PACKAGE_DIRECTORY


def run_python(script):
    return subprocess.check_output([sys.executable, "-P", "-c", script], stdin=subprocess.DEVNULL, text=True).strip()


def test_every_export_resolves():
    assert all(getattr(lagcn, name) is not None for name in lagcn.__all__)
    assert set(lagcn.__all__) <= set(dir(lagcn))
    assert not hasattr(lagcn, "missing_name")


def test_importing_the_package_a_reader_or_the_command_does_not_import_pytorch():
    script = "import sys, lagcn.preprocess.readers, lagcn.cli.main; print({'torch', 'transformers'} & set(sys.modules))"
    assert run_python(script) == "set()"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("imports", "auto_class", "expected"),
    [
        ("import lagcn; from transformers import AutoModel", "AutoModel", "LAGCNModel"),
        ("from transformers import AutoTokenizer; import lagcn", "AutoTokenizer", "LAGCNTokenizer"),
    ],
)
def test_auto_classes_load_a_bundled_directory_in_either_import_order(imports, auto_class, expected):
    directory = str(PACKAGE_DIRECTORY / "checkpoints" / "en")
    assert run_python(f"{imports}; print(type({auto_class}.from_pretrained({directory!r})).__name__)") == expected
