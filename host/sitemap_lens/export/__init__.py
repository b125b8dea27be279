"""Rows as bytes. A button and the command go through the same code."""
