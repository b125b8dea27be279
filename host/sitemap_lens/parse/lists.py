"""Files without tags: a list of addresses, a table saved from a spreadsheet, and robots.txt."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..model import Kind, excerpt
from .characters import FORBIDDEN
from .notes import Notes, Tally
from .records import Batch, BatchWriter, Child
from .vocabulary import FIELDS, plain

_ABSOLUTE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]{1,20}://\S")
_PARTIAL = re.compile(r"(?:/(?![/*]*$)|[\w-]++(?:\.[\w-]++)+(?::\d+)?(?:/|$))[^\s<>]*$")
_DECORATION = re.compile(r"""(?:[-*•·]\s+|\d+[.)]?[\s,;]+|[\t,;]+)?(["'“‘<]?)(?=https?://)""", re.I)
_CLOSERS = {'"': '"', "'": "'", "“": "”", "‘": "’", "<": ">"}
_AFTER_ADDRESS = re.compile(r"\t|[ ,;](?=\d{4}-\d\d-\d\d(?![^ T,;]))| #")
_NEXT_ADDRESS = re.compile(r"[,;]?\s(?=https?://)", re.I)
_ROBOTS = re.compile(rb"^[ \t]*(?:user-agent|sitemap)[ \t]*:", re.I | re.M)
_SITEMAP_LINE = re.compile(r"[\s\ufeff]*site-?maps?\s*:\s*([^#\s](?:[^#]*[^#\s])?)", re.I)
_HEADINGS = {"url": "loc", "urls": "loc", "address": "loc", "link": "loc", "page": "loc"}
_BATCH_ROWS = 20_000


class Line(NamedTuple):
    number: int
    values: tuple[str, ...]


def without_controls(text: bytes, notes: Notes) -> bytes:
    lines = Tally(text)

    def remove(found: re.Match[bytes]) -> bytes:
        notes.add(lines.at(found.start()), "line", "Removed a control character.")
        return b""

    return FORBIDDEN.sub(remove, text)


def _lines(text: bytes) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(io.BytesIO(text), 1):
        if stripped := line.decode(errors="replace").strip().lstrip("\ufeff"):
            yield number, stripped


def looks_like_robots(text: bytes) -> bool:
    return bool(_ROBOTS.search(text, 0, 65536)) and not re.search(rb"^https?://", text[:65536], re.M)


def read_robots(text: bytes) -> Batch:
    found = ((number, _SITEMAP_LINE.match(line)) for number, line in _lines(text))
    return Batch(children=[Child(match[1], "", number) for number, match in found if match])


def list_rows(text: bytes, notes: Notes) -> tuple[Kind, Iterator[Line]]:
    for number, line in _lines(text[:4096]):
        if _ABSOLUTE.match(line):
            break
        for delimiter in ",;\t":
            names = [plain(cell.strip(' "').replace(" ", "")) for cell in line.split(delimiter)]
            names = [_HEADINGS.get(name, name) for name in names]
            if len(names) > 1 and "loc" in names:
                return "table", _table(text, number, delimiter, names, notes)
    return "text", _list(text, notes)


def _list(text: bytes, notes: Notes) -> Iterator[Line]:
    # Without one full address, “index.html” or “/usr/bin” is more likely a server's message.
    partial_counts = b"://" in text or all(_PARTIAL.match(line) and "/" in line for _, line in _lines(text))
    for number, line in _lines(text):
        addresses = _addresses(line, partial_counts)
        if not addresses:
            notes.add(number, "line", f"Ignored a line that is not an address: {excerpt(line)}.")
        elif addresses != [line]:
            notes.add(number, "line", f"Took only the addresses from the line {excerpt(line)}.")
        for address in addresses:
            yield Line(number, (address,))


def _addresses(line: str, partial_counts: bool) -> list[str]:
    decoration = _DECORATION.match(line)
    if decoration:
        line = line[decoration.end() :]
        if closer := _CLOSERS.get(decoration[1]):
            line = line.partition(closer)[0] if closer != "'" else line.removesuffix(closer)
    elif not _ABSOLUTE.match(line):
        return [line] if partial_counts and _PARTIAL.match(line) else []
    return [_AFTER_ADDRESS.split(part, 1)[0].strip() for part in _NEXT_ADDRESS.split(line)]


def _table(text: bytes, heading: int, delimiter: str, names: list[str], notes: Notes) -> Iterator[Line]:
    columns = [names.index(name) if name in names else None for name in FIELDS]
    for number, line in enumerate(io.BytesIO(text), 1):
        written = line.decode(errors="replace").rstrip("\r\n")
        if number == heading or not written.strip(delimiter + " "):
            continue
        # A line at a time, so that an unclosed quote cannot swallow the rows after it.
        try:
            cells = next(csv.reader([written], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            cells = written.split(delimiter)
        values = tuple("" if at is None or at >= len(cells) else cells[at].strip() for at in columns)
        if _ABSOLUTE.match(values[0]) or _PARTIAL.match(values[0]):
            yield Line(number, values)
        else:
            notes.add(number, "line", f"Ignored a line that has no address: {excerpt(written)}.")


def batches(rows: Iterator[Line]) -> Iterator[Batch]:
    writer = BatchWriter()
    for row in rows:
        writer.add(*row.values)
        if writer.batch.rows == _BATCH_ROWS:
            yield writer.finish()
            writer = BatchWriter()
    yield writer.finish()
