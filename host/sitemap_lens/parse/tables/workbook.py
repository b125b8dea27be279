"""Addresses from an Excel workbook: ours, the same re-saved, or anyone's with an address column."""

import io
import itertools
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from typing import Any

from ...base.errors import SitemapError, Unreadable
from ...base.limits import MAX_FILE_BYTES
from ...base.messages import Message, clipped
from ..notes import Notes
from .delimited import read_delimited
from .records import ABSOLUTE, HEADER_WITHIN, Record, Table, columns_in, from_cells, note_titles

# A sheet's XML takes about four times the room of the same rows as a sitemap.
_MAX_UNZIPPED = 4 * MAX_FILE_BYTES
_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
Rows = Iterator[tuple[int, list[str]]]


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except SitemapError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise Unreadable("not-sitemap", Message("parse.tables.workbook-damaged")) from error


def read_workbook(data: bytes, notes: Notes) -> Table | None:
    """None if the bytes are no workbook."""
    if not data.startswith(b"PK\x03\x04") or not re.search(rb"xl/(?:workbook|worksheets)", data):
        return None
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")
    with _reading():
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(member.file_size for member in members) > _MAX_UNZIPPED:
            raise Unreadable("limit", Message("parse.tables.too-large", megabytes=_MAX_UNZIPPED >> 20))
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        # openpyxl undoes the file format's escapes only in shared strings.
        escaped = not any("sharedStrings" in member.filename for member in members)
        sheets = {sheet.title: _rows(sheet, escaped) for sheet in book.worksheets}
        ours = {name: rows for name, rows in sheets.items() if re.fullmatch(r"URLs(?: \d+)?", name)}
        tables = {name: table for name, rows in (ours or sheets).items() if (table := _table(rows, notes))}
        if ours and "Files" in sheets:
            _note_gaps(sheets["Files"], notes)
    if not tables:
        raise Unreadable("not-sitemap", Message("parse.tables.no-sheet"))
    if len(tables) > 1 and not ours:
        first, second, *_ = map(clipped, tables)
        raise Unreadable("ambiguous", Message("parse.tables.two-sheets", first=first, second=second))

    def records() -> Iterator[Record]:
        with _reading():
            for table in tables.values():
                yield from table.records

    return Table(records(), {name for table in tables.values() for name in table.carries})


def _rows(sheet: Any, escaped: bool) -> Rows:
    def text(value: object) -> str:
        if isinstance(value, datetime):
            return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "seconds")
        if escaped and isinstance(value, str) and "_x" in value:
            return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), value)
        return "" if value is None else str(value)

    # Some programs write a wrong size for the sheet, which would cut rows off.
    sheet.reset_dimensions()
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        yield number, list(map(text, row))


def _table(rows: Rows, notes: Notes) -> Table | None:
    top = list(itertools.islice(rows, HEADER_WITHIN))
    for after, (_, cells) in enumerate(top, 1):
        if not any(map(ABSOLUTE.match, cells)) and (columns := columns_in(cells)):
            note_titles(top[:after], notes)
            below = ((line, row[: len(cells)]) for line, row in itertools.chain(top[after:], rows))
            return Table(from_cells(below, cells, columns, notes), set(columns))
    if top and not any(any(cells[1:]) for _, cells in top):
        # A spreadsheet that expects semicolons puts each line of a CSV into one cell.
        start = "\n".join("".join(cells) for _, cells in top).encode(errors="replace")
        if read_delimited(start, Notes()):
            rest = "".join("\n" + "".join(cells[:1]) for _, cells in rows)
            return read_delimited(start + rest.encode(errors="replace"), notes)
    with_addresses = {at for _, cells in top for at, cell in enumerate(cells) if ABSOLUTE.match(cell)}
    if len(with_addresses) != 1:
        return None
    (only,) = with_addresses
    column = ((line, cells[only : only + 1]) for line, cells in itertools.chain(top, rows))
    return Table(from_cells(column, ["url"], {"loc": 0}, notes), {"loc"})


def _note_gaps(files: Rows, notes: Notes) -> None:
    """A gap travels with the workbook, so that a comparison with it never takes a gap for an absence."""
    gaps = sum(not {"truncated", "failed", "skipped"}.isdisjoint(cells[:3]) for _, cells in files)
    if gaps:
        notes.add(1, "gap", Message("parse.tables.workbook-gaps"))
