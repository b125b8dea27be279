"""Compares two loads. What may sit in a file that was not read is `unknown`, never added or absent."""
