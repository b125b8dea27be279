"""Rows in DuckDB, and the one query model that the reader, the command line and the library share."""
