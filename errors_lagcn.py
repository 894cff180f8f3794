"""The exceptions that lagcn raises. Messages name Python parameters in backticks; the command line shows flags."""

from __future__ import annotations


class LAGCNError(ValueError):
    """Raised for invalid input or arguments."""


class InputError(LAGCNError):
    """Raised for an invalid text, record, input file or option."""


class ModelError(LAGCNError):
    """Raised when a model is missing or corrupt, or lacks a requested task."""


class OutputError(LAGCNError):
    """Raised when a result cannot be written."""
