"""Reads one file of any format: the parser's way in."""

import re
from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ..model import Kind, Unreadable
from . import lists, sniff
from .delimited import read_delimited
from .encoding import to_utf8
from .notes import Notes
from .objects import read_json
from .pieces import Document
from .records import COLUMNS, Batch, BatchWriter, Child
from .sections import flatten
from .tables import Record, Table, settle_dates
from .unzip import unzip

_KINDS: dict[str, Kind] = {"urlset": "urlset", "sitemapindex": "index"}
_BATCH_ROWS = 20_000
_ADDRESS_AS_TEXT = re.compile(rb">[^<>]{0,200}?https?://")


@dataclass
class Parsed:
    """All about a file but its rows, which go to the caller's `write` as they are read."""

    kind: Kind = "text"
    rows: int = 0
    children: list[Child] = field(default_factory=list)
    features: set[str] = field(default_factory=set)
    notes: Notes = field(default_factory=Notes)
    size: int = 0  # unzipped, in the file's own encoding
    encoding: str = "UTF-8"
    namespace: str = ""
    root_line: int = 1
    piece_rows: list[int] = field(default_factory=list)
    row_lines: "array[int]" = field(default_factory=lambda: array("I"))  # for files that are not XML
    largest_batch: int = 0
    carries: set[str] = field(default_factory=set)  # the fields that its format has a place for

    def take(self, batch: Batch, write: Callable[[bytes], object]) -> None:
        write(batch.data)
        self.rows += batch.rows
        self.features |= batch.features
        self.piece_rows.append(batch.rows)
        self.largest_batch = max(self.largest_batch, len(batch.data))


def text_of(data: bytes) -> bytes:
    """A file's text as UTF-8, on the lines that notes and findings name. A workbook has none."""
    notes = Notes()
    data = unzip(data, notes)[0]
    return b"" if data.startswith((b"PK\x03\x04", b"PAR1")) else to_utf8(data, notes)[0]


def parse(
    data: bytes, write: Callable[[bytes], object], *, cut: str | None = None, robots: bool = False
) -> Parsed:
    """Raises `Unreadable` for what is no sitemap. `cut` says why the bytes are known to end early."""
    parsed = Parsed()
    data, gzip_cut = unzip(data, parsed.notes)
    cut = cut or gzip_cut
    parsed.size = len(data)
    if data.startswith(b"PK"):
        from .workbook import read_workbook

        if table := read_workbook(data, parsed.notes):
            return take_table(table, parsed, write)
    sniff.refuse_binary(data)
    text, parsed.encoding = to_utf8(data, parsed.notes)
    del data
    last_line = text.count(b"\n") + 1 if cut else 0

    whole_lines = text[: text.rfind(b"\n") + 1] if cut else text
    tabular = not robots and not sniff.shows_a_sitemap(text)
    table = (read_json(text, parsed.notes) or read_delimited(whole_lines, parsed.notes)) if tabular else None
    markup_notes = Notes()
    flattened = flatten(text, markup_notes) if not table and b"<" in text else b""
    root = None if robots and lists.looks_like_robots(text) else sniff.find_root(flattened)
    if table:
        take_table(table, parsed, write)
    elif root:
        page = sniff.html_page(text) if sniff.is_html(flattened[: root.start]) else None
        del text, whole_lines
        parsed.notes.extend(markup_notes, 1, None)
        _read_xml(Document(flattened, root, parsed.notes), parsed, write)
        if page and not parsed.rows and not parsed.children and b"<html" in flattened[: root.start].lower():
            raise page
    elif refusal := sniff.other_markup(text, flattened):
        raise refusal
    else:
        _read_lines(whole_lines, parsed, write, robots)
    if cut:
        parsed.notes.items = [note for note in parsed.notes.items if note.code != "cut"]
        parsed.notes.add(last_line, "cut", cut)
    return parsed


def _read_xml(document: Document, parsed: Parsed, write: Callable[[bytes], object]) -> None:
    parsed.kind = _KINDS.get(document.root.name, "feed")
    parsed.carries = {"loc", "lastmod"} if document.is_feed else set(COLUMNS)
    parsed.namespace, parsed.root_line = document.namespace, document.line
    for piece, batch in document.batches():
        if batch.notes.items or batch.children:
            line = document.lines.at(piece.start)
            parsed.notes.extend(batch.notes, line, parsed.rows)
            parsed.children += (
                child._replace(line=line + child.line - 1, lastmod_line=line + child.lastmod_line - 1)
                for child in batch.children
            )
        parsed.take(batch, write)
    if document.is_feed:
        return
    if bool(parsed.rows) != bool(parsed.children):
        parsed.kind = "urlset" if parsed.rows else "index"
    elif not parsed.rows and not any(note.code in ("no-loc", "cut") for note in parsed.notes.items):
        end = document.text.rfind(b"</" + document.root.name.encode())
        if _ADDRESS_AS_TEXT.search(document.text, document.root.start, max(end, 0)):
            raise Unreadable(
                "not-sitemap",
                f"Its <{document.root.name}> holds addresses, but none is in a <{document.entry}> with a "
                "<loc>, so search engines will find none. Check the program that generates the sitemap.",
            )


def _read_lines(text: bytes, parsed: Parsed, write: Callable[[bytes], object], robots: bool) -> None:
    if sniff.is_binary(text.rstrip(b"\0")):
        raise Unreadable("not-sitemap", "This is binary data, not a sitemap.")
    text = lists.without_controls(text, parsed.notes)
    if robots or lists.looks_like_robots(text):
        parsed.kind, parsed.notes = "robots", Notes()
        parsed.children = lists.read_robots(text).children
        return
    _take_records(lists.read_list(text, parsed.notes), parsed, write)
    if not parsed.rows:
        raise sniff.no_addresses(text)


def take_table(table: Table, parsed: Parsed, write: Callable[[bytes], object]) -> Parsed:
    notes = parsed.notes
    if recoded := [note for note in notes.items if note.code == "encoding"]:
        # A spreadsheet saves in the system's encoding, which is no damage.
        notes.items = [note for note in notes.items if note.code != "encoding"]
        notes.repairs -= len(recoded)
        remark = (
            "It is not in UTF-8, so it was read as Windows-1252. If letters look wrong, save it as UTF-8."
        )
        notes.add(recoded[0].line, "remark", remark)
    _take_records(settle_dates(table.records, notes), parsed, write)
    parsed.kind, parsed.carries = "table", table.carries
    ignored = next((note for note in notes.items if note.code == "ignored"), None)
    if ignored and not parsed.rows:
        raise Unreadable(
            "not-sitemap", f"No row of this table has an address. The first is {ignored.message}."
        )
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
