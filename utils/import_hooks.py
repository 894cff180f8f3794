"""Runs code before transformers' auto classes load a model, without importing transformers."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from functools import wraps
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any

_AUTO_CONFIG_MODULE = "transformers.models.auto.configuration_auto"


class _PostImportFinder:
    """An entry of `sys.meta_path` that passes one module to `callback` once the module has been executed."""

    def __init__(self, module_name: str, callback: Callable[[ModuleType], None]) -> None:
        self._module_name, self._callback = module_name, callback
        self._is_searching = False

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != self._module_name or self._is_searching:
            return None
        self._is_searching = True
        try:
            spec = find_spec(name)
        finally:
            self._is_searching = False
        if spec is not None and spec.loader is not None:
            execute_module = spec.loader.exec_module

            def execute_and_notify(module: ModuleType) -> None:
                execute_module(module)
                if module.__name__ == name:
                    self._callback(module)

            spec.loader.exec_module = execute_and_notify  # type: ignore[method-assign]
        return spec


def call_before_auto_config(callback: Callable[[], object]) -> None:
    """Call `callback` before each `AutoConfig.from_pretrained`, which every auto class calls first.

    It cannot run as soon as transformers is imported: transformers' own modules are only partly initialised then.

    Args:
        callback: An idempotent function. It is not called if PyTorch is not installed.
    """

    def wrap_from_pretrained(module: ModuleType) -> None:
        from_pretrained = module.AutoConfig.from_pretrained.__func__

        @wraps(from_pretrained)
        def call_and_load(*args: Any, **kwargs: Any) -> Any:
            if find_spec("torch") is not None:
                callback()
            return from_pretrained(*args, **kwargs)

        module.AutoConfig.from_pretrained = classmethod(call_and_load)

    if _AUTO_CONFIG_MODULE in sys.modules:
        wrap_from_pretrained(sys.modules[_AUTO_CONFIG_MODULE])
    else:
        sys.meta_path.insert(0, _PostImportFinder(_AUTO_CONFIG_MODULE, wrap_from_pretrained))
