"""Paths, hashing, atomic writes and optional imports."""
