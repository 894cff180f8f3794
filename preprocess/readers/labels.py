"""Converting labels, in any of their usual spellings, to the model's."""

from __future__ import annotations

import re

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.options import ReadOptions

POLARITY_NUMBERS = {"negative": "-1", "neutral": "0", "positive": "1"}
_SYNONYMS = {
    "negative": ("neg", "negativo", "negativa"),
    "neutral": ("neu", "neutro", "neutra"),
    "positive": ("pos", "positivo", "positiva"),
}
_UNLABELLED = ("", "conflict")
_NUMBER = re.compile(r"\+?(-?[0-9]+)(?:[.,]0+)?")
_LABEL_MAP_ADVICE = "say what the numbers mean, as in `label_map` 0=negative,1=neutral,2=positive"


def _normalize_label(value: object) -> str:
    key = "" if value is None else str(value).strip().casefold().replace("−", "-")
    return number[1] if (number := _NUMBER.fullmatch(key)) else key


class LabelReader:
    """Reads the labels of one file, and tracks whether its numbers can mean only -1, 0 and 1."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        explicit_labels = {_normalize_label(label): label for label in options.labels}
        for value, label in options.label_map.items():
            if options.labels and label not in options.labels:
                raise InputError(f"`label_map` gives {label!r}, but the labels are {', '.join(options.labels)}")
            explicit_labels[_normalize_label(value)] = label
        polarities = [label for label in options.labels if _normalize_label(label) in _SYNONYMS]
        self._label_by_key = {
            word: label for label in polarities for word in _SYNONYMS[_normalize_label(label)]
        } | explicit_labels
        # Once the user gives any number a meaning, none of the others is assumed.
        has_mapped_numbers = any(map(_NUMBER.fullmatch, explicit_labels))
        self._label_by_assumed_number = (
            {} if has_mapped_numbers else {POLARITY_NUMBERS[_normalize_label(label)]: label for label in polarities}
        )
        self._numbers_seen: set[str] = set()
        self._is_unambiguous = has_mapped_numbers

    def expect_signed_numbers(self) -> None:
        """Declare that the format defines its labels as -1, 0 and 1, so that a 0 needs no -1 to confirm it."""
        self._label_by_key = self._label_by_assumed_number | self._label_by_key
        self._label_by_assumed_number = {}

    def read(self, value: object) -> str | None:
        """Return the label, or None for an empty one and for SemEval's `conflict`."""
        if self._options.for_prediction:
            return None
        key = _normalize_label(value)
        if key in self._label_by_key:
            self._is_unambiguous = self._is_unambiguous or key not in ("0", "1")
            return self._label_by_key[key]
        if key in _UNLABELLED:
            return None
        if not self._options.labels:
            return str(value).strip()
        is_number = _NUMBER.fullmatch(key) is not None
        if is_number and len(self._numbers_seen) < 10:
            self._numbers_seen.add(key)
        if key in self._label_by_assumed_number:
            self._is_unambiguous = self._is_unambiguous or key == "-1"
            return self._label_by_assumed_number[key]
        advice = f"; {_LABEL_MAP_ADVICE}" if is_number else ""
        raise InputError(f"unknown label {value!r}; the labels are {', '.join(self._options.labels)}{advice}")

    def check_unambiguous(self, file_name: str) -> None:
        """Raise `InputError` if the labels were 0/1 or 0/1/2, which would otherwise pass as neutral and positive."""
        if not self._is_unambiguous and self._numbers_seen - {"1"}:
            seen = ", ".join(sorted(self._numbers_seen))
            raise InputError(f"{file_name}: numeric labels without -1 ({seen}) are ambiguous; {_LABEL_MAP_ADVICE}")
