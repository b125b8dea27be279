"""A comparison as a table that filters, sorts and exports like any other."""

from collections.abc import Sequence

from ..model import UsageError, excerpt
from ..store.parts import Part
from ..store.query import CHANGE_KEYS, Query
from ..store.view import View
from .changes import Comparison


class ChangeView(View):
    def __init__(self, comparison: Comparison, query: Query) -> None:
        self.comparison = comparison
        super().__init__(comparison.database, [comparison.part], query, listing=False, from_children=False)
        self.columns = comparison.columns

    def _check(self, query: Query) -> None:
        if query.rule or query.status or query.unique:
            raise UsageError("A comparison has no findings, status or duplicates to filter by.")
        if query.sort and query.sort not in CHANGE_KEYS:
            raise UsageError(f"There is no column {excerpt(query.sort)}. Sort by {', '.join(CHANGE_KEYS)}.")

    def _rows(self, parts: Sequence[Part]) -> str:
        lacking = ", ".join(f"NULL::TEXT AS {name}" for name in ("images", "alternates", "videos", "news"))
        return f"(SELECT *, {lacking} FROM {self.comparison.table})"
