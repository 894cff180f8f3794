"""Aspects, labels and reserved names in a row."""

import pytest
from table_files import build_csv

from lagcn.errors_lagcn import InputError
from lagcn.records_lagcn import Aspect, Record


def get_labels(records):
    return [aspect.label for record in records for aspect in record.aspects]


def build_labelled_csv(*labels):
    return build_csv([["text", "aspect", "label"], *(["tea", "tea", label] for label in labels)])


def test_labels_are_read_in_their_usual_spellings(read):
    spellings = ["Positive", "POS", " positivo", "1.0", "NEU", "0", "Negativa", "-1", ""]
    expected = [*["positive"] * 4, *["neutral"] * 2, *["negative"] * 2, None]
    assert get_labels(read("a.csv", build_labelled_csv(*spellings))) == expected


@pytest.mark.parametrize("numbers", ["012", "01"])
def test_ambiguous_numbers_require_a_label_map_even_when_skipping(read, numbers):
    with pytest.raises(InputError, match=r"ambiguous.*`label_map`"):
        read("a.csv", build_labelled_csv(*numbers), on_skip=print)
    label_map = {"0": "negative", "1": "neutral", "2": "positive"}
    records = read("a.csv", build_labelled_csv(*numbers), label_map=label_map)
    assert get_labels(records) == [label_map[number] for number in numbers]


def test_partial_label_map_is_not_completed_with_defaults(read):
    with pytest.raises(InputError, match="line 3: unknown label '1'"):
        read("a.csv", build_labelled_csv(0, 1), label_map={"0": "negative", "2": "positive"})


def test_labels_option_replaces_the_label_set(read):
    records = read("a.csv", build_labelled_csv("mixed", "conflict"), labels=("Mixed", "conflict"))
    assert get_labels(records) == ["Mixed", "conflict"]
    assert get_labels(read("a.csv", build_labelled_csv("Meh"), labels=())) == ["Meh"]
    with pytest.raises(InputError, match="unknown label 'positive'"):
        read("a.csv", build_labelled_csv("positive"), labels=("good", "bad"))


def test_aspect_columns_give_a_mention_or_a_bare_term(read):
    content = "Row,Text,Aspect,Start,End,Polarity\n1,tea or tea,tea,7.0,10,neg\n2,tea or tea,tea,,,pos\n"
    expected = [(Aspect("tea", 7, 10, "negative"),), (Aspect("tea", label="positive"),)]
    assert [record.aspects for record in read("a.csv", content)] == expected


def test_offsets_may_be_floats(read):
    (record,) = read("a.jsonl", '{"text": "a b", "x": NaN, "aspects": [{"aspect": "b", "start": 2.0, "end": 3.0}]}')
    assert record == Record("a b", (Aspect("b", 2, 3),), fields={"x": None})


def test_setfit_ordinal_selects_the_mention(read):
    header = "text,span,label,ordinal\n"
    assert read("a.csv", header + "tea or tea,tea,positive,1\n")[0].aspects == (Aspect("tea", 7, 10, "positive"),)
    with pytest.raises(InputError, match="line 2: the ordinal is 2"):
        read("a.csv", header + "tea or tea,tea,positive,2\n")


def test_prediction_input_keeps_unrelated_and_colliding_columns(read):
    (record,) = read("a.csv", "text,aspect,label,language,aspects\ntea,tea,5 stars,English,many\n", for_prediction=True)
    assert record.aspects == (Aspect("tea"),)
    assert record.fields == {"label": "5 stars", "input_language": "English", "input_aspects": "many"}


def test_columns_named_like_a_tree_pass_through(read):
    (record,) = read("a.csv", "review,words,tags,heads,complete\nGood tea.,12,new,3,yes\n")
    assert record.fields == {"input_words": "12", "input_tags": "new", "input_heads": "3", "input_complete": "yes"}


def test_language_and_error_are_results_except_in_prediction_input(read):
    line = '{"text": "Sehr gut", "language": "de", "error": "not supported"}'
    assert read("a.jsonl", line) == [Record("Sehr gut", language="de", error="not supported")]
    expected_fields = {"input_language": "de", "input_error": "not supported"}
    assert read("a.jsonl", line, for_prediction=True)[0].fields == expected_fields
