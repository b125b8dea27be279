"""The audit's findings."""

from typing import Literal

from ...base.results import Group
from ...base.terms import Severity
from ..host import Call, Host, handler
from ..protocol import Limit, Number, Reply, Request, Text, clip


class Check(Request):
    type: Literal["check"]


class Groups(Reply):
    groups: list[Group]
    remark: str | None


@handler()
def check(host: Host, request: Check, call: Call) -> Groups:
    found = host.sitemap.audit(call.cancel)
    return Groups(groups=found.groups, remark=clip(found.remark))


class FindingsRequest(Request):
    """A window of one rule's findings, or all of one row's."""

    type: Literal["findings"]
    rule: Text = ""
    row: Number | None = None
    offset: Number = 0
    limit: Limit = 20


class FindingRow(Reply):
    rule: str
    severity: Severity
    file: int | None  # None if there is no text to show
    sitemap: str
    line: int | None
    entry: int | None  # for `seek`
    loc: str | None
    problem: str
    fix: str


class FindingWindow(Reply):
    rows: list[FindingRow]


@handler()
def findings(host: Host, request: FindingsRequest, call: Call) -> FindingWindow:
    audit = host.sitemap.findings or host.sitemap.audit(call.cancel)
    if request.row is None:
        found = audit.of_rule(request.rule, request.offset, request.limit, call.cancel)
    else:
        found = audit.of_rows([request.row], call.cancel)
    files = host.session.registry.files
    rows = [
        FindingRow(
            rule=each.finding.rule,
            severity=each.finding.severity,
            file=each.file.id if each.file.body and each.file is files[each.file.id] else None,
            sitemap=clip(each.finding.sitemap) or "",
            line=each.finding.line,
            entry=each.entry,
            loc=clip(each.finding.loc),
            problem=clip(each.finding.problem) or "",
            fix=each.finding.fix,
        )
        for each in found
    ]
    return FindingWindow(rows=rows)
