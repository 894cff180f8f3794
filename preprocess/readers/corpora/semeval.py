"""The XML of SemEval-2014 and MAMS (`aspectTerm`), and of SemEval-2016 and OATS (`Opinion`)."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.corpora.annotations import Annotation, build_aspects
from lagcn.preprocess.readers.labels import LabelReader
from lagcn.preprocess.readers.results import ReadResult, try_build_record
from lagcn.preprocess.readers.source import Source
from lagcn.preprocess.readers.spans import find_nearest_span, parse_integer
from lagcn.records_lagcn import Aspect, Record
from lagcn.text_lagcn import Span

_NO_SPAN = (None, "", "NULL")


class _SentenceCollector(TreeBuilder):
    """Collects each closed `<sentence>` with the number of its first line."""

    def __init__(self) -> None:
        super().__init__()
        self.parser = DefusedXMLParser(target=self)
        self.sentences: list[tuple[int, Element]] = []
        self.has_reviews = False  # SemEval-2016 and OATS group sentences in `<Review>` elements
        self._line_number = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:  # type: ignore[override]
        self.has_reviews |= tag == "Review"
        if tag == "sentence":
            self._line_number = self.parser.parser.CurrentLineNumber
        return super().start(tag, attributes)

    def end(self, tag: str, /) -> Element:
        element = super().end(tag)
        if tag == "sentence":
            self.sentences.append((self._line_number, element))
        return element


def read_xml(source: Source, labels: LabelReader) -> Iterator[ReadResult]:
    """Read a SemEval-style XML file incrementally.

    Args:
        source: The open file.
        labels: Converts the polarities.

    Returns:
        A record or an error for each `<sentence>`.
    """
    collector, is_empty = _SentenceCollector(), True
    for line_number, sentence in _iterate_sentences(source, collector):
        is_empty = False
        yield try_build_record(source.get_origin(line_number), _parse_sentence, sentence, labels, collector.has_reviews)
        sentence.clear()
    if is_empty:
        raise InputError(f"{source.name}: the XML has no <sentence> element, so it is not in a SemEval format")


def _iterate_sentences(source: Source, collector: _SentenceCollector) -> Iterator[tuple[int, Element]]:
    try:
        for block in source.read_blocks():
            collector.parser.feed(block)
            yield from collector.sentences
            collector.sentences.clear()
        collector.parser.close()
    except ParseError as error:
        raise InputError(
            f"{source.get_origin(error.position[0])}: the XML is malformed: {ErrorString(error.code)}"
        ) from None
    except DefusedXmlException:
        raise InputError(f"{source.name}: the XML declares entities, which are never expanded") from None
    yield from collector.sentences


def _parse_sentence(sentence: Element, labels: LabelReader, has_reviews: bool) -> Record:
    text = sentence.findtext("text")
    if text is None:
        raise InputError("the <sentence> has no <text>")
    annotations = [
        Annotation(_parse_span(item, "term", text), None, labels.read(item.get("polarity")))
        for item in sentence.iter("aspectTerm")
    ]
    opinions = list(sentence.iter("Opinion"))
    annotations += [_parse_opinion(item, text, labels) for item in opinions]
    # Three kinds of sentence do not list every target: OATS's (`sid`, `target_from`), those out of SemEval-2016's
    # scope, and its laptop sentences, which have categories only.
    complete = (
        "sid" not in sentence.attrib
        and sentence.get("OutOfScope", "").upper() != "TRUE"
        and all("target" in item.attrib and "target_from" not in item.attrib for item in opinions)
    )
    sentence_id = sentence.get("id", sentence.get("sid"))
    return Record(
        text,
        build_aspects(text, annotations, has_opinions=False),
        complete,
        implicit_complete=complete and (has_reviews or bool(opinions)),
        fields={} if sentence_id is None else {"id": sentence_id},
    )


def _parse_opinion(item: Element, text: str, labels: LabelReader) -> Annotation:
    if "target_from" in item.attrib:
        aspect, opinion = _find_oats_span(item, "target", text), _find_oats_span(item, "opinion_phrase", text)
    else:
        aspect, opinion = None if item.get("target") in _NO_SPAN else _parse_span(item, "target", text), None
    return Annotation(aspect, opinion, labels.read(item.get("polarity")), item.get("category"))


def _parse_span(item: Element, attribute: str, text: str) -> Span:
    start, end = _parse_offset(item, "from"), _parse_offset(item, "to")
    Record(text, (Aspect(item.get(attribute, ""), start, end),)).validate()  # the offsets must contain the term
    return start, end


def _find_oats_span(item: Element, attribute: str, text: str) -> Span | None:
    """OATS's end offsets are inclusive and often wrong, so a span is located by its start offset and its words."""
    if item.get(attribute) in _NO_SPAN:
        return None
    return find_nearest_span(text, item.attrib[attribute], _parse_offset(item, f"{attribute}_from"))[1:]


def _parse_offset(item: Element, attribute: str) -> int:
    return parse_integer(item.get(attribute), f"the attribute {attribute!r}")
