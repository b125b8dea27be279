"""Addresses in files that are not XML: text lists, CSV, JSON and workbooks."""
