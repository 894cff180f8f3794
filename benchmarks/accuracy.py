"""The bundled models' test figures, through `lagcn evaluate`. With --cards, it writes them into the model cards."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path
from typing import Any

from lagcn.hub.card import write_card
from lagcn.preprocess.readers import read_records
from lagcn.runtime.checkpoint import Checkpoint

from .experiment import format_table

_OPINION_SETS = ("products", "opener", "restaurants", "hotels", "clothing", "phones")
_DMASTE_DOMAINS = ("beauty", "book", "electronics", "fashion", "grocery", "home")
TESTS = {
    "en": {
        "SemEval-2014 Restaurant": "semeval2014/xml/Restaurants_Test_Gold.xml",
        "SemEval-2014 Laptop": "semeval2014/xml/Laptops_Test_Gold.xml",
        "MAMS": "mams/test.xml",
        "ARTS Restaurant": "arts/rest_test_enriched.json",
        "ASTE-V2 Restaurant 2014": "aste_v2/14res/test_triplets.txt",
        "ASTE-V2 Laptop 2014": "aste_v2/14lap/test_triplets.txt",
        **{f"Opinions, {name}": f"opinion_sets/en_{name}.test.jsonl" for name in _OPINION_SETS},
        **{f"DMASTE {name}": f"dmaste/{name}/test.txt" for name in _DMASTE_DOMAINS},
        "UD English EWT": "ud_english_ewt/en_ewt-ud-test.conllu",
    },
    "pt": {
        "ABSAPT 2022 task 2": "absapt2022/derived/test_task2_gold.csv",
        "M-ABSA hotel": "pt_mabsa/hotel/test.txt",
        "UD Portuguese Bosque": "ud_portuguese_bosque/pt_bosque-ud-test.conllu",
    },
}
METRICS = (
    "accuracy",
    "macro_f1",
    "balanced_accuracy",
    "span_f1",
    "end_to_end_f1",
    "triplet_f1",
    "opinion_precision",
    "opinion_recall",
    "opinion_f1",
    "topic_f1",
    "ars",
    "uas",
    "calibration_error",
)


def run_evaluate(path: Path, *flags: str) -> dict[str, Any]:
    command = [str(Path(sys.executable).with_name("lagcn")), "evaluate", str(path), "--json", *flags]
    return json.loads(subprocess.check_output(command))


def print_term_scores(directory: Path, flags: list[str]) -> None:
    """ABSAPT's task 1, with the terms of its training file as the list."""
    terms = {
        aspect.aspect.lower() for record in read_records(directory / "train.csv") for aspect in record.aspects or ()
    }
    references = list(read_records(directory / "derived/test_task1_gold.csv"))
    parts = {
        "all reviews": references,
        "reviews not in train": [g for g in references if g.fields["review_in_train"] == "0"],
    }
    with tempfile.TemporaryDirectory() as temporary_directory:
        for (name, records), (kind, template) in product(parts.items(), {"plain": "{}\n", "quoted": '"{}"\n'}.items()):
            Path(temporary_directory, "terms.txt").write_text(
                "".join(map(template.format, sorted(terms))), encoding="utf-8"
            )
            Path(temporary_directory, "gold.jsonl").write_text(
                "".join(json.dumps(record.to_dict()) + "\n" for record in records)
            )
            metrics = run_evaluate(
                Path(temporary_directory, "gold.jsonl"), "--terms", f"{temporary_directory}/terms.txt", *flags
            )
            ours, search = (f"{100 * metrics[metric]:.1f}" for metric in ("term_f1", "substring_search_f1"))
            print(f"Term F1, {len(terms)} {kind} terms, {name}: {ours} (substring search {search})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=TESTS)
    parser.add_argument("--model", help="default: the language's bundled model")
    parser.add_argument("--runtime", default="auto")
    parser.add_argument("--data_dir", type=Path, default=Path("data"))
    parser.add_argument("--cards", action="store_true")
    args = parser.parse_args()
    model = args.model or args.language
    flags = ["--model", model, "--runtime", args.runtime]
    tests = {
        name: path
        for name, path in TESTS[args.language].items()
        if "syntax" in Checkpoint.find(model).config["trained_heads"] or not path.endswith(".conllu")
    }
    results = [(name, run_evaluate(args.data_dir / path, *flags)) for name, path in tests.items()]
    print(
        format_table(
            ["", *METRICS],
            [
                [name, *(f"{100 * metrics[m]:.2f}" if m in metrics else "" for m in METRICS)]
                for name, metrics in results
            ],
        )
    )
    if args.language == "pt":
        print_term_scores(args.data_dir / "absapt2022", flags)
    if args.cards:
        write_card(Checkpoint.find(model).directory, name=f"lagcn-{args.language}", tests=results)


if __name__ == "__main__":
    main()
