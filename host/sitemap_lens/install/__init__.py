"""Connecting the host and the extension to a browser."""
