"""The tokenizer that turns `(text, aspect)` into the model's inputs."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from transformers import BatchEncoding, PreTrainedTokenizerFast

from .errors_lagcn import InputError
from .mentions_lagcn import build_document
from .pairs_lagcn import encode_mentions, unpack_pair, zip_pairs
from .records_lagcn import Aspect, Record
from .segments_lagcn import Segmenter, TextSettings

if TYPE_CHECKING:
    # The indirect imports, for the reason that configuration_lagcn.py gives.
    from .decoding_lagcn import get_tag_id  # noqa: F401
    from .headings_lagcn import Section  # noqa: F401
    from .sentences_lagcn import find_sentences  # noqa: F401
    from .tasks_lagcn import require_tasks  # noqa: F401
    from .terms_lagcn import get_word_forms  # noqa: F401
    from .text_lagcn import find_words  # noqa: F401

_DEFAULT_MAX_LENGTH = 512  # `model_max_length` is 1e30 where the encoder's tokenizer sets none


class LAGCNTokenizer(PreTrainedTokenizerFast):
    """The encoder's vocabulary with LA-GCN's words, sentences and term search.

    `tokenizer(text, aspect)`, `tokenizer("text [SEP] aspect")` and lists of either give one row per pair, which
    contains the sentences that mention the aspect. A text without an aspect is tokenised as the encoder would.
    """

    @cached_property
    def segmenter(self) -> Segmenter:
        """The segmenter for this vocabulary and its text settings."""
        special_tokens = {name: str(token) for name, token in self.special_tokens_map.items()}
        return Segmenter(self.backend_tokenizer, TextSettings.from_config({**self.init_kwargs, **special_tokens}))

    def __call__(self, text: Any = None, text_pair: Any = None, **kwargs: Any) -> BatchEncoding:  # type: ignore[override]
        """Encode one pair or a batch.

        Args:
            text: A text, or a sequence of texts or of (text, aspect) pairs.
            text_pair: One aspect for all texts, or one for each.
            kwargs: `padding`, `max_length`, `pad_to_multiple_of`, `padding_side` and `return_tensors` act as usual,
                except that tensors are always padded. `truncation` has no effect on pairs.

        Returns:
            `input_ids`, `token_type_ids` and `attention_mask`.
        """
        pairs = [] if text is None or kwargs.get("is_split_into_words") else _list_pairs(text, text_pair)
        if text_pair is None and all(term is None for _, term in pairs):
            return super().__call__(text, **kwargs)
        if not pairs:
            raise InputError("`text` must be a string or a non-empty list of strings")
        rows = [self._encode_pair(*pair) for pair in pairs]
        options: dict[str, Any] = {
            name: kwargs.get(name) for name in ("pad_to_multiple_of", "padding_side", "return_tensors")
        }
        padding = kwargs.get("padding") or options["return_tensors"] is not None
        if padding == "max_length":
            lengths = (len(row["input_ids"]) for row in rows)
            options["max_length"] = max(
                kwargs.get("max_length") or min(self.model_max_length, _DEFAULT_MAX_LENGTH), *lengths
            )
        is_unbatched = isinstance(text, str) and options["return_tensors"] is None
        return self.pad(rows[0] if is_unbatched else rows, padding=padding, return_attention_mask=True, **options)

    def _encode_pair(self, text: object, term: object) -> dict[str, list[int]]:
        if not isinstance(text, str) or not isinstance(term, str):
            raise InputError(f"each input needs a text and an aspect, not {str(text)[:80]!r} and {term!r}")
        [mentions] = build_document(self.segmenter, Record(text, (Aspect(term),)).validate()).mentions
        if not mentions:
            raise InputError(f"the aspect {term!r} is not in the text {text[:80]!r}")
        return encode_mentions(self.segmenter, mentions)


def _list_pairs(text: Any, text_pair: Any) -> list[tuple[Any, Any]]:
    items = [text] if isinstance(text, str) else list(text)
    if text_pair is None:
        return [unpack_pair(item) for item in items]
    return zip_pairs(items, [text_pair] * len(items) if isinstance(text_pair, str) else text_pair)
