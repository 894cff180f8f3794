"""Download the public data sets that the recipes name."""

from __future__ import annotations

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.add_argument("names", nargs="*", metavar="NAME", help="such as semeval2014 or mams (default: all)")
    parser.add_argument("--data-dir", "--data_dir", default="data", metavar="DIR", help="default: data")
    parser.add_argument("--base-url", metavar="URL", help="a mirror of GitHub's archives")


def run(args: argparse.Namespace) -> None:
    """Download and verify the files, and print which directories cannot be fetched."""
    from lagcn.hub.public_data import DEFAULT_BASE_URL, DERIVED_DIRECTORIES, fetch_public_data

    paths = fetch_public_data(args.data_dir, args.names, base_url=args.base_url or DEFAULT_BASE_URL)
    print(f"Verified {len(paths)} files in {args.data_dir}. Each data set keeps its own terms: see docs/data.md.")
    if not args.names:
        print(f"Not fetched, because they are conversions: {', '.join(DERIVED_DIRECTORIES)}.")
