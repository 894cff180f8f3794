import pytest

from lagcn.preprocess.readers import list_builtin_topic_lists, read_topics
from lagcn.text_lagcn import fold_text
from lagcn.topics_lagcn import list_phrases

DOMAINS = ("airline", "app", "course", "employer", "hotel", "product", "restaurant")


def test_each_domain_has_a_list_in_both_languages():
    assert list_builtin_topic_lists() == [name for domain in DOMAINS for name in (domain, f"{domain}-pt")]


@pytest.mark.parametrize("domain", DOMAINS)
def test_builtin_lists_have_distinct_topics_with_examples(domain):
    english, portuguese = read_topics(domain), read_topics(f"{domain}-pt")
    assert 10 <= len(english) == len(portuguese) <= 16
    assert (english[-1].name, portuguese[-1].name) == ("overall", "geral")
    for topics in (english, portuguese):
        phrases = [fold_text(phrase) for phrase in list_phrases(topics)]
        assert len(set(phrases)) == len(phrases)
        assert all(len(topic.examples) >= 2 for topic in topics)
