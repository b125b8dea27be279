"""Comparing two sources."""

from dataclasses import replace
from typing import Literal

from pydantic import Field

from ...base.results import Side
from ...store.filters import Query
from ...store.view import View
from ..host import Call, Host, handler
from ..protocol import Reply, Request, SourceChoice, Text


class Compare(Request):
    """A side that is null is the open sitemap, as far as it is loaded."""

    type: Literal["compare"]
    old: SourceChoice | None
    new: SourceChoice | None
    map_hosts: list[Text] = Field(default_factory=list)
    strict: bool = False
    relay: bool = False


class Compared(Reply):
    old: Side
    new: Side
    counts: dict[str, int]
    compared: list[str]
    hosts: dict[str, str]


@handler()
def compare(host: Host, request: Compare, call: Call) -> Compared:
    from ...compare.hosts import parse_pairs
    from ...service import compare

    hosts = parse_pairs(request.map_hosts)
    with host.sides([request.old, request.new], request.relay, call) as (old, new):
        found = compare.compare(host.sitemap, old, new, hosts, request.strict, call.cancel)
    before, after = (replace(side, files=[]) for side in found.table.basis.sides.values())
    return Compared(
        old=before,
        new=after,
        counts=View(found.table, Query()).subset_counts(call.cancel),
        compared=found.compared,
        hosts=found.hosts,
    )
