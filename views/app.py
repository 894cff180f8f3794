"""The documented import path of `serve`, which a Space's `app.py` uses."""

from lagcn.serving.server import serve

__all__ = ["serve"]
