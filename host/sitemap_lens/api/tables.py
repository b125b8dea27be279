"""What every table of the library shares: its filters, its rows and its exports."""

import json
import os
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import IO, Any, TypedDict, Unpack

from ..base.cancel import Cancel
from ..base.report import Written
from ..base.terms import Change, StatusFilter
from ..export.formats import format_of
from ..service.sitemap import OpenSitemap
from ..store.filters import Query
from ..store.tables import ResultTable
from ..store.view import View

Target = str | os.PathLike[str] | IO[bytes]
Texts = str | Sequence[str] | None


class Filters(TypedDict, total=False):
    """Which rows, in which order. `store/filters.py` defines them."""

    contains: Texts
    exclude: Texts
    matches: Texts
    modified_since: str | date | None
    modified_until: str | date | None
    section: Texts
    file: Texts
    language: Texts
    rule: Texts
    status: StatusFilter | Sequence[StatusFilter] | None
    change: Change | Sequence[Change] | None
    show: Texts
    unique: bool
    sort: str | None


def export_view(
    opened: OpenSitemap, view: View, target: Target, format: str | None, **options: Any
) -> Written:
    if isinstance(target, str | os.PathLike):
        output = opened.export(view, format or format_of(target), Cancel(), **options)
        output.write(Path(target))
    else:
        output = opened.export(view, format or "txt", Cancel(), **options)
        target.writelines(output.chunks())
    written = Written(output.job.rows)
    written.left_out, written.remarks = output.job.left_out, tuple(output.job.remarks)
    if not written and (emptied := view.emptied_by(Cancel())):
        written.remarks += (emptied,)
    return written


def objects_of(opened: OpenSitemap, view: View) -> Iterator[dict[str, Any]]:
    rest = b""
    for chunk in opened.export(view, "jsonl", Cancel()).chunks():
        *lines, rest = (rest + chunk).split(b"\n")
        yield from json.loads(b"[" + b",".join(lines) + b"]")


class Result:
    """A table that was worked out from sitemaps. It can be read until the sitemap that holds it is closed."""

    def __init__(self, opened: OpenSitemap, table: ResultTable) -> None:
        self._opened, self._table = opened, table
        whole = self._view({})
        self.counts = whole.subset_counts(Cancel())  # its summary; the filter `show` takes these names
        self.missing = opened.missing(whole)  # what it lacks, such as files that were not read

    def _view(self, filters: Filters) -> View:
        return View(self._table, Query.of(filters))

    def rows(self, **filters: Unpack[Filters]) -> Iterator[dict[str, Any]]:
        """Each row as in the JSON format."""
        return objects_of(self._opened, self._view(filters))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return self.rows()

    def count(self, **filters: Unpack[Filters]) -> int:
        return self._view(filters).counts(Cancel()).shown

    def export(
        self, target: Target, format: str | None = None, *, bom: bool = True, **filters: Unpack[Filters]
    ) -> Written:
        return export_view(self._opened, self._view(filters), target, format, bom=bom)
