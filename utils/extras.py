"""Optional dependencies."""

from __future__ import annotations

from importlib.util import find_spec

from lagcn.errors_lagcn import LAGCNError


def require_extra(extra: str, feature: str, *module_names: str) -> None:
    """Check that an extra is installed, without importing it.

    Args:
        extra: The extra's name in `pyproject.toml`.
        feature: What needs it, for the error message.
        module_names: The top-level modules that the feature imports.

    Raises:
        LAGCNError: If a module is missing.
    """
    if missing := [name for name in module_names if find_spec(name) is None]:
        raise LAGCNError(f"{feature} needs {', '.join(missing)}: run pip install '.[{extra}]' in the lagcn checkout")


def require_full_install(feature: str, *module_names: str) -> None:
    """Check that modules that the light install omits are installed, without importing them.

    Args:
        feature: What needs them, for the error message.
        module_names: The top-level modules that the feature imports.

    Raises:
        LAGCNError: If a module is missing.
    """
    if missing := [name for name in module_names if find_spec(name) is None]:
        raise LAGCNError(f"{feature} needs {', '.join(missing)}: run pip install . in the lagcn checkout")


def require_pytorch(feature: str) -> None:
    """Check that PyTorch and transformers, which `feature` needs, are installed."""
    require_full_install(feature, "torch", "transformers")
