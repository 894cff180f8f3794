"""The choice of a runtime, a device and a floating-point type."""

from __future__ import annotations

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from lagcn.errors_lagcn import InputError
from lagcn.utils.extras import require_pytorch

RUNTIMES = ("auto", "onnx", "onnx-fp32", "torch")
DTYPES = ("float32", "float16", "bfloat16")
_CUDA_DRIVER_PATHS = ("/dev/nvidiactl", "/dev/dxg", "C:/Windows/System32/nvcuda.dll")


@dataclass(frozen=True)
class RuntimeSelection:
    """A runtime other than "auto", a device, and for PyTorch one of `DTYPES`."""

    runtime: str
    device: str
    dtype: str | None = None


def select_runtime(runtime: str, device: Any, dtype: Any, *, supports_onnx: bool) -> RuntimeSelection:
    """Validate the caller's choices, and fill in the defaults.

    Args:
        runtime: One of `RUNTIMES`.
        device: A PyTorch device or its name, or None for a CUDA GPU if there is one.
        dtype: A PyTorch type or one of `DTYPES`, or None for the runtime's default.
        supports_onnx: Whether the model can run on ONNX Runtime.

    Returns:
        The selection.

    Raises:
        InputError: If a value is invalid, or two conflict.
    """
    if runtime not in RUNTIMES:
        raise InputError(f"`runtime` must be one of {', '.join(RUNTIMES)}, not {runtime!r}")
    dtype = None if dtype is None else str(dtype).removeprefix("torch.")
    if dtype not in (None, *DTYPES):
        raise InputError(f"`dtype` must be one of {', '.join(DTYPES)}, not {dtype!r}")
    if runtime.startswith("onnx"):
        if device is not None and str(device) != "cpu":
            raise InputError(f"`runtime` {runtime} runs only on the CPU, but `device` is {device}; use auto or torch")
        if dtype is not None:
            raise InputError(f"`dtype` applies only to PyTorch, but `runtime` is {runtime}")
        if not supports_onnx:
            raise InputError(f"`runtime` cannot be {runtime} for an in-memory or second-pass model; use torch")
        return RuntimeSelection(runtime, "cpu")
    device = _find_default_device() if device is None else _validate_device(device)
    if runtime == "auto" and device == "cpu" and dtype is None and supports_onnx:
        return RuntimeSelection("onnx", device)
    uses_half_precision = runtime == "auto" and device.startswith("cuda")
    return RuntimeSelection("torch", device, dtype or ("float16" if uses_half_precision else "float32"))


def _validate_device(device: Any) -> str:
    if str(device) == "cpu":
        return "cpu"
    require_pytorch(f"`device` {device}")
    import torch

    try:
        return str(torch.empty(0, device=device).device)
    except (RuntimeError, AssertionError, TypeError, ImportError) as error:
        raise InputError(f"`device` {device!r} cannot be used: {str(error).splitlines()[0]}") from None


def _find_default_device() -> str:
    # Importing PyTorch takes seconds, so it is skipped where the machine or PyTorch's build rules CUDA out.
    if not any(Path(path).exists() for path in _CUDA_DRIVER_PATHS) or find_spec("torch") is None:
        return "cpu"
    from importlib.metadata import version

    if version("torch").endswith("+cpu"):
        return "cpu"
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"
