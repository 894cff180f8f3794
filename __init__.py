"""Aspect-based sentiment analysis with LA-GCN.

>>> import lagcn
>>> [(entry["aspect"], entry["label"]) for entry in lagcn.load("en")("Great pasta, rude waiter.")]
[('pasta', 'positive'), ('waiter', 'negative')]
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors_lagcn import InputError, LAGCNError, ModelError, OutputError
from .utils.import_hooks import call_before_auto_config

if TYPE_CHECKING:
    from .api.loading import load
    from .api.predictor import Predictor
    from .preprocess.collator import Collator
    from .registration import LAGCNConfig, LAGCNModel, LAGCNTokenizer

__version__ = "0.3.0"
__all__ = [
    "Collator",
    "InputError",
    "LAGCNConfig",
    "LAGCNError",
    "LAGCNModel",
    "LAGCNTokenizer",
    "ModelError",
    "OutputError",
    "Predictor",
    "__version__",
    "load",
]
_MODULE_BY_EXPORT = {
    "Collator": "preprocess.collator",
    "LAGCNConfig": "registration",
    "LAGCNModel": "registration",
    "LAGCNTokenizer": "registration",
    "Predictor": "api.predictor",
    "load": "api.loading",
}

# Importing ONNX Runtime otherwise writes a device id and queues events for upload. Subprocesses inherit the variable.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# Registration imports PyTorch, so it is deferred until an auto class loads something.
call_before_auto_config(lambda: import_module(f"{__name__}.registration"))


def __getattr__(name: str) -> Any:
    if name not in _MODULE_BY_EXPORT:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_BY_EXPORT[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
