"""The formats with implicit aspects: one worked example, written in each of them."""

import json
from dataclasses import replace

import pytest

from lagcn.preprocess.readers import ReadOptions, read_records
from lagcn.preprocess.readers.corpora.annotations import Annotation, build_aspects, get_annotations
from lagcn.records_lagcn import Aspect, Opinion, Record

TOKENIZED = "The bed is n't soft , and i ' m never returning"
TEXT = "The bed isn't soft , and i'm never returning"
BED = Aspect("bed", 4, 7, "negative", opinions=(Opinion("isn't soft", 8, 18),), topic="room")
NEVER = Aspect(
    "never returning", 29, 44, "negative", opinions=(Opinion("never returning", 29, 44),), implicit=True, topic="stay"
)
NO_SPAN = Aspect("", label="positive", implicit=True, topic="price")
WITHOUT_TOPICS = (replace(BED, topic=None), replace(NEVER, topic=None))


def build_memd_row(*quadruples):
    keys = ("from", "to")
    return {
        "raw_words": TOKENIZED,
        "quadruples": [
            {"aspect": dict(zip(keys, aspect, strict=True)), "opinion": dict(zip(keys, opinion, strict=True))}
            | {"category": category, "sentiment": sentiment}
            for aspect, opinion, category, sentiment in quadruples
        ],
    }


def build_opener_row(*pairs):
    opinions = [{"Target": [[], a], "Polar_expression": [[], o], "Polarity": "Negative"} for a, o in pairs]
    return {"sent_id": "7", "text": TOKENIZED, "opinions": opinions}


def build_gold_row(*entries):
    keys = ("aspect", "opinion", "label", "topic")
    return {"text": TEXT, "gold": [dict(zip(keys, entry, strict=True)) for entry in entries]}


MEMD_ROW = build_memd_row(
    ((1, 2), (2, 5), "room", "NEG"), ((-1, -1), (10, 12), "stay", "NEG"), ((-1, -1), (-1, -1), "price", "POS")
)
GOLD_ROW = build_gold_row(
    ([4, 7], [8, 18], "negative", "room"), (None, [29, 44], "negative", "stay"), (None, None, "positive", "price")
)
OATS_QUADRUPLES = [
    ["bed", "room", "negative", "isn't soft"],
    ["NULL", "stay", "negative", "never returning"],
    ["NULL", "price", "positive", "NULL"],
]
# The file name, a valid row, its aspects, and an invalid row with its error.
FORMATS = {
    "acos": (
        "a.tsv",
        f"{TOKENIZED}\t1,2 room 0 2,5\t-1,-1 stay 0 10,12\t-1,-1 price 2 -1,-1",
        (BED, NEVER, NO_SPAN),
        ("a b\t1,2 room 7 0,1", "a quadruple must be"),
    ),
    "dmaste": (
        "a.txt",
        f"{TOKENIZED}####[([1], [2, 4], 'NEG'), ([-1], [10, 11], 'NEG')]####Home",
        WITHOUT_TOPICS,
        ("a b####[([1], [0, 2], 'NEG')]####Home", "tokens 0 to 2"),
    ),
    "oats": (
        "a.txt",
        f"{TOKENIZED}####{OATS_QUADRUPLES}",
        (BED, NEVER, NO_SPAN),
        ("a b####[['c', 'room', 'negative', 'b']]", "'c' is not in the text"),
    ),
    "memd": (
        "a.jsonl",
        json.dumps(MEMD_ROW),
        (BED, NEVER, NO_SPAN),
        (json.dumps(build_memd_row((("1", "2"), (2, 5), "room", "NEG"))), "wrong shape"),
    ),
    "opener": (
        "a.jsonl",
        json.dumps(build_opener_row((["4:7"], ["8:14", "15:19"]), ([], ["32:47"]))),
        WITHOUT_TOPICS,
        (json.dumps(build_opener_row((["4:700"], ["8:14"]))), "an aspect has offsets"),
    ),
    "gold": (
        "a.jsonl",
        json.dumps(GOLD_ROW),
        (BED, NEVER, NO_SPAN),
        (json.dumps(build_gold_row(("bed", None, "negative", None))), "a span must be"),
    ),
}


@pytest.fixture
def read(tmp_path):
    def read_lines(name, *lines, **options):
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return list(read_records(tmp_path / name, ReadOptions(**options)))

    return read_lines


@pytest.mark.parametrize("corpus", FORMATS)
def test_reader_gives_implicit_aspects_in_rejoined_text_and_skips_an_invalid_row(read, corpus):
    name, line, expected_aspects, (invalid_line, message) = FORMATS[corpus]
    skipped = []
    first, second = read(name, line, invalid_line, line, on_skip=skipped.append)
    assert (first.text, first.aspects, first.complete, first.implicit_complete) == (TEXT, expected_aspects, True, True)
    assert second == first
    [error] = map(str, skipped)
    assert f"{name}, line 2: " in error and message in error


def test_an_empty_list_is_complete_in_oats_but_not_in_phone(read):
    _, oats = read("a.txt", f"{TOKENIZED}####{OATS_QUADRUPLES}", "We left .####[]")
    empty, labelled = read("a.txt", "We left .####[]", f"{TEXT}####[['room', '4,7', '8,18', '0']]")
    assert oats == Record("We left .", (), complete=True, implicit_complete=True)
    assert (empty, labelled) == (Record("We left .", ()), Record(TEXT, (BED,)))


def test_oats_resolves_a_repeated_word_to_the_mention_closest_to_its_opinion(read):
    [record] = read("a.txt", "my room was next to the noisy room####[['room', 'a', 'negative', 'noisy']]")
    assert (record.aspects[0].start, record.aspects[0].end) == (30, 34)


def test_aste_keeps_split_contractions(read):
    [record] = read("a.txt", f"{TOKENIZED}####[([1], [2, 3, 4], 'NEG')]")
    assert record.text == TOKENIZED


def test_tsa_md_gives_named_aspects_only(read):
    target = {"text": "bed", "location": {"begin": 4, "end": 7}, "sentiment": "negative"}
    records = read("a.json", json.dumps([{"text": TEXT, "targets": [target]}, {"text": TEXT, "targets": []}]))
    assert records == [Record(TEXT, (Aspect("bed", 4, 7, "negative"),), True), Record(TEXT, (), True)]


def test_gold_passes_through_when_reading_for_prediction(read):
    assert read("a.jsonl", json.dumps(GOLD_ROW), for_prediction=True) == [
        Record(TEXT, fields={"gold": GOLD_ROW["gold"]})
    ]


def test_merged_annotations_survive_json_until_the_aspect_is_corrected():
    annotations = [Annotation((4, 7), (8, 18), "negative", "room"), Annotation((4, 7), None, "positive", "price")]
    record = Record(TEXT, build_aspects(TEXT, annotations, has_opinions=True))
    [aspect] = Record.from_dict(json.loads(json.dumps(record.to_dict()))).aspects
    assert (aspect.label, aspect.topic, get_annotations(aspect)) == (None, "room", annotations)
    assert get_annotations(replace(aspect, label="neutral")) == [Annotation((4, 7), (8, 18), "neutral", "room")]
