import pytest
from table_files import read_content


@pytest.fixture
def read(tmp_path):
    return lambda name, content, **options: read_content(tmp_path / name, content, **options)
