"""Addresses in files that are not XML: text lists, CSV, JSON, workbooks and zips of CSV files.

`read` turns any of them into `Table`s, and `columns` finds the addresses in those. `records` then makes a
sitemap's rows; coverage lists and redirect maps take other columns from the same tables.
"""
