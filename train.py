"""Train LA-GCN: `accelerate launch train.py [RECIPE.yaml] [flags]`. See `docs/training.md`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path

from lagcn.cli.main import run_with_exit_status
from lagcn.errors_lagcn import LAGCNError
from lagcn.runtime.checkpoint import Checkpoint
from lagcn.utils.extras import require_extra


def main(argv: Sequence[str]) -> None:
    """Train a model, write its card, and push it if asked."""
    require_extra("train", "training", "datasets", "evaluate")
    from lagcn.exporters.build import write_graph_file
    from lagcn.hub.card import write_card
    from lagcn.hub.repository import Repository
    from lagcn.training.arguments import parse_arguments
    from lagcn.training.run import train

    arguments, data, training = parse_arguments(argv)
    repository = Repository.from_training_arguments(training)  # first, so that a bad token does not cost a run
    train(arguments, data, training)
    output_directory = Path(str(training.output_dir))
    if training.should_save:
        write_graph_file(output_directory)
        write_card(output_directory)
    if repository:
        try:
            print(repository.push(Checkpoint.find(output_directory)))
        except LAGCNError as error:
            raise LAGCNError(
                f"{error}\nThe model is saved. To retry: lagcn push {output_directory} {repository.id}"
            ) from error


if __name__ == "__main__":
    sys.exit(run_with_exit_status(lambda: main(sys.argv[1:])))
