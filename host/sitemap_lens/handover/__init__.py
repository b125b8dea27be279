"""Exports that are whole files rather than lines: a workbook, Parquet, and sitemaps. One file for each."""
