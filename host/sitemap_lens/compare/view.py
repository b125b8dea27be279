"""A comparison as a table that filters, sorts and exports like any other."""

from collections.abc import Sequence

from ..base.errors import UsageError
from ..base.messages import excerpt
from ..store.parts import ROW_BITS, Part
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
        # What a page's row has, so that the filters and formats of pages work: the latest values.
        latest = (
            f"if(new_sitemap IS NULL, old_{name}, new_{name}) AS {name}"
            for name in ("lastmod", "changefreq", "priority", "instant", "sitemap")
        )
        lacking = (f"NULL::TEXT AS {name}" for name in ("images", "alternates", "videos", "news"))
        part = self.comparison.part.number
        cells = ", ".join([*latest, *lacking, f"{part} AS part", f"{part << ROW_BITS} + rowid AS id"])
        return f"(SELECT *, {cells} FROM {self.comparison.table})"
