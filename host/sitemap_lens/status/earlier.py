"""The answers in an earlier check's output, from which another can go on."""

import re

from ..base.errors import SitemapError, Unreadable
from ..base.messages import Message
from ..parse.notes import Notes
from ..parse.tables.read import read_tables
from ..store.statuses import Status

_COLUMNS = ("loc", "status", "redirect", "noindex", "canonical", "final_url", "final_status", "hops")
# A spreadsheet saves a flag in its own language.
_TRUE = ("true", "1", "vrai", "wahr", "verdadero", "истина")


def earlier_answers(data: bytes, name: str) -> list[Status]:
    """A page that gave no real answer is left out, and so is requested again."""
    try:
        tables = read_tables(data, Notes(), pairs=False)
    except Unreadable:
        tables = []
    table = next((each for each in tables if None not in map(each.column, _COLUMNS[:5])), None)
    if table is None:
        raise SitemapError(Message("status.not-earlier", name=name))
    return [
        Status(
            loc,
            status,
            redirect or None,
            noindex.lower() in _TRUE if noindex else None,
            canonical or None,
            final_url or None,
            final_status or None,
            int(hops) if hops.isdecimal() else None,
        )
        for _, (loc, status, redirect, noindex, canonical, final_url, final_status, hops) in table.pick(
            *map(table.column, _COLUMNS)
        )
        if re.fullmatch(r"(?!429|503)\d{3}", status)
    ]
