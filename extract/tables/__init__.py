"""Rows of Parquet, Arrow, JSON and CSV files, as records."""
