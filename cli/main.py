"""Parses the command line, runs the command, and turns each expected failure into an exit status."""

from __future__ import annotations

import argparse
import logging
import os
import re
import signal
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module

from lagcn.errors_lagcn import LAGCNError

# Each is a module here. They import heavy libraries only in `run`, so that `--help` is instant.
COMMANDS = (
    "predict",
    "evaluate",
    "explain",
    "topics",
    "report",
    "serve",
    "convert",
    "export",
    "push",
    "fetch-data",
    "ray",
)

# The reader's parameters, which `train.py` has too. A command adds the flags that it defines.
_READER_FLAGS = {
    name: f"--{name.replace('_', '-')}" for name in ("text_column", "format", "sheet", "split", "label_map")
} | {"on_skip": "--on-error skip"}


def make_parser() -> argparse.ArgumentParser:
    """Return the parser of every command."""
    parser = argparse.ArgumentParser(
        prog="lagcn", description="What reviews talk about, how people feel about it, and why."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f"lagcn.cli.{name.replace('-', '_')}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run, flag_by_parameter=_map_parameters_to_flags(command))
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command in `argv` (by default, the process's arguments) and return its exit status."""
    args = make_parser().parse_args(argv)
    return run_with_exit_status(lambda: args.run(args), args.flag_by_parameter)


def run_with_exit_status(job: Callable[[], None], flag_by_parameter: Mapping[str, str] = _READER_FLAGS) -> int:
    """Run a job, with the library's log and any expected error on standard error.

    Args:
        job: The command.
        flag_by_parameter: The flags that replace backticked parameter names in messages.

    Returns:
        The exit status.
    """
    formatter = _FlagFormatter(flag_by_parameter)
    try:
        with _log_to_standard_error(formatter):
            job()
        sys.stdout.flush()
    except BrokenPipeError:
        _discard_buffered_output()
        return 141  # what a shell reports for SIGPIPE
    except KeyboardInterrupt:
        print("\nlagcn: interrupted", file=sys.stderr)
        return 128 + signal.SIGINT
    except ModuleNotFoundError as error:
        print(f"lagcn: error: {error.name} is not installed: run pip install . in the lagcn checkout", file=sys.stderr)
        return 1
    except (LAGCNError, OSError) as error:
        location = f"{error.filename}: " if isinstance(error, OSError) and error.filename else ""
        message = formatter.translate_parameters(str(getattr(error, "strerror", None) or error))
        print(f"lagcn: error: {location}{message}", file=sys.stderr)
        try:
            sys.stdout.flush()
        except OSError:
            _discard_buffered_output()
        return 1
    return 0


def _map_parameters_to_flags(parser: argparse.ArgumentParser) -> dict[str, str]:
    """Map `group_by` to --group-by, and so on for every long flag of `parser`."""
    flags = (flag for action in parser._actions for flag in action.option_strings if flag.startswith("--"))
    return _READER_FLAGS | {flag[2:].replace("-", "_"): flag for flag in flags if "_" not in flag}


class _FlagFormatter(logging.Formatter):
    """Shows `text_column` as --text-column."""

    def __init__(self, flag_by_parameter: Mapping[str, str]) -> None:
        super().__init__()
        self._flag_by_parameter = flag_by_parameter

    def translate_parameters(self, message: str) -> str:
        return re.sub(r"`(\w+)`", lambda match: self._flag_by_parameter.get(match[1], match[0]), message)

    def format(self, record: logging.LogRecord) -> str:
        return self.translate_parameters(super().format(record))


@contextmanager
def _log_to_standard_error(formatter: logging.Formatter) -> Iterator[None]:
    logger, handler = logging.getLogger("lagcn"), logging.StreamHandler(sys.stderr)
    previous_level, previous_propagate = logger.level, logger.propagate
    handler.setFormatter(formatter)
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False  # a handler that a dependency adds to the root logger would repeat each line
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(previous_level)
        logger.propagate = previous_propagate


def _discard_buffered_output() -> None:
    """Otherwise Python flushes it again at exit, and prints the error."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
