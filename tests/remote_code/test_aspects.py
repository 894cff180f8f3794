"""The rules from model outputs to entries, on a backend whose outputs are scripted by word."""

import math

import numpy as np
import pytest
from tokenizers import Tokenizer, models

from lagcn import InputError, ModelError
from lagcn.decoding_lagcn import TAGS
from lagcn.inference_lagcn import ClassifierOutput, EncoderOutput
from lagcn.options_lagcn import PredictionOptions
from lagcn.predictor_lagcn import RecordPredictor
from lagcn.records_lagcn import Aspect, Record, Tree
from lagcn.segments_lagcn import Segmenter, TextSettings
from lagcn.tasks_lagcn import LABELS, TASK_NAMES
from lagcn.topics_lagcn import Topic, parse_topics

# word: (tag, is a named aspect, is an implicit phrase, label index, embedding)
LEXICON = {
    "[UNK]": ("PUNCT", 0, 0, 1, (0, 0, 0)),
    "soup": ("NOUN", 1, 0, 0, (1, 0, 0)),
    "menu": ("NOUN", 1, 0, 1, (0.8, 0, 0.6)),
    "hinge": ("NOUN", 0, 0, 1, (0, 0, 1)),
    "cold": ("ADJ", 0, 1, 0, (1, 0, 0)),
    "overpriced": ("ADJ", 0, 1, 0, (0, 1, 0)),
    "perfect": ("ADJ", 0, 1, 2, (0, 0, 1)),
    "average": ("ADJ", 0, 1, 1, (0, 0, 1)),
    "was": ("AUX", 0, 0, 1, (0, 0, 0)),
    "food": ("NOUN", 0, 0, 1, (1, 0, 0)),
    "price": ("NOUN", 0, 0, 1, (0, 1, 0)),
}
WORD_TAGS, NAMED, IMPLICIT, WORD_LABELS, EMBEDDINGS = map(np.array, zip(*LEXICON.values(), strict=True))


class ScriptedBackend:
    """Each word is one token. "cold" is every aspect's opinion."""

    name, max_batch_tokens, allows_padding, pool = "scripted", 64, False, None

    def encode(self, arrays):
        ids = arrays["input_ids"][:, :-1]
        tag_scores = np.eye(len(TAGS))[[[TAGS.index(tag) for tag in row] for row in WORD_TAGS[ids]]]
        spans = np.eye(3)[NAMED[ids]], np.eye(3)[IMPLICIT[ids]]
        return EncoderOutput(ids, tag_scores, None, *spans, EMBEDDINGS[ids].sum(1))

    def classify(self, states, arrays):
        ids = states[arrays["mention_rows"]]
        first_ids = ids[np.arange(len(ids)), arrays["aspect_mask"].argmax(-1)]
        opinion_scores = np.eye(3)[(ids == list(LEXICON).index("cold")).astype(int)]
        logits = np.eye(3)[WORD_LABELS[first_ids]] * 3 + [0.5, 0, 0]
        return ClassifierOutput(logits, opinion_scores, ids, ids, first_ids, EMBEDDINGS[first_ids])


def create_predictor(task_names=TASK_NAMES):
    tokenizer = Tokenizer(models.WordLevel({f" {word}": i for i, word in enumerate(LEXICON)}, unk_token=" [UNK]"))
    segmenter = Segmenter(tokenizer, TextSettings(*["[UNK]"] * 4, text_version=2, ignore_case=True))
    config = {"id2label": dict(enumerate(LABELS)), "trained_heads": task_names, "use_gcn": False}
    config |= {"use_lexical_attention": False, "topic_size": 3, "topic_threshold": 0.5}
    return RecordPredictor(segmenter, ScriptedBackend(), config)


def predict(record, task_names=TASK_NAMES, **options):
    record = Record(record) if isinstance(record, str) else record
    [output] = create_predictor(task_names)([record], PredictionOptions.from_arguments(**options))
    return output.to_dict()


def summarize(output):
    return [(entry["aspect"], entry["implicit"], entry["label"]) for entry in output["aspects"]]


def test_an_implicit_entry_is_polar_and_is_its_own_opinion():
    output = predict("Overpriced. Average. Soup.")
    assert summarize(output) == [("Overpriced", True, "negative"), ("Soup", False, "negative")]
    assert output["aspects"][0]["opinions"] == [{"text": "Overpriced", "start": 0, "end": 10}]
    assert output["aspects"][0]["scores"] == {
        "negative": round(1 / (1 + math.exp(-3.5)), 4),
        "neutral": 0,
        "positive": 0.0293,
    }
    assert output["complete"] and output["implicit_complete"]


def test_a_polar_aspects_opinion_gives_no_second_entry_but_a_neutral_ones_does():
    assert summarize(predict("soup was cold")) == [("soup", False, "negative")]
    assert summarize(predict("menu was cold")) == [("menu", False, "neutral"), ("cold", True, "negative")]


def test_implicit_false_gives_named_aspects_and_does_not_claim_implicit_complete():
    output = predict("Overpriced soup", implicit=False)
    assert summarize(output) == [("soup", False, "negative")] and "implicit_complete" not in output


def test_a_model_without_the_new_heads_writes_no_new_keys_and_refuses_requests_for_them():
    task_names = TASK_NAMES[:4]
    [entry] = predict("Overpriced soup", task_names)["aspects"]
    assert set(entry) == {"aspect", "start", "end", "label", "score", "scores", "opinions"}
    for task, options in (("implicit", {"implicit": True}), ("topics", {"topics": ["food"]})):
        with pytest.raises(ModelError, match=f"{task} head was never trained"):
            predict("soup", task_names, **options)


def test_given_aspects_are_returned_exactly_with_their_unknown_keys():
    aspects = [{"aspect": "average", "implicit": True, "reviewer": 3}, {"aspect": "", "implicit": True}, "bread"]
    output = predict(Record.from_dict({"text": "Perfect soup. Was average", "aspects": aspects}))
    expected = [("average", True, "negative"), ("Perfect soup. Was average", True, "positive"), ("bread", False, None)]
    assert summarize(output) == expected and output["aspects"][0]["reviewer"] == 3


def test_topics_are_assigned_above_the_threshold_and_are_null_below_it():
    entries = predict("Soup. Overpriced. Perfect. Menu.", topics=["Food", "value: price"])["aspects"]
    assert [entry["topic"] for entry in entries] == ["Food", "value", None, "Food"]
    assert entries[2]["topic_score"] is None
    assert entries[3]["topic_score"] == round(math.exp(6) / (1 + math.exp(6) + math.exp(-10)), 4)
    assert "topic" not in predict("Soup.")["aspects"][0]


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ("Pros:\n- menu\n- hinge\nCons: soup", [("menu", "positive"), ("hinge", "positive"), ("soup", "negative")]),
        ("Pros: soup", [("soup", "positive")]),
        (Record("Menu", heading_label="negative"), [("Menu", "negative")]),
        (Record("Perfect", heading_label="negative"), [("Perfect", "positive")]),
        (Record("hinge was menu", heading_label="negative"), [("menu", "neutral")]),
        (Record("Nothing!", heading_label="negative"), []),
    ],
)
def test_only_bare_items_take_their_headings_label(record, expected):
    assert [(entry["aspect"], entry["label"]) for entry in predict(record)["aspects"]] == expected


def test_errors_as_records_reports_an_overlong_tree_and_continues():
    tree = Tree(tuple((5 * i, 5 * i + 4) for i in range(500)), ("NOUN",) * 500, (0, *[1] * 499))
    records = [Record("soup " * 500, tree=tree, origin="a.conllu, line 1"), Record("soup")]
    failed, succeeded = create_predictor()(records, PredictionOptions(errors_as_records=True))
    assert "a.conllu, line 1: a given tree may span" in failed.error and not failed.complete
    assert succeeded.aspects[0].aspect == "soup"
    with pytest.raises(InputError, match="a given tree"):
        list(create_predictor()(records))


def test_a_terms_topic_comes_from_all_its_mentions():
    [entry] = predict(Record("Soup. Cold soup.", (Aspect("soup"),)), topics=["food"])["aspects"]
    assert (entry["start"], entry["topic"]) == (0, "food")


def test_parse_topics_reads_lines_and_mappings():
    expected = (Topic("price"), Topic("delays", ("late: again", "waited")))
    assert parse_topics(["# a comment", " price ", "", "delays: late: again; waited;"]) == expected
    assert parse_topics({"price": None, "delays": ["late: again", "waited"]}) == expected


@pytest.mark.parametrize(
    ("topics", "message"), [([], "empty"), (["Price", "price: x"], "twice"), ([": x"], "no name"), ([3], "string")]
)
def test_parse_topics_refuses_an_invalid_list(topics, message):
    with pytest.raises(InputError, match=message):
        parse_topics(topics)
