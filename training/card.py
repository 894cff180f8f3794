"""The documented import path of `write_card`."""

from lagcn.hub.card import write_card

__all__ = ["write_card"]
