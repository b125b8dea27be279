"""CSV and TSV with a header, however a spreadsheet has saved them."""

import csv
import io
import itertools
from collections.abc import Iterator

from ...base.messages import Message
from ..notes import Notes
from .records import ABSOLUTE, HEADER_WITHIN, Table, columns_in, from_cells, heading_key, note_titles

_DELIMITERS = ",;\t|"


def _split(line: str, delimiter: str) -> list[str]:
    if '"' in line:
        try:
            return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            pass
    return line.split(delimiter)


def read_delimited(text: bytes, notes: Notes) -> Table | None:
    file = io.BytesIO(text)
    above: list[str] = []
    for number, line in enumerate(map(bytes.decode, itertools.islice(file, HEADER_WITHIN)), 1):
        if "<" in line or len(line) > 65536:
            return None
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
            headings = _split(line.strip("\r\n\ufeff"), delimiter)
            # One column under a title is a text list, unless the title is a program's name for that column.
            alone = len(headings) == 1
            named = number == 1 and heading_key(line) in ("loc", "address")
            plausible = not ABSOLUTE.match(line) and (named or not alone)
            if plausible and (columns := columns_in(headings)):
                note_titles(enumerate((_split(title, delimiter) for title in above), 1), notes)
                rows = _rows(file, number + 1, "\0" if alone else delimiter, notes)
                return Table(from_cells(rows, headings, columns, notes), set(columns))
        above.append(line.strip())
        if sum(bool(ABSOLUTE.match(title)) for title in above) > 1:
            break  # a text list
    return None


def _rows(file: io.BytesIO, number: int, delimiter: str, notes: Notes) -> Iterator[tuple[int, list[str]]]:
    """A quote that is never closed would swallow the rows after it, so its line is read alone."""
    while True:
        reader = csv.reader(map(bytes.decode, file), delimiter=delimiter, skipinitialspace=True, strict=True)
        first, position = number, file.tell()
        try:
            for cells in reader:
                yield number, cells
                number, position = first + reader.line_num, file.tell()
            return
        except csv.Error:
            file.seek(position)
            line = file.readline().decode().rstrip("\r\n")
            if line.count('"') % 2:
                notes.add(number, "line", Message("parse.tables.open-quote"))
            yield number, _split(line, delimiter)
            number += 1
