"""Converts the containers of pandas, Polars, Arrow and NumPy to lists, without importing those libraries."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .errors_lagcn import InputError
from .records_lagcn import Record


def convert_container(inputs: Any) -> Any:
    """Return a column as a list of its values, a table as a list of its rows, and anything else unchanged.

    Raises:
        InputError: If a table has no column named "text".
    """
    libraries = {base.__module__.partition(".")[0] for base in type(inputs).__mro__}
    if not libraries & {"pandas", "polars", "pyarrow", "numpy"} or not hasattr(inputs, "__len__"):
        return inputs
    is_table = hasattr(type(inputs), "columns")
    if is_table and "text" not in (names := list(inputs.column_names if "pyarrow" in libraries else inputs.columns)):
        raise InputError(f"a table needs a column named 'text', but has {names}; or pass the column of texts alone")
    if "pyarrow" in libraries:
        return inputs.to_pylist()
    if "polars" in libraries:
        return inputs.to_dicts() if is_table else inputs.to_list()
    return inputs.astype(object).where(inputs.notna(), None).to_dict("records") if is_table else inputs.tolist()


def build_input_record(item: Any, aspects: Sequence[Any] | None, origin: str) -> Record:
    """Validate one input of a Python interface.

    Args:
        item: A text, a record's JSON form, or a missing value, which counts as an empty text.
        aspects: The aspects to classify, in place of the record's own.
        origin: The input's position, for error messages.

    Returns:
        The record.
    """
    data = item if isinstance(item, Mapping) else {"text": item}
    if _is_missing(data.get("text", "")):
        data = {**data, "text": ""}
    elif not isinstance(item, str | Mapping):
        cause = f"expected a string or a dict with 'text', not {type(item).__name__}"
        raise Record("", origin=origin).make_error(cause)
    return Record.from_dict(data if aspects is None else {**data, "aspects": aspects}, origin)


def _is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and value != value) or type(value).__name__ == "NAType"
