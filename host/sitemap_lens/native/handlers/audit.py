"""Findings, the overview, and the details of a row."""

from dataclasses import replace
from typing import Any

from ...base.errors import SitemapError
from ...store import overview
from ...store.query import Query
from ..host import Call, Host, handler
from ..replies import (
    FindingRow,
    FindingWindow,
    Groups,
    ListingRow,
    RowDetails,
    SectionList,
    Sighting,
    Sightings,
    Totals,
)
from ..requests import Check, DetailsRequest, FindingsRequest, LookUp, OverviewRequest, SectionsRequest
from .loading import clip

_DETAILS_BUDGET = 60_000  # characters; at twelve bytes each in JSON they still fit a message


@handler()
def check(host: Host, request: Check, call: Call) -> Groups:
    from ...audit.run import audit

    session = host.session
    with host.auditing:
        revision, before = session.registry.revision, host.audit
        if before is None or before[0] != revision:
            findings = audit(session, call.cancel)
            session.database.findings = findings.table
            host.audit = (revision, findings)
        else:
            findings = before[1]
    return Groups(groups=findings.groups, remark=clip(findings.remark))


@handler()
def findings(host: Host, request: FindingsRequest, call: Call) -> FindingWindow:
    if host.audit is None:
        raise SitemapError("There are findings only after `check`.")
    if request.row is None:
        found = host.audit[1].of_rule(request.rule, request.offset, request.limit, call.cancel)
    else:
        found = host.audit[1].of_rows([request.row], call.cancel)
    files = host.session.registry.files
    rows = [
        FindingRow(
            rule=each.finding.rule,
            severity=each.finding.severity,
            file=each.file.id if each.file.body and each.file is files[each.file.id] else None,
            sitemap=clip(each.finding.sitemap) or "",
            line=each.finding.line,
            loc=clip(each.finding.loc),
            problem=clip(each.finding.problem) or "",
            fix=each.finding.fix,
        )
        for each in found
    ]
    return FindingWindow(rows=rows)


@handler()
def totals(host: Host, request: OverviewRequest, call: Call) -> Totals:
    return Totals(overview=overview.overview(host.session.view(Query()), call.cancel))


@handler()
def sections(host: Host, request: SectionsRequest, call: Call) -> SectionList:
    found, others = overview.sections(host.session.view(Query()), request.parent, request.limit, call.cancel)
    return SectionList(rows=found, total=len(found) + others)


@handler()
def details(host: Host, request: DetailsRequest, call: Call) -> RowDetails:
    from ...inspect.details import listings

    session = host.session
    session.owner(request.row)
    loc = session.database.query(f"SELECT loc FROM db.rows WHERE id = {request.row}", call.cancel)
    found = listings(session, loc[0][0], call.cancel) if loc else []
    if not found:
        raise SitemapError("Only pages have details.")
    own = next((listing for listing in found if listing.row == request.row), found[0]).details
    budget = _DETAILS_BUDGET

    def fitting(items: list[Any]) -> list[Any]:
        nonlocal budget
        return [item for item in items if (budget := budget - len(str(item))) > 0]

    texts: dict[str, Any] = {
        name: clip(getattr(own, name)) for name in ("loc", "lastmod", "changefreq", "priority")
    }
    short = replace(
        own,
        **texts,
        news=next(iter(fitting([own.news])), None),
        videos=fitting(own.videos),
        alternates=fitting(own.alternates),
        images=fitting(own.images),
    )
    rows = [ListingRow(file=file.id, sitemap=clip(file.url) or "", line=each.line) for _, file, each in found]
    return RowDetails(details=short, shortened=short != own, rows=rows)


@handler()
def lookup(host: Host, request: LookUp, call: Call) -> Sightings:
    from ...inspect.details import look_up

    found = look_up(host.session, request.url, call.cancel)
    return Sightings(rows=[Sighting(loc=loc, sitemap=file.url, exact=exact) for loc, file, exact in found])
