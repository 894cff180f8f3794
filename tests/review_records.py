"""Predictions built for the report's tests."""

import json
import random
from dataclasses import replace
from datetime import date, timedelta

from lagcn.analytics.options import ReportOptions
from lagcn.records_lagcn import Aspect, Opinion, Record
from lagcn.views.report import build_report

NO_TOPIC_KEY = object()
BRANCHES = ("North", "South", "East", "West")
_ASPECTS_BY_TOPIC = {"rooms": ("bed", "shower"), "staff": ("porter", "manager"), "noise": ("street",), "food": ("tea",)}


def make_entry(term, label="positive", opinion="good", topic=NO_TOPIC_KEY):
    """One sentence of `make_review`. With `term=None`, the opinion is an implicit entry."""
    return term, label, opinion, topic


def make_review(*entries, language="en", prefix="", **fields):
    text, aspects = prefix, []
    for term, label, opinion, topic in entries:
        start = len(text) + len("The ")
        text += f"The {term} was {opinion}. " if term else f"It was {opinion}. "
        span = Opinion(opinion, len(text) - len(opinion) - 2, len(text) - 2)
        position = (term, start, start + len(term)) if term else (opinion, span.start, span.end)
        aspect = Aspect(*position, label, {label: 0.9}, (span,), implicit=None if term else True)
        aspects.append(aspect if topic is NO_TOPIC_KEY else replace(aspect, topic=topic, topics_requested=True))
    return Record(text.strip() or "We stayed.", tuple(aspects), language=language, fields=fields).validate()


def generate_reviews(count, seed=0):
    """A year of reviews with three effects: noise complaints rise from 5% to 30% in October, staff complaints are
    30% in West and 8% elsewhere, and a complaint lowers the rating by 2 for staff, 1 for rooms and 0 for the rest."""
    generator = random.Random(seed)
    for index in range(count):
        day, branch = date(2025, 1, 1) + timedelta(generator.randrange(365)), generator.choice(BRANCHES)
        rates = {"rooms": 0.25, "staff": 0.3 if branch == "West" else 0.08, "food": 0.06}
        rates["noise"] = 0.3 if day.month >= 10 else 0.05
        complaints = [topic for topic, rate in rates.items() if generator.random() < rate]
        entries = [
            make_entry(generator.choice(_ASPECTS_BY_TOPIC[topic]), label, generator.choice(opinions), topic)
            for label, opinions, topics in (
                ("negative", ("bad", "very poor", "awful"), complaints),
                ("positive", ("good", "lovely"), [topic for topic in rates if generator.random() < 0.2]),
            )
            for topic in topics
        ]
        optional_entries = [
            make_entry(None, "negative", "terrible", "overall"),
            make_entry(None, "positive", "spotless", "rooms"),
            make_entry("lobby", "neutral", "there", None),
        ]
        entries += [entry for entry in optional_entries if generator.random() < 0.3]
        rating = generator.choice((4, 5)) - 2 * ("staff" in complaints) - ("rooms" in complaints)
        yield make_review(*entries, id=index, date=day.isoformat(), branch=branch, stars=rating)


def compute_figures(records, **options):
    return json.loads(build_report(records, ReportOptions(**options)).json)


def list_ranking(figures, label="negative"):
    return [(row["topic"], row["rate"]["count"]) for row in figures["rankings"][label]]
