"""Requests pages, to learn whether they answer, redirect or say noindex."""
