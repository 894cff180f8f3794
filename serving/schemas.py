"""The API's request and response bodies. Requests are validated with these models; responses are only described."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from lagcn.serving.limits import MAX_ASPECTS, MAX_TERM_CHARACTERS, MAX_TERMS, MAX_TOPIC_CHARACTERS, MAX_TOPICS

Term = Annotated[str, Field(min_length=1, max_length=MAX_TERM_CHARACTERS)]
TopicLine = Annotated[str, Field(min_length=1, max_length=MAX_TOPIC_CHARACTERS)]


class PredictParameters(BaseModel):
    """What to predict, for every input of the request."""

    model_config = ConfigDict(extra="forbid", strict=True)

    aspects: Annotated[list[Term], Field(max_length=MAX_ASPECTS)] | None = Field(
        None, description="The aspects to classify in each text, instead of extracting them."
    )
    terms: Annotated[list[Term], Field(max_length=MAX_TERMS)] | None = Field(
        None, description="The only aspects to search for. A text gets those that it mentions."
    )
    topics: Annotated[list[TopicLine], Field(min_length=1, max_length=MAX_TOPICS)] | Term | None = Field(
        None, description="Topics as `name` or `name: example; another example`, or the name of a built-in list."
    )
    implicit: bool | None = Field(
        None, description="Whether to extract opinions that name no aspect. By default, if the model can."
    )
    model: Term | None = Field(None, description="One of the models that `GET /info` lists.")


class PredictRequest(BaseModel):
    """The body of `POST /predict`."""

    model_config = ConfigDict(
        extra="forbid", strict=True, json_schema_extra={"examples": [{"inputs": "Great pasta, rude waiter."}]}
    )

    inputs: str | dict[str, Any] | list[Any] = Field(
        description="A text, a record (an object with `text`, and optionally `aspects` and your own fields), or a "
        "list of these. An invalid item of a list gets a record with `error`, and the other items are predicted."
    )
    parameters: PredictParameters | None = None


class OpinionOutput(BaseModel):
    """Words that express the sentiment."""

    text: str
    start: int
    end: int


class AspectOutput(BaseModel):
    """One aspect or implicit opinion. Offsets count Unicode code points: `text[start:end]` is the mention."""

    aspect: str
    start: int | None
    end: int | None
    implicit: bool = False
    label: str | None
    score: float | None = None
    scores: dict[str, float] | None = None
    opinions: list[OpinionOutput] | None = None
    topic: str | None = None
    topic_score: float | None = None


class RecordOutput(BaseModel):
    """The result for one input, with the input's own fields."""

    text: str
    aspects: list[AspectOutput]
    complete: bool = Field(False, description="Whether the named aspects were extracted, rather than given.")
    implicit_complete: bool = Field(False, description="Whether the implicit entries were extracted.")
    language: str | None = Field(None, description="The detected language, if the model was chosen by language.")
    error: str | None = Field(None, description="Why this input was not predicted.")


class ErrorOutput(BaseModel):
    """The body of every response with a status of 400 or more."""

    error: str


class HealthOutput(BaseModel):
    """The body of `GET /health`."""

    status: str


class ModelInfo(BaseModel):
    """A served model. `tasks` shows whether it has `implicit` and `topics`."""

    name: str
    labels: list[str]
    tasks: list[str]
    runtime: str


class InfoOutput(BaseModel):
    """The body of `GET /info`."""

    version: str
    default_model: str
    models: list[ModelInfo]
    topic_lists: list[str]
    limits: dict[str, int | float]
