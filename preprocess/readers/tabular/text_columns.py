"""Choosing a table's text columns, from their names and a sample of their values."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.tabular.column_roles import Role, get_body_rank, get_heading_label, get_role
from lagcn.preprocess.readers.tabular.columns import find_annotation_columns, normalize_column_name
from lagcn.preprocess.readers.tabular.table import Table
from lagcn.preprocess.readers.tabular.values import ColumnProfile, is_blank, is_text

logger = logging.getLogger(__name__)

_MAX_LISTED_NAMES, _MAX_LISTED_CHARACTERS = 50, 80
_MAX_SPECIFIC_RANK = 1  # "text" and "review_text" are certain; "Review" may be a rating, and "Comments" a minor field


@dataclass(frozen=True)
class TextColumns:
    """The choice of text columns.

    Attributes:
        names: The columns to analyse, in order.
        unused_names: Other columns with free text.
        is_named: Whether the user or a column's name identified them, and not only their values.
    """

    names: tuple[str, ...]
    unused_names: tuple[str, ...] = ()
    is_named: bool = True


def choose_text_columns(table: Table, requested_names: Sequence[str]) -> TextColumns:
    """Choose the columns to analyse.

    Args:
        table: The table.
        requested_names: The user's `text_column`. If it is empty, the columns are inferred.

    Returns:
        The columns.

    Raises:
        InputError: If a requested column is missing, or the choice is unclear.
    """
    if not requested_names:
        return _TextColumnInference(table).infer()
    names = tuple(dict.fromkeys(_find_requested_column(table, name) for name in requested_names))
    if len(names) > 1 and _has_annotations(table):
        raise InputError(f"{table.name}: the rows have aspects, which belong to one text; give one `text_column`")
    return TextColumns(names)


def get_column_heading_label(table: Table, name: str) -> str | None:
    """Return the polarity of the column's name, or of its survey question."""
    return get_heading_label(name) or get_heading_label(table.questions.get(name, ""))


def format_names(names: Iterable[str]) -> str:
    """Return column names as a list for a message."""
    limit = _MAX_LISTED_CHARACTERS
    return ", ".join(
        repr(name if len(name) <= limit else name[:limit] + "…") for name in list(names)[:_MAX_LISTED_NAMES]
    )


def _find_requested_column(table: Table, requested_name: str) -> str:
    if requested_name in table.column_names:
        return requested_name
    key = normalize_column_name(requested_name)
    for aliases in (
        {name: name for name in table.column_names},
        table.questions,
        {name: name.rpartition(".")[2] for name in table.column_names},
    ):
        matches = [name for name, alias in aliases.items() if normalize_column_name(alias) == key]
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise InputError(f"{table.name}: `text_column` {requested_name!r} matches {format_names(matches)}")
    if not (table.header or table.is_sample_complete):  # in JSON, a key may first appear after the sample
        logger.warning(
            "%s: `text_column` %r is in none of the first %d rows", table.name, requested_name, len(table.sample)
        )
        return requested_name
    raise InputError(
        f"{table.name}: `text_column` {requested_name!r} is not among the columns [{format_names(table.column_names)}]"
    )


def _has_annotations(table: Table) -> bool:
    return find_annotation_columns(table.column_names, "").aspect is not None or any(
        isinstance(cells.get("heads"), list) or str(cells.get("aspects")).lstrip().startswith("[")
        for cells in table.sample
    )


class _TextColumnInference:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._role_by_name = {name: self._get_role(name) for name in table.column_names}
        self._get_profile = cache(lambda name: ColumnProfile.from_values(cells.get(name) for cells in table.sample))

    def infer(self) -> TextColumns:
        prose_names = list(filter(self._holds_prose, self._list_names(Role.BODY, Role.COMMENT, Role.UNKNOWN)))
        if _has_annotations(self._table):  # they refer to one text, which a wrong guess would mislabel
            if len(bodies := self._find_bodies(has_alternative=False)) != 1:
                raise self._make_error({*bodies, *prose_names})
            return TextColumns((*bodies,))
        answers = self._find_answers()
        bodies = self._find_bodies(has_alternative=bool(prose_names or answers))
        if answers:  # in a survey, every comment is an answer too
            names = [*answers, *bodies, *filter(self._may_hold_comments, self._list_names(Role.COMMENT))]
            is_clear = bool(bodies) or not any(self._get_profile(n).has_sentence for n in prose_names if n not in names)
        elif bodies:
            names = bodies
            is_clear = len(bodies) == 1 and not any(self._outweighs(name, bodies[0]) for name in prose_names)
        else:
            names = prose_names or self._find_last_resort()
            is_clear = len(names) == 1 and self._table.is_header_certain
        titles = [name for name in self._list_names(Role.TITLE) if self._is_title_of(name, names)]
        if not is_clear:
            raise self._make_error({*names, *prose_names, *titles})
        chosen = {*names, *titles}
        return TextColumns(
            tuple(name for name in self._role_by_name if name in chosen),
            tuple(name for name in prose_names if name not in chosen),
            is_named=bool(answers or bodies) or self._role_by_name[names[0]] is Role.COMMENT,
        )

    def _get_role(self, name: str) -> Role:
        role, question = get_role(name), self._table.questions.get(name)
        if question is None or role in (Role.BODY, Role.POLAR):
            return role
        return Role.COMMENT if (question_role := get_role(question)) is Role.BODY else question_role

    def _list_names(self, *roles: Role) -> list[str]:
        return [name for name, role in self._role_by_name.items() if role in roles]

    def _holds_prose(self, name: str) -> bool:
        return self._get_profile(name).holds_prose

    def _may_hold_comments(self, name: str) -> bool:
        """A column that is empty in the sample may have text in later rows."""
        return self._holds_prose(name) or not (self._get_profile(name).filled_count or self._table.is_sample_complete)

    def _find_answers(self) -> list[str]:
        """Return the open survey questions and the polar columns, where even a single noun is an answer."""
        polar_names = [name for name in self._list_names(Role.POLAR) if not self._get_profile(name).holds_data]
        has_polar_text = any(map(self._holds_open_answers, polar_names))
        if not (has_polar_text or any(map(self._holds_prose, self._list_names(Role.QUESTION)))):
            return []
        return [
            *(name for name in polar_names if has_polar_text or not self._get_profile(name).filled_count),
            *filter(self._may_hold_comments, self._list_names(Role.QUESTION)),
        ]

    def _holds_open_answers(self, name: str) -> bool:
        """Under "negative_reason", a few repeated values are categories. Under a question, they are answers."""
        profile = self._get_profile(name)
        return profile.open_count > 0 and ("?" in name or not profile.is_categorical)

    def _find_bodies(self, *, has_alternative: bool) -> list[str]:
        """Return the best-named columns whose values do not contradict their names."""

        def is_plausible(name: str) -> bool:
            profile = self._get_profile(name)
            if get_body_rank(name) == 0 and not (has_alternative and profile.holds_data):
                return True
            if has_alternative and (get_body_rank(name) or 0) > _MAX_SPECIFIC_RANK:
                return self._may_hold_comments(name) or profile.has_sentence
            return not profile.holds_data

        return _select_best_ranked(filter(is_plausible, self._list_names(Role.BODY)))

    def _outweighs(self, name: str, body_name: str) -> bool:
        """Return whether a column has much more text than the one with a generic name such as "Comments"."""
        is_generic = (get_body_rank(body_name) or 0) > _MAX_SPECIFIC_RANK
        return is_generic and self._get_profile(name).prose_count >= 2 * self._get_profile(body_name).prose_count

    def _find_last_resort(self) -> list[str]:
        """With no prose in the sample, return the columns that are named like a text or, failing that, a title."""
        names = [name for name in self._list_names(Role.COMMENT, Role.QUESTION) if self._get_profile(name).open_count]
        if len(self._role_by_name) == 1:
            names = [name for name in self._role_by_name if self._get_profile(name).text_count]
        return names or list(filter(self._holds_prose, self._list_names(Role.TITLE)))

    def _is_title_of(self, name: str, body_names: Sequence[str]) -> bool:
        """A title accompanies a text in the same row. A bare "title" that repeats is a product's name."""
        if name in body_names or not any(
            is_text(cells.get(name)) and not is_blank(cells.get(body_name))
            for cells in self._table.sample
            for body_name in body_names
        ):
            return False
        profile = self._get_profile(name)
        body_count = max(self._get_profile(body_name).distinct_count for body_name in body_names)
        is_repeated = 2 * profile.distinct_count <= min(body_count, profile.text_count)
        return not profile.holds_data and (not is_repeated or "review" in name.lower())

    def _make_error(self, candidates: set[str]) -> InputError:
        table = self._table
        message = f"{table.name}: cannot infer `text_column` from the columns [{format_names(table.column_names)}]"
        if not table.is_header_certain:
            return InputError(f"{message}, which may be the first row of data; if so, name column_1, column_2 or so on")
        if not candidates:
            return InputError(f"{message}; none holds free text")
        names = format_names(name for name in table.column_names if name in candidates)
        return InputError(f"{message}; the columns with text are {names}; name one or several")


def _select_best_ranked(names: Iterable[str]) -> list[str]:
    rank_by_name = {name: get_body_rank(name) or 0 for name in names}
    if "text" in rank_by_name:
        return ["text"]
    best_rank = min(rank_by_name.values(), default=0)
    return [name for name, rank in rank_by_name.items() if rank == best_rank]
