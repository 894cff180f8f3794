"""The provenance of a training run."""

from __future__ import annotations

from fnmatch import fnmatch
from pathlib import Path

from lagcn.hub.provenance import CREDITS, OWN_DATA, Provenance
from lagcn.training.arguments import DataArguments, ModelArguments
from lagcn.training.sources import parse_sources
from lagcn.utils.paths import EXAMPLES_DIRECTORY, RECIPE_DATA_DIRECTORY


def build_provenance(arguments: ModelArguments, data: DataArguments, parser: Provenance | None = None) -> Provenance:
    """Collect the credits of a run.

    Args:
        arguments: The run's model arguments, which name its initial model.
        data: The run's data arguments, which name its files and its teacher.
        parser: The provenance of the model that attached trees, if any.

    Returns:
        The provenance of the files, the initial model, the teacher and the parser together.
    """
    if arguments.encoder:
        initial = Provenance(encoder=None if Path(arguments.encoder).exists() else arguments.encoder)
    else:
        initial = Provenance.from_model(arguments.model)
    teacher = Provenance.from_model(data.teacher) if data.teacher else Provenance()
    sources = parse_sources([*data.train_file, *data.unlabelled_file, *arguments.vocabulary_file], data)
    credit_keys = {_find_credit_key(path) for source in sources for path in (source.path, source.labels) if path} | (
        {OWN_DATA} if data.dataset_name else set()
    )
    languages = {CREDITS[key].language for key in credit_keys}
    teacher_encoders = (*initial.teacher_encoders, *teacher.teacher_encoders, teacher.encoder)
    return Provenance(
        initial.encoder,
        sorted({name for name in teacher_encoders if name}),
        sorted(credit_keys.union(initial.data, teacher.data, parser.data if parser else ())),
        # Portuguese first, because the Portuguese recipes also use some English data.
        initial.language or next((code for code in ("pt", "en") if code in languages), None),
    )


def _find_credit_key(file_name: str) -> str:
    path = Path(file_name).absolute().as_posix()
    for placeholder, directory in (("{examples}", EXAMPLES_DIRECTORY), ("{recipe_data}", RECIPE_DATA_DIRECTORY)):
        if (resolved := Path(file_name).resolve()).is_relative_to(directory):
            path = f"/{placeholder}/{resolved.relative_to(directory).as_posix()}"
    matches = (key for key, credit in CREDITS.items() if any(fnmatch(path, f"*/{suffix}") for suffix in credit.files))
    return next(matches, OWN_DATA)
