"""Trains recipes/en-opinions.yaml without clothing and its topic names. Flags go to `train.py`."""

from __future__ import annotations

import re
import sys
from pathlib import Path

from lagcn.preprocess.readers import read_records
from lagcn.training.arguments import parse_arguments
from lagcn.training.run import train

from .experiment import RECIPES

_DOMAIN = re.compile(r"clothing|fashion|products_tokenised", re.IGNORECASE)


def main() -> None:
    arguments, data, training = parse_arguments(
        [str(RECIPES / "en-opinions.yaml"), "--output_dir", "runs/en-unseen", *sys.argv[1:]]
    )
    data.train_file, data.validation_file = (
        [entry for entry in entries if not _DOMAIN.search(str(entry))]
        for entries in (data.train_file, data.validation_file)
    )
    records = read_records(Path(data.data_dir, "opinion_sets/en_clothing.dev.jsonl"))
    data.excluded_topic_names = sorted({a.topic for record in records for a in record.aspects or () if a.topic})
    train(arguments, data, training)


if __name__ == "__main__":
    main()
