"""Damaged XML to well-formed XML on the same lines, with a note of each change."""
