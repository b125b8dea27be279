"""One function for each request. Importing a module registers its handlers."""

from ..host import HANDLERS
from . import audit, control, loading, source, table

__all__ = ["HANDLERS", "audit", "control", "loading", "source", "table"]
