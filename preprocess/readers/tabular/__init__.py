"""Readers of tables: CSV, workbooks, JSON, Parquet and data sets."""
