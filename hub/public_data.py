"""Downloads the public data sets that the recipes name, by pinned commit and checksum."""

from __future__ import annotations

import csv
import hashlib
import logging
import tarfile
import zlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from shlex import quote
from urllib.request import urlopen

from lagcn.errors_lagcn import InputError, OutputError
from lagcn.utils.atomic import write_bytes_atomic
from lagcn.utils.paths import PACKAGE_DIRECTORY

logger = logging.getLogger(__name__)

MANIFEST_PATH = PACKAGE_DIRECTORY / "recipes" / "public_data.tsv"
DEFAULT_BASE_URL = "https://github.com"
TIMEOUT_SECONDS = 60
# The recipes read these directories too, but their files are conversions, which no public repository contains.
DERIVED_DIRECTORIES = ("absapt2022/derived", "model_labelled", "opinion_sets", "reviews", "unlabelled")


@dataclass(frozen=True)
class PublicFile:
    """A row of the manifest. `path` is relative to the data directory, and `repository` is on GitHub."""

    path: str
    repository: str
    commit: str
    size: int
    sha256: str

    @property
    def dataset_name(self) -> str:
        """The first component of `path`."""
        return self.path.partition("/")[0]


def read_manifest() -> list[PublicFile]:
    """Return every file that can be fetched."""
    with MANIFEST_PATH.open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    return [PublicFile(row["path"], row["repository"], row["commit"], int(row["size"]), row["sha256"]) for row in rows]


def fetch_public_data(
    data_directory: str | Path, dataset_names: Collection[str] = (), *, base_url: str = DEFAULT_BASE_URL
) -> list[Path]:
    """Download the files that are missing. A failed repository does not stop the others.

    Args:
        data_directory: The directory that the recipes call `{data}`.
        dataset_names: Its subdirectories to fetch; by default, all.
        base_url: The server of `OWNER/NAME/archive/COMMIT.tar.gz`.

    Returns:
        The paths of the requested files, each with a verified checksum.

    Raises:
        InputError: If a name is unknown, a download fails, or a checksum does not match.
        OutputError: If a file exists with other content. It is never replaced.
    """
    directory, manifest = Path(data_directory), read_manifest()
    known_names = sorted({file.dataset_name for file in manifest})
    if unknown_names := sorted(set(dataset_names) - set(known_names)):
        raise InputError(f"cannot fetch {unknown_names[0]!r}; the data sets are {', '.join(known_names)}")
    if not base_url.startswith(("https://", "http://")):
        raise InputError(f"`base_url` must begin with https:// or http://, not {base_url!r}")
    files = [file for file in manifest if not dataset_names or file.dataset_name in dataset_names]
    files_by_url: dict[str, list[PublicFile]] = defaultdict(list)
    for file in files:
        path = directory / file.path
        if not path.exists():
            files_by_url[f"{base_url.rstrip('/')}/{file.repository}/archive/{file.commit}.tar.gz"].append(file)
        elif hashlib.sha256(path.read_bytes()).hexdigest() != file.sha256:
            raise OutputError(f"{path} differs from the file in {file.repository}; move or delete it, and fetch again")
    failures = []
    for url, missing_files in files_by_url.items():
        logger.info("downloading %s", url)
        try:
            content_by_file = _download_files(url, missing_files)
        except (OSError, EOFError, HTTPException, tarfile.TarError, zlib.error) as error:
            failures.append(f"cannot download {url}: {error}")
            continue
        for file, content in content_by_file.items():
            (directory / file.path).parent.mkdir(parents=True, exist_ok=True)
            write_bytes_atomic(directory / file.path, content)
        if unmatched_paths := [file.path for file in missing_files if file not in content_by_file]:
            failures.append(f"{url} has no file with the checksum of {', '.join(unmatched_paths)}")
    if failures:
        raise InputError("\n".join(failures))
    return [directory / file.path for file in files]


def describe_missing_file(path: str | Path) -> str:
    """Return the error message for a training file that does not exist.

    Args:
        path: The file, with the recipe's `{data}` already expanded.

    Returns:
        A message that gives the command that fetches the file, or says that it cannot be fetched.
    """
    parts, message = Path(path).parts, f"{path} does not exist"
    for file in read_manifest():
        suffix = PurePosixPath(file.path).parts
        if parts[-len(suffix) :] == suffix:
            data_directory = quote(str(Path(*parts[: -len(suffix)])))
            return f"{message}; download the public data sets with: lagcn fetch-data --data-dir {data_directory}"
    if any(Path(path).parent.match(name) for name in DERIVED_DIRECTORIES):
        return f"{message}; it is a converted file, which lagcn fetch-data cannot download (see docs/corpora.md)"
    return message


def _download_files(url: str, files: Sequence[PublicFile]) -> dict[PublicFile, bytes]:
    """Stream an archive until all `files` are found. Members are identified by checksum; their paths are never used."""
    sizes = {file.size for file in files}
    content_by_file: dict[PublicFile, bytes] = {}
    with urlopen(url, timeout=TIMEOUT_SECONDS) as response, tarfile.open(fileobj=response, mode="r|gz") as archive:
        for member in archive:
            if member.isfile() and member.size in sizes and (stream := archive.extractfile(member)):
                content = stream.read()
                checksum = hashlib.sha256(content).hexdigest()
                content_by_file |= {file: content for file in files if file.sha256 == checksum}
            if len(content_by_file) == len(files):
                break
    return content_by_file
