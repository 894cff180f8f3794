"""`lagcn fetch-data`, against a loopback server of archives."""

import hashlib
import io
import re
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from lagcn.cli.main import main
from lagcn.hub import public_data
from lagcn.hub.public_data import DERIVED_DIRECTORIES, describe_missing_file, read_manifest
from lagcn.utils.paths import PACKAGE_DIRECTORY

FILES = {
    "cafes/train.txt": ("owner/cafes", b"good coffee\n"),
    "cafes/split/test.txt": ("owner/cafes", b"cold tea\n"),
    "hotels/train.txt": ("owner/hotels", b"quiet room\n"),
}


def write_archive(root, repository, contents):
    path = root / repository / "archive/abc1234.tar.gz"
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:gz") as archive:
        for index, content in enumerate(contents):
            member = tarfile.TarInfo(f"repository/raw/{index}.txt")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return path


def read_tree(directory):
    return {
        path.relative_to(directory).as_posix(): path.read_bytes() for path in directory.rglob("*") if path.is_file()
    }


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    rows = (
        f"{path}\t{repository}\tabc1234\t{len(content)}\t{hashlib.sha256(content).hexdigest()}\n"
        for path, (repository, content) in FILES.items()
    )
    (tmp_path / "manifest.tsv").write_text("path\trepository\tcommit\tsize\tsha256\n" + "".join(rows))
    monkeypatch.setattr(public_data, "MANIFEST_PATH", tmp_path / "manifest.tsv")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    root, requested_paths = tmp_path / "server", []
    write_archive(root, "owner/cafes", [b"fine coffee\n", b"good coffee\n", b"cold tea\n"])
    write_archive(root, "owner/hotels", [b"quiet room\n"])

    class RequestHandler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requested_paths.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(RequestHandler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        flags = ["--data-dir", str(tmp_path / "data"), "--base-url", f"http://127.0.0.1:{server.server_port}"]
        yield SimpleNamespace(
            root=root,
            data_directory=tmp_path / "data",
            requested_paths=requested_paths,
            fetch=lambda *names: main(["fetch-data", *names, *flags]),
        )
        server.shutdown()


def test_fetch_data_downloads_each_archive_once(mirror):
    assert mirror.fetch("hotels") == 0
    assert read_tree(mirror.data_directory).keys() == {"hotels/train.txt"}
    assert mirror.fetch() == mirror.fetch() == 0
    assert read_tree(mirror.data_directory) == {path: content for path, (_, content) in FILES.items()}
    assert mirror.requested_paths == [f"/owner/{name}/archive/abc1234.tar.gz" for name in ("hotels", "cafes")]


def test_fetch_data_does_not_write_a_file_with_another_checksum(mirror, capsys):
    write_archive(mirror.root, "owner/cafes", [b"fine coffee\n", b"cold tea\n"])
    assert mirror.fetch() == 1
    assert "checksum of cafes/train.txt" in capsys.readouterr().err
    assert read_tree(mirror.data_directory).keys() == {"cafes/split/test.txt", "hotels/train.txt"}


@pytest.mark.parametrize("content", [None, b"", b"<html>Rate limit exceeded</html>", b"\x1f\x8b\x08" + bytes(20)])
def test_fetch_data_continues_after_a_missing_or_corrupt_archive(mirror, capsys, content):
    path = mirror.root / "owner/cafes/archive/abc1234.tar.gz"
    path.unlink()
    if content is not None:
        path.write_bytes(content)
    assert mirror.fetch() == 1
    assert re.search(r"cannot download http://\S+/owner/cafes/", capsys.readouterr().err)
    assert read_tree(mirror.data_directory).keys() == {"hotels/train.txt"}


def test_fetch_data_keeps_an_edited_file(mirror, capsys):
    assert mirror.fetch() == 0
    (mirror.data_directory / "cafes/train.txt").write_text("corrected")
    assert mirror.fetch() == 1
    assert "cafes/train.txt differs" in capsys.readouterr().err
    assert (mirror.data_directory / "cafes/train.txt").read_text() == "corrected"


def test_fetch_data_lists_the_names_for_an_unknown_one(mirror, capsys):
    assert mirror.fetch("hotel") == 1
    assert "the data sets are cafes, hotels" in capsys.readouterr().err


def test_describe_missing_file_names_the_command_only_for_public_files():
    assert describe_missing_file("my data/mams/train.xml").endswith("lagcn fetch-data --data-dir 'my data'")
    assert "cannot download" in describe_missing_file("data/absapt2022/derived/test_task2_gold.csv")
    assert describe_missing_file("mine/train.xml") == "mine/train.xml does not exist"


def test_every_data_file_of_the_recipes_is_fetched_or_declared_as_derived():
    recipes = "".join(path.read_text(encoding="utf-8") for path in (PACKAGE_DIRECTORY / "recipes").glob("*.yaml"))
    paths = set(re.findall(r"\{data\}/([\w./-]+\w)", recipes))
    assert paths
    unlisted_paths = paths - {file.path for file in read_manifest()}
    assert [path for path in unlisted_paths if path.rpartition("/")[0] not in DERIVED_DIRECTORIES] == []


def test_manifest_checksums_are_those_of_the_training_data(data):
    manifest = read_manifest()
    contents = ((data / file.path).read_bytes() for file in manifest)
    actual = [(len(content), hashlib.sha256(content).hexdigest()) for content in contents]
    assert actual == [(file.size, file.sha256) for file in manifest]
