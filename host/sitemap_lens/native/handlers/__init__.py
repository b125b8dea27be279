"""One function for each request. Importing a module registers its handlers."""

from . import audit, control, loading, source, table

__all__ = ["audit", "control", "loading", "source", "table"]
