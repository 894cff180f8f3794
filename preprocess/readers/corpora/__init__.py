"""Readers of the field's labelled corpus formats."""
