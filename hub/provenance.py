"""What a model was made from, with the credit and terms that its card owes.

It is kept in `config.json`, so that it follows the weights through saving, the Hub and further training.
It names only public sources: a user's own files and directories are recorded as no more than "own data".
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from lagcn.runtime.checkpoint import Checkpoint


@dataclass(frozen=True)
class Credit:
    """A row of the card's data table. `files` are glob patterns for the ends of the paths that it covers."""

    title: str
    authors: str
    terms: str = "none stated"
    files: tuple[str, ...] = ()
    language: str | None = "en"


OWN_DATA = "own"
_MODEL_LABELLED = "this project; model-labelled"
_NONE_STATED = "none stated"
_REPOSITORY_MIT = "MIT (the repository's licence)"
# The title, the GitHub repositories that contain the text, and their terms, which are not those of the sites.
_REVIEW_SOURCES = {
    "en_airlines": (
        "Skytrax airline reviews",
        "quankiquanki/skytrax-reviews-dataset and joelsud18/British_Airways_Data_Science_Project",
        "CC0 (the repository's licence; it calls Skytrax's unknown); none stated",
    ),
    "en_apps": (
        "Google Play and Amazon app reviews",
        "amitt001/Android-App-Reviews-Dataset and jsdabrowski/IS-22",
        f"{_NONE_STATED}; {_REPOSITORY_MIT}",
    ),
    "en_clothing": (
        "Women's E-Commerce Clothing Reviews",
        "fehimkus/machine-learning (an extract; the full copy's source is untraced)",
        _NONE_STATED,
    ),
    "en_electronics": ("Amazon electronics reviews", "hsqmlzno1/HATN (Li et al. 2017, 2018)", _REPOSITORY_MIT),
    "en_employers": ("Glassdoor reviews", "andrealianto/glassdoor-reviews", _NONE_STATED),
    "en_hotels": ("TripAdvisor hotel reviews", "chelseanbr/between-the-lines", _NONE_STATED),
    "en_kitchen": ("Amazon kitchen reviews", "hsqmlzno1/HATN (Li et al. 2017, 2018)", _REPOSITORY_MIT),
    "en_laptops": ("Best Buy laptop reviews", "yiruigao98/SI507-Final-Project", _NONE_STATED),
    "en_local_businesses": ("Yelp business reviews", "LeoTarulli/NLP_Project", _NONE_STATED),
    "en_products_tokenised": ("Amazon product reviews", "NJUNLP/DMASTE (Xu et al. 2023)", _REPOSITORY_MIT),
    "en_restaurants": (
        "Yelp and TripAdvisor restaurant reviews",
        "LeoTarulli/NLP_Project, mybahub/Web_scraping_NPL_restaurant_reviews_analysis and "
        "FFZG-NLP-2024/TripAdvisor-Sentiment",
        "none stated; none stated; Apache-2.0 (the repository's licence)",
    ),
}
CREDITS = {
    "semeval2014": Credit(
        "SemEval-2014 Task 4, restaurants and laptops",
        "Pontiki et al. 2014",
        files=("semeval2014/*", "parsed_biaffine/*"),
    ),
    "semeval2016": Credit(
        "SemEval-2016 Task 5, English restaurants", "Pontiki et al. 2016", files=("semeval2016/*R[eE][sS]*",)
    ),
    "semeval2016_laptops": Credit(
        "SemEval-2016 Task 5, English laptops", "Pontiki et al. 2016", files=("semeval2016/*L[aA][pP]*",)
    ),
    "aste_v2": Credit("ASTE-V2, opinion words on SemEval sentences", "Xu et al. 2020", files=("aste_v2/*",)),
    "mams": Credit("MAMS", "Jiang et al. 2019", "Apache-2.0", ("mams/*.xml",)),
    "oats": Credit("OATS, hotels", "Chebolu et al. 2024", files=("oats_hotels/*",)),
    "oats_quadruples": Credit("OATS, food, courses and hotels", "Chebolu et al. 2024", files=("oats/*",)),
    "acos": Credit("ACOS, restaurants and laptops", "Cai et al. 2021", files=("acos/*",)),
    "memd": Credit("MEMD-ABSA", "Cai et al. 2023", files=("memd/*",)),
    "dmaste": Credit("DMASTE, Amazon reviews", "Xu et al. 2023", _REPOSITORY_MIT, ("dmaste/*",)),
    "opener": Credit("OpeNER, English hotels", "Agerri et al. 2013", files=("opener_hotels/*",)),
    "phone": Credit("en-Phone", "Zhou et al. 2023", files=("phone_asqp/*",)),
    "tsa_md": Credit("TSA-MD", "Toledo-Ronen et al. 2022", "Apache-2.0 (the repository's licence)", ("tsa_md/*",)),
    "twitter": Credit("ACL-14 Twitter", "Dong et al. 2014", files=("twitter/*.raw",)),
    "ewt": Credit("UD English-EWT", "Universal Dependencies contributors", "CC BY-SA 4.0", ("en_ewt-ud-*",)),
    "subjqa": Credit(
        "Reviews from SubjQA, text only",
        "Megagon Labs (text); model-labelled by the teacher",
        "research terms of the Yelp, Amazon and TripAdvisor sets",
        tuple(f"unlabelled/en_{domain}.jsonl" for domain in ("restaurants", "electronics", "hotels")),
    ),
    **{
        f"reviews_{name}": Credit(f"{title}, text only", f"copied in {copies}", terms, (f"reviews/{name}.jsonl",))
        for name, (title, copies, terms) in _REVIEW_SOURCES.items()
    },
    "absapt": Credit(
        "ABSAPT 2022, Portuguese hotel reviews",
        "da Silva et al. 2022, from the corpora of Freitas and of Corrêa",
        files=("absapt2022/*",),
        language="pt",
    ),
    "mabsa": Credit("M-ABSA, Portuguese part", "the M-ABSA authors", files=("pt_mabsa/*",), language="pt"),
    "bosque": Credit(
        "UD Portuguese-Bosque", "Universal Dependencies contributors", "CC BY-SA 4.0", ("pt_bosque-ud-*",), "pt"
    ),
    "examples_en": Credit(
        "lagcn's English examples",
        _MODEL_LABELLED,
        "Apache-2.0",
        ("{recipe_data}/labelled_en*.jsonl", "{examples}/train.jsonl"),
    ),
    "review_labels": Credit(
        "lagcn's labels on sentences of the raw English reviews",
        _MODEL_LABELLED,
        "Apache-2.0 for the labels; the text keeps its source's terms",
        ("{recipe_data}/review_labels/*",),
    ),
    "written_en": Credit(
        "lagcn's written English sentences",
        "this project; model-written and model-labelled",
        "Apache-2.0",
        ("{recipe_data}/written/*",),
    ),
    "examples_pt": Credit(
        "lagcn's Portuguese examples",
        _MODEL_LABELLED,
        "Apache-2.0",
        ("{recipe_data}/labelled_pt*.jsonl", "model_labelled/labelled_pt*.jsonl"),
        "pt",
    ),
    OWN_DATA: Credit("Other data, not listed here", "ask the model's owner", "ask the model's owner", language=None),
}
ENCODER_LICENCES = {
    "sentence-transformers/all-MiniLM-L6-v2": "Apache-2.0",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "Apache-2.0",
    "sentence-transformers/all-roberta-large-v1": "Apache-2.0",
    "sentence-transformers/all-mpnet-base-v2": "Apache-2.0",
    "FacebookAI/roberta-base": "MIT",
    "FacebookAI/xlm-roberta-large": "MIT",
    "google-bert/bert-base-uncased": "Apache-2.0",
}


@dataclass(frozen=True)
class Provenance:
    """The encoders and data sets that a model was trained from."""

    encoder: str | None = None  # a Hub repository
    teacher_encoders: list[str] = field(default_factory=list)
    data: list[str] = field(default_factory=list)  # keys of CREDITS
    language: str | None = None

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Provenance:
        """Return the provenance that a `config.json` records; without one, the data counts as the user's own."""
        return cls(**config.get("provenance", {"data": [OWN_DATA]}))

    @classmethod
    def from_model(cls, name: str) -> Provenance:
        """Return the provenance of a bundled model, a directory or a Hub repository."""
        return cls.from_config(Checkpoint.find(name).config)

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form."""
        return asdict(self)
