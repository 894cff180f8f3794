"""Commands that make the figures in `docs/`."""
