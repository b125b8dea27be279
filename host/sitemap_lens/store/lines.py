"""Each format of lines, as the SQL that makes one line of it. DuckDB writes millions of those a second."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, get_args

from ..base.errors import UsageError
from ..base.messages import excerpt
from ..base.terms import FormatName
from .sql import bind


class Cell(NamedTuple):
    name: str
    text: str | None  # SQL for a table's cell; None if only JSON has it
    json: str  # SQL for the value in JSON
    safe: bool = False  # a number or a word of ours, which needs no quoting


@dataclass(frozen=True)
class Format:
    line: Callable[[Sequence[Cell]], str]
    delimiter: str = ""
    newline: str = "\n"
    is_array: bool = False

    def heading(self, cells: Sequence[Cell], bom: bool) -> bytes:
        if not self.delimiter:
            return b""
        mark = "\ufeff" if bom and self.delimiter == "," else ""
        return (mark + self.delimiter.join(c.name for c in cells if c.text) + self.newline).encode()


_FORMULA = "[=+@\\t\\r-]"


def _delimited(delimiter: str, needs_quotes: str) -> Callable[[Sequence[Cell]], str]:
    def escaped(cell: Cell) -> str:
        if cell.safe:
            return str(cell.text)
        # A spreadsheet would run a cell that starts like a formula.
        text = f"(CASE WHEN regexp_matches({cell.text}, '^{_FORMULA}') THEN '''' ELSE '' END || {cell.text})"
        quoted = f"""'"' || replace({text}, '"', '""') || '"'"""
        return f"CASE WHEN regexp_matches({text}, {bind(needs_quotes)}) THEN {quoted} ELSE {text} END"

    def line(cells: Sequence[Cell]) -> str:
        shown = [cell for cell in cells if cell.text]
        between = f", {bind(delimiter)}, "
        plain = f"concat({between.join(str(cell.text) for cell in shown)})"
        # Nearly every line needs no care, which one pass over the whole line can tell.
        simple = f'(?:[^{delimiter}"\\r\\n\\t=+@-][^{delimiter}"\\r\\n]*)?'
        pattern = bind(delimiter.join([simple] * len(shown)))
        careful = f"concat({between.join(map(escaped, shown))})"
        return f"CASE WHEN regexp_full_match({plain}, {pattern}) THEN {plain} ELSE {careful} END"

    return line


def _address(cells: Sequence[Cell]) -> str:
    # One address to a line, even if the address holds a line break.
    return f"replace(replace({cells[0].text}, chr(10), '%0A'), chr(13), '%0D')"


def _object(cells: Sequence[Cell]) -> str:
    return f"json_object({', '.join(f'{bind(cell.name)}, {cell.json}' for cell in cells)})"


FORMATS: dict[str, Format] = {
    "txt": Format(_address),
    "csv": Format(_delimited(",", '[,"\\r\\n]'), ",", "\r\n"),
    "tsv": Format(_delimited("\t", '^"|[\\t\\r\\n]'), "\t"),
    "json": Format(_object, is_array=True),
    "jsonl": Format(_object),
}


# The parser's own lines, for snapshots.
STORED = Format(lambda cells: f"concat({', chr(31), '.join(str(cell.text) for cell in cells)})")
_NAMES = get_args(FormatName)


def check_format(name: str) -> None:
    if name not in _NAMES:
        raise UsageError(f"There is no format {excerpt(name)}. Choose one of {', '.join(_NAMES)}.")


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise UsageError(f"There is no format {excerpt(name)}. Choose one of {', '.join(FORMATS)}.")
    return FORMATS[name]


def format_of(path: str) -> str:
    """The format that a file's extension stands for."""
    name = path.replace("\\", "/").rpartition("/")[2]
    extension = name.rpartition(".")[2].lower() if "." in name else "txt"
    if (extension := {"ndjson": "jsonl"}.get(extension, extension)) not in _NAMES:
        endings = ", ".join(f".{known}" for known in _NAMES)
        raise UsageError(f"The name {excerpt(name)} gives no format. End it in {endings}, or name a format.")
    return extension
