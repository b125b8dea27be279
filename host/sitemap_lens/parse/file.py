"""Reads one file of any format: the parser's way in.

Names and headers lie, so the bytes decide. They are unzipped and turned into UTF-8, then offered to each
reader in turn: workbook, JSON, CSV, XML, and last a plain list, which accepts almost anything. Tables come
before XML because a cell may quote markup.
"""

from collections.abc import Callable, Iterator

from ..base.errors import Unreadable
from ..base.messages import Message
from . import sniff
from .encoding import to_utf8
from .notes import Notes
from .parsed import Parsed
from .rows import BatchWriter
from .tables import lists
from .tables.columns import find_addresses
from .tables.delimited import read_delimited
from .tables.objects import from_objects, json_values
from .tables.records import Record, Records, from_table, settle_dates
from .tables.table import Table
from .unzip import unzip
from .xml.reading import read_markup

_BATCH_ROWS = 20_000


def text_of(data: bytes) -> bytes:
    """A file's text as UTF-8, on the lines that notes and findings name. A workbook has none."""
    notes = Notes()
    data = unzip(data, notes)[0]
    return b"" if data.startswith((b"PK\x03\x04", b"PAR1")) else to_utf8(data, notes)[0]


def parse(
    data: bytes,
    write: Callable[[bytes], object],
    *,
    cut: str | None = None,
    robots: bool = False,
    column: str | None = None,
) -> Parsed:
    """Raises `Unreadable` for what is no sitemap.

    `cut` says why the bytes are known to end early. `column` chooses a table's column of addresses.
    """
    parsed = Parsed()
    data, gzip_cut = unzip(data, parsed.notes)
    cut = cut or gzip_cut
    parsed.size = len(data)
    if data.startswith(b"PK"):
        from .tables.archives import read_archive

        if tables := read_archive(data, parsed.notes):
            return take_table(_records(tables, column, parsed.notes), parsed, write)
    sniff.refuse_binary(data)
    text, parsed.encoding = to_utf8(data, parsed.notes)
    del data
    last_line = text.count(b"\n") + 1 if cut else 0

    whole_lines = text[: text.rfind(b"\n") + 1] if cut else text
    tabular = not robots and not sniff.shows_a_sitemap(text)
    if tabular and (values := json_values(text, parsed.notes)):
        take_table(from_objects(values, parsed.notes, column), parsed, write)
    elif tabular and (table := read_delimited(whole_lines, parsed.notes)):
        take_table(_records([table], column, parsed.notes), parsed, write)
    elif (robots and lists.looks_like_robots(text)) or not read_markup(text, parsed, write):
        _read_lines(whole_lines, parsed, write, robots)
    if cut:
        parsed.notes.items = [note for note in parsed.notes.items if note.code != "cut"]
        parsed.notes.add(last_line, "cut", cut)
    return parsed


def _read_lines(text: bytes, parsed: Parsed, write: Callable[[bytes], object], robots: bool) -> None:
    if sniff.is_binary(text.rstrip(b"\0")):
        raise Unreadable("not-sitemap", Message("parse.binary"))
    text = lists.without_controls(text, parsed.notes)
    if robots or lists.looks_like_robots(text):
        parsed.kind, parsed.notes = "robots", Notes()
        parsed.children = lists.read_robots(text).children
        return
    _take_records(lists.read_list(text, parsed.notes), parsed, write)
    if not parsed.rows:
        raise sniff.no_addresses(text)


def _records(tables: list[Table], column: str | None, notes: Notes) -> Records:
    if found := find_addresses(tables, column, notes):
        return from_table(*found, notes)
    raise Unreadable("not-sitemap", Message("parse.tables.no-addresses"))


def take_table(table: Records, parsed: Parsed, write: Callable[[bytes], object]) -> Parsed:
    notes = parsed.notes
    notes.excuse("encoding")  # a spreadsheet saves in the system's encoding, which is no damage
    _take_records(settle_dates(table.records, notes), parsed, write)
    parsed.kind, parsed.format_fields = "table", table.fields
    ignored = next((note for note in notes.items if note.code == "ignored"), None)
    if ignored and not parsed.rows:
        raise Unreadable("not-sitemap", Message("parse.no-address", row=ignored.message))
    return parsed


def _take_records(records: Iterator[Record], parsed: Parsed, write: Callable[[bytes], object]) -> None:
    writer = BatchWriter()
    for record in records:
        writer.add(*record.values, **record.more)
        parsed.row_lines.append(record.line)
        if writer.batch.rows == _BATCH_ROWS:
            parsed.take(writer.finish(), write)
            writer = BatchWriter()
    parsed.take(writer.finish(), write)
