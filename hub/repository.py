"""Publishes a model. Only a fixed list of files is uploaded, so nothing else in its directory can leak."""

from __future__ import annotations

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from huggingface_hub import HfApi, get_token
from transformers import TrainingArguments

from lagcn.errors_lagcn import InputError, OutputError
from lagcn.hub.card import CARD_FILE, REPO_PLACEHOLDER, complete_license_fields, read_summary, render_card
from lagcn.runtime.checkpoint import CHECKPOINT_FILES, GRAPH_FILE, Checkpoint
from lagcn.runtime.loading import load_model, load_segmenter
from lagcn.utils.paths import PACKAGE_DIRECTORY

# Inference Endpoints installs this over its image. Upgrading the image's PyTorch would break its torchvision.
_REQUIREMENTS = "transformers>=4.57,<6\ntorch\nnumpy\nregex\n"
# The keys in which transformers records the path that a model or tokenizer was loaded from.
_ORIGIN_KEY = re.compile(r"_?name_or_path|is_local|local_files_only|\w+_file")
_PATH = re.compile(r"(?:(?<![\w/:.<*-])|(?<=file://))(?P<top>~|/[\w.-]+)/[\w./-]+|\b[A-Za-z]:\\+\w[\w\\.-]*")
_INVALID_TOKEN_MESSAGE = "the token is invalid or cannot write there; `hf auth whoami` shows whose it is"


@dataclass(frozen=True)
class Repository:
    """A Hub repository that exists and that the token can write to."""

    api: HfApi
    id: str
    private: bool

    @classmethod
    def open(cls, name: str, *, private: bool | None = None, token: str | None = None) -> Repository:
        """Create the repository unless it exists, and check write access.

        Args:
            name: `OWNER/NAME`.
            private: False makes a new repository public, and True rejects an existing public one. An existing
                repository keeps its visibility.
            token: By default, the stored token.

        Returns:
            The repository.
        """
        if not (token := token or get_token()):
            raise OutputError("pushing needs a Hugging Face token that can write: run `hf auth login`, or set HF_TOKEN")
        api = HfApi(token=token)
        with _translate_hub_errors(name):
            name = api.create_repo(name, private=private is not False, exist_ok=True).repo_id
            api.auth_check(name, write=True)  # `create_repo` accepts an existing repository that we can only read
            is_private = bool(api.model_info(name).private)
        if private and not is_private:
            raise OutputError(
                f"{name} already exists and is public: make it private on the Hub, or choose another name"
            )
        return cls(api, name, is_private)

    @classmethod
    def from_training_arguments(cls, training: TrainingArguments) -> Repository | None:
        """Open the repository of `--push_to_hub`, and disable the Trainer's own push.

        The Trainer would upload the whole output directory, pickles included, and pickle the token into checkpoints.

        Args:
            training: The arguments. `push_to_hub` and `hub_token` are cleared.

        Returns:
            The repository on the process that saves, if a push is requested; otherwise None.
        """
        should_push, token = training.push_to_hub, training.hub_token
        training.push_to_hub, training.hub_token = False, None
        if not (should_push and training.should_save):
            return None
        if training.hub_revision not in (None, "main"):
            raise InputError("--hub_revision is not supported: a model is pushed to the main branch")
        name = training.hub_model_id or Path(str(training.output_dir)).resolve().name
        return cls.open(name, private=training.hub_private_repo, token=token)

    def push(self, checkpoint: Checkpoint) -> str:
        """Upload the model in one commit, and return a message with the repository's URL and visibility."""
        with TemporaryDirectory(prefix="lagcn-push-") as staging_directory:
            stage_repository(checkpoint, Path(staging_directory), self.id)
            with _translate_hub_errors(self.id):
                self.api.upload_folder(
                    repo_id=self.id, folder_path=staging_directory, commit_message="Upload model with lagcn"
                )
        return f"Pushed to {self.api.endpoint}/{self.id} ({'private' if self.private else 'public'})"


def stage_repository(checkpoint: Checkpoint, staging_directory: Path, repo_id: str) -> None:
    """Write the complete repository. Its code is the installed lagcn's, never the model directory's.

    Args:
        checkpoint: The model.
        staging_directory: An empty directory.
        repo_id: The name that replaces `REPO_PLACEHOLDER` in the card.
    """
    # Loading rejects corrupt files, which would otherwise replace valid ones on the Hub.
    load_model(checkpoint)
    load_segmenter(checkpoint)
    directory = checkpoint.directory
    card_path = directory / CARD_FILE
    card = card_path.read_text(encoding="utf-8") if card_path.is_file() else render_card(checkpoint)
    texts = {
        CARD_FILE: complete_license_fields(card).replace(REPO_PLACEHOLDER, repo_id),
        "requirements.txt": _REQUIREMENTS,
    }
    for name in ("config.json", "tokenizer_config.json"):
        settings = json.loads((directory / name).read_bytes(), object_hook=_remove_origin_keys)
        texts[name] = json.dumps(settings, indent=2) + "\n"
    file_names = _list_training_file_names(directory)
    for name, text in texts.items():
        if private_name := next(_find_private_names(text, file_names), None):
            raise OutputError(f"{directory / name} names {private_name}, which is local: remove that, and push again")
        (staging_directory / name).write_text(text, encoding="utf-8")
    model_files = [directory / name for name in CHECKPOINT_FILES if name not in texts]
    code_files = [*PACKAGE_DIRECTORY.glob("*_lagcn.py"), PACKAGE_DIRECTORY / "handler.py"]
    for path in (*model_files, *directory.glob(GRAPH_FILE), *code_files):
        shutil.copyfile(path, staging_directory / path.name)


def _remove_origin_keys(settings: dict[str, Any]) -> dict[str, Any]:
    # `label2id` is keyed by the user's labels and has integer values; those are kept, whatever their keys.
    return {key: value for key, value in settings.items() if type(value) is int or not _ORIGIN_KEY.fullmatch(key)}


def _list_training_file_names(model_directory: Path) -> set[str]:
    summary = read_summary(model_directory)
    names = {*summary.get("development", ()), *(file["name"] for file in summary.get("training_files", ()))}
    return {
        name for name in names if Path(name).suffix
    }  # a name without a suffix, such as "data", is also an ordinary word


def _find_private_names(text: str, file_names: set[str]) -> Iterator[str]:
    """Return the local paths and the `file_names` that occur in `text`."""
    # A link such as /docs/hub looks like a path, but its top-level directory does not exist.
    yield from (path[0] for path in _PATH.finditer(text) if path["top"] in (None, "~") or Path(path["top"]).is_dir())
    yield from (name for name in sorted(file_names) if re.search(rf"(?<![\w.-]){re.escape(name)}\b", text))


@contextmanager
def _translate_hub_errors(repo: str) -> Iterator[None]:
    """Convert the client's exceptions, which share no base class, into an `OutputError`."""
    try:
        yield
    except Exception as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        reason = (
            _INVALID_TOKEN_MESSAGE if status in (401, 403) else " ".join(str(error).split()) or type(error).__name__
        )
        raise OutputError(f"cannot push to {repo}: {reason}") from error
