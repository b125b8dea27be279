"""CSV and TSV with a header, however a spreadsheet has saved them."""

import csv
import io
import itertools
from collections.abc import Iterator

from ..notes import Notes
from .records import ABSOLUTE, HEADER_WITHIN, Table, columns_in, from_cells, heading_key, note_titles

_DELIMITERS = ",;\t|"
_CELL_LINES = 200  # a quoted cell that runs on for longer has lost its closing quote


def _split(line: str, delimiter: str) -> list[str]:
    if '"' in line:
        try:
            return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            pass
    return line.split(delimiter)


def read_delimited(text: bytes, notes: Notes) -> Table | None:
    lines = (line.decode(errors="replace") for line in io.BytesIO(text))
    above: list[str] = []
    for number, line in enumerate(itertools.islice(lines, HEADER_WITHIN), 1):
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
                rows = _rows(lines, number + 1, "\0" if alone else delimiter, notes)
                return Table(from_cells(rows, headings, columns, notes), set(columns))
        above.append(line.strip())
        if sum(bool(ABSOLUTE.match(title)) for title in above) > 1:
            break  # a text list
    return None


def _rows(lines: Iterator[str], number: int, delimiter: str, notes: Notes) -> Iterator[tuple[int, list[str]]]:
    ahead: list[str] = []
    while (line := ahead.pop(0) if ahead else next(lines, None)) is not None:
        taken = 0
        if line.count('"') % 2 and (line.startswith('"') or f'{delimiter}"' in line):
            ahead += itertools.islice(lines, _CELL_LINES - len(ahead))
            end = next((at for at, more in enumerate(ahead) if more.count('"') % 2), None)
            # A whole address at the start of a line is a row of its own, not the rest of a cell.
            if end is None or any(ABSOLUTE.match(more.lstrip('"')) for more in ahead[: end + 1]):
                notes.add(number, "line", "Closed a quoted cell that has no closing quote.")
            else:
                taken = end + 1
                line += "".join(ahead[:taken])
                del ahead[:taken]
        yield number, _split(line.rstrip("\r\n"), delimiter)
        number += 1 + taken
