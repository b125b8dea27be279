"""Another tool's table of addresses, kept with all of its columns."""

import csv
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TextIO

from ..base.cancel import Cancel
from ..parse.rows import FIELD
from .columns import Column
from .database import Database
from .sql import bind

_SPACES = " \u00a0\u202f'’"
_SAMPLE = 1000
_TRIMMED = "if(starts_with({0}, ' ') OR ends_with({0}, ' '), nullif(trim({0}), ''), {0})"  # trim is slow
INDEXABLE = r"index(able|ierbar)|indicizzabile|yes|true|1"
NOT_INDEXABLE = r"(non?|not|nicht)[ -]?(index(able|ierbar)|indicizzabile)|no|false|0"


@dataclass(frozen=True)
class Meaning:
    """What a list is, and the places of the columns that tell something about its pages."""

    traffic: int | None  # clicks or views
    indexability: int | None
    content_type: int | None
    is_crawl: bool
    is_search_console: bool


@dataclass(frozen=True)
class StoredList:
    table: str  # `loc`, and `c0`, `c1`, … for the other columns by their places; `rowid` gives the order
    rows: int
    headings: dict[int, str]  # of the other columns
    decimal_marks: dict[int, str]  # of the columns of numbers; empty for whole numbers
    percentages: set[int]

    def number(self, place: int, cell: str) -> str:
        mark = self.decimal_marks.get(place, ".")
        for sign, plain in {".": "", ",": "", "%": "", mark: "."}.items():
            if sign and sign != plain:
                cell = f"replace({cell}, '{sign}', '{plain}')"
        kind = "DOUBLE" if mark else "BIGINT"
        unspaced = f"translate({cell}, {bind(_SPACES)}, '')"  # slow, and few numbers need it
        return f"coalesce(TRY_CAST({cell} AS {kind}), TRY_CAST({unspaced} AS {kind}))"

    def column(self, place: int, name: str, cell: str) -> Column:
        if place not in self.decimal_marks:
            return Column(name, text=cell, width=160)
        number = self.number(place, cell)
        if place in self.percentages:  # 6.57 and 0.0657 would both mislead, so exports keep “6.57%”
            return Column(name, "number", cell, order=number, width=110)
        return Column(name, "number", cell, number=number, width=110)


def store_list(
    database: Database,
    rows: Iterator[list[str]],
    header: list[str],
    addresses: int,
    constants: Mapping[str, str],
    cancel: Cancel,
) -> StoredList:
    """`header` is read after `rows`. `constants` become further columns, the same in every row."""
    path = database.workspace.new_path("csv")
    try:
        with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
            longest = _write(rows, file)
        if not longest:
            return StoredList("", 0, {}, {}, set())
        headings = {place: name for place, name in enumerate([*header, *constants]) if place != addresses}
        values = [_TRIMMED.format(f"c{place}") for place in range(len(header))]
        values += map(bind, constants.values())
        cells = "".join(f", {values[place]} AS c{place}" for place in headings)
        types = ", ".join(f"'c{place}': 'TEXT'" for place in range(len(header)))
        line = max(1 << 18, 4 * longest + 16)
        table = database.keep(
            f"""SELECT c{addresses} AS loc{cells} FROM read_csv(
                {bind(path)}, delim='{FIELD}', quote='"', escape='"', new_line='\\n', header=false,
                auto_detect=false, null_padding=true, parallel=false, hive_partitioning=false,
                compression='none', columns={{{types}}}, max_line_size={line}, buffer_size={line * 8}
            )""",
            cancel,
        )
    finally:
        path.unlink(missing_ok=True)
    counts = ", ".join(["count(*)", *(f"count(c{place})" for place in headings)])
    total, *filled = database.query(f"SELECT {counts} FROM {table}", cancel)[0]
    used = [place for place, count in zip(headings, filled, strict=True) if count]
    headings = {place: name for place, name in headings.items() if name or place in used}
    return StoredList(table, total, headings, *_numbers(database, table, used, cancel))


def _write(rows: Iterator[list[str]], file: TextIO) -> int:
    """Gives a length that no line exceeds."""
    writer = csv.writer(file, delimiter=FIELD, quoting=csv.QUOTE_ALL, lineterminator="\n")
    longest = 0
    while batch := list(itertools.islice(rows, 500)):
        # Joining is several times quicker than the csv module, and right unless a cell needs quoting.
        lines = list(map(FIELD.join, batch))
        text = "\n".join(lines) + "\n"
        if '"' in text or "\r" in text or text.count("\n") + text.count(FIELD) != sum(map(len, batch)):
            longest = max(longest, *map(writer.writerow, batch))
        else:
            longest = max(longest, *map(len, lines))
            file.write(text)
    return longest


def _spelling(mark: str) -> str:
    """A number with this decimal mark. One with a leading zero is a code, and stays text."""
    grouping = _SPACES + ".,".replace(mark, "") if mark else _SPACES + ".,"
    whole = rf"(?:0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:[{grouping}]\d{{3}}){{1,4}})"
    return rf"[+-]?{whole}" + (rf"(?:[{mark}]\d+)?(?:[eE][+-]?\d\d?)?[{_SPACES}]?%?" if mark else "")


def _numbers(
    database: Database, table: str, places: list[int], cancel: Cancel
) -> tuple[dict[int, str], set[int]]:
    """One spelling must fit a whole column. So 1,234 and 1.234 are whole, unless another cell is not."""

    def fitting(rows: str, trials: list[tuple[int, str]]) -> list[tuple[int, str]]:
        # Tools write a dash or “n/a” where they have no number.
        tests = (
            f"bool_and(regexp_full_match(c{place}, {bind(_spelling(mark) + '|[-–—]|(?i:n/?a)')}))"
            for place, mark in trials
        )
        found = database.query(f"SELECT {', '.join(tests)} FROM {rows}", cancel)[0] if trials else ()
        return [trial for trial, fits in zip(trials, found, strict=True) if fits is not False]

    trials = fitting(
        f"(FROM {table} LIMIT {_SAMPLE})", [(p, mark) for p in places for mark in ("", ".", ",")]
    )
    marks: dict[int, str] = {}
    while trials:  # each column's first spelling nearly always holds, so the others are not tried
        firsts = list(dict(reversed(trials)).items())
        marks.update(fitting(table, firsts))
        trials = [trial for trial in trials if trial[0] not in marks and trial not in firsts]
    decimal = [place for place, mark in marks.items() if mark]
    tests = ", ".join(f"bool_or(ends_with(c{place}, '%'))" for place in decimal)
    found = database.query(f"SELECT {tests} FROM {table}", cancel)[0] if decimal else ()
    return marks, {place for place, percent in zip(decimal, found, strict=True) if percent}
