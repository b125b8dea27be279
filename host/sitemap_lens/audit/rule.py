"""What a rule is, and what it may look at."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..base.cancel import Cancel
from ..base.terms import Severity
from ..loading.files import File
from ..net.address import Address
from ..parse.notes import Code
from ..store.database import Database
from ..store.parts import ROW_BITS


class Found(NamedTuple):
    """A finding made in Python. It has a line, or a row and a place in it (see `parse.locate`)."""

    file: File
    message: str
    line: int | None = None
    row: int | None = None
    place: str | None = None
    loc: str | None = None


@dataclass(frozen=True)
class Robots:
    file: File
    address: Address
    text: str
    sitemaps: frozenset[str]


@dataclass
class Context:
    database: Database
    cancel: Cancel
    files: list[File]  # in order; a row's `rank` is its file's place here
    pages: str  # a relation of all pages, with facts about each one's file
    entries: str  # the same, with the entries of indexes
    owns: Callable[[Address], bool]
    robots: Robots | None
    tables: dict[str, str]

    def having(self, feature: str) -> bool:
        return any(file.parsed and feature in file.parsed.features for file in self.files)

    def table(self, name: str, select: str) -> str:
        """A result that several rules share; computed once."""
        if name not in self.tables:
            table = self.database.new_table()
            self.database.query(f"CREATE TABLE {table} AS {select}", self.cancel)
            self.tables[name] = table
        return self.tables[name]

    def noted(self, *codes: Code) -> Iterator[Found]:
        """What the parser noticed while it read."""
        for file in self.files:
            for note in file.parsed.notes.items if file.parsed else ():
                if note.code in codes:
                    known = file.pages and note.row is not None and note.row < file.pages.rows
                    row = (file.pages.number << ROW_BITS) + (note.row or 0) if file.pages and known else None
                    yield Found(file, note.message, note.line, row)


# A rule gives findings, queries made by `select`, or both.
Finder = Callable[[Context], Iterable[Found | str]]


@dataclass(frozen=True)
class Rule:
    id: str
    severity: Severity
    title: str
    fix: str
    source: str  # letters of SOURCES
    find: Finder


SOURCES = {
    "P": "the sitemaps.org protocol",
    "G": "Google Search Central",
    "R": "RFC 9309",
    "S": "Search Console's list of errors",
    "H": "our own heuristic",
}


def rule(id: str, severity: Severity, source: str, title: str, fix: str) -> Callable[[Finder], Rule]:
    return lambda find: Rule(id, severity, title, fix, source, find)


def select(rows: str, where: str, message: str, place: str = "'loc'") -> str:
    return f"SELECT rank, id, {place} AS place, loc, {message} AS message FROM {rows} WHERE {where}"


def quoted(value: str) -> str:
    return f"'“' || left({value}, 200) || '”'"
