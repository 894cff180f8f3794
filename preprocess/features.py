"""Records as a `datasets.Dataset`, and the map function that makes training rows of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import multiprocess  # what `datasets` starts its workers with
import numpy as np
import pyarrow as pa
import torch
from datasets import Dataset, Features, List, Value
from datasets.fingerprint import Hasher

from lagcn.batching_lagcn import build_mention_arrays
from lagcn.configuration_lagcn import LAGCNConfig
from lagcn.decoding_lagcn import BEGIN, INSIDE, OUTSIDE, TAGS, get_tag_id
from lagcn.graph_lagcn import build_graph
from lagcn.losses_lagcn import IN_SPAN
from lagcn.mentions_lagcn import Mention, build_document, find_overlapping_words
from lagcn.preprocess.parsers import Parser
from lagcn.preprocess.topic_targets import NO_INDEX
from lagcn.records_lagcn import Aspect, Record, Tree
from lagcn.segments_lagcn import Segment, Segmenter
from lagcn.tasks_lagcn import TASK_NAMES
from lagcn.text_lagcn import Span, replace_surrogates
from lagcn.utils.hashing import compute_digest
from lagcn.utils.paths import PACKAGE_DIRECTORY

UNLABELLED = -100
# Keys of `Aspect.fields` that only training uses.
TOPIC_ROW = "topic_row"  # the aspect's row in `TopicTargets`
APPROXIMATE_SPAN = "approximate_span"  # the implicit phrase may extend beyond the span

_APPROXIMATE_MARGIN_WORDS = 3
_PHRASE_DELIMITERS = frozenset({",", ".", "!", "?", ";", ":", "(", ")", "-", "and", "but", "or", "&", "e", "mas", "ou"})
_INT, _STRING, _BOOL = Value("int32"), Value("string"), Value("bool")
_SPAN = {"start": _INT, "end": _INT}
# Lists over words start with position 0, the root's. A row has labels for the tasks in `tasks`.
ROW_FEATURES = Features(
    {
        "token_ids": List(List(_INT)),
        "length": _INT,
        "tasks": List(_STRING),
        "tags": List(_INT),
        "heads": List(_INT),
        "span_labels": List(_INT),
        "implicit_labels": List(_INT),
        "labels": List(List(Value("float32"))),  # per aspect, a weight for each label
        "topic_rows": List(_INT),  # per aspect
        "mentions": List(List(_INT)),  # aspect index, start word, end word
        "opinion_labels": List(List(_INT)),  # per mention, as are the next two
        "adjacency": List(List(_INT)),  # the indices of its ones, in the flattened matrix
        "lexical_weights": List(List(Value("float32"))),
    }
)


def to_dataset(records: Iterable[Record], labels: Sequence[str]) -> Dataset:
    """Convert records to the input of `Featurizer`.

    Args:
        records: Labelled records. Their other fields are dropped.
        labels: The label set.

    Returns:
        One row per record.
    """
    aspect_features = {
        "aspect": _STRING,
        **_SPAN,
        "implicit": _BOOL,
        "label": _STRING,
        "scores": {label: Value("float32") for label in labels},
        "opinions": List({"text": _STRING, **_SPAN}),
        TOPIC_ROW: _INT,
        APPROXIMATE_SPAN: _BOOL,
    }
    features = Features(
        text=_STRING,
        aspects=List(aspect_features),
        complete=_BOOL,
        implicit_complete=_BOOL,
        words=List(List(_INT)),
        tags=List(_STRING),
        heads=List(_INT),
    )
    rows = [replace(record, fields={}, text=replace_surrogates(record.text)).to_dict() for record in records]
    for row in rows:
        for aspect in row.get("aspects", ()):
            aspect["aspect"] = replace_surrogates(aspect["aspect"])
            for opinion in aspect.get("opinions", ()):
                opinion["text"] = replace_surrogates(opinion["text"])
            if "scores" in aspect:
                aspect["scores"] = {label: aspect["scores"].get(label, 0.0) for label in labels}
    return Dataset(pa.Table.from_pylist(rows, schema=features.arrow_schema))


@dataclass
class _Row:
    """A sentence with its labels. `spans` and `implicit_spans` are None unless they are complete."""

    text: str
    segment: Segment
    spans: list[Span] | None = None
    implicit_spans: dict[Span, bool] | None = None  # whether each is approximate
    aspects: list[tuple[Aspect, list[Span]]] = field(default_factory=list)


@dataclass(frozen=True)
class Featurizer:
    """The batched map function: from records to one row per sentence, with its labels, tree and graphs.

    An aspect's `scores`, where it has them, are its target in place of its label.
    """

    segmenter: Segmenter
    config: LAGCNConfig
    parser: Parser | None
    task_names: Sequence[str] = TASK_NAMES

    def __call__(self, batch: Mapping[str, list[Any]]) -> dict[str, list[Any]]:
        """Return the columns of `ROW_FEATURES` for a batch of `to_dataset`'s rows."""
        if multiprocess.parent_process() is not None:
            torch.set_num_threads(1)  # a forked worker hangs on its parent's thread pool
        records = [
            Record.from_dict(dict(zip(batch, values, strict=True))) for values in zip(*batch.values(), strict=True)
        ]
        rows = [row for record in records for row in self._build_rows(record)]
        unparsed = [row for row in rows if row.segment.tree is None] if self.parser else []
        trees = self.parser([(row.text, row.segment.words) for row in unparsed]) if self.parser else []
        tree_by_row = dict(zip(map(id, unparsed), trees, strict=True))
        columns = [self._build_columns(row, tree_by_row.get(id(row))) for row in rows]
        return {name: [row[name] for row in columns if row["tasks"]] for name in ROW_FEATURES}

    def apply(self, dataset: Dataset, *, cache: Path, num_proc: int | None = None) -> Dataset:
        """Map the dataset, or read the rows from the directory `cache` if nothing that they depend on has changed."""
        config_names = ("use_pruning", "use_lexical_attention", "graph_shape", "max_hops", "id2label")
        code_digest = compute_digest([Path(__file__), *sorted(PACKAGE_DIRECTORY.glob("*_lagcn.py"))])
        settings = [self.segmenter, self.task_names, [getattr(self.config, name) for name in config_names]]
        fingerprint = Hasher.hash(
            [dataset._fingerprint, code_digest, settings, self.parser and self.parser.compute_digest()]
        )
        cache.mkdir(parents=True, exist_ok=True, mode=0o700)
        if num_proc and self.parser and self.parser.device != "cpu":
            multiprocess.set_start_method("spawn", force=True)  # forked workers cannot use CUDA
        return dataset.map(
            self,
            batched=True,
            batch_size=4000,
            num_proc=num_proc,
            remove_columns=dataset.column_names,
            features=ROW_FEATURES,
            new_fingerprint=fingerprint,
            cache_file_name=str(cache / f"{fingerprint}.arrow"),
            desc="Attaching trees",
        )

    def _build_rows(self, record: Record) -> Iterator[_Row]:
        aspects = tuple(aspect for aspect in record.aspects or () if aspect.aspect)
        document = build_document(self.segmenter, replace(record, aspects=aspects))
        is_labelled = record.aspects is not None
        # An implicit entry without a phrase means that the text has a phrase that is not marked.
        has_all_phrases = record.implicit_complete and len(aspects) == len(record.aspects or ())
        rows: dict[tuple[Segment, ...], _Row] = {}
        for segment in document.segments:
            has_core = is_labelled and segment.core[1] > 0
            spans: list[Span] | None = [] if has_core and record.complete else None
            rows[segment,] = _Row(record.text, segment, spans, {} if has_core and has_all_phrases else None)
        for aspect, mentions in zip(aspects, document.mentions, strict=True):
            for segment, word_range in mentions:
                row = rows[segment,]
                if aspect.implicit and row.implicit_spans is not None:
                    row.implicit_spans[word_range] = bool((aspect.fields or {}).get(APPROXIMATE_SPAN))
                elif not aspect.implicit and row.spans is not None:
                    row.spans.append(word_range)
            if mentions:
                segments, word_ranges = self._join_segments(mentions)
                if segments not in rows:
                    words = [word for segment in segments for word in segment.words]
                    rows[segments] = _Row(record.text, self.segmenter.build_segment(record.text, words))
                rows[segments].aspects.append((aspect, word_ranges))
        return (
            r
            for r in rows.values()
            if r.aspects or r.spans is not None or r.implicit_spans is not None or r.segment.tree
        )

    def _join_segments(self, mentions: Sequence[Mention]) -> tuple[tuple[Segment, ...], list[Span]]:
        """Return the sentences that mention a term, as many as fit two windows, and the mentions' joined ranges."""
        offsets: dict[Segment, int] = {}
        token_count = word_count = 0
        for segment, _ in mentions:
            fits = not offsets or token_count + segment.token_count <= 2 * self.segmenter.settings.window_pieces
            if segment not in offsets and fits:
                offsets[segment] = word_count
                token_count, word_count = token_count + segment.token_count, word_count + len(segment.words)
        return tuple(offsets), [(offsets[s] + start, offsets[s] + end) for s, (start, end) in mentions if s in offsets]

    def _build_columns(self, row: _Row, parsed_tree: Tree | None) -> dict[str, Any]:
        segment, tree = row.segment, row.segment.tree or parsed_tree
        node_count = len(segment.words) + 1
        is_ud = tree is not None and (
            set(tree.tags) <= set(TAGS) if parsed_tree is None else self.parser and self.parser.gives_ud
        )
        mentions = [(index, *word_range) for index, (_, ranges) in enumerate(row.aspects) for word_range in ranges]
        opinions = [_find_opinion_words(aspect, segment) for aspect, _ in row.aspects]
        topic_rows = [(aspect.fields or {}).get(TOPIC_ROW) for aspect, _ in row.aspects]
        has_labels = {
            "syntax": is_ud,
            "spans": row.spans is not None,
            "polarity": any(aspect.label is not None for aspect, _ in row.aspects),
            "opinions": any(ranges is not None for ranges in opinions),
            "implicit": row.implicit_spans is not None,
            "topics": any(topic_row is not None for topic_row in topic_rows),
        }
        tags, head_indices = ([0, *map(get_tag_id, tree.tags)], [0, *tree.heads]) if tree else ([0] * node_count,) * 2
        adjacency, weights = self._build_graphs(tags, head_indices, mentions) if mentions else ([], [])
        return {
            "token_ids": segment.token_ids,
            "length": segment.token_count + 2,
            "tasks": [task for task in self.task_names if has_labels[task]],
            "tags": tags,
            "heads": head_indices,
            "span_labels": _mask_margins(_encode_bio(row.spans, node_count), segment),
            "implicit_labels": _mask_margins(_encode_implicit_spans(row), segment),
            "labels": [self._build_target(aspect) for aspect, _ in row.aspects],
            "topic_rows": [NO_INDEX if topic_row is None else topic_row for topic_row in topic_rows],
            "mentions": mentions,
            "opinion_labels": [_encode_bio(opinions[index], node_count) for index, _, _ in mentions],
            "adjacency": adjacency,
            "lexical_weights": weights,
        }

    def _build_graphs(
        self, tags: list[int], head_indices: list[int], mentions: list[tuple[int, int, int]]
    ) -> tuple[Any, Any]:
        arrays = build_mention_arrays([(0, start, end) for _, start, end in mentions], len(tags))
        graph = build_graph(
            self.config,
            tags=torch.tensor([tags]),
            heads=torch.tensor([head_indices]),
            word_mask=torch.arange(len(tags))[None] > 0,
            **{name: torch.from_numpy(array) for name, array in arrays.items()},
        )
        return [np.flatnonzero(matrix).tolist() for matrix in graph.adjacency.numpy()], graph.lexical_weights.tolist()

    def _build_target(self, aspect: Aspect) -> list[float]:
        weights = aspect.scores or {aspect.label or "": 1.0}
        return [weights.get(label, 0.0) for label in self.config.label2id or ()]


def _find_opinion_words(aspect: Aspect, segment: Segment) -> list[Span] | None:
    if aspect.opinions is None or aspect.implicit:
        return None
    return [find_overlapping_words(segment.words, opinion.start, opinion.end) for opinion in aspect.opinions]


def _encode_bio(word_ranges: Iterable[Span] | None, node_count: int) -> list[int]:
    labels = [UNLABELLED] + [UNLABELLED if word_ranges is None else OUTSIDE] * (node_count - 1)
    for start, end in word_ranges or ():
        if start < end:
            labels[start + 1 : end + 1] = [BEGIN] + [INSIDE] * (end - start - 1)
    return labels


def _encode_implicit_spans(row: _Row) -> list[int]:
    """An approximate span may begin earlier and end later, so its neighbours up to a delimiter are unlabelled."""
    words = row.segment.words
    labels = _encode_bio(row.implicit_spans, len(words) + 1)
    for (start, end), is_approximate in (row.implicit_spans or {}).items():
        if is_approximate:
            labels[start + 1] = IN_SPAN
            for neighbours in (range(start - 1, -1, -1), range(end, len(words))):
                for index in neighbours[:_APPROXIMATE_MARGIN_WORDS]:
                    if labels[index + 1] != OUTSIDE or row.text[slice(*words[index])].lower() in _PHRASE_DELIMITERS:
                        break
                    labels[index + 1] = UNLABELLED
    return labels


def _mask_margins(labels: list[int], segment: Segment) -> list[int]:
    """A window's margins are labelled in the windows whose cores they are."""
    return [
        label if segment.core[0] < position <= segment.core[1] else UNLABELLED for position, label in enumerate(labels)
    ]
