"""Each format of lines, as the SQL that makes one line of it. DuckDB writes millions of those a second."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from .columns import Column
from .sql import bind


class Lines(NamedTuple):
    line: Callable[[Sequence[Column]], str]
    delimiter: str = ""
    newline: str = "\n"
    needs_quotes: str = ""  # a pattern for the cells that do
    is_array: bool = False
    addresses_only: bool = False

    def heading(self, cells: Sequence[Column], bom: bool) -> bytes:
        if not self.delimiter:
            return b""
        mark = "\ufeff" if bom and self.delimiter == "," else ""
        # A column may be named by a user's file.
        names = [re.sub(f"^(?={FORMULA})", "'", cell.name) for cell in cells if cell.text]
        line = io.StringIO()
        csv.writer(line, delimiter=self.delimiter, lineterminator=self.newline).writerow(names)
        return (mark + line.getvalue()).encode()


FORMULA = "[=+@\\t\\r-]"


def _delimited(delimiter: str, newline: str, needs_quotes: str) -> Lines:
    def escaped(cell: Column) -> str:
        if cell.is_plain:
            return str(cell.text)
        # A spreadsheet would run a cell that starts like a formula.
        text = f"(CASE WHEN regexp_matches({cell.text}, '^{FORMULA}') THEN '''' ELSE '' END || {cell.text})"
        quoted = f"""'"' || replace({text}, '"', '""') || '"'"""
        return f"CASE WHEN regexp_matches({text}, {bind(needs_quotes)}) THEN {quoted} ELSE {text} END"

    def line(cells: Sequence[Column]) -> str:
        shown = [cell for cell in cells if cell.text]
        between = f", {bind(delimiter)}, "
        plain = f"concat({between.join(str(cell.text) for cell in shown)})"
        # Nearly every line needs no care, which one pass over the whole line can tell.
        simple = f'(?:[^{delimiter}"\\r\\n\\t=+@-][^{delimiter}"\\r\\n]*)?'
        pattern = bind(delimiter.join([simple] * len(shown)))
        careful = f"concat({between.join(map(escaped, shown))})"
        return f"CASE WHEN regexp_full_match({plain}, {pattern}) THEN {plain} ELSE {careful} END"

    return Lines(line, delimiter, newline, needs_quotes)


def _address(cells: Sequence[Column]) -> str:
    # One address to a line, even if the address holds a line break.
    return f"replace(replace({cells[0].text}, chr(10), '%0A'), chr(13), '%0D')"


def _object(cells: Sequence[Column]) -> str:
    return f"json_object({', '.join(f'{bind(cell.name)}, {cell.json}' for cell in cells)})"


TEXT = Lines(_address, addresses_only=True)
CSV = _delimited(",", "\r\n", '[,"\\r\\n]')
TSV = _delimited("\t", "\n", '^"|[\\t\\r\\n]')
JSON = Lines(_object, is_array=True)
JSON_LINES = Lines(_object)
