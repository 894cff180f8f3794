"""The one record shape that serves as input, output and training data."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from .errors_lagcn import InputError

MAX_CHARACTERS = 1_000_000
MAX_ASPECTS = 100_000
_COMPLETENESS_FLAGS = ("complete", "implicit_complete")
_TREE_FIELDS = ("words", "tags", "heads")
_RECORD_FIELDS = frozenset({"text", "aspects", "language", "error", *_COMPLETENESS_FLAGS, *_TREE_FIELDS})
_ASPECT_FIELDS = frozenset(
    {
        "aspect",
        "start",
        "end",
        "implicit",
        "label",
        "score",
        "scores",
        "opinions",
        "topic",
        "topic_score",
        "error",
        "term",
    }
)


@dataclass(frozen=True, slots=True)
class Opinion:
    """Words that express a sentiment: `text == record.text[start:end]`."""

    text: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Aspect:
    """One mention if it has offsets, otherwise a term that represents all its mentions.

    Attributes:
        opinions: None if they are unlabelled, and empty if there are none.
        term: The entry of a term list that matched.
        implicit: True if the span is an opinion phrase that names no aspect. An implicit entry with an empty
            `aspect` and no offsets refers to the whole text. None, which is not serialised, means a named aspect.
        topics_requested: Whether `topic` and `topic_score` are serialised even if they are None.
        fields: The input's unknown keys, which pass through.
        embedding: The unit vector that topics are scored against, if requested. It is never serialised.
    """

    aspect: str
    start: int | None = None
    end: int | None = None
    label: str | None = None
    scores: Mapping[str, float] | None = None
    opinions: tuple[Opinion, ...] | None = None
    error: str | None = None
    term: str | None = None
    implicit: bool | None = None
    topic: str | None = None
    topic_score: float | None = None
    topics_requested: bool = field(default=False, compare=False)
    fields: Mapping[str, Any] | None = field(default=None, hash=False)
    embedding: Any = field(default=None, compare=False, repr=False)

    @property
    def score(self) -> float | None:
        """The probability of `label`."""
        return self.scores.get(self.label) if self.scores and self.label else None

    def to_dict(self) -> dict[str, Any]:
        """Return the aspect's JSON form."""
        data: dict[str, Any] = {"aspect": self.aspect, "start": self.start, "end": self.end}
        if self.implicit is not None:
            data["implicit"] = self.implicit
        data["label"] = self.label
        if self.scores is not None:
            data["score"], data["scores"] = self.score, dict(self.scores)
        if self.opinions is not None:
            data["opinions"] = [{"text": o.text, "start": o.start, "end": o.end} for o in self.opinions]
        if self.topics_requested:
            data["topic"], data["topic_score"] = self.topic, self.topic_score
        elif self.topic is not None:
            data["topic"] = self.topic
        if self.error is not None:
            data["error"] = self.error
        if self.term is not None:
            data["term"] = self.term
        if self.fields:
            data.update(self.fields)
        return data


@dataclass(frozen=True, slots=True)
class Tree:
    """A given parse: word offsets, UD or Penn tags, and 1-based head indices, with 0 for the root."""

    words: tuple[tuple[int, int], ...]
    tags: tuple[str, ...]
    heads: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Record:
    """A text with its labels or predictions.

    Attributes:
        aspects: None if they are still to be extracted.
        complete: Whether every named aspect of the text is listed.
        fields: The input's other fields, which pass through.
        origin: The input location ("reviews.csv, line 7"), for error messages.
        implicit_complete: Whether every implicit entry of the text is listed.
        heading_label: The polarity of the text's column heading ("Negative review"), which bare nouns take.
            It is never serialised.
    """

    text: str
    aspects: tuple[Aspect, ...] | None = None
    complete: bool = False
    tree: Tree | None = None
    language: str | None = None
    error: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)
    origin: str = field(default="", compare=False)
    implicit_complete: bool = False
    heading_label: str | None = None

    def make_error(self, cause: str) -> InputError:
        """Return an error whose message is `cause`, prefixed with the record's origin."""
        return InputError(f"{self.origin}: {cause}" if self.origin else cause)

    def validate(self) -> Record:
        """Return the record itself, or raise `InputError` if it exceeds a limit or has an invalid offset."""
        if len(self.text) > MAX_CHARACTERS:
            raise self.make_error(f"the text has {len(self.text):,} characters; the limit is {MAX_CHARACTERS:,}")
        if len(self.aspects or ()) > MAX_ASPECTS:
            raise self.make_error(f"the record has more than {MAX_ASPECTS:,} aspects")
        for aspect in self.aspects or ():
            if not isinstance(aspect.aspect, str) or not (aspect.aspect.strip() or aspect.implicit):
                raise self.make_error(f"an aspect must be a word or a phrase, not {aspect.aspect!r}")
            if aspect.start is not None or aspect.end is not None:
                self._validate_span("aspect", aspect.aspect, aspect.start, aspect.end)
            for opinion in aspect.opinions or ():
                self._validate_span("opinion", opinion.text, opinion.start, opinion.end)
        if self.tree is not None:
            self._validate_tree(self.tree)
        return self

    def _validate_span(self, kind: str, text: str, start: object, end: object) -> None:
        if type(start) is not int or type(end) is not int or not 0 <= start < end <= len(self.text):
            raise self.make_error(
                f"{kind} {text!r} has offsets {start!r} to {end!r}, in a text of {len(self.text)} characters"
            )
        if self.text[start:end] != text:
            raise self.make_error(
                f"{kind} {text!r} has offsets {start} to {end}, which contain {self.text[start:end]!r}"
            )

    def _validate_tree(self, tree: Tree) -> None:
        word_count = len(tree.words)
        if not word_count == len(tree.tags) == len(tree.heads):
            raise self.make_error(f"the tree has {word_count} words, {len(tree.tags)} tags and {len(tree.heads)} heads")
        previous_end = 0
        for number, ((start, end), tag, head) in enumerate(zip(tree.words, tree.tags, tree.heads, strict=True), 1):
            if type(start) is not int or type(end) is not int or not previous_end <= start < end <= len(self.text):
                raise self.make_error(
                    f"word {number} has offsets {start!r} to {end!r}, out of order or outside the text"
                )
            if type(head) is not int or not 0 <= head <= word_count or head == number:
                raise self.make_error(
                    f"word {number} has head {head!r}; a head is another word, 1 to {word_count}, or 0"
                )
            if not isinstance(tag, str):
                raise self.make_error(f"word {number} has tag {tag!r}, which is not a string")
            if self.text[previous_end:start].strip():
                raise self.make_error(f"the tree omits {self.text[previous_end:start].strip()[:40]!r}")
            previous_end = end
        if word_count and self.text[previous_end:].strip():
            raise self.make_error(f"the tree omits {self.text[previous_end:].strip()[:40]!r}")
        if word_count and 0 not in tree.heads:
            raise self.make_error("the tree has no root: no word has head 0")

    def to_dict(self) -> dict[str, Any]:
        """Return the record's JSON form."""
        data = {**self.fields, "text": self.text}
        if self.aspects is not None:
            data["aspects"] = [aspect.to_dict() for aspect in self.aspects]
        data.update({name: True for name in _COMPLETENESS_FLAGS if getattr(self, name)})
        if self.tree is not None:
            data["words"] = [list(word) for word in self.tree.words]
            data["tags"], data["heads"] = list(self.tree.tags), list(self.tree.heads)
        data.update({name: value for name in ("language", "error") if (value := getattr(self, name)) is not None})
        return data

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], origin: str = "") -> Record:
        """Parse and validate a record.

        Args:
            data: The record's JSON form. Unknown keys go to `fields`.
            origin: The input location, for error messages.

        Returns:
            The validated record.
        """
        make_error = cls("", origin=origin).make_error
        if not isinstance(data, Mapping) or "text" not in data:
            raise make_error("a record must be an object with a 'text' field")
        text = "" if data["text"] is None else data["text"]
        if not isinstance(text, str):
            raise make_error(f"'text' must be a string, not {type(text).__name__}")
        flags = {name: data[name] for name in _COMPLETENESS_FLAGS if isinstance(data.get(name), bool)}
        has_tree = isinstance(data.get("words"), list | tuple) and data.get("heads") is not None
        parsed_names = {"text", "aspects", *flags, *(_TREE_FIELDS if has_tree else ())}
        items = data.get("aspects")
        if items is not None and not isinstance(items, list | tuple):
            raise make_error(f"'aspects' must be a list, not {type(items).__name__}")
        try:
            aspects = None if items is None else tuple(_parse_aspect(item, text) for item in items)
            tree = _parse_tree(data) if has_tree else None
        except KeyError as missing:
            raise make_error(f"the field {missing} is missing from an aspect, an opinion or the tree") from None
        except (TypeError, ValueError, AttributeError) as error:
            raise make_error(f"an aspect, an opinion or the tree has the wrong shape ({error})") from None
        fields = rename_reserved_fields({name: value for name, value in data.items() if name not in parsed_names})
        return cls(text, aspects, tree=tree, fields=fields, origin=origin, **flags).validate()


def rename_reserved_fields(fields: Mapping[str, Any], reserved: Collection[str] = _RECORD_FIELDS) -> dict[str, Any]:
    """Prefix `input_` to each field name that collides with a reserved one.

    Args:
        fields: The user's own fields.
        reserved: The names that lagcn writes.

    Returns:
        The same values, in order, under unique names.
    """
    renamed = {}
    for name, value in fields.items():
        new_name = name
        while new_name in reserved or (new_name != name and new_name in fields):
            new_name = f"input_{new_name}"
        renamed[new_name] = value
    return renamed


def _parse_aspect(item: str | Mapping[str, Any], text: str) -> Aspect:
    if isinstance(item, str):
        return Aspect(item)
    start, end, label, opinions = item.get("start"), item.get("end"), item.get("label"), item.get("opinions")
    implicit, topic, topic_score = item.get("implicit"), item.get("topic"), item.get("topic_score")
    if implicit is not None and not isinstance(implicit, bool):
        raise TypeError(f"'implicit' must be true or false, not {implicit!r}")
    return Aspect(
        text[start:end] if "aspect" not in item and start is not None else item["aspect"],
        start,
        end,
        label=None if label is None else str(label),
        scores={name: float(score) for name, score in item["scores"].items()} if item.get("scores") else None,
        opinions=None if opinions is None else tuple(Opinion(o["text"], o["start"], o["end"]) for o in opinions),
        error=item.get("error"),
        term=item.get("term"),
        implicit=implicit,
        topic=None if topic is None else str(topic),
        topic_score=None if topic_score is None else float(topic_score),
        topics_requested="topic_score" in item,
        fields={name: value for name, value in item.items() if name not in _ASPECT_FIELDS} or None,
    )


def _parse_tree(data: Mapping[str, Any]) -> Tree:
    return Tree(tuple((start, end) for start, end in data["words"]), tuple(data["tags"]), tuple(data["heads"]))
