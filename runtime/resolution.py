"""From a model's name to a local directory: a bundled model, a path, or a Hub repository."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from lagcn.errors_lagcn import ModelError
from lagcn.utils.extras import require_full_install
from lagcn.utils.paths import PACKAGE_DIRECTORY

BUNDLED_MODELS = ("en", "pt")
BUNDLED_MODELS_DIRECTORY = PACKAGE_DIRECTORY / "checkpoints"
AUTO_MODEL = "auto"  # the bundled model for each text's language
HUB_OPTION_NAMES = ("revision", "token", "cache_dir")


def resolve_model_directory(
    name: str | Path,
    file_patterns: Sequence[str],
    *,
    revision: str | None = None,
    token: str | bool | None = None,
    cache_dir: str | Path | None = None,
) -> Path:
    """Find a model's directory, downloading it if `name` is a Hub repository.

    Args:
        name: "en", "pt", a directory, or `OWNER/NAME` with an optional `@REVISION`. A `Path` is never downloaded.
        file_patterns: The files to download.
        revision: A branch, tag or commit of the repository.
        token: The Hub access token, by default the one that `hf auth login` saved.
        cache_dir: The download directory, by default the Hub client's.

    Returns:
        The directory.

    Raises:
        ModelError: If there is no such model, or a local one is given a revision.
    """
    repository, _, revision_suffix = str(name).partition("@")
    for candidate, candidate_revision in ((name, revision), (repository, revision_suffix)):
        is_bundled = isinstance(name, str) and candidate in BUNDLED_MODELS
        directory = BUNDLED_MODELS_DIRECTORY / candidate if is_bundled else Path(candidate).expanduser()
        if str(candidate) and directory.is_dir():
            if candidate_revision:
                raise ModelError(f"{candidate} is a local model, so it has no revision {candidate_revision!r}")
            return directory.absolute()
        if not revision_suffix:
            break
    if revision and revision_suffix and revision != revision_suffix:
        raise ModelError(f"`model` names the revision {revision_suffix!r}, but `revision` is {revision!r}")
    message = f"there is no model {str(name)!r}: it is not {', '.join(BUNDLED_MODELS)}, a directory or a Hub repository"
    if isinstance(name, Path) or repository.count("/") != 1 or repository.startswith((".", "/", "~")):
        raise ModelError(message)
    require_full_install(f"{name} is not a local model, and downloading it", "huggingface_hub")
    from huggingface_hub import snapshot_download

    try:
        download = snapshot_download(
            repository,
            revision=revision or revision_suffix or None,
            token=token,
            cache_dir=cache_dir,
            allow_patterns=list(file_patterns),
        )
    except Exception as error:
        cause = " ".join(str(error).split()[:60]) or type(error).__name__
        raise ModelError(f"{message} ({cause})") from error
    return Path(download)
