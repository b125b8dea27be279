"""Fetching, under the one site policy."""
