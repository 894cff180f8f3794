import json
import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from topic_model import OPINIONS, ConstructedPredictor, build_reviews

from lagcn.analytics.topic_proposal import CATALOG_PATH, DOMAINS_PATH, build_topic_proposal, propose_topics
from lagcn.analytics.topic_sample import (
    MAX_SAMPLE_CHARACTERS,
    MAX_SAMPLE_RECORDS,
    extract_polar_entries,
    sample_records,
    select_predictor,
)
from lagcn.errors_lagcn import ModelError
from lagcn.options_lagcn import PredictionOptions
from lagcn.preprocess.readers import read_topics
from lagcn.records_lagcn import Aspect, Record
from lagcn.runtime.router import Router
from lagcn.topics_lagcn import Topic, list_phrases, parse_topics

CATALOG_NAMES = [topic.name for topic in read_topics(CATALOG_PATH)]
SHARED_PREDICTOR = ConstructedPredictor()
PORTUGUESE = "O quarto era muito pequeno e o café da manhã não estava bom."


def propose_names(count_by_noun, **settings):
    return [topic.name for topic in propose_topics(ConstructedPredictor(**settings), build_reviews(count_by_noun))]


def test_catalog_lists_each_phrase_once():
    counts = Counter(phrase.lower() for phrase in list_phrases(read_topics(CATALOG_PATH)))
    assert [phrase for phrase, count in counts.items() if count > 1] == []


def test_domains_list_only_catalog_concepts():
    assert {name for domain in read_topics(DOMAINS_PATH) for name in domain.examples} <= set(CATALOG_NAMES)


@pytest.mark.parametrize(
    ("domain_counts", "expected"),
    [({"pay": 30, "culture": 30}, "colleagues"), ({"beds": 30, "breakfast": 30}, "staff")],
)
def test_proposal_names_an_ambiguous_topic_as_its_domain_does(domain_counts, expected):
    assert propose_names(domain_counts | {"staff": 10}, synonyms={"staff": "colleagues"})[-1] == expected


def test_proposal_orders_topics_by_frequency_and_ignores_neutral_entries():
    reviews = [*build_reviews({"ads": 5, "salary": 9, "crashes": 7}), Record("some parking. some parking.")]
    proposal = build_topic_proposal(ConstructedPredictor(), reviews)
    assert [topic.name for topic in proposal.topics] == ["pay", "crashes", "ads"]
    assert (proposal.entry_counts, proposal.entry_count, proposal.review_count) == ((9, 7, 5), 21, 22)


def test_proposal_keeps_the_25_most_frequent_topics():
    names = CATALOG_NAMES[:30]
    assert propose_names({name: 45 - index for index, name in enumerate(names)}) == names[:25]


def test_proposal_omits_rare_topics_unless_it_has_fewer_than_ten():
    frequent, rare = dict.fromkeys(CATALOG_NAMES[:12], 30), dict.fromkeys(CATALOG_NAMES[12:18], 1)
    assert set(propose_names(frequent | rare)) == set(frequent)
    assert len(propose_names({"food": 400} | rare)) == 7


def test_proposal_merges_topics_that_mean_the_same_in_these_reviews():
    counts = {"delays": 20, "waiting time": 10, "baggage": 15}
    assert propose_names(counts) == ["delays", "baggage", "waiting time"]
    merged = propose_names(counts, synonyms={"waiting time": "delays"})
    assert merged in (["delays", "baggage"], ["waiting time", "baggage"])


def test_proposal_names_a_cluster_after_its_aspect_and_leaves_outliers_uncovered():
    reviews = build_reviews({"food": 20, "kayaks": 12, "paddles": 6, "zebra": 1, "tulips": 1})
    reviews.append(Record("great canoe. poor canoe. fine canoe. awful canoe."))  # one review is no cluster
    proposal = build_topic_proposal(ConstructedPredictor(), reviews)
    assert [topic.name for topic in proposal.topics] == ["food", "kayaks", "paddles"]
    assert proposal.coverage == 38 / 44


def test_examples_are_distinct_phrases_of_the_topic_in_the_reviews():
    for topic in propose_topics(ConstructedPredictor(), build_reviews({"ads": 10, "kayaks": 10})):
        assert len(set(topic.examples)) == len(topic.examples) >= 3
        assert set(topic.examples) <= {f"{opinion} {topic.name}" for opinion in OPINIONS}


def test_proposal_does_not_depend_on_the_order_of_the_reviews():
    reviews = build_reviews({"food": 900, "kayaks": 800, "paddles": 700, "ads": 600})
    expected = build_topic_proposal(ConstructedPredictor(), reviews)
    random.Random(0).shuffle(reviews)
    assert build_topic_proposal(ConstructedPredictor(), iter(reviews)) == expected
    assert expected.review_count == MAX_SAMPLE_RECORDS


@pytest.mark.parametrize("texts", [[], ["", "  "], ["some parking."], ["great zebra."]])
def test_proposal_is_empty_without_an_opinion_on_any_topic(texts):
    assert propose_topics(ConstructedPredictor(), map(Record, texts)) == []


def test_proposal_requires_a_topic_head(pt):
    with pytest.raises(ModelError, match="topics head"):
        propose_topics(pt, [Record(PORTUGUESE)])


def test_sample_is_bounded_and_has_no_duplicates_or_labels():
    long_reviews = [Record(f"{index} " + "word " * 2000) for index in range(300)]
    sample = sample_records(long_reviews)
    assert 0.95 * MAX_SAMPLE_CHARACTERS < sum(len(record.text) for record in sample) <= MAX_SAMPLE_CHARACTERS
    repeated = [Record("Good", (Aspect("Good"),))] * 3 * MAX_SAMPLE_RECORDS + [Record("Bad")]
    assert sorted(sample_records(repeated), key=lambda record: record.text) == [Record("Bad"), Record("Good")]


def test_select_predictor_takes_the_majority_language():
    english = [Record("The room was very small and the breakfast was not good."), Record("The staff were very rude.")]
    router = Router()
    assert select_predictor(router, [Record(PORTUGUESE), *english]) == (router.get_predictor("en"), english)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("ab İ:;#'-,\n\t\u2028\x85", min_size=1, max_size=8))
def test_terms_and_examples_survive_the_file_format(noun):
    [entry] = extract_polar_entries(SHARED_PREDICTOR, [Record(f"great {noun}")])
    topic = Topic(entry.term or "name", (entry.example or "example",))
    assert parse_topics(topic.to_line().splitlines()) == (topic,)


@pytest.mark.parametrize("noun", ["ana@example", "call 5551234567", "a b c d e f"])
def test_examples_exclude_addresses_and_long_phrases(noun):
    [entry] = extract_polar_entries(SHARED_PREDICTOR, [Record(f"great {noun}")])
    assert (entry.term, entry.example) == (None, None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("domain", "expected"), [("en_apps", {"crashes", "ads"}), ("en_airlines", {"delays", "baggage"})]
)
def test_proposal_for_real_reviews_has_the_main_topics(en, data, domain, expected):
    lines = (data / "reviews" / f"{domain}.jsonl").read_bytes().splitlines()
    reviews = [Record(json.loads(line)["text"]) for line in lines]
    topics = propose_topics(en, reviews)
    assert 10 <= len(topics) <= 25
    assert expected <= {topic.name for topic in topics}
    sampled_texts = {record.text for record in sample_records(reviews)}
    other_reviews = random.Random(0).sample([review for review in reviews if review.text not in sampled_texts], 150)
    records = en(other_reviews, PredictionOptions(topics=tuple(topics)))
    polar_entries = [aspect for record in records for aspect in record.aspects if aspect.label != "neutral"]
    assert sum(entry.topic is not None for entry in polar_entries) >= 0.85 * len(polar_entries)
