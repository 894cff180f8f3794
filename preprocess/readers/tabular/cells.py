"""What the writers of prediction tables and their reader share: the columns, and the escaping of formulas."""

from __future__ import annotations

import re

ROW = "row"
TEXT_COLUMN = "text_column"
OTHER_FIELDS = "other_fields"
ASPECT_FIELDS = "aspect_fields"
RESULT_COLUMNS = (
    "text", "aspect", "start", "end", "label", "score", "opinions", "implicit", "topic",
    "language", "error", "complete", "implicit_complete", ASPECT_FIELDS, OTHER_FIELDS,
)  # fmt: skip
OPINION_SEPARATOR = "; "
# A value too long for one workbook cell continues in "text (part 2)", "text (part 3)" and so on.
CONTINUATION_COLUMN = re.compile(r"(.*) \(part ([0-9]+)\)", re.DOTALL)

# Leading apostrophes are part of the pattern, so that escaping is reversible.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def escape_cell(text: str) -> str:
    """Return the text, prefixed with an apostrophe if a spreadsheet would evaluate it as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unescape_cell(cell: str) -> str:
    """Reverse `escape_cell`."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
