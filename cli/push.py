"""Upload a model to the Hugging Face Hub, with its code and card."""

from __future__ import annotations

import argparse

from lagcn.runtime.checkpoint import Checkpoint


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.add_argument("model", metavar="MODEL", help="en, pt, a directory or a Hub repository")
    parser.add_argument("repo", metavar="REPO", help="the repository to create or update, as OWNER/NAME")
    visibility = parser.add_mutually_exclusive_group()
    for flag, private, description in (
        ("--public", False, "make a new repository public; by default it is private"),
        ("--private", True, "refuse to push if the repository already exists and is public"),
    ):
        visibility.add_argument(flag, dest="private", action="store_const", const=private, help=description)


def run(args: argparse.Namespace) -> None:
    """Push the model, and print its URL."""
    checkpoint = Checkpoint.find(args.model)  # a mistyped name fails before the slow import
    from lagcn.hub.repository import Repository

    print(Repository.open(args.repo, private=args.private).push(checkpoint))
