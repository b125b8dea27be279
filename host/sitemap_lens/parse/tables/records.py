"""Rows from a table of any kind: our exports, the same re-saved by a spreadsheet, or a crawler's export."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any

from ...base.errors import Unreadable
from ...base.messages import Message, clipped
from ..notes import Notes
from ..vocabulary import FIELDS

# From the surest heading of the address column to the least sure.
_ADDRESS_HEADINGS = (
    {"loc"},
    {"url", "urls", "address", "addresses", "pageurl", "toppages", "adresse", "адрес", "网址"},
    {"link", "links", "page", "pages", "location"},
)
_HEADINGS = {
    "lastmod": ("lastmodtext", "lastmod", "lastmodified", "modified", "datemodified", "lastupdated"),
    "changefreq": ("changefreq", "changefrequency"),
    "priority": ("priority",),
    "sitemap": ("sitemap",),
}
HEADER_WITHIN = 50  # rows; above the header may stand a title and empty rows
ABSOLUTE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]{1,20}://\S")
PARTIAL = re.compile(r"(?:/(?![/*]*$)|[\w-]++(?:\.[\w-]++)+(?::\d+)?(?:/|$))[^\s<>]*$")
_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_GUARDED = re.compile(r"""'([=+@\t\r-].*)|=(?:HYPERLINK\()?"((?:[^"]|"")*)"(?:[,;].*|\))?""", re.S | re.I)
_FOOTER = re.compile(r"(?:#|(?:sub|grand )?totals?\b|sum\b|count\b|end of|generated|exported|source:)", re.I)
_SLASHED = re.compile(r"(\d\d?)[-/](\d\d?)[-/](\d{4})\b")
_SERIAL = re.compile(r"[3-6]\d{4}(?:[.,]\d+)?", re.A)  # days since 1900, from 1982 to 2091
_DAY_ZERO = date(1899, 12, 30)
_SHORT_YEAR = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d\d(?!\d)")


@dataclass(slots=True)
class Record:
    line: int
    values: list[str]  # the four fields
    more: dict[str, Any] = field(default_factory=dict)  # further arguments of `BatchWriter.add`


@dataclass
class Table:
    records: Iterator[Record]
    carries: set[str]  # which fields it has a place for; complete once the records are read


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def columns_in(headings: Sequence[str]) -> dict[str, int] | None:
    """The column of each field, or None if this is no header."""
    keys = [heading_key(heading) if len(heading) < 40 else "" for heading in headings]
    for names in _ADDRESS_HEADINGS:
        found = [at for at, key in enumerate(keys) if key in names and "/" not in headings[at]]
        if len(found) > 1:
            first, second = (clipped(headings[at]) for at in found[:2])
            raise Unreadable("ambiguous", Message("parse.tables.two-columns", first=first, second=second))
        if found:
            others = {name: [keys.index(k) for k in known if k in keys] for name, known in _HEADINGS.items()}
            return {"loc": found[0], **{name: at[0] for name, at in others.items() if at}}
    return None


def note_titles(above: Iterable[tuple[int, Sequence[str]]], notes: Notes) -> None:
    """What stands above the header is a title. If it is an address, it may have been meant as a row."""
    for line, cells in above:
        if address := next(filter(ABSOLUTE.match, cells), None):
            notes.add(line, "line", Message("parse.tables.above-header", address=clipped(address)))


def storable(text: str) -> str:
    return (text if text.isprintable() else _UNSTORABLE.sub("", text)).strip()


def _unguarded(cell: str) -> str:
    """Without the quote that keeps a spreadsheet from running it, or a formula that only wraps it."""
    if cell[:1] in ("'", "=") and (found := _GUARDED.fullmatch(cell)):
        return found[1] or found[2].replace('""', '"')
    return cell


def from_cells(
    rows: Iterable[tuple[int, Sequence[str]]], headings: Sequence[str], columns: dict[str, int], notes: Notes
) -> Iterator[Record]:
    """`rows` are those under the header, each with its line."""
    address_key = heading_key(headings[columns["loc"]])
    places = [columns.get(name, -1) for name in (*FIELDS, "sitemap")]
    for line, cells in rows:
        *values, sitemap = (_unguarded(storable(cells[at])) if 0 <= at < len(cells) else "" for at in places)
        loc = values[0]
        if not ABSOLUTE.match(loc) and not PARTIAL.match(loc):
            if heading_key(loc) == address_key or not any(cell.strip() for cell in cells):
                continue
            # Our own exports hold whatever a sitemap had in <loc>, address or not.
            if address_key != "loc" or not loc or _FOOTER.match(loc):
                notes.add(line, "ignored", clipped(" ".join(cells)))
                continue
        if any(cell.strip() for cell in cells[len(headings) :]):
            notes.add(line, "line", Message("parse.tables.extra-cells"))
        yield Record(line, values, {"sitemap": sitemap} if sitemap else {})


def settle_dates(records: Iterator[Record], notes: Notes) -> Iterator[Record]:
    """Undoes what a spreadsheet does to dates, and to the digits of dates and priorities.

    A date like 03/04/2026 is read only if others in its column, like 25/04/2026, prove the order.
    """
    held: list[Record] = []
    orders: set[bool] = set()  # whether the day comes first
    told = False
    for record in records:
        values = record.values
        for at in range(1, len(values), 2):
            if not values[at].isascii():
                values[at] = unicodedata.normalize("NFKC", values[at])
        if len(values[1]) >= 5 and _SERIAL.fullmatch(values[1]):
            written, values[1] = values[1], (_DAY_ZERO + timedelta(int(values[1][:5]))).isoformat()
            if not told:
                notes.add(record.line, "remark", Message("parse.tables.serial-dates", number=written))
            told = True
        if found := _SLASHED.match(record.values[1]):
            one, other = int(found[1]), int(found[2])
            if max(one, other) > 12:
                orders.add(one > 12)
        if found or held or _SHORT_YEAR.match(record.values[1]):
            held.append(record)
        else:
            yield record
    told = False
    for record in held:
        written = record.values[1]
        found = _SLASHED.match(written)
        doubtful = found and found[1].lstrip("0") != found[2].lstrip("0") and _are_months(found[1], found[2])
        if found and doubtful and len(orders) == 1:
            day, month = (found[1], found[2]) if True in orders else (found[2], found[1])
            iso = date(max(int(found[3]), 1), int(month), int(day)).isoformat()
            record.values[1] = iso + written[found.end() :]
            remark = Message("parse.tables.date-order", date=clipped(written), line=record.line, day=iso)
        elif doubtful or _SHORT_YEAR.match(written):
            remark = Message("parse.tables.two-days", date=clipped(written), line=record.line)
        else:
            remark = None
        if remark and not told:
            notes.add(record.line, "remark", remark)
            told = True
        yield record


def _are_months(*numbers: str) -> bool:
    return all(1 <= int(number) <= 12 for number in numbers)
