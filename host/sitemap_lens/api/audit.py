"""An audit, for the library."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..base.cancel import Cancel
from ..export.formats import format_of
from ..service.sitemap import OpenSitemap
from ..store.filters import Query
from ..store.view import View
from .tables import Target, export_view

if TYPE_CHECKING:
    from ..audit.findings import Findings
    from ..base.results import Finding


class Audit:
    """The findings of `Sitemap.check`. Iterating gives all of them, worst rule first."""

    def __init__(self, opened: OpenSitemap, findings: "Findings") -> None:
        self._opened, self._findings = opened, findings
        self.groups = findings.groups
        self.remark = findings.remark  # which rules could not be run, and why

    @property
    def errors(self) -> int:
        return sum(group.count for group in self.groups if group.severity == "error")

    def __iter__(self) -> Iterator["Finding"]:
        return self._findings.all(Cancel())

    def first(self, rule: str, limit: int = 10) -> list["Finding"]:
        return [located.finding for located in self._findings.of_rule(rule, 0, int(limit), Cancel())]

    def of_page(self, loc: str) -> list["Finding"]:
        from ..service.details import listings

        rows = [listing.row for listing in listings(self._opened, loc, Cancel())]
        return [located.finding for located in self._findings.of_rows(rows, Cancel())]

    def export(self, target: Target, format: str | None = None, *, bom: bool = True) -> None:
        """By default in the format that a path's extension names, or else as JSON."""
        format = format or (format_of(target, "json") if isinstance(target, str | os.PathLike) else "json")
        view = View(self._opened.findings_table(self._findings, Cancel()), Query())
        export_view(self._opened, view, target, format, bom=bom)
