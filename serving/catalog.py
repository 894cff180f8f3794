"""The models and topic lists that a request may name. All are loaded at start-up, so no request can open a path."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeVar

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.topics import TOPIC_LISTS_DIRECTORY, list_builtin_topic_lists, read_topics
from lagcn.records_lagcn import Record
from lagcn.runtime.checkpoint import BUNDLED_MODELS
from lagcn.tasks_lagcn import require_tasks
from lagcn.topics_lagcn import Topic

if TYPE_CHECKING:
    from lagcn.predictor_lagcn import RecordPredictor
    from lagcn.runtime.router import Router

AUTO_MODEL = "auto"
Value = TypeVar("Value")


class Catalog:
    """What one server offers.

    Args:
        router: With a model, only that one is served. Without, "auto" routes by language among the bundled ones.

    Attributes:
        predictors: Each served model by name, without "auto".
        topic_lists: Each built-in topic list by name.
    """

    def __init__(self, router: Router) -> None:
        self.router = router
        self.default_model = AUTO_MODEL if router.model is None else str(router.model)
        names = BUNDLED_MODELS if self.default_model == AUTO_MODEL else (self.default_model,)
        self.predictors = {name: router.get_predictor(name) for name in names}
        self.topic_lists = {
            name: read_topics(TOPIC_LISTS_DIRECTORY / f"{name}.txt") for name in list_builtin_topic_lists()
        }
        router.select_model(Record("Load the language detector before the first request."))

    def get_predictor(self, model: str | None) -> Router | RecordPredictor:
        """Return the served model of that name or the default one, or raise `InputError`."""
        choices: dict[str, Router | RecordPredictor] = {self.default_model: self.router, **self.predictors}
        return _get_choice(choices, "model", model or self.default_model)

    def get_topic_list(self, name: str) -> tuple[Topic, ...]:
        """Return the built-in topic list of that name, or raise `InputError`."""
        return _get_choice(self.topic_lists, "topics", name.lower())

    def list_tasks(self, model: str | None) -> list[str]:
        """Return the tasks of a served model. Those of "auto" are the tasks that any of its models has."""
        predictors = [self.predictors[model]] if model in self.predictors else self.predictors.values()
        return list(dict.fromkeys(task for predictor in predictors for task in predictor.task_names))

    def require_tasks(self, model: str | None, **is_requested: object) -> None:
        """Raise `ModelError` if `model` lacks a task whose keyword argument is true."""
        require_tasks(self.list_tasks(model), *(task for task, value in is_requested.items() if value))


def _get_choice(choices: Mapping[str, Value], parameter: str, name: str) -> Value:
    if name not in choices:
        raise InputError(f"`{parameter}` is {name!r}, but this server has only these names: {list(choices)}")
    return choices[name]
