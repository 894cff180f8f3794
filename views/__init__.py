"""Pages that show what the model found. `docs/views.md` describes them."""

from lagcn.views.explanation import explain

__all__ = ["explain"]
