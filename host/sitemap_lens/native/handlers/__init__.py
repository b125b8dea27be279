"""One function for each request. Importing a module registers its handlers."""

from ..host import HANDLERS
from . import audit, control, loading, source, table
from . import compare as inventory

__all__ = ["HANDLERS", "audit", "control", "inventory", "loading", "source", "table"]
