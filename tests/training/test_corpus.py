import json
import random
import zlib

import numpy as np
import pytest

from lagcn.errors_lagcn import InputError
from lagcn.losses_lagcn import MATCHING, NON_MATCHING, RELATED
from lagcn.preprocess.readers import read_records
from lagcn.preprocess.readers.options import ReadOptions
from lagcn.preprocess.topic_targets import NO_INDEX, TopicSampling
from lagcn.records_lagcn import Aspect, Opinion, Record
from lagcn.tasks_lagcn import LABELS
from lagcn.training.arguments import DataArguments
from lagcn.training.augmentation import generate_augmented_records, join_records
from lagcn.training.conventions import convert_opinion_targets
from lagcn.training.corpus import load_corpus
from lagcn.training.held_out import collect_text_keys, remove_held_out_sentences
from lagcn.training.merging import merge_duplicates
from lagcn.training.sources import Source
from lagcn.training.taxonomy import TopicTargetBuilder
from lagcn.utils.paths import EXAMPLES_DIRECTORY, RECIPE_DATA_DIRECTORY

TRAIN = str(EXAMPLES_DIRECTORY / "train.jsonl")


def test_copies_of_a_sentence_become_one_record_with_all_their_labels():
    original = Record("It isn't a good soup.", (Aspect("soup", 16, 20, "negative"),), complete=True)
    tokenised = Record(
        "It is n't a good soup .", (Aspect("soup", 17, 21, "negative", opinions=(Opinion("good", 12, 16),)),)
    )
    [[combined], []] = merge_duplicates([[original], [tokenised]])
    assert combined.aspects == (Aspect("soup", 16, 20, "negative", opinions=(Opinion("good", 11, 15),)),)
    assert combined.complete


def test_copies_that_disagree_are_both_kept():
    records = [
        Record(f"The soup {face}", (Aspect("soup", 4, 8, label),))
        for face, label in ((":)", "positive"), (":(", "negative"))
    ]
    assert merge_duplicates([records]) == [records]


def test_a_test_sentence_leaves_a_review_and_the_other_offsets_hold():
    review = Record("Cold soup. Lovely view.", (Aspect("soup", 5, 9, "negative"), Aspect("view", 18, 22, "positive")))
    [kept], removed = remove_held_out_sentences(
        [review, Record("COLD SOUP")], collect_text_keys([Record("cold soup !")])
    )
    assert (kept.validate().text.strip(), kept.aspects, removed) == ("Lovely view.", review.aspects[1:], 2)


def test_training_holds_no_test_or_development_text_even_from_another_file(tmp_path):
    records = list(read_records(TRAIN))
    (tmp_path / "test.jsonl").write_text("".join(json.dumps({"text": r.text.upper()}) + "\n" for r in records[:7]))
    (tmp_path / "more.jsonl").write_text("".join(json.dumps(r.to_dict()) + "\n" for r in records))
    corpus = load_corpus(
        DataArguments(train_file=[TRAIN, str(tmp_path / "more.jsonl")], test_file=[str(tmp_path / "test.jsonl")]),
        LABELS,
    )
    trained = {record.text for _, kept in corpus.train for record in kept}
    dev_texts = {record.text for kept in corpus.dev.values() for record in kept}
    assert corpus.removed_count == 7 and 8 < len(dev_texts) < 35
    assert trained.isdisjoint(dev_texts) and trained | dev_texts == {record.text for record in records[7:]}


def test_a_corrected_label_wins_over_the_scores_beside_it(tmp_path):
    stale = {"aspect": "soup", "label": "negative", "scores": {"negative": 0.1, "neutral": 0.1, "positive": 0.8}}
    (tmp_path / "fixed.jsonl").write_text(json.dumps({"text": "Hot soup", "aspects": [stale]}))
    [(_, [record])] = load_corpus(
        DataArguments(train_file=[str(tmp_path / "fixed.jsonl")], validation_fraction=0), LABELS
    ).train
    assert record.aspects == (Aspect("soup", label="negative"),)


def test_joined_sentences_keep_both_aspects():
    first = Record("Cold soup.", (Aspect("soup", 5, 9, "negative", opinions=(Opinion("Cold", 0, 4),)),))
    combined = join_records(first, Record("Bread was fine.", (Aspect("Bread", 0, 5, "positive"),)), ", but ")
    assert combined.text == "Cold soup, but bread was fine."
    assert combined.aspects == (first.aspects[0], Aspect("bread", 15, 20, "positive"))


@pytest.mark.parametrize("path", [TRAIN, RECIPE_DATA_DIRECTORY / "labelled_pt.jsonl"])
def test_augmented_records_are_new_and_their_spans_stay_on_whole_words(path):
    records = list(read_records(path))
    new = list(generate_augmented_records(records, 2, ["but", ","], seed=0))
    assert len({record.text for record in new} - {record.text for record in records}) > len(records)
    for record in new:
        for aspect in record.validate().aspects:
            assert not (
                record.text[aspect.start - 1 : aspect.start].isalpha()
                or record.text[aspect.end : aspect.end + 1].isalpha()
            )


def test_a_bare_term_that_contradicts_a_complete_record_is_kept_beside_it():
    predicted = Record("Hot soup", (Aspect("soup", 4, 8, "positive"),), complete=True)
    corrected = Record("Hot soup", (Aspect("soup", label="negative"),))
    assert merge_duplicates([[predicted], [corrected]]) == [[predicted], [corrected]]


def test_development_files_hold_no_test_sentence_either(tmp_path):
    (tmp_path / "test.txt").write_text(next(read_records(TRAIN)).text, encoding="utf-8")
    files = {
        "train_file": [str(RECIPE_DATA_DIRECTORY / "labelled_en.jsonl")],
        "test_file": [str(tmp_path / "test.txt")],
    }
    [dev_texts] = load_corpus(DataArguments(validation_file=[TRAIN], **files), LABELS).dev.values()
    assert [record.text for record in dev_texts] == [record.text for record in read_records(TRAIN)][1:]


def label_target(text, target, *opinions):
    def locate(phrase):
        return phrase, text.index(phrase), text.index(phrase) + len(phrase)

    aspect = Aspect(*locate(target), "positive", opinions=tuple(Opinion(*locate(opinion)) for opinion in opinions))
    return Record(text, (aspect,), implicit_complete=True)


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (label_target("The staff were kind", "The staff", "kind"), [("staff", None)]),
        (label_target("We love this place", "this place", "love"), [("love this place", True)]),
        (label_target("It is clean and quiet", "It", "clean", "quiet"), [("clean and quiet", True)]),
        (label_target("We had soup. So good.", "soup", "So good"), [("So good", True)]),
        (
            Record("Back next week!", (Aspect("", label="positive", implicit=True),), implicit_complete=True),
            [("Back next week", True)],
        ),
    ],
)
def test_convert_opinion_targets_gives_named_or_implicit_entries(record, expected):
    converted = convert_opinion_targets(record, {"it", "place"}).validate()
    assert [(aspect.aspect, aspect.implicit) for aspect in converted.aspects] == expected
    assert converted.implicit_complete


def test_a_long_text_with_an_unlocated_opinion_does_not_teach_the_implicit_head():
    record = Record("word " * 20, (Aspect("", label="negative", implicit=True),), implicit_complete=True)
    assert not convert_opinion_targets(record, set()).implicit_complete


def test_standoff_labels_are_attached_only_to_the_text_that_was_labelled(tmp_path):
    (tmp_path / "reviews.jsonl").write_text('{"text": "We flew. Far too late."}')
    line = {
        "review": 0,
        "span": [9, 22],
        "crc": zlib.crc32(b"Far too late."),
        "entries": [[4, 12, "negative", "delay", "lateness", None]],
    }
    (tmp_path / "labels.jsonl").write_text(json.dumps(line))
    source = Source(str(tmp_path / "reviews.jsonl"), labels=str(tmp_path / "labels.jsonl"))
    [record] = source.read_records(ReadOptions())
    assert [(a.aspect, a.implicit, a.topic) for a in record.aspects] == [("too late", True, "delay")]
    (tmp_path / "reviews.jsonl").write_text('{"text": "We flew. Far too fast."}')
    with pytest.raises(InputError, match="line 1: review 0 is not the text"):
        list(source.read_records(ReadOptions()))


def test_topic_targets_relate_each_mention_to_its_own_taxonomy(tmp_path, en):
    (tmp_path / "taxonomy.yaml").write_text(
        "meals: {names: [meals]}\n"
        "taste: {group: meals, names: [taste, flavour], categories: ['food#quality']}\n"
        "portion: {group: meals, names: [portions]}\n"
        "price: {names: [price]}\n"
    )
    builder = TopicTargetBuilder(TopicSampling(), excluded_names=["flavour"])
    builder.add_records(
        [Record("bad", (Aspect("bad", implicit=True, topic="Food#Quality"),))],
        Source("", taxonomy=str(tmp_path / "taxonomy.yaml")),
    )
    builder.add_records([Record("late", (Aspect("late", implicit=True, topic="delays"),))])
    phrases = builder.list_phrases([])
    targets = builder.build(en.segmenter, np.eye(len(phrases), dtype=np.float32))
    inputs = targets.sample_inputs(np.array([0, 1, NO_INDEX]), en.segmenter, random.Random(0))
    names = [phrases[index] for index in inputs["phrase_targets"].argmax(-1)]
    relations = [
        {name: relation for name, relation in zip(names, row, strict=True) if relation} for row in inputs["relations"]
    ]
    assert relations == [
        {"meals": MATCHING, "taste": MATCHING, "portions": RELATED, "price": NON_MATCHING},
        {"delays": MATCHING},
        {},
    ]
    assert "flavour" not in phrases
