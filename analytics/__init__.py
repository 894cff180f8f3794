"""Aggregation of predictions into dataclasses."""
