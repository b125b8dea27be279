"""Decides what two loads can be compared in, and what the result can prove."""

from collections.abc import Callable
from dataclasses import dataclass

from ..base.cancel import Cancel
from ..loading.report import side_of
from ..loading.session import Session
from ..store.changes import COMPARED, ITEMS, ComparedSide, change_table, find_changes
from ..store.tables import Basis, ResultTable
from .doubt import FilesSeen, doubtful
from .hosts import HostMap

_LIMITS = [
    "That an absent page was deleted. “absent” means only: not in the new sitemap.",
    "Anything about an “unknown” row. It may sit in a file that was not read on the other side.",
]


@dataclass(frozen=True)
class Comparison:
    table: ResultTable
    compared: list[str]  # the fields that both sides have a place for
    hosts: dict[str, str]


def _fields(session: Session) -> set[str]:
    return {
        name
        for file in session.files()
        if file.parsed and file.parsed.rows
        for name in file.parsed.format_fields
    }


def compare(
    old: Session, new: Session, holder: Session, hosts: HostMap, strict: bool, cancel: Cancel
) -> Comparison:
    """The result can be read as long as `holder` is open."""
    revision = holder.registry.revision if holder in (old, new) else None
    views, maps = (old.view(), new.view()), (hosts, HostMap({}))
    features = views[0].table.features | views[1].table.features
    present = [name for name in COMPARED if name not in ITEMS or name in features]
    shared = _fields(old) & _fields(new)
    fields = [name for name in present if name in shared]
    seen = [FilesSeen.of(session, each.apply) for session, each in zip((old, new), maps, strict=True)]

    def doubts(side: int) -> Callable[[list[str]], list[str]] | None:
        def among(files: list[str]) -> list[str]:
            found = doubtful(map(maps[side].apply, files), seen[side], seen[1 - side], strict)
            return [file for file in files if maps[side].apply(file) in found]

        return among if seen[1 - side].unread else None

    sides = [ComparedSide(views[side], maps[side].rules, doubts(side)) for side in (0, 1)]
    rows = find_changes(holder.database, sides, fields, cancel)
    mapped = "".join(f" {host} counts as {other}." for host, other in hosts.hosts.items())
    facts = [
        ("Matching", f"Exact: case, query and trailing slash matter.{mapped}"),
        ("Fields compared", ", ".join(fields) or "None"),
    ]
    basis = Basis({"old": side_of(old), "new": side_of(new)}, revision, facts, _LIMITS)
    shown = [*present, *({"sitemap"} & features)]
    table = change_table(holder.database, rows, shown, bool(hosts.hosts), basis, cancel)
    return Comparison(table, fields, hosts.hosts)
