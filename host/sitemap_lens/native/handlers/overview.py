"""Totals, dates and sections."""

from typing import Literal

from ...base.results import Overview, Section
from ...store import overview
from ...store.filters import Query
from ..host import Call, Host, handler
from ..protocol import Limit, Reply, Request, Text


class OverviewRequest(Request):
    type: Literal["overview"]


class Totals(Reply):
    overview: Overview


@handler()
def totals(host: Host, request: OverviewRequest, call: Call) -> Totals:
    return Totals(overview=overview.overview(host.sitemap.pages(Query(), call.cancel), call.cancel))


class SectionsRequest(Request):
    type: Literal["sections"]
    parent: Text | None
    limit: Limit


class SectionList(Reply):
    rows: list[Section]
    total: int


@handler()
def sections(host: Host, request: SectionsRequest, call: Call) -> SectionList:
    found, others = overview.sections(
        host.sitemap.pages(Query(), call.cancel), request.parent, request.limit, call.cancel
    )
    return SectionList(rows=found, total=len(found) + others)
