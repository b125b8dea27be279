"""Totals, dates and sections."""

from dataclasses import replace
from typing import Literal

from ...base.results import Bar, Overview, Section
from ...store import overview
from ...store.filters import FILTERS, Query
from ..host import Call, Host, handler
from ..protocol import Filters, Limit, Number, Reply, Request, Text, query_of


def _query(filters: Filters | None) -> Query:
    return Query(query_of(filters).filters) if filters else Query()


class OverviewRequest(Request):
    type: Literal["overview"]
    filters: Filters | None = None


class Totals(Reply):
    overview: Overview
    levels: list[list[Bar]]  # years, months and days, counted as if no date were filtered


@handler()
def totals(host: Host, request: OverviewRequest, call: Call) -> Totals:
    query = _query(request.filters)
    found = overview.overview(host.sitemap.pages(query, call.cancel), call.cancel)
    others = {name: values for name, values in query.filters.items() if FILTERS[name].needs != "day"}
    if others == query.filters:
        return Totals(overview=found, levels=[found.dates] if found.dates else [])
    days = overview.rows_by_day(host.sitemap.pages(replace(query, filters=others), call.cancel), call.cancel)
    since, until = (query.filters.get(f"modified_{end}", [None])[0] for end in ("since", "until"))
    return Totals(overview=found, levels=overview.levels(days, since, until))


class SectionsRequest(Request):
    type: Literal["sections"]
    parent: Text | None
    limit: Limit
    offset: Number = 0
    filters: Filters | None = None


class SectionList(Reply):
    rows: list[Section]
    total: int


@handler()
def sections(host: Host, request: SectionsRequest, call: Call) -> SectionList:
    view = host.sitemap.pages(_query(request.filters), call.cancel)
    found, others = overview.sections(view, request.parent, request.limit, call.cancel, request.offset)
    return SectionList(rows=found, total=len(found) + others)
